#include "backends/file/slot_reader.hpp"

#include "backends/file/folder.hpp"
#include "backends/file/screenshots.hpp"
#include "backends/file/slot_files.hpp"
#include "base/error.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

// Companions are looked for beside the link, so those beside its target would be missed.
Result<void> check_link(const std::string& path, const FileTraits& traits) {
  if (!os::is_link(path)) {
    return {};
  }
  SAVE_TRY(target, os::follow_links(path));
  bool has_state = !os::file_identity(target + Bundle::kRetired).empty();
  if (traits.has_log) {
    SAVE_TRY(logs, find_logs(os::parent_of(target)));
    has_state = has_state || logs.contains(os::stored_name(target));
  }
  return !has_state ? Result<void>()
                    : fail(ErrorCode::Ambiguous,
                           "{}: it is a link to {}, which has a log or a retired list beside it; "
                           "name that file",
                           path, target);
}

}  // namespace

std::string SlotReader::path_of(const SlotId& slot) const {
  return os::join(folder_, slot.file_name.empty() ? slot.name : slot.file_name);
}

// A running game merges its log by replacing the checkpoint and then deleting segments, so the
// parts that were read are consistent only if the start of the checkpoint, which holds its tick,
// has not changed meanwhile.
Result<std::optional<Bundle>> SlotReader::read(const SlotId& slot) {
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries; ++tries) {
    SAVE_TRY(bundle, read_once(slot, {}));
    if (!bundle || !options_.judge(slot.file_name, bundle->data().view()).has_log ||
        bundle->interrupted || bundle->data().empty()) {
      return std::move(bundle);
    }
    SAVE_TRY(head, os::read_head(path_of(slot), kJudgedBytes));
    if (bundle->data().view().starts_with(head)) {
      return std::move(bundle);
    }
  }
  return fail(ErrorCode::Conflict, "{}: it keeps changing while it is read", path_of(slot));
}

Result<std::optional<Bundle>> SlotReader::read_once(const SlotId& slot, const Bundle& likely) {
  const SlotFiles files(path_of(slot), options_.max_size);
  Bundle bundle;
  SAVE_CHECK(
      files.read_into(bundle, {Bundle::kMain, Bundle::kGameBackup, Bundle::kRetired}, likely));
  const FileTraits traits = options_.judge(slot.file_name, bundle.data().view());
  SAVE_TRY(logs, log_parts(slot.file_name, traits.has_log));
  SAVE_CHECK(files.read_into(bundle, logs));
  if (traits.has_screenshot) {
    SAVE_CHECK(files.read_into(bundle, screenshot_parts()));
  }
  SAVE_CHECK(files.add_intended(bundle));
  SAVE_CHECK(check_link(path_of(slot), traits));
  return bundle.parts.empty() ? std::nullopt : std::optional(std::move(bundle));
}

Result<void> SlotReader::expect(const SlotId& slot, const std::optional<Bundle>& expected) {
  SAVE_TRY(now, read_once(slot, expected.value_or(Bundle())));
  return now == expected ? Result<void>() : within(path_of(slot), conflict());
}

// Finding logs requires listing the folder. The listing is refreshed only for a kind of save that
// has a log, since reading every slot of a large folder would otherwise take quadratic time.
Result<std::vector<std::string>> SlotReader::log_parts(const std::string& file_name, bool fresh) {
  if (fresh || !logs_) {
    SAVE_TRY(logs, find_logs(folder_));
    logs_ = std::move(logs);
  }
  const auto found = logs_->find(file_name);
  return found == logs_->end() ? std::vector<std::string>{} : found->second;
}

}  // namespace save

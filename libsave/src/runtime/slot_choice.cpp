#include "runtime/slot_choice.hpp"

#include <optional>
#include <vector>

#include "backends/file/folder.hpp"
#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/games/zoa/zoa.hpp"
#include "os/files.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

// A damaged or encrypted save must count too, or the game would silently start a new playthrough.
bool may_be_zoa_file(const std::string& path, const ReadOptions& options) {
  const Result<std::string> head = os::read_head(path, kJudgedBytes);
  if (!head || !judge_file(os::name_of(path), *head).is_save) {
    return false;
  }
  const auto bytes = os::read_file(path, options.max_size);
  if (const auto document = Document::parse(bytes && *bytes ? **bytes : Bytes(), options)) {
    return document->format() == kZoaLayout.format.id;
  }
  return path.ends_with(".sav") || path.ends_with(".save") || path.ends_with(".es3") ||
         starts_like_zoa(*head);
}

}  // namespace

Result<Slot> active_slot(const std::string& store, const std::string& name,
                         const ReadOptions& options, const SaveBackendRegistry& backends) {
  SAVE_TRY(whole, Store::open(store, options.project,
                              {.expect_store = true, .password = options.password}, backends));
  Result<Slot> slot = whole.slot(name);
  const std::optional<std::string> folder = whole.folder();
  if (!folder || (!slot && slot.error().code != ErrorCode::Ambiguous)) {
    return slot;
  }
  SAVE_TRY(names, os::list_directory(*folder));
  if (names.empty()) {
    return slot;  // Its first write makes the folder.
  }
  std::vector<std::string> saves;
  for (const std::string& file : names) {
    if (slot_of_file(file).name == name &&
        (file == name + ".json" || may_be_zoa_file(os::join(*folder, file), options))) {
      saves.push_back(file);
    }
  }
  if (saves.size() > 1) {
    return fail(ErrorCode::Ambiguous, "{}: {} could each be the save \"{}\"; move all but one away",
                *folder, listed(saves), name);
  }
  const std::string path = os::join(*folder, saves.empty() ? name + ".json" : saves.front());
  SAVE_TRY(one, Store::open(format_location({"file", path}), {}, {.password = options.password}));
  return one.slot();
}

}  // namespace save

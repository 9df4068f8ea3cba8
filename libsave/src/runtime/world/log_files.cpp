#include "runtime/world/log_files.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {

LogFiles::LogFiles(std::string path, std::string checkpoint)
    : path_(std::move(path)), digest_(std::move(checkpoint)) {}

std::string LogFiles::segment_path(std::int32_t start) const {
  return fmt::format("{}{}{}", path_, Bundle::kLog, start);
}

Result<void> LogFiles::hold() {
  SAVE_TRY(file, os::reserve_identity(path_));
  held_ = std::make_unique<os::Descriptor>(std::move(file));
  identity_ = os::file_identity(path_);
  return {};
}

Result<void> LogFiles::claim() {
  const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(path_));
  SAVE_CHECK(lock);
  SAVE_CHECK(hold());
  SAVE_TRY(now, os::read_file(path_, kDefaultMaxSize));
  if (!now || digest(now->view()) != digest_) {
    return log_replaced(path_);
  }
  os::Leftovers::remove_abandoned_beside(path_);
  return {};
}

Result<void> LogFiles::publish(const std::string& path, std::string_view bytes) {
  SAVE_TRY(pending, os::PendingFile::write(path, bytes, path_, path_));
  const std::scoped_lock naming(naming_);
  const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(path_));
  SAVE_CHECK(lock);
  if (os::file_identity(path_) != identity_) {
    return log_replaced(path_);
  }
  SAVE_CHECK(path == path_ ? pending.replace() : pending.create());
  if (path == path_) {
    SAVE_CHECK(hold());
  }
  const auto stored = os::read_file(path, bytes.size());
  return stored && *stored && (*stored)->view() == bytes
             ? Result<void>()
             : within(path, not_read_back(stored ? nullptr : &stored.error()));
}

Result<void> LogFiles::add_segment(std::int32_t start, std::string_view bytes) {
  return publish(segment_path(start), bytes);
}

Result<void> LogFiles::merge_segments(std::span<const std::int32_t> starts) {
  Bundle bundle;
  const auto add = [&](const std::string& path) -> Result<void> {
    SAVE_TRY(bytes, os::read_file(path, kDefaultMaxSize));
    if (!bytes) {
      return log_replaced(path_);
    }
    bundle.parts.emplace(path.substr(path_.size()), std::move(*bytes));
    return {};
  };
  SAVE_CHECK(add(path_));
  for (const std::int32_t start : starts) {
    SAVE_CHECK(add(segment_path(start)));
  }
  if (digest(bundle.data().view()) != digest_) {
    return log_replaced(path_);
  }
  SAVE_TRY(merged, compact(bundle, {.name = path_}));
  if (std::ranges::any_of(merged.world.segments, [](const LogSegment& each) {
        return each.torn_bytes > 0 || each.records == 0;
      })) {
    return log_replaced(path_);
  }
  const Bytes checkpoint = merged.bundle.data();
  SAVE_CHECK(publish(path_, checkpoint.view()));
  digest_ = digest(checkpoint.view());
  for (const std::int32_t start : starts) {
    SAVE_CHECK(os::remove_file(segment_path(start)));
  }
  return {};
}

}  // namespace save::wyrd

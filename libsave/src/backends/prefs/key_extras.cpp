#include "backends/prefs/key_extras.hpp"

#include <limits>
#include <utility>

#include "backends/file/slot_files.hpp"
#include "backends/packed_extras.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"

namespace save::prefs {
namespace {

std::string keys_folder(const std::string& file) {
  return own_folder(file) + "keys";
}

}  // namespace

KeyExtras::KeyExtras(std::string file, const std::string& key)
    : file_(std::move(file)), path_(os::join(keys_folder(file_), digest(std::string_view(key)))) {}

Result<std::vector<std::string>> KeyExtras::files_of(const std::string& file) {
  SAVE_TRY(names, os::list_directory(keys_folder(file)));
  for (std::string& name : names) {
    name = os::join(keys_folder(file), name);
  }
  return std::move(names);
}

Result<void> KeyExtras::remove_all(const std::string& file) {
  SAVE_TRY(paths, files_of(file));
  for (const std::string& path : paths) {
    SAVE_CHECK(os::remove_file(path));
  }
  if (!paths.empty()) {
    os::remove_directory_if_empty(keys_folder(file));
    os::remove_directory_if_empty(os::parent_of(keys_folder(file)));
  }
  return {};
}

Result<Extras> KeyExtras::read(const std::optional<Bytes>& value) const {
  SAVE_TRY(file, os::read_file(path_, std::numeric_limits<std::size_t>::max() / 4));
  if (std::optional<Extras> extras = file ? unpack_extras(*file, value) : Extras()) {
    return std::move(*extras);
  }
  return fail(ErrorCode::Damaged,
              "{} holds its companions and backup, and is damaged; delete that file to go on "
              "without them",
              path_);
}

Result<void> KeyExtras::prepare(const Extras& now, const std::optional<Bytes>& value,
                                const Extras& next) const {
  return write(pack_extras(now, value, next));
}

os::Leftovers KeyExtras::leftovers() const {
  const Result<os::Leftovers> found = os::Leftovers::in(os::parent_of(path_));
  return found ? *found : os::Leftovers();
}

Result<void> KeyExtras::finish(const Extras& extras, os::Leftovers& leftovers) const {
  leftovers.remove_abandoned(path_);
  if (!extras.empty()) {
    return write(pack_extras(extras));
  }
  SAVE_CHECK(os::remove_file(path_));
  os::remove_directory_if_empty(os::parent_of(path_));
  os::remove_directory_if_empty(os::parent_of(os::parent_of(path_)));
  return {};
}

Result<void> KeyExtras::write(const std::string& text) const {
  SAVE_CHECK(os::make_directories(os::parent_of(path_)));
  SAVE_TRY(pending, os::PendingFile::write(path_, text, file_));
  return pending.replace();
}

}  // namespace save::prefs

// The files in and below a folder that are no part of its slots.
#include <algorithm>
#include <set>

#include "backends/file/folder.hpp"
#include "backends/file/slot_files.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

// `above` has the identity of each folder on the way here. A link back to one is not followed.
Result<void> add_files_below(const std::string& top, const std::string& folder,
                             std::vector<std::string> above, std::vector<std::string>& files) {
  SAVE_TRY(names, os::list_directory(os::join(top, folder)));
  std::erase_if(names, [](const std::string& name) {
    return name == ".git" || name == ".savetool" ||
           (name.starts_with(".savetool-") && name.ends_with(".pending"));
  });
  if (names.empty() && !folder.empty()) {
    files.push_back(folder);
  }
  above.push_back(os::file_identity(os::join(top, os::join(folder, "."))));
  for (const std::string& name : names) {
    const std::string relative = os::join(folder, name);
    const std::string path = os::join(top, relative);
    const Result<os::FileType> type = os::file_type(path);
    if (type && *type == os::FileType::Directory &&
        std::ranges::count(above, os::file_identity(path)) == 0) {
      SAVE_CHECK(add_files_below(top, relative, above, files));
    } else {
      files.push_back(relative);
    }
  }
  return {};
}

std::set<std::string> file_names_of(const std::vector<Slot>& slots) {
  std::set<std::string> names;
  for (const Slot& slot : slots) {
    const std::string& name = slot.id().file_name;
    names.insert(name);
    if (const Result<std::string> head = os::read_head(slot.location(), kJudgedBytes);
        head && judge_file(name, *head).has_screenshot) {
      for (const std::string& part : screenshot_parts()) {
        names.insert(SlotFiles(name, 0).path_of(part));
      }
    }
  }
  return names;
}

}  // namespace

Result<std::vector<std::string>> Store::other_files(const std::vector<Slot>& slots,
                                                    const std::vector<std::string>& globs) const {
  const std::optional<std::string> top = folder();
  if (!top) {
    return fail(ErrorCode::Usage, "{}: it is not a folder", name_);
  }
  SAVE_TRY(type, os::file_type(*top));
  if (type == os::FileType::Missing) {
    return fail(ErrorCode::NotFound, "{}: no such folder", name_);
  }
  std::vector<std::string> files;
  SAVE_CHECK(add_files_below(*top, "", {}, files));
  const std::set<std::string> taken = file_names_of(slots);
  std::set<std::string> slot_files;
  for (const Slot& slot : slots) {
    slot_files.insert(slot.id().file_name);
  }
  std::erase_if(files, [&](const std::string& path) {
    const std::string name = os::name_of(path);
    return taken.contains(path) ||
           slot_files.contains(path.substr(0, path.size() - suffix_part(path).size())) ||
           !(globs.empty() || matches_any_glob(globs, path) || matches_any_glob(globs, name) ||
             matches_any_glob(globs, slot_of_file(name).name));
  });
  return files;
}

}  // namespace save

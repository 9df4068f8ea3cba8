// Lists the files in and below a folder that belong to none of its slots.
#include <algorithm>
#include <set>

#include "backends/file/folder.hpp"
#include "backends/file/screenshots.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

// `above` holds the identity of each ancestor folder. A link back to an ancestor is not followed.
Result<void> add_files_below(const std::string& top, const std::string& folder,
                             std::vector<std::string> above, std::vector<std::string>& files) {
  SAVE_TRY(names, os::list_directory(os::join(top, folder)));
  std::erase_if(names, [](const std::string& name) {
    return name == ".git" || name == ".savetool" || os::is_pending_name(name);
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

// Only the start of a save shows whether it has a screenshot, so that is read only for a save that
// has an image of its name beside it.
bool is_screenshot_of_slot(const std::string& folder, const std::string& path,
                           const std::set<std::string>& slot_files) {
  const std::string stem = path.substr(0, path.rfind('.'));
  const std::string part = Bundle::kScreenshot + path.substr(stem.size());
  if (std::ranges::count(screenshot_parts(), part) == 0) {
    return false;
  }
  for (auto file = slot_files.lower_bound(stem);
       file != slot_files.end() && file->starts_with(stem); ++file) {
    if (screenshot_path(*file, part) == path) {
      const Result<std::string> head = os::read_head(os::join(folder, *file), kJudgedBytes);
      if (head && judge_file(*file, *head).has_screenshot) {
        return true;
      }
    }
  }
  return false;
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
  std::set<std::string> slot_files;
  for (const Slot& slot : slots) {
    slot_files.insert(slot.id().file_name);
  }
  std::erase_if(files, [&](const std::string& path) {
    const std::string name = os::name_of(path);
    return slot_files.contains(path) || is_screenshot_of_slot(*top, path, slot_files) ||
           slot_files.contains(without_suffix_part(path)) ||
           !(globs.empty() || matches_any_glob(globs, path) || matches_any_glob(globs, name) ||
             matches_any_glob(globs, slot_of_file(name).name));
  });
  return files;
}

}  // namespace save

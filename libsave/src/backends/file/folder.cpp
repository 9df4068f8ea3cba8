#include "backends/file/folder.hpp"

#include <algorithm>
#include <set>

#include "backends/file/screenshots.hpp"
#include "os/files.hpp"

namespace save {
namespace {

// Games describe a save for their load menu in such a file, often as JSON.
bool is_sidecar_name(const std::string& name) {
  return name.ends_with(".meta") || name.ends_with(".metadata") || name.ends_with(".info");
}

class Scan {
 public:
  Scan(const std::string& folder, const FileJudge& judge) : folder_(folder), judge_(judge) {}

  void add(const std::string& name) {
    const std::string path = os::join(folder_, name);
    if (const auto type = os::file_type(path); type && *type != os::FileType::Regular) {
      others_.push_back(*type == os::FileType::Directory ? name + '/' : name);
      return;
    }
    const std::string part = suffix_part(name);
    const std::string owner = name.substr(0, name.size() - part.size());
    const Result<std::string> head = os::read_head(path, kJudgedBytes);
    const FileTraits traits = head ? judge_(owner, *head) : FileTraits{.is_save = true};
    const bool implies_slot =
        Bundle::log_start(part) || (part == Bundle::kGameBackup && traits.read_from_backup);
    if (part.empty() && (traits.is_packed_copy || (traits.is_save && is_sidecar_name(name)))) {
      secondary_.push_back(name);
    } else if (part.empty() ? traits.is_save : implies_slot) {
      slots_.insert(owner);
    } else {
      others_.push_back(name);
    }
    if (part.empty() && traits.is_save && traits.has_screenshot) {
      for (const std::string& screenshot : screenshot_parts()) {
        screenshots_.insert(screenshot_path(name, screenshot));
      }
    }
  }

  Listing listing() {
    Listing out;
    for (const std::string& name : slots_) {
      out.slots.push_back(slot_of_file(name));
    }
    std::set<std::string> slot_names;
    for (const SlotId& slot : out.slots) {
      slot_names.insert(slot.name);
    }
    for (const std::string& name : secondary_) {
      if (slot_names.insert(slot_of_file(name).name).second) {
        slots_.insert(name);
        out.slots.push_back(slot_of_file(name));
      } else {
        others_.push_back(name);
      }
    }
    std::ranges::stable_sort(out.slots, {}, &SlotId::name);
    for (const std::string& name : others_) {
      if (!screenshots_.contains(name) && !slots_.contains(without_suffix_part(name))) {
        out.skipped.push_back(os::join(folder_, name));
      }
    }
    return out;
  }

 private:
  const std::string& folder_;
  const FileJudge& judge_;
  std::set<std::string> slots_;         // By file name.
  std::vector<std::string> secondary_;  // Each is a slot only if no other file has its slot name.
  std::set<std::string> screenshots_;
  std::vector<std::string> others_;
};

}  // namespace

std::string suffix_part(const std::string& name) {
  if (const std::size_t log = name.rfind(Bundle::kLog);
      log != std::string::npos && Bundle::log_start(name.substr(log))) {
    return name.substr(log);
  }
  for (const char* part : {Bundle::kGameBackup, Bundle::kRetired}) {
    if (name.ends_with(part)) {
      return part;
    }
  }
  return {};
}

std::string without_suffix_part(const std::string& name) {
  return name.substr(0, name.size() - suffix_part(name).size());
}

SlotId slot_of_file(const std::string& file_name) {
  const std::size_t dot = file_name.rfind('.');
  return {dot == 0 ? file_name : file_name.substr(0, dot), file_name};
}

Result<Listing> scan_folder(const std::string& folder, const FileJudge& judge) {
  SAVE_TRY(names, os::list_directory(folder));
  Scan scan(folder, judge);
  for (const std::string& name : names) {
    if (!name.starts_with('.') && name != "savetool.json") {
      scan.add(name);
    }
  }
  return scan.listing();
}

Result<std::map<std::string, std::vector<std::string>>> find_logs(const std::string& folder) {
  SAVE_TRY(names, os::list_directory(folder));
  std::map<std::string, std::vector<std::string>> logs;
  for (const std::string& name : names) {
    if (const std::string part = suffix_part(name); Bundle::log_start(part)) {
      logs[name.substr(0, name.size() - part.size())].push_back(part);
    }
  }
  return logs;
}

}  // namespace save

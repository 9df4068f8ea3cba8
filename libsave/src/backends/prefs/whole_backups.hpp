// The backup of a prefs file as a whole, which still holds the keys that the file had then.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "save/result.hpp"

namespace save::prefs {

/// It reads the backup once, until forget() is called.
class WholeBackups {
 public:
  explicit WholeBackups(std::string file) : file_(std::move(file)) {}

  /// The backup's files, or none if it surely does not hold this key.
  Result<std::vector<std::string>> files_with(const std::string& key);
  Result<void> remove_if_with(const std::string& key);
  void forget() { known_.reset(); }

 private:
  struct Known {
    std::vector<std::string> files;
    std::set<std::string> keys{};
    bool has_unreadable = false;
  };

  std::string file_;
  std::optional<Known> known_;
};

}  // namespace save::prefs

// File names that work here, but would lose a save once the folder is copied to Windows or macOS.
#pragma once

#include <map>
#include <string>

namespace savetool {

class PortableNames {
 public:
  /// Starts with the files that the folder has.
  explicit PortableNames(const std::string& folder);

  /// Notes a new file. Returns what is wrong with its name, or nothing.
  std::string add(const std::string& file_name);

 private:
  std::map<std::string, std::string> names_;  // The names, keyed by their case-folded form.
};

}  // namespace savetool

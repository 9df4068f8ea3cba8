// A replay as a JUnit file. It has no timestamps, so equal runs give equal files.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace savetool {

struct JunitCase {
  std::string suite;
  std::string name;
  std::optional<std::string> failure{};
  std::string details{};
  bool is_error = false;  ///< It could not be tried at all.
};

/// `messages` are lines about the run as a whole.
std::string junit_document(std::span<const JunitCase> cases, const std::string& messages);

}  // namespace savetool

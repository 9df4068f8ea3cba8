// The failures of a replay, in the forms that CI systems show beside the files of a change.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace savetool {

struct Annotation {
  std::string file;  ///< Relative to the working directory, which a CI job starts in.
  std::string message;
  std::string details{};  ///< Printable lines that replace `message` where there is room for them.
  bool is_error = true;   ///< Otherwise it is a warning.
  std::size_t line = 1;
};

/// One workflow command of GitHub Actions on each line.
std::string github_annotations(std::span<const Annotation> annotations);
/// A Code Quality report of GitLab.
std::string gitlab_annotations(std::span<const Annotation> annotations);

}  // namespace savetool

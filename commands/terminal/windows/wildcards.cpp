// cmd and PowerShell pass * and ? on as they are.
#include <windows.h>

#include <algorithm>

#include "save/detail/files.hpp"
#include "save/detail/names.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

std::string folded(std::string_view name) {
  std::wstring text = save::os::wide(name);
  CharUpperBuffW(text.data(), static_cast<DWORD>(text.size()));
  return save::os::narrow(text);
}

// Where the first wildcard is. The question mark in the prefix for long paths is not a wildcard.
std::size_t first_wildcard(const std::string& path) {
  return path.find_first_of("*?", path.starts_with(R"(\\?\)") ? 4 : 0);
}

void add_matches(const std::string& path, std::vector<std::string>& matches) {
  const std::size_t wildcard = first_wildcard(path);
  if (wildcard == std::string::npos) {
    if (!save::os::file_identity(path).empty()) {
      matches.push_back(path);
    }
    return;
  }
  const std::size_t start = path.find_last_of("/\\:", wildcard) + 1;
  const std::size_t end = std::min(path.find_first_of("/\\", wildcard), path.size());
  const std::string pattern = folded(path.substr(start, end - start));
  // Windows' own matching also tries short names, so that *.sav would match a.saved.
  const auto names = save::os::list_directory(path.substr(0, start));
  for (const std::string& name : names ? *names : std::vector<std::string>()) {
    if ((name[0] != '.' || pattern[0] == '.') && save::matches_glob(pattern, folded(name))) {
      add_matches(path.substr(0, start) + name + path.substr(end), matches);
    }
  }
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::string& argument) {
  // Any colon but a drive letter's ends a scheme, after which a question mark starts the options.
  const bool is_location =
      argument.starts_with('@') || argument.find("?slot=") != std::string::npos ||
      argument.find(':', argument.starts_with(R"(\\?\)") ? 6 : 2) != std::string::npos;
  if (is_location || first_wildcard(argument) == std::string::npos) {
    return {argument};
  }
  std::vector<std::string> matches;
  add_matches(argument, matches);
  return matches;
}

}  // namespace savetool

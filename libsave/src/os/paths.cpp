#include "os/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/strings.hpp"

namespace save::os {
namespace {

constexpr std::string_view kSeparators = kIsWindows ? "/\\" : "/";

bool has_separator_at(std::string_view path, std::size_t at) {
  return at < path.size() && kSeparators.find(path[at]) != std::string_view::npos;
}

// Where the next name starts, or the end of the path.
std::size_t after_name(std::string_view path, std::size_t at) {
  return std::min(path.find_first_of(kSeparators, at), path.size() - 1) + 1;
}

std::size_t start_of_name(std::string_view path) {
  return std::max(path.find_last_of(kSeparators) + 1, root_size(path));
}

// Windows treats these names as devices, with any extension.
bool is_device_name(std::string_view name) {
  name = name.substr(0, name.find('.'));
  const std::string word = lowercase(name.substr(0, name.find_last_not_of(' ') + 1));
  return is_one_of(word, "con prn aux nul conin$ conout$") ||
         ((word.starts_with("com") || word.starts_with("lpt")) &&
          is_one_of(word.substr(3), "1 2 3 4 5 6 7 8 9 ¹ ² ³"));
}

}  // namespace

std::string_view separators() {
  return kSeparators;
}

std::size_t root_size(std::string_view path) {
  if (kIsWindows && has_separator_at(path, 0) && has_separator_at(path, 1)) {
    // \\?\C:\ has two names, as \\server\share\ has, and \\?\UNC\server\share\ has four.
    const std::size_t end = after_name(path, after_name(path, 2));
    return normal_path(path.substr(2, 6)) == "?/UNC" ? after_name(path, after_name(path, end))
                                                     : end;
  }
  const std::size_t drive =
      kIsWindows && path.size() > 1 && is_letter(path[0]) && path[1] == ':' ? 2 : 0;
  return drive + (has_separator_at(path, drive) ? 1 : 0);
}

bool is_rooted(std::string_view path) {
  return root_size(path) > 0;
}

bool ends_with_separator(std::string_view path) {
  return has_separator_at(path, path.size() - 1);
}

std::string without_end_separators(std::string path) {
  path.resize(std::max(path.find_last_not_of(kSeparators) + 1, root_size(path)));
  return path;
}

std::string join(std::string_view directory, std::string_view name) {
  const bool is_bare_drive = directory.size() == 2 && root_size(directory) == 2;
  if (directory.empty() || ends_with_separator(directory) || is_bare_drive) {
    return std::string(directory).append(name);
  }
  // Messages show the path, so keep to the separator that the user wrote.
  const std::size_t last = directory.find_last_of(kSeparators);
  return fmt::format("{}{}{}", directory, last == std::string_view::npos ? '/' : directory[last],
                     name);
}

std::string parent_of(std::string_view path) {
  const std::size_t name = start_of_name(path);
  return std::string(path.substr(0, name > root_size(path) ? name - 1 : name));
}

std::string name_of(std::string_view path) {
  return std::string(path.substr(start_of_name(path)));
}

std::string normal_path(std::string_view path) {
  std::string normal(path.substr(0, root_size(path)));
  std::ranges::replace(normal, kSeparators.back(), '/');
  std::vector<std::string_view> names;
  for (std::size_t at = normal.size(); at < path.size(); at = after_name(path, at)) {
    const std::string_view name = path.substr(at, path.find_first_of(kSeparators, at) - at);
    if (name == ".." && !names.empty() && names.back() != "..") {
      names.pop_back();
    } else if (!name.empty() && name != "." && (name != ".." || !normal.ends_with('/'))) {
      names.push_back(name);
    }
  }
  for (const std::string_view name : names) {
    normal = join(normal, name);
  }
  return normal;
}

std::string windows_name_problem(std::string_view name) {
  const std::size_t forbidden = name.find_first_of("<>:\"|?*\\");
  return forbidden != std::string::npos
             ? fmt::format("Windows does not allow {} in a file name", name[forbidden])
         : name.ends_with('.') || name.ends_with(' ')
             ? "Windows drops a dot or a space from the end of a file name"
         : is_device_name(name) ? "Windows reserves this name for a device"
                                : "";
}

std::string windows_argument(std::string_view word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    text.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace save::os

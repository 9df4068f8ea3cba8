#include "portable_names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string_view>

namespace savetool {
namespace {

// Windows and macOS both ignore case, and macOS also ignores how an accent is encoded.
std::string without_case(const std::string& name) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                   static_cast<utf8proc_ssize_t>(name.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? name : std::string(mapped, mapped + size);
}

// Windows takes these names for devices, with any extension.
bool is_device(std::string_view name) {
  constexpr std::array<std::string_view, 6> kDevices{"con", "prn",    "aux",
                                                     "nul", "conin$", "conout$"};
  constexpr std::array<std::string_view, 12> kPorts{"1", "2", "3", "4", "5", "6",
                                                    "7", "8", "9", "¹", "²", "³"};
  name = name.substr(0, name.find('.'));
  name = name.substr(0, name.find_last_not_of(' ') + 1);
  return std::ranges::count(kDevices, name) > 0 ||
         ((name.starts_with("com") || name.starts_with("lpt")) &&
          std::ranges::count(kPorts, name.substr(3)) > 0);
}

}  // namespace

PortableNames::PortableNames(const std::string& folder) {
  std::error_code error;  // A folder that cannot be listed fails the write, with its own message.
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    names_.emplace(without_case(name), name);
  }
}

std::string PortableNames::add(const std::string& file_name) {
  const std::string folded = without_case(file_name);
  const std::string& first = names_.emplace(folded, file_name).first->second;
  const std::size_t forbidden = file_name.find_first_of("<>:\"|?*");
  const std::string problem =
      first != file_name ? "Windows and macOS take this name and " + first + " for the same file"
      : forbidden != std::string::npos
          ? std::string("Windows does not allow ") + file_name[forbidden] + " in a file name"
      : file_name.ends_with('.') || file_name.ends_with(' ')
          ? "Windows drops a dot or a space from the end of a file name"
      : is_device(folded) ? "Windows reserves this name for a device"
                          : "";
  return problem.empty() ? "" : problem + ", so copying the folder there would lose a save";
}

}  // namespace savetool

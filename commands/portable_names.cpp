#include "portable_names.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "save/detail/files.hpp"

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

}  // namespace

PortableNames::PortableNames(const std::string& folder) {
  // A folder that cannot be listed fails the write, with its own message.
  const auto names = save::os::list_directory(folder);
  for (const std::string& name : names ? *names : std::vector<std::string>()) {
    names_.emplace(without_case(name), name);
  }
}

std::string PortableNames::add(const std::string& file_name) {
  const std::string& first = names_.emplace(without_case(file_name), file_name).first->second;
  const std::string problem =
      first != file_name ? "Windows and macOS treat this name and " + first + " as the same file"
                         : save::os::windows_name_problem(file_name);
  return problem.empty() ? "" : problem + ", so copying the folder there would lose a save";
}

}  // namespace savetool

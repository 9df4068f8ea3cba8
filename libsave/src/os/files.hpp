// Reading files and querying them. The functions that savetool also uses are in
// save/detail/files.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "os/paths.hpp"
#include "save/detail/files.hpp"

namespace save::os {

inline bool is_link(const std::string& path) {
  return link_target(path).has_value();
}

/// The file's modification time, in a unit that is only good for ordering. 0 if there is no file.
std::int64_t time_of_change(const std::string& path);
/// The file's name as its folder spells it, which on Windows may be in another case.
std::string stored_name(const std::string& path);
/// Whether what this process makes beside the file would be usable by the file's owner.
bool can_act_as_owner(const std::string& path);

/// The path to give to a library that opens the file itself. In this form the library treats it as
/// a file's path even if it is ":memory:", or on Windows is long or ends with a dot.
Result<std::string> path_for_libraries(const std::string& path);

Result<Bytes> read_standard_input(std::size_t max_size);
/// Writes to a pipe or a device; "-" is standard output.
Result<void> write_stream(const std::string& path, std::string_view bytes);

}  // namespace save::os

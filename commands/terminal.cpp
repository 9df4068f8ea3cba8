#include "terminal.hpp"

#include <algorithm>

#include "save/text.hpp"

namespace savetool {

std::string for_output(std::string_view bytes) {
  if (!output_is_terminal()) {
    return std::string(bytes);
  }
  std::string shown;
  while (!bytes.empty()) {
    const std::size_t end = std::min(bytes.find_first_of("\n\t"), bytes.size());
    const bool crlf = end > 0 && bytes.substr(end - 1).starts_with("\r\n");
    shown.append(save::printable(bytes.substr(0, crlf ? end - 1 : end)))
        .append(bytes.substr(end, 1));
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
  return shown;
}

}  // namespace savetool

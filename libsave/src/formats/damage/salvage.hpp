// Keeps what is whole of a text that is cut short.
//
// That is the whole members of the top level, and of the member that was cut, all down to the whole
// items of its first list. A record is kept whole or not at all, and only brackets are added.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace save {

struct Salvage {
  std::string text;
  std::size_t kept;       ///< How many bytes of the cut text.
  std::string last_list;  ///< The path of the list that may now lack items, if there is one.
  std::size_t items = 0;  ///< That it has left.
};

/// None if nothing is whole.
std::optional<Salvage> salvage(std::string_view text);

}  // namespace save

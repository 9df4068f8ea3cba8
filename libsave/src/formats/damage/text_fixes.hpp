// Fixes to a text that does not parse, which lose nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tree/value/splice.hpp"

namespace save {

bool parses(std::string_view text);

struct NumberCommas {
  /// Each turns the comma of a member's number, as in `"x":1,5`, into a point.
  std::vector<Splice> points;
  /// 1,000 may be a thousand, unless another number shows the locale.
  bool are_decimal = false;
};

NumberCommas number_commas(std::string_view json);

struct Tail {
  std::size_t begin;
  /// If it may be data, and no leftover of an older save: why. Otherwise empty.
  std::string_view doubt{};
};

/// What follows a complete document, if there is more than white space.
std::optional<Tail> find_tail(std::string_view text);

}  // namespace save

#include "base/position.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.hpp"

namespace save {

Position Positions::at(std::size_t offset) {
  if (offset < last_.offset) {
    last_ = {};
  }
  std::string_view passed = text_.substr(last_.offset, offset - last_.offset);
  passed = last_.offset == 0 ? without_bom(passed) : passed;
  const auto lines = static_cast<std::size_t>(std::ranges::count(passed, '\n'));
  last_ = {
      offset, last_.line + lines,
      (lines > 0 ? 1 : last_.column) + count_characters(passed.substr(passed.rfind('\n') + 1))};
  return last_;
}

Position position_in(std::string_view text, std::size_t offset) {
  return Positions(text).at(offset);
}

std::string to_string(const Position& position) {
  if (position.line == 0) {
    return fmt::format("offset {}", position.offset);
  }
  return fmt::format("line {}, column {}", position.line, position.column);
}

Error damage_at(std::string_view text, std::size_t offset, std::string_view problem,
                ErrorCode code) {
  const Position position = position_in(text, offset);
  return {code, fmt::format("{}: {}", to_string(position), problem), {}, position};
}

}  // namespace save

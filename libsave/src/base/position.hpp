// Lines and columns for offsets in a text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "save/result.hpp"

namespace save {

/// Each lookup continues from the previous one, so rising offsets take one pass over the text.
class Positions {
 public:
  explicit Positions(std::string_view text) : text_(text) {}
  /// A BOM at the start takes no column.
  Position at(std::size_t offset);

 private:
  std::string_view text_;
  Position last_;
};

Position position_in(std::string_view text, std::size_t offset);
std::string to_string(const Position& position);
/// An error whose message starts with the line and column.
Error damage_at(std::string_view text, std::size_t offset, std::string_view problem,
                ErrorCode code = ErrorCode::Damaged);

}  // namespace save

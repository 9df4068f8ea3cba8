// Where a save departs from a shape.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tree/shape/shape.hpp"
#include "tree/value/path.hpp"

namespace save {

struct Departure {
  enum class Kind : std::uint8_t { Extra, Missing, Renamed, OtherType, NewClass };

  Kind kind;
  Path path;               ///< With wildcards. For Renamed, where the save has the member.
  Path expected_path{};    ///< For Renamed, where the shape has it.
  std::uint8_t found = 0;  ///< Types, as in Shape.
  std::uint8_t expected = 0;
  std::string variant{};  ///< Such as `kind is "axe"`, if the place is in an object with a tag.
};

/// Returns each departure once, however many items have it, except those at or below a `waived`
/// path. A NewClass is not a fault: it says that an object has an unknown serializer tag, and so
/// was mostly not checked. `survey` supplies the members to leave out. `is_item` is as for
/// Survey::of().
std::vector<Departure> departures_from(const Shape& shape, Value root, Survey& survey,
                                       std::span<const Path> waived, bool is_item = false);

/// `standard` says what the shape is, such as "the shape of version 2".
std::string describe(const Departure& departure, std::string_view standard);

/// Whether a path with wildcards lies at or below one of `waived`.
bool is_waived(PathView path, std::span<const Path> waived);

}  // namespace save

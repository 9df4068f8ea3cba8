// What a long diff opens with: where the changes are, and what vanished and appeared.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "render/diff_layout.hpp"

namespace savetool {

/// A place with a longer name does not widen its column.
inline constexpr std::size_t kWidestPlace = 40;

struct OverviewRow {
  std::string place;  ///< Empty where the row above goes on.
  std::string counts;
  std::string text;
};

struct OverviewTable {
  std::string title;
  std::vector<OverviewRow> rows{};
};

/// The tables that have any rows. Together they take less than 40 lines of this `width`.
std::vector<OverviewTable> overview_of(std::span<const Block> blocks, std::size_t width);

}  // namespace savetool

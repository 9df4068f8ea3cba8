// What inspect shows of a save's values: a tree, the paths that take the bytes, or all of them
// flat.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/console.hpp"
#include "save/tools.hpp"

namespace savetool {

struct TreeLine {
  save::InspectDetails::Node node;
  std::string name;
  std::string summary;  ///< Empty for a line that only counts the values that are not shown.
};

using PathSize = save::InspectDetails::PathSize;

struct Outline {
  std::vector<TreeLine> tree{};
  std::vector<PathSize> sizes{};  ///< The largest first.
};

/// What to outline: all of a save, or the values at one address.
struct OutlineScope {
  save::Result<void> walk(const std::function<bool(const save::OutlineNode&)>& visit) const;

  const save::Document& document;
  const save::Project& project;
  std::optional<save::Address> start{};
};

/// Without `all`, these two functions return only the first few entries of a long list.
save::Result<std::vector<TreeLine>> tree_of(const OutlineScope& scope, std::size_t depth, bool all);
save::Result<std::vector<PathSize>> sizes_of(const OutlineScope& scope, bool all);
void print_outline(const Console& out, const Outline& outline);
save::InspectDetails details_of(const Outline& outline, bool has_project);

/// Visits each single value, and each empty object and list.
save::Result<void> for_each_flat(const OutlineScope& scope,
                                 const std::function<void(const save::FoundValue&)>& visit);

}  // namespace savetool

#include "render/outline_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <utility>
#include "render/values.hpp"

namespace savetool {
namespace {

using Shape = save::OutlineNode::Shape;

std::string node_summary(const save::OutlineNode& node) {
  return node.shape == Shape::Single
             ? value_text(node.json, Length::Short)
             : plural(node.children, node.shape == Shape::List ? "item" : "member");
}

}  // namespace

save::Result<void> OutlineScope::walk(
    const std::function<bool(const save::OutlineNode&)>& visit) const {
  return start ? save::outline_at(document, project, *start, visit)
               : save::outline(document, project, visit);
}

save::Result<std::vector<TreeLine>> tree_of(const OutlineScope& scope, std::size_t depth,
                                            bool all) {
  constexpr std::size_t kMostItems = 5;
  constexpr std::size_t kMostMembers = 40;
  std::vector<TreeLine> lines;
  std::vector<std::pair<std::size_t, std::size_t>>
      above;  // For each level: how many to show, of how many.
  SAVE_CHECK(scope.walk([&](const save::OutlineNode& node) {
    const std::string section = node.section == nullptr ? "" : node.section->id;
    above.resize(node.depth);
    if (!all && node.depth > 0 && node.index >= above.back().first) {
      if (node.index == above.back().first) {
        lines.push_back({{section, node.path, node.depth, 0},
                         fmt::format("and {} more", above.back().second - node.index),
                         ""});
      }
      return false;
    }
    above.emplace_back(node.shape == Shape::List ? kMostItems : kMostMembers, node.children);
    lines.push_back({{section, node.path, node.depth, node.bytes},
                     node.depth > 0       ? node.name
                     : !node.path.empty() ? node.path
                     : section.empty()    ? "root"
                                          : section,
                     node_summary(node)});
    return node.depth < depth;
  }));
  return lines;
}

save::Result<std::vector<PathSize>> sizes_of(const OutlineScope& scope, bool all) {
  constexpr std::size_t kMostPaths = 20;
  std::map<std::pair<std::string, std::string>, PathSize> by_path;
  SAVE_CHECK(scope.walk([&](const save::OutlineNode& node) {
    // A list has the same bytes as its items, and the root includes the payloads, so neither is
    // counted again.
    const std::string owner = node.section == nullptr ? "" : node.section->owner;
    if ((node.shape != Shape::List || node.depth == 0) &&
        (node.section != nullptr || node.depth > 0 || scope.start)) {
      PathSize& size =
          by_path.try_emplace({owner, node.pattern}, PathSize{owner, node.pattern}).first->second;
      ++size.count;
      size.bytes += node.bytes;
    }
    return true;
  }));
  std::vector<PathSize> sizes;
  sizes.reserve(by_path.size());
  for (auto& [path, size] : by_path) {
    sizes.push_back(std::move(size));
  }
  std::ranges::stable_sort(sizes, std::greater(), &PathSize::bytes);
  sizes.resize(all ? sizes.size() : std::min(sizes.size(), kMostPaths));
  return sizes;
}

void print_outline(const Console& out, const Outline& outline) {
  std::vector<Line> rows;
  rows.reserve(outline.tree.size());
  for (const TreeLine& line : outline.tree) {
    rows.push_back(
        {{std::string(2 * line.node.depth, ' ') + line.name, line.node.depth == 0   ? Style::Bold
                                                             : line.summary.empty() ? Style::Dim
                                                                                    : Style::Plain},
         {line.summary.empty() ? "" : size_text(line.node.bytes)},
         {line.summary, Style::Dim}});
  }
  if (!rows.empty()) {
    out.print("");
    out.print_table(std::exchange(rows, {}));
  }
  for (const PathSize& size : outline.sizes) {
    rows.push_back(
        {{size_text(size.bytes)},
         {plural(size.count, "value"), Style::Dim},
         {size.owner + (size.owner.empty() || size.pattern.empty() ? "" : " ") + size.pattern}});
  }
  if (!rows.empty()) {
    out.print("");
    out.print_table(std::move(rows));
  }
}

save::InspectDetails details_of(const Outline& outline, bool has_project) {
  save::InspectDetails details{has_project, {}, outline.sizes};
  for (const TreeLine& line : outline.tree) {
    if (!line.summary.empty()) {
      details.tree.push_back(line.node);
    }
  }
  return details;
}

save::Result<void> for_each_flat(const OutlineScope& scope,
                                 const std::function<void(const save::FoundValue&)>& visit) {
  return scope.walk([&](const save::OutlineNode& node) {
    if (node.children == 0) {
      const bool in_world = !scope.start && node.section != nullptr && node.payload_path.empty();
      const std::string start = in_world ? node.section->id : std::string(node.payload_path);
      const char* joint = start.empty() || node.path.empty() ? ""
                          : in_world                         ? " "
                          : node.path[0] == '['              ? ""
                                                             : ".";
      visit({path_text(start + joint + node.path),
             node.shape == Shape::Single ? std::string(node.json)
             : node.shape == Shape::List ? "[]"
                                         : "{}",
             {}});
    }
    return true;
  });
}

}  // namespace savetool

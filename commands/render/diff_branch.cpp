#include "render/diff_branch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace savetool {
namespace {

// The path from step `first` up to step `end`.
std::string_view steps_between(const Branch::Leaf& leaf, std::size_t first, std::size_t end) {
  return first >= end ? std::string_view()
                      : std::string_view(leaf.steps[first].begin(), leaf.steps[end - 1].end());
}

std::string_view verb_of(const Row& row) {
  constexpr std::array<std::string_view, 3> kVerbs{"added", "removed", "changed"};
  return kVerbs.at(static_cast<std::size_t>(row.counts.operation()));
}

// The last member below step `first`. For a coordinate such as `x`, this is the member that holds
// it.
std::string_view last_member(const Branch::Leaf& leaf, std::size_t first) {
  for (std::size_t i = leaf.steps.size(); i-- > first;) {
    if (!leaf.steps[i].starts_with('[') && (leaf.steps[i].size() > 1 || i == first + 1)) {
      return leaf.steps[i];
    }
  }
  return verb_of(*leaf.row);
}

// The indexes of many items say little, so they are summed up by the members that changed.
std::vector<std::string> members_changed(const Branch& branch) {
  Names members;
  for (const Branch::Leaf& leaf : branch.leaves) {
    members.add(std::string(last_member(leaf, branch.depth)), leaf.row->counts.total());
  }
  return members.words();
}

std::string word_for(const Row& row, std::string_view path) {
  return fmt::format(
      "{}{}{}", path, path.empty() ? "" : " ",
      row.counts.operation() == save::SaveDiffOperation::Modified ? row.text : verb_of(row));
}

}  // namespace

Branch::Branch(std::span<const Row> rows) {
  for (const Row& row : rows) {
    leaves.push_back({&row, steps_of(row.path)});
  }
}

Branch::Branch(std::vector<Leaf> its_leaves, std::size_t its_depth)
    : leaves(std::move(its_leaves)), depth(its_depth) {}

std::vector<Branch> Branch::split() const {
  std::vector<Branch> parts;
  std::unordered_map<std::string_view, std::size_t> by_step;
  for (const Leaf& leaf : leaves) {
    // A row that ends here, such as the move of an item, is a branch of its own.
    const bool ends = leaf.steps.size() <= depth;
    const std::size_t index =
        ends ? parts.size() : by_step.try_emplace(leaf.steps[depth], parts.size()).first->second;
    if (index == parts.size()) {
      parts.emplace_back(std::vector<Leaf>(), ends ? depth : depth + 1);
    }
    parts[index].leaves.push_back(leaf);
  }
  return parts;
}

Branch Branch::deepened() const {
  Branch deeper = *this;
  while (std::ranges::all_of(leaves, [&](const Leaf& leaf) {
    return leaf.steps.size() > deeper.depth &&
           leaf.steps[deeper.depth] == leaves.front().steps[deeper.depth];
  })) {
    ++deeper.depth;
  }
  return deeper;
}

std::string_view Branch::path() const {
  return steps_between(leaves.front(), 0, depth);
}

Row Branch::sum() const {
  Row sum{{}, depth == 0 ? "(whole)" : std::string(path())};
  sum.item_name = leaves.front().row->item_name;
  for (const Leaf& leaf : leaves) {
    sum.absorb(*leaf.row);
    sum.item_name.resize(leaf.row->item_name == sum.item_name ? sum.item_name.size() : 0);
  }
  return sum;
}

std::vector<std::string> Branch::summary(std::size_t width) const {
  constexpr std::size_t kMostItems = 3;
  if (const Branch deeper = deepened(); deeper.depth > depth && leaves.size() > 1) {
    std::vector<std::string> words = deeper.summary(width);
    words.front().insert(0, std::string(steps_between(leaves.front(), depth, deeper.depth)) + ": ");
    return words;
  }
  const std::vector<Branch> parts = split();
  const auto is_item = [&](const Branch& part) {
    return part.depth > depth && part.leaves.front().steps[depth].starts_with('[');
  };
  if (parts.size() > kMostItems && std::ranges::all_of(parts, is_item)) {
    return members_changed(*this);
  }
  const auto is_single = [](const Branch& part) {
    return part.leaves.size() == 1 && !part.leaves.front().row->is_fold();
  };
  // Shorter values come first, since a counter such as money matters more than a position or an id.
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const Branch& shallow : parts) {
    const Branch part = shallow.deepened();
    const Leaf& leaf = part.leaves.front();
    const std::string_view path = steps_between(leaf, depth, part.depth);
    const bool is_direct = is_single(part) && part.depth <= depth + 1;
    std::string word = is_single(part)
                           ? word_for(*leaf.row, path)
                           : fmt::format("{} ({})", path.empty() ? verb_of(*leaf.row) : path,
                                         part.sum().counts.total());
    if (word.size() > width && parts.size() > 1) {
      word = fmt::format("{} ({})", steps_between(leaf, depth, shallow.depth),
                         part.sum().counts.total());
    }
    ranked.emplace_back(is_direct ? word.size() : std::string::npos, std::move(word));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
  std::vector<std::string> words;
  words.reserve(ranked.size());
  for (auto& [rank, word] : ranked) {
    words.push_back(std::move(word));
  }
  return words;
}

}  // namespace savetool

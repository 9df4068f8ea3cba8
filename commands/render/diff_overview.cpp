#include "render/diff_overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "render/console.hpp"
#include "render/diff_branch.hpp"
#include "render/diff_folding.hpp"

namespace savetool {
namespace {

struct Place {
  std::string name;
  Branch branch;
  std::size_t rank;  // Where not all places fit, those of the lowest rank get a row.
};

// A path in the root is shown without a prefix.
std::string within(const Block& block, std::string_view path) {
  return path.empty() ? block.title
         : block.title == "root" || block.title.starts_with("root ")
             ? std::string(path)
             : block.title + ' ' + std::string(path);
}

// Each block is a place. A few blocks are split by top-level member, and their single values stay
// together.
std::vector<Place> places_of(std::span<const Block> blocks) {
  constexpr std::size_t kMostSplit = 3;
  std::vector<Place> places;
  for (const Block& block : blocks) {
    if (block.rows.empty()) {
      continue;
    }
    const Branch all(block.rows);
    if (blocks.size() > kMostSplit) {
      places.push_back(
          {block.title, all, static_cast<std::size_t>(std::ranges::count(block.title, '/'))});
      continue;
    }
    Branch singles({}, 0);
    for (Branch& part : all.split()) {
      const Branch::Leaf& first = part.leaves.front();
      // The items of a top-level list stay together too.
      if (part.depth == 0 || first.steps.front().starts_with('[') ||
          (part.leaves.size() == 1 && !first.row->is_fold())) {
        singles.leaves.insert(singles.leaves.end(), part.leaves.begin(), part.leaves.end());
      } else {
        std::string name = within(block, part.path());
        places.push_back({std::move(name), std::move(part), 1});
      }
    }
    if (!singles.leaves.empty()) {
      places.push_back({block.title, std::move(singles), 0});
    }
  }
  std::ranges::stable_sort(places, {}, &Place::rank);
  return places;
}

void add_lines(OverviewTable& table, std::string place, std::string counts,
               std::vector<std::string> lines) {
  for (std::string& line : lines) {
    table.rows.push_back({std::exchange(place, {}), std::exchange(counts, {}), std::move(line)});
  }
}

OverviewTable where_table(std::span<const Block> blocks, std::size_t width) {
  constexpr std::size_t kMostRows = 16;
  constexpr std::size_t kLinesForRest = 3;
  constexpr std::size_t kCountsWidth = 22;
  const std::vector<Place> places = places_of(blocks);
  const std::size_t shown = places.size() > kMostRows ? kMostRows - kLinesForRest : places.size();
  std::size_t column = 0;
  for (const Place& place : std::span(places).first(shown)) {
    column = std::max(column, std::min(width_of(place.name), kWidestPlace));
  }
  const std::size_t room = width - std::min(column + kCountsWidth, width / 2);
  // If there are only a few places, the spare lines are used for longer summaries.
  const std::size_t lines_each =
      std::clamp<std::size_t>(kMostRows / std::max<std::size_t>(shown, 1), 1, 4);
  OverviewTable table{"Where the changes are"};
  for (const Place& place : std::span(places).first(shown)) {
    add_lines(table, place.name, place.branch.sum().counts.text(),
              packed(place.branch.summary(room), room, lines_each));
  }
  Counts rest;
  std::vector<std::string> words;
  for (const Place& place : std::span(places).subspan(shown)) {
    const Counts counts = place.branch.sum().counts;
    rest += counts;
    words.push_back(fmt::format("{} ({})", place.name, counts.total()));
  }
  if (!words.empty()) {
    add_lines(table, fmt::format("{} more", words.size()), rest.text(),
              packed(words, room, kLinesForRest));
  }
  Counts tiny;
  for (const Block& block : blocks) {
    for (const Row& row : block.tiny) {
      tiny += row.counts;
    }
  }
  if (tiny.total() > 0) {
    table.rows.push_back({"(tiny)", tiny.text(), fmt::format("moved by less than {}", kTiny)});
  }
  return table;
}

struct Container {
  const Block* block;  // Null for the one that holds whole sections and slots.
  std::string path;
  Row sum{};
};

std::vector<Container> containers_of(std::span<const Block> blocks) {
  std::vector<Container> containers;
  std::map<std::string, std::size_t> by_pattern;
  for (const Block& block : blocks) {
    for (const Row& row : block.rows) {
      if (row.vanished.empty() && row.appeared.empty() && row.renamed.empty()) {
        continue;
      }
      const std::string key = row.is_whole ? "" : within(block, with_any_item(row.container));
      const std::size_t index = by_pattern.try_emplace(key, containers.size()).first->second;
      if (index == containers.size()) {
        containers.push_back({row.is_whole ? nullptr : &block, row.container});
      }
      widen(containers[index].path, row.container);
      containers[index].sum.absorb(row);
    }
  }
  std::ranges::stable_sort(containers, {},
                           [](const Container& each) { return steps_of(each.path).size(); });
  return containers;
}

// Lists near the top of a save come first, since a player's own things are usually there. Those
// that have only ids to show come last.
template <class NamesOf>
OverviewTable names_table(std::string title, std::span<const Container> containers,
                          std::size_t most_rows, std::size_t width, const NamesOf& names_of) {
  std::vector<std::pair<std::string, Names>> found;
  for (const Container& container : containers) {
    if (Names names = names_of(container.sum); !names.empty()) {
      found.emplace_back(
          container.block == nullptr ? "(whole)" : within(*container.block, container.path),
          std::move(names));
    }
  }
  std::ranges::stable_partition(found, [](const auto& each) { return each.second.has_any_word(); });
  const std::size_t shown = found.size() > most_rows ? most_rows - 1 : found.size();
  const std::size_t column = std::min(kWidestPlace, width / 3);
  OverviewTable table{std::move(title)};
  for (std::size_t i = 0; i < shown; ++i) {
    const std::size_t free = most_rows - table.rows.size();
    const std::size_t used = std::max(width_of(found[i].first), column) + 4;
    add_lines(table, found[i].first, "",
              packed(found[i].second.words(), width - std::min(used, width * 2 / 3),
                     std::max<std::size_t>(free / (found.size() - i), 1)));
  }
  Names rest;
  for (const auto& [place, names] : std::span(found).subspan(shown)) {
    rest.add(names);
  }
  if (!rest.empty()) {
    add_lines(table, fmt::format("{} more", found.size() - shown), "",
              packed(rest.words(), width - column - 4, 1));
  }
  return table;
}

}  // namespace

std::vector<OverviewTable> overview_of(std::span<const Block> blocks, std::size_t width) {
  width = usable_width(width);
  const std::vector<Container> containers = containers_of(blocks);
  // An item that only moved within its list has neither vanished nor appeared.
  std::vector<OverviewTable> tables{
      where_table(blocks, width),
      names_table("Vanished", containers, 10, width,
                  [](const Row& sum) { return sum.vanished.without(sum.appeared); }),
      names_table("Appeared", containers, 6, width,
                  [](const Row& sum) { return sum.appeared.without(sum.vanished); }),
      names_table("Renamed", containers, 2, width, [](const Row& sum) { return sum.renamed; })};
  std::erase_if(tables, [](const OverviewTable& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace savetool

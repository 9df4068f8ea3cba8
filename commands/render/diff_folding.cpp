#include "render/diff_folding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "render/console.hpp"
#include "render/diff_branch.hpp"

namespace savetool {
namespace {

constexpr std::size_t kMostNames = 300;
constexpr std::size_t kNamesIndent = 16;  // The indent of a list of names, and its label.
constexpr std::size_t kShortestSummary = 50;

// How many names each fold may list, so that all the folds together list at most kMostNames.
std::size_t names_for_each(std::span<const Block> blocks) {
  std::vector<std::size_t> sizes;
  for (const Block& block : blocks) {
    for (const Row& row : block.rows) {
      if (row.is_fold() && row.vanished.has_any_name()) {
        sizes.push_back(row.vanished.words().size());
      }
    }
  }
  std::ranges::sort(sizes);
  std::size_t left = kMostNames;
  for (std::size_t i = 0; i < sizes.size(); left -= sizes[i++]) {
    if (const std::size_t share = left / (sizes.size() - i); sizes[i] > share) {
      return std::max<std::size_t>(share, 1);
    }
  }
  return kMostNames;
}

std::vector<std::string> name_lines_of(const Row& row, std::size_t most, std::size_t width) {
  if (!row.is_fold() || !row.vanished.has_any_name()) {
    return {};
  }
  std::vector<std::string> words = row.vanished.words();
  if (words.size() > most) {
    words[most] = fmt::format("and {} more (--all lists them)", words.size() - most);
    words.resize(most + 1);
  }
  return packed(words, usable_width(width) - kNamesIndent, words.size());
}

std::size_t lines_of(const Row& row, std::size_t most_names, std::size_t width) {
  const std::size_t path = row.path.size() + 4;
  const std::size_t text = row.text.size() + row.remark.size() + row.item_name.size() + 4;
  return (width == 0 || std::max(path, width / 2) + text <= width
              ? 1
              : 2 + path / width + text / (width - 8)) +
         name_lines_of(row, most_names, width).size();
}

class FoldTree {
 public:
  FoldTree(std::vector<Block>& blocks, std::size_t width) : blocks_(blocks), width_(width) {}

  // Starts with one fold for each block, and opens the folds level by level while lines are left.
  // Within a level, the fold with the fewest rows opens first.
  void run(std::size_t most_lines) {
    std::size_t lines = 0;
    for (const Block& block : blocks_) {
      lines += 1 + (block.rows.empty() ? 0 : add(Branch(block.rows), 0));
    }
    const std::size_t tops = nodes_.size();
    for (std::size_t i = 0; i < tops; ++i) {
      offer(i);
    }
    while (!closed_.empty()) {
      const std::size_t index = std::get<2>(closed_.top());
      closed_.pop();
      const std::vector<Branch> parts = nodes_[index].branch.split();
      if (lines + parts.size() > most_lines + nodes_[index].lines) {
        continue;
      }
      const std::size_t first = nodes_.size();
      std::size_t opened = lines - nodes_[index].lines;
      for (const Branch& part : parts) {
        opened += add(part, nodes_[index].level + 1);
      }
      if (opened <= most_lines) {
        lines = opened;
        for (std::size_t child = first; child < nodes_.size(); ++child) {
          nodes_[index].children.push_back(child);
          offer(child);
        }
      }
    }
    std::size_t top = 0;
    for (Block& block : blocks_) {
      std::vector<Row> rows;
      if (!block.rows.empty()) {
        collect(top++, rows);
      }
      block.rows = std::move(rows);
    }
  }

 private:
  struct Node {
    Branch branch;
    Row row;
    std::size_t level;
    std::size_t lines;
    std::vector<std::size_t> children{};  // None while it is folded.
  };

  Row row_for(const Branch& branch) const {
    if (branch.leaves.size() == 1) {
      return *branch.leaves.front().row;
    }
    Row row = branch.sum();
    row.text = plural(row.counts.total(), "change") + ": ";
    const std::size_t used = row.path.size() + row.text.size() + 8;
    const std::size_t room = std::max(usable_width(width_), used + kShortestSummary) - used;
    row.text += packed(branch.summary(room), room, 1).front();
    return row;
  }

  // Returns the lines that the new node takes.
  std::size_t add(const Branch& shallow, std::size_t level) {
    constexpr std::size_t kNamesCounted = kMostNames / 4;
    Branch branch = shallow.deepened();
    Row row = row_for(branch);
    const std::size_t lines = lines_of(row, kNamesCounted, width_);
    nodes_.push_back({std::move(branch), std::move(row), level, lines});
    return lines;
  }

  void offer(std::size_t index) {
    if (const Node& node = nodes_[index]; node.branch.leaves.size() > 1) {
      closed_.emplace(node.level, node.branch.leaves.size(), index);
    }
  }

  void collect(std::size_t index, std::vector<Row>& rows) {
    if (nodes_[index].children.empty()) {
      rows.push_back(std::move(nodes_[index].row));
    }
    for (const std::size_t child : nodes_[index].children) {
      collect(child, rows);
    }
  }

  using Rank = std::tuple<std::size_t, std::size_t, std::size_t>;  // Level, rows and index.

  std::vector<Block>& blocks_;
  std::size_t width_;
  std::vector<Node> nodes_;
  std::priority_queue<Rank, std::vector<Rank>, std::greater<>> closed_;
};

// Merges the blocks after the first `kept` into one row.
void merge_blocks(std::vector<Block>& blocks, std::size_t kept, std::size_t width) {
  Row all{{}, "(whole)"};
  std::vector<std::string> titles;
  for (const Block& block : std::span(blocks).subspan(kept)) {
    titles.push_back(block.title);
    for (const Row& row : block.rows) {
      all.absorb(row);
    }
  }
  all.text = plural(all.counts.total(), "change") + " in " +
             packed(titles, usable_width(width) / 2, 1).front();
  blocks.resize(kept);
  blocks.push_back({fmt::format("{} more (--stat lists them)", titles.size()), {all}});
}

}  // namespace

std::vector<std::string> packed(std::span<const std::string> words, std::size_t width,
                                std::size_t most) {
  constexpr std::size_t kRoomForRest = 14;
  std::vector<std::string> lines(1);
  std::size_t used = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_last_line = lines.size() >= most;
    const std::size_t needed = width_of(words[i]) + 2;
    if (used > 0 &&
        used + needed + (is_last_line && i + 1 < words.size() ? kRoomForRest : 0) > width) {
      if (is_last_line) {
        lines.back() += fmt::format(" and {} more", words.size() - i);
        break;
      }
      lines.back() += ',';
      lines.emplace_back();
      used = 0;
    }
    lines.back() += (used > 0 ? ", " : "") + words[i];
    used += needed;
  }
  return lines;
}

std::size_t usable_width(std::size_t width) {
  constexpr std::size_t kWithoutTerminal = 140;
  return width == 0 ? kWithoutTerminal : width;
}

std::size_t count_lines(std::span<const Block> blocks, std::size_t width) {
  const std::size_t most_names = names_for_each(blocks);
  std::size_t lines = blocks.size();
  for (const Block& block : blocks) {
    for (const Row& row : block.rows) {
      lines += lines_of(row, most_names, width);
    }
  }
  return lines;
}

void fold_to_fit(std::vector<Block>& blocks, std::size_t most_lines, std::size_t width) {
  // A block takes at least a heading and a row.
  if (const std::size_t most_blocks = most_lines / 3; blocks.size() > most_blocks + 1) {
    merge_blocks(blocks, most_blocks, width);
  }
  FoldTree(blocks, width).run(most_lines);
}

void list_vanished(std::span<Block> blocks, std::size_t width) {
  const std::size_t most = names_for_each(blocks);
  for (Block& block : blocks) {
    for (Row& row : block.rows) {
      row.name_lines = name_lines_of(row, most, width);
    }
  }
}

}  // namespace savetool

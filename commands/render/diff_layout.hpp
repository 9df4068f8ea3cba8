// A diff report as headings and rows, for the text and Markdown that show it.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "render/diff_names.hpp"
#include "save/diff.hpp"

namespace savetool {

struct DiffStyle {
  bool list_noise = false;
  bool shows_all = false;    ///< Show whole values, and do not fold similar changes into one row.
  bool only_counts = false;  ///< For --stat.
  /// Fold the numbers that barely moved. This is off for a migration step, where every change
  /// matters.
  bool folds_tiny = false;
};

/// How many values were added, removed and changed.
struct Counts {
  Counts() = default;
  explicit Counts(save::SaveDiffOperation operation) {
    by_operation.at(static_cast<std::size_t>(operation)) = 1;
  }
  Counts& operator+=(const Counts& other);
  std::size_t total() const { return by_operation[0] + by_operation[1] + by_operation[2]; }
  /// Modified, unless all are additions or all are removals.
  save::SaveDiffOperation operation() const;
  /// Such as "+2 -1 ~40".
  std::string text() const;

  std::array<std::size_t, 3> by_operation{};
};

/// One change, or a fold of several.
struct Row {
  bool is_fold() const { return counts.total() > 1; }
  /// Adds the counts and names of `other`.
  void absorb(const Row& other);

  Counts counts;
  std::string path;
  std::string text{};
  std::string remark{};
  std::string item_name{};
  /// The path of the list or object that contains it. For a fold, this may have wildcards.
  std::string container{};
  Names vanished{};
  Names appeared{};
  Names renamed{};
  bool is_whole = false;  ///< It is about a whole section or slot.
  /// The lines that follow a fold, and name what vanished in it. See list_vanished().
  std::vector<std::string> name_lines{};
};

/// What goes under one heading: the root, a section, or all the records of an entity.
struct Block {
  std::string title;
  std::vector<Row> rows{};
  std::vector<Row> tiny{};           ///< Folds of numbers that moved by less than kTiny.
  std::vector<std::string> notes{};  ///< How its lists were matched.
};

inline constexpr double kTiny = 0.001;

std::vector<Block> blocks_of(std::span<const save::SaveDiffEntry> entries, DiffStyle style);

bool is_one_sided(const save::SaveDiffEntry& entry);
/// Whether the entry differs by more than noise.
bool really_differs(const save::SaveDiffEntry& entry);
/// Whether a number that is not an integer moved by less than kTiny.
bool is_tiny(const save::Change& change);
/// "game.bag v2 -> v3", or "root".
std::string title_of(const save::SaveDiffEntry& entry);
/// "Fiber removed" or "Fiber replaced by Stone", for a change with `is_replacement`.
std::string replacement_text(const save::Change& change);
Row row_of(const save::Change& change, DiffStyle style);

}  // namespace savetool

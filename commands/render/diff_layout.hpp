// A diff report as headings and rows, for the text and Markdown that show it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "save/diff.hpp"

namespace savetool {

struct DiffStyle {
  bool list_noise = false;
  bool shows_all = false;    ///< Show whole values, and do not fold similar changes into one row.
  bool only_counts = false;  ///< For --stat.
};

struct Row {
  save::SaveDiffOperation operation;
  std::string path;
  std::string text;
  std::string remark{};
};

/// What goes under one heading: the root, a section, or all the records of an entity.
struct Block {
  std::string title;
  std::vector<std::string> notes{};
  std::vector<Row> rows{};
};

std::vector<Block> blocks_of(std::span<const save::SaveDiffEntry> entries, DiffStyle style);

bool is_one_sided(const save::SaveDiffEntry& entry);
/// Whether the entry differs by more than noise.
bool really_differs(const save::SaveDiffEntry& entry);
/// "game.bag v2 -> v3", or "root".
std::string title_of(const save::SaveDiffEntry& entry);
Row row_of(const save::Change& change, DiffStyle style);

}  // namespace savetool

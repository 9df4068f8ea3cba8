#include "render/diff_details.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/console.hpp"
#include "render/diff_folding.hpp"

namespace savetool {
namespace {

constexpr std::size_t kScreen = 40;
constexpr std::size_t kMostDetailLines = 160;
constexpr std::size_t kMostTinyLines = 6;
constexpr std::size_t kMostNotes = 5;

Block verdict_block(const Comparison& each) {
  const bool is_one_sided = each.failure.empty();
  Row row{Counts(!is_one_sided ? save::SaveDiffOperation::Modified
                 : each.after  ? save::SaveDiffOperation::Added
                               : save::SaveDiffOperation::Removed),
          "(whole)", is_one_sided ? each.verdict() : "cannot be compared"};
  row.is_whole = true;
  if (is_one_sided) {
    (each.after ? row.appeared : row.vanished).add(each.slot);
  }
  return {each.slot, {row}};
}

// The blocks of a store's slots are titled by their slot.
std::vector<Block> blocks_of_all(std::span<const Comparison> comparisons, DiffStyle style) {
  std::vector<Block> all;
  for (const Comparison& each : comparisons) {
    if (!each.verdict().empty()) {
      all.push_back(verdict_block(each));
    }
    for (Block& block : blocks_of(each.report.entries, style)) {
      if (!each.slot.empty()) {
        block.title = each.slot + (block.title == "root" ? "" : ' ' + block.title);
        for (std::string& note : block.notes) {
          note.insert(0, each.slot + ' ');
        }
      }
      all.push_back(std::move(block));
    }
  }
  return all;
}

// Takes the tiny movements out of their blocks, and drops the blocks that had nothing else.
Block take_tiny(std::vector<Block>& blocks, std::size_t width) {
  std::vector<Block> one{{fmt::format("Numbers that moved by less than {}", kTiny)}};
  for (Block& block : blocks) {
    for (Row& row : block.tiny) {
      row.path.insert(0, blocks.size() > 1 ? block.title + ' ' : "");
      one.front().rows.push_back(std::move(row));
    }
  }
  std::erase_if(blocks,
                [](const Block& block) { return block.rows.empty() && !block.tiny.empty(); });
  fold_to_fit(one, kMostTinyLines, width);
  return std::move(one.front());
}

}  // namespace

DiffDetails::DiffDetails(std::span<const Comparison> comparisons, DiffStyle style,
                         std::size_t width) {
  lay_out([&](DiffStyle each) { return blocks_of_all(comparisons, each); }, style, width);
}

DiffDetails::DiffDetails(const save::SaveDiffReport& report, DiffStyle style, std::size_t width) {
  lay_out([&](DiffStyle each) { return blocks_of(report.entries, each); }, style, width);
}

void DiffDetails::lay_out(const std::function<std::vector<Block>(DiffStyle)>& make_blocks,
                          DiffStyle style, std::size_t width) {
  blocks = make_blocks(style);
  for (Block& block : blocks) {
    std::ranges::move(block.notes, std::back_inserter(notes));
  }
  if (count_lines(blocks, width) + notes.size() > kScreen) {
    overview = style.shows_all ? overview_of(make_blocks({.folds_tiny = true}), width)
                               : overview_of(blocks, width);
  }
  if (style.shows_all) {
    return;
  }
  if (is_long() && notes.size() > kMostNotes) {
    notes[kMostNotes - 1] =
        fmt::format("and {} more lists (--all names them)", notes.size() - kMostNotes + 1);
    notes.resize(kMostNotes);
  }
  Block tiny = take_tiny(blocks, width);
  if (count_lines(blocks, width) > kMostDetailLines) {
    fold_to_fit(blocks, kMostDetailLines, width);
    notes.emplace_back(
        "Rows were folded to fit. --only PATH and --section ID open them, and --all lists "
        "everything.");
  }
  list_vanished(blocks, width);
  if (!tiny.rows.empty()) {
    blocks.push_back(std::move(tiny));
  }
}

}  // namespace savetool

#include "render/diff_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "render/diff_details.hpp"
#include "render/diff_folding.hpp"
#include "render/diff_summary.hpp"

namespace savetool {
namespace {

using Operation = save::SaveDiffOperation;

constexpr std::size_t kRowIndent = 8;

Span sign_of(Operation operation) {
  if (operation == Operation::Modified) {
    return {"  ~ ", Style::Changed};
  }
  return operation == Operation::Added ? Span{"  + ", Style::Good} : Span{"  - ", Style::Bad};
}

bool fits(const Console& out, const Line& line) {
  std::size_t columns = 0;
  for (const Span& span : out.width() == 0 ? Line() : line) {
    columns += width_of(span.text);
  }
  return columns <= out.width();
}

void print_row(const Console& out, const Row& row, std::size_t column) {
  const Line line{
      sign_of(row.counts.operation()),
      {row.text.empty() ? row.path : padded(row.path, column) + "   " + row.text},
      {(row.item_name.empty() ? "" : "  (" + row.item_name + ')') + row.remark, Style::Dim}};
  if (fits(out, line)) {
    out.print(line);
  } else {
    out.print_wrapped({line[0], {row.path}}, 4);
    if (!row.text.empty()) {
      out.print_wrapped({{std::string(kRowIndent, ' ')}, {row.text}, line[2]}, kRowIndent);
    }
  }
  std::string label = "      vanished: ";
  for (const std::string& names : row.name_lines) {
    out.print_wrapped({{label, Style::Bad}, {names}}, label.size());
    label.assign(label.size(), ' ');
  }
}

void print_notes(const Console& out, std::span<const std::string> notes) {
  for (const std::string& note : notes) {
    out.print_wrapped({{note, Style::Dim}}, 2);
  }
}

// Prints a line of counts for each section that differs. In a world that is each type, and in a
// save without sections each top-level member.
void print_stat(const Console& out, const save::SaveDiffReport& report) {
  constexpr std::size_t kNoise =
      3;  // The count of noise follows the counts of the three operations.
  std::map<std::pair<bool, std::string>, std::array<std::size_t, 4>> counts;
  for (const save::SaveDiffEntry& entry : report.entries) {
    if (entry.operation == Operation::Unchanged) {
      continue;
    }
    const std::string title = entry.entity.empty() ? title_of(entry) : entry.owner;
    if (entry.changes.empty()) {
      ++counts[{entry.section.has_value(), title}][static_cast<std::size_t>(entry.operation)];
    }
    for (const save::Change& change : entry.changes) {
      const bool by_member = report.entries.size() + report.unlisted_count == 1 && !entry.section &&
                             !change.path.empty();
      auto& count = counts[{entry.section.has_value(),
                            by_member ? with_any_item(steps_of(change.path).front()) : title}];
      ++count[change.noise ? kNoise : static_cast<std::size_t>(change.operation)];
    }
  }
  std::vector<Line> rows;
  for (const auto& [name, count] : counts) {
    const auto cell = [](std::size_t number, std::string_view before, std::string_view after = "") {
      return number == 0 ? "" : fmt::format("{}{}{}", before, number, after);
    };
    rows.push_back({{name.second},
                    {cell(count[0], "+"), Style::Good},
                    {cell(count[1], "-"), Style::Bad},
                    {cell(count[2], "~"), Style::Changed},
                    {cell(count[kNoise], "", " noise"), Style::Dim}});
  }
  out.print_table(std::move(rows));
}

// Prints the closing lines, which count the changes that were shown and those that were not.
void print_diff_summary(const Console& out, const DiffSummary& summary, DiffStyle style) {
  if (!summary.ignored.empty()) {
    out.print_wrapped({{summary.ignored, Style::Dim}}, 2);
  }
  out.print_wrapped({{summary.headline}}, 2);
  if (!summary.noise.empty()) {
    out.print_wrapped(
        {{summary.noise + (style.list_noise ? "." : " (--all lists them)."), Style::Dim}}, 2);
  }
}

void print_details(const Console& out, const DiffDetails& details, const std::string& headline) {
  if (details.is_long()) {
    out.print_wrapped({{headline}}, 2);
    print_overview(out, details.overview);
    out.print("");
  }
  // The root's paths are long, so it has a column of its own, as has each block of a long diff.
  std::span<const Block> rest = details.blocks;
  while (!rest.empty() && (details.is_long() || rest.front().title.starts_with("root"))) {
    print_blocks(out, rest.first(1));
    rest = rest.subspan(1);
  }
  print_blocks(out, rest);
  if (!details.blocks.empty()) {
    out.print("");
  }
  print_notes(out, details.notes);
}

void print_comparison(const Console& out, const Comparison& comparison, DiffStyle style) {
  const bool in_store = !comparison.slot.empty();
  if (in_store) {
    const std::string verdict =
        comparison.failure.empty() ? comparison.verdict() : "cannot be compared";
    out.print({{"== " + comparison.slot, Style::Bold}, {verdict.empty() ? "" : ": " + verdict}});
  }
  if (comparison.verdict().empty()) {
    const DiffSummary summary(comparison.report);
    if (style.only_counts) {
      print_stat(out, comparison.report);
      if (summary.has_real_changes) {
        out.print("");
      }
    } else {
      print_details(out, DiffDetails(comparison.report, style, out.width()), summary.headline);
    }
    print_diff_summary(out, summary, style);
  }
  if (in_store) {
    out.print("");
  }
}

}  // namespace

void print_overview(const Console& out, std::span<const OverviewTable> tables) {
  for (const OverviewTable& table : tables) {
    const std::size_t widest = std::min(kWidestPlace, usable_width(out.width()) / 3);
    std::size_t places = 0;
    std::size_t counts = 0;
    for (const OverviewRow& row : table.rows) {
      places = std::max(places, width_of(row.place) <= widest ? width_of(row.place) : 0);
      counts = std::max(counts, row.counts.empty() ? 0 : row.counts.size() + 2);
    }
    out.print(table.title, Style::Bold);
    for (const OverviewRow& row : table.rows) {
      out.print_wrapped({{"  " + padded(row.place, places) + "  "},
                         {padded(row.counts, counts), Style::Changed},
                         {row.text}},
                        kRowIndent);
    }
  }
}

void print_blocks(const Console& out, std::span<const Block> blocks) {
  const std::size_t widest = out.width() == 0 ? 64 : std::min<std::size_t>(64, out.width() / 2);
  std::size_t column = 0;
  for (const Block& block : blocks) {
    for (const Row& row : block.rows) {
      const std::size_t width = width_of(row.path);
      column = std::max(column, width <= widest ? width : 0);
    }
  }
  for (const Block& block : blocks) {
    out.print_wrapped({{block.title, Style::Bold}}, 2);
    for (const Row& row : block.rows) {
      print_row(out, row, column);
    }
  }
}

void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style) {
  // The root's paths are long, so it has a column of its own.
  const std::span<const save::SaveDiffEntry> all = report.entries;
  const std::size_t roots = !all.empty() && !all.front().section ? 1 : 0;
  for (const auto entries : {all.first(roots), all.subspan(roots)}) {
    std::vector<Block> blocks = blocks_of(entries, style);
    list_vanished(blocks, out.width());
    print_blocks(out, blocks);
    for (const Block& block : blocks) {
      print_notes(out, block.notes);
    }
  }
}

void print_comparisons(const Console& out, const Comparisons& comparisons, DiffStyle style) {
  if (!comparisons.headline.empty() && !style.only_counts) {
    if (const DiffDetails details(comparisons.all, style, out.width()); details.is_long()) {
      print_details(out, details, comparisons.headline);
      out.print_wrapped({{comparisons.headline}}, 2);
      if (const std::string rest = DiffSummary(comparisons.all).left_out(); !rest.empty()) {
        out.print_wrapped({{rest, Style::Dim}}, 2);
      }
      return;
    }
  }
  for (const Comparison& each : comparisons.all) {
    print_comparison(out, each, style);
  }
  if (!comparisons.headline.empty()) {
    out.print(comparisons.headline);
  }
}

}  // namespace savetool

#include "render/diff_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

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

void print_heading(const Console& out, const Block& block, std::size_t column) {
  constexpr std::size_t kNoteIndent = 12;
  std::string title = block.title;
  for (const std::string& note : block.notes) {
    const Line line{{title, Style::Bold},
                    {padded(title, column + kNoteIndent).substr(title.size()) + "   "},
                    {note, Style::Dim}};
    out.print_wrapped(
        fits(out, line) ? line : Line{{title, Style::Bold}, {"  "}, {note, Style::Dim}}, 2);
    title.clear();
  }
  if (block.notes.empty()) {
    out.print_wrapped({{title, Style::Bold}}, 2);
  }
}

void print_row(const Console& out, const Row& row, std::size_t column) {
  const Line line{sign_of(row.operation),
                  {row.text.empty() ? row.path : padded(row.path, column) + "   " + row.text},
                  {row.remark, Style::Dim}};
  if (fits(out, line)) {
    out.print(line);
    return;
  }
  out.print_wrapped({line[0], {row.path}}, 4);
  if (!row.text.empty()) {
    out.print_wrapped({{std::string(kRowIndent, ' ')}, {row.text}, line[2]}, kRowIndent);
  }
}

// Prints a line of counts for each section that differs, or in a world for each type.
void print_stat(const Console& out, const save::SaveDiffReport& report) {
  constexpr std::size_t kNoise =
      3;  // The count of noise follows the counts of the three operations.
  std::map<std::pair<bool, std::string>, std::array<std::size_t, 4>> counts;
  for (const save::SaveDiffEntry& entry : report.entries) {
    if (entry.operation == Operation::Unchanged) {
      continue;
    }
    auto& count =
        counts[{entry.section.has_value(), entry.entity.empty() ? title_of(entry) : entry.owner}];
    count[static_cast<std::size_t>(entry.operation)] += entry.changes.empty() ? 1U : 0U;
    for (const save::Change& change : entry.changes) {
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
void print_diff_summary(const Console& out, const save::SaveDiffReport& report, DiffStyle style) {
  const DiffSummary summary(report);
  if (summary.has_real_changes || (style.list_noise && !summary.noise.empty())) {
    out.print("");
  }
  if (!summary.ignored.empty()) {
    out.print_wrapped({{summary.ignored, Style::Dim}}, 2);
  }
  out.print_wrapped({{summary.headline}}, 2);
  if (!summary.noise.empty()) {
    out.print_wrapped(
        {{summary.noise + (style.list_noise ? "." : " (--all lists them)."), Style::Dim}}, 2);
  }
}

}  // namespace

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
    print_heading(out, block, column);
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
    print_blocks(out, blocks_of(entries, style));
  }
}

void print_comparison(const Console& out, const Comparison& comparison, DiffStyle style) {
  const bool in_store = !comparison.slot.empty();
  if (in_store) {
    const std::string verdict =
        comparison.failure.empty() ? comparison.verdict() : "cannot be compared";
    out.print({{"== " + comparison.slot, Style::Bold}, {verdict.empty() ? "" : ": " + verdict}});
  }
  if (comparison.verdict().empty()) {
    if (style.only_counts) {
      print_stat(out, comparison.report);
    } else {
      print_changes(out, comparison.report, style);
    }
    print_diff_summary(out, comparison.report, style);
  }
  if (in_store) {
    out.print("");
  }
}

}  // namespace savetool

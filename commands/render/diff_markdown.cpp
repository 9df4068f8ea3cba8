// All text from a save goes into code spans or blocks, where Markdown and HTML are not interpreted.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "render/comparison.hpp"
#include "render/diff_details.hpp"
#include "render/diff_summary.hpp"
#include "render/diff_text.hpp"
#include "render/status_text.hpp"
#include "save/text.hpp"

namespace savetool {
namespace {

// A fence needs more backticks than the longest run of them in the text.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

std::string code(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  const char* space = fence.size() > 1 ? " " : "";
  return fence + space + save::printable(text) + space + fence;
}

std::string fenced(const std::string& text, std::string_view language) {
  const std::string fence = fence_for(text, 3);
  return text.empty() ? "" : fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, text);
}

std::string code_block(const Block& block) {
  std::ostringstream printed;
  const Block untitled{"", block.rows};
  print_blocks({&printed, false}, {&untitled, 1});
  std::istringstream lines(printed.str());
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    // Without their indent, + and - lines are coloured as a diff.
    text += line.empty() ? "" : line.substr(2) + '\n';
  }
  return fenced(text, "diff");
}

std::string findings_of(const save::SaveDiffReport& report, const std::string& slot) {
  std::string text;
  for (const save::Finding& finding : report.findings) {
    text +=
        fmt::format("> {}\n\n", code((slot.empty() ? "" : slot + ": ") + finding_text(finding)));
  }
  return text;
}

std::string body_of(const DiffDetails& details) {
  std::ostringstream overview;
  print_overview({&overview, false}, details.overview);
  std::string text = fenced(overview.str(), "text");
  for (const Block& block : details.blocks) {
    text += "**" + code(block.title) + "**\n\n" + code_block(block);
  }
  for (const std::string& note : details.notes) {
    text += "- " + code(note) + '\n';
  }
  return details.notes.empty() ? text : text + '\n';
}

std::string slot_by_slot(std::span<const Comparison> comparisons, DiffStyle style) {
  std::string text;
  for (const Comparison& each : comparisons) {
    if (!each.slot.empty()) {
      text += "#### " + code(each.slot) + "\n\n";
    }
    text += !each.verdict().empty()
                ? code(each.verdict()) + "\n\n"
                : DiffSummary(each.report).paragraph() + "\n\n" + findings_of(each.report, "") +
                      body_of({each.report, style, 0});
  }
  return text;
}

std::string stores_of(const Comparisons& comparisons, DiffStyle style) {
  const DiffDetails details(comparisons.all, style, 0);
  if (!details.is_long()) {
    return comparisons.headline + "\n\n" + slot_by_slot(comparisons.all, style);
  }
  const std::string left_out = DiffSummary(comparisons.all).left_out();
  std::string text = comparisons.headline + (left_out.empty() ? "" : ' ' + left_out) + "\n\n";
  for (const Comparison& each : comparisons.all) {
    text += findings_of(each.report, each.slot) +
            (each.failure.empty() ? "" : "> " + code(each.failure) + "\n\n");
  }
  return text + body_of(details);
}

}  // namespace

std::string markdown_of(const Comparisons& comparisons, DiffStyle style) {
  std::string text =
      fmt::format("### {} → {}\n\n", code(comparisons.before), code(comparisons.after));
  text += comparisons.headline.empty() ? slot_by_slot(comparisons.all, style)
                                       : stores_of(comparisons, style);
  text.pop_back();
  return text;
}

}  // namespace savetool

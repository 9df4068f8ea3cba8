// All text from a save goes into code spans or blocks, where Markdown and HTML are not interpreted.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "render/comparison.hpp"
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

std::string code_block(const Block& block) {
  std::ostringstream printed;
  const Block untitled{"", {}, block.rows};
  print_blocks({&printed, false}, {&untitled, 1});
  std::istringstream lines(printed.str());
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    // Without their indent, + and - lines are coloured as a diff.
    text += line.empty() ? "" : line.substr(2) + '\n';
  }
  const std::string fence = fence_for(text, 3);
  return text.empty() ? "" : fence + "diff\n" + text + fence + "\n\n";
}

std::string body_of(const save::SaveDiffReport& report, DiffStyle style) {
  const DiffSummary summary(report);
  std::string text = summary.headline + (summary.ignored.empty() ? "" : ' ' + summary.ignored) +
                     (summary.noise.empty() ? "" : ' ' + summary.noise + '.') + "\n\n";
  for (const save::Finding& finding : report.findings) {
    text += fmt::format("> {}\n\n", code(finding_text(finding)));
  }
  for (const Block& block : blocks_of(report.entries, style)) {
    text += "**" + code(block.title) + "**";
    for (const std::string& note : block.notes) {
      text += ", " + code(note);
    }
    text += "\n\n" + code_block(block);
  }
  return text;
}

}  // namespace

std::string markdown_of(const Comparisons& comparisons, DiffStyle style) {
  std::string text =
      fmt::format("### {} → {}\n\n", code(comparisons.before), code(comparisons.after));
  text += comparisons.headline.empty() ? "" : comparisons.headline + "\n\n";
  for (const Comparison& each : comparisons.all) {
    if (!each.slot.empty()) {
      text += "#### " + code(each.slot) + "\n\n";
    }
    text += each.verdict().empty() ? body_of(each.report, style) : code(each.verdict()) + "\n\n";
  }
  text.pop_back();
  return text;
}

}  // namespace savetool

#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/diff_folding.hpp"
#include "render/diff_text.hpp"
#include "render/values.hpp"

namespace savetool {
namespace {

// A sort key that pads each run of digits, so that auto9 comes before auto10.
std::string natural_order(const std::string& name) {
  constexpr std::size_t kDigits = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key.append(digits == 0 ? 0 : kDigits - std::min(digits, kDigits), '0')
        .append(name, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

void print_point(const Console& out, const std::string& location, const save::HistoryPoint& point,
                 DiffStyle style) {
  const Length length = style.shows_all ? Length::Full : Length::Short;
  const Span where{location + (point.tick ? fmt::format(", tick {}", *point.tick) : "") + "  ",
                   Style::Bold};
  if (!point.value) {
    out.print_wrapped(
        {where,
         {point.is_first ? "not there" : "gone", point.is_first ? Style::Dim : Style::Bad},
         {point.is_first ? "" : "; it was " + value_text(*point.old_value, length)}},
        4);
  } else if (!point.old_value) {
    out.print_wrapped({where,
                       {point.is_first ? "" : "appears: ", Style::Good},
                       {value_text(*point.value, length)}},
                      4);
  } else if (point.changes.size() == 1 && point.changes[0].path.empty() &&
             point.changes[0].new_value) {
    const Row row = row_of(point.changes[0], style);
    out.print_wrapped({where, {row.text}, {row.remark, Style::Dim}}, 4);
  } else {
    const save::SaveDiffEntry entry{.operation = save::SaveDiffOperation::Modified,
                                    .changes = point.changes};
    std::vector<Block> blocks = blocks_of({&entry, 1}, style);
    blocks.front().title = where.text.substr(0, where.text.size() - 2);
    list_vanished(blocks, out.width());
    print_blocks(out, blocks);
  }
}

}  // namespace

Outcome run_log(Context& context, const LogOptions& options) {
  // A shell sorts the matches of a wildcard alphabetically.
  if (const auto later = std::ranges::is_sorted_until(options.saves, {}, natural_order);
      later != options.saves.end() && std::ranges::is_sorted(options.saves)) {
    context.printer.warn(fmt::format(
        "{} was given before {}. To take numbered saves in order, give their folder instead",
        save::redact(*(later - 1)), save::redact(*later)));
  }
  std::vector<save::Slot> slots;
  for (const std::string& location : options.saves) {
    SAVE_TRY(store, context.loader.open(location));
    SAVE_TRY(selected, context.loader.select(store));
    std::ranges::stable_sort(selected, {},
                             [](const save::Slot& slot) { return natural_order(slot.id().name); });
    slots.insert(slots.end(), selected.begin(), selected.end());
  }
  save::History history(options.address);
  std::size_t changes = 0;
  const Exit exit = context.failures.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(document, slot.load(context.loader.read_options(slot)));
    for (const save::Finding& finding : document.findings()) {
      if (finding.severity == save::Severity::Warning) {
        context.printer.announce(slot.location(), {&finding, 1});
      }
    }
    SAVE_TRY(points, history.add(document));
    context.printer.report([&] { return save::JsonReports::log(slot.location(), points); });
    for (const save::HistoryPoint& point : points) {
      print_point(context.printer.out(), slot.location(), point, {true, options.all});
      changes += point.is_first ? 0 : 1;
    }
    return Exit::Done;
  });
  // Otherwise a mistyped path would read as a value that never changes.
  if (const std::optional<save::Error>& miss = history.never_found()) {
    return save::Error{miss->code, "the path is in none of the saves. " + with_advice(*miss)};
  }
  context.printer.out().print(
      fmt::format("{} in {}.", plural(changes, "change"), plural(slots.size(), "save")));
  return exit;
}

}  // namespace savetool

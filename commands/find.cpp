#include "save/find.hpp"

#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/values.hpp"
#include "slot_loop.hpp"
#include "terminal.hpp"
#include "where.hpp"

namespace savetool {
namespace {

// For a script, a line has only the arguments for get, separated by tabs. A terminal shows the
// value too.
void print_occurrences(const Context& context, const FindOptions& options, const std::string& save,
                       const std::vector<save::Occurrence>& found) {
  const Console out = context.printer.out();
  for (const save::Occurrence& each : out.prints() ? std::span(found) : std::span(found).first(0)) {
    std::string line = save.empty() ? "" : save::printable(save) + '\t';
    if (each.address.section && !options.search.section) {
      line += save::printable(*each.address.section) + '\t';
    }
    line += save::printable(path_text(each.address.path));
    if (each.json && output_is_terminal()) {
      line += " = " + save::printable(value_text(*each.json, Length::Short));
    }
    std::cout << line + '\n';
  }
}

// Among several locations, a name alone would not say which holds the slot.
void print_match(Context& context, const FindOptions& options, const save::Slot& slot) {
  context.printer.report([&] { return save::JsonReports::match(slot); });
  if (context.printer.out().prints()) {
    std::cout << (options.saves.size() > 1 || slot.id().name.empty()
                      ? save::printable(slot.location())
                      : save::slot_list_line(slot.id().name)) +
                     '\n';
  }
}

}  // namespace

Outcome run_find(Context& context, const FindOptions& options) {
  if (options.where && (options.text || options.search.ignore_case)) {
    return save::Error{save::ErrorCode::Usage,
                       "--where cannot be used together with --value or -i"};
  }
  if (!options.where && options.text.value_or("").empty()) {
    return save::Error{
        save::ErrorCode::Usage,
        "find needs --value TEXT or --where LUA, as in savetool find slot1.json --value keycard"};
  }
  Where where;
  SAVE_CHECK(where.parse(options.where, options.search.section));
  bool has_found = false;
  const auto search = [&](const std::string& location) -> Outcome {
    SAVE_TRY(store, context.loader.open(location));
    const bool is_one_of_several = !store.names_one_slot() || options.saves.size() > 1;
    return SlotLoop(context, store)
        .run([&](const save::Slot& slot, const save::Slot& /*place*/,
                 const save::Bundle& bundle) -> save::Result<SlotLoop::Plan> {
          SAVE_TRY(document, save::Document::parse(bundle, context.loader.read_options(slot)));
          SAVE_TRY(left_out, where.leave_out(document));
          if (left_out) {
            return std::move(*left_out);
          }
          if (where.is_given()) {
            return SlotLoop::Plan{[&](const auto& /*nothing*/) {
              print_match(context, options, slot);
              has_found = true;
              return Exit::Done;
            }};
          }
          SAVE_TRY(report, save::find_value(document, *options.text, context.loader.project(),
                                            options.search));
          return SlotLoop::Plan{[&, document, found = std::move(report)](const auto& /*nothing*/) {
            context.printer.announce(document.name(), document.findings());
            context.printer.announce(document.name(), found.findings);
            context.printer.report([&] { return json_reports().find(document.name(), found); });
            print_occurrences(context, options, is_one_of_several ? document.name() : "",
                              found.found);
            has_found = has_found || !found.found.empty();
            return Exit::Done;
          }};
        });
  };
  Exit worst = Exit::Done;
  for (const std::string& location : options.saves) {
    worst = std::max(worst, context.failures.exit_code(location, search(location)));
  }
  SAVE_TRY(exit, where.finish(context, std::max(worst, has_found ? Exit::Done : Exit::No)));
  if (where.has_run() && exit == Exit::No && !context.options.json) {
    context.printer.note(
        "no save meets the condition. A misspelt path is nil, so check yours with savetool get");
  }
  return exit;
}

}  // namespace savetool

#include "commands.hpp"
#include "render/values.hpp"
#include "slot_loop.hpp"
#include "written.hpp"

namespace savetool {
namespace {

void print_assignments(const Console& out, const std::vector<save::Assignment>& assignments) {
  std::vector<Line> rows;
  rows.reserve(assignments.size());
  for (const save::Assignment& each : assignments) {
    if (each.old_value) {
      rows.push_back({{"~ " + path_text(each.path), Style::Changed},
                      {transition_text(*each.old_value, each.new_value, Length::Short)}});
    } else {
      rows.push_back({{"+ " + path_text(each.path), Style::Good},
                      {value_text(each.new_value, Length::Short) + "  (new)"}});
    }
  }
  out.print_table(std::move(rows));
}

}  // namespace

Outcome run_set(Context& context, const SetOptions& options) {
  SAVE_TRY(store, context.loader.open_selected(options.save));
  SlotLoop loop(context, store);
  SAVE_CHECK(loop.write_to(options.destination));
  loop.name_run("set", options.address.section.value_or("") + ' ' + options.address.path + ' ' +
                           options.value);
  const bool in_place = options.destination.in_place;
  return loop.run_edits([&](const save::Slot& slot, const save::Slot& place,
                            const save::Bundle& bundle) -> save::Result<SlotLoop::Plan> {
    SAVE_TRY(document, save::Document::parse(bundle, context.loader.read_options(slot)));
    SAVE_TRY(edited, document.set(options.address, options.value));
    SAVE_TRY(next, to_write(slot, place, options.destination, bundle, edited.document));
    const auto finish = [&, document,
                         changes = edited.assignments](const SlotLoop::Stored& written) -> Outcome {
      context.printer.announce(slot.location(), document.findings());
      SAVE_CHECK(written);
      context.printer.report(
          [&] { return save::JsonReports::set(slot.location(), changes, *written); });
      // Where sections have versions of their own, their owners load nothing from the root.
      const bool has_payloads = !document.sections().empty() && document.sections()[0].version;
      if (!options.address.section && has_payloads && !changes.empty() &&
          !changes.front().old_value) {
        context.printer.warn(
            "this adds a value outside the payloads; --section names a section's payload");
      }
      const Console out = loop.out();
      if (!store.names_one_slot()) {
        out.print(slot.location(), Style::Bold);
      }
      print_assignments(out, changes);
      print_written(out, *written, in_place);
      return Exit::Done;
    };
    return SlotLoop::Plan{finish, next};
  });
}

}  // namespace savetool

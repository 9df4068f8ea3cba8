#include "commands.hpp"
#include "render/json.hpp"
#include "render/values.hpp"
#include "writer.hpp"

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
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slots, context.select(store));
  if (!store.names_one_slot() && context.options().match.empty()) {
    return save::Error{save::ErrorCode::Usage,
                       save::redact(options.save) +
                           ": this is a whole store; name one slot, or select some with --match"};
  }
  SAVE_TRY(writer, Writer::prepare(context, options.destination, store, slots));
  return context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(document, context.parse(slot, bundle));
    SAVE_TRY(edited, document.set(options.address, options.value));
    SAVE_TRY(written, writer.write(slot, bundle, edited.document));
    context.report([&] { return set_json(slot.location(), edited.assignments, written); });
    if (!options.address.section && document.format() == "zoa" && !edited.assignments.empty() &&
        !edited.assignments.front().old_value) {
      context.warn("this adds a value outside the payloads; --section names a section's payload");
    }
    print_assignments(context.out(), edited.assignments);
    writer.print(context.out(), written);
    return Exit::Done;
  });
}

}  // namespace savetool

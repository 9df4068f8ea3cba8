#include <algorithm>

#include "privacy.hpp"
#include "render/advice.hpp"
#include "render/values.hpp"
#include "save/detail/files.hpp"
#include "written.hpp"

namespace savetool {
namespace {

void print_copy(const Console& out, const RedactOptions& options, const std::string& name,
                const save::RedactedSave& copy) {
  constexpr std::size_t kMostRows = 30;
  constexpr std::size_t kLongest = 40;
  const std::size_t count = copy.replaced.size();
  out.print({{name, Style::Bold},
             {count == 0 ? ": nothing private was found"
                         : ": stand-ins replace " + plural(count, "private value")}});
  std::vector<Line> rows;
  for (const save::Replacement& each :
       std::span(copy.replaced).first(options.all ? count : std::min(count, kMostRows))) {
    const std::string place =
        each.section + (each.section.empty() || each.path.empty() ? "" : " ") + each.path;
    rows.push_back(
        {{std::string(noun_of(each.kind))},
         {"now " + window_of(each.stand_in, 0, kLongest), Style::Changed},
         {plural(each.count, "place")},
         {place.empty() ? "outside the values" : (each.count > 1 ? "first at " : "at ") + place,
          Style::Dim}});
  }
  const std::size_t shown = rows.size();
  out.print_table(std::move(rows));
  if (shown < count) {
    out.print("  and " + std::to_string(count - shown) + " more; --all lists them", Style::Dim);
  }
}

// If the copy is named after its source, that name is redacted too.
save::Result<save::Slot> place_with_stand_ins(Context& context, const save::Store& destination,
                                              const save::Slot& place) {
  const std::optional<std::string> folder = destination.folder();
  const std::string& name = folder ? place.id().file_name : place.id().name;
  const std::string hidden = context.printer.hidden(name);
  if (hidden == name) {
    return place;
  }
  if (destination.names_one_slot()) {
    context.printer.warn("the name that was given for the copy holds a private value");
    return place;
  }
  if (!folder) {
    return destination.slot(hidden);
  }
  SAVE_CHECK(save::os::make_directories(*folder));
  return context.loader.open_file(save::os::join(*folder, hidden));
}

Outcome write_redacted(Context& context, const RedactOptions& options,
                       const save::Document& document, const save::Slot& place) {
  Printer& printer = context.printer;
  SAVE_TRY(copy, printer.redactor()->copy(document));
  if (place.is_stream() && copy.bundle.parts.erase(save::Bundle::kRetired) > 0) {
    copy.left_out.emplace_back(save::Bundle::kRetired);
  }
  SAVE_TRY(outcome, place.put(copy.bundle, {.overwrite = context.options.overwrite}));
  const std::string name = printer.hidden(document.name());
  const Written written{{printer.hidden(place.location()), outcome}};
  printer.report([&] { return json_reports().redact(name, copy, written); });
  print_copy(printer.out(), options, name, copy);
  for (const std::string& part : copy.left_out) {
    printer.out(true).print(
        {{"  left out  ", Style::Bad},
         {document.bundle().find(part) != nullptr ? "the companion " + part
                                                  : part + ", which cannot be read"}});
  }
  printer.announce(name, copy.findings);
  print_written(printer.out(), written, false);
  if (outcome == save::WriteOutcome::Replaced) {
    printer.warn(
        "the file that was overwritten is kept as a backup, which is not redacted. Share only the "
        "copy");
  }
  return Exit::Done;
}

}  // namespace

Outcome run_redact(Context& context, const RedactOptions& options) {
  SAVE_CHECK(start_redacting(context, options.privacy));
  SAVE_TRY(store, context.loader.open(options.save));
  SAVE_TRY(destination, context.loader.open(options.output, !store.names_one_slot()));
  // A stream can be read only once, so a single save is kept.
  std::optional<save::Document> single;
  if (store.names_one_slot()) {
    SAVE_TRY(slot, store.slot());
    SAVE_TRY(document, slot.load(context.loader.read_options(slot)));
    SAVE_CHECK(context.printer.redactor()->learn(document));
    single = document;
  } else {
    learn_store(context, store);
  }
  SAVE_TRY(slots, context.loader.select(store));
  SAVE_CHECK(context.printer.redactor()->check_paths());
  const save::Result<std::vector<save::Slot>> places = destination.place(slots);
  if (!places) {
    save::Error error = places.error();
    std::erase(error.hints, save::Hint{save::Remedy::WriteInPlace});
    return error;
  }
  if (places->front().location() == "-") {
    context.printer.yield_stdout();
  }
  std::size_t next = 0;
  const Exit exit = context.failures.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(place, place_with_stand_ins(context, destination, (*places)[next++]));
    SAVE_TRY(document, single ? *single : slot.load(context.loader.read_options(slot)));
    context.printer.announce(slot.location(), document.findings());
    return write_redacted(context, options, document, place);
  });
  if (exit == Exit::Done || !single) {
    context.printer.out().print(std::string(kCannotKnow) + '.');
  }
  return exit;
}

}  // namespace savetool

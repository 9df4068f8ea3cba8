#include "writer.hpp"

namespace savetool {
namespace {

save::Bundle copy_for(const save::Slot& place, save::Bundle bundle) {
  std::erase_if(bundle.parts, [&](const auto& part) {
    return (place.is_stream() && !part.first.empty()) || part.first == save::Bundle::kGameBackup ||
           save::Bundle::log_start(part.first);
  });
  return bundle;
}

}  // namespace

save::Result<Writer> Writer::prepare(Context& context, const Destination& destination,
                                     const save::Store& store,
                                     const std::vector<save::Slot>& sources) {
  Writer writer;
  writer.in_place_ = destination.in_place;
  writer.overwrite_ = context.options().overwrite;
  if (!destination.output) {
    return writer;
  }
  SAVE_TRY(output, context.open(*destination.output, !store.names_one_slot()));
  SAVE_TRY(places, output.place(sources));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    writer.places_.emplace(sources[i].location(), places[i]);
    if (places[i].location() == "-") {
      context.yield_stdout();
    }
  }
  return writer;
}

const save::Slot& Writer::place_of(const save::Slot& source) const {
  return places_.empty() ? source : places_.at(source.location());
}

save::Result<std::optional<Written>> Writer::write(const save::Slot& source,
                                                   const save::Bundle& before,
                                                   const save::Bundle& after) const {
  if (!in_place_ && places_.empty()) {
    return std::optional<Written>();
  }
  const save::Slot& place = place_of(source);
  SAVE_TRY(outcome, in_place_ ? place.replace(before, after)
                              : place.put(copy_for(place, after), {overwrite_}));
  return std::optional(Written{place.location(), outcome});
}

save::Result<std::optional<Written>> Writer::write(const save::Slot& source,
                                                   const save::Bundle& before,
                                                   const save::Document& after) const {
  SAVE_TRY(bundle, to_write(source, place_of(source), in_place_, before, after));
  return write(source, before, bundle);
}

save::Result<save::Bundle> to_write(const save::Slot& source, const save::Slot& place,
                                    bool in_place, const save::Bundle& before,
                                    const save::Document& after) {
  save::Bundle bundle = after.bundle();
  if (!in_place) {
    bundle.parts[save::Bundle::kMain] = after.bytes();
    return copy_for(place, std::move(bundle));
  }
  if (bundle != before && bundle.has_log()) {
    return save::Error{save::ErrorCode::Refused,
                       source.location() +
                           ": its log goes on past that tick and would override the change; use "
                           "-o, or leave out --tick"};
  }
  return bundle;
}

void print_written(const Console& out, const std::optional<Written>& written, bool in_place) {
  if (!written) {
    out.print("Dry run: nothing was written.");
  } else if (written->outcome == save::WriteOutcome::Created) {
    out.print(written->location == "-" ? "Wrote to standard output."
                                       : "Wrote " + written->location + '.');
  } else if (written->outcome == save::WriteOutcome::Replaced) {
    out.print("Replaced " + written->location + "; savetool restore undoes this.");
  } else {
    out.print(in_place ? "Nothing changed, so nothing was written."
                       : written->location + " holds this already, so nothing was written.");
  }
}

}  // namespace savetool

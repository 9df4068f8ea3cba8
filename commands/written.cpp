#include "written.hpp"

namespace savetool {

save::Bundle copy_for(const save::Slot& place, save::Bundle bundle) {
  std::erase_if(bundle.parts, [&](const auto& part) {
    return (place.is_stream() && !part.first.empty()) || part.first == save::Bundle::kGameBackup ||
           save::Bundle::log_start(part.first);
  });
  return bundle;
}

save::Result<save::Bundle> to_write(const save::Slot& source, const save::Slot& place,
                                    const Destination& destination, const save::Bundle& before,
                                    const save::Document& after) {
  save::Bundle bundle = after.bundle();
  if (destination.output) {
    bundle.parts[save::Bundle::kMain] = after.bytes();
    return copy_for(place, std::move(bundle));
  }
  if (destination.in_place && bundle != before && bundle.has_log()) {
    return save::Error{save::ErrorCode::Refused,
                       source.location() +
                           ": its log has records after that tick, which would override the "
                           "change; use -o, or leave out --tick"};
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
    out.print("Replaced " + written->location +
              (written->kept_backup ? "." : "; savetool restore undoes this."));
  } else {
    out.print(in_place ? "Nothing changed, so nothing was written."
                       : written->location + " holds this already, so nothing was written.");
  }
}

}  // namespace savetool

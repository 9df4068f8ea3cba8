
#include <fmt/format.h>
#include "commands.hpp"
#include "render/json.hpp"
#include "writer.hpp"

namespace savetool {
namespace {

// A cut file must not replace a good save with exit code 0.
save::Result<void> check_sound(const Context& context, const save::Slot& slot,
                               const save::Bundle& bundle) {
  const auto document = slot.parse(bundle, context.read_options(slot));
  if (document) {
    std::vector<save::Finding> warnings(document->findings().begin(), document->findings().end());
    std::erase_if(warnings,
                  [](const auto& each) { return each.severity != save::Severity::Warning; });
    context.announce(slot.location(), warnings);
    return {};
  }
  save::Error error = document.error();
  if (error.code == save::ErrorCode::Damaged ||
      error.message.find("password") != std::string::npos) {
    error.message += ". It was not copied; --unchecked copies it as it is";
  }
  return error;
}

std::string companions_text(const save::Bundle& bundle) {
  std::string text;
  for (const std::string& companion : bundle.companions()) {
    text += (text.empty() ? ", with " : ", ") + companion;
  }
  return text;
}

void print_copy(const Console& out, const save::Slot& source, const Written& written,
                const save::Bundle& bundle, bool moved) {
  const char* remark = written.outcome == save::WriteOutcome::Unchanged ? "; it was there already"
                       : written.outcome == save::WriteOutcome::Replaced
                           ? "; savetool restore brings back what it replaced"
                           : "";
  out.print({{fmt::format("{} {} to {}", moved ? "Moved" : "Copied", source.location(),
                          written.location)},
             {fmt::format(" ({}{}{})", size_text(bundle.size()), companions_text(bundle), remark),
              Style::Dim}});
}

}  // namespace

Outcome run_convert_backend(Context& context, const ConvertOptions& options) {
  SAVE_TRY(store, context.open(options.from));
  SAVE_TRY(slots, context.select(store));
  SAVE_TRY(writer, Writer::prepare(context, {options.to}, store, slots));
  if (options.move && (slots.front().is_stream() || writer.place_of(slots.front()).is_stream())) {
    return save::Error{save::ErrorCode::Usage,
                       "--move cannot take a stream: one can be neither read back nor deleted"};
  }
  return context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    if (!options.unchecked) {
      SAVE_CHECK(check_sound(context, slot, bundle));
    }
    if (options.move) {
      SAVE_CHECK(slot.check_movable());
    }
    const save::Slot& place = writer.place_of(slot);
    SAVE_TRY(outcome, place.put(bundle, {context.options().overwrite}));
    if (place.is_stream() && bundle.parts.size() > 1) {
      context.warn(slot.location() + fmt::format(": a stream takes the save alone, without its {}",
                                                 fmt::join(bundle.companions(), " and ")));
    }
    const bool moved = options.move;
    if (moved && context.spares(store, bundle)) {
      return save::Error{save::ErrorCode::Refused, slot.location() + ": copied to " +
                                                       place.location() + ", but not deleted, as " +
                                                       std::string(kMayBeSettings)};
    }
    if (const auto finished = moved ? save::finish_move(slot, place, bundle) : save::Result<void>();
        !finished) {
      save::Error error = finished.error();
      error.message += ". The copy to " + place.location() + " was made first";
      return error;
    }
    const Written written{place.location(), outcome};
    context.report([&] { return convert_json(slot.location(), written, bundle, moved); });
    print_copy(context.out(), slot, written, place.is_stream() ? bundle.data() : bundle, moved);
    return Exit::Done;
  });
}

}  // namespace savetool

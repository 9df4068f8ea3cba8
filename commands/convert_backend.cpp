#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "commands.hpp"
#include "render/advice.hpp"
#include "slot_loop.hpp"
#include "where.hpp"

namespace savetool {
namespace {

// Copying a damaged file could replace a good save, so it is an error by default.
save::Error not_copied(const save::Error& error) {
  return followed_by(error, ". It was not copied. Add --unchecked to copy it anyway");
}

// A move deletes a slot's files one by one: the .bak and the screenshot, then the save, then the
// rest. This says whether `source` is what a move to `there` leaves if it is killed partway.
bool is_half_moved(const save::Bundle& source, const save::Bundle& there) {
  const bool has_save = source.find(save::Bundle::kMain) != nullptr;
  save::Bundle rest = there;
  std::erase_if(rest.parts, [&](const auto& part) {
    return source.find(part.first) == nullptr &&
           (!has_save || part.first == save::Bundle::kGameBackup ||
            part.first.starts_with(save::Bundle::kScreenshot));
  });
  return rest == source && there != source;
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
                       : written.outcome == save::WriteOutcome::Replaced && !written.kept_backup
                           ? "; savetool restore brings back what it replaced"
                           : "";
  out.print({{fmt::format("{} {} to {}", moved ? "Moved" : "Copied", source.location(),
                          written.location)},
             {fmt::format(" ({}{}{})", size_text(bundle.size()), companions_text(bundle), remark),
              Style::Dim}});
}

class Converter {
 public:
  Converter(Context& context, const ConvertOptions& options, const save::Store& store)
      : context_(context), options_(options), loop_(context, store) {}

  Outcome run() {
    SAVE_CHECK(where_.parse(options_.where.lua, options_.where.section));
    SAVE_CHECK(loop_.write_to({options_.to}));
    loop_.name_run("copy", loop_.store().name());
    if (options_.move) {
      loop_.use_one_thread();
    }
    SAVE_TRY(exit, loop_.run([&](const auto&... about) { return plan(about...); }));
    loop_.print_summary(fmt::format("{} {}, {} failed.", copied_,
                                    options_.move ? "moved" : "copied", loop_.slots() - copied_));
    return where_.finish(context_, exit);
  }

 private:
  save::Result<SlotLoop::Plan> plan(const save::Slot& slot, const save::Slot& place,
                                    const save::Bundle& bundle) {
    if (options_.move && (slot.is_stream() || place.is_stream())) {
      return save::Error{save::ErrorCode::Usage,
                         "--move does not work with standard input or output, which cannot be read "
                         "back or deleted"};
    }
    std::optional<save::Document> document;
    if (where_.is_given()) {
      SAVE_TRY(parsed, save::Document::parse(bundle, context_.loader.read_options(slot)));
      SAVE_TRY(left_out, where_.leave_out(parsed));
      if (left_out) {
        return std::move(*left_out);
      }
      document = parsed;
    }
    if (options_.move && !slot.id().file_name.empty()) {
      if (const auto there = place.read(); there && is_half_moved(bundle, *there)) {
        return SlotLoop::Plan{[&, whole = *there](const auto& /*nothing*/) {
          return finish(slot, place, bundle, {{place.location(), save::WriteOutcome::Unchanged}},
                        context_.loader.must_keep_as_settings(loop_.store(), slot, whole));
        }};
      }
    }
    if (!options_.unchecked && !document) {
      const auto parsed = save::Document::parse(bundle, context_.loader.read_options(slot));
      if (!parsed) {
        return SlotLoop::Plan{[&, error = parsed.error()](const auto& /*nothing*/) {
          return not_copied(loop_.with_backups_named(slot, bundle, error));
        }};
      }
      document = *parsed;
    }
    if (options_.move) {
      SAVE_CHECK(slot.check_movable());
      SAVE_CHECK(place.check_move_from(slot));
    }
    const bool keeps_source =
        options_.move && context_.loader.must_keep_as_settings(loop_.store(), slot, bundle,
                                                               document ? document->format() : "");
    // The plan keeps only what it prints, since a document is slow to free on another thread.
    std::vector<save::Finding> warnings;
    StoreSummary::Versions versions;
    if (document) {
      std::ranges::copy_if(
          document->findings(), std::back_inserter(warnings),
          [](const auto& each) { return each.severity == save::Severity::Warning; });
      versions = StoreSummary::versions_of(*document);
    }
    return SlotLoop::Plan{[&, warnings = std::move(warnings), versions = std::move(versions),
                           keeps_source](const auto& written) -> Outcome {
                            if (!warnings.empty()) {
                              context_.printer.announce(slot.location(), warnings);
                            }
                            loop_.summary().add_versions(versions);
                            return written ? finish(slot, place, bundle, **written, keeps_source)
                                           : written.error();
                          },
                          bundle};
  }

  Outcome finish(const save::Slot& slot, const save::Slot& place, const save::Bundle& bundle,
                 const Written& written, bool keeps_source) {
    if (place.is_stream() && bundle.parts.size() > 1) {
      context_.printer.warn(
          slot.location() +
          fmt::format(": only the save itself was written to the stream, without its {}",
                      fmt::join(bundle.companions(), " and ")));
    }
    const bool moved = options_.move;
    if (keeps_source) {
      return may_be_settings(slot, "copied to " + place.location() + ", but not deleted");
    }
    if (moved) {
      if (const auto finished = save::finish_move(slot, place, bundle); !finished) {
        return followed_by(finished.error(),
                           ". The copy to " + place.location() + " was made first");
      }
    }
    ++copied_;
    context_.printer.report(
        [&] { return save::JsonReports::convert(slot.location(), bundle, written, moved); });
    if (const Console out = loop_.out(); out.prints()) {
      print_copy(out, slot, written, place.is_stream() ? bundle.data() : bundle, moved);
    }
    return Exit::Done;
  }

  Context& context_;
  const ConvertOptions& options_;
  SlotLoop loop_;
  Where where_;
  std::size_t copied_ = 0;
};

}  // namespace

Outcome run_convert_backend(Context& context, const ConvertOptions& options) {
  SAVE_TRY(store, context.loader.open(options.from));
  return Converter(context, options, store).run();
}

}  // namespace savetool

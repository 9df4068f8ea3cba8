#include "slot_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "render/progress.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

constexpr std::size_t kSlotsInDetail = 100;

// FNV-1a. It only has to give the same name on each machine.
std::uint32_t short_hash(const std::string& text) {
  std::uint32_t hash = 0x811C9DC5;
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x01000193;
  }
  return hash;
}

}  // namespace

SlotLoop::SlotLoop(Context& context, save::Store store)
    : context_(context),
      store_(std::move(store)),
      options_{
          .globs = context.options.match,
          .shard = context.options.shard.value_or(save::Shard()),
          .jobs = context.loader.jobs(),
          .overwrite = context.options.overwrite,
          .skipped = [&context](const std::string& what) { context.printer.note_skipped(what); },
          .kept_backup =
              [this](const save::Slot& place) { kept_backups_.insert(place.location()); },
          .names = context.loader.slot_names()} {}

save::Result<void> SlotLoop::write_to(const Destination& where) {
  dry_run_ = where.dry_run;
  if (!where.output) {
    return {};
  }
  SAVE_TRY(destination, context_.loader.open(*where.output, !store_.names_one_slot()));
  if (const std::optional<std::string> folder = destination.folder()) {
    names_.emplace(*folder);
  }
  if (destination.names_one_slot()) {
    if (const auto place = destination.slot(); place && place->location() == "-") {
      context_.printer.yield_stdout();
    }
  }
  options_.destination = std::move(destination);
  return {};
}

void SlotLoop::name_run(const std::string& kind, const std::string& about) {
  options_.run = context_.options.run.value_or(
      store_.names_one_slot() ? "" : fmt::format("{}-{:08x}", kind, short_hash(about)));
}

Console SlotLoop::out(bool bad) {
  if (!bad && slots_ > kSlotsInDetail && !muted_.exchange(true)) {
    context_.printer.out().print(
        "From here on only warnings and failures are shown; --json has every slot.", Style::Dim);
  }
  return bad || slots_ <= kSlotsInDetail ? context_.printer.out(bad) : Console(nullptr, false);
}

save::Error SlotLoop::with_backups_named(const save::Slot& slot, const save::Bundle& bundle,
                                         const save::Error& error) const {
  if (error.code != save::ErrorCode::Damaged) {
    return error;
  }
  const auto again = slot.parse(bundle, context_.loader.read_options(slot));
  return again ? error : again.error();
}

void SlotLoop::finish_slot(const save::Slot& slot, const std::function<Outcome()>& finish) {
  ++slots_;
  const Outcome outcome = finish();
  if (!outcome) {
    ++failed_;
    summary_.add_failure(slot, outcome.error());
  }
  worst_ = std::max(worst_,
                    outcome ? *outcome : context_.failures.fail(slot.location(), outcome.error()));
}

save::SlotPlan SlotLoop::plan_slot(const Planner& plan, const save::Slot& slot,
                                   const save::Slot& place,
                                   const save::Result<save::Bundle>& read) {
  save::Result<Plan> planned = read ? plan(slot, place, *read) : read.error();
  if (!planned) {
    return {{}, [this, &slot, &read, error = planned.error()](const auto& /*outcome*/) {
              finish_slot(slot,
                          [&] { return read ? with_backups_named(slot, *read, error) : error; });
            }};
  }
  if (!planned->is_selected) {
    return {{}, [this, finish = std::move(planned->finish)](const auto& /*outcome*/) {
              ++left_out_;
              if (finish) {
                static_cast<void>(finish(std::optional<Written>()));
              }
            }};
  }
  if (planned->write && place.is_stream() && place.location() == "-" && output_is_terminal()) {
    planned->write->parts[save::Bundle::kMain] = for_output(planned->write->data().view());
  }
  const bool would_change = dry_run_ && planned->write && planned->write != *read;
  std::optional<save::Bundle> unwritten =
      dry_run_ ? std::exchange(planned->write, std::nullopt) : std::nullopt;
  return {std::move(planned->write),
          [this, &slot, &place, would_change, unwritten = std::move(unwritten),
           finish = std::move(planned->finish)](const auto& outcome) {
            if (would_change) {
              if (const auto storable = place.check_storable(*unwritten); !storable) {
                finish_slot(slot, [&] { return finish(storable.error()); });
                return;
              }
            }
            changed_ += would_change ? 1U : 0U;
            finish_slot(slot, [&] {
              return !outcome   ? finish(outcome.error())
                     : *outcome ? finish(std::optional(count_written(place, **outcome)))
                                : finish(std::optional<Written>());
            });
          },
          planned->read_is_sound};
}

Written SlotLoop::count_written(const save::Slot& place, save::WriteOutcome outcome) {
  changed_ += outcome == save::WriteOutcome::Unchanged ? 0U : 1U;
  replaced_any_ = replaced_any_ || outcome == save::WriteOutcome::Replaced;
  if (names_ && outcome == save::WriteOutcome::Created) {
    if (const std::string problem = names_->add(place.id().file_name); !problem.empty()) {
      context_.printer.warn(place.location() + ": " + problem);
    }
  }
  std::string location = place.location();
  const bool kept_backup = kept_backups_.erase(location) > 0;
  if (kept_backup) {
    context_.printer.warn(
        location +
        ": the save that was replaced was damaged, so restore will bring back the older, intact "
        "backup instead. The damaged bytes are kept beside that backup");
  }
  return {{std::move(location), outcome}, kept_backup};
}

Outcome SlotLoop::run(const Planner& plan) {
  std::optional<StopRequest> stop;
  if (!store_.names_one_slot()) {
    stop.emplace();
  }
  options_.keep_going = [&, start = std::chrono::steady_clock::now()](std::size_t done,
                                                                      double fraction) {
    if (done > 0) {
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      context_.printer.show_progress(progress_text(done, fraction, time.count()));
    }
    return !StopRequest::asked && !context_.failures.has_store_failure();
  };
  const save::Result<bool> ended = save::sweep(
      store_, options_, [&](const auto&... about) { return plan_slot(plan, about...); });
  context_.printer.show_progress("");
  if (context_.failures.has_store_failure() && (ended || ended.error().store_wide)) {
    cut_short_ = !ended || !*ended;
    if (cut_short_) {
      context_.failures.report(
          store_.name(), ended ? save::Error{save::ErrorCode::Interrupted,
                                             "stopped after " + plural(slots_ + left_out_, "slot")}
                               : ended.error());
    }
    context_.failures.print_store_failure(cut_short_);
    return worst_;
  }
  if (ended && *ended) {
    if (slots_ + left_out_ == 0 && store_.names_one_slot() && !options_.names) {
      context_.printer.note(store_.name() + ": skipped: it belongs to another shard");
    }
    return worst_;
  }
  cut_short_ = true;
  const save::Error why =
      ended ? save::Error{save::ErrorCode::Interrupted,
                          fmt::format("stopped after {}; {} to finish",
                                      plural(slots_ + left_out_, "slot"), way_to_finish_)}
            : ended.error();
  return slots_ == 0 ? Outcome(why)
                     : std::max(Exit::Trouble, context_.failures.fail(store_.name(), why));
}

Outcome SlotLoop::run_edits(const Planner& plan) {
  SAVE_TRY(exit, run(plan));
  print_summary(fmt::format("{} {}, {} unchanged, {} failed.", changed_,
                            dry_run_ ? "to change" : "written", slots_ - changed_ - failed_,
                            failed_));
  return exit;
}

void SlotLoop::print_summary(const std::string& totals) const {
  if (store_.names_one_slot()) {
    if (left_out_ > 0) {
      context_.printer.note(store_.name() + ": skipped: it is not selected");
    }
    return;
  }
  const Console out = context_.printer.out();
  if (slots_ > 1) {
    summary_.print(out);
  }
  out.print(totals + (left_out_ > 0 ? fmt::format(" {} not selected.", left_out_) : ""));
  if (replaced_any_ && !options_.run.empty()) {
    out.print(fmt::format("savetool restore --run {} on that store brings back what was replaced.",
                          options_.run),
              Style::Dim);
  }
}

}  // namespace savetool

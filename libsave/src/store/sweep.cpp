// Runs a sweep as a pipeline. While worker threads plan one batch, the calling thread writes the
// previous batch and reads the next.
#include "save/sweep.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "store/batches.hpp"
#include "store/run_mark.hpp"

namespace save {

class Sweep {
 public:
  Sweep(const Store& store, const SweepOptions& options, const Planner& plan)
      : store_(store),
        options_(options),
        plan_(plan),
        target_(*(options.destination ? *options.destination : store).backend_),
        batches_(store, options) {}

  Result<bool> run() {
    SAVE_TRY(current, batches_.next());
    Batch planned;
    Result<void> listing;
    bool going = true;
    while (going && (!current.slots.empty() || !planned.slots.empty())) {
      Result<Batch> next = Batch{};
      const auto write_and_read = [&] {
        going = planned.slots.empty() || !options_.keep_going ||
                options_.keep_going(finished_, planned.fraction);
        if (going) {
          write_and_finish(planned);
          planned = {};
          next = listing && !store_failure_ ? batches_.next() : Batch{};
        }
      };
      const auto plan_slot = [&](std::size_t i) { plan(current.slots[i]); };
      if (options_.jobs > 1) {
        in_parallel(current.slots.size(), options_.jobs, plan_slot, write_and_read);
      } else {
        // A planner may read from the store only if the sweep runs on one thread.
        write_and_read();
        store_.read_together([&] { in_parallel(current.slots.size(), 1, plan_slot); });
      }
      if (store_failure_ && !current.slots.empty()) {
        return *store_failure_;
      }
      listing = next ? listing : next.error();
      planned = std::exchange(current, next ? std::move(*next) : Batch{});
    }
    SAVE_CHECK(listing);
    return going;
  }

 private:
  using Outcome = Result<std::optional<WriteOutcome>>;

  void plan(SweptSlot& each) const {
    each.plan = plan_(each.slot, each.place, each.read);
    if (!each.has_place) {
      each.plan.write.reset();
    }
  }

  Result<void> check_first_change(const SweptSlot& each) const {
    if (!options_.once_for_each_slot || options_.run.empty()) {
      return {};
    }
    // The mark alone rules out most slots, and saves reading their backups.
    SAVE_TRY(mark, target_.mark_of(each.slot.id()));
    SAVE_TRY(last, mark.ends_with(' ' + options_.run) ? each.slot.last_run(*each.read)
                                                      : std::optional<RunRecord>());
    if (last && last->run == options_.run) {
      return hinted(fail(ErrorCode::Refused,
                         "{}: the run {} has already changed it, so it was not changed again",
                         each.slot.location(), options_.run),
                    Remedy::NameNewRun);
    }
    return {};
  }

  Result<SlotWrite> write_for(const SweptSlot& each, ReadAhead ahead) const {
    const Bundle& next = *each.plan.write;
    if (!options_.destination) {
      SAVE_CHECK(each.read);
      SAVE_CHECK(check_first_change(each));
      SAVE_TRY(stored, target_.stored_form(next, false));
      SlotWrite write{each.slot.id(), std::move(stored), *each.read};
      return each.plan.read_is_sound ? write : each.slot.keeping_sound_backup(std::move(write));
    }
    SAVE_TRY(previous, ahead.known ? std::move(ahead.bundle) : each.place.read_for_put());
    SAVE_TRY(write, each.place.prepare_put(std::move(previous), next, {options_.overwrite}));
    // Asking a database for the backup of each new slot would slow a bulk copy. Creating a slot
    // deletes no backup.
    const bool is_bulk = !write.previous && !target_.traits().is_folder && !target_.named_slot() &&
                         !store_.names_one_slot();
    return is_bulk ? write : each.place.keeping_sound_backup(std::move(write));
  }

  Result<WriteOutcome> verify_written(const Slot& place, const SlotWrite& write,
                                      const Result<void>& result) const {
    if (result && write.previous && write.sound_backup && write.sound_backup != write.next &&
        options_.kept_backup) {
      options_.kept_backup(place);
    }
    return place.verify_written(write, result);
  }

  // Each of the slots must have something to write.
  std::vector<Outcome> write(const std::vector<SweptSlot*>& slots) const {
    const auto outcome_of = [](const Result<WriteOutcome>& written) {
      return written ? Outcome(std::optional(*written)) : written.error();
    };
    if (const SweptSlot& only = *slots.front(); only.place.is_stream()) {
      return {outcome_of(options_.destination ? only.place.put(*only.plan.write)
                                              : only.place.replace({}, *only.plan.write))};
    }
    std::vector<SlotId> ids;
    ids.reserve(slots.size());
    for (const SweptSlot* each : slots) {
      ids.push_back(each->place.id());
    }
    std::vector<ReadAhead> there =
        options_.destination ? target_.read_many(ids) : std::vector<ReadAhead>(ids.size());
    std::vector<Outcome> outcomes(slots.size(), std::optional(WriteOutcome::Unchanged));
    std::vector<SlotWrite> writes;
    std::vector<std::size_t> written;
    std::size_t held = 0;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      Result<SlotWrite> one = write_for(*slots[i], std::move(there[i]));
      if (!one) {
        outcomes[i] = one.error();
      } else if (one->previous != one->next || one->previous->interrupted) {
        if (!options_.run.empty() && one->previous &&
            (one->backup == Backup::Keep || one->sound_backup)) {
          one->mark = run_mark(options_.run, one->sound_backup.value_or(*one->previous), one->next);
        }
        held += one->previous ? one->previous->size() : 0;
        writes.push_back(std::move(*one));
        written.push_back(i);
      }
      // Write early if the old values use too much memory, since they may be far larger than the
      // new ones.
      if (!writes.empty() &&
          (i + 1 == slots.size() || (held > kMostHeld && !target_.traits().is_one_file))) {
        const std::vector<Result<void>> results = target_.write_many(writes);
        for (std::size_t k = 0; k < writes.size(); ++k) {
          outcomes[written[k]] =
              outcome_of(verify_written(slots[written[k]]->place, writes[k], results[k]));
        }
        writes.clear();
        written.clear();
        held = 0;
      }
    }
    return outcomes;
  }

  // Returns none if the slot has been deleted meanwhile.
  std::optional<Outcome> after_retries(SweptSlot& each, Outcome outcome) const {
    constexpr int kRetries = 20;
    for (int left = options_.destination || store_.names_one_slot() ? 0 : kRetries;
         left > 0 && !outcome && outcome.error().code == ErrorCode::Conflict; --left) {
      auto again = batches_.read(each);
      if (!again) {
        return std::nullopt;
      }
      each.read = std::move(*again);
      plan(each);
      outcome = each.plan.write ? write({&each}).front() : Outcome(std::nullopt);
    }
    return outcome;
  }

  void write_and_finish(Batch& batch) {
    std::vector<SweptSlot*> writers;
    for (SweptSlot& each : batch.slots) {
      if (each.plan.write) {
        writers.push_back(&each);
      }
    }
    const std::vector<Outcome> outcomes = writers.empty() ? std::vector<Outcome>() : write(writers);
    auto next = outcomes.begin();
    for (SweptSlot& each : batch.slots) {
      const auto outcome = after_retries(each, each.plan.write ? *next++ : Outcome(std::nullopt));
      if (outcome && !*outcome && outcome->error().store_wide && !store_failure_) {
        store_failure_ = outcome->error();
      }
      if (outcome && each.plan.finish) {
        each.plan.finish(*outcome);
      }
    }
    finished_ += batch.slots.size();
  }

  static constexpr std::size_t kMostHeld = std::size_t{32} << 20U;

  const Store& store_;
  const SweepOptions& options_;
  const Planner& plan_;
  SaveBackend& target_;
  Batches batches_;
  std::size_t finished_ = 0;
  std::optional<Error> store_failure_;
};

Result<bool> sweep(const Store& store, const SweepOptions& options, const Planner& plan) {
  if (options.shard.index >= options.shard.count) {
    return fail(ErrorCode::Usage, "there is no shard {} of {}; the first is 0", options.shard.index,
                options.shard.count);
  }
  return Sweep(store, options, plan).run();
}

}  // namespace save

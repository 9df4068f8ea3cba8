// Runs a command on each slot of one location. It handles threads, shards, the progress bar, Ctrl-C
// and the summary.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "commands.hpp"
#include "context.hpp"
#include "portable_names.hpp"
#include "render/store_summary.hpp"
#include "written.hpp"

namespace savetool {

class SlotLoop {
 public:
  /// The result of a plan's `write`. It is none if there was nothing to write, or in a dry run.
  using Stored = save::Result<std::optional<Written>>;
  struct Plan {
    std::function<Outcome(const Stored&)> finish{};  ///< Prints and counts, on the main thread.
    std::optional<save::Bundle> write{};
    bool read_is_sound = true;  ///< See save::SlotPlan.
    bool is_selected = true;    ///< If not, the slot is counted apart, and needs no `finish`.
  };
  /// It may run on any thread, so it must print nothing, and use a slot only for its name and
  /// location.
  using Planner = std::function<save::Result<Plan>(const save::Slot& slot, const save::Slot& place,
                                                   const save::Bundle& bundle)>;

  SlotLoop(Context& context, save::Store store);
  SlotLoop(const SlotLoop&) = delete;
  SlotLoop& operator=(const SlotLoop&) = delete;

  /// Sets the destination. Without this call, writes are in place.
  save::Result<void> write_to(const Destination& where);
  /// Names the run that restore can undo in a store. The name is that of --run, or else is derived
  /// from `kind` and `about`, so that shards and reruns agree on it.
  void name_run(const std::string& kind, const std::string& about);
  const std::string& run_name() const { return options_.run; }
  /// Makes it an error for the run to change a slot that it has changed before.
  void refuse_repeats() { options_.once_for_each_slot = true; }
  /// What to tell the user to do after Ctrl-C, if running the command again would be wrong.
  void finish_by(std::string advice) { way_to_finish_ = std::move(advice); }
  /// A planner that uses storage itself must run on one thread.
  void use_one_thread() { options_.jobs = 1; }

  /// One slot's failure is reported, and stops no other. An Error means that no slot was reached.
  Outcome run(const Planner& plan);

  const save::Store& store() const { return store_; }
  std::size_t slots() const { return slots_; }
  /// The slots that a condition left out. They are not among slots().
  std::size_t left_out() const { return left_out_; }
  /// Whether a single save that was not selected must still be copied to the destination.
  /// One that lacks the section has an error to report instead.
  bool copies_unchanged(const Plan& left_out) const {
    return store_.names_one_slot() && options_.destination && !left_out.finish;
  }
  bool was_cut_short() const { return cut_short_; }
  StoreSummary& summary() { return summary_; }
  /// The console for one slot's results. After the first 100 slots of a store, it prints only `bad`
  /// ones.
  Console out(bool bad = false);
  /// Whether a slot with no warning or failure is only counted from now on. Its planner then keeps
  /// no document or report, which would be slow to free on another thread.
  bool only_counts() const { return muted_ && !context_.printer.wants_reports(); }
  /// Adds any intact backups to an error from Document::parse(). This reads storage, so a planner
  /// must not call it.
  save::Error with_backups_named(const save::Slot& slot, const save::Bundle& bundle,
                                 const save::Error& error) const;
  /// For a store, prints the summary, `totals`, and how to undo the run.
  void print_summary(const std::string& totals) const;
  /// Calls run() and print_summary(), with totals that count the writes.
  Outcome run_edits(const Planner& plan);

 private:
  save::SlotPlan plan_slot(const Planner& plan, const save::Slot& slot, const save::Slot& place,
                           const save::Result<save::Bundle>& read);
  Written count_written(const save::Slot& place, save::WriteOutcome outcome);
  void finish_slot(const save::Slot& slot, const std::function<Outcome()>& finish);

  Context& context_;
  save::Store store_;
  save::SweepOptions options_;
  StoreSummary summary_;
  std::optional<PortableNames> names_;  // Set if the destination is a folder.
  std::set<std::string> kept_backups_;  // See SweepOptions::kept_backup.
  std::string way_to_finish_ = "run the same command again";
  std::size_t slots_ = 0;
  std::size_t left_out_ = 0;
  std::size_t changed_ = 0;  // In a dry run, it counts the slots that would change.
  std::size_t failed_ = 0;
  bool dry_run_ = false;
  bool cut_short_ = false;
  std::atomic<bool> muted_ = false;
  bool replaced_any_ = false;
  Exit worst_ = Exit::Done;
};

}  // namespace savetool

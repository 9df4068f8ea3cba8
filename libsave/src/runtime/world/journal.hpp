// The two threads of continuous persistence. The writer turns queued ticks into segments, and the
// merger turns segments into the checkpoint, so a long merge does not delay a flush. The first
// failure stops both.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "runtime/world/world_log.hpp"
#include "save/world_file.hpp"

namespace save::wyrd {

/// The entities whose destruction is not yet in the checkpoint, each with its tick.
using Destroyed = std::map<EntityId, std::int32_t>;

/// Returns `events`, with a marker added wherever they reuse the id of a destroyed entity. Without
/// the marker, a merge would drop the new entity along with the old one.
std::vector<Event> with_reuse_marked(std::span<const Event> events, Destroyed& destroyed);

class Journal {
 public:
  /// `log` must be claimed, hold the world at `tick`, and outlive the journal.
  Journal(WorldLog& log, std::int32_t tick, const LogOptions& options);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// The events are those of the next tick, or none.
  Result<void> append(std::span<const Event> events);
  Result<void> flush();
  /// Flushes, and then makes every later call fail with this error.
  Result<void> give_up(const Error& why);
  /// Writes and merges what is left, and ends the threads.
  Result<void> finish();
  /// After finish(): the last tick that is on the disk.
  std::int32_t durable_tick() const { return durable_; }

 private:
  void write_loop();
  void merge_loop();
  Result<void> outcome() const { return error_ ? Result<void>(*error_) : Result<void>(); }

  WorldLog& log_;
  const LogOptions options_;
  std::mutex mutex_;  // It guards all the members below, except the threads.
  std::condition_variable changed_;
  std::string queued_;  // Frames, with no header.
  std::int32_t committed_;
  std::int32_t wanted_;  // The tick that a flush is waiting for.
  std::int32_t durable_;
  std::vector<std::int32_t> unmerged_;  // The start ticks of segments.
  Destroyed destroyed_;
  std::optional<Error> error_;
  bool writer_ends_ = false;
  bool merger_ends_ = false;
  std::thread writer_;
  std::thread merger_;
};

}  // namespace save::wyrd

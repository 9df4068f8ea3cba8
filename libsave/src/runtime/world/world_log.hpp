// Where a running world's log is kept. One thread may add segments while another merges.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "save/store.hpp"

namespace save::wyrd {

class WorldLog {
 public:
  WorldLog() = default;
  WorldLog(const WorldLog&) = delete;
  WorldLog& operator=(const WorldLog&) = delete;
  virtual ~WorldLog() = default;

  /// Starts tracking the checkpoint that has just been written. Fails if another program has
  /// replaced it.
  virtual Result<void> claim() = 0;
  /// The segment appears whole or not at all.
  virtual Result<void> add_segment(std::int32_t start, std::string_view bytes) = 0;
  virtual Result<void> merge_segments(std::span<const std::int32_t> starts) = 0;
  /// Do not call it while a merge runs.
  virtual std::string checkpoint_digest() const = 0;
};

/// A log whose segments are companions of a slot. `open` is called for each write, so that a
/// connection that the server has closed does no harm.
std::unique_ptr<WorldLog> log_in_slot(std::function<Result<Slot>()> open,
                                      std::string checkpoint_digest);

/// The error for a log whose checkpoint another program has replaced.
Error log_replaced(const std::string& location);

}  // namespace save::wyrd

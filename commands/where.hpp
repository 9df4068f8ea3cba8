// --where: leaves out the slots whose content does not meet a condition.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>

#include "slot_loop.hpp"

namespace savetool {

class Where {
 public:
  /// With no condition, every slot is selected.
  save::Result<void> parse(const std::optional<std::string>& lua,
                           const std::optional<std::string>& section);
  bool is_given() const { return condition_.has_value(); }
  /// Whether the condition has given an answer for any save.
  bool has_run() const { return is_given() && has_answer_; }

  /// For a planner: the plan for a save that is left out, or none if it is selected. An error means
  /// that this is not known.
  save::Result<std::optional<SlotLoop::Plan>> leave_out(const save::Document& document);

  /// Call it after the last slot. A section that no save has is an error, as it may be misspelled.
  Outcome finish(const Context& context, Exit exit) const;

 private:
  std::optional<save::Condition> condition_;
  std::atomic<bool> has_answer_ = false;
  std::atomic<std::size_t> limits_in_a_row_ = 0;
  std::size_t lacking_ = 0;
  save::Error first_lack_;
};

}  // namespace savetool

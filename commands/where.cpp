#include "where.hpp"

#include <fmt/core.h>

namespace savetool {

save::Result<void> Where::parse(const std::optional<std::string>& lua,
                                const std::optional<std::string>& section) {
  if (lua) {
    SAVE_TRY(condition, save::Condition::parse(*lua, section));
    condition_ = condition;
  }
  return {};
}

save::Result<std::optional<SlotLoop::Plan>> Where::leave_out(const save::Document& document) {
  // An endless loop would otherwise take its whole time limit on every slot of a store.
  constexpr std::size_t kMostLimits = 5;
  if (limits_in_a_row_ >= kMostLimits) {
    return save::Error{
        .code = save::ErrorCode::Limit,
        .message = fmt::format(
            "the condition exceeded its time or memory limit on {} slots in a row", kMostLimits),
        .store_wide = true};
  }
  const save::Result<bool> is_met = condition_ ? condition_->test(document) : true;
  if (!is_met && is_met.error().code != save::ErrorCode::NotFound) {
    limits_in_a_row_ += is_met.error().code == save::ErrorCode::Limit ? 1U : 0U;
    return is_met.error();
  }
  if (!is_met) {
    return std::optional(SlotLoop::Plan{.finish =
                                            [this, why = is_met.error()](const auto& /*nothing*/) {
                                              first_lack_ = lacking_++ == 0 ? why : first_lack_;
                                              return Exit::Done;
                                            },
                                        .is_selected = false});
  }
  // In the usual case, threads only read these two values, which avoids contention for the cache
  // line.
  if (!has_answer_ || limits_in_a_row_ > 0) {
    has_answer_ = true;
    limits_in_a_row_ = 0;
  }
  return *is_met ? std::nullopt : std::optional(SlotLoop::Plan{.is_selected = false});
}

Outcome Where::finish(const Context& context, Exit exit) const {
  if (lacking_ > 0 && !has_answer_) {
    return first_lack_;
  }
  if (lacking_ > 0) {
    context.printer.note(fmt::format("skipped {} without that section. The first: {}",
                                     plural(lacking_, "slot"), first_lack_.message));
  }
  return exit;
}

}  // namespace savetool

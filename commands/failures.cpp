#include "failures.hpp"

#include <algorithm>

#include "render/advice.hpp"

namespace savetool {

void Failures::print_error(const save::Error& error, const std::string& ending) const {
  const char* state = error.storage == save::StorageState::Changed   ? " (the change was made)"
                      : error.storage == save::StorageState::Unknown ? " (check what it holds now)"
                                                                     : "";
  printer_.err().print({{"error: ", Style::Bad}, {with_advice(error) + state + ending}});
}

Exit Failures::print(const save::Error& error) {
  if (!error.store_wide) {
    print_error(error);
  } else {
    if (store_failure_ && store_failure_->code != error.code) {
      print_store_failure();
    }
    // An error that says that a slot may have changed takes precedence.
    if (!store_failure_ || store_failure_->storage < error.storage) {
      store_failure_ = error;
    }
    ++store_failures_;
  }
  return error.code == save::ErrorCode::Refused ? Exit::No : Exit::Trouble;
}

void Failures::print_store_failure(bool stopped_early) {
  if (const std::optional<save::Error> error = std::exchange(store_failure_, std::nullopt)) {
    const std::size_t count = std::exchange(store_failures_, 0);
    print_error(*error,
                (count > 1 ? ". " + plural(count, "slot") + " failed for this reason" : "") +
                    (stopped_early ? ". The remaining slots were not tried" : ""));
  }
}

void Failures::report(std::string_view location, const save::Error& error) {
  last_error_ = followed_by(error, "");
  printer_.report([&] { return json_reports().error(save::redact(location), error, verdict_); });
}

Exit Failures::fail(std::string_view location, const save::Error& error) {
  const save::Error shown = printer_.hidden(location, error);
  report(printer_.hidden(location), shown);
  return print(shown);
}

Exit Failures::for_each(const std::vector<save::Slot>& slots,
                        const std::function<Outcome(const save::Slot&)>& visit) {
  Exit worst = Exit::Done;
  for (const save::Slot& slot : slots) {
    worst = std::max(worst, exit_code(slot.location(), visit(slot)));
  }
  return worst;
}

}  // namespace savetool

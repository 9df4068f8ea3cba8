// Follows one value through a series of saves, and through the ticks of their logs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/export.hpp"

namespace save {

/// The first state, or a state in which the value changed.
struct HistoryPoint {
  std::optional<std::int32_t> tick{};
  bool is_first = false;
  /// As JSON, or none where nothing is at the path. A wildcard gives a list of all that it finds.
  std::optional<std::string> old_value{};
  std::optional<std::string> value{};
  /// Set if both values exist. The paths start at the value, or at the first wildcard.
  std::vector<Change> changes{};
};

/// For one thread. It keeps only the last value, and no document.
class SAVE_API History {
 public:
  explicit History(Address address) : address_(std::move(address)) {}

  /// Takes the next save. After a failure, the one after it is compared with the last good one.
  Result<std::vector<HistoryPoint>> add(const Document& document);
  /// Why the value was not found in any state so far. None once it has been found.
  const std::optional<Error>& never_found() const { return never_found_; }

 private:
  Result<void> add_state(const Document& state, std::vector<HistoryPoint>& points);

  Address address_;
  bool started_ = false;
  bool ever_found_ = false;
  std::optional<std::string> value_;
  std::string scope_;
  std::optional<Error> never_found_;
  std::string types_;  // How a binary save stores the last value.
};

}  // namespace save

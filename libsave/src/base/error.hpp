// Making errors and adding context to them.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "save/finding.hpp"
#include "save/result.hpp"

namespace save {

template <class... Args>
Error fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return Error{code, fmt::format(format, std::forward<Args>(args)...)};
}

/// `error` with "context: " before its message.
Error within(std::string_view context, Error error);

Error too_large(std::size_t max_size);
Error conflict();
Error stale_backup();
/// For a write that did not read back. `why` is null if it gave other bytes.
Error not_read_back(const Error* why);
/// `result`, with this state in its error, if it has one.
Result<void> with_storage(const Result<void>& result, StorageState storage);

/// An error met inside a save's content, as a finding about `section`.
Finding to_finding(std::string code, Severity severity, std::string section, const Error& error);

/// Finds places in a text, each from the one before it, so that many findings cost one pass.
class Positions {
 public:
  explicit Positions(std::string_view text) : text_(text) {}
  /// A BOM at the start takes no column.
  Position at(std::size_t offset);

 private:
  std::string_view text_;
  Position last_;
};

Position position_in(std::string_view text, std::size_t offset);
std::string to_string(const Position& position);
/// An error whose message starts with the line and column.
Error damage_at(std::string_view text, std::size_t offset, std::string_view problem,
                ErrorCode code = ErrorCode::Damaged);

}  // namespace save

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

}  // namespace save

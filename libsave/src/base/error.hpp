// Making errors and adding context to them.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/position.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"

namespace save {

template <class... Args>
Error fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return Error{code, fmt::format(format, std::forward<Args>(args)...)};
}

/// `error` with "context: " before its message.
Error within(std::string_view context, Error error);
/// `error` with one more hint.
Error hinted(Error error, Remedy remedy, std::string argument = {});

Error too_large(std::size_t max_size);

/// An error met inside a save's content, as a finding about `section`.
Finding to_finding(std::string code, Severity severity, std::string section, const Error& error);

}  // namespace save

// Calling a game's own code, which may throw, from a library that does not.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "save/result.hpp"

namespace save {

/// Runs `call`, which returns a Result or void, and turns any exception into an Error.
template <class Call, class Returned = std::invoke_result_t<Call>>
std::conditional_t<std::is_void_v<Returned>, Result<void>, Returned> guarded(const Call& call) {
  try {
    if constexpr (std::is_void_v<Returned>) {
      call();
      return {};
    } else {
      return call();
    }
  } catch (const std::exception& exception) {
    return Error{ErrorCode::Refused, std::string("it threw: ") + exception.what()};
  } catch (...) {
    return Error{ErrorCode::Refused, "it threw something other than a std::exception"};
  }
}

/// The same for a game's own backend. `storage` is read only if it throws, and is the state to
/// report for the slot.
template <class Call>
auto in_backend(const StorageState& storage, const Call& call) -> decltype(call()) {
  std::optional<decltype(call())> result;
  const Result<void> returned = guarded([&] { result.emplace(call()); });
  if (returned) {
    return std::move(*result);
  }
  return Error{ErrorCode::Io, "the backend failed: " + returned.error().message, {}, {}, storage};
}

}  // namespace save

// What the C API's opaque handles hold, and how each call becomes a result.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/process.hpp"
#include "save/c_api.h"
#include "save/project.hpp"

namespace save::c_api {

/// The base class of every handle, so that save_free() can delete any of them.
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  virtual ~Handle() = default;
};

struct Answer {
  std::int32_t status = 0;
  std::string report{};
  std::optional<std::string> bytes{};
  std::optional<std::string> trace{};
};

save_result* new_result(Result<Answer> made);

/// Runs `call`, which returns a Result<Answer>. The library throws only when memory runs out.
template <class Call>
save_result* answer(const Call& call) noexcept {
  try {
    return new_result(call());
  } catch (...) {
    return nullptr;
  }
}

/// Like answer(), but on a large stack. Use it only for a call that runs none of the caller's
/// steps. A deeply nested save can need more stack than a game's thread has.
template <class Call>
save_result* answer_on_large_stack(const Call& call) noexcept {
  save_result* result = nullptr;
  return os::run_with_large_stack([&] { result = answer(call); }) ? result : answer(call);
}

/// Fails for a null pointer, unless `size` is 0. `what` names the argument.
Result<std::string_view> bytes_at(const void* data, std::size_t size, std::string_view what);
Result<std::string> text_at(const char* text, std::string_view what);

const Project& project_of(const save_project* handle);

}  // namespace save::c_api

// NOLINTBEGIN(readability-identifier-naming): the names of the C API
struct save_project final : save::c_api::Handle {
  save::Project project;
};

struct save_result final : save::c_api::Handle {
  save::c_api::Answer answer;
};
// NOLINTEND(readability-identifier-naming)

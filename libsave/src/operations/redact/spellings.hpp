// The ways in which a text or a run of bytes may hold a private value without spelling it plainly.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "save/result.hpp"

namespace save::redaction {

/// Encodes a value. The result is empty if the value has no such spelling.
using Spelling = std::string (*)(std::string_view value);

/// Escapes of JSON, XML and URLs, UTF-16, and the eight bytes of a Steam id.
std::span<const Spelling> other_spellings();

/// The bytes that a hex or base64 value decodes to, decompressed if they were compressed.
struct Decoded {
  std::string bytes;
  std::function<Result<std::string>(std::string_view)> encode;
};

std::optional<Decoded> decode(std::string_view text);

}  // namespace save::redaction

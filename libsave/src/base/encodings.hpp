// Bytes as text: hex, base64 and percent escapes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace save {

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);
std::string to_base64(std::string_view bytes);
/// Reads the standard alphabet, with padding. It skips white space, as .NET does.
std::optional<std::string> from_base64(std::string_view text);

std::string percent_encoded(std::string_view bytes, const std::function<bool(char)>& is_special);
/// A % that starts no escape stands for itself, as in "100%.db".
std::string percent_decoded(std::string_view text);

}  // namespace save

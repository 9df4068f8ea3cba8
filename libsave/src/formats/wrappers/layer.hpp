// One wrapper or encoding around a save's text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "save/result.hpp"

namespace save {

struct Layer {
  std::string_view name;
  /// Wraps other content in the same way. The same content always gives the same bytes.
  std::function<Result<std::string>(std::string_view)> wrap;
};

struct UnwrappedLayer {
  /// In order of gravity. More is a tail that may hold data.
  enum class Flaw : std::uint8_t { None, Tail, More, Cut };

  /// For a whole one that ends at `end`, before the `size` of its bytes.
  void note_tail(std::size_t end, std::size_t size);

  Layer layer;
  std::string content;  ///< Of a cut one, as much as there is.
  Flaw flaw = Flaw::None;
  std::string damage{};  ///< The flaw in words.
};

/// Each of these gives none for bytes that are not of its kind.
Result<std::optional<UnwrappedLayer>> open_deflated(std::string_view bytes, std::size_t max_size);
std::optional<UnwrappedLayer> open_base64(std::string_view bytes);
std::optional<UnwrappedLayer> open_utf16(std::string_view bytes);

/// A save in base64 with `-` and `_` for `+` and `/`.
bool is_url_safe_base64(std::string_view bytes);

/// Easy Save 3's AES has no header, so this only says that the bytes could be it.
bool may_be_encrypted(std::string_view bytes);
Result<UnwrappedLayer> open_encrypted(std::string_view bytes, const std::string& password);
/// For content that was not encrypted before. It has a random IV.
Layer new_encryption(const std::string& password);

/// Whether these could be the first bytes of a save's text, or of a wrapper with a header.
bool starts_like_content(std::string_view bytes);

}  // namespace save

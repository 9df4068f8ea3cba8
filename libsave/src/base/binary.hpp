// Little-endian numbers, and bytes as hex, base64 or percent escapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace save {

/// Reading past the end gives zeros and is remembered, so a caller checks once, at the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    overran_ = overran_ || size > rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// `size` is at most 8.
  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (const char byte : take(size)) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }
  std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
  std::int32_t i32() { return static_cast<std::int32_t>(u32()); }

  std::string_view rest() const { return rest_; }
  bool overran() const { return overran_; }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

/// The low `size` bytes of `value`.
void append_number(std::string& out, std::uint64_t value, std::size_t size);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);
std::string to_base64(std::string_view bytes);
/// Standard and padded. White space is passed over, as .NET does.
std::optional<std::string> from_base64(std::string_view text);

std::string percent_encoded(std::string_view bytes, const std::function<bool(char)>& is_special);
/// A % that starts no escape stands for itself, as in "100%.db".
std::string percent_decoded(std::string_view text);

/// JSON for a float of 4 or 8 bytes, from which float_bits() gives the same bits back. A NaN other
/// than the one .NET makes is a string such as "NaN:7fc00001".
std::string float_json(std::uint64_t bits, std::size_t size);
/// None for a text that is no number, or is out of range.
std::optional<std::uint64_t> float_bits(std::string_view text, std::size_t size);

}  // namespace save

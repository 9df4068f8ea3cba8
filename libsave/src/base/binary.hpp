// Numbers as binary formats store them: little-endian integers, and the bits of floats.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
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
    const std::string_view bytes = take(size);
    // With a size that is known where this is inlined, the copy is one instruction.
    if (std::endian::native == std::endian::little && bytes.size() == size && size - 1 < 8) {
      std::memcpy(&value, bytes.data(), size);
      return value;
    }
    unsigned shift = 0;
    for (const char byte : bytes) {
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

/// Appends the low `size` bytes of `value`, least significant first.
void append_number(std::string& out, std::uint64_t value, std::size_t size);

/// JSON for a float of 4 or 8 bytes, from which float_bits() gives the same bits back. A NaN other
/// than the one .NET makes is a string such as "NaN:7fc00001".
std::string float_json(std::uint64_t bits, std::size_t size);
/// Returns none if the text is not a number, or is out of range.
std::optional<std::uint64_t> float_bits(std::string_view text, std::size_t size);
/// As float_bits(), but also returns none if the float would round the number. A number counts as
/// exact if it equals the float's shortest decimal form, or the float widened to a double.
std::optional<std::uint64_t> exact_float_bits(std::string_view text, std::size_t size);

}  // namespace save

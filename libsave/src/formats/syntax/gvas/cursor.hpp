// Reads and writes the numbers and strings of an Unreal save.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/binary.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"

namespace save::gvas {

inline bool is_seven_bit(std::string_view text) {
  std::uint64_t all = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    all |= word;
  }
  for (const char byte : text) {
    all |= static_cast<unsigned char>(byte);
  }
  return (all & 0x8080808080808080) == 0;
}

/// A string as it is stored, without its count and its final zero.
struct StoredText {
  /// Returns the text as UTF-8. The result points into the save or into `buffer`.
  std::string_view decoded(std::string& buffer) const {
    if (is_wide) {
      return buffer = utf8_from_utf16(data, std::endian::little);
    }
    if (is_seven_bit(data)) {
      return data;
    }
    buffer.clear();
    for (const char byte : data) {
      append_utf8(buffer, static_cast<unsigned char>(byte));
    }
    return buffer;
  }

  std::string_view data{};
  bool is_wide = false;
};

/// After a failed read, the cursor stays at the end and returns zeros, so a caller only needs to
/// check ok() once.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  bool ok() const { return ok_; }
  const char* at() const { return at_; }
  std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
  std::string_view rest() const { return {at_, left()}; }
  std::string_view since(const char* start) const { return {start, at_}; }
  void fail() {
    ok_ = false;
    at_ = end_;
  }

  std::string_view take(std::size_t size) {
    if (size > left()) {
      fail();
      return {};
    }
    at_ += size;
    return {at_ - size, size};
  }
  std::uint64_t number(std::size_t size) { return ByteReader(take(size)).number(size); }
  [[gnu::always_inline]] std::uint32_t u32() {
    const std::string_view bytes = take(4);
    const auto byte = [&](unsigned i) {
      return std::uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    };
    return bytes.empty() ? 0 : byte(0) | byte(1) | byte(2) | byte(3);
  }
  std::uint64_t u64() {
    const std::uint64_t low = u32();
    const std::uint64_t high = u32();
    return ok_ ? high << 32U | low : 0;
  }
  StoredText text() {
    const std::uint32_t count = u32();
    const bool is_wide = count >> 31U != 0;
    const std::size_t unit = is_wide ? 2 : 1;
    const std::string_view all = take(unit * (is_wide ? 0 - count : count));
    if (all.empty()) {
      return {};
    }
    if (all.back() != '\0' || all[all.size() - unit] != '\0') {
      fail();
    }
    return {{all.data(), all.size() - unit}, is_wide};
  }

 private:
  const char* at_;
  const char* end_;
  bool ok_ = true;
};

/// Appends a string as the engine does, in UTF-16 if any character is not ASCII.
inline void append_text(std::string& out, std::string_view text) {
  if (text.empty()) {
    append_number(out, 0, 4);
  } else if (is_seven_bit(text)) {
    append_number(out, text.size() + 1, 4);
    out.append(text) += '\0';
  } else {
    const std::string units = utf16_from_utf8(text, std::endian::little);
    append_number(out, 0 - (units.size() / 2 + 1), 4);
    out.append(units).append(2, '\0');
  }
}

inline void overwrite_u32(std::string& out, std::size_t at, std::size_t value) {
  for (std::size_t i = 0; i < 4; ++i) {
    out[at + i] = static_cast<char>(value >> (8 * i));
  }
}

}  // namespace save::gvas

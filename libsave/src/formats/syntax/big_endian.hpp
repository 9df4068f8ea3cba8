// Big-endian integers, as MessagePack and binary property lists store them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace save {

inline std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) {
    number = number << 8U | static_cast<unsigned char>(byte);
  }
  return number;
}

/// Returns the low `size` bytes of `number`, the highest first.
inline std::string to_big_endian(std::uint64_t number, std::size_t size) {
  std::string bytes(size, '\0');
  for (; size > 0; number >>= 8U) {
    bytes[--size] = static_cast<char>(number);
  }
  return bytes;
}

}  // namespace save

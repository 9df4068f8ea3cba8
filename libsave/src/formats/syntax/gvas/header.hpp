// Reads everything before the first property: the engine's header, and any bytes that a game puts
// around it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/gvas/layouts.hpp"
#include "save/result.hpp"

namespace save::gvas {

/// It points into the bytes that it was read from.
struct Header {
  Dialect dialect{};
  std::string engine{};  ///< As in 4.27.2.
  std::string class_name{};
  std::string_view versions{};  ///< From the magic number to the class name.
  std::string_view class_bytes{};
  /// The offset of the magic number. Any bytes before it are the game's own.
  std::size_t magic = 0;
  /// Where the class name ends. The bytes up to `size` are the game's own, or a control byte.
  std::size_t engine_end = 0;
  std::size_t size = 0;
  /// The offsets of length fields in the game's own bytes. Each measures up to the end of the save,
  /// so an edit must update it.
  std::vector<std::size_t> lengths{};
};

/// Where the engine's header starts, or npos.
std::size_t find_magic(std::string_view bytes);
Result<Header> read_header(std::string_view bytes);

}  // namespace save::gvas

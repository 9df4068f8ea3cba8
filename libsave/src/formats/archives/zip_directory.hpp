// Reads the position of each zip entry, and of each number that describes it, as specified in
// PKWARE's APPNOTE. The central directory is authoritative, and all other headers must agree with
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"

namespace save::zip {

inline constexpr std::string_view kLocalMagic = "PK\3\4";
inline constexpr std::string_view kCentralMagic = "PK\1\2";
inline constexpr std::string_view kEndMagic = "PK\5\6";
inline constexpr std::string_view kEnd64Magic = "PK\6\6";
inline constexpr std::string_view kLocatorMagic = "PK\6\7";
inline constexpr std::uint64_t kStored = 0;
inline constexpr std::uint64_t kDeflated = 8;
inline constexpr std::uint64_t kUtf8Flag = 0x800;
/// In a field of four bytes, this says that the number is in a Zip64 record.
inline constexpr std::uint64_t kInZip64 = 0xFFFF'FFFF;

/// A number in the archive's bytes.
struct Field {
  std::size_t at = 0;
  std::size_t size = 0;
  std::uint64_t value = 0;
};

/// An entry's checksum and sizes, as one header gives them. A field of size 0 is absent.
struct Measures {
  Field crc{};
  Field packed_size{};
  Field size{};
};

struct Entry {
  std::string_view name;          ///< As it is stored.
  std::string_view unicode_name;  ///< From Info-ZIP's extra field, if it has one that is current.
  std::string_view comment;
  std::uint64_t flags = 0;
  std::uint64_t method = 0;
  bool is_special = false;  ///< A link, a pipe or a device.
  Field offset;             ///< The offset of its local header.
  Measures measures;
  std::vector<Measures> copies;  ///< In the local header, its Zip64 field and the data descriptor.
  std::size_t data = 0;          ///< Where its packed bytes start.
  std::size_t end = 0;           ///< Where they end, or the data descriptor does.
};

struct Directory {
  std::vector<Entry> entries;
  std::vector<Field> offsets;  ///< The offsets of the directory and of the Zip64 end record.
  std::string_view comment;
  std::string unclaimed;  ///< The bytes between the entries, and after the comment.
};

/// The views are into `bytes`. No two entries overlap, and each is stored or deflated.
Result<Directory> read_directory(std::string_view bytes);

std::uint32_t crc_of(std::string_view bytes);

}  // namespace save::zip

// A game's own framing, which has no signature and so is declared in the project file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/wrappers/layer.hpp"

namespace save {

/// How bytes are written down: a key in its variable or file, or a checksum in a save.
enum class ByteSpelling : std::uint8_t { Bytes, Text, Hex, Base64 };

/// Where a key is kept. It is fetched when a save is read, so that a project loads without it.
struct KeySource {
  Result<std::string> fetch() const;

  std::string variable{};
  std::string file{};
  ByteSpelling spelling = ByteSpelling::Text;
};

struct DeclaredWrapper;
using DeclaredWrappers = std::span<const DeclaredWrapper>;

/// A row of the table of what a project can declare.
struct DeclarableType {
  std::string_view type;
  std::string_view options;  ///< The keys that it takes beside "type", with a space between them.
  const Wrapper* wrapper;
  /// Removes the first wrapper in `declared`. The others are inside it.
  Result<UnwrappedLayer> (*open)(DeclaredWrappers declared, std::string_view bytes,
                                 const ReadOptions& options);
  bool proves_itself = false;  ///< If it opens with no flaw, the save is almost surely in it.
};

std::span<const DeclarableType> declarable_types();

struct DeclaredWrapper {
  const DeclarableType* type;
  /// The size of a header, a tail or a length. For a length, 0 means a varint.
  std::size_t size = 0;
  std::string text{};  ///< What a header or a tail must be, if that is fixed.
  bool is_at_end = false;
  bool is_big_endian = false;
  /// A length or a checksum describes what lies inside all the declared wrappers, and not the bytes
  /// beside it.
  bool is_of_content = false;
  ByteSpelling spelling = ByteSpelling::Bytes;  ///< How a checksum is written.
  bool is_over_characters = false;              ///< XOR applies to UTF-16 units and not to bytes.
  bool is_ecb = false;
  bool has_padding = true;  ///< For base64.
  KeySource key{};
  std::optional<KeySource> iv{};  ///< If there is none, the IV is the save's first block.
};

}  // namespace save

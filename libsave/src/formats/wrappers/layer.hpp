// The struct that describes a wrapper, and the result of removing one wrapper from a save.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/confidence.hpp"
#include "save/document.hpp"
#include "save/result.hpp"

namespace save {

struct Wrapper;

struct Layer {
  const Wrapper* wrapper;
  /// Wraps other content in the same way. The same content always gives the same bytes.
  std::function<Result<std::string>(std::string_view)> wrap;
  /// What the game stored in the wrapper beside the content. wrap() keeps it, and a diff compares
  /// it.
  std::string user_data{};
};

struct UnwrappedLayer {
  /// From harmless to worst. Tail is leftover bytes, and More is a tail that may hold data.
  /// Mismatch is a declared length or checksum that does not describe the data.
  enum class Flaw : std::uint8_t { None, Tail, More, Mismatch, Cut };

  /// Records that the layer is whole and ends at `end`, but the bytes go on to `size`.
  void note_tail(std::size_t end, std::size_t size);
  /// Records that the bytes end at `size`, before the layer does.
  void note_cut(std::size_t size, std::string_view evidence);

  Layer layer;
  std::string content;  ///< If the layer is cut short, as much as could be unpacked.
  Flaw flaw = Flaw::None;
  std::string damage{};  ///< The flaw in words.
};

/// A wrapper's bid for some bytes. The error, if any, is reported only if the bid wins.
struct WrapperBid {
  Confidence confidence;
  Result<UnwrappedLayer> opened;
};

struct Wrapper {
  bool has_magic_of(std::string_view bytes) const {
    return !magic.empty() && bytes.starts_with(magic);
  }

  std::string_view id;  ///< As Document::wrappers() gives it.
  /// Returns nothing for bytes of another kind, which it must reject quickly. It unpacks no more
  /// than `options.max_size`. The pointer is null for a wrapper that can only be declared.
  std::optional<WrapperBid> (*open)(std::string_view bytes, const ReadOptions& options);
  /// These two let an outer wrapper recognise this one as its content. The second is for a
  /// wrapper with no magic number, and judges the first bytes alone.
  std::string_view magic{};
  Confidence (*bid_on_header)(std::string_view bytes) = nullptr;
  /// If false, commands on a folder delete or rewrite a save in this wrapper only when asked by
  /// name, and its header alone does not make a file a fixture. A new wrapper leaves it false.
  bool is_primary = false;
  /// A file extension, in lower case and with the dot. A file that has it is listed as a save
  /// whatever it holds.
  std::string_view ending{};
};

/// Whether the bytes after a compressed stream may hold another document. Otherwise they are the
/// useless end of an older, longer stream.
bool tail_may_be_data(std::string_view tail);

}  // namespace save

// All that lies around a save's text: compression, base64, encryption and UTF-16, in any nesting.
#pragma once

#include <string>
#include <vector>

#include "formats/wrappers/layer.hpp"
#include "save/bytes.hpp"
#include "save/document.hpp"

namespace save {

struct Envelope {
  static Result<Envelope> open(const Bytes& stored, const ReadOptions& options);

  /// Another text in the same layers.
  Result<Bytes> wrap(Bytes other) const;
  std::vector<std::string> names() const;

  std::vector<Layer> layers{};  ///< The outermost first.
  Bytes text{};
  /// The worst flaw of any layer, and the outermost such in words.
  UnwrappedLayer::Flaw flaw = UnwrappedLayer::Flaw::None;
  std::string damage{};
};

/// For a format that is known and not read: what it is and what to try. Otherwise empty.
std::string_view foreign_format(std::string_view bytes);

}  // namespace save

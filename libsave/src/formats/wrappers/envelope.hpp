// All the wrappers around a save, such as compression, base64 and encryption, in any nesting.
#pragma once

#include <string>
#include <vector>

#include "formats/format.hpp"
#include "formats/wrappers/layer.hpp"
#include "save/bytes.hpp"
#include "save/document.hpp"

namespace save {

struct Envelope {
  /// Removes the layers that the project declares, and then detected layers until a syntax bids at
  /// least as high as every wrapper. A save that is valid only without the declared layers, such as
  /// one from before the game had them, is opened without them.
  static Result<Envelope> open(const Bytes& stored, const ReadOptions& options);

  /// Wraps other content in the same layers.
  Result<Bytes> wrap(Bytes other) const;
  std::vector<std::string> names() const;

  std::vector<Layer> layers{};  ///< The outermost first.
  Bytes content{};
  /// The syntax of the format in the options, or else the highest bidder.
  const Syntax* syntax = nullptr;
  /// The worst flaw of any layer, and the outermost such flaw in words.
  UnwrappedLayer::Flaw flaw = UnwrappedLayer::Flaw::None;
  std::string damage{};
  Confidence confidence = Confidence::No;  ///< How sure it is that the content is in `syntax`.
  std::size_t declared = 0;                ///< How many of the layers the project declares.
  bool lacks_declared = false;             ///< The project declares layers that this save lacks.
};

}  // namespace save

// Turns edits into splices of a binary syntax, and corrects the counts and lengths around them.
//
// The tree must have been built with its stored bytes. A syntax supplies only the encoding of
// single things; which bytes an edit touches, and which containers enclose it, is worked out here.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tree/value/view.hpp"

namespace save {

/// Each function refuses what its syntax cannot hold.
class BinaryEncoder {
 public:
  BinaryEncoder() = default;
  BinaryEncoder(const BinaryEncoder&) = delete;
  BinaryEncoder& operator=(const BinaryEncoder&) = delete;
  virtual ~BinaryEncoder() = default;

  /// The bytes of the JSON value `next` in place of `old`, whose type it keeps.
  virtual Result<std::string> replacement(Value next, Value old) const = 0;
  /// The bytes of a new child of `parent`. `neighbour` is a child beside it, or nothing.
  virtual Result<std::string> new_child(Value next, Value parent, Value neighbour) const = 0;
  /// The bytes of a member's name. `like` is the member itself, a neighbour, or nothing.
  virtual Result<std::string> name(std::string_view text, Value like) const = 0;
  /// The bytes that turn a value into a one-item list when they are put before it.
  virtual Result<std::string> list_of_one() const = 0;
  /// Adds the splices that correct the stored count and size of `container`, which now has `count`
  /// children, and whose children take `growth` more bytes than they did.
  virtual Result<void> correct(Value container, std::size_t count, std::ptrdiff_t growth,
                               std::vector<Splice>& splices) const = 0;
};

/// As View::splices(), for the bytes in Tree::stored.
Result<std::vector<Splice>> binary_splices(const Tree& tree, std::span<const Edit> edits,
                                           const BinaryEncoder& encoder);

}  // namespace save

// How sure a wrapper, syntax or layout is that some bytes are in its format. This answer is called
// its bid, and the highest bidder reads the bytes.
#pragma once

#include <cstdint>

namespace save {

enum class Confidence : std::uint8_t {
  No,
  Weak,      ///< Only the first byte matches.
  Possible,  ///< The bytes look right, but other data could by chance.
  Likely,    ///< A short header or an alphabet matches, and so does what it decodes to.
  Complete,  ///< There is no magic number, but one structure accounts for every byte.
  Certain,   ///< A magic number or a checksum matches, even if the rest is damaged.
};

}  // namespace save

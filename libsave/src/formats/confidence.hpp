// How sure a row of the tables is that some bytes are its own. The surest row reads them.
#pragma once

#include <cstdint>

namespace save {

enum class Confidence : std::uint8_t {
  No,
  Weak,      ///< Only the first byte matches.
  Possible,  ///< The bytes have the right look, which other data could have by chance.
  Likely,    ///< A short header or an alphabet matches, and so does what it decodes to.
  Complete,  ///< There is no magic number, but one structure accounts for every byte.
  Certain,   ///< A magic number or a checksum matches, even if the rest is damaged.
};

}  // namespace save

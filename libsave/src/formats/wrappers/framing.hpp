// The minimal framing that games put around a text: its length, a header line, or a closing zero
// byte.
//
// None of these has a magic number, so each is accepted only if the whole text inside it parses.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kLengthPrefix;
extern const Wrapper kHeaderLine;
extern const Wrapper kClosingZero;

/// As .NET's BinaryWriter writes it: seven bits a byte, the lowest first.
std::string seven_bit_length(std::size_t size);

}  // namespace save

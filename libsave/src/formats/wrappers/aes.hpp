// Easy Save 3's encryption: 16 bytes of IV, then AES-128-CBC with PKCS#7 padding. The key is
// PBKDF2-HMAC-SHA1 of the password, with the IV as salt and 100 rounds.
//
// A rewrite keeps the IV, so that a migration gives the same bytes each time.
#pragma once

#include <string>

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kAes;

/// Returns a layer with a random IV, for content that was not encrypted before.
Layer new_encryption(const std::string& password);

}  // namespace save

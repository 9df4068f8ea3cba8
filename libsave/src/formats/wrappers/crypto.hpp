// Ciphers and digests from OpenSSL, which is loaded on demand because it would slow every start.
// Each function fails with Unavailable where OpenSSL 3 is missing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "save/result.hpp"

namespace save {

inline constexpr std::size_t kAesBlock = 16;

enum class CipherDirection : std::uint8_t { Decrypt, Encrypt };

/// AES with a key of 16, 24 or 32 bytes. `mode` is "CBC", "ECB" or "CFB", and ECB takes no `iv`.
struct AesCipher {
  /// In place, on whole blocks, with no padding added or removed.
  Result<void> apply(std::string& data, CipherDirection direction) const;

  std::string_view mode;
  std::string key;
  std::string iv{};
};

/// Fills the last block as PKCS #7 does.
void add_block_padding(std::string& data);
/// The size of that padding, or 0 if the data does not end with any.
std::size_t block_padding_size(std::string_view data);

/// `algorithm` is "MD5", "SHA-1" or "SHA-256".
Result<std::string> crypto_digest(std::string_view algorithm, std::string_view data);
/// A key of one block, from PBKDF2 with SHA-1.
Result<std::string> derived_key(std::string_view password, std::string_view salt, int rounds);

}  // namespace save

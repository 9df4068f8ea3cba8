#include "formats/wrappers/crypto.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "os/library.hpp"

namespace save {
namespace {

struct Crypto {
  os::Library library{SAVE_CRYPTO_LIBRARY};
  SAVE_IMPORT(PKCS5_PBKDF2_HMAC_SHA1);
  SAVE_IMPORT(EVP_CIPHER_CTX_new);
  SAVE_IMPORT(EVP_CIPHER_CTX_free);
  SAVE_IMPORT(EVP_CIPHER_CTX_set_padding);
  SAVE_IMPORT(EVP_CipherInit_ex);
  SAVE_IMPORT(EVP_CipherUpdate);
  SAVE_IMPORT(EVP_get_cipherbyname);
  SAVE_IMPORT(EVP_Q_digest);
};

Result<const Crypto*> load_crypto() {
  static const Crypto crypto;
  if (!crypto.library.error().empty()) {
    return fail(ErrorCode::Unavailable, "its cipher or checksum needs OpenSSL 3: {}",
                crypto.library.error());
  }
  return &crypto;
}

Error not_run_by_openssl(std::string_view algorithm) {
  return fail(ErrorCode::Unavailable, "OpenSSL would not run {}", algorithm);
}

const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* writable_bytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

Result<void> AesCipher::apply(std::string& data, CipherDirection direction) const {
  constexpr std::size_t kMostAtOnce = std::size_t{1} << 30U;
  SAVE_TRY(crypto, load_crypto());
  const std::string name = fmt::format("AES-{}-{}", 8 * key.size(), mode);
  const EVP_CIPHER* cipher = crypto->EVP_get_cipherbyname(name.c_str());
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(
      crypto->EVP_CIPHER_CTX_new(), crypto->EVP_CIPHER_CTX_free);
  bool done = cipher != nullptr && context && (mode == "ECB" || iv.size() == kAesBlock) &&
              crypto->EVP_CipherInit_ex(context.get(), cipher, nullptr, unsigned_bytes(key),
                                        unsigned_bytes(iv),
                                        direction == CipherDirection::Encrypt ? 1 : 0) == 1 &&
              crypto->EVP_CIPHER_CTX_set_padding(context.get(), 0) == 1;
  for (std::size_t at = 0; done && at < data.size(); at += kMostAtOnce) {
    unsigned char* piece = writable_bytes(data) + at;
    int written = 0;
    done = crypto->EVP_CipherUpdate(context.get(), piece, &written, piece,
                                    static_cast<int>(std::min(data.size() - at, kMostAtOnce))) == 1;
  }
  return done ? Result<void>() : not_run_by_openssl(name);
}

void add_block_padding(std::string& data) {
  const std::size_t size = kAesBlock - data.size() % kAesBlock;
  data.append(size, static_cast<char>(size));
}

std::size_t block_padding_size(std::string_view data) {
  const std::size_t size = data.empty() ? 0 : static_cast<unsigned char>(data.back());
  return size <= kAesBlock && data.ends_with(std::string(size, static_cast<char>(size))) ? size : 0;
}

Result<std::string> crypto_digest(std::string_view algorithm, std::string_view data) {
  SAVE_TRY(crypto, load_crypto());
  std::string sum(EVP_MAX_MD_SIZE, '\0');
  std::size_t size = 0;
  if (crypto->EVP_Q_digest(nullptr, std::string(algorithm).c_str(), nullptr, data.data(),
                           data.size(), writable_bytes(sum), &size) != 1) {
    return not_run_by_openssl(algorithm);
  }
  return sum.substr(0, size);
}

Result<std::string> derived_key(std::string_view password, std::string_view salt, int rounds) {
  SAVE_TRY(crypto, load_crypto());
  std::string key(kAesBlock, '\0');
  if (crypto->PKCS5_PBKDF2_HMAC_SHA1(password.data(), static_cast<int>(password.size()),
                                     unsigned_bytes(salt), static_cast<int>(salt.size()), rounds,
                                     kAesBlock, writable_bytes(key)) != 1) {
    return not_run_by_openssl("PBKDF2");
  }
  return key;
}

}  // namespace save

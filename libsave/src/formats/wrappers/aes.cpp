#include "formats/wrappers/aes.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <random>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"
#include "os/process.hpp"

namespace save {
namespace {

constexpr std::size_t kAesBlock = 16;

// Loaded on demand, since it would slow every start.
struct Crypto {
  os::Library library{"libcrypto.so.3"};
  SAVE_IMPORT(PKCS5_PBKDF2_HMAC_SHA1);
  SAVE_IMPORT(EVP_CIPHER_CTX_new);
  SAVE_IMPORT(EVP_CIPHER_CTX_free);
  SAVE_IMPORT(EVP_CIPHER_CTX_set_padding);
  SAVE_IMPORT(EVP_CipherInit_ex);
  SAVE_IMPORT(EVP_CipherUpdate);
  SAVE_IMPORT(EVP_aes_128_cbc);
};

// In place, and in whole blocks.
Result<void> apply_cipher(std::string& data, const std::string& iv, const std::string& password,
                          bool encrypt) {
  constexpr int kRounds = 100;
  constexpr std::size_t kMostAtOnce = std::size_t{1} << 30U;
  static const Crypto crypto;
  if (!crypto.library.error().empty()) {
    return fail(ErrorCode::Unavailable, "it is encrypted, which needs OpenSSL 3: {}",
                crypto.library.error());
  }
  const auto* salt = reinterpret_cast<const unsigned char*>(iv.data());
  std::array<unsigned char, kAesBlock> key{};
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(
      crypto.EVP_CIPHER_CTX_new(), crypto.EVP_CIPHER_CTX_free);
  bool done = context &&
              crypto.PKCS5_PBKDF2_HMAC_SHA1(password.data(), static_cast<int>(password.size()),
                                            salt, kAesBlock, kRounds, kAesBlock, key.data()) == 1 &&
              crypto.EVP_CipherInit_ex(context.get(), crypto.EVP_aes_128_cbc(), nullptr, key.data(),
                                       salt, encrypt ? 1 : 0) == 1 &&
              crypto.EVP_CIPHER_CTX_set_padding(context.get(), 0) == 1;
  for (std::size_t at = 0; done && at < data.size(); at += kMostAtOnce) {
    auto* piece = reinterpret_cast<unsigned char*>(data.data() + at);
    int written = 0;
    done = crypto.EVP_CipherUpdate(context.get(), piece, &written, piece,
                                   static_cast<int>(std::min(data.size() - at, kMostAtOnce))) == 1;
  }
  return done ? Result<void>() : fail(ErrorCode::Unavailable, "OpenSSL would not run AES-128-CBC");
}

Layer encryption_layer(const std::string& iv, const std::string& password) {
  return {&kAes, [iv, password](std::string_view next) -> Result<std::string> {
            std::string data(next);
            data.append(kAesBlock - next.size() % kAesBlock,
                        static_cast<char>(kAesBlock - next.size() % kAesBlock));
            SAVE_CHECK(apply_cipher(data, iv, password, true));
            return iv + data;
          }};
}

// There is no header, so this only says that the first bytes look random.
bool may_be_encrypted(std::string_view bytes) {
  const std::string_view head =
      bytes.substr(0, std::clamp(zero_tail(bytes), 2 * kAesBlock, 4 * kAesBlock));
  const auto count = [&](auto is_counted) {
    return static_cast<std::size_t>(std::ranges::count_if(head, is_counted));
  };
  return bytes.size() >= 2 * kAesBlock && find_not_utf8(head) < head.size() - 3 &&
         4 * count([](char c) { return c < ' ' || c > '~'; }) > head.size() &&
         4 * count([](char c) { return c == 0; }) < head.size();
}

Result<UnwrappedLayer> open_encrypted(std::string_view bytes, const std::string& password) {
  const std::string iv(bytes.substr(0, kAesBlock));
  // Zeros at the end would decrypt to noise, but the last block may end in some of its own.
  const std::size_t written = zero_tail(bytes);
  const std::size_t end = std::max(
      2 * kAesBlock, std::min(bytes.size(), written + kAesBlock - 1) / kAesBlock * kAesBlock);
  std::string content(bytes.substr(kAesBlock, end - kAesBlock));
  SAVE_CHECK(apply_cipher(content, iv, password, false));
  const std::size_t padding = static_cast<unsigned char>(content.back());
  const bool is_whole = written <= end && padding >= 1 && padding <= kAesBlock &&
                        content.ends_with(std::string(padding, content.back()));
  const std::string_view unpadded(content.data(), content.size() - (is_whole ? padding : 0));
  if (is_whole ? content_confidence(unpadded) < Confidence::Likely
               : !starts_like_content(unpadded)) {
    return fail(ErrorCode::Usage,
                "the password does not open it: it is wrong, or the file is no Easy Save 3 file or "
                "is damaged at its start");
  }
  content.erase(content.size() - (is_whole ? padding : written < end ? kAesBlock : 0));
  UnwrappedLayer opened{encryption_layer(iv, password), std::move(content)};
  if (!is_whole) {
    opened.note_cut(written, "the password fits, but the encrypted data does not end as it must");
  } else if (end < bytes.size()) {
    opened.note_tail(end, bytes.size());
  }
  return opened;
}

std::optional<WrapperBid> open_aes(std::string_view bytes, const ReadOptions& options) {
  if (!may_be_encrypted(bytes)) {
    return std::nullopt;
  }
  Result<UnwrappedLayer> opened =
      options.password.empty()
          ? hinted(fail(ErrorCode::Usage, "it may be encrypted, as by Easy Save 3"),
                   Remedy::GivePassword)
          : open_encrypted(bytes, options.password);
  if (opened) {
    return WrapperBid{Confidence::Certain, std::move(opened)};
  }
  if (bytes.size() % kAesBlock != 0) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Possible, std::move(opened)};
}

}  // namespace

Layer new_encryption(const std::string& password) {
  std::random_device device;
  std::string iv(kAesBlock, '\0');
  std::ranges::generate(iv, [&] { return static_cast<char>(device()); });
  // No text and no other wrapper starts with this byte, so the file is never taken for one.
  iv[0] = '\xC1';
  return encryption_layer(iv, password);
}

constexpr Wrapper kAes{.id = "AES",
                       .open = open_aes,
                       .bid_on_header =
                           [](std::string_view bytes) {
                             return may_be_encrypted(bytes) ? Confidence::Possible : Confidence::No;
                           },
                       .is_primary = true};

}  // namespace save

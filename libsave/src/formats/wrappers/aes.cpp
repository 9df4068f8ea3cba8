#include "formats/wrappers/aes.hpp"

#include <algorithm>
#include <random>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"
#include "formats/damage/unknown.hpp"
#include "formats/wrappers/crypto.hpp"

namespace save {
namespace {

Result<void> apply_cipher(std::string& data, const std::string& iv, const std::string& password,
                          CipherDirection direction) {
  constexpr int kRounds = 100;
  SAVE_TRY(key, derived_key(password, iv, kRounds));
  return AesCipher{"CBC", key, iv}.apply(data, direction);
}

Layer encryption_layer(const std::string& iv, const std::string& password) {
  return {&kAes, [iv, password](std::string_view next) -> Result<std::string> {
            std::string data(next);
            add_block_padding(data);
            SAVE_CHECK(apply_cipher(data, iv, password, CipherDirection::Encrypt));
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
  // Trailing zeros would decrypt to garbage, so they are dropped. The last real block may itself
  // end in zeros.
  const std::size_t written = zero_tail(bytes);
  const std::size_t end = std::max(
      2 * kAesBlock, std::min(bytes.size(), written + kAesBlock - 1) / kAesBlock * kAesBlock);
  std::string content(bytes.substr(kAesBlock, end - kAesBlock));
  SAVE_CHECK(apply_cipher(content, iv, password, CipherDirection::Decrypt));
  const std::size_t padding = block_padding_size(content);
  const bool is_whole = written <= end && padding > 0;
  const std::string_view unpadded(content.data(), content.size() - (is_whole ? padding : 0));
  if (is_whole ? content_confidence(unpadded) < Confidence::Likely
               : !starts_like_content(unpadded)) {
    return fail(ErrorCode::Usage,
                "the password does not open it: it is wrong, or the file is not from Easy Save 3 "
                "or is damaged at its start");
  }
  content.erase(content.size() - (is_whole ? padding : written < end ? kAesBlock : 0));
  UnwrappedLayer opened{encryption_layer(iv, password), std::move(content)};
  if (!is_whole) {
    opened.note_cut(
        written, "the password is right, but the end of the encrypted data is missing or damaged");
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
          ? hinted(hinted(fail(ErrorCode::Usage, "it may be encrypted, for example by Easy Save 3"),
                          Remedy::GivePassword),
                   Remedy::DeclareWrappers)
          : open_encrypted(bytes, options.password);
  if (opened) {
    return WrapperBid{Confidence::Certain, std::move(opened)};
  }
  if (bytes.size() % kAesBlock != 0 || !looks_random(bytes)) {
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

#include "formats/wrappers/declared_ciphers.hpp"

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/wrappers/crypto.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace save {
namespace {

std::string with_xor(std::string data, std::string_view key) {
  for (std::size_t i = 0, k = 0; i < data.size(); ++i, k = k + 1 == key.size() ? 0 : k + 1) {
    data[i] = static_cast<char>(data[i] ^ key[k]);
  }
  return data;
}

// As `(char)(text[i] ^ key[i % key.Length])` in C#, with the result saved as UTF-8.
Result<std::string> with_xor_over_characters(std::string_view text, std::string_view key) {
  constexpr std::endian kOrder = std::endian::little;
  std::string result = utf8_from_utf16(
      with_xor(utf16_from_utf8(text, kOrder), utf16_from_utf8(key, kOrder)), kOrder);
  if (!is_utf8(text) || !is_utf8(result)) {
    return fail(ErrorCode::Damaged, "XOR over characters needs UTF-8 before and after it");
  }
  return result;
}

}  // namespace

Result<std::string> KeySource::fetch() const {
  const std::string place = file.empty() ? "the environment variable " + variable : file;
  std::string stored = file.empty() ? os::environment(variable) : "";
  if (!file.empty()) {
    SAVE_TRY(bytes, os::read_file(file, kDefaultMaxSize));
    stored = bytes ? bytes->view() : "";
  }
  if (spelling != ByteSpelling::Bytes) {
    const std::string text = as_utf8(stored);
    stored = without_bom(text).substr(0, without_bom(text).find_last_not_of("\r\n") + 1);
  }
  if (stored.empty()) {
    return fail(ErrorCode::Usage, "the project takes a key from {}, which is missing or empty",
                place);
  }
  const std::optional<std::string> key = spelling == ByteSpelling::Hex ? from_hex(trimmed(stored))
                                         : spelling == ByteSpelling::Base64 ? from_base64(stored)
                                                                            : stored;
  if (!key || key->empty()) {
    return fail(ErrorCode::Usage, "the key in {} is not {}", place,
                spelling == ByteSpelling::Hex ? "hex" : "base64");
  }
  return *key;
}

Result<UnwrappedLayer> open_declared_xor(DeclaredWrappers declared, std::string_view bytes,
                                         const ReadOptions& /*options*/) {
  const DeclaredWrapper& own = declared.front();
  SAVE_TRY(key, own.key.fetch());
  // A writer of text may put a BOM before the result.
  const std::string bom(own.is_over_characters && bytes.starts_with(kBom) ? kBom : "");
  const auto apply = [key, is_text = own.is_over_characters](std::string_view data) {
    return is_text ? with_xor_over_characters(data, key) : with_xor(std::string(data), key);
  };
  const auto wrap = [apply, bom](std::string_view next) -> Result<std::string> {
    SAVE_TRY(data, apply(next));
    return bom + data;
  };
  SAVE_TRY(content, apply(bytes.substr(bom.size())));
  return UnwrappedLayer{{own.type->wrapper, wrap}, std::move(content)};
}

Result<UnwrappedLayer> open_declared_aes(DeclaredWrappers declared, std::string_view bytes,
                                         const ReadOptions& /*options*/) {
  const DeclaredWrapper& own = declared.front();
  const std::string prefix(bytes.substr(0, own.iv || own.is_ecb ? 0 : kAesBlock));
  SAVE_TRY(key, own.key.fetch());
  SAVE_TRY(iv, own.iv ? own.iv->fetch() : prefix);
  if (key.size() != 16 && key.size() != 24 && key.size() != 32) {
    return fail(ErrorCode::Usage, "the key has {}, but AES takes 16, 24 or 32",
                counted(key.size(), "byte"));
  }
  if (own.iv && iv.size() != kAesBlock) {
    return fail(ErrorCode::Usage, "the IV has {}, but AES takes 16", counted(iv.size(), "byte"));
  }
  std::string content(bytes.substr(prefix.size()));
  if (content.empty() || content.size() % kAesBlock != 0) {
    return fail(ErrorCode::Damaged, "AES writes whole blocks of 16 bytes, but it has {}",
                counted(bytes.size(), "byte"));
  }
  const AesCipher cipher{own.is_ecb ? "ECB" : "CBC", key, iv};
  SAVE_CHECK(cipher.apply(content, CipherDirection::Decrypt));
  const std::size_t padding = block_padding_size(content);
  if (padding == 0) {
    return fail(ErrorCode::Damaged, "the key is wrong, or the end of the data is damaged");
  }
  content.resize(content.size() - padding);
  const auto wrap = [cipher, prefix](std::string_view next) -> Result<std::string> {
    std::string data(next);
    add_block_padding(data);
    SAVE_CHECK(cipher.apply(data, CipherDirection::Encrypt));
    return prefix + data;
  };
  return UnwrappedLayer{{own.type->wrapper, wrap}, std::move(content)};
}

}  // namespace save

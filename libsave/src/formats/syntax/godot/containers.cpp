#include "formats/syntax/godot/containers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/godot/fastlz.hpp"
#include "formats/syntax/godot/reader.hpp"
#include "formats/wrappers/crypto.hpp"
#include "formats/wrappers/deflate.hpp"
#include "formats/wrappers/zstd.hpp"

namespace save::godot {
namespace {

constexpr std::string_view kCompressedMagic = "GCPF";
constexpr std::string_view kEncryptedMagic = "GDEC";
// Indexed by Godot's compression mode. Mode 0 is FastLZ, which has no Wrapper.
constexpr std::array<const Wrapper*, 4> kModes{nullptr, &kZlib, &kZstd, &kGzip};
// The engine fills a shorter block with zeros before FastLZ gets it.
constexpr std::size_t kShortestFastLz = 16;

Result<std::string> pack_fastlz_block(std::string_view plain) {
  std::string filled(plain);
  filled.resize(std::max(plain.size(), kShortestFastLz));
  return fastlz_pack(filled);
}

std::optional<UnwrappedLayer> unpack_block(std::string_view packed, std::size_t size,
                                           const Wrapper* codec) {
  if (codec == nullptr) {
    const std::optional<std::string> plain = fastlz_unpack(packed, std::max(size, kShortestFastLz));
    if (!plain) {
      return std::nullopt;
    }
    return UnwrappedLayer{{&kCompressed, pack_fastlz_block}, plain->substr(0, size)};
  }
  std::optional<WrapperBid> bid = codec->open(packed, {.max_size = size});
  if (!bid || !bid->opened || bid->opened->flaw != UnwrappedLayer::Flaw::None ||
      bid->opened->content.size() != size || !bid->opened->layer.user_data.empty()) {
    return std::nullopt;
  }
  return std::move(*bid->opened);
}

struct BlockFormat {
  // Content that fills its last block is followed by an empty one.
  Result<std::string> operator()(std::string_view content) const {
    std::string out =
        std::string(kCompressedMagic) + word(mode) + word(size) + word(content.size());
    std::string blocks;
    for (std::size_t at = 0; at <= content.size(); at += size) {
      SAVE_TRY(packed, pack(content.substr(at, size)));
      out += word(packed.size());
      blocks += packed;
    }
    return out.append(blocks).append(kCompressedMagic);
  }

  std::size_t mode;
  std::size_t size;
  std::function<Result<std::string>(std::string_view)> pack{};
};

Result<UnwrappedLayer> decompress(std::string_view bytes, std::size_t max_size) {
  ByteReader in(bytes.substr(kCompressedMagic.size()));
  BlockFormat format{in.u32(), in.u32()};
  const std::size_t total = in.u32();
  if (format.mode >= kModes.size()) {
    return damage_at_offset(
        4,
        fmt::format("Godot compressed it with {}, which is not read; have the game "
                    "save it in another mode",
                    format.mode == kModes.size() ? "brotli" : "an unknown mode"),
        ErrorCode::Limit);
  }
  if (total > max_size) {
    return within("unpacked from Godot's blocks", too_large(max_size));
  }
  ByteReader table(in.take(format.size == 0 ? 0 : 4 * (total / format.size + 1)));
  if (format.size == 0 || in.overran()) {
    return damage_at_offset(8, "the header of this compressed Godot file is damaged or cut short");
  }
  std::string content;
  while (!table.rest().empty()) {
    const std::size_t offset = bytes.size() - in.rest().size();
    std::optional<UnwrappedLayer> block = unpack_block(
        in.take(table.u32()), std::min(format.size, total - content.size()), kModes[format.mode]);
    if (!block || in.overran()) {
      return damage_at_offset(offset,
                              "a block of this compressed Godot file is damaged or cut short");
    }
    content += block->content;
    if (!format.pack) {
      format.pack = std::move(block->layer.wrap);
    }
  }
  const std::size_t end = bytes.size() - in.rest().size();
  if (in.rest() != kCompressedMagic) {
    return damage_at_offset(
        end, "this compressed Godot file does not end with GCPF after its last block");
  }
  return UnwrappedLayer{{&kCompressed, std::move(format)}, std::move(content)};
}

std::size_t in_whole_blocks(std::size_t size) {
  return (size + kAesBlock - 1) / kAesBlock * kAesBlock;
}

// Godot 3 has a 1 after the magic number, and no IV.
Result<std::string> encrypt(const AesCipher& cipher, std::string_view content) {
  SAVE_TRY(sum, crypto_digest("MD5", content));
  std::string data(content);
  data.resize(in_whole_blocks(data.size()));
  SAVE_CHECK(cipher.apply(data, CipherDirection::Encrypt));
  return std::string(kEncryptedMagic) + (cipher.iv.empty() ? word(1) : "") + sum +
         word(content.size(), 8) + cipher.iv + data;
}

// Returns the keys to try. The first is the one that open_encrypted_with_pass derives. The others
// are for open_encrypted: the password as it is, and decoded from hex. The file's MD5 shows which
// one is right.
Result<std::vector<std::string>> keys_for(const std::string& password) {
  constexpr std::size_t kKeySize = 32;
  SAVE_TRY(sum, crypto_digest("MD5", password));
  std::vector<std::string> keys{to_hex(sum), password, from_hex(password).value_or("")};
  std::erase_if(keys, [](const std::string& key) { return key.size() != kKeySize; });
  return keys;
}

Result<UnwrappedLayer> decrypt(std::string_view bytes, const std::string& password) {
  ByteReader in(bytes.substr(kEncryptedMagic.size()));
  const bool is_three = ByteReader(in).u32() == 1;
  in.take(is_three ? 4 : 0);
  const std::string_view sum = in.take(16);
  const std::uint64_t size = in.number(8);
  const std::string iv(in.take(is_three ? 0 : kAesBlock));
  if (in.overran() || size > in.rest().size() || in_whole_blocks(size) != in.rest().size()) {
    return damage_at_offset(
        bytes.size(),
        "this encrypted Godot file is cut short or damaged: it does not have the "
        "length that its header states");
  }
  SAVE_TRY(keys, keys_for(password));
  for (const std::string& key : keys) {
    const AesCipher cipher{is_three ? "ECB" : "CFB", key, iv};
    std::string content(in.rest());
    SAVE_CHECK(cipher.apply(content, CipherDirection::Decrypt));
    content.resize(size);
    SAVE_TRY(found, crypto_digest("MD5", content));
    if (found == sum) {
      return UnwrappedLayer{
          {&kEncrypted, [cipher](std::string_view next) { return encrypt(cipher, next); }},
          std::move(content)};
    }
  }
  return password.empty()
             ? hinted(fail(ErrorCode::Usage, "it is encrypted by Godot"), Remedy::GivePassword)
             : fail(ErrorCode::Usage,
                    "the password does not open this encrypted Godot file: it is wrong, or the "
                    "file is damaged");
}

// Text may start with the same letters, but both headers hold a zero byte.
bool has_header(std::string_view bytes, std::string_view magic) {
  constexpr std::size_t kHeader = 32;
  return bytes.starts_with(magic) && bytes.substr(0, kHeader).find('\0') != std::string_view::npos;
}

std::optional<WrapperBid> open_compressed(std::string_view bytes, const ReadOptions& options) {
  if (!has_header(bytes, kCompressedMagic)) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Certain, decompress(bytes, options.max_size)};
}

std::optional<WrapperBid> open_encrypted(std::string_view bytes, const ReadOptions& options) {
  if (!has_header(bytes, kEncryptedMagic)) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Certain, decrypt(bytes, options.password)};
}

}  // namespace

constinit const Wrapper kCompressed{
    .id = "Godot compression", .open = open_compressed, .magic = kCompressedMagic};
constinit const Wrapper kEncrypted{
    .id = "Godot encryption", .open = open_encrypted, .magic = kEncryptedMagic};

}  // namespace save::godot

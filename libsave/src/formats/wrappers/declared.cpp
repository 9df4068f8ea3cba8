#include "formats/wrappers/declared.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/wrappers/base64.hpp"
#include "formats/wrappers/crypto.hpp"
#include "formats/wrappers/declared_ciphers.hpp"
#include "formats/wrappers/deflate.hpp"
#include "formats/wrappers/framing.hpp"
#include "formats/wrappers/lz4.hpp"
#include "formats/wrappers/zstd.hpp"

namespace save {
namespace {

constexpr Wrapper kOwnHeader{"header", nullptr};
constexpr Wrapper kOwnTail{"tail", nullptr};
constexpr Wrapper kOwnLength{"length", nullptr};
constexpr Wrapper kOwnCrc{"CRC-32", nullptr};
constexpr Wrapper kOwnMd5{"MD5", nullptr};
constexpr Wrapper kOwnSha1{"SHA-1", nullptr};
constexpr Wrapper kOwnSha256{"SHA-256", nullptr};
constexpr Wrapper kOwnXor{"XOR", nullptr};
constexpr Wrapper kOwnAes{"AES", nullptr};

// A field at the start or the end of some bytes, and the rest of them.
struct FieldAndRest {
  std::string_view field;
  std::string_view rest;
};

Result<FieldAndRest> split_off_field(const DeclaredWrapper& own, std::string_view bytes,
                                     std::size_t size) {
  if (bytes.size() < size) {
    return fail(ErrorCode::Damaged, "it takes {}, but only {} are there", counted(size, "byte"),
                bytes.size());
  }
  const std::size_t left = bytes.size() - size;
  return own.is_at_end ? FieldAndRest{bytes.substr(left), bytes.substr(0, left)}
                       : FieldAndRest{bytes.substr(0, size), bytes.substr(size)};
}

std::string with_field(const DeclaredWrapper& own, std::string_view field, std::string_view rest) {
  return own.is_at_end ? std::string(rest).append(field) : std::string(field).append(rest);
}

Result<UnwrappedLayer> open_kept_bytes(DeclaredWrappers declared, std::string_view bytes,
                                       const ReadOptions& /*options*/) {
  const DeclaredWrapper& own = declared.front();
  SAVE_TRY(parts, split_off_field(own, bytes, own.size));
  const std::string kept(parts.field);
  if (!own.text.empty() && kept != own.text) {
    const auto shown = std::ranges::all_of(own.text, is_printable_ascii) ? quote : to_hex;
    return fail(ErrorCode::Damaged, "it should be {}, but is {}", shown(own.text), shown(kept));
  }
  const auto wrap = [own, kept](std::string_view next) {
    return Result<std::string>(with_field(own, kept, next));
  };
  return UnwrappedLayer{{own.type->wrapper, wrap, own.text.empty() ? kept : ""},
                        std::string(parts.rest)};
}

std::string in_byte_order(const DeclaredWrapper& own, std::uint64_t number, std::size_t size) {
  std::string bytes;
  append_number(bytes, number, size);
  return own.is_big_endian ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
}

// The length or the checksum of `data`, as the save stores it.
Result<std::string> description_of(const DeclaredWrapper& own, std::string_view data) {
  const Wrapper* wrapper = own.type->wrapper;
  if (wrapper == &kOwnLength) {
    if (own.size != 0 && own.size < sizeof(std::uint64_t) && data.size() >> (8 * own.size) != 0) {
      return fail(ErrorCode::Refused, "a length of {} does not fit in {}", data.size(),
                  counted(own.size, "byte"));
    }
    return own.size == 0 ? seven_bit_length(data.size())
                         : in_byte_order(own, data.size(), own.size);
  }
  SAVE_TRY(sum,
           wrapper == &kOwnCrc
               ? in_byte_order(
                     own, crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()), 4)
               : crypto_digest(wrapper->id, data));
  return own.spelling == ByteSpelling::Hex      ? to_hex(sum)
         : own.spelling == ByteSpelling::Base64 ? to_base64(sum)
                                                : sum;
}

// Returns the length or checksum that the first of `declared` must store beside `rest`.
Result<std::string> field_for(DeclaredWrappers declared, std::string_view rest,
                              const ReadOptions& options) {
  const DeclaredWrapper& own = declared.front();
  std::string content;
  while (own.is_of_content && !(declared = declared.subspan(1)).empty()) {
    SAVE_TRY(inner, declared.front().type->open(declared, rest, options));
    content = std::move(inner.content);
    rest = content;
  }
  return description_of(own, rest);
}

Result<UnwrappedLayer> open_described(DeclaredWrappers declared, std::string_view bytes,
                                      const ReadOptions& options) {
  const DeclaredWrapper& own = declared.front();
  const bool is_length = own.type->wrapper == &kOwnLength;
  SAVE_TRY(sample, description_of(own, {}));
  const auto last_of_varint = std::ranges::find_if(bytes, [](char c) { return (c & 0x80) == 0; });
  SAVE_TRY(parts, split_off_field(own, bytes,
                                  is_length && own.size == 0
                                      ? static_cast<std::size_t>(last_of_varint - bytes.begin()) + 1
                                      : sample.size()));
  const bool is_hex = own.spelling == ByteSpelling::Hex;
  const auto wrap = [all = std::vector(declared.begin(), declared.end()), options,
                     in_capitals = is_hex && holds_any_of(parts.field, "ABCDEF")](
                        std::string_view next) -> Result<std::string> {
    SAVE_TRY(field, field_for(all, next, options));
    for (char& c : field) {
      c = in_capitals && is_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
    }
    return with_field(all.front(), field, next);
  };
  UnwrappedLayer opened{{own.type->wrapper, wrap}, std::string(parts.rest)};
  // If an inner wrapper does not open, it reports that error itself.
  const Result<std::string> wanted = field_for(declared, parts.rest, options);
  if (!wanted || *wanted != (is_hex ? lowercase(parts.field) : parts.field)) {
    const auto shown = [&](std::string_view field) {
      return own.spelling == ByteSpelling::Bytes ? to_hex(field) : quote(field);
    };
    opened.flaw = UnwrappedLayer::Flaw::Mismatch;
    opened.damage =
        fmt::format("its {} is stored as {}, but the data gives {}", own.type->wrapper->id,
                    shown(parts.field), wanted ? shown(*wanted) : "none");
  }
  return opened;
}

Result<UnwrappedLayer> open_declared_base64(DeclaredWrappers declared, std::string_view bytes,
                                            const ReadOptions& /*options*/) {
  const DeclaredWrapper& own = declared.front();
  std::optional<UnwrappedLayer> opened =
      open_stated_base64(*own.type->wrapper, bytes, own.has_padding);
  if (!opened) {
    return fail(ErrorCode::Damaged, "it has other characters, or the wrong padding");
  }
  return std::move(*opened);
}

Result<UnwrappedLayer> open_declared_packing(DeclaredWrappers declared, std::string_view bytes,
                                             const ReadOptions& options) {
  std::optional<WrapperBid> bid = declared.front().type->wrapper->open(bytes, options);
  if (!bid) {
    return fail(ErrorCode::Damaged, "the bytes are not packed in that way");
  }
  return std::move(bid->opened);
}

constexpr std::array kDeclarableTypes{
    DeclarableType{"header", "size text hex", &kOwnHeader, open_kept_bytes},
    DeclarableType{"tail", "size text hex", &kOwnTail, open_kept_bytes},
    DeclarableType{"length", "size at of order", &kOwnLength, open_described, true},
    DeclarableType{"crc32", "at of as order", &kOwnCrc, open_described, true},
    DeclarableType{"md5", "at of as", &kOwnMd5, open_described, true},
    DeclarableType{"sha1", "at of as", &kOwnSha1, open_described, true},
    DeclarableType{"sha256", "at of as", &kOwnSha256, open_described, true},
    DeclarableType{"xor", "key over", &kOwnXor, open_declared_xor},
    DeclarableType{"aes", "key iv mode", &kOwnAes, open_declared_aes},
    DeclarableType{"base64", "padding", &kBase64, open_declared_base64},
    DeclarableType{"base64url", "padding", &kUrlSafeBase64, open_declared_base64},
    DeclarableType{"gzip", "", &kGzip, open_declared_packing},
    DeclarableType{"zlib", "", &kZlib, open_declared_packing},
    DeclarableType{"deflate", "", &kRawDeflate, open_declared_packing},
    DeclarableType{"zstd", "", &kZstd, open_declared_packing},
    DeclarableType{"lz4", "", &kLz4, open_declared_packing},
};

}  // namespace

std::span<const DeclarableType> declarable_types() {
  return kDeclarableTypes;
}

}  // namespace save

#include "formats/wrappers/deflate.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

constexpr std::string_view kGzipMagic = "\x1F\x8B\x08";
constexpr std::size_t kPiece = std::size_t{1} << 18U;

const Bytef* as_zlib(const char* bytes) {
  return reinterpret_cast<const Bytef*>(bytes);
}

struct Inflation {
  int status = Z_OK;
  std::size_t header = 0;  // The size of the header.
  std::size_t read = 0;
  std::size_t size = 0;
  std::string content{};  // At most `keep` bytes.
};

Inflation inflated(std::string_view bytes, std::size_t keep, std::size_t max_size,
                   bool has_header = true) {
  z_stream stream{};
  if (inflateInit2(&stream, has_header ? MAX_WBITS + 32 : -MAX_WBITS) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  Inflation out;
  std::string piece(std::min(kPiece, 4096 + 8 * bytes.size()), '\0');
  while (out.status == Z_OK && out.size <= max_size) {
    stream.next_in = as_zlib(bytes.data() + out.read);
    stream.avail_in = static_cast<uInt>(std::min(bytes.size() - out.read, kPiece));
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    // Z_BLOCK stops first at the end of the header.
    out.status = inflate(&stream, has_header && out.header == 0 ? Z_BLOCK : Z_NO_FLUSH);
    out.read = static_cast<std::size_t>(stream.next_in - as_zlib(bytes.data()));
    out.header =
        has_header && out.header == 0 && (stream.data_type & 128) != 0 ? out.read : out.header;
    out.size += piece.size() - stream.avail_out;
    out.content.append(piece, 0, out.size <= keep ? piece.size() - stream.avail_out : 0);
    if (out.status == Z_STREAM_END && bytes.starts_with(kGzipMagic) &&
        bytes.substr(out.read).starts_with(kGzipMagic)) {
      out.status = inflateReset(&stream);
    }
  }
  return out;
}

// With no header, it writes no checksum either.
std::string deflated(const std::string& header, std::string_view content) {
  const bool gzip = header.starts_with(kGzipMagic);
  const unsigned hint = header.empty() ? 0x80U : static_cast<unsigned char>(header[gzip ? 8 : 1]);
  const int level = (gzip ? hint == 2 : hint >> 6U == 3)   ? Z_BEST_COMPRESSION
                    : (gzip ? hint == 4 : hint >> 6U == 0) ? Z_BEST_SPEED
                                                           : Z_DEFAULT_COMPRESSION;
  // A zlib header says how far back the data may refer.
  const int window = gzip || header.empty()
                         ? MAX_WBITS
                         : std::max(9, 8 + (static_cast<unsigned char>(header[0]) >> 4));
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, -window, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
  std::string out = header;
  std::string piece(kPiece, '\0');
  for (int status = Z_OK; status == Z_OK;) {
    const std::size_t left = content.size() - stream.total_in;
    stream.next_in = as_zlib(content.data() + stream.total_in);
    stream.avail_in = static_cast<uInt>(std::min(left, kPiece));
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = kPiece;
    status = deflate(&stream, left <= kPiece ? Z_FINISH : Z_NO_FLUSH);
    out.append(piece, 0, kPiece - stream.avail_out);
  }
  if (gzip) {
    append_number(out, crc32_z(0, as_zlib(content.data()), content.size()), 4);
    append_number(out, content.size(), 4);
  } else if (!header.empty()) {
    append_number(out, adler32_z(1, as_zlib(content.data()), content.size()), 4);
    std::reverse(out.end() - 4, out.end());
  }
  return out;
}

bool has_zlib_header(std::string_view bytes) {
  const auto byte = [&](std::size_t i) {
    return static_cast<unsigned>(static_cast<unsigned char>(bytes[i]));
  };
  return bytes.size() > 2 && (byte(0) & 0x8FU) == 8 && (byte(0) * 256 + byte(1)) % 31 == 0;
}

// Whether the bytes start a valid zlib stream, even one that is cut short.
bool starts_zlib_stream(std::string_view bytes) {
  bytes.remove_prefix(
      std::min(bytes.find_first_not_of(std::string_view("\0 \t\r\n", 5)), bytes.size()));
  return has_zlib_header(bytes) && inflated(bytes, 0, kPiece).status != Z_DATA_ERROR;
}

// zlib's two header bytes can occur by chance, so also look at what follows them.
Confidence bid_on_zlib_header(std::string_view bytes) {
  constexpr std::size_t kEnough = 4096;
  if (!has_zlib_header(bytes)) {
    return Confidence::No;
  }
  const Inflation start = inflated(bytes, kEnough + kPiece, kEnough);
  const bool is_valid = start.status == Z_OK || start.status == Z_STREAM_END;
  return is_valid || starts_like_text(start.content) ? Confidence::Likely : Confidence::Possible;
}

std::optional<WrapperBid> open_deflated(const Wrapper& wrapper, std::string_view bytes,
                                        std::size_t max_size) {
  constexpr std::size_t kKeptUncounted = std::size_t{64} << 20U;
  // Large content is only counted at first, so that a bomb takes no memory.
  Inflation out = inflated(bytes, kKeptUncounted, max_size);
  // Zeros after a cut would inflate to data that was never there.
  if (out.status != Z_STREAM_END && zero_tail(bytes) < bytes.size()) {
    bytes = bytes.substr(0, zero_tail(bytes));
    out = inflated(bytes, kKeptUncounted, max_size);
  }
  // Without gzip's magic number, only the checksum at the end is proof.
  const Confidence confidence =
      &wrapper == &kGzip || out.status == Z_STREAM_END ? Confidence::Certain : Confidence::Likely;
  if (out.size > max_size) {
    return WrapperBid{confidence,
                      within(fmt::format("unpacked from {}", wrapper.id), too_large(max_size))};
  }
  if (confidence != Confidence::Certain && content_confidence(out.content) < Confidence::Likely) {
    return std::nullopt;
  }
  if (out.size > kKeptUncounted) {
    out = inflated(bytes, max_size, max_size);
  }
  if (out.header == 0 || (out.status != Z_STREAM_END && out.status != Z_BUF_ERROR)) {
    return WrapperBid{confidence,
                      Error{ErrorCode::Damaged,
                            fmt::format("offset {}: the {} stream is damaged at or before here",
                                        out.read, wrapper.id),
                            {},
                            Position{out.read, 0, 0}}};
  }
  UnwrappedLayer opened{
      {&wrapper,
       [header = std::string(bytes.substr(0, out.header))](std::string_view content) {
         return Result<std::string>(deflated(header, content));
       }},
      std::move(out.content)};
  if (out.status == Z_BUF_ERROR) {
    opened.note_cut(bytes.size(), fmt::format("the {} stream does not end", wrapper.id));
  } else if (out.read < bytes.size()) {
    const std::string_view tail = bytes.substr(out.read);
    opened.note_tail(out.read, bytes.size());
    if (tail_may_be_data(tail) || starts_zlib_stream(tail)) {
      opened.flaw = UnwrappedLayer::Flaw::More;
    }
  }
  return WrapperBid{confidence, std::move(opened)};
}

std::optional<WrapperBid> open_gzip(std::string_view bytes, const ReadOptions& options) {
  return bytes.starts_with(kGzipMagic) ? open_deflated(kGzip, bytes, options.max_size)
                                       : std::nullopt;
}

std::optional<WrapperBid> open_zlib(std::string_view bytes, const ReadOptions& options) {
  return has_zlib_header(bytes) ? open_deflated(kZlib, bytes, options.max_size) : std::nullopt;
}

// It has no header and no checksum, so its content must look like a save from the start.
std::optional<WrapperBid> open_raw_deflate(std::string_view bytes, const ReadOptions& options) {
  constexpr std::size_t kEnough = 4096;
  constexpr std::size_t kShortestCut = 64;
  if (bytes.empty() || starts_like_text(bytes)) {
    return std::nullopt;
  }
  const std::string head = inflated(bytes, kEnough + kPiece, kEnough, false).content;
  if (content_confidence(head) != Confidence::Certain &&
      (trimmed(without_bom(head)).find_first_of("{[<") != 0 || !starts_like_text(head))) {
    return std::nullopt;
  }
  Inflation out = inflated(bytes, 0, options.max_size, false);
  if (out.size > options.max_size) {
    return WrapperBid{Confidence::Complete,
                      within("unpacked from deflate", too_large(options.max_size))};
  }
  const bool is_whole = out.status == Z_STREAM_END && out.read == bytes.size();
  if (!is_whole && (out.status != Z_BUF_ERROR || out.size < kShortestCut)) {
    return std::nullopt;
  }
  out = inflated(bytes, options.max_size, options.max_size, false);
  UnwrappedLayer opened{
      {&kRawDeflate,
       [](std::string_view content) { return Result<std::string>(deflated({}, content)); }},
      std::move(out.content)};
  if (!is_whole) {
    opened.note_cut(bytes.size(), "the deflate stream does not end");
  }
  return WrapperBid{is_whole ? Confidence::Complete : Confidence::Likely, std::move(opened)};
}

// RPG Maker MZ writes each byte of a zlib stream as one character.
std::optional<WrapperBid> open_zlib_as_text(std::string_view bytes, const ReadOptions& options) {
  std::string packed;
  for (std::string_view rest = bytes.starts_with('x') ? bytes : ""; !rest.empty();) {
    const Character next = first_character(rest);
    if (next.stray || next.code > 0xFF) {
      return std::nullopt;
    }
    packed += static_cast<char>(next.code);
    rest.remove_prefix(next.size);
  }
  std::optional<WrapperBid> bid =
      packed.size() < bytes.size() ? open_zlib(packed, options) : std::nullopt;
  if (bid && bid->opened) {
    Layer& layer = bid->opened->layer;
    layer = {&kZlibAsText,
             [compress = layer.wrap](std::string_view content) -> Result<std::string> {
               SAVE_TRY(stream, compress(content));
               std::string text;
               for (const char byte : stream) {
                 append_utf8(text, static_cast<unsigned char>(byte));
               }
               return text;
             }};
  }
  return bid;
}

}  // namespace

std::string gzipped(std::string_view content) {
  return deflated(std::string(kGzipMagic) + std::string(6, '\0') + '\xFF', content);
}

constinit const Wrapper kRawDeflate{.id = "deflate", .open = open_raw_deflate};
constinit const Wrapper kZlibAsText{
    .id = "zlib as text", .open = open_zlib_as_text, .ending = ".rmmzsave"};
constinit const Wrapper kGzip{
    .id = "gzip", .open = open_gzip, .magic = kGzipMagic, .is_primary = true};
constinit const Wrapper kZlib{
    .id = "zlib", .open = open_zlib, .bid_on_header = bid_on_zlib_header, .is_primary = true};

}  // namespace save

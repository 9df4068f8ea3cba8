#include "formats/wrappers/zstd.hpp"

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <utility>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";
constexpr std::size_t kSkippableHeader = 8;
// pzstd puts this skippable frame before each frame, and ends it with that frame's size.
constexpr std::string_view kFrameSizeHeader("\x50\x2A\x4D\x18\4\0\0\0", kSkippableHeader);
// The seekable format ends with a skippable frame that indexes the others.
constexpr std::string_view kSeekTableEnd = "\xB1\xEA\x92\x8F";

// How a stream is framed, which is all that a rewrite needs to know of it.
struct ZstdFraming {
  bool has_checksum = false;
  bool has_content_size = false;
  bool has_frame_size = false;
  bool has_seek_table = false;
  std::string before{};  // The game's own skippable frames before the first frame of data,
  std::string after{};   // and all its others.
};

struct ZstdStream {
  enum class End : std::uint8_t { Whole, Cut, Error };

  End end = End::Whole;
  ZSTD_ErrorCode error = ZSTD_error_no_error;
  std::size_t read = 0;
  std::size_t size = 0;
  std::string content{};  // Only as much as the caller wanted to keep.
  ZstdFraming framing{};
};

// The size that the skippable frame at the start declares, or 0 if none starts there.
std::size_t skippable_size(std::string_view bytes) {
  if (bytes.size() < 4 ||
      (ByteReader(bytes).number(4) & ZSTD_MAGIC_SKIPPABLE_MASK) != ZSTD_MAGIC_SKIPPABLE_START) {
    return 0;
  }
  return kSkippableHeader +
         (bytes.size() < kSkippableHeader ? 0 : ByteReader(bytes.substr(4)).number(4));
}

// LZ4 has the same skippable frames, so only the first frame of data decides.
Confidence bid_on_zstd_frames(std::string_view bytes) {
  while (const std::size_t size = skippable_size(bytes)) {
    bytes.remove_prefix(std::min(size, bytes.size()));
  }
  return bytes.starts_with(kZstdMagic) ? Confidence::Certain : Confidence::No;
}

class ZstdReader {
 public:
  ZstdReader(std::string_view bytes, std::size_t keep, std::size_t max_size)
      : bytes_(bytes), keep_(keep), max_size_(max_size) {
    if (!context_) {
      throw std::bad_alloc();
    }
    // The library refuses a window above 128 MiB unless it is allowed, and `zstd --long` has one.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           std::clamp(static_cast<int>(std::bit_width(max_size)), 27,
                                      ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound));
  }

  ZstdStream run() {
    while (out_.end == ZstdStream::End::Whole && out_.read < bytes_.size() &&
           out_.size <= max_size_) {
      const std::string_view rest = bytes_.substr(out_.read);
      if (const std::size_t size = skippable_size(rest)) {
        read_skippable(rest, size);
      } else if (kZstdMagic.starts_with(rest.substr(0, kZstdMagic.size()))) {
        read_frame(rest);
      } else {
        break;
      }
    }
    return std::move(out_);
  }

 private:
  void read_skippable(std::string_view rest, std::size_t size) {
    if (size > rest.size()) {
      out_.end = ZstdStream::End::Cut;
      return;
    }
    const std::string_view frame = rest.substr(0, size);
    const std::string_view next = rest.substr(size);
    if (frame.starts_with(kFrameSizeHeader) &&
        ByteReader(frame.substr(kSkippableHeader)).number(4) ==
            ZSTD_findFrameCompressedSize(next.data(), next.size())) {
      out_.framing.has_frame_size = true;
    } else if (frame.front() == '\x5E' && frame.ends_with(kSeekTableEnd)) {
      out_.framing.has_seek_table = true;
    } else {
      (has_data_ ? out_.framing.after : out_.framing.before) += frame;
    }
    out_.read += size;
  }

  void read_frame(std::string_view rest) {
    // The byte after the magic number is the frame header's descriptor.
    const unsigned descriptor = rest.size() > 4 ? static_cast<unsigned char>(rest[4]) : 0;
    out_.framing.has_checksum |= (descriptor & 0x04U) != 0;
    out_.framing.has_content_size |= (descriptor & 0xE0U) != 0;
    has_data_ = true;
    ZSTD_inBuffer input{rest.data(), rest.size(), 0};
    for (std::size_t status = 1; status != 0 && out_.size <= max_size_;) {
      ZSTD_outBuffer output{piece_.data(), piece_.size(), 0};
      status = ZSTD_decompressStream(context_.get(), &output, &input);
      if (ZSTD_isError(status) != 0) {
        out_.end = ZstdStream::End::Error;
        out_.error = ZSTD_getErrorCode(status);
        break;
      }
      out_.size += output.pos;
      out_.content.append(piece_, 0, out_.size <= keep_ ? output.pos : 0);
      if (status != 0 && input.pos == input.size && output.pos < output.size) {
        out_.end = ZstdStream::End::Cut;
        break;
      }
    }
    out_.read += input.pos;
  }

  std::string_view bytes_;
  std::size_t keep_;
  std::size_t max_size_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
  std::string piece_ = std::string(ZSTD_DStreamOutSize(), '\0');
  bool has_data_ = false;
  ZstdStream out_;
};

// A frame does not record its level, so the default is used.
Result<std::string> write_zstd(const ZstdFraming& framing, std::string_view content) {
  if (framing.has_seek_table) {
    return fail(ErrorCode::Refused,
                "its zstd stream has a seek table, which cannot be rebuilt after an edit");
  }
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                        ZSTD_freeCCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, framing.has_checksum ? 1 : 0);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_contentSizeFlag, framing.has_content_size ? 1 : 0);
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  // With room for the worst case, only an allocation can fail.
  if (ZSTD_isError(size) != 0) {
    throw std::bad_alloc();
  }
  std::string out = framing.before;
  if (framing.has_frame_size) {
    out += kFrameSizeHeader;
    append_number(out, size, 4);
  }
  out.append(frame, 0, size).append(framing.after);
  return out;
}

Error zstd_error(const ZstdStream& stream, std::size_t max_size) {
  if (stream.error == ZSTD_error_memory_allocation) {
    throw std::bad_alloc();
  }
  if (stream.error == ZSTD_error_frameParameter_windowTooLarge) {
    return within("the window of its zstd stream", too_large(max_size));
  }
  return {
      ErrorCode::Damaged,
      stream.error == ZSTD_error_dictionary_wrong
          ? "it is zstd with a dictionary, which is not read; unpack it with zstd -d -D DICTIONARY"
          : fmt::format("offset {}: the zstd stream is damaged at or after here: {}", stream.read,
                        lowercase(ZSTD_getErrorString(stream.error))),
      {},
      Position{stream.read, 0, 0}};
}

Result<UnwrappedLayer> read_zstd(std::string_view bytes, std::size_t max_size) {
  constexpr std::size_t kKeptAtFirst = std::size_t{64} << 20U;
  // Large content is only counted at first, so that a bomb takes no more memory than its window.
  ZstdStream stream = ZstdReader(bytes, kKeptAtFirst, max_size).run();
  // Zeros after a cut would be read as empty blocks, or as part of the block that was cut. An
  // intact frame may end in zeros too, so they are dropped only if that reveals a cut.
  if (stream.end != ZstdStream::End::Whole && zero_tail(bytes) < bytes.size()) {
    const std::string_view written = bytes.substr(0, zero_tail(bytes));
    if (ZstdStream cut = ZstdReader(written, kKeptAtFirst, max_size).run();
        cut.end == ZstdStream::End::Cut) {
      bytes = written;
      stream = std::move(cut);
    }
  }
  if (stream.size > max_size) {
    return within("unpacked from zstd", too_large(max_size));
  }
  if (stream.end == ZstdStream::End::Error) {
    return zstd_error(stream, max_size);
  }
  if (stream.size > kKeptAtFirst) {
    stream = ZstdReader(bytes, max_size, max_size).run();
  }
  const ZstdFraming& framing = stream.framing;
  UnwrappedLayer opened{
      {&kZstd, [framing](std::string_view content) { return write_zstd(framing, content); },
       framing.before + framing.after},
      std::move(stream.content)};
  if (stream.end == ZstdStream::End::Cut) {
    opened.note_cut(bytes.size(), "the zstd stream does not end");
  } else if (stream.read < bytes.size()) {
    opened.note_tail(stream.read, bytes.size());
    if (tail_may_be_data(bytes.substr(stream.read))) {
      opened.flaw = UnwrappedLayer::Flaw::More;
    }
  }
  return opened;
}

std::optional<WrapperBid> open_zstd(std::string_view bytes, const ReadOptions& options) {
  if (bid_on_zstd_frames(bytes) == Confidence::No) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Certain, read_zstd(bytes, options.max_size)};
}

}  // namespace

constinit const Wrapper kZstd{
    .id = "zstd", .open = open_zstd, .magic = kZstdMagic, .bid_on_header = bid_on_zstd_frames};

}  // namespace save

#include "formats/wrappers/lz4.hpp"

#include <lz4.h>
#include <lz4frame.h>

#include <memory>
#include <new>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

constexpr std::string_view kLz4Magic = "\x04\x22\x4D\x18";

struct Lz4Frames {
  LZ4F_frameInfo_t settings{};  // The settings of the first frame.
  std::size_t status = 0;       // 0 at the end of a frame, or else an error or a hint for more.
  std::size_t read = 0;
  std::size_t size = 0;
  std::string content{};  // At most `keep` bytes.
};

Lz4Frames read_lz4_frames(std::string_view bytes, std::size_t keep, std::size_t max_size) {
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<LZ4F_dctx, LZ4F_errorCode_t (*)(LZ4F_dctx*)> closer(
      context, LZ4F_freeDecompressionContext);
  Lz4Frames out;
  out.read = bytes.size();
  out.status = LZ4F_getFrameInfo(context, &out.settings, bytes.data(), &out.read);
  std::string piece(std::size_t{1} << 16U, '\0');
  for (bool moves = true; moves && LZ4F_isError(out.status) == 0 && out.size <= max_size &&
                          (out.status != 0 || bytes.substr(out.read).starts_with(kLz4Magic));) {
    std::size_t taken = bytes.size() - out.read;
    std::size_t made = piece.size();
    out.status =
        LZ4F_decompress(context, piece.data(), &made, bytes.data() + out.read, &taken, nullptr);
    out.read += taken;
    out.size += made;
    out.content.append(piece, 0, out.size <= keep ? made : 0);
    moves = taken + made > 0;
  }
  return out;
}

Result<std::string> write_lz4_frame(const LZ4F_frameInfo_t& settings, std::string_view content) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo = settings;
  std::string frame(LZ4F_compressFrameBound(content.size(), &preferences), '\0');
  const std::size_t size =
      LZ4F_compressFrame(frame.data(), frame.size(), content.data(), content.size(), &preferences);
  // With room for the worst case, only an allocation can fail.
  if (LZ4F_isError(size) != 0) {
    throw std::bad_alloc();
  }
  frame.resize(size);
  return frame;
}

Result<UnwrappedLayer> open_lz4_frames(std::string_view bytes, std::size_t max_size) {
  // The content is only counted at first, so that a bomb takes no memory.
  Lz4Frames frames = read_lz4_frames(bytes, 0, max_size);
  if (frames.size > max_size) {
    return within("unpacked from LZ4", too_large(max_size));
  }
  // Zeros after a cut would be unpacked as if they were data.
  if (frames.status != 0) {
    bytes = bytes.substr(0, zero_tail(bytes));
  }
  frames = read_lz4_frames(bytes, max_size, max_size);
  if (LZ4F_isError(frames.status) != 0) {
    return Error{ErrorCode::Damaged,
                 fmt::format("offset {}: the LZ4 frame is damaged at or after here: {}",
                             frames.read, LZ4F_getErrorName(frames.status)),
                 {},
                 Position{frames.read, 0, 0}};
  }
  const auto wrap = [settings = frames.settings](std::string_view next) {
    return write_lz4_frame(settings, next);
  };
  UnwrappedLayer opened{{&kLz4, wrap}, std::move(frames.content)};
  if (frames.status != 0) {
    opened.note_cut(bytes.size(), "the LZ4 frame does not end");
  } else if (frames.read < bytes.size()) {
    opened.note_tail(frames.read, bytes.size());
    // A skippable frame is the game's own data, so only zeros are surely stray.
    opened.flaw = zero_tail(bytes) > frames.read ? UnwrappedLayer::Flaw::More : opened.flaw;
  }
  return opened;
}

Result<std::string> write_lz4_block(std::string_view content) {
  if (content.size() > LZ4_MAX_INPUT_SIZE) {
    return fail(ErrorCode::Limit, "it is too large for one LZ4 block");
  }
  const int size = static_cast<int>(content.size());
  std::string out;
  append_number(out, content.size(), 4);
  out.resize(4 + static_cast<std::size_t>(LZ4_compressBound(size)));
  out.resize(4 + static_cast<std::size_t>(LZ4_compress_default(content.data(), out.data() + 4, size,
                                                               LZ4_compressBound(size))));
  return out;
}

// It has no magic number, so its content must start like a save and have exactly the stated size.
std::optional<WrapperBid> open_lz4_block(std::string_view bytes, std::size_t max_size) {
  constexpr std::size_t kBestRatio = 255;
  constexpr std::size_t kHead = 256;
  ByteReader reader(bytes);
  const std::size_t size = reader.u32();
  const std::string_view block = reader.rest();
  if (size == 0 || size > kBestRatio * block.size() || size > LZ4_MAX_INPUT_SIZE ||
      block.size() > static_cast<std::size_t>(LZ4_compressBound(static_cast<int>(size)))) {
    return std::nullopt;
  }
  const int packed = static_cast<int>(block.size());
  std::string content(std::min(size, kHead), '\0');
  const int head = static_cast<int>(content.size());
  if (LZ4_decompress_safe_partial(block.data(), content.data(), packed, head, head) != head ||
      (size > kHead && !starts_like_content(content))) {
    return std::nullopt;
  }
  if (size > max_size) {
    return WrapperBid{Confidence::Likely, within("unpacked from LZ4", too_large(max_size))};
  }
  content.resize(size);
  if (LZ4_decompress_safe(block.data(), content.data(), packed, static_cast<int>(size)) !=
          static_cast<int>(size) ||
      content_confidence(content) < Confidence::Likely) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Complete,
                    UnwrappedLayer{{&kLz4, write_lz4_block}, std::move(content)}};
}

std::optional<WrapperBid> open_lz4(std::string_view bytes, const ReadOptions& options) {
  if (bytes.starts_with(kLz4Magic)) {
    return WrapperBid{Confidence::Certain, open_lz4_frames(bytes, options.max_size)};
  }
  return open_lz4_block(bytes, options.max_size);
}

}  // namespace

constinit const Wrapper kLz4{.id = "LZ4", .open = open_lz4, .magic = kLz4Magic};

}  // namespace save

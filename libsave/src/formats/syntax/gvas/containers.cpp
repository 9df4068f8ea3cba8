#include "formats/syntax/gvas/containers.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/gvas/cursor.hpp"
#include "formats/syntax/gvas/header.hpp"
#include "formats/wrappers/deflate.hpp"

namespace save::gvas {
namespace {

using Packer = std::function<Result<std::string>(std::string_view)>;

constexpr std::size_t kPalworldHeader = 12;
constexpr std::string_view kChunkTag{"\xC1\x83\x2A\x9E\0\0\0\0", 8};
// From Unreal 5.1, a byte that names the compressor follows.
constexpr std::string_view kNewChunkTag = "\xC1\x83\x2A\x9E\x22\x22\x22\x22";

Error oodle_at(std::size_t offset) {
  return damage_at_offset(
      offset,
      "it is an Unreal save compressed with Oodle, which is not read; unpack it with a tool that "
      "has Oodle",
      ErrorCode::Limit);
}

// `bytes` must be one whole zlib stream of `size` bytes of content.
Result<UnwrappedLayer> inflate_exactly(std::string_view bytes, std::size_t size,
                                       std::size_t offset) {
  std::optional<WrapperBid> bid = kZlib.open(bytes, {.max_size = size});
  if (!bid || !bid->opened || bid->opened->flaw != UnwrappedLayer::Flaw::None ||
      bid->opened->content.size() != size) {
    return damage_at_offset(offset, fmt::format("the zlib stream of this Unreal save is damaged or "
                                                "cut short: it does not give the {} bytes stated",
                                                size));
  }
  return std::move(bid->opened);
}

Confidence bid_on_palworld(std::string_view bytes) {
  const std::string_view mark = bytes.size() < kPalworldHeader ? "" : bytes.substr(8, 4);
  // Text may hold the same letters, but its first bytes are not two likely sizes.
  const bool matches = (mark == "PlZ1" || mark == "PlZ2" || mark == "PlM1") &&
                       std::ranges::any_of(bytes.substr(0, 8), [](char c) {
                         return static_cast<unsigned char>(c) < ' ' && !is_space(c);
                       });
  return matches ? Confidence::Likely : Confidence::No;
}

Result<UnwrappedLayer> unpack_palworld(std::string_view bytes, std::size_t max_size) {
  Cursor in(bytes);
  const std::size_t plain = in.u32();
  const std::size_t packed = in.u32();
  const std::string mark(in.take(4));
  if (mark == "PlM1") {
    return oodle_at(8);
  }
  if (std::max(plain, packed) > max_size) {
    return within("unpacked from PlZ", too_large(max_size));
  }
  // With two streams, the packed size is that of the inner one.
  UnwrappedLayer outer;
  if (mark == "PlZ2") {
    SAVE_TRY(opened, inflate_exactly(in.rest(), packed, kPalworldHeader));
    outer = std::move(opened);
  } else if (packed != in.left()) {
    return damage_at_offset(
        4, fmt::format("the PlZ header states {} packed bytes, but {} follow", packed, in.left()));
  }
  SAVE_TRY(inner,
           inflate_exactly(outer.layer.wrap ? outer.content : in.rest(), plain, kPalworldHeader));
  Packer wrap = [mark, first = inner.layer.wrap,
                 second = outer.layer.wrap](std::string_view content) -> Result<std::string> {
    SAVE_TRY(once, first(content));
    std::string out;
    append_number(out, content.size(), 4);
    append_number(out, once.size(), 4);
    SAVE_TRY(stream, second ? second(once) : Result<std::string>(once));
    return out + mark + stream;
  };
  return UnwrappedLayer{{&kPalworld, std::move(wrap)}, std::move(inner.content)};
}

struct ChunkFormat {
  Result<void> append_archive(std::string& out, std::string_view content) const {
    std::string table;
    std::string blocks;
    for (std::size_t at = 0; at < content.size(); at += block_size) {
      const std::string_view plain = content.substr(at, block_size);
      SAVE_TRY(packed, pack(plain));
      append_number(table, packed.size(), 8);
      append_number(table, plain.size(), 8);
      blocks += packed;
    }
    out += start;
    append_number(out, blocks.size(), 8);
    append_number(out, content.size(), 8);
    out.append(table).append(blocks);
    return {};
  }

  Result<std::string> operator()(std::string_view content) const {
    if (archives == 1 && first_size <= block_size && content.size() > block_size) {
      return fail(ErrorCode::Refused,
                  "the save would outgrow its one compressed block of {} bytes, and does not show "
                  "how the game stores a second",
                  block_size);
    }
    const std::size_t step = archives == 1 ? content.size() : first_size;
    std::string out;
    for (std::size_t at = 0; at < content.size(); at += step) {
      SAVE_CHECK(append_archive(out, content.substr(at, step)));
    }
    return out;
  }

  std::string start{};  // The tag, the compressor and the size of a block.
  std::size_t block_size = 0;
  std::size_t archives = 0;
  std::size_t first_size = 0;  // The size of the first archive's content.
  Packer pack{};
};

struct Block {
  std::string_view packed;
  std::size_t size;
  std::size_t offset;  // The offset of its archive.
};

// Appends the blocks of one archive to `all`, and subtracts the size of its content from `room`.
Result<void> list_blocks(Cursor& in, std::size_t offset, std::size_t max_size, std::size_t& room,
                         ChunkFormat& format, std::vector<Block>& all) {
  constexpr std::uint64_t kOodle = 2;
  constexpr std::uint64_t kZlibCompressor = 3;
  const auto damaged = [&] {
    return damage_at_offset(offset,
                            "a compressed chunk of this Unreal save is damaged or cut short");
  };
  const char* begin = in.at();
  const std::uint64_t compressor = in.take(8) == kNewChunkTag ? in.number(1) : kZlibCompressor;
  if (in.ok() && compressor != kZlibCompressor) {
    return compressor == kOodle
               ? oodle_at(offset + 8)
               : damage_at_offset(offset + 8, "its chunks use a compressor that is not read",
                                  ErrorCode::Limit);
  }
  const std::size_t block_size = in.number(8);
  const std::string_view start = in.since(begin);
  const std::size_t packed = in.number(8);
  std::size_t left = in.number(8);
  if (format.archives++ == 0) {
    format = {std::string(start), block_size, 1, left};
  }
  if (!in.ok() || start != format.start || block_size == 0 || left == 0) {
    return damaged();
  }
  if (left > room) {
    return within("unpacked from Unreal's chunks", too_large(max_size));
  }
  room -= left;
  Cursor table(in.take(16 * ((left - 1) / block_size + 1)));
  Cursor blocks(in.take(packed));
  while (left > 0) {
    const std::string_view block = blocks.take(table.number(8));
    const std::size_t size = table.number(8);
    if (!in.ok() || !blocks.ok() || size != std::min(left, block_size)) {
      return damaged();
    }
    if (block.starts_with('\x8C')) {
      return oodle_at(offset);
    }
    all.push_back({block, size, offset});
    left -= size;
  }
  return blocks.left() == 0 ? Result<void>() : damaged();
}

Result<UnwrappedLayer> unpack_chunks(std::string_view bytes, std::size_t max_size) {
  ChunkFormat format;
  std::vector<Block> blocks;
  // All sizes are summed before anything is unpacked, so that a bomb takes no memory.
  std::size_t room = max_size;
  for (Cursor in(bytes); in.left() > 0;) {
    SAVE_CHECK(list_blocks(in, bytes.size() - in.left(), max_size, room, format, blocks));
  }
  constexpr std::size_t kBestZlibRatio = 1032;
  std::string content;
  content.reserve(std::min(max_size - room, kBestZlibRatio * bytes.size()));
  for (const Block& block : blocks) {
    SAVE_TRY(opened, inflate_exactly(block.packed, block.size, block.offset));
    content += opened.content;
    format.pack = std::move(opened.layer.wrap);
  }
  return UnwrappedLayer{{&kChunks, std::move(format)}, std::move(content)};
}

Confidence bid_on_chunks(std::string_view bytes) {
  return bytes.starts_with(kChunkTag) || bytes.starts_with(kNewChunkTag) ? Confidence::Certain
                                                                         : Confidence::No;
}

std::optional<WrapperBid> open_palworld(std::string_view bytes, const ReadOptions& options) {
  if (bid_on_palworld(bytes) == Confidence::No) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Certain, unpack_palworld(bytes, options.max_size)};
}

std::optional<WrapperBid> open_chunks(std::string_view bytes, const ReadOptions& options) {
  if (bid_on_chunks(bytes) == Confidence::No) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Certain, unpack_chunks(bytes, options.max_size)};
}

}  // namespace

constinit const Wrapper kPalworld{
    .id = "PlZ", .open = open_palworld, .bid_on_header = bid_on_palworld};
constinit const Wrapper kChunks{
    .id = "Unreal chunks", .open = open_chunks, .bid_on_header = bid_on_chunks};

}  // namespace save::gvas

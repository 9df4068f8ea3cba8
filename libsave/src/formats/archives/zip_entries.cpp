#include "formats/archives/zip_entries.hpp"

#include <zlib.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "os/memory.hpp"

namespace save::zip {
namespace {

// zlib takes a whole entry in one call, and counts its bytes in 32 bits.
constexpr std::size_t kLargestEntry = std::size_t{std::numeric_limits<uInt>::max()} / 8 * 7;

Error too_large_to_pack() {
  return fail(ErrorCode::Limit, "it is over the limit of 3.5 GiB for a zip or a tree");
}

void connect(z_stream& stream, std::string_view in, char* out, std::size_t room) {
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = static_cast<uInt>(in.size());
  stream.next_out = reinterpret_cast<Bytef*>(out);
  stream.avail_out = static_cast<uInt>(room);
}

// None unless all of `packed` is one stream of exactly `size` bytes.
std::optional<Bytes> inflate_exactly(std::string_view packed, std::size_t size) {
  const std::shared_ptr<char> buffer = os::new_buffer(size + 1);
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
    throw std::bad_alloc();
  }
  connect(stream, packed, buffer.get(), size + 1);
  const bool is_whole =
      inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0 && stream.avail_out == 1;
  inflateEnd(&stream);
  return is_whole ? std::optional(Bytes(buffer, {buffer.get(), size})) : std::nullopt;
}

Result<Bytes> packed_with(std::uint64_t method, const Bytes& content) {
  if (content.size() > kLargestEntry) {
    return too_large_to_pack();
  }
  if (method == kStored) {
    return content;
  }
  std::string packed(compressBound(static_cast<uLong>(content.size())), '\0');
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  connect(stream, content.view(), packed.data(), packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return Bytes(std::move(packed));
}

void append_numbers(std::string& out, std::size_t size,
                    std::initializer_list<std::uint64_t> values) {
  for (const std::uint64_t value : values) {
    append_number(out, value, size);
  }
}

// A count past 65,534 needs the Zip64 records.
void append_end(std::string& out, std::size_t count, std::size_t begin, std::string_view comment) {
  constexpr std::size_t kMostCounted = 0xFFFF;
  const std::size_t end = out.size();
  if (count >= kMostCounted) {
    out += kEnd64Magic;
    append_number(out, 44, 8);  // The size of the rest of the record.
    append_numbers(out, 2, {45, 45, 0, 0, 0, 0});
    append_numbers(out, 8, {count, count, end - begin, begin});
    out += kLocatorMagic;
    append_numbers(out, 4, {0, end, 0, 1});
  }
  out += kEndMagic;
  append_numbers(out, 2, {0, 0, std::min(count, kMostCounted), std::min(count, kMostCounted)});
  append_numbers(out, 4, {end - begin, begin});
  append_number(out, comment.size(), 2);
  out += comment;
}

}  // namespace

Result<Bytes> unpack(const Bytes& archive, const Entry& entry) {
  const std::size_t size = entry.measures.size.value;
  const std::string_view packed =
      archive.view().substr(entry.data, entry.measures.packed_size.value);
  if (std::max(size, packed.size()) > kLargestEntry) {
    return too_large_to_pack();
  }
  const std::optional<Bytes> content = entry.method == kStored || packed.empty()
                                           ? archive.share(packed)
                                           : inflate_exactly(packed, size);
  if (!content || content->size() != size || crc_of(content->view()) != entry.measures.crc.value) {
    return Error{ErrorCode::Damaged,
                 fmt::format("offset {}: the entry \"{}\" is damaged: it does not unpack to the "
                             "size and checksum that the zip gives",
                             entry.data, entry.name),
                 {},
                 Position{entry.data, 0, 0}};
  }
  return *content;
}

Result<Bytes> with_entries(std::string_view archive, const Directory& directory,
                           const std::map<std::size_t, Bytes>& contents) {
  std::string patched(archive);
  const auto put = [&](const Field& field, std::uint64_t value) {
    std::string number;
    append_number(number, value, field.size);
    patched.replace(field.at, field.size, number);
  };
  std::vector<std::pair<const Entry*, Bytes>> replaced;
  std::uint64_t growth = 0;  // It wraps around if the archive shrinks.
  for (std::size_t i = 0; i < directory.entries.size(); ++i) {
    const Entry& entry = directory.entries[i];
    put(entry.offset, entry.offset.value + growth);
    const auto content = contents.find(i);
    if (content == contents.end()) {
      continue;
    }
    SAVE_TRY(packed, packed_with(entry.method, content->second));
    const std::uint32_t crc = crc_of(content->second.view());
    std::vector<Measures> places = entry.copies;
    places.push_back(entry.measures);
    for (const Measures& place : places) {
      put(place.crc, crc);
      put(place.packed_size, packed.size());
      put(place.size, content->second.size());
    }
    growth += packed.size() - entry.measures.packed_size.value;
    replaced.emplace_back(&entry, std::move(packed));
  }
  for (const Field& offset : directory.offsets) {
    put(offset, offset.value + growth);
  }
  if (archive.size() + growth > kLargestEntry) {
    return too_large_to_pack();
  }
  std::string out;
  out.reserve(archive.size() + growth);
  std::size_t copied = 0;
  for (const auto& [entry, packed] : replaced) {
    out.append(patched, copied, entry->data - copied).append(packed.view());
    copied = entry->data + entry->measures.packed_size.value;
  }
  out.append(patched, copied);
  return Bytes(std::move(out));
}

Result<Bytes> new_archive(std::span<const NewEntry> entries, std::uint64_t method,
                          std::string_view comment) {
  constexpr std::uint64_t kVersion = 20;
  constexpr std::uint64_t kMadeOnUnix = 0x300;
  constexpr std::uint64_t kFirstDay = 0x21;  // 1 January 1980, where a zip's dates start.
  constexpr std::uint64_t kFileMode = 0100644;
  constexpr std::uint64_t kFolderMode = 040755;
  std::string out;
  std::string central;
  for (const auto& [name, content] : entries) {
    const std::uint64_t used = content.empty() ? kStored : method;
    SAVE_TRY(packed, packed_with(used, content));
    if (name.size() > 0xFFFF) {
      return fail(ErrorCode::Limit, "a file's path is over the limit of 65,535 bytes");
    }
    std::string shared;  // What the local and the central header both say.
    append_numbers(shared, 2, {kVersion, is_utf8(name) ? kUtf8Flag : 0, used, 0, kFirstDay});
    append_numbers(shared, 4, {crc_of(content.view()), packed.size(), content.size()});
    append_numbers(shared, 2, {name.size(), 0});
    central += kCentralMagic;
    append_number(central, kMadeOnUnix | kVersion, 2);
    central += shared;
    append_numbers(central, 2, {0, 0, 0, 0, name.ends_with('/') ? kFolderMode : kFileMode});
    append_number(central, out.size(), 4);
    central += name;
    out.append(kLocalMagic).append(shared).append(name).append(packed.view());
    if (out.size() + central.size() > kLargestEntry) {
      return too_large_to_pack();
    }
  }
  const std::size_t begin = out.size();
  append_end(out.append(central), entries.size(), begin, comment);
  return Bytes(std::move(out));
}

}  // namespace save::zip

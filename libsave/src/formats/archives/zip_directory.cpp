#include "formats/archives/zip_directory.hpp"

#include <zlib.h>

#include <algorithm>
#include <optional>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "formats/archives/limits.hpp"
#include "formats/damage/offset.hpp"

namespace save::zip {
namespace {

constexpr std::uint64_t kEncryptedFlag = 1;
constexpr std::uint64_t kDescriptorFlag = 8;
constexpr std::uint64_t kZip64Extra = 1;
constexpr std::uint64_t kUnicodePathExtra = 0x7075;

Error damaged_entry(std::size_t at, const Entry& entry, std::string_view problem) {
  return damage_at_offset(at, fmt::format("the entry \"{}\" {}", entry.name, problem));
}

// Reads a part of the archive, and records each number's offset in the whole archive.
class Cursor : public ByteReader {
 public:
  Cursor(std::string_view whole, std::string_view part) : ByteReader(part), whole_(whole) {}
  Cursor(std::string_view whole, std::uint64_t from)
      : Cursor(whole, whole.substr(std::min<std::size_t>(from, whole.size()))) {}

  std::size_t at() const { return static_cast<std::size_t>(rest().data() - whole_.data()); }
  Field field(std::size_t size) { return {at(), size, number(size)}; }
  Measures measures(std::size_t width = 4) { return {field(4), field(width), field(width)}; }

 private:
  std::string_view whole_;
};

std::optional<std::string_view> extra_field(std::string_view extras, std::uint64_t id) {
  for (ByteReader reader(extras); !reader.rest().empty();) {
    const bool is_wanted = reader.number(2) == id;
    const std::string_view content = reader.take(reader.number(2));
    if (is_wanted && !reader.overran()) {
      return content;
    }
  }
  return std::nullopt;
}

struct End {
  std::size_t begin = 0;  // The offset of the central directory.
  std::size_t size = 0;
  std::uint64_t count = 0;
  bool is_split = false;
  std::vector<Field> offsets{};
  std::string_view comment{};
  std::string_view tail{};
};

// None unless an end record starts at `at`, right after the directory that it describes.
std::optional<End> end_at(std::string_view bytes, std::size_t at) {
  constexpr std::size_t kLocatorSize = 20;
  Cursor record(bytes, at + kEndMagic.size());
  End end{.is_split = record.u32() != 0};
  record.take(2);
  end.count = record.number(2);
  end.size = record.u32();
  const Field begin = record.field(4);
  end.begin = begin.value;
  end.comment = record.take(record.number(2));
  end.tail = record.rest();
  if (begin.value != kInZip64) {
    end.offsets.push_back(begin);
  }
  std::size_t stop = at;
  if (at >= kLocatorSize && end.begin + end.size != at &&
      bytes.substr(at - kLocatorSize).starts_with(kLocatorMagic)) {
    end.offsets.push_back(Cursor(bytes, at - kLocatorSize + 8).field(8));
    stop = end.offsets.back().value;
    Cursor wide(bytes.substr(0, at - kLocatorSize), stop);
    const bool has_magic = wide.take(4) == kEnd64Magic;
    wide.take(12);
    end.is_split = wide.number(8) != 0;
    wide.take(8);
    end.count = wide.number(8);
    end.size = wide.number(8);
    end.offsets.push_back(wide.field(8));
    end.begin = end.offsets.back().value;
    if (!has_magic || wide.overran() || (begin.value != kInZip64 && begin.value != end.begin)) {
      return std::nullopt;
    }
  }
  const bool is_consistent = !record.overran() && end.begin <= stop && end.size == stop - end.begin;
  return is_consistent ? std::optional(end) : std::nullopt;
}

Result<End> find_end(std::string_view bytes) {
  constexpr std::size_t kFarthest = 22 + 0xFFFF;  // The record, and the longest comment.
  const std::size_t from = bytes.size() - std::min(bytes.size(), kFarthest);
  std::string_view rest = bytes.substr(from);
  for (std::size_t at = rest.rfind(kEndMagic); at != std::string_view::npos;
       at = rest.rfind(kEndMagic)) {
    if (const std::optional<End> end = end_at(bytes, from + at)) {
      if (end->is_split) {
        return damage_at_offset(from + at, "the zip is split into several files; join them first");
      }
      return *end;
    }
    rest = rest.substr(0, at);
  }
  return damage_at_offset(
      bytes.size(), "the zip does not end with its list of entries, so it is cut short or damaged");
}

Result<Entry> read_central_header(std::string_view bytes, Cursor& header) {
  const std::size_t start = header.at();
  const bool has_magic = header.take(4) == kCentralMagic;
  Entry entry;
  header.take(4);
  entry.flags = header.number(2);
  entry.method = header.number(2);
  header.take(4);
  entry.measures = header.measures();
  const std::size_t name_size = header.number(2);
  const std::size_t extras_size = header.number(2);
  const std::size_t comment_size = header.number(2);
  header.take(4);
  // The top four bits of the attributes are the type in a Unix mode.
  const std::uint32_t type = header.u32() >> 28U;
  entry.is_special = type == 0xA || type == 0xC || type == 1 || type == 2 || type == 6;
  entry.offset = header.field(4);
  entry.name = header.take(name_size);
  const std::string_view extras = header.take(extras_size);
  entry.comment = header.take(comment_size);
  Cursor wide(bytes, extra_field(extras, kZip64Extra).value_or(extras.substr(0, 0)));
  for (Field* field : {&entry.measures.size, &entry.measures.packed_size, &entry.offset}) {
    *field = field->value == kInZip64 ? wide.field(8) : *field;
  }
  if (!has_magic || header.overran() || wide.overran()) {
    return damage_at_offset(start, "the zip's list of entries is damaged");
  }
  ByteReader unicode(extra_field(extras, kUnicodePathExtra).value_or(""));
  if (unicode.number(1) == 1 && unicode.u32() == crc_of(entry.name)) {
    entry.unicode_name = unicode.rest();
  }
  if ((entry.flags & kEncryptedFlag) != 0) {
    return damaged_entry(start, entry, "is encrypted; unpack the zip with its password first");
  }
  if (entry.method != kStored && entry.method != kDeflated) {
    return damaged_entry(
        start, entry,
        fmt::format("is packed with method {}, and only stored and deflated entries are "
                    "read; unpack the zip first",
                    entry.method));
  }
  return entry;
}

bool agree(const Measures& copy, const Measures& central) {
  const auto same = [&](Field Measures::* field) {
    return (copy.*field).size == 0 || (copy.*field).value == (central.*field).value;
  };
  return same(&Measures::crc) && same(&Measures::packed_size) && same(&Measures::size);
}

// The descriptor's magic number is optional, and nothing says for certain how wide its sizes are.
bool read_descriptor(std::string_view bytes, bool likely_wide, Entry& entry) {
  for (const bool wide : {likely_wide, !likely_wide}) {
    for (const bool has_magic : {true, false}) {
      Cursor descriptor(bytes, entry.end);
      const bool starts = !has_magic || descriptor.take(4) == "PK\7\10";
      const Measures copy = descriptor.measures(wide ? 8 : 4);
      if (starts && !descriptor.overran() && agree(copy, entry.measures)) {
        entry.copies.push_back(copy);
        entry.end = descriptor.at();
        return true;
      }
    }
  }
  return false;
}

// `bytes` ends where the directory starts.
Result<void> read_local_header(std::string_view bytes, Entry& entry) {
  Cursor header(bytes, entry.offset.value);
  const std::size_t start = header.at();
  const bool has_magic = header.take(4) == kLocalMagic;
  header.take(2);
  const std::uint64_t flags = header.number(2);
  const std::uint64_t method = header.number(2);
  header.take(4);
  entry.copies.push_back(header.measures());
  const std::size_t name_size = header.number(2);
  const std::size_t extras_size = header.number(2);
  const std::string_view name = header.take(name_size);
  const std::optional<std::string_view> wide = extra_field(header.take(extras_size), kZip64Extra);
  if (wide && wide->size() >= 16) {
    Cursor sizes(bytes, *wide);
    const Field size = sizes.field(8);
    entry.copies.push_back({.packed_size = sizes.field(8), .size = size});
  }
  // A writer that cannot seek leaves these fields zero, and gives them in the descriptor.
  const bool has_descriptor = (flags & kDescriptorFlag) != 0;
  for (Measures& copy : entry.copies) {
    for (Field* field : {&copy.crc, &copy.packed_size, &copy.size}) {
      const bool is_elsewhere = (has_descriptor && field->value == 0) ||
                                (wide && field != &copy.crc && field->value == kInZip64);
      *field = is_elsewhere ? Field() : *field;
    }
  }
  entry.data = header.at();
  header.take(entry.measures.packed_size.value);
  entry.end = header.at();
  const auto slashed = [](char c) { return c == '\\' ? '/' : c; };
  if (!has_magic || header.overran() || method != entry.method || (flags & kEncryptedFlag) != 0 ||
      !std::ranges::equal(name, entry.name, {}, slashed, slashed) ||
      !std::ranges::all_of(entry.copies, [&](auto& copy) { return agree(copy, entry.measures); }) ||
      (has_descriptor && !read_descriptor(bytes, wide.has_value(), entry))) {
    return damaged_entry(start, entry, "does not match the zip's list of entries");
  }
  return {};
}

}  // namespace

Result<Directory> read_directory(std::string_view bytes) {
  SAVE_TRY(end, find_end(bytes));
  Directory directory{{}, end.offsets, end.comment, {}};
  EntryCounter counter;
  for (Cursor headers(bytes, bytes.substr(end.begin, end.size)); !headers.rest().empty();) {
    SAVE_TRY(entry, read_central_header(bytes, headers));
    SAVE_CHECK(counter.add(entry.name.ends_with('/') || entry.name.ends_with('\\')));
    directory.entries.push_back(std::move(entry));
  }
  // Writers without Zip64 let the count wrap around.
  if ((directory.entries.size() - end.count) % 0x10000 != 0) {
    return damage_at_offset(
        end.begin, fmt::format("the zip says that it has {} entries, but lists {}", end.count,
                               directory.entries.size()));
  }
  std::ranges::sort(directory.entries, {}, [](const Entry& entry) { return entry.offset.value; });
  std::size_t reached = 0;
  for (Entry& entry : directory.entries) {
    if (entry.offset.value < reached) {
      return damaged_entry(entry.offset.value, entry, "shares its bytes with another");
    }
    SAVE_CHECK(read_local_header(bytes.substr(0, end.begin), entry));
    directory.unclaimed += bytes.substr(reached, entry.offset.value - reached);
    reached = entry.end;
  }
  directory.unclaimed.append(bytes.substr(reached, end.begin - reached)).append(end.tail);
  return directory;
}

std::uint32_t crc_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace save::zip

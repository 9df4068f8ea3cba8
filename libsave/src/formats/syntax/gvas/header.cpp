#include "formats/syntax/gvas/header.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/gvas/tags.hpp"

namespace save::gvas {
namespace {

constexpr std::size_t kLongestOwnHeader = 256;
constexpr std::uint32_t kNewestSaveVersion = 3;

bool starts_properties(std::string_view bytes, Dialect dialect) {
  Cursor in(bytes);
  Tag tag;
  return bytes.starts_with(kEndOfTags) || read_tag(in, dialect, tag);
}

// Returns the size of a header that a game has put before the properties. A damaged tag must not be
// mistaken for one, so it cannot start with two strings or contain a type's name.
std::optional<std::size_t> own_header_size(std::string_view bytes, std::size_t control,
                                           Dialect dialect) {
  Cursor in(bytes);
  in.take(control);
  if (!in.text().data.empty() && in.text().data.size() > 3 && in.ok()) {
    return std::nullopt;
  }
  const std::size_t limit = std::min(bytes.substr(0, kLongestOwnHeader).find("Property"),
                                     std::min(bytes.size(), kLongestOwnHeader));
  for (std::size_t size = 1; size < limit; ++size) {
    if (starts_properties(bytes.substr(size), dialect)) {
      return size;
    }
  }
  return std::nullopt;
}

// A length counts from its own end, as 4 or 8 bytes, or from the start of a part of the save.
void find_lengths(std::string_view bytes, std::size_t begin, std::size_t end, Header& header) {
  for (std::size_t at = begin; at + 4 <= end; ++at) {
    const std::size_t from = bytes.size() - Cursor(bytes.substr(at)).u32();
    const bool is_wide = at + 8 <= end && Cursor(bytes.substr(at + 4)).u32() == 0;
    if (from == at + 4 || (is_wide && from == at + 8) || from == 0 || from == header.magic ||
        from == header.size) {
      header.lengths.push_back(at);
      at += 3;
    }
  }
}

}  // namespace

std::size_t find_magic(std::string_view bytes) {
  const std::size_t at = bytes.substr(0, kLongestOwnHeader).find("GVAS");
  if (at == 0 || at == std::string_view::npos) {
    return at;
  }
  const std::uint32_t version = Cursor(bytes.substr(at + 4)).u32();
  return version >= 1 && version <= kNewestSaveVersion ? at : std::string_view::npos;
}

Result<Header> read_header(std::string_view bytes) {
  constexpr std::uint32_t kOldestPackage = 503;
  constexpr std::uint32_t kFirstWithControlByte = 1011;
  constexpr std::size_t kCustomVersionSize = 20;
  Header header{.magic = find_magic(bytes)};
  if (header.magic == std::string_view::npos) {
    return damage_at_offset(0, "expected the bytes GVAS that start an Unreal save");
  }
  Cursor in(bytes.substr(header.magic));
  const char* start = in.at();
  in.take(4);
  const std::uint32_t version = in.u32();
  const std::uint32_t package = in.u32();
  if (in.ok() && (version == 0 || version > kNewestSaveVersion || package < kOldestPackage)) {
    return damage_at_offset(header.magic + 4,
                            fmt::format("it is an Unreal save of version {} with packages of "
                                        "version {}, which is not read",
                                        version, package),
                            ErrorCode::Limit);
  }
  header.dialect.ue5_version = version >= 3 ? in.u32() : 0;
  for (const char* separator : {"", ".", "."}) {
    header.engine += separator + std::to_string(in.number(2));
  }
  in.u32();
  in.text();
  if (version >= 2) {
    in.u32();
    in.take(kCustomVersionSize * in.u32());
  }
  header.versions = in.since(start);
  start = in.at();
  std::string buffer;
  header.class_name = in.text().decoded(buffer);
  header.class_bytes = in.since(start);
  const std::size_t control = header.dialect.ue5_version >= kFirstWithControlByte ? 1 : 0;
  if (!in.ok() || in.left() < control) {
    return damage_at_offset(header.magic, "the header of this Unreal save is damaged or cut short");
  }
  header.engine_end = bytes.size() - in.left();
  header.size = header.engine_end + control;
  if (!starts_properties(bytes.substr(header.size), header.dialect)) {
    header.size =
        header.engine_end + own_header_size(in.rest(), control, header.dialect).value_or(control);
  }
  find_lengths(bytes, 0, header.magic, header);
  find_lengths(bytes, header.engine_end, header.size, header);
  return header;
}

}  // namespace save::gvas

#include "formats/syntax/prefs/plist_objects.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "formats/syntax/big_endian.hpp"

namespace save::prefs {
namespace {

using PlistType = PlistObject::Type;

constexpr std::string_view kPlistMagic = "bplist00";
constexpr std::size_t kPlistTrailerSize = 32;
constexpr std::size_t kPlistLongCount = 0xF;  // In a first byte: the count follows as an integer.

Error damaged_plist(std::size_t offset, std::string_view problem) {
  return {ErrorCode::Damaged,
          fmt::format("offset {}: the binary plist is damaged or cut short: {}", offset, problem),
          {},
          Position{offset, 0, 0}};
}

// 1, 2, 4 or 8.
std::size_t bytes_to_hold(std::uint64_t number) {
  return std::bit_ceil((static_cast<std::size_t>(std::bit_width(number)) + 7) / 8);
}

std::optional<std::size_t> fixed_body_size(PlistType type, std::size_t low) {
  switch (type) {
    case PlistType::Simple:
      return low == 0 || low == 8 || low == 9 ? std::optional<std::size_t>(0) : std::nullopt;
    case PlistType::Integer: return low <= 4 ? std::optional(std::size_t{1} << low) : std::nullopt;
    case PlistType::Real:
      return low == 2 || low == 3 ? std::optional(std::size_t{1} << low) : std::nullopt;
    case PlistType::Date: return low == 3 ? std::optional<std::size_t>(8) : std::nullopt;
    case PlistType::Uid: return low < 8 ? std::optional(low + 1) : std::nullopt;
    default: return std::nullopt;
  }
}

// Takes one object from `in`. None if it is malformed.
std::optional<PlistObject> take_plist_object(ByteReader& in, std::size_t reference_size) {
  PlistObject object{std::string(in.take(1))};
  if (in.overran()) {
    return std::nullopt;
  }
  const PlistType type = object.type();
  std::uint64_t count = static_cast<unsigned char>(object.head[0]) & 0xFU;
  if (const auto size = fixed_body_size(type, count)) {
    object.body = in.take(*size);
    return in.overran() ? std::nullopt : std::optional(std::move(object));
  }
  const bool has_children =
      type == PlistType::Array || type == PlistType::Set || type == PlistType::Dictionary;
  if (!has_children && type != PlistType::Data && type != PlistType::Ascii &&
      type != PlistType::Utf16) {
    return std::nullopt;
  }
  if (count == kPlistLongCount) {
    const std::uint64_t marker = in.number(1);
    if (marker < 0x10 || marker > 0x13) {
      return std::nullopt;
    }
    const std::string_view digits = in.take(std::size_t{1} << (marker & 3U));
    object.head.append(1, static_cast<char>(marker)).append(digits);
    count = from_big_endian(digits);
  }
  const std::size_t unit = (type == PlistType::Utf16 || type == PlistType::Dictionary ? 2U : 1U) *
                           (has_children ? reference_size : 1);
  if (in.overran() || count > in.rest().size() / unit) {
    return std::nullopt;
  }
  const std::string_view body = in.take(count * unit);
  if (!has_children) {
    object.body = body;
  }
  for (std::size_t at = 0; has_children && at < body.size(); at += reference_size) {
    object.children.push_back(from_big_endian(body.substr(at, reference_size)));
  }
  return object;
}

}  // namespace

// Only an integer of 8 bytes or more has a sign.
PlistObject plist_integer(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  const std::size_t size = bytes_to_hold(bits);
  return {plist_head(PlistType::Integer, static_cast<std::size_t>(std::countr_zero(size))),
          to_big_endian(bits, size)};
}

std::string plist_head(PlistType type, std::size_t count) {
  std::string head(1, static_cast<char>(static_cast<std::size_t>(type) << 4U |
                                        std::min(count, kPlistLongCount)));
  if (count >= kPlistLongCount) {
    const PlistObject length = plist_integer(static_cast<std::int64_t>(count));
    head += length.head + length.body;
  }
  return head;
}

Result<PlistObjects> PlistObjects::read(std::string_view bytes) {
  if (bytes.size() < kPlistMagic.size() + kPlistTrailerSize) {
    return damaged_plist(bytes.size(), "it has no trailer");
  }
  const std::size_t trailer = bytes.size() - kPlistTrailerSize;
  ByteReader fields(bytes.substr(trailer));
  const std::string_view reserved = fields.take(6);
  const std::size_t offset_size = fields.number(1);
  const std::size_t reference_size = fields.number(1);
  const std::uint64_t count = from_big_endian(fields.take(8));
  const std::uint64_t top = from_big_endian(fields.take(8));
  const std::uint64_t table = from_big_endian(fields.take(8));
  if (std::min(offset_size, reference_size) < 1 || std::max(offset_size, reference_size) > 8 ||
      table < kPlistMagic.size() || table > trailer || count > (trailer - table) / offset_size ||
      top >= count) {
    return damaged_plist(trailer, "its trailer does not fit the file");
  }
  PlistObjects plist{std::vector<PlistObject>(count), top, std::string(reserved)};
  // Where each object in use starts and ends, between the header and the table.
  std::map<std::size_t, std::size_t> spans{
      {0, kPlistMagic.size()}, {table, table + count * offset_size}, {trailer, bytes.size()}};
  for (std::vector<std::size_t> waiting{top}; !waiting.empty();) {
    const std::size_t index = waiting.back();
    waiting.pop_back();
    if (!plist.objects[index].head.empty()) {
      continue;
    }
    const std::size_t begin =
        std::min(table, from_big_endian(bytes.substr(table + index * offset_size, offset_size)));
    const auto next = spans.upper_bound(begin);
    ByteReader in(bytes.substr(begin, next->first - begin));
    std::optional<PlistObject> object =
        std::prev(next)->second > begin ? std::nullopt : take_plist_object(in, reference_size);
    if (!object ||
        std::ranges::any_of(object->children, [&](std::size_t child) { return child >= count; })) {
      return damaged_plist(begin, fmt::format("object {} cannot be read", index));
    }
    spans.emplace(begin, next->first - in.rest().size());
    waiting.insert(waiting.end(), object->children.begin(), object->children.end());
    plist.objects[index] = std::move(*object);
  }
  std::size_t covered = 0;
  for (const auto& [begin, end] : spans) {
    plist.unused += bytes.substr(covered, begin - covered);
    covered = end;
  }
  return plist;
}

std::string PlistObjects::write() const {
  // The new number of each reachable object, by its index.
  std::map<std::size_t, std::size_t> numbers;
  for (std::vector<std::size_t> waiting{top}; !waiting.empty();) {
    const std::size_t index = waiting.back();
    waiting.pop_back();
    if (numbers.emplace(index, 0).second) {
      waiting.insert(waiting.end(), objects[index].children.begin(), objects[index].children.end());
    }
  }
  std::size_t count = 0;
  for (auto& [index, number] : numbers) {
    number = count++;
  }
  const std::size_t reference_size = bytes_to_hold(count);
  std::string bytes(kPlistMagic);
  std::vector<std::size_t> offsets;
  offsets.reserve(count);
  for (const auto& [index, number] : numbers) {
    offsets.push_back(bytes.size());
    bytes.append(objects[index].head).append(objects[index].body);
    for (const std::size_t child : objects[index].children) {
      bytes += to_big_endian(numbers.at(child), reference_size);
    }
  }
  bytes += unused;
  const std::size_t table = bytes.size();
  const std::size_t offset_size = bytes_to_hold(table);
  for (const std::size_t offset : offsets) {
    bytes += to_big_endian(offset, offset_size);
  }
  bytes += reserved;
  return bytes + to_big_endian(offset_size, 1) + to_big_endian(reference_size, 1) +
         to_big_endian(count, 8) + to_big_endian(numbers.at(top), 8) + to_big_endian(table, 8);
}

}  // namespace save::prefs

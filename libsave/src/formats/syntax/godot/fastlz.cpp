// Each instruction starts with a byte. Below 32, it is one less than the number of literals that
// follow. Otherwise its top three bits start the length of a match, and the rest its distance.
// The top bits of the very first byte give the level instead.
#include "formats/syntax/godot/fastlz.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/binary.hpp"

namespace save::godot {
namespace {

constexpr std::size_t kMostLiterals = 32;
constexpr std::size_t kLongMatch = 7;
constexpr std::size_t kFarDistance = 8191;

void append_literals(std::string& out, std::string_view literals) {
  for (std::size_t at = 0; at < literals.size(); at += kMostLiterals) {
    const std::string_view run = literals.substr(at, kMostLiterals);
    out += static_cast<char>(run.size() - 1);
    out += run;
  }
}

}  // namespace

std::optional<std::string> fastlz_unpack(std::string_view packed, std::size_t size) {
  ByteReader in(packed);
  const std::size_t level = ByteReader(packed).number(1) / 32 + 1;
  std::string out;
  while (level <= 2 && !in.rest().empty()) {
    const std::size_t code = in.number(1) % (out.empty() ? 32 : 256);
    if (code < kMostLiterals) {
      out += in.take(code + 1);
      continue;
    }
    std::size_t length = code / 32 + 2;
    for (bool goes_on = code / 32 == kLongMatch; goes_on;) {
      const std::size_t more = in.number(1);
      length += more;
      goes_on = level == 2 && more == 255;
    }
    std::size_t distance = code % 32 * 256 + in.number(1);
    if (level == 2 && distance == kFarDistance) {
      distance += in.number(1) * 256;
      distance += in.number(1);
    }
    if (distance >= out.size() || out.size() + length > size) {
      return std::nullopt;
    }
    for (; length > 0; --length) {
      out += out[out.size() - distance - 1];
    }
  }
  return in.overran() || out.size() != size ? std::nullopt : std::optional(std::move(out));
}

std::string fastlz_pack(std::string_view plain) {
  constexpr std::size_t kLongest = kLongMatch + 255 + 2;
  constexpr std::size_t kLastLiterals = 4;  // The library's own streams also end with literals.
  constexpr unsigned kHashBits = 12;
  std::vector<std::size_t> last_seen(std::size_t{1} << kHashBits);
  std::string out;
  std::size_t written = 0;
  for (std::size_t at = 1; at + 3 + kLastLiterals <= plain.size();) {
    const auto start = static_cast<std::uint32_t>(ByteReader(plain.substr(at)).number(3));
    const std::size_t from = std::exchange(last_seen[start * 2654435769U >> (32 - kHashBits)], at);
    const std::size_t most = std::min(kLongest, plain.size() - kLastLiterals - at);
    std::size_t length = 0;
    while (length < most && plain[from + length] == plain[at + length]) {
      ++length;
    }
    const std::size_t distance = at - from - 1;
    if (length < 3 || distance >= kFarDistance) {
      ++at;
      continue;
    }
    append_literals(out, plain.substr(written, at - written));
    out += static_cast<char>(std::min(length - 2, kLongMatch) * 32 + distance / 256);
    if (length - 2 >= kLongMatch) {
      out += static_cast<char>(length - 2 - kLongMatch);
    }
    out += static_cast<char>(distance);
    written = at += length;
  }
  append_literals(out, plain.substr(written));
  return out;
}

}  // namespace save::godot

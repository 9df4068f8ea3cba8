#include "formats/wrappers/framing.hpp"

#include <algorithm>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

// A one-byte length up to this value may be a white space character, so it cannot be told from text
// that starts with white space.
constexpr std::size_t kLongestAmbiguous = ' ';

std::string four_byte_length(std::size_t size) {
  std::string bytes;
  append_number(bytes, size, 4);
  return bytes;
}

std::optional<WrapperBid> open_length_prefix(std::string_view bytes,
                                             const ReadOptions& /*options*/) {
  constexpr std::size_t kLongestPrefix = 5;
  for (const auto length_of : {seven_bit_length, four_byte_length}) {
    const std::size_t shortest = length_of == seven_bit_length ? kLongestAmbiguous + 1 : 1;
    for (std::size_t size = 1; size <= kLongestPrefix && size + shortest <= bytes.size(); ++size) {
      const std::string_view text = bytes.substr(size);
      if (bytes.substr(0, size) != length_of(text.size()) || !is_whole_text(text)) {
        continue;
      }
      const auto wrap = [=](std::string_view next) -> Result<std::string> {
        if (next.size() < shortest) {
          return fail(
              ErrorCode::Refused,
              "the result is so short that its length prefix would be mistaken for white space");
        }
        return length_of(next.size()).append(next);
      };
      return WrapperBid{Confidence::Certain,
                        UnwrappedLayer{{&kLengthPrefix, wrap}, std::string(text)}};
    }
  }
  return std::nullopt;
}

// A long run of hex digits, or the size of the text, would have to change along with the text.
bool may_describe_content(std::string_view line, std::size_t content_size) {
  constexpr std::size_t kShortestChecksum = 8;
  constexpr std::size_t kShortestBase64Digest = 22;
  for (std::string_view rest = line; !rest.empty();) {
    const auto size = static_cast<std::size_t>(
        std::ranges::find_if_not(
            rest, [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '/'; }) -
        rest.begin());
    const std::string_view word = rest.substr(0, size);
    const std::size_t number = parse_integer<std::size_t>(word).value_or(0);
    if (size >= kShortestBase64Digest ||
        (number + 2 >= content_size && number <= content_size && number > 0) ||
        (size >= kShortestChecksum &&
         word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos)) {
      return true;
    }
    rest.remove_prefix(std::min(size + 1, rest.size()));
  }
  return false;
}

// A line with a bracket or a quote may be the rest of a damaged document, and one with a slash at
// its start is a comment.
std::optional<WrapperBid> open_header_line(std::string_view bytes, const ReadOptions& /*options*/) {
  constexpr std::size_t kLongestLine = 200;
  const std::size_t end = bytes.substr(0, kLongestLine).find('\n');
  const std::string_view line = trimmed(without_bom(bytes.substr(0, end)));
  if (end == std::string_view::npos || line.empty() || line[0] == '/' ||
      holds_any_of(line, "{}[]<>\"") || !is_text(line) || !is_whole_text(bytes.substr(end + 1))) {
    return std::nullopt;
  }
  const std::string header(bytes.substr(0, end + 1));
  const auto wrap = [header, is_fixed = may_describe_content(line, bytes.size() - header.size())](
                        std::string_view next) -> Result<std::string> {
    if (is_fixed) {
      return fail(ErrorCode::Refused,
                  "its header line may hold a checksum or a length, which would no longer be true");
    }
    return header + std::string(next);
  };
  return WrapperBid{Confidence::Complete, UnwrappedLayer{{&kHeaderLine, wrap, header},
                                                         std::string(bytes.substr(end + 1))}};
}

// Only a single zero counts. Several zeros are the sign of a write that was not flushed.
std::optional<WrapperBid> open_closing_zero(std::string_view bytes,
                                            const ReadOptions& /*options*/) {
  const std::string_view text = bytes.substr(0, zero_tail(bytes));
  if (text.size() + 1 != bytes.size() || !is_whole_text(text)) {
    return std::nullopt;
  }
  const auto wrap = [](std::string_view next) {
    return Result<std::string>(std::string(next) + '\0');
  };
  return WrapperBid{Confidence::Complete, UnwrappedLayer{{&kClosingZero, wrap}, std::string(text)}};
}

}  // namespace

std::string seven_bit_length(std::size_t size) {
  std::string bytes;
  for (; size >= 0x80; size >>= 7U) {
    bytes += static_cast<char>((size & 0x7FU) | 0x80U);
  }
  return bytes + static_cast<char>(size);
}

constinit const Wrapper kLengthPrefix{.id = "length prefix", .open = open_length_prefix};
constinit const Wrapper kHeaderLine{.id = "header line", .open = open_header_line};
constinit const Wrapper kClosingZero{.id = "closing zero", .open = open_closing_zero};

}  // namespace save

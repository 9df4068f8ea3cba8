// base64 and UTF-16.
#include <fmt/core.h>

#include <algorithm>

#include "base/binary.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/wrappers/layer.hpp"

namespace save {
namespace {

bool may_lack_padding(std::string_view digits) {
  return from_base64(std::string(digits) + "=") || from_base64(std::string(digits) + "==");
}

}  // namespace

bool starts_like_content(std::string_view bytes) {
  constexpr std::size_t kHead = 16;
  const std::string head = as_utf8(bytes.substr(0, kHead));
  const std::string_view text = trimmed(without_bom(head));
  // The head may end inside a character.
  const std::size_t sure =
      text.size() - (bytes.size() < kHead ? 0 : std::min<std::size_t>(text.size(), 3));
  const auto is_plain = [](char c) { return static_cast<unsigned char>(c) >= ' ' || is_space(c); };
  return bytes.starts_with("\x1F\x8B\x08") ||
         (text.find_first_of("{[<") == 0 && std::ranges::all_of(text, is_plain) &&
          find_not_utf8(text) >= sure) ||
         (bytes.size() >= kHead && std::ranges::all_of(text, is_printable_ascii));
}

std::optional<UnwrappedLayer> open_base64(std::string_view bytes) {
  constexpr std::size_t kShortest = 4;
  const std::size_t size = bytes.size();
  bytes = bytes.substr(0, zero_tail(bytes));
  const std::string_view digits = trimmed(without_bom(bytes));
  // Text that is a JSON value by itself is left as one.
  if (digits.size() < kShortest ||
      (!is_letter(digits[0]) && !is_digit(digits[0]) && digits[0] != '/' && digits[0] != '+') ||
      digits == "true" || digits == "null" || digits == "Infinity" ||
      digits.find_first_not_of("0123456789eE+") == std::string_view::npos) {
    return std::nullopt;
  }
  const std::size_t width = std::min(digits.find_first_of("\r\n"), digits.size());
  std::optional<std::string> content = from_base64(digits);
  const bool is_cut = !content;
  for (std::size_t drop = 1; !content && drop < 4; ++drop) {
    content = from_base64(digits.substr(0, digits.size() - drop));
  }
  if (!content || digits.substr(0, width).find(' ') != std::string_view::npos ||
      (!starts_like_content(*content) && !content->starts_with('\x78') &&
       (is_cut || !may_be_encrypted(*content)))) {
    return std::nullopt;
  }
  const std::string line_end(
      digits.substr(width, digits.substr(width).starts_with("\r\n") ? 2 : 1));
  const auto wrap = [before = std::string(bytes.begin(), digits.begin()),
                     after = std::string(digits.end(), bytes.end()), width,
                     line_end](std::string_view next) {
    const std::string all = to_base64(next);
    std::string out = before;
    const std::size_t step = line_end.empty() ? all.size() : width;
    for (std::size_t at = 0; at < all.size(); at += step) {
      out.append(at == 0 ? "" : line_end).append(all, at, step);
    }
    return Result<std::string>(out + after);
  };
  UnwrappedLayer opened{{"base64", wrap}, std::move(*content)};
  if (is_cut) {
    opened.flaw = UnwrappedLayer::Flaw::Cut;
    opened.damage = fmt::format(
        "offset {}: cut short: the base64 stops within a group{}", bytes.size(),
        may_lack_padding(digits) ? ", unless it only lacks its = padding, which you can add" : "");
  } else if (bytes.size() < size) {
    opened.note_tail(bytes.size(), size);
  }
  return opened;
}

bool is_url_safe_base64(std::string_view bytes) {
  const auto is_of_alphabet = [](char c) {
    return is_letter(c) || is_digit(c) || is_space(c) || c == '-' || c == '_' || c == '=';
  };
  if (!std::ranges::all_of(bytes, is_of_alphabet) || !holds_any_of(bytes, "-_")) {
    return false;
  }
  std::string standard(bytes);
  std::ranges::replace(standard, '-', '+');
  std::ranges::replace(standard, '_', '/');
  return open_base64(standard).has_value();
}

std::optional<UnwrappedLayer> open_utf16(std::string_view bytes) {
  const std::optional<std::endian> order = utf16_order(bytes);
  if (!order) {
    return std::nullopt;
  }
  const bool is_cut = bytes.size() % 2 != 0 && !bytes.ends_with(std::string_view("\0\0\0", 3));
  return UnwrappedLayer{
      {order == std::endian::little ? "UTF-16LE" : "UTF-16BE",
       [order](std::string_view text) {
         return Result<std::string>(utf16_from_utf8(text, *order));
       }},
      utf8_from_utf16(bytes, *order),
      is_cut ? UnwrappedLayer::Flaw::Cut : UnwrappedLayer::Flaw::None,
      is_cut
          ? fmt::format("offset {}: cut short: the UTF-16 ends with half a character", bytes.size())
          : ""};
}

}  // namespace save

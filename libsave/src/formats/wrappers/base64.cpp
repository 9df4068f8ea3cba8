#include "formats/wrappers/base64.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

bool may_lack_padding(std::string_view digits) {
  return from_base64(std::string(digits) + "=") || from_base64(std::string(digits) + "==");
}

struct Base64Style {
  const Wrapper* wrapper;
  std::optional<bool> has_padding = true;  // Unknown if the save happens to need none.
};

std::string with_digits_swapped(std::string digits, std::string_view from, std::string_view to) {
  std::ranges::replace(digits, from[0], to[0]);
  std::ranges::replace(digits, from[1], to[1]);
  return digits;
}

Result<std::string> digits_in_style(std::string_view content, const Base64Style& style) {
  std::string digits = to_base64(content);
  if (!style.has_padding && digits.ends_with('=')) {
    return fail(ErrorCode::Refused,
                "the save does not show whether its base64 is padded, which now matters. Declare "
                "base64url under \"wrappers\" in the project file");
  }
  digits.resize(style.has_padding == false ? digits.find_last_not_of('=') + 1 : digits.size());
  return style.wrapper == &kBase64 ? digits : with_digits_swapped(std::move(digits), "+/", "-_");
}

// `digits` is the part of `bytes` between the white space at its ends.
Layer base64_layer(std::string_view bytes, std::string_view digits, const Base64Style& style) {
  const std::size_t width = std::min(digits.find_first_of("\r\n"), digits.size());
  const std::string line_end(
      digits.substr(width, digits.substr(width).starts_with("\r\n") ? 2 : 1));
  return {style.wrapper,
          [before = std::string(bytes.begin(), digits.begin()),
           after = std::string(digits.end(), bytes.end()), width, line_end,
           style](std::string_view next) -> Result<std::string> {
            SAVE_TRY(all, digits_in_style(next, style));
            std::string out = before;
            const std::size_t step = line_end.empty() ? all.size() : width;
            for (std::size_t at = 0; at < all.size(); at += step) {
              out.append(at == 0 ? "" : line_end).append(all, at, step);
            }
            return out + after;
          }};
}

std::optional<UnwrappedLayer> open_in_style(std::string_view bytes, const Base64Style& style) {
  const std::string_view digits = trimmed(without_bom(bytes));
  const bool is_url_safe = style.wrapper != &kBase64;
  if (digits.empty() || (is_url_safe && holds_any_of(digits, "+/")) ||
      (style.has_padding == false && digits.ends_with('='))) {
    return std::nullopt;
  }
  std::string standard =
      is_url_safe ? with_digits_swapped(std::string(digits), "-_", "+/") : std::string(digits);
  std::erase_if(standard, is_space);
  standard.append(style.has_padding == false ? (4 - standard.size() % 4) % 4 : 0, '=');
  std::optional<std::string> content = from_base64(standard);
  if (!content) {
    return std::nullopt;
  }
  return UnwrappedLayer{base64_layer(bytes, digits, style), std::move(*content)};
}

// Text without `-` or `_` is not accepted here, because it may be standard base64 that has lost its
// padding.
std::optional<WrapperBid> open_url_safe_base64(std::string_view bytes,
                                               const ReadOptions& /*options*/) {
  const std::string_view digits = trimmed(without_bom(bytes));
  const auto is_of_alphabet = [](char c) {
    return is_letter(c) || is_digit(c) || c == '\r' || c == '\n' || c == '-' || c == '_' ||
           c == '=';
  };
  if (!std::ranges::all_of(digits, is_of_alphabet) || !holds_any_of(digits, "-_")) {
    return std::nullopt;
  }
  Base64Style style{&kUrlSafeBase64, digits.ends_with('=')};
  if (style.has_padding == false && std::ranges::count_if(digits, std::not_fn(is_space)) % 4 == 0) {
    style.has_padding.reset();
  }
  std::optional<UnwrappedLayer> opened = open_in_style(bytes, style);
  if (!opened || content_confidence(opened->content) < Confidence::Likely) {
    return std::nullopt;
  }
  return WrapperBid{Confidence::Likely, std::move(*opened)};
}

std::optional<WrapperBid> open_base64(std::string_view bytes, const ReadOptions& /*options*/) {
  constexpr std::size_t kShortest = 4;
  const std::size_t size = bytes.size();
  bytes = bytes.substr(0, zero_tail(bytes));
  const std::string_view digits = trimmed(without_bom(bytes));
  // Text such as `true` or `1234` is both JSON and base64, and is left to JSON.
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
      (is_cut ? !starts_like_content(*content)
              : content_confidence(*content) < Confidence::Possible)) {
    return std::nullopt;
  }
  UnwrappedLayer opened{base64_layer(bytes, digits, {&kBase64}), std::move(*content)};
  if (is_cut) {
    opened.note_cut(bytes.size(), fmt::format("the base64 stops within a group{}",
                                              may_lack_padding(digits)
                                                  ? ", unless it only lacks its = padding, which "
                                                    "you can add, or declare in the project file"
                                                  : ""));
  } else if (bytes.size() < size) {
    opened.note_tail(bytes.size(), size);
  }
  return WrapperBid{Confidence::Likely, std::move(opened)};
}

}  // namespace

constinit const Wrapper kBase64{.id = "base64", .open = open_base64, .is_primary = true};

constinit const Wrapper kUrlSafeBase64{.id = "URL-safe base64", .open = open_url_safe_base64};

std::optional<UnwrappedLayer> open_stated_base64(const Wrapper& wrapper, std::string_view bytes,
                                                 bool has_padding) {
  return open_in_style(bytes, {&wrapper, has_padding});
}

}  // namespace save

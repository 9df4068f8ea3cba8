#include "formats/wrappers/base64.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encodings.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

bool may_lack_padding(std::string_view digits) {
  return from_base64(std::string(digits) + "=") || from_base64(std::string(digits) + "==");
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
  UnwrappedLayer opened{{&kBase64, wrap}, std::move(*content)};
  if (is_cut) {
    opened.note_cut(bytes.size(),
                    fmt::format("the base64 stops within a group{}",
                                may_lack_padding(digits)
                                    ? ", unless it only lacks its = padding, which you can add"
                                    : ""));
  } else if (bytes.size() < size) {
    opened.note_tail(bytes.size(), size);
  }
  return WrapperBid{Confidence::Likely, std::move(opened)};
}

}  // namespace

constinit const Wrapper kBase64{.id = "base64", .open = open_base64, .is_primary = true};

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
  return open_base64(standard, {}).has_value();
}

}  // namespace save

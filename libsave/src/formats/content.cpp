#include "formats/content.hpp"

#include <algorithm>
#include <string>

#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/table.hpp"

namespace save {

bool starts_like_text(std::string_view bytes) {
  constexpr std::size_t kHead = 16;
  const std::string head = as_utf8(bytes.substr(0, kHead));
  const std::string_view text = trimmed(without_bom(head));
  // The head may end inside a character.
  const std::size_t sure =
      text.size() - (bytes.size() < kHead ? 0 : std::min<std::size_t>(text.size(), 3));
  const auto is_plain = [](char c) { return static_cast<unsigned char>(c) >= ' ' || is_space(c); };
  return (text.find_first_of("{[<") == 0 && std::ranges::all_of(text, is_plain) &&
          find_not_utf8(text) >= sure) ||
         (bytes.size() >= kHead && std::ranges::all_of(text, is_printable_ascii));
}

bool starts_like_content(std::string_view bytes) {
  // Complete is not accepted here, because a few random bytes can form a complete value by chance.
  const Confidence confidence = content_confidence(bytes);
  return confidence == Confidence::Likely || confidence == Confidence::Certain;
}

bool is_whole_text(std::string_view bytes) {
  const Syntax& syntax = syntax_of_text(bytes);
  return syntax.bid(bytes) >= Confidence::Possible && syntax.parse(Bytes(nullptr, bytes), {});
}

Confidence content_confidence(std::string_view bytes) {
  if (starts_like_text(bytes)) {
    return Confidence::Likely;
  }
  Confidence best = surest_syntax(bytes).confidence;
  for (const Wrapper* wrapper : all_wrappers()) {
    if (wrapper->has_magic_of(bytes)) {
      return Confidence::Certain;
    }
    if (wrapper->bid_on_header != nullptr) {
      best = std::max(best, wrapper->bid_on_header(bytes));
    }
  }
  return best;
}

Confidence bid_on_brackets(std::string_view bytes, std::string_view openers) {
  const std::string_view text = trimmed(without_bom(bytes));
  if (!holds_any_of(text.substr(0, 1), openers)) {
    return Confidence::No;
  }
  // Ciphertext can start with a bracket by chance, so also require clean text after it, or the
  // closing bracket. In ASCII, each of `}`, `]` and `>` is two places after its opening bracket.
  return starts_like_text(bytes) || text.back() == text.front() + 2 ? Confidence::Possible
                                                                    : Confidence::Weak;
}

}  // namespace save

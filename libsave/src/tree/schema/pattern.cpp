#include "tree/schema/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <new>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::schema {
namespace {

constexpr std::size_t kLeastSteps = 1'000'000;
constexpr std::size_t kStepsPerByte = 100;
constexpr std::uint32_t kMostHeapKiB = 64U << 10U;

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* made, void (*release)(T*)) {
  if (made == nullptr) {
    throw std::bad_alloc();
  }
  return {made, release};
}

PCRE2_SPTR units_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string pcre2_message(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  const int size = pcre2_get_error_message(code, text.data(), text.size());
  return {text.begin(), text.begin() + std::max(size, 0)};
}

// The options bring PCRE2 close to ECMAScript, whose syntax JSON Schema uses.
Result<std::shared_ptr<void>> compile_code(std::string_view source, std::uint32_t options) {
  const auto context = owned(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  options |= PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY |
             PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code =
      pcre2_compile(units_of(source), source.size(), options, &error, &offset, context.get());
  if (code == nullptr) {
    return fail(ErrorCode::Project, "this pattern cannot be read: {}", pcre2_message(error));
  }
  return std::shared_ptr<void>(owned(code, pcre2_code_free));
}

// Whether it has an escape from \x80 to \xff.
bool names_high_bytes(std::string_view source) {
  for (std::size_t at = source.find('\\'); at < source.size(); at = source.find('\\', at + 2)) {
    if (source.substr(at).starts_with("\\x") &&
        parse_integer<unsigned>(source.substr(at + 2, 2), 16) > 0x7FU) {
      return true;
    }
  }
  return false;
}

// Each stray byte and lone surrogate becomes U+FFFD, which `.` and a negated class match.
std::string as_valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const Character next = first_character(text);
    append_utf8(valid, next.stray || is_surrogate(next.code) ? U'\uFFFD' : next.code);
    text.remove_prefix(next.size);
  }
  return valid;
}

}  // namespace

Result<Pattern> Pattern::compile(std::string source) {
  Pattern pattern;
  pattern.matches_bytes_ = names_high_bytes(source);
  const std::uint32_t encoding = pattern.matches_bytes_ ? 0 : PCRE2_UTF;
  SAVE_CHECK(compile_code(source, encoding));
  // PCRE2 restarts its count at each starting position, and does not count inside a repeat that it
  // has made possessive. So the search is part of the pattern, and that optimisation is off.
  SAVE_TRY(code, compile_code("(?s:.*?)(?:" + source + ')',
                              encoding | PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS));
  pattern.code_ = std::move(code);
  pattern.source_ = std::move(source);
  return pattern;
}

Result<bool> Pattern::search(std::string_view text) const {
  const std::string valid_text = matches_bytes_ || is_utf8(text) ? "" : as_valid_utf8(text);
  text = valid_text.empty() ? text : valid_text;
  const auto steps = static_cast<std::uint32_t>(std::min<std::size_t>(
      kLeastSteps + kStepsPerByte * text.size(), std::numeric_limits<std::uint32_t>::max()));
  const auto limits = owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_match_limit(limits.get(), steps);
  pcre2_set_heap_limit(limits.get(), kMostHeapKiB);
  const auto match = owned(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const auto* code = static_cast<const pcre2_code*>(code_.get());
  const auto is_answer = [](int result) { return result >= 0 || result == PCRE2_ERROR_NOMATCH; };
  const int result =
      pcre2_match(code, units_of(text), text.size(), 0, 0, match.get(), limits.get());
  if (is_answer(result)) {
    return result >= 0;
  }
  // Backtracking takes hours for ^(\w+\s?)*$ on one sentence. The other matcher does not backtrack,
  // but does not support back-references. Its workspace bounds its work for each character.
  std::array<int, 2000> workspace{};
  const int second = pcre2_dfa_match(code, units_of(text), text.size(), 0, PCRE2_DFA_SHORTEST,
                                     match.get(), limits.get(), workspace.data(), workspace.size());
  if (is_answer(second)) {
    return second >= 0;
  }
  return fail(ErrorCode::Refused,
              "the pattern {} gave no answer within the match limit of {} steps and {} MiB ({}); "
              "simplify it",
              shortened(source_, 200), steps, kMostHeapKiB >> 10U, pcre2_message(result));
}

}  // namespace save::schema

#include "operations/redact/capitals.hpp"

#include <utf8proc.h>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::redaction {
namespace {

// Leaves the character at `at` alone if its other case would take another number of bytes.
void change_case(std::string& text, std::size_t at, utf8proc_int32_t (*change)(utf8proc_int32_t)) {
  const Character old = first_character(std::string_view(text).substr(at));
  std::string changed;
  append_utf8(changed, static_cast<char32_t>(change(static_cast<utf8proc_int32_t>(old.code))));
  if (!old.stray && changed.size() == old.size) {
    text.replace(at, old.size, changed);
  }
}

}  // namespace

std::string without_capitals(std::string_view text) {
  std::string folded = lowercase(text);
  for (std::size_t at = 0; at < folded.size(); ++at) {
    // These start the characters of two bytes, and U+1E00 to U+1EFF, where Vietnamese lies.
    const auto lead = static_cast<unsigned char>(folded[at]);
    if ((lead >= 0xC2 && lead < 0xE0) ||
        (lead == 0xE1 && (static_cast<unsigned char>(folded[at + 1]) & 0xFCU) == 0xB8U)) {
      change_case(folded, at, utf8proc_tolower);
    }
  }
  return folded;
}

std::string with_capitals_of(std::string_view original, std::string text) {
  const std::string folded = without_capitals(original);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = first_character(original.substr(at)).size;
    if (original.substr(at, size) != std::string_view(folded).substr(at, size)) {
      change_case(text, at, utf8proc_toupper);
    }
    at += size;
  }
  return text;
}

}  // namespace save::redaction

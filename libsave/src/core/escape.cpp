#include "core/escape.hpp"

#include <fmt/core.h>

#include "core/strings.hpp"
#include "core/utf8.hpp"

namespace save {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\bfnrt";
constexpr std::string_view kEscapedBytes = "\"\\\b\f\n\r\t";
constexpr std::size_t kUnicodeEscapeSize = 6;

struct Escape {
  std::string text;
  std::size_t size;
};

char32_t code_unit(std::string_view escape) {
  return parse_integer<std::uint32_t>(escape.substr(2, 4), 16).value_or(0);
}

// `rest` starts with a backslash. A surrogate pair is read as one escape.
Escape read_escape(std::string_view rest) {
  if (rest[1] != 'u') {
    const std::size_t known = kEscapeLetters.find(rest[1]);
    return {std::string(1, known == std::string_view::npos ? rest[1] : kEscapedBytes[known]), 2};
  }
  Escape out{{}, kUnicodeEscapeSize};
  char32_t code = code_unit(rest);
  rest.remove_prefix(kUnicodeEscapeSize);
  if (code >= 0xD800 && code < 0xDC00 && rest.starts_with("\\u")) {
    if (const char32_t low = code_unit(rest); low >= 0xDC00 && low <= 0xDFFF) {
      code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
      out.size += kUnicodeEscapeSize;
    }
  }
  append_utf8(out.text, code);
  return out;
}

}  // namespace

std::string unescape(std::string_view body) {
  // No escape is shorter than what it stands for, so the text fits in the body's size.
  std::string text(body.size(), '\0');
  char* out = text.data();
  for (std::size_t i = 0; i < body.size();) {
    if (body[i] != '\\') {
      *out++ = body[i++];
    } else if (body[i + 1] == '"') {  // Nearly every escape in a payload.
      *out++ = '"';
      i += 2;
    } else {
      const Escape escape = read_escape(body.substr(i));
      out += escape.text.copy(out, escape.text.size());
      i += escape.size;
    }
  }
  text.resize(static_cast<std::size_t>(out - text.data()));
  return text;
}

std::string escape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const Character next = first_character(text);
    if (const std::size_t known = kEscapedBytes.find(text[0]); known != std::string_view::npos) {
      out += '\\';
      out += kEscapeLetters[known];
    } else if (next.code < 0x20 || is_surrogate(next.code)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(next.code));
    } else {
      out += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return out;
}

std::string quote(std::string_view text) {
  return '"' + escape(text) + '"';
}

std::size_t BodyOffsets::operator()(std::size_t text_offset) {
  while (in_text_ < text_offset && in_body_ < body_.size()) {
    if (body_[in_body_] == '\\') {
      const Escape escape = read_escape(body_.substr(in_body_));
      in_body_ += escape.size;
      in_text_ += escape.text.size();
    } else {
      ++in_body_;
      ++in_text_;
    }
  }
  return in_body_;
}

}  // namespace save

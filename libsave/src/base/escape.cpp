#include "base/escape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\bfnrt";
constexpr std::string_view kEscapedBytes = "\"\\\b\f\n\r\t";
constexpr std::size_t kUnicodeEscapeSize = 6;
// How many bytes the scalar loop handles before the vector path is tried again.
constexpr std::size_t kScalarStretch = 64;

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

// No escape is shorter than what it stands for, so the text fits in the body's size.
std::size_t unescape_into(std::string_view body, char* out) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < body.size();) {
    const StringRun run = unescape_run(body.substr(i), out + size);
    i += run.size;
    size += run.text_size;
    for (const std::size_t until = std::min(body.size(), i + kScalarStretch); i < until;) {
      if (body[i] != '\\') {
        out[size++] = body[i++];
      } else if (body[i + 1] == '"') {  // Nearly every escape in a payload.
        out[size++] = '"';
        i += 2;
      } else {
        const Escape escape = read_escape(body.substr(i));
        size += escape.text.copy(out + size, escape.text.size());
        i += escape.size;
      }
    }
  }
  return size;
}

std::string unescape(std::string_view body) {
  std::string text(body.size(), '\0');
  text.resize(unescape_into(body, text.data()));
  return text;
}

std::string escape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  const auto is_plain = [](char c) { return is_printable_ascii(c) && c != '"' && c != '\\'; };
  while (!text.empty()) {
    if (const auto end = std::ranges::find_if_not(text, is_plain); end != text.begin()) {
      out += std::string_view(text.begin(), end);
      text = {end, text.end()};
      continue;
    }
    if (text[0] == '"') {  // Nearly every escape in a payload.
      out += '\\';
      out += '"';
      text.remove_prefix(1);
      continue;
    }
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
  if (text_offset > in_text_ + kScalarStretch) {
    const StringRun run = string_run(body_.substr(in_body_), text_offset - in_text_);
    in_body_ += run.size;
    in_text_ += run.text_size;
  }
  while (in_text_ < text_offset && in_body_ < body_.size()) {
    if (body_[in_body_] == '\\' && body_[in_body_ + 1] == 'u') {
      const Escape escape = read_escape(body_.substr(in_body_));
      in_body_ += escape.size;
      in_text_ += escape.text.size();
    } else {
      in_body_ += body_[in_body_] == '\\' ? 2U : 1U;
      ++in_text_;
    }
  }
  return in_body_;
}

}  // namespace save

// The escapes of JSON strings. A "body" is what stands between the quotes, and has been checked
// by the reader.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace save {

/// Bytes that are not valid UTF-8 are kept, and a lone surrogate becomes its three-byte form.
std::string unescape(std::string_view body);
/// The same into a buffer of body.size() bytes. Returns how many of them the text takes.
std::size_t unescape_into(std::string_view body, char* out);
/// The inverse of unescape(), with as few escapes as JSON allows.
std::string escape(std::string_view text);
/// escape() between quotes.
std::string quote(std::string_view text);

/// Maps offsets in the unescaped text back to offsets in the body, in one pass over the body.
class BodyOffsets {
 public:
  explicit BodyOffsets(std::string_view body) : body_(body) {}

  /// `text_offset` must not be less than in the call before.
  std::size_t operator()(std::size_t text_offset);

 private:
  std::string_view body_;
  std::size_t in_body_ = 0;
  std::size_t in_text_ = 0;
};

}  // namespace save

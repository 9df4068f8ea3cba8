// Splits JSON in any dialect into tokens. It checks nothing, and so also works on damaged text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace save {

struct Token {
  enum class Type : std::uint8_t {
    End,
    Mark,  ///< One of { } [ ] , :
    String,
    Word,
    Comment,
    Unfinished,  ///< A string or comment that never closes.
  };

  bool is(char mark) const { return type == Type::Mark && text[0] == mark; }
  bool opens() const { return is('{') || is('['); }
  bool closes() const { return is('}') || is(']'); }
  std::size_t end() const { return begin + text.size(); }

  Type type = Type::End;
  std::size_t begin = 0;
  std::string_view text{};
};

/// The first token at or after `from`.
Token next_token(std::string_view text, std::size_t from);
/// Likewise, but never a comment.
Token next_significant(std::string_view text, std::size_t from);

}  // namespace save

// The words, numbers and strings of Godot's text.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "formats/syntax/godot_text/types.hpp"
#include "save/result.hpp"

namespace save::godot_text {

/// The JSON of a number or of inf, inf_neg or nan, if `word` is one that this type can hold.
std::optional<std::string> number_json(std::string_view word, Type type);

class Scanner {
 public:
  explicit Scanner(std::string_view source) : text(source) {}

  /// Skips white space and comments. It gives a zero at the end of the text.
  char peek();
  bool take(char mark);
  Result<void> expect(char mark);
  /// A name or a number. It is empty if neither comes next.
  std::string_view word();
  Result<std::string> string();
  /// An error at the next token.
  Error expected(std::string_view what);

  std::string_view text;
  std::size_t at = 0;
};

}  // namespace save::godot_text

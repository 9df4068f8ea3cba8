#include "tree/json/json_tokens.hpp"

#include <algorithm>
#include <array>

#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save {
namespace {

// 0 if it never closes.
std::size_t string_size(std::string_view rest) {
  for (std::size_t i = 1 + text_run(rest.substr(1), R"("'\)"); i < rest.size();
       i += rest[i] == '\\' ? 2U : 1U) {
    if (rest[i] == rest[0]) {
      return i + 1;
    }
  }
  return 0;
}

// Odin Serializer's references are one word, colon and all.
std::size_t reference_size(std::string_view rest) {
  constexpr std::array<std::string_view, 5> kKinds{
      "$iref:", "$eref:", "$guidref:", "$strref:", "$fstrref:"};
  for (const std::string_view kind : kKinds) {
    if (rest.starts_with(kind)) {
      const std::string_view what = rest.substr(kind.size());
      return kind.size() + (what.starts_with('"')
                                ? string_size(what)
                                : std::min(what.find_first_of(" \t\r\n,]}"), what.size()));
    }
  }
  return 0;
}

}  // namespace

Token next_token(std::string_view text, std::size_t from) {
  from += from == 0 && text.starts_with(kBom) ? kBom.size() : 0;
  while (from < text.size() && is_space(text[from])) {
    ++from;
  }
  const std::string_view rest = text.substr(from);
  const auto token = [&](Token::Type type, std::size_t size) {
    return size == 0 && !rest.empty() ? Token{Token::Type::Unfinished, from, rest}
                                      : Token{type, from, rest.substr(0, size)};
  };
  if (rest.empty()) {
    return token(Token::Type::End, 0);
  }
  if (std::string_view("{}[],:").find(rest[0]) != std::string_view::npos) {
    return token(Token::Type::Mark, 1);
  }
  if (rest[0] == '"' || rest[0] == '\'') {
    return token(Token::Type::String, string_size(rest));
  }
  if (rest.starts_with("//")) {
    return token(Token::Type::Comment, rest.find_first_of(std::string_view("\r\n\0", 3)));
  }
  if (rest.starts_with("/*")) {
    const std::size_t close = rest.find("*/", 2);
    return token(Token::Type::Comment, close == std::string_view::npos ? 0 : close + 2);
  }
  const std::size_t reference = rest[0] == '$' ? reference_size(rest) : 0;
  return token(Token::Type::Word,
               reference != 0 ? reference : rest.find_first_of(" \t\r\n{}[],:\"'/", 1));
}

Token next_significant(std::string_view text, std::size_t from) {
  Token token = next_token(text, from);
  while (token.type == Token::Type::Comment) {
    token = next_token(text, token.end());
  }
  return token;
}

}  // namespace save

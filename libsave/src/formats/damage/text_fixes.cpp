#include "formats/damage/text_fixes.hpp"

#include <algorithm>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/json/dialect_view.hpp"
#include "tree/json/json_tokens.hpp"

namespace save {
namespace {

// Just past the first document, or 0 if that does not end.
std::size_t end_of_first(std::string_view text) {
  std::size_t depth = 0;
  if (is_xml(text)) {
    for (std::size_t at = find_tag(text, 0); at < text.size();) {
      const std::size_t end = end_of_tag(text, at);
      if (end == std::string_view::npos) {
        break;
      }
      depth = text[at + 1] == '/' ? depth - 1 : depth + (text[end - 2] == '/' ? 0 : 1);
      if (depth == 0) {
        return end;
      }
      at = find_tag(text, end);
    }
    return 0;
  }
  for (Token token = next_significant(text, 0);
       token.opens() || (depth > 0 && token.type != Token::Type::End);
       token = next_token(text, token.end())) {
    depth = token.closes() ? depth - 1 : depth + (token.opens() ? 1 : 0);
    if (depth == 0) {
      return token.end();
    }
  }
  return 0;
}

// Whether `rest` has more of the document, which `first` then closes too early.
bool goes_on_json(std::string_view first, std::string_view rest) {
  const std::string inside(first.substr(0, first.size() - 1));
  return next_significant(rest, 0).is(',')
             ? parses(inside + std::string(rest))
             : rest.find(':') != std::string_view::npos && parses(inside + ',' + std::string(rest));
}

bool goes_on_xml(std::string_view first, std::string_view rest) {
  const std::size_t tag = find_tag(rest, 0);
  return !first.ends_with("/>") && rest[0] == '<' && tag < rest.size() &&
         !rest.substr(tag).starts_with("</") &&
         parses(std::string(first.substr(0, first.rfind('<'))) + std::string(rest));
}

// The end of a longer JSON document closes brackets that it never opened. Read backwards, its last
// bracket finds no partner, and each string, object or list in it starts where a value may.
bool may_be_end_of_json(std::string_view rest) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = rest.size(); at-- > 0;) {
    const std::string_view before = rest.substr(0, at);
    const auto follows_one_of = [&](std::string_view marks) {
      const std::size_t last = before.find_last_not_of(" \t\r\n");
      return last == std::string_view::npos || marks.find(before[last]) != std::string_view::npos;
    };
    if (rest[at] == '"' && (at - (before.find_last_not_of('\\') + 1)) % 2 == 0) {
      in_string = !in_string;
      if (!in_string && !follows_one_of(":,[{")) {
        return false;
      }
    } else if (!in_string && (rest[at] == '}' || rest[at] == ']')) {
      ++depth;
    } else if (!in_string && (rest[at] == '{' || rest[at] == '[') &&
               (depth-- <= 1 || !follows_one_of(":,["))) {
      return false;
    }
  }
  return true;
}

// The end of a longer XML document closes the root, and does not open it.
bool may_be_end_of_xml(std::string_view first, std::string_view rest) {
  const std::size_t name = find_tag(first, 0) + 1;
  const std::string root(first.substr(name, first.find_first_of(" \t\r\n/>", name) - name));
  const std::string closing = "</" + root + '>';
  for (std::size_t at = rest.find('<' + root); at != std::string_view::npos;
       at = rest.find('<' + root, at + 1)) {
    if (holds_any_of(rest.substr(at + 1 + root.size(), 1), " \t\r\n/>")) {
      return false;
    }
  }
  return rest.find("<?xml") == std::string_view::npos &&
         (rest.ends_with(closing) || closing.ends_with(rest));
}

}  // namespace

bool parses(std::string_view text) {
  return is_xml(text) ? static_cast<bool>(read_xml(text))
                      : static_cast<bool>(read_any_json(Bytes(nullptr, text)));
}

NumberCommas number_commas(std::string_view json) {
  NumberCommas commas;
  for (Token token = next_token(json, 0); token.type != Token::Type::End;
       token = next_token(json, token.end())) {
    const Token whole = token.is(':') ? next_token(json, token.end()) : Token();
    if (whole.type != Token::Type::Word || !is_digit(whole.text.back()) ||
        !is_integer_text(whole.text) || !json.substr(whole.end()).starts_with(',')) {
      continue;
    }
    const Token fraction = next_token(json, whole.end() + 1);
    const Token after = next_significant(json, fraction.end());
    if (fraction.type == Token::Type::Word && fraction.begin == whole.end() + 1 &&
        is_digit(fraction.text[0]) &&
        fraction.text.find_first_not_of("0123456789eE+-") == std::string_view::npos &&
        (after.is(',') || after.is('}'))) {
      commas.points.push_back({whole.end(), whole.end() + 1, "."});
      commas.are_decimal = commas.are_decimal || fraction.text.size() != 3 ||
                           whole.text.size() > 4 || whole.text == "0" || whole.text == "-0";
    }
  }
  return commas;
}

std::optional<Tail> find_tail(std::string_view text) {
  const std::size_t end = end_of_first(text);
  const std::string_view rest = trimmed(text.substr(end));
  if (end == 0 || rest.empty() || !parses(text.substr(0, end))) {
    return std::nullopt;
  }
  const bool is_json = !is_xml(text);
  const bool is_one_line = is_json && text.substr(0, end).find('\n') == std::string_view::npos;
  if (is_one_line && holds_any_of(rest.substr(0, 1), "{[") &&
      text.find('\n', end) < text.find(rest[0], end)) {
    return std::nullopt;  // One document a line, and the fault is in a later one.
  }
  Tail tail{end};
  // A comment before them says nothing about the bytes.
  const std::string_view data =
      is_json ? rest.substr(std::min(next_significant(rest, 0).begin, rest.size())) : rest;
  const std::size_t second = end_of_first(data);
  if (is_json ? goes_on_json(text.substr(0, end), rest) : goes_on_xml(text.substr(0, end), rest)) {
    tail.doubt = is_json ? "a stray closing bracket would look the same"
                         : "a stray closing tag would look the same";
  } else if ((is_one_line && (rest.find("\n{") != std::string_view::npos ||
                              rest.find("\n[") != std::string_view::npos)) ||
             rest.find('\0') != std::string_view::npos) {
    tail.doubt = "other documents may be among them";
  } else if (holds_any_of(data.substr(0, 1), "{[") || data.starts_with("<?xml") ||
             (second == data.size() && parses(data))) {
    // The tail of a longer save closes what its lost beginning opened.
    const std::string_view after = trimmed(data.substr(second));
    tail.doubt =
        second == 0 || after.find_first_of(",]}") != 0 ? "they start another document" : "";
  } else if (rest.back() != text[end - 1]) {
    tail.doubt = "they do not end as a save does";
  }
  if (tail.doubt.empty() &&
      !(is_json ? may_be_end_of_json(rest) : may_be_end_of_xml(text.substr(0, end), rest))) {
    tail.doubt = "they may hold another document";
  }
  return tail;
}

}  // namespace save

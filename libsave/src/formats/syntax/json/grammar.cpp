#include "formats/syntax/json/grammar.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/json/decimal_commas.hpp"
#include "tree/json/dialect_view.hpp"
#include "tree/json/json_tokens.hpp"

namespace save {
namespace {

// The offset just past the first document, or 0 if that does not end.
std::size_t end_of_json(std::string_view text) {
  std::size_t depth = 0;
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

// Whether `rest` would continue the document if the last bracket of `first`, and any closing
// brackets directly after it, were stray ones.
bool continues_json(std::string_view first, std::string_view rest) {
  const std::string inside(first.substr(0, first.size() - 1));
  rest.remove_prefix(std::min(rest.find_first_not_of("]} \t\r\n"), rest.size()));
  return next_significant(rest, 0).is(',') ? parses_as_json(inside + std::string(rest))
                                           : rest.find(':') != std::string_view::npos &&
                                                 parses_as_json(inside + ',' + std::string(rest));
}

// Whether `rest` could be the end of a longer JSON document. Read backwards, its last bracket must
// stay unmatched, and each string, object or list in it must start where a value is allowed.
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

// Stray brackets, however many, leave a rest that starts between two values. The end of an older
// save usually starts in the middle of one.
bool starts_between_values(std::string_view rest) {
  const std::size_t start = rest.find_first_not_of("]} \t\r\n");
  return start != std::string_view::npos && rest[start] == ',';
}

// Why the bytes after the document `first` may be data, or nothing.
std::string_view doubt_about_json_tail(std::string_view first, std::string_view rest) {
  if (continues_json(first, rest) || (starts_between_values(rest) && may_be_end_of_json(rest))) {
    return "this could also be a stray closing bracket";
  }
  const bool has_json_lines =
      !holds_any_of(first, "\n") &&
      (rest.find("\n{") != std::string_view::npos || rest.find("\n[") != std::string_view::npos);
  if (has_json_lines || rest.find('\0') != std::string_view::npos) {
    return "other documents may be among them";
  }
  const std::string_view data = rest.substr(std::min(next_significant(rest, 0).begin, rest.size()));
  if (holds_any_of(data.substr(0, 1), "{[")) {
    // In the tail of a longer save, a container is followed by more of its parent.
    const std::size_t second = end_of_json(data);
    if (second == 0 || trimmed(data.substr(second)).find_first_of(",]}") != 0) {
      return "they start another document";
    }
  } else if (rest.back() != first.back()) {
    return "they do not look like the end of a save";
  }
  return may_be_end_of_json(rest) ? "" : "they may hold another document";
}

std::optional<Tail> find_json_tail(std::string_view text) {
  const std::size_t end = end_of_json(text);
  const std::string_view first = text.substr(0, end);
  const std::string_view rest = trimmed(text.substr(end));
  if (end == 0 || rest.empty() || !parses_as_json(first)) {
    return std::nullopt;
  }
  if (!holds_any_of(first, "\n") && holds_any_of(rest.substr(0, 1), "{[") &&
      text.find('\n', end) < text.find(rest[0], end)) {
    return std::nullopt;  // The file has one document a line, and the fault is in a later one.
  }
  return Tail{end, doubt_about_json_tail(first, rest)};
}

std::vector<OpenContainer> open_in_json(std::string_view text) {
  // The outermost level is for a file with one document a line.
  std::vector<OpenContainer> open{{"", "", true}};
  std::string_view name;
  for (Token token = next_significant(text, 0); token.type != Token::Type::End;
       token = next_significant(text, token.end())) {
    if (token.opens()) {
      open.push_back(
          {std::string(open.back().is_list ? "" : name), token.is('{') ? "}" : "]", token.is('[')});
    } else if (token.closes() && open.size() > 1) {
      open.pop_back();
      open.back().add_child(token.end());
    } else if (token.type == Token::Type::String || token.type == Token::Type::Word) {
      // A number at the very end may have had more digits, and text there may be a name.
      const Token next = next_significant(text, token.end());
      if (next.is(':')) {
        name = token.type == Token::Type::String ? token.text.substr(1, token.text.size() - 2)
                                                 : token.text;
      } else if (next.is(',') || next.closes()) {
        open.back().add_child(token.end());
      }
    }
  }
  open.erase(open.begin(), open.begin() + (open.front().children == 0 ? 1 : 0));
  return open;
}

// Adds a hint for mistakes that are common in saves, and that cannot be read as JSON without
// guessing.
Error with_likely_cause(std::string_view text, Error error) {
  const std::size_t at = std::min(error.position.value_or(Position{}).offset, text.size());
  const std::string_view before = trimmed(text.substr(0, at));
  const std::size_t backslash = text.rfind('\\', at);
  const Token word = next_token(text, at);
  if (text.substr(at).starts_with("\u2212")) {
    error.message +=
        ". That is the minus sign U+2212, which a Swedish or Norwegian locale writes; replace it "
        "with a hyphen";
  } else if (backslash != std::string_view::npos && backslash > 0 && at - backslash < 2 &&
             static_cast<unsigned char>(text[backslash - 1]) >= 0x80 && !is_utf8(text)) {
    error.message +=
        ". It is not UTF-8, and may be in Shift-JIS or GBK, where a character can end in the byte "
        "of a backslash; convert it with iconv";
  } else if (before.size() > 1 && before.ends_with(':') && is_letter(before[before.size() - 2]) &&
             word.type == Token::Type::Word && is_letter(word.text[0])) {
    error.message +=
        ". Its text values have no quotes, as libGDX and Hjson write them, which is not read; have "
        "the game write strict JSON";
  } else {
    return with_decimal_commas(text, std::move(error));
  }
  return error;
}

}  // namespace

bool parses_as_json(std::string_view text) {
  return static_cast<bool>(read_any_json(Bytes(nullptr, text)));
}

constexpr TextGrammar kJsonGrammar{.parses = parses_as_json,
                                   .find_tail = find_json_tail,
                                   .open_containers = open_in_json,
                                   .explain = with_likely_cause,
                                   .fix = [](std::string_view text, RepairNotes& notes) {
                                     return apply_splices(text,
                                                          fix_decimal_commas(text, "", notes));
                                   }};

}  // namespace save

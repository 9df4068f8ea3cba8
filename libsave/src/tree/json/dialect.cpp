#include "tree/json/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/json/json_tokens.hpp"
#include "tree/value/tree.hpp"

namespace save {
namespace {

bool can_be_bare_name(std::string_view word) {
  return is_utf8(word) && std::ranges::all_of(word, [](char c) {
           return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '-' || c == '.' ||
                  static_cast<unsigned char>(c) >= 0x80;
         });
}

class Translator {
 public:
  explicit Translator(std::string_view source)
      : source_(source),
        is_odin_(source.find("\"$type\"") != std::string_view::npos),
        is_easy_save_(source.find("\"__type\"") != std::string_view::npos) {}

  std::vector<std::pair<DialectFeature, Splice>> run() {
    Token token = next_token(source_, 0);
    for (; token.type != Token::Type::End && open_.size() <= kMaxNesting;
         token = next_token(source_, token.end())) {
      if (token.type == Token::Type::Comment) {
        // Its line ends stay, so that lines are numbered alike in both texts.
        add(DialectFeature::Comment, token,
            ' ' +
                std::string(static_cast<std::size_t>(std::ranges::count(token.text, '\n')), '\n'));
        continue;
      }
      if (!take_object_name(token)) {
        take(token);
      }
      previous_ = token;
    }
    if (documents_ > 1) {
      changes_.push_back({DialectFeature::Lines, {first_.begin, first_.begin, "["}});
      const std::size_t end = open_.empty() ? previous_.end() : token.begin;
      changes_.push_back({DialectFeature::Lines, {end, end, open_.empty() ? "]" : ""}});
    }
    return std::move(changes_);
  }

 private:
  struct Open {
    bool is_object;
    bool may_have_unnamed = true;
    std::vector<std::size_t> unnamed{};  // Indexes of changes.
  };

  void add(DialectFeature feature, const Token& token, std::string text) {
    changes_.push_back({feature, {token.begin, token.end(), std::move(text)}});
  }

  bool is_at_name() const {
    return !open_.empty() && open_.back().is_object && (previous_.is('{') || previous_.is(','));
  }

  // On success, `token` becomes the last one of the name.
  bool take_object_name(Token& token) {
    constexpr std::size_t kLongestName = 1000;
    if (!is_easy_save_ || !token.opens() || !is_at_name()) {
      return false;
    }
    const std::string_view near = source_.substr(0, token.begin + kLongestName);
    std::string name;
    std::size_t depth = 0;
    for (Token part = token; part.type != Token::Type::End; part = next_token(near, part.end())) {
      name += part.text;
      depth = part.closes() ? depth - 1 : depth + (part.opens() ? 1 : 0);
      if (depth == 0 && next_significant(source_, part.end()).is(':')) {
        changes_.push_back({DialectFeature::ObjectName, {token.begin, part.end(), quote(name)}});
        token = part;
        return true;
      }
      if (depth == 0) {
        break;
      }
    }
    return false;
  }

  void take(const Token& token) {
    if (token.closes()) {
      open_.resize(open_.size() - (open_.empty() ? 0 : 1), {false});
      return;
    }
    if (token.is(',')) {
      const bool after_value = previous_.type != Token::Type::Mark || previous_.closes();
      if (after_value && !open_.empty() && next_significant(source_, token.end()).closes()) {
        add(DialectFeature::TrailingComma, token, " ");
      }
      return;
    }
    if (open_.empty() && token.opens()) {
      start_document(token);
    }
    const bool at_name = is_at_name();
    const bool is_name =
        at_name && !token.opens() && next_significant(source_, token.end()).is(':');
    if (is_name) {
      take_name(token);
    } else if (at_name) {
      take_unnamed(token);
    }
    if (token.opens()) {
      open_.push_back({token.is('{')});
    } else if (token.type == Token::Type::String && token.text[0] == '\'') {
      requote(token);
      take_string(token);
    } else if (token.type == Token::Type::String) {
      take_string(token);
    } else if (token.type == Token::Type::Word && !is_name && !open_.empty()) {
      take_word(token);
    }
  }

  // Each document must be on one line. Otherwise the tail of an older save could be mistaken for a
  // document.
  void start_document(const Token& token) {
    const auto breaks = [&](std::size_t from, std::size_t to) {
      return source_.substr(from, to - from).find('\n') != std::string_view::npos;
    };
    if (previous_.type == Token::Type::End) {
      first_ = token;
      documents_ = 1;
    } else if (documents_ > 0 && previous_.closes() && breaks(previous_.end(), token.begin) &&
               (documents_ > 1 || !breaks(first_.begin, previous_.end()))) {
      changes_.push_back({DialectFeature::Lines, {previous_.end(), previous_.end(), ","}});
      ++documents_;
    }
  }

  void take_name(const Token& name) {
    Open& object = open_.back();
    for (const std::size_t change : std::exchange(object.unnamed, {})) {
      changes_[change].second.text.clear();
    }
    object.may_have_unnamed =
        object.may_have_unnamed && (name.text == "\"$type\"" || name.text == "\"$id\"");
    if (name.type == Token::Type::Word && can_be_bare_name(name.text)) {
      add(is_integer_text(name.text) ? DialectFeature::BareInteger : DialectFeature::BareName, name,
          quote(name.text));
    }
  }

  // Odin writes unnamed values only right after `$id` and `$type`. Anywhere else, a value with no
  // name is damage, such as the second half of 1,5.
  void take_unnamed(const Token& value) {
    Open& object = open_.back();
    if (is_odin_ && object.may_have_unnamed && (value.opens() || value.type != Token::Type::Mark)) {
      changes_.push_back(
          {DialectFeature::UnnamedMember,
           {value.begin, value.begin, fmt::format("\"#{}\":", object.unnamed.size())}});
      object.unnamed.push_back(changes_.size() - 1);
    }
  }

  void requote(const Token& token) {
    const auto respell = [&](std::size_t at, std::size_t size, const char* text) {
      changes_.push_back(
          {DialectFeature::SingleQuotes, {token.begin + at, token.begin + at + size, text}});
    };
    respell(0, 1, "\"");
    for (std::size_t i = 1; i + 1 < token.text.size(); i += token.text[i] == '\\' ? 2U : 1U) {
      if (token.text[i] == '"') {
        respell(i, 1, "\\\"");
      } else if (token.text.substr(i, 2) == "\\'") {
        respell(i, 2, "'");
      }
    }
    respell(token.text.size() - 1, 1, "\"");
  }

  // A raw zero byte or line end stays an error: it is a sign of a lost disk block or a missing
  // quote.
  void take_string(const Token& token) {
    constexpr std::string_view kLetters = "0av?'";
    constexpr std::array kMeanings{"\\u0000", "\\u0007", "\\u000b", "?", "'"};
    const std::string_view text = token.text;
    const auto respell = [&](DialectFeature feature, std::size_t at, std::size_t size,
                             std::string json) {
      changes_.push_back({feature, {token.begin + at, token.begin + at + size, std::move(json)}});
    };
    for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '\\' ? 2U : 1U) {
      if (text[i] > '\0' && text[i] < ' ' && text[i] != '\n' && text[i] != '\r') {
        respell(DialectFeature::ControlCharacter, i, 1, escape(text.substr(i, 1)));
      }
      // In Shift-JIS, a backslash after a high byte is the second half of a character.
      if (text[i] != '\\' || (static_cast<unsigned char>(text[i - 1]) >= 0x80 && !is_utf8(text))) {
        continue;
      }
      const std::size_t letter = kLetters.find(text[i + 1]);
      const auto byte = text[i + 1] == 'x' ? from_hex(text.substr(i + 2, 2)) : std::nullopt;
      if (text.substr(i + 1, 3) == "\u201C" || text.substr(i + 1, 3) == "\u201D") {
        respell(DialectFeature::ForeignEscape, i, 4, std::string(text.substr(i + 1, 3)));
      } else if (byte && byte->size() == 1) {
        respell(DialectFeature::ForeignEscape, i, 4, escape(*byte));
      } else if (letter != std::string_view::npos && text[i + 1] != text[0] &&
                 !(text[i + 1] == '0' && is_digit(text[i + 2]))) {
        respell(DialectFeature::ForeignEscape, i, 2, kMeanings.at(letter));
      }
    }
  }

  void take_word(const Token& word) {
    if (word.text == "inf" || word.text == "-inf" || word.text == "nan" || word.text == "-nan") {
      add(DialectFeature::LowerCaseWord, word,
          word.text.ends_with("nan") ? "NaN"
          : word.text == "inf"       ? "Infinity"
                                     : "-Infinity");
    } else if (word.text[0] == '$' && word.text.find(':') < word.text.size() - 1) {
      add(DialectFeature::OdinReference, word, quote(word.text));
    } else if (is_guid(word.text)) {
      add(DialectFeature::BareGuid, word, quote(word.text));
    }
  }

  std::string_view source_;
  bool is_odin_;
  bool is_easy_save_;
  Token previous_;
  Token first_;
  std::size_t documents_ = 0;
  std::vector<Open> open_;
  std::vector<std::pair<DialectFeature, Splice>> changes_;
};

}  // namespace

bool is_guid(std::string_view text) {
  return matches_glob(
             "????????"
             "-????"
             "-????"
             "-????"
             "-????????????",
             text) &&
         text.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

std::string_view describe(DialectFeature feature) {
  switch (feature) {
    case DialectFeature::Comment: return "a comment";
    case DialectFeature::TrailingComma: return "a comma before a closing bracket";
    case DialectFeature::SingleQuotes: return "text in single quotes";
    case DialectFeature::BareName: return "a name without quotes";
    case DialectFeature::BareInteger: return "an integer as a name, as Easy Save writes it";
    case DialectFeature::ObjectName: return "an object as a name, as Easy Save writes it";
    case DialectFeature::BareGuid: return "a Guid without quotes, as Odin Serializer writes it";
    case DialectFeature::LowerCaseWord:
      return "inf or nan, as Godot writes them and cannot read them";
    case DialectFeature::OdinReference: return "a bare reference, as Odin Serializer writes it";
    case DialectFeature::UnnamedMember:
      return "a member with no name, as Odin Serializer writes it";
    case DialectFeature::ControlCharacter: return "a control character in a string, with no escape";
    case DialectFeature::ForeignEscape: return "an escape that JSON does not have";
    case DialectFeature::Lines: return "one document a line";
  }
  return {};
}

Translation::Translation(std::string_view source) {
  std::vector<std::pair<DialectFeature, Splice>> changes = Translator(source).run();
  std::ranges::stable_sort(changes, {}, [](const auto& change) {
    return std::pair(change.second.begin, change.second.end);
  });
  std::size_t in_source = 0;
  std::size_t in_strict = 0;
  for (auto& [feature, splice] : changes) {
    if (splice.begin == splice.end && splice.text.empty()) {
      continue;
    }
    ++uses.try_emplace(feature, Use{splice.begin, 0}).first->second.count;
    strict_begins_.push_back(in_strict + (splice.begin - in_source));
    in_strict = strict_begins_.back() + splice.text.size();
    in_source = splice.end;
    splices.push_back(std::move(splice));
  }
}

std::size_t Translation::in_source(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(strict_begins_, offset);
  if (after == strict_begins_.begin()) {
    return offset;
  }
  const Splice& splice = splices[static_cast<std::size_t>(after - strict_begins_.begin()) - 1];
  const std::size_t inside = offset - after[-1];
  return inside < splice.text.size() ? splice.begin : splice.end + (inside - splice.text.size());
}

}  // namespace save

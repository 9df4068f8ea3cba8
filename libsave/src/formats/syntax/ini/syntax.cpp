#include "formats/syntax/ini/syntax.hpp"

#include <algorithm>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/ini/reader.hpp"
#include "formats/syntax/settings/view.hpp"

namespace save::ini {
namespace {

using settings::Form;
using settings::Outline;

// Six digits after the point, or more if the number needs them.
std::string padded(std::string number) {
  number += is_integer_text(number) ? ".0" : "";
  const std::size_t decimals = decimals_of(number);
  return decimals == 0 ? number : number.append(kDecimals - std::min(decimals, kDecimals), '0');
}

// Whether `text`, written as a value, would be read back as `next`. If `next` is an empty Value, it
// only has to be read back as one whole value.
bool reads_back(const std::string& text, Value next, bool is_in_group) {
  if (holds_any_of(text, "\r\n") || text.find('\0') != std::string::npos) {
    return false;
  }
  const Result<Outline> line = read_outline(is_in_group ? "k=(k=" + text + ",l=)" : "k=" + text);
  const Value read = line ? line->tree.root().member("k") : Value();
  const Value value = is_in_group ? read.member("k") : read;
  return value && value.stored() == text && (!next || equivalent(value, next));
}

class IniSpeller final : public settings::Speller {
 public:
  explicit IniSpeller(const Outline& outline) : outline_(outline) {
    std::size_t keys = 0;
    std::size_t quoted = 0;
    for (const Node& node : outline.tree.nodes) {
      keys += node.type != 0 ? 1 : 0;
      quoted += node.type == kQuoted ? 1 : 0;
    }
    quotes_all_ = keys > 0 && quoted == keys;
    has_blank_before_header = !quotes_all_;
  }

  Result<std::string> replacement(Value next, Value old, Value parent) const override {
    if (old.is_container() && old.empty() && next.is_container()) {
      return fresh(next, is_group(parent), {});
    }
    const std::uint8_t style = old.node().type;
    const bool is_real = old.is(Kind::Number) && style == kQuoted;
    if (old.is(Kind::Null) || old.is_container() || next.is_container() ||
        ((is_real || style == kCapitalized) && next.kind() != old.kind())) {
      return fail(ErrorCode::Refused, "{} does not fit, since {} is stored here",
                  shortened(next.json(), 60),
                  old.is(Kind::Null) ? "no value" : describe(old.kind()));
    }
    const bool pads = is_real || (old.is(Kind::Number) && decimals_of(old.json()) == kDecimals);
    const std::string_view was = old.stored();
    return single(next, style, pads, is_group(parent),
                  style == kQuoted && closing_quote(was) != was.size() - 1);
  }

  Result<std::string> new_child(Value next, std::string_view stored, Value parent,
                                Value neighbour) const override {
    if (stored.empty()) {
      return fresh(next, is_group(parent), neighbour);
    }
    // If a script both moves and changes a value, the move comes first and carries the old text.
    if (reads_back(std::string(stored), {}, is_group(parent))) {
      return std::string(stored);
    }
    return would_not_read_back(next);
  }

  Result<std::string> name(std::string_view text, Value parent, Value /*like*/) const override {
    return checked_name(text, is_group(parent));
  }

 private:
  bool is_group(Value parent) const { return parent && outline_[parent].form == Form::Commas; }

  static Error would_not_read_back(Value next) {
    return fail(ErrorCode::Refused,
                "{} would not read back as it is, since INI has no null, and no "
                "escape for a line break, a quote or a space at the end of bare text",
                shortened(next.json(), 60));
  }

  static Result<std::string> checked_name(std::string_view text, bool is_in_group) {
    if (text.empty() || trimmed(text) != text || !is_text(text) || text.starts_with("//") ||
        holds_any_of(text.substr(0, 1), "[;#") ||
        holds_any_of(text, is_in_group ? "=\r\n,()\"" : "=\r\n")) {
      return fail(ErrorCode::Refused, "a key named \"{}\" would not read back from an INI file",
                  shortened(text, 60));
    }
    return std::string(text);
  }

  // A quote inside quotes ends the text in some games, so it is allowed only where one was before.
  static Result<std::string> single(Value next, std::uint8_t style, bool pads, bool is_in_group,
                                    bool had_quotes = false) {
    std::string text = pads && next.is(Kind::Number) ? padded(next.text()) : next.text();
    if (style == kCapitalized) {
      text = text == "true" ? "True" : "False";
    }
    text = style == kQuoted ? '"' + text + '"' : text;
    const bool ends_early =
        style == kQuoted && !had_quotes && closing_quote(text) < text.size() - 1;
    if (next.is(Kind::Null) || ends_early || !reads_back(text, next, is_in_group)) {
      return would_not_read_back(next);
    }
    return text;
  }

  Result<std::string> fresh(Value next, bool is_in_group, Value neighbour) const {
    if (!next.is_container()) {
      if (quotes_all_) {
        return single(next, kQuoted, true, is_in_group);
      }
      const bool is_alike = neighbour.is(next.kind());
      const std::uint8_t usual = next.is(Kind::Bool)                    ? kCapitalized
                                 : next.is(Kind::String) && is_in_group ? kQuoted
                                                                        : kBare;
      const std::uint8_t style = is_alike ? neighbour.node().type : usual;
      Result<std::string> text = single(next, style, style == kQuoted, is_in_group);
      return text ? text : single(next, kQuoted, true, is_in_group);
    }
    if (quotes_all_ && !is_in_group) {
      return fail(ErrorCode::Refused,
                  "a file that quotes every value, as GameMaker does, has no lists or objects");
    }
    std::string text = "(";
    for (const Value child : next) {
      text += text.size() > 1 ? "," : "";
      if (child.is_member()) {
        SAVE_TRY(key, checked_name(child.name(), true));
        text += key + '=';
      }
      SAVE_TRY(value, fresh(child, true, {}));
      text += value;
    }
    return text + ')';
  }

  const Outline& outline_;
  bool quotes_all_ = false;
};

constexpr settings::Grammar kGrammar{
    .flavour = settings::Flavour::Ini,
    .read = read_outline,
    .speller = [](const Outline& outline) -> std::unique_ptr<settings::Speller> {
      return std::make_unique<IniSpeller>(outline);
    }};

}  // namespace

constexpr Syntax kSyntax{.format = {.id = "ini", .read = settings::read},
                         .bid = settings::bid_for<kGrammar>,
                         .parse = settings::parse_with<kGrammar>,
                         .check_encoding = settings::check_encoding};

}  // namespace save::ini

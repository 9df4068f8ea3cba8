#include "tree/json/dialect_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/json/dialect.hpp"
#include "tree/json/json_tokens.hpp"
#include "tree/json/json_view.hpp"
#include "tree/json/json_writer.hpp"

namespace save {
namespace {

constexpr ValueRules kDialectRules{.is_json = true, .steps_get_stored_text = true};

std::string with_apostrophes_escaped(std::string_view body) {
  std::string out;
  for (const char c : body) {
    out += c == '\'' ? "\\'" : std::string(1, c);
  }
  return out;
}

class DialectView final : public View {
 public:
  DialectView(Bytes source, Translation translation, Tree tree, const JsonSpelling* spelling)
      : source_(std::move(source)),
        translation_(std::move(translation)),
        tree_(std::move(tree)),
        spelling_(spelling) {
    tree_.rules = &kDialectRules;
  }

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return source_; }
  const Bytes& text() const override { return source_; }
  Result<ViewPtr> reread(Bytes stored) const override {
    return read_any_json(stored, tree_.conventions, {}, spelling_);
  }
  std::string spelled(Value value) const override {
    return std::string(stored_form(value).value_or(value.json()));
  }

  std::optional<std::string_view> stored_form(Value value) const override {
    return &value.tree() == &tree_ ? std::optional(source_of(value.node().begin, value.node().end))
                                   : std::nullopt;
  }

  std::vector<Finding> nonstandard_syntax() const override {
    std::vector<Finding> findings;
    for (const auto& [feature, use] : translation_.uses) {
      const bool several = use.count > (feature == DialectFeature::SingleQuotes ? 2 : 1) &&
                           feature != DialectFeature::Lines;
      findings.push_back(
          to_finding("not-strict-json", Severity::Warning, {},
                     damage_at(source_.view(), use.first,
                               fmt::format("not strict JSON: {}{}", describe(feature),
                                           several ? ", and more of them" : ""))));
    }
    return findings;
  }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    std::vector<Edit> respelled;
    std::vector<Splice> lines;
    for (Edit edit : edits) {
      if (translation_.has(DialectFeature::Lines) && edit.target == root()) {
        return fail(ErrorCode::Refused, "it has one document on each line; edit each separately");
      }
      SAVE_CHECK(respell(edit));
      if (translation_.has(DialectFeature::Lines) && edit.type == Edit::Type::Insert &&
          edit.parent == root()) {
        lines.push_back(new_line(edit));
      } else {
        respelled.push_back(std::move(edit));
      }
    }
    // respell() has spelled each name.
    std::vector<Splice> all = json_splices(respelled, [](const Edit& edit) { return edit.name; });
    for (Splice& splice : all) {
      SAVE_TRY(text,
               spelling_ == nullptr ? std::move(splice.text) : spelling_->respell(splice.text));
      splice = {translation_.in_source(splice.begin), translation_.in_source(splice.end),
                std::move(text)};
    }
    all.insert(all.end(), lines.begin(), lines.end());
    put_in_order(all);
    return all;
  }

 private:
  std::string_view source_of(std::size_t begin, std::size_t end) const {
    begin = translation_.in_source(begin);
    return source_.view().substr(begin, translation_.in_source(end) - begin);
  }

  bool starts_line(Value value) const {
    const std::string_view before =
        source_.view().substr(0, translation_.in_source(value.node().begin));
    return value.is_container() &&
           (value.id() == 1 || before[before.find_last_not_of(" \t")] == '\n');
  }

  Splice new_line(const Edit& edit) const {
    const std::string line_end =
        source_.view().find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const std::size_t at =
        translation_.in_source(edit.target ? edit.target.node().begin : root().node().end - 1);
    return {at, at, edit.target ? edit.json + line_end : line_end + edit.json};
  }

  Result<void> respell(Edit& edit) const {
    const bool single_quoted =
        edit.type != Edit::Type::Insert && stored_form(edit.target)->starts_with('\'');
    for (Splice& splice : edit.splices) {
      splice.text = single_quoted ? with_apostrophes_escaped(splice.text) : splice.text;
    }
    if (edit.type == Edit::Type::Rename ||
        (edit.type == Edit::Type::Insert && edit.parent.is(Kind::Object))) {
      SAVE_TRY(name, spell_name(edit));
      edit.name = name;
    }
    if (edit.json.empty()) {
      return {};
    }
    SAVE_TRY(value, read_json(edit.json));
    const bool is_line =
        translation_.has(DialectFeature::Lines) &&
        (edit.type == Edit::Type::Insert ? edit.parent == root() : starts_line(edit.target));
    if (is_line && !value.root().is_container()) {
      return fail(ErrorCode::Refused, "each of its lines must be an object or a list");
    }
    const Value next = value.root();
    if (!edit.stored.empty()) {
      edit.json = edit.stored;
    } else if (single_quoted && next.is(Kind::String)) {
      edit.json = '\'' + with_apostrophes_escaped(next.body()) + '\'';
    } else if (edit.type == Edit::Type::Replace && is_guid(*stored_form(edit.target)) &&
               is_guid(next.text())) {
      edit.json = next.text();
    } else {
      SAVE_TRY(text, spell(next, edit.type == Edit::Type::Insert ? next : edit.target));
      edit.json = text;
    }
    return {};
  }

  // Spells a value as the program that wrote this save would. `place` is the value that it
  // replaces, or else the value itself.
  Result<std::string> spell(Value value, Value place) const {
    if (translation_.has(DialectFeature::LowerCaseWord) &&
        (value.json() == "NaN" || value.json().ends_with("Infinity"))) {
      return lowercase(value.json().substr(0, value.json()[0] == '-' ? 4 : 3));
    }
    if (translation_.has(DialectFeature::OdinReference) && value.json().starts_with("\"$")) {
      std::string text = value.text();
      if (text.find(':') < text.size() - 1 && next_token(text, 0).text.size() == text.size()) {
        return text;
      }
    }
    if (!value.is_container()) {
      return std::string(value.json());
    }
    const bool is_object = value.is(Kind::Object);
    bool has_bare_names = is_object && !value.empty() &&
                          std::ranges::all_of(value.names(), [&](std::string_view name) {
                            return may_be_bare(name);
                          });
    if (has_bare_names) {
      // An object that replaces another quotes its names if the old one did.
      const Value like = place != value && place.is(Kind::Object) && !place.empty() &&
                                 may_be_bare((*place.begin()).name())
                             ? *place.begin()
                             : Value();
      SAVE_TRY(is_bare, omits_quotes((*value.begin()).name(), like, place));
      has_bare_names = is_bare;
    }
    std::string text;
    for (const Value child : value) {
      text += text.empty() ? "" : ",";
      if (is_object && !is_unnamed(child.name())) {
        text += (has_bare_names ? std::string(child.name()) : quote(child.name())) + ':';
      }
      SAVE_TRY(inner, spell(child, child));
      text += inner;
    }
    return is_object ? '{' + text + '}' : '[' + text + ']';
  }

  static bool is_integer_name(std::string_view name) {
    return !name.empty() && is_digit(name.back()) && is_integer_text(name);
  }

  bool is_unnamed(std::string_view name) const {
    return translation_.has(DialectFeature::UnnamedMember) && name.starts_with('#') &&
           is_integer_name(name.substr(1));
  }

  bool may_be_bare(std::string_view name) const {
    if (spelling_ == nullptr) {
      return is_integer_name(name);
    }
    const Result<Tree> key = read_json(std::string(name));
    return key && !key->root().is(Kind::String) && key->root().json() == name;
  }

  bool has_bare_name(Value member) const {
    return source_of(member.node().name_begin, member.node().name_end).find_first_of("\"'") != 0;
  }

  // A name is written without quotes if its neighbour is.
  Result<bool> omits_quotes(std::string_view name, Value neighbour, Value place) const {
    if (neighbour) {
      return has_bare_name(neighbour) && may_be_bare(neighbour.name());
    }
    const std::optional<bool> stated =
        spelling_ == nullptr ? std::nullopt : spelling_->is_bare_name(place, name);
    if (!stated && spelling_ != nullptr && !translation_.has(DialectFeature::BareInteger)) {
      return fail(ErrorCode::Refused,
                  "the key {} must be in quotes only if its dictionary's keys are strings, and the "
                  "save does not show their type. An exec step can write either form",
                  name);
    }
    return stated.value_or(translation_.has(DialectFeature::BareInteger));
  }

  Result<std::string> spell_name(const Edit& edit) const {
    if (is_unnamed(edit.name)) {
      return std::string();
    }
    const Value neighbour = edit.type == Edit::Type::Rename ? edit.target
                            : edit.parent.empty()           ? Value()
                                                            : *edit.parent.begin();
    if (!may_be_bare(edit.name)) {
      if (spelling_ != nullptr && neighbour && has_bare_name(neighbour) &&
          may_be_bare(neighbour.name())) {
        return fail(ErrorCode::Refused, "the keys of this dictionary are like {}, and {} is text",
                    neighbour.name(), quote(edit.name));
      }
      return quote(edit.name);
    }
    SAVE_TRY(is_bare, omits_quotes(edit.name, neighbour, edit.parent));
    return is_bare ? edit.name : quote(edit.name);
  }

  Bytes source_;
  Translation translation_;
  Tree tree_;
  const JsonSpelling* spelling_;  // May be null.
};

}  // namespace

Result<ViewPtr> read_any_json(const Bytes& text, Conventions conventions,
                              const SectionFinder& find_section, const JsonSpelling* spelling) {
  Result<Tree> strict = read_json(text, find_section);
  if (strict) {
    strict->conventions = conventions;
    return spelling == nullptr
               ? json_view_of(std::move(*strict))
               : std::make_shared<DialectView>(text, Translation(""), std::move(*strict), spelling);
  }
  if (strict.error().code != ErrorCode::Damaged) {
    return strict.error();
  }
  Translation translation(text.view());
  if (translation.splices.empty()) {
    return strict.error();
  }
  Result<Tree> tree = read_json(
      apply_splices(text.view(), translation.splices), find_section, kMaxNesting,
      [&](std::size_t offset) { return position_in(text.view(), translation.in_source(offset)); });
  if (!tree) {
    return tree.error().position && tree.error().position->offset > strict.error().position->offset
               ? tree.error()
               : strict.error();
  }
  tree->conventions = conventions;
  return ViewPtr(
      std::make_shared<DialectView>(text, std::move(translation), std::move(*tree), spelling));
}

}  // namespace save

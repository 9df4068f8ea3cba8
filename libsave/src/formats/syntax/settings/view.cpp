#include "formats/syntax/settings/view.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/damage/encoding.hpp"
#include "formats/plain.hpp"
#include "tree/compare/members.hpp"
#include "tree/value/selector.hpp"

namespace save::settings {
namespace {

class SettingsView final : public View {
 public:
  SettingsView(const Grammar& its_grammar, Outline its_outline)
      : grammar(its_grammar), outline(std::move(its_outline)) {}

  const Tree& tree() const override { return outline.tree; }
  const Bytes& stored() const override { return outline.tree.stored; }
  Result<ViewPtr> reread(Bytes stored) const override { return parse(grammar, stored); }

  std::optional<std::string_view> stored_form(Value value) const override {
    const bool has_text = &value.tree() == &outline.tree && outline[value].form != Form::Root &&
                          outline[value].form != Form::Sections;
    return has_text ? std::optional(value.stored()) : std::nullopt;
  }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    const std::unique_ptr<Speller> speller = grammar.speller(outline);
    const std::string_view text = outline.text();
    speller->newline = text.substr(0, next_line(text, 0)).ends_with("\r\n") ? "\r\n" : "\n";
    SAVE_TRY(all, text_splices(outline, edits, *speller));
    const std::string result = apply_splices(text, all);
    const Flavour flavour = flavour_of(result);
    if (flavour != grammar.flavour && flavour != Flavour::None && holds_any_of(result, "=") &&
        flavour_of(text) == grammar.flavour) {
      return fail(ErrorCode::Refused, "the result would be detected as {} and read differently",
                  flavour == Flavour::Ini ? "an INI file" : "a Godot ConfigFile");
    }
    return std::move(all);
  }

  const Grammar& grammar;
  Outline outline;
};

// Finds what two trees with the same values can still differ in.
class HiddenDifferences {
 public:
  HiddenDifferences(const SettingsView& a, const SettingsView& b) : a_(a.outline), b_(b.outline) {
    if (a.grammar.label_reader != nullptr) {
      label_a_ = a.grammar.label_reader(a_);
      label_b_ = b.grammar.label_reader(b_);
    }
    compare(a.root(), b.root());
  }

  std::vector<std::string> sentences;

 private:
  static constexpr std::size_t kMostSentences = 20;

  static std::string type_of(const Place& place, std::string label) {
    return place.form == Form::Section ? "a section"
           : label.empty()             ? "a value with no stated type"
                                       : std::move(label);
  }

  // Unreal applies +Key, -Key and !Key in order, and ignores the case of a key.
  static std::map<std::string, std::vector<std::string_view>> keys_in_order(Value object) {
    std::map<std::string, std::vector<std::string_view>> keys;
    for (const Value member : object) {
      const std::string_view name = member.name();
      keys[lowercase(name.substr(holds_any_of(name.substr(0, 1), "+-.!") ? 1 : 0))].push_back(name);
    }
    return keys;
  }

  void compare_order(Value a, Value b) {
    auto before = keys_in_order(a);
    for (auto& [key, names] : keys_in_order(b)) {
      if (std::vector<std::string_view>& old = before[key]; old != names) {
        std::ranges::sort(old);
        std::ranges::sort(names);
        if (old == names && sentences.size() < kMostSentences) {
          sentences.push_back(fmt::format("the lines for {} in {} are in another order", names[0],
                                          describe(path_to(b))));
        }
      }
    }
  }

  void compare(Value a, Value b) {
    if (!a.is_container() || a.kind() != b.kind() || sentences.size() >= kMostSentences) {
      return;
    }
    const std::string was = type_of(a_[a], label_a_ ? label_a_(a_[a].label) : "");
    const std::string is = type_of(b_[b], label_b_ ? label_b_(b_[b].label) : "");
    if (was != is) {
      sentences.push_back(fmt::format("{} was {}, and is now {}", describe(path_to(b)), was, is));
      return;
    }
    if (a.is(Kind::Object) && a.rules().is_untyped) {
      compare_order(a, b);
    }
    std::vector<Value> olds = a.children();
    std::vector<Value> news = b.children();
    if (a.is(Kind::Object)) {
      const Pairing pairing = pair_members(olds, news);
      for (std::size_t j = 0; j < news.size(); ++j) {
        compare(pairing[j] == kUnpaired ? Value() : olds[pairing[j]], news[j]);
      }
    } else if (olds.size() == news.size()) {
      if (a_[a].form == Form::Sections) {
        sort_by_content(olds);
        sort_by_content(news);
      }
      for (std::size_t j = 0; j < news.size(); ++j) {
        compare(olds[j], news[j]);
      }
    }
  }

  // The order of resources does not matter, so they are sorted to pair those that have the same
  // keys.
  static void sort_by_content(std::vector<Value>& sections) {
    std::map<std::vector<std::string>, std::vector<Value>> by_keys;
    for (const Value section : std::exchange(sections, {})) {
      by_keys[section.names()].push_back(section);
    }
    for (const auto& [keys, alike] : by_keys) {
      sections.insert(sections.end(), alike.begin(), alike.end());
    }
  }

  const Outline& a_;
  const Outline& b_;
  std::function<std::string(std::string_view)> label_a_;
  std::function<std::string(std::string_view)> label_b_;
};

class SettingsModel final : public PlainModel {
 public:
  using PlainModel::PlainModel;

  std::vector<Finding> check() const override {
    return view().grammar.check == nullptr ? std::vector<Finding>()
                                           : view().grammar.check(view().outline);
  }

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const SettingsModel*>(&before);
    if (other == nullptr) {
      return {};
    }
    if (other->format != format) {
      return {
          fmt::format("it was read as {} and is now read as {}, so the same text may mean "
                      "another value",
                      other->format, format)};
    }
    return HiddenDifferences(other->view(), view()).sentences;
  }

 private:
  const SettingsView& view() const { return dynamic_cast<const SettingsView&>(*root); }
};

}  // namespace

Result<ViewPtr> parse(const Grammar& grammar, const Bytes& text) {
  if (const std::size_t zero = text.view().find('\0'); zero != std::string_view::npos) {
    return damage_at(text.view(), zero, "found a zero byte, as when a write is not flushed");
  }
  SAVE_TRY(outline, grammar.read(text));
  return ViewPtr(std::make_shared<SettingsView>(grammar, std::move(outline)));
}

Result<ModelPtr> read(const SaveInput& input) {
  SAVE_TRY(view, input.view());
  if (view->root().empty()) {
    return damage_at(input.bytes.view(), 0, "it has no section and no key");
  }
  return ModelPtr(std::make_unique<SettingsModel>(view));
}

std::vector<Finding> check_encoding(std::string_view text,
                                    std::span<const std::string> /*wrappers*/) {
  return check_characters(text);
}

}  // namespace save::settings

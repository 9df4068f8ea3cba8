#include "tree/schema/schema.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/schema/rules.hpp"
#include "tree/schema/values.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace schema {
namespace {

constexpr std::size_t kMostDepth = 5 * kMaxNesting;

constexpr std::string_view kRuledOut = "is not allowed by the schema";
constexpr std::string_view kUnknownValue = "is not one of the values that the schema allows";
constexpr std::string_view kUnknownMember = "is a member that the schema does not have";
constexpr std::string_view kBadName = "has a name that the schema does not allow";

std::string wanted_types(Value value, const std::set<std::string>& wanted) {
  std::string names;
  for (const std::string& type : wanted) {
    names += (names.empty() ? "\"" : " or \"") + type + '"';
  }
  return fmt::format(
      ": it is {}, but the schema wants {}",
      value.is(Kind::Number) && !is_integer_text(value.json()) ? "a float" : describe(value.kind()),
      names);
}

// A value with its path. An element that is taken as the one item of a list does not count as a
// list a second time.
struct Instance {
  Instance member(Value child) const { return {child, this}; }
  Instance item(Value child, std::size_t at) const { return {child, this, at}; }

  bool is_text() const {
    return value.is(Kind::String) || (value.rules().is_untyped && !value.is_container());
  }
  bool is_list() const { return value.is(Kind::Array) || (!index && value.is_list()); }

  bool has_type(std::string_view type) const {
    return type == "string"    ? is_text()
           : type == "array"   ? is_list()
           : type == "object"  ? value.takes_members()
           : type == "integer" ? value.is(Kind::Number) && is_integer_text(value.json())
           : type == "number"  ? value.is(Kind::Number)
                               : value.is(type == "boolean" ? Kind::Bool : Kind::Null);
  }

  Path path() const {
    Path steps;
    for (const Instance* at = this; at->parent != nullptr; at = at->parent) {
      steps.push_back(at->index ? PathSegment::item(*at->index)
                                : PathSegment::member(at->value.name()));
    }
    std::ranges::reverse(steps);
    return steps;
  }

  Value value;
  const Instance* parent = nullptr;
  std::optional<std::size_t> index{};
};

// Runs the rules over one value. A branch of `anyOf` or `not` is first run as a trial, which
// records no violation and stops at the first one. check() may recurse kMostDepth times, so helpers
// with large stack frames are kept out of it.
class Validation {
 public:
  Result<std::vector<Violation>> run(const Rules& rules, Value value) {
    check(rules, {value});
    if (error_) {
      return within("it cannot be checked against its schema", *error_);
    }
    return std::move(violations_);
  }

 private:
  bool is_decided() const { return error_ || (only_trying_ && failed_); }

  [[gnu::noinline]] void report(const Instance& at, std::string_view rule,
                                std::string_view detail = {}) {
    failed_ = true;
    if (!only_trying_ && !error_) {
      // A long list may be reported once for each of its items.
      if (std::exchange(hashed_, at.value) != at.value) {
        hash_ = hash_bytes(compact(at.value));
      }
      violations_.push_back({format_path(at.path()),
                             std::string(rule),
                             at.value.is_container() ? "" : shortened(at.value.copy_json(), 60),
                             hash_,
                             rule == kUnknownValue || rule == kUnknownMember || rule == kBadName,
                             {},
                             std::string(detail)});
    }
  }

  void give_up(const Instance& at, const Error& why) {
    if (!error_) {
      error_ = within("at " + shortened(describe(at.path()), 200), why);
    }
  }

  bool passes(const Rules& rules, const Instance& at) {
    const bool was_trying = std::exchange(only_trying_, true);
    const bool had_failed = std::exchange(failed_, false);
    check(rules, at);
    only_trying_ = was_trying;
    return !std::exchange(failed_, had_failed);
  }

  bool matches(const Pattern& pattern, std::string_view text, const Instance& at) {
    const Result<bool> found = error_ ? Result<bool>(false) : pattern.search(text);
    if (!found) {
      give_up(at, found.error());
    }
    return found && *found;
  }

  // `ruled_out` is what to say if the rules are `false`, or a `not` that the value matches.
  void check(const Rules& rules, const Instance& at, std::string_view ruled_out = kRuledOut) {
    if (is_decided()) {
      return;
    }
    if (depth_ == kMostDepth) {
      too_deep(at);
      return;
    }
    ++depth_;
    check_value(rules, at);
    check_branches(rules, at);
    if (rules.allows_nothing || (rules.negated != nullptr && passes(*rules.negated, at))) {
      report(at, ruled_out);
    }
    if (at.is_list()) {
      check_items(rules, at);
    }
    if (at.value.takes_members()) {
      check_members(rules, at);
    }
    --depth_;
  }

  [[gnu::noinline]] void too_deep(const Instance& at) {
    give_up(at,
            fail(ErrorCode::Refused, "subschemas nest deeper than the limit of {}", kMostDepth));
  }

  [[gnu::noinline]] void check_value(const Rules& rules, const Instance& at) {
    if (rules.types && std::ranges::none_of(*rules.types, [&](const std::string& type) {
          return at.has_type(type);
        })) {
      report(at, "has the wrong type", wanted_types(at.value, *rules.types));
    }
    if (rules.constant && !equivalent(rules.constant, at.value)) {
      report(at, "is not the schema's constant");
    }
    if (rules.choices && std::ranges::none_of(rules.choices.children(), [&](Value choice) {
          return equivalent(choice, at.value);
        })) {
      report(at, kUnknownValue);
    }
    if (at.value.is(Kind::Number)) {
      check_number(rules, at);
    }
    if (at.is_text()) {
      const std::string text = at.value.text();
      check_count(rules.length, count_characters(text), "characters", at);
      if (rules.pattern && !matches(*rules.pattern, text, at)) {
        report(at, "does not match the pattern " + quote(rules.pattern->source()));
      }
    }
  }

  void check_number(const Rules& rules, const Instance& at) {
    const auto bound = [&](const std::string& limit, bool (*breaks)(std::partial_ordering),
                           const char* rule) {
      if (!limit.empty() && breaks(compare_numbers(at.value.json(), limit))) {
        report(at, rule + limit);
      }
    };
    bound(rules.minimum, [](auto order) { return std::is_lt(order); }, "is less than ");
    bound(rules.maximum, [](auto order) { return std::is_gt(order); }, "is more than ");
    bound(rules.exclusive_minimum, [](auto order) { return std::is_lteq(order); }, "is not above ");
    bound(rules.exclusive_maximum, [](auto order) { return std::is_gteq(order); }, "is not below ");
    if (!rules.multiple_of.empty() && !is_multiple(at.value.json(), rules.multiple_of)) {
      report(at, "is not a multiple of " + rules.multiple_of);
    }
  }

  [[gnu::noinline]] void check_count(const Rules::Range& range, std::size_t count,
                                     std::string_view things, const Instance& at) {
    if (count < range.least) {
      report(at, fmt::format("has fewer {} than the minimum of {}", things, range.least));
    }
    if (count > range.most) {
      report(at, fmt::format("has more {} than the maximum of {}", things, range.most));
    }
  }

  void check_branches(const Rules& rules, const Instance& at) {
    const auto passed = [&](const Rules* branch) { return passes(*branch, at); };
    const auto check_each = [&](const std::vector<const Rules*>& branches) {
      for (const Rules* branch : branches) {
        check(*branch, at);
      }
    };
    check_each(rules.all_of);
    if (rules.any_of && !is_decided() && std::ranges::none_of(*rules.any_of, passed)) {
      failed_ = true;
      check_each(*rules.any_of);
      report(at, "matches no alternative of anyOf");
    }
    if (rules.one_of && !is_decided()) {
      const auto count = std::ranges::count_if(*rules.one_of, passed);
      if (count == 0) {
        failed_ = true;
        check_each(*rules.one_of);
        report(at, "matches no alternative of oneOf");
      } else if (count > 1) {
        report(at, "matches several alternatives of oneOf");
      }
    }
    if (rules.condition != nullptr && !is_decided()) {
      if (const Rules* next = passed(rules.condition) ? rules.when_true : rules.when_false) {
        check(*next, at);
      }
    }
  }

  [[gnu::noinline]] void check_items(const Rules& rules, const Instance& at) {
    const std::vector<Value> items = at.value.items();
    bool is_contained = rules.contains == nullptr;
    for (std::size_t i = 0; i < items.size() && !is_decided(); ++i) {
      const Instance item = at.item(items[i], i);
      if (const Rules* own =
              i < rules.first_items.size() ? rules.first_items[i] : rules.other_items) {
        check(*own, item);
      }
      is_contained = is_contained || passes(*rules.contains, item);
    }
    if (!is_contained) {
      report(at, "has no item that matches the schema's \"contains\"");
    }
    check_count(rules.item_count, items.size(), "items", at);
    if (rules.unique_items) {
      check_unique(items, at);
    }
  }

  [[gnu::noinline]] void check_unique(const std::vector<Value>& items, const Instance& at) {
    for (const auto& [first, second] : find_repeats(items)) {
      report(at, fmt::format("has equal items at {} and {}", first, second));
    }
  }

  [[gnu::noinline]] void check_members(const Rules& rules, const Instance& at) {
    std::vector<Value> members = at.value.children();
    std::erase_if(members, [](Value each) { return each.role() == Role::Order; });
    std::unordered_map<std::string_view, Value> by_name;
    for (const Value member : members) {
      by_name.emplace(member.name(), member);
    }
    for (const auto& [name, own] : rules.members) {
      if (const auto member = by_name.find(name); member != by_name.end()) {
        check(*own, at.member(member->second));
      }
    }
    for (const Value member : members) {
      bool is_listed = rules.members.contains(member.name());
      for (const auto& [pattern, own] : rules.pattern_members) {
        if (!is_decided() && matches(pattern, member.name(), at.member(member))) {
          is_listed = true;
          check(*own, at.member(member));
        }
      }
      if (!is_listed && rules.other_members != nullptr) {
        check(*rules.other_members, at.member(member), kUnknownMember);
      }
      if (rules.names != nullptr) {
        check_name(*rules.names, at.member(member));
      }
    }
    check_count(rules.member_count, members.size(), "members", at);
    check_present(rules.required, by_name, "required", at);
    for (const auto& [name, needed] : rules.dependent_members) {
      if (by_name.contains(name)) {
        check_present(needed, by_name, "dependent", at);
      }
    }
    for (const auto& [name, own] : rules.dependent_rules) {
      if (by_name.contains(name)) {
        check(*own, at);
      }
    }
  }

  [[gnu::noinline]] void check_present(const std::set<std::string>& names,
                                       const std::unordered_map<std::string_view, Value>& members,
                                       std::string_view adjective, const Instance& at) {
    for (const std::string& name : names) {
      if (!members.contains(name)) {
        report(at, fmt::format("lacks the {} member \"{}\"", adjective, name));
      }
    }
  }

  void check_name(const Rules& rules, const Instance& member) {
    // As an object's member, the name has the member's path in an error.
    const std::string name = quote(member.value.name());
    const Result<Tree> tree = read_json('{' + name + ':' + name + '}');
    if (!tree) {
      give_up(member, tree.error());
    } else if (!passes(rules, {*tree->root().begin(), member.parent})) {
      report(member, kBadName);
    }
  }

  std::vector<Violation> violations_;
  std::optional<Error> error_;
  Value hashed_;
  std::uint64_t hash_ = 0;
  std::size_t depth_ = 0;
  bool only_trying_ = false;
  bool failed_ = false;
};

}  // namespace
}  // namespace schema

Result<std::vector<Violation>> Schema::check(Value value) const {
  return schema::Validation().run(*root_, value);
}

}  // namespace save

// A JSON Schema of draft 7 with its references resolved: one Rules for each subschema.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tree/schema/pattern.hpp"
#include "tree/value/tree.hpp"

namespace save::schema {

/// Each Value and string_view points into the schema's tree. An absent keyword is null or empty.
struct Rules {
  struct Range {
    std::size_t least = 0;
    std::size_t most = SIZE_MAX;
  };

  bool allows_nothing = false;  ///< The schema `false`.
  std::optional<std::set<std::string>> types;
  Value constant;
  Value choices;  ///< `enum`

  std::vector<const Rules*> all_of;
  std::optional<std::vector<const Rules*>> any_of;
  std::optional<std::vector<const Rules*>> one_of;
  const Rules* negated = nullptr;
  const Rules* condition = nullptr;
  const Rules* when_true = nullptr;
  const Rules* when_false = nullptr;

  std::string minimum;
  std::string maximum;
  std::string exclusive_minimum;
  std::string exclusive_maximum;
  std::string multiple_of;

  Range length;
  std::optional<Pattern> pattern;

  Range item_count;
  std::vector<const Rules*> first_items;
  const Rules* other_items = nullptr;
  const Rules* contains = nullptr;
  bool unique_items = false;

  Range member_count;
  std::set<std::string> required;
  std::map<std::string_view, const Rules*> members;
  std::vector<std::pair<Pattern, const Rules*>> pattern_members;
  const Rules* other_members = nullptr;
  const Rules* names = nullptr;
  std::map<std::string_view, std::set<std::string>> dependent_members;
  std::map<std::string_view, const Rules*> dependent_rules;
};

}  // namespace save::schema

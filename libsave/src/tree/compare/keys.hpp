// Pairs the items of two lists by a member that identifies them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "save/result.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct KeyedPairing {
  std::vector<std::string> members;
  std::vector<Value> keys_a;  ///< For each item in turn, the value of each member.
  std::vector<Value> keys_b;
  Pairing pairing{};
  std::size_t matched = 0;
  /// Some items lack the key or share it. Their entries in `keys_a` and `keys_b` are empty, and
  /// paths name them by index.
  bool is_partial = false;
  bool has_empty_key = false;
};

/// Keys are compared by their text, as a path's `[member=value]` does. An error says why the member
/// cannot be the key: an item lacks it, or two items on one side share a value.
Result<KeyedPairing> pair_by_key(std::span<const Value> a, std::span<const Value> b,
                                 std::span<const std::string> members,
                                 NestedJson* nested = nullptr);

/// Floats and flags are state, not identity, and a long text would make an unreadable path.
bool could_be_key(Value value);

/// Tries members as the key of two lists, one at a time, so that untried members cost nothing.
class KeyColumns {
 public:
  explicit KeyColumns(NestedJson* nested = nullptr) : nested_(nested) {}

  /// None unless each item has a value that could be a key, and no other on its side has the same.
  std::optional<KeyedPairing> pair(std::span<const Value> a, std::span<const Value> b,
                                   std::string_view name);
  /// As pair(), but only three quarters of the items need a unique value. Items that share a value,
  /// or have none, are paired among themselves in order.
  std::optional<KeyedPairing> pair_most(std::span<const Value> a, std::span<const Value> b,
                                        std::span<const std::string> members);

 private:
  bool collect(std::span<const Value> items, std::string_view name, std::vector<Value>& keys);
  Value member_of(Value item, std::string_view name);

  NestedJson* nested_;
  // A wide item is indexed once, or trying all its members would take quadratic time.
  std::map<std::pair<const Tree*, NodeId>, std::unordered_map<std::string_view, Value>> wide_;
};

/// Infers a key for a single list, or for one that a step rebuilt, from the items' direct members.
/// Among the text and integer members that are unique on both sides, it picks the one that matches
/// the most items, and on a tie the first with an id-like name. A member that matches no item is
/// picked only if it has such a name.
std::optional<KeyedPairing> infer_key(std::span<const Value> a, std::span<const Value> b,
                                      std::span<const std::string_view> never = {});

}  // namespace save

// Pairs the items of two lists by a member that identifies them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct KeyedPairing {
  std::vector<std::string> members;
  std::vector<Value> keys_a;  ///< For each item in turn, the value of each member.
  std::vector<Value> keys_b;
  Pairing pairing{};
  std::size_t matched = 0;
};

/// Keys are compared by their text, as a path's `[member=value]` does. An error says why the
/// member is no key: an item lacks it, or two items on one side share a value.
Result<KeyedPairing> pair_by_key(std::span<const Value> a, std::span<const Value> b,
                                 std::span<const std::string> members);

/// Among the text and integer members that are unique on both sides: the one that matches most
/// items, then the first with an id-like name. One that matches nothing must have such a name.
std::optional<KeyedPairing> infer_key(std::span<const Value> a, std::span<const Value> b,
                                      std::span<const std::string_view> never = {});

}  // namespace save

// Chooses the members that identify the items of a list for which no key was declared.
// docs/reference/matching.md has the rules.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tree/compare/identity.hpp"
#include "tree/compare/keys.hpp"

namespace save {

/// Why a member might be a key, from the strongest reason down.
enum class KeyClaim : std::uint8_t {
  Entry,    ///< It is the key of a dictionary's entry.
  OwnId,    ///< Its name says that it is the item's own id or name.
  OtherId,  ///< It is an id or a name, but perhaps that of something else.
  Text,
  Number,
};

struct KeyCandidate {
  std::vector<std::string> members;  ///< As a selector names them.
  Descent descent;                   ///< In the item that was looked at.
  KeyClaim claim;
};

/// The members of `item` that could be its key, by their claim and then in order. Nested members
/// are included only with `searches_nested`, since that parses the JSON in its strings.
std::vector<KeyCandidate> key_candidates(Value item, Identities& identities, bool searches_nested);

struct ChosenKey {
  KeyedPairing keyed;
  KeyClaim claim;
  Meaning meaning;
};

/// Whether the key's values are generated for each object, as GUIDs are, rather than naming a kind
/// of thing.
bool is_generated(const ChosenKey& key);

struct KeyJudge {
  /// An item of either list, whose members are the candidates.
  Value sample;
  /// Whether a member of `sample` must not be the key.
  std::function<bool(const Descent&)> is_barred;
  /// Estimates of how many changes a pairing leads to, and how many pairing by order does.
  std::function<std::size_t(const Pairing&)> cost_of;
  std::function<std::size_t()> cost_of_order;
};

/// The items must have been passed through NestedJson::open(). Returns none if pairing by order is
/// at least as good as any key.
std::optional<ChosenKey> choose_key(std::span<const Value> a, std::span<const Value> b,
                                    Identities& identities, const KeyJudge& judge);

}  // namespace save

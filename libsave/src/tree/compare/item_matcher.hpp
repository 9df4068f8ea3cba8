// Pairs the items of two lists: by a key if there is one, and otherwise by their order.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tree/compare/align.hpp"
#include "tree/compare/change_collector.hpp"
#include "tree/compare/fingerprint.hpp"
#include "tree/compare/identity.hpp"
#include "tree/compare/key_choice.hpp"
#include "tree/compare/position.hpp"

namespace save {

struct ItemMatch {
  Pairing pairing{};
  /// The members of the key, as the report names it. Empty if there is none.
  std::string key{};
  bool is_inferred = false;
  /// The key may itself be what changed, so a new order does not count as noise.
  bool is_doubtful = false;
};

class ItemMatcher {
 public:
  /// `place` follows the diff's walk.
  ItemMatcher(const DiffRules& rules, DiffPosition& place, ChangeCollector& collector,
              Identities& identities, Fingerprints& fingerprints)
      : rules_(rules),
        place_(place),
        collector_(collector),
        identities_(identities),
        fingerprints_(fingerprints) {}

  /// These are about the list at the current place.
  bool is_unordered() const;
  const DiffRules::Key* declared_key() const;

  /// Pairs the items, and records in `from` and `to` their keys and which of them are slots. No key
  /// is inferred from a member in `never`. Fails only past the limits on JSON inside strings.
  Result<ItemMatch> match(Children& from, Children& to, std::span<const std::string_view> never);

  /// Whether `b` replaces `a` at the current place: they have different identities, or exactly one
  /// is an empty slot. Members that a rule ignores are not considered.
  bool is_replaced(Value a, Value b);
  /// Whether two items of the list at the current place are different things.
  bool are_different(const PathStep& a, const PathStep& b);

 private:
  bool is_ignored(const Descent& descent);
  bool is_ignored(const PathStep& item, const Descent& descent);
  std::optional<ChosenKey> infer(const Children& from, const Children& to,
                                 std::span<const std::string_view> never);
  ItemMatch use_key(Children& from, Children& to, ChosenKey chosen, bool is_inferred);
  const Pairing& by_order(const Children& from, const Children& to);
  Pairing without_order(const Children& from, const Children& to);
  std::vector<std::uint64_t> hashes_of(const Children& items);
  std::size_t cost_of(const Children& from, const Children& to, const Pairing& pairing);

  const DiffRules& rules_;
  DiffPosition& place_;
  ChangeCollector& collector_;
  Identities& identities_;
  Fingerprints& fingerprints_;
  Fingerprints orderless_{identities_.nested(),
                          {.follows_references = true, .ignores_order = true}};
  std::set<std::vector<std::string>> keys_;  // The steps of a path point into it.
  std::optional<Alignment> aligned_;         // For the lists that are being matched.
};

}  // namespace save

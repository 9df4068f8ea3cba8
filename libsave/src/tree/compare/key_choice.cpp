#include "tree/compare/key_choice.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "tree/compare/dictionaries.hpp"

namespace save {
namespace {

class CandidateSearch {
 public:
  CandidateSearch(Identities& identities, bool searches_nested)
      : identities_(identities), searches_nested_(searches_nested) {}

  // `is_own` holds while only wrappers lie between the item and `object`.
  void look_in(Value object, const std::string& prefix, bool is_own) {
    constexpr std::size_t kDeepest = 3;
    constexpr std::size_t kMostInside = 16;
    bool has_id = false;
    for (const Value member : object) {
      has_id = has_id || (could_be_key(member) && identities_.meaning_of(member) <= Meaning::Id);
    }
    for (const Value member : object) {
      const Meaning meaning = could_be_key(member) ? identities_.meaning_of(member) : Meaning::Nil;
      if (meaning == Meaning::Measure || meaning == Meaning::Nil ||
          (!above_.empty() && (!identifies(meaning) || !is_plain(member)))) {
        continue;
      }
      // Without a plain id, the first id or name with a prefix is treated as the item's own.
      const bool has_prefix = meaning == Meaning::OtherId || meaning == Meaning::OtherName;
      const bool is_first_id = has_prefix && !std::exchange(has_id, true);
      const KeyClaim claim =
          !identifies(meaning) ? (member.is(Kind::String) ? KeyClaim::Text : KeyClaim::Number)
          : is_own && meaning != Meaning::Reference && (!has_prefix || is_first_id)
              ? KeyClaim::OwnId
              : KeyClaim::OtherId;
      if (above_.empty() || claim == KeyClaim::OwnId || inside_++ < kMostInside) {
        found.push_back({{prefix + std::string(member.name())}, above_, claim});
        found.back().descent.push_back(member);
      }
    }
    for (auto at = object.begin();
         searches_nested_ && above_.size() < kDeepest && at != object.end(); ++at) {
      const bool wraps = identities_.is_wrapper(object, *at);
      const Value inner =
          (wraps || is_own) && is_plain(*at) ? identities_.nested().open_or_keep(*at) : Value();
      if (inner.is(Kind::Object)) {
        above_.push_back(*at);
        look_in(inner, prefix + std::string((*at).name()) + '.', is_own && wraps);
        above_.pop_back();
      }
    }
  }

  std::vector<KeyCandidate> found;

 private:
  // Whether the member's name can be part of a dotted name such as `pos.x`.
  static bool is_plain(Value member) {
    return !member.name().empty() && !holds_any_of(member.name(), ".[");
  }

  Identities& identities_;
  bool searches_nested_;
  Descent above_;
  std::size_t inside_ = 0;
};

bool keeps_every_place(const Pairing& pairing, std::size_t size_a) {
  return pairing.size() == size_a && std::ranges::count(pairing, kUnpaired) == 0 &&
         !is_reordered(pairing);
}

// Whether a key's values count up one by one on both sides.
bool is_numbering(const ChosenKey& key) {
  const auto counts_up = [](const std::vector<Value>& keys) {
    const auto number = [](Value each) {
      return each.is(Kind::Number) ? parse_integer<std::uint32_t>(each.json()) : std::nullopt;
    };
    return keys.size() > 1 && std::ranges::adjacent_find(keys, [&](Value first, Value second) {
                                return !number(first) || number(second) != *number(first) + 1;
                              }) == keys.end();
  };
  return key.claim == KeyClaim::OwnId && counts_up(key.keyed.keys_a) && counts_up(key.keyed.keys_b);
}

class KeyChoice {
 public:
  KeyChoice(std::span<const Value> a, std::span<const Value> b, Identities& identities,
            const KeyJudge& judge)
      : a_(a), b_(b), identities_(identities), judge_(judge), columns_(&identities.nested()) {}

  std::optional<ChosenKey> choose() {
    std::vector<KeyCandidate> candidates = allowed(false);
    try_own_ids(candidates);
    if (!is_settled()) {
      candidates = allowed(true);
      try_own_ids(candidates, true);
    }
    if (!is_settled()) {
      try_the_rest(candidates);
    }
    if (best_ && best_->keyed.matched < std::max(a_.size(), b_.size()) && is_numbering(*best_)) {
      try_against_numbering(candidates);
    }
    if (!best_) {
      try_shared_ids(candidates);
    }
    return std::move(best_);
  }

 private:
  std::size_t most() const { return std::min(a_.size(), b_.size()); }
  bool is_settled() const {
    return best_ && (best_->claim == KeyClaim::Entry || 2 * best_->keyed.matched >= most());
  }

  std::vector<KeyCandidate> allowed(bool searches_nested) {
    std::vector<KeyCandidate> candidates =
        key_candidates(judge_.sample, identities_, searches_nested);
    std::erase_if(candidates,
                  [&](const KeyCandidate& each) { return judge_.is_barred(each.descent); });
    return candidates;
  }

  void take(KeyedPairing keyed, const KeyCandidate& candidate) {
    best_ = {std::move(keyed), candidate.claim, identities_.meaning_of(candidate.descent.back())};
  }

  void try_own_ids(std::span<const KeyCandidate> candidates, bool only_inside = false) {
    for (const KeyCandidate& candidate : candidates) {
      if (candidate.claim > KeyClaim::OwnId || (best_ && best_->keyed.matched == most()) ||
          (best_ && best_->claim == KeyClaim::Entry)) {
        return;
      }
      if (only_inside && candidate.descent.size() == 1) {
        continue;
      }
      std::optional<KeyedPairing> keyed =
          candidate.claim == KeyClaim::Entry ? pair_entries(candidate) : pair_filled(candidate);
      if (keyed && (!best_ || keyed->matched > best_->keyed.matched)) {
        take(std::move(*keyed), candidate);
      }
    }
  }

  std::optional<KeyedPairing> pair_entries(const KeyCandidate& candidate) {
    Result<KeyedPairing> keyed = pair_by_key(a_, b_, candidate.members, &identities_.nested());
    return keyed ? std::optional(std::move(*keyed)) : std::nullopt;
  }

  // An empty id marks an empty slot, and names nothing.
  std::optional<KeyedPairing> pair_filled(const KeyCandidate& candidate) {
    std::optional<KeyedPairing> keyed = columns_.pair(a_, b_, candidate.members.front());
    if (keyed && keyed->has_empty_key) {
      keyed.reset();
    }
    return keyed;
  }

  void try_the_rest(std::span<const KeyCandidate> candidates) {
    constexpr std::size_t kMostTrials = 4;
    // Ids that are generated again in each save match nothing, so any stable member is a better
    // key.
    const bool ids_are_new =
        best_ && best_->keyed.matched == 0 && most() > 1 && is_generated(*best_);
    std::size_t trials = 0;
    for (const KeyCandidate& candidate : candidates) {
      const std::size_t to_beat = best_ ? best_->keyed.matched : 0;
      if (to_beat == most() || trials == kMostTrials) {
        return;
      }
      std::optional<KeyedPairing> keyed =
          candidate.claim > KeyClaim::OwnId ? pair_filled(candidate) : std::nullopt;
      if (!keyed || keyed->matched <= to_beat) {
        continue;
      }
      if (keeps_every_place(keyed->pairing, a_.size())) {
        if (ids_are_new) {
          take(std::move(*keyed), candidate);
        }
        ++trials;
        continue;
      }
      ++trials;
      if (is_plainly_shuffled(*keyed) || explains_best(keyed->pairing, ids_are_new)) {
        take(std::move(*keyed), candidate);
      }
    }
  }

  // An id that only numbers the items shifts when an item is inserted, and a text member is then a
  // better key.
  void try_against_numbering(std::span<const KeyCandidate> candidates) {
    for (const KeyCandidate& candidate : candidates) {
      std::optional<KeyedPairing> keyed =
          candidate.descent.back().is(Kind::String) ? pair_filled(candidate) : std::nullopt;
      if (!keyed || 2 * keyed->matched < most()) {
        continue;
      }
      if (keyed->pairing != best_->keyed.pairing &&
          judge_.cost_of(keyed->pairing) < judge_.cost_of(best_->keyed.pairing)) {
        take(std::move(*keyed), candidate);
      }
      return;
    }
  }

  bool explains_best(const Pairing& pairing, bool may_tie) const {
    const std::size_t cost = judge_.cost_of(pairing);
    return cost < judge_.cost_of_order() + (may_tie ? 1 : 0) &&
           (!best_ || cost < judge_.cost_of(best_->keyed.pairing));
  }

  // Aligning a long list that was shuffled takes many times as long as matching it, so a sample
  // decides where it can: most items are unchanged, and in another place.
  bool is_plainly_shuffled(const KeyedPairing& keyed) const {
    constexpr std::size_t kSample = 64;
    if (b_.size() < 4 * kSample || !is_reordered(keyed.pairing)) {
      return false;
    }
    std::size_t moved = 0;
    for (std::size_t k = 0; k < kSample; ++k) {
      const std::size_t j = k * b_.size() / kSample;
      const std::size_t i = keyed.pairing[j];
      moved += i != kUnpaired && i != j && are_spelled_alike(a_[i], b_[j]) ? 1U : 0U;
    }
    return 2 * moved > kSample;
  }

  // Uses an id as the key even though a few items lack it or share it.
  void try_shared_ids(std::span<const KeyCandidate> candidates) {
    for (const KeyCandidate& candidate : candidates) {
      if (candidate.claim > KeyClaim::OwnId || best_) {
        return;
      }
      std::optional<KeyedPairing> keyed = columns_.pair_most(a_, b_, candidate.members);
      if (keyed && is_reordered(keyed->pairing)) {
        take(std::move(*keyed), candidate);
      }
    }
  }

  std::span<const Value> a_;
  std::span<const Value> b_;
  Identities& identities_;
  const KeyJudge& judge_;
  KeyColumns columns_;
  std::optional<ChosenKey> best_;
};

}  // namespace

bool is_generated(const ChosenKey& key) {
  const std::vector<Value>& keys = key.keyed.keys_a.empty() ? key.keyed.keys_b : key.keyed.keys_a;
  return key.meaning == Meaning::Instance ||
         (keys.front().is(Kind::String) && looks_generated(keys.front().body()));
}

std::vector<KeyCandidate> key_candidates(Value item, Identities& identities, bool searches_nested) {
  CandidateSearch search(identities, searches_nested);
  // An object with nothing but a number `k` is not a dictionary entry.
  if (const Value key = entry_key(item, false); key && (key.is_container() || entry_key(item))) {
    if (std::vector<std::string> members = entry_key_members(key); !members.empty()) {
      search.found.push_back({std::move(members), {key}, KeyClaim::Entry});
    }
  }
  search.look_in(item, "", true);
  std::ranges::stable_sort(search.found, {}, &KeyCandidate::claim);
  return std::move(search.found);
}

std::optional<ChosenKey> choose_key(std::span<const Value> a, std::span<const Value> b,
                                    Identities& identities, const KeyJudge& judge) {
  return KeyChoice(a, b, identities, judge).choose();
}

}  // namespace save

#include "project/steps/losses.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "project/steps/added_values.hpp"
#include "project/steps/item_pairing.hpp"
#include "project/steps/loss_rules.hpp"
#include "tree/compare/members.hpp"
#include "tree/edit/finder.hpp"

namespace save {
namespace {

using Cause = Loss::Cause;

// Empty values are recorded too, since a member of a set of names may have been renamed.
ValueKey likeness_of_empty(Value value, std::size_t scope) {
  return {std::string(1, '\0').append(describe(value.kind())), "", scope};
}

// Works in two phases. First, compare() and compare_moved() walk both trees and collect the removed
// values in gone_ and the added values in arrivals_. Then match_removed_values() looks for each
// removed value among the added ones, and reports those that it cannot find.
class LossFinder {
 public:
  LossFinder(Drops& drops, Path at, const Provenance& provenance)
      : drops_(drops), provenance_(provenance), trail_(std::move(at)) {}

  Result<std::vector<Loss>> run(Value before, Value after) {
    before_ = before;
    after_ = after;
    if (after) {
      SAVE_CHECK(compare(before, after, Standing::Member));
      SAVE_CHECK(compare_moved());
    } else {
      gone_.push_back({before, trail_, scope_, Cause::Overwritten});
    }
    if (!gone_.empty()) {
      SAVE_CHECK(match_removed_values());
    }
    return std::move(losses_);
  }

 private:
  struct Gone {
    Value value;
    Path path;
    std::size_t scope;
    Cause cause = Cause::Dropped;
    bool in_set = false;  // It is in a set of names, so its name is the data.
  };
  struct Arrival {
    Value value;
    std::size_t scope;
    std::optional<std::size_t> displaced{};  // The index in changed_ of the value that it replaced.
    bool is_new_member = false;
  };

  // A string past the nesting limit counts as text.
  Value opened(Value value) { return drops_.nested().open_or_keep(value); }

  template <class Visit>
  void for_each_within(Value value, const Visit& visit) {
    value = opened(value);
    visit(value);
    for (const Value child : value) {
      for_each_within(child, visit);
    }
  }

  void note_replaced(Value a, Value b, Cause cause) {
    gone_.push_back({a, trail_, ++scopes_, cause});
    arrivals_.push_back({b, scopes_});
  }

  // Compares the new value `b` with `a`, which was in the same place before the step.
  Result<void> compare(Value a, Value b, Standing standing) {
    const Value source = provenance_.source_of(b);
    if (source == a) {
      return a.json() == b.json() || !compared_.insert(a.id()).second ? Result<void>()
                                                                      : compare_contents(a, b);
    }
    if (provenance_.is_kept(a)) {
      arrivals_.push_back({b, scope_});
      return {};
    }
    // A value that may be dropped, such as a table of defaults, counts as one that the script made.
    SAVE_TRY(is_spare, source ? drops_.covers(source) : Result<bool>(true));
    if (!is_spare && (a.is_container() || (provenance_.is_moved(b) && !holds_text_of(b, a)))) {
      const bool unwraps = a.contains(source);
      note_replaced(a, b, unwraps ? Cause::Dropped : Cause::Overwritten);
      return {};
    }
    if (a.json() == b.json()) {
      return {};
    }
    if (provenance_.traces(a) && a != before_ && a.is_container() && b.is(a.kind()) &&
        !is_rebuilt_from(a, b, standing, provenance_)) {
      note_replaced(a, b, Cause::Dropped);
      return {};
    }
    return compare_contents(a, b);
  }

  // Compares with its source each object or list that the script has both moved and edited.
  Result<void> compare_moved() {
    const Value result = provenance_.result();
    for (Value value = result; result && result.contains(value);) {
      const Value source = provenance_.source_of(value);
      const bool is_unchanged = source && source.json() == value.json();
      if (!is_unchanged && source && compared_.insert(source.id()).second) {
        trail_ = provenance_.path_to(source);
        SAVE_CHECK(compare_contents(source, value));
      }
      value = is_unchanged ? *value.end() : *value.begin();
    }
    return {};
  }

  Result<void> compare_contents(Value a, Value b) {
    const Value from = opened(a);
    const Value to = opened(b);
    if (from.is_list() && to.is_list() && (from.is(Kind::Array) || to.is(Kind::Array))) {
      return compare_lists(from, to);
    }
    if (!provenance_.source_of(b) && from.is(Kind::Object) && to.is(Kind::Object) &&
        (may_be_another(from, to) || (provenance_.is_reused(b) && was_read_whole(a))) &&
        is_displaced_by_copy(from, to)) {
      note_replaced(a, b, Cause::Overwritten);
      return {};
    }
    if (from.takes_members() && to.takes_members()) {
      const std::vector<Value> old = from.children();
      const std::vector<Value> now = to.children();
      return compare_children(from, old, now, {pair_members(old, now)}, false);
    }
    if (from.is_container()) {
      note_replaced(a, b, Cause::Dropped);
    } else if (is_rounded(a, b) || (to.is_container() && is_wrapped_and_rounded(a, to))) {
      SAVE_TRY(declared, drops_.covers(a));
      if (!declared) {
        losses_.push_back({Cause::Rounded, format_path(trail_), compact(a)});
      }
    } else {
      arrivals_.push_back({b, scope_, changed_.size()});
      changed_.push_back({a, trail_, scope_, Cause::Overwritten});
    }
    return {};
  }

  bool was_read_whole(Value object) const {
    return std::ranges::all_of(object.children(),
                               [&](Value member) { return provenance_.was_read(member); });
  }

  bool holds_text_of(Value wrapper, Value single) {
    const std::string text = ValueKey::of(single, 0).text;
    bool found = false;
    for_each_within(wrapper, [&](Value value) {
      found = found || (!value.is_container() && ValueKey::of(value, 0).text == text);
    });
    return found;
  }

  bool is_wrapped_and_rounded(Value single, Value wrapper) {
    bool rounded = false;
    for_each_within(wrapper, [&](Value value) {
      rounded = rounded || (!value.is_container() && is_rounded(single, value));
    });
    return rounded && !holds_text_of(wrapper, single);
  }

  // Whether `old` was overwritten by a copy of another object: the input had `now` elsewhere, and
  // the result has fewer objects equal to `old`. Sorting a list does not reduce that count.
  bool is_displaced_by_copy(Value old, Value now) {
    if (objects_.empty()) {
      for (const Value root : {before_, after_}) {
        for_each_within(root, [&](Value value) {
          if (value.is(Kind::Object)) {
            Counts& counts = objects_[fingerprints_.of(value)];
            ++(root == before_ ? counts.before : counts.after);
          }
        });
      }
    }
    const Counts counts = objects_[fingerprints_.of(old)];
    return counts.after < counts.before && objects_[fingerprints_.of(now)].before > 0;
  }

  Result<void> compare_lists(Value from, Value to) {
    const std::vector<Value> old = from.items();
    const std::vector<Value> now = to.items();
    const bool is_same_list = from.is(Kind::Array) && provenance_.source_of(to) == from;
    std::vector<bool> may_go(old.size());
    for (std::size_t i = 0; i < old.size() && now.size() < old.size(); ++i) {
      SAVE_TRY(declared, drops_.covers(old[i]));
      may_go[i] = declared;
    }
    return compare_children(
        from, old, now,
        find_item_pairing(old, now, is_same_list, may_go, provenance_, fingerprints_), true);
  }

  // Whether the script rebuilt every item, as opposed to changing one item in a copy of the list.
  bool is_rebuilt_list(const std::vector<Value>& a, const std::vector<Value>& b) {
    if (std::ranges::any_of(a, [&](Value item) { return provenance_.is_kept(item); })) {
      return false;
    }
    std::size_t copies = 0;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()) && provenance_.traces(a[i]); ++i) {
      copies += equivalent(a[i], b[i]) ? 1U : 0U;
    }
    return copies == 0 || copies + 1 != a.size();
  }

  Result<void> compare_children(Value parent, const std::vector<Value>& a,
                                const std::vector<Value>& b, const ItemPairing& found,
                                bool are_items) {
    const auto segment_of = [&](std::size_t i) {
      return !are_items ? PathSegment::member(a[i].name())
             : found.keys.empty()
                 ? PathSegment::item(i)
                 : PathSegment::selector(found.keys[i].name(), found.keys[i].text());
    };
    const auto is_kept = [&](Value value) { return provenance_.is_kept(value); };
    const Standing standing = !are_items              ? Standing::Member
                              : is_rebuilt_list(a, b) ? Standing::RebuiltList
                                                      : Standing::Item;
    const bool is_set = !are_items && is_set_of_names(parent);
    const std::size_t scope = ++scopes_;
    std::unordered_multimap<std::string_view, std::size_t> added;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t i = found.pairing[j];
      if (i == kUnpaired && provenance_.is_moved(b[j])) {
        arrivals_.push_back({b[j], scope, {}, true});
      } else if (i == kUnpaired) {
        added.emplace(b[j].json(), j);
      } else if (a[i].json() != b[j].json() || provenance_.is_moved(b[j]) != is_kept(a[i])) {
        scope_ = scope;
        trail_.push_back(segment_of(i));
        SAVE_CHECK(
            compare(a[i], b[j], provenance_.is_inserted(b[j]) ? Standing::Inserted : standing));
        trail_.pop_back();
      }
    }
    const std::vector<bool> paired = paired_in_first(found.pairing, a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      SAVE_TRY(settled, paired[i] || is_kept(a[i]) ? Result<bool>(true) : drops_.covers(a[i]));
      if (settled) {
        continue;
      }
      // Most values that disappear were only renamed or reordered, and are still in the same
      // container.
      if (const auto same = added.find(a[i].json());
          same != added.end() && (are_items || provenance_.was_read(a[i]))) {
        added.erase(same);
        continue;
      }
      const bool overwritten = b.size() >= a.size() && provenance_.was_assigned(a[i]);
      gone_.push_back({a[i], trail_, scope, overwritten ? Cause::Overwritten : Cause::Dropped,
                       is_set && can_be_in_set(a[i])});
      gone_.back().path.push_back(segment_of(i));
    }
    for (const auto& [json, j] : added) {
      arrivals_.push_back({b[j], scope, {}, true});
    }
    return {};
  }

  // An object or list that moved as a whole is matched first, so that no other removed value can
  // claim the values inside it.
  void cancel_whole_moves() {
    std::unordered_multimap<std::string_view, Arrival*> whole;
    for (Arrival& arrival : arrivals_) {
      if (arrival.value.is_container() && !arrival.value.empty() && !arrival.displaced &&
          !provenance_.is_moved(arrival.value)) {
        whole.emplace(arrival.value.json(), &arrival);
      }
    }
    std::erase_if(gone_, [&](const Gone& gone) {
      const auto same = whole.find(gone.value.json());
      if (same == whole.end()) {
        return false;
      }
      same->second->value = {};
      whole.erase(same);
      return true;
    });
    std::erase_if(arrivals_, [](const Arrival& arrival) { return !arrival.value; });
  }

  void collect_places(Value place, bool has_new_name, std::size_t scope,
                      std::vector<ValueKey>& values) {
    // A list that becomes a map has its ids as names.
    if (has_new_name && place.is_member()) {
      values.push_back({std::string(place.name()), "#name", 0});
    }
    // A value that the script moved here covers only its own source, and no other removed value.
    if (provenance_.is_moved(place)) {
      return;
    }
    const Value value = opened(place);
    if (is_empty_value(value)) {
      values.push_back(likeness_of_empty(value, scope));
    } else if (!value.is_container() && holds_data(value)) {
      values.push_back(ValueKey::of(value, scope));
    }
    for (const Value child : value) {
      collect_places(child, true, scope, values);
    }
  }

  void add_places(const Arrival& arrival) {
    std::vector<ValueKey> values;
    collect_places(arrival.value, arrival.is_new_member, arrival.scope, values);
    std::optional<std::size_t> displaced = arrival.displaced;
    if (displaced) {
      // A value that was only wrapped or respelled is still there.
      const Value old = changed_[*displaced].value;
      const auto same = std::ranges::find(values, ValueKey::of(old, 0).text, &ValueKey::text);
      if (same != values.end()) {
        values.erase(same);
        displaced.reset();
      } else if (!holds_data(old) || holds_text_of(arrival.value, old)) {
        displaced.reset();
      }
    }
    for (ValueKey& value : values) {
      places_.add({std::move(value), displaced});
    }
  }

  struct Missing {
    Value value;
    ValueKey likeness;
    bool is_name = false;
  };

  Result<void> add_undeclared(Value value, std::size_t scope, bool in_set,
                              std::vector<Missing>& values) {
    SAVE_TRY(settled, provenance_.is_kept(value) ? Result<bool>(true) : drops_.covers(value));
    if (settled) {
      return {};
    }
    const Value inside = opened(value);
    if (in_set) {
      values.push_back({value, {std::string(value.name()), "#name", scope}, true});
    } else if (!inside.is_container() && holds_data(value)) {
      values.push_back({value, ValueKey::of(value, scope)});
    }
    const bool is_set = is_set_of_names(inside);
    for (const Value child : inside) {
      SAVE_CHECK(add_undeclared(child, scope, is_set && can_be_in_set(child), values));
    }
    return {};
  }

  Result<void> match_removed_values() {
    cancel_whole_moves();
    for (const Arrival& arrival : arrivals_) {
      add_places(arrival);
    }
    // A moved value may have overwritten another, which the next round then looks for.
    for (std::size_t done = 0; done < gone_.size();) {
      std::vector<Missing> missing;
      for (; done < gone_.size(); ++done) {
        SAVE_CHECK(
            add_undeclared(gone_[done].value, gone_[done].scope, gone_[done].in_set, missing));
      }
      for (const AddedValues::Closeness closeness : AddedValues::kClosestFirst) {
        std::erase_if(missing, [&](const Missing& each) { return find_place(each, closeness); });
      }
      for (const Missing& each : missing) {
        lost_.emplace(&each.value.tree(), each.value.id());
      }
    }
    for (std::size_t i = 0; i < gone_.size() && !lost_.empty(); ++i) {
      trail_ = gone_[i].path;
      report(gone_[i].value, gone_[i].cause);
    }
    return {};
  }

  bool find_place(const Missing& missing, AddedValues::Closeness closeness) {
    const bool was_read = provenance_.was_read(missing.value);
    if (missing.is_name) {
      return take_place(missing.likeness, closeness) ||
             (was_read &&
              take_place(likeness_of_empty(missing.value, missing.likeness.scope), closeness));
    }
    // A script cannot have moved a value that it never read, though it may have written the same
    // constant again.
    return (was_read || closeness == AddedValues::Closeness::SameName) &&
           take_place(missing.likeness, closeness);
  }

  bool take_place(const ValueKey& value, AddedValues::Closeness closeness) {
    // A boolean or a zero does not count as moved just because another member changed to the same
    // value.
    if (closeness == AddedValues::Closeness::Overwriting &&
        (value.text == "true" || value.text == "false" || value.text == "0") &&
        !value.name.empty()) {
      return false;
    }
    const AddedValues::Place* place = places_.take(value, closeness);
    if (place != nullptr && place->displaced && changed_[*place->displaced].value) {
      gone_.push_back(changed_[*place->displaced]);
      changed_[*place->displaced].value = {};
    }
    return place != nullptr;
  }

  // Returns true if all of the value's data was lost. It is then reported as one loss, and not as
  // many.
  bool report(Value value, Cause cause) {
    if (provenance_.is_kept(value)) {
      return false;
    }
    const Value inside = opened(value);
    const std::size_t first = losses_.size();
    const bool is_lost = lost_.contains({&value.tree(), value.id()});
    bool whole = inside.is_container() || is_lost || !holds_data(value);
    std::size_t index = 0;
    for (const Value child : inside) {
      trail_.push_back(inside.is(Kind::Object) ? PathSegment::member(child.name())
                                               : PathSegment::item(index++));
      whole = report(child, cause) && whole;
      trail_.pop_back();
    }
    if (is_lost || (whole && losses_.size() > first)) {
      const bool is_name =
          is_lost ? inside.is_container() || !holds_data(value)
                  : std::ranges::all_of(std::span(losses_).subspan(first), &Loss::is_name);
      losses_.resize(first);
      losses_.push_back({cause, format_path(trail_), compact(value), is_name});
    }
    return whole;
  }

  struct Counts {
    std::size_t before = 0;
    std::size_t after = 0;
  };

  Drops& drops_;
  const Provenance& provenance_;
  Fingerprints fingerprints_{drops_.nested()};
  Value before_;
  Value after_;
  std::unordered_map<std::uint64_t, Counts> objects_;  // By fingerprint.
  std::unordered_set<NodeId> compared_;  // Sources that were compared with what they became.
  Path trail_;
  std::size_t scope_ = 0;
  std::size_t scopes_ = 0;
  std::vector<Gone> gone_;
  std::vector<Gone> changed_;  // Single values that another has replaced.
  std::vector<Arrival> arrivals_;
  AddedValues places_;
  std::set<std::pair<const Tree*, NodeId>> lost_;
  std::vector<Loss> losses_;
};

}  // namespace

Result<bool> Drops::covers(Value value) {
  if (!covered_) {
    covered_.emplace();
    for (Path pattern : patterns_) {
      // `list[*]` allows whole items to be dropped, but the values inside the remaining items are
      // still guarded.
      if (pattern.back().type != PathSegment::Type::AnyDepth &&
          pattern.back().type != PathSegment::Type::AnyItem) {
        pattern.push_back({PathSegment::Type::AnyDepth});
      }
      SAVE_TRY(matches, find_all(nested_, root_, pattern));
      for (const Match& match : matches.found) {
        covered_->emplace(&match.value.tree(), match.value.id());
      }
    }
  }
  return covered_->contains({&value.tree(), value.id()});
}

Result<std::vector<Loss>> find_losses(Value before, Value after, Drops& drops, const Path& at,
                                      const Provenance& provenance) {
  return LossFinder(drops, at, provenance).run(before, after);
}

}  // namespace save

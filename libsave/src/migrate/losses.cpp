#include "migrate/losses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include <array>
#include <cmath>
#include <unordered_set>
#include "core/decimal.hpp"
#include "core/strings.hpp"
#include "diff/members.hpp"
#include "diff/words.hpp"
#include "edit/finder.hpp"
#include "migrate/counterparts.hpp"
#include "migrate/new_places.hpp"

namespace save {
namespace {

using Cause = Loss::Cause;

bool holds_data(Value single) {
  const bool is_order =
      single.tree().is_xml && single.node().name_end != 0 && single.name() == "#order";
  return !single.is(Kind::Null) && single.json() != "\"\"" && !is_order;
}

// Whether `after` is what a program prints that has kept `before` in a double. Either may be text.
bool is_rounded(Value before, Value after) {
  constexpr std::size_t kSafeDigits = 15;
  if (before.is(Kind::Number) && !std::isfinite(to_double(before.json()))) {
    return after.is(Kind::Null) || after.json().find("1.797693134862") != std::string_view::npos;
  }
  const std::string old = before.json().size() > kSafeDigits ? before.text() : "";
  if (old.size() <= kSafeDigits || !is_integer_text(old) || after.is_container()) {
    return false;
  }
  const std::string now = after.text();
  if (now.empty() || !is_digit(now.back()) ||
      now.find_first_not_of("0123456789+-.eE") != std::string::npos || same_number(old, now)) {
    return false;
  }
  const double nearest = to_double(old);
  return std::ranges::any_of(
      std::array{fmt::format("{}", nearest), fmt::format("{:.0f}", nearest),
                 fmt::format("{:.17g}", nearest), fmt::format("{:.15g}", nearest),
                 fmt::format("{:.14g}", nearest)},
      [&](const std::string& printed) { return same_number(now, printed); });
}

// Whether an object has become so different that it may be another, and not an edit.
bool may_be_another(Value before, Value after) {
  std::size_t changed = 0;
  bool text = false;
  for (auto a = before.begin(), b = after.begin(); a != before.end() && b != after.end();
       ++a, ++b) {
    if ((*a).name() == (*b).name() && (*a).json() != (*b).json()) {
      changed += is_id_like((*a).name()) ? 2U : 1U;
      text = text || (*a).is(Kind::String) || is_id_like((*a).name());
    }
  }
  return changed > 1 && text;
}

class Ledger {
 public:
  Ledger(Drops& drops, Path at) : drops_(drops), trail_(std::move(at)) {}

  Result<std::vector<Loss>> run(Value before, Value after) {
    before_ = before;
    if (after) {
      SAVE_CHECK(compare(before, after));
    } else {
      gone_.push_back({before, trail_, scope_, Cause::Overwritten});
    }
    if (!gone_.empty()) {
      SAVE_CHECK(settle());
    }
    return std::move(losses_);
  }

 private:
  struct Gone {
    Value value;
    Path path;
    std::size_t scope;
    Cause cause = Cause::Dropped;
  };
  struct Arrival {
    Value value;
    std::size_t scope;
    std::optional<std::size_t> displaced{};  // In changed_.
    bool is_new_member = false;
  };

  // A string past the nesting limit counts as text.
  Value opened(Value value) {
    const Result<Value> inside = drops_.nested().open(value);
    return inside ? *inside : value;
  }

  template <class Visit>
  void for_each_within(Value value, const Visit& visit) {
    value = opened(value);
    visit(value);
    for (const Value child : value) {
      for_each_within(child, visit);
    }
  }

  Result<void> compare(Value a, Value b) {
    if (a.json() == b.json()) {
      return {};
    }
    const Value from = opened(a);
    const Value to = opened(b);
    if (from.is_list() && to.is_list() && (from.is(Kind::Array) || to.is(Kind::Array))) {
      return compare_lists(from.items(), to.items());
    }
    if (from.is(Kind::Object) && to.is(Kind::Object) && may_be_another(from, to) &&
        was_elsewhere(to)) {
      gone_.push_back({a, trail_, ++scopes_, Cause::Overwritten});
      arrivals_.push_back({b, scopes_});
      return {};
    }
    if (from.takes_members() && to.takes_members()) {
      return compare_objects(from.children(), to.children());
    }
    if (from.is_container()) {
      gone_.push_back({a, trail_, ++scopes_});
      arrivals_.push_back({b, scopes_});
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

  bool is_wrapped_and_rounded(Value single, Value wrapper) {
    const std::string text = Likeness::of(single, 0).text;
    bool kept = false;
    bool rounded = false;
    for_each_within(wrapper, [&](Value value) {
      kept = kept || (!value.is_container() && Likeness::of(value, 0).text == text);
      rounded = rounded || (!value.is_container() && is_rounded(single, value));
    });
    return rounded && !kept;
  }

  bool was_elsewhere(Value object) {
    if (objects_.empty()) {
      for_each_within(before_, [&](Value value) {
        if (value.is(Kind::Object)) {
          objects_.insert(fingerprints_.of(value));
        }
      });
    }
    return objects_.contains(fingerprints_.of(object));
  }

  Result<void> compare_objects(const std::vector<Value>& a, const std::vector<Value>& b) {
    return compare_children(a, b, pair_members(a, b),
                            [&](std::size_t i) { return Segment::member(a[i].name()); });
  }

  Result<void> compare_lists(const std::vector<Value>& a, const std::vector<Value>& b) {
    const Counterparts found = find_counterparts(a, b, fingerprints_);
    return compare_children(a, b, found.pairing, [&](std::size_t i) {
      return found.keys.empty() ? Segment::item(i)
                                : Segment::selector(found.keys[i].name(), found.keys[i].text());
    });
  }

  template <class Name>
  Result<void> compare_children(const std::vector<Value>& a, const std::vector<Value>& b,
                                const Pairing& pairing, const Name& segment_of) {
    const std::size_t scope = ++scopes_;
    std::vector<bool> kept(a.size());
    std::unordered_multimap<std::string_view, std::size_t> added;
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        added.emplace(b[j].json(), j);
        continue;
      }
      kept[pairing[j]] = true;
      if (a[pairing[j]].json() != b[j].json()) {
        scope_ = scope;
        trail_.push_back(segment_of(pairing[j]));
        SAVE_CHECK(compare(a[pairing[j]], b[j]));
        trail_.pop_back();
      }
    }
    for (std::size_t i = 0; i < a.size(); ++i) {
      SAVE_TRY(settled, kept[i] ? Result<bool>(true) : drops_.covers(a[i]));
      if (settled) {
        continue;
      }
      // Most of what disappears was renamed or reordered, and is still here.
      if (const auto same = added.find(a[i].json()); same != added.end()) {
        added.erase(same);
      } else {
        gone_.push_back({a[i], trail_, scope});
        gone_.back().path.push_back(segment_of(i));
      }
    }
    for (const auto& [json, j] : added) {
      arrivals_.push_back({b[j], scope, {}, true});
    }
    return {};
  }

  // An object or list that moved whole is settled first, so that no other takes its values' places.
  void cancel_whole_moves() {
    std::unordered_multimap<std::string_view, Arrival*> whole;
    for (Arrival& arrival : arrivals_) {
      if (arrival.value.is_container() && !arrival.displaced) {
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

  void add_places(const Arrival& arrival) {
    std::vector<Likeness> values;
    for_each_within(arrival.value, [&](Value value) {
      if (!value.is_container() && holds_data(value)) {
        values.push_back(Likeness::of(value, arrival.scope));
      }
      // A list that becomes a map has its ids as names.
      if (value.node().name_end != 0 && (value != arrival.value || arrival.is_new_member)) {
        values.push_back({std::string(value.name()), "#name", 0});
      }
    });
    std::optional<std::size_t> displaced = arrival.displaced;
    if (displaced) {
      // A value that was only wrapped or respelled is still there.
      const Value old = changed_[*displaced].value;
      const auto same = std::ranges::find(values, Likeness::of(old, 0).text, &Likeness::text);
      if (same != values.end()) {
        values.erase(same);
        displaced.reset();
      } else if (!holds_data(old)) {
        displaced.reset();
      }
    }
    for (Likeness& value : values) {
      places_.add({std::move(value), displaced});
    }
  }

  using Missing = std::vector<std::pair<Value, Likeness>>;

  Result<void> add_undeclared(Value value, std::size_t scope, Missing& values) {
    SAVE_TRY(declared, drops_.covers(value));
    const Value inside = opened(value);
    if (!declared && !inside.is_container() && holds_data(value)) {
      values.emplace_back(value, Likeness::of(value, scope));
    }
    for (const Value child : declared ? std::vector<Value>() : inside.children()) {
      SAVE_CHECK(add_undeclared(child, scope, values));
    }
    return {};
  }

  Result<void> settle() {
    cancel_whole_moves();
    for (const Arrival& arrival : arrivals_) {
      add_places(arrival);
    }
    // Each round may displace further values, which the next one looks for.
    for (std::size_t done = 0; done < gone_.size();) {
      Missing missing;
      for (; done < gone_.size(); ++done) {
        SAVE_CHECK(add_undeclared(gone_[done].value, gone_[done].scope, missing));
      }
      for (const NewPlaces::Fit fit : NewPlaces::kFits) {
        std::erase_if(missing, [&](const auto& each) { return take_place(each.second, fit); });
      }
      for (const auto& each : missing) {
        lost_.emplace(&each.first.tree(), each.first.id());
      }
    }
    for (std::size_t i = 0; i < gone_.size() && !lost_.empty(); ++i) {
      trail_ = gone_[i].path;
      report(gone_[i].value, gone_[i].cause);
    }
    return {};
  }

  bool take_place(const Likeness& value, NewPlaces::Fit fit) {
    // That some other flag or small count has just taken the same value is a coincidence.
    if (fit == NewPlaces::Fit::Overwriting &&
        (value.text == "true" || value.text == "false" || value.text == "0") &&
        !value.name.empty()) {
      return false;
    }
    const NewPlaces::Place* place = places_.take(value, fit);
    if (place != nullptr && place->displaced && changed_[*place->displaced].value) {
      gone_.push_back(changed_[*place->displaced]);
      changed_[*place->displaced].value = {};
    }
    return place != nullptr;
  }

  // Returns whether none of the value's data was kept. It is then one loss, and not many.
  bool report(Value value, Cause cause) {
    const Value inside = opened(value);
    const std::size_t first = losses_.size();
    const bool is_lost = lost_.contains({&value.tree(), value.id()});
    bool whole = inside.is_container() || is_lost || !holds_data(value);
    std::size_t index = 0;
    for (const Value child : inside) {
      trail_.push_back(inside.is(Kind::Object) ? Segment::member(child.name())
                                               : Segment::item(index++));
      whole = report(child, cause) && whole;
      trail_.pop_back();
    }
    if (is_lost || (whole && losses_.size() > first)) {
      losses_.resize(first);
      losses_.push_back({cause, format_path(trail_), compact(value)});
    }
    return whole;
  }

  Drops& drops_;
  Fingerprints fingerprints_{drops_.nested()};
  Value before_;
  std::unordered_set<std::uint64_t> objects_;  // The fingerprints of all in it.
  Path trail_;
  std::size_t scope_ = 0;
  std::size_t scopes_ = 0;
  std::vector<Gone> gone_;
  std::vector<Gone> changed_;  // Single values that another has replaced.
  std::vector<Arrival> arrivals_;
  NewPlaces places_;
  std::set<std::pair<const Tree*, NodeId>> lost_;
  std::vector<Loss> losses_;
};

}  // namespace

Result<bool> Drops::covers(Value value) {
  if (!covered_) {
    covered_.emplace();
    for (Path pattern : patterns_) {
      // `list[*]` lets items go whole, and so still guards what is in those that stay.
      if (pattern.back().type != Segment::Type::AnyDepth &&
          pattern.back().type != Segment::Type::AnyItem) {
        pattern.push_back({Segment::Type::AnyDepth});
      }
      SAVE_TRY(matches, find_all(nested_, root_, pattern));
      for (const Match& match : matches.found) {
        covered_->emplace(&match.value.tree(), match.value.id());
      }
    }
  }
  return covered_->contains({&value.tree(), value.id()});
}

Result<std::vector<Loss>> find_losses(Value before, Value after, Drops& drops, const Path& at) {
  return Ledger(drops, at).run(before, after);
}

}  // namespace save

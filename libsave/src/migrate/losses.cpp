#include "migrate/losses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/decimal.hpp"
#include "diff/members.hpp"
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

// Whether `after` is what a program prints that has kept the integer `before` in a double.
bool is_rounded(Value before, Value after) {
  constexpr std::size_t kSafeDigits = 15;
  if (!before.is(Kind::Number) || !after.is(Kind::Number) || before.json().size() <= kSafeDigits ||
      !is_integer_text(before.json()) || same_number(before.json(), after.json())) {
    return false;
  }
  const double nearest = to_double(before.json());
  return same_number(after.json(), fmt::format("{}", nearest)) ||
         same_number(after.json(), fmt::format("{:.0f}", nearest)) ||
         same_number(after.json(), fmt::format("{:.17g}", nearest)) ||
         same_number(after.json(), fmt::format("{:.15g}", nearest));
}

class Ledger {
 public:
  Ledger(Drops& drops, Path at) : drops_(drops), trail_(std::move(at)) {}

  Result<std::vector<Loss>> run(Value before, Value after) {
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
    if (from.takes_members() && to.takes_members()) {
      return compare_objects(from.children(), to.children());
    }
    if (from.is_container()) {
      gone_.push_back({a, trail_, ++scopes_});
      arrivals_.push_back({b, scopes_});
    } else if (is_rounded(a, b)) {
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

  Result<Missing> single_values(std::span<const Gone> all) {
    Missing values;
    for (const Gone& gone : all) {
      std::vector<Value> singles;
      for_each_within(gone.value, [&](Value value) {
        if (!value.is_container() && holds_data(value)) {
          singles.push_back(value);
        }
      });
      for (const Value single : singles) {
        SAVE_TRY(declared, drops_.covers(single));
        if (!declared) {
          values.emplace_back(single, Likeness::of(single, gone.scope));
        }
      }
    }
    return values;
  }

  Result<void> settle() {
    cancel_whole_moves();
    for (const Arrival& arrival : arrivals_) {
      add_places(arrival);
    }
    // Each round may displace further values, which the next one looks for.
    for (std::size_t done = 0; done < gone_.size();) {
      SAVE_TRY(missing, single_values(std::span(gone_).subspan(done)));
      done = gone_.size();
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
      if (pattern.empty() || pattern.back().type != Segment::Type::AnyDepth) {
        pattern.push_back({Segment::Type::AnyDepth});
      }
      SAVE_TRY(matches, find(nested_, {root_}, pattern));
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

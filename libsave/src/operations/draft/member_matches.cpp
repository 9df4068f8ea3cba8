#include "operations/draft/member_matches.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_set>

namespace save {
namespace {

bool is_record(const Shape& shape) {
  return !shape.members.empty() && !shape.is_repeated;
}

void add_fields(std::vector<Field>& fields, const Field& field) {
  const std::size_t index = fields.size();
  const Shape& shape = *field.shape;
  fields.push_back(field);
  for (const Shape::Member& member : shape.members) {
    if (index == 0 || is_record(shape)) {
      Field inner{&member.shape, field.path, index};
      inner.path.push_back(PathSegment::member(member.name));
      inner.is_required = member.is_required;
      inner.is_always = field.is_always && member.is_required && shape.types == Shape::kObject;
      add_fields(fields, inner);
    }
  }
  fields[index].end = fields.size();
}

std::vector<std::size_t> children_of(const std::vector<Field>& side, std::size_t index) {
  std::vector<std::size_t> children;
  for (std::size_t i = index + 1; i < side[index].end; i = side[i].end) {
    children.push_back(i);
  }
  return children;
}

// Whether the member's absence from `theirs` is meaningful. It is if, in some variant that both
// sides have, every object of `ours` has the member.
bool is_conclusive(const Shape& member, const Shape& ours, const Shape& theirs) {
  if (member.is_repeated ||
      std::ranges::all_of(theirs.seen, [](const SeenValue& each) { return each.value.empty(); })) {
    return false;
  }
  const bool has_variants = ours.tag.empty() == theirs.tag.empty();
  std::unordered_set<std::uint64_t> known;
  for (const SeenValue& object : theirs.seen) {
    known.insert(has_variants ? object.own_variant : 0);
  }
  std::map<std::uint64_t, std::ptrdiff_t> lacking;
  for (const SeenValue& object : ours.seen) {
    lacking[has_variants ? object.own_variant : 0] +=
        shape_type_of(object.value) == Shape::kObject ? 1 : 0;
  }
  for (const SeenValue& value : member.seen) {
    --lacking[has_variants ? value.variant : 0];
  }
  return std::ranges::any_of(member.seen, [&](const SeenValue& value) {
    const std::uint64_t variant = has_variants ? value.variant : 0;
    return known.contains(variant) && lacking[variant] <= 0;
  });
}

class MemberMatcher {
 public:
  MemberMatcher(const Shape& old_shape, const Shape& new_shape, EvidenceScale& scale)
      : scale_(scale) {
    add_fields(olds_, {&old_shape});
    add_fields(news_, {&new_shape});
  }

  MemberMatches run() {
    link(0, 0);
    // Match objects first, so that their members move with them.
    while (take_clear_pairs(true) || take_clear_pairs(false)) {
    }
    for (Pair& pair : open_pairs(false)) {
      olds_[pair.from].candidates.push_back({pair.to, std::move(pair.evidence)});
    }
    return {std::move(olds_), std::move(news_)};
  }

 private:
  struct Pair {
    std::size_t from;
    std::size_t to;
    Evidence evidence;
  };

  static void mark_inside(std::vector<Field>& side, std::size_t index, bool Field::* flag,
                          bool value) {
    for (std::size_t i = index + 1; i < side[index].end; ++i) {
      side[i].*flag = value;
    }
  }

  // A single value that became an object under the same name has moved into it, and the reverse.
  static bool changes_nesting(const Shape& a, const Shape& b) {
    return holds_single_values(a) && a.solid_types() != 0 && is_record(b) &&
           b.solid_types() == Shape::kObject;
  }

  void link(std::size_t from, std::size_t to) {
    olds_[from].match = to;
    news_[to].match = from;
    const Shape& a = *olds_[from].shape;
    const Shape& b = *news_[to].shape;
    const bool is_open = (a.types & b.types & Shape::kObject) != 0 && !a.entries && !b.entries &&
                         (from == 0 || !are_items(a, b));
    if (!is_open) {
      mark_inside(olds_, from, &Field::is_closed, true);
      mark_inside(news_, to, &Field::is_closed, true);
      return;
    }
    std::map<std::string_view, std::size_t> by_name;
    for (const std::size_t child : children_of(news_, to)) {
      by_name.emplace(news_[child].path.back().name, child);
    }
    for (const std::size_t child : children_of(olds_, from)) {
      const auto other = by_name.find(olds_[child].path.back().name);
      if (other != by_name.end() && !olds_[child].match && !news_[other->second].match &&
          !changes_nesting(*olds_[child].shape, *news_[other->second].shape) &&
          !changes_nesting(*news_[other->second].shape, *olds_[child].shape)) {
        link(child, other->second);
      }
    }
    mark_conclusive(olds_, from, b);
    mark_conclusive(news_, to, a);
  }

  static void mark_conclusive(std::vector<Field>& side, std::size_t parent, const Shape& theirs) {
    for (const std::size_t child : children_of(side, parent)) {
      if (!side[child].match) {
        side[child].is_conclusive = is_conclusive(*side[child].shape, *side[parent].shape, theirs);
        mark_inside(side, child, &Field::is_conclusive, side[child].is_conclusive);
      }
    }
  }

  // Returns a field's position as the nearest earlier sibling that stayed in the same object (or
  // else the parent), and the number of unmatched siblings in between.
  static std::pair<std::size_t, std::size_t> position_of(const std::vector<Field>& side,
                                                         const std::vector<Field>& other,
                                                         std::size_t index) {
    const std::size_t parent = side[index].parent;
    std::pair<std::size_t, std::size_t> position{parent, 0};
    for (std::size_t i = parent + 1; i < index; i = side[i].end) {
      if (!side[i].match) {
        ++position.second;
      } else if (other[*side[i].match].parent == side[parent].match) {
        position = {i, 0};
      }
    }
    return position;
  }

  static std::vector<std::size_t> unmatched(const std::vector<Field>& side, bool only_records) {
    std::vector<std::size_t> open;
    for (std::size_t i = 1; i < side.size(); ++i) {
      if (!side[i].match && !side[i].is_closed && (!only_records || is_record(*side[i].shape)) &&
          !MemberMatches::holds_match(side, i)) {
        open.push_back(i);
      }
    }
    return open;
  }

  // Returns the plausible pairs of unmatched fields, the likeliest first.
  std::vector<Pair> open_pairs(bool only_records) {
    constexpr std::size_t kMostPairs = 40'000;
    const std::vector<std::size_t> gone = unmatched(olds_, only_records);
    const std::vector<std::size_t> fresh = unmatched(news_, only_records);
    const bool are_many = gone.size() * fresh.size() > kMostPairs;
    std::vector<std::pair<std::size_t, std::size_t>> positions(fresh.size());
    std::ranges::transform(fresh, positions.begin(),
                           [&](std::size_t to) { return position_of(news_, olds_, to); });
    // If there are too many pairs, a member is compared only with members of the same name and with
    // the one at the same position.
    std::multimap<std::string_view, std::size_t> by_name;
    std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::size_t> by_place;
    std::vector<std::size_t> others(are_many ? 0 : fresh.size());
    std::iota(others.begin(), others.end(), 0);
    for (std::size_t i = 0; are_many && i < fresh.size(); ++i) {
      by_name.emplace(news_[fresh[i]].path.back().name, i);
      by_place.emplace(std::tuple(news_[fresh[i]].parent, positions[i].first, positions[i].second),
                       i);
    }
    std::vector<Pair> pairs;
    for (const std::size_t from : gone) {
      const Field& a = olds_[from];
      const auto [neighbour, distance] = position_of(olds_, news_, from);
      if (are_many) {
        std::set<std::size_t> near;
        for (auto [at, end] = by_name.equal_range(a.path.back().name); at != end; ++at) {
          near.insert(at->second);
        }
        const auto in_place =
            by_place.find({olds_[a.parent].match.value_or(news_.size()),
                           olds_[neighbour].match.value_or(news_.size()), distance});
        if (in_place != by_place.end()) {
          near.insert(in_place->second);
        }
        others.assign(near.begin(), near.end());
      }
      for (const std::size_t i : others) {
        const Field& b = news_[fresh[i]];
        const Vicinity vicinity =
            olds_[a.parent].match == b.parent && olds_[neighbour].match == positions[i].first &&
                    distance == positions[i].second
                ? Vicinity::SamePlace
            : !olds_[a.parent].match && !news_[b.parent].match ? Vicinity::AmongStrangers
                                                               : Vicinity::Elsewhere;
        Evidence evidence = scale_.weigh({*a.shape, a.path}, {*b.shape, b.path}, vicinity);
        // An optional member may just be absent from these samples, so its position alone is not
        // enough evidence.
        const bool is_sibling = olds_[a.parent].match == b.parent;
        const int doubts = (a.is_conclusive ? 0 : 1) + (b.is_conclusive ? 0 : 1);
        const bool is_plausible =
            doubts == 0 || (is_sibling && (evidence.has_like_name || evidence.has_equal_values)) ||
            (evidence.has_equal_values && (doubts == 1 || evidence.has_like_name));
        if (evidence.score > (is_sibling ? 0 : Evidence::kTypeAlone) && is_plausible) {
          pairs.push_back({from, fresh[i], std::move(evidence)});
        }
      }
    }
    std::ranges::stable_sort(pairs, std::greater<>(),
                             [](const Pair& pair) { return pair.evidence.score; });
    return pairs;
  }

  bool is_free(const Pair& pair) const {
    const Field& a = olds_[pair.from];
    const Field& b = news_[pair.to];
    return !a.match && !b.match && !a.is_closed && !b.is_closed &&
           !MemberMatches::holds_match(olds_, pair.from) &&
           !MemberMatches::holds_match(news_, pair.to);
  }

  static bool are_nested(const std::vector<Field>& side, std::size_t a, std::size_t b) {
    return std::max(a, b) < side[std::min(a, b)].end;
  }

  bool take_clear_pairs(bool only_records) {
    const std::vector<Pair> pairs = open_pairs(only_records);
    std::vector<std::vector<const Pair*>> with_old(olds_.size());
    std::vector<std::vector<const Pair*>> with_new(news_.size());
    for (const Pair& pair : pairs) {
      with_old[pair.from].push_back(&pair);
      with_new[pair.to].push_back(&pair);
    }
    bool took = false;
    for (const Pair& pair : pairs) {
      const auto is_rival = [&](const Pair* each) {
        const Pair& other = *each;
        return other.evidence.score + 1 > pair.evidence.score && is_free(other) &&
               ((other.from == pair.from && !are_nested(news_, other.to, pair.to)) ||
                (other.to == pair.to && !are_nested(olds_, other.from, pair.from)));
      };
      if (pair.evidence.score >= Evidence::kEnough && is_free(pair) &&
          std::ranges::none_of(with_old[pair.from], is_rival) &&
          std::ranges::none_of(with_new[pair.to], is_rival)) {
        link(pair.from, pair.to);
        olds_[pair.from].evidence = pair.evidence.text;
        took = true;
      }
    }
    return took;
  }

  EvidenceScale& scale_;
  std::vector<Field> olds_;
  std::vector<Field> news_;
};

}  // namespace

bool MemberMatches::holds_match(const std::vector<Field>& side, std::size_t index) {
  return std::ranges::any_of(std::span(side).subspan(index + 1, side[index].end - index - 1),
                             [](const Field& field) { return field.match.has_value(); });
}

MemberMatches match_members(const Shape& old_shape, const Shape& new_shape, EvidenceScale& scale) {
  return MemberMatcher(old_shape, new_shape, scale).run();
}

}  // namespace save

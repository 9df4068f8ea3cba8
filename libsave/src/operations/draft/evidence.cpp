#include "operations/draft/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/shape/likeness.hpp"

namespace save {
namespace {

// Returns a key that is the same for equal values. A number's key starts with '#'. The key is empty
// for null, empty text and containers.
std::string value_key(Value value) {
  const std::string text = value.is(Kind::Null) || value.is_container() ? "" : value.text();
  const bool may_be_number =
      !text.empty() && text.find_first_not_of("0123456789.-+eE") == std::string::npos &&
      is_digit(text.back()) && (value.is(Kind::Number) || is_integer_text(text));
  const std::optional<Decimal> number = may_be_number ? Decimal::parse(text) : std::nullopt;
  if (number) {
    return fmt::format("#{}{}e{}", number->negative ? "-" : "", number->digits, number->exponent);
  }
  return text.empty() ? "" : '"' + text;
}

bool is_commonplace(const std::string& key) {
  return key.starts_with("#e") || key == "#1e0" || key == "#-1e0" || key == "\"true" ||
         key == "\"false";
}

template <class Visit>
void for_each_leaf(const Shape& shape, const Visit& visit) {
  visit(shape);
  for (const Shape::Member& member : shape.members) {
    for_each_leaf(member.shape, visit);
  }
  for (const Shape* inner : {shape.items.get(), shape.entries.get()}) {
    if (inner != nullptr) {
      for_each_leaf(*inner, visit);
    }
  }
}

double score_of(Likeness likeness) {
  switch (likeness) {
    case Likeness::Same: return 3;
    case Likeness::Synonym: return 2;
    case Likeness::Extended: return 1.5;
    case Likeness::SharedWord: return 0.5;
    default: return 0;
  }
}

std::vector<std::string> words_in(PathView path) {
  std::vector<std::string> words;
  for (const PathSegment& segment : path) {
    std::ranges::copy(name_words(segment.name), std::back_inserter(words));
  }
  return words;
}

// Scores how similar two members' names are. It compares the last names, and also the paths from
// where they diverge, so that position_x matches position.x.
double name_score(PathView from, PathView to, Vicinity vicinity) {
  const auto [a, b] = std::ranges::mismatch(from, to);
  if (a == from.end() && b == to.end()) {
    return score_of(Likeness::Same);  // The same path, in two different sections.
  }
  if (a == from.end() || b == to.end()) {
    // One takes the other's place, as when hp becomes hp.current.
    const PathView inner = a == from.end() ? to : from;
    const bool is_main = is_one_of(lowercase(inner.back().name), "value current cur amount");
    return is_main ? 2 : 1;
  }
  const double own = score_of(likeness_of(from.back().name, to.back().name));
  const Likeness whole = likeness_of(words_in({a, from.end()}), words_in({b, to.end()}));
  const bool is_rename = a + 1 == from.end() && b + 1 == to.end();
  // Any object may have a name or an id, so finding one in another object is weak evidence.
  const bool is_generic = !is_rename && is_one_of(lowercase(from.back().name),
                                                  "name id type value count key state data index");
  const double alone =
      vicinity == Vicinity::AmongStrangers || is_generic ? std::min(own, 1.0) : own;
  return whole >= Likeness::Synonym && !is_rename ? score_of(whole) + 1
         : a + 1 == from.end() && likeness_of(a->name, b->name) == Likeness::Same
             ? std::max(alone, 1.5)  // As when <charm> becomes <charms><string>.
             : alone;
}

const Shape& innermost(const Shape& shape) {
  return shape.items ? innermost(*shape.items) : shape.entries ? *shape.entries : shape;
}

// Scores how many member names two objects share. One-letter names are weak evidence, because every
// vector has x, y and z.
double structure_score(const Shape& a, const Shape& b) {
  std::size_t shared = 0;
  std::size_t distinctive = 0;
  for (const Shape::Member& member : a.members) {
    const bool is_shared = b.member(member.name) != nullptr;
    shared += is_shared ? 1U : 0U;
    distinctive += is_shared && member.name.size() > 1 ? 1U : 0U;
  }
  if (shared == 0 || 2 * shared < std::max(a.members.size(), b.members.size())) {
    return 0;
  }
  return distinctive >= 2 ? 2 : 0.5;
}

}  // namespace

bool could_be_wrapped(const Shape& from, const Shape& to) {
  return to.solid_types() == Shape::kList && (from.types & Shape::kList) == 0 &&
         (!to.items || from.solid_types() == 0 || (from.solid_types() & to.items->types) != 0);
}

EvidenceScale::EvidenceScale(const Shape& old_root, const Shape& new_root) {
  count_equal(old_root, new_root);
}

void EvidenceScale::count_equal(const Shape& a, const Shape& b) {
  if (holds_single_values(a) && a.solid_types() == b.solid_types()) {
    const Values& theirs = values_of(b);
    for (const auto& [item, keys] : values_of(a).by_item) {
      const auto other = theirs.by_item.find(item);
      if (other != theirs.by_item.end() &&
          (keys != other->second || !is_commonplace(*keys.begin()))) {
        ++compared_;
        equal_ += keys == other->second ? 1U : 0U;
      }
    }
    values_.clear();
  }
  std::map<std::string_view, const Shape*> others;
  for (const Shape::Member& member : b.members) {
    others.emplace(member.name, &member.shape);
  }
  for (const Shape::Member& member : a.members) {
    if (const auto other = others.find(member.name); other != others.end()) {
      count_equal(member.shape, *other->second);
    }
  }
  if (a.items && b.items) {
    count_equal(*a.items, *b.items);
  }
  if (a.entries && b.entries) {
    count_equal(*a.entries, *b.entries);
  }
}

const EvidenceScale::Values& EvidenceScale::values_of(const Shape& shape) {
  constexpr std::size_t kMostValues = 2000;
  const auto [known, fresh] = values_.try_emplace(&shape);
  Values& values = known->second;
  if (fresh) {
    for_each_leaf(shape, [&](const Shape& leaf) {
      for (std::size_t i = 0; i < std::min(leaf.seen.size(), kMostValues); ++i) {
        if (const std::string key = value_key(leaf.seen[i].value); !key.empty()) {
          values.by_item[leaf.seen[i].item].insert(key);
          values.all.emplace(key, leaf.seen[i].value);
        }
      }
    });
  }
  return values;
}

// How unlikely it is that two unrelated members both have this value.
double EvidenceScale::weight_of(const std::string& key) const {
  if (is_commonplace(key)) {
    return 0.25;
  }
  const std::size_t size = key[0] == '#' ? key.find('e') - 1 : key.size() - 1;
  const bool is_round = key[0] == '#' && size == 1 && !key.ends_with("e0");
  return size > 5 ? 3 : size > 2 || (is_one_playthrough() && !is_round) ? 2 : 1;
}

EvidenceScale::Overlap EvidenceScale::overlap(const Shape& a, const Shape& b) {
  constexpr std::size_t kLongPattern = 8;
  constexpr std::size_t kFewValues = 4;
  const Values& ours = values_of(a);
  const Values& theirs = values_of(b);
  std::set<std::string> equal;
  std::size_t shared_items = 0;
  std::size_t equal_items = 0;
  if (holds_single_values(a) && holds_single_values(b)) {
    for (const auto& [item, keys] : ours.by_item) {
      const auto other = theirs.by_item.find(item);
      shared_items += other != theirs.by_item.end() ? 1U : 0U;
      if (other != theirs.by_item.end() && other->second == keys) {
        ++equal_items;
        equal.insert(keys.begin(), keys.end());
      }
    }
  }
  Overlap out{.disagrees = 2 * equal_items < shared_items};
  if (equal_items == 0 || out.disagrees) {
    // If the values cannot be compared item by item, small numbers may be equal by chance. They
    // count only if there are very few distinct values.
    equal.clear();
    const bool are_few =
        shared_items == 0 && std::max(ours.all.size(), theirs.all.size()) <= kFewValues;
    std::size_t in_both = 0;
    for (const auto& [key, value] : ours.all) {
      in_both += theirs.all.count(key);
      if (theirs.all.contains(key) && (are_few || key[0] != '#' || key.find('e') > kFewValues)) {
        equal.insert(key);
      }
    }
    if (2 * in_both < std::min(ours.all.size(), theirs.all.size())) {
      equal.clear();
    }
  } else if (equal_items == shared_items && equal_items >= kLongPattern && equal.size() > 1) {
    out.weight = 2;
  }
  double heaviest = 0;
  for (const std::string& key : equal) {
    out.weight = std::min(out.weight + weight_of(key), 4.0);
    if (weight_of(key) > heaviest) {
      heaviest = weight_of(key);
      out.example = ours.all.at(key);
    }
  }
  return out;
}

Evidence EvidenceScale::weigh(const PlacedShape& from, const PlacedShape& to, Vicinity vicinity) {
  const Shape& a = from.shape;
  const Shape& b = to.shape;
  const bool has_same_type =
      a.solid_types() == 0 || b.solid_types() == 0 || (a.solid_types() & b.solid_types()) != 0;
  if (!has_same_type && !could_be_wrapped(a, b) &&
      !(holds_single_values(a) && holds_single_values(b))) {
    return {};
  }
  const double name = name_score(from.path, to.path, vicinity);
  const double structure = structure_score(innermost(a), innermost(b));
  const Overlap values = overlap(a, b);
  const bool is_converted = !has_same_type && holds_single_values(b);
  Evidence evidence{name + structure + values.weight, {}, name >= 2, values.weight >= 2};
  if (!has_same_type && name < 1.5 && values.weight + structure < 1) {
    return {};
  }
  evidence.score += (vicinity == Vicinity::SamePlace ? 1 : 0) - (is_converted ? 0.5 : 0);
  // If every other value is equal in the old and new saves, a renamed one would be equal too.
  if (values.disagrees && !is_converted && equal_ >= 2 && equal_ == compared_ && name < 2) {
    evidence.score = std::min(evidence.score, Evidence::kEnough - 0.25);
  }
  std::vector<std::string> reasons;
  if (name >= 1.5) {
    reasons.emplace_back(from.path.back().name == to.path.back().name ? "the same name"
                                                                      : "a similar name");
  }
  if (structure > 0) {
    reasons.emplace_back("the same members");
  }
  if (values.example) {
    reasons.push_back("an equal value (" + shortened(compact(values.example), 30) + ')');
  }
  if (vicinity == Vicinity::SamePlace) {
    reasons.emplace_back("the same position");
  }
  evidence.text = reasons.empty() ? "only a matching type" : listed(reasons);
  evidence.score += Evidence::kTypeAlone;
  return evidence;
}

}  // namespace save

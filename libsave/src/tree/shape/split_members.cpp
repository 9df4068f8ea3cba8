#include "tree/shape/split_members.hpp"

#include <algorithm>
#include <set>

#include "tree/shape/departures.hpp"
#include "tree/shape/likeness.hpp"

namespace save {
namespace {

std::set<std::size_t> samples_in(const Shape& shape) {
  std::set<std::size_t> samples;
  for (const SeenValue& each : shape.seen) {
    samples.insert(each.sample);
  }
  return samples;
}

bool looks_like_one_member(const Shape::Member& a, const Shape::Member& b, bool is_in_item) {
  const auto has_equal_value = [&](const SeenValue& ours) {
    return !ours.value.is(Kind::Bool) && ours.value.span() != "0" &&
           equivalent(ours.value, b.shape.seen.front().value);
  };
  return a.shape.solid_types() == b.shape.solid_types() &&
         (likeness_of(a.name, b.name) >= (is_in_item ? Likeness::Synonym : Likeness::Extended) ||
          (!is_in_item && a.shape.solid_types() != 0 &&
           std::ranges::any_of(a.shape.seen, has_equal_value)));
}

void find_splits(const Shape& shape, const Path& path, std::vector<SplitMember>& splits) {
  constexpr std::size_t kMostOptional = 100;  // Each pair is tried.
  const bool is_in_item = std::ranges::any_of(path, &PathSegment::is_wildcard);
  const auto objects = static_cast<std::size_t>(std::ranges::count_if(
      shape.seen, [](const SeenValue& each) { return each.value.is(Kind::Object); }));
  std::vector<const Shape::Member*> optional;
  for (const Shape::Member& member : shape.members) {
    const Path inner = with_member(path, member.name);
    find_splits(member.shape,
                member.shape.is_repeated ? with_wildcard(inner, PathSegment::Type::AnyItem) : inner,
                splits);
    if (!member.is_required) {
      optional.push_back(&member);
    }
  }
  for (std::size_t i = 0; i < optional.size() && optional.size() < kMostOptional; ++i) {
    for (std::size_t j = i + 1; j < optional.size(); ++j) {
      const Shape::Member& a = *optional[i];
      const Shape::Member& b = *optional[j];
      if (a.shape.seen.size() + b.shape.seen.size() != objects ||
          !looks_like_one_member(a, b, is_in_item)) {
        continue;
      }
      std::set<std::size_t> first = samples_in(a.shape);
      std::set<std::size_t> second = samples_in(b.shape);
      if (std::ranges::none_of(first, [&](std::size_t each) { return second.contains(each); })) {
        // The smaller group of saves is reported. If the groups have the same size, both are.
        std::set<std::size_t> odd = first.size() < second.size() ? first : second;
        if (first.size() == second.size()) {
          odd.merge(first);
        }
        splits.push_back(
            {with_member(path, a.name), with_member(path, b.name), {odd.begin(), odd.end()}});
      }
    }
  }
  for (const Shape::Variant& variant : shape.variants) {
    find_splits(variant.shape, path, splits);
  }
  if (shape.items) {
    find_splits(*shape.items, with_wildcard(path, PathSegment::Type::AnyItem), splits);
  }
  if (shape.entries) {
    find_splits(*shape.entries, with_wildcard(path, PathSegment::Type::AnyChild), splits);
  }
}

}  // namespace

std::vector<SplitMember> split_members(const Shape& shape, std::span<const Path> waived) {
  std::vector<SplitMember> splits;
  find_splits(shape, {}, splits);
  std::erase_if(splits, [&](const SplitMember& each) {
    return is_waived(each.first, waived) || is_waived(each.second, waived);
  });
  return splits;
}

}  // namespace save

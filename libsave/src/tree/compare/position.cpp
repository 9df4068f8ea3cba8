#include "tree/compare/position.hpp"

#include <algorithm>

#include "tree/compare/members.hpp"
#include "tree/value/selector.hpp"

namespace save {
namespace {

using Type = PathSegment::Type;

bool segment_matches(const PathSegment& segment, const PathStep& side) {
  if (segment.type == Type::AnyChild) {
    return true;
  }
  if (side.is_member) {
    return segment.names_member() && segment.name == side.value.name() &&
           (!segment.number || segment.number == side.number.value_or(0));
  }
  if (segment.type == Type::Selector) {
    return is_selected_by(segment, side.object ? side.object : side.value, side.nested);
  }
  return segment.type == Type::AnyItem || segment.index() == side.number;
}

}  // namespace

PathSegment PathStep::segment() const {
  if (is_member) {
    return PathSegment::member(value.name(), number);
  }
  return key.empty() ? PathSegment::item(number.value_or(0)) : selector_for(object, key, nested);
}

std::string path_of(std::span<const PathStep> steps) {
  Path path(steps.size());
  std::ranges::transform(steps, path.begin(), &PathStep::segment);
  return format_path(path);
}

Children::Children(Value container, bool as_list)
    : values(as_list ? container.items() : container.children()), are_members(!as_list) {
  constexpr std::size_t kMostFields = 64;
  if (are_members && screen_names(container).may_repeat) {
    numbers = occurrences(values);
  }
  // A class may have many fields too, but they are not all of one kind.
  is_map = are_members && size() > kMostFields && std::ranges::all_of(values, [&](Value child) {
             return child.kind() == values.back().kind() || child.is(Kind::Null) ||
                    child.name().starts_with('$');
           });
}

PathStep Children::step(std::size_t i) const {
  return {.value = values[i],
          .is_member = are_members,
          .is_one_of_many = is_map,
          .number = !numbers.empty() ? numbers[i]
                    : are_members    ? std::nullopt
                                     : std::optional(i),
          .object = objects.empty() ? Value() : objects[i],
          .key = !has_key.empty() && has_key[i] ? key : std::span<const std::string>(),
          .nested = nested,
          .is_slot = !is_slot.empty() && is_slot[i]};
}

void Children::leave_out(const std::function<bool(Value)>& is_unwanted) {
  if (std::ranges::none_of(values, is_unwanted)) {
    return;
  }
  std::vector<std::optional<std::size_t>> kept;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!is_unwanted(values[i])) {
      kept.push_back(step(i).number);
    }
  }
  numbers = std::move(kept);
  std::erase_if(values, is_unwanted);
}

std::vector<PathStep> steps_into(Value container, bool as_list) {
  const Children children(container, as_list);
  std::vector<PathStep> steps;
  steps.reserve(children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    steps.push_back(children.step(i));
  }
  return steps;
}

std::string DiffPosition::path() const {
  return path_of(steps());
}

std::string DiffPosition::general_path() const {
  Path path;
  for (const PathStep& step : steps()) {
    path.push_back(!step.is_member       ? PathSegment{Type::AnyItem}
                   : step.is_one_of_many ? PathSegment{Type::AnyChild}
                                         : step.segment());
  }
  return format_path(path);
}

std::string_view DiffPosition::name(std::size_t skip) const {
  const std::vector<PathStep>& all = steps();
  const auto member =
      std::find_if(all.rbegin() + static_cast<std::ptrdiff_t>(std::min(skip, all.size())),
                   all.rend(), [](const PathStep& step) { return step.is_member; });
  return member == all.rend() ? "" : member->value.name();
}

// As a glob is matched: on a mismatch, the last `**` takes one more step.
bool DiffPosition::match(PathView pattern, bool or_below, bool either_side) const {
  const std::vector<PathStep>& all = steps();
  std::size_t p = 0;
  std::size_t s = 0;
  std::optional<std::size_t> after_any;
  std::size_t retry = 0;
  // A selector must match the item on both sides. Otherwise ignoring `bag[id=axe]` would also hide
  // a sword that took the place of the axe.
  const auto matches_at = [&](const PathSegment& segment, std::size_t at) {
    const std::vector<PathStep>& other = &all == &a_ ? b_ : a_;
    const bool matches_here = segment_matches(segment, all[at]);
    const bool has_two =
        segment.type == Type::Selector && other.size() == all.size() && other[at].value;
    return has_two && matches_here != either_side ? segment_matches(segment, other[at])
                                                  : matches_here;
  };
  // An element that is not repeated has no index among the steps, so `[0]` or `[*]` in a pattern
  // matches the element itself.
  const auto take_lone_item = [&] {
    if (p == pattern.size() || s == 0 || !all[s - 1].is_member ||
        (s < all.size() && !all[s].is_member)) {
      return false;
    }
    const Value element = all[s - 1].value;
    const bool taken =
        element.is_lone_element() && pattern[p].type != Type::AnyChild &&
        segment_matches(pattern[p], {.value = element, .number = 0, .nested = all[s - 1].nested});
    p += taken ? 1 : 0;
    return taken;
  };
  while (s < all.size() && !(or_below && p == pattern.size())) {
    if (take_lone_item()) {
      continue;
    }
    if (p < pattern.size() && pattern[p].type == Type::AnyDepth) {
      after_any = ++p;
      retry = s;
    } else if (p < pattern.size() && matches_at(pattern[p], s)) {
      ++p;
      ++s;
    } else if (after_any) {
      p = *after_any;
      s = ++retry;
    } else {
      return false;
    }
  }
  if (or_below) {
    take_lone_item();
  }
  return std::ranges::all_of(pattern.subspan(p),
                             [](const PathSegment& rest) { return rest.type == Type::AnyDepth; });
}

}  // namespace save

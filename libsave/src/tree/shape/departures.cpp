#include "tree/shape/departures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "tree/shape/likeness.hpp"
#include "tree/shape/object_kinds.hpp"

namespace save {
namespace {

using DepartureKind = Departure::Kind;

// Comparing each pair of names is quadratic, and so many differences are unlikely to be renames.
constexpr std::size_t kMostNamePairs = 10'000;

bool lies_at_or_below(PathView path, PathView pattern) {
  if (pattern.empty()) {
    return true;
  }
  const PathSegment& wanted = pattern.front();
  if (wanted.type == PathSegment::Type::AnyDepth && lies_at_or_below(path, pattern.subspan(1))) {
    return true;
  }
  if (path.empty()) {
    return false;
  }
  if (wanted.type == PathSegment::Type::AnyDepth) {
    return lies_at_or_below(path.subspan(1), pattern);
  }
  const bool names_item = !wanted.names_member() && wanted.type != PathSegment::Type::AnyChild;
  const bool matches = wanted.type == PathSegment::Type::AnyChild ||
                       (names_item ? path.front().is_wildcard() : path.front().name == wanted.name);
  // An element that is not repeated is a list of itself, so its `[*]` may be on either side alone.
  return (matches && lies_at_or_below(path.subspan(1), pattern.subspan(1))) ||
         (names_item && lies_at_or_below(path, pattern.subspan(1))) ||
         (!names_item && path.front().type == PathSegment::Type::AnyItem &&
          lies_at_or_below(path.subspan(1), pattern));
}

bool are_siblings(PathView a, PathView b) {
  return std::ranges::equal(a.first(a.size() - 1), b.first(b.size() - 1));
}

// A serializer of elements writes nothing for a null object, so the samples may just never have
// had one, or never have lacked it.
bool may_be_left_out(Value parent, std::uint8_t types) {
  return parent.has_elements() && types == Shape::kObject;
}

bool has_same_members(Value object, const Shape& shape) {
  return object.is(Kind::Object) && object.size() == shape.members.size() &&
         std::ranges::all_of(shape.members, [&](const Shape::Member& each) {
           return static_cast<bool>(object.member(each.name));
         });
}

class ShapeCheck {
 public:
  ShapeCheck(Survey& survey, std::span<const Path> waived) : survey_(survey), waived_(waived) {}

  std::vector<Departure> run(const Shape& shape, Value root, bool is_item) {
    visit(shape, root, is_item, false);
    pair_renames();
    std::vector<Departure> all;
    for (Found& each : found_) {
      // In an object of an unknown class, only a rename is evidence of a change.
      if (!each.is_used && (!each.is_doubtful || each.departure.kind == DepartureKind::Renamed) &&
          !is_waived(each.departure.path, waived_) &&
          (each.departure.expected_path.empty() ||
           !is_waived(each.departure.expected_path, waived_))) {
        all.push_back(std::move(each.departure));
      }
    }
    return all;
  }

 private:
  struct Found {
    Departure departure;
    const Shape* missing;
    Value object;  // The first that departed in this way.
    bool is_doubtful;
    bool is_used = false;
  };

  void add(DepartureKind kind, Path path, std::uint8_t found, const Shape* expected,
           bool is_doubtful) {
    const auto [known, fresh] =
        index_.emplace(std::to_string(static_cast<int>(kind)) + format_path(path) +
                           (kind == DepartureKind::NewClass ? variant_ : ""),
                       found_.size());
    if (fresh) {
      found_.push_back({{kind,
                         std::move(path),
                         {},
                         found,
                         expected == nullptr ? std::uint8_t{0} : expected->solid_types(),
                         variant_},
                        expected,
                        object_,
                        is_doubtful});
    }
    found_[known->second].is_doubtful = found_[known->second].is_doubtful && is_doubtful;
  }

  void visit_at(PathSegment segment, const Shape& shape, Value value, bool is_doubtful) {
    const bool is_item = segment.is_wildcard();
    path_.push_back(std::move(segment));
    visit(shape, value, is_item, is_doubtful);
    path_.pop_back();
  }

  void visit(const Shape& shape, Value stored, bool is_item, bool is_doubtful) {
    if (stored.is_repetition()) {
      for (const Value item : stored) {
        visit_at({PathSegment::Type::AnyItem}, shape, item, is_doubtful);
      }
      return;
    }
    const bool holds_containers = (shape.types & (Shape::kList | Shape::kObject)) != 0;
    const Value value = holds_containers ? survey_.nested().open_or_keep(stored) : stored;
    const std::uint8_t type = shape_type_of(value);
    // Lua writes an empty list as {}, and PHP an empty object as [].
    if (shape.solid_types() == 0 || type == Shape::kNull || type == Shape::kBlank ||
        (holds_containers && value.is_container() && value.empty() && (shape.types & type) == 0)) {
      return;
    }
    if ((shape.types & type) == 0) {
      add(DepartureKind::OtherType, path_, type, &shape, is_doubtful);
    } else if (type == Shape::kObject) {
      visit_object(shape, value, is_item || value != stored, is_doubtful);
    } else if (type == Shape::kList && shape.items &&
               !(value.has(Node::kUnread) && (shape.items->types & Shape::kNumber) != 0)) {
      for (const Value item : value) {
        visit_at({PathSegment::Type::AnyItem}, *shape.items, item, is_doubtful);
      }
    }
  }

  const Shape::Member* member_of(const Shape& shape, std::string_view name) {
    auto& by_name = members_[&shape];
    for (std::size_t i = by_name.size(); i < shape.members.size(); ++i) {
      by_name.emplace(shape.members[i].name, &shape.members[i]);
    }
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
  }

  std::size_t shared_members(const Shape& shape, Value object) {
    return static_cast<std::size_t>(std::ranges::count_if(
        object.children(), [&](Value each) { return member_of(shape, each.name()) != nullptr; }));
  }

  void visit_object(const Shape& shape, Value object, bool may_vary, bool is_doubtful) {
    if (shape.variants.empty()) {
      // An item that has none of the known members is of a class that no sample had.
      const bool is_unknown_class =
          may_vary && !object.empty() && shared_members(shape, object) == 0 &&
          (object.size() != shape.members.size() ||
           std::ranges::none_of(shape.members, &Shape::Member::is_required));
      visit_members(shape, shape, object, is_doubtful || is_unknown_class);
      return;
    }
    const Value tag = object.member(shape.tag);
    const std::string json = tag_text(tag);
    auto variant = std::ranges::find_if(shape.variants, [&](const Shape::Variant& each) {
      return std::ranges::count(each.tags, json) > 0;
    });
    const std::string outer = variant_;
    variant_ = tag ? shape.tag + " is " + json : outer;
    bool is_unknown_class = false;
    if (variant == shape.variants.end()) {
      variant = std::ranges::max_element(shape.variants, {}, [&](const Shape::Variant& each) {
        return shared_members(each.shape, object);
      });
      is_unknown_class =
          tag || 2 * shared_members(variant->shape, object) < variant->shape.members.size();
      if (tag && !is_doubtful && is_serializers_tag(shape.tag)) {
        add(DepartureKind::NewClass, path_, Shape::kObject, nullptr, false);
      }
    } else if (!tag && !object.empty()) {
      is_unknown_class = shared_members(variant->shape, object) == 0;
    }
    visit_members(variant->shape, shape, object, is_doubtful || is_unknown_class);
    variant_ = outer;
  }

  // A member is known if any variant of `family` has it, and optional if it is in any.
  void visit_members(const Shape& shape, const Shape& family, Value object, bool is_doubtful) {
    const auto in_any_variant = [&](std::string_view name, bool only_optional) {
      return std::ranges::any_of(family.variants, [&](const Shape::Variant& variant) {
        const Shape::Member* member = member_of(variant.shape, name);
        return member != nullptr && !(only_optional && member->is_required);
      });
    };
    std::unordered_set<std::string_view> names;
    for (const Value member : object) {
      names.insert(member.name());
      if (survey_.omits(member) || is_outside_shape(member)) {
        continue;
      }
      if (const Shape::Member* known = member_of(shape, member.name())) {
        visit_at(PathSegment::member(member.name()), known->shape, member, is_doubtful);
      } else if (shape.entries) {
        visit_at({PathSegment::Type::AnyChild}, *shape.entries, member, is_doubtful);
      } else if (!shape.allows_others && member.role() != Role::Text &&
                 !in_any_variant(member.name(), false)) {
        object_ = object;
        add(DepartureKind::Extra, with_member(path_, member.name()), shape_type_of(member), nullptr,
            is_doubtful || may_be_left_out(object, shape_type_of(member)));
      }
    }
    object_ = object;
    for (const Shape::Member& member : shape.members) {
      if (names.contains(member.name)) {
        continue;
      }
      // An optional member is not a departure, but it may be what an extra one is now called.
      const bool is_required = member.is_required && !in_any_variant(member.name, true) &&
                               !may_be_left_out(object, member.shape.solid_types());
      if (is_required || !optional_.contains(&member)) {
        optional_.insert(&member);
        add(DepartureKind::Missing, with_member(path_, member.name), 0, &member.shape,
            is_doubtful || !is_required);
      }
    }
  }

  struct Guess {
    Likeness likeness = Likeness::None;
    Path path{};
  };

  // The member at or inside a missing one whose name is most like `name`.
  static Guess most_similar_member(std::string_view name, const Path& path, const Shape& shape) {
    Guess best{likeness_of(name, path.back().name), path};
    for (const Shape::Member& member : shape.members) {
      Guess inner = most_similar_member(name, with_member(path, member.name), member.shape);
      if (inner.likeness > best.likeness) {
        best = std::move(inner);
      }
    }
    return best;
  }

  void pair_renames() {
    std::vector<Found*> extras;
    std::vector<Found*> missing;
    for (Found& each : found_) {
      if (each.departure.kind <= DepartureKind::Missing) {
        (each.departure.kind == DepartureKind::Extra ? extras : missing).push_back(&each);
      }
    }
    if (extras.size() * missing.size() > kMostNamePairs) {
      return;
    }
    for (const Likeness least : {Likeness::Synonym, Likeness::Extended, Likeness::None}) {
      for (Found* extra : extras) {
        if (extra->departure.kind == DepartureKind::Extra) {
          pair_rename(*extra, extras, missing, least);
        }
      }
    }
  }

  // With Likeness::None, it pairs the only extra and the only missing member of an object.
  static void pair_rename(Found& extra, const std::vector<Found*>& extras,
                          const std::vector<Found*>& missing, Likeness least) {
    const Path& path = extra.departure.path;
    const auto is_open_sibling = [&](const Found* each) {
      return !each->is_used && !each->is_doubtful &&
             each->departure.kind != DepartureKind::Renamed &&
             are_siblings(each->departure.path, path);
    };
    for (Found* other : missing) {
      const bool is_sibling = are_siblings(other->departure.path, path);
      const bool is_sure = !extra.is_doubtful && !other->is_doubtful;
      Guess guess = most_similar_member(path.back().name, other->departure.path, *other->missing);
      const bool is_inside = guess.path.size() > other->departure.path.size();
      const bool is_pair =
          least == Likeness::None
              ? is_sure && is_open_sibling(other) &&
                    other->departure.expected == extra.departure.found &&
                    std::ranges::count_if(missing, is_open_sibling) == 1 &&
                    std::ranges::count_if(extras, is_open_sibling) == 1
              : guess.likeness >= least && (is_inside || !other->is_used) &&
                    (is_sure || (is_sibling && !is_inside &&
                                 (!extra.is_doubtful ||
                                  (least == Likeness::Synonym && extra.object == other->object))));
      const bool is_same_object =
          least == Likeness::None && !other->is_used && extra.object == other->object &&
          extra.object.has_elements() &&
          has_same_members(extra.object.member(path.back().name), *other->missing);
      if ((is_pair || is_same_object) && other->departure.path != path) {
        extra.departure.kind = DepartureKind::Renamed;
        extra.departure.expected_path =
            least == Likeness::None ? other->departure.path : guess.path;
        other->is_used = true;
        return;
      }
    }
  }

  Survey& survey_;
  std::span<const Path> waived_;
  Path path_;
  Value object_;
  std::string variant_;
  std::vector<Found> found_;
  std::unordered_map<std::string, std::size_t> index_;
  std::unordered_set<const Shape::Member*> optional_;
  std::unordered_map<const Shape*, std::unordered_map<std::string_view, const Shape::Member*>>
      members_;
};

}  // namespace

std::vector<Departure> departures_from(const Shape& shape, Value root, Survey& survey,
                                       std::span<const Path> waived, bool is_item) {
  return ShapeCheck(survey, waived).run(shape, root, is_item);
}

std::string describe(const Departure& departure, std::string_view standard) {
  const std::string path = describe(departure.path) +
                           (departure.variant.empty() ? "" : " (where " + departure.variant + ')');
  switch (departure.kind) {
    case DepartureKind::Extra: return fmt::format("{} is not in {}", path, standard);
    case DepartureKind::Missing:
      return fmt::format("{} is missing, and {} requires it", path, standard);
    case DepartureKind::Renamed:
      return fmt::format("{} is not in {}, which has {} instead; that looks like a {}", path,
                         standard, describe(departure.expected_path),
                         are_siblings(departure.path, departure.expected_path) ? "rename" : "move");
    case DepartureKind::NewClass:
      return fmt::format("{} is of a class that is not in {}, so its members are not checked", path,
                         standard);
    case DepartureKind::OtherType:
      return fmt::format("{} is {}, but in {} it is {}", path, describe_types(departure.found),
                         standard, describe_types(departure.expected));
  }
  return {};
}

bool is_waived(PathView path, std::span<const Path> waived) {
  return std::ranges::any_of(waived,
                             [&](const Path& each) { return lies_at_or_below(path, each); });
}

}  // namespace save

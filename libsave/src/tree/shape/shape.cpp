#include "tree/shape/shape.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "base/escape.hpp"
#include "base/hash.hpp"
#include "tree/compare/words.hpp"
#include "tree/edit/nil.hpp"
#include "tree/shape/object_kinds.hpp"

namespace save {
namespace {

std::vector<Value> values_in(const std::vector<SeenValue>& seen) {
  std::vector<Value> values(seen.size());
  std::ranges::transform(seen, values.begin(), &SeenValue::value);
  return values;
}

// Such as {"$ref": "4"}. The object that it stands for is surveyed where that lies.
bool is_reference(Value value) {
  return value.is(Kind::Object) && value.node().next == value.id() + 2 && !value.has_elements() &&
         is_outside_shape(*value.begin());
}

}  // namespace

Shape::Shape(std::uint8_t its_types) : types(its_types) {}

const Shape::Member* Shape::member(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

std::uint8_t shape_type_of(Value value) {
  if (value.is_element() && value.takes_members() && (value.empty() || is_nil_element(value))) {
    return Shape::kNull;
  }
  if (is_reference(value)) {
    return Shape::kNull;
  }
  switch (value.kind()) {
    case Kind::Null: return Shape::kNull;
    case Kind::Array: return Shape::kList;
    case Kind::Object: return Shape::kObject;
    case Kind::String: return value.is_empty_text() ? Shape::kBlank : Shape::kText;
    default:
      return value.rules().is_untyped ? Shape::kText
             : value.is(Kind::Bool)   ? Shape::kBool
                                      : Shape::kNumber;
  }
}

std::string describe_types(std::uint8_t types) {
  constexpr std::array kKinds{
      std::pair{Shape::kBool, Kind::Bool}, std::pair{Shape::kNumber, Kind::Number},
      std::pair{Shape::kText, Kind::String}, std::pair{Shape::kList, Kind::Array},
      std::pair{Shape::kObject, Kind::Object}};
  std::string text;
  for (const auto& [type, kind] : kKinds) {
    if ((types & type) != 0) {
      text += (text.empty() ? "" : " or ") + std::string(describe(kind));
    }
  }
  return !text.empty() ? text : (types & Shape::kBlank) != 0 ? "empty text" : "null";
}

std::string tag_text(Value tag) {
  return !tag || tag.is_container() ? "" : tag.is(Kind::String) ? quote(tag.text()) : tag.text();
}

bool is_outside_shape(Value member) {
  return member.role() == Role::Order ||
         (member.role() == Role::Attribute && member.name().substr(1).starts_with("xmlns")) ||
         std::ranges::any_of(member.tree().conventions, [&](const Convention* convention) {
           return std::ranges::count(convention->numbered_members, member.name()) > 0;
         });
}

Shape Survey::of(std::vector<SeenValue> roots, bool are_items) {
  return survey(std::move(roots), are_items ? Place::Item : Place::Root, {});
}

Shape Survey::entries_of(const Shape& objects) {
  std::vector<SeenValue> entries;
  for (const SeenValue& object : objects.seen) {
    if (shape_type_of(object.value) != Shape::kObject) {
      continue;
    }
    for (const Value entry : object.value) {
      if (!omits(entry) && !is_outside_shape(entry)) {
        entries.push_back(
            {entry, object.sample, hash_bytes(entry.name(), object.item), object.own_variant});
      }
    }
  }
  return survey(std::move(entries), Place::Item, {});
}

SeenValue Survey::as_item(const SeenValue& holder, Value item, std::size_t index) {
  const Value opened = nested_.open_or_keep(item);
  std::string id = std::to_string(index);
  for (const Value member : opened) {
    if (opened.is(Kind::Object) && !member.is_container() && is_id_like(member.name())) {
      id = '=' + member.text();
      break;
    }
  }
  return {item, holder.sample, hash_bytes(id, holder.item), holder.own_variant};
}

Shape Survey::survey(std::vector<SeenValue> values, Place place, std::string_view name) {
  Shape shape;
  for (SeenValue& each : values) {
    const Value opened = nested_.open_or_keep(each.value);
    shape.is_embedded = shape.is_embedded || opened != each.value;
    each.value = opened;
    each.own_variant = each.variant;
    shape.types |= shape_type_of(opened);
  }
  std::vector<SeenValue> objects;
  std::ranges::copy_if(values, std::back_inserter(objects), [](const SeenValue& each) {
    return shape_type_of(each.value) == Shape::kObject;
  });
  const bool may_vary = place == Place::Item || (shape.is_embedded && place != Place::Root);
  shape.tag = place == Place::Root ? "" : tag_among(values_in(objects), may_vary);
  if (!shape.tag.empty()) {
    for (auto* all : {&values, &objects}) {
      for (SeenValue& each : *all) {
        each.own_variant = hash_bytes(tag_text(each.value.member(shape.tag)), each.variant);
      }
    }
  }
  std::vector<SeenValue> items;
  for (const SeenValue& list : values) {
    // The items of an unread list are all numbers, and may be millions.
    if (list.value.is(Kind::Array) && list.value.has(Node::kUnread)) {
      shape.items = std::make_shared<const Shape>(Shape::kNumber);
    } else if (list.value.is(Kind::Array)) {
      std::size_t index = 0;
      for (const Value item : list.value) {
        if (!omits(item)) {
          items.push_back(as_item(list, item, index++));
        }
      }
    }
  }
  if (!items.empty()) {
    Shape of_items = survey(std::move(items), Place::Item, {});
    of_items.types |= shape.items ? shape.items->types : std::uint8_t{0};
    shape.items = std::make_shared<const Shape>(std::move(of_items));
  }
  shape.seen = std::move(values);
  survey_objects(shape, objects, place, name);
  return shape;
}

void Survey::survey_objects(Shape& shape, const std::vector<SeenValue>& objects, Place place,
                            std::string_view name) {
  if (!shape.tag.empty() && purpose_ == Purpose::Check) {
    std::map<std::string, std::vector<SeenValue>> by_tag;
    for (const SeenValue& object : objects) {
      by_tag[tag_text(object.value.member(shape.tag))].push_back(object);
    }
    for (auto& [tag, group] : by_tag) {
      Shape variant{Shape::kObject};
      survey_members(variant, group);
      variant.seen = std::move(group);
      shape.variants.push_back({{tag}, std::move(variant)});
    }
    return;
  }
  const FreeKeys keys =
      !shape.tag.empty() ? FreeKeys::No
                         : has_free_keys(values_in(objects), name, place == Place::Member, nested_);
  if (keys == FreeKeys::Yes || (keys == FreeKeys::Perhaps && purpose_ == Purpose::Check)) {
    shape.entries = std::make_shared<const Shape>(entries_of(shape));
    return;
  }
  shape.may_be_map = keys == FreeKeys::Perhaps;
  survey_members(shape, objects);
}

void Survey::survey_members(Shape& shape, const std::vector<SeenValue>& objects) {
  struct Found {
    std::string_view name;
    std::vector<SeenValue> values{};
    std::size_t holders = 0;
    const SeenValue* last_holder = nullptr;
    bool is_repeated = false;
  };
  std::vector<Found> found;
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (const SeenValue& object : objects) {
    for (const Value member : object.value) {
      if (omits(member) || is_outside_shape(member)) {
        continue;
      }
      const auto [index, fresh] = index_of.emplace(member.name(), found.size());
      Found& each = fresh ? found.emplace_back(Found{member.name()}) : found[index->second];
      each.holders += std::exchange(each.last_holder, &object) != &object ? 1U : 0U;
      each.is_repeated = each.is_repeated || member.is_repetition();
      if (!member.is_repetition()) {
        each.values.push_back({member, object.sample, object.item, object.own_variant});
        continue;
      }
      std::size_t position = 0;
      for (const Value item : member) {
        each.values.push_back(as_item(object, item, position++));
      }
    }
  }
  shape.allows_others = found.empty();
  for (Found& each : found) {
    const Role role = objects.front().value.role_of(each.name);
    // The only child of an element may be a list that has had one item so far.
    const bool is_item = each.is_repeated || (role == Role::Element && found.size() == 1);
    Shape inner = survey(std::move(each.values), is_item ? Place::Item : Place::Member, each.name);
    inner.is_repeated = each.is_repeated;
    inner.may_repeat = is_item && inner.solid_types() == Shape::kObject;
    shape.members.push_back(
        {std::string(each.name),
         each.holders == objects.size() && !each.is_repeated && role != Role::Text,
         std::move(inner)});
  }
}

}  // namespace save

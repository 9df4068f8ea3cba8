#include "tree/value/selector.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "tree/json/nested_json.hpp"

namespace save {
namespace {

Value entered(Value value, NestedJson* nested) {
  return nested == nullptr ? value : nested->open_or_keep(value);
}

Value key_member(Value holder, std::string_view name) {
  const Value member = holder.member(name);
  const bool is_own_text =
      !member && holder && holder.is_element() && name == holder.rules().text_member;
  return is_own_text ? holder : member;
}

Value key_item(Value list, std::size_t index) {
  if (!list.is(Kind::Array)) {
    return list && list.is_lone_element() && index == 0 ? list : Value();
  }
  for (const Value item : list) {
    if (index-- == 0) {
      return item;
    }
  }
  return {};
}

Value key_further_in(Value key, std::string_view name, NestedJson* nested) {
  if (name.find('[') == std::string_view::npos) {
    while (key && !name.empty()) {
      key = key_member(entered(key, nested), take_until(name, '.'));
    }
    return key;
  }
  const Result<Path> path = parse_path(name);
  if (!path) {
    return {};
  }
  for (const PathSegment& segment : *path) {
    key = entered(key, nested);
    key = segment.type == PathSegment::Type::Index ? key_item(key, segment.number.value_or(0))
          : segment.type == PathSegment::Type::Member && !segment.number
              ? key_member(key, segment.name)
              : Value();
  }
  return key;
}

}  // namespace

Path path_to(Value value) {
  Path path;
  for (Value at = value.tree().root(); at != value;) {
    std::size_t index = 0;
    auto child = at.begin();
    for (; !(*child).contains(value); ++child) {
      ++index;
    }
    at = *child;
    path.push_back(at.is_member() ? PathSegment::member(at.name()) : PathSegment::item(index));
  }
  return path;
}

Value key_in(Value item, std::string_view name, NestedJson* nested) {
  Value key = item.member(name);
  if (!key && name.find_first_of(".[") != std::string_view::npos) {
    key = key_further_in(item, name, nested);
  }
  key = key.is(Kind::Object) ? key.own_text() : key;
  return key.is_container() ? Value() : key;
}

bool is_selected_by(const PathSegment& selector, Value item, NestedJson* nested) {
  const auto has = [&](const std::string& name, const std::string& text) {
    const Value key = key_in(item, name, nested);
    return key && key.text() == text;
  };
  return has(selector.name, selector.value) &&
         std::ranges::all_of(selector.also,
                             [&](const auto& each) { return has(each.first, each.second); });
}

PathSegment selector_for(Value item, std::span<const std::string> names, NestedJson* nested) {
  PathSegment selector =
      PathSegment::selector(names.front(), key_in(item, names.front(), nested).text());
  for (const std::string& name : names.subspan(1)) {
    selector.also.emplace_back(name, key_in(item, name, nested).text());
  }
  return selector;
}

}  // namespace save

#include "tree/value/selector.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace save {

Value key_in(Value item, std::string_view name) {
  Value key = item.member(name);
  if (!key && name.find('.') != std::string_view::npos) {
    for (key = item; !name.empty();) {
      key = key.member(take_until(name, '.'));
    }
  }
  return key.is_container() ? Value() : key;
}

bool is_selected_by(const PathSegment& selector, Value item) {
  const auto has = [&](const std::string& name, const std::string& text) {
    const Value key = key_in(item, name);
    return key && key.text() == text;
  };
  return has(selector.name, selector.value) &&
         std::ranges::all_of(selector.also,
                             [&](const auto& each) { return has(each.first, each.second); });
}

PathSegment selector_for(Value item, std::span<const std::string> names) {
  PathSegment selector = PathSegment::selector(names.front(), key_in(item, names.front()).text());
  for (const std::string& name : names.subspan(1)) {
    selector.also.emplace_back(name, key_in(item, name).text());
  }
  return selector;
}

}  // namespace save

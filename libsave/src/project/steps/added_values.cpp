#include "project/steps/added_values.hpp"

#include <fmt/core.h>

#include "base/decimal.hpp"

namespace save {
namespace {

std::string key_for(const ValueKey& value, AddedValues::Closeness closeness) {
  switch (closeness) {
    case AddedValues::Closeness::SameName:
      return fmt::format("{} {}{}", value.name.size(), value.name, value.text);
    case AddedValues::Closeness::SameScope: return fmt::format("{} {}", value.scope, value.text);
    default: return value.text;
  }
}

}  // namespace

ValueKey ValueKey::of(Value value, std::size_t scope) {
  const bool is_float = value.is(Kind::Number) && !is_integer_text(value.json());
  return {is_float ? fmt::format("{}", to_double(value.json())) : value.text(),
          value.is_member() ? value.name() : "", scope};
}

const AddedValues::Place* AddedValues::take(const ValueKey& value, Closeness closeness) {
  std::optional<Index>& index = indexes_[static_cast<std::size_t>(closeness)];
  if (!index) {
    index.emplace();
    for (std::size_t i = places_.size(); i-- > 0;) {
      if (!places_[i].taken &&
          places_[i].displaced.has_value() == (closeness == Closeness::Overwriting)) {
        (*index)[key_for(places_[i].value, closeness)].push_back(i);
      }
    }
  }
  const auto found = index->find(key_for(value, closeness));
  while (found != index->end() && !found->second.empty()) {
    Place& place = places_[found->second.back()];
    found->second.pop_back();
    if (!place.taken) {
      place.taken = true;
      return &place;
    }
  }
  return nullptr;
}

}  // namespace save

#include "project/steps/added_values.hpp"

#include <fmt/core.h>

#include "base/decimal.hpp"

namespace save {
namespace {

std::string key_for(const ValueKey& value, AddedValues::Fit fit) {
  switch (fit) {
    case AddedValues::Fit::SameName:
      return fmt::format("{} {}{}", value.name.size(), value.name, value.text);
    case AddedValues::Fit::SameScope: return fmt::format("{} {}", value.scope, value.text);
    default: return value.text;
  }
}

}  // namespace

ValueKey ValueKey::of(Value value, std::size_t scope) {
  const bool is_float = value.is(Kind::Number) && !is_integer_text(value.json());
  return {is_float ? fmt::format("{}", to_double(value.json())) : value.text(),
          value.node().name_end == 0 ? "" : value.name(), scope};
}

const AddedValues::Place* AddedValues::take(const ValueKey& value, Fit fit) {
  std::optional<Index>& index = indexes_[static_cast<std::size_t>(fit)];
  if (!index) {
    index.emplace();
    for (std::size_t i = places_.size(); i-- > 0;) {
      if (!places_[i].taken && places_[i].displaced.has_value() == (fit == Fit::Overwriting)) {
        (*index)[key_for(places_[i].value, fit)].push_back(i);
      }
    }
  }
  const auto found = index->find(key_for(value, fit));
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

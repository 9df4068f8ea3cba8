// A world may have a million records, so reports count them instead of listing them.
#include <algorithm>
#include <map>
#include <tuple>

#include "formats/games/wyrd/world.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {

std::vector<TypeCount> count_types(const Document& world) {
  const Model& model = world.model();
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, TypeCount> by_type;
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const Section& section = model.sections[i];
    const std::string_view hash = section.version ? std::string_view(section.version->text()) : "";
    TypeCount& type =
        by_type.try_emplace({section.owner, section.note, hash}, TypeCount{&section}).first->second;
    ++type.count;
    type.bytes += model.payload_size(i);
  }
  std::vector<TypeCount> types;
  types.reserve(by_type.size());
  for (const auto& entry : by_type) {
    types.push_back(entry.second);
  }
  return types;
}

std::size_t count_entities(const Document& world) {
  std::vector<EntityId> entities;
  for (const Record& record : records_of(world.model())) {
    entities.push_back(record.entity);
    if (record.kind == RecordKind::Relation) {
      entities.push_back(record.target);
    }
  }
  std::ranges::sort(entities);
  return entities.size() - std::ranges::unique(entities).size();
}

}  // namespace save::wyrd

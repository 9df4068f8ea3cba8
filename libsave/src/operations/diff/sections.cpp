#include "operations/diff/sections.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "formats/games/wyrd/entities.hpp"
#include "tree/compare/summary.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

using Renaming = std::map<wyrd::EntityId, wyrd::EntityId>;

std::string renamed(const wyrd::EntityId& id, const Renaming& renaming) {
  const auto found = renaming.find(id);
  return (found == renaming.end() ? id : found->second).text();
}

// The key component, or else one called like "Game.Name", tells people which entity it is.
void label_entity(const Model& model, std::size_t index, const std::string& entity_key,
                  std::string& label) {
  const std::string& type = model.sections[index].owner;
  const std::vector<std::string> words = words_of(type);
  if (entity_key.empty() ? words.empty() || words.back() != "name" : type != entity_key) {
    return;
  }
  if (const Result<ViewPtr> payload = model.payload(index);
      payload && !(*payload)->root().member("bytes")) {
    const Value top = (*payload)->root();
    label = top.size() == 1 && (*top.begin()).is(Kind::String)
                ? shortened((*top.begin()).text(), 60)
                : summarize(top, {});
  }
}

Result<void> add_side(const Model& model, std::optional<std::size_t> SectionPair::* side,
                      const Renaming& renaming, const std::string& entity_key,
                      SectionPairs& pairs) {
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    std::string id = model.sections[i].id;
    std::string entity;
    if (const wyrd::Record* record = model.record(i)) {
      entity = renamed(record->entity, renaming);
      id.replace(0, entity.size(), entity);
      if (record->kind == wyrd::RecordKind::Relation) {
        id.replace(id.size() - entity.size(), entity.size(), renamed(record->target, renaming));
      }
      label_entity(model, i, entity_key, pairs.entity_labels[entity]);
    }
    SectionPair& pair = pairs.by_id[id];
    pair.entity = std::move(entity);
    if (std::exchange(pair.*side, i)) {
      return fail(ErrorCode::Ambiguous, "{}: two sections have the id {}", model.name(),
                  model.sections[i].id);
    }
  }
  return {};
}

}  // namespace

Result<SectionPairs> pair_sections(const Model& a, const Model& b, const std::string& entity_key) {
  SectionPairs pairs;
  const EntityMatch match =
      a.world && b.world ? match_entities(a, b, entity_key) : EntityMatch{.same_run = true};
  if (!match.same_run) {
    const std::size_t by_content = match.first_to_second.size() - match.by_key;
    pairs.findings.push_back(
        {"entities-matched",
         Severity::Info,
         {},
         {},
         "the saves share no entity id, as after a load; entities were matched " +
             (entity_key.empty() ? fmt::format("by content ({})", by_content)
                                 : fmt::format("by {} ({}) and by content ({})", entity_key,
                                               match.by_key, by_content))});
    if (entity_key.empty()) {
      pairs.findings.back().hints = {{Remedy::NameEntityKey}};
    }
  }
  SAVE_CHECK(add_side(a, &SectionPair::a, match.first_to_second, entity_key, pairs));
  SAVE_CHECK(add_side(b, &SectionPair::b, {}, entity_key, pairs));
  return pairs;
}

}  // namespace save

#include "formats/games/wyrd/identity.hpp"

#include <fmt/core.h>

#include <optional>
#include <vector>

#include "base/utf8.hpp"
#include "formats/games/wyrd/entities.hpp"
#include "formats/games/wyrd/world.hpp"
#include "tree/compare/summary.hpp"
#include "tree/compare/words.hpp"

namespace save::wyrd {
namespace {

std::string later_id(const EntityId& id, const EntityRenaming& renaming) {
  const auto found = renaming.later_ids.find(id.text());
  return found == renaming.later_ids.end() ? id.text() : found->second;
}

// An entity is labelled by its key component, or else by one with a name like "Game.Name".
std::optional<std::string> label_in(const Model& world, std::size_t section,
                                    const std::string& key) {
  const std::string& type = world.sections[section].owner;
  const std::vector<std::string> words = words_of(type);
  if (key.empty() ? words.empty() || words.back() != "name" : type != key) {
    return std::nullopt;
  }
  const Result<ViewPtr> payload = world.payload(section);
  if (!payload || (*payload)->root().member("bytes")) {
    return std::nullopt;
  }
  const Value top = (*payload)->root();
  return top.size() == 1 && (*top.begin()).is(Kind::String) ? shortened((*top.begin()).text(), 60)
                                                            : summarize(top, {});
}

}  // namespace

EntityRenaming rename_entities(std::span<const Record> earlier, std::span<const Record> later,
                               const std::string& key) {
  const EntityMatch match = match_entities(earlier, later, key);
  EntityRenaming renaming;
  if (match.same_run) {
    return renaming;
  }
  for (const auto& [first, second] : match.first_to_second) {
    renaming.later_ids.emplace(first.text(), second.text());
  }
  const std::size_t by_content = match.first_to_second.size() - match.by_key;
  renaming.findings.push_back(
      {.code = "entities-matched",
       .severity = Severity::Info,
       .message = "the saves share no entity id, as after a load; entities were matched " +
                  (key.empty() ? fmt::format("by content ({})", by_content)
                               : fmt::format("by {} ({}) and by content ({})", key, match.by_key,
                                             by_content))});
  if (key.empty()) {
    renaming.findings.back().hints = {{Remedy::NameEntityKey}};
  }
  return renaming;
}

SectionIdentity identity_of_record(const Model& world, std::size_t section,
                                   const EntityRenaming& renaming, const std::string& key) {
  const Record& record = records_of(world)[section];
  const std::string entity = later_id(record.entity, renaming);
  const std::string target =
      record.kind == RecordKind::Relation ? '/' + later_id(record.target, renaming) : "";
  return {entity + '/' + std::string(record.type) + target, entity, label_in(world, section, key)};
}

}  // namespace save::wyrd

#include "formats/games/wyrd/identity.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/interner.hpp"
#include "base/utf8.hpp"
#include "formats/games/wyrd/entities.hpp"
#include "formats/games/wyrd/merge.hpp"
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
bool labels_entity(std::string_view type, const std::string& key) {
  if (!key.empty()) {
    return type == key;
  }
  const std::vector<std::string> words = words_of(type);
  return !words.empty() && words.back() == "name";
}

std::optional<std::string> label_in(const Model& world, std::size_t section,
                                    const std::string& key) {
  if (!labels_entity(records_of(world)[section].type, key)) {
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

void find_idle_records(std::span<const Record> earlier, std::span<const Record> later,
                       const EntityMatch& match, const std::string& key, EntityRenaming& out) {
  const auto renamed = [&](const EntityId& id) {
    const auto found = match.first_to_second.find(id);
    return found == match.first_to_second.end() ? id : found->second;
  };
  Interner<KeyOf, Hash> places(later.size());
  for (const Record& record : later) {
    places.add({&record});
  }
  out.is_idle_earlier.resize(earlier.size());
  out.is_idle_later.resize(later.size());
  std::unordered_set<EntityId, Hash> changed;
  std::map<std::string_view, bool> is_label;
  std::vector<std::pair<std::size_t, std::size_t>> labels;
  for (std::size_t i = 0, next = 0; i < earlier.size(); ++i) {
    Record record = earlier[i];
    record.entity = renamed(record.entity);
    record.target = record.kind == RecordKind::Relation ? renamed(record.target) : record.target;
    // Most records keep their order, and then need no search.
    const std::optional<std::size_t> j =
        next < later.size() && Key(later[next]) == Key(record) ? next : places.find({&record});
    next = j ? *j + 1 : next;
    if (!j || later[*j] != record) {
      changed.insert(record.entity);
      continue;
    }
    out.is_idle_earlier[i] = out.is_idle_later[*j] = true;
    const auto [known, is_new] = is_label.try_emplace(record.type);
    if (known->second = is_new ? labels_entity(record.type, key) : known->second; known->second) {
      labels.emplace_back(i, *j);
    }
  }
  for (std::size_t j = 0; j < later.size(); ++j) {
    if (!out.is_idle_later[j]) {
      changed.insert(later[j].entity);
    }
  }
  // The diff must still see the labels of changed entities. It also sees the first label, which
  // shows that the saves have the key component.
  for (const auto& [i, j] : labels) {
    if (i == labels.front().first || changed.contains(later[j].entity)) {
      out.is_idle_earlier[i] = out.is_idle_later[j] = false;
    }
  }
}

}  // namespace

EntityRenaming rename_entities(std::span<const Record> earlier, std::span<const Record> later,
                               const std::string& key) {
  const EntityMatch match = match_entities(earlier, later, key);
  EntityRenaming renaming;
  find_idle_records(earlier, later, match, key, renaming);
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

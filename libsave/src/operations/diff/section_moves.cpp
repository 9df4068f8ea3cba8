#include "operations/diff/section_moves.hpp"

#include <unordered_map>

namespace save {

void note_moves_between_sections(SaveDiffReport& report) {
  struct Place {
    const SaveDiffEntry* entry;
    Change* change;
  };
  const auto items = [&](SaveDiffOperation operation, const auto& visit) {
    for (SaveDiffEntry& entry : report.entries) {
      for (Change& change : entry.changes) {
        const auto& value = change.old_value ? change.old_value : change.new_value;
        if (change.operation == operation && change.pattern.ends_with("[*]") &&
            value->starts_with('{') && *value != "{}") {
          visit(*value, Place{&entry, &change});
        }
      }
    }
  };
  const auto name = [](const Place& place) {
    return place.entry->section.value_or("root") + ' ' + place.change->path;
  };
  std::unordered_map<std::string_view, Place> removed;
  items(SaveDiffOperation::Removed,
        [&](std::string_view value, Place place) { removed.emplace(value, place); });
  items(SaveDiffOperation::Added, [&](std::string_view value, Place place) {
    const auto from = removed.find(value);
    if (from != removed.end() && from->second.entry != place.entry) {
      from->second.change->summary = "moved to " + name(place);
      place.change->summary = "moved from " + name(from->second);
      removed.erase(from);
    }
  });
}

}  // namespace save

#include "formats/games/cocoflow/records.hpp"

#include <array>

#include "base/strings.hpp"

namespace save::cocoflow {
namespace {

struct Enum {
  std::string_view field;
  std::array<std::string_view, 7> names;
};

constexpr std::array<Enum, 4> kEnums{{
    {"lifecyclestate",
     {"Uninitialized", "Spawning", "Active", "Disabled", "Consumed", "Despawning", "Destroyed"}},
    {"containertype", {"ItemStorage", "QuestBook", "EventLog", "FactSet"}},
    {"entrytype", {"Item", "QuestProgress", "EventState", "Fact"}},
    {"status", {"Inactive", "Active", "Completed", "Failed"}},
}};

}  // namespace

Value field(Value object, std::string_view name) {
  Value found;
  if (object.is(Kind::Object)) {
    for (const Value member : object) {
      if (member.name().size() == name.size() && lowercase(member.name()) == lowercase(name)) {
        found = member;
      }
    }
  }
  return found;
}

std::string text_of(Value value) {
  return value.is(Kind::String) || value.is(Kind::Number) ? value.text() : "";
}

bool is_absent(Value value) {
  return !value || value.is(Kind::Null);
}

Value context_records(Value root) {
  return field(field(root, "contextSection"), "records");
}

bool has_typed_containers(Value root) {
  return static_cast<bool>(field(root, "containerSection").member("formatVersion"));
}

Value container_records(Value root) {
  const Value section = field(root, "containerSection");
  return has_typed_containers(root) ? section.member("records") : field(section, "records");
}

std::string context_id(Value record) {
  const std::string id = text_of(field(record, "stableEntityId"));
  return id.empty() ? "" : "context/" + id;
}

std::string container_id(Value record, bool typed) {
  if (!typed) {
    const std::string id = text_of(field(record, "containerId"));
    return id.empty() ? "" : "container/" + id;
  }
  const std::string type = text_of(record.member("typeId"));
  const std::string id = text_of(record.member("id"));
  return type.empty() || trimmed(id).empty() ? "" : "container/" + type + '/' + id;
}

std::string_view enum_name(std::string_view field_name, Value value) {
  const std::string text = lowercase(text_of(value));
  for (const Enum& known : kEnums) {
    for (std::size_t i = 0; known.field == lowercase(field_name) && i < known.names.size(); ++i) {
      if (text == std::to_string(i) || text == lowercase(known.names[i])) {
        return known.names[i];
      }
    }
  }
  return {};
}

}  // namespace save::cocoflow

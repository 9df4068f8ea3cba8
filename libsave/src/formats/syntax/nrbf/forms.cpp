#include "formats/syntax/nrbf/forms.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <optional>
#include <unordered_set>

#include "base/binary.hpp"
#include "base/escape.hpp"

namespace save::nrbf {
namespace {

using Names = std::initializer_list<std::string_view>;

bool has_members(const Class& type, Names names) {
  return std::ranges::equal(type.members, names, {}, &Member::name);
}

bool is_enum(const Graph& graph, const Record& record) {
  return record.tag == Tag::Object && has_members(graph.classes[record.type], {"value__"}) &&
         record.slots[0].primitive != Type::None;
}

// All empty lists of a type share one array. Any other array must be the collection's own.
bool is_own_vector(const Graph& graph, const Slot& slot) {
  const Record& array = graph.records[slot.record];
  return slot.record != 0 && array.is_vector() && (array.uses == 1 || array.length() == 0);
}

std::optional<Contents> as_list(const Graph& graph, const Record& list) {
  if (!has_members(graph.classes[list.type], {"_items", "_size", "_version"}) ||
      !is_own_vector(graph, list.slots[0]) || list.slots[kListSize].primitive != Type::Int32 ||
      list.slots[2].primitive != Type::Int32) {
    return std::nullopt;
  }
  const Contents found{Form::List, list.slots[0].record,
                       ByteReader(list.slots[kListSize].data).u32()};
  return found.count <= graph.records[found.holder].length() ? std::optional(found) : std::nullopt;
}

// .NET reads the elements if and only if the capacity is not 0.
std::optional<Contents> as_hashed(const Graph& graph, const Record& table, Form form,
                                  std::string_view capacity, std::string_view elements) {
  const Class& type = graph.classes[table.type];
  const bool has_elements = has_members(type, {"Version", "Comparer", capacity, elements});
  if (!has_elements && !has_members(type, {"Version", "Comparer", capacity})) {
    return std::nullopt;
  }
  const Record& comparer = graph.records[table.slots[kComparer].record];
  if (table.slots[0].primitive != Type::Int32 || table.slots[kCapacity].primitive != Type::Int32 ||
      comparer.tag != Tag::Object || !comparer.slots.empty()) {
    return std::nullopt;
  }
  const std::int32_t room = ByteReader(table.slots[kCapacity].data).i32();
  if (!has_elements) {
    return room == 0 ? std::optional(Contents{form}) : std::nullopt;
  }
  const Index array = table.slots[kElements].record;
  return room > 0 && is_own_vector(graph, table.slots[kElements]) &&
                 !graph.records[array].is_bytes()
             ? std::optional(Contents{form, array, graph.records[array].length()})
             : std::nullopt;
}

// Whether the keys can be names: they are of one simple type, and all differ.
bool has_simple_keys(const Graph& graph, const Contents& dictionary) {
  constexpr std::size_t kLongestKey = 4096;
  std::unordered_set<std::string> names;
  std::optional<std::pair<Type, Tag>> common;
  for (const Slot& slot : slots_of(graph, dictionary)) {
    const Record& pair = graph.records[slot.record];
    if (pair.tag != Tag::Object || pair.uses != 1 ||
        !has_members(graph.classes[pair.type], {"key", "value"}) || pair.slots[0].is_null()) {
      return false;
    }
    const Slot& key = pair.slots[0];
    const Record& held = graph.records[key.record];
    const std::pair type(key.primitive, held.tag);
    if ((key.record != 0 && held.tag != Tag::String && !is_enum(graph, held)) ||
        held.data.size() > kLongestKey || type != common.value_or(type) ||
        !names.insert(key_name(graph, key)).second) {
      return false;
    }
    common = type;
  }
  return true;
}

std::optional<Contents> as_collection(const Graph& graph, const Record& record) {
  const std::string_view name = graph.classes[record.type].name;
  if (name.starts_with("System.Collections.Generic.List`1[") ||
      name == "System.Collections.ArrayList") {
    return as_list(graph, record);
  }
  if (name.starts_with("System.Collections.Generic.HashSet`1[")) {
    return as_hashed(graph, record, Form::Set, "Capacity", "Elements");
  }
  if (name.starts_with("System.Collections.Generic.Dictionary`2[") &&
      !name.starts_with("System.Collections.Generic.Dictionary`2[[System.Object,")) {
    const auto found = as_hashed(graph, record, Form::Dictionary, "HashSize", "KeyValuePairs");
    return found && has_simple_keys(graph, *found) ? found : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Contents contents_of(const Graph& graph, Index index) {
  const Record& record = graph.records[index];
  if (record.tag == Tag::String) {
    return {Form::String};
  }
  if (record.is_array()) {
    return {record.is_vector() ? Form::Array : Form::Grid, index, record.length()};
  }
  return as_collection(graph, record)
      .value_or(
          Contents{is_enum(graph, record) ? Form::Enum : Form::Object, index, record.length()});
}

std::span<const Slot> slots_of(const Graph& graph, const Contents& contents) {
  const std::span<const Slot> all = graph.records[contents.holder].slots;
  return all.first(std::min(contents.count, all.size()));
}

std::string key_name(const Graph& graph, const Slot& key) {
  const Record& held = graph.records[key.record];
  if (held.tag == Tag::String) {
    return escaped_name(held.data);
  }
  const Slot& value = key.record == 0 ? key : held.slots[0];
  const std::string json = primitive_json(value.primitive, value.data);
  return json.starts_with('"') ? escaped_name(unescape(json.substr(1, json.size() - 2))) : json;
}

std::string escaped_name(std::string_view name) {
  return std::string(name.starts_with('$') ? "$" : "").append(name);
}

std::string_view bare_name(std::string_view stored) {
  constexpr std::string_view kBacking = ">k__BackingField";
  const std::string_view own = stored.substr(stored.rfind('+') + 1);
  return own.starts_with('<') && own.ends_with(kBacking)
             ? own.substr(1, own.size() - 1 - kBacking.size())
             : own;
}

std::vector<std::string> shown_names(const Class& type) {
  std::map<std::string_view, std::size_t> counts;
  for (const Member& member : type.members) {
    ++counts[bare_name(member.name)];
  }
  std::vector<std::string> names;
  names.reserve(type.members.size());
  for (const Member& member : type.members) {
    const std::string_view bare = bare_name(member.name);
    names.push_back(escaped_name(counts[bare] == 1 ? bare : member.name));
  }
  return names;
}

std::string short_name(std::string_view name) {
  std::string out;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t library = name.find(", ", at);
    out += name.substr(at, library - at);
    at = name.find(']', library);
  }
  return out;
}

std::string type_name(const Declared& declared) {
  switch (declared.holds) {
    case Holds::Primitive: return std::string(name_of(declared.primitive));
    case Holds::String: return "string";
    case Holds::Object: return "object";
    case Holds::ObjectArray: return "object[]";
    case Holds::StringArray: return "string[]";
    case Holds::PrimitiveArray: return std::string(name_of(declared.primitive)) + "[]";
    default: return short_name(declared.name);
  }
}

std::string type_name(const Graph& graph, const Record& record) {
  if (record.is_array()) {
    const std::size_t rank = record.is_vector() ? 1 : ByteReader(record.bounds).u32();
    return type_name(record.item) + '[' + std::string(rank - 1, ',') + ']';
  }
  return record.tag == Tag::String ? "string" : short_name(graph.classes[record.type].name);
}

Declared type_argument(std::string_view name, std::size_t index) {
  std::string_view found;
  std::size_t depth = 0;
  std::size_t seen = 0;
  for (std::size_t at = 0, begin = 0; at < name.size() && found.empty(); ++at) {
    if (name[at] == '[' && ++depth == 2) {
      begin = at + 1;
      ++seen;
    } else if (depth == 2 && seen == index + 1 && (name[at] == ',' || name[at] == ']')) {
      found = name.substr(begin, at - begin);
    } else if (name[at] == ']') {
      --depth;
    }
  }
  const bool is_array = found.ends_with("[]");
  const std::string_view item = found.substr(0, found.size() - (is_array ? 2 : 0));
  if (const Type type = primitive_named(item); type != Type::None && item.starts_with("System.")) {
    return {is_array ? Holds::PrimitiveArray : Holds::Primitive, type};
  }
  if (item == "System.String") {
    return {is_array ? Holds::StringArray : Holds::String};
  }
  if (item == "System.Object" || item.empty()) {
    return {is_array ? Holds::ObjectArray : Holds::Object};
  }
  return {.holds = Holds::Class, .name = found};
}

}  // namespace save::nrbf

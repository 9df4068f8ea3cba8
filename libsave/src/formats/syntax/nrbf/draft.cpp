#include "formats/syntax/nrbf/draft.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "base/binary.hpp"
#include "base/error.hpp"

namespace save::nrbf {
namespace {

// Joins consecutive nulls of a one-dimensional array into runs, as .NET does.
void regroup_nulls(std::vector<Slot>& slots, const Record& array) {
  if (std::ranges::equal(slots, array.slots, [](const Slot& a, const Slot& b) {
        return a.is_null() == b.is_null() && a.null_tag == b.null_tag;
      })) {
    return;
  }
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const bool continues =
        array.is_vector() && i > 0 && slots[i].is_null() && slots[i - 1].is_null();
    slots[i].null_tag = continues ? Tag::Header : Tag::Null;
  }
}

}  // namespace

Draft::Draft(const Picture& start, std::span<const PicturePtr> earlier)
    : old(start), graph(start.graph) {
  const auto note_ids = [&](const Graph& each) {
    for (const Record& record : each.records) {
      const bool is_new = record.tag == Tag::String && record.id >= kFirstNewString;
      std::int64_t& last = is_new ? last_string_id_ : last_id_;
      last = std::max(last, std::abs(std::int64_t{record.id}));  // .NET ignores the sign.
    }
  };
  note_ids(graph);
  for (const PicturePtr& picture : earlier) {
    note_ids(picture->graph);
  }
  last_string_id_ = std::max(last_string_id_, last_id_);
}

Index Draft::add(Record record) {
  record.id = static_cast<std::int32_t>(record.tag == Tag::String ? ++last_string_id_ : ++last_id_);
  record.uses = 1;
  record.libraries = 0;
  graph.records.push_back(std::move(record));
  return static_cast<Index>(graph.records.size() - 1);
}

Index Draft::add_empty(Index model) {
  const auto without_items = [&](Index index) {
    const Record& array = old.graph.records[index];
    return add(
        {.tag = array.tag, .layout = array.layout, .stream = array.stream, .item = array.item});
  };
  const Contents& contents = old.contents[model];
  if (contents.form == Form::Array) {
    return without_items(model);
  }
  Record collection = old.graph.records[model];
  if (contents.holder != 0) {
    collection.slots[contents.form == Form::List ? 0 : kElements] = {
        .record = without_items(contents.holder)};
  }
  if (contents.form == Form::List) {
    collection.slots[kListSize] = integer(0);
  }
  return add(std::move(collection));
}

Index Draft::find(std::uint64_t identity) {
  if (identities_.empty()) {
    for (Index i = 1; i < old.graph.records.size(); ++i) {
      identities_.emplace(identity_of(old.graph.records[i]), i);
    }
  }
  const auto found = identities_.find(identity);
  return found == identities_.end() ? 0 : found->second;
}

Slot Draft::import(const Picture& from, const Slot& slot) {
  std::map<Index, Index> copies{{0, 0}};
  std::vector<Index> open;
  const auto copy_of = [&](Index index) {
    const auto [copy, is_new] = copies.try_emplace(index);
    if (!is_new) {
      return copy->second;
    }
    const Record& record = from.graph.records[index];
    copy->second = from.is_shared[index] ? find(identity_of(record)) : 0;
    if (copy->second == 0) {
      copy->second = add(record);
      open.push_back(copy->second);
      Record& added = graph.records.back();
      added.type = record.tag == Tag::Object ? class_like(from.graph.classes[record.type]) : 0;
      added.uses = record.uses;
      if (from.is_shared[index]) {
        added.id = record.id;
        identities_[identity_of(record)] = copy->second;
      }
    }
    return copy->second;
  };
  const Slot top{.primitive = slot.primitive, .record = copy_of(slot.record), .data = slot.data};
  while (!open.empty()) {
    Record& record = graph.records[open.back()];
    open.pop_back();
    for (Slot& inner : record.slots) {
      inner.record = copy_of(inner.record);
    }
  }
  return top;
}

Index Draft::class_like(Class type) {
  if (classes_.empty()) {
    for (Index i = 0; i < graph.classes.size(); ++i) {
      classes_.try_emplace({graph.classes[i].stream, definition_of(graph, graph.classes[i])}, i);
    }
  }
  const auto [found, is_new] = classes_.try_emplace({type.stream, definition_of(graph, type)},
                                                    static_cast<Index>(graph.classes.size()));
  if (is_new) {
    graph.classes.push_back(std::move(type));
  }
  return found->second;
}

Declared Draft::declared_for(const Slot& slot) const {
  if (slot.primitive != Type::None) {
    return {Holds::Primitive, slot.primitive};
  }
  return {graph.records[slot.record].tag == Tag::String ? Holds::String : Holds::Object};
}

void Draft::set_members(Index object, Class type, std::vector<Slot> slots) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Declared& declared = type.members[i].declared;
    if (declared.holds == Holds::Primitive ||
        (declared.holds == Holds::String && !slots[i].is_null())) {
      declared = declared_for(slots[i]);
    }
  }
  Record& record = graph.records[object];
  record.slots = std::move(slots);
  if (definition_of(graph, type) != definition_of(graph, graph.classes[record.type]) ||
      type.stream != graph.classes[record.type].stream) {
    record.type = class_like(std::move(type));
  }
}

Index Draft::own(Index array) {
  const Record& record = graph.records[array];
  return record.uses > 1 && record.length() == 0 ? add(record) : array;
}

Slot Draft::integer(std::size_t number) {
  std::string data;
  append_number(data, number, 4);
  return {.primitive = Type::Int32, .data = keep(std::move(data))};
}

Index Draft::set_items(Index collection, Form form, std::vector<Slot> items, Record elements) {
  Record& record = graph.records[collection];
  if (!record.is_array() && form != Form::List && record.slots.size() == kElements) {
    if (items.empty()) {
      return collection;
    }
    Class type = graph.classes[record.type];
    Declared member = elements.item;
    if (member.name.empty()) {
      member.holds = member.holds == Holds::String ? Holds::StringArray : Holds::PrimitiveArray;
    } else {
      member.name = keep(std::string(member.name) + "[]");
    }
    type.members.push_back({form == Form::Set ? "Elements" : "KeyValuePairs", member});
    std::vector<Slot> slots = record.slots;
    slots[kCapacity] = integer(3);  // The table grows as it is loaded.
    slots.push_back({.record = add(std::move(elements))});
    set_members(collection, std::move(type), std::move(slots));
  }
  Index& place =
      record.is_array() ? collection : record.slots[form == Form::List ? 0 : kElements].record;
  place = own(place);
  Record& array = graph.records[place];
  if (form == Form::List) {
    const std::size_t size = ByteReader(record.slots[kListSize].data).u32();
    record.slots[kListSize].data = integer(items.size()).data;
    const auto spare = std::span(array.slots).subspan(size);
    items.insert(items.end(), spare.begin(), spare.end());
  }
  regroup_nulls(items, array);
  array.slots = std::move(items);
  return collection;
}

Index Draft::set_bytes(Index collection, Form form, const std::string& bytes) {
  Record& record = graph.records[collection];
  Index& place = form == Form::List ? record.slots[0].record : collection;
  place = own(place);
  Record& array = graph.records[place];
  std::string_view spare;
  if (form == Form::List) {
    spare = array.data.substr(ByteReader(record.slots[kListSize].data).u32());
    record.slots[kListSize].data = integer(bytes.size()).data;
  }
  array.data = keep(bytes + std::string(spare));
  return collection;
}

Result<std::string> Draft::write() const {
  const bool has_new_records = graph.records.size() > old.graph.records.size();
  if (has_new_records &&
      (last_id_ >= kFirstNewString || last_string_id_ > std::numeric_limits<std::int32_t>::max())) {
    return fail(ErrorCode::Refused, "its ids are so high that none is left for a new record");
  }
  return write_graph(graph);
}

}  // namespace save::nrbf

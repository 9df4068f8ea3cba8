#include "formats/syntax/nrbf/maker.hpp"

#include <algorithm>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/value/stored_types.hpp"

namespace save::nrbf {
namespace {

constexpr std::string_view kNullable = "System.Nullable`1[";

// A Nullable is declared as itself if its first value was null, and else as the value's class.
Declared without_nullable(const Declared& declared) {
  if (declared.holds == Holds::SystemClass && primitive_named(declared.name) != Type::None) {
    return {Holds::Primitive, primitive_named(declared.name)};
  }
  return declared.name.starts_with(kNullable) ? type_argument(declared.name, 0) : declared;
}

bool is_open(const Place& place) {
  return place.like.is_null() && place.declared.holds == Holds::Object;
}

}  // namespace

Index Maker::example(Index stream, const std::string& type) {
  if (examples_.empty()) {
    std::vector<bool> is_known(old_.graph.classes.size());
    for (Index i = 1; i < old_.graph.records.size(); ++i) {
      const Record& record = old_.graph.records[i];
      if (record.is_array() || (record.tag == Tag::Object && !is_known[record.type])) {
        examples_.try_emplace({record.stream, type_name(old_.graph, record)}, i);
      }
      if (record.tag == Tag::Object) {
        is_known[record.type] = true;
      }
    }
  }
  const auto found = examples_.find({stream, type});
  return found == examples_.end() ? 0 : found->second;
}

Index Maker::model_for(const Place& place) {
  const Declared declared = without_nullable(place.declared);
  return !place.like.is_null() || declared.name.empty()
             ? place.like.record
             : example(place.stream, type_name(declared));
}

std::string Maker::type_of(const Place& place) const {
  return place.like.record != 0 ? type_name(old_.graph, old_.graph.records[place.like.record])
         : place.like.is_null() ? type_name(without_nullable(place.declared))
                                : std::string(name_of(place.like.primitive));
}

bool Maker::admits(const Place& place, const Picture& from, const Slot& slot) {
  const Record& record = from.graph.records[slot.record];
  if (slot.record == 0 || record.stream != place.stream) {
    return slot.record == 0 && is_open(place);
  }
  const Form form = from.contents[slot.record].form;
  if (is_open(place) || (form != Form::String && type_name(from.graph, record) == type_of(place))) {
    return true;
  }
  // A stream does not say which class derives from which. A struct derives from none.
  if (form != Form::Object || place.like.primitive != Type::None) {
    return false;
  }
  if (const Index model = model_for(place); model != 0) {
    return old_.contents[model].form == Form::Object &&
           (place.declared.holds == Holds::Object ||
            (!record.is_inline && !old_.graph.records[model].is_inline));
  }
  const std::string_view wanted = without_nullable(place.declared).name;
  return !wanted.empty() && !wanted.starts_with("System.Collections.") && !wanted.ends_with("[]");
}

Result<Slot> Maker::reference(std::string_view id, const Place& place) {
  const auto identity = parse_integer<std::uint64_t>(id);
  const Index target = identity ? draft_.find(*identity) : 0;
  if (target >= old_.is_shared.size() || !old_.is_shared[target]) {
    return fail(ErrorCode::Refused, "no object has the $id {}", shortened(id, 60));
  }
  if (!admits(place, old_, {.record = target})) {
    return fail(ErrorCode::Refused,
                "it is stored as {}, which cannot hold the object with the $id {}", type_of(place),
                id);
  }
  return Slot{.record = target};
}

Result<Slot> Maker::null(Value json, const Place& place) {
  const Index model = model_for(place);
  const bool is_struct = model != 0 && old_.graph.records[model].tag == Tag::Object &&
                         old_.graph.records[model].is_inline;
  if (place.declared.holds == Holds::Primitive ||
      (is_struct && place.declared.holds != Holds::Object &&
       !place.declared.name.starts_with(kNullable))) {
    return cannot_hold(type_of(place), json);
  }
  return Slot{};
}

Result<Slot> Maker::primitive(Type type, Value json) {
  SAVE_TRY(data, primitive_data(type, json));
  return Slot{.primitive = type, .data = draft_.keep(std::move(data))};
}

Result<Slot> Maker::string(Value json, const Place& place) {
  if (!json.is(Kind::String) || !is_utf8(json.text())) {
    return cannot_hold("string", json);
  }
  const std::string_view text = draft_.keep(json.text());
  Record& now = draft_.graph.records[place.like.record];
  if (!place.is_own || place.like.record == 0 || now.uses > 1) {
    return Slot{.record = draft_.add(
                    {.tag = Tag::String, .is_inline = true, .stream = place.stream, .data = text})};
  }
  for (Index i = 1; may_share_ && now.id >= kFirstNewString && i < old_.contents.size(); ++i) {
    const Record& other = old_.graph.records[i];
    if (other.tag == Tag::String && other.stream == place.stream && other.data == text) {
      return Slot{.record = i};
    }
  }
  now.data = text;
  return Slot{.record = place.like.record};
}

Result<Slot> Maker::stated(Value json, const Place& place) {
  const std::string name = json.member("$type").text();
  const Value value = json.member("$value");
  Place wanted{place.stream, {Holds::Primitive, primitive_named(name)}};
  if (wanted.declared.primitive == Type::None) {
    wanted.declared = name == "string" ? Declared{Holds::String}
                                       : type_argument(draft_.keep("[[" + name + "]]"), 0);
  }
  if (const Type item = primitive_named(std::string_view(name).substr(0, name.size() - 2));
      name.ends_with("[]") && (item != Type::None || name == "string[]")) {
    wanted.declared = {item == Type::None ? Holds::StringArray : Holds::PrimitiveArray, item};
  }
  if (!place.is_member && place.declared.holds != Holds::Object &&
      type_of(wanted) != type_of(place)) {
    return cannot_hold(type_of(place), json);
  }
  return make(value, wanted);
}

Result<Slot> Maker::make(Value json, const Place& place) {
  if (json.is(Kind::Null)) {
    return null(json, place);
  }
  const Value type = json.member("$type");
  if (stated_value(json)) {
    return stated(json, place);
  }
  if (json.member("$ref") && json.size() == 1) {
    return reference(json.member("$ref").text(), place);
  }
  Index model = model_for(place);
  if (type && (model == 0 || type.text() != type_name(old_.graph, old_.graph.records[model]))) {
    model = example(place.stream, type.text());
    if (model == 0) {
      return fail(ErrorCode::Refused,
                  "the save has no object of the class {} to copy the layout from",
                  shortened(type.json(), 200));
    }
    if (!admits(place, old_, {.record = model})) {
      return cannot_hold(type_of(place), json);
    }
  }
  if (model != 0) {
    return modelled(json, place, model);
  }
  const Declared declared =
      place.like.is_null() ? without_nullable(place.declared) : draft_.declared_for(place.like);
  switch (declared.holds) {
    case Holds::Primitive: return primitive(declared.primitive, json);
    case Holds::String: return string(json, place);
    case Holds::Object:
      if (json.is_container()) {
        return fail(ErrorCode::Refused,
                    R"(the type of {} is not known; state it with "$type", as in )"
                    R"({{"$type":"int[]","$value":[1,2]}} or {{"$type":"Item","count":1}})",
                    shortened(json.json(), 60));
      }
      return json.is(Kind::String) ? string(json, place) : primitive(inferred_type(json), json);
    case Holds::SystemClass:
    case Holds::Class:
      return fail(ErrorCode::Refused,
                  "the save has no value of the type {} to copy the layout from",
                  shortened(type_name(declared), 200));
    default: break;
  }
  const Record array =
      declared.holds == Holds::PrimitiveArray
          ? Record{.tag = Tag::PrimitiveArray, .item = {Holds::Primitive, declared.primitive}}
      : declared.holds == Holds::StringArray
          ? Record{.tag = Tag::StringArray, .item = {Holds::String}}
          : Record{.tag = Tag::ObjectArray};
  const Index added = draft_.add(array);
  draft_.graph.records[added].stream = place.stream;
  return sequence(json, added, Form::Array, {place.stream, array.item}, 0);
}

Result<Slot> Maker::modelled(Value json, const Place& place, Index model) {
  const Record& record = old_.graph.records[model];
  const Form form = old_.contents[model].form;
  if (form == Form::String) {
    return string(json, place);
  }
  if (form == Form::Enum) {
    SAVE_TRY(number, primitive(record.slots[0].primitive, json));
    const bool is_own = place.is_own && model == place.like.record && record.uses == 1;
    const Index index = is_own ? model : draft_.add(record);
    draft_.graph.records[index].slots[0].data = number.data;
    return Slot{.record = index};
  }
  if (form == Form::Grid) {
    return cannot_hold(type_name(old_.graph, record), json, "; change its items one by one");
  }
  if (form == Form::Object || form == Form::Dictionary) {
    if (!json.is(Kind::Object)) {
      return cannot_hold(type_name(old_.graph, record), json);
    }
    return form == Form::Object ? object(json, model) : dictionary(json, model);
  }
  // A byte array is a single value in the tree, so its record is changed in place.
  const bool is_own = place.is_own && old_.graph.records[old_.contents[model].holder].is_bytes() &&
                      model == place.like.record && !old_.is_shared[model];
  return sequence(json, is_own ? model : draft_.add_empty(model), form, item_place(model), model);
}

Result<Slot> Maker::sequence(Value json, Index collection, Form form, const Place& item,
                             Index model) {
  const Index holder = model == 0 ? collection : old_.contents[model].holder;
  const std::string type = type_name(draft_.graph, draft_.graph.records[collection]);
  if (draft_.graph.records[holder].is_bytes()) {
    const auto bytes = json.is(Kind::String) ? from_hex(json.text()) : std::nullopt;
    if (!bytes) {
      return cannot_hold(type, json, "; write it as text in hex");
    }
    return Slot{.record = draft_.set_bytes(collection, form, *bytes)};
  }
  if (!json.is(Kind::Array)) {
    return cannot_hold(type, json);
  }
  const std::span<const Slot> olds =
      model == 0 ? std::span<const Slot>() : slots_of(old_.graph, old_.contents[model]);
  std::vector<Slot> items;
  for (const Value child : json) {
    Place place = item;
    place.like = items.size() < olds.size() ? olds[items.size()] : Slot{};
    SAVE_TRY(slot, make(child, place));
    items.push_back(slot);
  }
  SAVE_TRY(filled, model == 0 ? draft_.set_items(collection, form, std::move(items))
                              : set_items(collection, model, std::move(items)));
  return Slot{.record = filled};
}

Result<Slot> Maker::object(Value json, Index model) {
  const Record& like = old_.graph.records[model];
  const Class& known = old_.graph.classes[like.type];
  const std::vector<std::string>& names = old_.names[like.type].members;
  Class type{known.name, known.stream, known.library};
  std::vector<Slot> slots;
  for (const Value child : json) {
    if (child.name() == "$type") {
      continue;
    }
    const auto at =
        static_cast<std::size_t>(std::ranges::find(names, child.name()) - names.begin());
    const bool is_known = at < names.size();
    SAVE_TRY(added, is_known ? known.members[at] : member(known, child.name()));
    SAVE_TRY(slot, make(child, {like.stream, added.declared, is_known ? like.slots[at] : Slot{},
                                false, true}));
    const bool is_untyped = !is_known && added.declared.holds == Holds::Object;
    type.members.push_back({added.name, is_untyped ? draft_.declared_for(slot) : added.declared});
    slots.push_back(slot);
  }
  const Index index = draft_.add(like);
  draft_.set_members(index, std::move(type), std::move(slots));
  return Slot{.record = index};
}

Result<std::string_view> Maker::stored_name(std::string_view shown) {
  if (shown.starts_with('$') && !shown.starts_with("$$")) {
    return fail(ErrorCode::Refused,
                "{} is not stored as a member, and cannot be written as one; a name that starts "
                "with $ is written with two",
                shortened(shown, 60));
  }
  return draft_.keep(std::string(shown.substr(shown.starts_with('$') ? 1 : 0)));
}

Result<Member> Maker::member(const Class& type, std::string_view name) {
  SAVE_TRY(stored, stored_name(name));
  if (members_.empty()) {
    for (Index i = 0; i < old_.graph.classes.size(); ++i) {
      const Class& each = old_.graph.classes[i];
      for (std::size_t j = 0; j < each.members.size(); ++j) {
        members_[{each.name, old_.names[i].members[j]}].emplace(each.stream, &each.members[j]);
      }
    }
  }
  const auto found = members_.find({type.name, name});
  return found != members_.end() && found->second.contains(type.stream)
             ? *found->second.at(type.stream)
             : Member{stored};
}

}  // namespace save::nrbf

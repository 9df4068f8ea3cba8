// The part of the Maker that knows the items of collections, and the pairs of dictionaries.
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/nrbf/maker.hpp"
#include "tree/json/json_reader.hpp"

namespace save::nrbf {
namespace {

std::string_view class_name(const Graph& graph, Index object) {
  return graph.classes[graph.records[object].type].name;
}

}  // namespace

Place Maker::item_place(Index collection) const {
  const Contents& contents = old_.contents[collection];
  const bool is_dictionary = contents.form == Form::Dictionary;
  return {old_.graph.records[collection].stream,
          is_dictionary || (contents.holder == 0 && collection != 0)
              ? type_argument(class_name(old_.graph, collection), is_dictionary ? 1 : 0)
              : old_.graph.records[contents.holder].item};
}

std::string_view Maker::pair_class(Index dictionary) {
  const std::string_view name = class_name(old_.graph, dictionary);
  return draft_.keep(
      std::string("System.Collections.Generic.KeyValuePair`2").append(name.substr(name.find('['))));
}

Result<Slot> Maker::key(Index dictionary, std::string_view name) {
  SAVE_TRY(text, stored_name(name));
  const Place place{old_.graph.records[dictionary].stream,
                    type_argument(class_name(old_.graph, dictionary), 0)};
  const bool is_quoted = place.declared.holds == Holds::String ||
                         place.declared.primitive == Type::Char ||
                         place.declared.primitive == Type::DateTime;
  const Result<Tree> json = read_json(is_quoted ? quote(text) : std::string(text));
  if (json && !json->root().is_container() && !json->root().is(Kind::Null)) {
    if (Result<Slot> made = make(json->root(), place);
        made && key_name(draft_.graph, *made) == name) {
      return made;
    }
  }
  return fail(ErrorCode::Refused, "its keys are stored as {}, and {} cannot be made one",
              shortened(type_name(place.declared), 200), quote(shortened(name, 60)));
}

Slot Maker::pair(Index dictionary, const Slot& key, const Slot& value) {
  const Record& owner = old_.graph.records[dictionary];
  const std::span<const Slot> pairs = slots_of(old_.graph, old_.contents[dictionary]);
  const auto declared = [&](std::size_t argument) {
    const Declared type = type_argument(class_name(old_.graph, dictionary), argument);
    return type.holds == Holds::Class ? Declared{} : type;
  };
  const Index index = draft_.add({.is_inline = true, .stream = owner.stream, .type = owner.type});
  draft_.set_members(index,
                     pairs.empty() ? Class{pair_class(dictionary),
                                           owner.stream,
                                           0,
                                           {{"key", declared(0)}, {"value", declared(1)}}}
                                   : old_.graph.classes[old_.graph.records[pairs[0].record].type],
                     {key, value});
  return {.record = index};
}

Result<Slot> Maker::dictionary(Value json, Index model) {
  std::map<std::string, Slot, std::less<>> olds;
  for (const Slot& slot : slots_of(old_.graph, old_.contents[model])) {
    const Record& old = old_.graph.records[slot.record];
    olds.emplace(key_name(old_.graph, old.slots[0]), old.slots[1]);
  }
  std::vector<Slot> pairs;
  for (const Value child : json) {
    Place place = item_place(model);
    const auto old = olds.find(child.name());
    place.like = old == olds.end() ? Slot{} : old->second;
    SAVE_TRY(name, key(model, child.name()));
    SAVE_TRY(value, make(child, place));
    pairs.push_back(pair(model, name, value));
  }
  SAVE_TRY(filled, set_items(draft_.add_empty(model), model, std::move(pairs)));
  return Slot{.record = filled};
}

Result<Index> Maker::set_items(Index collection, Index model, std::vector<Slot> items) {
  const Form form = old_.contents[model].form;
  const Graph& graph = draft_.graph;
  // The game would drop a repeated item, and fail on a repeated key.
  std::set<std::tuple<Type, Index, std::string_view>> seen;
  for (const Slot& item :
       form == Form::Set || form == Form::Dictionary ? items : std::span<Slot>()) {
    const Slot& slot = form == Form::Set ? item : graph.records[item.record].slots[0];
    const Record& held = graph.records[slot.record];
    const bool is_enum = slot.record != 0 && contents_of(graph, slot.record).form == Form::Enum;
    const bool is_new = held.tag == Tag::String ? seen.emplace(Type::String, 0, held.data).second
                        : is_enum ? seen.emplace(Type::Enum, 0, held.slots[0].data).second
                                  : seen.emplace(slot.primitive, slot.record, slot.data).second;
    if (!is_new) {
      return fail(ErrorCode::Refused, "it would have the same {} twice",
                  form == Form::Set ? "item" : "key");
    }
  }
  Record elements{.tag = Tag::Array, .stream = old_.graph.records[model].stream};
  if (old_.contents[model].holder == 0 && !items.empty()) {
    elements.item = item_place(model).declared;
    if (form == Form::Dictionary) {
      elements.item = {.holds = Holds::SystemClass, .name = pair_class(model)};
    } else if (elements.item.holds == Holds::String) {
      elements.tag = Tag::StringArray;
    } else if (elements.item.holds == Holds::Primitive && elements.item.primitive != Type::Byte) {
      elements.tag = Tag::PrimitiveArray;
    } else if (const Index like = example(elements.stream, type_name(elements.item));
               elements.item.holds == Holds::Class && !old_.graph.records[like].is_array()) {
      elements.item.library = old_.graph.classes[old_.graph.records[like].type].library;
      elements.item.holds = elements.item.library == 0 ? Holds::SystemClass : Holds::Class;
    } else {
      return fail(ErrorCode::Refused, "the save does not show how a set of {} is stored",
                  shortened(type_name(elements.item), 200));
    }
  }
  return draft_.set_items(collection, form, std::move(items), std::move(elements));
}

}  // namespace save::nrbf

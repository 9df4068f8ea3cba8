#include "formats/syntax/gvas/encoder.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/syntax/gvas/singles.hpp"
#include "tree/value/stored_types.hpp"

namespace save::gvas {
namespace {

bool has_fields(Value next, Layout layout) {
  const std::span<const Field> fields = info_of(layout).fields;
  return next.is(Kind::Object) && next.size() == fields.size() &&
         std::ranges::all_of(fields, [&](const Field& field) {
           return static_cast<bool>(next.member(field.name));
         });
}

Value first_child(Value container) {
  return container.is_container() && !container.empty() ? *container.begin() : Value();
}

Error unknown_layout() {
  return fail(ErrorCode::Refused,
              "the save does not say how the items of this empty collection are stored");
}

}  // namespace

Result<std::string> Encoder::tag_for(std::string_view type) const {
  if (std::optional<std::string> tag = make_tag(type, dialect_)) {
    return std::move(*tag);
  }
  return fail(ErrorCode::Refused, R"({}; state it as in {{"$type": "{}", "$value": ...}})",
              type.empty() ? "the save does not show which type this new property has"
                           : quote(type) + " is not the whole name of a property's type",
              dialect_.has_type_trees() ? "StructProperty(Vector(/Script/CoreUObject))"
                                        : "StructProperty(Vector)");
}

Result<void> Encoder::property(const PropertyName& name, Value next, Value like) {
  const Value stated = stated_value(next);
  if (like && !stated) {
    return typed_property(name, next, tag_of(like, dialect_), like);
  }
  SAVE_TRY(bytes, tag_for(stated ? next.member("$type").text() : inferred_type(next, dialect_)));
  return typed_property(name, stated ? stated : next, tag_in(bytes, dialect_), {});
}

Result<void> Encoder::typed_property(const PropertyName& name, Value next, const Tag& tag,
                                     Value like) {
  Layout layout = like ? family_of(like) : certain_layout(tag.type, dialect_);
  const ItemLayouts layouts = is_collection(layout) ? item_layouts(tag, like) : ItemLayouts();
  if (!like && layout == Layout::Map && tag.key.layout == Layout::Tags && next.is(Kind::Array)) {
    layout = Layout::Pairs;
  } else if (!like && layout == Layout::Array && tag.item.layout == Layout::UInt8 &&
             next.is(Kind::String)) {
    layout = Layout::Bytes;
  }
  const bool is_flag = layout == Layout::Bool;
  if (is_flag && !next.is(Kind::Bool)) {
    return cannot_hold(layout, next);
  }
  const OpenTag open(out_, tag, name, is_flag ? next.json() == "true" : tag.truth, dialect_);
  const Place place{like, struct_id(tag)};
  if (is_collection(layout)) {
    SAVE_CHECK(collection(tag, name, [&] { return items(next, layout, layouts, place); }));
  } else if (!is_flag) {
    SAVE_CHECK(value(next, layout, place));
  }
  open.close();
  return {};
}

Result<void> Encoder::copied_property(const PropertyName& name, Value source, bool as_list) {
  const bool is_flag = layout_of(source) == Layout::Bool;
  const bool truth = is_flag && source.json() == "true";
  std::string made;
  if (as_list || !is_property(source)) {
    const std::string type = type_text_of(source, dialect_);
    SAVE_TRY(bytes, tag_for(as_list ? "ArrayProperty(" + type + ')' : type));
    made = std::move(bytes);
  }
  const Tag tag = made.empty() ? tag_of(source, dialect_) : tag_in(made, dialect_);
  const OpenTag open(out_, tag, name, as_list ? false : is_flag ? truth : tag.truth, dialect_);
  if (as_list) {
    SAVE_CHECK(collection(tag, name, [&]() -> Result<std::size_t> {
      out_ += is_flag ? std::string(1, truth ? '\1' : '\0') : std::string(source.stored());
      return std::size_t{1};
    }));
  } else if (!tag.inner.empty() && is_collection(layout_of(source))) {
    SAVE_CHECK(collection(tag, name, [&]() -> Result<std::size_t> {
      out_ += tag_in(tag.inner, dialect_).value;
      return source.size();
    }));
  } else if (!is_flag) {
    out_ += source.stored();
  }
  open.close();
  return {};
}

Result<void> Encoder::collection(const Tag& tag, const PropertyName& name,
                                 const std::function<Result<std::size_t>()>& items) {
  out_.append(tag.type.layout == Layout::Array ? 4 : 8, '\0');
  const std::size_t count_at = out_.size() - 4;
  std::optional<OpenTag> open;
  if (!tag.inner.empty()) {
    const Tag inner = tag_in(tag.inner, dialect_);
    const std::string_view bytes =
        inner.name_bytes == tag.name_bytes ? name.bytes : inner.name_bytes;
    open.emplace(out_, inner, PropertyName{std::string(bytes), inner.index}, false, dialect_);
  }
  SAVE_TRY(count, items());
  if (open) {
    open->close();
  }
  overwrite_u32(out_, count_at, count);
  return {};
}

ItemLayouts Encoder::item_layouts(const Tag& tag, Value like) const {
  const Value first = first_child(like);
  if (!first) {
    return {certain_layout(tag.key, dialect_), certain_layout(tag.item, dialect_)};
  }
  return layout_of(first) == Layout::Pair
             ? ItemLayouts{family_of(first.member("Key")), family_of(first.member("Value"))}
             : ItemLayouts{key_layout_of(first), family_of(first)};
}

Result<std::size_t> Encoder::items(Value next, Layout layout, ItemLayouts layouts,
                                   const Place& place) {
  if (!next.is(layout == Layout::Map ? Kind::Object : Kind::Array)) {
    return cannot_hold(layout, next);
  }
  const std::vector<Value> olds = place.like ? place.like.children() : std::vector<Value>();
  std::size_t count = 0;
  for (const Value child : next) {
    if (layout == Layout::Map) {
      SAVE_CHECK(layouts.key == Layout::None || !is_single(layouts.key)
                     ? Result<void>(unknown_layout())
                     : append_key(out_, child.name(), layouts.key));
    }
    const Value like = olds.empty() ? Value() : olds[std::min(count, olds.size() - 1)];
    SAVE_CHECK(item(child, layout, layouts, {like, place.id}));
    ++count;
  }
  return count;
}

Result<void> Encoder::item(Value next, Layout collection, ItemLayouts layouts, const Place& place) {
  if (collection != Layout::Pairs) {
    return value(next, layouts.item, place);
  }
  if (!next.member("Key") || !next.member("Value") || next.size() != 2) {
    return cannot_hold(Layout::Pair, next);
  }
  SAVE_CHECK(value(next.member("Key"), layouts.key, {place.like.member("Key"), place.id}));
  return value(next.member("Value"), layouts.item, {place.like.member("Value"), place.id});
}

Result<void> Encoder::tags(Value next, const Place& place) {
  if (!next.is(Kind::Object)) {
    return cannot_hold(Layout::Tags, next);
  }
  for (const Value member : next) {
    Value like = place.like.member(member.name());
    like = like ? like : precedents_.find(place.id, member.name());
    SAVE_TRY(name, like ? PropertyName::of(tag_of(like, dialect_))
                        : precedents_.stored_name(member.name(), place.id, place.like, {}));
    if (const Result<void> written = property(name, member, like); !written) {
      return within("its member " + quote(member.name()), written.error());
    }
  }
  out_ += kEndOfTags;
  return {};
}

Result<void> Encoder::fields(Value next, Layout layout, const Place& place) {
  const LayoutInfo& info = info_of(layout);
  if (!has_fields(next, layout)) {
    std::vector<std::string> names;
    names.reserve(info.fields.size());
    for (const Field& field : info.fields) {
      names.emplace_back(field.name);
    }
    return cannot_hold(layout, next, "; its members are " + listed(names));
  }
  for (const Field& field : info.fields) {
    SAVE_CHECK(value(next.member(field.name), field.layout, {place.like.member(field.name)}));
    out_ += &field == info.fields.data() ? info.marker : "";
  }
  return {};
}

Result<void> Encoder::value(Value next, Layout layout, const Place& place) {
  if (layout == Layout::None) {
    return unknown_layout();
  }
  if (place.like && family_of(place.like) == layout && place.like.json() == next.json()) {
    out_ += place.like.stored();
    return {};
  }
  if (is_single(layout)) {
    return append_single(out_, next, layout);
  }
  if (layout == Layout::Tags) {
    return tags(next, place);
  }
  if (layout == Layout::Names || layout == Layout::Delegates) {
    append_number(out_, next.size(), 4);
    const Layout each = layout == Layout::Names ? Layout::Name : Layout::Delegate;
    SAVE_CHECK(items(next, layout, {.item = each}, place));
    return {};
  }
  if (layout == Layout::Text) {
    const auto* kind =
        std::ranges::find_if(kTextLayouts, [&](Layout each) { return has_fields(next, each); });
    layout = kind == kTextLayouts.end() ? Layout::PlainText : *kind;
  }
  return fields(next, layout, place);
}

}  // namespace save::gvas

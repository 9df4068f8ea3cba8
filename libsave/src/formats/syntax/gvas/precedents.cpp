#include "formats/syntax/gvas/precedents.hpp"

#include <algorithm>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/syntax/gvas/header.hpp"

namespace save::gvas {
namespace {

Value parent_of(Value value) {
  Value parent(&value.tree(), value.id() - 1);
  while (!parent.contains(value)) {
    parent = {&value.tree(), parent.id() - 1};
  }
  return parent;
}

// Takes "[2]" off the name of an element of a fixed array.
std::uint32_t take_index(std::string_view& name) {
  const std::size_t open = name.rfind('[');
  if (!name.ends_with(']') || open == std::string_view::npos) {
    return 0;
  }
  const std::uint32_t index =
      parse_integer<std::uint32_t>(name.substr(open + 1, name.size() - open - 2)).value_or(0);
  name = index == 0 ? name : name.substr(0, open);
  return index;
}

Result<void> check_case(std::string_view name, Value siblings, Value source) {
  for (const Value sibling : siblings) {
    const std::string_view other = sibling.name();
    if (other.size() == name.size() && other != name &&
        !(source && source.is_member() && source.name() == other) &&
        lowercase(other) == lowercase(name)) {
      return fail(ErrorCode::Refused, "Unreal ignores case, so it would take {} for {}",
                  quote(name), quote(other));
    }
  }
  return {};
}

// The narrowest layout that holds a single value. Those of numbers are in order of range.
Layout inferred_layout(Value next, Dialect dialect) {
  if (!next.is(Kind::Number)) {
    return next.is(Kind::Bool) ? Layout::Bool : next.is(Kind::String) ? Layout::Str : Layout::None;
  }
  if (is_integer_text(next.json())) {
    return parse_integer<std::int32_t>(next.json()) ? Layout::Int32 : Layout::Int64;
  }
  return dialect.has_doubles() ? Layout::Double : Layout::Float;
}

}  // namespace

std::string_view struct_id(const Tag& tag) {
  const std::string_view type = is_collection(tag.type.layout) ? tag.item.detail : tag.type.detail;
  // The keys of a map may be structs of another type than its values.
  return type.empty() || tag.key.layout == Layout::Tags ? tag.name_bytes : type;
}

void Precedents::collect(Value container, std::string_view id) {
  for (const Value child : container) {
    if (is_property(child)) {
      known_->try_emplace({id, child.name()}, child);
    }
    if (child.is_container() && layout_of(child) <= Layout::Pair) {
      collect(child, is_property(child) ? struct_id(tag_of(child, dialect_)) : id);
    }
  }
}

Value Precedents::find(std::string_view id, std::string_view name) {
  if (!known_) {
    known_.emplace();
    collect(tree_.root(), {});
  }
  const auto found = known_->find({id, name});
  return found == known_->end() ? Value() : found->second;
}

std::string Precedents::suffix_of(Value property) const {
  std::string buffer;
  return std::string(is_property(property)
                         ? blueprint_suffix(Cursor(entry_of(property)).text().decoded(buffer))
                         : "");
}

Result<PropertyName> Precedents::stored_name(std::string_view name, std::string_view id,
                                             Value siblings, Value source) {
  std::string_view base = name;
  PropertyName stored{.index = take_index(base)};
  if (base.empty() || (base.size() == 4 && lowercase(base) == "none")) {
    return fail(ErrorCode::Refused, "an Unreal property cannot have the name {}", quote(name));
  }
  const bool has_siblings = siblings.is(Kind::Object) && !siblings.empty();
  if (has_siblings) {
    SAVE_CHECK(check_case(name, siblings, source));
  }
  const bool is_blueprint = has_siblings && !suffix_of(*siblings.begin()).empty();
  std::string suffix;
  if ((is_blueprint || !has_siblings) && blueprint_suffix(base).empty()) {
    // The engine finds a member by the GUID in its suffix, so a renamed one keeps that.
    const Value known = find(id, base);
    suffix = suffix_of(known ? known : source);
    const auto is_taken = [&](Value sibling) {
      return sibling != source && suffix_of(sibling) == suffix;
    };
    if (is_blueprint &&
        (suffix.empty() || (!known && std::ranges::any_of(siblings.children(), is_taken)))) {
      return fail(ErrorCode::Refused,
                  "the game finds the members of this Blueprint struct by their suffixes; add {} "
                  "with an op under its full name, as in {}_12_ and 32 hex digits",
                  quote(name), base);
    }
  }
  append_text(stored.bytes, std::string(base) + suffix);
  return stored;
}

std::string type_text_of(Value value, Dialect dialect) {
  if (is_property(value)) {
    return type_text(tag_of(value, dialect));
  }
  const Value parent = parent_of(value);
  if (layout_of(parent) == Layout::Pair) {
    const Tag tag = tag_of(parent_of(parent), dialect);
    return type_text(value == *parent.begin() ? tag.key : tag.item);
  }
  return is_collection(layout_of(parent)) ? type_text(tag_of(parent, dialect).item)
                                          : std::string(info_of(layout_of(value)).name);
}

std::string type_to_state(Value value) {
  const Layout layout = layout_of(value);
  const bool is_inferred =
      layout == Layout::Bool || layout == Layout::Str || layout == Layout::Int32;
  const Result<Header> header =
      is_inferred || !is_property(value) ? Error() : read_header(value.tree().stored.view());
  return header ? type_text_of(value, header->dialect) : "";
}

std::string inferred_type(Value next, Dialect dialect) {
  if (!next.is(Kind::Array)) {
    return std::string(info_of(inferred_layout(next, dialect)).name);
  }
  Layout widest = Layout::None;
  for (const Value item : next) {
    widest = std::max(widest, inferred_layout(item, dialect));
  }
  return widest == Layout::None ? "" : fmt::format("ArrayProperty({})", info_of(widest).name);
}

}  // namespace save::gvas

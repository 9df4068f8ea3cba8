#include "formats/syntax/godot/encoder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/godot/reader.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/stored_types.hpp"

namespace save::godot {
namespace {

Error cannot_hold(Type type, Value next, std::string_view why = {}) {
  return fail(ErrorCode::Refused, "it is stored as {}, which cannot hold {}{}", info(type).name,
              shortened(next.json(), 60), why);
}

// A NaN with unusual bits appears in the tree as a string.
bool is_numeric(Value next) {
  return next.is(Kind::Number) || (next.is(Kind::String) && next.body().starts_with("NaN:"));
}

bool has_fields_of(Value next, Type type) {
  const std::vector<std::string_view> fields = fields_of(type);
  return next.size() == fields.size() && std::ranges::all_of(fields, [&](std::string_view each) {
           return bool(next.member(each));
         });
}

// Whether `next` must be stored in the type of `old`, and refused if that type cannot hold it. A
// type that JSON also has can be replaced by a value of another kind, and any type can be replaced
// by null.
bool takes_type(Value next, const Precedent& old) {
  if (!old.value || old.value.is(Kind::Null) || next.is(Kind::Null)) {
    return false;
  }
  const Type type = type_of(old.value);
  const bool is_same_kind = next.kind() == old.value.kind();
  if (old.is_loose && is_packed(type)) {
    return is_same_kind && !next.empty() && !old.value.empty() &&
           (*next.begin()).kind() == (*old.value.begin()).kind();
  }
  switch (type) {
    case Type::Float: return is_numeric(next);
    case Type::Int: return is_same_kind && (!old.is_loose || is_integer_text(next.json()));
    case Type::Bool:
    case Type::String:
    case Type::Array:
    case Type::Dictionary: return is_same_kind;
    case Type::Object: return !old.is_loose || next.member(kClassMember);
    default:
      return !old.is_loose || (is_same_kind && !is_opaque(type) && type != Type::ObjectId &&
                               (!is_struct(type) || has_fields_of(next, type)));
  }
}

Type inferred_type(Value next) {
  switch (next.kind()) {
    case Kind::Null: return Type::Nil;
    case Kind::Bool: return Type::Bool;
    case Kind::Number: return is_integer_text(next.json()) ? Type::Int : Type::Float;
    case Kind::String: return Type::String;
    case Kind::Array: return Type::Array;
    default: return Type::Dictionary;
  }
}

template <class Integer>
Result<std::string> integer_bytes(Value next, Type type) {
  std::string_view digits = next.json();
  digits.remove_suffix(digits.ends_with(".0") ? 2 : 0);
  if (const auto number = parse_integer<Integer>(digits)) {
    return word(static_cast<std::uint64_t>(*number), sizeof(Integer));
  }
  return cannot_hold(
      type, next,
      type == Type::Int ? "; outside a typed array, the op convert changes its type" : "");
}

Result<std::string> float_bytes(Value next, Type type) {
  const std::size_t size = type == Type::Float32 ? 4 : 8;
  const std::string text = is_numeric(next) ? next.text() : "";
  if (const auto bits = exact_float_bits(text, size)) {
    return word(*bits, size);
  }
  const auto nearest = float_bits(text, size);
  return cannot_hold(type, next, nearest ? "; the nearest is " + float_json(*nearest, size) : "");
}

// Converts an 8-byte int or float to 4 bytes, if that loses nothing.
std::optional<std::string> narrowed(std::string_view bytes, Type type) {
  const std::uint64_t bits = ByteReader(bytes).number(8);
  if (type == Type::Int) {
    return std::in_range<std::int32_t>(static_cast<std::int64_t>(bits)) ? std::optional(word(bits))
                                                                        : std::nullopt;
  }
  const auto wide = std::bit_cast<double>(bits);
  if (!std::isinf(wide) && !(std::abs(wide) <= double{std::numeric_limits<float>::max()})) {
    return std::nullopt;
  }
  const auto narrow = static_cast<float>(wide);
  return std::bit_cast<std::uint64_t>(double{narrow}) == bits
             ? std::optional(word(std::bit_cast<std::uint32_t>(narrow)))
             : std::nullopt;
}

Result<std::string> loadable(std::string text) {
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    return fail(ErrorCode::Refused, "Godot loads only text in UTF-8 that has no zero byte");
  }
  return text;
}

Result<std::string> node_path_bytes(Value next, std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::string_view subnames = path.substr(is_absolute ? 1 : 0);
  const std::string_view names = take_until(subnames, ':');
  std::string parts;
  bool is_well_formed = !names.ends_with('/') && !path.ends_with(':');
  const auto add = [&](std::string_view rest, char separator) {
    std::uint32_t count = 0;
    for (; !rest.empty(); ++count) {
      is_well_formed = is_well_formed && rest.front() != separator;
      parts += padded(take_until(rest, separator));
    }
    return count;
  };
  std::string bytes = word(add(names, '/') | 1U << 31U);
  bytes += word(add(subnames, ':')) + word(is_absolute ? 1 : 0);
  return is_well_formed ? Result(bytes + parts) : cannot_hold(Type::NodePath, next);
}

Result<std::string> text_bytes(Value next, Type type) {
  if (!next.is(Kind::String)) {
    return cannot_hold(type, next);
  }
  if (type == Type::PackedByteArray) {
    const auto bytes = from_hex(next.text());
    return bytes ? Result(padded(*bytes)) : cannot_hold(type, next, "; write the bytes in hex");
  }
  SAVE_TRY(text, loadable(next.text()));
  return type == Type::NodePath ? node_path_bytes(next, text)
                                : padded(type == Type::PackedString ? text + '\0' : text);
}

// The reverse of name_of_key().
std::string json_of_key(std::string_view name, Type type) {
  if (type == Type::NodePath || type == Type::PackedByteArray) {
    return quote(name);
  }
  if (!is_struct(type) || !name.starts_with('(') || !name.ends_with(')')) {
    return std::string(name);
  }
  name = name.substr(1, name.size() - 2);
  std::string json;
  for (const std::string_view field : fields_of(type)) {
    json.append(json.empty() ? "{" : ",").append(quote(field)) += ':';
    json += take_until(name, ',');
  }
  return json + '}';
}

}  // namespace

Result<std::string> Encoder::variant(Value next, Precedent old, Type holds) const {
  if (old.value && !old.is_loose && next.json() == old.value.json()) {
    return std::string(old.value.stored());
  }
  if (!stated_value(next)) {
    old = takes_type(next, old) ? old : Precedent{};
    SAVE_TRY(head, head_for(next, old.value, holds));
    return with_head(next, head_in(head, engine_), old);
  }
  const std::string name = next.member("$type").text();
  const std::optional<std::string> bytes = head_bytes(name, engine_);
  if (!bytes) {
    return fail(ErrorCode::Refused, "{} is not a type in {}", shortened(quote(name), 60),
                engine_ == Engine::Three  ? "Godot 3"
                : engine_ == Engine::Four ? "Godot 4"
                                          : "both Godot 3 and 4 by one number, and the save "
                                            "does not show which of them wrote it");
  }
  const Head head = head_in(*bytes, engine_);
  return holds == Type::Nil || holds == head.type ? with_head(next.member("$value"), head, {})
                                                  : cannot_hold(holds, next);
}

Result<std::string> Encoder::head_for(Value next, Value old, Type holds) const {
  if (old && (holds == Type::Nil || holds == Type::Object || holds == type_of(old))) {
    return std::string(head_in(old.stored(), engine_).bytes);
  }
  const bool is_free = holds == Type::Nil || (holds == Type::Object && next.is(Kind::Null));
  if (auto bytes = head_bytes(is_free ? inferred_type(next) : holds, engine_)) {
    return std::move(*bytes);
  }
  return fail(ErrorCode::Refused,
              "Godot 3 and 4 store {} differently, and the save does not show which wrote it",
              describe(next.kind()));
}

Result<std::string> Encoder::with_head(Value next, const Head& head, Precedent old) const {
  const Type type = head.type;
  if (type == Type::Int || type == Type::Float) {
    return number(next, head, old.value);
  }
  const bool has_children =
      type == Type::Array || type == Type::Dictionary || type == Type::Object || is_packed(type);
  SAVE_TRY(data, has_children ? children(next, head, old) : part(next, type, head.is_wide));
  return std::string(head.bytes) + data;
}

// Like the engine, this uses 32 bits where they are enough, unless the old value used 64 bits
// without needing them.
Result<std::string> Encoder::number(Value next, const Head& head, Value old) const {
  const Type type = head.type;
  SAVE_TRY(wide, part(next, type, true));
  const std::optional<std::string> narrow = narrowed(wide, type);
  const bool is_wide = !narrow || (old && head.is_wide && narrowed(old.stored().substr(4), type));
  return head_bytes(type, engine_, is_wide).value_or("") + (is_wide ? wide : narrow.value_or(""));
}

Result<std::string> Encoder::part(Value next, Type type, bool is_wide) const {
  switch (type) {
    case Type::Nil: return next.is(Kind::Null) ? Result(std::string()) : cannot_hold(type, next);
    case Type::Bool:
      return next.is(Kind::Bool) ? Result(word(next.json() == "true" ? 1 : 0))
                                 : cannot_hold(type, next);
    case Type::Int32: return integer_bytes<std::int32_t>(next, type);
    case Type::Int:
    case Type::Int64: return integer_bytes<std::int64_t>(next, type);
    case Type::ObjectId: return integer_bytes<std::uint64_t>(next, type);
    case Type::Float:
    case Type::Float32:
    case Type::Float64: return float_bytes(next, type);
    case Type::String:
    case Type::StringName:
    case Type::NodePath:
    case Type::PackedString:
    case Type::PackedByteArray: return text_bytes(next, type);
    default: break;
  }
  if (!is_struct(type)) {
    return fail(ErrorCode::Refused, "it is stored as {}, which cannot be written", info(type).name);
  }
  if (!has_fields_of(next, type)) {
    return cannot_hold(type, next, fmt::format("; its members are {}", info(type).fields));
  }
  std::string bytes;
  for (const std::string_view field : fields_of(type)) {
    SAVE_TRY(data, part(next.member(field), part_of(type, field, is_wide), is_wide));
    bytes += data;
  }
  return bytes;
}

// A child that also exists in the old container keeps its type. A new list item is modelled on the
// old last item.
Result<std::string> Encoder::children(Value next, const Head& head, Precedent old) const {
  const bool is_list = head.type == Type::Array || is_packed(head.type);
  if (!next.is(is_list ? Kind::Array : Kind::Object)) {
    return cannot_hold(head.type, next);
  }
  const std::vector<Value> olds = old.value ? old.value.children() : std::vector<Value>();
  const Value last = olds.empty() ? Value() : olds.back();
  const Value own_class = head.type == Type::Object ? next.member(kClassMember) : Value();
  if (head.type == Type::Object && !(own_class && last && own_class.json() == olds[0].json())) {
    return cannot_hold(
        head.type, next,
        "; an object needs the same $class as the one that it replaces or sits beside");
  }
  std::unordered_map<std::string_view, Value> by_name;
  for (const Value member : is_list ? std::vector<Value>() : olds) {
    if (type_of(member) != Type::ClassName) {
      by_name.emplace(member.name(), member);
    }
  }
  std::string bytes(own_class ? olds[0].stored() : "");
  bytes += word(next.size() - (own_class ? 1 : 0));
  std::size_t index = 0;
  for (const Value child : next) {
    if (child == own_class) {
      continue;
    }
    const Value same = !is_list              ? by_name[child.name()]
                       : index < olds.size() ? olds[index++]
                                             : Value();
    if (!is_list) {
      SAVE_TRY(name, key(child.name(), head, same ? same : last));
      bytes += name;
    }
    const Precedent like =
        same ? Precedent{same, old.is_loose} : Precedent{is_list ? last : Value(), true};
    SAVE_TRY(data, is_packed(head.type)
                       ? part(child, part_of(head.type, {}, head.is_wide), head.is_wide)
                       : variant(child, like, head.values.type));
    bytes += data;
  }
  return bytes;
}

Result<std::string> Encoder::key(std::string_view name, const Head& parent, Value like) const {
  SAVE_TRY(text, loadable(std::string(name)));
  if (parent.type == Type::Object) {
    return padded(text);
  }
  if (like && like.name() == name) {
    return std::string(stored_key(like));
  }
  const Type holds = parent.keys.type;
  const Type type = like ? static_cast<Type>(like.node().name_type) : holds;
  const Result<Tree> old = read_key(like ? stored_key(like) : "", engine_);
  const Precedent precedent{old ? old->root() : Value(), true};
  const Result<Tree> next = read_json(json_of_key(name, type));
  const bool is_like = next && takes_type(next->root(), precedent);
  if (type == Type::String || type == Type::StringName || (holds == Type::Nil && !is_like)) {
    return head_bytes(type == Type::StringName ? type : Type::String, engine_).value_or("") +
           padded(text);
  }
  if (!next) {
    return fail(ErrorCode::Refused, "its keys are stored as {}, which cannot hold {}",
                info(type).name, shortened(quote(name), 60));
  }
  SAVE_TRY(bytes, variant(next->root(), precedent, holds));
  SAVE_TRY(written, read_key(bytes, engine_));
  if (const std::string seen = name_of_key(written.root()); seen != name) {
    return fail(ErrorCode::Refused, "its keys are stored as {}; write {} as {}", info(type).name,
                shortened(quote(name), 60), shortened(quote(seen), 60));
  }
  return std::move(bytes);
}

}  // namespace save::godot

#include "formats/syntax/godot_text/syntax.hpp"

#include <cmath>
#include <limits>

#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/godot_text/reader.hpp"
#include "formats/syntax/godot_text/references.hpp"
#include "formats/syntax/godot_text/tokens.hpp"
#include "formats/syntax/settings/view.hpp"
#include "tree/value/stored_types.hpp"

namespace save::godot_text {
namespace {

using settings::Form;
using settings::Outline;

Error type_mismatch(Value next, std::string_view type) {
  return fail(ErrorCode::Refused, "{} does not fit the type {}", shortened(next.json(), 60), type);
}

// Godot escapes more characters in some places than in others, so `old` shows which ones to escape.
Result<std::string> string_literal(std::string_view text, std::string_view old = {}) {
  constexpr std::string_view kOptional = "\n\t\r'?";
  constexpr std::string_view kLetters = "ntr'?";
  if (text.find('\0') != std::string_view::npos) {
    return fail(ErrorCode::Refused, "Godot's text cannot hold a zero character");
  }
  std::string used;
  for (std::size_t i = old.find('\\'); i < old.size(); i = old.find('\\', i + 2)) {
    used += used.find(old[i + 1]) == std::string::npos ? old.substr(i + 1, 1) : "";
  }
  std::string out = "\"";
  for (const char c : text) {
    const std::size_t known = kOptional.find(c);
    const bool is_optional =
        known != std::string_view::npos && used.find(kLetters[known]) != std::string::npos;
    out += is_optional || c == '"' || c == '\\' ? "\\" : "";
    out += is_optional ? kLetters[known] : c;
  }
  return out + '"';
}

// Godot writes a float32 with any number of digits, so this checks whether some float32 rounds to
// the given digits.
bool is_float32(std::string_view number) {
  const std::size_t digits = Decimal::parse(number).value_or(Decimal()).digits.size();
  const double wide = to_double(number);
  return digits == 0 || to_double(fmt::format("{:.{}e}", double{static_cast<float>(wide)},
                                              std::min<std::size_t>(digits, 17) - 1)) == wide;
}

Result<std::string> number_literal(Value next, Type type, bool is_part) {
  std::string text = lowercase(next.json());
  if (type != kFloat && type != kReal) {
    text = text.substr(0, text.ends_with(".0") ? text.size() - 2 : text.size());
    return number_json(text, type) ? Result(text) : type_mismatch(next, kTypeNames.at(type));
  }
  if (text == "nan" || text.ends_with("infinity")) {
    return std::string(text == "nan" ? "nan" : text[0] == '-' ? "inf_neg" : "inf");
  }
  const double most = type == kReal ? double{std::numeric_limits<float>::max()}
                                    : std::numeric_limits<double>::max();
  if (!number_json(text, type) || std::abs(to_double(text)) > most ||
      (type == kReal && !is_float32(text))) {
    return type_mismatch(next, kTypeNames.at(type));
  }
  text += is_integer_text(text) ? ".0" : "";
  text.resize(text.size() - (is_part && text.ends_with(".0") ? 2 : 0));
  return text;
}

// Returns the key or value type from a label such as Array[V] or Dictionary[K, V], or the type of a
// shape's children. Empty if any type is allowed.
std::string_view child_type(std::string_view label, bool of_key = false) {
  if (!label.ends_with(']')) {
    return find_shape(label) == nullptr ? "" : find_shape(label)->part;
  }
  label.remove_suffix(1);
  take_until(label, '[');
  const std::string_view first = take_until(label, ',');
  const std::string_view type = trimmed(of_key || label.empty() ? first : label);
  return type == "Variant" ? "" : type;
}

bool has_fields(Value object, std::string_view fields) {
  std::size_t count = 0;
  for (; !fields.empty(); ++count) {
    if (!object.member(take_until(fields, ' '))) {
      return false;
    }
  }
  return count > 0 && count == object.size();
}

class GodotSpeller final : public settings::Speller {
 public:
  explicit GodotSpeller(const Outline& outline) : outline_(outline) {
    has_tags = settings::is_godot_resource(outline.text());
    has_blank_after_header = !has_tags;
    equals = has_tags ? " = " : "=";
    colon = ": ";
    comma = ", ";
    for (const settings::Place& place : outline.places) {
      if (place.form == Form::Commas || !place.label.empty()) {
        padding_ = outline.text()[place.inner] == ' ' ? " " : padding_;
      }
    }
  }

  Result<std::string> replacement(Value next, Value old, Value parent) const override {
    const bool is_part = is_constructor(parent);
    const std::string_view stated = child_type(outline_[parent].label);
    if (old.is(Kind::Null) || ((next.is(Kind::Null) || stated_value(next)) && !is_part)) {
      return new_child(next, {}, parent, {});
    }
    if (!old.is_container()) {
      return single(next, static_cast<Type>(old.node().type), is_part, old.stored());
    }
    const std::string_view label = outline_[old].label;
    if (is_reference(label) && is_reference_json(next)) {
      return fresh(next);
    }
    return type_mismatch(next, is_part && !stated.empty() ? stated
                               : !label.empty()           ? label
                               : old.is(Kind::Array)      ? "Array"
                                                          : "Dictionary");
  }

  Result<std::string> new_child(Value next, std::string_view stored, Value parent,
                                Value neighbour) const override {
    const std::string_view stated = parent ? child_type(outline_[parent].label) : "";
    if (const Value value = stated_value(next); value && !stated.empty()) {
      return next.member("$type").text() == stated ? new_child(value, {}, parent, {})
                                                   : type_mismatch(next, stated);
    }
    if (parent && outline_[parent].form == Form::Fixed) {
      const Value like = *parent.begin();
      return like.is_container() ? typed(next, stated, true) : replacement(next, like, parent);
    }
    if (find_type(stated) != kNone || find_shape(stated) != nullptr) {
      return typed(next, stated, is_constructor(parent));
    }
    if (!stated.empty() && !matches_class(next, stated)) {
      return type_mismatch(next, stated);
    }
    if (!stored.empty()) {
      return moved(next, stored);
    }
    return fresh(next, parent.is(Kind::Array) && neighbour.is_container() ? neighbour : Value());
  }

  Result<std::string> name(std::string_view text, Value parent, Value like) const override {
    if (!parent || outline_[parent].form != Form::Commas) {
      const bool is_plain =
          std::ranges::all_of(text, is_printable_ascii) && !holds_any_of(text, " =\";[]#");
      return text.empty() ? fail(ErrorCode::Refused, "a key cannot be empty")
             : is_plain   ? Result(std::string(text))
                          : string_literal(text);
    }
    return key(text, child_type(outline_[parent].label, true), like);
  }

 private:
  Result<std::string> key(std::string_view text, std::string_view stated, Value like) const {
    const Type type = stated.empty() ? (like ? static_cast<Type>(like.node().name_type) : kString)
                      : stated.starts_with("String") ? find_type(stated)
                                                     : kOtherKey;
    if (type == kOtherKey) {
      const Result<Outline> read = read_outline(fmt::format("k={{{}:0}}", text));
      const Value keys = read ? read->tree.root().member("k") : Value();
      if (keys.member(text) && keys.size() == 1 && (stated != "int" || number_json(text, kInt))) {
        return std::string(text);
      }
      if (!stated.empty()) {
        return fail(ErrorCode::Refused, "the key {} does not fit the type {}", text, stated);
      }
      if (text.starts_with('(')) {
        return fail(ErrorCode::Refused, "the key {} would be text; spell it like the key {}", text,
                    like.name());
      }
    }
    SAVE_TRY(literal, string_literal(text));
    return (type == kStringName ? "&" : "") + literal;
  }

  bool is_constructor(Value value) const {
    return outline_[value].form == Form::Fixed || find_shape(outline_[value].label) != nullptr;
  }

  bool is_reference_json(Value value) const {
    return has_tags && value.is(Kind::Object) && value.size() == 1 &&
           is_reference((*value.begin()).name());
  }

  bool matches_class(Value next, std::string_view type) const {
    return type == "Array"        ? next.is(Kind::Array)
           : type == "Dictionary" ? next.is(Kind::Object)
                                  : next.is(Kind::Null) || is_reference_json(next) ||
                                        (!has_tags && next.is_container());
  }

  std::string call(std::string_view name, std::string_view arguments) const {
    return fmt::format("{0}({1}{2}{1})", name, padding_, arguments);
  }

  // Spells a moved value. One that was an argument of a constructor may need another spelling once
  // it stands alone.
  Result<std::string> moved(Value next, std::string_view stored) const {
    if (next.is(Kind::Number) && is_integer_text(stored)) {
      return fresh(next);
    }
    const auto* shape = std::ranges::find_if(
        kShapes, [&](const Shape& each) { return has_fields(next, each.fields); });
    if (shape == kShapes.end() || holds_any_of(stored, "({[")) {
      return std::string(stored);
    }
    const bool has_integers = next.member("x") && is_integer_text(next.member("x").json());
    return call(std::string(shape->name) + (has_integers ? "i" : ""), stored);
  }

  static Result<std::string> single(Value next, Type type, bool is_part,
                                    std::string_view old = {}) {
    const bool is_text =
        type == kString || type == kStringName || type == kNodePath || type == kBase64;
    if (!next.is(type == kBool ? Kind::Bool : is_text ? Kind::String : Kind::Number)) {
      return type_mismatch(next, kTypeNames.at(type));
    }
    if (!is_text) {
      return type == kBool ? Result(next.text())
                           : number_literal(next, type, is_part && !old.ends_with(".0"));
    }
    if (type == kBase64) {
      const std::optional<std::string> bytes = from_hex(next.text());
      return bytes ? Result(fmt::format("PackedByteArray(\"{}\")", to_base64(*bytes)))
                   : fail(ErrorCode::Refused, "bytes are given as pairs of hex digits");
    }
    SAVE_TRY(literal, string_literal(next.text(), old));
    return type == kNodePath ? "NodePath(" + literal + ')'
                             : (type == kStringName ? "&" : "") + literal;
  }

  Result<std::string> typed(Value next, std::string_view type, bool is_part) const {
    const Shape* shape = find_shape(type);
    if (shape == nullptr) {
      return find_type(type) == kNone ? type_mismatch(next, "that is stored here")
                                      : single(next, find_type(type), is_part);
    }
    std::string_view fields = shape->fields;
    if (fields.empty() ? !next.is(Kind::Array) || (shape->count > 0 && next.size() != shape->count)
                       : !has_fields(next, fields)) {
      return type_mismatch(next, type);
    }
    std::string text;
    for (const Value child : next) {
      const Value part = next.is(Kind::Array) ? child : next.member(take_until(fields, ' '));
      SAVE_TRY(literal, typed(part, shape->part, true));
      text += (text.empty() ? "" : ", ") + literal;
    }
    return is_part ? text : call(type, text);
  }

  Result<std::string> in_stated_type(Value next, std::string_view type) const {
    const bool is_only_in_4 =
        type.ends_with(']') || type.ends_with('i') || type.starts_with("Packed") ||
        is_one_of(type, "StringName Vector4 Quaternion Transform3D Projection");
    if (is_only_in_4 && !padding_.empty()) {
      return fail(ErrorCode::Refused, "Godot 3 wrote this file, and it has no type {}",
                  shortened(type, 60));
    }
    if (type == "Array" || type == "Dictionary") {
      return matches_class(next, type) ? fresh(next) : type_mismatch(next, type);
    }
    const std::string_view item = type.starts_with("Array[") ? child_type(type) : "";
    if (find_shape(type) != nullptr || (find_type(type) != kNone && find_type(type) <= kNodePath)) {
      return typed(next, type, false);
    }
    if (find_shape(item) == nullptr && (find_type(item) == kNone || find_type(item) > kNodePath)) {
      return fail(ErrorCode::Refused, "the type {} cannot be used here", shortened(type, 60));
    }
    std::string text;
    for (const Value child : next) {
      SAVE_TRY(literal, typed(stated_value(child) ? stated_value(child) : child, item, false));
      text += (text.empty() ? "" : ", ") + literal;
    }
    return next.is(Kind::Array) ? Result(call(type, '[' + text + ']')) : type_mismatch(next, type);
  }

  // Spells a new value. `like` is an existing value with the same role, such as the previous item.
  // Its types are used where they can hold the new value.
  Result<std::string> fresh(Value next, Value like = {}) const {
    if (next.is(Kind::Null) || next.is(Kind::Bool)) {
      return next.text();
    }
    if (const Value value = stated_value(next)) {
      return in_stated_type(value, next.member("$type").text());
    }
    like = like.is(next.kind()) ? like : Value();
    if (like && (!like.is_container() || !outline_[like].label.empty())) {
      Result<std::string> alike = like.is_container()
                                      ? in_stated_type(next, outline_[like].label)
                                      : single(next, static_cast<Type>(like.node().type), false);
      const Shape* shape = find_shape(outline_[like].label);
      if (alike || (shape != nullptr && has_fields(next, shape->fields))) {
        return alike;
      }
    }
    if (!next.is_container()) {
      return single(next,
                    next.is(Kind::String)          ? kString
                    : is_integer_text(next.json()) ? kInt
                                                   : kFloat,
                    false);
    }
    if (is_reference_json(next)) {
      SAVE_TRY(id, fresh(*next.begin()));
      return call((*next.begin()).name(), id);
    }
    const bool is_list = next.is(Kind::Array);
    std::string text;
    for (const Value child : next) {
      text += text.empty() ? "" : is_list ? ", " : fmt::format(",{}", newline);
      const Value same = is_list ? Value() : like.member(child.name());
      const Value first = like && !like.empty() ? *like.begin() : Value();
      if (!is_list) {
        SAVE_TRY(spelled, key(child.name(), {}, same ? same : first));
        text += spelled + ": ";
      }
      SAVE_TRY(literal, fresh(child, is_list ? first : same));
      text += literal;
    }
    return is_list ? fmt::format("[{0}{1}{0}]", padding_, text)
                   : fmt::format("{{{0}{1}{0}}}", text.empty() ? "" : newline, text);
  }

  const Outline& outline_;
  std::string_view padding_;  // Godot 3 puts a space inside brackets.
};

constexpr settings::Grammar kGrammar{
    .flavour = settings::Flavour::Godot,
    .read = read_outline,
    .speller = [](const Outline& outline) -> std::unique_ptr<settings::Speller> {
      return std::make_unique<GodotSpeller>(outline);
    },
    .check = check_references,
    .label_reader = label_reader};

constexpr std::array<std::string_view, 1> kResourceEndings{".tres"};

}  // namespace

constexpr Syntax kSyntax{
    .format = {.id = "godot-text", .endings = kResourceEndings, .read = settings::read},
    .bid = settings::bid_for<kGrammar>,
    .parse = settings::parse_with<kGrammar>,
    .diagnose =
        [](std::string_view text, std::size_t /*stored_size*/, Error error) {
          const bool is_sure = settings::is_godot_resource(text) ||
                               error.message.find("cut short") != std::string::npos;
          error.message += is_sure ? ""
                                   : ". It is laid out as a Godot ConfigFile; if it is a plain "
                                     "INI file, name its format as ini";
          return error;
        },
    .check_encoding = settings::check_encoding};

}  // namespace save::godot_text

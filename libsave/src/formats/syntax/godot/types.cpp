#include "formats/syntax/godot/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/strings.hpp"

namespace save::godot {
namespace {

constexpr std::uint32_t kWideFlag = 1U << 16U;

constexpr auto kTypes = std::to_array<TypeInfo>({
    {""},
    {"null", 0},
    {"bool", 1},
    {"int", 2},
    {"float", 3},
    {"String", 4},
    {"Vector2", 5, Type::Float32, "x y"},
    {"Vector2i", -1, Type::Int32, "x y"},
    {"Rect2", 6, Type::Vector2, "position size"},
    {"Rect2i", -1, Type::Vector2i, "position size"},
    {"Vector3", 7, Type::Float32, "x y z"},
    {"Vector3i", -1, Type::Int32, "x y z"},
    {"Transform2D", 8, Type::Vector2, "x y origin"},
    {"Vector4", -1, Type::Float32, "x y z w"},
    {"Vector4i", -1, Type::Int32, "x y z w"},
    {"Plane", 9, Type::Float32, "x y z d"},
    {"Quaternion", 10, Type::Float32, "x y z w", "Quat"},
    {"AABB", 11, Type::Vector3, "position size"},
    {"Basis", 12, Type::Vector3, "row0 row1 row2"},
    {"Transform3D", 13, Type::Vector3, "basis origin", "Transform"},
    {"Projection", -1, Type::Vector4, "x y z w"},
    {"Color", 14, Type::Float32, "r g b a"},
    {"StringName"},
    {"NodePath", 15},
    {"RID", 16},
    {"Object", 17},
    {"Callable"},
    {"Signal"},
    {"Dictionary", 18},
    {"Array", 19},
    {"PackedByteArray", 20, Type::Nil, "", "PoolByteArray"},
    {"PackedInt32Array", 21, Type::Int32, "", "PoolIntArray"},
    {"PackedInt64Array", -1, Type::Int64},
    {"PackedFloat32Array", 22, Type::Float32, "", "PoolRealArray"},
    {"PackedFloat64Array", -1, Type::Float64},
    {"PackedStringArray", 23, Type::PackedString, "", "PoolStringArray"},
    {"PackedVector2Array", 24, Type::Vector2, "", "PoolVector2Array"},
    {"PackedVector3Array", 25, Type::Vector3, "", "PoolVector3Array"},
    {"PackedColorArray", 26, Type::Color, "", "PoolColorArray"},
    {"PackedVector4Array", -1, Type::Vector4},
    {"an object's id"},
    {"a type that differs between Godot 3 and 4"},
    {"int32"},
    {"int64"},
    {"float32"},
    {"float64"},
    {"String"},
    {"a field"},
    {"a property"},
    {"a class name"},
});
static_assert(kTypes.size() == static_cast<std::size_t>(Type::ClassName) + 1);

constexpr auto kNamesOfTypes = [] {
  std::array<std::string_view, kTypes.size()> names;
  std::ranges::transform(kTypes, names.begin(), &TypeInfo::name);
  return names;
}();

std::string type_to_state(Value value) {
  const Type type = type_of(value);
  if (type == Type::Array || type == Type::Dictionary) {
    // Only Godot 4 has typed containers.
    const Head head = head_in(value.stored(), Engine::Four);
    return head.type == type && head.bytes.size() > 4 ? head.name() : "";
  }
  const bool is_part = type >= Type::Int32 || (is_struct(type) && !has_own_header(value));
  return type <= Type::String || is_part ? "" : std::string(info(type).name);
}

constexpr ValueRules kVariantRules{.steps_get_stored_bytes = true,
                                   .has_integer_type = true,
                                   .type_names = kNamesOfTypes,
                                   .type_to_state = type_to_state};

template <class Predicate>
std::optional<Type> find_type(Predicate matches) {
  const auto variants = std::span(kTypes).first(static_cast<std::size_t>(Type::ObjectId));
  const auto found = std::find_if(variants.begin() + 1, variants.end(), matches);
  return found == variants.end() ? std::nullopt
                                 : std::optional(static_cast<Type>(found - variants.begin()));
}

std::optional<Type> type_numbered(std::uint32_t number, Engine engine) {
  if (engine == Engine::Three) {
    return find_type(
        [&](const TypeInfo& each) { return std::cmp_equal(each.number_in_3, number); });
  }
  if (number >= static_cast<std::uint32_t>(Type::PackedVector4Array)) {
    return std::nullopt;
  }
  const auto type = static_cast<Type>(number + 1);
  return engine == Engine::Either && type > Type::Vector2 ? Type::Undecided : type;
}

std::optional<Type> type_named(std::string_view name) {
  return find_type([&](const TypeInfo& each) {
    return !name.empty() && (each.name == name || each.name_in_3 == name);
  });
}

// A build of Godot 4 with double precision widens every vector, but no colour.
bool has_reals(Type type) {
  const Type part = info(type).part;
  return type != Type::Color && part != Type::Nil &&
         ((part == Type::Float32 && is_struct(type)) || has_reals(part));
}

std::optional<Holds> read_holds(ByteReader& in, std::uint32_t kind) {
  if (kind != 1) {
    return kind == 0 ? Holds{} : Holds{Type::Object, read_padded(in)};
  }
  const std::optional<Type> type = type_numbered(in.u32(), Engine::Four);
  return type ? std::optional(Holds{*type}) : std::nullopt;
}

}  // namespace

const TypeInfo& info(Type type) {
  return kTypes[static_cast<std::size_t>(type)];
}

const ValueRules& value_rules() {
  return kVariantRules;
}

Type part_of(Type type, std::string_view field, bool is_wide) {
  const Type part = field == "basis" ? Type::Basis : info(type).part;
  return part == Type::Float32 && is_wide ? Type::Float64 : part;
}

std::vector<std::string_view> fields_of(Type type) {
  std::vector<std::string_view> fields;
  for (std::string_view rest = info(type).fields; !rest.empty();) {
    fields.push_back(take_until(rest, ' '));
  }
  return fields;
}

bool has_own_header(Value structure) {
  Value first = structure;
  while (first.is_container()) {
    first = *first.begin();
  }
  return first.stored().data() != structure.stored().data();
}

std::string Head::name() const {
  const auto named = [](const Holds& holds) {
    return !holds.class_name.empty() ? holds.class_name
           : holds.type == Type::Nil ? "Variant"
                                     : info(holds.type).name;
  };
  if (bytes.size() <= 4) {
    return std::string(info(type).name) + (is_wide && has_reals(type) ? " of doubles" : "");
  }
  return type == Type::Array ? fmt::format("Array[{}]", named(values))
                             : fmt::format("Dictionary[{}, {}]", named(keys), named(values));
}

std::optional<Head> read_head(ByteReader& in, Engine engine) {
  const std::string_view start = in.rest();
  const std::uint32_t header = in.u32();
  const std::optional<Type> type = type_numbered(header & 0xFFFFU, engine);
  if (!type) {
    return std::nullopt;
  }
  const bool is_four = engine != Engine::Three;
  const bool may_be_wide = type == Type::Int || type == Type::Float || type == Type::Object ||
                           type == Type::Undecided || (is_four && has_reals(*type));
  const std::uint32_t flags = header >> 16U;
  const std::uint32_t most = is_four && type == Type::Dictionary ? 15
                             : is_four && type == Type::Array    ? 3
                             : may_be_wide                       ? 1
                                                                 : 0;
  const std::optional<Holds> keys = read_holds(in, most == 15 ? flags & 3U : 0);
  const std::optional<Holds> values = read_holds(in, most == 15  ? flags >> 2U
                                                     : most == 3 ? flags
                                                                 : 0);
  if (flags > most || !keys || !values || in.overran()) {
    return std::nullopt;
  }
  const bool is_wide = may_be_wide && flags == 1;
  return Head{is_wide && type == Type::Object ? Type::ObjectId : *type, is_wide, *keys, *values,
              start.substr(0, start.size() - in.rest().size())};
}

Head head_in(std::string_view variant, Engine engine) {
  ByteReader in(variant);
  return read_head(in, engine).value_or(Head{Type::Undecided});
}

std::optional<std::string> head_bytes(Type type, Engine engine, bool is_wide) {
  const int number = engine == Engine::Three ? info(type).number_in_3 : static_cast<int>(type) - 1;
  if (number < 0 || (engine == Engine::Either && type > Type::Vector2)) {
    return std::nullopt;
  }
  return word(static_cast<std::uint32_t>(number) | (is_wide ? kWideFlag : 0));
}

std::optional<std::string> head_bytes(std::string_view name, Engine engine) {
  if (!name.ends_with(']')) {
    const std::optional<Type> type = type_named(name);
    return type ? head_bytes(*type, engine) : std::nullopt;
  }
  name.remove_suffix(1);
  const std::optional<Type> type = type_named(take_until(name, '['));
  if (engine != Engine::Four || (type != Type::Array && type != Type::Dictionary)) {
    return std::nullopt;
  }
  std::uint32_t header = static_cast<std::uint32_t>(*type) - 1;
  std::string numbers;
  for (unsigned place = 0; place < (type == Type::Array ? 1U : 2U); ++place) {
    const std::string_view inner = trimmed(take_until(name, ','));
    if (const std::optional<Type> held = type_named(inner); held && held != Type::Nil) {
      header |= kWideFlag << (2 * place);
      numbers += word(static_cast<std::uint32_t>(*held) - 1);
    } else if (inner != "Variant") {
      return std::nullopt;
    }
  }
  return name.empty() ? std::optional(word(header) + numbers) : std::nullopt;
}

// The padding is not checked, since the engine leaves that of a NodePath uninitialised.
std::string_view read_padded(ByteReader& in) {
  const std::string_view bytes = in.take(in.u32());
  in.take((0 - bytes.size()) % 4);
  return bytes;
}

std::string padded(std::string_view bytes) {
  return word(bytes.size()).append(bytes).append((0 - bytes.size()) % 4, '\0');
}

std::string word(std::uint64_t value, std::size_t size) {
  std::string bytes;
  append_number(bytes, value, size);
  return bytes;
}

}  // namespace save::godot

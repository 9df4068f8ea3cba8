#include "project/read_layout.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

using FieldType = Layout::Type;

struct Primitive {
  std::string_view name;
  FieldType type;
  std::size_t size;
};

constexpr std::array<Primitive, 12> kPrimitives{{
    {"bool", FieldType::Bool, 1},
    {"i8", FieldType::Signed, 1},
    {"i16", FieldType::Signed, 2},
    {"i32", FieldType::Signed, 4},
    {"i64", FieldType::Signed, 8},
    {"u8", FieldType::Unsigned, 1},
    {"u16", FieldType::Unsigned, 2},
    {"u32", FieldType::Unsigned, 4},
    {"u64", FieldType::Unsigned, 8},
    {"f32", FieldType::Float, 4},
    {"f64", FieldType::Float, 8},
    {"string", FieldType::String, 0},
}};

std::size_t rounded_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

Result<Layout> named_type(const Config& config, Value at, std::string_view name) {
  if (name.ends_with("[]")) {
    SAVE_TRY(element, named_type(config, at, name.substr(0, name.size() - 2)));
    return Layout{.type = FieldType::Array, .children = {element}};
  }
  if (const auto* known = std::ranges::find(kPrimitives, name, &Primitive::name);
      known != kPrimitives.end()) {
    return Layout{known->type, known->size, std::max<std::size_t>(known->size, 1)};
  }
  std::vector<std::string> names(kPrimitives.size());
  std::ranges::transform(kPrimitives, names.begin(), &Primitive::name);
  return config.error(at,
                      fmt::format("unknown type \"{}\"; the types are {}", name, listed(names)));
}

Result<Layout> read_struct(const Config& config, Value object);

Result<Layout> read_type(const Config& config, Value value) {
  if (value.is(Kind::Object)) {
    return read_struct(config, value);
  }
  if (value.is(Kind::Array) && value.size() == 1) {
    SAVE_TRY(element, read_type(config, *value.begin()));
    return Layout{.type = FieldType::Array, .children = {element}};
  }
  if (!value.is(Kind::String)) {
    return config.error(
        value, "a type is a name such as \"i32\", an object of fields, or a list of one type");
  }
  const std::string text = value.text();
  return named_type(config, value, std::string_view(text).substr(0, text.find('@')));
}

// The field's offset is where C# would put it, unless its type ends in "@OFFSET".
Result<std::size_t> offset_of(const Config& config, Value member, const Layout& field,
                              std::size_t free_from) {
  const std::string text = member.is(Kind::String) ? member.text() : "";
  const std::size_t at = text.find('@');
  if (at == std::string::npos) {
    return rounded_up(free_from, field.alignment);
  }
  const auto offset = parse_integer<std::uint16_t>(text.substr(at + 1));
  if (!offset || *offset < free_from) {
    return config.error(member,
                        fmt::format("an offset of {} or more must follow the @", free_from));
  }
  return std::size_t{*offset};
}

Result<Layout> read_struct(const Config& config, Value object) {
  SAVE_CHECK(config.expect_map(object));
  Layout layout;
  std::size_t end = 0;
  const Value size = object.member("$size");
  Value placed = size;  // This becomes any value that specifies a size or an offset.
  for (const Value member : object) {
    if (member == size) {
      continue;
    }
    SAVE_TRY(field, read_type(config, member));
    SAVE_TRY(offset, offset_of(config, member, field, end));
    placed =
        member.is(Kind::String) && member.body().find('@') != std::string::npos ? member : placed;
    field.name = member.name();
    field.offset = offset;
    end = offset + field.size;
    layout.alignment = std::max(layout.alignment, field.alignment);
    layout.children.push_back(std::move(field));
  }
  if (!std::ranges::all_of(layout.children, &Layout::is_fixed)) {
    return placed ? Result<Layout>(config.error(
                        placed, "a struct with a string or an array has no offsets or size"))
                  : layout;
  }
  // A C# struct with no fields takes one byte.
  layout.size = size ? parse_integer<std::uint16_t>(size.json()).value_or(0)
                     : std::max<std::size_t>(rounded_up(end, layout.alignment), 1);
  if (layout.size < std::max<std::size_t>(end, 1)) {
    return config.error(size, fmt::format("\"$size\" must be at least {}, and at most 65535",
                                          std::max<std::size_t>(end, 1)));
  }
  return layout;
}

}  // namespace

Result<std::map<std::optional<std::uint32_t>, Layout>> read_layouts(const Config& config,
                                                                    Value package) {
  std::map<std::optional<std::uint32_t>, Layout> layouts;
  if (const Value member = package.member("layout")) {
    SAVE_TRY(layout, read_struct(config, member));
    layouts.emplace(std::nullopt, std::move(layout));
  }
  SAVE_TRY(members, config.children(package, "layouts", Kind::Object));
  for (const Value member : members) {
    const auto version = Version::parse(member.name());
    const std::int64_t hash = version ? version->number().value_or(-1) : -1;
    if (hash < 0 || hash > std::numeric_limits<std::uint32_t>::max()) {
      return config.error(member, "a key of \"layouts\" is a schema hash, such as \"0xA1B2C3D4\"");
    }
    SAVE_TRY(layout, read_struct(config, member));
    if (!layouts.emplace(static_cast<std::uint32_t>(hash), std::move(layout)).second) {
      return config.error(member, "this hash has a layout already");
    }
  }
  return layouts;
}

}  // namespace save

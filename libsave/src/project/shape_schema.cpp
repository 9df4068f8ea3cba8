#include "project/shape_schema.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "project/config.hpp"
#include "project/project_text.hpp"

namespace save {
namespace {

struct TypeName {
  std::string_view name;
  std::uint8_t type;
};

constexpr std::array kShapeTypeNames{
    TypeName{"object", Shape::kObject}, TypeName{"array", Shape::kList},
    TypeName{"string", Shape::kText},   TypeName{"number", Shape::kNumber},
    TypeName{"boolean", Shape::kBool},  TypeName{"null", Shape::kNull},
    TypeName{"integer", Shape::kNumber}};

using Keywords = std::vector<std::string>;

std::string on_one_line(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    text += (text.empty() ? "" : ", ") + item;
  }
  return text;
}

std::string as_object(const Keywords& keywords) {
  const bool is_short = keywords.size() == 1 && keywords[0].find('\n') == std::string::npos;
  return is_short ? "{ " + keywords[0] + " }" : json_block(keywords);
}

std::string type_keyword(std::uint8_t types) {
  std::vector<std::string> names;
  for (const TypeName& each : kShapeTypeNames) {
    if ((types & each.type) != 0 && each.name != "integer") {
      names.push_back(quote_visibly(each.name));
    }
  }
  return "\"type\": " + (names.size() == 1 ? names[0] : '[' + on_one_line(names) + ']');
}

Keywords keywords_of(const Shape& shape, bool is_inside = false);

// `tag` is the member that gets `tag_schema` in place of its shape.
void add_members(const Shape& shape, Keywords& keywords, const std::string& tag = {},
                 const std::string& tag_schema = {}) {
  std::vector<std::string> properties;
  std::vector<std::string> required;
  for (const Shape::Member& member : shape.members) {
    properties.push_back(quote_visibly(member.name) + ": " +
                         (member.name == tag && !tag_schema.empty()
                              ? tag_schema
                              : as_object(keywords_of(member.shape))));
    if (member.is_required) {
      required.push_back(quote_visibly(member.name));
    }
  }
  if (!properties.empty()) {
    keywords.push_back("\"properties\": " + json_block(properties));
  }
  if (!required.empty()) {
    keywords.push_back("\"required\": [" + on_one_line(required) + ']');
  }
  if (shape.entries || !shape.allows_others) {
    keywords.push_back("\"additionalProperties\": " +
                       (shape.entries ? as_object(keywords_of(*shape.entries)) : "false"));
  }
}

// Variants with one shape are written once, with all their tags.
void add_variants(const Shape& shape, Keywords& keywords) {
  constexpr std::string_view kTags = "\x01";  // No quoted name holds this character.
  std::vector<std::pair<std::string, std::vector<std::string>>> distinct;
  for (const Shape::Variant& variant : shape.variants) {
    const bool has_tag = !variant.tags.front().empty();
    Keywords own;
    add_members(variant.shape, own, shape.tag, has_tag ? std::string(kTags) : "");
    const std::string text = as_object(own);
    auto same = std::ranges::find(distinct, text, [](const auto& each) { return each.first; });
    (same == distinct.end() ? distinct.emplace_back(text, Keywords()) : *same)
        .second.push_back(visible_json(variant.tags.front()));
  }
  std::vector<std::string> branches;
  for (auto& [text, tags] : distinct) {
    if (const std::size_t at = text.find(kTags); at != std::string::npos) {
      text.replace(at, kTags.size(), "{ \"enum\": [" + on_one_line(tags) + "] }");
    }
    branches.push_back(text);
  }
  keywords.push_back(R"("discriminator": { "propertyName": )" + quote_visibly(shape.tag) + " }");
  keywords.push_back("\"anyOf\": " + json_block(branches, "[]"));
}

Keywords keywords_of(const Shape& shape, bool is_inside) {
  if (shape.is_embedded && !is_inside) {
    return {
        type_keyword(Shape::kText | (shape.types & (Shape::kNull | Shape::kBool | Shape::kNumber))),
        "\"contentSchema\": " + as_object(keywords_of(shape, true))};
  }
  // A place that was only ever null may hold anything.
  if (shape.types == Shape::kNull || shape.types == 0) {
    return {};
  }
  const bool has_text = (shape.types & Shape::kBlank) != 0 && !is_inside;
  Keywords keywords{type_keyword(shape.types | (has_text ? Shape::kText : std::uint8_t{0}))};
  if (shape.items) {
    keywords.push_back("\"items\": " + as_object(keywords_of(*shape.items)));
  }
  if (shape.variants.empty()) {
    add_members(shape, keywords);
  } else {
    add_variants(shape, keywords);
  }
  return keywords;
}

class ShapeReader {
 public:
  explicit ShapeReader(const Config& file) : file_(file) {}

  Result<Shape> read(Value schema, bool is_tag = false) {
    if (schema.json() == "true") {
      return Shape();
    }
    SAVE_CHECK(check_keywords(schema, is_tag));
    SAVE_TRY(types, read_types(schema));
    if (const Value content = schema.member("contentSchema")) {
      SAVE_TRY(inside, read(content));
      inside.types |= types & static_cast<std::uint8_t>(~Shape::kText);
      return std::move(inside);
    }
    Shape shape{types};
    if (const Value items = schema.member("items")) {
      SAVE_TRY(inner, read(items));
      shape.items = std::make_shared<const Shape>(std::move(inner));
    }
    SAVE_CHECK(schema.member("anyOf") ? read_variants(schema, shape)
                                      : read_members(schema, shape, {}));
    return shape;
  }

 private:
  Result<void> check_keywords(Value schema, bool is_tag) const {
    constexpr std::array<std::string_view, 13> kKeywords{
        "xml",      "type",  "properties",    "required",      "additionalProperties",
        "items",    "anyOf", "discriminator", "contentSchema", "$schema",
        "$comment", "title", "description"};
    SAVE_CHECK(file_.expect_map(schema));
    for (const Value keyword : schema) {
      if (std::ranges::count(kKeywords, keyword.name()) == 0 &&
          !(is_tag && keyword.name() == "enum")) {
        return file_.error(keyword,
                           fmt::format("a shape has no keyword \"{}\", so it would not be checked; "
                                       "rules for values go in the project's \"schemas\"",
                                       keyword.name()));
      }
    }
    return {};
  }

  // Without `type`, the other keywords say what it is.
  Result<std::uint8_t> read_types(Value schema) const {
    const Value type = schema.member("type");
    if (!type) {
      const bool is_object = schema.member("properties") || schema.member("required") ||
                             schema.member("additionalProperties") || schema.member("anyOf");
      return static_cast<std::uint8_t>((is_object ? Shape::kObject : 0) |
                                       (schema.member("items") ? Shape::kList : 0));
    }
    std::uint8_t types = 0;
    for (const Value each : type.is(Kind::Array) ? type.children() : std::vector{type}) {
      const auto* known = std::ranges::find(kShapeTypeNames, each.text(), &TypeName::name);
      if (known == kShapeTypeNames.end()) {
        return file_.error(each,
                           "a type is array, boolean, integer, null, number, object or string");
      }
      types |= known->type;
    }
    return types;
  }

  Result<void> read_members(Value schema, Shape& shape, const std::string& tag) {
    SAVE_TRY(properties, file_.children(schema, "properties", Kind::Object));
    SAVE_TRY(required, file_.children(schema, "required", Kind::Array));
    std::set<std::string> names;
    for (const Value name : required) {
      SAVE_TRY(text, file_.text(name));
      names.insert(text);
    }
    for (const Value property : properties) {
      SAVE_TRY(inner, read(property, property.name() == tag));
      const std::string name(property.name());
      shape.members.push_back({name, names.erase(name) > 0, std::move(inner)});
    }
    for (const std::string& name : names) {
      shape.members.push_back({name, true, Shape()});
    }
    const Value others = schema.member("additionalProperties");
    shape.allows_others = !others || others.json() != "false";
    if (others && !others.is(Kind::Bool)) {
      SAVE_TRY(entries, read(others));
      shape.entries = std::make_shared<const Shape>(std::move(entries));
    }
    return {};
  }

  Result<void> read_variants(Value schema, Shape& shape) {
    SAVE_TRY(discriminator, file_.required(schema, "discriminator"));
    SAVE_TRY(name, file_.required(discriminator, "propertyName"));
    SAVE_TRY(tag, file_.text(name));
    SAVE_TRY(branches, file_.children(schema, "anyOf", Kind::Array));
    shape.tag = tag;
    for (const Value branch : branches) {
      Shape::Variant variant{{}, Shape(Shape::kObject)};
      SAVE_CHECK(check_keywords(branch, false));
      SAVE_CHECK(read_members(branch, variant.shape, tag));
      SAVE_TRY(tags, file_.children(branch.member("properties").member(tag), "enum", Kind::Array));
      for (const Value each : tags) {
        variant.tags.push_back(tag_text(each));
      }
      variant.tags.resize(std::max<std::size_t>(variant.tags.size(), 1));
      shape.variants.push_back(std::move(variant));
    }
    return {};
  }

  const Config& file_;
};

}  // namespace

std::string write_shape_schema(const Shape& shape, const std::string& title) {
  Keywords keywords = keywords_of(shape);
  keywords.insert(keywords.begin(), {R"("$schema": "http://json-schema.org/draft-07/schema#")",
                                     "\"title\": " + quote_visibly(title)});
  if (!shape.element.empty()) {
    keywords.insert(keywords.begin() + 2,
                    R"("xml": { "name": )" + quote_visibly(shape.element) + " }");
  }
  return json_block(keywords) + '\n';
}

Result<Shape> read_shape_schema(std::string_view text, const std::string& file) {
  SAVE_TRY(config, Config::parse(text, file));
  SAVE_TRY(shape, ShapeReader(config).read(config.tree()->root()));
  if (const Value name = config.tree()->root().member("xml").member("name")) {
    shape.element = name.text();
  }
  return std::move(shape);
}

}  // namespace save

#include "project/read_schema.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "tree/edit/finder.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/schema/rules.hpp"
#include "tree/schema/values.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

// Ignoring these would make the schema check less than it says.
constexpr std::array<std::string_view, 9> kLaterKeywords{
    "prefixItems",       "unevaluatedItems", "unevaluatedProperties",
    "dependentRequired", "dependentSchemas", "minContains",
    "maxContains",       "$dynamicRef",      "$recursiveRef"};

constexpr std::array<std::string_view, 7> kTypeNames{"array",  "boolean", "integer", "null",
                                                     "number", "object",  "string"};

class SchemaCompiler {
 public:
  explicit SchemaCompiler(const Config& file) : file_(file) { owned_->tree = file.tree(); }

  Result<Schema> compile() {
    const Rules* root = rules_of(file_.tree()->root());
    while (!waiting_.empty()) {
      const Value schema = waiting_.back();
      waiting_.pop_back();
      SAVE_CHECK(read(schema, 0));
    }
    return Schema({owned_, root});
  }

 private:
  using Rules = schema::Rules;

  struct Owned {
    std::shared_ptr<const Tree> tree;
    std::unordered_map<NodeId, Rules> rules;
  };

  Error invalid(Value at, std::string_view expected) const {
    return file_.error(
        at, fmt::format("this is not a valid JSON Schema (draft 7): expected {}", expected));
  }

  // Up to draft 7, the keywords beside a $ref are ignored.
  bool counts_keywords_beside_ref() const {
    const std::string dialect = text_of(file_.tree()->root(), "$schema");
    return dialect.find("/2019-09/") != std::string::npos ||
           dialect.find("/2020-12/") != std::string::npos;
  }

  static std::string text_of(Value schema, std::string_view keyword) {
    const Value value = schema.member(keyword);
    return value.is(Kind::String) ? value.text() : "";
  }

  // The returned rules are filled in later.
  const Rules* rules_of(Value schema) {
    waiting_.push_back(schema);
    return &owned_->rules[schema.id()];
  }

  // A subschema that applies to the same value is read immediately, so that a cycle of them is
  // detected.
  Result<const Rules*> read(Value schema, std::size_t depth) {
    Rules& rules = owned_->rules[schema.id()];
    if (const auto [state, fresh] = finished_.emplace(schema.id(), false); !fresh) {
      return state->second ? Result<const Rules*>(&rules)
                           : file_.error(schema, "this schema refers to itself without end");
    }
    if (depth > kMaxNesting) {
      return file_.error(schema,
                         fmt::format("subschemas nest deeper than the limit of {}", kMaxNesting));
    }
    if (!schema.is(Kind::Object) && !schema.is(Kind::Bool)) {
      return invalid(schema, "an object, true or false");
    }
    rules.allows_nothing = schema.json() == "false";
    for (const Value keyword : schema) {
      if (std::ranges::count(kLaterKeywords, keyword.name()) > 0) {
        return file_.error(
            keyword,
            fmt::format("{} is later than draft 7, and would not be checked", keyword.name()));
      }
    }
    const Value reference = schema.member("$ref");
    if (reference) {
      SAVE_TRY(target, resolve(reference));
      SAVE_TRY(referred, read(target, depth + 1));
      if (counts_keywords_beside_ref()) {
        rules.all_of.push_back(referred);
      } else {
        rules = *referred;
      }
    }
    if (!reference || counts_keywords_beside_ref()) {
      for (const Value keyword : schema) {
        SAVE_CHECK(read_branches(keyword, rules, depth + 1));
        SAVE_CHECK(read_children(keyword, schema, rules));
        SAVE_CHECK(read_limit(keyword, rules));
        SAVE_CHECK(read_assertion(keyword, rules));
      }
    }
    finished_[schema.id()] = true;
    return &rules;
  }

  // Keywords whose subschemas apply to the value itself.
  Result<void> read_branches(Value keyword, Rules& rules, std::size_t depth) {
    const std::string_view name = keyword.name();
    if (const Rules** one = name == "not"    ? &rules.negated
                            : name == "if"   ? &rules.condition
                            : name == "then" ? &rules.when_true
                            : name == "else" ? &rules.when_false
                                             : nullptr) {
      SAVE_TRY(branch, read(keyword, depth));
      *one = branch;
    } else if (auto* list = name == "allOf"   ? &rules.all_of
                            : name == "anyOf" ? &rules.any_of.emplace()
                            : name == "oneOf" ? &rules.one_of.emplace()
                                              : nullptr) {
      SAVE_CHECK(expect(keyword, Kind::Array));
      for (const Value item : keyword) {
        SAVE_TRY(branch, read(item, depth));
        list->push_back(branch);
      }
    } else if (name == "dependencies") {
      SAVE_CHECK(expect(keyword, Kind::Object));
      for (const Value member : keyword) {
        if (member.is(Kind::Array)) {
          SAVE_CHECK(read_names(member, rules.dependent_members[member.name()]));
        } else {
          SAVE_TRY(branch, read(member, depth));
          rules.dependent_rules[member.name()] = branch;
        }
      }
    }
    return {};
  }

  // Keywords whose subschemas apply to members, names or items.
  Result<void> read_children(Value keyword, Value schema, Rules& rules) {
    const std::string_view name = keyword.name();
    if (name == "properties" || name == "patternProperties") {
      SAVE_CHECK(expect(keyword, Kind::Object));
      for (const Value member : keyword) {
        if (name == "properties") {
          rules.members.emplace(member.name(), rules_of(member));
        } else {
          SAVE_TRY(pattern, read_pattern(member, std::string(member.name())));
          rules.pattern_members.emplace_back(std::move(pattern), rules_of(member));
        }
      }
    } else if (name == "items" && keyword.is(Kind::Array)) {
      for (const Value item : keyword) {
        rules.first_items.push_back(rules_of(item));
      }
    } else if (name == "items" ||
               (name == "additionalItems" && schema.member("items").is(Kind::Array))) {
      rules.other_items = rules_of(keyword);
    } else if (name == "contains") {
      rules.contains = rules_of(keyword);
    } else if (name == "additionalProperties") {
      rules.other_members = rules_of(keyword);
    } else if (name == "propertyNames") {
      rules.names = rules_of(keyword);
    }
    return {};
  }

  // A limit may be written as a string.
  Result<void> read_limit(Value keyword, Rules& rules) const {
    const std::string_view name = keyword.name();
    std::string* number = name == "minimum"            ? &rules.minimum
                          : name == "maximum"          ? &rules.maximum
                          : name == "exclusiveMinimum" ? &rules.exclusive_minimum
                          : name == "exclusiveMaximum" ? &rules.exclusive_maximum
                          : name == "multipleOf"       ? &rules.multiple_of
                                                       : nullptr;
    const std::string_view counted =
        name.starts_with("min") || name.starts_with("max") ? name.substr(3) : "";
    Rules::Range* range = counted == "Length"       ? &rules.length
                          : counted == "Items"      ? &rules.item_count
                          : counted == "Properties" ? &rules.member_count
                                                    : nullptr;
    if (number == nullptr && range == nullptr) {
      return {};
    }
    const Result<Tree> parsed = read_json(keyword.text());
    if (!parsed || !parsed->root().is(Kind::Number)) {
      return invalid(keyword, "a number");
    }
    const std::string_view digits = parsed->root().json();
    const std::optional<Decimal> exact = Decimal::parse(digits);
    if (range != nullptr) {
      if (!exact || exact->negative || exact->exponent < 0) {
        return invalid(keyword, "a whole number that is not negative");
      }
      constexpr double kBeyondAnySave = 1e15;
      (name.starts_with("min") ? range->least : range->most) =
          static_cast<std::size_t>(std::min(to_double(digits), kBeyondAnySave));
      return {};
    }
    if (name == "multipleOf" && (!exact || exact->negative || exact->digits.empty() ||
                                 exact->digits.size() > schema::kMostDivisorDigits)) {
      return invalid(keyword, fmt::format("a number above 0 with at most {} significant digits",
                                          schema::kMostDivisorDigits));
    }
    *number = digits;
    return {};
  }

  Result<void> read_assertion(Value keyword, Rules& rules) const {
    const std::string_view name = keyword.name();
    if (name == "type") {
      rules.types.emplace();
      for (const Value type : keyword.is(Kind::Array) ? keyword.children() : std::vector{keyword}) {
        if (!type.is(Kind::String) || std::ranges::count(kTypeNames, type.text()) == 0) {
          return invalid(type, "array, boolean, integer, null, number, object or string");
        }
        rules.types->insert(type.text());
      }
    } else if (name == "const") {
      rules.constant = keyword;
    } else if (name == "enum") {
      rules.choices = keyword;
      return expect(keyword, Kind::Array);
    } else if (name == "required") {
      return read_names(keyword, rules.required);
    } else if (name == "uniqueItems") {
      rules.unique_items = keyword.text() == "true";
      return keyword.text() == "true" || keyword.text() == "false" ? Result<void>()
                                                                   : expect(keyword, Kind::Bool);
    } else if (name == "pattern") {
      SAVE_CHECK(expect(keyword, Kind::String));
      SAVE_TRY(pattern, read_pattern(keyword, keyword.text()));
      rules.pattern = std::move(pattern);
    } else if (name == "divisibleBy") {
      return invalid(keyword, "multipleOf in place of divisibleBy");
    }
    return {};
  }

  Result<void> expect(Value value, Kind kind) const {
    return value.is(kind) ? Result<void>() : invalid(value, describe(kind));
  }

  Result<void> read_names(Value list, std::set<std::string>& names) const {
    SAVE_CHECK(expect(list, Kind::Array));
    for (const Value name : list) {
      SAVE_CHECK(expect(name, Kind::String));
      names.insert(name.text());
    }
    return {};
  }

  Result<schema::Pattern> read_pattern(Value at, std::string source) const {
    Result<schema::Pattern> pattern = schema::Pattern::compile(std::move(source));
    return pattern ? std::move(pattern) : file_.error(at, pattern.error().message);
  }

  Result<Value> resolve(Value reference) {
    SAVE_TRY(text, file_.text(reference));
    if (!text.starts_with('#')) {
      return file_.error(reference,
                         "a $ref must point into its own file, as \"#/definitions/item\" does");
    }
    if (text != "#" && !text.starts_with("#/")) {
      return find_anchor(reference, text);
    }
    for (const std::string& pointer : {text.substr(1), percent_decoded(text.substr(1))}) {
      const Result<Path> path = parse_path(pointer);
      const Result<Matches> found =
          path ? find(nested_, {file_.tree()->root()}, *path) : path.error();
      if (found && !found->found.empty() && &found->found[0].value.tree() == file_.tree().get()) {
        return found->found[0].value;
      }
    }
    return file_.error(reference, "there is nothing at " + text);
  }

  Result<Value> find_anchor(Value reference, const std::string& fragment) const {
    for (const Value schema : Subtree(file_.tree()->root(), Subtree::Numbers::Skip)) {
      if (schema.is(Kind::Object) &&
          (text_of(schema, "$id") == fragment || '#' + text_of(schema, "$anchor") == fragment)) {
        return schema;
      }
    }
    return file_.error(reference, "no $id or $anchor in this file defines " + fragment);
  }

  const Config& file_;
  std::shared_ptr<Owned> owned_ = std::make_shared<Owned>();
  NestedJson nested_;
  std::vector<Value> waiting_;
  std::unordered_map<NodeId, bool> finished_;
};

}  // namespace

Result<std::map<Version, Schema>> read_schemas(Config& config, Value package,
                                               const VersionOrder& order) {
  SAVE_TRY(members, config.children(package, "schemas", Kind::Object));
  std::map<Version, Schema> schemas;
  for (const Value member : members) {
    const Result<Version> version = order.read(member.name());
    if (!version || schemas.contains(*version)) {
      return config.error(member, "each schema goes under a version of its own, such as \"3\"");
    }
    SAVE_TRY(named, config.named_file(member));
    SAVE_TRY(file, Config::parse(named.bytes.view(), named.path));
    SAVE_TRY(schema, SchemaCompiler(file).compile());
    schemas.emplace(*version, std::move(schema));
  }
  return schemas;
}

}  // namespace save

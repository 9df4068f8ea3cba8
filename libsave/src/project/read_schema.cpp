#include "project/read_schema.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "core/decimal.hpp"
#include "core/error.hpp"
#include "core/splice.hpp"
#include "core/strings.hpp"
#include "edit/finder.hpp"

namespace save {
namespace {

struct Keyword {
  std::string_view name;
  bool is_map;      // Of schemas. Otherwise one schema, or a list of them.
  bool same_value;  // They apply to the value that their parent applies to.
};

constexpr std::array<Keyword, 17> kHoldSchemas{{{"allOf", false, true},
                                                {"anyOf", false, true},
                                                {"oneOf", false, true},
                                                {"not", false, true},
                                                {"if", false, true},
                                                {"then", false, true},
                                                {"else", false, true},
                                                {"dependencies", true, true},
                                                {"items", false, false},
                                                {"additionalItems", false, false},
                                                {"contains", false, false},
                                                {"additionalProperties", false, false},
                                                {"propertyNames", false, false},
                                                {"properties", true, false},
                                                {"patternProperties", true, false},
                                                {"definitions", true, false},
                                                {"$defs", true, false}}};

// valijson would pass over these, and the schema would then check less than it says.
constexpr std::array<std::string_view, 9> kLaterKeywords{
    "prefixItems",       "unevaluatedItems", "unevaluatedProperties",
    "dependentRequired", "dependentSchemas", "minContains",
    "maxContains",       "$dynamicRef",      "$recursiveRef"};

// Finds what would crash or mislead valijson.
class SchemaReview {
 public:
  explicit SchemaReview(const Config& file) : file_(file) {}

  Result<Schema> compile() {
    for (waiting_ = {file_.tree()->root()}; !waiting_.empty();) {
      const Value schema = waiting_.back();
      waiting_.pop_back();
      SAVE_CHECK(review(schema));
    }
    put_in_order(splices_);
    Result<Schema> schema =
        Schema::compile(apply_splices(file_.tree()->text.view(), splices_), patterns_);
    return schema ? std::move(schema) : within(file_.file(), schema.error());
  }

 private:
  Result<void> review(Value schema) {
    // For `false`, valijson names the first value that breaks it at best.
    if (schema.json() == "false" && finished_.emplace(schema.id(), true).second) {
      splices_.push_back({schema.node().begin, schema.node().end, R"({"not":{}})"});
    }
    if (!schema.is(Kind::Object)) {
      return {};
    }
    if (const auto [state, fresh] = finished_.emplace(schema.id(), false); !fresh) {
      return state->second ? Result<void>()
                           : file_.error(schema, "this schema refers to itself without end");
    }
    for (const Value member : schema) {
      SAVE_CHECK(review_keyword(member));
    }
    finished_[schema.id()] = true;
    return {};
  }

  Result<void> review_keyword(Value member) {
    if (std::ranges::count(kLaterKeywords, member.name()) > 0) {
      return file_.error(
          member, fmt::format("{} is later than draft 7, and would not be checked", member.name()));
    }
    if (member.name() == "$ref") {
      SAVE_TRY(target, resolve(member));
      return review(target);
    }
    if (member.name() == "multipleOf" && member.is(Kind::Number) &&
        !is_integer_text(member.json())) {
      return file_.error(member,
                         "only an integer can be checked as multipleOf, since 19.99 is no multiple "
                         "of 0.01 in doubles");
    }
    if (member.name() == "pattern") {
      return check_pattern(member, member.text());
    }
    // Draft 7 lets `format` be a remark. valijson knows three formats, and fails on an object
    // there.
    if (member.name() == "format" && member.is(Kind::String)) {
      splices_.push_back({member.node().name_begin, member.node().name_end, R"("$comment")"});
    }
    const auto* keyword = std::ranges::find(kHoldSchemas, member.name(), &Keyword::name);
    if (keyword == kHoldSchemas.end()) {
      return {};
    }
    for (const Value schema :
         keyword->is_map || member.is(Kind::Array) ? member.children() : std::vector{member}) {
      if (member.name() == "patternProperties" && member.is(Kind::Object)) {
        SAVE_CHECK(check_pattern(schema, std::string(schema.name())));
      }
      if (keyword->same_value) {
        SAVE_CHECK(review(schema));
      } else {
        waiting_.push_back(schema);
      }
    }
    return {};
  }

  Result<Value> resolve(Value reference) {
    SAVE_TRY(text, file_.text(reference));
    if (text != "#" && !text.starts_with("#/")) {
      return file_.error(reference,
                         "a $ref must point into its own file, as \"#/definitions/item\" does");
    }
    const Result<Path> path = parse_path(text.substr(1));
    const Result<Matches> found =
        path ? find(nested_, {file_.tree()->root()}, *path) : path.error();
    if (!found || found->found.empty() || &found->found[0].value.tree() != file_.tree().get()) {
      return file_.error(reference, "there is nothing at " + text);
    }
    return found->found[0].value;
  }

  Result<void> check_pattern(Value at, const std::string& pattern) {
    patterns_.push_back(pattern);
    // std::regex would keep the low byte of \u0141, and take \p for the letter.
    for (std::size_t i = pattern.find('\\'); i != std::string::npos;
         i = pattern.find('\\', i + 2)) {
      const std::string escape = pattern.substr(i, 6);
      if (escape.starts_with("\\p") || escape.starts_with("\\P") ||
          (escape.starts_with("\\u") && parse_integer<unsigned>(escape.substr(2), 16) > 0x7FU)) {
        return file_.error(
            at, "a pattern matches UTF-8 bytes, so it can have no \\p, and no \\u past 007F");
      }
    }
    try {
      [[maybe_unused]] const std::regex compiled(pattern);
    } catch (const std::regex_error& error) {
      return file_.error(at, fmt::format("this pattern cannot be read: {}", error.what()));
    }
    return {};
  }

  const Config& file_;
  NestedJson nested_;
  std::vector<Value> waiting_;
  std::map<NodeId, bool> finished_;
  std::vector<Splice> splices_;
  std::vector<std::string> patterns_;
};

}  // namespace

Result<std::map<Version, Schema>> read_schemas(Config& config, Value package) {
  SAVE_TRY(members, config.children(package, "schemas", Kind::Object));
  std::map<Version, Schema> schemas;
  for (const Value member : members) {
    const std::optional<Version> version = Version::parse(member.name());
    if (!version || schemas.contains(*version)) {
      return config.error(member, "each schema goes under a version of its own, such as \"3\"");
    }
    SAVE_TRY(named, config.named_file(member));
    SAVE_TRY(file, Config::parse(named.bytes.view(), named.path));
    SAVE_TRY(schema, SchemaReview(file).compile());
    schemas.emplace(*version, std::move(schema));
  }
  return schemas;
}

}  // namespace save

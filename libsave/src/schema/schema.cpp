#include "schema/schema.hpp"

#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validation_results.hpp>
#include <valijson/validation_visitor.hpp>

#include <array>
#include <regex>
#include <unordered_map>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/path.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"
#include "os/process.hpp"
#include "schema/tree_adapter.hpp"
#include "syntax/json_reader.hpp"

namespace save {
constexpr std::string_view kBadName = "has a name that the schema does not allow";
}

// valijson makes no complaint about a name, so any other complaint would hide the violation.
template <>
bool valijson::ValidationVisitor<save::schema::Adapter>::visit(
    const PropertyNamesConstraint& constraint) {
  if (!m_target.isObject()) {
    return true;
  }
  bool valid = true;
  for (const auto& member : m_target.asObject()) {
    const adapters::StdStringAdapter name(member.first);
    if (!ValidationVisitor<adapters::StdStringAdapter>(name, m_context, m_strictTypes, nullptr,
                                                       m_regexesCache)
             .validateSchema(*constraint.getSubschema())) {
      valid = false;
      if (m_results != nullptr) {
        std::vector<std::string> context = m_context;
        context.push_back('[' + member.first + ']');
        m_results->pushError(context, std::string(save::kBadName));
      }
    }
  }
  return valid;
}

namespace save {
namespace {

using Complaint = valijson::ValidationResults::Error;

// After the complaints about a value, valijson adds one for each level above it.
bool only_sums_up(std::string_view text) {
  constexpr std::array<std::string_view, 6> kStarts{"Failed to validate item #",
                                                    "Failed to validate against schema associated",
                                                    "Failed to validate against child",
                                                    "Failed to validate against additional",
                                                    "Failed to validate against dependent",
                                                    "Failed to validate against a conditional"};
  return std::ranges::any_of(kStarts, [&](auto start) { return text.starts_with(start); });
}

constexpr std::string_view kUnknownValue = "is not among the values that the schema lists";
constexpr std::string_view kUnknownMember = "is a member that the schema does not have";

std::string rule_of(const Complaint& complaint, const Complaint* next) {
  std::string text = complaint.description;
  if (text.starts_with("Target should not") && next != nullptr &&
      next->description.starts_with("Failed to validate against additional prop")) {
    return std::string(kUnknownMember);
  }
  if (text.starts_with("Target should not")) {
    return "is ruled out by the schema";
  }
  if (text == kBadName) {
    return text;
  }
  if (text.starts_with("Failed to match against any enum")) {
    return std::string(kUnknownValue);
  }
  if (text.starts_with("Value type not permitted")) {
    return "has a type that the schema does not allow";
  }
  if (text.starts_with("Failed to any values")) {
    return "has no item that fits the schema's \"contains\"";
  }
  if (text.starts_with("Missing required property")) {
    const std::size_t name = text.find('\'') + 1;
    return fmt::format("lacks the required member \"{}\"",
                       text.substr(name, text.size() - name - 2));
  }
  if (text.ends_with('.')) {
    text.pop_back();
  }
  if (text.starts_with("Expected number")) {
    text.erase(text.find_last_not_of('0') + 1);
    text.erase(text.find_last_not_of('.') + 1);
  }
  return "breaks the schema (" + lowercase(text.substr(0, 1)) + text.substr(1) + ')';
}

class Reporter {
 public:
  explicit Reporter(Value root) : root_(root) {}

  std::vector<Violation> read(const valijson::ValidationResults& results) {
    std::vector<Violation> violations;
    for (auto at = results.begin(); at != results.end(); ++at) {
      if (at == results.begin() || !only_sums_up(at->description) ||
          at[-1].context.size() < at->context.size() ||
          !std::equal(at->context.begin(), at->context.end(), at[-1].context.begin())) {
        violations.push_back(
            violation(at->context, rule_of(*at, at + 1 == results.end() ? nullptr : &at[1])));
      }
    }
    return violations;
  }

  // The context is "<root>", and then a name or an index in brackets for each level.
  Violation violation(const std::vector<std::string>& context, std::string rule) {
    Path path;
    Value value = root_;
    for (std::size_t i = 1; i < context.size(); ++i) {
      const std::string name = context[i].substr(1, context[i].size() - 2);
      const auto index = parse_integer<std::size_t>(name);
      if (index && value.is_list()) {
        path.push_back(Segment::item(*index));
        auto [items, fresh] = items_.try_emplace(value.id());
        if (fresh) {
          items->second = value.items();
        }
        value = items->second.at(*index);
      } else {
        path.push_back(Segment::member(name));
        value = value.member(name);
      }
    }
    const bool is_unknown = rule == kUnknownValue || rule == kUnknownMember || rule == kBadName;
    return {format_path(path), std::move(rule),
            value.is_container() ? "" : shortened(value.json(), 60), hash_bytes(compact(value)),
            is_unknown};
  }

 private:
  Value root_;
  std::unordered_map<NodeId, std::vector<Value>> items_;
};

// std::regex recurses into each state that it passes, and returns only at the end of the match.
// This bounds the states between two characters: each sign is one, and a count copies what it
// repeats.
std::size_t stack_for_a_character(std::string_view pattern) {
  constexpr std::size_t kBytesForAState = 512;
  constexpr std::size_t kMostStates = 100'000;  // std::regex refuses a pattern with more.
  std::size_t states = 4;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    states += holds_any_of(rest.substr(0, 1), "()|?*+{^$\\") ? 2U : 0U;
    if (at > 0 && rest[0] == '{' && holds_any_of(pattern.substr(at - 1, 1), ")?*}")) {
      std::string_view counts = rest.substr(1, rest.find('}') - 1);
      const std::size_t least = parse_integer<std::uint32_t>(take_until(counts, ',')).value_or(0);
      states *= std::max<std::size_t>(least, parse_integer<std::uint32_t>(counts).value_or(0)) + 1;
    }
    states = std::min(states, kMostStates);
  }
  return states * kBytesForAState;
}

std::size_t longest_text(const Tree& tree) {
  std::size_t longest = 0;
  for (const Node& node : tree.nodes) {
    longest = std::max<std::size_t>({longest, node.name_end - node.name_begin,
                                     node.kind == Kind::String ? node.end - node.begin : 0});
  }
  return longest;
}

// By backtracking, ^(\w+\s?)*$ takes hours on one sentence. libstdc++ has a matcher that does not
// backtrack, for any pattern with no back-reference.
std::regex without_backtracking(const std::string& pattern) {
  try {
    return std::regex(pattern, std::regex::ECMAScript | std::regex_constants::__polynomial);
  } catch (const std::regex_error&) {
    return std::regex(pattern);
  }
}

}  // namespace

// valijson looks `pattern` up in this. It compiles those of `patternProperties` by itself.
struct Schema::Patterns {
  std::unordered_map<std::string, std::regex> compiled;
};

Result<Schema> Schema::compile(std::string json, std::span<const std::string> patterns) {
  SAVE_TRY(tree, read_json(std::move(json)));
  Schema schema;
  schema.source_ = std::make_shared<const Tree>(std::move(tree));
  auto regexes = std::make_shared<Patterns>();
  schema.patterns_ = regexes;
  for (const std::string& pattern : patterns) {
    regexes->compiled.emplace(pattern, without_backtracking(pattern));
    schema.stack_for_a_character_ =
        std::max(schema.stack_for_a_character_, stack_for_a_character(pattern));
  }
  auto compiled = std::make_shared<valijson::Schema>();
  try {
    valijson::SchemaParser().populateSchema(schema::Adapter(schema.source_->root()), *compiled);
  } catch (const std::runtime_error& error) {
    return fail(ErrorCode::Project, "it is no JSON Schema of draft 7: {}", error.what());
  }
  schema.compiled_ = std::move(compiled);
  return schema;
}

Result<std::vector<Violation>> Schema::check(Value value) const {
  constexpr std::size_t kStackOfAnyThread = std::size_t{512} << 10U;
  valijson::ValidationResults results;
  Result<bool> valid = true;
  const auto validate = [&] {
    try {
      auto regexes = patterns_->compiled;
      const schema::Adapter target(value);
      valid =
          valijson::ValidationVisitor<schema::Adapter>(target, {"<root>"}, true, &results, regexes)
              .validateSchema(*compiled_);
    } catch (const std::exception& error) {
      valid = fail(ErrorCode::Refused, "it cannot be checked against its schema: {}", error.what());
    }
  };
  const std::size_t stack =
      stack_for_a_character_ == 0 ? 0 : stack_for_a_character_ * longest_text(value.tree());
  if (stack <= kStackOfAnyThread) {
    validate();
  } else if (!os::run_with_stack(stack, validate)) {
    return fail(ErrorCode::Refused, "it holds text too long to check against a schema's patterns");
  }
  SAVE_CHECK(valid);
  Reporter reporter(value);
  if (!*valid && results.numErrors() == 0) {
    return std::vector{reporter.violation({}, "does not fit the schema")};
  }
  return *valid ? std::vector<Violation>{} : reporter.read(results);
}

}  // namespace save

#include "project/read_ops.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "project/steps/value_ops.hpp"

namespace save {
namespace {

struct OpSyntax {
  std::string_view name;
  Op::Type type;
  std::string_view argument{};  // The key that it takes besides `path`.
  std::optional<Kind> kind{};   // If it is none, any kind is accepted.
  std::string_view check{};     // The key that sets Op::is_checked.
};

constexpr std::array kOps{
    OpSyntax{"add", Op::Type::Add, "value"},
    OpSyntax{"remove", Op::Type::Remove, {}, {}, "ifEmpty"},
    OpSyntax{"replace", Op::Type::Replace, "value"},
    OpSyntax{"move", Op::Type::Move, "from", Kind::String},
    OpSyntax{"copy", Op::Type::Copy, "from", Kind::String},
    OpSyntax{"test", Op::Type::Test, "value"},
    OpSyntax{"rename", Op::Type::Rename, "to", Kind::String},
    OpSyntax{"default", Op::Type::Default, "value"},
    OpSyntax{"wrap", Op::Type::Wrap, "emptyIf", Kind::Array},
    OpSyntax{"map", Op::Type::Map, "values", Kind::Object, "strict"},
    OpSyntax{"convert", Op::Type::Convert, "to", Kind::String},
    OpSyntax{"addSection", Op::Type::AddSection},
    OpSyntax{"renameSection", Op::Type::RenameSection},
    OpSyntax{"splitSection", Op::Type::SplitSection},
    OpSyntax{"dropSection", Op::Type::DropSection},
};

// Why the op would fail on every save. Empty if it may succeed.
std::string_view fault_in(const Op& op) {
  const bool moves = op.type == Op::Type::Move || op.type == Op::Type::Copy;
  const bool creates = moves || op.type == Op::Type::Add || op.type == Op::Type::Default;
  if (creates && (has_segment(op.path, PathSegment::Type::AnyDepth) ||
                  has_segment(op.from, PathSegment::Type::AnyDepth))) {
    return "** cannot say where a new value goes; spell the path out, with * or [*]";
  }
  if (op.type == Op::Type::Remove &&
      (op.path.empty() || op.path.front().type == PathSegment::Type::AnyDepth) &&
      op.path.size() < 2) {
    return "the top level cannot be removed";
  }
  if (op.type == Op::Type::Rename && (op.path.empty() || !op.path.back().names_member())) {
    return "the path of a rename must end in a member's name";
  }
  if (moves && !starts_with(op.path, shared_scope(op.from))) {
    return R"("path" must start like "from", up to its last wildcard)";
  }
  // A value can move below its own path only through plain members. A new object then takes its
  // place and holds it.
  if (op.type == Op::Type::Move && starts_with(op.path, op.from) && op.path != op.from &&
      (op.from.empty() ||
       std::ranges::any_of(PathView(op.path).subspan(op.from.size() - 1), [](const auto& each) {
         return each.type != PathSegment::Type::Member;
       }))) {
    return "a value cannot be moved into itself";
  }
  if (op.type == Op::Type::Convert && std::ranges::count(kConvertTypes, op.argument.text()) == 0) {
    return R"(convert goes "to" "integer", "float", "string" or "boolean")";
  }
  return {};
}

Result<const OpSyntax*> read_op_name(const Config& config, Value object) {
  SAVE_CHECK(config.expect_map(object));
  SAVE_TRY(member, config.required(object, "op"));
  SAVE_TRY(name, config.text(member));
  if (const auto* syntax = std::ranges::find(kOps, name, &OpSyntax::name); syntax != kOps.end()) {
    return syntax;
  }
  std::vector<std::string> names(kOps.size());
  std::ranges::transform(kOps, names.begin(), &OpSyntax::name);
  return config.error(member, fmt::format("unknown op \"{}\"{}; the ops are {}", name,
                                          suggestion(name, names), listed(names)));
}

// RFC 6902 requires its six operations to ignore unknown keys, so for those an unknown key is only
// a warning.
Result<void> check_op_keys(Config& config, Value object, const OpSyntax& syntax) {
  std::vector<std::string> known{"op", "path", "optional"};
  for (const std::string_view key : {syntax.argument, syntax.check}) {
    if (!key.empty()) {
      known.emplace_back(key);
    }
  }
  if (syntax.type > Op::Type::Test) {
    return config.expect_object(object, known);
  }
  for (const Value member : object) {
    if (std::ranges::count(known, member.name()) == 0) {
      config.warn(member, fmt::format("{} ignores the key \"{}\"{}", syntax.name, member.name(),
                                      suggestion(member.name(), known)));
    }
  }
  return {};
}

Result<std::string> required_id(const Config& config, Value object, std::string_view name) {
  SAVE_TRY(member, config.required(object, name));
  SAVE_TRY(id, config.text(member));
  return id.empty() ? Result<std::string>(config.error(member, "a section's id cannot be empty"))
                    : id;
}

Result<Op> read_section_op(const Config& config, Value object, Op op) {
  const bool splits = op.type == Op::Type::SplitSection;
  std::vector<std::string> known{"op", "section", "optional"};
  if (splits || op.type == Op::Type::AddSection) {
    known.insert(known.end(), {"version", "value"});
  }
  if (splits || op.type == Op::Type::RenameSection) {
    SAVE_TRY(to, required_id(config, object, "to"));
    op.to = to;
    known.emplace_back("to");
  }
  if (splits) {
    SAVE_CHECK(config.required(object, "paths"));
    SAVE_TRY(paths, config.paths(object, "paths"));
    op.paths = paths;
    known.emplace_back("paths");
  }
  SAVE_CHECK(config.expect_object(object, known));
  SAVE_TRY(section, required_id(config, object, "section"));
  op.section = section;
  op.argument = object.member("value");
  if (op.argument) {
    SAVE_CHECK(config.expect(op.argument, Kind::Object));
  }
  if (const Value member = object.member("version")) {
    SAVE_TRY(version, config.version(member));
    op.version = version;
  }
  return op;
}

Result<Op> read_op(Config& config, Value object) {
  SAVE_TRY(syntax, read_op_name(config, object));
  SAVE_TRY(optional, config.flag(object, "optional"));
  Op op{.type = syntax->type, .name = syntax->name, .source = config.tree(), .optional = optional};
  if (op.is_on_section()) {
    return read_section_op(config, object, std::move(op));
  }
  SAVE_CHECK(check_op_keys(config, object, *syntax));
  SAVE_TRY(path_member, config.required(object, "path"));
  SAVE_TRY(path, config.path(path_member));
  op.path = path;
  if (op.type != Op::Type::Remove &&
      (op.type != Op::Type::Wrap || object.member(syntax->argument))) {
    SAVE_TRY(argument, config.required(object, syntax->argument));
    op.argument = argument;
    if (syntax->kind) {
      SAVE_CHECK(op.type == Op::Type::Map ? config.expect_map(argument)
                                          : config.expect(argument, *syntax->kind));
    }
  }
  SAVE_TRY(is_checked, syntax->check.empty() ? false : config.flag(object, syntax->check));
  op.is_checked = is_checked;
  if (syntax->argument == "from") {
    SAVE_TRY(from, config.path(op.argument));
    op.from = from;
  }
  if (const std::string_view fault = fault_in(op); !fault.empty()) {
    return config.error(path_member, fault);
  }
  return op;
}

}  // namespace

Result<std::vector<Op>> read_ops(Config& config, Value step, bool is_root) {
  SAVE_TRY(items,
           step.is(Kind::Array) ? step.children() : config.children(step, "ops", Kind::Array));
  std::vector<Op> ops;
  for (const Value item : items) {
    SAVE_TRY(op, read_op(config, item));
    if (op.is_on_section() && !is_root) {
      return config.error(item, fmt::format("only a step of the root can {}", op.name));
    }
    ops.push_back(std::move(op));
  }
  return ops;
}

}  // namespace save

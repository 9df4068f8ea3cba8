#include "project/read_steps.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "migrate/ops.hpp"

namespace save {
namespace {

struct OpSyntax {
  std::string_view name;
  Op::Type type;
  std::string_view argument{};  // The key that it takes besides `path`.
  std::optional<Kind> kind{};   // None: any value.
};

constexpr std::array kOps{
    OpSyntax{"add", Op::Type::Add, "value"},
    OpSyntax{"remove", Op::Type::Remove},
    OpSyntax{"replace", Op::Type::Replace, "value"},
    OpSyntax{"move", Op::Type::Move, "from", Kind::String},
    OpSyntax{"copy", Op::Type::Copy, "from", Kind::String},
    OpSyntax{"test", Op::Type::Test, "value"},
    OpSyntax{"rename", Op::Type::Rename, "to", Kind::String},
    OpSyntax{"default", Op::Type::Default, "value"},
    OpSyntax{"wrap", Op::Type::Wrap, "emptyIf", Kind::Array},
    OpSyntax{"map", Op::Type::Map, "values", Kind::Object},
};

bool starts_with(PathView path, PathView prefix) {
  return path.size() >= prefix.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

bool has_any_depth(const Path& path) {
  return std::ranges::count(path, Segment::Type::AnyDepth, &Segment::type) > 0;
}

// Why no save could ever satisfy the op, or nothing.
std::string_view fault_in(const Op& op) {
  const bool moves = op.type == Op::Type::Move || op.type == Op::Type::Copy;
  const bool creates = moves || op.type == Op::Type::Add || op.type == Op::Type::Default;
  if (creates && (has_any_depth(op.path) || has_any_depth(op.from))) {
    return "** cannot say where a new value goes; spell the path out, with * or [*]";
  }
  if (op.type == Op::Type::Remove &&
      (op.path.empty() || op.path.front().type == Segment::Type::AnyDepth) && op.path.size() < 2) {
    return "the top level cannot be removed";
  }
  if (op.type == Op::Type::Rename && (op.path.empty() || !op.path.back().names_member())) {
    return "the path of a rename must end in a member's name";
  }
  if (moves && !starts_with(op.path, shared_scope(op.from))) {
    return R"("path" must start like "from", up to its last wildcard)";
  }
  if (op.type == Op::Type::Move && op.path != op.from && starts_with(op.path, op.from)) {
    return "a value cannot be moved into itself";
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

// RFC 6902 has its operations ignore other members, so there they are only a warning.
Result<void> check_op_keys(Config& config, Value object, const OpSyntax& syntax) {
  std::vector<std::string> known{"op", "path", "optional"};
  if (!syntax.argument.empty()) {
    known.emplace_back(syntax.argument);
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

Result<Op> read_op(Config& config, Value object) {
  SAVE_TRY(syntax, read_op_name(config, object));
  SAVE_CHECK(check_op_keys(config, object, *syntax));
  SAVE_TRY(path_member, config.required(object, "path"));
  SAVE_TRY(path, config.path(path_member));
  SAVE_TRY(optional, config.flag(object, "optional"));
  Op op{.type = syntax->type, .name = syntax->name, .path = path, .optional = optional};
  if (op.type != Op::Type::Remove &&
      (op.type != Op::Type::Wrap || object.member(syntax->argument))) {
    SAVE_TRY(argument, config.required(object, syntax->argument));
    op.argument = argument;
    if (syntax->kind) {
      SAVE_CHECK(op.type == Op::Type::Map ? config.expect_map(argument)
                                          : config.expect(argument, *syntax->kind));
    }
  }
  if (syntax->argument == "from") {
    SAVE_TRY(from, config.path(op.argument));
    op.from = from;
  }
  if (const std::string_view fault = fault_in(op); !fault.empty()) {
    return config.error(path_member, fault);
  }
  return op;
}

Result<std::shared_ptr<const Step>> read_step(Config& config, Value object) {
  SAVE_TRY(todo, config.flag(object, "todo"));
  if (todo) {
    return make_todo_step();
  }
  SAVE_CHECK(config.required(object, "ops"));
  SAVE_TRY(items, config.children(object, "ops", Kind::Array));
  std::vector<Op> ops;
  for (const Value item : items) {
    SAVE_TRY(op, read_op(config, item));
    ops.push_back(std::move(op));
  }
  return make_ops_step(std::move(ops), config.tree());
}

Result<Version> required_version(const Config& config, Value object, std::string_view name) {
  SAVE_TRY(member, config.required(object, name));
  return config.version(member);
}

Result<Rung> read_rung(Config& config, Value object) {
  SAVE_CHECK(config.expect_object(object, {"from", "to", "ops", "todo"}));
  SAVE_TRY(from, required_version(config, object, "from"));
  SAVE_TRY(to, required_version(config, object, "to"));
  if (to == from || (to < from && !to.is_hash() && !from.is_hash())) {
    return config.error(
        object,
        fmt::format(
            "a step must go up, but this one goes from {} to {}; write a schema hash as \"0x…\"",
            from.text(), to.text()));
  }
  SAVE_TRY(step, read_step(config, object));
  return Rung{from, to, step};
}

}  // namespace

Result<Ladder> read_ladder(Config& config, Value package) {
  SAVE_TRY(steps, config.children(package, "steps", Kind::Array));
  Ladder ladder;
  if (steps.empty() && !package.member("version")) {
    return ladder;
  }
  SAVE_TRY(version, required_version(config, package, "version"));
  ladder.version = version;
  for (const Value item : steps) {
    SAVE_TRY(rung, read_rung(config, item));
    if (ladder.rung_from(rung.from) != nullptr) {
      return config.error(item, fmt::format("two steps of {} start from version {}", package.name(),
                                            rung.from.text()));
    }
    if (rung.to > version && !rung.to.is_hash() && !version.is_hash()) {
      config.warn(item,
                  fmt::format("this step goes to {}, but {} is at version {}, so it never runs",
                              rung.to.text(), package.name(), version.text()));
    }
    ladder.rungs.push_back(std::move(rung));
  }
  return ladder;
}

}  // namespace save

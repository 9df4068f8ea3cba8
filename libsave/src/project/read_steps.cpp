#include "project/read_steps.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/utf16.hpp"
#include "os/files.hpp"
#include "project/lua/step.hpp"
#include "project/read_ops.hpp"
#include "project/steps/exec.hpp"
#include "project/steps/todo_step.hpp"

namespace save {
namespace {

using StepPtr = std::shared_ptr<const Step>;
using Timeout = std::optional<std::chrono::milliseconds>;

Result<Timeout> read_timeout(const Config& config, Value step) {
  constexpr double kDay = 86'400;
  const Value member = step.member("timeout");
  if (!member) {
    return Timeout();
  }
  if (step.member("ops")) {
    return config.error(member, "only a Lua or exec step takes a timeout");
  }
  const double seconds = member.is(Kind::Number) ? to_double(member.json()) : 0;
  if (!(seconds > 0 && seconds <= kDay)) {
    return config.error(member, "a timeout is a number of seconds above 0, and at most a day");
  }
  return Timeout(static_cast<std::int64_t>(std::ceil(seconds * 1000)));
}

Result<StepPtr> read_exec(const Config& config, Value step, Timeout timeout) {
  SAVE_TRY(items, config.children(step, "exec", Kind::Array));
  std::vector<std::string> arguments;
  for (const Value item : items) {
    SAVE_TRY(argument, config.text(item));
    if (argument.find('\0') != std::string::npos) {
      return config.error(item, "an argument cannot hold a zero byte");
    }
    arguments.push_back(argument);
  }
  if (arguments.empty() || arguments.front().empty()) {
    return config.error(step.member("exec"), "\"exec\" lists a program and then its arguments");
  }
  return make_exec_step(std::move(arguments), os::parent_of(config.file()), timeout);
}

Result<StepPtr> read_step(Config& config, Value object, bool is_root) {
  SAVE_TRY(timeout, read_timeout(config, object));
  const Value todo = object.member("todo");
  SAVE_TRY(is_todo, todo.is(Kind::Array) ? !todo.empty() : config.flag(object, "todo"));
  if (is_todo) {
    std::vector<std::string> questions;
    for (const Value item : todo) {
      SAVE_TRY(question, config.text(item));
      questions.push_back(question);
    }
    return make_todo_step(std::move(questions));
  }
  const Value script = object.member("lua");
  const Value program = object.member("exec");
  if ((object.member("ops") ? 1 : 0) + (script ? 1 : 0) + (program ? 1 : 0) != 1) {
    return config.error(object, R"(a step needs "ops", "lua" or "exec", and only one of them)");
  }
  if (script) {
    SAVE_TRY(file, config.named_file(script));
    return lua::make_step(file.path, as_utf8(file.bytes.view()), timeout);
  }
  if (program) {
    return read_exec(config, object, timeout);
  }
  SAVE_TRY(ops, read_ops(config, object, is_root));
  return make_ops_step(std::move(ops));
}

struct VersionRange {
  Version lowest;
  std::optional<Version> highest;
};

Result<VersionRange> read_range(const Config& config, Value object, std::string_view name,
                                const VersionOrder& order) {
  SAVE_TRY(member, config.required(object, name));
  if (!member.is(Kind::Array)) {
    SAVE_TRY(version, config.version(member, order));
    return VersionRange{version, {}};
  }
  const std::vector<Value> ends = member.children();
  if (ends.size() != 2) {
    return config.error(member, "a range of versions is [LOWEST, HIGHEST]");
  }
  SAVE_TRY(lowest, config.version(ends[0], order));
  SAVE_TRY(highest, config.version(ends[1], order));
  if (lowest.is_hash() || highest.is_hash()) {
    return config.error(member, "schema hashes have no order, so they cannot form a range");
  }
  if (order.is_in_doubt(lowest, highest) || order.may_be_decimals(lowest, highest)) {
    return config.error(member,
                        fmt::format("games differ on whether {} comes before {}; say which in "
                                    R"("versionOrder": "dotted", "semver", "decimal" or a list)",
                                    lowest.text(), highest.text()));
  }
  if (highest < lowest) {
    return config.error(member, fmt::format("a range is [LOWEST, HIGHEST], but {} comes after {}",
                                            lowest.text(), highest.text()));
  }
  return VersionRange{lowest, highest};
}

// A step from the number 0.45 to the number 0.5 goes up only if they are decimals.
bool has_decimal_step(const std::vector<Value>& steps) {
  return std::ranges::any_of(steps, [](Value step) {
    const Value from = step.member("from");
    const Value to = step.member("to");
    const auto low = from.is(Kind::Number) ? Version::parse(from.json()) : std::nullopt;
    const auto high = to.is(Kind::Number) ? Version::parse(to.json()) : std::nullopt;
    return low && high && *high <= *low && to_double(from.json()) < to_double(to.json());
  });
}

Result<VersionOrder> read_order(const Config& config, Value member) {
  using enum VersionOrder::Kind;
  if (member.is(Kind::Array)) {
    std::vector<std::string> names;
    for (const Value item : member) {
      if ((!item.is(Kind::String) && !item.is(Kind::Number)) || item.text().starts_with("0x") ||
          std::ranges::count(names, item.text()) > 0) {
        return config.error(item, "\"versionOrder\" lists each version once, and no schema hash");
      }
      names.push_back(item.text());
    }
    return VersionOrder(std::move(names));
  }
  for (const auto& [name, kind] : {std::pair{"dotted", Dotted},
                                   {"semver", Semver},
                                   {"decimal", VersionOrder::Kind::Decimal}}) {
    if (member.text() == name) {
      return VersionOrder(kind);
    }
  }
  return config.error(member, R"("versionOrder" is "dotted", "semver", "decimal", or a list of )"
                              "the versions with the oldest first");
}

Result<Rung> read_rung(Config& config, Value object, bool is_root, const VersionOrder& order) {
  SAVE_CHECK(config.expect_object(
      object, {"from", "to", "ops", "lua", "exec", "todo", "drops", "timeout"}));
  SAVE_TRY(range, read_range(config, object, "from", order));
  SAVE_TRY(to_member, config.required(object, "to"));
  SAVE_TRY(to, config.version(to_member, order));
  const Version& from = range.lowest;
  const Version& last = range.highest ? *range.highest : from;
  if (to == from || (to < last && !to.is_hash() && !from.is_hash())) {
    return config.error(
        object,
        fmt::format("a step must lead to a later version, but this one goes from {} to {}; {}",
                    last.text(), to.text(),
                    order.may_be_decimals(last, to)
                        ? R"(if these are decimals, add "versionOrder": "decimal")"
                    : last.number() && to.number()
                        ? "write a schema hash as \"0x…\""
                        : R"("versionOrder" can list the versions in another order)"));
  }
  SAVE_TRY(step, read_step(config, object, is_root));
  SAVE_TRY(drops, config.paths(object, "drops"));
  if (std::ranges::any_of(drops, &Path::empty)) {
    return config.error(object.member("drops"), "a path to drop is empty; ** allows any loss");
  }
  return Rung{from,          to,
              step,          drops,
              range.highest, object.size() == 3 && object.member("todo").is(Kind::Bool)};
}

}  // namespace

Result<Ladder> read_ladder(Config& config, Value package, bool is_root) {
  SAVE_TRY(steps, config.children(package, "steps", Kind::Array));
  Ladder ladder;
  if (const Value member = package.member("versionOrder")) {
    SAVE_TRY(order, read_order(config, member));
    ladder.order = order;
  } else if (has_decimal_step(steps)) {
    ladder.order = VersionOrder(VersionOrder::Kind::Decimal);
  }
  if (steps.empty() && !package.member("version")) {
    return ladder;
  }
  SAVE_TRY(current, read_range(config, package, "version", ladder.order));
  ladder.version = current.lowest;
  ladder.newest = current.highest;
  const Version version = current.highest.value_or(current.lowest);
  for (const Value item : steps) {
    SAVE_TRY(rung, read_rung(config, item, is_root, ladder.order));
    if (const Rung* other = ladder.rung_overlapping(rung)) {
      return config.error(item, fmt::format("two steps of {} start from version {}", package.name(),
                                            std::max(rung.from, other->from).text()));
    }
    if (rung.to > current.lowest && ladder.is_current(rung.last.value_or(rung.from)) &&
        rung.last != rung.to && current.highest) {
      return config.error(item, fmt::format("this step starts from {}, but \"version\" says that "
                                            "such a save is current already",
                                            rung.last.value_or(rung.from).text()));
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

#include "project/read_steps.hpp"

#include <chrono>
#include <cmath>
#include <utility>

#include <algorithm>
#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/utf16.hpp"
#include "os/files.hpp"
#include "project/lua/step.hpp"
#include "project/read_ops.hpp"
#include "project/steps/exec.hpp"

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
  SAVE_TRY(todo, config.flag(object, "todo"));
  SAVE_TRY(timeout, read_timeout(config, object));
  if (todo) {
    return make_todo_step();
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

Result<Version> required_version(const Config& config, Value object, std::string_view name) {
  SAVE_TRY(member, config.required(object, name));
  return config.version(member);
}

Result<Rung> read_rung(Config& config, Value object, bool is_root) {
  SAVE_CHECK(config.expect_object(
      object, {"from", "to", "ops", "lua", "exec", "todo", "drops", "timeout"}));
  SAVE_TRY(from, required_version(config, object, "from"));
  SAVE_TRY(to, required_version(config, object, "to"));
  if (to == from || (to < from && !to.is_hash() && !from.is_hash())) {
    return config.error(
        object,
        fmt::format(
            "a step must go up, but this one goes from {} to {}; write a schema hash as \"0x…\"",
            from.text(), to.text()));
  }
  SAVE_TRY(step, read_step(config, object, is_root));
  SAVE_TRY(drops, config.paths(object, "drops"));
  if (std::ranges::any_of(drops, &Path::empty)) {
    return config.error(object.member("drops"), "a path to drop is empty; ** allows any loss");
  }
  return Rung{from, to, step, drops};
}

}  // namespace

Result<Ladder> read_ladder(Config& config, Value package, bool is_root) {
  SAVE_TRY(steps, config.children(package, "steps", Kind::Array));
  Ladder ladder;
  if (steps.empty() && !package.member("version")) {
    return ladder;
  }
  SAVE_TRY(version, required_version(config, package, "version"));
  ladder.version = version;
  for (const Value item : steps) {
    SAVE_TRY(rung, read_rung(config, item, is_root));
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

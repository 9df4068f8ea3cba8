// A check gets a fresh Lua state, as a step does. Creating a state takes longer than reading a
// small save, so a condition reuses its states. No data can leak from one save to the next: each
// run has its own table of globals, a library's table is copied into it on first use, and every
// shared metatable is hidden.
#include "project/lua/query.hpp"

#include <functional>

#include "base/error.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/script.hpp"

namespace save::lua {
namespace {

constexpr const char* kConditionName = "condition";
constexpr const char* kGlobalsType = "globals";

// Called with an empty stack.
using Question = std::function<bool(lua_State*, Reading&)>;

Limits limits_of(const Subject& now, const Subject& before) {
  std::size_t bytes = 0;
  for (const Subject* each : {&now, &before}) {
    bytes += each->files != nullptr ? each->files->bytes.size()
             : each->view           ? each->view->tree().text.size()
                                    : 0;
  }
  Limits limits = limits_for(bytes);
  limits.is_fixed = true;
  return limits;
}

Result<bool> ask(Sandbox& sandbox, const Subject& subject, const Question& question) {
  Bridge bridge(subject.view->tree(), {});
  Reading reading{subject};
  bool answer = false;
  SAVE_CHECK(sandbox.run([&](lua_State* state) {
    bridge.open(state);
    answer = question(state, reading);
  }));
  return answer;
}

// The __index of a run's globals. An undefined name is an error, because otherwise `gold == 5`
// would be false for every save.
int borrow_global(lua_State* state) {
  const std::string_view name = text_at(state, 2);
  if (name == LUA_GNAME) {
    lua_pushvalue(state, 1);
  } else if (const int type = lua_getglobal(state, lua_tostring(state, 2)); type == LUA_TNIL) {
    raise(state, fmt::format("{0} is not defined; write save.{0} for a member, or \"{0}\" for text",
                             name));
  } else if (type == LUA_TTABLE) {
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, 3) != 0;) {
      lua_pushvalue(state, -2);
      lua_insert(state, -2);
      lua_rawset(state, 4);
    }
  }
  lua_pushvalue(state, 2);
  lua_pushvalue(state, -2);
  lua_rawset(state, 1);
  return 1;
}

void push_own_globals(lua_State* state) {
  constexpr int kUsualNames = 8;
  lua_createtable(state, 0, kUsualNames);
  if (luaL_getmetatable(state, kGlobalsType) == LUA_TNIL) {
    push_text(state, "");
    lua_getmetatable(state, -1);
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    lua_pop(state, 3);
    new_metatable(state, kGlobalsType, "table");
    lua_pushcfunction(state, borrow_global);
    lua_setfield(state, -2, "__index");
  }
  lua_setmetatable(state, -2);
}

}  // namespace

Result<void> Check::run(const Subject& now, const Subject& before,
                        std::vector<std::string>& printed) const {
  Sandbox sandbox(file_, {limits_of(now, before)});
  const Result<bool> passed = ask(sandbox, now, [&](lua_State* state, Reading& reading) {
    lua_pushglobaltable(state);
    reading.add_functions(state, 1);
    push_compiled(state, code_);
    lua_call(state, 0, 0);
    if (lua_getglobal(state, "check") != LUA_TFUNCTION) {
      raise(state, "it defines no global function check(now, before)");
    }
    reading.push(state, now);
    reading.push(state, before);
    lua_call(state, 2, 2);
    // Lua's own functions fail by returning nil or false, and a message.
    if (const int message = lua_toboolean(state, -2) != 0 ? -2 : -1;
        lua_type(state, message) == LUA_TSTRING) {
      raise(state, fmt::format("check returned \"{}\"", text_at(state, message)));
    }
    return !lua_isboolean(state, -2) || lua_toboolean(state, -2) != 0;
  });
  printed.insert(printed.end(), sandbox.printed.begin(), sandbox.printed.end());
  SAVE_CHECK(passed);
  return *passed ? Result<void>() : fail(ErrorCode::Refused, "{}: check returned false", file_);
}

Result<std::shared_ptr<const Predicate>> Predicate::parse(std::string_view expression) {
  // The code that runs has no brackets, so that an error quotes only what the user wrote and has
  // the right line. Compiling it with them too refuses a list of expressions.
  Result<std::string> code = compile(kConditionName, fmt::format("return {}", expression));
  if (const auto single =
          code ? compile(kConditionName, fmt::format("return ({}\n)", expression)) : code;
      !single) {
    code = single;
  }
  if (!code) {
    return fail(ErrorCode::Usage,
                "{}. It must be one Lua expression, such as save.gold > 5 and save.name ~= \"Ann\"",
                code.error().message);
  }
  return std::make_shared<const Predicate>(std::move(*code));
}

std::shared_ptr<Sandbox> Predicate::take_idle() const {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    return nullptr;
  }
  std::shared_ptr<Sandbox> sandbox = std::move(idle_.back());
  idle_.pop_back();
  return sandbox;
}

Result<bool> Predicate::test(const Subject& subject) const {
  const Limits limits = limits_of(subject, {});
  std::shared_ptr<Sandbox> sandbox = take_idle();
  if (sandbox) {
    sandbox->restart(limits);
  } else {
    sandbox = std::make_shared<Sandbox>(kConditionName, Sandbox::Options{limits});
  }
  Result<bool> answer = ask(*sandbox, subject, [&](lua_State* state, Reading& reading) {
    push_compiled(state, code_);
    push_own_globals(state);
    reading.add_functions(state, 2);
    reading.push(state, subject);
    lua_setfield(state, 2, "save");
    lua_setupvalue(state, 1, 1);
    lua_call(state, 0, 1);
    if (const Draft* list = Bridge::of(state).draft_at(-1); list != nullptr && !list->source) {
      raise(state, "it gives a list, and even an empty one counts as true; write #all(PATH) > 0");
    }
    return lua_toboolean(state, -1) != 0;
  });
  // What a run leaves in the registry is freed only with its state.
  constexpr std::size_t kMostLeftOver = std::size_t{2} << 20U;
  if (answer && !sandbox->stopped() && sandbox->held() < kMostLeftOver) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(sandbox));
  }
  return answer;
}

}  // namespace save::lua

#include "project/lua/sandbox.hpp"

#include <cstdlib>
#include <new>
#include <utility>

#include "base/error.hpp"
#include "project/lua/library.hpp"

namespace save::lua {
namespace {

// One instruction may copy or compare a huge string, so the clock is read often.
constexpr int kInstructionsPerHook = 100;

}  // namespace

std::string describe(Stop stop, const Limits& limits) {
  if (stop == Stop::Memory) {
    return fmt::format("the script needs more than its limit of {} MiB of memory",
                       limits.memory >> 20U);
  }
  return fmt::format(
      "the script ran past its limit of {}{}",
      stop == Stop::Instructions
          ? fmt::format("{} instructions", limits.instructions)
          : fmt::format("{:g} s", std::chrono::duration<double>(limits.time).count()),
      limits.is_fixed ? "" : "; if it is not stuck in a loop, raise the step's \"timeout\"");
}

Sandbox::Sandbox(std::string file, Options options)
    : file_(std::move(file)),
      options_(options),
      deadline_(std::chrono::steady_clock::now() + options_.limits.time),
      state_(lua_newstate(allocate, this)) {
  if (state_ == nullptr) {
    throw std::bad_alloc();
  }
  *static_cast<Sandbox**>(lua_getextraspace(state_)) = this;
  lua_sethook(state_, on_hook, LUA_MASKCOUNT | (options_.follows_lines ? LUA_MASKLINE : 0),
              kInstructionsPerHook);
}

Sandbox::~Sandbox() {
  lua_close(state_);
}

void Sandbox::restart(const Limits& limits) {
  options_.limits = limits;
  deadline_ = std::chrono::steady_clock::now() + limits.time;
  spent_ = 0;
  printed.clear();
  lua_settop(state_, 0);
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::size_t others = sandbox.held_ - (block == nullptr ? 0 : old_size);
  if (size == 0) {
    std::free(block);
    sandbox.held_ = others;
    return nullptr;
  }
  const std::size_t limit = sandbox.options_.limits.memory;
  const bool fits =
      (block != nullptr && size <= old_size) || (size <= limit && others <= limit - size);
  void* moved = fits ? std::realloc(block, size) : nullptr;
  if (moved == nullptr) {
    sandbox.refused_ = size;
    return nullptr;
  }
  // When an allocation is refused, Lua collects its garbage and asks again.
  sandbox.refused_ = sandbox.refused_ == size ? 0 : sandbox.refused_;
  sandbox.held_ = others + size;
  return moved;
}

void Sandbox::on_hook(lua_State* state, lua_Debug* event) {
  if (event->event == LUA_HOOKLINE) {
    of(state).line_ = event->currentline;
  } else {
    of(state).spend(kInstructionsPerHook);
  }
}

void Sandbox::spend(std::uint64_t instructions) {
  if (!stopped_ && instructions > options_.limits.instructions - spent_) {
    stop(Stop::Instructions);
  }
  spent_ += instructions;
  check();
}

void Sandbox::charge(std::size_t bytes) {
  held_ += bytes;
  if (held_ > options_.limits.memory) {
    lua_gc(state_, LUA_GCCOLLECT);
  }
  if (held_ > options_.limits.memory) {
    stop(Stop::Memory);
  }
}

void Sandbox::check() {
  if (stopped_ || refused_ != 0) {
    stop(stopped_.value_or(Stop::Memory));
  }
  if (std::chrono::steady_clock::now() > deadline_) {
    stop(Stop::Time);
  }
}

void Sandbox::stop(Stop why) {
  if (!stopped_) {
    stopped_ = why;
    lua_Debug frame;
    for (int level = 0;
         !options_.follows_lines && line_ <= 0 && lua_getstack(state_, level, &frame) != 0;
         ++level) {
      lua_getinfo(state_, "l", &frame);
      line_ = frame.currentline;
    }
  }
  lua_sethook(state_, on_hook, LUA_MASKCOUNT, 1);
  lua_pushnil(state_);
  lua_error(state_);
  std::abort();  // lua_error() never returns, but is not declared so.
}

std::string Sandbox::place() const {
  lua_Debug frame;
  for (int level = 0; lua_getstack(state_, level, &frame) != 0; ++level) {
    lua_getinfo(state_, "l", &frame);
    if (frame.currentline > 0) {
      return fmt::format("{}:{}", file_, frame.currentline);
    }
  }
  return file_;
}

// Prefixes an error with the file and line. Lua's own messages already have them, unless a C
// function or error(…, 0) raised the error.
int Sandbox::add_place(lua_State* state) {
  const Sandbox& sandbox = of(state);
  const std::string message =
      lua_isstring(state, 1) != 0
          ? std::string(text_at(state, 1))
          : fmt::format("the script raised an error of type {}, with no message",
                        luaL_typename(state, 1));
  const bool placed = message.starts_with(sandbox.file_ + ':') || message.starts_with("...");
  push_text(state, placed ? message : sandbox.place() + ": " + message);
  return 1;
}

Result<void> Sandbox::run(const std::function<void(lua_State*)>& work) {
  const auto* job = &work;
  lua_pushcfunction(state_, add_place);
  lua_pushcfunction(state_, [](lua_State* state) {
    const auto* given = *static_cast<decltype(job)*>(lua_touserdata(state, 1));
    lua_pop(state, 1);
    if (!std::exchange(of(state).has_library_, true)) {
      open_library(state);
    }
    (*given)(state);
    return 0;
  });
  lua_pushlightuserdata(state_, static_cast<void*>(&job));
  const int status = lua_pcall(state_, 1, 0, 1);
  // Lua turns a std::bad_alloc of ours into a status below zero.
  if (!stopped_ && (refused_ != 0 || status < 0)) {
    stopped_ = Stop::Memory;
  }
  if (stopped_) {
    return fail(ErrorCode::Limit, "{}{}: {}", file_, line_ > 0 ? fmt::format(":{}", line_) : "",
                describe(*stopped_, options_.limits));
  }
  return status == LUA_OK ? Result<void>()
                          : Error{ErrorCode::Refused, std::string(text_at(state_, -1))};
}

void raise(lua_State* state, std::string_view message) {
  push_text(state, message);
  lua_error(state);
  std::abort();  // As in stop().
}

void push_text(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}

std::string_view text_at(lua_State* state, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(state, index, &size);
  return {text, size};
}

}  // namespace save::lua

// A Lua state that reaches nothing outside itself, and stops at its limits.
//
// Once a limit is exceeded, the sandbox stays stopped: every further instruction raises the error
// again, and pcall rethrows it. Lua is built as C++ here, so its errors unwind C++ frames too.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/lua/c_interface.hpp"
#include "save/result.hpp"

namespace save::lua {

struct Limits {
  std::uint64_t instructions;
  std::size_t memory;
  std::chrono::milliseconds time;
  bool is_fixed = false;  ///< The user cannot raise these with a `timeout`.
};

enum class Stop : std::uint8_t { Instructions, Memory, Time };

/// The message for a script that has been stopped at a limit.
std::string describe(Stop stop, const Limits& limits);

class Sandbox {
 public:
  struct Options {
    Limits limits;
    bool follows_lines = false;  ///< Slow, but gives an out-of-memory error a line number.
  };

  Sandbox(std::string file, Options options);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* state) {
    return **static_cast<Sandbox**>(lua_getextraspace(state));
  }

  /// Runs `work`, which may raise Lua errors. The message starts with the file and line.
  Result<void> run(const std::function<void(lua_State*)>& work);
  const std::optional<Stop>& stopped() const { return stopped_; }
  /// Gives the next run() its own time and instructions. The sandbox must not have been stopped.
  void restart(const Limits& limits);

  /// The bytes that count against the limit on memory.
  std::size_t held() const { return held_; }

  // These three raise an error if the sandbox is or must be stopped.
  void spend(std::uint64_t instructions);
  void charge(std::size_t bytes);
  void check();

  std::vector<std::string> printed;

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void on_hook(lua_State* state, lua_Debug* event);
  static int add_place(lua_State* state);
  [[noreturn]] void stop(Stop why);
  std::string place() const;

  std::string file_;
  Options options_;
  std::chrono::steady_clock::time_point deadline_;
  std::uint64_t spent_ = 0;
  std::size_t held_ = 0;
  // The size of a refused allocation. It is reset if Lua's retry succeeds.
  std::size_t refused_ = 0;
  int line_ = 0;
  bool has_library_ = false;
  std::optional<Stop> stopped_;
  lua_State* state_;
};

[[noreturn]] void raise(lua_State* state, std::string_view message);
void push_text(lua_State* state, std::string_view text);
/// The string at `index`, which must stay on the stack.
std::string_view text_at(lua_State* state, int index);

}  // namespace save::lua

#include "project/lua/script.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace save::lua {

Limits limits_for(std::size_t bytes, std::optional<std::chrono::milliseconds> timeout) {
  constexpr std::uint64_t kInstructionsPerMillisecond = 20'000;
  constexpr std::size_t kLeastMemory = std::size_t{256} << 20U;
  constexpr std::size_t kMemoryPerByte = 64;
  const std::chrono::milliseconds time = timeout.value_or(std::chrono::seconds(5 + (bytes >> 20U)));
  return {kInstructionsPerMillisecond * static_cast<std::uint64_t>(time.count()),
          kLeastMemory + kMemoryPerByte * bytes, time};
}

Result<std::string> compile(const std::string& file, std::string_view script) {
  script = without_bom(script);
  std::string code;
  Sandbox sandbox(file, {limits_for(script.size())});
  const Result<void> compiled = sandbox.run([&](lua_State* state) {
    if (luaL_loadbufferx(state, script.data(), script.size(), ('@' + file).c_str(), "t") !=
        LUA_OK) {
      lua_error(state);
    }
    lua_dump(
        state,
        [](lua_State* /*state*/, const void* bytes, std::size_t size, void* out) {
          static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
          return 0;
        },
        &code, 0);
  });
  if (!compiled) {
    return Error{ErrorCode::Project, compiled.error().message};
  }
  return code;
}

void push_compiled(lua_State* state, std::string_view code) {
  if (luaL_loadbufferx(state, code.data(), code.size(), "", "b") != LUA_OK) {
    lua_error(state);
  }
}

}  // namespace save::lua

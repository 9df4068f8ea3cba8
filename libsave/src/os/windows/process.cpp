#include "os/process.hpp"

#include "os/memory.hpp"
#include "os/windows/calls.hpp"

namespace save::os {

std::string environment(const std::string& name) {
  const std::wstring variable = wide(name);
  return text_from([&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(variable.c_str(), buffer, size);
  });
}

// Winsock keeps its errors where all other calls do.
bool socket_timed_out() {
  return GetLastError() == WSAETIMEDOUT;
}

// Windows has no signal for a closed pipe.
QuietPipes::QuietPipes() = default;
QuietPipes::~QuietPipes() = default;

// Large pages need a privilege that users do not have.
void expect_to_fill(void* /*buffer*/, std::size_t /*size*/) {}

bool has_text(std::string_view text, std::string_view wanted) {
  return text.find(wanted) != std::string_view::npos;
}

}  // namespace save::os

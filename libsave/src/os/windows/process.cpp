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

bool run_with_large_stack(std::function<void()> work) {
  const auto start = [](void* function) -> DWORD {
    (*static_cast<std::function<void()>*>(function))();
    return 0;
  };
  HANDLE thread =
      CreateThread(nullptr, kLargeStack, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) {
    return false;
  }
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}

// Windows has no signal for a closed pipe.
QuietPipes::QuietPipes() = default;
QuietPipes::~QuietPipes() = default;

// Large pages need a privilege that users do not have.
void expect_to_fill(void* /*buffer*/, std::size_t /*size*/) {}

void return_free_memory(std::size_t /*size*/) {}

}  // namespace save::os

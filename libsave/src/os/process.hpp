// This process: its sockets, signals and stacks.
#pragma once

#include <cstddef>
#include <functional>

#include "save/detail/files.hpp"

namespace save::os {

inline constexpr std::size_t kLargeStack = std::size_t{8} << 20U;

/// Whether this thread's last call on a socket failed because its time ran out.
bool socket_timed_out();

/// Runs `work`, which must not throw, on a thread with a stack of kLargeStack, and waits for it.
/// False if no thread could be started.
bool run_with_large_stack(std::function<void()> work);

/// While an instance exists, a write by this thread to a closed pipe or socket fails and does not
/// end the process. The host's own handling of the signal is left alone.
class QuietPipes {
 public:
  QuietPipes();
  QuietPipes(const QuietPipes&) = delete;
  QuietPipes& operator=(const QuietPipes&) = delete;
  ~QuietPipes();

 private:
  bool was_quiet_ = true;
};

}  // namespace save::os

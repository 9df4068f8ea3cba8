// This process: its sockets and its signals.
#pragma once

#include "save/detail/files.hpp"

namespace save::os {

/// Whether this thread's last call on a socket failed because its time ran out.
bool socket_timed_out();

/// While one lives, a write by this thread to a closed pipe or socket fails and does not end the
/// process. The host's own handling of the signal is left alone.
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

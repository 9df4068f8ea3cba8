#include "os/process.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>
#include <cstdlib>

namespace save::os {

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): we set none
  return value == nullptr ? "" : value;
}

// NOLINTBEGIN(concurrency-mt-unsafe): glibc keeps the last error for each thread
Library::Library(const char* file_name)
    : handle_(::dlopen(file_name, RTLD_NOW | RTLD_LOCAL)),
      error_(handle_ == nullptr ? ::dlerror() : "") {}

void* Library::symbol(const char* name) {
  void* found = handle_ == nullptr ? nullptr : ::dlsym(handle_, name);
  if (found == nullptr && error_.empty()) {
    error_ = ::dlerror();
  }
  return found;
}
// NOLINTEND(concurrency-mt-unsafe)

QuietPipes::QuietPipes() {
  ::sigemptyset(&pipe_);
  ::sigaddset(&pipe_, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
}

QuietPipes::~QuietPipes() {
  if (::sigismember(&before_, SIGPIPE) == 0) {
    const int last_error = errno;
    const timespec now{};
    ::sigtimedwait(&pipe_, nullptr, &now);
    ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    errno = last_error;
  }
}

}  // namespace save::os

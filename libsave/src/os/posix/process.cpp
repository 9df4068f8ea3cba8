#include "os/process.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "os/library.hpp"
#include "os/memory.hpp"

namespace save::os {
namespace {

sigset_t pipe_signal() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGPIPE);
  return signals;
}

}  // namespace

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): we set none
  return value == nullptr ? "" : value;
}

bool socket_timed_out() {
  return errno == EAGAIN || errno == ETIMEDOUT;
}

#ifndef SAVE_SELF_CONTAINED
// NOLINTBEGIN(concurrency-mt-unsafe): glibc keeps the last error for each thread
Library::Library(const char* file_name)
    : handle_(::dlopen(file_name, RTLD_NOW | RTLD_LOCAL)),
      error_(handle_ == nullptr ? ::dlerror() : "") {}

void* Library::find(const char* name) {
  void* found = handle_ == nullptr ? nullptr : ::dlsym(handle_, name);
  if (found == nullptr && error_.empty()) {
    error_ = ::dlerror();
  }
  return found;
}
// NOLINTEND(concurrency-mt-unsafe)
#endif

bool run_with_large_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kLargeStack);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  const bool started = ::pthread_create(&thread, &attributes, start, &work) == 0;
  ::pthread_attr_destroy(&attributes);
  return started && ::pthread_join(thread, nullptr) == 0;
}

QuietPipes::QuietPipes() {
  const sigset_t pipe = pipe_signal();
  sigset_t before;
  ::pthread_sigmask(SIG_BLOCK, &pipe, &before);
  was_quiet_ = ::sigismember(&before, SIGPIPE) == 1;
}

QuietPipes::~QuietPipes() {
  if (!was_quiet_) {
    const int last_error = errno;
    const sigset_t pipe = pipe_signal();
    const timespec now{};
    ::sigtimedwait(&pipe, nullptr, &now);
    ::pthread_sigmask(SIG_UNBLOCK, &pipe, nullptr);
    errno = last_error;
  }
}

void expect_to_fill(void* buffer, std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, buffer, size) != nullptr) {
    ::madvise(buffer, size - size % kHugePage, MADV_HUGEPAGE);
  }
}

void return_free_memory([[maybe_unused]] std::size_t size) {
#ifdef __GLIBC__
  constexpr std::size_t kLarge = std::size_t{4} << 20U;
  if (size >= kLarge) {
    static_cast<void>(::malloc_trim(0));
  }
#endif
}

}  // namespace save::os

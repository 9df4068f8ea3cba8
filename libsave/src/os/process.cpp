#include "os/process.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>

namespace save::os {

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): we set none
  return value == nullptr ? "" : value;
}

bool run_with_stack(std::size_t bytes, const std::function<void()>& work) {
  constexpr std::size_t kUsualStack = std::size_t{8} << 20U;
  constexpr std::size_t kGuard = std::size_t{1} << 20U;
  // Callers ask for the worst case, so only what is touched may count against the machine's memory.
  const std::size_t size = (kUsualStack + bytes) / kGuard * kGuard + 2 * kGuard;
  void* stack = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) {
    return false;
  }
  const auto* job = &work;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread{};
  const bool started =
      ::mprotect(stack, kGuard, PROT_NONE) == 0 &&
      pthread_attr_setstack(&attributes, static_cast<char*>(stack) + kGuard, size - kGuard) == 0 &&
      pthread_create(
          &thread, &attributes,
          [](void* given) -> void* {
            (**static_cast<decltype(job)*>(given))();
            return nullptr;
          },
          static_cast<void*>(&job)) == 0;
  pthread_attr_destroy(&attributes);
  const bool ran = started && pthread_join(thread, nullptr) == 0;
  ::munmap(stack, size);
  return ran;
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

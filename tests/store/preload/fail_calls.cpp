// Preloaded into savetool, this counts the calls that change files and strikes at one of them.
//
// FAULT_AT is which call, from 1. FAULT is what happens: "error" fails that call with EIO, "full"
// fails it and every later write with ENOSPC, and "kill" ends the process before the call. A strike
// prints "struck", so that a test knows when it has gone past the last call.
#include <dlfcn.h>
#include <sys/types.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): savetool has one thread
bool strikes(bool is_write) {
  static const long at = std::strtol(std::getenv("FAULT_AT"), nullptr, 10);
  static const std::string_view fault = std::getenv("FAULT");
  static long calls = 0;
  if (++calls == at) {
    static_cast<void>(std::fputs("struck\n", stderr));
    if (fault == "kill") {
      static_cast<void>(std::raise(SIGKILL));
    }
  } else if (calls < at || fault != "full" || !is_write) {
    return false;
  }
  errno = fault == "full" ? ENOSPC : EIO;
  return true;
}
// NOLINTEND(concurrency-mt-unsafe)

template <class Returned, class... Arguments>
Returned call(const char* name, bool is_write, Arguments... arguments) {
  return strikes(is_write)
             ? -1
             : reinterpret_cast<Returned (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// Each takes the place of the C library's function by its symbol's name.
#define INTERPOSE(Returned, name, is_write, parameters, ...)                             \
  __attribute__((visibility("default"))) Returned fail_##name parameters __asm__(#name); \
  Returned fail_##name parameters {                                                      \
    return call<Returned>(#name, is_write, __VA_ARGS__);                                 \
  }

// NOLINTBEGIN(misc-use-internal-linkage): the dynamic linker is their user
INTERPOSE(ssize_t, write, true, (int fd, const void* bytes, size_t size), fd, bytes, size)
INTERPOSE(ssize_t, pwrite64, true, (int fd, const void* bytes, size_t size, off_t at), fd, bytes,
          size, at)
INTERPOSE(int, fsync, false, (int fd), fd)
INTERPOSE(int, fdatasync, false, (int fd), fd)
INTERPOSE(int, fchmod, false, (int fd, mode_t mode), fd, mode)
INTERPOSE(int, mkdir, true, (const char* path, mode_t mode), path, mode)
INTERPOSE(int, unlink, false, (const char* path), path)
INTERPOSE(int, link, true, (const char* from, const char* to), from, to)
INTERPOSE(int, rename, false, (const char* from, const char* to), from, to)
INTERPOSE(int, renameat2, false,
          (int in, const char* from, int out, const char* to, unsigned flags), in, from, out, to,
          flags)
// NOLINTEND(misc-use-internal-linkage)

#include "os/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace save::os {

Error system_error(std::string_view path, std::string_view action) {
  const int number = errno;
  return fail(number == ENOENT ? ErrorCode::NotFound : ErrorCode::Io, "{}: cannot {}: {}",
              path.empty() ? "." : path, action, std::generic_category().message(number));
}

Descriptor::Descriptor(const std::string& path, int flags, mode_t mode)
    : fd_(::open(path.empty() ? "." : path.c_str(), flags | O_CLOEXEC, mode)) {}

Descriptor::~Descriptor() {
  if (fd_ >= 0) {
    ::close(fd_);
  }
}

Result<Descriptor> open_to_read(const std::string& path) {
  Descriptor file(path, O_RDONLY);
  return file ? Result<Descriptor>(std::move(file)) : system_error(path, "read");
}

Result<void> write_all(int fd, std::string_view bytes, std::string_view path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      return system_error(path, "write");
    }
  }
  return {};
}

}  // namespace save::os

// An open file that closes itself, for use inside os/.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>

#include "save/result.hpp"

namespace save::os {

/// From errno: "path: cannot <action>: <reason>".
Error system_error(std::string_view path, std::string_view action);

class Descriptor {
 public:
  /// Test the result, and on failure read errno. "" is the working directory.
  Descriptor(const std::string& path, int flags, mode_t mode = 0);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }

 private:
  int fd_;
};

Result<Descriptor> open_to_read(const std::string& path);
Result<void> write_all(int fd, std::string_view bytes, std::string_view path);

}  // namespace save::os

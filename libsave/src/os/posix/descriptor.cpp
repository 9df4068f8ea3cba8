// Opening, reading and writing files.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "os/posix/calls.hpp"

namespace save::os {

Error system_error(std::string_view path, std::string_view action) {
  const int number = errno;
  return fail(number == ENOENT ? ErrorCode::NotFound : ErrorCode::Io, "{}: cannot {}: {}",
              path.empty() ? "." : path, action, std::generic_category().message(number));
}

Descriptor::~Descriptor() {
  if (native_ != kNone) {
    ::close(number_of(native_));
  }
}

Descriptor open_path(const std::string& path, int flags, mode_t mode) {
  return Descriptor(::open(path.empty() ? "." : path.c_str(), flags | O_CLOEXEC, mode));
}

Descriptor::Native standard_input() {
  return STDIN_FILENO;
}

Descriptor::Native standard_output() {
  return STDOUT_FILENO;
}

Result<Descriptor> open_if_present(const std::string& path) {
  Descriptor file = open_path(path, O_RDONLY);
  if (!file && errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG) {
    return system_error(path, "open");
  }
  return file;
}

Result<Descriptor> open_to_write(const std::string& path) {
  Descriptor file = open_path(path, O_WRONLY);
  return file ? Result<Descriptor>(std::move(file)) : system_error(path, "open");
}

Result<Descriptor> create_file(const std::string& path, const std::string& like,
                               const std::string& shown) {
  struct stat model{};
  const bool has_model = ::stat(like.c_str(), &model) == 0;
  // The backup of a folder holds files of many modes, so only its owner may read it.
  model.st_mode &= S_ISDIR(model.st_mode) ? 0600U : ~0U;
  Descriptor file = open_path(path, O_WRONLY | O_CREAT | O_EXCL, has_model ? 0600 : 0666);
  if (!file) {
    return system_error(shown, "write");
  }
  if (const Result<void> copied =
          has_model ? copy_mode_and_owner(file, path, model) : Result<void>();
      !copied) {
    ::unlink(path.c_str());
    return copied.error();
  }
  return file;
}

std::optional<std::size_t> regular_size(Descriptor::Native file) {
  struct stat status{};
  return ::fstat(number_of(file), &status) == 0 && S_ISREG(status.st_mode)
             ? std::optional(static_cast<std::size_t>(status.st_size))
             : std::nullopt;
}

Result<void> seek(Descriptor::Native file, std::size_t offset, std::string_view shown) {
  return ::lseek(number_of(file), static_cast<off_t>(offset), SEEK_SET) < 0
             ? system_error(shown, "read")
             : Result<void>();
}

Result<std::size_t> read_some(Descriptor::Native file, std::span<char> buffer,
                              std::string_view shown) {
  for (;;) {
    if (const ssize_t got = ::read(number_of(file), buffer.data(), buffer.size()); got >= 0) {
      return static_cast<std::size_t>(got);
    }
    if (errno != EINTR) {
      return system_error(shown, "read");
    }
  }
}

Result<void> write_all(Descriptor::Native file, std::string_view bytes, std::string_view shown) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_of(file), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      return system_error(shown, "write");
    }
  }
  return {};
}

Result<void> sync_file(const Descriptor& file, std::string_view shown) {
  return ::fsync(number_of(file.get())) == 0 ? Result<void>() : system_error(shown, "sync");
}

}  // namespace save::os

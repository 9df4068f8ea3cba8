#include "os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "os/descriptor.hpp"

namespace save::os {
namespace {

// Reads until `size` bytes have come or the input ends.
Result<std::size_t> fill(int fd, char* buffer, std::size_t size, std::string_view path) {
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t got = ::read(fd, buffer + filled, size - filled);
    if (got == 0) {
      break;
    }
    if (got > 0) {
      filled += static_cast<std::size_t>(got);
    } else if (errno != EINTR) {
      return system_error(path, "read");
    }
  }
  return filled;
}

// Whether the file holds exactly `bytes`. It does not move the file's position, and leaves any
// error for the next read to report.
bool holds(int fd, std::string_view bytes) {
  constexpr std::size_t kPiece = std::size_t{256} << 10U;
  const std::size_t size = std::min(kPiece, bytes.size() + 1);
  const std::shared_ptr<char> piece = new_buffer(size);
  for (std::size_t at = 0;;) {
    const ssize_t got = ::pread(fd, piece.get(), size, static_cast<off_t>(at));
    if (got <= 0 || !bytes.substr(at).starts_with({piece.get(), static_cast<std::size_t>(got)})) {
      return got == 0 && at == bytes.size();
    }
    at += static_cast<std::size_t>(got);
  }
}

// This avoids mmap, because a game that shortens a mapped file would kill this process.
Result<Bytes> read_all(int fd, std::string_view path, std::size_t max_size) {
  constexpr std::size_t kSmallestBuffer = 4096;
  struct stat status{};
  if (::fstat(fd, &status) != 0) {
    return system_error(path, "read");
  }
  std::size_t expected = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  std::shared_ptr<char> buffer;
  std::size_t size = 0;
  while (std::max(expected, size) <= max_size) {
    // One spare byte lets the read see the end of the file without growing the buffer.
    const std::size_t capacity =
        std::min(std::max({expected, 2 * size, kSmallestBuffer}), max_size) + 1;
    std::shared_ptr<char> larger = new_buffer(capacity);
    std::copy_n(buffer.get(), size, larger.get());
    buffer = std::move(larger);
    SAVE_TRY(got, fill(fd, buffer.get() + size, capacity - size, path));
    size += got;
    if (size < capacity) {
      return Bytes(buffer, {buffer.get(), size});
    }
  }
  return within(path, too_large(max_size));
}

}  // namespace

Result<FileType> file_type(const std::string& path) {
  struct stat status{};
  if (::stat(path.empty() ? "." : path.c_str(), &status) != 0) {
    return errno == ENOENT ? Result<FileType>(FileType::Missing) : system_error(path, "open");
  }
  if (S_ISDIR(status.st_mode)) {
    return FileType::Directory;
  }
  return S_ISREG(status.st_mode) ? FileType::Regular : FileType::Other;
}

bool is_link(const std::string& path) {
  struct stat status{};
  return ::lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

std::string file_identity(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino)
                                            : "";
}

Result<std::optional<Bytes>> read_file(const std::string& path, std::size_t max_size,
                                       const Bytes* likely) {
  const Descriptor file(path, O_RDONLY);
  if (!file) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
      return std::optional<Bytes>();
    }
    return system_error(path, "open");
  }
  if (likely != nullptr && likely->size() <= max_size && holds(file.get(), likely->view())) {
    return std::optional(*likely);
  }
  SAVE_TRY(bytes, read_all(file.get(), path, max_size));
  return std::optional(std::move(bytes));
}

Result<std::string> read_head(const std::string& path, std::size_t size) {
  const Descriptor file(path, O_RDONLY);
  if (!file) {
    return system_error(path, "open");
  }
  std::string head(size, '\0');
  SAVE_TRY(got, fill(file.get(), head.data(), size, path));
  head.resize(got);
  return head;
}

Result<Bytes> read_standard_input(std::size_t max_size) {
  return read_all(STDIN_FILENO, "-", max_size);
}

Result<void> write_stream(const std::string& path, std::string_view bytes) {
  if (path == "-") {
    return write_all(STDOUT_FILENO, bytes, "standard output");
  }
  const Descriptor file(path, O_WRONLY);
  return file ? write_all(file.get(), bytes, path) : system_error(path, "open");
}

Result<std::vector<std::string>> list_directory(const std::string& path) {
  namespace fs = std::filesystem;
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path.empty() ? "." : path, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    return fail(ErrorCode::Io, "{}: cannot list: {}", path, error.message());
  }
  std::ranges::sort(names);
  return names;
}

std::string join(std::string_view directory, std::string_view name) {
  return fmt::format("{}{}{}", directory, directory.empty() || directory.ends_with('/') ? "" : "/",
                     name);
}

std::string absolute(const std::string& path) {
  std::error_code error;
  const std::string whole = std::filesystem::absolute(path, error);
  return error ? path : whole;
}

std::string parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return std::string(slash == std::string::npos ? ""
                                                : path.substr(0, std::max<std::size_t>(slash, 1)));
}

std::string name_of(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace save::os

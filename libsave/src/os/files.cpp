#include "os/files.hpp"

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/utf16.hpp"
#include "os/memory.hpp"
#include "os/system.hpp"

namespace save::os {
namespace {

// Whether the file holds exactly `bytes`. If not, the file position is left at the start.
Result<bool> holds(Descriptor::Native file, std::string_view bytes, std::string_view path) {
  constexpr std::size_t kPiece = std::size_t{256} << 10U;
  if (regular_size(file) != bytes.size()) {
    return false;
  }
  const std::size_t size = std::min(kPiece, bytes.size() + 1);
  const std::shared_ptr<char> piece = new_buffer(size);
  for (;;) {
    SAVE_TRY(got, read_some(file, {piece.get(), size}, path));
    if (got == 0 && bytes.empty()) {
      return true;
    }
    if (got == 0 || !bytes.starts_with({piece.get(), got})) {
      SAVE_CHECK(seek(file, 0, path));
      return false;
    }
    bytes.remove_prefix(got);
  }
}

Error no_such_file(const std::string& path) {
  return fail(ErrorCode::NotFound, "{}: cannot open: No such file or directory", path);
}

// This avoids mmap, because a game that shortens a mapped file would kill this process.
Result<Bytes> read_all(Descriptor::Native file, std::string_view path, std::size_t max_size) {
  constexpr std::size_t kSmallestBuffer = 4096;
  const std::size_t expected = regular_size(file).value_or(0);
  std::shared_ptr<char> buffer;
  std::size_t size = 0;
  while (std::max(expected, size) <= max_size) {
    // One spare byte lets the read see the end of the file without growing the buffer.
    const std::size_t capacity =
        std::min(std::max({expected, 2 * size, kSmallestBuffer}), max_size) + 1;
    std::shared_ptr<char> larger = new_buffer(capacity);
    std::copy_n(buffer.get(), size, larger.get());
    buffer = std::move(larger);
    SAVE_TRY(got, fill(file, {buffer.get() + size, capacity - size}, path));
    size += got;
    if (size < capacity) {
      return Bytes(buffer, {buffer.get(), size});
    }
  }
  return within(path, too_large(max_size));
}

}  // namespace

Result<std::size_t> fill(Descriptor::Native file, std::span<char> buffer, std::string_view path) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    SAVE_TRY(got, read_some(file, buffer.subspan(filled), path));
    if (got == 0) {
      break;
    }
    filled += got;
  }
  return filled;
}

Result<std::optional<Bytes>> read_file(const std::string& path, std::size_t max_size,
                                       const Bytes* likely) {
  SAVE_TRY(file, open_if_present(path));
  if (!file) {
    return std::optional<Bytes>();
  }
  if (likely != nullptr && likely->size() <= max_size) {
    SAVE_TRY(is_same, holds(file.get(), likely->view(), path));
    if (is_same) {
      return std::optional(*likely);
    }
  }
  SAVE_TRY(bytes, read_all(file.get(), path, max_size));
  return std::optional(std::move(bytes));
}

Result<std::string> read_head(const std::string& path, std::size_t size, std::size_t skipped) {
  SAVE_TRY(file, open_if_present(path));
  if (!file) {
    return no_such_file(path);
  }
  SAVE_CHECK(skipped == 0 ? Result<void>() : seek(file.get(), skipped, path));
  std::string head(size, '\0');
  SAVE_TRY(got, fill(file.get(), head, path));
  head.resize(got);
  return head;
}

Result<Bytes> read_standard_input(std::size_t max_size) {
  return read_all(standard_input(), "-", max_size);
}

Result<std::string> read_text(const std::string& path) {
  if (path == "-") {
    SAVE_TRY(bytes, read_standard_input(kDefaultMaxSize));
    return as_utf8(bytes.view());
  }
  SAVE_TRY(bytes, read_file(path, kDefaultMaxSize));
  return bytes ? Result(as_utf8(bytes->view())) : no_such_file(path);
}

Result<void> write_stream(const std::string& path, std::string_view bytes) {
  if (path == "-") {
    return write_all(standard_output(), bytes, "standard output");
  }
  SAVE_TRY(file, open_to_write(path));
  return write_all(file.get(), bytes, path);
}

Result<std::vector<std::string>> list_directory(const std::string& path) {
  Result<std::vector<FolderEntry>> entries = entries_of(path);
  if (!entries) {
    return entries.error().code == ErrorCode::NotFound ? Result(std::vector<std::string>())
                                                       : entries.error();
  }
  std::vector<std::string> names(entries->size());
  std::ranges::transform(*entries, names.begin(),
                         [](FolderEntry& entry) { return std::move(entry.name); });
  std::ranges::sort(names);
  return names;
}

}  // namespace save::os

// Opening, reading and writing files.
#include <algorithm>

#include "base/error.hpp"
#include "os/windows/calls.hpp"

namespace save::os {
namespace {

// A network share refuses much larger pieces.
DWORD piece_of(std::size_t size) {
  return static_cast<DWORD>(std::min(size, std::size_t{16} << 20U));
}

}  // namespace

Descriptor::~Descriptor() {
  if (native_ != kNone) {
    const DWORD last_error = GetLastError();
    CloseHandle(handle_of(native_));
    SetLastError(last_error);
  }
}

Descriptor::Native standard_input() {
  return reinterpret_cast<Descriptor::Native>(GetStdHandle(STD_INPUT_HANDLE));
}

Descriptor::Native standard_output() {
  return reinterpret_cast<Descriptor::Native>(GetStdHandle(STD_OUTPUT_HANDLE));
}

Result<Descriptor> open_if_present(const std::string& path) {
  Descriptor file;
  if (!retry_while_in_use(
          [&] { return static_cast<bool>(file = open_path(path, GENERIC_READ)); }) &&
      !is_missing(path)) {
    return system_error(path, "open");
  }
  return file;
}

Result<Descriptor> open_to_write(const std::string& path) {
  Descriptor file = open_path(path, GENERIC_WRITE);
  return file ? Result<Descriptor>(std::move(file)) : system_error(path, "open");
}

Result<Descriptor> create_file(const std::string& path, const std::string& like,
                               const std::string& shown) {
  constexpr DWORD kKeptAttributes = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                                    FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ENCRYPTED;
  if (file_identity(shown).empty()) {
    SAVE_CHECK(check_new_name(shown));
  }
  const DWORD model =
      like.empty() ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(native_path(like).c_str());
  std::string permissions = permissions_of(like);
  SECURITY_ATTRIBUTES security{sizeof security, permissions.empty() ? nullptr : permissions.data(),
                               FALSE};
  const std::wstring name = native_path(path);
  Descriptor file =
      owning(CreateFileW(name.c_str(), GENERIC_WRITE, kShareAll, &security, CREATE_NEW,
                         model == INVALID_FILE_ATTRIBUTES ? 0 : model & kKeptAttributes, nullptr));
  if (!file && GetLastError() == ERROR_FILE_EXISTS && stored_name(path) != name_of(path)) {
    return fail(ErrorCode::Refused, "{}: Windows treats this name and {} as the same file", shown,
                stored_name(path));
  }
  return file ? Result<Descriptor>(std::move(file)) : system_error(shown, "write");
}

std::optional<std::size_t> regular_size(Descriptor::Native file) {
  LARGE_INTEGER size{};
  return GetFileType(handle_of(file)) == FILE_TYPE_DISK &&
                 GetFileSizeEx(handle_of(file), &size) != 0
             ? std::optional(static_cast<std::size_t>(size.QuadPart))
             : std::nullopt;
}

Result<void> seek(Descriptor::Native file, std::size_t offset, std::string_view shown) {
  LARGE_INTEGER distance{};
  distance.QuadPart = static_cast<LONGLONG>(offset);
  return SetFilePointerEx(handle_of(file), distance, nullptr, FILE_BEGIN) == 0
             ? system_error(shown, "read")
             : Result<void>();
}

Result<std::size_t> read_some(Descriptor::Native file, std::span<char> buffer,
                              std::string_view shown) {
  for (;;) {
    DWORD got = 0;
    if (!retry_while_in_use([&] {
          return ReadFile(handle_of(file), buffer.data(), piece_of(buffer.size()), &got, nullptr) !=
                 0;
        })) {
      const DWORD number = GetLastError();
      return number == ERROR_BROKEN_PIPE || number == ERROR_HANDLE_EOF
                 ? Result(std::size_t{0})
                 : system_error(shown, "read");
    }
    // A pipe ends by breaking. Before that, it gives 0 bytes where its writer wrote 0.
    if (got > 0 || PeekNamedPipe(handle_of(file), nullptr, 0, nullptr, nullptr, nullptr) == 0) {
      return std::size_t{got};
    }
  }
}

Result<void> write_all(Descriptor::Native file, std::string_view bytes, std::string_view shown) {
  DWORD written = 0;
  if (DWORD mode = 0; GetConsoleMode(handle_of(file), &mode) != 0) {
    const std::wstring text = wide(bytes);
    return WriteConsoleW(handle_of(file), text.data(), static_cast<DWORD>(text.size()), &written,
                         nullptr) == 0
               ? system_error(shown, "write")
               : Result<void>();
  }
  for (; !bytes.empty(); bytes.remove_prefix(written)) {
    if (WriteFile(handle_of(file), bytes.data(), piece_of(bytes.size()), &written, nullptr) == 0) {
      return system_error(shown, "write");
    }
  }
  return {};
}

Result<void> sync_file(const Descriptor& file, std::string_view shown) {
  return FlushFileBuffers(handle_of(file.get())) == 0 ? system_error(shown, "sync")
                                                      : Result<void>();
}

}  // namespace save::os

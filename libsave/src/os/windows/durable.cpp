// Renaming, deleting, locking and syncing.
#include "os/durable.hpp"

#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "os/storage_errors.hpp"
#include "os/windows/calls.hpp"

namespace save::os {
namespace {

// NTFS, since Windows 10, can replace a file whose readers all allow its deletion. A virus scanner
// does allow that.
bool replace_under_readers(const std::string& from, const std::wstring& to) {
  constexpr auto kRenameWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD kReplaceAsPosixDoes = 3;
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + 2 * to.size());
  const auto length = static_cast<DWORD>(2 * to.size());
  std::memcpy(request.data(), &kReplaceAsPosixDoes, sizeof kReplaceAsPosixDoes);
  std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileNameLength), &length, sizeof length);
  std::memcpy(request.data() + offsetof(FILE_RENAME_INFO, FileName), to.data(), length);
  const Descriptor file = open_path(from, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
  return file && SetFileInformationByHandle(handle_of(file.get()), kRenameWithFlags, request.data(),
                                            static_cast<DWORD>(request.size())) != 0;
}

bool denies_deletion(const std::string& path) {
  return !open_path(path, DELETE) && GetLastError() == ERROR_ACCESS_DENIED;
}

}  // namespace

// ReplaceFileW is not used: it takes several steps, and between them the name has no file.
bool move_path(const std::string& from, const std::string& to, DWORD flags) {
  const std::wstring source = native_path(from);
  const std::wstring target = native_path(to);
  const bool replaces = (flags & MOVEFILE_REPLACE_EXISTING) != 0;
  return retry_while_in_use([&] {
    if (MoveFileExW(source.c_str(), target.c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0) {
      return true;
    }
    if (GetLastError() != ERROR_ACCESS_DENIED) {
      return false;
    }
    if (replaces && replace_under_readers(from, target)) {
      return true;
    }
    // Windows also says "access denied" where the target, or a file in the folder, is open.
    SetLastError(denies_deletion(replaces ? to : from) ? ERROR_ACCESS_DENIED
                                                       : ERROR_SHARING_VIOLATION);
    return false;
  });
}

Result<void> rename_over(const std::string& from, const std::string& to) {
  return move_path(from, join(parent_of(to), stored_name(to)), MOVEFILE_REPLACE_EXISTING)
             ? Result<void>()
             : system_error(to, "replace");
}

Result<void> rename_to_new(const std::string& from, const std::string& to) {
  if (move_path(from, to)) {
    return {};
  }
  const DWORD number = GetLastError();
  return number == ERROR_ALREADY_EXISTS || number == ERROR_FILE_EXISTS ? within(to, conflict())
                                                                       : system_error(to, "create");
}

// Renames are written through already. Many file systems cannot flush a folder, and each says so in
// its own way, so only a fault of the disk is an error.
Result<void> sync_directory(const std::string& path, StorageState storage) {
  const Descriptor folder = open_path(path, FILE_ADD_SUBDIRECTORY);
  if (folder && FlushFileBuffers(handle_of(folder.get())) == 0 &&
      (GetLastError() == ERROR_IO_DEVICE || GetLastError() == ERROR_DISK_FULL)) {
    return with_storage(system_error(path, "sync the folder"), storage);
  }
  return {};
}

// On Windows, holding the file open for writing already marks it as in use.
bool claim(const Descriptor& /*file*/, const std::string& /*path*/) {
  return true;
}

bool remove_unclaimed(const std::string& path) {
  return static_cast<bool>(open_path(path, DELETE,
                                     FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT,
                                     FILE_SHARE_READ | FILE_SHARE_DELETE));
}

// The lock is a file that its holder shares with nobody, and that Windows deletes when the holder
// ends. Its name is a pending file's, so no listing shows it.
Result<std::optional<Descriptor>> try_to_lock(const std::string& folder) {
  constexpr int kTries = 100;
  const std::wstring name = native_path(join(folder, ".savetool-lock.pending"));
  // Access is denied for a moment while the file is being deleted, and always in a read-only
  // folder. There, the write that follows gives the error.
  for (int tries = 0; tries < kTries; ++tries) {
    Descriptor lock =
        owning(CreateFileW(name.c_str(), GENERIC_WRITE | DELETE, 0, nullptr, OPEN_ALWAYS,
                           FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_TEMPORARY, nullptr));
    if (lock) {
      return std::optional(std::move(lock));
    }
    const DWORD number = GetLastError();
    if (number == ERROR_SHARING_VIOLATION || number == ERROR_DELETE_PENDING) {
      return std::optional<Descriptor>();
    }
    if (number != ERROR_ACCESS_DENIED && !(is_missing(folder) && open_path(folder, 0))) {
      return system_error(folder, "open the folder");
    }
    Sleep(2);
  }
  return std::optional(Descriptor());
}

// An NTFS file id includes a reuse count, so it is not given out again. Holding the file open would
// only prevent replacing it.
Result<Descriptor> reserve_identity(const std::string& path) {
  return open_path(path, 0) ? Result(Descriptor()) : system_error(path, "read");
}

Result<void> remove_file(const std::string& path) {
  const std::wstring name = native_path(path);
  if (!retry_while_in_use([&] { return DeleteFileW(name.c_str()) != 0; })) {
    return is_missing(path) ? Result<void>() : system_error(path, "delete");
  }
  return sync_directory(parent_of(path));
}

// RemoveDirectoryW would delete a junction, whatever lies behind it.
void remove_directory_if_empty(const std::string& path) {
  if (!is_link(path)) {
    RemoveDirectoryW(native_path(path).c_str());
  }
}

Result<void> check_writable(const std::string& path) {
  if (!open_path(path, FILE_WRITE_DATA) && GetLastError() == ERROR_ACCESS_DENIED) {
    return system_error(path, "write");
  }
  return {};
}

}  // namespace save::os

// Listing, making, deleting and exchanging folders.
#include "os/folders.hpp"

#include <memory>

#include "base/error.hpp"
#include "os/durable.hpp"
#include "os/storage_errors.hpp"
#include "os/windows/calls.hpp"

namespace save::os {
namespace {

// Where the old folder waits during an exchange.
std::string aside_of(const std::string& staged) {
  return staged + "-old";
}

bool exists(const std::string& path) {
  return !file_identity(path).empty();
}

}  // namespace

Result<std::vector<FolderEntry>> entries_of(const std::string& folder) {
  std::wstring pattern = native_path(folder);
  if (!pattern.empty()) {
    pattern.append(pattern.ends_with(L'\\') ? 0 : 1, L'\\') += L'*';
  }
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch,
                                   nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) {
    return system_error(folder, "list");
  }
  const std::unique_ptr<void, decltype(&FindClose)> closer(search, FindClose);
  std::vector<FolderEntry> entries;
  do {
    const bool is_link = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                         IsReparseTagNameSurrogate(found.dwReserved0) != 0;
    const bool is_folder = (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    if (std::string name = narrow(found.cFileName); name != "." && name != "..") {
      entries.push_back({std::move(name), is_link     ? FileType::Other
                                          : is_folder ? FileType::Directory
                                                      : FileType::Regular});
    }
  } while (FindNextFileW(search, &found) != 0);
  return GetLastError() == ERROR_NO_MORE_FILES ? Result(std::move(entries))
                                               : system_error(folder, "list");
}

Result<std::string> real_path(const std::string& path) {
  const std::string whole = normal_path(absolute(path));
  const Descriptor found = open_path(whole, 0);
  if (!found) {
    if (!is_missing(whole) || parent_of(whole) == whole) {
      return system_error(path, "open");
    }
    SAVE_TRY(parent, real_path(parent_of(whole)));
    return join(parent, name_of(whole));
  }
  // The drivers of some RAM disks and shared folders cannot answer this.
  const std::string real = text_from([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(handle_of(found.get()), buffer, size, FILE_NAME_NORMALIZED);
  });
  return plain_path(real.empty() ? whole : real);
}

Result<bool> make_folder(const std::string& path, const std::string& like,
                         const std::string& shown) {
  SAVE_CHECK(exists(shown) ? Result<void>() : check_new_name(shown));
  std::string permissions = permissions_of(like);
  SECURITY_ATTRIBUTES security{sizeof security, permissions.empty() ? nullptr : permissions.data(),
                               FALSE};
  const std::wstring name = native_path(path);
  const bool is_new = CreateDirectoryW(name.c_str(), &security) != 0;
  return is_new || GetLastError() == ERROR_ALREADY_EXISTS ? Result(is_new)
                                                          : system_error(shown, "make the folder");
}

// On Windows, a new folder inherits its parent's permissions automatically.
void inherit_owner(const std::string& /*folder*/) {}

bool hard_link(const std::string& from, const std::string& to) {
  return !is_link(from) &&
         CreateHardLinkW(native_path(to).c_str(), native_path(from).c_str(), nullptr) != 0;
}

Result<void> copy_file(const std::string& from, const std::string& to) {
  const std::wstring source = native_path(from);
  const std::wstring target = native_path(to);
  return retry_while_in_use([&] {
    return CopyFileExW(source.c_str(), target.c_str(), nullptr, nullptr, nullptr,
                       COPY_FILE_FAIL_IF_EXISTS | COPY_FILE_COPY_SYMLINK) != 0;
  })
             ? Result<void>()
             : system_error(from, "copy");
}

Result<void> remove_folder(const std::string& path) {
  const std::wstring name = native_path(path);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    return is_missing(path) ? Result<void>() : system_error(path, "delete");
  }
  const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  if (is_folder && !is_link(path)) {
    SAVE_TRY(entries, entries_of(path));
    for (const FolderEntry& entry : entries) {
      SAVE_CHECK(remove_folder(join(path, entry.name)));
    }
  }
  // A file's other hard links share its attributes, so they get the read-only mark back.
  const bool is_read_only = (attributes & FILE_ATTRIBUTE_READONLY) != 0;
  const Descriptor file = is_read_only ? open_path(path, FILE_WRITE_ATTRIBUTES) : Descriptor();
  const auto mark = [&](DWORD marks) {
    FILE_BASIC_INFO basic{};
    basic.FileAttributes = marks;
    return file && SetFileInformationByHandle(handle_of(file.get()), FileBasicInfo, &basic,
                                              sizeof basic) != 0;
  };
  mark(is_folder ? FILE_ATTRIBUTE_DIRECTORY : FILE_ATTRIBUTE_NORMAL);
  const Result<void> removed = retry_while_in_use([&] {
    return (is_folder ? RemoveDirectoryW : DeleteFileW)(name.c_str()) != 0;
  })
                                   ? Result<void>()
                                   : system_error(path, "delete");
  mark(attributes);
  return removed;
}

Result<void> StagedFolder::finish() {
  for (const std::string& inner : written_) {
    // A copy of a read-only file cannot be opened to flush it.
    if (const Descriptor file = open_path(join(path_, inner), GENERIC_WRITE)) {
      SAVE_CHECK(sync_file(file, join(destination_, inner)));
    }
  }
  return {};
}

Result<void> StagedFolder::exchange() const {
  const std::string aside = aside_of(path_);
  if (!move_path(destination_, aside)) {
    return system_error(destination_, "replace");
  }
  if (!move_path(path_, destination_)) {
    const Error error = system_error(destination_, "replace");
    return with_storage(
        error, move_path(aside, destination_) ? StorageState::Unchanged : StorageState::Unknown);
  }
  return move_path(aside, path_)
             ? Result<void>()
             : with_storage(system_error(aside, "move the old folder"), StorageState::Changed);
}

Result<void> StagedFolder::recover(const std::string& path, const std::string& destination) {
  const std::string aside = aside_of(path);
  if (!exists(aside)) {
    return {};
  }
  const Result<Descriptor> lock = lock_directory(parent_of(destination));
  SAVE_CHECK(lock);
  if (exists(aside) && exists(path) && exists(destination)) {
    return fail(ErrorCode::Conflict,
                "{}: a write to it was interrupted, and another program has created the folder "
                "again. The save from before that write is in {}; move it back, or delete it",
                destination, aside);
  }
  return !exists(aside) || move_path(aside, exists(destination) ? path : destination)
             ? Result<void>()
             : system_error(aside, "put back");
}

Result<void> StagedFolder::create() const {
  remove_directory_if_empty(destination_);
  return rename_to_new(path_, destination_);
}

}  // namespace save::os

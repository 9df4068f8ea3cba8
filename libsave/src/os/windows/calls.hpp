// What the files of windows/ share.
#pragma once

#include <windows.h>

#include <functional>
#include <string>
#include <string_view>

#include "os/system.hpp"

namespace save::os {

/// Returns the text that `call` writes. Like GetFullPathNameW, `call` must return the size that it
/// needs if the buffer is too small.
std::string text_from(const std::function<DWORD(wchar_t* buffer, DWORD size)>& call);

/// The path in the \\?\ form, which has no limit of 260 characters, and in which Windows takes
/// every name literally. A path with a character that no file's name may hold gives "", for which
/// every call fails.
std::wstring native_path(const std::string& path);
/// Turns the \\?\ form into the usual one.
std::string plain_path(std::string path);

inline HANDLE handle_of(Descriptor::Native file) {
  return reinterpret_cast<HANDLE>(file);
}

inline Descriptor owning(HANDLE handle) {
  return Descriptor(reinterpret_cast<Descriptor::Native>(handle));
}

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Opens a file or a folder that exists. Test the result, and on failure see GetLastError().
Descriptor open_path(const std::string& path, DWORD access, DWORD flags = 0,
                     DWORD sharing = kShareAll);

/// The system's words for an error, in the user's language.
std::string system_message(DWORD number);
/// Whether the last call failed because there is nothing at `path`.
bool is_missing(const std::string& path);
/// Fails with Refused if a game could not open a file that was created with this name.
Result<void> check_new_name(const std::string& path);

/// Retries the call for a few seconds while it fails because another program has the file open.
/// Virus scanners and indexers open each new file for a moment.
bool retry_while_in_use(const std::function<bool()>& call);
/// Moves a file or a folder, retrying while it is in use. `flags` are those of MoveFileExW.
bool move_path(const std::string& from, const std::string& to, DWORD flags = 0);

/// Who may use the file or folder, as a security descriptor. Empty if that cannot be read.
std::string permissions_of(const std::string& path);

}  // namespace save::os

#include "os/windows/calls.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"

namespace save::os {
namespace {

constexpr std::string_view kLongForm = "//?/";
constexpr std::string_view kLongShare = "//?/UNC/";

// After a colon, NTFS would treat the rest as the name of a hidden stream.
std::size_t forbidden_character(std::string_view path) {
  return path.find_first_of("<>:\"|?*", root_size(path));
}

bool is_device(const std::string& path) {
  return is_one_of(lowercase(path), "nul con") || normal_path(path).starts_with("//./");
}

bool is_held(DWORD number) {
  return number == ERROR_SHARING_VIOLATION || number == ERROR_LOCK_VIOLATION ||
         number == ERROR_USER_MAPPED_FILE;
}

}  // namespace

std::wstring wide(std::string_view text) {
  const std::string bytes = utf16_from_utf8(text, std::endian::little);
  std::wstring units(bytes.size() / 2, L'\0');
  std::memcpy(units.data(), bytes.data(), bytes.size());
  return units;
}

std::string narrow(std::wstring_view text) {
  return utf8_from_utf16({reinterpret_cast<const char*>(text.data()), 2 * text.size()},
                         std::endian::little);
}

std::string text_from(const std::function<DWORD(wchar_t*, DWORD)>& call) {
  for (std::wstring buffer(MAX_PATH, L'\0');;) {
    const DWORD size = call(buffer.data(), static_cast<DWORD>(buffer.size()));
    if (size < buffer.size()) {
      return narrow({buffer.data(), size});
    }
    buffer.resize(size + 1);
  }
}

std::wstring native_path(const std::string& path) {
  if (is_device(path)) {
    return wide(path);
  }
  if (forbidden_character(path) != std::string::npos) {
    return {};
  }
  std::string whole = normal_path(absolute(path));
  if (!whole.starts_with(kLongForm)) {
    whole = whole.starts_with("//") ? std::string(kLongShare) + whole.substr(2)
                                    : std::string(kLongForm) + whole;
  }
  std::ranges::replace(whole, '/', '\\');
  return wide(whole);
}

std::string plain_path(std::string path) {
  path = normal_path(path);
  return path.starts_with(kLongShare)  ? "//" + path.substr(kLongShare.size())
         : path.starts_with(kLongForm) ? path.substr(kLongForm.size())
                                       : path;
}

// GetFullPathNameW is given only the root, since it would drop a dot from the end of a name.
std::string absolute(const std::string& path) {
  const std::size_t root = root_size(path);
  if (root > 2) {
    return path;
  }
  const std::wstring start = wide(path.substr(0, root) + '.');
  return join(text_from([&](wchar_t* buffer, DWORD size) {
                return GetFullPathNameW(start.c_str(), size, buffer, nullptr);
              }),
              path.substr(root));
}

std::string system_message(DWORD number) {
  std::array<wchar_t, 512> text{};
  const DWORD size = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, number, 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
  std::string message = narrow({text.data(), size});
  message.resize(message.find_last_not_of(" .") + 1);
  return message.empty() ? fmt::format("Windows error {}", number) : message;
}

Error system_error(std::string_view path, std::string_view action) {
  const DWORD number = GetLastError();
  const std::string_view shown = path.empty() ? "." : path;
  // The path is not shown, since it has the arguments that followed it.
  if (path.find('"') != std::string_view::npos) {
    return fail(
        ErrorCode::Usage,
        "Windows does not allow \" in a file name. A backslash before a closing quote makes "
        "the quote part of the argument, so leave that backslash out");
  }
  if (const std::size_t at = forbidden_character(path); at != std::string_view::npos) {
    return fail(ErrorCode::Usage, "{}: cannot {}: {}", shown, action,
                windows_name_problem(path.substr(at, 1)));
  }
  return fail(number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND ? ErrorCode::NotFound
                                                                               : ErrorCode::Io,
              "{}: cannot {}: {}", shown, action,
              is_held(number) ? "another program has it open, such as the game or a virus scanner; "
                                "close that program and try again"
                              : system_message(number));
}

Descriptor open_path(const std::string& path, DWORD access, DWORD flags, DWORD sharing) {
  const std::wstring name = native_path(path);
  return owning(CreateFileW(name.c_str(), access, sharing, nullptr, OPEN_EXISTING,
                            flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

bool is_missing(const std::string& path) {
  const DWORD number = GetLastError();
  return path.find('"') == std::string::npos &&
         (number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND ||
          number == ERROR_INVALID_NAME || number == ERROR_FILENAME_EXCED_RANGE);
}

Result<void> check_new_name(const std::string& path) {
  const std::string problem = windows_name_problem(name_of(normal_path(path)));
  return problem.empty() ? Result<void>()
                         : fail(ErrorCode::Refused, "{}: {}; choose another name", path, problem);
}

bool retry_while_in_use(const std::function<bool()>& call) {
  constexpr ULONGLONG kPatienceMilliseconds = 5000;
  constexpr DWORD kLongestPause = 100;
  const ULONGLONG deadline = GetTickCount64() + kPatienceMilliseconds;
  for (DWORD pause = 1; !call(); pause = std::min(2 * pause, kLongestPause)) {
    if (!is_held(GetLastError()) || GetTickCount64() > deadline) {
      return false;
    }
    Sleep(pause);
  }
  return true;
}

std::string permissions_of(const std::string& path) {
  const std::wstring name = path.empty() ? std::wstring() : native_path(path);
  DWORD size = 0;
  GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::string permissions(size, '\0');
  return GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, permissions.data(), size,
                          &size) != 0
             ? permissions
             : "";
}

}  // namespace save::os

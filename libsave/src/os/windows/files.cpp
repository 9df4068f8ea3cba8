// Asking about files.
#include <fmt/core.h>

#include "base/binary.hpp"
#include "base/utf16.hpp"
#include "os/durable.hpp"
#include "os/windows/calls.hpp"

// This needs windows.h first.
#include <winioctl.h>

namespace save::os {
namespace {

// Opening with no access works even while another program keeps the file to itself.
std::optional<BY_HANDLE_FILE_INFORMATION> information_on(const Descriptor& file) {
  BY_HANDLE_FILE_INFORMATION information{};
  return file && GetFileInformationByHandle(handle_of(file.get()), &information) != 0
             ? std::optional(information)
             : std::nullopt;
}

std::uint64_t joined(DWORD high, DWORD low) {
  return (std::uint64_t{high} << 32U) | low;
}

}  // namespace

Result<FileType> file_type(const std::string& path) {
  // Do not open a named pipe, since that would use up the connection meant for its reader.
  if (normal_path(path).starts_with("//./")) {
    return FileType::Other;
  }
  const Descriptor file = open_path(path, 0);
  if (!file) {
    return is_missing(path) ? Result<FileType>(FileType::Missing) : system_error(path, "open");
  }
  if (GetFileType(handle_of(file.get())) != FILE_TYPE_DISK) {
    return FileType::Other;
  }
  const auto information = information_on(file);
  if (!information) {
    return system_error(path, "open");
  }
  return (information->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileType::Directory
                                                                         : FileType::Regular;
}

// Symbolic links and junctions are links. Other reparse points, such as the files that OneDrive
// keeps, are ordinary files.
std::optional<std::string> link_target(const std::string& path) {
  const DWORD attributes = GetFileAttributesW(native_path(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
    return std::nullopt;
  }
  const Descriptor link = open_path(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  std::string data(MAXIMUM_REPARSE_DATA_BUFFER_SIZE, '\0');
  DWORD size = 0;
  DeviceIoControl(handle_of(link.get()), FSCTL_GET_REPARSE_POINT, nullptr, 0, data.data(),
                  static_cast<DWORD>(data.size()), &size, nullptr);
  ByteReader header(data);  // A REPARSE_DATA_BUFFER, which only the driver kit declares.
  const std::uint64_t tag = header.number(4);
  if (tag != IO_REPARSE_TAG_SYMLINK && tag != IO_REPARSE_TAG_MOUNT_POINT) {
    return std::nullopt;
  }
  header.number(4);
  const std::size_t start = header.number(2) + (tag == IO_REPARSE_TAG_SYMLINK ? 20 : 16);
  std::string target =
      utf8_from_utf16(std::string_view(data).substr(std::min(start, data.size()), header.number(2)),
                      std::endian::little);
  return target.starts_with(R"(\??\)") ? target.replace(1, 1, "\\") : target;
}

std::string file_identity(const std::string& path) {
  const Descriptor file = path.empty() ? Descriptor() : open_path(path, 0);
  // Only the longer id is unique on ReFS, and only the shorter exists on FAT.
  if (FILE_ID_INFO id{}; file && GetFileInformationByHandleEx(handle_of(file.get()), FileIdInfo,
                                                              &id, sizeof id) != 0) {
    ByteReader halves({reinterpret_cast<const char*>(&id.FileId), sizeof id.FileId});
    const std::uint64_t low = halves.number(8);
    return fmt::format("{}:{}:{}", id.VolumeSerialNumber, low, halves.number(8));
  }
  const auto found = information_on(file);
  return found ? fmt::format("{}:{}", found->dwVolumeSerialNumber,
                             joined(found->nFileIndexHigh, found->nFileIndexLow))
               : "";
}

std::size_t file_size(const std::string& path) {
  const auto found = information_on(open_path(path, 0));
  return found ? joined(found->nFileSizeHigh, found->nFileSizeLow) : 0;
}

std::int64_t time_of_change(const std::string& path) {
  const FILETIME time =
      information_on(open_path(path, 0)).value_or(BY_HANDLE_FILE_INFORMATION{}).ftLastWriteTime;
  return static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime));
}

std::string stored_name(const std::string& path) {
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileExW(native_path(path).c_str(), FindExInfoBasic, &found,
                                   FindExSearchNameMatch, nullptr, 0);
  if (search == INVALID_HANDLE_VALUE) {
    return name_of(path);
  }
  FindClose(search);
  return narrow(found.cFileName);
}

// A new file takes its permissions from its folder, whoever makes it.
bool can_act_as_owner(const std::string& path) {
  return !file_identity(path).empty() && check_writable(path) &&
         open_path(parent_of(path), FILE_ADD_FILE);
}

Result<std::string> path_for_libraries(const std::string& path) {
  SAVE_CHECK(file_identity(path).empty() ? check_new_name(path) : Result<void>());
  return narrow(native_path(path));
}

}  // namespace save::os

// The calls that posix/ and windows/ each provide to the rest of os/. An error names `shown` where
// there is one, since the path may be a temporary file's.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"
#include "os/files.hpp"

namespace save::os {

/// From this thread's last failed call: "path: cannot <action>: <reason>".
Error system_error(std::string_view path, std::string_view action);

Descriptor::Native standard_input();
Descriptor::Native standard_output();
/// Opens a file for reading. The descriptor is empty if there is no such file.
Result<Descriptor> open_if_present(const std::string& path);
/// Opens a pipe or a device for writing.
Result<Descriptor> open_to_write(const std::string& path);
/// Fails if the file exists. It takes the permissions and owner of `like`, if that exists.
Result<Descriptor> create_file(const std::string& path, const std::string& like,
                               const std::string& shown);

/// None for anything but a regular file.
std::optional<std::size_t> regular_size(Descriptor::Native file);
Result<void> seek(Descriptor::Native file, std::size_t offset, std::string_view shown);
/// 0 at the end of the input.
Result<std::size_t> read_some(Descriptor::Native file, std::span<char> buffer,
                              std::string_view shown);
/// Reads until the buffer is full or the input ends. Unlike the rest, it has one implementation for
/// both platforms, in files.cpp.
Result<std::size_t> fill(Descriptor::Native file, std::span<char> buffer, std::string_view path);
Result<void> write_all(Descriptor::Native file, std::string_view bytes, std::string_view shown);
Result<void> sync_file(const Descriptor& file, std::string_view shown);

/// Marks a new file as in use until it is closed. False if it was deleted as abandoned before that.
bool claim(const Descriptor& file, const std::string& path);
/// Deletes the file, unless a running process may have claimed it.
bool remove_unclaimed(const std::string& path);
/// Returns none while another writer holds the folder's lock. On a file system without locks it
/// succeeds, and the descriptor holds no lock.
Result<std::optional<Descriptor>> try_to_lock(const std::string& folder);

/// These two rename in one step. The second fails with Conflict if `to` exists.
Result<void> rename_over(const std::string& from, const std::string& to);
Result<void> rename_to_new(const std::string& from, const std::string& to);

struct FolderEntry {
  std::string name;
  FileType type;  ///< A link is FileType::Other.
};

/// The entries are unsorted. Fails with NotFound if the folder does not exist.
Result<std::vector<FolderEntry>> entries_of(const std::string& folder);

/// False if something has that name already. If the folder `like` exists, the new one is no more
/// open to other users than that.
Result<bool> make_folder(const std::string& path, const std::string& like,
                         const std::string& shown);
/// Gives a new folder to the owner of the folder above it, where this process may.
void inherit_owner(const std::string& folder);
/// False where a hard link cannot be made, as to a folder.
bool hard_link(const std::string& from, const std::string& to);
/// A link is copied as a link.
Result<void> copy_file(const std::string& from, const std::string& to);

}  // namespace save::os

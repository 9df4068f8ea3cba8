#include "os/durable.hpp"

#include <chrono>
#include <random>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace save::os {
namespace {

std::string pending_prefix(const std::string& destination) {
  return fmt::format(".savetool-{:016x}-", hash_bytes(stored_name(destination)));
}

}  // namespace

PendingFile::PendingFile(std::string temporary, std::string destination, Descriptor file)
    : temporary_(std::move(temporary)),
      destination_(std::move(destination)),
      file_(std::move(file)) {}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : temporary_(std::exchange(other.temporary_, {})),
      destination_(std::move(other.destination_)),
      file_(std::move(other.file_)) {}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) {
    file_ = Descriptor();
    [[maybe_unused]] const Result<void> removed = remove_file(temporary_);
  }
}

Result<PendingFile> PendingFile::write(const std::string& path, std::string_view bytes,
                                       const std::string& like, const std::string& slot) {
  SAVE_TRY(destination, follow_links(path));
  std::random_device random;
  const std::string temporary =
      join(parent_of(destination),
           fmt::format("{}{:08x}-{:08x}.pending", pending_prefix(slot.empty() ? destination : slot),
                       random(), random()));
  SAVE_TRY(file, create_file(temporary, like, path));
  PendingFile pending(temporary, destination, std::move(file));
  if (!claim(pending.file_, temporary)) {
    return write(path, bytes, like, slot);
  }
  SAVE_CHECK(write_all(pending.file_.get(), bytes, path));
  SAVE_CHECK(sync_file(pending.file_, path));
  return pending;
}

Result<void> PendingFile::finish() {
  temporary_.clear();
  file_ = Descriptor();
  return sync_directory(parent_of(destination_));
}

Result<void> PendingFile::replace() {
  SAVE_CHECK(rename_over(temporary_, destination_));
  return finish();
}

Result<void> PendingFile::create() {
  SAVE_CHECK(rename_to_new(temporary_, destination_));
  return finish();
}

bool is_pending_name(std::string_view name) {
  return name.starts_with(".savetool-") && name.ends_with(".pending");
}

Result<Leftovers> Leftovers::in(const std::string& folder) {
  SAVE_TRY(names, list_directory(folder));
  std::erase_if(names, [](const std::string& name) { return !is_pending_name(name); });
  Leftovers found;
  found.names_ = std::move(names);
  return found;
}

std::vector<std::string> Leftovers::of(const std::string& path) const {
  std::vector<std::string> paths;
  const std::string prefix = names_.empty() ? "" : pending_prefix(path);
  for (const std::string& name : names_) {
    if (name.starts_with(prefix)) {
      paths.push_back(join(parent_of(path), name));
    }
  }
  return paths;
}

void Leftovers::remove_abandoned(const std::string& path) {
  for (const std::string& leftover : of(path)) {
    if (remove_unclaimed(leftover)) {
      std::erase(names_, name_of(leftover));
    }
  }
}

void Leftovers::remove_abandoned_beside(const std::string& path) {
  if (Result<Leftovers> leftovers = in(parent_of(path))) {
    leftovers->remove_abandoned(path);
  }
}

Result<Descriptor> lock_directory(const std::string& path) {
  constexpr std::chrono::seconds kPatience(30);
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (;;) {
    SAVE_TRY(lock, try_to_lock(path));
    if (lock) {
      return std::move(*lock);
    }
    if (std::chrono::steady_clock::now() > deadline) {
      return fail(ErrorCode::Io, "{}: another program has kept the folder locked for {} seconds",
                  path.empty() ? "." : path, kPatience.count());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Result<void> make_directories(const std::string& path) {
  SAVE_TRY(type, file_type(path));
  if (type == FileType::Directory) {
    return {};
  }
  const std::string parent = parent_of(path);
  SAVE_CHECK(parent == path ? Result<void>() : make_directories(parent));
  SAVE_TRY(is_new, make_folder(path, "", path));
  if (!is_new) {
    return type == FileType::Missing
               ? Result<void>()
               : fail(ErrorCode::Io, "{}: cannot make the folder: File exists", path);
  }
  inherit_owner(path);
  return sync_directory(parent, StorageState::Unchanged);
}

Result<std::string> follow_links(std::string path) {
  constexpr int kMostLinks = 40;
  for (int followed = 0; followed <= kMostLinks; ++followed) {
    const std::optional<std::string> target = link_target(path);
    if (!target) {
      return path;
    }
    path = is_rooted(*target) ? *target : join(parent_of(path), *target);
  }
  return fail(ErrorCode::Io, "{}: cannot follow the link", path);
}

}  // namespace save::os

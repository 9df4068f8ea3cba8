#include "backends/file/slot_files.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "backends/file/screenshots.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"

namespace save {
namespace {

constexpr std::string_view kIntentHeader = "savetool intent 1\n";

// Part names may come from a database, and so are checked before they become paths.
bool is_part_name(const std::string& part) {
  return part == Bundle::kMain || part == Bundle::kGameBackup || part == Bundle::kRetired ||
         Bundle::log_start(part) || std::ranges::count(screenshot_parts(), part) > 0;
}

std::string digest_or_dash(const Bytes* bytes) {
  return bytes == nullptr ? "-" : digest(bytes->view());
}

}  // namespace

std::string own_folder(const std::string& file) {
  return os::join(os::join(os::parent_of(file), ".savetool"), os::name_of(file) + '~');
}

SlotFiles::SlotFiles(std::string file, std::size_t max_size)
    : file_(std::move(file)), intent_(os::join(own_folder(file_), "intent")), max_size_(max_size) {}

std::string SlotFiles::path_of(std::string_view part) const {
  return is_screenshot(part) ? screenshot_path(file_, part) : file_ + std::string(part);
}

Result<void> SlotFiles::read_into(Bundle& bundle, const std::vector<std::string>& parts,
                                  const Bundle& likely) const {
  for (const std::string& part : parts) {
    if (!part.empty() && path_of(part) == file_) {
      continue;  // The save itself is called NAME.png, so that is not its screenshot.
    }
    SAVE_TRY(bytes, os::read_file(path_of(part), max_size_, likely.find(part)));
    // Windows finds NAME.png under NAME.PNG too.
    if (bytes && (!is_screenshot(part) ||
                  os::stored_name(path_of(part)).ends_with(part.substr(part.rfind('.'))))) {
      bundle.parts.emplace(part, std::move(*bytes));
    }
  }
  return bundle.size() > max_size_ ? within(file_, too_large(max_size_)) : Result<void>();
}

// After the header, each change is a line "OLD_DIGEST SIZE PART" followed by the new bytes. The
// digest is "-" for a new part, and the size is "-" for a deleted one.
Result<std::vector<SlotFiles::Change>> SlotFiles::read_intent() const {
  SAVE_TRY(intent, os::read_file(intent_, std::numeric_limits<std::size_t>::max() / 4));
  std::vector<Change> changes;
  if (!intent) {
    return changes;
  }
  const auto stuck = [&](std::string_view why) {
    return fail(
        ErrorCode::Conflict,
        "{}: a write to it was interrupted, and {}. Delete {} to keep its files as they are now",
        file_, why, intent_);
  };
  if (!intent->view().starts_with(kIntentHeader)) {
    return stuck("the record of that write is damaged");
  }
  for (std::string_view rest = intent->view().substr(kIntentHeader.size()); !rest.empty();) {
    Change change{{}, std::string(take_until(rest, ' ')), {}};
    const std::string_view size_text = take_until(rest, ' ');
    change.part = take_until(rest, '\n');
    const auto size = parse_integer<std::size_t>(size_text);
    if (!is_part_name(change.part) || (size ? *size > rest.size() : size_text != "-")) {
      return stuck("the record of that write is damaged");
    }
    if (size) {
      change.bytes = intent->share(rest.substr(0, *size));
      rest.remove_prefix(*size);
    }
    SAVE_TRY(now, os::read_file(path_of(change.part), max_size_));
    if (now != change.bytes && digest_or_dash(now ? &*now : nullptr) != change.old_digest) {
      return stuck(path_of(change.part) + " has changed since");
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

Result<void> SlotFiles::add_intended(Bundle& bundle) const {
  SAVE_TRY(changes, read_intent());
  for (const Change& change : changes) {
    bundle.interrupted = true;
    bundle.parts.erase(change.part);
    if (change.bytes) {
      bundle.parts.emplace(change.part, *change.bytes);
    }
  }
  return {};
}

// Writes come before deletions, so that a log segment is deleted only once the checkpoint that
// includes it is durable.
Result<std::vector<SlotFiles::Change>> SlotFiles::changes_between(const Bundle& previous,
                                                                  const Bundle& next) const {
  std::vector<Change> changes;
  for (const auto& [part, bytes] : next.parts) {
    if (!is_part_name(part)) {
      return fail(ErrorCode::Refused, "{}: a folder cannot hold its part \"{}\"", file_, part);
    }
    const Bytes* old = previous.find(part);
    if (old == nullptr && !part.empty()) {
      SAVE_TRY(other, os::read_file(path_of(part), max_size_));
      if (other && *other != bytes) {
        return fail(ErrorCode::Refused, "{}: it is not part of the slot, but is in the way",
                    path_of(part));
      }
    }
    if (old == nullptr || *old != bytes) {
      changes.push_back({part, digest_or_dash(old), bytes});
    }
  }
  for (const auto& [part, bytes] : previous.parts) {
    if (next.find(part) == nullptr) {
      changes.push_back({part, digest_or_dash(&bytes), {}});
    }
  }
  for (const Change& change : changes) {
    SAVE_CHECK(os::check_writable(path_of(change.part)));
  }
  return changes;
}

Result<void> SlotFiles::carry_out(const std::vector<Change>& changes) const {
  for (const Change& change : changes) {
    const std::string path = path_of(change.part);
    if (change.bytes) {
      SAVE_TRY(pending, os::PendingFile::write(path, change.bytes->view(),
                                               change.old_digest == "-" ? file_ : path));
      SAVE_CHECK(pending.replace());
    } else {
      SAVE_CHECK(os::remove_file(path));
    }
  }
  SAVE_CHECK(os::remove_file(intent_));
  os::remove_directory_if_empty(os::parent_of(intent_));
  os::remove_directory_if_empty(os::parent_of(os::parent_of(intent_)));
  return {};
}

Result<void> SlotFiles::finish_interrupted() const {
  SAVE_TRY(changes, read_intent());
  return changes.empty() ? Result<void>() : carry_out(changes);
}

Result<void> SlotFiles::change(const Bundle& previous, const Bundle& next,
                               const std::function<Result<void>()>& last_check) const {
  SAVE_TRY(changes, changes_between(previous, next));
  if (changes.empty()) {
    return {};
  }
  if (const Change& only = changes.front(); changes.size() == 1) {
    const std::string path = path_of(only.part);
    if (!only.bytes) {
      SAVE_CHECK(last_check());
      return os::remove_file(path);
    }
    const bool is_new = only.old_digest == "-";
    SAVE_TRY(pending, os::PendingFile::write(path, only.bytes->view(), is_new ? file_ : path));
    SAVE_CHECK(last_check());
    return is_new && only.part.empty() ? pending.create() : pending.replace();
  }
  std::string intent(kIntentHeader);
  for (const Change& change : changes) {
    intent += fmt::format("{} {} {}\n", change.old_digest,
                          change.bytes ? std::to_string(change.bytes->size()) : "-", change.part);
    intent += change.bytes.value_or(Bytes()).view();
  }
  SAVE_CHECK(os::make_directories(os::parent_of(intent_)));
  SAVE_TRY(pending, os::PendingFile::write(intent_, intent, file_));
  SAVE_CHECK(last_check());
  SAVE_CHECK(pending.replace());
  if (const Result<void> done = carry_out(changes); !done) {
    Error error = done.error();
    error.message += "; the next write to the slot finishes this one";
    error.storage = StorageState::Changed;
    return error;
  }
  return {};
}

}  // namespace save

#include "backends/prefs/key_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/view.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save::prefs {
namespace {

Flavour flavour_by_name(const std::string& path) {
  const std::string name = lowercase(os::name_of(path));
  return name == "user.reg"         ? Flavour::Wine
         : name.ends_with(".reg")   ? Flavour::Reg
         : name.ends_with(".plist") ? Flavour::Plist
         : name.ends_with(".xml")   ? Flavour::Android
                                    : Flavour::Linux;
}

}  // namespace

const std::vector<std::string>& flavour_names() {
  static const std::vector<std::string> names{"linux", "android",  "plist", "plist-xml",
                                              "reg",   "reg-8bit", "wine"};
  return names;
}

KeyFile::KeyFile(std::string path, std::string section, std::optional<Flavour> flavour,
                 std::size_t max_size)
    : path_(std::move(path)),
      section_(std::move(section)),
      flavour_(flavour),
      max_size_(max_size) {}

KeyFile::KeyFile(LiveKey live, std::size_t max_size)
    : KeyFile(live.stand_in(), live.key(), Flavour::Reg, max_size) {
  live_ = std::move(live);
}

std::string KeyFile::identity() const {
  return live_ ? path_ : os::file_identity(path_);
}

void KeyFile::hold(const std::function<void()>& reads) {
  const bool was_held = std::exchange(is_held_, static_cast<bool>(load()));
  reads();
  is_held_ = was_held;
}

Result<void> KeyFile::check_exists() const {
  return on_disk_ ? Result<void>()
                  : fail(ErrorCode::NotFound, "no such {}", live_ ? "key in the registry" : "file");
}

std::vector<std::size_t> KeyFile::entries_with(std::string_view key) const {
  std::vector<std::size_t> found;
  for (auto [at, end] = entries_by_key_.equal_range(key); at != end; ++at) {
    found.push_back(at->second);
  }
  return found;
}

// The file may exceed the limit for one save: it holds several, and a registry export takes six
// bytes for each byte.
Result<std::optional<Bytes>> KeyFile::read_file() const {
  constexpr std::size_t kGrowth = 8;
  if (live_) {
    SAVE_TRY(state, live_->read());
    return live_->exported(state.values);
  }
  return os::read_file(path_,
                       kGrowth * std::clamp(max_size_, kDefaultMaxSize / kGrowth, kDefaultMaxSize),
                       on_disk_ ? &*on_disk_ : nullptr);
}

Result<void> KeyFile::load() {
  if (is_held_) {
    return {};
  }
  SAVE_TRY(bytes, read_file());
  if (file_ && bytes == on_disk_) {
    return {};
  }
  SAVE_TRY(file, bytes && !bytes->empty() ? File::read(*bytes)
                                          : File::blank(flavour_.value_or(flavour_by_name(path_))));
  if (flavour_ && file->flavour != flavour_) {
    return fail(ErrorCode::Usage, "the file exists, and its flavour is {}",
                flavour_names()[static_cast<std::size_t>(file->flavour)]);
  }
  if (!section_.empty() && !file->is_registry()) {
    return fail(ErrorCode::Usage, "only a registry file has sections");
  }
  adopt(file, bytes);
  return {};
}

void KeyFile::adopt(const FilePtr& file, const std::optional<Bytes>& on_disk) {
  entries_by_key_.clear();
  for (std::size_t i = 0; i < file->entries.size(); ++i) {
    entries_by_key_.emplace(file->entries[i].key, i);
  }
  on_disk_ = on_disk;
  file_ = file;
}

std::string KeyFile::sections_text() const {
  std::vector<std::string> names;
  for (const std::size_t section : sections_in_view(*file_)) {
    names.push_back(file_->sections[section].name);
  }
  return names.empty() ? "none" : listed(names, 8);
}

Result<std::optional<std::size_t>> KeyFile::chosen_section() const {
  if (!section_.empty()) {
    return file_->find_section(section_);
  }
  // Wine's registry also has Wine's own keys, which are never taken for the game's by default.
  const std::vector<std::size_t> shown = sections_in_view(*file_);
  if (shown.size() == 1 &&
      (file_->sections[shown[0]].has_prefs || file_->flavour != Flavour::Wine)) {
    return std::optional(shown[0]);
  }
  if (!std::ranges::any_of(file_->sections, &Section::has_prefs)) {
    return std::optional<std::size_t>();
  }
  return fail(ErrorCode::Ambiguous, "name one of its registry keys with section=; it has {}",
              sections_text());
}

Result<std::pair<os::Descriptor, std::string>> KeyFile::begin_write() {
  is_held_ = false;
  SAVE_TRY(target, os::follow_links(path_));
  SAVE_TRY(lock, live_ ? live_->lock() : os::lock_directory(os::parent_of(target)));
  SAVE_CHECK(os::check_writable(target));
  SAVE_CHECK(load());
  return std::pair(std::move(lock), target);
}

Result<void> KeyFile::replace(const std::string& target, const FilePtr& file,
                              const std::function<Result<void>()>& prepare) {
  if (live_) {
    SAVE_TRY(values, values_in_export(file->bytes));
    SAVE_CHECK(prepare());
    return live_->write(on_disk_, values);
  }
  SAVE_TRY(pending, os::PendingFile::write(target, file->bytes.view(), target));
  SAVE_CHECK(prepare());
  // A game takes no lock, so this check comes as late as it can.
  SAVE_TRY(latest, read_file());
  SAVE_CHECK(latest != on_disk_ ? conflict() : on_disk_ ? pending.replace() : pending.create());
  adopt(file, file->bytes);
  os::Leftovers::remove_abandoned_beside(target);
  return {};
}

}  // namespace save::prefs

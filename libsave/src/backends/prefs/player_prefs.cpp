// Saves as the strings of a PlayerPrefs file, or of a key in the live registry.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backends/location.hpp"
#include "backends/prefs/key_extras.hpp"
#include "backends/prefs/live_key.hpp"
#include "backends/prefs/whole_backups.hpp"
#include "backends/providers.hpp"
#include "backends/records.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "formats/syntax/prefs/view.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace prefs {
namespace {

// The names are in the order of the enum Flavour.
const std::vector<std::string>& flavour_names() {
  static const std::vector<std::string> names{"linux", "android",  "plist", "plist-xml",
                                              "reg",   "reg-8bit", "wine"};
  return names;
}

Flavour flavour_by_name(const std::string& path) {
  const std::string name = lowercase(os::name_of(path));
  return name == "user.reg"         ? Flavour::Wine
         : name.ends_with(".reg")   ? Flavour::Reg
         : name.ends_with(".plist") ? Flavour::Plist
         : name.ends_with(".xml")   ? Flavour::Android
                                    : Flavour::Linux;
}

// PlayerPrefs hold only text, so a save of many files is kept as a data URL.
constexpr std::string_view kArchiveUrl = "data:application/zip;base64,";

std::string text_for(std::string_view save) {
  return starts_like_archive(save) ? std::string(kArchiveUrl) + to_base64(save) : std::string(save);
}

Bytes save_in(const Bytes& text) {
  std::optional<std::string> archive = text.view().starts_with(kArchiveUrl)
                                           ? from_base64(text.view().substr(kArchiveUrl.size()))
                                           : std::nullopt;
  return archive && starts_like_archive(*archive) ? Bytes(std::move(*archive)) : text;
}

// A key's place in the file as it is now.
struct Found {
  FilePtr file;
  std::optional<std::size_t> section;
  std::optional<std::size_t> entry;
  std::optional<Bytes> value;
  KeyExtras extras;
};

// A change to one key that has been checked, and not yet made.
struct KeyPlan {
  const SlotChange* wanted;
  Found found;
  Extras now;
  Extras next;
  std::optional<Change> change;  // None if the key's value stays.
};

class PrefsBackend final : public RecordBackend {
 public:
  PrefsBackend(const Location& where, const BackendOptions& options, std::optional<Flavour> flavour,
               std::optional<LiveKey> live)
      : RecordBackend(where, options.max_size),
        live_(std::move(live)),
        shown_(where.target),
        path_(live_ ? live_->stand_in() : where.target),
        prefix_(option_of(where, "prefix")),
        section_(live_ ? live_->key() : option_of(where, "section")),
        flavour_(flavour),
        judge_(options.judge) {}

  Traits traits() const override {
    return {.reads_back = true, .holds_settings = prefix_.empty(), .is_one_file = true};
  }

  void read_together(const std::function<void()>& reads) override {
    const bool was_held = std::exchange(is_held_, static_cast<bool>(load()));
    backups_.forget();
    reads();
    is_held_ = was_held;
  }

  std::vector<std::string> identity(const SlotId& slot) override {
    const Result<Found> found = load() ? find(slot.name) : Error{};
    if (!found || !found->section || !on_disk_) {
      return {};
    }
    return {live_ ? path_ : os::file_identity(path_), std::to_string(*found->section),
            prefix_ + slot.name};
  }

  Result<Listing> list() override {
    Result<Listing> listing = list_keys();
    return listing ? std::move(listing) : in_store(listing.error());
  }

 private:
  Result<Listing> list_keys() {
    SAVE_CHECK(load());
    if (!on_disk_) {
      return fail(ErrorCode::NotFound, "no such {}", live_ ? "key in the registry" : "file");
    }
    SAVE_TRY(section, chosen_section());
    if (!section && !section_.empty()) {
      return fail(ErrorCode::NotFound, "no section {}; it has {}", section_, sections_text());
    }
    Listing listing;
    std::size_t others = 0;
    for (const Entry& entry : file_->entries) {
      if (entry.section != section || !entry.key.starts_with(prefix_) || entry.is_foreign) {
        continue;
      }
      if (entry.key == prefix_ || entry.setting.type != Type::Text ||
          (prefix_.empty() && !entry.setting.value.starts_with(kArchiveUrl) &&
           !judge_("key.txt", entry.setting.value).is_save)) {
        ++others;
        continue;
      }
      SAVE_TRY(id, complete({entry.key.substr(prefix_.size())}));
      listing.slots.push_back(id);
    }
    std::ranges::sort(listing.slots, {}, &SlotId::name);
    if (others > 0) {
      listing.skipped.push_back(fmt::format("every other key of {} ({})", shown_, others));
    }
    return listing;
  }

  // The file may exceed the limit for one save: it holds several, and a registry export takes six
  // bytes for each byte.
  Result<std::optional<Bytes>> read_file() const {
    constexpr std::size_t kGrowth = 8;
    if (live_) {
      SAVE_TRY(state, live_->read());
      return live_->exported(state.values);
    }
    return os::read_file(
        path_, kGrowth * std::clamp(max_size(), kDefaultMaxSize / kGrowth, kDefaultMaxSize),
        on_disk_ ? &*on_disk_ : nullptr);
  }

  // Parses the file again only if it has changed.
  Result<void> load() {
    if (is_held_) {
      return {};
    }
    SAVE_TRY(bytes, read_file());
    if (file_ && bytes == on_disk_) {
      return {};
    }
    SAVE_TRY(file, bytes && !bytes->empty()
                       ? File::read(*bytes)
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

  void adopt(const FilePtr& file, const std::optional<Bytes>& on_disk) {
    entries_by_key_.clear();
    for (std::size_t i = 0; i < file->entries.size(); ++i) {
      entries_by_key_.emplace(file->entries[i].key, i);
    }
    on_disk_ = on_disk;
    file_ = file;
  }

  std::string sections_text() const {
    std::vector<std::string> names;
    for (const std::size_t section : sections_in_view(*file_)) {
      names.push_back(file_->sections[section].name);
    }
    return names.empty() ? "none" : listed(names, 8);
  }

  // The index of the game's section, or none if the file does not have that section yet.
  Result<std::optional<std::size_t>> chosen_section() const {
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

  // Finds the slot's key in the file as it was last loaded.
  Result<Found> find(const std::string& slot) const {
    const std::string key = prefix_ + slot;
    SAVE_TRY(section, chosen_section());
    SAVE_TRY(target, os::follow_links(path_));
    Found found{
        file_,
        section,
        {},
        {},
        {target, section_key(section ? file_->sections[*section].name : section_) + '\n' + key}};
    for (auto [at, end] = entries_by_key_.equal_range(key); at != end; ++at) {
      const Entry& entry = file_->entries[at->second];
      if (entry.section != section || entry.is_foreign) {
        continue;
      }
      if (found.entry) {
        return fail(ErrorCode::Ambiguous, "the file has this key twice");
      }
      found.entry = at->second;
      if (entry.setting.type == Type::Text) {
        found.value = save_in(Bytes(file_, entry.setting.value));
      } else if (!file_->is_registry() || entry.setting.value != "null") {
        return hinted(fail(ErrorCode::Usage, "the key is {}, and so no save",
                           prefs::describe(entry.setting.type)),
                      Remedy::ReadAsFile, shown_);
      }
    }
    return found;
  }

  Result<Record> fetch(const std::string& slot) override {
    SAVE_CHECK(load());
    SAVE_TRY(found, find(slot));
    SAVE_TRY(all, found.extras.read(found.value));
    return Record{found.value, extras_under(all, kCompanionPrefix)};
  }

  std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) override {
    std::vector<std::optional<Record>> records(slots.size());
    read_together([&] {
      for (std::size_t i = 0; is_held_ && i < slots.size(); ++i) {
        if (Result<Record> record = fetch(slots[i])) {
          records[i] = std::move(*record);
        }
      }
    });
    return records;
  }

  Result<Extras> extras(const std::string& slot, std::string_view prefix) override {
    if (!file_ || prefix != kFileNameExtra) {
      SAVE_CHECK(load());
    }
    SAVE_TRY(found, find(slot));
    SAVE_TRY(all, found.extras.read(found.value));
    return extras_under(all, prefix);
  }

  Result<RestOfRow> rest_of_row(const std::string& slot) override {
    if (!is_held_) {
      backups_.forget();
    }
    SAVE_TRY(backups, backups_.files_with(prefix_ + slot));
    return RestOfRow{.columns = {}, .files = backups};
  }

  Result<Change> change_for(const Found& found, const std::string& slot,
                            const std::optional<Bytes>& value) const {
    if (!found.section && section_.empty()) {
      return fail(ErrorCode::Usage,
                  "name the game's registry key, as in section=Software\\Company\\Product");
    }
    Change change{found.entry, prefix_ + slot, {}, found.section.value_or(file_->sections.size())};
    if (value) {
      if (save_in(*value) != *value) {
        return fail(ErrorCode::Refused, "this text would be read back as the zip that it encodes");
      }
      change.setting = {Type::Text, text_for(value->view())};
    }
    return change;
  }

  Result<KeyPlan> plan(const SlotChange& wanted) const {
    const RecordChange& change = wanted.change;
    SAVE_TRY(found, find(wanted.slot));
    SAVE_TRY(now, found.extras.read(found.value));
    SAVE_CHECK(expect({found.value, extras_under(now, kCompanionPrefix)}, change));
    KeyPlan planned{&wanted, found, now, now, {}};
    std::erase_if(planned.next, [&](const auto& extra) { return change.drops(extra.first); });
    planned.next.insert(change.added.begin(), change.added.end());
    if (found.value != change.value) {
      SAVE_TRY(of_entry, change_for(found, wanted.slot, change.value));
      planned.change = std::move(of_entry);
    }
    return planned;
  }

  // Null if no value changes.
  Result<FilePtr> file_after(std::span<const KeyPlan> plans) const {
    std::vector<Change> changes;
    for (const KeyPlan& each : plans) {
      if (each.change) {
        changes.push_back(*each.change);
      }
    }
    if (changes.empty()) {
      return FilePtr();
    }
    SAVE_TRY(file, plans[0].found.section ? Result<FilePtr>(file_) : file_->with_section(section_));
    return file->changed(changes);
  }

  // A backup of the whole file is deleted with a key that it may hold, and so are the files that
  // killed writes have left.
  Result<void> remove_leftovers(const std::string& file, std::span<const KeyPlan> plans) {
    backups_.forget();
    bool deletes = false;
    for (const KeyPlan& each : plans) {
      if (!each.wanted->change.value) {
        deletes = true;
        SAVE_CHECK(backups_.remove_if_with(prefix_ + each.wanted->slot));
      }
    }
    SAVE_TRY(leftovers, deletes ? os::Leftovers::in(os::parent_of(file)) : os::Leftovers());
    for (const std::string& path : leftovers.of(file)) {
      SAVE_CHECK(os::remove_file(path));
    }
    return {};
  }

  // `prepare` runs just before the file changes.
  Result<void> replace_file(const std::string& target, const FilePtr& file,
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

  // Makes the changes in one write of the file, which `file` is to replace unless it is null. An
  // error means that none of them is known to be made.
  Result<std::vector<Result<void>>> carry_out(const std::string& target, const FilePtr& file,
                                              std::span<const KeyPlan> plans) {
    SAVE_CHECK(with_storage(remove_leftovers(target, plans), StorageState::Unchanged));
    const auto prepare = [&]() -> Result<void> {
      for (const auto& [wanted, found, now, next, change] : plans) {
        if (change && !(now.empty() && next.empty())) {
          SAVE_CHECK(with_storage(found.extras.prepare(now, wanted->change.value, next),
                                  StorageState::Unchanged));
        }
      }
      return {};
    };
    SAVE_CHECK(file ? replace_file(target, file, prepare) : Result<void>());
    std::vector<Result<void>> results;
    results.reserve(plans.size());
    os::Leftovers abandoned = plans[0].found.extras.leftovers();
    for (const KeyPlan& each : plans) {
      const Result<void> finished = each.found.extras.finish(each.next, abandoned);
      results.push_back(each.change ? with_storage(finished, StorageState::Changed) : finished);
    }
    read_together([&] {
      for (std::size_t i = 0; i < plans.size(); ++i) {
        const Result<Record> stored = fetch(plans[i].wanted->slot);
        if (results[i] && (!stored || bundle_of(*stored) != plans[i].wanted->change.after)) {
          results[i] = not_read_back(stored ? nullptr : &stored.error());
        }
      }
    });
    return results;
  }

  // Holds off other writers, and loads the file. Returns the lock and the file's own path.
  Result<std::pair<os::Descriptor, std::string>> begin_write() {
    is_held_ = false;
    SAVE_TRY(target, os::follow_links(path_));
    SAVE_TRY(lock, live_ ? live_->lock() : os::lock_directory(os::parent_of(target)));
    SAVE_CHECK(os::check_writable(target));
    SAVE_CHECK(load());
    return std::pair(std::move(lock), target);
  }

  Result<void> commit(const std::string& slot, const RecordChange& change) override {
    const SlotChange wanted{slot, change};
    SAVE_TRY(begun, begin_write());
    SAVE_TRY(planned, plan(wanted));
    SAVE_TRY(file, file_after({&planned, 1}));
    SAVE_TRY(results, carry_out(begun.second, file, {&planned, 1}));
    return results.front();
  }

  // A change that cannot be planned or stored is left for commit() to explain. One that the file
  // cannot hold is found by halving.
  void commit_many(std::span<const SlotChange> changes, std::span<Committed> outcomes) override {
    if (changes.size() > 1 && !commit_together(changes, outcomes)) {
      const std::size_t half = changes.size() / 2;
      commit_many(changes.first(half), outcomes.first(half));
      commit_many(changes.subspan(half), outcomes.subspan(half));
    }
  }

  // False if the file cannot hold one of the changes.
  bool commit_together(std::span<const SlotChange> changes, std::span<Committed> outcomes) {
    const auto begun = begin_write();
    std::vector<KeyPlan> plans;
    std::set<std::string_view> slots;
    for (const SlotChange& each : begun ? changes : changes.first(0)) {
      if (Result<KeyPlan> planned = plan(each); slots.insert(each.slot).second && planned) {
        plans.push_back(std::move(*planned));
      }
    }
    const Result<FilePtr> file = file_after(plans);
    if (plans.empty() || !file) {
      return static_cast<bool>(file);
    }
    const auto results = carry_out(begun->second, *file, plans);
    for (std::size_t i = 0; i < plans.size(); ++i) {
      Committed& outcome = outcomes[static_cast<std::size_t>(plans[i].wanted - changes.data())];
      // If the game has saved meanwhile, most keys may still be as they were read.
      if (results || results.error().code != ErrorCode::Conflict) {
        outcome = results ? (*results)[i] : results.error();
      }
    }
    return true;
  }

  std::optional<LiveKey> live_;
  std::string shown_;
  std::string path_;  // Of the file, or of the live key's stand-in.
  std::string prefix_;
  std::string section_;
  std::optional<Flavour> flavour_;
  FileJudge judge_;
  std::optional<Bytes> on_disk_;
  FilePtr file_;  // The parsed on_disk_, or a blank file if there is none.
  std::multimap<std::string_view, std::size_t> entries_by_key_;  // Of file_.
  bool is_held_ = false;  // Within read_together(), file_ counts as current.
  WholeBackups backups_{path_};
};

Result<std::unique_ptr<SaveBackend>> open(const Location& location, const BackendOptions& options) {
  if (const auto key = registry_key_in(location.target);
      key && os::file_identity(location.target).empty()) {
    if (location.options.contains("section") || location.options.contains("flavour")) {
      return fail(ErrorCode::Usage, "a key of the live registry has no section or flavour");
    }
    SAVE_TRY(live, LiveKey::open(*key));
    return std::unique_ptr<SaveBackend>(
        std::make_unique<PrefsBackend>(location, options, Flavour::Reg, std::move(live)));
  }
  std::optional<Flavour> flavour;
  if (const std::string name = option_of(location, "flavour"); !name.empty()) {
    const auto found = std::ranges::find(flavour_names(), name);
    if (found == flavour_names().end()) {
      return fail(ErrorCode::Usage, "unknown flavour \"{}\"; the flavours are {}", name,
                  listed(flavour_names()));
    }
    flavour = static_cast<Flavour>(found - flavour_names().begin());
  }
  SAVE_TRY(type, os::file_type(location.target));
  if (type != os::FileType::Regular && type != os::FileType::Missing) {
    return fail(ErrorCode::Usage, "{} is no file; name the prefs file itself", location.target);
  }
  return std::unique_ptr<SaveBackend>(
      std::make_unique<PrefsBackend>(location, options, flavour, std::nullopt));
}

}  // namespace
}  // namespace prefs

Sidecars player_prefs_sidecars() {
  return {prefs::KeyExtras::files_of, prefs::KeyExtras::remove_all, [](const std::string& file) {
            return fail(ErrorCode::Refused,
                        "{0}: its keys have companions, file names or backups, which a copy of the "
                        "file does not hold; move the keys, from prefs:{0}",
                        file);
          }};
}

SaveBackendProvider player_prefs_provider() {
  return {.id = "player-prefs",
          .scheme = "prefs",
          .options = {"slot", "prefix", "section", "flavour"},
          .open = prefs::open,
          .example = "prefs:PATH?slot=NAME",
          .takes_path = true,
          .display_name = "Unity PlayerPrefs"};
}

}  // namespace save

// Saves as the strings of a PlayerPrefs file, or of a key in the live registry.
#include <algorithm>
#include <set>
#include <utility>

#include "backends/location.hpp"
#include "backends/prefs/key_extras.hpp"
#include "backends/prefs/key_file.hpp"
#include "backends/prefs/whole_backups.hpp"
#include "backends/providers.hpp"
#include "backends/records.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace prefs {
namespace {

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
  PrefsBackend(const Location& where, const BackendOptions& options, KeyFile keys)
      : RecordBackend(where, options.max_size),
        keys_(std::move(keys)),
        prefix_(option_of(where, "prefix")),
        judge_(options.judge) {}

  Traits traits() const override {
    return {.reads_back = true, .holds_settings = prefix_.empty(), .is_one_file = true};
  }

  void read_together(const std::function<void()>& reads) override {
    backups_.forget();
    keys_.hold(reads);
  }

  std::vector<std::string> identity(const SlotId& slot) override {
    const Result<Found> found = keys_.load() ? find(slot.name) : Error{};
    if (!found || !found->section || !keys_.check_exists()) {
      return {};
    }
    return {keys_.identity(), std::to_string(*found->section), prefix_ + slot.name};
  }

  Result<Listing> list() override {
    Result<Listing> listing = list_keys();
    return listing ? std::move(listing) : in_store(listing.error());
  }

 private:
  Result<Listing> list_keys() {
    SAVE_CHECK(keys_.load());
    SAVE_CHECK(keys_.check_exists());
    SAVE_TRY(section, keys_.chosen_section());
    if (!section && !keys_.section_name().empty()) {
      return fail(ErrorCode::NotFound, "no section {}; it has {}", keys_.section_name(),
                  keys_.sections_text());
    }
    Listing listing;
    std::size_t others = 0;
    for (const Entry& entry : keys_.file()->entries) {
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
      listing.skipped.push_back(
          fmt::format("every other key of {} ({})", location().target, others));
    }
    return listing;
  }

  // Finds the slot's key in the file as it was last loaded.
  Result<Found> find(const std::string& slot) const {
    const std::string key = prefix_ + slot;
    SAVE_TRY(section, keys_.chosen_section());
    SAVE_TRY(target, os::follow_links(keys_.path()));
    Found found{keys_.file(),
                section,
                {},
                {},
                {target, section_key(section ? keys_.file()->sections[*section].name
                                             : keys_.section_name()) +
                             '\n' + key}};
    for (const std::size_t index : keys_.entries_with(key)) {
      const Entry& entry = keys_.file()->entries[index];
      if (entry.section != section || entry.is_foreign) {
        continue;
      }
      if (found.entry) {
        return fail(ErrorCode::Ambiguous, "the file has this key twice");
      }
      found.entry = index;
      if (entry.setting.type == Type::Text) {
        found.value = save_in(Bytes(keys_.file(), entry.setting.value));
      } else if (!keys_.file()->is_registry() || entry.setting.value != "null") {
        return hinted(
            fail(ErrorCode::Usage, "the value of the key is {}, but a save must be a string",
                 prefs::describe(entry.setting.type)),
            Remedy::ReadAsFile, location().target);
      }
    }
    return found;
  }

  Result<Record> fetch(const std::string& slot) override {
    SAVE_CHECK(keys_.load());
    SAVE_TRY(found, find(slot));
    SAVE_TRY(all, found.extras.read(found.value));
    return Record{found.value, extras_under(all, kCompanionPrefix)};
  }

  std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) override {
    std::vector<std::optional<Record>> records(slots.size());
    read_together([&] {
      for (std::size_t i = 0; keys_.is_held() && i < slots.size(); ++i) {
        if (Result<Record> record = fetch(slots[i])) {
          records[i] = std::move(*record);
        }
      }
    });
    return records;
  }

  Result<Extras> extras(const std::string& slot, std::string_view prefix) override {
    if (!keys_.file() || prefix != kFileNameExtra) {
      SAVE_CHECK(keys_.load());
    }
    SAVE_TRY(found, find(slot));
    SAVE_TRY(all, found.extras.read(found.value));
    return extras_under(all, prefix);
  }

  Result<RestOfRow> rest_of_row(const std::string& slot) override {
    if (!keys_.is_held()) {
      backups_.forget();
    }
    SAVE_TRY(backups, backups_.files_with(prefix_ + slot));
    return RestOfRow{.columns = {}, .files = backups};
  }

  Result<Change> change_for(const Found& found, const std::string& slot,
                            const std::optional<Bytes>& value) const {
    if (!found.section && keys_.section_name().empty()) {
      return fail(ErrorCode::Usage,
                  "name the game's registry key, as in section=Software\\Company\\Product");
    }
    Change change{
        found.entry, prefix_ + slot, {}, found.section.value_or(keys_.file()->sections.size())};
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
    SAVE_TRY(file, plans[0].found.section ? Result<FilePtr>(keys_.file())
                                          : keys_.file()->with_section(keys_.section_name()));
    return file->changed(changes);
  }

  // When a key is deleted, this deletes the other copies of its value: a backup of the whole file
  // that may hold the key, and the temporary files of killed writes.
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

  // Applies all the plans in one write, which replaces `target` with `file`. `file` is null if only
  // extras change. An error means that no change is known to have been made.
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
    SAVE_CHECK(file ? keys_.replace(target, file, prepare) : Result<void>());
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

  Result<void> commit(const std::string& slot, const RecordChange& change) override {
    const SlotChange wanted{slot, change};
    SAVE_TRY(begun, keys_.begin_write());
    SAVE_TRY(planned, plan(wanted));
    SAVE_TRY(file, file_after({&planned, 1}));
    SAVE_TRY(results, carry_out(begun.second, file, {&planned, 1}));
    return results.front();
  }

  // A change that cannot be planned or stored is left to commit(), which reports the error. A
  // change that the file cannot hold is found by bisecting the batch.
  void commit_many(std::span<const SlotChange> changes, std::span<Committed> outcomes) override {
    if (changes.size() > 1 && !commit_together(changes, outcomes)) {
      const std::size_t half = changes.size() / 2;
      commit_many(changes.first(half), outcomes.first(half));
      commit_many(changes.subspan(half), outcomes.subspan(half));
    }
  }

  // False if the file cannot hold one of the changes.
  bool commit_together(std::span<const SlotChange> changes, std::span<Committed> outcomes) {
    const auto begun = keys_.begin_write();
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
      // A Conflict means that the game has saved meanwhile. Most keys may be unaffected, so their
      // outcomes stay empty and commit() retries each.
      if (results || results.error().code != ErrorCode::Conflict) {
        outcome = results ? (*results)[i] : results.error();
      }
    }
    return true;
  }

  KeyFile keys_;
  std::string prefix_;
  FileJudge judge_;
  WholeBackups backups_{keys_.path()};
};

Result<std::unique_ptr<SaveBackend>> open(const Location& location, const BackendOptions& options) {
  if (const auto key = registry_key_in(location.target);
      key && os::file_identity(location.target).empty()) {
    if (location.options.contains("section") || location.options.contains("flavour")) {
      return fail(ErrorCode::Usage, "a key of the live registry has no section or flavour");
    }
    SAVE_TRY(live, LiveKey::open(*key));
    return std::unique_ptr<SaveBackend>(std::make_unique<PrefsBackend>(
        location, options, KeyFile(std::move(live), options.max_size)));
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
    return fail(ErrorCode::Usage, "{} is not a file; name the prefs file itself", location.target);
  }
  return std::unique_ptr<SaveBackend>(std::make_unique<PrefsBackend>(
      location, options,
      KeyFile(location.target, option_of(location, "section"), flavour, options.max_size)));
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

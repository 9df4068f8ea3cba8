// A game's key in the live registry as one save. Its bytes are the key's export.
#include <utility>

#include "backends/file/file_backups.hpp"
#include "backends/file/one_by_one.hpp"
#include "backends/prefs/live_key.hpp"
#include "backends/providers.hpp"
#include "backends/read_back.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace prefs {
namespace {

class WholeKeyBackend final : public OneByOneBackend {
 public:
  WholeKeyBackend(LiveKey key, std::size_t max_size)
      : key_(std::move(key)),
        location_(key_.location()),
        backups_(key_.stand_in()),
        max_size_(max_size) {}

  Traits traits() const override { return {.reads_back = true}; }
  std::optional<SlotId> named_slot() const override {
    const std::string name = location_.substr(location_.rfind('\\') + 1);
    return SlotId{name, name + ".reg"};
  }
  std::string describe(const SlotId& /*slot*/) const override { return location_; }
  std::vector<std::string> identity(const SlotId& /*slot*/) override { return {key_.stand_in()}; }

  Result<Listing> list() override {
    SAVE_TRY(state, key_.read());
    return state.values.empty()
               ? fail(ErrorCode::NotFound, "the registry has no such key, or it is empty")
               : Result(Listing{{*named_slot()}});
  }

  Result<std::optional<Bundle>> read(const SlotId& /*slot*/) override {
    const Result<LiveKey::State> state = key_.read();
    if (!state) {
      return within(location_, state.error());
    }
    // This keeps a mistyped key from wiping or replacing other programs' settings.
    if (state->has_subkeys || (!state->values.empty() && !holds_prefs(state->values))) {
      return fail(ErrorCode::Refused,
                  R"({}: {}; name a game's key, as in HKCU\Software\Company\Product)", location_,
                  state->has_subkeys ? "it has keys below it, so only prefs: can read it"
                                     : "none of its values has a PlayerPrefs name");
    }
    const std::optional<Bytes> bytes = key_.exported(state->values);
    if (!bytes) {
      return std::optional<Bundle>();
    }
    Bundle bundle(*bytes);
    bundle.interrupted = state->interrupted;
    return bundle.size() > max_size_ ? within(location_, too_large(max_size_))
                                     : Result(std::optional(bundle));
  }

  Result<Bundle> stored_form(const Bundle& next, bool must_be_whole) override {
    SAVE_TRY(values, values_in(next, must_be_whole));
    return Bundle(export_of(key_.key(), values));
  }

  Result<std::optional<Bundle>> backup(const SlotId& /*slot*/, const Bundle& current) override {
    return backups_.find(current, max_size_);
  }
  Result<std::string> mark_of(const SlotId& /*slot*/) override { return backups_.mark(); }

  Result<std::vector<std::string>> belongings(const SlotId& /*slot*/) override {
    SAVE_TRY(things, backups_.files());
    SAVE_TRY(extras, sidecars_.list(key_.stand_in()));
    things.insert(things.begin(), location_);
    things.insert(things.end(), extras.begin(), extras.end());
    return std::move(things);
  }

  Result<void> check_movable(const SlotId& /*slot*/) override {
    SAVE_CHECK(backups_.check_movable(location_));
    SAVE_TRY(extras, sidecars_.list(key_.stand_in()));
    return extras.empty() ? Result<void>() : sidecars_.move_refusal(location_);
  }

  Result<void> remove(const SlotId& slot, const Bundle& current) override {
    const Result<os::Descriptor> lock = key_.lock();
    SAVE_CHECK(lock);
    SAVE_CHECK(expect(slot, current));
    SAVE_CHECK(with_storage(backups_.prune(std::nullopt), StorageState::Unchanged));
    SAVE_CHECK(change(current, {}));
    return with_storage(sidecars_.remove_all(key_.stand_in()), StorageState::Changed);
  }

 private:
  Result<RegistryValues> values_in(const Bundle& bundle, bool must_be_whole) const {
    if (bundle.parts.size() > 1) {
      return fail(ErrorCode::Refused, "{}: a registry key has no place for the save's {}",
                  location_, listed(bundle.companions()));
    }
    Result<RegistryValues> values = values_in_export(bundle.data(), must_be_whole);
    values = !values || holds_prefs(*values) ? std::move(values)
                                             : fail(ErrorCode::Refused, "it holds no PlayerPrefs");
    return values ? std::move(values)
                  : within(location_ + ": the registry cannot take this save", values.error());
  }

  Result<void> expect(const SlotId& slot, const std::optional<Bundle>& expected) {
    SAVE_TRY(now, read(slot));
    return now == expected ? Result<void>() : within(location_, conflict());
  }

  Result<void> change(const std::optional<Bundle>& previous, const RegistryValues& next) const {
    const Result<void> written =
        key_.write(previous ? std::optional(previous->data()) : std::nullopt, next);
    return written ? written : within(location_, written.error());
  }

  Result<void> write_one(const SlotWrite& write) override {
    SAVE_TRY(next, values_in(write.next, false));
    const Result<os::Descriptor> lock = key_.lock();
    SAVE_CHECK(lock);
    SAVE_CHECK(expect(write.slot, write.previous));
    const bool keeps = write.sound_backup || (write.previous && *write.previous != write.next &&
                                              write.backup == Backup::Keep);
    SAVE_CHECK(keeps ? with_storage(backups_.keep(write), StorageState::Unchanged)
                     : Result<void>());
    SAVE_CHECK(change(write.previous, next));
    SAVE_CHECK(check_read_back(location_, read(write.slot), write.next));
    return keeps ? with_storage(backups_.prune(write.next), StorageState::Changed) : Result<void>();
  }

  LiveKey key_;
  std::string location_;
  FileBackups backups_;
  Sidecars sidecars_ = player_prefs_sidecars();
  std::size_t max_size_;
};

}  // namespace
}  // namespace prefs

Result<std::unique_ptr<SaveBackend>> open_registry_key(const std::string& key,
                                                       const BackendOptions& options) {
  Result<prefs::LiveKey> live = prefs::LiveKey::open(key);
  if (!live) {
    return within("HKCU\\" + key, live.error());
  }
  return std::unique_ptr<SaveBackend>(
      std::make_unique<prefs::WholeKeyBackend>(std::move(*live), options.max_size));
}

}  // namespace save

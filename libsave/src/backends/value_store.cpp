// Saves in a game's own store of values. A slot's key holds the save as it is. Other keys hold its
// backup, its companions, and the names of all slots.
#include "save/value_store.hpp"

#include <set>
#include <utility>

#include "backends/packed_extras.hpp"
#include "backends/records.hpp"
#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

constexpr const char* kPartsEnding = "~parts";
constexpr const char* kCopiesEnding = "~backup";
constexpr const char* kIndexName = "~slots";

// Copies of a save have a key of their own, so that a load need not read them.
bool is_copy_of_save(std::string_view extra) {
  return extra.starts_with(kBackupPrefix) || extra.starts_with(kSetAsidePrefix);
}

Extras after_change(Extras extras, const RecordChange& change, bool copies) {
  std::erase_if(extras, [&](const auto& extra) { return change.drops(extra.first); });
  for (const auto& [name, bytes] : change.added) {
    if (is_copy_of_save(name) == copies) {
      extras[name] = bytes;
    }
  }
  return extras;
}

class ValueBackend final : public RecordBackend {
 public:
  ValueBackend(ValueStore store, const Location& where, std::size_t most)
      : RecordBackend(where, most), store_(std::move(store)) {}

  // `reads_back` is false, so Slot verifies each write.
  Traits traits() const override { return {}; }

  Result<SlotId> place(const SlotId& incoming) override {
    SAVE_CHECK(check_name(incoming.name));
    return incoming;
  }

  Result<Listing> list() override {
    const Result<std::set<std::string>> names = index();
    if (!names) {
      return in_store(names.error());
    }
    Listing listing;
    for (const std::string& name : *names) {
      listing.slots.push_back({name});
    }
    return listing;
  }

 private:
  static Result<void> check_name(const std::string& slot) {
    return holds_any_of(slot, "~\n")
               ? fail(ErrorCode::Usage, "a slot's name in this store cannot hold ~ or a line break")
               : Result<void>();
  }

  Result<std::optional<Bytes>> get(const std::string& name) const {
    SAVE_TRY(value, in_backend(StorageState::Unchanged,
                               [&] { return store_.read(location().target + name); }));
    return value ? std::optional<Bytes>(std::move(*value)) : std::nullopt;
  }

  // With no bytes, it removes the key.
  Result<void> put(const std::string& name, const std::optional<Bytes>& bytes) const {
    const std::string key = location().target + name;
    SAVE_TRY(old, bytes ? bytes : get(name));
    return in_backend(StorageState::Unchanged, [&] {
      return bytes ? store_.write(key, bytes->view()) : old ? store_.remove(key) : Result<void>();
    });
  }

  Result<void> put_extras(const std::string& name, const Extras& extras) const {
    return put(name, extras.empty() ? std::nullopt : std::optional<Bytes>(pack_extras(extras)));
  }

  Result<Extras> get_extras(const std::string& name, const std::optional<Bytes>& value) const {
    SAVE_TRY(packed, get(name));
    if (std::optional<Extras> extras = packed ? unpack_extras(*packed, value) : Extras()) {
      return std::move(*extras);
    }
    return fail(ErrorCode::Damaged, "the key {}{} is damaged; remove it to go on without it",
                location().target, name);
  }

  Result<std::set<std::string>> index() const {
    SAVE_TRY(text, get(kIndexName));
    std::set<std::string> names;
    for (std::string_view rest = text ? text->view() : ""; !rest.empty();) {
      names.emplace(take_until(rest, '\n'));
    }
    return names;
  }

  Result<void> set_listed(const std::string& slot, bool is_listed) const {
    SAVE_TRY(names, index());
    if (is_listed ? !names.insert(slot).second : names.erase(slot) == 0) {
      return {};
    }
    std::string text;
    for (const std::string& name : names) {
      text.append(name) += '\n';
    }
    return put(kIndexName, text.empty() ? std::nullopt : std::optional<Bytes>(text));
  }

  Result<Record> fetch(const std::string& slot) override {
    SAVE_CHECK(check_name(slot));
    SAVE_TRY(value, get(slot));
    SAVE_TRY(parts, get_extras(slot + kPartsEnding, value));
    return Record{value, extras_under(parts, kCompanionPrefix)};
  }

  // Only the companions depend on the slot's current value, and fetch() reads those. So no value is
  // passed here.
  Result<Extras> extras(const std::string& slot, std::string_view prefix) override {
    SAVE_TRY(all, get_extras(slot + (is_copy_of_save(prefix) ? kCopiesEnding : kPartsEnding), {}));
    return extras_under(all, prefix);
  }

  // Wherever this is interrupted, the slot holds the old bundle or the new one, and is listed.
  Result<void> commit(const std::string& slot, const RecordChange& change) override {
    SAVE_TRY(record, fetch(slot));
    SAVE_CHECK(expect(record, change));
    SAVE_TRY(parts, get_extras(slot + kPartsEnding, record.value));
    SAVE_TRY(packed, get(slot + kPartsEnding));
    SAVE_TRY(copies, get_extras(slot + kCopiesEnding, {}));
    const Extras next_parts = after_change(parts, change, false);
    SAVE_CHECK(change.value ? set_listed(slot, true) : Result<void>());
    if (const Extras next = after_change(copies, change, true); next != copies) {
      SAVE_CHECK(put_extras(slot + kCopiesEnding, next));
    }
    // An interrupted write may have left two lists of extras (see packed_extras.hpp). They must be
    // rewritten, or the new value could select the wrong one.
    const bool parts_stay =
        next_parts == parts && (!packed || packed->view() == pack_extras(parts));
    const auto write_record = [&]() -> Result<void> {
      if (record.value != change.value) {
        SAVE_CHECK(parts_stay
                       ? Result<void>()
                       : put(slot + kPartsEnding, pack_extras(parts, change.value, next_parts)));
        SAVE_CHECK(put(slot, change.value));
      }
      SAVE_CHECK(parts_stay ? Result<void>() : put_extras(slot + kPartsEnding, next_parts));
      return change.value ? Result<void>() : set_listed(slot, false);
    };
    return with_storage(write_record(), StorageState::Unknown);
  }

  ValueStore store_;
};

}  // namespace

SaveBackendProvider value_store_provider(const std::string& id, ValueStore store) {
  const bool is_complete = store.read && store.write && store.remove;
  return {.id = id,
          .scheme = id,
          .options = {"slot"},
          .open =
              [functions = std::move(store)](const Location& where, const BackendOptions& options) {
                return std::unique_ptr<SaveBackend>(
                    std::make_unique<ValueBackend>(functions, where, options.max_size));
              },
          .unavailable_reason =
              [is_complete] { return is_complete ? "" : "it needs read, write and remove"; },
          .example = id + ":PREFIX?slot=NAME"};
}

}  // namespace save

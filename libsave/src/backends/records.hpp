// The base class of the backends that do not store slots as files. A slot is a record: one value,
// which the game may own, and named extras that only libsave uses. The extras hold the slot's
// companions, its file name, its backup and the mark of a run.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/backend.hpp"

namespace save {

using Extras = std::map<std::string, Bytes, std::less<>>;

inline constexpr std::string_view kFileNameExtra = "file-name";
inline constexpr std::string_view kCompanionPrefix = "companion:";  ///< The part's name follows.
/// The digest of the bundle that replaced the backup follows, and then the part's name.
inline constexpr std::string_view kBackupPrefix = "backup:";
inline constexpr std::string_view kSetAsidePrefix = "kept:";

/// The approximate number of slots in one page of a listing.
inline constexpr std::size_t kPageSlots = 500;
/// Larger values are read and written one by one, so that a batch of them cannot fill the memory.
inline constexpr std::size_t kSmallRecord = 65'536;

struct Record {
  std::optional<Bytes> value;  ///< None where the slot holds no save.
  Extras companions{};         ///< The extras under kCompanionPrefix.
};

struct RecordChange {
  bool drops(std::string_view extra) const;
  /// Whether the change adds an extra that must not be lost. Only a file name may be lost.
  bool needs_extras() const { return added.size() > added.count(kFileNameExtra); }

  std::optional<Bundle> before;  ///< What the slot must hold.
  std::optional<Bundle> after;
  std::optional<Bytes> value{};        ///< None to delete it.
  std::vector<std::string> dropped{};  ///< First, the extras with these prefixes are deleted.
  Extras added{};                      ///< Then these are added.
  bool is_move = false;                ///< If set, the deletion must remove no other data.
};

struct SlotChange {
  std::string slot;
  RecordChange change;
};

/// None for a change that has not been tried.
using Committed = std::optional<Result<void>>;

/// The other data that is deleted together with a record.
struct RestOfRow {
  /// Refused if a move would lose any of it.
  Result<void> check_movable() const;

  std::vector<std::string> columns;
  bool can_stay = false;             ///< The value can be deleted without the rest.
  std::vector<std::string> files{};  ///< Copies of the value, which are always deleted.
};

/// Those of `extras` whose name starts with `prefix`.
Extras extras_under(const Extras& extras, std::string_view prefix);

/// All pages of a backend that has its own list_page().
Result<Listing> list_by_pages(SaveBackend& backend);

class RecordBackend : public SaveBackend {
 public:
  RecordBackend(Location location, std::size_t max_size);

  Traits traits() const override { return {.reads_back = true}; }
  std::optional<SlotId> named_slot() const final;
  std::string describe(const SlotId& slot) const final;
  Result<SlotId> complete(const SlotId& slot) final;
  Result<std::optional<Bundle>> read(const SlotId& slot) final;
  Result<void> write(const SlotId& slot, const Bundle& next, const std::optional<Bundle>& previous,
                     Backup backup) final;
  Result<std::optional<Bundle>> backup(const SlotId& slot, const Bundle& current) final;
  std::vector<ReadAhead> read_many(std::span<const SlotId> slots) final;
  std::vector<Result<void>> write_many(std::span<const SlotWrite> writes) final;
  Result<std::string> mark_of(const SlotId& slot) final;
  Result<std::vector<std::string>> belongings(const SlotId& slot) final;
  Result<void> check_movable(const SlotId& slot) final;
  Result<void> remove(const SlotId& slot, const Bundle& current) final;
  std::vector<Result<void>> remove_many(std::span<const SlotRemoval> removals) final;
  Result<void> remove_moved(const SlotId& slot, const Bundle& current) final;

 protected:
  // The caller adds the slot's name to the errors of these functions.

  /// The value and the companions as they were at one moment.
  virtual Result<Record> fetch(const std::string& slot) = 0;
  /// The slot's extras whose name starts with `prefix`.
  virtual Result<Extras> extras(const std::string& slot, std::string_view prefix) = 0;
  /// Locks out other writers, calls expect(), makes the whole change, and reads it back.
  virtual Result<void> commit(const std::string& slot, const RecordChange& change) = 0;
  /// Fails with Refused if the whole store is read-only. A move checks this before it copies.
  virtual Result<void> check_writable() { return {}; }
  /// Refused if the value cannot be deleted without other data that the user did not name.
  virtual Result<RestOfRow> rest_of_row(const std::string& /*slot*/) { return RestOfRow{}; }

  /// An element is none if that slot must be read with fetch() instead.
  virtual std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) {
    return std::vector<std::optional<Record>>(slots.size());
  }
  /// Commits those of the changes that it can make together, and leaves the others' outcomes empty.
  /// `changes` includes deletions only if Traits::is_one_file is set.
  virtual void commit_many(std::span<const SlotChange> /*changes*/,
                           std::span<Committed> /*outcomes*/) {}

  /// The bundle that the record stores, or none if it holds no save.
  static std::optional<Bundle> bundle_of(const Record& record);
  /// Fails with Conflict unless the record holds `change.before`.
  static Result<void> expect(const Record& record, const RecordChange& change);

  const Location& location() const { return location_; }
  std::size_t max_size() const { return max_size_; }
  /// Prefixes the message with the store's location.
  Error in_store(Error error) const;

 private:
  template <class T>
  Result<T> in_slot(const SlotId& slot, Result<T> result) const;

  std::vector<Result<void>> commit_all(std::span<const SlotChange> changes);

  Location location_;
  std::size_t max_size_;
};

}  // namespace save

// What all backends but files have in common. A slot is a record: one value, which the game may
// own, and beside it named parts of savetool's own, for its companions, file name and backup.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/backend.hpp"

namespace save {

using Parts = std::map<std::string, Bytes, std::less<>>;

inline constexpr std::string_view kFileNamePart = "file-name";
inline constexpr std::string_view kCompanionParts = "companion:";  ///< Then the bundle's part.

/// How many slots a page lists, more or less.
inline constexpr std::size_t kPageSlots = 500;
/// Larger values are read and written one by one, so that a batch of them cannot fill the memory.
inline constexpr std::size_t kSmallRecord = 65'536;

struct Record {
  std::optional<Bytes> value;  ///< None where the slot holds no save.
  Parts companions{};          ///< The parts under kCompanionParts.
};

struct RecordChange {
  bool drops(std::string_view part) const;
  /// Whether a part is added that must not be lost. A file name may be.
  bool needs_parts() const { return added.size() > added.count(kFileNamePart); }

  std::optional<Bundle> before;  ///< What the slot must hold.
  std::optional<Bundle> after;
  std::optional<Bytes> value{};        ///< None to delete it.
  std::vector<std::string> dropped{};  ///< Parts that start with one of these go, and then...
  Parts added{};                       ///< ...these come.
  bool is_move = false;                ///< A deletion that must take no other data along.
};

struct SlotChange {
  std::string slot;
  RecordChange change;
};

/// None for a change that has not been tried.
using Committed = std::optional<Result<void>>;

/// Whatever else goes when a record is deleted.
struct RestOfRow {
  /// Refused if a move would lose any of it.
  Result<void> check_movable() const;

  std::vector<std::string> columns;
  bool can_stay = false;             ///< The value can go alone.
  std::vector<std::string> files{};  ///< Copies of the value that go in any case.
};

/// Those of `parts` whose name starts with `prefix`.
Parts parts_under(const Parts& parts, std::string_view prefix);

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
  Result<void> remove_moved(const SlotId& slot, const Bundle& current) final;

 protected:
  // The errors of these need not name the slot.

  /// The value and the companions as they were at one moment.
  virtual Result<Record> fetch(const std::string& slot) = 0;
  /// The slot's parts whose name starts with `prefix`.
  virtual Result<Parts> parts(const std::string& slot, std::string_view prefix) = 0;
  /// Holds off other writers, calls expect(), makes the whole change, and reads it back.
  virtual Result<void> commit(const std::string& slot, const RecordChange& change) = 0;
  /// Refused if the store as a whole takes no changes, so that a move does not begin.
  virtual Result<void> check_writable() { return {}; }
  /// Refused if the value cannot be deleted without other data that the user did not name.
  virtual Result<RestOfRow> rest_of_row(const std::string& /*slot*/) { return RestOfRow{}; }

  /// None for each that fetch() must be asked for.
  virtual std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) {
    return std::vector<std::optional<Record>>(slots.size());
  }
  /// As commit(), for those that it can make together. None of them deletes a slot.
  virtual void commit_many(std::span<const SlotChange> /*changes*/,
                           std::span<Committed> /*outcomes*/) {}

  /// What the record stands for.
  static std::optional<Bundle> bundle_of(const Record& record);
  /// A Conflict unless the record is what the change starts from.
  static Result<void> expect(const Record& record, const RecordChange& change);

  const Location& location() const { return location_; }
  std::size_t max_size() const { return max_size_; }
  /// Names the store before the message.
  Error in_store(Error error) const;

 private:
  template <class T>
  Result<T> in_slot(const SlotId& slot, Result<T> result) const;

  Location location_;
  std::size_t max_size_;
};

}  // namespace save

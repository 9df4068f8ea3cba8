// The table savetool_parts, which holds a slot's extras, since the game's own table has no columns
// for them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "backends/records.hpp"
#include "backends/sql/database.hpp"

namespace save::sql {

inline constexpr const char* kExtrasTable = "savetool_parts";

/// The rows of one store. While there is no table, there are no extras, and apply() adds none.
class ExtrasTable {
 public:
  ExtrasTable(Database& database, std::string store)
      : database_(database), store_(std::move(store)) {}

  Result<bool> exists();
  Result<void> create();
  /// Call it after a rollback, which may have undone the creation of the table.
  void forget() { known_to_exist_ = false; }

  /// `ending` is appended to the SELECT, as with Dialect::lock_rows.
  Result<Extras> get(const std::string& slot, std::string_view prefix, std::string_view ending);
  /// The names of all the extras of each slot. Only small extras under `prefix` come with their
  /// bytes.
  Result<std::map<std::string, Extras>> of_slots(std::span<const std::string> slots,
                                                 std::string_view prefix);
  Result<void> apply(const std::string& slot, const RecordChange& change);

  struct Update {
    const std::string& slot;
    const Extras& old;  ///< From of_slots().
    const RecordChange& change;
  };
  Result<void> apply_all(std::span<const Update> updates);

 private:
  Result<void> run(const Statement& statement, const EachRow& each_row = {});
  Statement rows_under(const std::string& slot, std::string_view prefix) const;

  Database& database_;
  std::string store_;
  bool known_to_exist_ = false;
};

}  // namespace save::sql

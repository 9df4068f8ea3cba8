// The table savetool_parts: what belongs to a slot and has no column in the game's own table.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "backends/records.hpp"
#include "backends/sql/database.hpp"

namespace save::sql {

inline constexpr const char* kPartsTable = "savetool_parts";

/// The rows of one store. While there is no table, there are no parts, and apply() adds none.
class PartsTable {
 public:
  PartsTable(Database& database, std::string store)
      : database_(database), store_(std::move(store)) {}

  Result<bool> exists();
  Result<void> create();
  /// After a rollback, which may have taken the table along.
  void forget() { known_to_exist_ = false; }

  /// `ending` follows the SELECT.
  Result<Parts> get(const std::string& slot, std::string_view prefix, std::string_view ending);
  /// By slot, the names of all its parts. Only the small ones under `prefix` come with their bytes.
  Result<std::map<std::string, Parts>> of_slots(std::span<const std::string> slots,
                                                std::string_view prefix);
  Result<void> apply(const std::string& slot, const RecordChange& change);

  struct Update {
    const std::string& slot;
    const Parts& old;  ///< From of_slots().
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

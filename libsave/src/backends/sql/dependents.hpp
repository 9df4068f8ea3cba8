// Finds what else a database deletes or changes when a row of the saves' table is deleted.
#pragma once

#include <string>
#include <vector>

#include "backends/sql/database.hpp"

namespace save::sql {

class Dependents {
 public:
  /// Reads the foreign keys and triggers of `table`.
  static Result<Dependents> of(Database& database, const std::string& table);

  /// Describes, for a message, what would be deleted together with a row. `row` selects it, and has
  /// the form `FROM t WHERE id = ?` with a leading space.
  Result<std::vector<std::string>> of_row(Database& database, const Statement& row) const;
  /// Whether a deletion can cascade back to other rows of the same table.
  bool reach_own_table() const { return reach_own_table_; }

 private:
  struct ForeignKey {
    std::string table;  // The table that has the foreign key.
    bool cascades = true;
    std::string from;  // These three are SQL.
    std::string columns{};
    std::string targets{};
    std::vector<std::string> further{};  // The tables to which a deletion cascades from there.
  };

  static Result<std::vector<ForeignKey>> keys_to(Database& database, const std::string& table);
  static Result<void> add_cascades(Database& database, const std::string& table,
                                   std::vector<std::string>& reached);

  std::vector<ForeignKey> keys_;
  std::vector<std::string> unchecked_;  // What may depend on any row, but cannot be queried.
  bool reach_own_table_ = false;
};

}  // namespace save::sql

#include "backends/sql/dependents.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save::sql {

Result<std::vector<Dependents::ForeignKey>> Dependents::keys_to(Database& database,
                                                                const std::string& table) {
  std::vector<ForeignKey> found;
  std::string id;
  SAVE_CHECK(
      database.run({std::string(database.dialect().list_references), {table}}, [&](const Row& row) {
        const bool first = std::exchange(id, std::string(*row[0])) != *row[0];
        if (first) {
          found.push_back({std::string(*row[2]), row[5].value_or("CASCADE") == "CASCADE",
                           database.quoted(*row[1]) + '.' + database.quoted(*row[2])});
        }
        found.back().columns += (first ? "" : ", ") + database.quoted(*row[3]);
        found.back().targets += (first ? "" : ", ") + database.quoted(*row[4]);
      }));
  return found;
}

Result<void> Dependents::add_cascades(Database& database, const std::string& table,
                                      std::vector<std::string>& reached) {
  SAVE_TRY(keys, keys_to(database, table));
  for (const ForeignKey& key : keys) {
    if (key.cascades && std::ranges::count(reached, key.table) == 0) {
      reached.push_back(key.table);
      SAVE_CHECK(add_cascades(database, key.table, reached));
    }
  }
  return {};
}

Result<Dependents> Dependents::of(Database& database, const std::string& table) {
  const auto is_own = [&](const std::string& other) {
    return database.table_key(other) == database.table_key(table);
  };
  Dependents found;
  SAVE_TRY(keys, keys_to(database, table));
  for (ForeignKey& key : keys) {
    if (key.cascades) {
      SAVE_CHECK(add_cascades(database, key.table, key.further));
      found.reach_own_table_ = found.reach_own_table_ || std::ranges::any_of(key.further, is_own);
      std::erase(key.further, key.table);
    }
  }
  found.keys_ = std::move(keys);
  SAVE_CHECK(database.run({std::string(database.dialect().list_deleting_triggers), {table}},
                          [&](const Row& row) {
                            found.unchecked_.push_back(
                                fmt::format("dependent rows that the trigger {} deletes", *row[0]));
                          }));
  SAVE_TRY(sees_all, database.sees_all_tables());
  if (!sees_all) {
    found.unchecked_.emplace_back(
        "possible dependent rows in tables that this user cannot see without SELECT on the whole "
        "database");
  }
  return found;
}

Result<std::vector<std::string>> Dependents::of_row(Database& database,
                                                    const Statement& row) const {
  std::vector<std::string> found = unchecked_;
  for (const ForeignKey& key : keys_) {
    const Statement select{fmt::format("SELECT 1 FROM {} WHERE ({}) IN (SELECT {}", key.from,
                                       key.columns, key.targets)};
    SAVE_CHECK(database.run(select + row + Statement{") LIMIT 1"}, [&](const Row& /*one*/) {
      found.push_back((key.cascades ? "dependent rows in " : "links from rows in ") + key.table +
                      (key.further.empty() ? "" : " and theirs in " + listed(key.further)));
    }));
  }
  return found;
}

}  // namespace save::sql

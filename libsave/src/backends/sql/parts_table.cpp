#include "backends/sql/parts_table.hpp"

namespace save::sql {

Result<bool> PartsTable::exists() {
  if (!known_to_exist_) {
    SAVE_TRY(columns, database_.columns(kPartsTable));
    known_to_exist_ = !columns.empty();
  }
  return known_to_exist_;
}

Result<void> PartsTable::create() {
  SAVE_TRY(found, exists());
  return found ? Result<void>() : database_.run({std::string(database_.dialect().create_parts)});
}

Result<void> PartsTable::run(const Statement& statement, const EachRow& each_row) {
  SAVE_TRY(found, exists());
  return found ? database_.run(statement, each_row) : Result<void>();
}

Statement PartsTable::rows_under(const std::string& slot, std::string_view prefix) const {
  return {" FROM savetool_parts WHERE store = ? AND slot = ? AND substr(part, 1, ?) = ?",
          {store_, slot, static_cast<std::int64_t>(prefix.size()), prefix}};
}

Result<Parts> PartsTable::get(const std::string& slot, std::string_view prefix,
                              std::string_view ending) {
  Parts found;
  SAVE_CHECK(run(
      Statement{"SELECT part, data"} + rows_under(slot, prefix) + Statement{std::string(ending)},
      [&](const Row& row) { found.emplace(*row[0], std::string(*row[1])); }));
  return found;
}

Result<std::map<std::string, std::string>> PartsTable::file_names() {
  std::map<std::string, std::string> found;
  SAVE_CHECK(run({"SELECT slot, data FROM savetool_parts WHERE store = ? AND part = ?",
                  {store_, kFileNamePart}},
                 [&](const Row& row) { found.emplace(*row[0], *row[1]); }));
  return found;
}

Result<void> PartsTable::apply(const std::string& slot, const RecordChange& change) {
  for (const std::string& prefix : change.dropped) {
    SAVE_CHECK(run(Statement{"DELETE"} + rows_under(slot, prefix)));
  }
  for (const auto& [part, bytes] : change.added) {
    SAVE_CHECK(run({"INSERT INTO savetool_parts VALUES (?, ?, ?, ?)",
                    {store_, slot, part, Blob{bytes.view()}}}));
  }
  return {};
}

}  // namespace save::sql

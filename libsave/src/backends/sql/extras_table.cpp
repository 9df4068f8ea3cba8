#include "backends/sql/extras_table.hpp"

#include <algorithm>

namespace save::sql {

Result<bool> ExtrasTable::exists() {
  if (!known_to_exist_) {
    SAVE_TRY(columns, database_.columns(kExtrasTable));
    known_to_exist_ = !columns.empty();
  }
  return known_to_exist_;
}

Result<void> ExtrasTable::create() {
  SAVE_TRY(found, exists());
  return found ? Result<void>() : database_.run({std::string(database_.dialect().create_extras)});
}

Result<void> ExtrasTable::run(const Statement& statement, const EachRow& each_row) {
  SAVE_TRY(found, exists());
  return found ? database_.run(statement, each_row) : Result<void>();
}

Statement ExtrasTable::rows_under(const std::string& slot, std::string_view prefix) const {
  return {" FROM savetool_parts WHERE store = ? AND slot = ? AND substr(part, 1, ?) = ?",
          {store_, slot, static_cast<std::int64_t>(prefix.size()), prefix}};
}

Result<Extras> ExtrasTable::get(const std::string& slot, std::string_view prefix,
                                std::string_view ending) {
  Extras found;
  SAVE_CHECK(run(
      Statement{"SELECT part, data"} + rows_under(slot, prefix) + Statement{std::string(ending)},
      [&](const Row& row) { found.emplace(*row[0], std::string(*row[1])); }));
  return found;
}

Result<std::map<std::string, Extras>> ExtrasTable::of_slots(std::span<const std::string> slots,
                                                            std::string_view prefix) {
  constexpr std::int64_t kSmallExtra = 4096;
  std::map<std::string, Extras> found;
  for (std::size_t at = 0; at < slots.size(); at += kPageSlots) {
    const auto some = slots.subspan(at, std::min(kPageSlots, slots.size() - at));
    SAVE_CHECK(
        run(Statement{"SELECT slot, part, CASE WHEN substr(part, 1, ?) = ? AND length(data) <= ? "
                      "THEN data END FROM savetool_parts WHERE store = ? AND slot IN ",
                      {static_cast<std::int64_t>(prefix.size()), prefix, kSmallExtra, store_}} +
                list_of({some.begin(), some.end()}),
            [&](const Row& row) {
              found[std::string(*row[0])].emplace(*row[1], std::string(row[2].value_or("")));
            }));
  }
  return found;
}

Result<void> ExtrasTable::apply_all(std::span<const Update> updates) {
  constexpr std::size_t kRowsAtOnce = 50;
  constexpr std::size_t kBytesAtOnce = 500'000;
  for (const Update& update : updates) {
    for (const auto& extra : update.old) {
      if (update.change.drops(extra.first)) {
        SAVE_CHECK(run({"DELETE FROM savetool_parts WHERE store = ? AND slot = ? AND part = ?",
                        {store_, update.slot, extra.first}}));
      }
    }
  }
  Statement insert;
  std::size_t bytes = 0;
  for (const Update& update : updates) {
    for (const auto& [extra, data] : update.change.added) {
      insert.sql +=
          insert.sql.empty() ? "INSERT INTO savetool_parts VALUES (?, ?, ?, ?)" : ", (?, ?, ?, ?)";
      insert.parameters.insert(insert.parameters.end(),
                               {store_, update.slot, extra, Blob{data.view()}});
      bytes += data.size();
      if (insert.parameters.size() == 4 * kRowsAtOnce || bytes > kBytesAtOnce) {
        SAVE_CHECK(run(std::exchange(insert, {})));
        bytes = 0;
      }
    }
  }
  return insert.sql.empty() ? Result<void>() : run(insert);
}

Result<void> ExtrasTable::apply(const std::string& slot, const RecordChange& change) {
  for (const std::string& prefix : change.dropped) {
    SAVE_CHECK(run(Statement{"DELETE"} + rows_under(slot, prefix)));
  }
  for (const auto& [extra, bytes] : change.added) {
    SAVE_CHECK(run({"INSERT INTO savetool_parts VALUES (?, ?, ?, ?)",
                    {store_, slot, extra, Blob{bytes.view()}}}));
  }
  return {};
}

}  // namespace save::sql

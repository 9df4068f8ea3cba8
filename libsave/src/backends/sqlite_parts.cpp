#include "backends/sqlite_parts.hpp"

namespace save::sqlite {
namespace {

constexpr const char* kWithPrefix =
    "FROM savetool_parts WHERE store = ?1 AND slot = ?2 AND substr(part, 1, length(?3)) = ?3";

}  // namespace

Result<void> Parts::run(const std::string& sql, const std::vector<Parameter>& parameters,
                        const std::function<void(const Row&)>& each_row) {
  SAVE_TRY(exists, connection_.has_table("savetool_parts"));
  return exists ? connection_.run(sql, parameters, each_row) : Result<void>();
}

Result<Bundle> Parts::get(std::string_view slot, std::string_view prefix) {
  Bundle found;
  SAVE_CHECK(run(
      std::string("SELECT part, data ") + kWithPrefix, {store_, slot, prefix}, [&](const Row& row) {
        found.parts.emplace(row.bytes(0).substr(prefix.size()), std::string(row.bytes(1)));
      }));
  return found;
}

Result<std::map<std::string, std::string>> Parts::of_all_slots(std::string_view part) {
  std::map<std::string, std::string> found;
  SAVE_CHECK(run("SELECT slot, data FROM savetool_parts WHERE store = ?1 AND part = ?2",
                 {store_, part},
                 [&](const Row& row) { found.emplace(row.bytes(0), row.bytes(1)); }));
  return found;
}

Result<void> Parts::put(std::string_view slot, std::string_view part, std::string_view bytes) {
  SAVE_CHECK(connection_.run(
      "CREATE TABLE IF NOT EXISTS savetool_parts (store TEXT NOT NULL, slot TEXT NOT NULL, "
      "part TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (store, slot, part))"));
  return connection_.run("INSERT OR REPLACE INTO savetool_parts VALUES (?1, ?2, ?3, ?4)",
                         {store_, slot, part, Blob{bytes}});
}

Result<void> Parts::drop(std::string_view slot, std::string_view prefix) {
  return run(std::string("DELETE ") + kWithPrefix, {store_, slot, prefix});
}

}  // namespace save::sqlite

// MySQL and MariaDB as a Database.
#include "backends/sql/database.hpp"

#include <utility>

#include "backends/location.hpp"
#include "backends/mysql/connection.hpp"
#include "backends/sql/table_backend.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"

namespace save::mysql {
namespace {

// Binary columns, since the default collation takes "a" for "A", and TEXT holds only 64 KB.
constexpr sql::Dialect kMysql{
    .quote = '`',
    .create_saves =
        "CREATE TABLE IF NOT EXISTS {} ({} VARBINARY(255) PRIMARY KEY, {} LONGBLOB NOT NULL) "
        "ENGINE = InnoDB",
    .create_parts =
        "CREATE TABLE IF NOT EXISTS savetool_parts (store VARBINARY(400), slot VARBINARY(1024), "
        "part VARBINARY(255), data LONGBLOB NOT NULL, PRIMARY KEY (store, slot, part)) "
        "ENGINE = InnoDB ROW_FORMAT = DYNAMIC",
    .creates_in_transaction = false,
    .list_tables =
        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() "
        "ORDER BY 1",
    .list_references =
        "SELECT CONCAT(table_schema, '.', table_name, '.', constraint_name), table_schema, "
        "table_name, column_name, referenced_column_name FROM information_schema.key_column_usage "
        "WHERE referenced_table_schema = DATABASE() AND referenced_table_name = ? "
        "ORDER BY 1, ordinal_position",
    .on_conflict = "",
    .lock_rows = " FOR UPDATE",
    .type_of = "'text'",
    .if_small = "IF(length({0}) > {1}, NULL, {0})"};

class Mysql final : public sql::Database {
 public:
  Mysql(Server server, Tls tls) : connection_(std::move(server), std::move(tls)) {}

  const sql::Dialect& dialect() const override { return kMysql; }
  std::string table_key(const std::string& table) const override { return table; }

  std::vector<std::string> identity() override {
    const Server& server = connection_.server();
    return {"mysql " + (connection_.connect() ? connection_.server_id() : server.address()),
            server.database};
  }

  Result<bool> connect(sql::Access /*access*/) override {
    SAVE_CHECK(connection_.connect());
    return true;
  }

  Result<void> run(const sql::Statement& statement, const sql::EachRow& each_row) override {
    return connection_.run(statement, each_row);
  }

  Result<std::vector<sql::Column>> columns(const std::string& table) override {
    std::vector<sql::Column> found;
    SAVE_CHECK(run({"SELECT column_name, is_nullable, extra, character_set_name FROM "
                    "information_schema.columns"
                    " WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position",
                    {table}},
                   [&](const sql::Row& row) {
                     const std::string extra = lowercase(row[2].value_or(""));
                     found.push_back(
                         {.name = std::string(*row[0]),
                          .nullable = row[1] == "YES",
                          .derived = extra.find(" generated") != std::string::npos,
                          .has_charset = row[3].has_value(),
                          .stamps_itself = extra.find("on update") != std::string::npos});
                   }));
    return found;
  }

  Result<bool> rolls_back(const std::string& table) override {
    bool can = true;
    SAVE_CHECK(run({"SELECT transactions FROM information_schema.tables JOIN "
                    "information_schema.engines USING (engine) WHERE table_schema = DATABASE() AND "
                    "table_name = ? AND engine <> 'InnoDB'",
                    {table}},
                   [&](const sql::Row& row) { can = row[0] == "YES"; }));
    return can;
  }

  Result<std::size_t> estimate_rows(const std::string& table) override {
    std::size_t count = 0;
    SAVE_CHECK(run({"SELECT table_rows FROM information_schema.tables WHERE table_schema = "
                    "DATABASE() AND table_name = ?",
                    {table}},
                   [&](const sql::Row& row) {
                     count = parse_integer<std::size_t>(row[0].value_or("")).value_or(0);
                   }));
    return count;
  }

  sql::Statement similar(const sql::Column& column,
                         std::span<const std::string> names) const override {
    return sql::Statement{quoted(column.name) + " IN "} +
           sql::list_of({names.begin(), names.end()});
  }

  // CONCAT gives a UUID or an address as its text, where a cast alone gives its packed bytes.
  sql::Statement exact(const sql::Column& column, const std::string& name) const override {
    const std::string text = quoted(column.name);
    return {fmt::format("CAST({} AS BINARY) = ?", column.has_charset
                                                      ? "CONVERT(" + text + " USING utf8mb4)"
                                                      : "CONCAT(" + text + ')'),
            {sql::Blob{name}}};
  }

  Result<void> snapshot(const sql::Work& work) override {
    SAVE_CHECK(connection_.command("START TRANSACTION READ ONLY"));
    const Result<void> worked = work();
    const Result<void> ended = connection_.command("ROLLBACK");
    return worked ? ended : worked;
  }

  // Two writers that each add a row can deadlock. The server then undoes one, which tries again.
  Result<void> transaction(const std::vector<std::string>& locked, const sql::Work& work) override {
    const auto deadline = std::chrono::steady_clock::now() + connection_.server().timeout;
    for (;;) {
      Result<void> done = attempt(locked, work);
      if (!connection_.take_deadlock() || done || std::chrono::steady_clock::now() > deadline) {
        return done;
      }
    }
  }

 private:
  Result<void> attempt(const std::vector<std::string>& locked, const sql::Work& work) {
    std::string tables;
    for (const std::string& table : locked) {
      tables += (tables.empty() ? "" : ", ") + quoted(table) + " WRITE";
    }
    // START TRANSACTION would give table locks up.
    SAVE_CHECK(connection_.command("SET autocommit = 0"));
    Result<void> done =
        locked.empty() ? Result<void>() : connection_.command("LOCK TABLES " + tables);
    done = done ? work() : done;
    if (const Result<void> ended = connection_.command(done ? "COMMIT" : "ROLLBACK");
        done && !ended) {
      done = connection_.is_lost() || !locked.empty() ? lost_at_commit(ended.error()) : ended;
    }
    // These fail only with the connection, which the next call then reports.
    if (locked.empty() || connection_.command("UNLOCK TABLES")) {
      [[maybe_unused]] const Result<void> reset = connection_.command("SET autocommit = 1");
    }
    return done;
  }

  Connection connection_;
};

Result<Tls> read_tls(const Location& location) {
  Tls tls{.ca = option_of(location, "tls-ca"),
          .certificate = option_of(location, "tls-cert"),
          .key = option_of(location, "tls-key")};
  const bool has_files = !tls.ca.empty() || !tls.certificate.empty() || !tls.key.empty();
  const std::string mode = option_of(location, "tls", has_files ? "verify" : "off");
  if (mode != "verify" && mode != "unverified" && mode != "off") {
    return fail(ErrorCode::Usage, "tls takes verify, unverified or off");
  }
  if ((mode == "off" && has_files) || (mode == "unverified" && !tls.ca.empty())) {
    return fail(ErrorCode::Usage, "tls={} would leave the tls- files unused", mode);
  }
  tls.required = mode != "off";
  tls.verified = mode == "verify";
  return tls;
}

}  // namespace

Result<std::unique_ptr<SaveBackend>> open(const Server& server, const Location& location,
                                          const BackendOptions& options) {
  if (server.database.empty()) {
    return fail(ErrorCode::Usage, "it names no database; write it as mysql://USER@HOST:PORT/DB");
  }
  SAVE_TRY(tls, read_tls(location));
  return sql::open_table(std::make_unique<Mysql>(server, tls), location, options);
}

}  // namespace save::mysql

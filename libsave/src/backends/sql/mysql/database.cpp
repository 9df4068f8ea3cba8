// MySQL and MariaDB as a Database.
#include "backends/sql/database.hpp"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

#include "backends/sql/mysql/checks.hpp"
#include "backends/sql/mysql/connection.hpp"
#include "backends/sql/table_backend.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"

namespace save::mysql {
namespace {

// The columns are binary, since the default collation treats "a" and "A" as equal, and TEXT holds
// only 64 KB.
constexpr sql::Dialect kMysql{
    .quote = '`',
    .create_saves =
        "CREATE TABLE IF NOT EXISTS {} ({} VARBINARY(255) PRIMARY KEY, {} LONGBLOB NOT NULL) "
        "ENGINE = InnoDB",
    .create_extras =
        "CREATE TABLE IF NOT EXISTS savetool_parts (store VARBINARY(400), slot VARBINARY(1024), "
        "part VARBINARY(255), data LONGBLOB NOT NULL, PRIMARY KEY (store, slot, part)) "
        "ENGINE = InnoDB ROW_FORMAT = DYNAMIC",
    .creates_in_transaction = false,
    .list_tables =
        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() "
        "ORDER BY 1",
    .list_references =
        "SELECT CONCAT(table_schema, '.', table_name, '.', constraint_name), table_schema, "
        "table_name, column_name, referenced_column_name, (SELECT delete_rule FROM "
        "information_schema.referential_constraints r WHERE r.constraint_schema = k.table_schema "
        "AND "
        "r.table_name = k.table_name AND r.constraint_name = k.constraint_name LIMIT 1) "
        "FROM information_schema.key_column_usage k "
        "WHERE referenced_table_schema = DATABASE() AND referenced_table_name = ? "
        "ORDER BY 1, ordinal_position",
    // A user who may not alter a trigger may not be shown its body.
    .list_deleting_triggers =
        "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = "
        "DATABASE() "
        "AND event_object_table = ? AND event_manipulation = 'DELETE' AND "
        "LOWER(COALESCE(action_statement, '')) REGEXP '^$|(delete|call)[[:space:]]'",
    .on_conflict = "",
    .lock_rows = " FOR UPDATE",
    .type_of = "'text'",
    .if_small = "IF(length({0}) > {1}, NULL, {0})"};

class Mysql final : public sql::Database {
 public:
  explicit Mysql(Server server) : connection_(std::move(server)) {}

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
    const auto number = [](std::optional<std::string_view> cell) {
      return parse_integer<std::size_t>(cell.value_or("")).value_or(0);
    };
    std::vector<sql::Column> found;
    SAVE_CHECK(
        run({"SELECT column_name, is_nullable, extra, data_type, character_set_name, "
             "character_octet_length, character_maximum_length FROM information_schema.columns"
             " WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position",
             {table}},
            [&](const sql::Row& row) {
              const std::string extra = lowercase(row[2].value_or(""));
              const std::string type = lowercase(row[3].value_or(""));
              found.push_back({.name = std::string(*row[0]),
                               .nullable = row[1] == "YES",
                               .derived = extra.find(" generated") != std::string::npos,
                               .stamps_itself = extra.find("on update") != std::string::npos,
                               .type = type,
                               .charset = std::string(row[4].value_or("")),
                               .most_bytes = number(row[5]),
                               .most_characters = type.ends_with("char") ? number(row[6]) : 0});
            }));
    // MariaDB's JSON is LONGTEXT with a constraint, which its oldest versions do not list.
    if (connection_.is_mariadb() && std::ranges::count(found, "longtext", &sql::Column::type) > 0) {
      const Result<void> listed =
          run({"SELECT check_clause FROM information_schema.check_constraints WHERE "
               "constraint_schema = DATABASE() AND table_name = ?",
               {table}},
              [&](const sql::Row& row) {
                for (sql::Column& column : found) {
                  column.type =
                      row[0] == "json_valid(" + quoted(column.name) + ')' ? "json" : column.type;
                }
              });
      if (connection_.is_lost()) {
        SAVE_CHECK(listed);
      }
    }
    return found;
  }

  // The tables behind a view cannot be listed, so a view counts as transactional only if every
  // table of the database is.
  Result<sql::TableKind> kind_of_table(const std::string& table) override {
    sql::TableKind kind;
    SAVE_CHECK(
        run({"SELECT table_type FROM information_schema.tables WHERE table_schema = DATABASE() "
             "AND table_name = ?",
             {table}},
            [&](const sql::Row& row) { kind.is_view = row[0] == "VIEW"; }));
    const sql::Statement engines{
        "SELECT transactions FROM information_schema.tables JOIN information_schema.engines USING "
        "(engine) WHERE table_schema = DATABASE() AND engine <> 'InnoDB'"};
    SAVE_CHECK(
        run(kind.is_view ? engines : engines + sql::Statement{" AND table_name = ?", {table}},
            [&](const sql::Row& row) { kind.rolls_back = kind.rolls_back && row[0] == "YES"; }));
    return kind;
  }

  // For a table that does not exist, a user with rights to the whole database gets "missing", and
  // any other user gets "denied". Unlike the privilege tables, this test also accounts for roles.
  Result<bool> sees_all_tables() override {
    const Result<void> read = run({"SELECT 1 FROM savetool_no_such_table"}, [](const sql::Row&) {});
    if (connection_.is_lost()) {
      SAVE_CHECK(read);
    }
    return read || !connection_.was_denied();
  }

  Result<void> check_writable() override {
    SAVE_TRY(now, role());
    if (now == Role::ReadOnly) {
      return store_wide(
          fail(ErrorCode::Refused,
               "the server at {} is read-only, as a replica usually is, so nothing was changed",
               connection_.server().address()));
    }
    return now == Role::Replica && !connection_.server().writes_to_replica
               ? replica_refusal(connection_.server(), false)
               : Result<void>();
  }

  Result<void> check_move_from(const std::vector<std::string>& source) override {
    SAVE_TRY(now, role());
    if (now == Role::Replica) {
      return replica_refusal(connection_.server(), true);
    }
    if (now == Role::Unknown && !source.empty() && source[0].starts_with("mysql ") &&
        source[0] != identity()[0]) {
      return store_wide(
          fail(ErrorCode::Refused,
               "this user may not ask whether the server is a replica of the source, in which case "
               "deleting the source would delete the copy too; grant {}, or copy and then use wipe",
               connection_.is_mariadb() ? "SLAVE MONITOR" : "REPLICATION CLIENT"));
    }
    return check_writable();
  }

  Result<void> check_value(const sql::Column& column, std::string_view bytes) override {
    return check_column_keeps(connection_, column, bytes);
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
    return {fmt::format("CAST({} AS BINARY) = ?", !column.charset.empty()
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

  // Writers that each add a row lock the same gap of the index, and deadlock. The server then
  // undoes one, which tries again after a random, growing pause. Without the pause it would lock
  // the gap again before any other had got through, and all would fail.
  Result<void> transaction(const std::vector<std::string>& locked, const sql::Work& work) override {
    constexpr unsigned kLongestPauseMs = 512;
    const auto deadline = std::chrono::steady_clock::now() + connection_.server().timeout;
    for (unsigned pause_ms = 8;; pause_ms = std::min(2 * pause_ms, kLongestPauseMs)) {
      Result<void> done = attempt(locked, work);
      if (!connection_.take_deadlock() || done || std::chrono::steady_clock::now() > deadline) {
        return done;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(std::random_device()() % pause_ms));
    }
  }

 private:
  // A server that was a replica is asked again, since a failover may have promoted it.
  Result<Role> role() {
    if (role_ != Role::Primary && role_ != Role::Unknown) {
      SAVE_TRY(now, role_of(connection_));
      role_ = now;
    }
    return *role_;
  }

  Result<void> attempt(const std::vector<std::string>& locked, const sql::Work& work) {
    std::string tables;
    for (const std::string& table : locked) {
      tables += (tables.empty() ? "" : ", ") + quoted(table) + " WRITE";
    }
    // START TRANSACTION would release the table locks.
    SAVE_CHECK(connection_.command("SET autocommit = 0"));
    Result<void> done =
        locked.empty() ? Result<void>() : connection_.command("LOCK TABLES " + tables);
    done = done ? work() : done;
    if (const Result<void> ended = connection_.command(done ? "COMMIT" : "ROLLBACK");
        done && !ended) {
      done = connection_.is_lost() || !locked.empty() ? lost_at_commit(ended.error()) : ended;
    }
    // These fail only if the connection is lost, which the next call reports.
    if (locked.empty() || connection_.command("UNLOCK TABLES")) {
      [[maybe_unused]] const Result<void> reset = connection_.command("SET autocommit = 1");
    }
    return done;
  }

  Connection connection_;
  std::optional<Role> role_;
};

}  // namespace

Result<std::unique_ptr<SaveBackend>> open(const Server& server, const Location& location,
                                          const BackendOptions& options) {
  if (server.database.empty()) {
    return fail(ErrorCode::Usage, "the database is missing; write it as mysql://USER@HOST:PORT/DB");
  }
  return sql::open_table(std::make_unique<Mysql>(server), location, options);
}

}  // namespace save::mysql

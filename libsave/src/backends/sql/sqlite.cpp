// SQLite as a Database.
#include <sqlite3.h>

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>

#include "backends/providers.hpp"
#include "backends/sql/sqlite_file.hpp"
#include "backends/sql/table_backend.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace sql {
namespace {

constexpr Dialect kSqlite{
    .quote = '"',
    .create_saves =
        "CREATE TABLE IF NOT EXISTS {} ({} TEXT PRIMARY KEY NOT NULL, {} BLOB NOT NULL)",
    .create_extras =
        "CREATE TABLE IF NOT EXISTS savetool_parts (store TEXT NOT NULL, slot TEXT NOT NULL, "
        "part TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (store, slot, part))",
    .creates_in_transaction = true,
    .list_tables = "SELECT name FROM sqlite_master WHERE type = 'table'",
    .list_references =
        R"(SELECT t.name || '.' || k.id, 'main', t.name, k."from", coalesce(k."to", )"
        R"((SELECT name FROM pragma_table_info(?1) WHERE pk = k.seq + 1), 'rowid'), k.on_delete )"
        "FROM sqlite_master t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' AND "
        R"(k."table" = ?1 COLLATE NOCASE ORDER BY 1, k.seq)",
    .list_deleting_triggers =
        "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE AND "
        "sql LIKE '%delete%begin%delete%from%'",
    // It overrides a table's ON CONFLICT REPLACE, which would delete another row.
    .on_conflict = " OR ABORT",
    .lock_rows = "",
    .type_of = "typeof({})",
    .if_small = "{}"};

int bind_parameter(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&parameter)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  const auto* blob = std::get_if<Blob>(&parameter);
  const std::string_view bytes =
      blob != nullptr ? blob->bytes : std::get<std::string_view>(parameter);
  const char* data = bytes.empty() ? "" : bytes.data();  // A null pointer would bind NULL.
  return blob != nullptr ? sqlite3_bind_blob64(statement, index, data, bytes.size(), SQLITE_STATIC)
                         : sqlite3_bind_text64(statement, index, data, bytes.size(), SQLITE_STATIC,
                                               SQLITE_UTF8);
}

std::optional<std::string_view> cell(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) {
    return std::nullopt;
  }
  const void* data = type == SQLITE_BLOB ? sqlite3_column_blob(statement, column)
                                         : sqlite3_column_text(statement, column);
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement, column));
  return data == nullptr ? "" : std::string_view(static_cast<const char*>(data), size);
}

class Sqlite final : public Database {
 public:
  explicit Sqlite(std::string path) : path_(std::move(path)) {}

  using Database::run;

  const Dialect& dialect() const override { return kSqlite; }
  std::string table_key(const std::string& table) const override { return lowercase(table); }

  std::vector<std::string> identity() override {
    const std::string file = os::file_identity(path_);
    return file.empty() ? std::vector<std::string>{} : std::vector{file};
  }

  Result<bool> connect(Access access) override {
    if (file_ && (writable_ || access == Access::Read)) {
      return true;
    }
    SAVE_TRY(type, os::file_type(path_));
    if (type == os::FileType::Missing && access == Access::Read) {
      return false;
    }
    if (const Result<void> opened = open(access); !opened) {
      prepared_.clear();
      file_.reset();
      return opened.error();
    }
    return true;
  }

  Result<void> run(const Statement& statement, const EachRow& each_row) override {
    if (!file_) {
      SAVE_CHECK(open(Access::Read));
    }
    if (!file_->is_detached()) {
      return execute(statement, each_row);
    }
    // The rows are held back until they are known to be current.
    std::vector<std::vector<std::optional<std::string>>> rows;
    Result<void> done =
        execute(statement, [&](const Row& row) { rows.emplace_back(row.begin(), row.end()); });
    if (file_->is_stale()) {
      SAVE_CHECK(in_snapshot_ ? conflict() : open(Access::Read));
      return run(statement, each_row);
    }
    for (const auto& row : rows) {
      each_row(Row(row.begin(), row.end()));
    }
    return done;
  }

  // SQLite's SUBSTR() loads the whole value, and a blob handle does not.
  std::optional<std::string> read_head(const std::string& table, const std::string& column,
                                       const Statement& where, std::size_t size) override {
    std::optional<std::string> head;
    const Result<void> read = snapshot([&]() -> Result<void> {
      std::optional<std::int64_t> rowid;
      SAVE_CHECK(run(Statement{"SELECT rowid FROM " + quoted(table)} + where, [&](const Row& row) {
        rowid = parse_integer<std::int64_t>(row[0].value_or(""));
      }));
      sqlite3_blob* raw = nullptr;
      if (!rowid || sqlite3_blob_open(file_->get(), "main", table.c_str(), column.c_str(), *rowid,
                                      0, &raw) != SQLITE_OK) {
        return last_error();
      }
      const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(raw, sqlite3_blob_close);
      head.emplace(std::min(size, static_cast<std::size_t>(sqlite3_blob_bytes(raw))), '\0');
      return sqlite3_blob_read(raw, head->data(), static_cast<int>(head->size()), 0) == SQLITE_OK
                 ? Result<void>()
                 : last_error();
    });
    return read ? head : std::nullopt;
  }

  Result<std::vector<Column>> columns(const std::string& table) override {
    constexpr int kFirstWithStrictTables = 3'037'000;
    bool is_strict = false;
    if (sqlite3_libversion_number() >= kFirstWithStrictTables) {
      SAVE_CHECK(run({R"(SELECT "strict" FROM pragma_table_list(?))", {table}},
                     [&](const Row& row) { is_strict = row[0] == "1"; }));
    }
    std::vector<Column> found;
    SAVE_CHECK(run({R"(SELECT name, "notnull", hidden, type FROM pragma_table_xinfo(?))", {table}},
                   [&](const Row& row) {
                     const std::string type = is_strict ? lowercase(*row[3]) : "";
                     found.push_back({.name = std::string(*row[0]),
                                      .nullable = row[1] == "0",
                                      .derived = row[2] != "0",
                                      .only_blobs = type == "blob",
                                      .type = type});
                   }));
    if (!found.empty()) {
      found.push_back({.name = "rowid", .derived = true});
    }
    return found;
  }

  Result<TableKind> kind_of_table(const std::string& table) override {
    TableKind kind;
    SAVE_CHECK(run(
        {"SELECT 1 FROM sqlite_master WHERE type = 'view' AND name = ? COLLATE NOCASE", {table}},
        [&](const Row& /*row*/) { kind.is_view = true; }));
    return kind;
  }

  Result<void> check_value(const Column& column, std::string_view bytes) override {
    if (column.type == "text" && !is_text(bytes)) {
      return fail(ErrorCode::Refused,
                  "the save is binary, and the column \"{}\" of this STRICT table takes only text",
                  column.name);
    }
    return {};
  }

  Result<std::size_t> estimate_rows(const std::string& table) override {
    std::size_t count = 0;
    SAVE_CHECK(run({"SELECT count(*) FROM " + quoted(table)}, [&](const Row& row) {
      count = parse_integer<std::size_t>(*row[0]).value_or(0);
    }));
    return count;
  }

  // A game's slot column may hold text, blobs or integers, and SQLite tells the three apart.
  Statement similar(const Column& column, std::span<const std::string> names) const override {
    std::vector<Parameter> values;
    for (const std::string& name : names) {
      const auto number = parse_integer<std::int64_t>(name);
      values.insert(values.end(),
                    {name, Blob{name}, number ? Parameter(*number) : Parameter(name)});
    }
    return Statement{quoted(column.name) + " IN "} + list_of(std::move(values));
  }

  Statement exact(const Column& column, const std::string& name) const override {
    return {"CAST(" + quoted(column.name) + " AS TEXT) = ? COLLATE BINARY", {name}};
  }

  Result<void> snapshot(const Work& work) override {
    SAVE_CHECK(run({"BEGIN"}));
    in_snapshot_ = true;
    const Result<void> worked = work();
    in_snapshot_ = false;
    const Result<void> ended = execute({"COMMIT"}, {});
    if (file_->is_stale()) {
      SAVE_CHECK(open(Access::Read));
      return snapshot(work);
    }
    return worked ? ended : worked;
  }

  Result<void> transaction(const std::vector<std::string>& /*locked*/, const Work& work) override {
    SAVE_CHECK(run({"BEGIN IMMEDIATE"}));
    const Result<void> worked = work();
    const Result<void> committed = worked ? run({"COMMIT"}) : worked;
    if (committed) {
      return {};
    }
    Error error = committed.error();
    if (sqlite3_get_autocommit(file_->get()) == 0) {
      [[maybe_unused]] const Result<void> or_else_at_close = run({"ROLLBACK"});
    } else if (worked) {
      error.storage = StorageState::Unknown;  // COMMIT failed, and yet the transaction is over.
    }
    return error;
  }

 private:
  using Prepared = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  Result<void> execute(const Statement& statement, const EachRow& each_row) {
    SAVE_TRY(raw, prepared(statement.sql));
    const std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> in_use(
        raw, [](sqlite3_stmt* used) {
          sqlite3_reset(used);
          sqlite3_clear_bindings(used);
        });
    int index = 0;
    for (const Parameter& parameter : statement.parameters) {
      if (const int bound = bind_parameter(raw, ++index, parameter); bound != SQLITE_OK) {
        return Error{kind_of(bound), sqlite3_errstr(bound)};
      }
    }
    Row row(static_cast<std::size_t>(sqlite3_column_count(raw)));
    int stepped = sqlite3_step(raw);
    for (; stepped == SQLITE_ROW && each_row; stepped = sqlite3_step(raw)) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = cell(raw, static_cast<int>(i));
      }
      each_row(row);
    }
    return stepped == SQLITE_DONE ? Result<void>() : last_error();
  }

  Result<sqlite3_stmt*> prepared(const std::string& sql) {
    if (const auto known = prepared_.find(sql); known != prepared_.end()) {
      return known->second.get();
    }
    if (prepared_.size() >= kMostPrepared) {
      prepared_.clear();
    }
    sqlite3_stmt* raw = nullptr;
    if (sqlite3_prepare_v2(file_->get(), sql.c_str(), -1, &raw, nullptr) != SQLITE_OK) {
      return last_error();
    }
    prepared_.emplace(sql, Prepared(raw, sqlite3_finalize));
    return raw;
  }

  Result<void> open(Access access) {
    // The old connection is closed first. If it holds no locks itself, closing it later would
    // release the new connection's locks.
    prepared_.clear();
    file_.reset();
    SAVE_TRY(file, SqliteFile::open(path_, access));
    file_ = std::move(file);
    writable_ = access == Access::Write;
    sqlite3* database = file_->get();
    sqlite3_busy_timeout(database, kSqliteBusyMilliseconds);
    // Otherwise ON DELETE CASCADE leaves rows for the next player with the same id.
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
    // Otherwise a mistyped column name in double quotes is read as a string.
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    Result<void> ready = execute({"PRAGMA synchronous = EXTRA"}, {});
    // The cache holds a whole batch, so that pages are written only at the commit, and readers are
    // locked out only then.
    ready = ready ? execute({"PRAGMA cache_size = -32000"}, {}) : ready;
    if (!ready && sqlite3_extended_errcode(database) == SQLITE_READONLY_ROLLBACK && !writable_) {
      return open(Access::Write);  // Only a writer can roll back after a crash.
    }
    return ready;
  }

  static ErrorCode kind_of(int code) {
    return code == SQLITE_TOOBIG || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH
               ? ErrorCode::Refused
               : ErrorCode::Io;
  }

  Error last_error() const {
    if (sqlite3_errcode(file_->get()) == SQLITE_MISMATCH) {
      return fail(ErrorCode::Refused,
                  "the table's key holds only integers; name the slot by number, with slot=");
    }
    return {kind_of(sqlite3_errcode(file_->get())), sqlite3_errmsg(file_->get())};
  }

  std::string path_;
  std::optional<SqliteFile> file_;
  std::unordered_map<std::string, Prepared> prepared_;
  bool writable_ = false;
  bool in_snapshot_ = false;
};

}  // namespace
}  // namespace sql

SaveBackendProvider sqlite_provider() {
  return {.id = "sqlite",
          .scheme = "sqlite",
          .options = {"slot", "table", "slot-column", "data-column"},
          .open =
              [](const Location& location, const BackendOptions& options) {
                return sql::open_table(std::make_unique<sql::Sqlite>(location.target), location,
                                       options);
              },
          .example = "sqlite:PATH?slot=NAME",
          .takes_path = true,
          .display_name = "SQLite"};
}

}  // namespace save

#include "backends/sqlite_connection.hpp"

#include <sqlite3.h>

#include <utility>

#include "core/error.hpp"

namespace save::sqlite {
namespace {

constexpr int kBusyMilliseconds = 10'000;

int bind(sqlite3_stmt* statement, int index, const Parameter& parameter) {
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

}  // namespace

std::string_view Row::bytes(int column) const {
  const void* data = is_blob(column) ? sqlite3_column_blob(statement_, column)
                                     : sqlite3_column_text(statement_, column);
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement_, column));
  return data == nullptr ? "" : std::string_view(static_cast<const char*>(data), size);
}

bool Row::is_blob(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_BLOB;
}

bool Row::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

int Row::columns() const {
  return sqlite3_column_count(statement_);
}

std::string_view Row::column_name(int column) const {
  return sqlite3_column_name(statement_, column);
}

void Connection::Closer::operator()(sqlite3* database) const {
  sqlite3_close_v2(database);
}

Connection::Connection(std::string path) : path_(std::move(path)) {}

Result<Connection> Connection::open(const std::string& path, Access access) {
  const int flags = access == Access::Read    ? SQLITE_OPEN_READONLY
                    : access == Access::Write ? SQLITE_OPEN_READWRITE
                                              : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  // With "./", SQLite takes ":memory:" and "file:…" for the file names that they are.
  const std::string file = path.starts_with('/') ? path : "./" + path;
  Connection connection(path);
  sqlite3* database = nullptr;
  const int opened = sqlite3_open_v2(file.c_str(), &database, flags, nullptr);
  connection.database_.reset(database);
  if (opened != SQLITE_OK) {
    return connection.last_error();
  }
  sqlite3_busy_timeout(database, kBusyMilliseconds);
  // Otherwise a mistyped column name in double quotes is read as a string.
  sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  const Result<void> ready = connection.run("PRAGMA synchronous = EXTRA");
  if (!ready && sqlite3_extended_errcode(database) == SQLITE_READONLY_ROLLBACK &&
      access == Access::Read) {
    return open(path, Access::Write);  // Only a writer can roll back what a crash left.
  }
  SAVE_CHECK(ready);
  return connection;
}

Error Connection::last_error() const {
  const int code = sqlite3_errcode(database_.get());
  return fail(code == SQLITE_TOOBIG ? ErrorCode::Limit : ErrorCode::Io, "sqlite:{}: {}", path_,
              sqlite3_errmsg(database_.get()));
}

Result<void> Connection::run(const std::string& sql, const std::vector<Parameter>& parameters,
                             const std::function<void(const Row&)>& each_row) {
  sqlite3_stmt* raw = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &raw, nullptr) != SQLITE_OK) {
    return last_error();
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(raw, sqlite3_finalize);
  int index = 0;
  for (const Parameter& parameter : parameters) {
    if (const int bound = bind(raw, ++index, parameter); bound != SQLITE_OK) {
      return fail(ErrorCode::Io, "sqlite:{}: {}", path_, sqlite3_errstr(bound));
    }
  }
  int stepped = sqlite3_step(raw);
  for (; stepped == SQLITE_ROW; stepped = sqlite3_step(raw)) {
    if (each_row) {
      each_row(Row(raw));
    }
  }
  return stepped == SQLITE_DONE ? Result<void>() : last_error();
}

Result<bool> Connection::has_table(std::string_view name) {
  bool found = false;
  SAVE_CHECK(run(
      "SELECT 1 FROM sqlite_master WHERE type IN ('table', 'view') AND name = ?1 COLLATE NOCASE",
      {name}, [&](const Row&) { found = true; }));
  return found;
}

Result<void> Connection::snapshot(const std::function<Result<void>()>& work) {
  SAVE_CHECK(run("BEGIN"));
  const Result<void> worked = work();
  const Result<void> ended = run("COMMIT");
  return worked ? ended : worked;
}

Result<void> Connection::transaction(const std::function<Result<void>()>& work) {
  SAVE_CHECK(run("BEGIN IMMEDIATE"));
  const Result<void> worked = work();
  const Result<void> committed = worked ? run("COMMIT") : worked;
  if (committed) {
    return {};
  }
  Error error = committed.error();
  if (sqlite3_get_autocommit(database_.get()) == 0) {
    [[maybe_unused]] const Result<void> or_else_at_close = run("ROLLBACK");
  } else if (worked) {
    error.storage = StorageState::Unknown;  // COMMIT failed, and yet the transaction is over.
  }
  return error;
}

std::string identifier(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

}  // namespace save::sqlite

// Opens an SQLite file without leaving anything beside it that its owner cannot use.
//
// To read a database in WAL mode, SQLite creates its -wal and -shm files and leaves them there. If
// they belong to another user, the game cannot write any more, and in a read-only folder they
// cannot be created at all. So if one is missing, a reader who does not own the database (a guest)
// reads without them, and holds a shared lock on the database. Any program that opens the database
// creates the missing file before it changes anything, and cannot delete it while the lock is held.
// While that file is missing, what the guest has read is therefore current.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "backends/sql/database.hpp"

namespace save::sql {

inline constexpr int kSqliteBusyMilliseconds = 10'000;

class SqliteFile {
 public:
  static Result<SqliteFile> open(const std::string& path, Access access);

  sqlite3* get() const { return database_.get(); }
  /// Whether it reads without the -wal or -shm file, and so would miss another program's writes.
  bool is_detached() const { return !missing_file_.empty(); }
  /// Whether another program has opened the database since. If so, the last read cannot be trusted,
  /// and the file must be opened again.
  bool is_stale() const;

 private:
  using Handle = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

  static Result<Handle> open_handle(const std::string& path, const char* parameters, int flags);
  Result<void> prepare_guest(const std::string& path);

  Handle lock_{nullptr, sqlite3_close_v2};
  Handle database_{nullptr, sqlite3_close_v2};
  std::string missing_file_;
};

}  // namespace save::sql

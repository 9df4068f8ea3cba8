#include "backends/sql/sqlite_file.hpp"

#include <utility>

#include "backends/server.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"

namespace save::sql {
namespace {

// Takes a shared lock, which lasts until `database` is closed, and says whether the file is in WAL
// mode. It goes through SQLite's own descriptor, since closing another one would drop every lock
// that this process has on the file.
Result<bool> lock_and_check_for_wal(sqlite3* database) {
  constexpr int kPause = 10;
  constexpr int kReadVersionOffset = 19;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  if (file == nullptr || file->pMethods == nullptr) {
    return false;
  }
  int locked = file->pMethods->xLock(file, SQLITE_LOCK_SHARED);
  for (int waited = 0; locked == SQLITE_BUSY && waited < kSqliteBusyMilliseconds;
       waited += kPause) {
    sqlite3_sleep(kPause);
    locked = file->pMethods->xLock(file, SQLITE_LOCK_SHARED);
  }
  if (locked != SQLITE_OK) {
    return Error{ErrorCode::Io, sqlite3_errstr(locked)};
  }
  char version = 0;
  return file->pMethods->xRead(file, &version, 1, kReadVersionOffset) == SQLITE_OK && version == 2;
}

}  // namespace

Result<SqliteFile::Handle> SqliteFile::open_handle(const std::string& path, const char* parameters,
                                                   int flags) {
  SAVE_TRY(file, os::path_for_libraries(path));
  const std::string name =
      percent_encoded(file, [](char c) { return !is_letter(c) && !is_digit(c); });
  sqlite3* raw = nullptr;
  const int opened = sqlite3_open_v2(("file:" + name + parameters).c_str(), &raw,
                                     flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                                     os::kIsWindows ? "win32-longpath" : nullptr);
  Handle handle(raw, sqlite3_close_v2);
  if (opened != SQLITE_OK) {
    return Error{ErrorCode::Io, sqlite3_errmsg(raw)};
  }
  return handle;
}

Result<void> SqliteFile::prepare_guest(const std::string& path) {
  SAVE_TRY(lock, open_handle(path, "?immutable=1", SQLITE_OPEN_READONLY));
  SAVE_TRY(is_wal, lock_and_check_for_wal(lock.get()));
  if (!is_wal) {
    return {};
  }
  // SQLite has followed any links.
  const std::string file = sqlite3_db_filename(lock.get(), "main");
  if (os::file_identity(file + "-wal").empty()) {
    missing_file_ = file + "-wal";
    database_ = std::move(lock);
    return {};
  }
  lock_ = std::move(lock);
  if (os::file_identity(file + "-shm").empty()) {
    // In exclusive mode, SQLite keeps the log's index in memory. This VFS takes no real lock for
    // it.
    missing_file_ = file + "-shm";
    SAVE_TRY(alone,
             open_handle(path, os::kIsWindows ? "?vfs=win32-longpath-none" : "?vfs=unix-none",
                         SQLITE_OPEN_READONLY));
    database_ = std::move(alone);
    sqlite3_db_config(get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    if (sqlite3_exec(get(), "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr) !=
        SQLITE_OK) {
      return Error{ErrorCode::Io, sqlite3_errmsg(get())};
    }
  }
  return {};
}

Result<SqliteFile> SqliteFile::open(const std::string& path, Access access) {
  SqliteFile file;
  const bool writes = access == Access::Write;
  if (!writes && !os::can_act_as_owner(path)) {
    SAVE_CHECK(file.prepare_guest(path));
  }
  if (!file.database_) {
    SAVE_TRY(handle, open_handle(path, "",
                                 writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
                                        : SQLITE_OPEN_READONLY));
    file.database_ = std::move(handle);
  }
  // SQLite has fallen back to read-only, and its first statement would create the -wal and -shm
  // files.
  if (writes && sqlite3_db_readonly(file.get(), "main") == 1) {
    return store_wide(fail(ErrorCode::Io, "the database is read-only for this user"));
  }
  return file;
}

bool SqliteFile::is_stale() const {
  return is_detached() && !os::file_identity(missing_file_).empty();
}

}  // namespace save::sql

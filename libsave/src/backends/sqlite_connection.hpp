// A thin owner of an SQLite connection, with errors as Results.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "save/result.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace save::sqlite {

struct Blob {
  std::string_view bytes;
};

using Parameter = std::variant<std::string_view, Blob, std::int64_t>;

/// Valid only inside the callback that receives it.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  /// A blob's bytes, or any other value as UTF-8. Empty for NULL.
  std::string_view bytes(int column) const;
  bool is_blob(int column) const;
  bool is_null(int column) const;
  int columns() const;
  std::string_view column_name(int column) const;

 private:
  sqlite3_stmt* statement_;
};

enum class Access : std::uint8_t { Read, Write, Create };

class Connection {
 public:
  static Result<Connection> open(const std::string& path, Access access);

  Result<void> run(const std::string& sql, const std::vector<Parameter>& parameters = {},
                   const std::function<void(const Row&)>& each_row = {});
  Result<bool> has_table(std::string_view name);
  /// Lets the reads in `work` see one state of the database.
  Result<void> snapshot(const std::function<Result<void>()>& work);
  /// Commits if `work` succeeds, and otherwise rolls back. Other writers wait meanwhile.
  Result<void> transaction(const std::function<Result<void>()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
  };

  explicit Connection(std::string path);
  Error last_error() const;

  std::string path_;
  std::unique_ptr<sqlite3, Closer> database_;
};

/// A table or column name for use in SQL.
std::string identifier(std::string_view name);

}  // namespace save::sqlite

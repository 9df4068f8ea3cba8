// What the table backend needs of an SQL database. Errors do not name the database.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <span>
#include "save/result.hpp"

namespace save::sql {

struct Blob {
  std::string_view bytes;
};

using Parameter = std::variant<std::string_view, Blob, std::int64_t>;

/// SQL, and a value for each ? in it. The values' bytes belong to the caller.
struct Statement {
  std::string sql;
  std::vector<Parameter> parameters{};
};

inline Statement operator+(Statement first, const Statement& second) {
  first.sql += second.sql;
  first.parameters.insert(first.parameters.end(), second.parameters.begin(),
                          second.parameters.end());
  return first;
}

/// "(?, ?)" for two values.
inline Statement list_of(std::vector<Parameter> values) {
  std::string marks = "(?";
  for (std::size_t i = 1; i < values.size(); ++i) {
    marks += ", ?";
  }
  return {marks + ')', std::move(values)};
}

/// How many prepared statements a connection keeps before it discards them all.
inline constexpr std::size_t kMostPrepared = 48;

/// A blob's bytes, any other value as UTF-8, or none for NULL. Valid only inside the callback.
using Row = std::vector<std::optional<std::string_view>>;
using EachRow = std::function<void(const Row&)>;
using Work = std::function<Result<void>()>;

struct Column {
  std::string name;
  bool nullable = false;
  bool derived = false;  ///< The column is computed from others, so it holds no data of its own.
  /// The column is set to the time of each update that does not set it.
  bool stamps_itself = false;
  bool only_blobs = false;  ///< It refuses a value that is bound as text.
  std::string type{};       ///< In lower case, where the database enforces it.
  std::string charset{};    ///< Set if the column may store text in an encoding other than UTF-8.
  std::size_t most_bytes = 0;  ///< 0 where it has no such limit.
  std::size_t most_characters = 0;
};

struct TableKind {
  bool is_view = false;
  bool rolls_back = true;  ///< A rollback undoes a write to it.
};

/// The SQL that differs between databases. In the patterns, {} stands for a quoted name.
struct Dialect {
  char quote;
  std::string_view create_saves;  ///< It takes the table, the slot column and the data column.
  std::string_view create_extras;
  bool creates_in_transaction;
  std::string_view list_tables;
  /// Lists the foreign keys that point at the table ?, with one row for each column, in order. A
  /// row has the key's id, the schema and name of its table, the column, its target, and its ON
  /// DELETE action if that is known.
  std::string_view list_references;
  /// The names of the triggers that may delete other rows when one of the table ? is deleted.
  std::string_view list_deleting_triggers;
  /// It follows UPDATE and INSERT, and makes a broken constraint an error.
  std::string_view on_conflict;
  std::string_view lock_rows;  ///< It follows a SELECT in a transaction.
  /// Gives the type of a column's value, such as 'blob', if rows can differ.
  std::string_view type_of;
  std::string_view if_small;  ///< Takes a column and a size. It may give NULL for a larger value.
};

enum class Access : std::uint8_t { Read, Write };

class Database {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  virtual const Dialect& dialect() const = 0;
  /// See SaveBackend::identity.
  virtual std::vector<std::string> identity() = 0;
  /// The name under which the database knows a table, however that is spelled.
  virtual std::string table_key(const std::string& table) const = 0;
  /// Call it before any of the functions below. It returns false if there is no database yet and
  /// `access` is Read.
  virtual Result<bool> connect(Access access) = 0;

  virtual Result<void> run(const Statement& statement, const EachRow& each_row) = 0;
  Result<void> run(const Statement& statement) { return run(statement, {}); }
  /// See SaveBackend::read_head. `where` selects the row.
  virtual std::optional<std::string> read_head(const std::string& table, const std::string& column,
                                               const Statement& where, std::size_t size) {
    std::optional<std::string> head;
    const Statement select{"SELECT SUBSTR(" + quoted(column) + ", 1, " + std::to_string(size) +
                           ") FROM " + quoted(table)};
    return run(select + where, [&](const Row& row) { head = row[0]; }) ? head : std::nullopt;
  }
  /// Returns an empty list if there is no such table.
  virtual Result<std::vector<Column>> columns(const std::string& table) = 0;
  /// A quick estimate of the number of rows.
  virtual Result<std::size_t> estimate_rows(const std::string& table) = 0;
  virtual Result<TableKind> kind_of_table(const std::string& table) = 0;
  /// False if Dialect::list_references may leave out tables that this user has no rights to.
  virtual Result<bool> sees_all_tables() { return true; }

  /// Refused for a database that must not be changed.
  virtual Result<void> check_writable() { return {}; }
  /// See SaveBackend::check_move_from.
  virtual Result<void> check_move_from(const std::vector<std::string>& /*source*/) { return {}; }
  /// Refused, with the cause, if the column would not keep these bytes as they are. It only reads.
  virtual Result<void> check_value(const Column& column, std::string_view bytes) = 0;

  /// Selects the rows whose column equals one of `names` under the column's collation. This can use
  /// an index.
  virtual Statement similar(const Column& column, std::span<const std::string> names) const = 0;
  /// Narrows similar() to the rows whose column is exactly this name, byte for byte.
  virtual Statement exact(const Column& column, const std::string& name) const = 0;

  /// Lets the reads in `work` see one state of the database.
  virtual Result<void> snapshot(const Work& work) = 0;
  /// Commits if `work` succeeds, and otherwise rolls back. `work` may run more than once. Other
  /// writers are locked out of the rows that it reads, and out of the `locked` tables.
  virtual Result<void> transaction(const std::vector<std::string>& locked, const Work& work) = 0;

  /// A table or column name for use in SQL.
  std::string quoted(std::string_view name) const {
    const char quote = dialect().quote;
    std::string text(1, quote);
    for (const char c : name) {
      text.append(c == quote ? 2 : 1, c);
    }
    return text + quote;
  }
};

}  // namespace save::sql

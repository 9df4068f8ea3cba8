#include "backends/sql/mysql/checks.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::mysql {
namespace {

// The last cell of the statement's last row. None if there is no row.
Result<std::optional<std::string>> last_cell(Connection& connection,
                                             const sql::Statement& statement) {
  std::optional<std::string> cell;
  SAVE_CHECK(
      connection.run(statement, [&](const sql::Row& row) { cell = row.back().value_or(""); }));
  return cell;
}

// MariaDB shows every user whether it is replicating, and whether it ever has.
Result<Role> role_without_privileges(Connection& connection) {
  if (!connection.is_mariadb()) {
    return Role::Unknown;
  }
  SAVE_TRY(running, last_cell(connection, {"SHOW GLOBAL STATUS LIKE 'Slaves_running'"}));
  SAVE_TRY(position, last_cell(connection, {"SELECT @@gtid_slave_pos"}));
  return running.value_or("0") != "0" ? Role::Replica
         : position == ""             ? Role::Primary
                                      : Role::Unknown;
}

Result<void> check_json(Connection& connection, const sql::Column& column, std::string_view bytes) {
  SAVE_TRY(valid, last_cell(connection, {"SELECT JSON_VALID(?)", {bytes}}));
  if (valid != "1") {
    return fail(
        ErrorCode::Refused,
        "the column \"{}\" has the type JSON, and the server does not accept this save as JSON (it "
        "allows no NaN, comments or very deep nesting); make the column LONGTEXT or LONGBLOB",
        column.name);
  }
  if (connection.is_mariadb()) {
    return {};  // The column stores the text unchanged.
  }
  SAVE_TRY(stored, last_cell(connection, {"SELECT CAST(CAST(? AS JSON) AS CHAR)", {bytes}}));
  if (stored != bytes) {
    return fail(
        ErrorCode::Refused,
        "the column \"{}\" has the type JSON, so the server would alter the save's spacing, "
        "member order or numbers; make the column LONGTEXT or LONGBLOB",
        column.name);
  }
  return {};
}

Result<void> check_text(Connection& connection, const sql::Column& column, std::string_view bytes) {
  if (!is_utf8(bytes)) {
    return fail(ErrorCode::Refused,
                "the save is binary, and the column \"{}\" has the type {}; make it LONGBLOB",
                column.name, column.type);
  }
  if (column.charset.empty() || column.charset == "utf8mb4" ||
      std::ranges::all_of(bytes, is_printable_ascii)) {
    return {};
  }
  SAVE_TRY(stored,
           last_cell(connection, {fmt::format("SELECT CONVERT(CONVERT(? USING {}) USING utf8mb4)",
                                              column.charset),
                                  {bytes}}));
  if (stored != bytes) {
    return fail(
        ErrorCode::Refused,
        "the save has characters that the column \"{}\" cannot hold in {}; convert it to utf8mb4",
        column.name, column.charset);
  }
  return {};
}

}  // namespace

// An administrator may write despite read_only, and a replica need not have it set.
Result<Role> role_of(Connection& connection) {
  SAVE_TRY(writable,
           last_cell(connection,
                     {"SELECT CONCAT(@@read_only) IN ('0', 'OFF') AND @@innodb_read_only = 0"}));
  auto sources = last_cell(
      connection, {connection.is_mariadb() ? "SHOW ALL SLAVES STATUS" : "SHOW REPLICA STATUS"});
  if (!sources && !connection.was_denied()) {
    sources = last_cell(connection, {"SHOW SLAVE STATUS"});  // MySQL before 8.0.22.
  }
  SAVE_TRY(role, sources ? (*sources ? Role::Replica : Role::Primary)
                         : role_without_privileges(connection));
  return writable == "1" ? role : Role::ReadOnly;
}

Result<void> check_column_keeps(Connection& connection, const sql::Column& column,
                                std::string_view bytes) {
  SAVE_CHECK(connection.check_packet(bytes.size()));
  const bool is_json = column.type == "json";
  if (is_json || !column.charset.empty()) {
    SAVE_CHECK(check_text(connection, column, bytes));
  }
  // Each character takes at least a byte in any character set.
  const std::size_t characters = column.charset.empty() ? bytes.size() : count_characters(bytes);
  const std::size_t size = column.charset.starts_with("utf8") ? bytes.size() : characters;
  const bool too_many = column.most_characters != 0 && characters > column.most_characters;
  if (too_many || (column.most_bytes != 0 && size > column.most_bytes)) {
    return fail(ErrorCode::Refused,
                "Data too long for the column \"{}\": the save has {}, and this {} holds {}; make "
                "it LONGTEXT or LONGBLOB",
                column.name, too_many ? counted(characters, "character") : counted(size, "byte"),
                column.type, too_many ? column.most_characters : column.most_bytes);
  }
  return is_json ? check_json(connection, column, bytes) : Result<void>();
}

}  // namespace save::mysql

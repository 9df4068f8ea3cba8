// Read-only checks that are run on a MySQL or MariaDB server before a write.
#pragma once

#include <cstdint>
#include <string_view>

#include "backends/sql/mysql/connection.hpp"

namespace save::mysql {

enum class Role : std::uint8_t {
  Primary,
  ReadOnly,
  Replica,  ///< It has a replication source, also if replication is stopped.
  Unknown,  ///< It is not read-only, and this user may not ask about replication.
};

Result<Role> role_of(Connection& connection);

/// See sql::Database::check_value.
Result<void> check_column_keeps(Connection& connection, const sql::Column& column,
                                std::string_view bytes);

}  // namespace save::mysql

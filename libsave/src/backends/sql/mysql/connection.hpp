// A connection to MySQL or MariaDB, through libmariadb.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "backends/server.hpp"
#include "backends/sql/database.hpp"

struct st_mysql;

namespace save::mysql {

/// Connects when first used. Once it is lost, every call fails at once with the same error, so that
/// a store of many slots waits for a dead server only once.
class Connection {
 public:
  explicit Connection(Server server);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  Result<void> connect();
  /// Runs a statement that has no parameters and no result.
  Result<void> command(const std::string& sql);
  Result<void> run(const sql::Statement& statement, const sql::EachRow& each_row);

  const Server& server() const { return server_; }
  /// An id that is the same for every address of one server.
  const std::string& server_id() const { return server_id_; }
  bool is_mariadb() const { return is_mariadb_; }
  /// Refused if a request with values of this size is more than the server takes.
  Result<void> check_packet(std::size_t bytes) const;
  /// Whether the last statement failed because a privilege was missing.
  bool was_denied() const { return denied_; }
  bool is_lost() const { return lost_.has_value(); }
  /// Whether the server has rolled back a transaction that may succeed if it is retried. The call
  /// clears the flag.
  bool take_deadlock();

 private:
  class Query;
  struct Closer {
    void operator()(st_mysql* handle) const;
  };

  Result<void> open();
  Result<void> start_session();
  Result<void> identify_server();
  Error error_from(unsigned number, std::string_view state, const char* message);
  Error last_error();

  Server server_;
  std::unique_ptr<st_mysql, Closer> handle_;
  std::unordered_map<std::string, std::unique_ptr<Query>> prepared_;  // By their SQL.
  std::optional<Error> lost_;
  std::chrono::steady_clock::time_point asked_at_;
  bool ready_ = false;
  bool deadlocked_ = false;
  bool denied_ = false;
  bool is_mariadb_ = false;
  std::string server_id_;
  std::size_t largest_packet_ = 0;
};

}  // namespace save::mysql

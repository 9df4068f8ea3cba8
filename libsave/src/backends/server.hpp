// The connection settings in a database server's location, and the errors that the server backends
// share.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "save/backend.hpp"

namespace save {

inline constexpr std::array<const char*, 2> kRedisPasswordVariables{"SAVETOOL_REDIS_PASSWORD",
                                                                    "REDISCLI_AUTH"};
inline constexpr std::array<const char*, 2> kMysqlPasswordVariables{"SAVETOOL_MYSQL_PASSWORD",
                                                                    "MYSQL_PWD"};

struct Tls {
  bool required = false;
  bool verified = false;  ///< The certificate must be trusted, and be for this host.
  std::string ca{};       ///< Empty for the system's authorities.
  std::string certificate{};
  std::string key{};
};

struct Server {
  /// HOST:PORT, or the socket's path.
  std::string address() const;

  std::string user;
  std::string password;  ///< It goes to the server, and never into a message.
  std::string host;
  std::uint16_t port = 0;
  std::string socket;  ///< If given, in place of the host and port.
  std::string database;
  std::chrono::seconds connect_timeout{};
  std::chrono::seconds timeout{};
  Tls tls;
  bool writes_to_replica = false;  ///< The user allows it, with replica=write.
};

/// Marks `error` as one that the store's other slots will get too.
Error store_wide(Error error);
/// The error for a write to a replica, or for a move into one. Not even replica=write allows the
/// move.
Error replica_refusal(const Server& server, bool is_move);
/// The error for a server that did not answer in time. `option` names the option that set the
/// limit.
Error no_answer(std::chrono::seconds limit, std::string_view option);
/// The error for a connection that was lost after the request that makes a write final.
Error lost_at_commit(Error error);

// These functions are defined only in a build with that backend. unavailable_reason() loads the
// client library.
namespace mysql {
std::string unavailable_reason();
Result<std::unique_ptr<SaveBackend>> open(const Server& server, const Location& location,
                                          const BackendOptions& options);
}  // namespace mysql

namespace redis {
std::string unavailable_reason();
Result<std::unique_ptr<SaveBackend>> open(const Server& server, const Location& location,
                                          const BackendOptions& options);
}  // namespace redis

}  // namespace save

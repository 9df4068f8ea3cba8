// A connection to one Redis server, through hiredis.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/redis/tls.hpp"
#include "backends/server.hpp"

struct redisContext;

namespace save::redis {

using Command = std::vector<std::string_view>;

struct Reply {
  /// Whether the reply is an error whose message starts with `word`.
  bool failed(std::string_view word = {}) const {
    return is_error && text.view().starts_with(word);
  }
  /// Whether the server takes no commands for now: it is loading, runs a long script, or has lost
  /// its cluster or its primary.
  bool is_outage() const;
  /// The reply as an Error. Call it only if failed() is true.
  Error error() const;

  bool is_error = false;
  bool is_nil = false;
  Bytes text{};
  std::int64_t number = 0;
  std::vector<Reply> items{};
};

/// The value of a field in the answer to INFO. Empty if there is no such field.
std::string_view info_field(const Reply& info, std::string_view name);

using Deadline = std::chrono::steady_clock::time_point;

/// Connects when first used. Once it is lost, every call fails at once with the same error, so that
/// a store of many slots waits for a dead server only once.
class Node {
 public:
  explicit Node(Server server);

  Result<void> connect();
  /// Returns an Error only if the connection fails. A command that the server refuses returns a
  /// Reply whose failed() is true.
  Result<Reply> call(const Command& command);
  /// The same as call(), but during an outage it repeats the command until the timeout.
  Result<Reply> ask(const Command& command);
  /// The same as ask(), but a refusal is an Error too.
  Result<Reply> require(const Command& command);
  Deadline deadline() const { return std::chrono::steady_clock::now() + server_.timeout; }
  /// Pauses before another try during an outage. False once `until` has passed, and from then on
  /// for as long as that outage lasts, so that a store of many slots waits for it only once.
  bool wait_for_outage(Deadline until);

  /// send() and receive() are the two halves of call(), for a pipeline. The caller of receive()
  /// must hold an os::QuietPipes.
  void send(const Command& command);
  Result<Reply> receive();

  const Server& server() const { return server_; }
  /// Valid after connect().
  bool is_in_cluster() const { return in_cluster_; }
  /// Asks the server, since a failover changes the answer. A replica in a cluster does not count,
  /// because it redirects each command to its primary.
  Result<bool> is_replica();

 private:
  Result<void> open();
  Result<void> log_in();
  Result<void> wait_at_most(std::chrono::seconds limit);
  Result<void*> next_reply();
  Error last_error() const;
  Error tls_error(const Error& error) const;
  Error timeout_error() const;

  Server server_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  TlsStream tls_;
  std::string unsent_;  // With TLS, hiredis only formats commands and parses replies.
  std::optional<Error> lost_;
  Deadline no_waiting_until_;
  bool ready_ = false;
  bool in_cluster_ = false;
};

}  // namespace save::redis

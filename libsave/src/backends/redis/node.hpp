// A connection to one Redis server, through hiredis.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "backends/server.hpp"

struct redisContext;

namespace save::redis {

using Command = std::vector<std::string_view>;

struct Reply {
  /// Whether the server said no, with a message that starts with `word`.
  bool failed(std::string_view word = {}) const {
    return is_error && text.view().starts_with(word);
  }
  /// For a reply that failed().
  Error error() const;

  bool is_error = false;
  bool is_nil = false;
  Bytes text{};
  std::int64_t number = 0;
  std::vector<Reply> items{};
};

/// Connects when first used. Once it is lost, every call fails at once with the same error, so that
/// a store of many slots waits for a dead server only once.
class Node {
 public:
  explicit Node(Server server);

  Result<void> connect();
  /// An Error is a lost connection; a command that the server refuses has a Reply.
  Result<Reply> call(const Command& command);
  /// As call(), with a refusal as an Error too.
  Result<Reply> require(const Command& command);

  /// call() in two halves, for a pipeline. The caller of receive() holds an os::QuietPipes.
  void send(const Command& command);
  Result<Reply> receive();

  const Server& server() const { return server_; }
  /// After connect().
  bool is_in_cluster() const { return in_cluster_; }

 private:
  Result<void> open();
  Result<void> log_in();
  Result<void> wait_at_most(std::chrono::seconds limit);
  Error last_error() const;

  Server server_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  std::optional<Error> lost_;
  bool ready_ = false;
  bool in_cluster_ = false;
};

}  // namespace save::redis

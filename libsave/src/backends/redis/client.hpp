// Sends each command to the server that has its key: the only one, or a node of a cluster.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "backends/redis/node.hpp"

namespace save::redis {

/// A name for a second key that a cluster keeps on the same node as `key`.
std::string key_beside(const std::string& key);

class Client {
 public:
  explicit Client(const Server& server) : seed_(server) {}

  Deadline deadline() const { return seed_.deadline(); }
  /// The node that had the key, according to the latest replies.
  Node& node_of(std::string_view key);
  /// Sends a command whose second word is its key, and follows redirections.
  Result<Reply> call(const Command& command);
  /// The same as call(), but a refusal is an Error too.
  Result<Reply> require(const Command& command);
  /// Sends all the commands before it reads any reply. It does not follow redirections.
  std::vector<Result<Reply>> pipeline(const std::vector<Command>& commands);
  /// Whether a command that got this answer should be sent again to node_of(key), which may now be
  /// another. It waits a moment if the cluster is moving the key, or during an outage.
  bool should_retry(const Reply& reply, std::string_view key, Deadline until);

  /// Returns the nodes that together hold every key. The list is cached after the first call.
  Result<std::vector<Node*>> primaries();
  /// The nodes to which pipeline() sends: the primaries, or the first node if they are unknown.
  std::vector<Node*> pipeline_nodes();
  /// An id that is the same for every address of one server or cluster, if the user may read it.
  const std::string& identity();

 private:
  Node& node_at(std::string_view host, std::uint16_t port);
  Node& node_named_in(const Reply& redirection);

  Node seed_;
  std::map<std::string, Node> nodes_;  // By address.
  std::unordered_map<unsigned, Node*> owners_;
  std::vector<Node*> primaries_;
  bool mapped_ = false;
  std::string identity_;
};

}  // namespace save::redis

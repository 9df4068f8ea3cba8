// Keeps our requests from making Redis evict keys. A server that has a maxmemory and an evicting
// policy makes room for a write, or for a large reply, by deleting other keys, and tells no client.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "backends/redis/node.hpp"

namespace save::redis {

class EvictionGuard {
 public:
  /// `warn` may be empty.
  explicit EvictionGuard(std::function<void(const std::string&)> warn) : warn_(std::move(warn)) {}

  /// How many more bytes the node holds before it evicts. None if it does not evict, or will not
  /// say.
  static std::optional<std::int64_t> free_bytes(Node& node);

  /// Refused if the node is so full that going through its keys would make it evict some.
  static Result<void> check_room_to_list(Node& node);

  /// Refused unless the node can take `bytes` more and still keep a reserve for other clients.
  /// Returns the highest used_memory that keeps the reserve, or 0 if the node does not evict.
  Result<std::int64_t> check_room(Node& node, std::size_t bytes);
  /// As check_room(), and also refused if the node has evicted keys since the batch before.
  Result<std::int64_t> check_batch(Node& node, std::size_t bytes);
  /// Warns if the node has evicted keys since the last check.
  void after_write(Node& node);

 private:
  // Counts of evicted keys, for a node that can evict.
  struct Evicted {
    std::int64_t at_last_check = 0;
    std::optional<std::int64_t> at_last_batch{};
  };

  std::function<void(const std::string&)> warn_;
  std::map<const Node*, Evicted> evicted_;
  bool warned_of_info_ = false;
};

}  // namespace save::redis

// Keeps our requests from making Redis evict keys. A server that has a maxmemory and an evicting
// policy makes room for a write, or for a large reply, by deleting other keys, and tells no client.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "backends/redis/node.hpp"

namespace save::redis {

/// How much more a node can store while keeping its reserve free.
struct Room {
  std::int64_t ceiling = 0;  ///< The highest used_memory, or 0 if the node does not evict.
  std::int64_t bytes = std::numeric_limits<std::int64_t>::max();  ///< May be negative.
};

class EvictionGuard {
 public:
  /// `warn` may be empty.
  explicit EvictionGuard(std::function<void(const std::string&)> warn) : warn_(std::move(warn)) {}

  /// How many more bytes the node holds before it evicts. Empty if it does not evict, or does not
  /// report its memory.
  static std::optional<std::int64_t> free_bytes(Node& node);

  /// Refused if the node is so full that going through its keys would make it evict some.
  static Result<void> check_room_to_list(Node& node);

  /// Refused unless the node can take `bytes` more and still keep a reserve for other clients. A
  /// write that does not enlarge the store may use the reserve. `grows` says whether it does, and
  /// is called only if that matters.
  Result<void> check_room(Node& node, std::size_t bytes,
                          const std::function<Result<bool>()>& grows);
  /// Refused if the node has evicted keys since the batch before.
  Result<Room> room_for_batch(Node& node);
  /// Warns if the node has evicted keys since the last check.
  void after_write(Node& node);

 private:
  // Counts of evicted keys, for a node that can evict.
  struct Evicted {
    std::int64_t at_last_check = 0;
    std::optional<std::int64_t> at_last_batch{};
  };

  // The answer to INFO, or none if the node does not evict. Notes its count of evicted keys.
  Result<std::optional<Reply>> inspect(Node& node);

  std::function<void(const std::string&)> warn_;
  std::map<const Node*, Evicted> evicted_;
  bool warned_of_info_ = false;
};

}  // namespace save::redis

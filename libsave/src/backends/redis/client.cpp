#include "backends/redis/client.hpp"

#include <set>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/process.hpp"

namespace save::redis {
namespace {

constexpr unsigned kSlots = 16384;

// A cluster hashes the key's first {tag}, or the whole key if it has none.
std::string_view hashed_text(std::string_view key) {
  const std::size_t open = key.find('{');
  const std::size_t close = key.find('}', open);
  return close == std::string_view::npos || close == open + 1
             ? key
             : key.substr(open + 1, close - open - 1);
}

// CRC-16/XMODEM, modulo the number of hash slots.
unsigned hash_slot(std::string_view key) {
  unsigned crc = 0;
  for (const char c : hashed_text(key)) {
    crc ^= unsigned{static_cast<unsigned char>(c)} << 8U;
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc & 0x8000U) != 0 ? (crc << 1U) ^ 0x1021U : crc << 1U;
    }
  }
  return crc % kSlots;
}

}  // namespace

std::string key_beside(const std::string& key) {
  std::string tag(hashed_text(key));
  // A tag cannot contain a }, so use a number that has the same hash slot.
  if (tag.find('}') != std::string::npos) {
    const unsigned wanted = hash_slot(key);
    unsigned number = 0;
    while (hash_slot(std::to_string(number)) != wanted) {
      ++number;
    }
    tag = std::to_string(number);
  }
  return fmt::format("savetool:{{{}}}{}", tag, tag == key ? "" : key);
}

Node& Client::node_of(std::string_view key) {
  const auto known = owners_.empty() ? owners_.end() : owners_.find(hash_slot(key));
  return known == owners_.end() ? seed_ : *known->second;
}

// The host is empty if the node does not know its own address.
Node& Client::node_at(std::string_view host, std::uint16_t port) {
  Server server = seed_.server();
  server.host = host.empty() ? server.host : std::string(host);
  server.port = port;
  server.socket.clear();
  return server.address() == seed_.server().address()
             ? seed_
             : nodes_.try_emplace(server.address(), server).first->second;
}

// The reply reads "MOVED SLOT HOST:PORT" or "ASK SLOT HOST:PORT".
Node& Client::node_named_in(const Reply& redirection) {
  const std::string_view text = redirection.text.view();
  const std::string_view address = text.substr(text.rfind(' ') + 1);
  const std::size_t colon = address.rfind(':');
  return node_at(address.substr(0, colon),
                 parse_integer<std::uint16_t>(address.substr(colon + 1)).value_or(0));
}

bool Client::should_retry(const Reply& reply, std::string_view key, Deadline until) {
  if (reply.is_outage()) {
    return node_of(key).wait_for_outage(until);
  }
  if (std::chrono::steady_clock::now() > until) {
    return false;
  }
  if (reply.failed("MOVED ")) {
    owners_[hash_slot(key)] = &node_named_in(reply);
    return true;
  }
  if (reply.failed("ASK ") || reply.failed("TRYAGAIN")) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return true;
  }
  return false;
}

Result<Reply> Client::call(const Command& command) {
  for (const Deadline until = deadline();;) {
    Result<Reply> reply = node_of(command[1]).call(command);
    if (reply && reply->failed("ASK ")) {
      Node& importer = node_named_in(*reply);
      SAVE_CHECK(importer.require({"ASKING"}));
      reply = importer.call(command);
    }
    if (!reply || !should_retry(*reply, command[1], until)) {
      return reply;
    }
  }
}

Result<Reply> Client::require(const Command& command) {
  SAVE_TRY(reply, call(command));
  return reply.failed() ? Result<Reply>(reply.error()) : std::move(reply);
}

std::vector<Node*> Client::pipeline_nodes() {
  if (!std::exchange(mapped_, true)) {
    [[maybe_unused]] const auto or_else_by_redirection = primaries();
  }
  return primaries_.empty() ? std::vector{&seed_} : primaries_;
}

std::vector<Result<Reply>> Client::pipeline(const std::vector<Command>& commands) {
  if (!commands.empty()) {
    pipeline_nodes();
  }
  std::vector<Node*> nodes;
  for (const Command& command : commands) {
    nodes.push_back(&node_of(command[command[0] == "EVAL" ? 3 : 1]));
    nodes.back()->send(command);
  }
  std::vector<Result<Reply>> replies;
  replies.reserve(nodes.size());
  const os::QuietPipes quiet;
  for (Node* node : nodes) {
    replies.push_back(node->receive());
  }
  return replies;
}

Result<std::vector<Node*>> Client::primaries() {
  if (!primaries_.empty()) {
    return primaries_;
  }
  SAVE_CHECK(seed_.connect());
  if (!seed_.is_in_cluster()) {
    return std::vector{&seed_};
  }
  SAVE_TRY(ranges, seed_.require({"CLUSTER", "SLOTS"}));
  std::set<Node*> found;
  // Each range lists its first and last hash slot, the primary's host and port, and then the
  // replicas.
  for (const Reply& range : ranges.items) {
    if (range.items.size() < 3 || range.items[2].items.size() < 2) {
      return fail(ErrorCode::Io, "the cluster's list of its nodes cannot be read");
    }
    const std::vector<Reply>& primary = range.items[2].items;
    Node* node = &node_at(primary[0].text.view(), static_cast<std::uint16_t>(primary[1].number));
    found.insert(node);
    for (auto slot = range.items[0].number; slot <= range.items[1].number && slot < kSlots;
         ++slot) {
      owners_[static_cast<unsigned>(slot)] = node;
    }
  }
  primaries_.assign(found.begin(), found.end());
  return primaries_;
}

const std::string& Client::identity() {
  if (!identity_.empty()) {
    return identity_;
  }
  identity_ = seed_.server().address();
  // A cluster is identified by the node that owns one fixed key, which is the same whichever node
  // was contacted first.
  const Result<void> reached = seed_.connect();
  const bool located = reached && (!seed_.is_in_cluster() || call({"EXISTS", "savetool:"}));
  if (const Result<Reply> info =
          located ? node_of("savetool:").require({"INFO", "server"}) : Error{}) {
    const std::string_view id = info_field(*info, "run_id");
    identity_ = id.empty() ? identity_ : fmt::format("run_id:{}", id);
  }
  return identity_;
}

}  // namespace save::redis

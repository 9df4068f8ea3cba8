// Saves as Redis strings. A slot's extras are the fields of one hash beside its key.
#include <algorithm>
#include <numeric>
#include <utility>

#include "backends/location.hpp"
#include "backends/records.hpp"
#include "backends/redis/batches.hpp"
#include "backends/redis/eviction.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save::redis {
namespace {

// Calls `next` with each cursor in turn, and returns the items of all pages.
Result<std::vector<Reply>> scan(const std::function<Result<Reply>(std::string_view)>& next) {
  std::vector<Reply> found;
  std::string cursor = "0";
  do {
    SAVE_TRY(page, next(cursor));
    if (page.items.size() != 2) {
      break;
    }
    cursor = page.items[0].text.view();
    std::ranges::move(page.items[1].items, std::back_inserter(found));
  } while (cursor != "0");
  return found;
}

// Roughly the memory that strings of these sizes take. The allocator rounds sizes up by as much as
// a quarter.
std::size_t memory_for(const std::vector<std::size_t>& sizes) {
  constexpr std::size_t kPerEntry = 128;
  const std::size_t size = std::accumulate(sizes.begin(), sizes.end(), sizes.size() * kPerEntry);
  return size + size / 4;
}

std::size_t stored_size(const RecordChange& change) {
  std::vector<std::size_t> sizes{change.value.value_or(Bytes()).size()};
  for (const auto& extra : change.added) {
    sizes.push_back(extra.second.size());
  }
  return memory_for(sizes);
}

std::size_t replaced_size(const RecordChange& change) {
  return change.before ? change.before->size() : 0;
}

Result<void> check_primary(Node& node) {
  SAVE_TRY(is_replica, node.server().writes_to_replica ? false : node.is_replica());
  return is_replica ? replica_refusal(node.server(), false) : Result<void>();
}

class RedisBackend final : public RecordBackend {
 public:
  RedisBackend(const Server& server, const Location& where, const BackendOptions& options)
      : RecordBackend(where, options.max_size),
        client_(server),
        guard_(options.warn),
        database_(server.database),
        prefix_(option_of(where, "prefix", "save:")) {}

  Traits traits() const override { return {.reads_back = true, .holds_settings = prefix_.empty()}; }

  std::vector<std::string> identity(const SlotId& slot) override {
    return {"redis " + client_.identity(), database_, prefix_ + slot.name};
  }

  Result<Listing> list() override { return list_by_pages(*this); }

  Result<Listing> list_page(const std::string& cursor) override {
    if (cursor.empty()) {
      const Result<std::vector<Node*>> nodes = client_.primaries();
      if (!nodes) {
        return in_store(nodes.error());
      }
      for (Node* node : *nodes) {
        if (const Result<void> room = EvictionGuard::check_room_to_list(*node); !room) {
          return in_store(room.error());
        }
      }
    }
    Result<Listing> listing = scan_page(client_, prefix_, cursor);
    return listing ? std::move(listing) : in_store(listing.error());
  }

  std::optional<std::string> read_head(const SlotId& slot, std::size_t size) override {
    const Result<Reply> head =
        client_.require({"GETRANGE", prefix_ + slot.name, "0", std::to_string(size - 1)});
    return head ? std::optional(std::string(head->text.view())) : std::nullopt;
  }

  Result<void> check_move_from(const std::vector<std::string>& /*source*/) override {
    Node& node = client_.node_of(prefix_);
    const Result<bool> is_replica = node.is_replica();
    if (is_replica && !*is_replica) {
      return {};
    }
    return in_store(is_replica ? replica_refusal(node.server(), true) : is_replica.error());
  }

 private:
  Result<void> check_writable() override { return check_primary(client_.node_of(prefix_)); }

  // Replies that wait to be sent count towards maxmemory, so a server that is nearly full is asked
  // for fewer at a time.
  std::vector<std::optional<Record>> fetch_many(const std::vector<std::string>& slots) override {
    std::size_t at_once = slots.size();
    for (Node* node : client_.pipeline_nodes()) {
      if (const auto free = EvictionGuard::free_bytes(*node)) {
        const auto bytes = static_cast<std::size_t>(std::max<std::int64_t>(*free, 0));
        at_once = std::min(at_once, bytes / (4 * kSmallRecord) + 1);
      }
    }
    std::vector<std::optional<Record>> records;
    for (std::size_t at = 0; at < slots.size(); at += at_once) {
      const auto some = std::span(slots).subspan(at, std::min(at_once, slots.size() - at));
      std::ranges::move(fetch_keys(client_, prefix_, some), std::back_inserter(records));
    }
    return records;
  }

  // Sends as many at a time as there is room for. Once that is fewer than two, the rest are left to
  // commit(), which also counts the backup that each one frees.
  void commit_many(std::span<const SlotChange> changes, std::span<Committed> outcomes) override {
    while (changes.size() >= 2) {
      const Result<Fitting> fitting = first_that_fit(changes);
      if (!fitting) {
        std::ranges::fill(outcomes, Result<void>(fitting.error()));
        return;
      }
      const std::size_t count = fitting->count;
      if (count < 2) {
        return;
      }
      commit_keys(client_, prefix_, changes.first(count), fitting->ceilings, outcomes.first(count));
      for (Node* node : client_.pipeline_nodes()) {
        guard_.after_write(*node);
      }
      changes = changes.subspan(count);
      outcomes = outcomes.subspan(count);
    }
  }

  struct Fitting {
    std::size_t count = 0;
    std::map<const Node*, std::int64_t> ceilings;
  };

  Result<Fitting> first_that_fit(std::span<const SlotChange> changes) {
    client_.pipeline_nodes();  // Learns which node of a cluster has which keys.
    Fitting fitting;
    std::map<const Node*, std::int64_t> left;
    for (const auto& [slot, change] : changes) {
      Node& node = client_.node_of(prefix_ + slot);
      if (!left.contains(&node)) {
        SAVE_CHECK(check_primary(node));
        SAVE_TRY(room, guard_.room_for_batch(node));
        fitting.ceilings[&node] = room.ceiling;
        left[&node] = room.bytes;
      }
      const std::size_t size = stored_size(change);
      left[&node] -= static_cast<std::int64_t>(size - std::min(size, replaced_size(change)));
      if (left[&node] < 0) {
        break;
      }
      ++fitting.count;
    }
    return fitting;
  }

  // Whether the change stores more than it frees. `fields` are those of the slot's hash.
  Result<bool> grows(const RecordChange& change, const std::string& hash, const Reply& fields) {
    if (!change.before) {
      return true;
    }
    std::vector<std::size_t> freed{change.before->data().size()};
    for (const Reply& field : fields.items) {
      if (change.drops(field.text.view())) {
        SAVE_TRY(size, client_.require({"HSTRLEN", hash, field.text.view()}));
        freed.push_back(static_cast<std::size_t>(size.number));
      }
    }
    return stored_size(change) > memory_for(freed);
  }

  // The companions are read before and after the value. Unlike MULTI, that also works for a user
  // who may only read, and while a cluster is moving the keys.
  Result<Record> fetch(const std::string& slot) override {
    const std::string key = prefix_ + slot;
    SAVE_TRY(size, client_.require({"STRLEN", key}));
    if (std::cmp_greater(size.number, max_size())) {
      return too_large(max_size());
    }
    SAVE_TRY(companions, extras(slot, kCompanionPrefix));
    for (const Deadline until = client_.deadline(); std::chrono::steady_clock::now() < until;) {
      SAVE_TRY(value, client_.require({"GET", key}));
      SAVE_TRY(again, extras(slot, kCompanionPrefix));
      if (again == companions) {
        return Record{value.is_nil ? std::nullopt : std::optional(value.text), again};
      }
      companions = again;
    }
    return conflict();
  }

  // If the user may not read the hash, the slot is treated as having no extras.
  Result<Extras> extras(const std::string& slot, std::string_view prefix) override {
    const std::string hash = key_beside(prefix_ + slot);
    const std::string pattern = pattern_for_prefix(prefix);
    SAVE_TRY(fields, scan([&](std::string_view cursor) -> Result<Reply> {
               SAVE_TRY(page, client_.call({"HSCAN", hash, cursor, "MATCH", pattern}));
               return page.failed() && !page.failed("NOPERM") ? Result<Reply>(page.error()) : page;
             }));
    Extras found;
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
      found.emplace(fields[i].text.view(), fields[i + 1].text);
    }
    return found;
  }

  Result<void> commit(const std::string& slot, const RecordChange& change) override {
    const std::string key = prefix_ + slot;
    SAVE_CHECK(check_sizes(client_.node_of(key), change));
    for (const Deadline until = client_.deadline();;) {
      Node& node = client_.node_of(key);
      const Result<Reply> outcome = attempt(node, slot, change);
      if (!outcome || outcome->failed()) {
        [[maybe_unused]] const Result<Reply> or_else_lost = node.call({"UNWATCH"});
      }
      SAVE_CHECK(outcome);
      if (!outcome->failed() && !outcome->is_nil) {
        guard_.after_write(node);
        return check_done(*outcome, change);
      }
      // A nil reply means that a watched key was touched. The next attempt checks whether the slot
      // changed.
      if (outcome->is_nil ? std::chrono::steady_clock::now() > until
                          : !client_.should_retry(*outcome, key, until)) {
        return outcome->is_nil ? conflict() : outcome->error();
      }
    }
  }

  // The server closes the connection without an error message if a value exceeds its limit.
  static Result<void> check_sizes(Node& node, const RecordChange& change) {
    constexpr std::size_t kSmallestLimit = std::size_t{1} << 20U;
    std::size_t largest = change.value.value_or(Bytes()).size();
    for (const auto& extra : change.added) {
      largest = std::max(largest, extra.second.size());
    }
    if (largest <= kSmallestLimit) {
      return {};
    }
    SAVE_TRY(setting, node.ask({"CONFIG", "GET", "proto-max-bulk-len"}));
    const auto limit = setting.items.size() == 2
                           ? parse_integer<std::size_t>(setting.items[1].text.view())
                           : std::nullopt;
    if (limit && largest > *limit) {
      return fail(ErrorCode::Refused,
                  "it has {} bytes, and the server's proto-max-bulk-len is {}, so nothing was "
                  "written",
                  largest, *limit);
    }
    return {};
  }

  // Returns the reply to EXEC, or the refusal of an earlier command.
  Result<Reply> attempt(Node& node, const std::string& slot, const RecordChange& change) {
    const std::string key = prefix_ + slot;
    const std::string hash = key_beside(key);
    SAVE_TRY(watching, node.call({"WATCH", key}));
    if (watching.failed()) {
      return watching;
    }
    SAVE_TRY(watching_extras, node.call({"WATCH", hash}));
    const bool has_hash = !watching_extras.failed("NOPERM");
    if (!has_hash && change.needs_extras()) {
      return fail(ErrorCode::Io,
                  "its backup and companions go in the key {}, which this user may not write; the "
                  "ACL needs ~savetool:*",
                  hash);
    }
    if (has_hash && watching_extras.failed()) {
      return watching_extras;
    }
    SAVE_CHECK(check_primary(node));
    SAVE_TRY(fields, has_hash ? client_.require({"HKEYS", hash}) : Reply{});
    if (change.value) {
      // For a moment the server also holds the request, and its replies with both values.
      SAVE_CHECK(guard_.check_room(node, 2 * stored_size(change) + replaced_size(change),
                                   [&] { return grows(change, hash, fields); }));
    }
    SAVE_TRY(record, fetch(slot));
    SAVE_CHECK(expect(record, change));
    SAVE_TRY(life, client_.require({"PTTL", key}));
    const std::string milliseconds = std::to_string(life.number);

    std::vector<Command> commands;
    commands.push_back(change.value ? Command{"SET", key, change.value->view(), "KEEPTTL"}
                                    : Command{"DEL", key});
    for (const Reply& field : fields.items) {
      if (change.drops(field.text.view())) {
        commands.push_back({"HDEL", hash, field.text.view()});
      }
    }
    if (has_hash && !change.added.empty()) {
      for (const auto& [extra, bytes] : change.added) {
        commands.push_back({"HSET", hash, extra, bytes.view()});
      }
      // A backup expires with its key. Companions do not, since the game may extend the key's TTL.
      const bool expires = life.number >= 0 && extras_under(change.added, kCompanionPrefix).empty();
      commands.push_back(expires ? Command{"PEXPIRE", hash, milliseconds}
                                 : Command{"PERSIST", hash});
    }
    commands.push_back({"GET", key});
    return execute(node, commands);
  }

  // EXEC is sent only after the server has queued every command, so losing the connection before
  // then changes nothing.
  static Result<Reply> execute(Node& node, const std::vector<Command>& commands) {
    SAVE_CHECK(node.require({"MULTI"}));
    for (const Command& command : commands) {
      SAVE_TRY(queued, node.call(command));
      if (queued.failed()) {
        SAVE_CHECK(node.call({"DISCARD"}));
        return queued;
      }
    }
    Result<Reply> done = node.call({"EXEC"});
    return done ? std::move(done) : lost_at_commit(done.error());
  }

  static Result<void> check_done(const Reply& done, const RecordChange& change) {
    const auto refused = std::ranges::find(done.items, true, &Reply::is_error);
    if (refused == done.items.end() && !done.items.empty() &&
        (done.items.back().is_nil ? !change.value : done.items.back().text == change.value)) {
      return {};
    }
    return refused == done.items.end()
               ? not_read_back(nullptr)
               : with_storage(Error{ErrorCode::Io, refused->error().message},
                              StorageState::Unknown);
  }

  Client client_;
  EvictionGuard guard_;
  std::string database_;
  std::string prefix_;
};

}  // namespace

Result<std::unique_ptr<SaveBackend>> open(const Server& server, const Location& location,
                                          const BackendOptions& options) {
  const auto number = parse_integer<unsigned>(server.database.empty() ? "0" : server.database);
  if (!number) {
    return fail(ErrorCode::Usage, "a Redis database is a number, as in redis://HOST:PORT/0");
  }
  Server numbered = server;
  numbered.database = std::to_string(*number);
  return std::unique_ptr<SaveBackend>(std::make_unique<RedisBackend>(numbered, location, options));
}

}  // namespace save::redis

#include "backends/redis/batches.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save::redis {
namespace {

// WATCH cannot be pipelined, so a script compares and sets. The old extras are deleted last, so
// they survive if the server refuses an earlier command. KEYS holds the key and its hash. ARGV
// holds whether there is an old value, the old value, the new value, the memory ceiling, the number
// of prefixes to drop, those prefixes, and then pairs of field and value. The script returns 0 if
// it changed nothing, 1 on success, and 2 if the value did not read back. The ceiling is checked
// here because other shards may be filling the server at the same time.
constexpr std::string_view kSwapScript = R"(
local key, hash, drops = KEYS[1], KEYS[2], tonumber(ARGV[5])
if ARGV[4] ~= '0' then
  local used = redis.call('INFO', 'memory'):match('used_memory:(%d+)')
  if tonumber(used) > tonumber(ARGV[4]) then return 0 end
end
if redis.call('GET', key) ~= (ARGV[1] == '1' and ARGV[2]) then return 0 end
local fields, added = redis.call('HKEYS', hash), {}
for _, field in ipairs(fields) do
  if field:sub(1, 10) == 'companion:' then return 0 end
end
local life = redis.call('PTTL', key)
for i = 6 + drops, #ARGV, 2 do
  redis.call('HSET', hash, ARGV[i], ARGV[i + 1])
  added[ARGV[i]] = true
end
if next(added) and life >= 0 then redis.call('PEXPIRE', hash, string.format('%d', life))
elseif next(added) then redis.call('PERSIST', hash) end
redis.call('SET', key, ARGV[3], 'KEEPTTL')
for _, field in ipairs(fields) do
  for i = 6, 5 + drops do
    if not added[field] and field:sub(1, #ARGV[i]) == ARGV[i] then redis.call('HDEL', hash, field) end
  end
end
return redis.call('GET', key) == ARGV[3] and 1 or 2)";

// Estimates how much of a SCAN is done. Redis increments the cursor with its bits reversed.
double fraction_at(std::string_view cursor) {
  double fraction = 0;
  double weight = 0.5;
  for (auto bits = parse_integer<std::uint64_t>(cursor).value_or(0); bits != 0; bits >>= 1U) {
    fraction += (bits & 1U) != 0 ? weight : 0;
    weight /= 2;
  }
  return fraction;
}

bool is_answer(const Result<Reply>& reply) {
  return reply && !reply->failed();
}

Result<Listing> describe_keys(Client& client, const std::string& prefix,
                              const std::set<std::string>& keys) {
  std::deque<std::string> hashes;
  std::vector<Command> commands;
  for (const std::string& key : keys) {
    commands.push_back({"TYPE", key});
    commands.push_back({"HGET", hashes.emplace_back(key_beside(key)), kFileNameExtra});
  }
  const std::vector<Result<Reply>> replies = client.pipeline(commands);
  Listing listing;
  for (std::size_t i = 0; i < commands.size(); i += 2) {
    const std::string_view key = commands[i][1];
    SAVE_TRY(type, is_answer(replies[i]) ? replies[i] : client.require(commands[i]));
    if (type.text.view() == "string" && key.size() > prefix.size()) {
      SAVE_TRY(file, is_answer(replies[i + 1]) ? replies[i + 1] : client.call(commands[i + 1]));
      if (file.failed() && !file.failed("NOPERM")) {
        return file.error();
      }
      listing.slots.push_back({std::string(key.substr(prefix.size())),
                               std::string(file.failed() ? "" : file.text.view())});
    } else if (type.text.view() != "none" && !key.starts_with("savetool:{")) {
      listing.skipped.push_back(fmt::format("the {} {}", type.text.view(), key));
    }
  }
  return listing;
}

}  // namespace

std::string pattern_for_prefix(std::string_view prefix) {
  std::string pattern;
  for (const char c : prefix) {
    pattern += std::string_view("*?[]\\").find(c) == std::string_view::npos ? "" : "\\";
    pattern += c;
  }
  return pattern + '*';
}

// The cursor is the index of a node, a space, and that node's SCAN cursor.
Result<Listing> scan_page(Client& client, const std::string& prefix, const std::string& cursor) {
  SAVE_TRY(nodes, client.primaries());
  std::string_view rest = cursor;
  std::size_t node = parse_integer<std::size_t>(take_until(rest, ' ')).value_or(0);
  std::string at(cursor.empty() ? "0" : rest);
  const std::string pattern = pattern_for_prefix(prefix);
  std::set<std::string> keys;
  while (node < nodes.size() && keys.size() < kPageSlots) {
    SAVE_TRY(page, nodes[node]->require({"SCAN", at, "MATCH", pattern, "COUNT", "1000"}));
    if (page.items.size() != 2) {
      return fail(ErrorCode::Io, "the server's answer to SCAN cannot be read");
    }
    for (const Reply& key : page.items[1].items) {
      keys.emplace(key.text.view());
    }
    at = page.items[0].text.view();
    node += at == "0" ? 1U : 0U;
  }
  SAVE_TRY(listing, describe_keys(client, prefix, keys));
  if (node < nodes.size()) {
    listing.next = fmt::format("{} {}", node, at);
    listing.done =
        (static_cast<double>(node) + fraction_at(at)) / static_cast<double>(nodes.size());
  }
  return std::move(listing);
}

std::vector<std::optional<Record>> fetch_keys(Client& client, const std::string& prefix,
                                              std::span<const std::string> slots) {
  const std::string last_byte = std::to_string(kSmallRecord);
  std::deque<std::string> names;
  std::vector<Command> commands;
  for (const std::string& slot : slots) {
    const std::string& key = names.emplace_back(prefix + slot);
    const std::string& hash = names.emplace_back(key_beside(key));
    commands.insert(
        commands.end(),
        {{"HKEYS", hash}, {"GETRANGE", key, "0", last_byte}, {"HKEYS", hash}, {"EXISTS", key}});
  }
  const std::vector<Result<Reply>> replies = client.pipeline(commands);
  const auto is_companion = [](const Reply& field) {
    return field.text.view().starts_with(kCompanionPrefix);
  };
  std::vector<std::optional<Record>> records(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const auto four = std::span(replies).subspan(4 * i, 4);
    if (!std::ranges::all_of(four, is_answer) ||
        std::ranges::any_of(four[0]->items, is_companion) ||
        std::ranges::any_of(four[2]->items, is_companion)) {
      continue;
    }
    const Bytes& value = four[1]->text;
    if (value.empty() ? four[3]->number == 0 : value.size() <= kSmallRecord) {
      records[i] = Record{value.empty() ? std::nullopt : std::optional(value)};
    }
  }
  return records;
}

void commit_keys(Client& client, const std::string& prefix, std::span<const SlotChange> changes,
                 const std::map<const Node*, std::int64_t>& ceilings,
                 std::span<Committed> outcomes) {
  const auto is_plain = [](const Bundle& bundle) {
    return bundle.companions().empty() && bundle.size() <= kSmallRecord;
  };
  std::deque<std::string> words;
  std::vector<Command> commands;
  std::vector<std::size_t> sent;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto& [slot, change] = changes[i];
    if (!is_plain(*change.after) || (change.before && !is_plain(*change.before))) {
      continue;
    }
    const std::string& key = words.emplace_back(prefix + slot);
    const auto ceiling = ceilings.find(&client.node_of(key));
    if (ceiling == ceilings.end()) {
      continue;  // The key has moved to a node that joined the cluster after it was listed.
    }
    Command& command = commands.emplace_back(
        Command{"EVAL", kSwapScript, "2", key, words.emplace_back(key_beside(key)),
                change.before ? "1" : "0", change.before ? change.before->data().view() : "",
                change.value->view(), words.emplace_back(std::to_string(ceiling->second)),
                words.emplace_back(std::to_string(change.dropped.size()))});
    command.insert(command.end(), change.dropped.begin(), change.dropped.end());
    for (const auto& [extra, bytes] : change.added) {
      command.insert(command.end(), {extra, bytes.view()});
    }
    sent.push_back(i);
  }
  const std::vector<Result<Reply>> replies = client.pipeline(commands);
  for (std::size_t k = 0; k < sent.size(); ++k) {
    if (!replies[k]) {
      outcomes[sent[k]] = lost_at_commit(replies[k].error());
    } else if (!replies[k]->failed() && replies[k]->number != 0) {
      outcomes[sent[k]] = replies[k]->number == 1 ? Result<void>() : not_read_back(nullptr);
    }
  }
}

}  // namespace save::redis

#include "backends/redis/eviction.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save::redis {
namespace {

constexpr std::string_view kEvictionAdvice =
    "raise maxmemory, or set maxmemory-policy to noeviction, and run the command again";

// A sweep needs buffers, and Redis 7 allocates a latency histogram for each kind of command that it
// has not run before. Together they take about 300 KB.
constexpr std::int64_t kRoomToList = std::int64_t{384} << 10U;

std::int64_t info_number(const Reply& info, std::string_view name) {
  return parse_integer<std::int64_t>(info_field(info, name)).value_or(0);
}

// The keyspace section has a line "db0:keys=3,expires=1,avg_ttl=9" for each database in use.
bool has_expiring_keys(const Reply& info) {
  constexpr std::string_view kField = ",expires=";
  const std::string_view text = info.text.view();
  for (std::size_t at = text.find(kField); at != std::string_view::npos;
       at = text.find(kField, at + 1)) {
    if (!text.substr(at + kField.size()).starts_with('0')) {
      return true;
    }
  }
  return false;
}

bool can_evict(const Reply& info) {
  const std::string_view policy = info_field(info, "maxmemory_policy");
  return info_number(info, "maxmemory") > 0 && policy != "noeviction" &&
         (!policy.starts_with("volatile-") || has_expiring_keys(info));
}

// The buffers of replicas and of the append-only file do not count towards maxmemory.
std::int64_t evicts_above(const Reply& info) {
  return info_number(info, "maxmemory") + info_number(info, "mem_not_counted_for_evict");
}

std::int64_t usual_reserve(const Reply& info) {
  constexpr std::int64_t kMebibyte = std::int64_t{1} << 20U;
  return std::clamp(info_number(info, "maxmemory") / 10, kMebibyte, 256 * kMebibyte);
}

Room room_beside(std::int64_t reserve, const Reply& info) {
  const std::int64_t ceiling = evicts_above(info) - reserve;
  return {ceiling, ceiling - info_number(info, "used_memory")};
}

std::string evictions_text(const Node& node, std::int64_t count) {
  return fmt::format("the server at {} evicted {} for lack of memory, and saves may be among them",
                     node.server().address(), counted(static_cast<std::size_t>(count), "key"));
}

}  // namespace

std::optional<std::int64_t> EvictionGuard::free_bytes(Node& node) {
  const Result<Reply> info = node.call({"INFO"});
  return info && can_evict(*info)
             ? std::optional(evicts_above(*info) - info_number(*info, "used_memory"))
             : std::nullopt;
}

Result<void> EvictionGuard::check_room_to_list(Node& node) {
  if (free_bytes(node).value_or(kRoomToList) >= kRoomToList) {
    return {};
  }
  return store_wide(fail(ErrorCode::Refused,
                         "the server at {} is at its maxmemory, so even reading the whole store "
                         "could evict other keys; {}",
                         node.server().address(), kEvictionAdvice));
}

Result<std::optional<Reply>> EvictionGuard::inspect(Node& node) {
  SAVE_TRY(info, node.ask({"INFO"}));
  if (info.is_outage()) {
    return info.error();
  }
  if (info_field(info, "maxmemory").empty() && warn_ && !std::exchange(warned_of_info_, true)) {
    warn_(fmt::format(
        "the server at {} does not report its memory to this user (the ACL needs +info). If it is "
        "near its maxmemory, these writes can make it evict other saves",
        node.server().address()));
  }
  if (!can_evict(info)) {
    evicted_.erase(&node);
    return std::optional<Reply>();
  }
  evicted_[&node].at_last_check = info_number(info, "evicted_keys");
  return std::optional(std::move(info));
}

Result<void> EvictionGuard::check_room(Node& node, std::size_t bytes,
                                       const std::function<Result<bool>()>& grows) {
  SAVE_TRY(info, inspect(node));
  if (!info || std::cmp_less_equal(bytes, room_beside(usual_reserve(*info), *info).bytes)) {
    return {};
  }
  SAVE_TRY(is_growth, grows());
  const std::int64_t reserve = is_growth ? usual_reserve(*info) : kRoomToList;
  if (std::cmp_less_equal(bytes, room_beside(reserve, *info).bytes)) {
    return {};
  }
  return store_wide(fail(
      ErrorCode::Refused,
      "it was not written, because the server at {} could evict other keys to make room ({}). It "
      "uses {} of its maxmemory of {} bytes, and the write needs about {} more beside a reserve "
      "of {}; {}",
      node.server().address(), info_field(*info, "maxmemory_policy"),
      info_number(*info, "used_memory"), info_number(*info, "maxmemory"), bytes, reserve,
      kEvictionAdvice));
}

Result<Room> EvictionGuard::room_for_batch(Node& node) {
  SAVE_TRY(info, inspect(node));
  if (!info) {
    return Room{};
  }
  Evicted& evicted = evicted_[&node];
  const std::int64_t now = evicted.at_last_check;
  const std::int64_t before = std::exchange(evicted.at_last_batch, now).value_or(now);
  if (now > before) {
    return store_wide(fail(ErrorCode::Refused, "it was not written, because {}; {}",
                           evictions_text(node, now - before), kEvictionAdvice));
  }
  return room_beside(usual_reserve(*info), *info);
}

void EvictionGuard::after_write(Node& node) {
  const auto known = evicted_.find(&node);
  if (known == evicted_.end() || !warn_) {
    return;
  }
  const Result<Reply> info = node.call({"INFO", "stats"});
  const std::int64_t now = info ? info_number(*info, "evicted_keys") : 0;
  if (std::int64_t& before = known->second.at_last_check; now > before) {
    warn_("during a write, " + evictions_text(node, now - std::exchange(before, now)));
  }
}

}  // namespace save::redis

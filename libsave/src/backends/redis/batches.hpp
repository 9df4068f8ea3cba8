// Many keys at once, by pipelines. Whatever is unusual about a key, such as companions, a
// redirection or a refusal, leaves it to the backend's path for single slots.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/records.hpp"
#include "backends/redis/client.hpp"

namespace save::redis {

/// For MATCH: the names that start so.
std::string pattern_for_prefix(std::string_view prefix);

/// A key that a scan has met may come again on a later page, if the server shrinks its table.
Result<Listing> scan_page(Client& client, const std::string& prefix, const std::string& cursor);
std::vector<std::optional<Record>> fetch_keys(Client& client, const std::string& prefix,
                                              std::span<const std::string> slots);
/// A node that uses more memory than its entry in `ceilings`, unless that is 0, takes no more keys.
void commit_keys(Client& client, const std::string& prefix, std::span<const SlotChange> changes,
                 const std::map<const Node*, std::int64_t>& ceilings,
                 std::span<Committed> outcomes);

}  // namespace save::redis

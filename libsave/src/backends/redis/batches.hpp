// Reads and writes many keys at once through pipelines. A key with anything unusual, such as
// companions, a redirection or a refusal, is left to the backend's code for single slots.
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

/// A pattern for MATCH that selects the names with this prefix.
std::string pattern_for_prefix(std::string_view prefix);

/// A key may be listed again on a later page if the server shrinks its hash table.
Result<Listing> scan_page(Client& client, const std::string& prefix, const std::string& cursor);
std::vector<std::optional<Record>> fetch_keys(Client& client, const std::string& prefix,
                                              std::span<const std::string> slots);
/// A key is skipped if its node uses more memory than the node's entry in `ceilings`. An entry of 0
/// means no limit.
void commit_keys(Client& client, const std::string& prefix, std::span<const SlotChange> changes,
                 const std::map<const Node*, std::int64_t>& ceilings,
                 std::span<Committed> outcomes);

}  // namespace save::redis

// What a member's name says about its value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace save {

/// "capturedAtUnixMs" and "captured_at_unix_ms" both give captured, at, unix, ms.
std::vector<std::string> words_of(std::string_view name);

/// Such as id, itemID, entity_guid, key and name.
bool is_id_like(std::string_view name);

}  // namespace save

// XXH3 hashes. They guard against accidents, not against forgery.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "save/bundle.hpp"

namespace save {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// XXH3-128 as 32 hex digits. Backups are filed under it, so it must never change.
std::string digest(std::string_view bytes);
/// The digest of the main part. With companions, it is the digest of a text with the line "DIGEST
/// PART" for each part.
std::string digest(const Bundle& bundle);

}  // namespace save

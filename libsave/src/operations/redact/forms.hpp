// Recognises private values by their form: Steam ids, e-mail and IP addresses, and user folders.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "save/redact.hpp"

namespace save::redaction {

/// The Steam id of the account with the number 0.
inline constexpr std::uint64_t kFirstSteamId = 76'561'197'960'265'728;

struct Found {
  PrivateKind kind;
  std::string_view text;
};

/// The views are into `text`.
std::vector<Found> find_by_form(std::string_view text);

/// Whether the digits have the length and the start of a player's 64-bit Steam id.
bool is_steam_id(std::string_view digits);
/// False also for the addresses that say nothing about anyone, such as 127.0.0.1.
bool is_ipv4(std::string_view text);
/// Whether a member's name, or the words before a value, say that it is a version. That is the only
/// way to distinguish a version such as 1.4.2.7 from an IP address.
bool speaks_of_version(std::string_view words);

/// Whether the digits at `at` are a number's fraction. Those in `slot1.7656` and `1.7656.sav` are
/// not.
bool follows_decimal_point(std::string_view text, std::size_t at);

}  // namespace save::redaction

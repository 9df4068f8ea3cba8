#include "formats/unread.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.hpp"

namespace save {
namespace {

using namespace std::string_view_literals;

// The first two characters must each be a BOM or ASCII.
bool is_utf32(std::string_view bytes) {
  const auto is_character = [](std::string_view low_first) {
    return low_first == "\xFF\xFE\0\0"sv ||
           (low_first.ends_with("\0\0\0"sv) &&
            (is_printable_ascii(low_first[0]) || is_space(low_first[0])));
  };
  const auto is_pair = [&](std::string_view head) {
    return head.size() == 8 && is_character(head.substr(0, 4)) && is_character(head.substr(4));
  };
  const std::string_view head = bytes.substr(0, 8);
  // A binary header that starts with two small sizes looks the same. In UTF-32, the third character
  // has a zero byte too.
  const bool goes_on = bytes.size() < 12 || bytes[8] == '\0' || bytes[11] == '\0';
  return goes_on && (is_pair(head) || is_pair(std::string(head.rbegin(), head.rend())));
}

constexpr std::string_view kUnpackArchive = "; unpack it, and name a save or the folder";

constexpr std::string_view kSaveResourceAsText =
    ", which is not read; have Godot load it and save it as .tres with ResourceSaver";

constexpr std::array kUnread{
    UnreadFormat{.name = "an SQLite database",
                 .advice = "; name a save in it as sqlite:PATH?slot=NAME",
                 .magic = "SQLite format 3\0"sv,
                 .scheme = "sqlite"},
    UnreadFormat{"a 7z archive", kUnpackArchive, "7z\xBC\xAF"},
    UnreadFormat{"a RAR archive", kUnpackArchive, "Rar!\x1A"},
    UnreadFormat{"a binary resource of Godot", kSaveResourceAsText, "RSRC\0\0\0\0"sv},
    UnreadFormat{.name = "a compressed binary resource of Godot",
                 .advice = kSaveResourceAsText,
                 .matches =
                     [](std::string_view bytes) {
                       return bytes.starts_with("RSCC") && bytes.substr(0, 8).ends_with("\0\0\0"sv);
                     }},
    UnreadFormat{.name = "UTF-32",
                 .advice = ", which is not read; convert it to UTF-8 with iconv",
                 .matches = is_utf32},
};

}  // namespace

const UnreadFormat* unread_format(std::string_view bytes) {
  const auto* found = std::ranges::find_if(kUnread, [&](const UnreadFormat& each) {
    return each.matches != nullptr ? each.matches(bytes) : bytes.starts_with(each.magic);
  });
  return found == kUnread.end() ? nullptr : found;
}

}  // namespace save

#include "operations/redact/forms.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.hpp"
#include "tree/compare/words.hpp"

namespace save::redaction {
namespace {

using Finds = std::vector<Found>;
constexpr std::size_t kNowhere = std::string_view::npos;

bool is_alphanumeric(char c) {
  return is_letter(c) || is_digit(c);
}

bool is_past_ascii(char c) {
  return static_cast<unsigned char>(c) >= 0x80;
}

template <class Test>
std::size_t run_end(std::string_view text, std::size_t at, Test belongs) {
  while (at < text.size() && belongs(text[at])) {
    ++at;
  }
  return at;
}

template <class Test>
std::size_t run_start(std::string_view text, std::size_t at, Test belongs) {
  while (at > 0 && belongs(text[at - 1])) {
    --at;
  }
  return at;
}

// Steam also writes an account as its number alone, after one of these.
bool announces_account(std::string_view before) {
  constexpr std::array<std::string_view, 8> kStarts{"STEAM_0:0:", "STEAM_0:1:",  "STEAM_1:0:",
                                                    "STEAM_1:1:", "[U:1:",       "userdata/",
                                                    "userdata\\", "userdata\\\\"};
  return std::ranges::any_of(kStarts, [&](auto start) { return before.ends_with(start); });
}

void find_numbers(std::string_view text, Finds& found) {
  constexpr std::size_t kContext = 24;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at])) {
      continue;
    }
    const std::size_t end = run_end(text, at, is_digit);
    const std::string_view before = text.substr(0, at);
    const std::string_view digits = text.substr(at, end - at);
    const bool follows_digits = at > 1 && text[at - 1] == '.' && is_digit(text[at - 2]);
    if (!follows_decimal_point(text, at) &&
        (is_steam_id(digits) || (digits.size() > 4 && announces_account(before)))) {
      found.push_back({PrivateKind::SteamId, digits});
    } else if (!follows_digits && digits.size() <= 3) {
      std::string_view dotted =
          text.substr(at, run_end(text, at, [](char c) { return is_digit(c) || c == '.'; }) - at);
      dotted = dotted.substr(0, dotted.find_last_not_of('.') + 1);
      if (is_ipv4(dotted) && !speaks_of_version(before.substr(at - std::min(at, kContext)))) {
        found.push_back({PrivateKind::IpAddress, dotted});
      }
    }
    at = end;
  }
}

// A time or a MAC address has neither eight groups nor a double colon, and `Abc::Def` has no digit.
bool is_ipv6(std::string_view text) {
  const std::size_t gap = text.find("::");
  if (text.size() > 39 || (gap != kNowhere && text.find("::", gap + 1) != kNowhere) ||
      std::ranges::none_of(text, is_digit)) {
    return false;
  }
  std::size_t groups = 0;
  std::size_t longest = 0;
  while (!text.empty()) {
    const std::size_t size = take_until(text, ':').size();
    groups += size > 0 ? 1 : 0;
    longest = std::max(longest, size);
  }
  return longest == 4 && (gap == kNowhere ? groups == 8 : groups >= 2 && groups < 8);
}

void find_ipv6(std::string_view text, Finds& found) {
  const auto belongs = [](char c) {
    return c == ':' || is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
  };
  for (std::size_t at = text.find(':'); at != kNowhere; at = text.find(':', at)) {
    std::size_t begin = run_start(text, at, belongs);
    at = run_end(text, at, belongs);
    // In `peer:2001:db8::1`, the label and its colon are not part of the address.
    if (text[begin] == ':' ? !text.substr(begin).starts_with("::")
                           : begin > 0 && is_alphanumeric(text[begin - 1])) {
      begin = text.find(':', begin) + 1;
    }
    const std::string_view address = text.substr(begin, at - begin);
    if ((at == text.size() || !is_letter(text[at])) && is_ipv6(address)) {
      found.push_back({PrivateKind::IpAddress, address});
    }
  }
}

// `icon@2x.png` is the name of an asset.
bool is_mail_domain(std::string_view domain) {
  constexpr std::array<std::string_view, 14> kEndings{"png",    "jpg",   "jpeg", "webp", "svg",
                                                      "fbx",    "anim",  "wav",  "ogg",  "json",
                                                      "prefab", "asset", "tres", "tscn"};
  const std::size_t dot = domain.rfind('.');
  const std::string last = lowercase(domain.substr(dot + 1));
  return dot != kNowhere && dot > 0 && last.size() >= 2 && std::ranges::none_of(last, is_digit) &&
         std::ranges::count(kEndings, last) == 0;
}

void find_emails(std::string_view text, Finds& found) {
  const auto in_domain = [](char c) { return is_alphanumeric(c) || c == '.' || c == '-'; };
  const auto in_name = [&](char c) {
    return in_domain(c) || is_past_ascii(c) || c == '_' || c == '+' || c == '%';
  };
  for (std::size_t at = text.find('@'); at != kNowhere; at = text.find('@', at + 1)) {
    const std::size_t begin = run_start(text, at, in_name);
    std::string_view domain = text.substr(at + 1, run_end(text, at + 1, in_domain) - at - 1);
    // A file may be named after the address, so strip any file extensions.
    while (!is_mail_domain(domain) && domain.find('.') != kNowhere && domain.size() < 256) {
      domain = domain.substr(0, domain.rfind('.'));
    }
    if (begin < at && is_mail_domain(domain)) {
      found.push_back({PrivateKind::Email, text.substr(begin, at + 1 + domain.size() - begin)});
    }
  }
}

bool is_separator(char c) {
  return c == '/' || c == '\\';
}

// Whether the folder that follows `before` lies at the top of a disk, and not in a game's assets
// or a web address.
bool is_top_of_disk(std::string_view before) {
  const std::size_t end = run_start(before, before.size(), is_separator);
  const auto in_folder = [](char c) { return is_alphanumeric(c) || c == '_' || c == '.'; };
  const bool has_colon = end > 0 && before[end - 1] == ':';
  const std::size_t last = end - (has_colon ? 1 : 0);
  const std::size_t first = run_start(before, last, in_folder);
  const std::string_view above = before.substr(first, last - first);
  return end < before.size() &&
         (has_colon ? above.size() == 1 || above == "file"
                    : above.size() <= 1 || above == "drive_c" || above == "var" || above == "..");
}

// A folder that contains one of these is a user's folder, wherever it has been copied to.
bool starts_with_profile_folder(std::string_view folded) {
  constexpr std::array<std::string_view, 8> kFolders{
      "appdata", "documents", "saved games", "desktop",
      ".config", ".local",    ".steam",      "library/application"};
  return std::ranges::any_of(kFolders, [&](auto folder) { return folded.starts_with(folder); });
}

// A user name may contain spaces. If no path separator ends it, a further word belongs to it only
// if that word starts with a capital.
std::string_view user_name_in(std::string_view rest) {
  constexpr std::size_t kLongest = 64;
  const auto in_name = [](char c) {
    return is_past_ascii(c) ||
           (c >= ' ' && std::string_view("/\\\"<>|:*?;,=[]").find(c) == kNowhere);
  };
  std::size_t end = run_end(rest.substr(0, kLongest), 0, in_name);
  if (end == rest.size() || !is_separator(rest[end]) || rest.substr(0, end).ends_with(' ')) {
    for (std::size_t i = 0; i < end; ++i) {
      if (rest[i] == ' ' && (i + 1 == end || rest[i + 1] < 'A' || rest[i + 1] > 'Z')) {
        end = i;
      }
    }
    end = rest.substr(0, end).find_last_not_of(".)'") + 1;
  }
  return rest.substr(0, end);
}

bool is_shared_account(std::string_view name) {
  constexpr std::array<std::string_view, 12> kShared{
      "public", "default", "shared", "all users",     "default user", "user",
      "admin",  "guest",   "deck",   "administrator", "steamuser",    "web_user"};
  return name.size() < 2 || name[0] == '%' || name[0] == '$' || name[0] == '{' || name[0] == '.' ||
         std::ranges::count(kShared, lowercase(name)) > 0;
}

void find_user_folders(std::string_view text, Finds& found) {
  if (!holds_any_of(text, "/\\")) {
    return;
  }
  const std::string folded = lowercase(text);
  for (const std::string_view folder : {"users", "home", "documents and settings"}) {
    for (std::size_t at = folded.find(folder); at != kNowhere; at = folded.find(folder, at + 1)) {
      const std::size_t begin = run_end(text, at + folder.size(), is_separator);
      const std::string_view name =
          begin == at + folder.size() ? std::string_view() : user_name_in(text.substr(begin));
      const std::string_view below =
          std::string_view(folded).substr(run_end(text, begin + name.size(), is_separator));
      if (!is_shared_account(name) &&
          (is_top_of_disk(text.substr(0, at)) || starts_with_profile_folder(below))) {
        found.push_back({PrivateKind::UserFolder, name});
      }
    }
  }
}

}  // namespace

bool follows_decimal_point(std::string_view text, std::size_t at) {
  if (at < 2 || text[at - 1] != '.' || !is_digit(text[at - 2])) {
    return false;
  }
  const std::size_t begin = run_start(text, at - 1, is_digit);
  const std::size_t end = run_end(text, at, is_digit);
  const bool ends_a_word = begin > 0 && (is_letter(text[begin - 1]) || text[begin - 1] == '_');
  return !ends_a_word && !(end + 1 < text.size() && text[end] == '.' && is_letter(text[end + 1]));
}

bool is_steam_id(std::string_view digits) {
  return digits.size() == 17 && (digits.starts_with("7656119") || digits.starts_with("7656120")) &&
         std::ranges::all_of(digits, is_digit);
}

bool is_ipv4(std::string_view text) {
  if (std::ranges::count(text, '.') != 3 || text.starts_with("0.") || text.starts_with("127.") ||
      text.starts_with("255.") || text.ends_with(".0.0") || text.ends_with('.')) {
    return false;
  }
  while (!text.empty()) {
    const std::string_view part = take_until(text, '.');
    if (!parse_integer<std::uint8_t>(part) || (part.size() > 1 && part[0] == '0')) {
      return false;
    }
  }
  return true;
}

bool speaks_of_version(std::string_view words) {
  constexpr std::array<std::string_view, 8> kWords{"version", "versions", "ver",   "v",
                                                   "build",   "release",  "patch", "revision"};
  const std::vector<std::string> all = words_of(words);
  // In `versionString` and `buildNumber`, the word is the last but one.
  const bool has_suffix =
      all.size() > 1 && (all.back() == "string" || all.back() == "number" || all.back() == "name");
  return !all.empty() && (all.back().ends_with("version") ||
                          std::ranges::count(kWords, all[all.size() - (has_suffix ? 2 : 1)]) > 0);
}

std::vector<Found> find_by_form(std::string_view text) {
  Finds found;
  find_numbers(text, found);
  find_ipv6(text, found);
  find_emails(text, found);
  find_user_folders(text, found);
  return found;
}

}  // namespace save::redaction

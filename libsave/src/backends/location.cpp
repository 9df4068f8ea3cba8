#include "backends/location.hpp"

#include <algorithm>
#include <set>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "save/text.hpp"

namespace save {
namespace {

std::string encoded(std::string_view text, std::string_view special) {
  const bool unusual = !std::ranges::all_of(text, is_printable_ascii) && printable(text) != text;
  return percent_encoded(text, [&](char c) {
    return special.find(c) != std::string_view::npos || (unusual && !is_printable_ascii(c));
  });
}

}  // namespace

bool has_scheme(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon < 2 || !is_letter(text[0])) {
    return false;
  }
  // A scheme may end in one digit, as "sqlite3:" does. More digits suggest a file name such as
  // "autosave-09:41.json".
  const std::string_view word = text.substr(0, colon - (is_digit(text[colon - 1]) ? 1 : 0));
  return std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '-' || c == '+'; });
}

std::optional<std::string> registry_key_in(std::string_view target) {
  const std::string lower = lowercase(target);
  for (const std::string_view hive :
       {"hkcu\\", "hkcu:\\", "hkey_current_user\\", "computer\\hkey_current_user\\"}) {
    if (lower.starts_with(hive)) {
      const std::string_view key = target.substr(hive.size());
      return std::string(key.substr(0, key.find_last_not_of('\\') + 1));
    }
  }
  return std::nullopt;
}

bool is_relative(std::string_view target) {
  return !os::is_rooted(target) && !registry_key_in(target);
}

Result<Location> parse_location(std::string_view text) {
  if (text.empty()) {
    return fail(ErrorCode::Usage, "a location is empty; is a shell variable unset?");
  }
  if (text.find('\0') != std::string_view::npos) {
    return fail(ErrorCode::Usage, "a location cannot hold a zero byte");
  }
  if (os::kIsWindows && !registry_key_in(text) && os::file_identity(std::string(text)).empty() &&
      is_one_of(lowercase(text.substr(0, text.find_first_of("\\/:"))),
                "hkcu hkey_current_user hklm hkey_local_machine hku hkey_users")) {
    return fail(ErrorCode::Usage,
                R"(in the registry, only a key such as HKCU\Software\Company\Product can be used)");
  }
  if (!has_scheme(text) || registry_key_in(text)) {
    return Location{"file", std::string(text)};
  }
  const std::size_t colon = text.find(':');
  // The question mark in the Windows long-path prefix does not start the options.
  const std::size_t start = colon + (text.substr(colon + 1).starts_with(R"(\\?\)") ? 4 : 0);
  const std::size_t question = std::min(text.find('?', start), text.size());
  Location location{std::string(text.substr(0, colon)),
                    percent_decoded(text.substr(colon + 1, question - colon - 1))};
  if (location.target.empty() || location.target.find('\0') != std::string::npos) {
    return fail(ErrorCode::Usage, "a path must follow \"{}:\"", location.scheme);
  }
  SAVE_CHECK(add_options(location, text.substr(std::min(question + 1, text.size()))));
  return location;
}

Result<void> add_options(Location& location, std::string_view query) {
  std::set<std::string> given;
  while (!query.empty()) {
    const std::string_view option = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(option.size() + 1, query.size()));
    const std::size_t equals = option.find('=');
    const std::string name(option.substr(0, equals));
    // An empty `slot=` usually comes from an unset shell variable, so it must not select the whole
    // store.
    if (equals == std::string_view::npos || (equals + 1 == option.size() && name != "prefix")) {
      return fail(ErrorCode::Usage, "the option \"{}\" needs a value, as in {}=NAME", name, name);
    }
    if (!given.insert(name).second) {
      return fail(ErrorCode::Usage, "the option \"{}\" is given twice", name);
    }
    location.options[name] = percent_decoded(option.substr(equals + 1));
  }
  return {};
}

std::string format_location(const Location& location) {
  std::string text = location.scheme + ':' + encoded(location.target, "%?");
  char separator = '?';
  for (const auto& [name, value] : location.options) {
    text.append(1, separator).append(name).append("=").append(encoded(value, "%&?# "));
    separator = '&';
  }
  return text;
}

std::string option_of(const Location& location, const std::string& name,
                      std::string_view fallback) {
  const auto found = location.options.find(name);
  return found == location.options.end() ? std::string(fallback) : found->second;
}

}  // namespace save

// Finds passwords in locations, also in mistyped ones, so that no message repeats them.
#include <algorithm>
#include <array>

#include "backends/location.hpp"
#include "backends/server.hpp"
#include "core/strings.hpp"
#include "os/process.hpp"
#include "save/store.hpp"

namespace save {
namespace {

constexpr std::string_view kMask = "***";

// Whether the last @ lies in the value of an option, behind a sound address with no password.
bool is_in_option(std::string_view rest, std::size_t at) {
  const std::size_t question = rest.find('?');
  if (question > at || rest.find('=', rest.find_last_of("?&", at)) > at) {
    return false;
  }
  const std::string_view address = rest.substr(0, rest.find_first_of("/?"));
  const std::size_t colon = address.find(':', address.starts_with('[') ? address.find(']') : 0);
  return colon == std::string_view::npos || address.ends_with(']') ||
         parse_integer<unsigned>(address.substr(address.rfind(':') + 1));
}

// redis-cli and hosting dashboards write redis://PASSWORD@HOST, so the word is a user's name only
// if a password comes from elsewhere.
bool lone_word_is_password(std::string_view text) {
  const auto has = [&](std::string_view option) { return text.find(option) != std::string::npos; };
  return lowercase(text).starts_with("redis") && !has("password-env=") && !has("password-file=") &&
         std::ranges::all_of(kRedisPasswordVariables,
                             [](const char* name) { return os::environment(name).empty(); });
}

// In SCHEME://USER:PASSWORD@HOST, the password may hold any character.
void mask_login(std::string& text) {
  constexpr std::array<std::string_view, 3> kPathSchemes{"file", "prefs", "sqlite"};
  const std::size_t scheme = text.find(':');
  if (!has_scheme(text) || std::ranges::count(kPathSchemes, text.substr(0, scheme)) > 0) {
    return;
  }
  const std::size_t start = std::min(text.find_first_not_of('/', scheme + 1), text.size());
  const std::string_view rest = std::string_view(text).substr(start);
  std::size_t at = rest.rfind('@');
  while (at != std::string_view::npos && is_in_option(rest, at)) {
    at = rest.rfind('@', at - 1);
  }
  const std::size_t colon = rest.find(':');
  if (at != std::string_view::npos && colon < at) {
    text.replace(start + colon + 1, at - colon - 1, kMask);
  } else if (at != std::string_view::npos &&
             (start == scheme + 1 || (at > 0 && lone_word_is_password(text)))) {
    text.replace(start, at, kMask);  // The first is USER:PASSWORD@HOST, with the scheme forgotten.
  }
}

// The password may hold an & of its own, so all that follows it goes too.
void mask_option(std::string& text) {
  constexpr std::array<std::string_view, 7> kEndings{"password", "passwd", "pwd",  "?pass",
                                                     "&pass",    "?auth",  "&auth"};
  const std::string lower = lowercase(text);
  for (std::size_t equals = lower.find('='); equals != std::string::npos;
       equals = lower.find('=', equals + 1)) {
    const std::string_view before(lower.data(), equals);
    if (std::ranges::any_of(kEndings, [&](auto ending) { return before.ends_with(ending); })) {
      text.replace(equals + 1, std::string::npos, kMask);
      return;
    }
  }
}

}  // namespace

std::string redact(std::string_view location) {
  std::string text(location);
  mask_login(text);
  mask_option(text);
  return text;
}

}  // namespace save

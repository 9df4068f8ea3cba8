// Finds passwords in locations, also in mistyped ones, so that no message repeats them.
#include <algorithm>
#include <array>

#include "backends/location.hpp"
#include "backends/server.hpp"
#include "base/encodings.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "save/store.hpp"

namespace save {
namespace {

constexpr std::string_view kMask = "***";

// Whether the @ at index `at` is inside an option's value, after a valid address that has no
// password.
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

// redis-cli reads redis://PASSWORD@HOST, so the word is a user's name only if another password
// comes from elsewhere.
bool lone_word_is_password(std::string_view text, std::string_view word) {
  const auto has = [&](std::string_view option) { return text.find(option) != std::string::npos; };
  bool has_other = has("password-env=") || has("password-file=");
  bool is_known = false;
  for (const char* variable : kRedisPasswordVariables) {
    const std::string password = os::environment(variable);
    has_other = has_other || !password.empty();
    is_known = is_known || password == percent_decoded(word);
  }
  return lowercase(text).starts_with("redis") && !word.empty() && (is_known || !has_other);
}

// In SCHEME://USER:PASSWORD@HOST, the password may hold any character.
void mask_login(std::string& text) {
  const std::size_t scheme = text.find(':');
  if (!has_scheme(text) || text.find('@') == std::string::npos ||
      SaveBackendRegistry().takes_path(text.substr(0, scheme))) {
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
             (start == scheme + 1 || lone_word_is_password(text, rest.substr(0, at)))) {
    text.replace(start, at, kMask);  // With no //, this is USER:PASSWORD@HOST.
  }
}

// The password may contain an &, so everything after it is masked too.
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

// A pasted location may have a space, a quote or a variable's name before its scheme.
std::string without_password(std::string_view location) {
  std::size_t start = has_scheme(location) ? std::string_view::npos : location.find("://");
  start = start == std::string_view::npos ? 0 : start;
  while (start > 0 && is_letter(location[start - 1])) {
    --start;
  }
  std::string text(location.substr(start));
  mask_login(text);
  text.insert(0, location.substr(0, start));
  mask_option(text);
  return text;
}

// A value that names no variable or file may be the password itself, as in password-env=$PW.
void mask_unknown_source(std::string& text, std::string_view option,
                         bool (*exists)(const std::string&)) {
  for (std::size_t at = text.find(option); at != std::string::npos; at = text.find(option, at)) {
    at += option.size();
    if (!exists(percent_decoded(text.substr(at, text.find('&', at) - at)))) {
      text.replace(at, std::string::npos, kMask);
    }
  }
}

}  // namespace

bool holds_password(std::string_view location) {
  return without_password(location) != location;
}

std::string redact(std::string_view location) {
  std::string text = without_password(location);
  mask_unknown_source(text, "password-env=", [](const std::string& name) {
    return !os::environment(name).empty();
  });
  mask_unknown_source(text, "password-file=", [](const std::string& path) {
    return !os::file_identity(path).empty();
  });
  return text;
}

}  // namespace save

#include "backends/location.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "save/store.hpp"
#include "save/text.hpp"

namespace save {
namespace {

// A % that starts no escape stands for itself, as in "100%.db".
std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' && i + 2 < text.size()
                          ? parse_integer<unsigned>(text.substr(i + 1, 2), 16)
                          : std::nullopt;
    out += byte ? static_cast<char>(*byte) : text[i];
    i += byte ? 2U : 0U;
  }
  return out;
}

std::string percent_encoded(std::string_view text, std::string_view special) {
  const bool unusual = printable(text) != text;
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (special.find(c) != std::string_view::npos || (unusual && (byte < 0x20 || byte >= 0x7F))) {
      out += fmt::format("%{:02X}", byte);
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace

bool has_scheme(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon < 2 || !is_letter(text[0])) {
    return false;
  }
  // One last digit, as in "sqlite3:". More make a name like "autosave-09:41.json".
  const std::string_view word = text.substr(0, colon - (is_digit(text[colon - 1]) ? 1 : 0));
  return std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '-' || c == '+'; });
}

Result<Location> parse_location(std::string_view text) {
  if (text.empty()) {
    return fail(ErrorCode::Usage, "a location is empty; is a shell variable unset?");
  }
  if (!has_scheme(text)) {
    return Location{"file", std::string(text)};
  }
  const std::size_t colon = text.find(':');
  const std::size_t question = std::min(text.find('?'), text.size());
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
    // An empty `slot=` is an unset shell variable far more often than a wish for the whole store.
    if (equals == std::string_view::npos || equals + 1 == option.size()) {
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
  std::string text = location.scheme + ':' + percent_encoded(location.target, "%?");
  char separator = '?';
  for (const auto& [name, value] : location.options) {
    text += separator + name + '=' + percent_encoded(value, "%&?# ");
    separator = '&';
  }
  return text;
}

std::string redact(std::string_view location) {
  std::string text(location);
  if (const std::size_t start = text.find("://"); start != std::string::npos) {
    const std::size_t colon = text.find(':', start + 3);
    const std::size_t at = text.rfind('@');
    if (at != std::string::npos && colon < at) {
      text.replace(colon + 1, at - colon - 1, "***");
    }
  }
  for (const std::string_view option : {"?password=", "&password="}) {
    if (const std::size_t found = text.find(option); found != std::string::npos) {
      const std::size_t value = found + option.size();
      text.replace(value, text.find('&', value) - value, "***");
    }
  }
  return text;
}

}  // namespace save

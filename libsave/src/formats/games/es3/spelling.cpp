#include "formats/games/es3/spelling.hpp"

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/edit_faults.hpp"

namespace save {
namespace {

constexpr std::size_t kUnicodeEscapeSize = 6;

bool starts_with_curly_quote(std::string_view text) {
  return text.starts_with("\u201C") || text.starts_with("\u201D");
}

// Where the next \u escape or unescaped curly quote is, or npos.
std::size_t next_misread(std::string_view json, std::size_t from) {
  for (std::size_t at = from; at < json.size(); at += json[at] == '\\' ? 2U : 1U) {
    if (json.substr(at).starts_with("\\u") || starts_with_curly_quote(json.substr(at))) {
      return at;
    }
  }
  return std::string_view::npos;
}

Result<std::string> respell_for_easy_save(std::string_view json) {
  std::string out;
  for (std::size_t at = next_misread(json, 0); at != std::string_view::npos;
       at = next_misread(json, 0)) {
    out += json.substr(0, at);
    json.remove_prefix(at);
    std::size_t size = starts_with_curly_quote(json) ? 3 : 0;
    // The halves of a surrogate pair are unescaped together.
    while (size < json.size() && json.substr(size).starts_with("\\u")) {
      size += kUnicodeEscapeSize;
    }
    const std::string text = unescape(json.substr(0, size));
    if (!is_text(text)) {
      return fail(ErrorCode::Refused, "Easy Save has no escape for {}", json.substr(0, size));
    }
    for (std::size_t i = 0; i < text.size(); ++i) {
      out += starts_with_curly_quote(std::string_view(text).substr(i)) ? "\\" : "";
      const std::string escaped = escape(text.substr(i, 1));
      out += escaped.size() == 2 ? escaped : text.substr(i, 1);
    }
    json.remove_prefix(size);
  }
  return out.append(json);
}

// Decides whether a key is written without quotes. Each entry of the file states its type, which
// gives the key's type if the entry is itself the dictionary.
std::optional<bool> is_bare_key(Value place, std::string_view name) {
  if (name.find_first_of("{[") == 0) {
    return true;
  }
  constexpr std::string_view kDictionary = "Dictionary`2[[";
  std::vector<Value> entries = place.tree().root().children();
  entries.push_back(place.tree().root());
  for (const Value entry : entries) {
    const Value type = entry.member("value") == place ? entry.member("__type") : Value();
    if (const std::size_t at = type ? type.body().find(kDictionary) : std::string_view::npos;
        at != std::string_view::npos) {
      const std::string_view key = type.body().substr(at + kDictionary.size());
      return !key.starts_with("System.String") && !key.starts_with("System.Char");
    }
  }
  return std::nullopt;
}

}  // namespace

constexpr JsonSpelling kEasySaveSpelling{respell_for_easy_save, is_bare_key};

std::vector<Finding> find_misread_text(std::string_view text) {
  constexpr std::size_t kMostPlaces = 20;
  std::vector<Finding> findings;
  for (std::size_t at = next_misread(text, 0);
       at != std::string_view::npos && findings.size() < kMostPlaces;
       at = next_misread(text, at + 2)) {
    findings.push_back(to_finding(
        std::string(kMisreadText), Severity::Warning, {},
        damage_at(
            text, at,
            text[at] == '\\'
                ? "Easy Save has no \\u escape, and would read its letters and digits as they stand"
                : "Easy Save would end the text at this curly quote, which has no backslash before "
                  "it")));
  }
  return findings;
}

}  // namespace save

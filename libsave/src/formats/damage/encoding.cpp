#include "formats/damage/encoding.hpp"

#include "base/error.hpp"
#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_reader.hpp"

namespace save {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// The half of a surrogate pair that the escape at `at` gives: 1 for the first, 2 for the second.
int half_at(std::string_view text, std::size_t at) {
  const auto code = text.substr(at).starts_with("\\u")
                        ? parse_integer<unsigned>(text.substr(at + 2, 4), 16)
                        : std::nullopt;
  return !code || !is_surrogate(*code) ? 0 : *code < 0xDC00 ? 1 : 2;
}

std::size_t find_lone_surrogate(std::string_view text, std::size_t from) {
  constexpr std::size_t kEscapeSize = 6;
  // A payload is full of backslashes, so the search is for the letter.
  const auto next_u = [&](std::size_t after) {
    return after < text.size() ? text.find('u', after + plain_run(text.substr(after)) + 1)
                               : kNowhere;
  };
  for (std::size_t u = next_u(from); u != kNowhere; u = next_u(u)) {
    if (text[u - 1] != '\\' || half_at(text, u - 1) == 0) {
      continue;
    }
    const std::size_t backslashes = u - 1 - text.find_last_not_of('\\', u - 1);
    if (backslashes % 2 == 0) {
      continue;
    }
    if (half_at(text, u - 1) == 2 || half_at(text, u - 1 + kEscapeSize) != 2) {
      return u - 1;
    }
    u += kEscapeSize;
  }
  return kNowhere;
}

std::size_t find_forbidden_reference(std::string_view text) {
  for (std::size_t at = text.find("&#"); at != kNowhere; at = text.find("&#", at + 2)) {
    std::string_view rest = text.substr(at + 2, 12);
    const bool hex = rest.starts_with('x');
    const auto code =
        parse_integer<unsigned>(take_until(rest, ';').substr(hex ? 1 : 0), hex ? 16 : 10);
    if (code && ((*code < ' ' && !is_space(static_cast<char>(*code))) || is_surrogate(*code))) {
      return at;
    }
  }
  return kNowhere;
}

}  // namespace

std::vector<Finding> check_encoding(std::string_view text, std::span<const std::string> wrappers) {
  std::vector<Finding> findings;
  const auto warn = [&](const char* code, std::size_t at, std::string_view message) {
    if (at != kNowhere) {
      findings.push_back(to_finding(code, Severity::Warning, {}, damage_at(text, at, message)));
    }
  };
  const std::size_t plain = plain_run(text);
  const std::size_t further = find_not_utf8(text.substr(plain));
  const std::size_t odd = further == kNowhere ? kNowhere : plain + further;
  const bool stray = odd != kNowhere && first_character(text.substr(odd)).stray;
  warn("stray-bytes", stray ? odd : kNowhere,
       "bytes that are not UTF-8, as from an 8-bit code page; they are kept as they are");
  const bool xml = is_xml(text);
  warn("lone-surrogate",
       odd != kNowhere && !stray ? odd
       : xml                     ? kNowhere
                                 : find_lone_surrogate(text, plain),
       "half of a surrogate pair; it is kept as it is");
  if (!xml) {
    return findings;
  }
  warn("forbidden-character", find_forbidden_reference(text),
       "a character that XML 1.0 forbids; it is kept as it is");
  const std::string_view start = without_bom(text);
  const std::string declaration =
      lowercase(start.starts_with("<?xml") ? start.substr(0, start.find("?>")) : "");
  const bool is_utf16 = !wrappers.empty() && wrappers.back().starts_with("UTF-16");
  if (declaration.find("encoding") != kNowhere &&
      (declaration.find("utf-16") != kNowhere) != is_utf16) {
    warn("wrong-encoding", 0,
         is_utf16 ? "it is UTF-16, but its declaration names another encoding; both are kept"
                  : "its declaration says UTF-16, but it is UTF-8; both are kept");
  }
  return findings;
}

}  // namespace save

#include "formats/syntax/xml/xml_text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_prolog.hpp"

namespace save {
namespace {

constexpr std::string_view kCData = "<![CDATA[";

constexpr std::array<std::pair<std::string_view, char>, 5> kEntities{
    {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};

// Decodes the name between & and ;. Any code point is accepted, since some games write &#0;.
std::optional<char32_t> referenced(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x");
    const auto code = parse_integer<std::uint32_t>(name.substr(hex ? 2 : 1), hex ? 16 : 10);
    return code && *code <= 0x10FFFF ? std::optional<char32_t>(*code) : std::nullopt;
  }
  for (const auto& [known, character] : kEntities) {
    if (known == name) {
      return character;
    }
  }
  return std::nullopt;
}

}  // namespace

std::size_t aside_size(std::string_view rest) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kAsides{
      {{"<!--", "-->"}, {kCData, "]]>"}, {"<?", "?>"}}};
  for (const auto& [open, close] : kAsides) {
    if (rest.starts_with(open)) {
      const std::size_t end = rest.find(close, open.size());
      return end == std::string_view::npos ? end : end + close.size();
    }
  }
  return 0;
}

std::size_t find_tag(std::string_view source, std::size_t from) {
  for (from = source.find('<', from); from != std::string_view::npos;
       from = source.find('<', from)) {
    const std::size_t aside = aside_size(source.substr(from));
    if (aside == 0) {
      return from;
    }
    from += std::min(aside, source.size() - from);
  }
  return source.size();
}

std::size_t end_of_tag(std::string_view source, std::size_t from) {
  for (char quote = 0; from < source.size(); ++from) {
    const char c = source[from];
    if (quote == 0 && c == '>') {
      return from + 1;
    }
    quote = c == quote ? '\0' : quote == 0 && (c == '"' || c == '\'') ? c : quote;
  }
  return std::string_view::npos;
}

Result<std::string> decode_xml(std::string_view source, XmlPlace place,
                               std::vector<std::size_t>* offsets) {
  constexpr std::size_t kLongestReference = 32;
  const bool attribute = place != XmlPlace::Content;
  if (!attribute && offsets == nullptr && !holds_any_of(source, "&<\r")) {
    return std::string(source);
  }
  std::string text;
  std::size_t cdata_end = 0;  // Where the text of the current CDATA section ends.
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t start = at;
    const std::string_view rest = source.substr(at);
    if (at >= cdata_end && (rest[0] == '&' || (rest[0] == '<' && attribute))) {
      const std::size_t end = rest.substr(0, kLongestReference).find(';');
      const auto code = end == std::string::npos || rest[0] == '<'
                            ? std::nullopt
                            : referenced(rest.substr(1, end - 1));
      if (!code) {
        Error error = fail(ErrorCode::Damaged,
                           "'{}' is not a character reference or one of XML's built-in entities",
                           rest.substr(0, end == std::string::npos ? 1 : end + 1));
        error.position = Position{at};
        return error;
      }
      append_utf8(text, *code);
      at += end + 1;
    } else if (at >= cdata_end && rest[0] == '<') {
      const std::size_t size = std::clamp<std::size_t>(aside_size(rest), 1, rest.size());
      cdata_end = rest.starts_with(kCData) ? at + size - 3 : 0;
      at += cdata_end != 0 ? kCData.size() : size;
    } else {
      const char c = rest[0] == '\r' ? '\n' : rest[0];
      text += attribute && is_space(c) ? ' ' : c;
      at += rest.starts_with("\r\n") ? 2U : 1U;
    }
    at += at == cdata_end ? 3 : 0;
    if (offsets != nullptr) {
      offsets->resize(text.size(), start);
    }
  }
  return text;
}

Result<std::string> encode_xml(std::string_view text, XmlPlace place) {
  const std::string_view special = place == XmlPlace::Content        ? "&<>\r"
                                   : place == XmlPlace::DoubleQuoted ? "&<>\"\r\n\t"
                                   : place == XmlPlace::SingleQuoted ? "&<>'\r\n\t"
                                                                     : "";
  if (place == XmlPlace::CData &&
      (text.find('\r') != std::string::npos || text.find("]]>") != std::string::npos)) {
    return fail(ErrorCode::Refused, "a CDATA section cannot hold this text");
  }
  std::string out;
  for (const char c : text) {
    const auto* entity =
        std::ranges::find(kEntities, c, [](const auto& known) { return known.second; });
    if (static_cast<unsigned char>(c) < 0x20 && !is_space(c)) {
      return fail(ErrorCode::Refused, "XML cannot hold the character U+{:04X}", int{c});
    }
    if (special.find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += entity != kEntities.end() ? fmt::format("&{};", entity->first)
                                       : fmt::format("&#x{:X};", int{c});
    }
  }
  return out;
}

std::string declared_code_page(std::string_view source) {
  const std::string declaration = xml_declaration(trimmed(without_bom(source)));
  const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (open == std::string::npos) {
    return {};
  }
  const std::string name =
      declaration.substr(open + 1, declaration.find(declaration[open], open + 1) - open - 1);
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  return name == "utf-8" || name == "utf-16" || std::ranges::all_of(source, is_ascii) ? "" : name;
}

bool is_xml_name(std::string_view name) {
  const auto can_start = [](char c) {
    return is_letter(c) || c == '_' || c == ':' || static_cast<unsigned char>(c) >= 0x80;
  };
  return !name.empty() && can_start(name[0]) && std::ranges::all_of(name, [&](char c) {
    return can_start(c) || is_digit(c) || c == '-' || c == '.';
  });
}

}  // namespace save

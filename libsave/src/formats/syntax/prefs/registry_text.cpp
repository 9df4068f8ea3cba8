#include "formats/syntax/prefs/registry_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "save/text.hpp"

namespace save::prefs {
namespace {

constexpr unsigned kText = 1;
constexpr unsigned kBinary = 3;
constexpr unsigned kDword = 4;
constexpr unsigned kQword = 11;

bool take(std::string_view& text, std::string_view start) {
  const bool found = text.starts_with(start);
  text.remove_prefix(found ? start.size() : 0);
  return found;
}

// Takes a number of at most `most` digits from the front of the text.
std::optional<std::uint32_t> take_number(std::string_view& text, std::size_t most, int base) {
  std::uint32_t number = 0;
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + std::min(most, text.size()), number, base);
  text.remove_prefix(static_cast<std::size_t>(stop - text.data()));
  return error == std::errc{} ? std::optional(number) : std::nullopt;
}

// Takes the escape that follows a backslash.
char32_t take_wine_escape(std::string_view& text) {
  constexpr std::string_view kLetters = "abefnrtv";
  constexpr std::string_view kMeanings = "\a\b\x1B\f\n\r\t\v";
  if (const auto octal = take_number(text, 3, 8)) {
    return *octal;
  }
  const char letter = text[0];
  text.remove_prefix(1);
  if (letter == 'x') {
    return take_number(text, 4, 16).value_or('x');
  }
  const std::size_t known = kLetters.find(letter);
  return static_cast<unsigned char>(known == std::string_view::npos ? letter : kMeanings[known]);
}

template <class Byte>
std::string suffix_for(std::string_view key) {
  std::uint32_t hash = 5381;
  for (const char c : key) {
    hash = (hash * 33) ^ static_cast<std::uint32_t>(static_cast<Byte>(c));
  }
  return "_h" + std::to_string(hash);
}

// Windows misreads the engine's UTF-8 as Windows-1252. This recovers the UTF-8 where it can.
std::string bytes_in_1252(std::string_view name) {
  constexpr std::u32string_view kFrom80 =
      U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  std::string bytes;
  for (std::string_view rest = name; !rest.empty();) {
    const Character next = first_character(rest);
    rest.remove_prefix(next.size);
    const std::size_t special = kFrom80.find(next.code);
    if (special == std::u32string_view::npos && next.code > 0xFF) {
      return std::string(name);
    }
    bytes += static_cast<char>(special == std::u32string_view::npos ? next.code : 0x80 + special);
  }
  return bytes;
}

std::optional<std::string> take_bytes(std::string_view& text) {
  std::string bytes;
  for (bool first = true;; first = false) {
    while (take(text, " ") || take(text, "\t") || take(text, "\\\n") || take(text, "\\\r\n")) {
    }
    if (first && (text.starts_with('\r') || text.starts_with('\n'))) {
      return bytes;
    }
    const std::size_t before = text.size();
    const auto byte = take_number(text, 2, 16);
    if (!byte || before - text.size() != 2) {
      return std::nullopt;
    }
    bytes += static_cast<char>(*byte);
    if (!take(text, ",")) {
      return bytes;
    }
  }
}

Setting setting_of(unsigned type, std::string bytes, bool named_by_unity) {
  if (type == kDword && bytes.size() == 4) {
    return {Type::Int, std::to_string(ByteReader(bytes).i32())};
  }
  // Unity stores a float as the 8 bytes of a double, though the type says DWORD.
  if (named_by_unity && (type == kDword || type == kQword) && bytes.size() == 8) {
    return float_setting(std::bit_cast<double>(ByteReader(bytes).number(8)));
  }
  if (named_by_unity && type == kBinary && bytes.ends_with('\0')) {
    bytes.pop_back();
    return {Type::Text, std::move(bytes)};
  }
  return tagged(type == kBinary ? "hex" : fmt::format("hex({:x})", type), to_hex(bytes));
}

std::string byte_list(std::string_view start, std::string_view bytes) {
  const std::string digits = to_hex(bytes);
  std::string text(start);
  text.reserve(start.size() + 3 * bytes.size());
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    text += at == 0 ? "" : ",";
    text.append(digits, at, 2);
  }
  return text;
}

// A value as a file spells it: bytes, or text in quotes.
struct Spelled {
  std::uint32_t type;
  std::string content;
  bool is_text = false;
};

std::optional<Spelled> take_spelled(std::string_view& text, bool wine) {
  if (take(text, "dword:")) {
    const std::size_t before = text.size();
    const auto number = take_number(text, 8, 16);
    const bool cut_short = text.empty() && before < 8;
    std::string bytes;
    append_number(bytes, number.value_or(0), 4);
    return number && !cut_short ? std::optional(Spelled{kDword, bytes}) : std::nullopt;
  }
  const bool is_bytes = take(text, "hex");
  const bool has_word = is_bytes || take(text, "str");
  std::optional<std::uint32_t> type = is_bytes ? kBinary : kText;
  if (has_word && take(text, "(")) {
    type = take_number(text, 8, 16);
    type = take(text, ")") ? type : std::nullopt;
  }
  if (!type || (has_word && !take(text, ":"))) {
    return std::nullopt;
  }
  std::optional<std::string> content = is_bytes           ? take_bytes(text)
                                       : take(text, "\"") ? take_escaped(text, '"', wine)
                                                          : std::nullopt;
  return content ? std::optional(Spelled{*type, std::move(*content), !is_bytes}) : std::nullopt;
}

}  // namespace

std::optional<std::string> take_escaped(std::string_view& text, char close, bool wine) {
  std::string units;  // UTF-16, since Wine escapes each half of a surrogate pair.
  std::string plain;
  for (std::string_view rest = text; !rest.empty() && !(wine && rest[0] == '\n');) {
    if (rest[0] == close) {
      text = rest.substr(1);
      return wine ? utf8_from_utf16(units, std::endian::little) : plain;
    }
    const bool escaped =
        rest.size() > 1 && rest[0] == '\\' && (wine || rest[1] == '\\' || rest[1] == '"');
    rest.remove_prefix(escaped ? 1 : 0);
    if (wine && escaped) {
      append_number(units, take_wine_escape(rest), 2);
      continue;
    }
    const std::string_view character = rest.substr(0, first_character(rest).size);
    (wine ? units : plain) +=
        wine ? utf16_from_utf8(character, std::endian::little) : std::string(character);
    rest.remove_prefix(character.size());
  }
  return std::nullopt;
}

std::string registry_escaped(std::string_view text, bool wine, std::string_view special) {
  std::string out;
  const std::string units = wine ? utf16_from_utf8(text, std::endian::little) : "";
  for (ByteReader reader(wine ? units : text); !reader.rest().empty();) {
    const std::uint64_t unit = reader.number(wine ? 2 : 1);
    const auto c = static_cast<char>(unit);
    if (wine && (unit > 0x7F || !is_printable_ascii(c))) {
      out += fmt::format("\\x{:04x}", unit);
    } else {
      out += c == '\\' || special.find(c) != std::string_view::npos ? std::string{'\\', c}
                                                                    : std::string{c};
    }
  }
  return out;
}

// It is not known whether Unity hashes bytes as signed or unsigned, so either is accepted.
std::optional<std::string> key_in_name(const std::string& name) {
  const std::size_t split = name.rfind("_h");
  if (split == std::string::npos) {
    return std::nullopt;
  }
  const std::string start = name.substr(0, split);
  const std::string suffix = name.substr(split);
  for (const std::string& key : {start, bytes_in_1252(start)}) {
    if (suffix == suffix_for<signed char>(key) || suffix == suffix_for<unsigned char>(key)) {
      return key;
    }
  }
  return std::nullopt;
}

std::string name_of_key(const std::string& key) {
  return key + suffix_for<unsigned char>(key);
}

std::optional<Setting> take_value(std::string_view& text, bool wine, bool named_by_unity) {
  if (take(text, "-")) {
    return Setting{Type::Other, "null"};
  }
  std::optional<Spelled> value = take_spelled(text, wine);
  if (!value) {
    return std::nullopt;
  }
  return !value->is_text        ? setting_of(value->type, std::move(value->content), named_by_unity)
         : value->type == kText ? Setting{Type::Text, value->content}
                                : tagged(fmt::format("str({:x})", value->type), value->content);
}

std::optional<os::RegistryValue> stored_value(std::string name, std::string_view text, bool wine) {
  const std::string line =
      std::string(text) + '\n';  // Without a line end, an empty byte list counts as truncated.
  text = line;
  std::optional<Spelled> value = take_spelled(text, wine);
  if (!value || (value->is_text && !is_utf8(value->content))) {
    return std::nullopt;
  }
  return os::RegistryValue{std::move(name), value->type,
                           value->is_text
                               ? utf16_from_utf8(value->content + '\0', std::endian::little)
                               : std::move(value->content)};
}

std::string exported_value(const os::RegistryValue& value) {
  if (value.type == kDword && value.bytes.size() == 4) {
    return fmt::format("dword:{:08x}", ByteReader(value.bytes).number(4));
  }
  if (value.type == kText && value.bytes.size() % 2 == 0) {
    if (std::string text = utf8_from_utf16(value.bytes, std::endian::little);
        text.ends_with('\0')) {
      text.pop_back();
      if (printable(text) == text) {
        return '"' + registry_escaped(text, false) + '"';
      }
    }
  }
  return byte_list(value.type == kBinary ? "hex:" : fmt::format("hex({:x}):", value.type),
                   value.bytes);
}

std::string registry_value(const Setting& setting, std::string_view old, bool wine) {
  if (setting.type == Type::Int) {
    return fmt::format("dword:{:08x}",
                       static_cast<std::uint32_t>(*parse_integer<std::int64_t>(setting.value)));
  }
  if (setting.type == Type::Float) {
    std::string bytes;
    append_number(bytes, std::bit_cast<std::uint64_t>(double{float_of(setting)}), 8);
    return byte_list(old.starts_with("hex(b)") ? "hex(b):" : "hex(4):", bytes);
  }
  if (old.starts_with('"') && (wine || std::ranges::all_of(setting.value, is_printable_ascii))) {
    return '"' + registry_escaped(setting.value, wine) + '"';
  }
  return byte_list("hex:", setting.value + '\0');
}

std::string wrapped(std::string_view value, std::size_t column, std::string_view line_end) {
  constexpr std::size_t kWidth = 76;
  if (!value.starts_with("hex")) {
    return std::string(value);
  }
  std::string text;
  for (const char c : value) {
    text += c;
    if (++column > kWidth && c == ',') {
      text.append("\\").append(line_end).append("  ");
      column = 2;
    }
  }
  return text;
}

}  // namespace save::prefs

// Lists of slot names, one a line.
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "save/sweep.hpp"
#include "save/text.hpp"

namespace save {
namespace {

// Undoes slot_list_line() for a line that starts with a quote.
std::optional<std::string> unquoted_name(std::string_view line) {
  std::string name;
  for (line.remove_prefix(1); line.size() > 1 && line[0] != '"';) {
    const std::size_t digits = line.starts_with("\\u") ? 4 : line.starts_with("\\x") ? 2 : 0;
    if (digits == 0) {
      const std::size_t size = line[0] == '\\' ? 2 : 1;
      if (size == 2 && line[1] != '\\' && line[1] != '"') {
        return std::nullopt;
      }
      name += line[size - 1];
      line.remove_prefix(size);
      continue;
    }
    const auto code = parse_integer<std::uint16_t>(line.substr(2, digits), 16);
    if (!code || line.size() < digits + 2) {
      return std::nullopt;
    }
    digits == 2 ? name.push_back(static_cast<char>(*code)) : append_utf8(name, *code);
    line.remove_prefix(digits + 2);
  }
  return line == "\"" ? std::optional(name) : std::nullopt;
}

}  // namespace

std::string slot_list_line(std::string_view name) {
  if (!name.empty() && name[0] != '"' && trimmed(name) == name && printable(name) == name) {
    return std::string(name);
  }
  std::string body;
  for (const char c : name) {
    body.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
  }
  return '"' + printable(body) + '"';
}

Result<std::vector<std::string>> parse_slot_list(std::string_view text) {
  const std::string utf8 = as_utf8(text);
  std::vector<std::string> names;
  std::size_t number = 0;
  for (std::string_view rest = without_bom(utf8); !rest.empty();) {
    ++number;
    std::string_view line = take_until(rest, '\n');
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    if (trimmed(line).empty()) {
      continue;
    }
    std::optional<std::string> name = line[0] == '"' ? unquoted_name(line) : std::string(line);
    if (!name) {
      return fail(
          ErrorCode::Usage,
          R"(line {}: a quoted name must end at its closing quote, and its only escapes are \", \\, \uXXXX and \xNN)",
          number);
    }
    names.push_back(std::move(*name));
  }
  return names;
}

}  // namespace save

#include "render/console.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <ostream>
#include <rang.hpp>
#include <sstream>
#include <utility>

#include "save/text.hpp"

namespace savetool {
namespace {

void begin_style(std::ostream& out, Style style) {
  // Each Console decides for its own stream, so rang must not decide again.
  rang::setControlMode(rang::control::Force);
  rang::setWinTermMode(rang::winTerm::Ansi);
  switch (style) {
    case Style::Bold: out << rang::style::bold; break;
    case Style::Dim: out << rang::style::dim; break;
    case Style::Good: out << rang::fg::green; break;
    case Style::Bad: out << rang::fg::red; break;
    case Style::Changed: out << rang::fg::yellow; break;
    case Style::Plain: break;
  }
}

struct Character {
  std::size_t bytes;
  std::size_t columns;
};

// The first character as a reader sees it: a letter with its accents, or an emoji with its
// modifiers. `text` is valid UTF-8, and not empty.
Character first_of(std::string_view text) {
  constexpr utf8proc_int32_t kAsEmoji = 0xFE0F;
  constexpr std::size_t kWide = 2;
  const auto is_ascii = [&](std::size_t at) {
    return at == text.size() || static_cast<unsigned char>(text[at]) < 0x80;
  };
  if (is_ascii(0) && is_ascii(1)) {
    return {1, 1};
  }
  Character first{0, 0};
  utf8proc_int32_t state = 0;
  for (utf8proc_int32_t previous = 0, code = 0; first.bytes < text.size(); previous = code) {
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + first.bytes,
                         static_cast<utf8proc_ssize_t>(text.size() - first.bytes), &code);
    if (first.bytes > 0 && utf8proc_grapheme_break_stateful(previous, code, &state)) {
      break;
    }
    first.bytes += static_cast<std::size_t>(std::max<utf8proc_ssize_t>(size, 1));
    first.columns += code == kAsEmoji ? kWide : static_cast<std::size_t>(utf8proc_charwidth(code));
  }
  return {first.bytes, std::min(first.columns, kWide)};
}

// GitHub's runner obeys a line of a job's log that starts with "::", or that has "##[NAME]"
// anywhere. Text from a save must not be able to send it such a command.
std::string without_log_commands(std::string line) {
  const auto start = std::ranges::find_if(line, [](char c) { return c > ' ' && c <= '~'; });
  if (std::string_view(start, line.end()).starts_with("::")) {
    line.replace(start, start + 1, "\\u003a");
  }
  for (std::size_t at = line.find("##["); at != std::string::npos; at = line.find("##[", at + 1)) {
    // A path such as a##[0] or a##[id=x] is left as it is, so that it still works with get.
    const std::size_t end = line.find_first_of("0123456789=*] ", at + 3);
    if (end != std::string::npos && (line[end] == ']' || line[end] == ' ')) {
      line.replace(at + 2, 1, "\\u005b");
    }
  }
  return line;
}

// How many bytes of `text` fit in so many columns.
std::size_t bytes_within(std::string_view text, std::size_t columns) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_of(text.substr(bytes));
    if (next.columns > columns) {
      break;
    }
    columns -= next.columns;
    bytes += next.bytes;
  }
  return bytes;
}

}  // namespace

void Console::print_wrapped(const Line& line, std::size_t indent) const {
  if (width_ == 0) {
    print(line);
    return;
  }
  Line row;
  std::size_t used = 0;
  for (const Span& span : line) {
    const std::string text = save::printable(span.text);
    for (std::string_view rest = text; !rest.empty();) {
      std::size_t fits = bytes_within(rest, width_ - used);
      // Break at a space if there is one, so that a number stays in one piece.
      if (const std::size_t space = rest.rfind(' ', fits);
          fits < rest.size() && space != std::string_view::npos) {
        fits = space;
      } else if (fits < rest.size() && used > indent) {
        fits = 0;
      }
      row.push_back({std::string(rest.substr(0, fits)), span.style});
      used += width_of(row.back().text);
      rest.remove_prefix(fits);
      if (!rest.empty()) {
        print(std::exchange(row, {{std::string(indent, ' ')}}));
        used = indent;
        rest.remove_prefix(rest[0] == ' ' ? 1 : 0);
      }
    }
  }
  print(row);
}

void Console::print(const Line& line) const {
  if (stream_ == nullptr) {
    return;
  }
  // Write each line in one call, so that programs that share a log do not garble each other's
  // messages.
  std::ostringstream whole;
  for (const Span& span : line) {
    if (colour_ && span.style != Style::Plain && !span.text.empty()) {
      begin_style(whole, span.style);
      whole << save::printable(span.text) << rang::style::reset;
    } else {
      whole << save::printable(span.text);
    }
  }
  whole << '\n';
  *stream_ << without_log_commands(std::move(whole).str());
}

void Console::print_table(std::vector<Line> rows) const {
  constexpr std::size_t kWidestColumn = 48;  // One long cell should not push all rows out.
  std::vector<std::size_t> widths;
  for (Line& row : rows) {
    while (!row.empty() && row.back().text.empty()) {
      row.pop_back();
    }
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(row[i].text), kWidestColumn));
    }
  }
  for (Line& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      row[i].text = padded(row[i].text, widths[i]) + "  ";
    }
    row.insert(row.begin(), Span{"  "});
    print(row);
  }
}

std::size_t width_of(std::string_view text) {
  const std::string shown = save::printable(text);
  std::size_t columns = 0;
  for (std::string_view rest = shown; !rest.empty();) {
    const Character next = first_of(rest);
    columns += next.columns;
    rest.remove_prefix(next.bytes);
  }
  return columns;
}

std::string padded(std::string text, std::size_t width) {
  text.append(width - std::min(width, width_of(text)), ' ');
  return text;
}

std::string plural(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string size_text(std::size_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) {
    return fmt::format("{} B", bytes);
  }
  return size < 1e6 ? fmt::format("{:.1f} KB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

}  // namespace savetool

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

// `text` is valid UTF-8, and not empty.
Character first_of(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return {static_cast<std::size_t>(std::max<utf8proc_ssize_t>(size, 1)),
          static_cast<std::size_t>(utf8proc_charwidth(code))};
}

// How many bytes of `text` fit.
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
  *stream_ << whole.view();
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

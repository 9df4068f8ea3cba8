#include "render/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <rang.hpp>

#include "save/text.hpp"

namespace savetool {
namespace {

void begin_style(std::ostream& out, Style style) {
  // Each Console decides for its own stream, so rang must not decide again.
  rang::setControlMode(rang::control::Force);
  switch (style) {
    case Style::Bold: out << rang::style::bold; break;
    case Style::Dim: out << rang::style::dim; break;
    case Style::Good: out << rang::fg::green; break;
    case Style::Bad: out << rang::fg::red; break;
    case Style::Changed: out << rang::fg::yellow; break;
    case Style::Plain: break;
  }
}

}  // namespace

void Console::print(const Line& line) const {
  if (stream_ == nullptr) {
    return;
  }
  for (const Span& span : line) {
    if (colour_ && span.style != Style::Plain && !span.text.empty()) {
      begin_style(*stream_, span.style);
      *stream_ << save::printable(span.text) << rang::style::reset;
    } else {
      *stream_ << save::printable(span.text);
    }
  }
  *stream_ << '\n';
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
  return static_cast<std::size_t>(std::ranges::count_if(save::printable(text), [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
  }));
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

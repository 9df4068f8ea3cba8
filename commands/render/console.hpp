// Text for people. Everything that goes through a Console is made printable first, so no save can
// send escape sequences to a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace savetool {

enum class Style : std::uint8_t { Plain, Bold, Dim, Good, Bad, Changed };

struct Span {
  std::string text;
  Style style = Style::Plain;
};

using Line = std::vector<Span>;

class Console {
 public:
  /// With no stream, nothing is printed. A width of 0 is no limit.
  Console(std::ostream* stream, bool colour, std::size_t width = 0)
      : stream_(stream), colour_(colour), width_(width) {}

  bool prints() const { return stream_ != nullptr; }
  std::size_t width() const { return width_; }
  /// Breaks the line to fit the width, and indents the continuation lines.
  void print_wrapped(const Line& line, std::size_t indent) const;

  void print(const Line& line) const;
  void print(std::string text, Style style = Style::Plain) const {
    print(Line{{std::move(text), style}});
  }
  /// Prints the rows indented, with their columns lined up.
  void print_table(std::vector<Line> rows) const;

 private:
  std::ostream* stream_;
  bool colour_;
  std::size_t width_;
};

/// The width of the printed text, in terminal columns.
std::size_t width_of(std::string_view text);
std::string padded(std::string text, std::size_t width);
/// "1 change", "2 changes".
std::string plural(std::size_t count, std::string_view noun);
/// "103 B", "2.3 KB", "50.1 MB".
std::string size_text(std::size_t bytes);

}  // namespace savetool

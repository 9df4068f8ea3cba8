#include "tree/value/path.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "save/text.hpp"

namespace save {
namespace {

using Type = PathSegment::Type;

Result<Path> parse_pointer(std::string_view text) {
  Path path;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/') {
      path.push_back({Type::Token});
    } else if (text[i] != '~') {
      path.back().name += text[i];
    } else if (text.substr(i, 2) == "~0" || text.substr(i, 2) == "~1") {
      path.back().name += text[++i] == '0' ? '~' : '/';
    } else {
      return fail(ErrorCode::Usage, "the path {} has a ~ that is neither ~0 nor ~1", text);
    }
  }
  return path;
}

class PathReader {
 public:
  explicit PathReader(std::string_view text) : text_(text), rest_(text) {}

  Result<Path> read() {
    for (bool first = true; !rest_.empty(); first = false) {
      if (take("[")) {
        SAVE_CHECK(read_bracket());
      } else if (first || take(".")) {
        SAVE_CHECK(read_name());
      } else {
        return expected("'.' or '['");
      }
    }
    return path_;
  }

 private:
  bool take(std::string_view token) {
    const bool there = rest_.starts_with(token);
    rest_.remove_prefix(there ? token.size() : 0);
    return there;
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(word.size());
    return word;
  }

  Error expected(std::string_view what) const {
    return fail(ErrorCode::Usage, "the path {} is wrong at character {}: expected {}", text_,
                position_in(text_, text_.size() - rest_.size()).column, what);
  }

  Result<void> read_name() {
    const std::string_view word = take_until(".[]");
    if (word.empty()) {
      return expected(R"(a name; write one that holds a dot or a bracket as ["a.b"])");
    }
    if (word == "*") {
      path_.push_back({Type::AnyChild});
    } else if (word != "**") {
      path_.push_back(PathSegment::member(word));
    } else if (path_.empty() || path_.back().type != Type::AnyDepth) {
      path_.push_back({Type::AnyDepth});
    }
    return {};
  }

  // The escapes of JSON, and \xNN for a byte that is not UTF-8. The opening quote has been taken.
  Result<std::string> read_quoted() {
    std::string body;
    while (!take("\"")) {
      body += take_until("\"\\");
      if (rest_.empty()) {
        return expected("a closing quote");
      }
      if (!take("\\")) {
        continue;
      }
      const char letter = rest_.empty() ? '\0' : rest_[0];
      const std::size_t digits = letter == 'u' ? 4 : letter == 'x' ? 2 : 0;
      const auto code = rest_.size() > digits
                            ? parse_integer<std::uint32_t>(rest_.substr(1, digits), 16)
                            : std::nullopt;
      if (digits > 0 ? !code : std::string_view("\"\\/bfnrt").find(letter) == std::string::npos) {
        return expected("an escape");
      }
      body += letter == 'x' ? escape(std::string(1, static_cast<char>(code.value_or(0))))
                            : '\\' + std::string(rest_.substr(0, digits + 1));
      rest_.remove_prefix(digits + 1);
    }
    return unescape(body);
  }

  Result<std::string> read_word(std::string_view stops) {
    return take("\"") ? read_quoted() : std::string(take_until(stops));
  }

  // A bare value ends at a comma only if another condition follows.
  Result<std::string> read_value() {
    const std::string_view inside = rest_.substr(0, rest_.find(']'));
    const std::size_t comma = inside.find(',');
    const bool more =
        comma != std::string_view::npos && (inside.find('=', comma) != std::string_view::npos ||
                                            inside.substr(comma).starts_with(",\""));
    return read_word(more ? "," : "]");
  }

  Result<void> read_selector(const std::string& first) {
    SAVE_TRY(value, read_value());
    path_.push_back(PathSegment::selector(first, value));
    while (take(",")) {
      SAVE_TRY(name, read_word("=]"));
      if (!take("=")) {
        return expected("'='");
      }
      SAVE_TRY(wanted, read_value());
      path_.back().also.emplace_back(name, wanted);
    }
    return {};
  }

  Result<void> read_bracket() {
    const bool quoted = rest_.starts_with('"');
    SAVE_TRY(word, read_word("=]"));
    const bool occurrence = word.starts_with('#');
    const auto number = parse_integer<std::size_t>(word.substr(occurrence ? 1 : 0));
    if (take("=")) {
      SAVE_CHECK(read_selector(word));
    } else if (quoted) {
      path_.push_back(PathSegment::member(word));
    } else if (word == "*" || word == "-") {
      path_.push_back({word == "*" ? Type::AnyItem : Type::End});
    } else if (number && !occurrence) {
      path_.push_back(PathSegment::item(*number));
    } else if (number && !path_.empty() && path_.back().type == Type::Member) {
      path_.back().number = number;
    } else {
      return expected(R"(an index, *, member=value or "name" between the brackets)");
    }
    if (!take("]")) {
      return expected("']'");
    }
    return {};
  }

  std::string_view text_;
  std::string_view rest_;
  Path path_;
};

bool can_stand_bare(std::string_view word, std::string_view special) {
  return !word.empty() && word.find_first_of(special) == std::string_view::npos &&
         printable(word) == word;
}

std::string quoted_word(std::string_view word) {
  return printable(quote(word));
}

std::string bracket_word(std::string_view word) {
  return can_stand_bare(word, "[]\"\\=,* ") ? std::string(word) : quoted_word(word);
}

std::string format_name(std::string_view name, bool first) {
  // At the start, a slash would read as a JSON Pointer and a hyphen as a flag.
  const bool misread = first && (name.starts_with('/') || name.starts_with('-'));
  if (misread || !can_stand_bare(name, ".[]\"\\=* ")) {
    return '[' + quoted_word(name) + ']';
  }
  return (first ? "" : ".") + std::string(name);
}

std::string format_segment(const PathSegment& segment, bool first) {
  switch (segment.type) {
    case Type::Member:
      return format_name(segment.name, first) +
             (segment.number ? fmt::format("[#{}]", *segment.number) : "");
    case Type::Index: return fmt::format("[{}]", segment.number.value_or(0));
    case Type::Selector: {
      std::string text = '[' + bracket_word(segment.name) + '=' + bracket_word(segment.value);
      for (const auto& [name, value] : segment.also) {
        text += ',' + bracket_word(name) + '=' + bracket_word(value);
      }
      return text + ']';
    }
    case Type::End: return "[-]";
    case Type::Token: {
      std::string token = "/";
      for (const char c : segment.name) {
        token += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
      }
      return printable(token);
    }
    case Type::AnyItem: return "[*]";
    case Type::AnyChild: return first ? "*" : ".*";
    case Type::AnyDepth: return first ? "**" : ".**";
  }
  return {};
}

}  // namespace

std::optional<std::size_t> PathSegment::index() const {
  if (type == Type::Token && (name == "0" || !name.starts_with('0'))) {
    return parse_integer<std::size_t>(name);
  }
  return type == Type::Index ? number : std::nullopt;
}

Path joined(Path path, PathView rest) {
  path.insert(path.end(), rest.begin(), rest.end());
  return path;
}

bool has_segment(PathView path, PathSegment::Type type) {
  return std::ranges::count(path, type, &PathSegment::type) > 0;
}

bool starts_with(PathView path, PathView prefix) {
  return path.size() >= prefix.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

Result<Path> parse_path(std::string_view text) {
  return text.empty() || text[0] == '/' ? parse_pointer(text) : PathReader(text).read();
}

std::string format_path(PathView path) {
  std::string out;
  for (const PathSegment& segment : path) {
    out += format_segment(segment, out.empty());
  }
  return out;
}

std::string describe(PathView path) {
  return path.empty() ? "the top level" : format_path(path);
}

}  // namespace save

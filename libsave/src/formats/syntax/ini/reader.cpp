#include "formats/syntax/ini/reader.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::ini {
namespace {

using settings::Form;

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::array<std::string_view, 4> kStyleNames{"", "bare text", "quoted text",
                                                      "True or False"};
constexpr ValueRules kRules{.steps_get_stored_bytes = true,
                            .is_untyped = true,
                            .type_names = kStyleNames,
                            .has_sections_on_top = true};

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

// A number with a leading zero or an exponent, such as 007 or 1e5, may be an id, and stays text.
bool is_number(std::string_view text) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  const std::string_view whole = text.substr(0, text.find('.'));
  return is_digits(whole) && (whole.size() == 1 || whole[0] != '0') &&
         (whole.size() == text.size() || is_digits(text.substr(whole.size() + 1)));
}

class Reader {
 public:
  explicit Reader(const Bytes& text) : text_(text.view()), out_(kRules, {}, text) {}

  Result<settings::Outline> run() {
    std::size_t at = text_.size() - without_bom(text_).size();
    std::size_t section_end = 0;
    out_.open(Kind::Object, Form::Root, 0, at);
    while (at < text_.size()) {
      const std::size_t next = settings::next_line(text_, at);
      const std::string_view line = trimmed(text_.substr(at, next - at));
      if (!line.empty() && line[0] != ';' && line[0] != '#' && !line.starts_with("//")) {
        SAVE_CHECK(line[0] == '[' ? header(line, section_end) : key(line));
        section_end = next;
      }
      at = next;
    }
    if (out_.depth() > 1) {
      out_.close(section_end);
    }
    out_.close(text_.size());
    return out_.finish();
  }

 private:
  std::size_t offset(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  // Unlike trimmed(), it keeps the position of a part that is blank.
  static std::string_view inner(std::string_view part) {
    return trimmed(part).empty() ? part.substr(part.size()) : trimmed(part);
  }

  void name(std::string_view text, std::size_t entry) {
    out_.name(text, 0,
              {.entry = entry, .name_begin = offset(text), .name_end = offset(text) + text.size()});
  }

  Result<void> header(std::string_view line, std::size_t previous_end) {
    const std::size_t last = offset(line) + line.size() - 1;
    if (line.back() != ']') {
      return damage_at(text_, last + 1, "expected ] at the end of a section's header");
    }
    if (out_.depth() > 1) {
      out_.close(previous_end);
    }
    name(line.substr(1, line.size() - 2), offset(line));
    out_.open(Kind::Object, Form::Section, last, last);
    return {};
  }

  Result<void> key(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == kNone && line[0] == '!') {
      name(line, offset(line));
      out_.scalar("null", kBare, offset(line) + line.size(), offset(line) + line.size());
      return {};
    }
    if (equals == kNone || equals == 0) {
      return damage_at(text_, offset(line), "expected key=value, a [section] or a comment");
    }
    name(trimmed(line.substr(0, equals)), offset(line));
    const std::string_view value = inner(line.substr(equals + 1));
    if (value.starts_with('"') && value.find('"', 1) == kNone) {
      return damage_at(text_, offset(value), "a quote is not closed on its line");
    }
    // The first pass only checks, since text such as "(a) or (b)" is a value too.
    std::string_view rest = value;
    const bool is_group =
        value.starts_with('(') && group(rest, out_.depth(), false) && rest.empty();
    if (is_too_deep_) {
      return settings::too_deep(text_, offset(rest));
    }
    if (is_group) {
      rest = value;
      group(rest, out_.depth(), true);
    } else {
      single(value);
    }
    return {};
  }

  void single(std::string_view value) {
    const bool is_quoted = value.size() > 1 && value[0] == '"' && value.back() == '"';
    const std::string_view body = is_quoted ? value.substr(1, value.size() - 2) : value;
    const bool is_capitalized = value == "True" || value == "False";
    const bool is_json = is_quoted ? decimals_of(body) >= kDecimals
                                   : is_number(body) || body == "true" || body == "false";
    out_.scalar(is_capitalized ? lowercase(body)
                : is_json      ? std::string(body)
                               : quote(body),
                is_quoted        ? kQuoted
                : is_capitalized ? kCapitalized
                                 : kBare,
                offset(value), offset(value) + value.size());
  }

  static void skip_spaces(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  }

  // The size of the name at the start of `rest`, or 0.
  static std::size_t name_size(std::string_view rest) {
    const std::size_t end = rest.find_first_of("=,()\"");
    return end != kNone && rest[end] == '=' ? end : 0;
  }

  // Takes a value up to its comma. It may hold quotes and brackets, as NSLOCTEXT("a", "b") does.
  static std::string_view take_single(std::string_view& rest) {
    std::size_t end = 0;
    for (std::size_t depth = 0; end < rest.size(); ++end) {
      const char c = rest[end];
      if (depth == 0 && (c == ',' || c == ')')) {
        break;
      }
      depth = depth + (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
      end += c == '"' ? std::min(closing_quote(rest.substr(end)), rest.size() - end - 1) : 0;
    }
    const std::string_view value = rest.substr(0, end);
    rest.remove_prefix(end);
    return inner(value);
  }

  // Takes (A=1,B=2) or (1,2) from the front of `rest`. False if it starts with neither.
  bool group(std::string_view& rest, std::size_t depth, bool builds) {
    if (depth >= kMaxNesting) {
      is_too_deep_ = true;
      return false;
    }
    const std::size_t begin = offset(rest);
    rest.remove_prefix(1);
    const bool has_names = name_size(rest) > 0;
    if (builds) {
      out_.open(has_names ? Kind::Object : Kind::Array, Form::Commas, begin, begin + 1);
    }
    for (bool is_first = true; !rest.starts_with(')'); is_first = false) {
      if (!is_first && !rest.starts_with(',')) {
        return false;
      }
      rest.remove_prefix(is_first ? 0 : 1);
      skip_spaces(rest);
      if (!child(rest, has_names, depth, builds)) {
        return false;
      }
      skip_spaces(rest);
    }
    rest.remove_prefix(1);
    if (builds) {
      out_.close(offset(rest));
    }
    return true;
  }

  bool child(std::string_view& rest, bool has_name, std::size_t depth, bool builds) {
    const std::size_t size = name_size(rest);
    if (has_name != (size > 0)) {
      return false;
    }
    if (has_name && builds) {
      name(trimmed(rest.substr(0, size)), offset(rest));
    }
    rest.remove_prefix(has_name ? size + 1 : 0);
    skip_spaces(rest);
    if (rest.starts_with('(')) {
      return group(rest, depth + 1, builds);
    }
    const std::string_view value = take_single(rest);
    if (builds) {
      single(value);
    }
    return has_name || !value.empty();
  }

  std::string_view text_;
  settings::OutlineBuilder out_;
  bool is_too_deep_ = false;
};

}  // namespace

std::size_t decimals_of(std::string_view text) {
  const std::size_t point = text.find('.');
  return point != kNone && is_number(text) ? text.size() - point - 1 : 0;
}

std::size_t closing_quote(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
    if (text[i] == '"') {
      return i;
    }
  }
  return kNone;
}

Result<settings::Outline> read_outline(const Bytes& text) {
  return Reader(text).run();
}

}  // namespace save::ini

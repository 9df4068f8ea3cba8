#include "project/lua/patterns.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string_view>
#include <vector>

#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

constexpr std::size_t kNoMatch = std::string_view::npos;
// Lua raises an error here, so its own match ends too.
constexpr std::size_t kBadPattern = kNoMatch - 1;

// Estimates the worst case, in which a match tries every way to divide the subject among the
// pattern's repeats.
double worst_match_steps(std::size_t subject, std::string_view pattern) {
  auto steps = static_cast<double>(pattern.size() + 1);
  double repeats = 0;
  const auto repeat = [&] {
    ++repeats;
    steps *= (static_cast<double>(subject) + repeats) / repeats;
  };
  repeat();
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%') {
      const std::string_view escaped = pattern.substr(++i, 1);
      if (escaped.find_first_of("b123456789") == 0) {
        steps *= static_cast<double>(subject + 1);
      }
    } else if (pattern[i] == '?') {
      steps *= 2;
    } else if (pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') {
      repeat();
    }
  }
  return steps;
}

// Whether `c` is in the class that %letter names.
bool is_in_class(unsigned char c, unsigned char letter) {
  const bool wanted = std::isupper(letter) == 0;
  switch (std::tolower(letter)) {
    case 'a': return (std::isalpha(c) != 0) == wanted;
    case 'c': return (std::iscntrl(c) != 0) == wanted;
    case 'd': return (std::isdigit(c) != 0) == wanted;
    case 'g': return (std::isgraph(c) != 0) == wanted;
    case 'l': return (std::islower(c) != 0) == wanted;
    case 'p': return (std::ispunct(c) != 0) == wanted;
    case 's': return (std::isspace(c) != 0) == wanted;
    case 'u': return (std::isupper(c) != 0) == wanted;
    case 'w': return (std::isalnum(c) != 0) == wanted;
    case 'x': return (std::isxdigit(c) != 0) == wanted;
    case 'z': return (c == 0) == wanted;
    default: return c == letter;
  }
}

// `item` is one character, a dot, a class such as %d, or a set in brackets.
bool is_in_item(char character, std::string_view item) {
  const auto c = static_cast<unsigned char>(character);
  const auto at = [&](std::size_t i) { return static_cast<unsigned char>(item[i]); };
  if (item[0] != '[') {
    return item[0] == '%' ? is_in_class(c, at(1)) : item[0] == '.' || item[0] == character;
  }
  const bool is_inverted = item[1] == '^';
  for (std::size_t i = is_inverted ? 2 : 1; i + 1 < item.size(); ++i) {
    const bool is_range = item[i] != '%' && item[i + 1] == '-' && i + 3 < item.size();
    if (item[i] == '%' ? is_in_class(c, at(++i))
        : is_range     ? at(i) <= c && c <= at(i + 2)
                       : at(i) == c) {
      return !is_inverted;
    }
    i += is_range ? 2 : 0;
  }
  return is_inverted;
}

// The item that `pattern` starts with. It is empty if the pattern ends inside it.
std::string_view first_item(std::string_view pattern) {
  std::size_t last = pattern[0] == '%' ? 1 : 0;
  if (pattern[0] == '[') {
    last = pattern.starts_with("[^") ? 2 : 1;
    do {  // A bracket that comes first is a member of the set.
      last += pattern.substr(std::min(last, pattern.size())).starts_with('%') ? 2U : 1U;
    } while (last < pattern.size() && pattern[last] != ']');
  }
  return last < pattern.size() ? pattern.substr(0, last + 1) : std::string_view();
}

class Rehearsal {
 public:
  Rehearsal(Sandbox& sandbox, std::string_view subject) : sandbox_(sandbox), subject_(subject) {}

  /// Searches as Lua does from `at`, for up to `count` matches.
  void search(std::string_view pattern, std::size_t at, lua_Integer count, bool can_anchor) {
    const bool is_anchored = can_anchor && pattern.starts_with('^');
    pattern.remove_prefix(is_anchored ? 1 : 0);
    for (std::size_t last_end = kNoMatch; count > 0 && at <= subject_.size();) {
      captures_.clear();
      const std::size_t end = match(at, pattern, 0);
      if (end == kBadPattern || is_anchored) {
        return;
      }
      const bool is_new = end != kNoMatch && end != last_end;
      count -= is_new ? 1 : 0;
      at = is_new ? last_end = end : at + 1;
    }
  }

  void search_plainly(std::string_view text, std::size_t at) {
    for (; at + text.size() <= subject_.size() && !has_at(at, text); ++at) {
    }
  }

 private:
  struct Capture {
    std::size_t start;
    std::size_t end;  // kNoMatch while it is open, and kBadPattern for a position.
  };

  void count_steps(std::size_t steps) {
    constexpr std::size_t kStepsPerCheck = 1U << 14U;
    steps_ += steps;
    if (steps_ > kStepsPerCheck) {
      steps_ = 0;
      sandbox_.check();
    }
  }

  bool has_at(std::size_t at, std::string_view text) {
    count_steps(1 + text.size() / 16);
    return subject_.substr(at).starts_with(text);
  }

  bool takes(std::size_t at, std::string_view item) {
    count_steps(item.size());
    return at < subject_.size() && is_in_item(subject_[at], item);
  }

  std::size_t match_bracket(std::size_t at, std::string_view pattern, int depth) {
    constexpr std::size_t kMostCaptures = 32;
    const std::vector<Capture> before = captures_;
    const bool is_position = pattern.starts_with("()");
    const auto open =
        std::ranges::find(captures_.rbegin(), captures_.rend(), kNoMatch, &Capture::end);
    if (pattern[0] == '(' ? captures_.size() == kMostCaptures : open == captures_.rend()) {
      return kBadPattern;
    }
    if (pattern[0] == '(') {
      captures_.push_back({at, is_position ? kBadPattern : kNoMatch});
    } else {
      open->end = at;
    }
    const std::size_t end = match(at, pattern.substr(is_position ? 2 : 1), depth + 1);
    captures_ = before;
    return end;
  }

  std::size_t after_balanced(std::size_t at, char open, char close) {
    if (at >= subject_.size() || subject_[at] != open) {
      return kNoMatch;
    }
    for (std::size_t level = 1; ++at < subject_.size(); count_steps(1)) {
      if (subject_[at] == close && --level == 0) {
        return at + 1;
      }
      level += subject_[at] != close && subject_[at] == open ? 1U : 0U;
    }
    return kNoMatch;
  }

  // Takes %b, %f or a reference to a capture off `pattern`.
  std::size_t after_special(std::size_t at, std::string_view& pattern) {
    const char letter = pattern[1];
    const std::string_view rest = pattern.substr(2);
    if (letter == 'b') {
      pattern = rest.substr(std::min<std::size_t>(2, rest.size()));
      return rest.size() < 2 ? kBadPattern : after_balanced(at, rest[0], rest[1]);
    }
    if (letter == 'f') {
      const std::string_view set = rest.starts_with('[') ? first_item(rest) : "";
      pattern = rest.substr(set.size());
      const auto holds = [&](std::size_t i) {
        return is_in_item(i < subject_.size() ? subject_[i] : '\0', set);
      };
      count_steps(set.size());
      return set.empty() ? kBadPattern : !holds(at - 1) && holds(at) ? at : kNoMatch;
    }
    pattern = rest;
    const auto index = static_cast<std::size_t>(letter - '1');
    if (index >= captures_.size() || captures_[index].end == kNoMatch) {
      return kBadPattern;
    }
    const auto [start, end] = captures_[index];
    return end != kBadPattern && has_at(at, subject_.substr(start, end - start)) ? at + end - start
                                                                                 : kNoMatch;
  }

  std::size_t match_repeat(std::size_t at, std::string_view item, char kind, std::string_view rest,
                           int depth) {
    const std::size_t least = at + (kind == '+' ? 1 : 0);
    while (kind != '-' && takes(at, item)) {
      ++at;
    }
    for (;; at = kind == '-' ? at + 1 : at - 1) {
      const std::size_t end = match(at, rest, depth + 1);
      if (end != kNoMatch || (kind == '-' ? !takes(at, item) : at == least)) {
        return end;
      }
    }
  }

  // Where a match of `pattern` from `at` ends.
  std::size_t match(std::size_t at, std::string_view pattern, int depth) {
    constexpr int kDeepest = 200;  // As in Lua.
    count_steps(1);
    if (depth > kDeepest) {
      return kBadPattern;
    }
    while (!pattern.empty() && at < kBadPattern) {
      if (pattern[0] == '(' || pattern[0] == ')') {
        return match_bracket(at, pattern, depth);
      }
      if (pattern == "$") {
        return at == subject_.size() ? at : kNoMatch;
      }
      if (pattern[0] == '%' && pattern.substr(1, 1).find_first_of("bf0123456789") == 0) {
        at = after_special(at, pattern);
        continue;
      }
      const std::string_view item = first_item(pattern);
      if (item.empty()) {
        return kBadPattern;
      }
      pattern.remove_prefix(item.size());
      const char kind = pattern.substr(0, 1).find_first_of("*+-?") == 0 ? pattern[0] : '1';
      pattern.remove_prefix(kind == '1' ? 0 : 1);
      if (!takes(at, item)) {
        at = kind == '1' || kind == '+' ? kNoMatch : at;
      } else if (kind == '1') {
        ++at;
      } else if (kind != '?') {
        return match_repeat(at, item, kind, pattern, depth);
      } else if (const std::size_t end = match(at + 1, pattern, depth + 1); end != kNoMatch) {
        return end;
      }
    }
    return at;
  }

  Sandbox& sandbox_;
  std::string_view subject_;
  std::vector<Capture> captures_;
  std::size_t steps_ = 0;
};

enum class Search : std::uint8_t { Find, Match, Each, Replace };

template <Search kSearch>
int match_text(lua_State* state) {
  constexpr double kQuickSteps = 3e8;
  const std::string_view subject = text_at(state, 1);
  const std::string_view pattern = text_at(state, 2);
  if (worst_match_steps(subject.size(), pattern) > kQuickSteps) {
    const auto size = static_cast<lua_Integer>(subject.size());
    const lua_Integer first = kSearch == Search::Replace ? 1 : luaL_optinteger(state, 3, 1);
    const auto at = static_cast<std::size_t>(first > 0                     ? first - 1
                                             : first == 0 || first < -size ? 0
                                                                           : size + first);
    Rehearsal rehearsal(Sandbox::of(state), subject);
    if (kSearch == Search::Find &&
        (lua_toboolean(state, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == kNoMatch)) {
      rehearsal.search_plainly(pattern, at);
    } else {
      rehearsal.search(pattern, at,
                       kSearch == Search::Replace ? luaL_optinteger(state, 4, LUA_MAXINTEGER)
                       : kSearch == Search::Each  ? LUA_MAXINTEGER
                                                  : 1,
                       kSearch != Search::Each);
    }
  }
  const int results = call_original(state);
  Sandbox::of(state).check();
  return results;
}

}  // namespace

void limit_patterns(lua_State* state) {
  replace_functions(state, {{"find", match_text<Search::Find>},
                            {"match", match_text<Search::Match>},
                            {"gmatch", match_text<Search::Each>},
                            {"gsub", match_text<Search::Replace>}});
}

}  // namespace save::lua

#include "syntax/json_reader.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/path.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"

namespace save {
namespace {

constexpr std::array<bool, 256> kEndsPlainRun = [] {
  std::array<bool, 256> table{};
  std::fill_n(table.begin(), 0x20, true);
  table['"'] = table['\\'] = true;
  return table;
}();

// Each step returns false after noting in `problem_` what was expected at `at_`.
class JsonReader {
 public:
  JsonReader(Bytes text, std::size_t max_nesting)
      : max_nesting_(max_nesting),
        begin_(text.view().data()),
        at_(without_bom(text.view()).data()),
        end_(begin_ + text.size()) {
    // A guess that spares a payload most of its regrowth. Pages that stay unused cost nothing.
    constexpr std::size_t kMostReserved = std::size_t{1} << 20U;
    tree_.nodes.reserve(std::min(text.size() / 12 + 1, kMostReserved));
    tree_.text = std::move(text);
  }

  Result<Tree> read(const SectionFinder& find_section, const Locator& locate) {
    do {
      if (!read_value() || (!just_opened_ && !leave_value())) {
        return failure(find_section, locate);
      }
    } while (!open_.empty());
    skip_space();
    if (at_ != end_) {
      expected("nothing more after the complete value");
      return failure(find_section, locate);
    }
    return std::move(tree_);
  }

 private:
  char peek() const { return at_ < end_ ? *at_ : '\0'; }
  std::uint32_t offset() const { return static_cast<std::uint32_t>(at_ - begin_); }
  NodeId next_id() const { return static_cast<NodeId>(tree_.nodes.size()); }
  std::string_view rest() const { return {at_, end_}; }

  bool take(char c) {
    const bool there = peek() == c;
    at_ += there ? 1 : 0;
    return there;
  }

  void skip_space() {
    while (is_space(peek())) {
      ++at_;
    }
  }

  bool expected(std::string_view what) {
    problem_ = what;
    return false;
  }

  // Reads a scalar or an empty container whole, or opens a container and reads up to its first
  // value.
  bool read_value() {
    skip_space();
    just_opened_ = false;
    next_.begin = offset();
    next_.escaped = false;
    switch (peek()) {
      case '{': return open(Kind::Object, '}');
      case '[': return open(Kind::Array, ']');
      case '"': return read_string(next_.escaped) && add(Kind::String);
      case 't': return read_word("true") && add(Kind::Bool);
      case 'f': return read_word("false") && add(Kind::Bool);
      case 'n': return read_word("null") && add(Kind::Null);
      case 'N': return read_word("NaN") && add(Kind::Number);
      default: return read_number() && add(Kind::Number);
    }
  }

  bool add(Kind kind) {
    next_.kind = kind;
    next_.end = offset();
    next_.next = next_id() + 1;
    tree_.nodes.push_back(next_);
    next_ = {};
    return true;
  }

  bool open(Kind kind, char closer) {
    if (open_.size() == max_nesting_) {
      too_deep_ = true;
      return false;
    }
    open_.push_back(next_id());
    add(kind);
    ++at_;
    skip_space();
    if (take(closer)) {
      close();
      return true;
    }
    just_opened_ = true;
    return kind == Kind::Array || read_name();
  }

  void close() {
    Node& node = tree_.nodes[open_.back()];
    node.end = offset();
    node.next = next_id();
    open_.pop_back();
  }

  // Closes the containers that end here, and reads up to the next value.
  bool leave_value() {
    while (!open_.empty()) {
      const bool object = tree_.nodes[open_.back()].kind == Kind::Object;
      skip_space();
      if (take(',')) {
        return !object || read_name();
      }
      if (!take(object ? '}' : ']')) {
        return expected(object ? "',' or '}'" : "',' or ']'");
      }
      close();
    }
    return true;
  }

  bool read_name() {
    skip_space();
    const char* name = at_;
    if (peek() != '"') {
      return expected("a member's name in double quotes");
    }
    if (!read_string(next_.name_escaped)) {
      return false;
    }
    next_.name_begin = static_cast<std::uint32_t>(name - begin_);
    next_.name_end = offset();
    if (next_.name_escaped) {
      tree_.unescaped_names.emplace(next_id(), unescape({name + 1, at_ - 1}));
    }
    skip_space();
    return take(':') || expected("':'");
  }

  bool read_string(bool& escaped) {
    const char* at = at_ + 1;  // A local, which the compiler can keep in a register.
    for (;;) {
      while (at < end_ && !kEndsPlainRun[static_cast<unsigned char>(*at)]) {
        ++at;
      }
      if (end_ - at >= 2 && at[0] == '\\' && at[1] == '"') {
        escaped = true;
        at += 2;
        continue;
      }
      at_ = at;
      if (take('"')) {
        return true;
      }
      if (!take('\\')) {
        return expected("a closing quote");
      }
      escaped = true;
      if (!read_escape()) {
        return false;
      }
      at = at_;
    }
  }

  bool read_escape() {
    if (!take('u')) {
      return take('\\') || take('/') || take('n') || take('r') || take('t') || take('b') ||
             take('f') || expected(R"(one of " \ / b f n r t u after a backslash)");
    }
    for (int i = 0; i < 4; ++i, ++at_) {
      if (!parse_integer<unsigned>(rest().substr(0, 1), 16)) {
        return expected("four hex digits after \\u");
      }
    }
    return true;
  }

  bool read_word(std::string_view word) {
    if (rest().starts_with(word)) {
      at_ += word.size();
      return true;
    }
    if (word.starts_with(rest())) {
      at_ = end_;
    }
    return expected("a value");
  }

  bool read_digits() {
    const char* first = at_;
    while (is_digit(peek())) {
      ++at_;
    }
    return at_ != first || expected("a digit");
  }

  bool read_number() {
    const bool negative = take('-');
    if (peek() == 'I') {
      return read_word("Infinity");
    }
    if (!negative && !is_digit(peek())) {
      return expected("a value");
    }
    if ((!take('0') && !read_digits()) || (take('.') && !read_digits())) {
      return false;
    }
    if (!take('e') && !take('E')) {
      return true;
    }
    if (!take('+')) {
      take('-');
    }
    return read_digits();
  }

  std::string found() const {
    if (static_cast<unsigned char>(peek()) < 0x20) {
      return peek() == '\n' || peek() == '\r' ? "the end of the line"
                                              : fmt::format("the byte 0x{:02x}", int{peek()});
    }
    const std::string_view token = rest().substr(0, rest().find_first_of(" \t\r\n,:]}\"", 1));
    return '\'' + shortened(token, 16) + '\'';
  }

  // The path to where reading stopped. `open` must have been closed there.
  Path path_to_failure(std::span<const Value> open) const {
    Path path;
    for (std::size_t i = 1; i < open.size(); ++i) {
      path.push_back(open[i - 1].is(Kind::Object) ? Segment::member(open[i].name())
                                                  : Segment::item(open[i - 1].size() - 1));
    }
    if (next_.name_end != 0) {
      path.push_back(
          Segment::member(unescape({begin_ + next_.name_begin + 1, begin_ + next_.name_end - 1})));
    }
    return path;
  }

  Error failure(const SectionFinder& find_section, const Locator& locate) {
    std::vector<Value> open(open_.size());
    while (!open_.empty()) {
      open[open_.size() - 1] = Value(&tree_, open_.back());
      close();
    }
    Error error{too_deep_ ? ErrorCode::Limit : ErrorCode::Damaged};
    error.position = locate ? locate(offset()) : position_in(tree_.text.view(), offset());
    error.section = find_section ? find_section(open) : "";
    std::string place = to_string(*error.position);
    if (!error.section.empty()) {
      place += ", in section " + error.section;
    } else if (const Path path = path_to_failure(open); !path.empty() && !too_deep_) {
      place += ", in " + shortened(format_path(path), 100);
    }
    if (too_deep_) {
      error.message = fmt::format("nested deeper than the limit of {} levels", kMaxNesting);
    } else if (at_ == end_) {
      error.message = fmt::format("cut short: the text ends after {}, where {} should follow",
                                  counted(error.position->offset, "byte"), problem_);
    } else {
      error.message = fmt::format("expected {}, found {}", problem_, found());
    }
    return within(place, std::move(error));
  }

  std::size_t max_nesting_;
  const char* begin_;
  const char* at_;
  const char* end_;
  Tree tree_;
  std::vector<NodeId> open_;
  Node next_{};  // The value being read, which already has its name.
  bool just_opened_ = false;
  bool too_deep_ = false;
  std::string_view problem_;
};

}  // namespace

Result<Tree> read_json(Bytes text, const SectionFinder& find_section, std::size_t max_nesting,
                       const Locator& locate) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) {
    return fail(ErrorCode::Limit, "larger than 4 GiB, the most that can be parsed");
  }
  if (trimmed(without_bom(text.view())).empty()) {
    Error error = fail(ErrorCode::Damaged, "line 1, column 1: empty ({})",
                       text.empty() ? "0 bytes" : "nothing but white space");
    error.position = Position{};
    return error;
  }
  return JsonReader(std::move(text), max_nesting).read(find_section, locate);
}

}  // namespace save

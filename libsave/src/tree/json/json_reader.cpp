#include "tree/json/json_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "os/memory.hpp"
#include "tree/json/json_stop.hpp"

namespace save {
namespace {

// Eight bytes as one number, in which the first is the lowest.
using Word = std::uint64_t;
constexpr Word kEachByte = 0x0101010101010101;
constexpr bool kIsLittleEndian = std::endian::native == std::endian::little;
constexpr std::ptrdiff_t kWordSize = sizeof(Word);

Word word_at(const char* at) {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

constexpr std::ptrdiff_t kStride = 2 * kWordSize;

// How many bytes of the stride at `at` come before a quote, a backslash or a control character. It
// uses the compiler's portable vector extension where that is available.
std::ptrdiff_t plain_bytes_at(const char* at) {
#ifdef __GNUC__
  using Stride [[gnu::vector_size(kStride)]] = unsigned char;
  Stride bytes{};
  std::memcpy(&bytes, at, sizeof bytes);
  const auto ends =
      std::bit_cast<std::array<Word, 2>>((bytes == '"') | (bytes == '\\') | (bytes < ' '));
  return ends[0] != 0   ? std::countr_zero(ends[0]) / 8
         : ends[1] != 0 ? 8 + std::countr_zero(ends[1]) / 8
                        : kStride;
#else
  return std::find_if(at, at + kStride,
                      [](unsigned char c) { return c == '"' || c == '\\' || c < ' '; }) -
         at;
#endif
}

// A list of more numbers than this gets its nodes only on demand; see Node::kUnread.
constexpr NodeId kLongList = 512;

// Makes room for `more` nodes, and for as many as the text so far suggests. Untouched pages use no
// memory, so the gaps (see leave_gap()) are not copied, and huge pages are not requested if the
// gaps are most of the array.
[[gnu::noinline, gnu::cold]] void make_room(Tree& tree, std::size_t offset, std::size_t more) {
  constexpr std::size_t kFirstGuess = 64;
  const std::size_t count = tree.nodes.size() + more;
  const std::size_t likely = count * tree.text.size() / (offset + 1) * 9 / 8;
  std::vector<Node, Uninitialized<Node>> larger;
  larger.reserve(count == 0 ? std::min(tree.text.size() / 2 + 1, kFirstGuess)
                            : std::clamp(likely, count * 3 / 2 + 1, count * 128));
  larger.resize(tree.nodes.size());
  std::vector<std::pair<std::size_t, std::size_t>> written{{0, tree.nodes.size()}};
  std::size_t unwritten = more;
  if (tree.deferred) {
    for (const auto& [from, to] : tree.deferred->gaps) {
      written.back().second = from;
      written.emplace_back(to, tree.nodes.size());
      unwritten += to - from;
    }
  }
  if (unwritten < count / 2) {
    os::expect_to_fill(larger.data(), larger.capacity() * sizeof(Node));
  }
  for (const auto& [from, to] : written) {
    std::copy(tree.nodes.data() + from, tree.nodes.data() + to, larger.data() + from);
  }
  tree.nodes = std::move(larger);
}

[[gnu::noinline]] bool ends_with_numbers(const Tree& tree) {
  return std::all_of(tree.nodes.end() - kLongList, tree.nodes.end(),
                     [](const Node& node) { return node.kind == Kind::Number; });
}

[[gnu::noinline, gnu::cold]] void keep_name(Tree& tree, NodeId id, std::string_view body) {
  tree.unescaped_names.emplace(id, unescape(body));
}

// Each step returns false after noting in `problem_` what was expected at `at_`.
class JsonReader {
 public:
  JsonReader(Tree& tree, std::vector<NodeId>& open, std::size_t max_nesting, std::size_t from)
      : begin_(tree.text.view().data()),
        at_(begin_ + from),
        end_(begin_ + tree.text.size()),
        max_nesting_(max_nesting),
        tree_(tree),
        open_(open),
        next_id_(static_cast<NodeId>(tree.nodes.size())) {}

  std::optional<JsonStop> read(bool is_whole_text) {
    bool is_valid = true;
    do {
      is_valid = read_value() && (just_opened_ || leave_value());
    } while (is_valid && !open_.empty());
    if (is_valid && is_whole_text) {
      skip_space();
      is_valid = at_ == end_ || expected("nothing more after the complete value");
    }
    return is_valid ? std::nullopt
                    : std::optional(JsonStop{offset(), name_begin_, name_end_, problem_});
  }

 private:
  char peek() const {
    if (at_ >= end_) [[unlikely]] {
      return '\0';
    }
    return *at_;
  }
  std::uint32_t offset() const { return static_cast<std::uint32_t>(at_ - begin_); }
  std::string_view rest() const { return {at_, end_}; }

  bool take(char c) {
    const bool there = peek() == c;
    at_ += there ? 1 : 0;
    return there;
  }

  void skip_space() {
    while (peek() <= ' ' && is_space(peek())) {
      ++at_;
    }
  }

  bool expected(const char* what) {
    problem_ = what;
    return false;
  }

  // Reads a scalar or an empty container whole, or opens a container and reads up to its first
  // value.
  bool read_value() {
    skip_space();
    just_opened_ = false;
    const std::uint32_t begin = offset();
    bool escaped = false;
    Kind kind = Kind::Number;
    bool is_valid = false;
    switch (const char first = peek()) {
      case '{':
      case '[': return open(first == '{');
      case '"':
        kind = Kind::String;
        is_valid = read_string(escaped);
        break;
      case 't':
      case 'f':
        kind = Kind::Bool;
        is_valid = read_word(first == 't' ? "true" : "false");
        break;
      case 'n':
        kind = Kind::Null;
        is_valid = read_word("null");
        break;
      case 'N': is_valid = read_word("NaN"); break;
      default: is_valid = read_number();
    }
    if (is_valid) {
      add(kind, begin, escaped);
    }
    return is_valid;
  }

  void add(Kind kind, std::uint32_t begin, bool escaped) {
    if (tree_.nodes.size() == tree_.nodes.capacity()) {
      make_room(tree_, offset(), 0);
    }
    const auto flags = static_cast<std::uint8_t>((escaped ? Node::kEscaped : 0) | name_flags_);
    tree_.nodes.emplace_back() = {begin, offset(), name_begin_, name_end_, ++next_id_,
                                  kind,  flags,    0,           0};
    name_begin_ = name_end_ = 0;
    name_flags_ = 0;
  }

  bool open(bool object) {
    if (open_.size() == tree_.total_nesting) {
      if (open_.size() == max_nesting_) {
        return expected(nullptr);
      }
      ++tree_.total_nesting;
    }
    open_.push_back(NodeId{next_id_});
    add(object ? Kind::Object : Kind::Array, offset(), false);
    in_object_ = object;
    ++at_;
    skip_space();
    if (take(object ? '}' : ']')) {
      close();
      return true;
    }
    just_opened_ = true;
    return !object || read_name();
  }

  void close() {
    Node& node = tree_.nodes[open_.back()];
    node.end = offset();
    node.next = next_id_;
    open_.pop_back();
    in_object_ = !open_.empty() && tree_.nodes[open_.back()].kind == Kind::Object;
  }

  // Closes the containers that end here, and reads up to the next value.
  bool leave_value() {
    while (!open_.empty()) {
      skip_space();
      if (take(',')) {
        if (in_object_) {
          return read_name();
        }
        if (next_id_ - open_.back() != kLongList + 1 || !skip_numbers()) [[likely]] {
          return true;
        }
      }
      if (!take(in_object_ ? '}' : ']')) {
        return expected(in_object_ ? "',' or '}'" : "',' or ']'");
      }
      close();
    }
    return true;
  }

  // If the open list holds numbers alone, goes to its closing bracket and leaves it unread.
  bool skip_numbers() {
    if (!ends_with_numbers(tree_)) {
      return false;
    }
    const auto [bracket, count] = numbers_ahead(*this);
    if (count == 0) {
      return false;
    }
    at_ = bracket;
    leave_gap(tree_, open_.back(), Node::kUnread, count, offset());
    next_id_ += count;
    return true;
  }

  // Where the open list ends and how many numbers are left in it, or a count of 0 if it holds
  // anything else. It works on a copy, so that this loop and the main one each have all the
  // registers.
  [[gnu::noinline, gnu::flatten]] static std::pair<const char*, NodeId> numbers_ahead(
      JsonReader reader) {
    NodeId count = 0;
    bool is_valid = true;
    for (NodeId next_run = 0; is_valid;) {
      if (count >= next_run) {
        constexpr NodeId kScalarNumbers = 64;
        const IntegerRun run = integer_run(reader.rest());
        reader.at_ += run.size;
        count += static_cast<NodeId>(run.count);
        next_run = count + kScalarNumbers;
      }
      reader.skip_space();
      is_valid = reader.peek() == 'N' ? reader.read_word("NaN") : reader.read_number();
      ++count;
      reader.skip_space();
      if (!reader.take(',')) {
        break;
      }
    }
    return {reader.at_, is_valid && reader.peek() == ']' ? count : 0};
  }

  bool read_name() {
    skip_space();
    const char* name = at_;
    if (peek() != '"') {
      return expected("a member's name in double quotes");
    }
    bool escaped = false;
    if (!read_string(escaped)) {
      return false;
    }
    name_begin_ = static_cast<std::uint32_t>(name - begin_);
    name_end_ = offset();
    if (escaped) {
      name_flags_ = Node::kNameEscaped;
      keep_name(tree_, next_id_, {name + 1, at_ - 1});
    }
    skip_space();
    return take(':') || expected("':'");
  }

  // Advances to a quote, a backslash or a control character. False if it gave up on a long run.
  bool skip_plain_text() {
    constexpr int kMostStrides = 4;
    for (int strides = 0; kIsLittleEndian && end_ - at_ >= kStride; at_ += kStride) {
      if (const std::ptrdiff_t plain = plain_bytes_at(at_); plain < kStride) {
        at_ += plain;
        return true;
      }
      if (++strides == kMostStrides) {
        return false;
      }
    }
    while (static_cast<unsigned char>(peek()) >= ' ' && peek() != '"' && peek() != '\\') {
      ++at_;
    }
    return true;
  }

  bool read_string(bool& escaped) {
    for (++at_;;) {
      if (skip_plain_text()) [[likely]] {
        if (take('"')) [[likely]] {
          return true;
        }
        if (!take('\\')) {
          return expected("a closing quote");
        }
        escaped = true;
        if (!take('"') && !read_escape()) {
          return false;
        }
      }
      const StringRun run = string_run(rest());
      at_ += run.size;
      escaped = escaped || run.size != run.text_size;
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
    for (; kIsLittleEndian && end_ - at_ >= kWordSize; at_ += sizeof(Word)) {
      // Digits become 0 to 9, the only bytes that stay below 16 with 6 added.
      const Word word = word_at(at_) ^ (kEachByte * '0');
      if (const Word others = (word | (word + kEachByte * 6)) & (kEachByte * 0xF0); others != 0) {
        at_ += std::countr_zero(others) / 8;
        return at_ != first || expected("a digit");
      }
    }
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

  const char* begin_;
  const char* at_;
  const char* end_;
  std::size_t max_nesting_;
  Tree& tree_;
  std::vector<NodeId>& open_;
  NodeId next_id_;
  // Of the value that is being read.
  std::uint32_t name_begin_ = 0;
  std::uint32_t name_end_ = 0;
  std::uint8_t name_flags_ = 0;
  bool in_object_ = false;
  bool just_opened_ = false;
  const char* problem_ = nullptr;
};

// The reader is inlined into this one function, so that the compiler can keep its members in
// registers. The [[likely]] and [[gnu::cold]] attributes have the same purpose.
[[gnu::flatten, gnu::noinline]] std::optional<JsonStop> scan(Tree& tree, std::vector<NodeId>& open,
                                                             std::size_t max_nesting,
                                                             std::size_t from, bool is_whole_text) {
  return JsonReader(tree, open, max_nesting, from).read(is_whole_text);
}

}  // namespace

void leave_gap(Tree& tree, NodeId container, std::uint8_t flag, NodeId count, std::size_t offset) {
  if (tree.nodes.size() + count > tree.nodes.capacity()) {
    make_room(tree, offset, count);
  }
  if (!tree.deferred) {
    tree.deferred = std::make_unique<Tree::Deferred>();
  }
  const auto first = static_cast<NodeId>(tree.nodes.size());
  tree.nodes.resize(first + count);
  tree.nodes[container].flags |= flag;
  tree.deferred->unread.insert(container);
  tree.deferred->gaps.emplace_back(first, first + count);
}

void add_node(Tree& tree, const Node& node) {
  if (tree.nodes.size() == tree.nodes.capacity()) {
    make_room(tree, node.begin, 0);
  }
  tree.nodes.push_back(node);
}

bool read_json_value(Tree& tree, std::size_t offset, std::size_t depth) {
  const std::size_t deepest = std::exchange(tree.total_nesting, 0);
  std::vector<NodeId> open;
  const bool is_valid = !scan(tree, open, kMaxNesting - depth, offset, false);
  tree.total_nesting = std::max(deepest, depth + tree.total_nesting);
  return is_valid;
}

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
  Tree tree{std::move(text)};
  std::vector<NodeId> open;
  const std::size_t start = tree.text.size() - without_bom(tree.text.view()).size();
  if (const std::optional<JsonStop> stop = scan(tree, open, max_nesting, start, true)) {
    return explain_stop(tree, open, *stop, find_section, locate);
  }
  return tree;
}

}  // namespace save

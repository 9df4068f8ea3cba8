// Builds a tree as TreeBuilder does, but can roll back. A property is read speculatively, and is
// kept as raw bytes if the read does not end where its tag says.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "formats/conventions/table.hpp"
#include "formats/syntax/gvas/layouts.hpp"
#include "os/memory.hpp"

namespace save::gvas {

/// Positions are pointers into the stored bytes.
class TrialBuilder {
 public:
  /// A name that waits for its value. `end` is 0 if there is none.
  struct Name {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t entry = 0;
    std::uint8_t flags = 0;
    Layout layout = Layout::None;
  };
  struct Mark {
    std::size_t text;
    std::size_t nodes;
    Name name;
  };

  explicit TrialBuilder(const Bytes& stored)
      : tree_{.text = {}, .stored = stored, .rules = &value_rules(), .conventions = conventions()},
        start_(stored.view().data()) {}

  static bool needs_no_escape(std::string_view text) {
    // Eight bytes at a time. A byte that is too small borrows, which sets its highest bit.
    constexpr std::uint64_t kEach = 0x0101010101010101;
    std::uint64_t found = 0;
    for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
      std::memcpy(&word, text.data(), sizeof word);
      found |= word | (word - kEach * 0x20) | ((word ^ kEach * 0x22) - kEach) |
               ((word ^ kEach * 0x5C) - kEach);
    }
    return (found & kEach * 0x80) == 0 && std::ranges::all_of(text, [](char c) {
             return static_cast<signed char>(c) >= ' ' && c != '"' && c != '\\';
           });
  }

  Mark mark() const { return {size_, tree_.nodes.size(), name_}; }
  void rewind(const Mark& to) {
    size_ = to.text;
    tree_.nodes.resize(to.nodes);
    tree_.spans.resize(to.nodes);
    name_ = to.name;
  }

  void name(std::string_view text, Layout layout, const char* entry) {
    if (needs_no_escape(text)) {
      plain_name(text, layout, entry);
      return;
    }
    const std::string escaped = escape(text);
    plain_name(escaped, layout, entry);
    if (escaped.size() != text.size()) {
      name_.flags = Node::kNameEscaped;
      tree_.unescaped_names.insert_or_assign(cut(tree_.nodes.size()), std::string(text));
    }
  }
  /// For a text that needs_no_escape().
  void plain_name(std::string_view text, Layout layout, const char* entry) {
    separate();
    const std::size_t begin = size_;
    append_quoted(text);
    name_ = {cut(begin), cut(size_), offset(entry), 0, layout};
    append(':');
  }

  /// `text` is unescaped for a string, and otherwise JSON.
  void single(Kind kind, std::string_view text, Layout layout, const char* begin, const char* end) {
    Node& node = add(kind, layout, begin, end);
    if (kind != Kind::String) {
      std::ranges::copy(text, extend(text.size()));
    } else if (needs_no_escape(text)) {
      append_quoted(text);
    } else {
      const std::string escaped = escape(text);
      append_quoted(escaped);
      node.flags |= escaped.size() != text.size() ? Node::kEscaped : std::uint8_t{0};
    }
    node.end = cut(size_);
  }

  NodeId open(Kind kind, Layout layout, const char* begin) {
    add(kind, layout, begin, begin);
    append(kind == Kind::Object ? '{' : '[');
    return cut(tree_.nodes.size() - 1);
  }
  void close(NodeId id, const char* end) {
    Node& node = tree_.nodes[id];
    append(node.kind == Kind::Object ? '}' : ']');
    node.end = cut(size_);
    node.next = cut(tree_.nodes.size());
    tree_.spans[id].end = offset(end);
  }

  Result<Tree> finish(std::size_t nesting) {
    if (std::max(size_, tree_.stored.size()) >= std::numeric_limits<std::uint32_t>::max()) {
      return fail(ErrorCode::Limit,
                  "its values take more than 4 GiB as JSON, the most that is read");
    }
    tree_.text = Bytes(json_, {json_.get(), size_});
    tree_.total_nesting = nesting;
    return std::move(tree_);
  }

 private:
  // finish() refuses a text whose offsets were cut off here.
  static std::uint32_t cut(std::size_t size) { return static_cast<std::uint32_t>(size); }
  std::uint32_t offset(const char* at) const { return static_cast<std::uint32_t>(at - start_); }

  // Capacity grows in a few large steps, since unused pages cost nothing and a late copy would
  // raise peak memory. The first step is small, so that a save which fails early reserves little.
  static std::size_t next_capacity(std::size_t now, std::size_t ample) {
    constexpr std::size_t kFirst = 16384;
    return std::max(2 * now + 1, std::min(ample, now == 0 ? kFirst : now * kFirst));
  }

  [[gnu::noinline]] void make_room_for_text(std::size_t more) {
    capacity_ = std::max(next_capacity(capacity_, tree_.stored.size()), (size_ + more) / 2 * 3 + 2);
    std::shared_ptr<char> larger = os::new_buffer(capacity_);
    std::copy_n(json_.get(), size_, larger.get());
    json_ = std::move(larger);
  }

  [[gnu::noinline]] void make_room_for_nodes() {
    constexpr std::size_t kSmallValue = 16;
    const std::size_t count = next_capacity(tree_.nodes.size(), tree_.stored.size() / kSmallValue);
    tree_.nodes.reserve(count);
    tree_.spans.reserve(count);
    os::expect_to_fill(tree_.nodes.data(), count * sizeof(Node));
    os::expect_to_fill(tree_.spans.data(), count * sizeof(StoredSpan));
  }

  // Lengthens the text, and returns the part that the caller must fill.
  char* extend(std::size_t more) {
    if (more > capacity_ - size_) {
      make_room_for_text(more);
    }
    size_ += more;
    return json_.get() + size_ - more;
  }
  void append(char c) { *extend(1) = c; }
  void append_quoted(std::string_view text) {
    char* const at = extend(text.size() + 2);
    *at = '"';
    *std::ranges::copy(text, at + 1).out = '"';
  }

  void separate() {
    if (size_ > 0 && json_.get()[size_ - 1] != '{' && json_.get()[size_ - 1] != '[') {
      append(',');
    }
  }

  [[gnu::always_inline]] Node& add(Kind kind, Layout layout, const char* begin, const char* end) {
    if (name_.end == 0) {
      separate();
      name_.entry = offset(begin);
    }
    if (tree_.nodes.size() == tree_.nodes.capacity()) {
      make_room_for_nodes();
    }
    // Field by field, as a copy of a struct that was just put together stalls the processor.
    StoredSpan& span = tree_.spans.emplace_back();
    span.entry = name_.entry;
    span.begin = offset(begin);
    span.end = offset(end);
    Node& node = tree_.nodes.emplace_back();
    node.begin = node.end = cut(size_);
    node.name_begin = name_.begin;
    node.name_end = name_.end;
    node.next = cut(tree_.nodes.size());
    node.kind = kind;
    node.flags = name_.flags;
    node.type = static_cast<std::uint8_t>(layout);
    node.name_type = static_cast<std::uint8_t>(name_.layout);
    name_ = {};
    return node;
  }

  Tree tree_;
  const char* start_;
  std::shared_ptr<char> json_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  Name name_;
};

}  // namespace save::gvas

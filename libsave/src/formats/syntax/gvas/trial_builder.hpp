// Builds a tree as TreeBuilder does, but can take back what it has added. A property is read on
// trial, and becomes bytes if that reading does not end where its tag says.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "formats/conventions/table.hpp"
#include "formats/syntax/gvas/layouts.hpp"

namespace save::gvas {

/// Positions are pointers into the stored bytes.
class TrialBuilder {
 public:
  struct Mark {
    std::size_t text;
    std::size_t nodes;
    Node next;
    const char* entry;
  };

  explicit TrialBuilder(const Bytes& stored)
      : tree_{.text = {}, .stored = stored, .rules = &value_rules(), .conventions = conventions()},
        start_(stored.view().data()) {
    constexpr std::size_t kUsualProperty = 32;
    json_.reserve(stored.size() / 2);
    tree_.nodes.reserve(stored.size() / kUsualProperty);
    tree_.spans.reserve(stored.size() / kUsualProperty);
  }

  Mark mark() const { return {json_.size(), tree_.nodes.size(), next_, entry_}; }
  void rewind(const Mark& to) {
    json_.resize(to.text);
    tree_.nodes.resize(to.nodes);
    tree_.spans.resize(to.nodes);
    next_ = to.next;
    entry_ = to.entry;
  }

  void name(std::string_view text, Layout layout, const char* entry) {
    separate();
    next_.name_begin = cut(json_.size());
    if (append_quoted(text)) {
      next_.flags = Node::kNameEscaped;
      tree_.unescaped_names.insert_or_assign(cut(tree_.nodes.size()), std::string(text));
    }
    next_.name_end = cut(json_.size());
    next_.name_type = static_cast<std::uint8_t>(layout);
    entry_ = entry;
    json_ += ':';
  }

  /// `text` is unescaped for a string, and otherwise JSON.
  void single(Kind kind, std::string_view text, Layout layout, const char* begin, const char* end) {
    Node& node = add(kind, layout, begin, end);
    if (kind != Kind::String) {
      json_ += text;
    } else if (append_quoted(text)) {
      node.flags |= Node::kEscaped;
    }
    node.end = cut(json_.size());
  }

  NodeId open(Kind kind, Layout layout, const char* begin) {
    add(kind, layout, begin, begin);
    json_ += kind == Kind::Object ? '{' : '[';
    return cut(tree_.nodes.size() - 1);
  }
  void close(NodeId id, const char* end) {
    Node& node = tree_.nodes[id];
    json_ += node.kind == Kind::Object ? '}' : ']';
    node.end = cut(json_.size());
    node.next = cut(tree_.nodes.size());
    tree_.spans[id].end = offset(end);
  }

  Result<Tree> finish(std::size_t nesting) {
    if (std::max(json_.size(), tree_.stored.size()) >= std::numeric_limits<std::uint32_t>::max()) {
      return fail(ErrorCode::Limit,
                  "its values take more than 4 GiB as JSON, the most that is read");
    }
    tree_.text = std::move(json_);
    tree_.total_nesting = nesting;
    return std::move(tree_);
  }

 private:
  // finish() refuses a text whose offsets were cut off here.
  static std::uint32_t cut(std::size_t size) { return static_cast<std::uint32_t>(size); }
  std::uint32_t offset(const char* at) const { return static_cast<std::uint32_t>(at - start_); }

  void separate() {
    if (!json_.empty() && json_.back() != '{' && json_.back() != '[') {
      json_ += ',';
    }
  }

  // Returns whether it needed an escape.
  bool append_quoted(std::string_view text) {
    bool is_plain = true;
    for (const char c : text) {
      is_plain &= static_cast<signed char>(c) >= ' ' && c != '"' && c != '\\';
    }
    const std::size_t before = json_.size();
    json_ += '"';
    if (is_plain) {
      json_ += text;
    } else {
      json_ += escape(text);
    }
    json_ += '"';
    return json_.size() != before + text.size() + 2;
  }

  Node& add(Kind kind, Layout layout, const char* begin, const char* end) {
    Node node = std::exchange(next_, {});
    if (node.name_end == 0) {
      separate();
      entry_ = begin;
    }
    node.begin = cut(json_.size());
    node.next = cut(tree_.nodes.size() + 1);
    node.kind = kind;
    node.type = static_cast<std::uint8_t>(layout);
    tree_.spans.push_back({offset(entry_), offset(begin), offset(end)});
    return tree_.nodes.emplace_back(node);
  }

  Tree tree_;
  const char* start_;
  std::string json_;
  Node next_{};  // Holds the name until its value comes.
  const char* entry_ = nullptr;
};

}  // namespace save::gvas

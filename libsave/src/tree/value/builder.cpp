#include "tree/value/builder.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"

namespace save {
namespace {

// finish() refuses a text whose offsets were cut off here.
std::uint32_t to_offset(std::size_t size) {
  return static_cast<std::uint32_t>(size);
}

}  // namespace

TreeBuilder::TreeBuilder(const ValueRules& rules, Conventions conventions, Bytes stored)
    : tree_{.text = {}, .stored = std::move(stored), .rules = &rules, .conventions = conventions} {}

void TreeBuilder::separate() {
  if (!open_.empty() && tree_.nodes.size() > open_.back() + std::size_t{1}) {
    json_ += ',';
  }
}

void TreeBuilder::name(std::string_view text, Origin origin) {
  separate();
  next_.name_begin = to_offset(json_.size());
  json_ += quote(text);
  next_.name_end = to_offset(json_.size());
  json_ += ':';
  next_.name_type = origin.type;
  entry_ = origin.begin;
  if (next_.name_end - next_.name_begin != text.size() + 2) {
    next_.flags = Node::kNameEscaped;
    tree_.unescaped_names.emplace(to_offset(tree_.nodes.size()), text);
  }
}

void TreeBuilder::add(Kind kind, std::string_view json, Origin origin) {
  Node node = std::exchange(next_, {});
  if (node.name_end == 0) {
    separate();
    entry_ = origin.begin;
  }
  node.begin = to_offset(json_.size());
  json_ += json;
  node.end = to_offset(json_.size());
  node.next = to_offset(tree_.nodes.size() + 1);
  node.kind = kind;
  node.type = origin.type;
  if (kind == Kind::String && json.find('\\') != std::string_view::npos) {
    node.flags |= Node::kEscaped;
  }
  tree_.nodes.push_back(node);
  if (!tree_.stored.empty()) {
    tree_.spans.push_back({to_offset(entry_), to_offset(origin.begin), to_offset(origin.end)});
  }
}

void TreeBuilder::scalar(std::string_view json, Origin origin) {
  const char first = json.front();
  add(first == '"'                   ? Kind::String
      : first == 'n'                 ? Kind::Null
      : first == 't' || first == 'f' ? Kind::Bool
                                     : Kind::Number,
      json, origin);
}

void TreeBuilder::text(std::string_view text, Origin origin) {
  add(Kind::String, quote(text), origin);
}

void TreeBuilder::bytes(std::string_view bytes, Origin origin) {
  add(Kind::String, '"' + to_hex(bytes) + '"', origin);
}

void TreeBuilder::open(Kind kind, Origin origin) {
  add(kind, kind == Kind::Object ? "{" : "[", origin);
  open_.push_back(to_offset(tree_.nodes.size() - 1));
  tree_.total_nesting = std::max(tree_.total_nesting, open_.size());
}

void TreeBuilder::close(std::size_t end) {
  Node& node = tree_.nodes[open_.back()];
  json_ += node.kind == Kind::Object ? '}' : ']';
  node.end = to_offset(json_.size());
  node.next = to_offset(tree_.nodes.size());
  if (!tree_.spans.empty()) {
    tree_.spans[open_.back()].end = to_offset(end);
  }
  open_.pop_back();
}

void TreeBuilder::copy(Value value) {
  if (!value.is_container()) {
    const bool needs_quotes = value.has(Node::kInPlace);
    scalar(needs_quotes ? '"' + std::string(value.body()) + '"' : std::string(value.span()));
    return;
  }
  open(value.kind());
  for (const Value child : value) {
    if (value.is(Kind::Object)) {
      name(child.name());
    }
    copy(child);
  }
  close();
}

Result<Tree> TreeBuilder::finish() {
  if (std::max(json_.size(), tree_.stored.size()) >= std::numeric_limits<std::uint32_t>::max()) {
    return fail(ErrorCode::Limit, "its values take more than 4 GiB as JSON, the most that is read");
  }
  tree_.text = std::move(json_);
  return std::move(tree_);
}

}  // namespace save

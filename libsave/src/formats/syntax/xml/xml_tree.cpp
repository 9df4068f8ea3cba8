#include "formats/syntax/xml/xml_tree.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/escape.hpp"
#include "formats/conventions/table.hpp"
#include "formats/syntax/xml/xml_groups.hpp"
#include "formats/syntax/xml/xml_loans.hpp"
#include "formats/syntax/xml/xml_scanner.hpp"

namespace save {
namespace {

constexpr ValueRules kXmlRules{.steps_get_stored_text = true,
                               .is_untyped = true,
                               .role_of =
                                   [](std::string_view name) {
                                     return name.starts_with('@')    ? Role::Attribute
                                            : !name.starts_with('#') ? Role::Element
                                            : name == "#order"       ? Role::Order
                                                                     : Role::Text;
                                   },
                               .text_member = "#text"};

// In Tree::decoded, each value follows the span of the source that it was decoded from.
using SourceSpan = std::array<std::uint32_t, 2>;

bool spells_json_number(std::string_view text) {
  const auto take = [&](char c) {
    const bool there = text.starts_with(c);
    text.remove_prefix(there ? 1 : 0);
    return there;
  };
  const auto take_digits = [&] {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
    text.remove_prefix(count);
    return count > 0;
  };
  take('-');
  if ((!take('0') && !take_digits()) || (take('.') && !take_digits())) {
    return false;
  }
  if (!take('e') && !take('E')) {
    return text.empty();
  }
  if (!take('+')) {
    take('-');
  }
  return take_digits() && text.empty();
}

Kind kind_of_text(std::string_view text) {
  switch (text.empty() ? ' ' : text[0]) {
    case 't':
    case 'f': return text == "true" || text == "false" ? Kind::Bool : Kind::String;
    case 'N': return text == "NaN" ? Kind::Number : Kind::String;
    default: return spells_json_number(text) ? Kind::Number : Kind::String;
  }
}

struct NoHandler {
  void open(std::string_view /*name*/) {}
  void attribute(std::string_view /*name*/, const XmlRun& /*value*/) {}
  void gap(const XmlRun& /*run*/) {}
  void close(const XmlRun& /*run*/, std::size_t /*end*/) {}
};

// Adds each child as a member. When an element ends, those that share a name become a list.
class XmlTreeBuilder {
 public:
  XmlTreeBuilder(Tree& tree, const XmlOrderRules* order)
      : tree_(tree),
        source_(tree.text.view()),
        grouper_(tree, order),
        open_(1),
        has_order_rules_(order != nullptr) {}

  // An element gets an entry in `open_` only once it turns out to be more than a single value.
  void open(std::string_view name) {
    const std::uint32_t begin = offset(name.data()) - 1;
    const NodeId next = count() + 1;
    tree_.nodes.emplace_back() = {begin,
                                  0,
                                  begin,
                                  offset(name.data() + name.size()) + 1,
                                  next,
                                  Kind::Object,
                                  Node::kInPlace,
                                  static_cast<std::uint8_t>(XmlType::Element),
                                  0};
    open_.back().note_name(name);
    is_single_ = true;
  }

  void attribute(std::string_view name, const XmlRun& value) {
    Element& element = current();
    const auto [known, fresh] = attribute_names_.try_emplace(name);
    if (fresh) {
      known->second = add_name('@' + std::string(name));
    }
    add_member(known->second, XmlType::Attribute, value);
    element.content = count();
    if (name == "xml:space") {
      element.preserves = element.says_preserve = value.source == "preserve";
    }
  }

  // White space with a line break is only indentation. Without one it is text, but only if the
  // element has other text too, which is not known until the element ends.
  void gap(const XmlRun& run) {
    Element& element = current();
    element.has_children = true;
    const Blank blank = blankness(run);
    const bool is_text = blank == Blank::No || (blank != Blank::Empty && element.says_preserve);
    element.is_mixed = element.is_mixed || is_text;
    if (is_text || blank == Blank::InLine) {
      element.needs_grouping = true;
      add_member(text_name_, XmlType::Text, run);
    }
  }

  void close(const XmlRun& run, std::size_t end) {
    if (is_single_ && open_.size() > 1) {
      is_single_ = false;
      close_single(run, end);
    } else {
      close_object(run, end);
    }
  }

  // `elements` starts with a start tag that has a name of this size.
  void add_stand_in(std::string_view elements, std::size_t name_size) {
    open(elements.substr(1, name_size));
    is_single_ = false;
    tree_.nodes.back().end = offset(elements.data() + elements.size());
    tree_.nodes.back().flags |= Node::kBorrows;
  }

 private:
  struct Element {
    // `names` is a Bloom filter. If a name may have been seen before, the grouper checks it
    // exactly.
    void note_name(std::string_view name) {
      const auto byte = [&](std::size_t at) {
        return std::size_t{static_cast<unsigned char>(name[at])};
      };
      const std::size_t mixed =
          byte(0) | byte(name.size() / 2) << 8U | byte(name.size() - 1) << 16U | name.size() << 24U;
      const std::uint64_t hash = mixed * std::uint64_t{0x9E3779B97F4A7C15};
      const std::size_t first = (hash >> 55U) % names.size();
      const std::size_t second = (hash >> 46U) % names.size();
      needs_grouping = needs_grouping || (names[first] && names[second]);
      names[first] = names[second] = true;
    }

    NodeId node = 0;
    NodeId content = 0;  // Its first member that is not an attribute.
    std::size_t height = 0;
    bool preserves = false;  // By its own xml:space, or by an ancestor's.
    bool says_preserve = false;
    bool has_children = false;
    bool is_mixed = false;
    bool needs_grouping = false;
    std::bitset<512> names{};
  };
  enum class Blank : std::uint8_t { No, Empty, InLine, Layout };
  using Name = std::pair<std::uint32_t, std::uint32_t>;

  Element& current() {
    if (std::exchange(is_single_, false)) {
      open_.push_back(
          {.node = count() - 1, .content = count(), .preserves = open_.back().preserves});
    }
    return open_.back();
  }

  [[gnu::noinline]] void close_object(const XmlRun& run, std::size_t end) {
    const Element& element = current();
    const bool is_root = open_.size() == 2;
    std::size_t height = 1;
    if (element.has_children) {
      gap(run);
      height += element.height +
                (element.needs_grouping || has_order_rules_ ? group_children(is_root) : 0);
    } else if (is_leaf_text(run)) {
      add_member(text_name_, XmlType::Text, run);
    }
    Node& node = tree_.nodes[element.node];
    node.next = count();
    node.end = static_cast<std::uint32_t>(end);
    open_.pop_back();
    open_.back().height = std::max(open_.back().height, height);
    if (is_root) {
      node.name_begin = node.name_end = 0;
      tree_.total_nesting = height;
    }
  }

  NodeId count() const { return static_cast<NodeId>(tree_.nodes.size()); }
  std::uint32_t offset(const char* at) const {
    return static_cast<std::uint32_t>(at - source_.data());
  }
  std::uint32_t decoded_size() const { return static_cast<std::uint32_t>(tree_.decoded.size()); }

  Name add_name(const std::string& name) {
    const std::uint32_t begin = decoded_size();
    tree_.decoded += '"' + name + '"';
    return {begin, decoded_size()};
  }

  static Blank blankness(const XmlRun& run) {
    if (!run.has(XmlRun::kMarkup)) {
      return run.has(XmlRun::kNotSpace)    ? Blank::No
             : run.has(XmlRun::kLineBreak) ? Blank::Layout
             : run.source.empty()          ? Blank::Empty
                                           : Blank::InLine;
    }
    return blankness_with_markup(run);
  }

  [[gnu::noinline]] static Blank blankness_with_markup(const XmlRun& run) {
    const std::string text = *decode_xml(run.source, XmlPlace::Content);
    const bool breaks =
        holds_any_of(run.source, "\r\n") && run.source.find("<![CDATA[") == std::string_view::npos;
    return !trimmed(text).empty() ? Blank::No
           : text.empty()         ? Blank::Empty
           : breaks               ? Blank::Layout
                                  : Blank::InLine;
  }

  bool is_leaf_text(const XmlRun& run) const {
    const Blank blank = blankness(run);
    return blank != Blank::Empty && (blank != Blank::Layout || open_.back().preserves);
  }

  [[gnu::noinline]] void set_decoded(Node& node, std::string_view from, const std::string& text,
                                     Kind kind) {
    const SourceSpan span{offset(from.data()), offset(from.data() + from.size())};
    tree_.decoded.resize(tree_.decoded.size() + sizeof span);
    std::memcpy(tree_.decoded.data() + tree_.decoded.size() - sizeof span, &span, sizeof span);
    node.begin = decoded_size();
    tree_.decoded += kind == Kind::String ? quote(text) : text;
    node.end = decoded_size();
    node.kind = kind;
    node.flags =
        node.end - node.begin > text.size() + 2 ? Node::kDecoded | Node::kEscaped : Node::kDecoded;
  }

  void set_value(Node& node, const XmlRun& run, XmlPlace place) {
    if (run.has(XmlRun::kMarkup | XmlRun::kNotPlain)) {
      const std::string text = *decode_xml(run.source, place);
      set_decoded(node, run.source, text, kind_of_text(text));
      return;
    }
    node.kind = kind_of_text(run.source);
    const std::uint32_t margin = node.kind == Kind::String ? 1 : 0;
    node.begin = offset(run.source.data()) - margin;
    node.end = offset(run.source.data() + run.source.size()) + margin;
    node.flags = node.kind == Kind::String ? Node::kInPlace : 0;
  }

  Node& add_named(Name name, XmlType type) {
    const NodeId next = count() + 1;
    return tree_.nodes.emplace_back() = {0,          0,
                                         name.first, name.second,
                                         next,       Kind::String,
                                         0,          static_cast<std::uint8_t>(type),
                                         0};
  }

  void add_member(Name name, XmlType type, const XmlRun& run) {
    Node& node = add_named(name, type);
    set_value(node, run, type == XmlType::Text ? XmlPlace::Content : XmlPlace::DoubleQuoted);
    node.flags |= Node::kNameDecoded;
  }

  // An element with neither attributes nor children.
  void close_single(const XmlRun& run, std::size_t end) {
    Node& node = tree_.nodes.back();
    if (run.source.data() == nullptr) {  // Its text is the empty span between '/' and '>'.
      set_value(node, {source_.substr(end - 1, 0), 0}, XmlPlace::Content);
    } else if (run.source.empty() || is_leaf_text(run)) {
      set_value(node, run, XmlPlace::Content);
    } else {
      set_decoded(node, run.source, "", Kind::String);
    }
  }

  // Returns how many levels of lists it has put in.
  std::size_t group_children(bool is_root) {
    const Element& element = open_.back();
    const XmlGrouper::Grouped grouped = grouper_.group(Value(&tree_, element.node).name(),
                                                       element.content, element.is_mixed, is_root);
    if (!grouped.order.empty()) {
      Node& node = add_named(order_name_, XmlType::Order);
      set_decoded(node, source_.substr(0, 0), grouped.order, Kind::String);
      node.flags |= Node::kNameDecoded;
    }
    return grouped.has_lists ? 1 : 0;
  }

  Tree& tree_;
  std::string_view source_;
  XmlGrouper grouper_;
  std::vector<Element> open_;  // The first stands for the document.
  bool has_order_rules_;
  bool is_single_ = false;  // The last node is an open element that has nothing but text so far.
  std::unordered_map<std::string_view, Name> attribute_names_;
  Name text_name_ = add_name("#text");
  Name order_name_ = add_name("#order");
};

struct BorrowingBuilder {
  void open(std::string_view name) {
    builder.open(name);
    loans.open();
  }
  void attribute(std::string_view name, const XmlRun& value) { builder.attribute(name, value); }
  void gap(const XmlRun& run) { builder.gap(run); }
  void close(const XmlRun& run, std::size_t end) {
    builder.close(run, end);
    loans.close();
  }
  const char* skip(std::string_view rest, std::string_view name) {
    const std::optional<XmlLoans::Stretch> stretch = loans.find(rest, name);
    if (!stretch) {
      return nullptr;
    }
    builder.add_stand_in(stretch->first, name.size());
    builder.add_stand_in(stretch->others, name.size());
    return stretch->others.data() + stretch->others.size();
  }

  XmlLoans loans;
  XmlTreeBuilder builder;
};

Tree tree_for(const Bytes& source) {
  return {.text = source,
          .deferred = std::make_unique<Tree::Deferred>(),
          .rules = &kXmlRules,
          .conventions = conventions()};
}

template <class Handler>
Result<void> scan_save(std::string_view source, Handler& handler) {
  // The tree's offsets have 32 bits, and a byte of XML can take six in JSON.
  constexpr std::size_t kMostMebibytes = 640;
  if (source.size() > kMostMebibytes << 20U) {
    return fail(ErrorCode::Limit, "larger than {} MiB, the most XML that can be parsed",
                kMostMebibytes);
  }
  return XmlScanner(source, handler).scan(Doctype::Refuse);
}

}  // namespace

Result<void> check_xml(std::string_view source) {
  NoHandler nobody;
  return scan_save(source, nobody);
}

Result<Tree> read_xml_tree(const Bytes& source, const XmlOrderRules* order) {
  constexpr std::size_t kFewBytesPerNode = 10;
  Tree tree = tree_for(source);
  tree.nodes.reserve(source.size() / kFewBytesPerNode);  // Pages that stay unused cost nothing.
  os::expect_to_fill(tree.nodes.data(), tree.nodes.capacity() * sizeof(Node));
  XmlTreeBuilder builder(tree, order);
  SAVE_CHECK(scan_save(source.view(), builder));
  return tree;
}

std::optional<Tree> read_similar_xml(const Bytes& source, std::shared_ptr<const Tree> lender) {
  if (lender->deferred->lender) {
    return std::nullopt;
  }
  Tree tree = tree_for(source);
  BorrowingBuilder handler{{tree, std::move(lender)}, {tree, nullptr}};
  if (!scan_save(source.view(), handler) || !handler.loans.finish()) {
    return std::nullopt;
  }
  return tree;
}

void move_xml_text_span(Tree& tree, const Node& single, std::uint32_t shift) {
  SourceSpan span{};
  char* const stored = tree.decoded.data() + single.begin - sizeof span;
  std::memcpy(&span, stored, sizeof span);
  span = {span[0] + shift, span[1] + shift};
  std::memcpy(stored, &span, sizeof span);
}

std::string_view xml_text_span(Value single) {
  if (!single.has(Node::kDecoded)) {
    return single.is(Kind::String) ? single.body() : single.span();
  }
  SourceSpan span{};
  std::memcpy(&span, single.span().data() - sizeof span, sizeof span);
  return single.tree().text.view().substr(span[0], span[1] - span[0]);
}

XmlTags::XmlTags(Value element) {
  const std::string_view source = element.tree().text.view();
  std::size_t begin = element.node().begin;
  std::size_t end = element.node().end;
  if (!element.is_container()) {
    const std::string_view text = xml_text_span(element);
    const auto inside = static_cast<std::size_t>(text.data() - source.data());
    begin = source.rfind('<', inside - 1);
    end = source.find('>', inside + text.size()) + 1;
  }
  whole = source.substr(begin, end - begin);
  const std::size_t start_tag = end_of_tag(whole, 0);
  head = whole.substr(0, whole.find_last_not_of(" \t\r\n/", start_tag - 2) + 1);
  name = {head.begin() + 1, std::ranges::find_if(head, is_space)};
  if (start_tag < whole.size()) {
    content = whole.substr(start_tag, whole.rfind('<') - start_tag);
  }
}

}  // namespace save

#include "formats/syntax/gvas/syntax.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "formats/plain.hpp"
#include "formats/syntax/gvas/compare.hpp"
#include "formats/syntax/gvas/reader.hpp"
#include "formats/syntax/gvas/tags.hpp"
#include "formats/syntax/gvas/writer.hpp"
#include "tree/value/selector.hpp"

namespace save::gvas {
namespace {

// Returns the value whose entry_of() has the address and size of `entry`, or an empty Value.
Value value_at(const Tree& tree, std::string_view entry) {
  const std::string_view all = tree.stored.view();
  if (std::less()(entry.data(), all.data()) ||
      !std::less()(entry.data(), all.data() + all.size())) {
    return {};
  }
  const auto begin = static_cast<std::uint32_t>(entry.data() - all.data());
  const auto [first, last] = std::ranges::equal_range(tree.spans, begin, {}, &StoredSpan::entry);
  // Search backwards, because the root starts at the same offset as its first property.
  for (auto span = last; span != first;) {
    if ((--span)->end == begin + entry.size()) {
      return {&tree, static_cast<NodeId>(span - tree.spans.begin())};
    }
  }
  return {};
}

class GvasView final : public View, public std::enable_shared_from_this<GvasView> {
 public:
  // A step that moves a value takes it from an earlier view, and only that one knows its type.
  using Ancestors = std::vector<std::weak_ptr<const GvasView>>;

  GvasView(Tree tree, Header header, Ancestors ancestors)
      : tree_(std::move(tree)), header_(std::move(header)), ancestors_(std::move(ancestors)) {}

  static Result<ViewPtr> read(const Bytes& bytes, Ancestors ancestors) {
    SAVE_TRY(header, read_header(bytes.view()));
    SAVE_TRY(tree, read_properties(bytes, header));
    return ViewPtr(
        std::make_shared<GvasView>(std::move(tree), std::move(header), std::move(ancestors)));
  }

  const Header& header() const { return header_; }
  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return tree_.stored; }
  std::optional<std::string_view> stored_form(Value value) const override {
    return &value.tree() == &tree_ ? std::optional(entry_of(value)) : std::nullopt;
  }
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    std::vector<std::shared_ptr<const GvasView>> views;
    for (const auto& each : lineage()) {
      views.push_back(each.lock());
    }
    return splices_for(tree_, header_, edits, [&](std::string_view stored) {
      for (const auto& view : views) {
        if (const Value found = view ? value_at(view->tree_, stored) : Value(); found) {
          return found.id() == 0 ? Value() : found;
        }
      }
      return Value();
    });
  }
  Result<ViewPtr> reread(Bytes stored) const override { return read(stored, lineage()); }

 private:
  Ancestors lineage() const {
    Ancestors all = ancestors_;
    std::erase_if(all, [](const auto& each) { return each.expired(); });
    all.push_back(weak_from_this());
    return all;
  }

  Tree tree_;
  Header header_;
  Ancestors ancestors_;
};

class GvasModel final : public PlainModel {
 public:
  using PlainModel::PlainModel;

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const GvasModel*>(&before);
    if (other == nullptr) {
      return {};
    }
    return hidden_differences(other->root->tree(), other->header(), root->tree(), header());
  }

  std::string unread_data() const override {
    const Tree& tree = root->tree();
    const auto is_opaque = [](const Node& node) {
      return node.type == static_cast<std::uint8_t>(Layout::Raw) ||
             (node.type == static_cast<std::uint8_t>(Layout::Bytes) && node.end - node.begin > 2);
    };
    if (const auto found = std::ranges::find_if(tree.nodes, is_opaque); found != tree.nodes.end()) {
      return "bytes at " +
             describe(path_to({&tree, static_cast<NodeId>(found - tree.nodes.begin())}));
    }
    const bool has_tail =
        tree.stored.view().find_first_not_of('\0', tree.spans[0].end) != std::string_view::npos;
    return has_tail ? "bytes of the game's own after its properties" : "";
  }

 private:
  const Header& header() const { return dynamic_cast<const GvasView&>(*root).header(); }
};

Result<ViewPtr> parse(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  return GvasView::read(bytes, {});
}

Result<ModelPtr> read_save(const SaveInput& input) {
  SAVE_TRY(view, input.view());
  return ModelPtr(std::make_unique<GvasModel>(view));
}

// An archive or a wrapper may also have the magic number near its start. It must outbid this
// syntax.
Confidence bid(std::string_view bytes) {
  const std::size_t at = find_magic(bytes);
  return at == 0                        ? Confidence::Certain
         : at == std::string_view::npos ? Confidence::No
                                        : Confidence::Likely;
}

FileTraits traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = bid(head) != Confidence::No};
}

}  // namespace

constinit const Syntax kSyntax{
    .format = {.id = "gvas", .traits = traits, .read = read_save}, .bid = bid, .parse = parse};

}  // namespace save::gvas

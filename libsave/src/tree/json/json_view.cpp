#include "tree/json/json_view.hpp"

#include <utility>

#include "base/escape.hpp"
#include "os/memory.hpp"
#include "tree/json/json_writer.hpp"
#include "tree/json/similar_json.hpp"

namespace save {
namespace {

class JsonView final : public View {
 public:
  explicit JsonView(Tree tree) : tree_(std::move(tree)) {}

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return tree_.text; }
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    return json_splices(edits);
  }
  Result<ViewPtr> reread(Bytes stored) const override {
    return read_json_view(std::move(stored), tree_.conventions);
  }
  ViewPtr read_similar(const ViewPtr& self, const Bytes& stored) const override {
    std::optional<Tree> tree = read_similar_json(stored, {self, &tree_});
    if (!tree) {
      return nullptr;
    }
    tree->conventions = tree_.conventions;
    return json_view_of(std::move(*tree));
  }

 private:
  Tree tree_;
};

std::string_view body_of(const Bytes& literal) {
  return literal.view().substr(1, literal.size() - 2);
}

class QuotedJsonView final : public View {
 public:
  // What the JSON in a string inherits from the tree around it.
  struct Surroundings {
    Conventions conventions;
    std::size_t string_depth;
    std::size_t nesting;
  };

  QuotedJsonView(Bytes literal, Tree tree, Surroundings around)
      : literal_(std::move(literal)), tree_(std::move(tree)), around_(around) {}

  static Result<ViewPtr> read(Bytes literal, Surroundings around) {
    const std::shared_ptr<char> buffer = os::new_buffer(literal.size());
    SAVE_TRY(tree, read_json(Bytes(buffer,
                                   {buffer.get(), unescape_into(body_of(literal), buffer.get())})));
    tree.conventions = around.conventions;
    tree.string_depth = around.string_depth + 1;
    tree.total_nesting += around.nesting;
    return ViewPtr(std::make_shared<QuotedJsonView>(std::move(literal), std::move(tree), around));
  }

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return literal_; }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    std::vector<Splice> lifted = json_splices(edits);
    BodyOffsets in_body(body_of(literal_));
    for (Splice& splice : lifted) {
      splice.begin = 1 + in_body(splice.begin);
      splice.end = 1 + in_body(splice.end);
      splice.text = escape(splice.text);
    }
    return lifted;
  }

  Result<ViewPtr> reread(Bytes stored) const override { return read(std::move(stored), around_); }

 private:
  Bytes literal_;
  Tree tree_;
  Surroundings around_;
};

}  // namespace

Result<ViewPtr> read_json_view(Bytes text, Conventions conventions,
                               const SectionFinder& find_section) {
  SAVE_TRY(tree, read_json(std::move(text), find_section));
  tree.conventions = conventions;
  return json_view_of(std::move(tree));
}

ViewPtr json_view_of(Tree tree) {
  return std::make_shared<JsonView>(std::move(tree));
}

Bytes literal_of(Value host) {
  return host.has(Node::kInPlace | Node::kDecoded) ? Bytes(host.copy_json())
                                                   : host.tree().text.share(host.json());
}

Result<ViewPtr> read_quoted_json(Value host) {
  const Tree& tree = host.tree();
  return QuotedJsonView::read(literal_of(host),
                              {tree.conventions, tree.string_depth, tree.total_nesting});
}

}  // namespace save

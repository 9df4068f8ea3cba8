#include "tree/json/json_view.hpp"

#include <utility>

#include "base/escape.hpp"
#include "base/memory.hpp"
#include "tree/json/json_writer.hpp"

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
  Result<ViewPtr> reread(Bytes stored) const override { return read_json_view(std::move(stored)); }

 private:
  Tree tree_;
};

std::string_view body_of(const Bytes& literal) {
  return literal.view().substr(1, literal.size() - 2);
}

class QuotedJsonView final : public View {
 public:
  QuotedJsonView(Bytes literal, Tree tree, std::size_t outer_nesting)
      : literal_(std::move(literal)), tree_(std::move(tree)), outer_nesting_(outer_nesting) {}

  static Result<ViewPtr> read(Bytes literal, std::size_t string_depth, std::size_t outer_nesting) {
    const std::shared_ptr<char> buffer = os::new_buffer(literal.size());
    SAVE_TRY(tree, read_json(Bytes(buffer,
                                   {buffer.get(), unescape_into(body_of(literal), buffer.get())})));
    tree.string_depth = string_depth;
    tree.total_nesting += outer_nesting;
    return ViewPtr(
        std::make_shared<QuotedJsonView>(std::move(literal), std::move(tree), outer_nesting));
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

  Result<ViewPtr> reread(Bytes stored) const override {
    return read(std::move(stored), tree_.string_depth, outer_nesting_);
  }

 private:
  Bytes literal_;
  Tree tree_;
  std::size_t outer_nesting_;
};

}  // namespace

Result<ViewPtr> read_json_view(Bytes text, const SectionFinder& find_section) {
  SAVE_TRY(tree, read_json(std::move(text), find_section));
  return ViewPtr(std::make_shared<JsonView>(std::move(tree)));
}

Result<ViewPtr> read_quoted_json(Value host) {
  return QuotedJsonView::read(host.tree().text.share(host.json()), host.tree().string_depth + 1,
                              host.tree().total_nesting);
}

}  // namespace save

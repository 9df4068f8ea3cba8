// A root or payload that is stored as XML.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/value/view.hpp"

namespace save {

class XmlView final : public View {
 public:
  XmlView(Bytes source, const XmlOrderRules* order) : source_(std::move(source)), order_(order) {}

  static Result<ViewPtr> read(const Bytes& source, const XmlOrderRules* order = nullptr);

  const Tree& tree() const override;
  const Bytes& stored() const override { return source_; }
  const Bytes& text() const override { return source_; }
  std::string spelled(Value value) const override;
  std::optional<std::string_view> stored_form(Value value) const override;
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override;
  /// This checks the text, but builds its tree only on first use. The result of the last edit is
  /// often written without being read.
  Result<ViewPtr> reread(Bytes stored) const override;
  ViewPtr read_similar(const ViewPtr& self, const Bytes& stored) const override;

 private:
  static ViewPtr view_of(Tree tree, const XmlOrderRules* order);

  Bytes source_;
  const XmlOrderRules* order_;
  mutable std::once_flag built_;
  mutable Tree tree_;
};

}  // namespace save

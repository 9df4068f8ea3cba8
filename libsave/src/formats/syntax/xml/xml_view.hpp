// A view that is stored as XML and seen as JSON.
#pragma once

#include <memory>

#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/value/view.hpp"

namespace save {

class XmlView final : public View {
 public:
  static Result<std::shared_ptr<const XmlView>> read(Bytes source,
                                                     XmlUnordered unordered = nullptr);

  const XmlElement& element() const { return element_; }
  /// Null for a value that is no single element of this view.
  const XmlElement* element_of(Value value) const;

  const Tree& tree() const override { return tree_.tree; }
  const Bytes& stored() const override { return source_; }
  const Bytes& text() const override { return source_; }
  std::string spelled(Value value) const override;
  std::optional<std::string_view> stored_form(Value value) const override;
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override;
  Result<ViewPtr> reread(Bytes stored) const override;

 private:
  Bytes source_;
  XmlElement element_;
  XmlTree tree_;
  XmlUnordered unordered_ = nullptr;
};

}  // namespace save

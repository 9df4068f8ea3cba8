// A root or payload that is stored as XML.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Reading one checks the whole text. Its tree is built when it is first asked for.
class XmlView final : public View {
 public:
  static Result<std::shared_ptr<const XmlView>> read(Bytes source,
                                                     const XmlOrderRules* order = nullptr);

  std::string_view root_name() const { return summary_.root_name; }

  const Tree& tree() const override;
  const Bytes& stored() const override { return source_; }
  const Bytes& text() const override { return source_; }
  std::string spelled(Value value) const override;
  std::optional<std::string_view> stored_form(Value value) const override;
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override;
  Result<ViewPtr> reread(Bytes stored) const override;

 private:
  Bytes source_;
  XmlSummary summary_;
  const XmlOrderRules* order_ = nullptr;
  mutable std::once_flag built_;
  mutable Tree tree_;
};

}  // namespace save

#include "formats/syntax/xml/xml_view.hpp"

#include <utility>

#include "formats/syntax/xml/xml_writer.hpp"

namespace save {

Result<ViewPtr> XmlView::read(const Bytes& source, const XmlOrderRules* order) {
  SAVE_TRY(tree, read_xml_tree(source, order));
  return view_of(std::move(tree), order);
}

ViewPtr XmlView::view_of(Tree tree, const XmlOrderRules* order) {
  auto view = std::make_shared<XmlView>(tree.text, order);
  std::call_once(view->built_, [&] { view->tree_ = std::move(tree); });
  return view;
}

ViewPtr XmlView::read_similar(const ViewPtr& self, const Bytes& stored) const {
  std::optional<Tree> similar =
      order_ == nullptr ? read_similar_xml(stored, {self, &tree()}) : std::nullopt;
  return similar ? view_of(std::move(*similar), nullptr) : nullptr;
}

const Tree& XmlView::tree() const {
  std::call_once(built_, [&] { tree_ = *read_xml_tree(source_, order_); });
  return tree_;
}

std::string XmlView::spelled(Value value) const {
  if (&value.tree() != &tree_) {
    return View::spelled(value);
  }
  if (value.is(Kind::Array)) {
    std::string lines;
    for (const Value item : value) {
      lines += (item == *value.begin() ? "" : "\n") + spelled(item);
    }
    return lines;
  }
  if (xml_type(value) == XmlType::Order) {
    return value.text();
  }
  return std::string(value.is(Kind::Object) ? value.span() : xml_text_span(value));
}

std::optional<std::string_view> XmlView::stored_form(Value value) const {
  return &value.tree() == &tree_ && xml_type(value) == XmlType::Element
             ? std::optional(XmlTags(value).whole)
             : std::nullopt;
}

Result<std::vector<Splice>> XmlView::splices(std::span<const Edit> edits) const {
  return xml_splices(source_.view(), edits);
}

Result<ViewPtr> XmlView::reread(Bytes stored) const {
  SAVE_CHECK(check_xml(stored.view()));
  return ViewPtr(std::make_shared<XmlView>(std::move(stored), order_));
}

}  // namespace save

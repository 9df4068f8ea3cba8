#include "formats/syntax/xml/xml_view.hpp"

#include <utility>

#include "formats/syntax/xml/xml_writer.hpp"

namespace save {

Result<std::shared_ptr<const XmlView>> XmlView::read(Bytes source, const XmlOrderRules* order) {
  auto view = std::make_shared<XmlView>();
  view->source_ = std::move(source);
  SAVE_TRY(summary, check_xml(view->source_.view()));
  view->summary_ = summary;
  view->order_ = order;
  return std::shared_ptr<const XmlView>(std::move(view));
}

const Tree& XmlView::tree() const {
  std::call_once(built_, [&] { tree_ = build_xml_tree(source_, summary_, order_); });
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
  SAVE_TRY(view, read(std::move(stored), order_));
  return ViewPtr(view);
}

}  // namespace save

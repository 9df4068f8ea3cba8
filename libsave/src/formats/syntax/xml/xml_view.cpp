#include "formats/syntax/xml/xml_view.hpp"

#include <utility>

#include "formats/syntax/xml/xml_writer.hpp"

namespace save {

Result<std::shared_ptr<const XmlView>> XmlView::read(Bytes source, XmlUnordered unordered) {
  auto view = std::make_shared<XmlView>();
  view->source_ = std::move(source);
  SAVE_TRY(element, read_xml(view->source_.view()));
  view->element_ = std::move(element);
  view->unordered_ = unordered;
  SAVE_TRY(tree, tree_of(view->element_, unordered));
  view->tree_ = std::move(tree);
  return std::shared_ptr<const XmlView>(std::move(view));
}

const XmlElement* XmlView::element_of(Value value) const {
  const bool ours = &value.tree() == &tree_.tree;
  return ours && tree_.origins[value.id()].type == XmlOrigin::Type::Element
             ? tree_.origins[value.id()].element
             : nullptr;
}

std::string XmlView::spelled(Value value) const {
  if (&value.tree() != &tree_.tree) {
    return View::spelled(value);
  }
  const XmlOrigin& origin = tree_.origins[value.id()];
  if (origin.type == XmlOrigin::Type::Group) {
    std::string lines;
    for (const Value item : value) {
      lines += (item == *value.begin() ? "" : "\n") + spelled(item);
    }
    return lines;
  }
  if (origin.type == XmlOrigin::Type::Attribute) {
    return std::string(origin.element->attributes[origin.index].value);
  }
  if (origin.type == XmlOrigin::Type::Order) {
    return value.text();
  }
  return std::string(value.is(Kind::Object) ? origin.element->whole
                                            : origin.element->gap(origin.index));
}

std::optional<std::string_view> XmlView::stored_form(Value value) const {
  const XmlElement* element = element_of(value);
  return element == nullptr ? std::nullopt : std::optional(element->whole);
}

Result<std::vector<Splice>> XmlView::splices(std::span<const Edit> edits) const {
  return xml_splices(source_.view(), tree_, edits);
}

Result<ViewPtr> XmlView::reread(Bytes stored) const {
  SAVE_TRY(view, read(std::move(stored), unordered_));
  return ViewPtr(view);
}

}  // namespace save

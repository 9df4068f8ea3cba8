#include "formats/syntax/xml/xml_view.hpp"

#include <utility>

#include "formats/syntax/xml/xml_writer.hpp"

namespace save {

Result<std::shared_ptr<const XmlPart>> XmlPart::read(Bytes source, XmlUnordered unordered) {
  auto part = std::make_shared<XmlPart>();
  part->source_ = std::move(source);
  SAVE_TRY(element, read_xml(part->source_.view()));
  part->element_ = std::move(element);
  part->unordered_ = unordered;
  SAVE_TRY(view, view_of(part->element_, unordered));
  part->view_ = std::move(view);
  return std::shared_ptr<const XmlPart>(std::move(part));
}

const XmlElement* XmlPart::element_of(Value value) const {
  const bool ours = &value.tree() == &view_.tree;
  return ours && view_.origins[value.id()].type == XmlOrigin::Type::Element
             ? view_.origins[value.id()].element
             : nullptr;
}

std::string XmlPart::spelled(Value value) const {
  if (&value.tree() != &view_.tree) {
    return Part::spelled(value);
  }
  const XmlOrigin& origin = view_.origins[value.id()];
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

std::optional<std::string_view> XmlPart::stored_form(Value value) const {
  const XmlElement* element = element_of(value);
  return element == nullptr ? std::nullopt : std::optional(element->whole);
}

Result<std::vector<Splice>> XmlPart::splices(std::span<const Edit> edits) const {
  return xml_splices(source_.view(), view_, edits);
}

Result<PartPtr> XmlPart::reread(Bytes stored) const {
  SAVE_TRY(part, read(std::move(stored), unordered_));
  return PartPtr(part);
}

}  // namespace save

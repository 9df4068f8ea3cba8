#include "formats/syntax/xml/xml_compose.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

Result<std::string> compose_element(std::string_view name, Value value) {
  std::string attributes;
  std::string content;
  if (!value.is(Kind::Object)) {
    SAVE_TRY(text, compose_text(value, XmlPlace::Content));
    content = text;
  }
  for (const Value member : value) {
    if (member.name() == "#order") {
      return fail(ErrorCode::Refused,
                  "a new value cannot have \"#order\"; move or copy one element at a time");
    }
    if (member.name().starts_with('@')) {
      SAVE_CHECK(check_xml_name(member.name().substr(1)));
      SAVE_TRY(text, compose_text(member, XmlPlace::DoubleQuoted));
      attributes += fmt::format(" {}=\"{}\"", member.name().substr(1), text);
    } else {
      SAVE_TRY(child, member.name() == "#text" ? compose_text(member, XmlPlace::Content)
                                               : compose_elements(member.name(), member));
      content += child;
    }
  }
  return content.empty() ? fmt::format("<{}{} />", name, attributes)
                         : fmt::format("<{0}{1}>{2}</{0}>", name, attributes, content);
}

}  // namespace

Result<std::string> compose_text(Value value, XmlPlace place) {
  if (value.is_container() || value.is(Kind::Null)) {
    return fail(ErrorCode::Refused, "XML can hold text, a number or a boolean here, but not {}",
                describe(value.kind()));
  }
  // As content, white space alone would read back as layout.
  const std::string text = value.text();
  return encode_xml(
      text, place == XmlPlace::Content && trimmed(text).empty() ? XmlPlace::DoubleQuoted : place);
}

Result<std::string> compose_elements(std::string_view name, Value value,
                                     std::string_view separator) {
  SAVE_CHECK(check_xml_name(name));
  std::string xml;
  for (const Value item : value.is(Kind::Array) ? value.children() : std::vector{value}) {
    SAVE_TRY(element, compose_element(name, item));
    xml.append(xml.empty() ? "" : separator).append(element);
  }
  return xml;
}

Result<void> check_xml_name(std::string_view name) {
  return is_xml_name(name) ? Result<void>()
                           : fail(ErrorCode::Refused, "\"{}\" cannot be a name in XML", name);
}

}  // namespace save

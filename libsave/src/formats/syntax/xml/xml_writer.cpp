#include "formats/syntax/xml/xml_writer.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_compose.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

using OriginType = XmlOrigin::Type;

constexpr std::string_view kCDataOpen = "<![CDATA[";

std::string_view end_of(std::string_view span) {
  return span.substr(span.size());
}

// An element that is moved keeps its bytes, under the name of its new place.
std::string renamed(std::string element, std::string_view name) {
  const std::size_t old_size = element.find_first_of(" \t\r\n/>") - 1;
  if (!element.ends_with("/>")) {
    element.replace(element.rfind("</") + 2, old_size, name);
  }
  return element.replace(1, old_size, name);
}

bool declares_code_page(std::string_view source) {
  const std::string declaration =
      lowercase(source.starts_with("<?xml") ? source.substr(0, source.find("?>")) : "");
  return declaration.find("encoding") != std::string::npos &&
         declaration.find("utf") == std::string::npos;
}

class XmlWriter {
 public:
  XmlWriter(std::string_view source, const XmlTree& view) : source_(source), view_(view) {}

  Result<std::vector<Splice>> run(std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
      SAVE_CHECK(apply(edit));
    }
    put_in_order(splices_);
    if (declares_code_page(source_) && std::ranges::any_of(splices_, [](const Splice& splice) {
          return is_utf8(splice.text) && count_characters(splice.text) != splice.text.size();
        })) {
      return fail(ErrorCode::Refused,
                  "it declares an encoding other than UTF-8, so only ASCII can be written into it");
    }
    return std::move(splices_);
  }

 private:
  // Where a scalar's text lies, and how it is escaped there.
  struct TextSpan {
    std::string_view span;
    XmlPlace place;
  };

  const XmlOrigin& origin(Value value) const { return view_.origins[value.id()]; }
  std::size_t offset(std::string_view span) const {
    return static_cast<std::size_t>(span.data() - source_.data());
  }

  void put(std::string_view span, std::string text) {
    splices_.push_back({offset(span), offset(span) + span.size(), std::move(text)});
  }

  std::string_view space_before(std::string_view span) const {
    const std::string_view before = source_.substr(0, offset(span));
    return before.substr(before.find_last_not_of(" \t\r\n") + 1);
  }

  // Only white space between elements is layout. Next to text it is data.
  std::string_view indent_of(const XmlElement& element) const {
    const std::string_view space = space_before(element.whole);
    return offset(space) > 0 && source_[offset(space) - 1] == '>' ? space : end_of(space);
  }

  Result<void> apply(const Edit& edit) {
    if (edit.target && origin(edit.target).type == OriginType::Order) {
      return fail(ErrorCode::Refused,
                  "\"#order\" only describes the order of elements, and cannot be changed");
    }
    switch (edit.type) {
      case Edit::Type::Remove: remove(edit.target); return {};
      case Edit::Type::Rename: return rename(edit.target, edit.name);
      case Edit::Type::Patch: return patch(edit);
      case Edit::Type::Wrap:  // One element is a list already.
        return origin(edit.target).type == OriginType::Element && edit.target.is_lone_element()
                   ? Result<void>()
                   : fail(ErrorCode::Refused,
                          "in XML only an element that is not repeated can be wrapped");
      default: break;
    }
    SAVE_TRY(value, read_json(edit.json));
    return edit.type == Edit::Type::Replace ? replace(edit.target, value.root(), edit)
                                            : insert(edit, value.root());
  }

  TextSpan text_span(Value value) const {
    const XmlOrigin& at = origin(value);
    if (at.type == OriginType::Attribute) {
      const std::string_view span = at.element->attributes[at.index].value;
      return {span,
              source_[offset(span) - 1] == '"' ? XmlPlace::DoubleQuoted : XmlPlace::SingleQuoted};
    }
    const std::string_view span = at.element->gap(at.index);
    if (span.starts_with(kCDataOpen) && span.find("]]>") == span.size() - 3) {
      return {span.substr(kCDataOpen.size(), span.size() - kCDataOpen.size() - 3), XmlPlace::CData};
    }
    return {span, XmlPlace::Content};
  }

  // Opens a self-closing tag where it must.
  void append_content(const XmlElement& element, const std::string& content) {
    if (!element.is_self_closing()) {
      put(end_of(element.content), content);
    } else if (!content.empty()) {
      const std::string_view closer = element.whole.substr(element.whole.size() - 2);
      put({space_before(closer).begin(), closer.end()},
          fmt::format(">{}</{}>", content, element.name));
    }
  }

  Result<void> set_text(Value target, Value value) {
    const XmlOrigin& at = origin(target);
    if (at.type == OriginType::Element && at.element->is_self_closing()) {
      SAVE_TRY(text, compose_text(value, XmlPlace::Content));
      append_content(*at.element, text);
      return {};
    }
    TextSpan where = text_span(target);
    if (where.place == XmlPlace::CData && !compose_text(value, where.place)) {
      where = {at.element->gap(at.index), XmlPlace::Content};
    }
    SAVE_TRY(text, compose_text(value, where.place));
    if (value.text() != target.own_text().text()) {
      put(where.span, text);
    }
    return {};
  }

  static Result<std::string> elements(std::string_view name, Value value, const Edit& edit,
                                      std::string_view separator) {
    SAVE_CHECK(check_xml_name(name));
    return edit.stored.empty() ? compose_elements(name, value, separator)
                               : renamed(edit.stored, name);
  }

  Result<void> replace(Value target, Value value, const Edit& edit) {
    const XmlOrigin& at = origin(target);
    if (at.type == OriginType::Group) {
      for (const Value item : target) {
        if (item != *target.begin()) {
          remove(item);
        }
      }
      return replace(*target.begin(), value, edit);
    }
    if (at.type != OriginType::Element || (at.element->children.empty() && !value.is_container())) {
      return set_text(target, value);
    }
    SAVE_TRY(xml, elements(at.element->name, value, edit, indent_of(*at.element)));
    if (xml.empty()) {
      remove(target);
    } else {
      put(at.element->whole, xml);
    }
    return {};
  }

  // The splices are in the view's string literal, and go out through both kinds of escape.
  Result<void> patch(const Edit& edit) {
    const TextSpan where = text_span(edit.target);
    const std::string_view literal = edit.target.json();
    if (where.place == XmlPlace::CData || where.span.find('<') != std::string_view::npos) {
      SAVE_TRY(value, read_json(apply_splices(literal, edit.splices)));
      return set_text(edit.target, value.root());
    }
    std::vector<std::size_t> offsets;
    SAVE_CHECK(decode_xml(where.span, where.place, &offsets));
    offsets.push_back(where.span.size());
    std::size_t in_literal = 1;
    std::size_t in_text = 0;
    const auto in_span = [&](std::size_t to) {
      in_text += unescape(literal.substr(in_literal, to - in_literal)).size();
      in_literal = to;
      return offsets[in_text];
    };
    for (const Splice& splice : edit.splices) {
      SAVE_TRY(text, encode_xml(unescape(splice.text), where.place));
      const std::size_t begin = in_span(splice.begin);
      put(where.span.substr(begin, in_span(splice.end) - begin), text);
    }
    return {};
  }

  void remove(Value target) {
    const XmlOrigin& at = origin(target);
    if (at.type == OriginType::Group) {
      for (const Value item : target) {
        remove(item);
      }
    } else if (at.type == OriginType::Attribute) {
      const XmlAttribute& attribute = at.element->attributes[at.index];
      put({space_before(attribute.name).begin(), attribute.value.end() + 1}, "");
    } else if (at.type == OriginType::Text) {
      put(at.element->gap(at.index), "");
    } else {
      put({indent_of(*at.element).begin(), at.element->whole.end()}, "");
    }
  }

  Result<void> rename(Value target, const std::string& name) {
    const XmlOrigin& at = origin(target);
    if (at.type == OriginType::Group) {
      for (const Value item : target) {
        SAVE_CHECK(rename(item, name));
      }
      return {};
    }
    const bool attribute = at.type == OriginType::Attribute;
    if (at.type == OriginType::Text || attribute != name.starts_with('@')) {
      return fail(ErrorCode::Refused,
                  "a rename cannot turn an element, an attribute or text into another of these; an "
                  "attribute's name starts with @, and move changes the kind");
    }
    const std::string bare = name.substr(attribute ? 1 : 0);
    SAVE_CHECK(check_xml_name(bare));
    const XmlElement& element = *at.element;
    put(attribute ? element.attributes[at.index].name : element.name, bare);
    if (!attribute && !element.is_self_closing()) {
      put({element.content.end() + 2, element.name.size()}, bare);
    }
    return {};
  }

  Result<void> insert_item(const Edit& edit, Value value) {
    const XmlOrigin& neighbour = origin(edit.target ? edit.target : edit.parent.items().back());
    if (neighbour.type != OriginType::Element || (!edit.parent.is_list() && !edit.target)) {
      return fail(ErrorCode::Refused,
                  "in XML only an element can be added here, and it needs a name");
    }
    const XmlElement& element = *neighbour.element;
    const std::string indent(indent_of(element));
    SAVE_TRY(xml, elements(element.name, value, edit, indent));
    if (!xml.empty()) {
      put(edit.target ? element.whole.substr(0, 0) : end_of(element.whole),
          edit.target ? xml + indent : indent + xml);
    }
    return {};
  }

  Result<void> insert(const Edit& edit, Value value) {
    if (edit.name.empty()) {
      return insert_item(edit, value);
    }
    const XmlElement& parent = *origin(edit.parent).element;
    if (edit.name.starts_with('@')) {
      SAVE_CHECK(check_xml_name(std::string_view(edit.name).substr(1)));
      SAVE_TRY(text, compose_text(value, XmlPlace::DoubleQuoted));
      const char* after =
          parent.attributes.empty() ? parent.name.end() : parent.attributes.back().value.end() + 1;
      put({after, after}, fmt::format(" {}=\"{}\"", edit.name.substr(1), text));
      return {};
    }
    const std::string indent(parent.children.empty() ? "" : indent_of(parent.children.back()));
    const bool is_text = edit.name == "#text";
    SAVE_TRY(xml, is_text ? compose_text(value, XmlPlace::Content)
                          : elements(edit.name, value, edit, indent));
    if (is_text || parent.children.empty()) {
      append_content(parent, xml);
    } else if (!xml.empty()) {
      put(end_of(parent.children.back().whole), indent + xml);
    }
    return {};
  }

  std::string_view source_;
  const XmlTree& view_;
  std::vector<Splice> splices_;
};

}  // namespace

Result<std::vector<Splice>> xml_splices(std::string_view source, const XmlTree& view,
                                        std::span<const Edit> edits) {
  return XmlWriter(source, view).run(edits);
}

}  // namespace save

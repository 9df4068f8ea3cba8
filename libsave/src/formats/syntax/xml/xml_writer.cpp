#include "formats/syntax/xml/xml_writer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_compose.hpp"
#include "formats/syntax/xml/xml_prolog.hpp"
#include "tree/edit/nil.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

constexpr std::string_view kCDataOpen = "<![CDATA[";

std::string_view end_of(std::string_view span) {
  return span.substr(span.size());
}

// An element that is moved keeps its bytes, under the name of its new place.
std::string renamed(std::string_view stored, std::string_view name) {
  std::string element(stored);
  const std::size_t old_size = element.find_first_of(" \t\r\n/>") - 1;
  if (!element.ends_with("/>")) {
    element.replace(element.rfind("</") + 2, old_size, name);
  }
  return element.replace(1, old_size, name);
}

bool declares_code_page(std::string_view source) {
  const std::string declaration = xml_declaration(source);
  return declaration.find("encoding") != std::string::npos &&
         declaration.find("utf") == std::string::npos;
}

// The last element inside `parent`, or nothing.
Value last_element_in(Value parent) {
  Value last;
  for (const Value member : parent) {
    const Value item = member.is(Kind::Array) ? member.children().back() : member;
    if (xml_type(item) == XmlType::Element &&
        (!last || XmlTags(item).whole.begin() > XmlTags(last).whole.begin())) {
      last = item;
    }
  }
  return last;
}

// For an element with no children, all that stands between its tags.
std::string_view raw_text_of(Value value) {
  return value.is(Kind::Object) ? XmlTags(value).content : xml_text_span(value);
}

class XmlWriter {
 public:
  explicit XmlWriter(std::string_view source) : source_(source) {}

  Result<std::vector<Splice>> run(std::span<const Edit> edits) {
    splices_.reserve(2 * edits.size());  // A rename changes two tags.
    for (const Edit& edit : edits) {
      if (edit.target && xml_type(edit.target) == XmlType::Attribute &&
          edit.target.name().ends_with(":nil")) {
        unmarked_.insert(edit.target.id());  // The edits take care of this one themselves.
      }
    }
    for (const Edit& edit : edits) {
      SAVE_CHECK(apply(edit));
    }
    SAVE_CHECK(check_prefixes(edits));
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

  // A reader that knows namespaces refuses the whole file for one prefix that it does not know.
  Result<void> check_prefixes(std::span<const Edit> edits) const {
    std::set<std::string> known{"xml", "xmlns"};
    for (const Edit& edit : edits) {
      const std::size_t colon = edit.name.find(':');
      if (colon == std::string::npos) {
        continue;
      }
      const std::size_t begin = edit.name.starts_with('@') ? 1 : 0;
      const std::string prefix = edit.name.substr(begin, colon - begin);
      const std::string declaration = "xmlns:" + prefix;
      if (known.insert(prefix).second && source_.find(declaration) == std::string_view::npos &&
          std::ranges::none_of(splices_, [&](const Splice& each) {
            return each.text.find(declaration) != std::string::npos;
          })) {
        return fail(ErrorCode::Refused,
                    "the namespace prefix {} is not declared; add @{} to the root first", prefix,
                    declaration);
      }
    }
    return {};
  }

  void unmark_nil(Value element) {
    for (const Value member : element) {
      if (marks_nil(member) && unmarked_.insert(member.id()).second) {
        remove(member);
      }
    }
  }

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
  std::string_view indent_of(const XmlTags& element) const {
    const std::string_view space = space_before(element.whole);
    return offset(space) > 0 && source_[offset(space) - 1] == '>' ? space : end_of(space);
  }

  Result<void> apply(const Edit& edit) {
    if (edit.target && xml_type(edit.target) == XmlType::Order) {
      return fail(ErrorCode::Refused,
                  "\"#order\" only describes the order of elements, and cannot be changed");
    }
    switch (edit.type) {
      case Edit::Type::Remove: remove(edit.target); return {};
      case Edit::Type::Rename: return rename(edit.target, edit.name);
      case Edit::Type::Patch: return patch(edit);
      case Edit::Type::Wrap:  // One element is a list already.
        return xml_type(edit.target) == XmlType::Element && edit.target.is_lone_element()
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
    const std::string_view span = raw_text_of(value);
    if (xml_type(value) == XmlType::Attribute) {
      return {span,
              source_[offset(span) - 1] == '"' ? XmlPlace::DoubleQuoted : XmlPlace::SingleQuoted};
    }
    if (span.starts_with(kCDataOpen) && span.find("]]>") == span.size() - 3) {
      return {span.substr(kCDataOpen.size(), span.size() - kCDataOpen.size() - 3), XmlPlace::CData};
    }
    return {span, XmlPlace::Content};
  }

  // Returns the attribute's name in the source, which has no "@".
  std::string_view name_of_attribute(Value attribute) const {
    const std::size_t size = attribute.name().size() - 1;
    const std::size_t last =
        source_.find_last_not_of(" \t\r\n=", offset(xml_text_span(attribute)) - 2);
    return source_.substr(last + 1 - size, size);
  }

  // Turns a self-closing tag into a pair of tags if necessary.
  void append_content(const XmlTags& element, const std::string& content) {
    if (!element.is_self_closing()) {
      put(end_of(element.content), content);
    } else if (!content.empty()) {
      put({element.head.end(), element.whole.end()},
          fmt::format(">{}</{}>", content, element.name));
    }
  }

  Result<void> set_text(Value target, Value value) {
    if (xml_type(target) == XmlType::Element && !value.is_empty_text()) {
      unmark_nil(target);
    }
    if (xml_type(target) == XmlType::Element && XmlTags(target).is_self_closing()) {
      SAVE_TRY(text, compose_text(value, XmlPlace::Content));
      append_content(XmlTags(target), text);
      return {};
    }
    TextSpan where = text_span(target);
    if (where.place == XmlPlace::CData && !compose_text(value, where.place)) {
      where = {raw_text_of(target), XmlPlace::Content};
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
    const XmlType type = xml_type(target);
    if (type == XmlType::Group) {
      for (const Value item : target) {
        if (item != *target.begin()) {
          remove(item);
        }
      }
      return replace(*target.begin(), value, edit);
    }
    if (type != XmlType::Element || (!value.is_container() && !last_element_in(target))) {
      return set_text(target, value);
    }
    const XmlTags element(target);
    SAVE_TRY(xml, elements(element.name, value, edit, indent_of(element)));
    if (xml.empty()) {
      remove(target);
    } else {
      put(element.whole, xml);
    }
    return {};
  }

  // The edit's splices refer to the tree's JSON string literal, so their offsets and text are
  // converted from JSON escapes to XML escapes.
  Result<void> patch(const Edit& edit) {
    const TextSpan where = text_span(edit.target);
    const std::string literal = edit.target.copy_json();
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
    const XmlType type = xml_type(target);
    if (type == XmlType::Group) {
      for (const Value item : target) {
        remove(item);
      }
    } else if (type == XmlType::Attribute) {
      put({space_before(name_of_attribute(target)).begin(), xml_text_span(target).end() + 1}, "");
    } else if (type == XmlType::Text) {
      put(xml_text_span(target), "");
    } else {
      const XmlTags element(target);
      put({indent_of(element).begin(), element.whole.end()}, "");
    }
  }

  Result<void> rename(Value target, const std::string& name) {
    const XmlType type = xml_type(target);
    if (type == XmlType::Group) {
      for (const Value item : target) {
        SAVE_CHECK(rename(item, name));
      }
      return {};
    }
    const bool attribute = type == XmlType::Attribute;
    if (type == XmlType::Text || attribute != name.starts_with('@')) {
      return fail(ErrorCode::Refused,
                  "a rename cannot turn an element, an attribute or text into another of these; an "
                  "attribute's name starts with @, and move changes the kind");
    }
    const std::string bare = name.substr(attribute ? 1 : 0);
    SAVE_CHECK(check_xml_name(bare));
    if (attribute) {
      put(name_of_attribute(target), bare);
      return {};
    }
    const XmlTags element(target);
    put(element.name, bare);
    if (!element.is_self_closing()) {
      put({element.content.end() + 2, element.name.size()}, bare);
    }
    return {};
  }

  Result<void> insert_item(const Edit& edit, Value value) {
    const Value neighbour = edit.target ? edit.target : edit.parent.items().back();
    if (xml_type(neighbour) != XmlType::Element || (!edit.parent.is_list() && !edit.target)) {
      return fail(ErrorCode::Refused,
                  "in XML only an element can be added here, and it needs a name");
    }
    const XmlTags element(neighbour);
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
    if (xml_type(edit.parent) != XmlType::Element) {
      return fail(ErrorCode::Refused, "in XML only an element can be given a member");
    }
    const XmlTags parent(edit.parent);
    if (edit.name.starts_with('@')) {
      SAVE_CHECK(check_xml_name(std::string_view(edit.name).substr(1)));
      SAVE_TRY(text, compose_text(value, XmlPlace::DoubleQuoted));
      put(end_of(parent.head), fmt::format(" {}=\"{}\"", edit.name.substr(1), text));
      return {};
    }
    unmark_nil(edit.parent);
    const Value last = last_element_in(edit.parent);
    const std::string indent(last ? indent_of(XmlTags(last)) : "");
    const bool is_text = edit.name == "#text";
    SAVE_TRY(xml, is_text ? compose_text(value, XmlPlace::Content)
                          : elements(edit.name, value, edit, indent));
    if (is_text || !last) {
      append_content(parent, xml);
    } else if (!xml.empty()) {
      put(end_of(XmlTags(last).whole), indent + xml);
    }
    return {};
  }

  std::string_view source_;
  std::vector<Splice> splices_;
  std::set<NodeId> unmarked_;
};

}  // namespace

Result<std::vector<Splice>> xml_splices(std::string_view source, std::span<const Edit> edits) {
  return XmlWriter(source).run(edits);
}

}  // namespace save

#include "formats/syntax/xml/xml_reader.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <string>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/value/tree.hpp"

namespace save {
namespace {

// Where elements first nest deeper than the limit, or npos. pugixml would build them all first.
std::size_t find_too_deep(std::string_view source) {
  std::size_t depth = 0;
  for (std::size_t at = find_tag(source, 0); at < source.size();) {
    const std::size_t end = end_of_tag(source, at);
    if (end == std::string_view::npos) {
      break;
    }
    depth = source[at + 1] == '/' ? depth - std::min<std::size_t>(depth, 1)
                                  : depth + (source[end - 2] == '/' ? 0 : 1);
    if (depth > kMaxNesting + 1) {
      return at;
    }
    at = find_tag(source, end);
  }
  return std::string_view::npos;
}

class XmlReader {
 public:
  explicit XmlReader(std::string_view source) : source_(source), buffer_(source) {}

  Result<XmlElement> read(Doctype doctype) {
    const std::size_t first_tag = find_tag(source_, 0);
    std::size_t prolog_end = 0;
    if (source_.substr(first_tag).starts_with("<!")) {
      const std::size_t end = source_.find_first_of("[>", first_tag);
      if (doctype == Doctype::Refuse || (end != std::string_view::npos && source_[end] == '[')) {
        return error_at(first_tag, "it has a DTD, and those are not read");
      }
      prolog_end = end + 1;
    }
    if (const std::size_t zero = source_.find('\0'); zero != std::string_view::npos) {
      return error_at(zero, "expected XML, found the byte 0x00");
    }
    if (const std::size_t deep = find_too_deep(source_); deep != std::string_view::npos) {
      return too_deep(deep);
    }
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer_inplace(
        buffer_.data(), buffer_.size(), pugi::parse_minimal, pugi::encoding_utf8);
    if (!parsed) {
      const auto offset = static_cast<std::size_t>(parsed.offset);
      return offset + 1 >= source_.size() || source_.find('>', offset) == std::string_view::npos
                 ? error_at(source_.size(), "cut short: the text ends after " +
                                                counted(source_.size(), "byte") +
                                                ", before the root element does")
                 : error_at(offset, "not well-formed XML: " + lowercase(parsed.description()));
    }
    SAVE_TRY(root, element(document.document_element(), 1));
    SAVE_CHECK(
        expect_blank(without_bom(source_.substr(prolog_end, offset_of(root.whole) - prolog_end))));
    SAVE_CHECK(expect_blank(source_.substr(offset_of(root.whole) + root.whole.size())));
    return std::move(root);
  }

 private:
  std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - source_.data());
  }
  std::size_t end_of(std::string_view part) const { return offset_of(part) + part.size(); }

  // The source's own copy of one of pugixml's strings.
  std::string_view in_source(std::string_view parsed) const {
    return source_.substr(static_cast<std::size_t>(parsed.data() - buffer_.data()), parsed.size());
  }

  Error error_at(std::size_t offset, std::string_view problem,
                 ErrorCode code = ErrorCode::Damaged) const {
    return damage_at(source_, offset, problem, code);
  }

  Error too_deep(std::size_t offset) const {
    return error_at(offset, fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
                    ErrorCode::Limit);
  }

  // pugixml lets any reference through.
  Result<void> check_text(std::string_view text, XmlPlace place) const {
    if (!holds_any_of(text, place == XmlPlace::Content ? "&" : "&<")) {
      return {};
    }
    const Result<std::string> decoded = decode_xml(text, place);
    return decoded ? Result<void>()
                   : error_at(offset_of(text) + decoded.error().position->offset,
                              decoded.error().message);
  }

  Result<void> expect_blank(std::string_view outside) const {
    const Result<std::string> text = decode_xml(outside, XmlPlace::Content);
    if (find_tag(outside, 0) == outside.size() && text && trimmed(*text).empty()) {
      return {};
    }
    return error_at(offset_of(trimmed(outside)), "expected nothing outside the root element");
  }

  Result<void> read_attributes(pugi::xml_node node, XmlElement& out) const {
    std::set<std::string_view> seen;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = in_source(attribute.name());
      const std::size_t open = source_.find_first_of("\"'", end_of(name));
      const std::string_view value =
          source_.substr(open + 1, source_.find(source_[open], open + 1) - open - 1);
      if (!seen.insert(name).second) {
        return error_at(offset_of(name), fmt::format("the attribute {} appears twice", name));
      }
      SAVE_CHECK(check_text(value, XmlPlace::DoubleQuoted));
      out.attributes.push_back({name, value});
    }
    return {};
  }

  Result<XmlElement> element(pugi::xml_node node, std::size_t depth) const {
    XmlElement out;
    out.name = in_source(node.name());
    const std::size_t begin = offset_of(out.name) - 1;
    if (depth > kMaxNesting) {
      return too_deep(begin);
    }
    SAVE_CHECK(read_attributes(node, out));
    std::size_t end =
        source_.find('>', end_of(out.attributes.empty() ? out.name : out.attributes.back().value)) +
        1;
    if (source_[end - 2] != '/') {
      for (const pugi::xml_node child : node.children()) {
        if (child.type() == pugi::node_element) {
          SAVE_TRY(read, element(child, depth + 1));
          out.children.push_back(std::move(read));
        }
      }
      const std::size_t close =
          find_tag(source_, out.children.empty() ? end : end_of(out.children.back().whole));
      out.content = source_.substr(end, close - end);
      end = source_.find('>', close) + 1;
      for (std::size_t i = 0; i <= out.children.size(); ++i) {
        SAVE_CHECK(check_text(out.gap(i), XmlPlace::Content));
      }
    }
    out.whole = source_.substr(begin, end - begin);
    return out;
  }

  std::string_view source_;
  std::string buffer_;  // pugixml writes into it.
};

}  // namespace

std::string_view XmlElement::gap(std::size_t index) const {
  const char* begin = index == 0 ? content.begin() : children[index - 1].whole.end();
  return {begin, index == children.size() ? content.end() : children[index].whole.begin()};
}

const XmlAttribute* XmlElement::attribute(std::string_view wanted) const {
  const auto found = std::ranges::find(attributes, wanted, &XmlAttribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

bool is_xml(std::string_view bytes) {
  return trimmed(without_bom(bytes)).starts_with('<');
}

Result<XmlElement> read_xml(std::string_view source, Doctype doctype) {
  return XmlReader(source).read(doctype);
}

}  // namespace save

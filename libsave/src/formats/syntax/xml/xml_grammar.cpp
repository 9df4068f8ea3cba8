#include "formats/syntax/xml/xml_grammar.hpp"

#include <utility>

#include "base/strings.hpp"
#include "formats/syntax/xml/xml_prolog.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save {
namespace {

bool parses_as_xml(std::string_view text) {
  return is_xml(text) && read_xml(text);
}

// The offset just past the root element, or 0 if that does not end.
std::size_t end_of_root(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = find_tag(text, 0); at < text.size();) {
    const std::size_t end = end_of_tag(text, at);
    if (end == std::string_view::npos) {
      break;
    }
    depth = text[at + 1] == '/' ? depth - 1 : depth + (text[end - 2] == '/' ? 0 : 1);
    if (depth == 0) {
      return end;
    }
    at = find_tag(text, end);
  }
  return 0;
}

// Whether `rest` would continue the document if the last tag of `first` were a stray one.
bool continues_xml(std::string_view first, std::string_view rest) {
  const std::size_t tag = find_tag(rest, 0);
  return !first.ends_with("/>") && rest[0] == '<' && tag < rest.size() &&
         !rest.substr(tag).starts_with("</") &&
         parses_as_xml(std::string(first.substr(0, first.rfind('<'))) + std::string(rest));
}

// The end of a longer XML document closes the root, and does not open it.
bool may_be_end_of_xml(std::string_view first, std::string_view rest) {
  const std::string root(root_element_name(first));
  const std::string closing = "</" + root + '>';
  for (std::size_t at = rest.find('<' + root); at != std::string_view::npos;
       at = rest.find('<' + root, at + 1)) {
    if (holds_any_of(rest.substr(at + 1 + root.size(), 1), " \t\r\n/>")) {
      return false;
    }
  }
  return rest.find("<?xml") == std::string_view::npos &&
         (rest.ends_with(closing) || closing.ends_with(rest));
}

// Stray closing tags, however many, leave a rest that starts between two elements. The end of an
// older save usually starts in the middle of one.
bool starts_between_elements(std::string_view rest) {
  while (rest.starts_with("</")) {
    take_until(rest, '>');
    rest = trimmed(rest);
  }
  return rest.starts_with('<');
}

// Why the bytes after the document `first` may be data, or nothing.
std::string_view doubt_about_xml_tail(std::string_view first, std::string_view rest) {
  if (continues_xml(first, rest) ||
      (starts_between_elements(rest) && may_be_end_of_xml(first, rest))) {
    return "this could also be a stray closing tag";
  }
  if (rest.find('\0') != std::string_view::npos) {
    return "other documents may be among them";
  }
  if (holds_any_of(rest.substr(0, 1), "{[") || rest.starts_with("<?xml") || parses_as_xml(rest)) {
    return "they start another document";
  }
  if (!rest.ends_with('>')) {
    return "they do not look like the end of a save";
  }
  return may_be_end_of_xml(first, rest) ? "" : "they may hold another document";
}

std::optional<Tail> find_xml_tail(std::string_view text) {
  const std::size_t end = end_of_root(text);
  const std::string_view rest = trimmed(text.substr(end));
  if (end == 0 || rest.empty() || !parses_as_xml(text.substr(0, end))) {
    return std::nullopt;
  }
  return Tail{end, doubt_about_xml_tail(text.substr(0, end), rest)};
}

std::vector<OpenContainer> open_in_xml(std::string_view text) {
  std::vector<OpenContainer> open;
  std::string_view previous;  // The name of the sibling before the next tag.
  for (std::size_t at = find_tag(text, 0); at < text.size();) {
    const std::size_t end = end_of_tag(text, at);
    if (end == std::string_view::npos) {
      break;
    }
    const std::string_view name =
        text.substr(at + 1, text.find_first_of(" \t\r\n/>", at + 1) - at - 1);
    if (name.empty() && !open.empty()) {
      previous = text.substr(at + 2, open.back().name.size());
      open.pop_back();
    } else if (!open.empty()) {
      open.back().is_list = std::exchange(previous, name) == name;
    }
    if (!name.empty() && text[end - 2] != '/') {
      previous = {};
      open.push_back({std::string(name), "</" + std::string(name) + '>'});
    } else if (!open.empty()) {
      open.back().add_child(end);
    }
    at = find_tag(text, end);
  }
  return open;
}

}  // namespace

constinit const TextGrammar kXmlGrammar{
    .parses = parses_as_xml, .find_tail = find_xml_tail, .open_containers = open_in_xml};

}  // namespace save

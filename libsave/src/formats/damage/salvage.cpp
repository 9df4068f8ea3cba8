#include "formats/damage/salvage.hpp"

#include <algorithm>
#include <vector>

#include <utility>
#include "formats/damage/text_fixes.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/json/json_tokens.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace {

// A container that is open where the text ends.
struct Level {
  std::string name;
  std::string closer;
  bool is_list = false;
  std::size_t whole_end = 0;  // Of its last whole child.
  std::size_t whole = 0;
  std::string_view last_child{};
};

void add_whole(std::vector<Level>& open, std::size_t end) {
  open.back().whole_end = end;
  ++open.back().whole;
}

std::vector<Level> open_in_json(std::string_view text) {
  // The outermost level is for a file with one document a line.
  std::vector<Level> open{{"", "", true}};
  std::string_view name;
  for (Token token = next_significant(text, 0); token.type != Token::Type::End;
       token = next_significant(text, token.end())) {
    if (token.opens()) {
      open.push_back(
          {std::string(open.back().is_list ? "" : name), token.is('{') ? "}" : "]", token.is('[')});
    } else if (token.closes() && open.size() > 1) {
      open.pop_back();
      add_whole(open, token.end());
    } else if (token.type == Token::Type::String || token.type == Token::Type::Word) {
      // A number at the very end may have had more digits, and text there may be a name.
      const Token next = next_significant(text, token.end());
      if (next.is(':')) {
        name = token.type == Token::Type::String ? token.text.substr(1, token.text.size() - 2)
                                                 : token.text;
      } else if (next.is(',') || next.closes()) {
        add_whole(open, token.end());
      }
    }
  }
  open.erase(open.begin(), open.begin() + (open.front().whole == 0 ? 1 : 0));
  return open;
}

std::vector<Level> open_in_xml(std::string_view text) {
  std::vector<Level> open;
  for (std::size_t at = find_tag(text, 0); at < text.size();) {
    const std::size_t end = end_of_tag(text, at);
    if (end == std::string_view::npos) {
      break;
    }
    const std::string_view name =
        text.substr(at + 1, text.find_first_of(" \t\r\n/>", at + 1) - at - 1);
    if (name.empty() && !open.empty()) {
      open.pop_back();
    } else if (!open.empty()) {
      open.back().is_list = std::exchange(open.back().last_child, name) == name;
    }
    if (!name.empty() && text[end - 2] != '/') {
      open.push_back({std::string(name), "</" + std::string(name) + '>'});
    } else if (!open.empty()) {
      add_whole(open, end);
    }
    at = find_tag(text, end);
  }
  return open;
}

}  // namespace

std::optional<Salvage> salvage(std::string_view text) {
  const std::vector<Level> open = is_xml(text) ? open_in_xml(text) : open_in_json(text);
  auto last = std::ranges::find(open, true, &Level::is_list);
  // An empty list would say that there was nothing in it.
  last = last == open.end() || last->whole == 0 ? open.begin() : last;
  if (last == open.end() || last->whole == 0) {
    return std::nullopt;
  }
  Salvage out{std::string(text.substr(0, last->whole_end)), last->whole_end, {}, last->whole};
  Path path;
  for (auto level = last + 1; level != open.begin();) {
    out.text += (--level)->closer;
    if (level != open.begin()) {
      path.insert(path.begin(), PathSegment::member(level->name));
    }
  }
  out.last_list = last->is_list ? describe(path) : "";
  return parses(out.text) ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace save

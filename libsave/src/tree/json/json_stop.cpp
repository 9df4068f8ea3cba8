#include "tree/json/json_stop.hpp"

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace {

std::string describe_start(std::string_view rest) {
  if (static_cast<unsigned char>(rest[0]) < 0x20) {
    return rest[0] == '\n' || rest[0] == '\r' ? "the end of the line"
                                              : fmt::format("the byte 0x{:02x}", int{rest[0]});
  }
  return '\'' + shortened(rest.substr(0, rest.find_first_of(" \t\r\n,:]}\"", 1)), 16) + '\'';
}

Path path_to_stop(std::string_view text, std::span<const Value> open, const JsonStop& stop) {
  Path path;
  for (std::size_t i = 1; i < open.size(); ++i) {
    path.push_back(open[i - 1].is(Kind::Object) ? PathSegment::member(open[i].name())
                                                : PathSegment::item(open[i - 1].size() - 1));
  }
  if (stop.name_end != 0) {
    path.push_back(PathSegment::member(
        unescape(text.substr(stop.name_begin + 1, stop.name_end - stop.name_begin - 2))));
  }
  return path;
}

}  // namespace

Error explain_stop(Tree& tree, std::span<const NodeId> open, const JsonStop& stop,
                   const SectionFinder& find_section, const Locator& locate) {
  const std::string_view text = tree.text.view();
  std::vector<Value> containers;
  for (const NodeId id : open) {
    tree.nodes[id].end = stop.offset;
    tree.nodes[id].next = static_cast<NodeId>(tree.nodes.size());
    containers.emplace_back(&tree, id);
  }
  const bool too_deep = stop.expected == nullptr;
  Error error{too_deep ? ErrorCode::Limit : ErrorCode::Damaged};
  error.position = locate ? locate(stop.offset) : position_in(text, stop.offset);
  error.section = find_section ? find_section(containers) : "";
  std::string place = to_string(*error.position);
  if (!error.section.empty()) {
    place += ", in section " + error.section;
  } else if (const Path path = path_to_stop(text, containers, stop); !path.empty() && !too_deep) {
    place += ", in " + shortened(format_path(path), 100);
  }
  if (too_deep) {
    error.message = fmt::format("nested deeper than the limit of {} levels", kMaxNesting);
  } else if (stop.offset == text.size()) {
    error.message = fmt::format("cut short: the text ends after {}, where {} should follow",
                                counted(error.position->offset, "byte"), stop.expected);
  } else {
    error.message = fmt::format("expected {}, found {}", stop.expected,
                                describe_start(text.substr(stop.offset)));
  }
  return within(place, std::move(error));
}

}  // namespace save

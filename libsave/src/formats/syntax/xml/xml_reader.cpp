#include "formats/syntax/xml/xml_reader.hpp"

#include <algorithm>
#include <utility>

namespace save {
namespace {

class ElementCollector {
 public:
  explicit ElementCollector(std::string_view source) : source_(source), open_(1) {}

  void open(std::string_view name) { open_.emplace_back().name = name; }
  void attribute(std::string_view name, const XmlRun& value) {
    open_.back().attributes.push_back({name, value.source});
  }
  void gap(const XmlRun& run) {
    std::string_view& content = open_.back().content;
    if (run.source.data() != nullptr) {
      content = {content.data() == nullptr ? run.source.begin() : content.begin(),
                 run.source.end()};
    }
  }
  void close(const XmlRun& run, std::size_t end) {
    gap(run);
    XmlElement element = std::move(open_.back());
    open_.pop_back();
    element.whole = {element.name.begin() - 1, source_.begin() + end};
    open_.back().children.push_back(std::move(element));
  }

  XmlElement root() { return std::move(open_.front().children.front()); }

 private:
  std::string_view source_;
  std::vector<XmlElement> open_;  // The first only holds the root.
};

}  // namespace

Error malformed_xml(std::string_view source, std::size_t offset, std::string_view problem) {
  if (source.find('>', offset) == std::string_view::npos) {
    return damage_at(source, source.size(),
                     "cut short: the text ends after " + counted(source.size(), "byte") +
                         ", before the root element does");
  }
  return damage_at(source, offset, fmt::format("not well-formed XML: {}", problem));
}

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
  ElementCollector collector(source);
  SAVE_CHECK(XmlScanner(source, collector).scan(doctype));
  return collector.root();
}

}  // namespace save

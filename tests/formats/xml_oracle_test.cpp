// Our XML reader beside pugixml, on random documents and on random damage to them.
#include <rapidcheck.h>

#include <array>
#include <map>
#include <pugixml.hpp>

#include "support/random_json.hpp"
#include "support/saves.hpp"

namespace {

template <std::size_t Size>
std::string one_of(const std::array<const char*, Size>& choices) {
  return choices[pick_below(Size)];
}

std::string random_xml_text() {
  return one_of(std::array{"7", "-1.50", "true", "007", "a b", "é", "&lt;x&gt;", "&#233;", "q\\",
                           "a\r\nb", "1e", "&#x31;2"});
}

std::string random_element(int depth) {
  const std::string name = one_of(std::array{"a", "b", "c:d", "li"});
  std::string xml = '<' + name;
  for (std::size_t i = pick_below(3); i-- > 0;) {
    xml += " k" + std::to_string(i) + one_of(std::array{"=", " = "}) +
           (pick_below(2) == 0 ? "'>" + random_xml_text() + '\'' : '"' + random_xml_text() + '"');
  }
  if (pick_below(6) == 0) {
    return xml + one_of(std::array{"/>", " />"});
  }
  xml += '>';
  const std::size_t children = depth == 0 ? 0 : pick_below(6);
  for (std::size_t i = 0; i < children; ++i) {
    xml += one_of(std::array{"", " ", "\n  ", "<!-- <x> -->", "<?pi a?>\r\n"}) +
           random_element(depth - 1);
  }
  if (children == 0) {
    xml += pick_below(5) == 0 ? "<![CDATA[<&]]>" : random_xml_text();
  }
  return xml + "</" + name + one_of(std::array{">", " >"});
}

// Every attribute and every element with only text, by its path.
void collect_values(pugi::xml_node element, const std::string& path,
                    std::map<std::string, std::string>& values) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    values[path + "/@" + attribute.name()] = attribute.value();
  }
  if (!element.text().empty()) {
    values[path + "/#text"] = element.text().get();
  }
  std::map<std::string, int> seen;
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_element) {
      collect_values(child, path + '/' + child.name() + '/' + std::to_string(seen[child.name()]++),
                     values);
    }
  }
}

}  // namespace

TEST_CASE("every value of a random XML document is the one that pugixml reads") {
  CHECK(rc::check([] {
    const std::string xml = "<root>" + random_element(3) + random_element(2) + "</root>";
    pugi::xml_document oracle;
    RC_ASSERT(static_cast<bool>(oracle.load_string(xml.c_str())));
    std::map<std::string, std::string> expected;
    collect_values(oracle.document_element(), "", expected);
    const save::Document saved = document(xml);
    for (const auto& [path, value] : expected) {
      RC_ASSERT(must(saved.get({path})).at(0).raw == value);
    }
  }));
}

TEST_CASE("damaged XML that pugixml refuses is refused") {
  int refused = 0;
  CHECK(rc::check([&] {
    std::string xml = random_element(2);
    const std::size_t at = 1 + pick_below(xml.size() - 1);
    xml.replace(at, pick_below(3),
                one_of(std::array{"", "<", ">", "/", "\"", "'", " ", "=", "x", "<!", "<?", "-"}));
    if (!pugi::xml_document().load_string(xml.c_str())) {
      ++refused;
      RC_ASSERT(!save::Document::parse(save::Bytes(xml), {.format = "xml"}));
    }
  }));
  CHECK(refused > 100);
}

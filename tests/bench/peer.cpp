// What savetool is measured against: `compare A B` reads two files and compares their bytes, and
// `parse SAVE` has simdjson's DOM parse a ZOA save and each of its payloads.
#include <simdjson.h>

#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const simdjson::padded_string first = simdjson::padded_string::load(words.at(1));
  if (words[0] == "compare") {
    const simdjson::padded_string second = simdjson::padded_string::load(words.at(2));
    return std::string_view(first) == std::string_view(second) ? 0 : 1;
  }
  simdjson::dom::parser outer;
  simdjson::dom::parser inner;
  std::size_t entities = 0;
  for (const simdjson::dom::element section : outer.parse(first)["packageSections"]) {
    const std::string_view payload = section["payload"];
    entities += inner.parse(payload.data(), payload.size())["entities"].get_array().size();
  }
  std::cout << entities << '\n';
  return 0;
}

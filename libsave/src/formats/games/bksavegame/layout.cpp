#include "formats/games/bksavegame/layout.hpp"

#include "formats/games/bksavegame/bksavegame.hpp"
#include "formats/syntax/prefs/file.hpp"
#include "formats/syntax/xml/syntax.hpp"
#include "formats/syntax/xml/xml_prolog.hpp"
#include "formats/syntax/xml/xml_reader.hpp"

namespace save {
namespace {

Confidence bid_on_bksavegame(const SaveInput& input) {
  return root_element_name(input.bytes.view()) == "bksavegame" ? Confidence::Certain
                                                               : Confidence::No;
}

// The root element may start after `head`, so any XML save may be a bksavegame with a screenshot.
FileTraits bksavegame_traits(std::string_view /*file_name*/, std::string_view head) {
  return {.has_screenshot = is_xml(head) && !prefs::flavour_of(head)};
}

Result<ModelPtr> read_saved_objects(const SaveInput& input) {
  return read_bksavegame(input.bytes);
}

}  // namespace

constinit const SaveLayout kBksavegameLayout{.format = {.id = "bksavegame",
                                                        .traits = bksavegame_traits,
                                                        .is_primary = true,
                                                        .is_surely_a_save = true,
                                                        .has_sections = true,
                                                        .read = read_saved_objects},
                                             .syntax = &kXmlSyntax,
                                             .bid = bid_on_bksavegame};

}  // namespace save

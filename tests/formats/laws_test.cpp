// The three laws, on every single value of the fixtures.
#include <algorithm>

#include "fuzz/laws.hpp"
#include "support/saves.hpp"

namespace {

void check_value(const save::Document& saved, const save::FoundValue& value, bool xml) {
  const std::string text = text_of(saved);
  CAPTURE(value.path);
  CHECK(text_of(must(saved.set({value.path}, xml ? in_quotes(value.raw) : value.json)).document) ==
        text);

  // A value of the same type, which the game can still load.
  const std::string next = value.raw == "true"           ? "false"
                           : value.raw == "false"        ? "true"
                           : value.json.starts_with('"') ? "\"4242\""
                                                         : "4242";
  const std::string edited = text_of(must(saved.set({value.path}, next)).document);
  CHECK(must(document(edited).get({value.path})).at(0).json ==
        (value.json.starts_with("<![") ? "<![CDATA[4242]]>" : next));

  // Only an element that was empty may change by more than its value: its tag has to open.
  const std::string old = value.json.starts_with("<![") ? value.raw : value.json;
  const auto first_difference =
      static_cast<std::size_t>(std::ranges::mismatch(text, edited).in1 - text.begin());
  const std::size_t at = edited.rfind(next, first_difference);
  CHECK(((xml && old.empty()) || std::string(edited).replace(at, next.size(), old) == text));
}

}  // namespace

TEST_CASE("the three laws hold for each value of each fixture") {
  for (const std::string name :
       {"cocoflow/v1-before/savegame_slot_0.json", "cocoflow/v1-after/savegame_slot_0.json",
        "cocoflow/v1-edge/savegame_slot_0.json", "cocoflow/v1-edge/savegame_slot_1.json",
        "bksavegame/before.xml", "bksavegame/before-crlf.xml", "bksavegame/after.xml",
        "bksavegame/interrupted.xml", "bksavegame/invented-children.xml", "xml/colony.xml"}) {
    CAPTURE(name);
    const save::Document saved = document(fixture(name));
    std::size_t checked = 0;
    for (const save::FoundValue& value : must(saved.get({"**"}))) {
      const auto inside = saved.get({value.path.empty() ? "*" : value.path + ".*"});
      if ((!inside || inside->empty()) && !value.raw.starts_with('{') &&
          !value.raw.starts_with('[')) {
        check_value(saved, value,
                    name.ends_with(".xml") && !value.path.starts_with("player.prefs."));
        ++checked;
      }
    }
    CHECK(checked >= 4);
  }
}

TEST_CASE("the fuzzer's laws of editing hold for each value of a fixture in each format") {
  for (const std::string name :
       {"zoa/after.json", "cocoflow/v1-edge/savegame_slot_1.json", "es3/SaveFile.es3",
        "rooms/studio.json", "bksavegame/before-crlf.xml", "bksavegame/invented-children.xml",
        "xml/colony.xml", "prefs/prefs", "prefs/android.xml", "prefs/binary.plist",
        "prefs/xml.plist", "prefs/regedit.reg", "prefs/user.reg", "wyrd/json/before-save.json",
        "wyrd/binary/before-save.bin"}) {
    CAPTURE(name);
    const save::Document saved = document(fixture(name));
    std::size_t edited = 0;
    for (const laws::Single& single : laws::singles_of(saved)) {
      CAPTURE(single.address.path);
      if (const std::optional<std::string> broken = laws::broken_by_editing(saved, single)) {
        INFO(*broken);
        CHECK(broken->empty());
        ++edited;
      }
    }
    CHECK(edited >= 4);
  }
}

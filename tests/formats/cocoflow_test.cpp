// CoCoFlow saves: sections, the upgrade, StateGraph frames, and what the game drops or refuses.
#include "support/saves.hpp"

namespace {

// A frame with one slot, whose id ends in 07 and whose value is the i32 20. Its delta time is 0.5.
constexpr const char* kFrame =
    "UEdTQwEAAAABAAAAAAAAAAIAAAAAAAAAAAAAAAAA4D8AAAAAAAD0P6AAAABQRkNDAgAAAAIAAAAFAAAAAAAAAAYAAAAAAA"
    "AAAQAAAP//////////"
    "AQAAAAAAAAAIAAAAAAAAAAkAAAAAAAAAAwAAAAAAAAACAAAAAAAAAAAAAAAAAAAACwAAAAAAAAAMAAAAAAAAAAEAAAADAA"
    "AAAAAAAAcAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABjAAAAAAAAAAQAAAAUAAAA";

std::string cocoflow(const std::string& contexts,
                     const std::string& containers = R"({"records":[]})") {
  return R"({"schemaVersion":2,"metadata":{},"contextSection":{"records":[)" + contexts +
         R"(]},"containerSection":)" + containers + "}";
}

std::string graph(const std::string& payload,
                  const std::string& type = "CoCoFlow.StateGraph.ContextFrame") {
  return cocoflow(R"({"stableEntityId":"g","contextType":")" + type +
                  R"(","stateGraphContextPayload":")" + payload + "\"}");
}

std::string typed(const std::string& records, int format = 1) {
  return cocoflow(
      "", R"({"formatVersion":)" + std::to_string(format) + R"(,"records":[)" + records + "]}");
}

std::string codes(const std::string& text) {
  return codes_of(document(text));
}

std::string upgraded(const std::string& text) {
  const auto report = must(save::migrate(document(text), {}));
  return report.document ? text_of(*report.document) : save::first_error(report.findings)->code;
}

}  // namespace

TEST_CASE("CoCoFlow records are sections by their ids") {
  const save::Document saved = document(fixture("cocoflow/v1-before/savegame_slot_0.json"));
  CHECK(saved.format() == "cocoflow");
  REQUIRE(saved.sections().size() == 7);
  CHECK(saved.sections()[2].id == "context/RT_5c0e7a91d2b3");
  CHECK(saved.sections()[2].note == "Active");
  CHECK(saved.sections()[4].id == "container/container.player.questbook");
  CHECK(saved.sections()[4].owner == "QuestBook");
  const save::Document two = document(
      typed(R"({"typeId":"A:Chest","id":"1","data":{}},{"typeId":"A:Door","id":"1","data":{}})"));
  CHECK(two.sections()[1].id == "container/A:Door/1");
  CHECK(two.sections()[1].owner == "A:Door");
}

TEST_CASE("a CoCoFlow pair diffs by key and names its enums") {
  const auto report = must(save::diff(document(fixture("cocoflow/v1-before/savegame_slot_0.json")),
                                      document(fixture("cocoflow/v1-after/savegame_slot_0.json"))));
  CHECK(report.count(save::SaveDiffOperation::Added) == 1);
  CHECK(report.count(save::SaveDiffOperation::Removed) == 1);
  CHECK_CONTAINS(changes_in(report), "~entries[entryId=342f1dda65fa44d887b8ac3f5defe66e].count");
  const save::Change& status = report.entries_for_package("QuestBook").at(0)->changes.at(2);
  CHECK(status.old_value == "1");
  CHECK(status.old_label + ' ' + status.new_label == "Active Completed");
}

TEST_CASE("a record with no id is still compared") {
  CHECK(changes_in(must(save::diff(document(cocoflow(R"({"stableEntityId":"a"},{"x":1.5})")),
                                   document(cocoflow(R"({"x":2.5},{"stableEntityId":"a"})"))))) ==
        "~contextSection.records[0].x");
}

TEST_CASE("the CoCoFlow upgrade sets the number and fills what is missing") {
  const std::string old = fixture("cocoflow/v1-before/savegame_slot_0.json");
  CHECK(upgraded(old) == replaced(old, "\"schemaVersion\": 1", "\"schemaVersion\": 2"));
  CHECK(
      upgraded(R"({"SchemaVersion":-3,"ContextSection":{"Records":null},"metadata":null})") ==
      R"({"SchemaVersion":2,"ContextSection":{"Records":[]},"metadata":{},"containerSection":{"records":[]}})");
  CHECK(upgraded(replaced(cocoflow(""), "2", "3")) == "newer-than-owner");
  CHECK(upgraded(R"({"contextSection":{}})") == R"({"contextSection":{}})");
}

TEST_CASE("a project step follows the built-in one and rules go by the short type name") {
  const auto rules = project(R"({"root":{"version":3,"steps":[{"from":2,"to":3,"ops":[
      {"op":"rename","path":"contextSection.records[*].IntFacts.n","to":"count"}]}]},"packages":{"Game.Hero":{"ignore":["IntFacts"]}}})");
  const std::string text = cocoflow(
      R"({"stableEntityId":"a","contextType":"Game.Hero, Game, Version=0.0","IntFacts":{"n":1}})");
  const save::Document after = must(save::migrate(document(text), rules)).document.value();
  CHECK(text_of(after) == replaced(replaced(text, "\"n\"", "\"count\""), "2", "3"));
  CHECK(changes_in(must(save::diff(document(text), after, rules))) == "~schemaVersion");
}

TEST_CASE("a StateGraph frame is read and edited and compared by slot") {
  const save::Document saved = document(graph(kFrame));
  CHECK(codes(graph(kFrame)).empty());
  CHECK(must(saved.get({"stateGraphContextPayload.layoutHash", "context/g"})).at(0).json ==
        "18446744073709551615");
  const std::string path =
      "stateGraphContextPayload.slots[id=00000000000000030000000000000007].bytes";
  const save::Document edited = must(saved.set({path, "context/g"}, R"("23000000")")).document;
  CHECK(text_of(edited) == graph(replaced(kFrame, "AAQAAAAUAAAA", "AAQAAAAjAAAA")));
  const auto report = must(save::diff(saved, edited));
  CHECK(changes_in(report) == '~' + path);
  CHECK(report.entries.at(1).changes.at(0).new_label == "35 as i32");
  CHECK_CONTAINS(error_of(saved.set({"stateGraphContextPayload.extra", "context/g"}, "1")),
                 "no room");
  CHECK_CONTAINS(error_of(saved.set({"stateGraphContextPayload.tick", "context/g"}, "-1")),
                 "\"tick\"");
}

TEST_CASE("validate reports what CoCoFlow would drop") {
  CHECK(codes(cocoflow(R"({"stableEntityId":"a"},{"STABLEENTITYID":"a"})")) ==
        "error duplicate-section;");
  CHECK(codes(cocoflow(R"({"stableEntityId":""})")) == "error dropped-data;");
  CHECK(codes(cocoflow("null")) == "warning dropped-data;");
  CHECK(codes(cocoflow(R"({"stableEntityId":"a","stringFacts":{},"mana":1})")) ==
        "warning dropped-data;");
  CHECK(codes(cocoflow("", R"({"records":[{"containerId":"c"}]})")) == "info gameplay-containers;");
  CHECK(codes(R"({"playerData":{},"inventoryData":{}})") == "error unversioned-save;");
  CHECK(upgraded(R"({"playerData":{},"inventoryData":{}})") == "unversioned-save");
}

TEST_CASE("validate reports what CoCoFlow would refuse") {
  const std::string frame = kFrame;
  const std::string chest = R"({"typeId":"T","id":"a","data":{}})";
  for (const std::string& text :
       {graph(""), graph(frame, "Game.Hero"), graph("not base64"), graph("AAAA"),
        graph(frame.substr(0, 100)), graph("AAAA" + frame.substr(4)),
        text_of(must(must(save::Document::parse(graph(frame), {.format = "json"}))
                         .set({"**.deltaTime"}, "0"))
                    .document),
        typed(chest, 2), typed(R"({"typeId":"T","id":"a"})"),
        typed(replaced(chest, "\"a\"", "\" \"")),
        typed(replaced(chest, "{}", "{\"d\":" + std::string(64, '[') + std::string(64, ']') + '}')),
        cocoflow("", R"({"formatVersion":1})"), cocoflow("7")}) {
    CAPTURE(text);
    CHECK(codes(text) == "error load-failure;");
  }
  CHECK(codes(typed(chest)).empty());
  CHECK(codes(typed(chest + ',' + chest)) == "error duplicate-section;");
  CHECK(codes(cocoflow("", R"({"records":[)" + chest + "]}")).starts_with("error load-failure;"));
}

TEST_CASE("an edit that the game could not load is refused") {
  CHECK_CONTAINS(after_set(graph(kFrame), {"stateGraphContextPayload", "context/g"}, "\"AAAA\""),
                 "would break the save");
  CHECK_CONTAINS(after_set(graph(kFrame), {"ContextType", "context/g"},
                           "\"CoCoFlow.StateGraph.ContextFrame\""),
                 "the same field");
}

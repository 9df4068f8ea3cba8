// Root steps that add, rename, split and drop sections.
#include "support/steps.hpp"

namespace {

std::string regrouped(const std::string& text, const std::string& ops,
                      const std::string& packages = "") {
  return save_after(text, project(R"({"root":{"version":3,"steps":[{"from":2,"to":3,"ops":[)" +
                                  ops + R"(]}]},"packages":{)" + packages + "}}"));
}

}  // namespace

TEST_CASE("a root step adds and renames and drops ZOA sections") {
  const std::string two = zoa({{"a", 1, R"({"x": 2.50})"}, {"b", 4, "[1]"}});
  CHECK(
      regrouped(two,
                R"({"op":"dropSection","section":"b"},{"op":"renameSection","section":"a","to":"b"},
                          {"op":"addSection","section":"c","version":7,"value":{"n":1.0}})") ==
      zoa({{"b", 1, R"({"x": 2.50})"}, {"c", 7, R"({"n":1.0})"}}, 3));
  CHECK_CONTAINS(regrouped(two, R"({"op":"renameSection","section":"a","to":"b"})"),
                 "there is a section b already");
  CHECK_CONTAINS(regrouped(two, R"({"op":"dropSection","section":"c"})"),
                 "op 1 (dropSection c): no section c");
  CHECK_CONTAINS(regrouped(two, R"({"op":"addSection","section":"c"})"), "needs a \"version\"");
  CHECK(
      regrouped(
          two,
          R"({"op":"dropSection","section":"c","optional":true},{"op":"addSection","section":"a","version":1,"optional":true})") ==
      replaced(two, "2", "3"));
  CHECK_CONTAINS(
      error_of(save::Project::parse(one_step(R"("ops":[{"op":"dropSection","section":"a"}])"))),
      "only a step of the root");
}

TEST_CASE("a section that is split off climbs its own ladder") {
  const std::string one =
      zoa({{"a", 1, R"({"hp":1,"id":18446744073709551615,"craft":{"tier":2.50}})"}});
  CHECK(
      regrouped(
          one,
          R"({"op":"splitSection","section":"a","to":"b","version":1,"paths":["id","craft.*"]})",
          R"("b":{"version":2,"steps":[{"from":1,"to":2,"ops":[{"op":"rename","path":"tier","to":"rank"}]}]})") ==
      zoa({{"a", 1, R"({"hp":1,"craft":{}})"},
           {"b", 2, R"({"id":18446744073709551615,"rank":2.50})"}},
          3));
  CHECK_CONTAINS(
      regrouped(one,
                R"({"op":"splitSection","section":"a","to":"b","version":1,"paths":["crfat"]})"),
      "did you mean \"craft\"");
  CHECK_CONTAINS(
      regrouped(zoa({{"a", 1, R"({"x":{"n":1},"y":{"n":2}})"}}),
                R"({"op":"splitSection","section":"a","to":"b","version":1,"paths":["*.n"]})"),
      "data-loss");
}

TEST_CASE("section ops work on CoCoFlow and bksavegame saves") {
  const std::string head = R"({"schemaVersion":2,"contextSection":{"records":[)";
  CHECK(
      regrouped(head + R"({"StableEntityId":"a","contextType":"T","hp":1}]}})",
                R"({"op":"renameSection","section":"context/a","to":"context/b"},
                     {"op":"splitSection","section":"context/b","to":"context/c","value":{"contextType":"U"},"paths":["hp"]})") ==
      replaced(head, "2", "3") +
          R"({"StableEntityId":"b","contextType":"T"},{"stableEntityId":"c","contextType":"U","hp":1}]}})");
  CHECK(
      regrouped(
          R"(<bksavegame version="2"><SaveGameObject name="a"><state active="true"/><x  n='1'/></SaveGameObject></bksavegame>)",
          R"({"op":"splitSection","section":"SaveGameObject/a","to":"Extra/b","paths":["x"]},
                     {"op":"renameSection","section":"SaveGameObject/a","to":"SaveGameObject/c"})") ==
      R"(<bksavegame version="3"><SaveGameObject name="c"><state active="true"/></SaveGameObject><Extra name="b"><x  n='1'/></Extra></bksavegame>)");
}

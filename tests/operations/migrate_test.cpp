// Ladders, statuses, the compatibility report, and the project file that they come from.
#include "support/saves.hpp"

namespace {

constexpr const char* kLadder = R"({"packages":{"p":{"version":5,"steps":[
    {"from":4,"to":5,"ops":[{"op":"rename","path":"b","to":"c"}]},
    {"from":3,"to":4,"ops":[{"op":"rename","path":"a","to":"b"}]},
    {"from":0,"to":1,"ops":[]}]}}})";

save::MigrationReport migrated(const std::string& text, const std::string& steps = kLadder,
                               const save::MigrateOptions& options = {}) {
  return must(save::migrate(document(text), project(steps), options));
}

std::string status_of(const ZoaSection& section) {
  const auto result = migrated(zoa({section})).sections.at(0);
  return std::string(to_string(result.status)) + ": " + result.detail;
}

std::string codes_for(const std::string& text, const save::Project& steps) {
  return codes_of(document(text), steps);
}

std::string project_error(const std::string& text) {
  return error_of(save::Project::parse(text));
}

}  // namespace

TEST_CASE("a section gets one of the six statuses") {
  CHECK(status_of({"p", 5, "{}"}) == "Restored: ");
  CHECK(status_of({"p", 3, R"({"a":1})"}) == "RestoredAfterMigration: version 3 to 5");
  CHECK(status_of({"other", 9, "not even JSON"}).starts_with("PreservedNoOwner"));
  CHECK(status_of({"p", 6, "{}"}).starts_with("FailedNewerThanOwner: saved at version 6"));
  CHECK(status_of({"p", 0, "{}"}).starts_with("FailedMigration: no step from version 1 to 3 "));
  CHECK(status_of({"p", 4, "{}"}).starts_with("FailedMigration: the step from version 4 to 5"));
  CHECK(status_of({"p", 5, "{"}).starts_with("FailedRestore"));
}

TEST_CASE("a migration changes versions and payloads and nothing else") {
  const auto report = migrated(zoa({{"mod", 1, "{ \"x\": 1e-05 }"}, {"p", 3, R"({"a":1.0})"}}));
  CHECK(text_of(report.document.value()) ==
        zoa({{"mod", 1, "{ \"x\": 1e-05 }"}, {"p", 5, R"({"c":1.0})"}}));
  const save::MigrationReplayResult& result = report.results.at(0);
  CHECK(result.package_id == "p");
  CHECK(result.end_version.number() == 5);
  CHECK(result.steps.at(0).input_payload.view() == R"({"a":1.0})");
  CHECK(result.steps.at(0).output_payload->view() == R"({"b":1.0})");
  CHECK(result.steps.at(1).output_payload->view() == R"({"c":1.0})");
  CHECK(migrated(text_of(*report.document)).results.empty());
}

TEST_CASE("a failed step leaves no document and says how far it came") {
  const auto report = migrated(zoa({{"p", 3, R"({"a":1,"c":2})"}}));
  CHECK_FALSE(report.success());
  CHECK(report.results.at(0).end_version.number() == 4);
  CHECK(report.results.at(0).steps.at(0).success);
  CHECK_FALSE(report.results.at(0).steps.at(1).success);
  CHECK_CONTAINS(report.results.at(0).error_message.value(), "would overwrite c = 2");
}

TEST_CASE("two sections with one id are refused everywhere") {
  const std::string text = zoa({{"x", 1, "{}"}, {"x", 1, "[]"}});
  CHECK_FALSE(migrated(text).success());
  CHECK(codes_for(text, {}) == "error duplicate-section;");
  CHECK_CONTAINS(error_of(save::diff(document(text), document(text))), "ambiguous");
  CHECK_CONTAINS(error_of(document(text).get({"", "x"})), "2 sections have the id x");
}

TEST_CASE("the built-in root step adds the section list and keeps unknown members") {
  const auto report = must(save::migrate(
      document(R"({"version":1,"createdUtc":"t","weaponMods":[{"q":1.0}],"extra":NaN})"), {}));
  CHECK(
      text_of(report.document.value()) ==
      R"({"version":2,"createdUtc":"t","weaponMods":[{"q":1.0}],"extra":NaN,"packageSections":[]})");
  CHECK_FALSE(report.results.at(0).package_id.has_value());
  CHECK(to_string(migrated(zoa({}, 3)).root->status) == "FailedNewerThanOwner");
  CHECK_CONTAINS(migrated(zoa({}, 0)).root->detail, "no step from version 0 to 1");
}

TEST_CASE("the root climbs before the sections") {
  const auto report = migrated(zoa({{"old", 1, "{}"}}, 1), R"({
      "root":{"version":3,"steps":[{"from":2,"to":3,"ops":[
        {"op":"replace","path":"packageSections[packageId=old].packageId","value":"new"}]}]},
      "packages":{"new":{"version":2,"steps":[{"from":1,"to":2,"ops":[]}]}}})");
  CHECK(text_of(report.document.value()) == zoa({{"new", 2, "{}"}}, 3));
}

TEST_CASE("a root step that breaks the save fails") {
  const auto report = migrated(zoa({{"a", 1, "{}"}}), R"({"root":{"version":3,"steps":[
      {"from":2,"to":3,"ops":[{"op":"copy","from":"/packageSections/0","path":"/packageSections/-"}]}]}})");
  CHECK_FALSE(report.success());
  CHECK_CONTAINS(report.root->detail, "two sections have the id a");
}

TEST_CASE("a plain save climbs by its version path and keeps how it spells a version") {
  const std::string steps = R"({"root":{"version":"2.10","versionPath":"meta.v","steps":[
      {"from":1,"to":2,"ops":[]},{"from":2,"to":"2.9","ops":[]},{"from":"2.9","to":"2.10","ops":[]}]}})";
  CHECK(text_of(migrated(R"({"meta":{"v":"1"}})", steps).document.value()) ==
        R"({"meta":{"v":"2.10"}})");
  CHECK(text_of(migrated(R"({"meta":{"v":1.0}})", steps, {{{"root", 2}}}).document.value()) ==
        R"({"meta":{"v":2.0}})");
  CHECK(codes_for("{}", project(steps)) == "error no-version;");
  CHECK(codes_for(R"({"meta":{"v":"beta"}})", project(steps)) == "error no-version;");
  CHECK_CONTAINS(error_of(save::migrate(document("{}"), project(R"({"root":{"version":2}})"))),
                 "needs \"versionPath\"");
}

TEST_CASE("a target stops a ladder early and must be on it") {
  const std::string text = zoa({{"p", 3, R"({"a":1})"}});
  CHECK(text_of(migrated(text, kLadder, {{{"p", 4}}}).document.value()) ==
        zoa({{"p", 4, R"({"b":1})"}}));
  CHECK_FALSE(migrated(text, kLadder, {{{"p", 1}}}).success());
  CHECK_CONTAINS(error_of(save::migrate(document(text), project(kLadder), {{{"p", 6}}})), "usage");
  CHECK_CONTAINS(error_of(save::migrate(document(text), project(kLadder), {{{"q", 1}}})), "usage");
}

TEST_CASE("validate tells a reachable section from a stranded one") {
  const save::Project steps = project(kLadder);
  CHECK(codes_for(zoa({{"p", 5, "{}"}}), steps).empty());
  CHECK(codes_for(zoa({{"p", 4, R"({"b":1})"}}), steps) == "info needs-migration;");
  CHECK(codes_for(zoa({{"p", 2, "{}"}}), steps) == "error migration-gap;");
  CHECK(codes_for(zoa({{"p", 4, "{}"}}), steps) == "error step-failed;");
  CHECK(codes_for(zoa({{"mod", 1, "{\"cut"}}), steps) == "info no-owner;error damaged-payload;");
  CHECK(codes_for(zoa({{"mod", 1, "QUJD"}}), steps) == "info no-owner;warning damaged-payload;");
  CHECK(codes_for(zoa({{"p", 1, "{\"cut"}}), {}) == "error damaged-payload;");
  const auto newer = must(save::validate(document(zoa({{"p", 9, "{}"}})), steps));
  CHECK_FALSE(newer.valid());
  CHECK(newer.findings.at(0).saved_version->number() == 9);
  CHECK(newer.findings.at(0).current_version->number() == 5);
}

TEST_CASE("a wrong project file is placed and explained") {
  CHECK(
      project_error("{\n \"packages\": {\"p\": {\n  \"verison\": 1}}}") ==
      R"(project: savetool.json: line 3, column 3: unknown key "verison" (did you mean "version"?) [package p])");
  CHECK_CONTAINS(project_error(R"({"packages":{"p":{"version":3,"steps":[
      {"from":1,"to":2,"ops":[]},{"from":1,"to":3,"ops":[]}]}}})"),
                 "two steps of p start from version 1");
  CHECK_CONTAINS(project_error(R"({"root":{"version":3,"steps":[{"from":2,"to":2,"ops":[]}]}})"),
                 "must lead to a later version");
  CHECK_CONTAINS(project_error(R"({"root":{"version":3,"steps":[{"from":2,"to":3}]}})"),
                 "needs \"ops\"");
  CHECK_CONTAINS(project_error(R"({"packages":{"p":{},"p":{}}})"), "appears twice");
  CHECK_CONTAINS(project_error(R"({"root":{"tolerance":{"x":-1}}})"), "not negative");
  CHECK_CONTAINS(project_error(R"({"root":)"), "project: savetool.json: line 1, column 9");
  CHECK_CONTAINS(error_of(save::migrate(
                     document(zoa({})),
                     project(R"({"root":{"version":2,"steps":[{"from":1,"to":2,"ops":[]}]}})"))),
                 "two steps of the root start from version 1");
}

TEST_CASE("a project file may hold comments and notes on standard ops") {
  const save::Project steps = project(R"(// The ladder.
      {"locations":{"x":"a//b"}, /* " */ "packages":{"p":{"version":2,"steps":[
        {"from":1,"to":2,"ops":[{"op":"remove","path":"a","why":"unused"}]}]}}})");
  CHECK(steps.versions().get_version("p").number() == 2);
  REQUIRE(steps.warnings().size() == 1);
  CHECK_CONTAINS(steps.warnings()[0], "line 3, column 59: remove ignores the key \"why\"");
}

TEST_CASE("a todo step fails") {
  const auto report =
      migrated(zoa({{"p", 1, "{}"}}),
               R"({"packages":{"p":{"version":2,"steps":[{"from":1,"to":2,"todo":true}]}}})");
  CHECK_CONTAINS(report.sections.at(0).detail, "marked \"todo\"");
}

// Versions as games write them, their order, and ranges of them.
#include "support/steps.hpp"

namespace {

// The save after a migration by a root with these members, or why it was refused.
std::string at_version(const std::string& version, const std::string& root) {
  const auto steps = save::Project::parse(R"({"root":{"versionPath":"v",)" + root + "}}");
  return steps ? save_after(R"({"v":)" + version + '}', *steps) : error_of(steps);
}

std::string step_between(const std::string& from, const std::string& to) {
  return R"("version":)" + to + R"(,"steps":[{"from":)" + from + R"(,"to":)" + to +
         R"(,"ops":[]}])";
}

}  // namespace

TEST_CASE("versions of each form are in the order that their makers give them") {
  const std::vector<std::vector<std::string>> orders{
      {"0.4.3a9", "0.4.3b1", "0.4.3f3", "0.4.3f10", "0.4.3p1", "0.4.4f1"},
      {"1.0.0-alpha", "1.0.0-alpha.1", "1.0.0-alpha.beta", "1.0.0-beta", "1.0.0-beta.2",
       "1.0.0-beta.11", "1.0.0-rc2", "1.0.0-rc10", "1.0.0", "v1.0.1"},
      {"2023-12-31", "2024-01-02", "2024-01-02T09:00:00Z", "2024-01-02T10:00:00Z"},
      {"1.4.3901 rev 99", "1.4.3901 rev 238", "1.5.1 rev 2"},
      {"-1", "0.5", "0.45", "1", "10"}};
  for (const auto& order : orders) {
    for (std::size_t i = 1; i < order.size(); ++i) {
      CAPTURE(order[i]);
      CHECK(save::Version::parse(order[i - 1]).value() < save::Version::parse(order[i]).value());
    }
  }
  CHECK(save::Version::parse("1.2.0+77") == save::Version::parse("1.2"));
  CHECK(!save::Version::parse("1.2+77").value().number());
  for (const char* text : {"", "abc", "1.", "1..2", "1.-2", "0xZ", "v", "99999999999999999999"}) {
    CHECK(!save::Version::parse(text));
  }
}

TEST_CASE("a step stamps a version with a suffix as text") {
  CHECK(at_version(R"("0.4.3f3")", step_between(R"("0.4.3f3")", R"("0.4.4f10")")) ==
        R"({"v":"0.4.4f10"})");
  CHECK(at_version("1", step_between("1", R"("2-rc1")")) == R"({"v":"2-rc1"})");
  CHECK_CONTAINS(at_version(R"("0.4.4f11")", step_between(R"("0.4.3f3")", R"("0.4.4f10")")),
                 "newer-than-owner");
}

TEST_CASE("decimal versions need the project to say so") {
  const std::string as_text = step_between(R"("0.45")", R"("0.5")");
  CHECK_CONTAINS(at_version("0.45", as_text), R"(add "versionOrder": "decimal")");
  CHECK(at_version("0.45", as_text + R"(,"versionOrder":"decimal")") == R"({"v":0.5})");
  CHECK(at_version("0.450", step_between("0.45", "0.5")) == R"({"v":0.5})");
  CHECK_CONTAINS(at_version("0.6", step_between("0.45", "0.5")), "newer-than-owner");
  CHECK(at_version("0.5", step_between("0.5", "0.45")) == R"({"v":0.45})");
  CHECK_CONTAINS(at_version(R"("1.2.3")", step_between("0.45", "0.5")), "is not a decimal number");
}

TEST_CASE("an order that is in doubt is refused until versionOrder says it") {
  const std::string range = step_between(R"(["1.0","1.2"])", R"("1.3")");
  for (const std::string version : {R"("1.2b")", R"("1.2-hotfix")", R"("2024-01-02")", "1.15"}) {
    CAPTURE(version);
    CHECK_CONTAINS(at_version(version, range), "games differ on whether version");
  }
  CHECK(at_version(R"("1.2-rc1")", range) == R"({"v":"1.3"})");
  CHECK(at_version(R"("1.1b")", range) == R"({"v":"1.3"})");
  CHECK(at_version("1.15", range + R"(,"versionOrder":"decimal")") == R"({"v":1.3})");
  CHECK_CONTAINS(at_version("1.15", range + R"(,"versionOrder":"dotted")"), "newer-than-owner");
  CHECK_CONTAINS(at_version("1", step_between(R"(["1.2","1.12"])", "2")), "versionOrder");
  const std::string tenth = step_between(R"("1-rc10")", R"("1-rc2")");
  CHECK_CONTAINS(at_version(R"("1-rc10")", tenth), "a step must lead to a later version");
  CHECK(at_version(R"("1-rc10")", tenth + R"(,"versionOrder":"semver")") == R"({"v":"1-rc2"})");
}

TEST_CASE("a list orders versions of any form and refuses the others") {
  const std::string root = step_between(R"(["Pre-alpha","Alpha 17"])", R"("Beta")") +
                           R"(,"versionOrder":["Pre-alpha","Alpha 9","Alpha 17","Beta","1.0"])";
  CHECK(at_version(R"("Alpha 9")", root) == R"({"v":"Beta"})");
  CHECK_CONTAINS(at_version(R"("1.0")", root), "newer-than-owner");
  CHECK_CONTAINS(at_version(R"("Alpha 10")", root), R"(is not in the list "versionOrder")");
  CHECK_CONTAINS(at_version("1", R"("version":1,"versionOrder":[1,1])"), "each version once");
  CHECK_CONTAINS(at_version("1", R"("version":1,"versionOrder":"float")"), R"("decimal")");
}

TEST_CASE("a step starts from a range and a range of versions is current") {
  const std::string root = R"("version":[5,8],"steps":[
      {"from":[1,3],"to":4,"ops":[{"op":"default","path":"a","value":1}]},
      {"from":4,"to":6,"ops":[]}])";
  CHECK(at_version("1", root) == R"({"v":6,"a":1})");
  CHECK(at_version("3", root) == R"({"v":6,"a":1})");
  CHECK(at_version("5", root) == R"({"v":5})");
  CHECK(at_version("8", root) == R"({"v":8})");
  CHECK_CONTAINS(at_version("9", root), "newer than 8");
  CHECK_CONTAINS(at_version("0", root), "no step from version 0 to 1");
  CHECK(at_version("4", step_between("[1,4]", "4")) == R"({"v":4})");
  CHECK_CONTAINS(at_version("1", replaced(root, R"("from":4)", R"("from":3)")),
                 "two steps of root start from version 3");
  CHECK_CONTAINS(at_version("1", replaced(root, R"("from":4)", R"("from":5)")), "current already");
  CHECK_CONTAINS(at_version("1", step_between("[3,1]", "4")), "3 comes after 1");
  CHECK_CONTAINS(at_version("1", step_between("[1]", "4")), "[LOWEST, HIGHEST]");
}

TEST_CASE("a section from a range is stamped and traced with its own versions") {
  const save::Project steps =
      project(R"({"packages":{"p":{"version":[4,6],"steps":[{"from":[1,3],"to":5,"ops":[]},]}}})");
  const auto report = must(save::migrate(document(zoa({{"p", 2, "{}"}})), steps));
  CHECK(text_of(*report.document) == zoa({{"p", 5, "{}"}}));
  CHECK(report.results.at(0).steps.at(0).from_version == 2);
  save::Coverage coverage(steps);
  coverage.add(report);
  CHECK(coverage.unexercised().empty());
}

TEST_CASE("init picks the member that changes between the samples") {
  const std::vector samples{document(R"({"DataVersion":0,"GameVersion":"0.4.3f3"})"),
                            document(R"({"DataVersion":0,"GameVersion":"0.4.4f10"})")};
  const save::Project drafted = project(must(save::draft_project(samples)).text);
  CHECK(drafted.root_version()->text() == "0.4.4f10");
  const std::vector decimals{document(R"({"v":0.45})"), document(R"({"v":0.5})")};
  CHECK_CONTAINS(must(save::draft_project(decimals)).notes.back(), R"("decimal")");
}

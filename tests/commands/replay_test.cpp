// replay as a CI gate: each way in which it must fail.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

void write_trace(const Scratch& scratch, const std::string& output) {
  scratch.write(
      "after.trace.json",
      R"([{"packageId":"com.zoa.crafting","steps":[{"fromVersion":1,"toVersion":2,"outputPayload":)" +
          in_quotes(R"({"unlockedRecipeIds":)" + output +
                    R"(,"workbenchTier":2,"crafterSteamId":76561198012345677,"speed":1.0})") +
          "}]}]");
}

}  // namespace

TEST_CASE("the fixtures of the demo game replay strictly and stay as they are") {
  const Scratch scratch("demo");
  const auto files = scratch.files();
  const Run run = scratch.savetool("replay . --strict");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out, "5 fixtures: 5 passed, 0 failed.");
  CHECK(scratch.files() == files);
}

TEST_CASE("a wrong result fails and shows the field even if it is noise or ignored") {
  const Scratch scratch("demo");
  const Run run = scratch.shell(
      R"(sed -i 's/100.0/100/; s/"demo.player": {/&"ignore":["**"],/' savetool.json; savetool replay .)");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "FAIL  ./v1/harbour.json: the result differs");
  CHECK_CONTAINS(run.out, "vitals.oil   100.0 -> 100");
}

TEST_CASE("a refusal must be the expected one") {
  const Scratch scratch("demo");
  scratch.write("refused/from-a-later-build.refused", "FailedMigration");
  CHECK_CONTAINS(scratch.savetool("replay refused").out,
                 "but it is refused with FailedNewerThanOwner");
  CHECK(scratch.shell("rm refused/*.refused; savetool replay refused").exit == 1);
  CHECK_CONTAINS(
      scratch
          .shell("rm v1/*.expected.*; echo FailedMigration >v1/harbour.refused; savetool replay v1")
          .out,
      "but it migrates");
}

TEST_CASE("a trace pins each step") {
  const Scratch scratch("zoa");
  write_trace(scratch, R"(["recipe.bandage"])");
  CHECK(scratch.savetool("replay after.json --strict").exit == 0);
  write_trace(scratch, "[]");
  CHECK_CONTAINS(scratch.savetool("replay after.json").out,
                 "the step of com.zoa.crafting from version 1 to 2 gives another result");
  scratch.write("after.trace.json", "[]");
  CHECK_CONTAINS(scratch.savetool("replay after.json").out, "is not in the trace");
  scratch.write("after.trace.json", "[{");
  CHECK(scratch.savetool("replay after.json").exit == 1);
}

TEST_CASE("an unpinned fixture passes unless the replay is strict") {
  const Scratch scratch("zoa");
  const Run run = scratch.savetool("replay .");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out, "3 passed (3 unpinned)");
  CHECK(scratch.savetool("replay . --strict").exit == 1);
  scratch.write("cut.json", "{");
  CHECK(scratch.savetool("replay .").exit == 1);
}

TEST_CASE("a report among the fixtures is not replayed the next time") {
  const Scratch scratch("demo");
  CHECK(scratch.savetool("replay . --strict --report report.json").exit == 0);
  CHECK(scratch.savetool("replay . --strict --report report.json").exit == 0);
}

TEST_CASE("replay with nothing to check is not a pass") {
  const Scratch scratch("zoa");
  CHECK(scratch.shell("mkdir none; savetool replay none").exit == 2);
  CHECK(scratch.savetool("replay typo").exit == 2);
  CHECK(scratch.shell("rm savetool.json; savetool replay .").exit == 2);
}

TEST_CASE("an expectation whose fixture is gone fails a strict replay") {
  const Scratch scratch("demo");
  CHECK_CONTAINS(scratch.shell("rm v1/harbour.json; savetool replay .").err,
                 "harbour.expected.json: there is no fixture");
  CHECK(scratch.savetool("replay . --strict").exit == 1);
}

TEST_CASE("a failure shows under quiet and replaces an earlier passing report") {
  const Scratch scratch("demo");
  REQUIRE(scratch.savetool("replay . --report r.json").exit == 0);
  CHECK_CONTAINS(scratch.shell("rm refused/*.refused; savetool replay . --quiet").err, "FAIL");
  scratch.write("savetool.json", "{");
  CHECK(scratch.savetool("replay . --report r.json").exit == 2);
  CHECK(scratch.read("r.json").starts_with(R"({"reportVersion":1,"success":false,)"));
}

TEST_CASE("threads: many fixtures give the same lines in the same order on any number of threads") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"root":{"version":2,"versionPath":"v","steps":[
      {"from":1,"to":2,"ops":[{"op":"rename","path":"n","to":"m"}]}]}})");
  for (int i = 0; i < 600; ++i) {
    const std::string name = "d" + std::to_string(i % 3) + "/s" + std::to_string(i);
    scratch.write(name + ".json", R"({"v":1,"n":)" + std::to_string(i) + '}');
    scratch.write(name + ".expected.json",
                  R"({"v":2,"m":)" + std::to_string(i == 77 ? 0 : i) + '}');
  }
  const Run alone = scratch.savetool("replay . -j1");
  CHECK_CONTAINS(alone.out, "599 passed, 1 failed");
  CHECK(scratch.savetool("replay . -j4").out == alone.out);
}

TEST_CASE("annotations name each failed fixture and each gap, with their text escaped") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"root":{"version":3,"versionPath":"v","steps":[
      {"from":1,"to":2,"ops":[]},{"from":2,"to":3,"ops":[]}]}})");
  scratch.write("saves/a,b.json", R"({"v":2,"t":"5%"})");
  scratch.write("saves/a,b.expected.json", R"({"v":3,"t":"6%"})");
  const Run github = scratch.savetool("replay saves --annotations github");
  CHECK(github.exit == 1);
  CHECK(github.out.starts_with("::error file=saves/a%2Cb.json,line=1,title=savetool replay::FAIL"));
  CHECK_CONTAINS(github.out, R"("6%25" -> "5%25"%0A)");
  CHECK_CONTAINS(github.out, "\n::warning file=savetool.json,line=1,");
  CHECK(std::ranges::count(github.out, '\n') == 2);
  CHECK_CONTAINS(github.err, "1 fixture: 0 passed, 1 failed");

  const auto gitlab =
      nlohmann::json::parse(scratch.savetool("replay saves --annotations gitlab --strict").out);
  REQUIRE(gitlab.size() == 2);
  CHECK(gitlab[0]["location"]["path"] == "saves/a,b.json");
  CHECK(gitlab[1]["severity"] == "major");
  CHECK(gitlab[0]["fingerprint"] != gitlab[1]["fingerprint"]);

  CHECK(scratch.savetool("replay saves --annotations github --json").exit == 2);
  CHECK_CONTAINS(scratch.savetool("replay missing --json").out, R"("location":null)");
  scratch.write("saves/next.json", R"({"v":4})");
  CHECK_CONTAINS(scratch.savetool("replay saves/next.json --bless").err, "raise \"version\"");
  scratch.write("savetool.json", "{\n\"rot\":{}}");
  CHECK_CONTAINS(scratch.savetool("replay saves --annotations github").out,
                 "::error file=savetool.json,line=2,");
}

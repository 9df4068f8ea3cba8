// The fields that scripts rely on.
#include <nlohmann/json.hpp>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using Json = nlohmann::json;

// The report's values at these JSON Pointers, as one line.
std::string fields(const std::string& report, const std::vector<std::string>& pointers) {
  const Json parsed = Json::parse(report);
  CHECK(parsed.at("reportVersion").dump() == "1");
  std::string line;
  for (const std::string& pointer : pointers) {
    line += (line.empty() ? "" : " ") + parsed.at(Json::json_pointer(pointer)).dump();
  }
  return line;
}

}  // namespace

TEST_CASE("the diff report carries values as exact text") {
  const Scratch scratch("zoa");
  const std::string report = scratch.savetool("--json diff before.json after.json").out;
  CHECK(fields(report, {"/hasChanges", "/addedCount", "/removedCount", "/modifiedCount",
                        "/entries/0/path", "/entries/3/path", "/entries/3/changes/0/noise"}) ==
        R"(true 0 0 2 "root" "section:com.zoa.inventory" "reorder")");
  CHECK(fields(report, {"/entries/4/changes/4"}) ==
        R"({"newValue":"9007199254740993","noise":null,"oldValue":"9007199254740992",)"
        R"("operation":"Modified","path":"lastAttackerEntityId"})");
  CHECK(scratch.savetool("diff before.json after.json --format json").out == report);
  CHECK_CONTAINS(fields(scratch.savetool("diff before.json after.json --json --payloads").out,
                        {"/entries/1/oldValue"}),
                 "2.50");
}

TEST_CASE("the inspect report has statuses only with a project file") {
  const Scratch scratch("zoa");
  CHECK(fields(scratch.savetool("inspect after.json --json").out,
               {"/format", "/version", "/sections/2/section", "/sections/2/bytes",
                "/sections/2/status"}) ==
        R"("zoa" 2 "com.zoa.crafting" 102 "RestoredAfterMigration")");
  CHECK(fields(scratch.shell("rm savetool.json; savetool inspect after.json --json").out,
               {"/sections/2/status"}) == "null");
}

TEST_CASE("the validate report names both versions") {
  CHECK(fields(Scratch("demo").savetool("validate refused --json").out,
               {"/valid", "/findings/0/code", "/findings/0/severity", "/findings/0/section",
                "/findings/0/savedVersion", "/findings/0/currentVersion"}) ==
        R"(false "newer-than-owner" "error" "demo.inventory" 4 3)");
}

TEST_CASE("the report file is one document and follows the latest run") {
  const Scratch scratch("demo");
  CHECK(scratch.savetool("migrate v1/harbour.json --dry-run --report r.json").exit == 0);
  CHECK(fields(scratch.read("r.json"),
               {"/success", "/saves/0/results/1/packageId", "/saves/0/results/1/startVersion",
                "/saves/0/results/1/endVersion", "/saves/0/results/1/errorMessage",
                "/saves/0/results/1/steps/1/fromVersion"}) ==
        R"(true "demo.inventory" 1 3 null 2)");
  CHECK(scratch.savetool("migrate refused --dry-run --report r.json").exit == 1);
  CHECK(fields(scratch.read("r.json"),
               {"/success", "/saves/0/sections/1/status", "/saves/0/error/code"}) ==
        R"(false "FailedNewerThanOwner" "refused")");
  CHECK(scratch.savetool("replay typo --report r.json").exit == 2);
  CHECK(fields(scratch.read("r.json"), {"/success", "/saves/0/error/code"}) ==
        R"(false "not-found")");
}

TEST_CASE("the commands that edit and move report what they did") {
  const Scratch scratch;
  scratch.write("a.json", "{\"id\":18446744073709551615,\"s\":\"\xFF\"}");
  CHECK(fields(scratch.savetool("get a.json '*' --json").out,
               {"/values/0/value", "/values/1/value"}) == R"("18446744073709551615" "\"\\xff\"")");
  CHECK(fields(scratch.savetool("set a.json id -1 --in-place --json").out,
               {"/changes/0/newValue", "/outcome"}) == R"("-1" "replaced")");
  CHECK(fields(scratch.savetool("restore a.json --json").out, {"/success"}) == "true");
  CHECK(fields(scratch.savetool("convert-backend a.json sqlite:s.db --move --json").out,
               {"/destination", "/moved"}) == R"("sqlite:s.db?slot=a" true)");
  CHECK(fields(scratch.savetool("wipe sqlite:s.db --json").out, {"/deleted", "/items"}) ==
        R"(false ["sqlite:s.db?slot=a"])");
}

TEST_CASE("a failure is a report too") {
  const Scratch scratch;
  scratch.write("cut.json", "{\n\"a\":");
  for (const std::string arguments :
       {"inspect cut.json", "diff cut.json cut.json", "migrate cut.json --dry-run",
        "get cut.json a", "set cut.json a 1 --in-place", "convert-backend cut.json b"}) {
    CHECK(fields(scratch.savetool(arguments + " --json").out,
                 {"/location", "/error/code", "/error/line", "/error/column"}) ==
          R"("cut.json" "damaged" 2 5)");
  }
  CHECK(fields(scratch.savetool("validate none.json --json").out, {"/valid", "/error/code"}) ==
        R"(false "not-found")");
  CHECK(fields(scratch.savetool("diff --json").out, {"/error/code"}) == R"("usage")");
}

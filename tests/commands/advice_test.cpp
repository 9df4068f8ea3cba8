// The library gives hints as data, and savetool puts them into words.
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("a message of the library names no flag, and its hint says what to do") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  const save::Slot slot = must(must(save::Store::open(scratch.path("a.json"))).slot());
  const auto refused = slot.put(std::string("[2]"));
  CHECK(error_of(refused) ==
        "refused: " + scratch.path("a.json") + ": it already holds different data");
  CHECK(remedies_of(refused) == std::vector{save::Remedy::Overwrite});
  const auto small = must(save::Store::open(scratch.path("a.json"), {}, {.max_size = 2}));
  CHECK(remedies_of(must(small.slot()).read()) == std::vector{save::Remedy::RaiseMaxSize});
}

TEST_CASE("savetool gives the same advice in text and in JSON") {
  const Scratch scratch;
  scratch.write("a.json", R"({"v":1})");
  scratch.write("b.json", R"({"v":2})");
  scratch.write("cut.json", R"({"v":[1)");
  scratch.write("fixtures/b.json", R"({"v":2})");
  scratch.write("savetool.json", R"({"root": {"version": 2, "versionPath": "v",
                                     "steps": [{"from": 1, "to": 2, "exec": ["cat"]}]}})");
  for (const auto& [command, advice] : std::vector<std::pair<std::string, std::string>>{
           {"get a.json v --max-size 2", "--max-size SIZE to raise"},
           {"validate cut.json", "repair --salvage to keep the intact part"},
           {"convert-backend cut.json c.json", "intact part. It was not copied"},
           {"convert-backend a.json b.json", "--overwrite to replace it"},
           {"get a.json v --as zoa", "valid JSON, which --as json reads"},
           {"restore a.json", "only --in-place and --overwrite keep one"},
           {"validate a.json", "Add --allow-exec"},
           {"diff a.json b.json --migrate", "Add --allow-exec"},
           {"replay a.json", "Add --allow-exec"},
           {"replay fixtures --strict", "--bless writes fixtures/b.expected.json"},
           {"init a.json -o new.json --overwrite", "Add --version-path"}}) {
    INFO(command);
    const Run text = scratch.savetool(command);
    CHECK_CONTAINS(text.out + text.err, advice);
    CHECK_CONTAINS(scratch.savetool(command + " --json").out, advice);
  }
  const auto report =
      nlohmann::json::parse(scratch.savetool("migrate a.json --dry-run --json").out);
  for (const char* field : {"/root/detail", "/results/0/errorMessage", "/findings/0/message"}) {
    CHECK_CONTAINS(report.at(nlohmann::json::json_pointer(field)).get<std::string>(),
                   "Add --allow-exec");
  }
}

TEST_CASE("an edit that is refused keeps the hint of its cause") {
  const Scratch scratch("wyrd/json");
  const Run run = scratch.savetool("set after-save.json x 1 --dry-run");
  CHECK_CONTAINS(run.err, "only its records can be changed; name one with --section");
}

TEST_CASE("an error from opening a location names it once") {
  CHECK_CONTAINS(error_of(save::Store::open("x?slot=a")), "usage: x?slot=a: a plain path");
  const Scratch scratch;
  CHECK_CONTAINS(scratch.shell("ln -s loop loop; savetool get loop a").err, "error: loop: cannot");
}

TEST_CASE("a program gets savetool's JSON reports from the library, with its own advice") {
  const Scratch scratch;
  const std::string before = R"({"name":"\u00e9","n":1.0})";
  scratch.write("a.json", before);
  scratch.write("b.json", "{}");
  const save::SaveDiffReport report = must(save::diff(document(before), document("{}")));
  CHECK(save::JsonReports().diff("a.json", "b.json", report) + '\n' ==
        scratch.savetool("diff a.json b.json --json").out);
  const save::Error error{.message = "too large", .hints = {{save::Remedy::RaiseMaxSize}}};
  CHECK_CONTAINS(save::JsonReports().error("a", error), R"("message":"too large",)");
  const save::JsonReports reports([](const save::Hint& /*hint*/) { return "; see Options"; });
  CHECK_CONTAINS(reports.error("a", error), R"("message":"too large; see Options",)");
}

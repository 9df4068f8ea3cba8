// A project's checks: in a migration, in each command, in a save of many files and in a game.
#include "runtime/game.hpp"

namespace {

constexpr const char* kPurseCheck = R"(function check(now, before)
  assert(now.gold >= 0, "gold is negative")
  if before then assert(now.gold == before.coins, "the gold changed") end
end)";

// The step turns 13 coins into 14 gold.
save::Project purse_project(const Scratch& scratch, const std::string& root = "") {
  scratch.write("purse.lua", kPurseCheck);
  scratch.write("savetool.json", "{" + root + R"("packages": {"p": {"version": 2,
      "checks": ["purse.lua"], "steps": [{"from": 1, "to": 2, "ops": [
        {"op": "rename", "path": "coins", "to": "gold"},
        {"op": "map", "path": "gold", "values": {"13": 14}}]}]}}})");
  return must(save::Project::load(scratch.path("savetool.json")));
}

std::string verdict_of(const std::string& script, const std::string& text = R"({"a":[2,1]})") {
  const Scratch scratch;
  scratch.write("c.lua", script);
  scratch.write("savetool.json", R"({"root": {"checks": ["c.lua"]}})");
  const save::MigrationReport report =
      must(save::migrate(document(text), must(save::Project::load(scratch.path("savetool.json")))));
  return report.document ? text_of(*report.document) : save::first_error(report.findings)->message;
}

}  // namespace

TEST_CASE("a check sees the old payload only if that was migrated") {
  const Scratch scratch;
  const save::Project rules = purse_project(scratch);
  CHECK(codes_of(document(zoa({{"p", 1, R"({"coins":5})"}})), rules) == "info needs-migration;");
  CHECK(codes_of(document(zoa({{"p", 2, R"({"gold":5})"}})), rules).empty());
  CHECK(codes_of(document(zoa({{"p", 2, R"({"gold":-5})"}})), rules) == "error check-failed;");

  const save::Document unlucky = document(zoa({{"p", 1, R"({"coins":13})"}}));
  const save::MigrationReport report = must(save::migrate(unlucky, rules));
  CHECK_FALSE(report.document);
  CHECK(report.sections[0].status == save::PackageSectionRestoreStatus::FailedMigration);
  CHECK_FALSE(report.results[0].success);
  CHECK_CONTAINS(report.findings[0].message, "purse.lua:3: the gold changed");
  CHECK(must(save::migrate(unlucky, rules, {.checks = false})).document);
  CHECK(must(save::migrate(unlucky, rules, {.targets = {{"p", 1}}})).document);
}

TEST_CASE("a check cannot change the save and fails in any way that it goes wrong") {
  CHECK_CONTAINS(verdict_of("function check() return nil, 'no gold' end"), "no gold");
  CHECK_CONTAINS(verdict_of("function check() return 'no gold' end"), "no gold");
  CHECK(verdict_of("function check(now) table.sort(now.a) now.b = 1 return now end") ==
        R"({"a":[2,1]})");
  CHECK(verdict_of("function check() assert(get('a[0]') == 2 and #all('a[*]') == 2) end") ==
        R"({"a":[2,1]})");
  CHECK_CONTAINS(verdict_of("function check(now) return now.a[1] == 1 end"), "returned false");
  CHECK_CONTAINS(verdict_of("function chek() end"), "defines no global function check");
  CHECK_CONTAINS(verdict_of("function check(now) return now.b.c end"), "c.lua:1: attempt to index");
  CHECK_CONTAINS(verdict_of("function check() io.open('x') end"), "global 'io'");
  CHECK_CONTAINS(verdict_of("function check() table.move({}, 1, 1 << 40, 2) end"), "its limit");
  // This pattern is matched in a child process.
  CHECK_CONTAINS(verdict_of("function check(now) assert(not now.s:find('.*.*.*.*a'), 'found') end",
                            R"({"s":")" + std::string(300, 'a') + "\"}"),
                 "c.lua:1: found");
}

TEST_CASE("a project with a missing or broken check is refused") {
  const Scratch scratch;
  scratch.write("bad.lua", "function check(");
  for (const auto& [value, message] :
       std::map<std::string, std::string>{{R"(["bad.lua"])", "bad.lua:1:"},
                                          {R"(["none.lua"])", "none.lua: no such file"},
                                          {R"("bad.lua")", "must be a list"}}) {
    CHECK_CONTAINS(error_of(save::Project::parse(R"({"root": {"checks": )" + value + "}}",
                                                 scratch.path("savetool.json"))),
                   message);
  }
}

TEST_CASE("validate and migrate and replay run the checks and diff does not") {
  const Scratch scratch;
  purse_project(scratch);
  scratch.write("good.json", zoa({{"p", 2, R"({"gold":5})"}}));
  scratch.write("unlucky.json", zoa({{"p", 1, R"({"coins":13})"}}));
  const auto files = scratch.files();
  for (const char* command : {"validate unlucky.json", "migrate unlucky.json --in-place",
                              "replay .", "replay unlucky.json --bless"}) {
    const Run run = scratch.savetool(std::string(command) + " --json");
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.out, R"("code":"check-failed")");
  }
  CHECK(scratch.files() == files);
  CHECK_CONTAINS(scratch.savetool("diff unlucky.json good.json --migrate").out, "14 -> 5");
  scratch.write("unlucky.refused", "check-failed\n");
  const Run replayed = scratch.savetool("replay .");
  CHECK(replayed.exit == 0);
  CHECK((replayed.out + replayed.err).find("purse.lua") == std::string::npos);
}

TEST_CASE("each file of a tree has the checks of every key and the root sees all files") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"root": {"checks": ["sum.lua"]},
      "packages": {"bags/*": {"checks": ["purse.lua"]}}})");
  scratch.write("purse.lua", kPurseCheck);
  scratch.write("sum.lua", R"(function check(now)
    local sum = 0
    for id, file in pairs(now) do sum = sum + (file.gold or 0) end
    assert(now["none.json"] == nil and sum == now["bank.json"].total, "the sum is " .. sum)
  end)");
  scratch.write("slot/bank.json", R"({"total":5})");
  scratch.write("slot/bags/a.json", R"({"gold":5})");
  scratch.write("slot/bags/icon.png", "\x89PNG");
  CHECK(scratch.savetool("validate tree:slot").exit == 0);
  scratch.write("slot/bags/b.json", R"({"gold":-1})");
  const Run run = scratch.savetool("validate tree:slot");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "section bags/b.json: a check failed: purse.lua:2: gold is negative");
  CHECK_CONTAINS(run.out, "the sum is 4");
  scratch.write("fix.lua", "function migrate(p) p.gold = 0 end");
  CHECK(scratch.savetool("edit tree:slot --lua fix.lua --in-place").exit == 1);
  CHECK(scratch.savetool("edit tree:slot --section bags/b.json --lua fix.lua --in-place").exit ==
        0);
  CHECK(scratch.savetool("validate tree:slot").exit == 0);
}

TEST_CASE("a game loads a current section that fails a check but not a badly migrated one") {
  const Scratch scratch;
  const auto system = system_in(scratch, purse_project(scratch));
  Keeps purse("p", "{}", 2);
  purse.join(*system);

  scratch.write(kSlotFile, zoa({{"p", 2, R"({"gold":-5})"}}));
  const save::RestoreReport current = must(system->load());
  CHECK(codes_in(current.findings) == "check-failed;");
  CHECK(current.findings[0].severity == save::Severity::Warning);
  CHECK(purse.state == R"({"gold":-5})");

  scratch.write(kSlotFile, zoa({{"p", 1, R"({"coins":13})"}}));
  const save::RestoreReport migrated = must(system->load());
  CHECK(migrated.sections[0].status == save::PackageSectionRestoreStatus::FailedMigration);
  CHECK_CONTAINS(migrated.failures(), "the gold changed");
  must(system->save());
  CHECK(payload_in(scratch, "p") == R"({"coins":13})");
}

TEST_CASE("in a game the checks of the root see migrated sections") {
  const Scratch scratch;
  scratch.write("rich.lua", R"(function check()
    assert(get("packageSections[packageId=p].payload.gold") < 100, "too rich") end)");
  const auto system =
      system_in(scratch, purse_project(scratch, R"("root": {"checks": ["rich.lua"]},)"));
  scratch.write(kSlotFile, zoa({{"p", 1, R"({"coins":5})"}}));
  CHECK(must(system->load()).findings.empty());
  scratch.write(kSlotFile, zoa({{"p", 2, R"({"gold":500})"}}));
  CHECK(codes_in(must(system->load()).findings) == "check-failed;");
  scratch.write(kSlotFile, zoa({{"p", 1, R"({"coins":500})"}}));
  CHECK_CONTAINS(error_of(system->load()), "too rich");
}

// diff as QA uses it: across builds, at size, in each format, on stores, and from git.
#include <algorithm>
#include <sstream>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

std::string entities(int count, const std::string& x) {
  std::string list;
  for (int i = 0; i < count; ++i) {
    list += (i == 0 ? "" : ",") + (R"({"id":"e)" + std::to_string(i)) + R"(","position":{"x":)" +
            x + "}}";
  }
  return R"({"entities":[)" + list + "]}";
}

}  // namespace

TEST_CASE("under --migrate a save from an older build gives the same four changes") {
  const Scratch scratch("zoa");
  REQUIRE(scratch.savetool("migrate after.json -o new.json").exit == 0);
  const std::string four = scratch.savetool("diff before.json after.json").out;
  CHECK_CONTAINS(four, "4 changes in 2 sections");
  const Run run = scratch.savetool("diff before.json new.json --migrate");
  CHECK(run.exit == 1);
  CHECK(run.out == four);
  CHECK(run.err == "note: before.json: com.zoa.crafting 1 -> 2, in memory\n");
  CHECK(scratch.savetool("diff new.json after.json --migrate").exit == 0);
  CHECK_CONTAINS(scratch.savetool("diff before.json new.json").err,
                 "versions differ (com.zoa.crafting 1 and 2)");
  const Run broken = scratch.shell(
      "sed -i s/unlockedRecipeId\\\"/typo\\\"/ savetool.json; savetool diff before.json new.json "
      "--migrate");
  CHECK(broken.exit == 2);
  CHECK_CONTAINS(broken.err, "before.json: com.zoa.crafting: the step from version 1 to 2 failed");
}

TEST_CASE("--migrate goes no further than the newer save") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"root":{"version":3,"versionPath":"v","steps":[
      {"from":1,"to":2,"ops":[{"op":"rename","path":"a","to":"b"}]},{"from":2,"to":3,"todo":true}]}})");
  scratch.write("1.json", R"({"v":1,"a":5})");
  scratch.write("2.json", R"({"v":2,"b":6})");
  CHECK(scratch.savetool("diff 1.json 2.json --migrate").out ==
        "root\n  ~ b   5 -> 6\n\n1 change.\n");
}

TEST_CASE("--migrate refuses a save with no version beside one that has one") {
  const Scratch scratch;
  const std::string project =
      R"({"root":{"versionPath":"v","version":2,"steps":[)"
      R"({"from":1,"to":2,"ops":[{"op":"rename","path":"coins","to":"gold"}]}]}})";
  scratch.write("savetool.json", project);
  scratch.write("old.json", R"({"coins":5})");
  scratch.write("new.json", R"({"v":2,"gold":5})");
  for (const std::string saves : {"old.json new.json", "new.json old.json"}) {
    const Run run = scratch.savetool("diff --migrate " + saves);
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, "set \"unversioned\"");
    CHECK_CONTAINS(scratch.savetool("diff " + saves).err, "root 2 and none");
  }
  scratch.write("savetool.json", replaced(project, R"("version")", R"("unversioned":1,"version")"));
  CHECK(scratch.savetool("diff --migrate old.json new.json").exit == 0);
}

TEST_CASE("a report on a folder and a table counts what it passed over") {
  const Scratch scratch;
  for (const std::string name : {"a/x", "a/sub/x", "a/other/x"}) {
    scratch.write(name + ".json", R"({"n":1})");
  }
  REQUIRE(scratch.savetool("convert-backend a sqlite:b.db").exit == 0);
  for (const std::string format : {"text", "markdown", "html"}) {
    CHECK_CONTAINS(scratch.savetool("diff a sqlite:b.db --format " + format).out,
                   "other files skipped: 2");
  }
}

TEST_CASE("thousands of like changes fold into a line and hide no other") {
  const Scratch scratch;
  scratch.write("a.json", entities(3000, "1.5"));
  scratch.write("b.json", replaced(entities(3000, "2.5"), R"("e7",)", R"("e7","hp":0,)"));
  const std::string out = scratch.savetool("diff a.json b.json").out;
  CHECK_CONTAINS(out,
                 "~ entities[*].position.x   3000 changes  (--all lists them), the first: "
                 "entities[id=e0].position.x 1.5 -> 2.5\n");
  CHECK_CONTAINS(out, "+ entities[id=e7].hp");
  CHECK(std::ranges::count(out, '\n') == 6);
  CHECK(scratch.shell("savetool diff a.json b.json --all | grep -c '^  [+~] '").out == "3001\n");
  CHECK(scratch.savetool("diff a.json b.json --stat").out ==
        "  entities  +1    ~3000\n\n3001 changes.\n");
  CHECK(scratch
            .savetool(
                "diff a.json b.json --tolerance 0.1 --tolerance '**.position=1' --ignore '**.hp'")
            .out == "3001 differences ignored, as asked.\nNo other changes.\n");
}

TEST_CASE("lines fit the terminal and long text shows its changed part") {
  const Scratch scratch;
  const std::string text = R"({"a_rather_long_member_name":{"and_another_long_one_inside":")" +
                           std::string(5000, 'x') + "OLD" + std::string(5000, 'y') +
                           R"(","id":18446744073709551615}})";
  scratch.write("a.json", text);
  scratch.write("b.json", replaced(replaced(text, "OLD", "NEWER"), "615", "614"));
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json").out, "xxNEWERyy");
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json").out,
                 "(at byte 5001 of 10003, 3 bytes replaced by 5)");
  const std::string narrow =
      scratch.shell("COLUMNS=40 savetool diff a.json b.json | sed 's/…/./g'").out;
  CHECK_CONTAINS(narrow, "18446744073709551614\n");
  std::istringstream lines(narrow);
  for (std::string line; std::getline(lines, line);) {
    CHECK(line.size() <= 40);
  }
}

TEST_CASE("markup and escapes from a save stay text in every format") {
  const Scratch scratch;
  const std::string nasty = "</script>|```\\n\\u001b[31m\xC2\x9B\x7F";
  scratch.write("a`|\x1b.json", "{\"" + nasty + "\":1}");
  scratch.write("b.json", "{\"" + nasty + "\":\"" + nasty + "\"}");
  for (const std::string command :
       {"diff a* b.json", "diff a* b.json --stat", "diff a* b.json --json",
        "diff a* b.json --format markdown", "diff a* b.json --format html",
        "diff a* b.json --format patch", "diff --git a* b.json", "inspect --flat a* b.json",
        "inspect --depth 2 --sizes a* b.json", "log '*' a* b.json"}) {
    CAPTURE(command);
    const Run run = scratch.savetool(command);
    CHECK(run.exit < 2);
    CHECK(run.out.find_first_of("\x1b\x9b\x7f") == std::string::npos);
  }
  CHECK(scratch.shell("savetool diff a* b.json --format html | grep -c '</script>'").out == "2\n");
  const std::string markdown = scratch.savetool("diff a* b.json --format markdown").out;
  CHECK(markdown.starts_with("### `` a`|\\u001b.json `` → `b.json`\n"));
  CHECK_CONTAINS(markdown, "\n````diff\n~ [\"</script>|```");
  CHECK(markdown.ends_with("\n````\n"));
}

TEST_CASE("a patch is refused where it could not give exactly B") {
  const Scratch scratch("zoa");
  CHECK(scratch.savetool("diff before.json before.json --format patch").out == "[]\n");
  CHECK(scratch.savetool("diff before.json after.json --format patch").exit == 1);
  CHECK(scratch.savetool("diff before.json after.json --format patch --ignore-noise").exit == 2);
  CHECK(scratch.savetool("diff . . --format patch").exit == 2);
}

TEST_CASE("two stores differ slot by slot and one bad slot hides no other") {
  const Scratch scratch;
  for (const std::string name : {"same", "edited", "gone"}) {
    scratch.write("a/" + name + ".json", R"({"n":1})");
  }
  REQUIRE(scratch.savetool("convert-backend a sqlite:b.db").exit == 0);
  CHECK(scratch.savetool("diff a sqlite:b.db").exit == 0);
  scratch.sql(
      "b.db",
      R"(UPDATE saves SET slot = 'new' WHERE slot = 'gone'; UPDATE saves SET data = '{"n":2}' WHERE slot = 'edited')");
  const Run run = scratch.savetool("diff a sqlite:b.db");
  CHECK(run.exit == 1);
  CHECK(
      run.out ==
      "== edited\nroot\n  ~ n   1 -> 2\n\n1 change.\n\n== gone: only in the first store\n\n== new: "
      "only in the second store\n\n"
      "4 slots: 1 different, 1 only in the first store, 1 only in the second store, 1 the same.\n");
  CHECK(scratch.savetool("diff a sqlite:b.db --match gone").exit == 1);
  CHECK(scratch.savetool("diff a sqlite:b.db --match typo").exit == 2);
  scratch.write("a/edited.json", "{");
  const Run damaged = scratch.savetool("diff a sqlite:b.db --json");
  CHECK(damaged.exit == 2);
  CHECK(std::ranges::count(damaged.out, '\n') == 4);
  CHECK_CONTAINS(damaged.out,
                 R"("before":null,"after":"sqlite:b.db?slot=new","slot":"new","hasChanges":true)");
}

TEST_CASE("the git recipes of the manual work in a real repository") {
  const Scratch scratch("zoa");
  const std::string page = slurp(SOURCE_DIR "/docs/reference/git.md");
  std::string recipes;
  for (std::size_t at = page.find("```sh\n"); at != std::string::npos;
       at = page.find("```sh\n", at + 1)) {
    recipes += page.substr(at + 6, page.find("```\n", at) - at - 6);
  }
  const auto git = [&](const std::string& commands) {
    const Run run = scratch.shell(
        "set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1\n" + commands);
    CHECK(run.exit == 0);
    return run.out;
  };
  git("git init -q; git config user.name t; git config user.email t@example.com\n" + recipes +
      "mkdir saves; cp before.json saves/a.json; cp before.json ./-x.sav; git add .; git commit "
      "-qm one; cp after.json saves/a.json");
  const std::string change = "items[instanceId=91c4].count   60 -> 30";
  CHECK_CONTAINS(git("git diff"), change);
  CHECK_CONTAINS(git("git difftool -y -t savetool"), change);
  CHECK_CONTAINS(git("git commit -qam two; git show"),
                 "\n+packageSections[packageId=com.zoa.inventory].payload.items[instanceId=91c4]."
                 "count = 30\n");
  const std::string all =
      git("git mv -- -x.sav y.sav; sed -i 's/Bunker_02/Roof/' y.sav; git rm -q saves/a.json; echo "
          "'[' >cut.sav; "
          "echo '{\"n\":1}' >new.sav; git add .; git diff --cached");
  for (const std::string part :
       {"savetool diff a/-x.sav b/y.sav", "-> \"Roof\"", "It cannot be compared: b/cut.sav: line 2",
        "It is new.\nroot\n  + n   1", "It is deleted."}) {
    CHECK_CONTAINS(all, part);
  }
}

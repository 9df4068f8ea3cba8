// The commands that only read, run as a user runs them.
#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("diff shows the four changes in the sample") {
  const Run run = Scratch("zoa").savetool("diff before.json after.json");
  CHECK(run.exit == 1);
  CHECK(run.err.empty());
  CHECK(run.out == R"(com.zoa.inventory v3
  - items[instanceId=c9d2]         itemId quest.keycard_red, count 1 (+1 more)
  ~ items[instanceId=91c4].count   60 -> 30  (ammo.556)
com.zoa.player-state v1
  ~ vitals.stamina                 62.0 -> NaN
  ~ lastAttackerEntityId           9007199254740992 -> 9007199254740993

com.zoa.inventory items matched by instanceId
4 changes in 2 sections; 2 sections unchanged.
Noise: 1 reorder, 2 floats, 5 timestamps (--all lists them).
)");
}

TEST_CASE("diff exits 0 only when nothing that counts differs") {
  const Scratch scratch("zoa");
  CHECK(scratch.savetool("diff after.json - <after.json").exit == 0);
  CHECK((kUnderWine ||
         scratch.savetool("diff before.json <(cat after.json) --section '*craft*'").exit == 0));
  const std::string noise = "diff before.json after.json --section root";
  CHECK(scratch.savetool(noise).exit == 1);
  CHECK(scratch.savetool(noise).out ==
        "Only noise differs.\nNoise: 4 timestamps (--all lists them).\n");
  CHECK(scratch.savetool(noise + " --ignore-noise").exit == 0);
  CHECK(scratch.savetool("diff before.json after.json --section com.zoa.inventroy").exit == 2);
  CHECK(scratch.savetool("diff after.json after.json >/dev/full").exit == 2);
}

TEST_CASE("options that look like lists reach the diff whole") {
  const Scratch scratch;
  scratch.write("a", R"({"a,b":1,"c":1})");
  scratch.write("b", R"({"a,b":2,"c":2})");
  CHECK(scratch.savetool(R"(diff --ignore '["a,b"]' --ignore c a b)").exit == 0);
}

TEST_CASE("diff says that a key was inferred and shows where long text differs") {
  const Scratch scratch;
  const std::string same(100, 'x');
  scratch.write("a", R"([{"id":1,"t":")" + same + R"(A"}])");
  scratch.write("b", R"([{"id":1,"t":")" + same + R"(B"}])");
  const Run run = scratch.savetool("diff a b");
  CHECK_CONTAINS(run.out, "items matched by id (inferred)");
  CHECK_CONTAINS(run.out, "xA\" -> …");
}

TEST_CASE("two spellings of an accent do not look alike") {
  CHECK_CONTAINS(Scratch().savetool("diff <(echo '[\"\xC3\xAB\"]') <(echo '[\"e\xCC\x88\"]')").out,
                 R"("ë" -> "e\u0308")");
}

TEST_CASE("text from a save cannot control a terminal") {
  const Scratch scratch;
  scratch.write("a", zoa({{"p\xC2\x9B", 1, "{}"}}));
  scratch.write("b", zoa({{"p\xC2\x9B", 1, "{\"\\u001b[2J\":\"\xC2\x9B\x7F\"}"}}));
  for (const std::string arguments :
       {"diff a b", "diff a b --json", "inspect b", "get b x --section q", "get b '**.*' --raw",
        "migrate b --dry-run"}) {
    CAPTURE(arguments);
    const std::string shown = scratch.on_terminal(arguments + " --color never", "").out;
    CHECK_CONTAINS(shown, "\\u009b");
    CHECK(shown.find_first_of("\x1B\x9B\x7F") == std::string::npos);
  }
}

TEST_CASE("colour follows the terminal and the options") {
  const Scratch scratch("zoa");
  const auto coloured = [](const Run& run) {
    return run.out.find("\x1B[31m") != std::string::npos;
  };
  CHECK(coloured(scratch.on_terminal("diff before.json after.json", "")));
  CHECK(coloured(scratch.savetool("--color always diff before.json after.json")));
  CHECK_FALSE(coloured(scratch.savetool("diff before.json after.json")));
  CHECK_FALSE(coloured(scratch.on_terminal(
      "--version >/dev/null; NO_COLOR=1 savetool diff before.json after.json", "")));
}

TEST_CASE("get prints the exact text") {
  const Scratch scratch("zoa");
  const std::string fishing = " --section com.modder.fishing";
  CHECK(scratch.savetool("get after.json rngState" + fishing).out == "18446744073709551557\n");
  CHECK(scratch.savetool("get after.json lake" + fishing).out == "\"\\u00c5sen\\/north\"\n");
  CHECK(scratch.savetool("get after.json lake --raw" + fishing).out == "Åsen/north\n");
  CHECK(scratch.savetool("get . version").out == "after\t2\nbefore\t2\nroot-v1\t1\n");
  const Run missing = scratch.savetool("get after.json lake");
  CHECK(missing.exit == 2);
  CHECK_CONTAINS(missing.err, "--section");
}

TEST_CASE("inspect shows what a load would do") {
  const Scratch scratch("zoa");
  const Run run = scratch.savetool("inspect after.json");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out,
                 "com.zoa.crafting      v1  102 B  RestoredAfterMigration  version 1 to 2");
  CHECK_CONTAINS(scratch.savetool("inspect .").out, "root-v1  zoa v1  356 B");
  CHECK(Scratch("demo").savetool("inspect refused/from-a-later-build.json").exit == 1);
}

TEST_CASE("validate says no to damage and cannot answer for a missing file") {
  const Scratch scratch("zoa");
  CHECK(scratch.savetool("validate .").exit == 0);
  scratch.write("zeroed", std::string(100, '\0'));
  scratch.write("Player.log", "[Physics] started");
  const Run run = scratch.savetool("validate .");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "3 of 4 saves are valid.");
  CHECK_CONTAINS(run.err, "Player.log: skipped");
  CHECK(scratch.savetool("validate after.json nothing.json").exit == 2);
  CHECK(scratch.savetool("validate after.json --max-size 1000").exit == 2);
  CHECK(scratch.shell("yes | savetool validate - --max-size 1MB").exit == 2);
  CHECK(scratch.shell("mkdir empty; savetool validate empty").exit == 2);
}

TEST_CASE("the project file is found upward and its locations start from it") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"locations":{"live":"sqlite:data/g.db?table=t"}})");
  scratch.write("data/deep/a.json", "[7]");
  const Run run = scratch.shell(
      "cd data/deep && savetool -q convert-backend a.json @live && savetool get '@live?slot=a' "
      "'[0]'");
  CHECK(run.out == "7\n");
  CHECK(scratch.sql("data/g.db", "SELECT * FROM t") == "a|[7]\n");
}

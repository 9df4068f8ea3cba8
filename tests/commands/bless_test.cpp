// replay: whom it blames, what it blesses, what it counts as covered, and its JUnit file.
#include "support/steps.hpp"

namespace {

// Three steps, blessed while they are right.
struct Ladder3 : Scratch {
  Ladder3() {
    steps(R"("ops":[{"op":"rename","path":"b","to":"c"},{"op":"wrap","path":"c","emptyIf":[""]}])");
    write("saves/it's.json", zoa({{"p", 1, R"({"a":"","keep":5})"}}));
    blessing = savetool("replay saves --bless");
  }

  void steps(const std::string& second) const {
    write("savetool.json", R"({"packages":{"p":{"version":4,"steps":[
        {"from":1,"to":2,"ops":[{"op":"rename","path":"a","to":"b"}]}, {"from":2,"to":3,)" +
                               second + R"(},
        {"from":3,"to":4,"ops":[{"op":"rename","path":"c","to":"d"}]}]}}})");
  }

  Run blessing;
};

constexpr const char* kWrongWrap =
    R"("ops":[{"op":"rename","path":"b","to":"c"},{"op":"wrap","path":"c"}])";

}  // namespace

TEST_CASE("blessing pins a fixture and shows what it pinned and then has nothing to do") {
  const Ladder3 game;
  CHECK(game.blessing.exit == 0);
  CHECK_CONTAINS(game.blessing.out, "+ d   []");
  CHECK(game.read("saves/it's.expected.json") == zoa({{"p", 4, R"({"d":[],"keep":5})"}}));
  CHECK(game.savetool("replay saves --strict").exit == 0);
  const auto files = game.files();
  CHECK(files.size() == 4);
  CHECK_CONTAINS(game.savetool("replay saves --bless").out, "0 files written");
  CHECK(game.files() == files);
}

TEST_CASE("breaking step 2 of 3 blames step 2 alone and the printed command reruns it") {
  const Ladder3 game;
  for (const std::string broken :
       {kWrongWrap, R"("ops":[{"op":"rename","path":"b","to":"makes step 3 fail"}])"}) {
    game.steps(broken);
    const Run run = game.savetool("replay saves");
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.out, "the step of p from version 2 to 3 gives another result");
    CHECK(run.out.find("1 to 2") == std::string::npos);
    CHECK(run.out.find("3 to 4") == std::string::npos);
    const std::size_t command = run.out.find("savetool replay");
    CHECK(game.shell(run.out.substr(command, run.out.find('\n', command) - command)).out ==
          run.out);
  }
  game.steps(kWrongWrap);
  CHECK_CONTAINS(game.savetool("replay saves").out, "+ c[0]   \"\"");
  const Run blessed = game.savetool("replay saves --bless");
  CHECK_CONTAINS(blessed.out, "Rewrote saves/it's.expected.json");
  CHECK_CONTAINS(blessed.out, "+ d[0]   \"\"");
  CHECK(game.savetool("replay saves --strict").exit == 0);
}

TEST_CASE("blessing never pins a loss nor replaces a trace from the game") {
  const Ladder3 game;
  game.write("s.lua", "function migrate(p) return { c = json.array() } end");
  game.steps(R"("lua":"s.lua")");
  game.write("saves/new.json", game.read("saves/it's.json"));
  auto files = game.files();
  const Run loss = game.savetool("replay saves --bless");
  CHECK(loss.exit == 1);
  CHECK_CONTAINS(loss.out, "it would lose keep = 5");
  CHECK(game.files() == files);

  game.steps(kWrongWrap);
  REQUIRE(
      game.shell(R"(rm saves/new.json; sed -i 's/"recordedBy": "savetool",//' saves/*.trace.json)")
          .exit == 0);
  files = game.files();
  CHECK_CONTAINS(game.savetool("replay saves --bless").out, "blessing does not replace it");
  CHECK(game.files() == files);
}

TEST_CASE("blessing pins the refusal of a newer save and refuses two fixtures of one name") {
  const Ladder3 game;
  game.write("saves/later.json", zoa({{"p", 9, "{}"}}));
  CHECK(game.savetool("replay saves --bless").exit == 0);
  CHECK(game.read("saves/later.refused") == "FailedNewerThanOwner\n");
  game.write("saves/later.sav", zoa({}));
  CHECK_CONTAINS(game.savetool("replay saves --bless").err, "would share one trace");
}

TEST_CASE("a strict replay fails on a step or an op that no fixture exercises") {
  const Ladder3 game;
  game.steps(
      R"("ops":[{"op":"rename","path":"b","to":"c"},{"op":"remove","path":"old","optional":true},{"op":"wrap","path":"c","emptyIf":[""]}])");
  const Run lax = game.savetool("replay saves");
  CHECK(lax.exit == 0);
  CHECK(lax.err ==
        "warning: no fixture exercises op 2 (remove old) in the step of p from version 2 to 3\n");
  CHECK(game.savetool("replay saves --strict --report r.json").exit == 1);
  CHECK(game.savetool("get r.json 'coverage.unexercised[*].op' --raw").out ==
        "op 2 (remove old)\n");
  game.write("saves/more.json", zoa({{"p", 2, R"({"b":"x","old":1})"}}));
  CHECK(game.savetool("replay saves --bless --strict").exit == 0);
  CHECK_CONTAINS(game.savetool("replay saves/more.json --strict").err,
                 "exercises the step of p from version 1 to 2");
}

TEST_CASE("JUnit names do not depend on where replay runs and its text stays text") {
  const Ladder3 game;
  REQUIRE(game.savetool("replay . --junit a.xml").exit == 0);
  REQUIRE(game.shell("cd saves && savetool replay \"$PWD\" --junit ../b.xml").exit == 0);
  CHECK(game.read("a.xml") == game.read("b.xml"));
  CHECK(game.savetool("replay . --strict --junit a.xml").exit == 0);
  game.write("saves/<&\x1b.json", zoa({{"p", 1, R"({"]]>\u0001":1})"}}));
  CHECK(game.savetool("replay saves --junit a.xml").exit == 1);
  CHECK(game.savetool("get a.xml 'testsuite.testcase[*].@name' --raw").out ==
        "saves/<&\\u001b.json\nsaves/it's.json\n");
  CHECK(game.savetool("get a.xml @failures").out == "1\n");
  CHECK(game.shell("echo { >savetool.json; savetool replay saves --junit a.xml").exit == 2);
  CHECK(game.shell("rm savetool.json; savetool get a.xml @errors").out == "1\n");
  CHECK_CONTAINS(game.savetool("replay saves --junit saves/*s.json").err, "not an earlier report");
}

TEST_CASE("each folder of fixtures is replayed with its own project file") {
  const Run run = Scratch().savetool("replay '" SOURCE_DIR "/fixtures' --strict");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out, "demo.inventory 1 -> 3");
  CHECK_CONTAINS(run.out, "com.zoa.crafting 1 -> 2");
}

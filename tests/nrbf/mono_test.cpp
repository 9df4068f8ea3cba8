// Mono's BinaryFormatter writes a save, and loads it after our edits. game.cs is that game.
#include "fuzz/laws.hpp"
#include "support/steps.hpp"

namespace {

class MonoGame {
 public:
  MonoGame() {
    build("");
    original = load("mono game.exe write a.sav && mono game.exe read a.sav");
  }

  void build(const std::string& arguments) const {
    const Run run =
        scratch.shell("mcs -warn:0 '" SOURCE_DIR "/tests/nrbf/game.cs' -out:game.exe " + arguments);
    REQUIRE_MESSAGE(run.exit == 0, run.err);
  }

  std::string load(const std::string& command) const {
    const Run run = scratch.shell(command);
    return run.out + run.err;
  }

  /// What the game loads after the edit, or why that was refused.
  std::string after(const std::string& kind, const std::string& edit) const {
    scratch.write("edit", kind == "lua" ? "function migrate(p)\n" + edit + "\nend\n" : edit);
    return load("savetool edit -q a.sav --" + kind +
                " edit --drops '**' --overwrite -o b.sav && mono game.exe read b.sav");
  }

  /// What the game loaded at first, with these parts replaced.
  std::string with(const std::vector<std::pair<std::string, std::string>>& changes) const {
    std::string text = original;
    for (const auto& [from, to] : changes) {
      text = replaced(text, from, to);
    }
    return text;
  }

  Scratch scratch;
  std::string original;
};

}  // namespace

TEST_CASE("nrbf: Mono's save looks as it does in C# and each value can be changed and set back") {
  const MonoGame game;
  const save::Document saved = document(game.scratch.read("a.sav"));
  const auto seen = [&](const std::string& path) { return must(saved.get({path})).at(0).json; };
  CHECK(seen("Name") + seen("rank") + seen("best") + seen("money") == R"("Ann"131.50)");
  CHECK(seen("bag[0]") == R"({"$type":"Item","name":"rope","count":2,"owner":null})");
  CHECK(seen("bag[1].owner") == R"({"$ref":"1"})");
  CHECK(seen("stats") == R"({"str":4,"$$id":5})");
  CHECK(seen("seen") + seen("gifts") + seen("flags") + seen("map") == "[]{}[][[1,2],[3,4]]");
  CHECK(seen("icon") + seen("saved") == R"("00ff""2026-01-02T03:04:05Z")");
  std::size_t edits = 0;
  for (const laws::Single& single : laws::singles_of(saved)) {
    CAPTURE(single.address.path);
    for (const char* json : {"42", R"("42")"}) {
      const auto edited = saved.set(single.address, json);
      if (edited && !laws::names_itself(single.address, edited->document)) {
        ++edits;
        CHECK(must(save::diff(saved, edited->document)).has_changes());
        CHECK(must(edited->document.set(single.address, single.json)).document.bytes() ==
              saved.bytes());
      }
    }
  }
  CHECK(edits > 25);
}

TEST_CASE("nrbf: Mono loads what ops and Lua have written") {
  const MonoGame game;
  CHECK(game.after("ops", R"([
    {"op": "replace", "path": "nick", "value": "Zoë"},
    {"op": "replace", "path": "rank", "value": 2},
    {"op": "replace", "path": "best", "value": null},
    {"op": "replace", "path": "money", "value": -0.25},
    {"op": "replace", "path": "saved", "value": "1999-12-31T23:59:59.0000001"},
    {"op": "replace", "path": "icon", "value": "010203"},
    {"op": "replace", "path": "map[1][0]", "value": 9},
    {"op": "replace", "path": "slots[3]", "value": "key"},
    {"op": "add", "path": "seen[-]", "value": 1},
    {"op": "add", "path": "route.$values[0]", "value": 4},
    {"op": "add", "path": "trail[-]", "value": {"x": 1, "y": 2.5}},
    {"op": "add", "path": "flags[-]", "value": "won"},
    {"op": "rename", "path": "stats.str", "to": "might"},
    {"op": "add", "path": "extras.note", "value": "hi"}])") ==
        game.with({{"nick=Ann", "nick=Zoë"},
                   {"Squire", "Knight"},
                   {"best=3", "best=null"},
                   {"1.50", "-0.25"},
                   {"2026-01-02T03:04:05.0000000Z", "1999-12-31T23:59:59.0000001"},
                   {"[0,255]", "[1,2,3]"},
                   {"2,3,4", "2,9,4"},
                   {"map,null,null", "map,null,key"},
                   {" seen=[]", " seen=[1]"},
                   {"[5,6]", "[4,5,6]"},
                   {"y=0}]", "y=0},{x=1 y=2.5}]"},
                   {"flags=[]", "flags=[won]"},
                   {"key=str", "key=might"},
                   {"value=8}", "value=8},{key=note value=hi}"}}));
  // The first item describes its class for the second, which refers to the hero.
  const std::string moved =
      game.with({{"{count=2 name=rope owner=null},", ""},
                 {"gifts=[]", "gifts=[{key=Knight value={count=2 name=rope owner=null}}]"},
                 {"held=@4", "held=@3"}});
  CHECK(game.after("ops", R"([{"op": "move", "from": "bag[0]", "path": "gifts[\"2\"]"}])") ==
        moved);
  CHECK(game.after("lua", R"(p.gifts["2"] = table.remove(p.bag, 1))") == moved);
  CHECK(game.after("lua", R"(p.life = 1; p["Being+life"] = 1; p.held.edge = 8)") ==
        game.with({{"life=9", "life=1"}, {"edge=7", "edge=8"}}));
  CHECK(game.after("ops", R"([{"op": "replace", "path": "held", "value": null}])") ==
        game.with({{"held=@4", "held=null"}}));
  CHECK(
      game.after("lua", R"(table.insert(p.bag, {["$type"] = "Item", name = "gem", count = 9}))") ==
      game.with({{"owner=null}]", "owner=null},{count=9 name=gem owner=null}]"}, {"@10", "@11"}}));
}

TEST_CASE("nrbf: an edit that Mono would not load as it reads is refused") {
  const MonoGame game;
  const std::string bytes = game.scratch.read("a.sav");
  for (const auto& [path, json, reason] : std::vector<std::array<std::string, 3>>{
           {"score", "2147483648", "at score: it is stored as int, which cannot hold 2147483648"},
           {"score", R"("1")", "stored as int"},
           {"nick", "1", "stored as string"},
           {"rank", "40000", "stored as short"},
           {"spot", "null", "stored as Spot"},
           {"spot.x", "0.123456789012", "the nearest is"},
           {"seen[-]", "1.5", "stored as int"},
           {"bag[-]", R"({"$type":"System.Diagnostics.Process"})", "no object of the class"},
           {"bag[0].$type", R"("Sword")", "cannot be changed"},
           {"bag[0].owner", R"({"$ref":"999"})", "no object has the $id 999"},
           {"flags", R"(["a","a"])", "the same item twice"},
           {"gifts.king", "null", "its keys are stored as Rank"},
           {"map[0][-]", "1", "fixed bounds"},
           {"life", "1", "one protected field"},
           {"more", "[1]", "is not known"}}) {
    CAPTURE(path);
    CHECK_CONTAINS(after_set(bytes, {path}, json), reason);
  }
  CHECK_CONTAINS(game.after("lua", "p.a, p.b, p.rank, p.version = p.rank, p.version, nil, nil"),
                 "stored types could be mixed up");
  CHECK_CONTAINS(game.after("lua", "p.held = nil"), "keep the object of each $ref");
  CHECK_CONTAINS(game.after("ops", R"([{"op": "replace", "path": "bag[*].count", "value": 0}])"),
                 "bag[2] is a reference");
}

TEST_CASE("nrbf: the game's next version loads a migrated save") {
  const MonoGame game;
  game.build("-d:NEXT");
  game.scratch.write("step.lua", R"(function migrate(p)
    p.Title = p.Name; p.Name = nil
    p.spare = p.bag[1]
    p.speed = 1.5
  end)");
  game.scratch.write("savetool.json",
                     R"({"root": {"versionPath": "version", "version": 3, "steps": [
    {"from": 1, "to": 2, "drops": ["cheats"], "ops": [
      {"op": "rename", "path": "**.count", "to": "amount"},
      {"op": "remove", "path": "cheats"},
      {"op": "replace", "path": "score", "value": {"$type": "long", "$value": 5000000000}},
      {"op": "add", "path": "luck", "value": {"$type": "double", "$value": 0.1}},
      {"op": "add", "path": "notes", "value": {"$type": "string[]", "$value": ["a"]}}]},
    {"from": 2, "to": 3, "lua": "step.lua"}]}})");
  const std::string loaded =
      game.load("savetool migrate -q a.sav -o b.sav && mono game.exe read b.sav");
  for (const char* part : {"{<Title>k__BackingField=Ann ", "{amount=3 name=torch owner=@0}",
                           "{amount=1 edge=7 name=Ann owner=null}", " held=@4 ", " luck=0.1 ",
                           " notes=[a] ", " score=5000000000 ", " speed=1.5 ", " version=3}",
                           " spare={amount=2 name=rope owner=null} "}) {
    CHECK_CONTAINS(loaded, part);
  }
}

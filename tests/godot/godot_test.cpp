// Godot 3 writes saves and loads them after our edits; game.gd is that game. The bytes of Godot 4
// are built here.
#include "support/godot.hpp"
#include "support/steps.hpp"

namespace godot {

TEST_CASE("godot: the engine loads a migrated save from each of its containers") {
  const Scratch scratch;
  scratch.write("game.gd", slurp(SOURCE_DIR "/tests/godot/game.gd"));
  scratch.write("step.lua", R"(function migrate(p)
    p[1].home = p[1].route[1]
    p[1].spot.x = 7
    p[2].resource_name = "mine"
    p[3] = p[3] .. "!"
  end)");
  scratch.write("savetool.json", R"json({"root": {"versionPath": "[0].version", "version": 3,
    "steps": [{"from": 1, "to": 2, "drops": ["**"], "ops": [
      {"op": "rename", "path": "[0].name", "to": "title"},
      {"op": "remove", "path": "[0].cheats"},
      {"op": "replace", "path": "[0].gold", "value": 5000000000},
      {"op": "replace", "path": "[0].speed", "value": 0.1},
      {"op": "replace", "path": "[0].door", "value": "x/y"},
      {"op": "replace", "path": "[0].icon", "value": "010203"},
      {"op": "add", "path": "[0].rest[-]", "value": [9]},
      {"op": "add", "path": "[0].tags[-]", "value": "four"},
      {"op": "add", "path": "[0].tiles[\"(5.0, 6.0)\"]", "value": 4},
      {"op": "add", "path": "[0].ids", "value": {"$type": "PoolIntArray", "$value": [8]}}]},
    {"from": 2, "to": 3, "lua": "step.lua"}]}})json");
  const Run run = scratch.shell(R"(set -e; export HOME=$PWD SAVETOOL_PASSWORD=example
    godot3-server -s game.gd write >&2
    for each in *.sav; do savetool migrate -q $each --in-place >&2; done
    godot3-server -s game.gd | grep ^loaded | uniq -c)");
  REQUIRE_MESSAGE(run.exit == 0, run.err);
  for (const char* part :
       {" 6 loaded ", R"("title": "Ann")", R"("gold": 5000000000)", R"("speed": 0.1)",
        R"(NodePath("x/y"))", "PoolByteArray( 1, 2, 3 )", R"(PoolStringArray( "a", "four" ))",
        "Vector2( 5, 6 ): 4", R"("ids": PoolIntArray( 8 ))", R"("home": Vector2( 3, 4 ))",
        R"("spot": Vector2( 7, 2 ))", R"("version": 3)", "), [ 9 ] ]", " mine 10001"}) {
    CHECK_CONTAINS(run.out, part);
  }
  CHECK(run.out.find("cheats") == std::string::npos);
  CHECK_CONTAINS(error_of(save::Document::parse(scratch.read("secret.sav"), {.password = "no"})),
                 "the password does not open");
  const auto files = scratch.files();
  scratch.savetool("wipe . --yes");
  for (const char* name : {"plain.sav", "secret.sav", "0.sav", "1.sav"}) {
    CHECK(scratch.read(name) == files.at(name));
  }
}

TEST_CASE("godot: a value must fit its type and a change of type is a difference") {
  const std::string four = samples()[1].bytes;
  CHECK_CONTAINS(after_set(four, {"spot.x"}, "0.123456789012"), "the nearest is");
  CHECK_CONTAINS(after_set(four, {"spot.z"}, "1"), "exactly the members x y");
  CHECK_CONTAINS(after_set(four, {R"(["7"][-])"}, R"("a")"), "stored as int");
  const auto differ = [](const std::string& a, const std::string& b) {
    return must(save::diff(document(stored(a)), document(stored(b)))).has_changes();
  };
  CHECK(differ(words({28, 1, 2, 3}), words({28, 1, 3, 0x40400000})));
  CHECK(differ(words({28, 1, 2, 3}), words({0x1001C, 2, 1, 2, 3})));
  CHECK_FALSE(differ(words({28, 1, 2, 3}), words({28, 1, 0x10002, 3, 0})));
}

TEST_CASE("godot: a draft states a new member's type, and set shows what was stored") {
  const Scratch scratch;
  const std::string old = samples()[1].bytes;
  const std::string vector =
      R"({"$type":"Rect2","$value":{"position":{"x":1,"y":2},"size":{"x":3,"y":4}}})";
  scratch.write("old.sav", old);
  scratch.write("new.sav", after_set(old, {"room"}, vector));
  const Run run = scratch.shell(
      "savetool draft old.sav new.sav -o savetool.json >&2 && savetool migrate old.sav -o made.sav "
      ">&2 && "
      "savetool diff made.sav new.sav --ignore saveVersion");
  CHECK_MESSAGE(run.exit == 0, (run.out + run.err));
  CHECK(must(document(old).set({"spot.x"}, "9")).assignments.at(0).new_value == "9.0");
}

TEST_CASE("godot: the engine's version is not guessed") {
  const std::string either = stored(words({2, 1})) + stored(words({14, 0, 0, 0, 0}));
  CHECK(after_set(either, {"[0]"}, "2") == replaced(either, words({2, 1}), words({2, 2})));
  CHECK_CONTAINS(after_set(either, {"[0]"}, "[]"), "does not show which wrote it");
  CHECK_CONTAINS(after_set(either, {"[1]"}, R"("00")"), "cannot be written");
}

TEST_CASE("godot: bad input is refused with its cause") {
  std::string deep;
  for (int i = 0; i < 5000; ++i) {
    deep += words({28, 1});
  }
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {stored(words({28, 0x7FFFFFFF, 0})), "a count of 2147483647"},
           {stored(deep + words({0})), "nested deeper"},
           {samples()[0].bytes + words({7}), "store_32"},
           {"GCPF" + words({1, 4096, 0xF0000000}), "unpacked from Godot's blocks"},
           {"GCPF" + words({4, 4096, 1}), "brotli"}}) {
    CHECK_CONTAINS(error_of(save::Document::parse(bytes, {.format = "godot"})), cause);
  }
  CHECK_CONTAINS(error_of(save::Document::parse("RSRC" + words({0, 0, 4, 2}))), "ResourceSaver");
}

}  // namespace godot

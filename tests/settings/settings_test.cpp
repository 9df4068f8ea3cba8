// INI and Godot's text formats. Godot 3 runs game.gd, which writes saves and loads our edits.
#include "support/steps.hpp"

namespace {

std::string settings_read_as(const std::string& text) {
  const auto read = save::Document::parse(save::Bundle(text));
  return read ? std::string(read->format()) : error_of(read);
}

bool settings_differ(const std::string& a, const std::string& b) {
  return must(save::diff(document(a), document(b))).has_changes();
}

std::string resource_with(const std::string& script, const std::string& item, int count) {
  return "[gd_resource format=3]\n\n[ext_resource path=\"res://i.gd\" id=\"" + script +
         "\"]\n\n[sub_resource type=\"Resource\" id=\"" + item + "\"]\nscript = ExtResource(\"" +
         script + "\")\ncount = " + std::to_string(count) +
         "\n\n[resource]\nbag = Array[ExtResource(\"" + script + "\")]([SubResource(\"" + item +
         "\")])\n";
}

}  // namespace

TEST_CASE("godot-text: Godot loads a migrated ConfigFile and an edited resource") {
  const Scratch scratch;
  scratch.write("project.godot", "");
  scratch.write("game.gd", slurp(SOURCE_DIR "/tests/settings/game.gd"));
  scratch.write("step.lua", R"(function migrate(p)
    p.player.health = p.player.hp; p.player.hp = nil
    p.player.speed = 4; p.player.name = p.player.name .. "\\"
    p.player.at.x = 7; p.player.path[2] = {x = 6, y = 4.5}
    p.player.bag.keys[3] = "k"
    p.world = {home = p.player.at}; p.player.at = nil
  end)");
  scratch.write("savetool.json", R"({"root":{"version":2,"versionPath":"meta.version",
    "steps":[{"from":1,"to":2,"lua":"step.lua","drops":["**"]}]}})");
  const Run run = scratch.shell(
      "export HOME=$PWD; WRITE=1 godot3-server -s game.gd && savetool migrate a.cfg -o b.cfg && "
      "savetool set a.tres resource.__meta__.gold 9 -o b.tres && "
      "savetool set b.tres 'sub_resource[0].colors[0].g' 0.5 --in-place && "
      "godot3-server -s game.gd");
  REQUIRE_MESSAGE(run.exit == 0, (run.out + run.err));
  for (const char* line :
       {"meta.version=2\n", "player.health=3\n", "player.speed=4.0\n",
        R"(player.name="A \"b\"c\\")", "player.path=PoolVector2Array( 1, 2, 6, 4.5 )",
        R"(player.bag={1: "rope","keys": [ 1, 2.5, "k" ]})", "world.home=Vector2( 7, -2 )",
        "gold=9 colors=PoolColorArray( 0, 0.5, 0, 1,"}) {
    CHECK_CONTAINS(run.out, line);
  }
}

TEST_CASE("godot-text: an edit keeps the type and a change of type is a difference") {
  const std::string head = "[a]\n\nk=";
  CHECK(after_set(head + "1.5 ; note\n", {"a.k"}, "2") == head + "2.0 ; note\n");
  CHECK(after_set(head + "&\"x\"\n", {"a.k"}, "\"y\"") == head + "&\"y\"\n");
  CHECK_CONTAINS(after_set(head + "1\n", {"a.k"}, "2.5"), "does not fit the type int");
  CHECK_CONTAINS(after_set(head + "Array[int]([])\n", {"a.k[-]"}, "\"x\""), "does not fit");
  CHECK_CONTAINS(after_set(head + "Vector2(1, 2)\n", {"a.k.z"}, "3"), "parts are fixed");
  CHECK(settings_differ(head + "3\n", head + "3.0\n"));
  CHECK(settings_differ(head + "[]\n", head + "Array[int]([])\n"));
  CHECK(settings_differ(head + "\"x\"\n", head + "&\"x\"\n"));
}

TEST_CASE("godot-text: ids are no difference and no reference may be stranded") {
  const std::string text = resource_with("1_a", "Resource_a", 1);
  CHECK_FALSE(settings_differ(text, resource_with("1_b", "Resource_b", 1)));
  CHECK(settings_differ(text, resource_with("1_b", "Resource_b", 2)));
  CHECK_CONTAINS(after_set(text, {"resource.bag[0].SubResource"}, "\"x\""), "no section before");
}

TEST_CASE("ini: an edit keeps the style and refuses what would not read back") {
  const std::string text = "[G]\r\nLove=\"1.000000\"\r\nName=\"Ann\"\r\n";
  CHECK(after_set(text, {"G.Love"}, "20") == replaced(text, "1.0", "20.0"));
  CHECK(after_set(text, {"G.Gold"}, "2.5") == text + "Gold=\"2.500000\"\r\n");
  CHECK_CONTAINS(after_set(text, {"G.Love"}, "\"x\""), "does not fit");
  CHECK_CONTAINS(after_set(text, {"G.Name"}, R"("a\nb")"), "would not read back");
  CHECK(after_set("[U]\nK=(A=True,B=\"x\")\n", {"U.K.A"}, "false") == "[U]\nK=(A=False,B=\"x\")\n");
  CHECK(settings_differ("[U]\n+K=a\n-K=a\n", "[U]\n-K=a\n+K=a\n"));
  CHECK(settings_differ("[U]\nK=1\nK=2\n", "[U]\nK=2\nK=1\n"));
  CHECK(settings_differ("[U]\nK=a\n", "[U]\nK=\"a\"\n"));
}

TEST_CASE("ini and godot-text: detection goes by layout and claims no other text") {
  CHECK(settings_read_as("[a]\nk=1\n") == "ini");
  CHECK(settings_read_as("a=1\nb=two\n") == "ini");
  CHECK(settings_read_as("[a]\n\nk=1\n") == "godot-text");
  CHECK(settings_differ("[a]\nk=1\n", "[a]\n\nk=1\n"));
  CHECK_CONTAINS(settings_read_as("[a]\n\nk=1\nv=Vector2( 1,"), "cut short");
  CHECK_CONTAINS(settings_read_as("[a]\n\nk=1\nv=tru"), "cut short");
  for (const char* other : {"[1,2", "[{\"a\":\"b=c\"}", "[INFO] x=1\n[INFO] y=2\n", "a,b\n1,x=2\n",
                            "So E=mc2.\nThat is all.\n", "t=1 l=info\nt=2 l=warn\n"}) {
    CHECK_FALSE(save::Document::parse(save::Bundle(std::string(other))));
    CHECK(settings_read_as(other).find("key=value") == std::string::npos);
  }
}

TEST_CASE("ini and godot-text: deep nesting is refused") {
  CHECK_CONTAINS(settings_read_as("[a]\n\nk=" + std::string(100'000, '[')), "nested deeper");
  CHECK_CONTAINS(settings_read_as("[a]\n\nk=" + std::string(100'000, '{')), "nested deeper");
  CHECK_CONTAINS(settings_read_as("[a]\nk=" + std::string(100'000, '(')), "nested deeper");
}

TEST_CASE("ini and godot-text: wipe keeps such files and a tree reads them") {
  const Scratch scratch;
  REQUIRE(scratch.shell("mkdir s").exit == 0);
  for (const char* name : {"s/a.ini", "s/b.sav", "s/c"}) {
    scratch.write(name, "[a]\nk=1\n");
  }
  for (const char* name : {"s/d.cfg", "s/e.save"}) {
    scratch.write(name, "[a]\n\nk=2\n");
  }
  scratch.write("s/f.tres", resource_with("1", "2", 3));
  scratch.savetool("wipe s --yes");
  CHECK(scratch.shell("ls s | wc -l").out == "6\n");
  CHECK(scratch.savetool("get tree:s a.k --section a.ini").out == "1\n");
  CHECK(scratch.savetool("get tree:s a.k --section d.cfg").out == "2\n");
}

TEST_CASE("godot-text: a new value has the type that it states or that its neighbour has") {
  const std::string head = "[a]\n\nk=";
  const auto stated = [](const std::string& type, const std::string& json) {
    return R"({"$type":")" + type + R"(","$value":)" + json + '}';
  };
  CHECK(after_set(head + "1\n", {"a.k"}, stated("Vector2", R"({"x":1,"y":2})")) ==
        head + "Vector2(1, 2)\n");
  CHECK(after_set(head + "{}\n", {"a.k"}, stated("Array[int]", "[1]")) ==
        head + "Array[int]([1])\n");
  CHECK_CONTAINS(after_set(head + "1\n", {"a.n"}, stated("Hero", "1")),
                 "the type Hero cannot be used");
  CHECK_CONTAINS(after_set(head + "Vector2( 1, 2 )\n", {"a.n"}, stated("StringName", R"("x")")),
                 "Godot 3");
  CHECK_CONTAINS(after_set(head + "[{\"at\": Vector2(1, 2), 7: 1.5}]\n", {"a.k[-]"},
                           R"({"at":{"x":3,"y":4},"7":2})"),
                 "\"at\": Vector2(3, 4),\n7: 2.0");
  CHECK_CONTAINS(after_set(head + "{Vector2(1, 2): 1}\n", {R"k(a.k["(3, 4)"])k"}, "1"),
                 "spell it like");
  CHECK_CONTAINS(after_set(head + "Vector2(1, 2)\n", {"a.k.x"}, "16777217"), "does not fit");
  CHECK_CONTAINS(after_set(head + "Vector2(1, 2)\n", {"a.k.x"}, "0.100000001"), "(0.100000001, 2)");
}

TEST_CASE("godot-text: a draft states types, and puts a new version inside a section") {
  const Scratch scratch;
  scratch.write("old.cfg", "[a]\n\nk=1\n");
  scratch.write("new.cfg", "[a]\n\nk=1\nat=Vector2(1, 2)\ntag=&\"x\"\n");
  const Run run = scratch.shell(
      "savetool draft old.cfg new.cfg -o savetool.json >&2 && savetool migrate old.cfg -o -");
  CHECK_MESSAGE(run.out == scratch.read("new.cfg") + "saveVersion=2\n", run.err);
}

TEST_CASE("ini: a glob with the ending selects such files, and an exec step gets their text") {
  const Scratch scratch;
  REQUIRE(scratch.shell("mkdir s").exit == 0);
  scratch.write("s/a.ini", "[a]\nv=1\nhp=5 ; kept\n");
  scratch.write("savetool.json", R"({"root":{"version":2,"versionPath":"a.v",
    "steps":[{"from":1,"to":2,"exec":["sed","s/^hp/life/"]}]}})");
  CHECK(scratch.savetool("migrate s --match '*' --in-place --allow-exec").exit == 2);
  CHECK(scratch.savetool("migrate s --match '*.ini' --in-place --allow-exec").exit == 0);
  CHECK(scratch.read("s/a.ini") == "[a]\nv=2\nlife=5 ; kept\n");
  CHECK_CONTAINS(settings_read_as("[a]\nk=\"one\ntwo\nthree\"\n"), "a quote is not closed");
}

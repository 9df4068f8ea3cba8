// find, and inspect --path.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

constexpr const char* kFarm =
    R"({"items":[{"id":"axe","n":1500},{"id":"keycard","n":2}],"keycards":{"red":true},)"
    R"("chest":"{\"slots\":[\"old k\\u0065ycard\"]}","note":"a KEYCARD"})";

}  // namespace

TEST_CASE("find prints each path whose value or name holds the text") {
  const Scratch scratch;
  scratch.write("a.json", kFarm);
  const Run run = scratch.savetool("find a.json --value keycard");
  CHECK(run.exit == 0);
  CHECK(run.out == "items[id=keycard].id\nkeycards\nchest.slots[0]\n");
  CHECK(scratch.savetool("find a.json --value keycard -i").out == run.out + "note\n");
  CHECK(scratch.savetool("find a.json --value 50").out == "items[id=axe].n\n");
  CHECK_CONTAINS(scratch.on_terminal("find a.json --value 50", "").out, "items[id=axe].n = 1500");
  CHECK(scratch.savetool("find a.json --value sword").exit == 1);
  CHECK(scratch.savetool("find a.json --value ''").exit == 2);
  CHECK(scratch.savetool("find a.json missing.json --value axe").exit == 2);
}

TEST_CASE("find names the save and the section where there are several") {
  const Scratch scratch;
  scratch.write("s/a.json", zoa({{"bag", 1, R"({"tool":"axe"})"}, {"shed", 1, R"(["pickaxe"])"}}));
  scratch.write("s/b.xml", "<s><tool kind='axe'/></s>");
  CHECK(scratch.savetool("find s --value axe").out ==
        "s/a.json\tbag\ttool\ns/a.json\tshed\t[0]\ns/b.xml\ttool.@kind\n");
  CHECK(scratch.savetool("find s/a.json --value axe --section shed").out == "[0]\n");
  CHECK(scratch.savetool("find s/a.json --value axe --section root").exit == 1);
  CHECK(scratch.savetool("find s/a.json --value axe --section barn").exit == 2);
  scratch.write("t/axe/b.json", R"({"axes":2})");
  scratch.write("t/notes.txt", "lost my axe");
  const Run run = scratch.savetool("find tree:t --value axe");
  CHECK(run.out == "axe/b.json\t\"\"\naxe/b.json\taxes\nnotes.txt\t\"\"\n");
  CHECK_CONTAINS(run.err, "notes.txt");
}

TEST_CASE("get takes each address that find gives") {
  for (const char* name :
       {"zoa/after.json", "xml/colony.xml", "wyrd/json/before-save.json", "prefs/android.xml"}) {
    const save::Document saved = document(fixture(name));
    const std::vector<save::Occurrence> found = must(save::find_value(saved, "e")).found;
    CHECK(!found.empty());
    for (const save::Occurrence& each : found) {
      CHECK(error_of(saved.get(each.address)) == "no error");
    }
  }
}

TEST_CASE("inspect --path starts anywhere") {
  const Scratch scratch;
  scratch.write("a.json", kFarm);
  CHECK(scratch.savetool("inspect a.json --flat --path 'items[1]'").out ==
        "items[id=keycard].id = \"keycard\"\nitems[id=keycard].n = 2\n");
  CHECK(scratch.savetool("inspect a.json --flat --path 'items[*].n'").out ==
        "items[id=axe].n = 1500\nitems[id=keycard].n = 2\n");
  const Run run = scratch.savetool("inspect a.json --path chest.slots");
  CHECK_CONTAINS(run.out, "chest.slots");
  CHECK_CONTAINS(run.out, "old k");
  CHECK(run.out.find("items") == std::string::npos);
  CHECK_CONTAINS(scratch.savetool("inspect a.json --path items --sizes").out, "items[*].n");
  CHECK(scratch.savetool("inspect a.json --path itmes").exit == 2);
  scratch.write("z.json", zoa({{"bag", 1, R"({"tool":{"n":1},"x":2})"}}));
  CHECK(scratch.savetool("inspect z.json --section bag --path tool --flat").out == "tool.n = 1\n");
}

TEST_CASE("inspect --path without a section names the files that have the path") {
  const Scratch scratch;
  scratch.write("slot/Money.json", R"({"bank":{"gold":5}})");
  scratch.write("slot/Time.json", R"({"day":5})");
  CHECK_CONTAINS(scratch.savetool("inspect tree:slot --path '**.gold'").err,
                 "the path is in Money.json");
}

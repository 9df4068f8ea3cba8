// Mono's XmlSerializer writes a save, and loads it after our edits. farm.cs is that game.
#include "support/steps.hpp"

TEST_CASE("XmlSerializer loads the values that an edit and a migration wrote") {
  const Scratch scratch;
  const auto output_of = [&](const std::string& command) {
    const Run run = scratch.shell(command);
    return run.out + run.err;
  };
  const std::string build = "mcs -warn:0 '" SOURCE_DIR "/tests/formats/farm.cs' -out:farm.exe";
  const std::string first =
      output_of(build + " && mono farm.exe write a.xml && mono farm.exe read a.xml");
  REQUIRE(first ==
          "gold=9007199254740993 hint=dig version=1 owner=(Ann) energy=0.1 season=Spring pet=() "
          "plots=() bag=seed*3;hoe*1@2;");

  scratch.write("ops.json", R"([
    {"op": "replace", "path": "owner", "value": "Zoë <&> \"Z\"\r\nii"},
    {"op": "replace", "path": "season", "value": "Winter"},
    {"op": "replace", "path": "pet", "value": 7},
    {"op": "replace", "path": "bag.Item[0].@name", "value": "a\tb"},
    {"op": "add", "path": "plots.int[-]", "value": 4},
    {"op": "add", "path": "bag.Item[-]", "value": {"@xsi:type": "Tool", "@name": "axe", "count": 1, "level": 5}}])");
  CHECK(output_of("savetool edit -q a.xml --ops ops.json --drops '**' -o b.xml && mono farm.exe "
                  "read b.xml") ==
        "gold=9007199254740993 hint=dig version=1 owner=(Zoë <&> \"Z\"\r\nii) energy=0.1 "
        "season=Winter pet=(7) plots=(4) bag=a\tb*3;hoe*1@2;axe*1@5;");

  scratch.write("savetool.json", R"({"root": {"versionPath": "version", "version": 3, "steps": [
    {"from": 1, "to": 2, "ops": [{"op": "rename", "path": "gold", "to": "coins"}, {"op": "remove", "path": "hint"},
                                 {"op": "default", "path": "married", "value": true}]},
    {"from": 2, "to": 3, "lua": "double.lua"}]}})");
  scratch.write("double.lua",
                "function migrate(p) for _, item in ipairs(p.bag.Item) do item.count = item.count "
                "* 2 end end");
  CHECK(output_of(build +
                  " -d:V2 && savetool migrate -q a.xml -o c.xml && mono farm.exe read c.xml") ==
        "coins=9007199254740993 married=True version=3 owner=(Ann) energy=0.1 season=Spring pet=() "
        "plots=() bag=seed*6;hoe*2@2;");
}

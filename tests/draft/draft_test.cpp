// draft: what it finds, what it leaves as a todo, and how it changes a project file.
#include "support/steps.hpp"

namespace {

save::StepsDraft draft_between(const std::vector<std::string>& earlier,
                               const std::vector<std::string>& later) {
  std::vector<save::Document> olds;
  std::vector<save::Document> news;
  std::ranges::transform(earlier, std::back_inserter(olds), document);
  std::ranges::transform(later, std::back_inserter(news), document);
  return must(save::draft_steps(olds, news));
}

// The ops and the todos of the draft between the members of two plain saves, one a line.
std::string drafted_for(const std::string& earlier, const std::string& later) {
  std::string lines;
  const save::StepsDraft draft =
      draft_between({R"({"version":1,)" + earlier + '}'}, {R"({"version":2,)" + later + '}'});
  for (const save::DraftedOp& op : draft.steps.at(0).ops) {
    lines += op.is_candidate ? "" : op.summary + '\n';
  }
  for (const std::string& question : draft.steps.at(0).todo) {
    lines += "todo: " + question + '\n';
  }
  return lines;
}

std::string migrated_by_draft(const std::string& earlier, const std::string& later) {
  return save_after(earlier, project(draft_between({earlier}, {later}).project.text));
}

}  // namespace

TEST_CASE("draft finds renames by name or by value and also inside lists") {
  CHECK(drafted_for(R"("m_Gold":5,"bag":[{"id":"axe","qty":1}])",
                    R"("bag":[{"id":"gem","count":9}],"gold":70)") ==
        "rename m_Gold to gold\nrename bag[*].qty to count\n");
  CHECK(drafted_for(R"("a":"Ann","b":"Bergen")", R"("town":"Bergen","hero":"Ann")") ==
        "rename a to hero\nrename b to town\n");
  CHECK(drafted_for(R"("things":[{"sort":1,"worth":2}])", R"("loot":[{"sort":7,"worth":9}])") ==
        "rename things to loot\n");
  CHECK(drafted_for(R"("quests":{"a-1":{"st":"open"}})", R"("quests":{"b-2":{"phase":"open"}})") ==
        "rename quests.*.st to phase\n");
}

TEST_CASE("draft moves members into and out of objects") {
  CHECK(migrated_by_draft(R"({"version":1,"pos_x":1.5,"pos_y":2.5,"hp":7})",
                          R"({"version":2,"pos":{"x":8.5,"y":9.5},"hp":{"current":3,"max":10}})") ==
        R"({"version":2,"hp":{"current":7,"max":10},"pos":{"x":1.5,"y":2.5}})");
  const save::Project flattens =
      project(draft_between({R"({"version":1,"stats":{"mana":1,"luck":2}})"},
                            {R"({"version":2,"mana":5,"luck":6})"})
                  .project.text);
  CHECK(save_after(R"({"version":1,"stats":{"mana":3,"luck":4}})", flattens) ==
        R"({"version":2,"mana":3,"luck":4})");
  CHECK_CONTAINS(save_after(R"({"version":1,"stats":{"mana":3,"luck":4,"mod":1}})", flattens),
                 "it is not empty");
}

TEST_CASE("draft changes types only as the samples show") {
  CHECK(drafted_for(R"("id":76561198000000123,"on":1,"speed":2)",
                    R"("id":"76561198000000999","on":false,"speed":3.0)") ==
        "convert id to string\nconvert on to boolean\nconvert speed to float\n");
  CHECK(drafted_for(R"("who":"Ann","mode":1)", R"("who":"Ann","mode":"hard")") ==
        "map mode by { \"1\": \"hard\" }\n");
  CHECK_CONTAINS(drafted_for(R"("who":"Ann","mode":1)", R"("who":"Bob","mode":"hard")"),
                 "todo: mode has values such as 1, and now such as \"hard\"");
  CHECK_CONTAINS(drafted_for(R"("pets":["cat"])", R"("pets":"cat")"), "needs a Lua step");
}

TEST_CASE("draft asks where it would have to guess or to lose data") {
  CHECK(drafted_for(R"("tip":3,"who":"Ann")", R"("who":"Ann")") ==
        "todo: tip (3) is not in any newer save. Should it be dropped?\n");
  CHECK_CONTAINS(drafted_for(R"("tip":3)", R"("score":40,"rank":12)"),
                 "Is it dropped, or is it now one of score, rank?");
  CHECK_CONTAINS(drafted_for(R"("time":90)", R"("timeMs":90000)"), "todo: time");
  CHECK_CONTAINS(drafted_for(R"("health":9)", R"("maxHealth":50)"), "todo: health");
  CHECK_CONTAINS(drafted_for(R"("spawn":{"x":1,"y":2})", R"("wind":{"x":7,"y":8})"), "todo: spawn");
  CHECK_CONTAINS(drafted_for(R"("a":1)", R"("a":1,"accountId":"f00d")"), "one player's own");
  CHECK_CONTAINS(drafted_for(R"("inventory":{"axe":1})", R"("inventory":{"axe":1,"gem":9})"),
                 "todo: inventory.gem is new, unless it is a key of a map");
  CHECK_CONTAINS(
      drafted_for(R"("l":[{"type":"a"},{"type":"b"}])", R"("l":[{"type":"a","n":1},{"type":"b"}])"),
      "only in some kinds of object (by their type)");
}

TEST_CASE("draft does not hand one player's data to another or to another member") {
  CHECK_CONTAINS(drafted_for(R"("a":1)", R"("a":1,"hat":{"name":"Straw Hat","price":5})"),
                 "todo: hat is new");
  CHECK_CONTAINS(drafted_for(R"("a":1)", R"("a":1,"contact":"ann@example.org")"), "todo: contact");
  CHECK_CONTAINS(drafted_for(R"("name":"Ann")", R"("hero":"Cy","pet":{"name":"Rex"})"),
                 "todo: name");
  CHECK_CONTAINS(drafted_for(R"("tags":"a,b")", R"("tags":["a","b"])"), "Splitting the text");
  CHECK_CONTAINS(
      drafted_for(R"("l":[{"$type":"Sword","id":"s1"}])", R"("l":[{"$type":"Weapon","id":"s1"}])"),
      R"(looks renamed by { "Sword": "Weapon" })");
  CHECK(drafted_for(R"("l":[{"id":1,"ench":"fire"},{"id":2}])",
                    R"("l":[{"id":1,"modifier":"fire"},{"id":2}])") ==
        "rename l[*].ench to modifier\n");
}

TEST_CASE("a draft that would change a newer save with no version says todo") {
  for (const char* later : {R"({"tags":["a"]})", R"({"tags":{"value":"a"}})"}) {
    CHECK_CONTAINS(draft_between({R"({"tags":"a"})"}, {later}).steps.at(0).todo.at(0),
                   "Have the game write the version");
  }
}

TEST_CASE("a draft for XML suits saves with more or fewer elements than its samples") {
  const save::Project steps =
      project(draft_between({"<s><v>1</v><Bag><Item><Qty>1</Qty></Item></Bag><hat>x</hat></s>"},
                            {"<s><v>2</v><Bag><Item><Count>1</Count></Item></Bag><Hat>x</Hat></s>"})
                  .project.text);
  CHECK(save_after("<s><v>1</v><Bag><Item><Qty>2</Qty></Item><Item><Qty>3</Qty></Item></Bag></s>",
                   steps) ==
        "<s><v>2</v><Bag><Item><Count>2</Count></Item><Item><Count>3</Count></Item></Bag></s>");
  CHECK_CONTAINS(draft_between({"<a><v>1</v></a>"}, {"<b><v>2</v></b>"}).steps.at(0).todo.at(0),
                 "the root element is <a>");
  CHECK_CONTAINS(
      draft_between({"<a><v>1</v><mode>2</mode></a>"}, {"<a><v>2</v><mode>Hard</mode></a>"})
          .steps.at(0)
          .todo.at(0),
      "What does each become?");
}

TEST_CASE("draft takes other items and empty lists for no change") {
  CHECK(drafted_for(R"("l":[{"type":"axe","damage":3}],"m":[],"n":null,"o":{"17":1})",
                    R"("l":[{"type":"tea","heal":5}],"m":[{"a":1}],"n":{"b":2},"o":{"40":2})")
            .empty());
}

TEST_CASE("a todo blocks its step until a candidate is chosen") {
  const Scratch game;
  game.write("old.json", R"({"version":1,"tip":3})");
  game.write("new.json", R"({"version":2})");
  CHECK(game.savetool("draft old.json new.json -o savetool.json").exit == 0);
  CHECK_CONTAINS(game.savetool("migrate old.json -o -").err, "Should it be dropped?");
  game.shell(R"(sed -i '/"tip (3)/d; s|// {|{|' savetool.json)");
  CHECK(game.savetool("migrate old.json -o -").out == R"({"version":2})");
}

TEST_CASE("draft gives saves with no version one and spreads a rename over similar lists") {
  const std::string earlier =
      R"({"lamps":[{"id":"a","x":1,"y":2,"z":3}],"signs":[{"id":"b","x":4,"y":5,"z":6}],"bells":[]})";
  const std::string later = R"({"lamps":[{"itemID":"c","x":7,"y":8,"z":9}],"signs":[],"bells":[]})";
  const save::Project steps = project(draft_between({earlier}, {later}).project.text);
  CHECK(save_after(R"({"lamps":[],"signs":[{"id":1}],"bells":[{"id":2}]})", steps) ==
        R"({"lamps":[],"signs":[{"itemID":1}],"bells":[{"itemID":2}],"saveVersion":2})");
  CHECK(save_after(later, steps) == replaced(later, "[]}", R"([],"saveVersion":2})"));
}

TEST_CASE("draft reads the order of versions from its two sides") {
  CHECK(migrated_by_draft(R"({"v":0.45,"ore":30})", R"({"v":0.5,"ores":31})") ==
        R"({"v":0.5,"ores":30})");
  CHECK(migrated_by_draft(R"({"version":"Alpha 9"})", R"({"version":"Beta"})") ==
        R"({"version":"Beta"})");
  CHECK(migrated_by_draft(R"({"v":"1.2b"})", R"({"v":"1.2"})") == R"({"v":"1.2"})");
  CHECK(migrated_by_draft("{\"a\":1}", R"({"a":1,"version":3})") == R"({"a":1,"version":3})");
  CHECK_THROWS_WITH(draft_between({R"({"v":2})"}, {R"({"v":1})"}),
                    doctest::Contains("give the older saves first"));
  CHECK_CONTAINS(
      draft_between({R"({"v":2,"hp":1})"}, {R"({"v":2,"health":1})"}).steps.at(0).todo.at(0),
      "Both releases write version 2");
}

TEST_CASE("draft works on XML and on JSON inside strings") {
  CHECK(
      migrated_by_draft(
          R"(<s version="1"><hp>7</hp><bag><li qty="2"/><li qty="3"/></bag></s>)",
          R"(<s version="2"><vitals><health>9</health></vitals><bag><li count="5"/></bag></s>)") ==
      R"(<s version="2"><bag><li count="2"/><li count="3"/></bag><vitals><health>7</health></vitals></s>)");
  CHECK(migrated_by_draft(R"({"v":1,"data":"{\"xp\":40}"})",
                          R"({"v":2,"data":"{\"experience\":9}"})") ==
        R"({"v":2,"data":"{\"experience\":40}"})");
}

TEST_CASE("draft writes the crafting step") {
  const std::string earlier =
      zoa({{"c", 1, R"({"unlockedRecipeId":"bandage","workbenchTier":2})"}});
  CHECK(
      migrated_by_draft(
          earlier, zoa({{"c", 2, R"({"unlockedRecipeIds":["axe","rope"],"workbenchTier":1})"}})) ==
      zoa({{"c", 2, R"({"unlockedRecipeIds":["bandage"],"workbenchTier":2})"}}));
}

TEST_CASE("draft moves members across sections by a step of the root or says that it needs one") {
  const std::string earlier = zoa({{"hero", 1, R"({"hp":5,"recipes":["tea"]})"}});
  const std::vector<ZoaSection> split{{"hero", 1, R"({"hp":6})"},
                                      {"craft", 1, R"({"tier":0,"recipes":["pie"]})"}};
  const save::Document moved = document(migrated_by_draft(earlier, zoa(split, 3)));
  CHECK(moved.payload(moved.sections()[0]).view() == R"({"hp":5})");
  CHECK(moved.payload(moved.sections()[1]).view() == R"({"tier":0,"recipes":["tea"]})");
  CHECK(migrated_by_draft(earlier, zoa({{"player", 1, R"({"hp":6,"recipes":[]})"}}, 3)) ==
        zoa({{"player", 1, R"({"hp":5,"recipes":["tea"]})"}}, 3));
  CHECK_CONTAINS(draft_between({earlier}, {zoa({{"hero", 2, R"({"hp":6})"}, split[1]})})
                     .steps.at(0)
                     .todo.at(0),
                 "recipes of hero looks moved to recipes of craft");
}

TEST_CASE("the drafts for the demo game's releases migrate its first save") {
  const Scratch game("demo");
  game.shell("rm savetool.json");
  for (const char* pair : {"v1/harbour.json v2/cliffs.json", "v2/cliffs.json v3/before.json"}) {
    const Run run = game.savetool(std::string("draft --in-place ") + pair);
    CHECK_CONTAINS(run.out, "the older saves have the shape of the newer ones");
    CHECK(run.out.find("todo") == std::string::npos);
  }
  game.savetool("migrate v1/harbour.json -o now.json");
  // Only the developer knows that a new game starts with 100 oil.
  CHECK(game.savetool("diff now.json v1/harbour.expected.json --ignore vitals.oil").exit == 0);
}

TEST_CASE("draft in place keeps comments and layout and replaces a bare todo") {
  const Scratch game;
  game.write("old.json", R"({"v":1,"a":1,"hp":70})");
  game.write("new.json", R"({"v":4,"b":1,"health":70})");
  const std::string head =
      "// Our game.\r\n{\"root\": {\r\n\t\"version\": 3, /* now */ \"versionPath\": \"v\",\r\n"
      "\t\"steps\": [\r\n"
      "\t\t{\"from\":1,\"to\":2,\"ops\":[{\"op\":\"rename\",\"path\":\"a\",\"to\":\"b\"}]}";
  game.write("savetool.json",
             head + ", // first\r\n\t\t{\"from\":2,\"to\":3,\"todo\":true}\r\n\t]\r\n}}\r\n");
  CHECK(game.savetool("draft old.json new.json --in-place").exit == 0);
  const std::string text = game.read("savetool.json");
  CHECK(text.starts_with(replaced(head, "3", "4") +
                         ", // first\r\n\t\t{\r\n\t\t  \"from\": 2, \"to\": 4,"));
  CHECK(text.ends_with("\r\n\t\t}\r\n\t]\r\n}}\r\n"));
  CHECK(game.savetool("migrate old.json -o -").out == game.read("new.json"));
  CHECK_CONTAINS(game.savetool("draft old.json new.json --in-place").out, "need no new step");
  CHECK(game.read("savetool.json") == text);
  CHECK(game.savetool("draft old.json new.json -o savetool.json").exit == 1);
  CHECK(game.savetool("draft old.json new.json").exit == 2);
}

TEST_CASE("draft gives each kind of file in a tree its own ladder") {
  const Scratch game;
  for (const std::string player : {"0", "1"}) {
    game.write("a/P" + player + "/Wallet.json",
               R"({"GameVersion":"0.4.3f3","gold":1)" + player + '}');
    game.write("b/P" + player + "/Wallet.json",
               R"({"GameVersion":"0.4.4f10","coins":2)" + player + '}');
  }
  CHECK_CONTAINS(game.savetool("draft tree:a tree:b --in-place").out, "rename gold to coins");
  CHECK(game.savetool("migrate tree:a -o tree:c").exit == 0);
  CHECK(game.read("c/P1/Wallet.json") == R"({"GameVersion":"0.4.4f10","coins":11})");
}

TEST_CASE("text from a save stays text in a draft") {
  const std::string text = draft_between({R"({"v":1,"a":"x\n*/ \u202e}}","q\"\n":1})"},
                                         {R"({"v":2,"b":"x\n*/ \u202e}}"})"})
                               .project.text;
  CHECK(text.find("\xE2\x80") == std::string::npos);
  CHECK_CONTAINS(save_after(R"({"v":1})", project(text)), "is marked \"todo\"");
}

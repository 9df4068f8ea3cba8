// replay --shapes: the drift that it catches, and the differences that it lets pass.
#include <nlohmann/json.hpp>

#include "support/steps.hpp"

namespace {

struct ShapedGame : Scratch {
  explicit ShapedGame(const std::string& more = "") { rules(more); }

  void rules(const std::string& more) const {
    write("savetool.json", R"({"root":{"version":2,"versionPath":"v",)" + more +
                               R"("steps":[{"from":1,"to":2,"ops":[]}]}})");
  }
  void add(const std::string& name, int version, const std::string& members) const {
    write("saves/" + name + ".json", "{\"v\":" + std::to_string(version) + ',' + members + '}');
  }
  Run check(const std::string& flags = "") const {
    return savetool("replay saves --shapes " + flags);
  }
};

// What replay says of a later fixture, once the shape is pinned from the earlier ones.
std::string drift_of(const std::vector<std::string>& pinned, const std::string& later) {
  const ShapedGame game;
  for (std::size_t i = 0; i < pinned.size(); ++i) {
    game.add("pinned" + std::to_string(i), 2, pinned[i]);
  }
  CHECK(game.check("--bless").exit == 0);
  game.add("later", 2, later);
  const Run run = game.check();
  const std::size_t at = run.out.find("FAIL");
  CHECK(run.exit == (at == std::string::npos ? 0 : 1));
  return at == std::string::npos ? "" : run.out.substr(at);
}

}  // namespace

TEST_CASE("a forgotten op fails once for all its fixtures and names the rename") {
  const ShapedGame game;
  for (int i = 0; i < 48; ++i) {
    game.add("old" + std::to_string(i), 1, R"("bag":[{"id":1,"qty":2}],"hp":)" + std::to_string(i));
  }
  game.add("new", 2, R"("bag":[{"id":1,"count":2}],"vitals":{"health":3},"oil":1.5)");
  CHECK(game.savetool("replay saves").exit == 0);
  const Run run = game.check();
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out,
                 "bag[*].qty is not in the shape of version 2, which has bag[*].count instead");
  CHECK_CONTAINS(run.out, "which has vitals.health instead; that looks like a move");
  CHECK_CONTAINS(run.out, "oil is missing");
  CHECK_CONTAINS(run.out,
                 "In 48 fixtures: saves/old0.json, saves/old1.json, saves/old10.json and 45 more");
  CHECK(std::ranges::count(run.out, '\n') < 12);
  CHECK_CONTAINS(run.out, "1 passed (1 unpinned), 48 failed");
  const auto report =
      nlohmann::json::parse(game.shell("savetool replay saves --shapes --json | tail -1").out);
  CHECK(report["success"] == false);
  CHECK(report["drifts"][0]["path"] == "bag[*].qty");
  game.rules(R"("waive":["bag[*].qty","hp","**.oil"],)");
  CHECK(game.check().exit == 0);
}

TEST_CASE("a new format with no new version fails whether or not a shape is pinned") {
  const ShapedGame game;
  game.add("a", 2, R"("stamina":5,"count":2)");
  game.add("b", 2, R"("vigor":5,"count":2)");
  CHECK_CONTAINS(game.check("--bless").out,
                 "some saves of version 2 have stamina, and others have vigor");
  CHECK(!game.exists("shapes"));
  CHECK_CONTAINS(
      drift_of({R"("stamina":5)"}, R"("vigor":7)"),
      "vigor is not in the shape that is pinned in shapes/2/root.shape.json, which has stamina");
  CHECK_CONTAINS(drift_of({R"("a":{"n":5})"}, R"("a":{"n":"5"})"), "a.n is text, but in");
  CHECK_CONTAINS(drift_of({R"("s":"{\"a\":1}")"}, R"("s":"{\"a\":1,\"b\":2}")"), "s.b is not in");
  CHECK_CONTAINS(drift_of({R"("quests":{"a":{"step":1}})"}, R"("quests":{"b":{"step":1,"x":2}})"),
                 "quests.*.x");
  CHECK_CONTAINS(drift_of({R"("l":[{"type":"axe","qty":1}])"}, R"("l":[{"type":"tea","count":1}])"),
                 "looks like a rename");
  CHECK_CONTAINS(
      drift_of({R"("l":[{"type":"axe","n":1},{"type":"tea"}])"}, R"("l":[{"type":"axe"}])"),
      "l[*].n (where type is \"axe\") is missing");
}

TEST_CASE("maps and empty lists and optional or polymorphic members raise no alarm") {
  CHECK(drift_of({R"("m":{"17":1},"inventory":{"axe":1},"e":{})"},
                 R"("m":{"40":2},"inventory":{"gem":2,"tea":1},"e":{"k":[]})")
            .empty());
  CHECK(drift_of({R"("by":{"a":1,"b":2})", R"("by":{"a":1,"c":2})"}, R"("by":{"d":1})").empty());
  CHECK(drift_of({R"("l":[],"n":null,"o":{"a":1,"b":""},"f":1.5)"},
                 R"("l":[{"a":1}],"n":[2],"o":null,"f":2)")
            .empty());
  CHECK(drift_of({R"("best":{"$id":"1","n":1})"}, R"("best":{"$ref":"1"})").empty());
  CHECK(drift_of({R"("l":[{"a":1}])"}, R"("l":[])").empty());
  CHECK(drift_of({R"("a":1,"pet":"cat")", R"("a":1)"}, R"("a":2)").empty());
  CHECK(drift_of({R"("l":[{"$type":"Axe","damage":1}])"},
                 R"("l":[{"$type":"Tea","heal":1,"hot":true}])")
            .empty());
  CHECK(drift_of({R"("l":[{"id":1,"damage":1},{"id":2,"heal":1}])"}, R"("l":[{"id":3,"heal":2}])")
            .empty());
}

TEST_CASE("one element and many are the same shape in XML") {
  const ShapedGame game;
  game.write("saves/a.xml", "<s><v>2</v><bag><li><n>1</n></li></bag><pet/></s>");
  CHECK(game.check("--bless").exit == 0);
  game.write("saves/b.xml",
             "<s><v>2</v><bag><li><n>a</n></li><li><n>2</n></li></bag><pet><x/></pet></s>");
  game.write("saves/c.xml", "<s><v>2</v><bag/><pet/></s>");
  CHECK(game.check().exit == 0);
  game.write("saves/d.xml",
             "<s><v>2</v><bag><li><n>1</n></li><li><num>2</num></li></bag><pet/></s>");
  CHECK_CONTAINS(game.check().out, "bag.li[*].num is not in");
}

TEST_CASE("an XML object may come and go but may not be renamed") {
  const ShapedGame game;
  game.write("saves/a.xml", "<s><v>2</v><hat><id>1</id></hat></s>");
  game.check("--bless");
  game.write("saves/b.xml", "<s><v>2</v><boots><id>1</id><grip>2</grip></boots></s>");
  CHECK(game.check().exit == 0);
  game.write("saves/b.xml", "<s><v>2</v><helm><id>1</id></helm></s>");
  CHECK_CONTAINS(game.check().out, "which has hat instead");
  game.write("saves/b.xml", "<t><v>2</v></t>");
  CHECK_CONTAINS(game.check().out, "the root element is <t>");
}

TEST_CASE("an object of an unknown class passes with a warning") {
  const ShapedGame game;
  game.add("a", 2, R"("m":{"$type":"Money","cash":1})");
  game.check("--bless");
  game.add("b", 2, R"("m":{"$type":"Wallet","notes":[]})");
  const Run run = game.check();
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.err, R"(m (where $type is "Wallet") is of a class that is not in)");
}

TEST_CASE("blessing never widens a pinned shape and people can edit one") {
  const ShapedGame game;
  game.add("a", 2, R"("hp":5)");
  game.add("old", 1, R"("hp":5)");
  game.savetool("replay saves --bless");
  CHECK_CONTAINS(game.check("--strict").err, "no shape is pinned in shapes/1/root.shape.json");
  CHECK(game.check("--bless").exit == 0);
  CHECK(game.savetool("replay . --shapes --strict").exit == 0);
  CHECK(game.savetool("validate shapes/2").exit == 2);
  const std::string file = "shapes/2/root.shape.json";
  const std::string pinned = game.read(file);
  game.add("b", 2, R"("hp":5,"pet":"cat")");
  CHECK(game.check("--bless").exit == 1);
  CHECK(game.read(file) == pinned);
  game.write(file,
             replaced(pinned, R"("hp": {)", R"("pet": {}, /* Only with the DLC. */ "hp": {)"));
  CHECK(game.check().exit == 0);
  game.write(file, replaced(pinned, R"("type": "number")", R"("minimum": 1)"));
  CHECK_CONTAINS(game.check().err, "a shape has no keyword \"minimum\"");
}

TEST_CASE("each section and each kind of file has a shape of its own") {
  const Scratch game;
  game.write("savetool.json",
             R"({"packages":{"../p":{"version":2,"steps":[{"from":1,"to":2,"ops":[]}]}}})");
  game.write("saves/old.json", zoa({{"../p", 1, R"({"qty":1})"}, {"mod", 1, R"({"a":1})"}}));
  game.write("saves/new.json", zoa({{"../p", 2, R"({"count":1})"}, {"mod", 1, R"({"b":1})"}}));
  game.write("saves/bare.json", zoa({}));
  game.write("one/P1/W.json", R"({"gold":1})");
  game.write("two/P2/W.json", R"({"coins":1})");
  const Run run = game.savetool("replay saves --shapes --bless");
  CHECK_CONTAINS(run.out, "../p: qty is not in the shape of version 2");
  CHECK_CONTAINS(run.out, "2 passed, 1 failed");
  CHECK(run.out.find("mod:") == std::string::npos);
  CHECK(game.exists("shapes/2/%2E%2E/p.shape.json"));
  CHECK(game.savetool("replay tree:one --shapes --bless").exit == 0);
  CHECK_CONTAINS(game.savetool("replay tree:two --shapes").out, "P*/W.json: coins is not in");
}

TEST_CASE("a broken step that fails many fixtures is printed once") {
  const ShapedGame game;
  for (int i = 0; i < 5; ++i) {
    game.add("s" + std::to_string(i), 1, R"("hp":)" + std::to_string(i));
  }
  game.savetool("replay saves --bless");
  game.write("savetool.json", replaced(game.read("savetool.json"), "[]",
                                       R"([{"op":"rename","path":"hp","to":"x"}])"));
  const Run run = game.savetool("replay saves");
  CHECK_CONTAINS(run.out, "FAIL  4 more fixtures in the same way as saves/s0.json: saves/s1.json");
  CHECK(run.out.find("To run it again") == run.out.rfind("To run it again"));
}

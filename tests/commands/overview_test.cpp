// A diff that is longer than a screen: its overview, its folds, --only, --stat and -o.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using Ordered = nlohmann::ordered_json;

// A world of many places that each change in their own way, and a player who comes last.
Ordered farm(bool later) {
  Ordered save;
  for (int place = 0; place < 30; ++place) {
    for (int field = 0; field < 12; ++field) {
      save["world"]["place" + std::to_string(place)]["field" + std::to_string(place * 12 + field)] =
          later ? field + 1 : field;
    }
    save["props"].push_back({{"id", place}, {"angle", later ? 0.25001 : 0.25}});
  }
  save["player"]["money"] = later ? 1450 : 1200;
  save["player"]["bag"] = {{{"id", "a1"}, {"name", "Axe"}}};
  save["player"]["bag"].push_back(later ? Ordered{{"id", "s7"}, {"name", "Salmon"}, {"size", 9}}
                                        : Ordered{{"id", "k2"}, {"name", "Keycard"}});
  save["day"] = later ? 10 : 9;
  return save;
}

void write_farms(const Scratch& scratch) {
  scratch.write("a.json", farm(false).dump());
  scratch.write("b.json", farm(true).dump());
}

std::ptrdiff_t lines_in(const std::string& text) {
  return std::ranges::count(text, '\n');
}

}  // namespace

TEST_CASE("a long diff answers on its first screen and ends with tiny movement and the keys") {
  const Scratch scratch;
  write_farms(scratch);
  for (const std::string width : {"0", "80"}) {
    const Run run = scratch.shell("COLUMNS=" + width + " savetool diff a.json b.json");
    CHECK(run.exit == 1);
    CHECK(lines_in(run.out) < 250);
    const std::string overview = run.out.substr(0, run.out.find("\n\n"));
    CHECK(lines_in(overview) < 40);
    for (const char* fact : {"393 changes", "day 9 -> 10", "money 1200 -> 1450",
                             "Vanished\n  player.bag  Keycard", "Appeared\n  player.bag  Salmon"}) {
      CHECK_CONTAINS(overview, fact);
    }
    const std::size_t tiny = run.out.find("Numbers that moved by less than 0.001");
    CHECK(run.out.find("~ day") < tiny);
    CHECK(run.out.find("angle") > tiny);
    CHECK(run.out.find("matched by") > run.out.rfind("angle"));
  }
  const std::string markdown = scratch.savetool("diff a.json b.json --format markdown").out;
  CHECK_CONTAINS(markdown, "```text\nWhere the changes are\n");
  CHECK_CONTAINS(markdown, "Vanished\n  player.bag  Keycard");
}

TEST_CASE("the rows and folds of a long diff add up to all its changes") {
  const Scratch scratch;
  write_farms(scratch);
  const std::string sum = R"( | awk '/^  [-+~] / { n += $4 ~ /^changes/ ? $3 : 1; rows++ } )"
                          R"(END { print n, (rows < n ? "folded" : "whole") }')";
  CHECK(scratch.savetool("diff a.json b.json" + sum).out == "393 folded\n");
  CHECK(scratch.savetool("diff a.json b.json --all" + sum).out == "393 whole\n");
}

TEST_CASE("a fold names what vanished and past 300 names says how to see the rest") {
  const Scratch scratch;
  scratch.write("b.json", R"({"items":[{"id":"kept","n":1}]})");
  const auto diff_of = [&](int junk) {
    Ordered items = {{{"id", "kept"}, {"n", 1}}};
    for (int i = 0; i < junk; ++i) {
      items.push_back({{"id", "junk" + std::to_string(i)}, {"n", 1}});
    }
    items.push_back({{"id", "keycard"}, {"n", 1}});
    scratch.write("a.json", Ordered{{"items", items}}.dump());
    return scratch.savetool("diff a.json b.json").out;
  };
  const std::string few = diff_of(25);
  CHECK_CONTAINS(few, "vanished: junk0, junk1, ");
  CHECK_CONTAINS(few, "junk24, keycard\n");
  const std::string many = diff_of(1000);
  CHECK_CONTAINS(many, "junk299,");
  CHECK_CONTAINS(many, "and 701 more (--all lists them)");
  CHECK(lines_in(many) < 40);
}

TEST_CASE("two folders with many changes share one overview") {
  const Scratch scratch;
  for (int i = 0; i < 90; ++i) {
    scratch.write("a/plot" + std::to_string(i) + ".json", R"({"water":1,"crops":["kale","leek"]})");
    scratch.write(
        "b/plot" + std::to_string(i) + ".json",
        i == 89 ? R"({"water":2,"crops":["kale"]})" : R"({"water":2,"crops":["kale","leek"]})");
  }
  scratch.write("a/quests.json", "{}");
  const Run run = scratch.savetool("diff a b");
  CHECK(run.exit == 1);
  CHECK(run.out.starts_with("91 slots: 90 different, 1 only in the first store.\n"));
  CHECK_CONTAINS(run.out.substr(0, run.out.find("\n\n")), "plot89 crops  leek");
  CHECK_CONTAINS(run.out, "vanished: leek, quests\n");
  CHECK(lines_in(run.out) < 250);
}

TEST_CASE("a pair that differs by a rename says so and a shared default is no evidence of one") {
  const Scratch scratch;
  scratch.write("a.json", R"({"p":{"coins":120,"hp":3}})");
  scratch.write("b.json", R"({"p":{"gold":120,"hp":3}})");
  CHECK(scratch.savetool("diff a.json b.json").out ==
        "root\n  - p.coins   120  (renamed to gold)\n  + p.gold    120  (renamed from coins)\n\n"
        "2 changes. The saves differ by 1 rename.\n");
  scratch.write("a.json", R"({"hasBoat":false,"old":7})");
  scratch.write("b.json", R"({"hasCar":false})");
  CHECK(scratch.savetool("diff a.json b.json").out.find("rename") == std::string::npos);
}

TEST_CASE("--only narrows the list and keeps the exit code") {
  const Scratch scratch;
  write_farms(scratch);
  const Run money = scratch.savetool("diff a.json b.json --only player.money");
  CHECK(money.out ==
        "root\n  ~ player.money   1200 -> 1450\n\n"
        "392 differences outside the paths of --only.\n1 change.\n");
  const Run nothing = scratch.savetool("diff a.json b.json --only player.name");
  CHECK(nothing.exit == 1);
  CHECK_CONTAINS(nothing.out, "The saves differ, but not at those paths.");
  CHECK(scratch.savetool("diff a.json a.json --only day").exit == 0);
  CHECK(scratch.savetool("diff a.json b.json --only day --format patch").exit == 2);
}

TEST_CASE("--stat counts a plain save by top-level member") {
  const Scratch scratch;
  write_farms(scratch);
  CHECK(scratch.savetool("diff a.json b.json --stat | tr -s ' '").out ==
        " day ~1\n player ~2\n props ~30\n world ~360\n\n393 changes.\n");
}

TEST_CASE("-o writes what a pipe would get and never loses a save") {
  const Scratch scratch;
  write_farms(scratch);
  for (const auto& [file, format] :
       {std::pair("d.txt", "text"), {"d.md", "markdown"}, {"d.html", "html"}, {"d.json", "json"}}) {
    const Run run = scratch.savetool(std::string("diff a.json b.json -q -o ") + file);
    CHECK(run.exit == 1);
    CHECK(run.out + run.err == std::string());
    CHECK(scratch.read(file) ==
          scratch.savetool(std::string("diff a.json b.json --format ") + format).out);
    CHECK(scratch.savetool(std::string("diff a.json a.json -o ") + file).exit ==
          (file == std::string("d.txt") ? 2 : 0));
  }
  scratch.savetool("diff a.json b.json --format patch -o p.json");
  CHECK(Ordered(nlohmann::json(farm(false))
                    .patch(nlohmann::json::parse(scratch.read("p.json"))))["day"] == 10);

  scratch.write("c.json", "[1]");
  const auto before = scratch.files();
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json -o c.json").err, "only with --overwrite");
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json -o ./b.json --overwrite").err,
                 "is being compared");
  CHECK(scratch.savetool("diff a.json missing.json -o e.html").exit == 2);
  CHECK(scratch.files() == before);
  CHECK(scratch.savetool("diff a.json b.json -o c.json --overwrite").exit == 1);
  CHECK(scratch.savetool("restore c.json").exit == 0);
  CHECK(scratch.read("c.json") == "[1]");
}

TEST_CASE("zips of two differently named folders are compared inside them and a note says so") {
  const Scratch scratch;
  scratch.write("Slot1/Money.json", R"({"gold":5})");
  scratch.write("Slot2/Money.json", R"({"gold":5})");
  const Run run = scratch.shell("zip -qr a.zip Slot1; zip -qr b.zip Slot2; savetool diff ?.zip");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.err, "the first save lies in Slot1 and the second in Slot2");
}

TEST_CASE("--only lists a damaged file since the path may have been in it") {
  const Scratch scratch;
  scratch.write("a/Money.json", R"({"gold":5})");
  scratch.write("b/Money.json", "");
  CHECK_CONTAINS(scratch.savetool("diff tree:a tree:b --only gold").out, "the bytes differ");
}

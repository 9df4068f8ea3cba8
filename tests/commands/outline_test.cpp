// inspect's tree, sizes and flat lines, and log.
#include <algorithm>
#include <sstream>

#include <set>
#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("each flat line is a path that get takes and its value") {
  for (const std::string name :
       {"zoa/after.json", "cocoflow/v1-after/savegame_slot_0.json", "rooms/studio.json"}) {
    const Run run = Scratch().savetool("inspect --flat '" SOURCE_DIR "/fixtures/" + name + "'");
    CHECK(std::ranges::count(run.out, '\n') > 15);
    const save::Document saved = document(fixture(name));
    std::istringstream lines(run.out);
    for (std::string line; std::getline(lines, line);) {
      const std::string path = line.substr(0, line.find(" = "));
      CHECK(line == path + " = " + must(saved.get({path})).at(0).json);
    }
  }
}

TEST_CASE("inspect shows a tree to a depth and which paths take the bytes") {
  const Scratch scratch;
  scratch.write("a.json", R"({"n":1,"l":[{"b":"0123456789"},{"b":"0123456789"},1,2,3,4,5]})");
  CHECK(scratch.savetool("inspect a.json --depth 1").out ==
        "a.json: json, 61 B\n\n  root  61 B  2 members\n    n   1 B   1\n    l   49 B  7 items\n");
  CHECK_CONTAINS(scratch.savetool("inspect a.json --depth 2").out, "and 2 more");
  CHECK_CONTAINS(scratch.savetool("inspect a.json --depth 2 --all").out, "[6]");
  CHECK_CONTAINS(scratch.savetool("inspect a.json --sizes").out,
                 "  41 B  7 values  l[*]\n  24 B  2 values  l[*].b\n");
}

TEST_CASE("log says when the keycard vanished") {
  const Scratch scratch;
  const std::string both = R"({"items":[{"id":"axe","n":1},{"id":"keycard","n":1}]})";
  scratch.write("s/auto1.json", both);
  scratch.write("s/auto2.json", R"({"items":[{"n":1,"id":"keycard"},{"id":"axe","n":5}]})");
  scratch.write("s/auto9.json", R"({"items":[{"id":"axe","n":5}]})");
  scratch.write("s/auto10.json", both);
  CHECK(scratch.savetool("log 'items[id=keycard].n' s").out ==
        "s/auto1.json  1\ns/auto9.json  gone; it was 1\ns/auto10.json  appears: 1\n2 changes in 4 "
        "saves.\n");
  const std::string all = scratch.savetool("log 'items[*].n' s").out;
  CHECK_CONTAINS(all, "~ [id=axe].n   1 -> 5\n");
  CHECK_CONTAINS(all, "- [id=keycard]   n 1\n");
  const Run typo = scratch.savetool("log itmes s");
  CHECK(typo.exit == 2);
  CHECK_CONTAINS(typo.err, "did you mean \"items\"");
  scratch.write("s/auto3.json", "{");
  const Run damaged = scratch.savetool("log 'items[id=keycard].n' s");
  CHECK(damaged.exit == 2);
  CHECK_CONTAINS(damaged.out, "auto9.json  gone");
}

TEST_CASE("along a log each record's history agrees with the state at each tick") {
  const auto slot =
      must(must(save::Store::open(SOURCE_DIR "/fixtures/wyrd/binary/wal/save.bin")).slot());
  const save::Document last = must(slot.load());
  std::vector<save::Document> states;
  std::set<std::string> ids;
  for (std::int32_t tick = last.world()->checkpoint_tick; tick <= last.world()->tick; ++tick) {
    states.push_back(must(slot.load({.tick = tick})));
    for (const save::Section& section : states.back().sections()) {
      ids.insert(section.id);
    }
  }
  std::size_t changes = 0;
  for (const std::string& id : ids) {
    const auto points = must(save::History({"", id}).add(last));
    changes += points.size() - 1;
    for (const save::Document& state : states) {
      const auto point = std::find_if(points.rbegin(), points.rend(), [&](const auto& each) {
        return each.tick <= state.world()->tick;
      });
      const auto value = state.get({"", id});
      CHECK(point->value.value_or("none") == (value ? value->at(0).json : "none"));
    }
  }
  CHECK(changes > 5);
}

TEST_CASE("log takes an empty list for no proof of a path") {
  const Scratch scratch;
  scratch.write("1.json", R"({"i":[{"id":"k","n":1}]})");
  scratch.write("2.json", R"({"i":[]})");
  scratch.write("3.json", R"({"i":[{"id":"k","n":1,"rare":2}]})");
  for (const std::string saves : {"1.json 2.json", "2.json 1.json"}) {
    const Run typo = scratch.savetool("log 'i[*].zz' " + saves);
    CHECK(typo.exit == 2);
    CHECK(std::ranges::count(typo.out, '\n') == 1);
  }
  CHECK(scratch.savetool("log 'i[*].n' 2.json 2.json").exit == 0);
  const Run rare = scratch.savetool("log 'i[*].rare' 1.json 2.json 1.json 3.json");
  CHECK(rare.exit == 0);
  CHECK_CONTAINS(rare.out, "1 change in 4 saves.");
}

// diff of two folders leaves nothing out.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

const std::map<std::string, std::string>& game_folder() {
  static const std::map<std::string, std::string> files{
      {"Game.json", R"({"day":1})"},
      {"Game.json.bak", R"({"day":0})"},
      {"Game.json.retired", "crate-1\n"},
      {"farm.xml", "<farm><gold>1</gold></farm>"},
      {"farm.png", "\x89PNG 1"},
      {"blob.dat", "\x01\x02 1"},
      {"notes.txt", "level 1"},
      {"options.ini", "[video]\nvsync=1\n"},
      {".hidden", "1"},
      {"savetool.json", R"({"packages":{"p":{"version":1}}})"},
      {"Players/0/Inventory.json", R"({"items":[{"id":"axe","n":1}]})"},
      {"Players/0/Inventory.json.bak", "[1]"},
      {"Players/0/cut.json", R"({"n":1)"},
      {"Players/map.bin", std::string(70'000, '\0') + '1'}};
  return files;
}

void write_both_folders(const Scratch& scratch) {
  for (const auto& [name, bytes] : game_folder()) {
    scratch.write("a/" + name, bytes);
    scratch.write("b/" + name, bytes);
  }
}

}  // namespace

TEST_CASE("a change to any file in or below a folder is a difference, and so is its absence") {
  const Scratch scratch;
  write_both_folders(scratch);
  const Run same = scratch.savetool("diff a b");
  CHECK(same.exit == 0);
  CHECK(same.out == "3 slots and 8 other files: 11 the same.\n");
  for (const auto& [name, bytes] : game_folder()) {
    INFO(name);
    std::string changed = bytes;
    changed[changed.find_last_of("01")] = '7';
    scratch.write("b/" + name, changed);
    const Run run = scratch.savetool("diff a b");
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.out, "1 different, 10 the same.");
    CHECK(scratch.shell("rm 'b/" + name + "'; savetool diff a b").exit == 1);
    CHECK(scratch.savetool("diff b a").exit == 1);
    scratch.write("b/" + name, bytes);
  }
}

TEST_CASE("files below a folder are compared as saves where they can be, and else by bytes") {
  const Scratch scratch;
  write_both_folders(scratch);
  scratch.write("b/Players/0/Inventory.json", "{ \"items\": [{\"id\":\"axe\",\"n\":1}] }\n");
  CHECK(scratch.savetool("diff a b").exit == 0);
  scratch.write("b/Players/0/Inventory.json", R"({"items":[{"id":"axe","n":2}]})");
  scratch.write("b/Players/map.bin", std::string(70'000, '\0') + "22");
  const Run run = scratch.savetool("diff a b");
  CHECK_CONTAINS(run.out, "== Players/0/Inventory.json\n");
  CHECK_CONTAINS(run.out, "~ items[id=axe].n   1 -> 2\n");
  CHECK_CONTAINS(run.out, "the bytes differ, first at offset 70000 (70001 bytes -> 70002 bytes)");
  CHECK_CONTAINS(run.err, "Players/map.bin: only its bytes were compared");
  for (const std::string format : {"json", "markdown", "html"}) {
    const std::string out = scratch.savetool("diff a b --format " + format).out;
    CHECK_CONTAINS(out, "Players/0/Inventory.json");
    CHECK_CONTAINS(out, "first at offset 70000");
  }
  CHECK(scratch.savetool("diff a b --ignore '**.n' --match 'Players/0/*'").exit == 0);
  CHECK(scratch.savetool("diff a b --match Inventory").exit == 1);
  CHECK(scratch.savetool("diff a b --match typo").exit == 2);
  CHECK(scratch.savetool("diff a a --as nonsense").exit == 2);
  CHECK(scratch.savetool("diff a a --tick 3").exit == 2);
}

TEST_CASE("folders with no slots, with twins, links, pipes and empty folders are compared") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("mkdir -p a/sub a/empty; echo 1 >a/sub/x.txt; ln -s .. a/sub/up; "
                     "ln -s nowhere a/sub/gone; mkfifo a/sub/pipe; cp -a a b; "
                     "mkdir a/.git a/.savetool; echo 1 >a/.git/HEAD; echo 1 >a/.savetool/x")
              .exit == 0);
  CHECK(scratch.savetool("diff a b").out == "5 files: 5 the same.\n");
  CHECK_CONTAINS(scratch.shell("ln -sfn elsewhere b/sub/gone; savetool diff a b").out,
                 "a link to nowhere -> a link to elsewhere");
  CHECK_CONTAINS(scratch.shell("rmdir b/empty; savetool diff a b").out,
                 "== empty: only in the first store");
  scratch.write("c/slot.json", "[1]");
  scratch.write("c/slot.sav", "[1]");
  CHECK(scratch.shell("cp -r c d; savetool diff c d").exit == 0);
  CHECK(scratch.shell("echo [2] >d/slot.sav; savetool diff c d").exit == 1);
  CHECK(scratch.savetool("diff c missing/").exit == 2);
}

TEST_CASE("a slot's file with another extension, or a stray log beside it, is a difference") {
  const Scratch scratch;
  scratch.write("a/Money.json", "[1]");
  scratch.write("b/Money.old", "[1]");
  CHECK_CONTAINS(scratch.savetool("diff a b").out, "the file was Money.json, and is Money.old");
  CHECK(scratch.shell("mv b/Money.old b/Money.json; savetool diff a b").exit == 0);
  scratch.write("b/Money.json.wal.3", "[2]");
  CHECK(scratch.savetool("diff a b").exit == 1);
}

TEST_CASE("two saves differ if their retired lists do") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  scratch.write("a.json.retired", "crate-1\ncrate-2\n");
  scratch.write("b.json", "[1]");
  scratch.write("b.json.retired", "crate-2\r\ncrate-1\r\n");
  CHECK(scratch.savetool("diff a.json b.json").exit == 0);
  scratch.write("b.json.retired", "crate-2\ncrate-3\n");
  const Run run = scratch.savetool("diff a.json b.json");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, ".retired\n  - crate-1   no longer retired\n  + crate-3   retired\n");
}

TEST_CASE("the summary of an added object counts each member that it leaves out") {
  const Scratch scratch;
  scratch.write("a.json", R"({"k":1})");
  scratch.write("b.json", R"({"k":1,"o":{"note":")" + std::string(34, 'x') + R"(","gold":12345}})");
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json").out, "x (+1 more)\n");
}

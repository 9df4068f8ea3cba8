// Commands on a zip or a tree, and what a write to a tree leaves on disk.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

const char* const kWalletProject = R"({"packages": {
  "Game.json": {"version": 2, "versionPath": "v", "steps": [
    {"from": 1, "to": 2, "ops": [{"op": "rename", "path": "day", "to": "days"}]}]},
  "Players/*": {"version": 2, "versionPath": "v", "unversioned": 1, "steps": [
    {"from": 1, "to": 2, "ops": [{"op": "rename", "path": "gold", "to": "coins"}]}]},
  "**/*.json": {"ignore": ["seen"]}}})";

void write_farm(const Scratch& scratch, const std::string& folder) {
  scratch.write(folder + "/Game.json", R"({"v":1,"day":3})");
  scratch.write(folder + "/Players/0/Wallet.json", R"({"v":1,"gold":50,"seen":1})");
  scratch.write(folder + "/Players/1/Wallet.json", R"({"gold":7})");
  scratch.write(folder + "/Players/1/face.png", std::string("\x89PNG\0", 5));
}

std::string output_of(const Scratch& scratch, const std::string& command) {
  const Run run = scratch.shell(command);
  REQUIRE_MESSAGE(run.exit == 0, command, ": ", run.out, run.err);
  return run.out;
}

}  // namespace

TEST_CASE("many files: each file climbs its own ladder, and restore brings all back") {
  const Scratch scratch;
  scratch.write("savetool.json", kWalletProject);
  write_farm(scratch, "Slot");
  output_of(scratch, "cp -r Slot Old && zip -qr Slot.zip Slot");
  for (const std::string save : {"Slot.zip", "tree:Slot"}) {
    CAPTURE(save);
    CHECK_CONTAINS(output_of(scratch, "savetool validate " + save), "version 1 to 2");
    output_of(scratch, "savetool migrate --in-place " + save);
    CHECK(output_of(scratch, "savetool get " + save + " coins --section Players/1/Wallet.json") ==
          "7\n");
    CHECK(output_of(scratch, "savetool get " + save + " days --section Game.json") == "3\n");
    CHECK_CONTAINS(output_of(scratch, "savetool migrate --in-place " + save), "Nothing changed");
    CHECK(scratch.savetool("diff Old " + save).exit == 1);
    output_of(scratch, "savetool diff --migrate Old " + save);
    output_of(scratch, "savetool restore " + save + " && savetool diff Old " + save);
  }
  output_of(scratch,
            "diff -r Old Slot && savetool migrate tree:Slot --in-place --to 'Players/*=1'");
  CHECK(scratch.read("Slot/Players/1/Wallet.json") == R"({"gold":7})");
  CHECK(scratch.read("Slot/Game.json") == R"({"v":2,"days":3})");
}

TEST_CASE("many files: inspect sums many files by folder, and prints no picture") {
  const Scratch scratch;
  write_farm(scratch, "Slot");
  CHECK_CONTAINS(output_of(scratch, "savetool inspect tree:Slot"), "Players/1/face.png");
  CHECK_CONTAINS(output_of(scratch, "savetool inspect tree:Slot --flat"), "5 bytes, digest ");
  for (int number = 0; number < 50; ++number) {
    scratch.write("Slot/Map/" + std::to_string(number) + ".json", "[]");
  }
  CHECK_CONTAINS(output_of(scratch, "savetool inspect tree:Slot | grep Map/"), "50 files");
  CHECK(output_of(scratch, "savetool inspect tree:Slot --all | grep -c Map/") == "50\n");
}

TEST_CASE("many files: if one file cannot be migrated, none is") {
  for (const auto& [content, cause] :
       std::map<std::string, std::string>{{R"({"v":3})", "newer than 2"},
                                          {R"({"v":)", "Wallet.json"},
                                          {R"({"v":"x"})", "not like"}}) {
    const Scratch scratch;
    scratch.write("savetool.json", kWalletProject);
    write_farm(scratch, "Slot");
    scratch.write("Slot/Players/2/Wallet.json", content);
    const auto before = scratch.files();
    const Run run = scratch.savetool("migrate tree:Slot --in-place");
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.err, cause);
    CHECK((scratch.files() == before));
  }
}

TEST_CASE("many files: the rules of every matching key apply, but only one ladder can") {
  const Scratch scratch;
  scratch.write("savetool.json", kWalletProject);
  write_farm(scratch, "Slot");
  output_of(scratch,
            "savetool set tree:Slot seen 2 --section Players/0/Wallet.json -o tree:Seen && "
            "! diff -r Slot Seen && savetool diff tree:Slot tree:Seen");
  scratch.write("savetool.json", R"({"packages": {"Game.*": {"version": 1, "versionPath": "v"},
                                                  "*.json": {"version": 1, "versionPath": "v"}}})");
  CHECK_CONTAINS(scratch.savetool("migrate tree:Slot --dry-run").err, "neither is more specific");
  scratch.write("savetool.json", R"({"packages": {"Game.json": {"version": 1}}})");
  CHECK_CONTAINS(scratch.savetool("migrate tree:Slot --dry-run").err, "no \"versionPath\"");
}

TEST_CASE("many files: init gives each kind of file a key and a ladder") {
  const Scratch scratch;
  for (const std::string version : {"1", "2"}) {
    const std::string content = R"({"version":)" + version + R"(,"items":[{"id":"a"}]})";
    for (const std::string name : {"Game", "Players/0/Bag", "Players/1/Bag", "Map/c1", "Map/c22"}) {
      scratch.write('v' + version + '/' + name + ".json", content);
    }
    scratch.write('v' + version + "/shot.png", "\x89PNG");
  }
  output_of(scratch, "zip -qr v1.zip v1 && savetool init v1.zip tree:v2");
  const save::SaveSchemaVersionMap versions = project(scratch.read("savetool.json")).versions();
  std::string keys;
  for (const auto& [key, version] : versions.all()) {
    keys += key + '=' + version.text() + ';';
  }
  CHECK(keys == "Game.json=2;Map/c*.json=2;Players/**/Bag.json=2;");
  CHECK_CONTAINS(scratch.read("savetool.json"), R"("items": "id")");
  CHECK(scratch.savetool("validate tree:v2").exit == 0);
  CHECK(scratch.savetool("validate v1.zip").exit == 1);
}

TEST_CASE("many files: replay takes a tree or a zip that is named or has an expectation") {
  const Scratch scratch;
  scratch.write("savetool.json", kWalletProject);
  for (const std::string name : {"v0.1", "v0.2", "later"}) {
    write_farm(scratch, "fixtures/" + name);
  }
  scratch.write("fixtures/later/Game.json", R"({"v":9})");
  output_of(
      scratch,
      "cd fixtures && zip -qr a.zip v0.1 && zip -qr b.zip later && zip -qr other.zip later && "
      "savetool replay --bless a.zip b.zip $(printf 'tree:%s ' */)");
  CHECK(scratch.read("fixtures/v0.1.expected/Game.json") == R"({"v":2,"days":3})");
  CHECK_CONTAINS(output_of(scratch, "savetool replay --strict fixtures"), "5 fixtures: 5 passed");
  scratch.write("fixtures/v0.2.expected/Game.json", R"({"v":2,"days":4})");
  const Run run = scratch.savetool("replay fixtures");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "savetool replay 'tree:fixtures/v0.2' ");
}

TEST_CASE("many files: a folder of zips is a store, whose zips change only with --match") {
  const Scratch scratch;
  scratch.write("savetool.json", kWalletProject);
  write_farm(scratch, "Slot");
  output_of(scratch, "mkdir saves && zip -qr saves/a.zip Slot && cp saves/a.zip saves/b.sav");
  CHECK(output_of(scratch, "savetool get saves day --section Game.json") == "a\t3\nb\t3\n");
  const auto before = scratch.files();
  for (const std::string command : {"wipe saves --yes", "wipe saves --all-local --yes",
                                    "migrate saves --in-place", "wipe . --yes"}) {
    CHECK(scratch.savetool(command).exit != 0);
    CHECK((scratch.files() == before));
  }
  CHECK_CONTAINS(output_of(scratch, "savetool migrate saves --in-place --match '*'"), "2 migrated");
}

TEST_CASE("many files: a write to a tree keeps modes, times and what is no part of the save") {
  const Scratch scratch;
  scratch.write("savetool.json", kWalletProject);
  write_farm(scratch, "Slot");
  scratch.write("Slot/.git/HEAD", "ref");
  const std::string facts =
      "stat -c '%n %a' Slot Slot/Players Slot/Game.json Slot/empty Slot/.git/link; "
      "stat -c '%i %y' Slot/Players/1/face.png Slot/.git/HEAD";
  const std::string before =
      output_of(scratch,
                "mkdir Slot/empty; ln -s HEAD Slot/.git/link; chmod 750 Slot Slot/Players; "
                "chmod 600 Slot/Game.json; ln -s Slot Link; " +
                    facts);
  CHECK_CONTAINS(scratch.shell("cd Slot/Players && savetool migrate tree:.. --in-place").err,
                 "from outside the folder");
  output_of(scratch, "savetool migrate tree:Link/ --in-place");
  CHECK(output_of(scratch, facts) == before);
  CHECK(output_of(scratch, "stat -c %a .savetool/*/*") == "600\n");
  output_of(scratch, "savetool wipe tree:Slot --yes");
  CHECK(output_of(scratch, "ls -A . Slot") == ".:\nLink\nSlot\nsavetool.json\n\nSlot:\n.git\n");
}

TEST_CASE("many files: a tree refuses what it cannot hold, and never overwrites a newer save") {
  const Scratch scratch;
  write_farm(scratch, "Slot");
  const auto error = [&](const std::string& command) { return scratch.shell(command).err; };
  CHECK_CONTAINS(error("savetool convert-backend Slot/Game.json tree:New"), "only a zip");
  CHECK_CONTAINS(error("savetool convert-backend tree:Slot/Players tree:Slot --overwrite"),
                 "the destination is the source");
  CHECK_CONTAINS(error("savetool inspect tree:New"), "no such folder");
  CHECK_CONTAINS(error("savetool inspect tree:Slot --max-size 30"), "limit");
  CHECK_CONTAINS(
      error("echo note | zip -qrz a.zip Slot; savetool convert-backend a.zip tree:New --move"),
      "does not keep the zip's comments");
  CHECK(scratch.exists("a.zip"));
  CHECK_CONTAINS(error("ln -s ../Slot New/link; savetool inspect tree:New"), "link is a link");
  CHECK_CONTAINS(error("rm New/link; mkfifo New/pipe; savetool inspect tree:New"),
                 "pipe is a link");

  const save::Slot slot = must(must(save::Store::open("tree:" + scratch.path("Slot"))).slot());
  const save::Document read = must(slot.load());
  scratch.write("Slot/Players/2/Wallet.json", "{}");
  const save::Document edited = must(read.set({"day", "Game.json"}, "4")).document;
  CHECK(error_of(slot.replace(read.bundle(), edited.bundle())).starts_with("conflict"));
  CHECK(scratch.read("Slot/Game.json") == R"({"v":1,"day":3})");
}

// What release 0.1.0 stored opens in this build with nothing lost. Never regenerate those fixtures.
#include <algorithm>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

constexpr const char* kRelease = ".released/0.1.0";
constexpr const char* kMigratedAnn = "fixtures/v1/ann.expected.json";
constexpr const char* kMigratedBob = "fixtures/v2/bob.expected.json";

// Each file of the scratch folder holds the bytes that the release stored under the other name.
void check_stored_bytes(const Scratch& scratch, const std::map<std::string, std::string>& files) {
  for (const auto& [now, stored] : files) {
    INFO(now, " against ", stored);
    CHECK(scratch.read(now) == fixture(std::string(kRelease) + '/' + stored));
  }
}

void check_companions_of_ann(const Scratch& scratch, const std::string& folder) {
  check_stored_bytes(scratch, {{folder + "/ann.json.bak", "originals/bob.json"},
                               {folder + "/ann.json.retired", "originals/ann.json.retired"}});
}

}  // namespace

TEST_CASE("0.1.0: every store opens and is valid, and reading changes nothing") {
  const Scratch scratch(kRelease);
  const auto before = scratch.files();
  for (const auto& [store, slots] :
       std::map<std::string, int>{{"folder", 5},
                                  {"sqlite:store.db", 4},
                                  {"@live", 4},
                                  {"prefs:prefs/prefs?prefix=save.", 2},
                                  {"runtime", 1},
                                  {"world", 1},
                                  {"interrupted", 1}}) {
    const Run run = scratch.savetool("inspect '" + store +
                                     "' --json --project fixtures/savetool.json "
                                     "--password-file originals/password.cfg");
    INFO(store, run.err);
    CHECK(run.exit == 0);
    CHECK(std::ranges::count(run.out, '\n') == slots);
  }
  CHECK(scratch.savetool("get folder/ann.json seed --section bag").out == "18446744073709551557\n");
  CHECK(scratch.savetool("get folder/packed.sav id").out == "76561198012345677\n");
  CHECK(scratch.shell("SAVETOOL_PASSWORD='open sesame' savetool get folder/vault.es3 gold.value")
            .out == "6\n");
  for (const std::string world : {"world/world.bin", "sqlite:store.db?slot=world"}) {
    CHECK(scratch
              .shell("for tick in 1 2 3; do savetool get '" + world +
                     "' Points --section 00000000000000010000000000000001/Hp --tick $tick; done")
              .out == "100\n90\n70\n");
  }
  CHECK(scratch.files() == before);
}

TEST_CASE("0.1.0: slots leave a table and a prefs file with their names and companions") {
  const Scratch scratch(kRelease);
  REQUIRE(scratch.savetool("convert-backend sqlite:store.db table/").exit == 0);
  REQUIRE(scratch.savetool("convert-backend 'prefs:prefs/prefs?prefix=save.' keys/").exit == 0);
  check_stored_bytes(scratch, {{"table/ann.json", kMigratedAnn},
                               {"table/bob.sav", kMigratedBob},
                               {"table/quick.xml", "folder/quick.xml"},
                               {"table/quick.png", "originals/quick.png"},
                               {"table/world.bin", "world/world.bin"},
                               {"table/world.bin.wal.2", "world/world.bin.wal.2"},
                               {"table/world.bin.wal.3", "world/world.bin.wal.3"},
                               {"keys/ann.json", kMigratedAnn},
                               {"keys/bob.sav", "originals/bob.json"}});
  check_companions_of_ann(scratch, "table");
  check_companions_of_ann(scratch, "keys");
}

TEST_CASE("0.1.0: the backups and runs of a folder are restored, also over damage") {
  const Scratch scratch(kRelease);
  scratch.write("folder/packed.sav", scratch.read("folder/packed.sav").substr(0, 20));
  REQUIRE(scratch.shell("rm folder/quick.xml").exit == 0);
  for (const std::string name : {"ann.json", "quick.xml", "packed.sav", "vault.es3"}) {
    CHECK(scratch.savetool("restore folder/" + name).exit == 0);
    check_stored_bytes(scratch, {{"folder/" + name, "originals/" + name}});
  }
  check_companions_of_ann(scratch, "folder");
  CHECK(scratch.savetool("restore folder --run folder-run").exit == 0);
  check_stored_bytes(scratch, {{"folder/bob.sav", "originals/bob.json"},
                               {"folder/quick.png", "originals/quick.png"}});
  CHECK(scratch.savetool("restore runtime/savegame_slot_1.json").exit == 0);
  CHECK(!scratch.exists("runtime/savegame_slot_1.json.retired"));
}

TEST_CASE("0.1.0: the backups and runs of a table and a prefs file are restored") {
  const Scratch scratch(kRelease);
  REQUIRE(scratch
              .shell("savetool restore sqlite:store.db --run release-1 && "
                     "savetool restore 'sqlite:store.db?slot=quick' && "
                     "savetool restore 'prefs:prefs/prefs?prefix=save.&slot=ann' && "
                     "savetool convert-backend sqlite:store.db table/ && "
                     "savetool convert-backend 'prefs:prefs/prefs?prefix=save.' keys/")
              .exit == 0);
  check_stored_bytes(scratch, {{"table/ann.json", "originals/ann.json"},
                               {"table/bob.sav", "originals/bob.json"},
                               {"table/quick.xml", "originals/quick.xml"},
                               {"keys/ann.json", "originals/ann.json"}});
  check_companions_of_ann(scratch, "table");
  check_companions_of_ann(scratch, "keys");
}

TEST_CASE("0.1.0: the next write finishes one that was interrupted") {
  const Scratch scratch(kRelease);
  CHECK(scratch.savetool("retire interrupted/ann.json crate-8").exit == 0);
  check_stored_bytes(scratch, {{"interrupted/ann.json", kMigratedAnn},
                               {"interrupted/ann.json.bak", "originals/bob.json"}});
  CHECK(scratch.read("interrupted/ann.json.retired") == "crate-7\ntür 2\ncrate-8\n");
  CHECK(!scratch.exists("interrupted/.savetool/ann.json~/intent"));
}

TEST_CASE("0.1.0: its project file, expectations and traces replay, and bless changes none") {
  const Scratch scratch(kRelease);
  const auto before = scratch.files();
  REQUIRE(before.contains("fixtures/v1/ann.trace.json"));
  const Run run = scratch.savetool("replay fixtures --strict --json");
  CHECK(run.exit == 0);
  CHECK(std::ranges::count(run.out, '\n') == 3);
  CHECK(scratch.savetool("replay fixtures --bless").exit == 0);
  CHECK(scratch.files() == before);
}

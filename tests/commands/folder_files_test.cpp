// Which files of a folder are saves, and which names they get.
#include <algorithm>

#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("an export warns of each name that Windows would lose, and still writes it") {
  const Scratch scratch;
  scratch.sql("s.db",
              "CREATE TABLE saves (slot TEXT PRIMARY KEY, data TEXT); INSERT INTO saves VALUES "
              "('Slot1','[1]'), ('slot1','[2]'), ('aux','[3]'), ('a:b','[4]'), ('ÄRGER','[5]'), "
              "('COM1.x','[6]'), ('auxiliary','[7]'), ('com10','[8]')");
  scratch.write("out/ärger.json", "[0]");
  const Run run = scratch.savetool("convert-backend sqlite:s.db out/");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.err, "out/slot1.json: Windows and macOS treat this name and Slot1.json as");
  CHECK_CONTAINS(run.err, "out/ÄRGER.json: Windows and macOS treat this name and ärger.json as");
  CHECK_CONTAINS(run.err, "out/aux.json: Windows reserves this name");
  CHECK_CONTAINS(run.err, "out/COM1.x.json: Windows reserves this name");
  CHECK_CONTAINS(run.err, "out/a:b.json: Windows does not allow : in");
  CHECK(std::ranges::count(run.err, '\n') == 5);
  CHECK(scratch.shell("ls out | wc -l").out == "9\n");
}

TEST_CASE("the traces of a blessed folder are not saves") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"root":{"version":1,"versionPath":"v"}})");
  scratch.write("saves/one.json", R"({"v":1})");
  REQUIRE(scratch.savetool("replay saves --bless").exit == 0);
  REQUIRE(scratch.exists("saves/one.trace.json"));
  const Run run = scratch.savetool("validate saves");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out, "2 of 2 saves are valid.");
}

TEST_CASE("a packed save is a save under any name, but a folder's is changed only with --match") {
  const Scratch scratch;
  scratch.write("savetool.json", "{}");
  scratch.write("saves/slot1.json", zoa({{"p", 1, "{}"}}));
  REQUIRE(scratch
              .shell("cd saves; gzip <slot1.json >slot1.json.gz; gzip <slot1.json >slot1.gz; "
                     "base64 slot1.json >export.txt; echo '[12:00] up' | gzip >Player.log.gz; "
                     "tar czf all.tgz slot1.json; cp slot1.gz ../slot2.gz")
              .exit == 0);
  CHECK_CONTAINS(scratch.savetool("validate saves").out, "3 of 3 saves are valid.");
  CHECK(std::ranges::count(scratch.savetool("replay saves --json").out, '\n') == 1);
  CHECK(scratch.savetool("retire slot2.gz crate").exit == 0);
  CHECK(scratch.savetool("wipe slot2.gz --yes").exit == 0);
  CHECK(!scratch.exists("slot2.gz"));

  CHECK(scratch.savetool("wipe saves --yes").exit == 0);
  CHECK(scratch.shell("ls saves | xargs").out ==
        "Player.log.gz all.tgz export.txt slot1.gz slot1.json.gz\n");
  CHECK(scratch.shell("truncate -s 40 saves/slot1.json.gz; savetool validate saves").exit == 1);
  CHECK(scratch.savetool("wipe saves --match 'slot*' --yes").exit == 0);
  CHECK(scratch.shell("ls saves | xargs").out == "Player.log.gz all.tgz export.txt\n");
}

TEST_CASE("an encrypted save of a save system is migrated in a folder like a plain one") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"packages":{"p":{"version":2,"steps":[
      {"from":1,"to":2,"ops":[{"op":"add","path":"new","value":7}]}]}}})");
  scratch.write("plain", zoa({{"p", 1, "{}"}}));
  REQUIRE(
      scratch
          .shell("iv=8f8e8d8c8b8a89888786858483828180; key=$(openssl kdf -keylen 16 -kdfopt "
                 "digest:SHA1 -kdfopt pass:sesame -kdfopt hexsalt:$iv -kdfopt iter:100 PBKDF2); "
                 "mkdir saves; { echo ${iv^^} | basenc --base16 -d; openssl enc -aes-128-cbc -K "
                 "${key//:/} -iv $iv <plain; } >saves/password.es3")
          .exit == 0);
  CHECK(scratch
            .shell("export SAVETOOL_PASSWORD=sesame; savetool migrate -q saves --in-place && "
                   "savetool get saves/password.es3 new --section p")
            .out == "7\n");
}

TEST_CASE("a file whose name starts with @ is a file, unless a location has that name") {
  const Scratch scratch;
  scratch.write("savetool.json", R"({"locations":{"live":"other.json"}})");
  scratch.write("other.json", R"({"n":1})");
  scratch.write("@live", R"({"n":2})");
  scratch.write("@x.sav", R"({"n":3})");
  CHECK(scratch.savetool("inspect --flat -- @x.sav").out == "n = 3\n");
  CHECK(scratch.savetool("get @live n").out == "1\n");
  CHECK_CONTAINS(scratch.savetool("get @typo n").err, "no location \"typo\"");
}

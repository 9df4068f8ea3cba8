// Logs, backups, screenshots and retired lists, as users meet them.
#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("a slot with companions survives file to SQLite to file whole") {
  const Scratch scratch;
  scratch.write("in/world.bin", fixture("wyrd/binary/wal-torn/save.bin"));
  scratch.write("in/world.bin.wal.2", fixture("wyrd/binary/wal-torn/save.bin.wal.2"));
  scratch.write("in/world.bin.retired", "crate-7\r\n\xFF\n");
  scratch.write("in/quick.xml", fixture("bksavegame/before.xml"));
  scratch.write("in/quick.png", std::string("\x89PNG\0", 5));
  scratch.write("in/slot.json.bak", fixture("cocoflow/v1-edge/savegame_slot_2.json.bak"));
  const Run run = scratch.shell(
      "cp -r in copy && savetool convert-backend copy sqlite:s.db --move && savetool "
      "convert-backend sqlite:s.db out --move && diff -r in out && rmdir copy");
  CHECK(run.exit == 0);
  CHECK(run.err.find("skipped") == std::string::npos);
  CHECK(scratch.sql("s.db", "SELECT * FROM saves; SELECT * FROM savetool_parts").empty());
}

TEST_CASE("every command sees the log on either backend") {
  const Scratch scratch("wyrd");
  REQUIRE(scratch.savetool("convert-backend binary/wal sqlite:s.db").exit == 0);
  for (const std::string save : {"binary/wal/save.bin", "'sqlite:s.db?slot=save'"}) {
    CHECK(
        scratch.savetool("diff " + save + " binary/wal-merged/to-tick-3-save.bin --tick 3").exit ==
        0);
    CHECK(scratch.savetool("get " + save + " tick").out == "5\n");
    CHECK_CONTAINS(scratch.savetool("inspect " + save).out, "15 of 15 records applied");
    CHECK_CONTAINS(scratch.savetool("validate " + save).out, "log-not-merged");
    CHECK(scratch.savetool("compact " + save + " --in-place").exit == 0);
    CHECK(scratch.savetool("diff " + save + " binary/wal-merged/save.bin --ignore-noise").exit ==
          0);
    CHECK(scratch.savetool("restore " + save).exit == 0);
    CHECK(scratch.savetool("get " + save + " tick --tick 2").out == "2\n");
  }
  CHECK(scratch.savetool("get savetool.json a --tick 2").exit == 2);
}

TEST_CASE("compact removes only segments that are wholly merged") {
  const Scratch scratch("wyrd/binary");
  CHECK(scratch.savetool("compact wal/save.bin --tick 3 -o early.bin").exit == 0);
  CHECK(scratch.savetool("diff early.bin wal-merged/to-tick-3-save.bin").exit == 0);
  CHECK(scratch.savetool("compact wal --tick 3 --in-place").exit == 0);
  CHECK(scratch.read("wal/save.bin") == scratch.read("early.bin"));
  CHECK(scratch.exists("wal/save.bin.wal.2"));
  CHECK(scratch.savetool("compact wal --tick 6 --in-place").exit == 0);
  CHECK_FALSE(scratch.exists("wal/save.bin.wal.2"));
  CHECK(scratch.savetool("diff wal/save.bin wal-merged/save.bin").exit == 0);
}

TEST_CASE("an edit of a world with a log keeps what the log held") {
  const Scratch scratch("wyrd");
  CHECK(scratch
            .savetool("set binary/wal/save.bin Gold 7 --in-place --section "
                      "674c477d32fead2042ae1eacbae79894/Game.Inventory")
            .exit == 0);
  CHECK(scratch.savetool("diff binary/wal-merged/save.bin binary/wal/save.bin").out ==
        "entity 674c477d32fead2042ae1eacbae79894 (Zoë <the Bold>)\n  ~ Game.Inventory Gold   145 "
        "-> 7\n\n"
        "1 change in 1 record; 11 records unchanged.\nNoise: 1 timestamp (--all lists them).\n");
}

TEST_CASE("overwriting a slot removes its stale log and a stream cannot take one") {
  const Scratch scratch("wyrd/binary");
  CHECK(scratch.savetool("convert-backend wal/save.bin -").exit == 1);
  CHECK(scratch.savetool("convert-backend wal-torn/save.bin wal/save.bin").exit == 1);
  CHECK(scratch.savetool("convert-backend before-save.bin wal/save.bin --overwrite").exit == 0);
  CHECK_FALSE(scratch.exists("wal/save.bin.wal.2"));
  CHECK(scratch.savetool("restore wal/save.bin").exit == 0);
  CHECK(scratch.read("wal/save.bin.wal.2") == fixture("wyrd/binary/wal/save.bin.wal.2"));
}

TEST_CASE("an interrupted write of several files is reported and then finished") {
  const Scratch scratch;
  const std::string intent = "savetool intent 1\n- 3 \n[2]- 2 .retired\nx\n";
  scratch.write("a.json", "[2]");
  scratch.write(".savetool/a.json~/intent", intent);
  CHECK_CONTAINS(scratch.savetool("get a.json ''").err, "interrupted");
  CHECK(scratch.savetool("migrate a.json --in-place").exit == 0);
  CHECK(scratch.files() ==
        std::map<std::string, std::string>{{"a.json", "[2]"}, {"a.json.retired", "x\n"}});

  scratch.write(".savetool/a.json~/intent", intent);
  scratch.write("a.json", "[\"the game saved since\"]");
  CHECK_CONTAINS(scratch.savetool("set a.json '[0]' 1 --in-place").err, "has changed since");
  CHECK(scratch.read("a.json") == "[\"the game saved since\"]");
}

TEST_CASE("a CoCoFlow backup stands in for a missing save and never for a damaged one") {
  const Scratch scratch("cocoflow/v1-edge");
  const std::string save = "savegame_slot_2.json";
  scratch.write(save + ".tmp",
                R"({"schemaVersion":1,"contextSection":{},"metadata":{"slotIndex":"tmp"}})");
  const Run read = scratch.savetool("get " + save + " schemaVersion");
  CHECK(read.out == "1\n");
  CHECK_CONTAINS(read.err, "its .bak was read");
  CHECK(scratch.savetool("get . metadata.slotIndex").out.find("tmp") == std::string::npos);
  scratch.write(save, std::string(100, '\0'));
  const Run damaged = scratch.savetool("get " + save + " schemaVersion");
  CHECK(damaged.exit == 2);
  CHECK_CONTAINS(damaged.err, "The .bak beside it is intact");
  CHECK(scratch.savetool("convert-backend " + save + ".bak " + save + " --overwrite").exit == 0);
  CHECK(scratch.read(save) == scratch.read(save + ".bak"));
  scratch.write("other.json.bak", zoa({}));
  CHECK_CONTAINS(scratch.savetool("inspect other.json").err, "no such file, but there is a backup");
}

TEST_CASE("wipe takes the companions of a slot and nothing else") {
  const Scratch scratch;
  scratch.write("a.xml", fixture("bksavegame/before.xml"));
  scratch.write("b.json", zoa({}));
  for (const char* name :
       {"a.png", "a.xml.bak", "a.xml.retired", "b.png", "a.xml.wal.old", "ab.png"}) {
    scratch.write(name, "x");
  }
  CHECK(scratch.savetool("wipe . --yes").exit == 0);
  CHECK(scratch.shell("ls -A").out == "a.xml.wal.old\nab.png\nb.png\n");
}

TEST_CASE("retire keeps a list beside the slot and leaves the save alone") {
  const Scratch scratch;
  scratch.write("a.json", "{}");
  CHECK(scratch.savetool("retire a.json crate-7 'old barrel' crate-7").exit == 0);
  CHECK(scratch.read("a.json.retired") == "crate-7\nold barrel\n");
  CHECK(scratch.savetool("retire a.json $'x\\ny'").exit == 2);
  CHECK(scratch.savetool("retire b.json x").exit == 2);
  CHECK(scratch.savetool("retire a.json crate-7 'old barrel' --undo").exit == 0);
  CHECK_FALSE(scratch.exists("a.json.retired"));
  scratch.write("a.json.retired",
                "\xEF\xBB\xBF"
                "a\r\n\x01\x02\r\nb");
  CHECK_CONTAINS(scratch.shell("savetool retire a.json c && savetool retire a.json a --undo").err,
                 "line 2 of the retired list is damaged");
  CHECK(scratch.read("a.json.retired") == "\xEF\xBB\xBF\x01\x02\r\nb\r\nc\r\n");
  CHECK(scratch.read("a.json") == "{}");
}

TEST_CASE("replay takes fixtures of every format with their companions") {
  const Scratch scratch("wyrd");
  const Run run = scratch.shell(
      "cd binary/wal; cp ../wal-merged/save.bin save.expected.bin; savetool replay . --strict; "
      "savetool -q compact save.bin -o save.expected.bin --overwrite; savetool replay . --strict");
  CHECK_CONTAINS(run.out, "tick   6 -> 5");
  CHECK_CONTAINS(run.out, "1 fixture: 1 passed");
}

TEST_CASE("a log never ends up on the wrong checkpoint unnoticed") {
  const Scratch scratch("wyrd/binary");
  CHECK_CONTAINS(
      scratch.shell("cp before-reloaded-save.bin wal-torn/save.bin; savetool validate wal-torn")
          .out,
      "foreign-log");
  CHECK(scratch.shell("ln -s wal/save.bin link.bin; savetool diff link.bin link.bin").exit == 2);
  CHECK(scratch
            .shell("cp after-save.bin wal/save.bin.bak; savetool convert-backend wal/save.bin.bak "
                   "wal/save.bin --overwrite")
            .exit == 0);
  CHECK(scratch.shell("ls wal").out == "save.bin\nsave.bin.bak\n");
}

TEST_CASE("a write that the log would undo or that would land on the log is refused") {
  const Scratch scratch("wyrd/binary");
  const auto files = scratch.files();
  CHECK(scratch
            .savetool("set wal/save.bin bytes '\"00\"' --tick 3 --in-place --section "
                      "674c477d32fead2042ae1eacbae79894/Health")
            .exit == 1);
  CHECK(scratch.savetool("compact wal/save.bin -o wal/save.bin.wal.2 --overwrite").exit == 2);
  CHECK(scratch.savetool("convert-backend wal/save.bin wal/save.bin.bak").exit == 2);
  CHECK(scratch.savetool("get wal/save.bin tick --tick 010").out == "10\n");
  CHECK(scratch.files() == files);
}

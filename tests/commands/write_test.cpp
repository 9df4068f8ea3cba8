// The commands that write or delete, run as a user runs them.
#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("migrating the sample changes the crafting section alone and only once") {
  const Scratch scratch("zoa");
  const std::string original = scratch.read("after.json");
  CHECK(scratch.savetool("migrate after.json --in-place").exit == 0);
  CHECK(scratch.read("after.json") == replaced(original, R"(1,
            "payload": "{\"unlockedRecipeId\":\"recipe.bandage\",)",
                                               R"(2,
            "payload": "{\"unlockedRecipeIds\":[\"recipe.bandage\"],)"));
  const auto files = scratch.files();
  const std::string stamp = scratch.shell("stat -c '%i %y' after.json").out;
  CHECK_CONTAINS(scratch.savetool("migrate after.json --in-place").out, "nothing was written");
  CHECK(scratch.shell("stat -c '%i %y' after.json").out == stamp);
  CHECK(scratch.files() == files);
  CHECK(scratch.savetool("restore after.json").exit == 0);
  CHECK(scratch.read("after.json") == original);
}

TEST_CASE("an empty recipe id becomes an empty list in a pipeline") {
  const Run run = Scratch("zoa").shell(
      "savetool set after.json unlockedRecipeId '\"\"' --section com.zoa.crafting -o - |"
      "savetool migrate - -o - | savetool get - unlockedRecipeIds --section com.zoa.crafting");
  CHECK(run.exit == 0);
  CHECK(run.out == "[]\n");
}

TEST_CASE("bad input is explained and nothing is written") {
  const Scratch scratch("zoa");
  scratch.write("empty.json", "");
  scratch.write("cut.json", scratch.read("after.json").substr(0, 1200));
  scratch.write("text.json", "hello");
  scratch.write("wrong.json", R"({"pakages":{}})");
  const auto files = scratch.files();
  for (const auto& [input, message] : std::vector<std::pair<std::string, std::string>>{
           {"empty.json", "empty.json: line 1, column 1: empty"},
           {"cut.json", "cut.json: line 27, column 172, in section com.zoa.inventory: cut short"},
           {"text.json", "text.json: its format is not recognised"},
           {"aftr.json", "aftr.json: no such file (did you mean \"after.json\"?)"},
           {"after.json --project wrong.json", "wrong.json: line 1, column 2: unknown key"}}) {
    for (const std::string command :
         {"migrate % --in-place", "migrate % -o before.json --overwrite", "set % a 1 -o new.json",
          "convert-backend % before.json --overwrite --move", "convert-backend % sqlite:new.db",
          "diff % after.json", "inspect %", "get % a"}) {
      const Run run = scratch.savetool(replaced(command, "%", input));
      CHECK(run.exit == 2);
      CHECK_CONTAINS(run.err, message);
    }
  }
  CHECK(scratch.files() == files);
}

TEST_CASE("no slip of the hand overwrites a save") {
  const Scratch scratch("zoa");
  REQUIRE(
      scratch.shell("ln -s after.json link.json; savetool convert-backend after.json sqlite:s.db")
          .exit == 0);
  const auto files = scratch.files();
  CHECK(scratch.savetool("migrate after.json").exit == 2);
  CHECK(scratch.savetool("migrate after.json --in-place --dry-run").exit == 2);
  CHECK(scratch.savetool("migrate after.json -o '' --overwrite").exit == 2);
  CHECK(scratch.savetool("migrate after.json --dry-run").exit == 0);
  CHECK(scratch.savetool("migrate after.json -o before.json").exit == 1);
  CHECK(scratch.savetool("migrate after.json -o ./after.json --overwrite").exit == 2);
  CHECK(scratch.savetool("migrate after.json -o new.json --report before.json --overwrite").exit ==
        1);
  CHECK(scratch.savetool("convert-backend after.json link.json --move").exit == 2);
  CHECK(scratch.savetool("convert-backend after.json /dev/null --move").exit == 2);
  CHECK(scratch.savetool("convert-backend sqlite:s.db 'sqlite:./s.db?table=SAVES' --move").exit ==
        2);
  CHECK(scratch.savetool("convert-backend 'sqlite:s.db?slot=after' s.db --overwrite").exit == 2);
  CHECK(scratch.savetool("convert-backend . out/ --match nothing").exit == 2);
  CHECK(scratch.savetool("set . version 2 --in-place").exit == 2);
  CHECK(scratch.savetool("wipe s.db --yes").exit == 2);
  CHECK(scratch.files() == files);
}

TEST_CASE("a write that the disk refuses leaves the old save and no litter") {
  const Scratch scratch("zoa");
  const auto files = scratch.files();
  const Run run = scratch.shell("ulimit -f 1; savetool -q migrate after.json --in-place");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.err, "after.json: cannot write");
  CHECK(scratch.files() == files);
}

TEST_CASE("writers that race lose no update silently") {
  const Scratch scratch;
  scratch.write("a.json", "[]");
  REQUIRE(scratch.savetool("convert-backend a.json sqlite:s.db").exit == 0);
  for (const std::string slot : {"a.json", "'sqlite:s.db?slot=a'"}) {
    const Run run = scratch.shell("for i in $(seq 16); do (savetool -q set " + slot +
                                  " '[-]' $i --in-place && echo $i) & done | sort");
    CHECK_FALSE(run.out.empty());
    CHECK(scratch.shell("savetool get " + slot + " '[*]' | sort").out == run.out);
  }
}

TEST_CASE("a file comes back from SQLite with its bytes and its name") {
  const Scratch scratch("zoa");
  scratch.write("slot 1.sav", "\xEF\xBB\xBF" + scratch.read("after.json") + "\r\n");
  CHECK(scratch.savetool("convert-backend 'slot 1.sav' 'sqlite:s.db?slot=main'").exit == 0);
  CHECK(scratch.savetool("convert-backend sqlite:s.db out --move").exit == 0);
  CHECK(scratch.read("out/slot 1.sav") == scratch.read("slot 1.sav"));
  CHECK(scratch.sql("s.db", "SELECT * FROM saves; SELECT * FROM savetool_parts").empty());
}

TEST_CASE("slots from files of one name stay apart in a folder") {
  const Scratch scratch;
  const Run run = scratch.shell(
      "for n in 1 2; do echo [$n] >save.dat; savetool convert-backend save.dat "
      "sqlite:s.db?slot=p$n; done;"
      "savetool convert-backend sqlite:s.db out");
  CHECK(run.exit == 0);
  CHECK(scratch.read("out/p1.dat") == "[1]\n");
  CHECK(scratch.read("out/p2.dat") == "[2]\n");
}

TEST_CASE("slots from files of one name stay apart when they are exported in parts") {
  for (const std::string part :
       {"sqlite:s.db --match p$n", "sqlite:s.db?slot=p$n", "sqlite:s.db --shard $((n-1))/3"}) {
    INFO(part);
    const Scratch scratch;
    const std::string fill =
        "for n in 1 2 3; do echo [$n] >save.dat; savetool convert-backend save.dat "
        "sqlite:s.db?slot=p$n; done;";
    const std::string each = "for n in 1 2 3; do savetool convert-backend " + part;
    scratch.shell(fill + each + " copied/; done;" + each + " moved/ --move --overwrite; done");
    CHECK(scratch.shell("ls copied").out == "p1.dat\np2.dat\np3.dat\n");
    CHECK(scratch.shell("cat moved/* | sort").out == "[1]\n[2]\n[3]\n");
  }
}

TEST_CASE("a slot whose name no folder can hold stops no other") {
  const Scratch scratch;
  scratch.sql("s.db",
              "CREATE TABLE saves (slot TEXT PRIMARY KEY, data TEXT); INSERT INTO saves VALUES "
              "('a', '[1]'), ('savetool', '[2]'), ('u/1', '[3]'), ('z', '[4]')");
  const Run run = scratch.savetool("convert-backend sqlite:s.db out/ --move");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err, R"(slot=u/1: "u/1.json" cannot be the name of a save in out/, as it)");
  CHECK_CONTAINS(run.out, "2 moved, 2 failed.");
  CHECK(scratch.shell("cat out/*").out == "[1][4]");
  CHECK(scratch.sql("s.db", "SELECT slot FROM saves ORDER BY 1") == "savetool\nu/1\n");
}

TEST_CASE("a screenshot stays while a save of its name does") {
  const Scratch scratch;
  scratch.write("x.xml", "<a>1</a>");
  scratch.write("x.png", "PNG");
  CHECK(scratch.savetool("convert-backend x.xml x.sav --move").exit == 0);
  CHECK(scratch.savetool("convert-backend x.sav x.xml").exit == 0);
  CHECK(scratch.savetool("wipe x.sav --yes").out == "Deleted x.sav\n");
  CHECK(scratch.read("x.png") == "PNG");
  CHECK(scratch.savetool("wipe x.xml --yes").exit == 0);
  CHECK(scratch.files().empty());
}

TEST_CASE("a mistyped slot names the real ones and leaves the destination") {
  const Scratch scratch("zoa");
  REQUIRE(scratch.savetool("convert-backend . sqlite:s.db").exit == 0);
  const auto files = scratch.files();
  const Run run =
      scratch.savetool("convert-backend 'sqlite:s.db?slot=aftre' before.json --overwrite");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.err, "the slots are after, before, root-v1");
  CHECK(scratch.savetool("inspect sqlite:none.db").exit == 2);
  CHECK(scratch.savetool("wipe 'sqlite:none.db?slot=a' --yes").exit == 2);
  CHECK(scratch.files() == files);
}

TEST_CASE("a slot name cannot leave a folder") {
  const Scratch scratch;
  scratch.sql("s.db", "CREATE TABLE saves (slot, data); INSERT INTO saves VALUES ('../up', '[]')");
  CHECK(scratch.savetool("convert-backend sqlite:s.db out/").exit == 1);
  CHECK(scratch.savetool("wipe 'file:out?slot=../up' --yes").exit == 1);
  CHECK(scratch.files().size() == 1);
}

TEST_CASE("two files with one slot name are refused") {
  const Scratch scratch;
  scratch.write("in/a.json", "[1]");
  scratch.write("in/a.sav", "[2]");
  CHECK_CONTAINS(scratch.savetool("convert-backend in sqlite:s.db").err, "are both the slot \"a\"");
  CHECK_FALSE(scratch.exists("s.db"));
}

TEST_CASE("one bad slot stops no other and shows in the exit code") {
  const Scratch scratch("demo");
  REQUIRE(scratch
              .shell("mkdir s; cp refused/*.json v1/harbour.json s; savetool convert-backend s "
                     "sqlite:s.db")
              .exit == 0);
  const Run run = scratch.savetool("migrate sqlite:s.db --in-place");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "1 migrated, 0 up to date, 1 failed.");
  CHECK(scratch.savetool("get 'sqlite:s.db?slot=harbour' ''").out ==
        scratch.read("v1/harbour.expected.json") + '\n');
}

TEST_CASE("a damaged save is copied only on request") {
  const Scratch scratch;
  scratch.write("cut.json", "{\"a\":");
  CHECK(scratch.savetool("convert-backend cut.json copy.json --unchecked").exit == 0);
  CHECK(scratch.read("copy.json") == "{\"a\":");
}

TEST_CASE("wipe deletes only with a yes") {
  const Scratch scratch("zoa");
  const Run listed = scratch.savetool("wipe after.json <<<y");
  CHECK(listed.exit == 1);
  CHECK(listed.out == "Would delete:\n  after.json\n");
  CHECK(scratch.on_terminal("wipe after.json", "\n").exit == 1);
  CHECK(scratch.exists("after.json"));
  CHECK(scratch.on_terminal("wipe after.json", "y\n").exit == 0);
  CHECK_FALSE(scratch.exists("after.json"));
}

TEST_CASE("a folder keeps what may be settings unless it is matched") {
  const Scratch scratch;
  scratch.write("slot.json", zoa({}));
  scratch.write("options.json", R"({"volume":1})");
  scratch.write("Player.log", "{started}");
  CHECK(scratch.savetool("wipe . --yes").exit == 0);
  CHECK_FALSE(scratch.exists("slot.json"));
  CHECK(scratch.savetool("wipe . --yes").exit == 2);
  CHECK(scratch.savetool("migrate . --in-place").exit == 2);
  CHECK(scratch.savetool("convert-backend . copy --move").exit == 1);
  CHECK(scratch.exists("options.json"));
  CHECK(scratch.savetool("wipe . --yes --match '*'").exit == 0);
  CHECK_FALSE(scratch.exists("options.json"));
  CHECK(scratch.exists("Player.log"));
}

TEST_CASE("a folder of plain saves migrates only when matched and a dry run says the same") {
  const Scratch scratch;
  scratch.write("savetool.json",
                R"({"root":{"version":2,"versionPath":"v","steps":[{"from":1,"to":2,"ops":[]}]}})");
  scratch.write("slot.json", R"({"v":1})");
  CHECK(scratch.savetool("migrate . --dry-run").exit == 1);
  CHECK(scratch.savetool("migrate . --in-place").exit == 1);
  CHECK(scratch.read("slot.json") == R"({"v":1})");
  CHECK(scratch.savetool("migrate . --in-place --match 'slot*'").exit == 0);
  CHECK(scratch.read("slot.json") == R"({"v":2})");
}

TEST_CASE("a location or option that does not mean what was meant is refused") {
  const Scratch scratch("zoa");
  REQUIRE(scratch.savetool("convert-backend after.json 'sqlite:s.db?slot=savetool'").exit == 0);
  const auto files = scratch.files();
  CHECK(scratch.savetool("wipe after.json --match other --yes").exit == 2);
  CHECK(scratch.savetool("convert-backend after.json 's.db?slot=x'").exit == 2);
  CHECK(scratch.savetool("convert-backend after.json s.db --overwrite").exit == 1);
  CHECK_CONTAINS(scratch.savetool("inspect sqlite://s.db").err, "with no //");
  CHECK(scratch.savetool("convert-backend after.json 'file:out?slot=savetool'").exit == 1);
  CHECK(scratch.savetool("migrate after.json -o z.json --report ./z.json").exit == 2);
  CHECK(scratch.savetool("diff before.json after.json --ignore ''").exit == 2);
  CHECK(scratch.files() == files);
}

TEST_CASE("deleting a save keeps what else its row holds") {
  const Scratch scratch;
  scratch.sql(
      "g.db",
      "CREATE TABLE saves (slot, data, auto); INSERT INTO saves VALUES ('a', '[1]', '[2]');"
      "CREATE TABLE t (slot, data NOT NULL, email); INSERT INTO t VALUES ('a', '[1]', 'e')");
  CHECK(scratch.savetool("wipe 'sqlite:g.db?slot=a&data-column=auto' --yes").exit == 0);
  CHECK(scratch.sql("g.db", "SELECT * FROM saves") == "a|[1]|NULL\n");
  CHECK(
      scratch.savetool("convert-backend sqlite:g.db 'sqlite:g.db?data-column=auto' --move").exit ==
      0);
  CHECK(scratch.sql("g.db", "SELECT * FROM saves") == "a|NULL|[1]\n");
  CHECK(scratch.savetool("convert-backend 'sqlite:g.db?table=t' out/ --move").exit == 1);
  CHECK_CONTAINS(scratch.savetool("wipe 'sqlite:g.db?table=t'").out, "(with its row's email)");
  CHECK(scratch.sql("g.db", "SELECT * FROM t") == "a|[1]|e\n");
}

TEST_CASE("a message reaches a shared log in one piece") {
  const Scratch scratch;
  // A packet socket keeps each write apart.
  scratch.write("first_write.py",
                "import socket, subprocess\n"
                "ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)\n"
                "subprocess.run(['savetool', 'get', 'absent.json', 'a'], stderr=theirs)\n"
                "print(ours.recv(4096).decode(), end='')\n");
  CHECK(scratch.shell("/usr/bin/python3 first_write.py").out ==
        "error: absent.json: no such file\n");
}

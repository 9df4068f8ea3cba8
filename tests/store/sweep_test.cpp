// Whole stores: batches, pages, shards, interruptions and undoing a run.
#include <algorithm>
#include <map>
#include <thread>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

// Its step counts its own runs, so a slot that climbed twice would show.
void write_counting_project(const Scratch& scratch, int version = 2) {
  const std::string step = R"({"from":1,"to":2,"ops":[{"op":"add","path":"runs[-]","value":1}]})";
  scratch.write("savetool.json", R"({"root":{"versionPath":"v","version":)" +
                                     std::to_string(version) + R"(,"steps":[)" + step +
                                     (version > 2 ? R"(,{"from":2,"to":3,"ops":[]}]}})" : "]}}"));
}

std::string player(int version, int saves = 0) {
  return R"({"v":)" + std::to_string(version) + R"(,"id":76561198012345677,"runs":[)" +
         (version == 2 ? "1" : "") + R"(],"saves":)" + std::to_string(saves) + '}';
}

// Slots p1 to pCOUNT, at version 1.
void fill_store(const Scratch& scratch, const std::string& store, int count) {
  scratch.sql("seed.db",
              "DROP TABLE IF EXISTS saves; CREATE TABLE saves (slot TEXT PRIMARY KEY, data); "
              "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " +
                  std::to_string(count) + ") INSERT INTO saves SELECT 'p' || i, '" + player(1) +
                  "' FROM n");
  const Run run = scratch.savetool("convert-backend sqlite:seed.db '" + store + "'");
  REQUIRE(run.err == std::string());
  CHECK_CONTAINS(run.out, std::to_string(count) + " copied, 0 failed.");
}

std::map<std::string, std::string> contents_of(const std::string& store) {
  std::map<std::string, std::string> all;
  must(save::sweep(must(save::Store::open(store)), {},
                   [&](const auto& slot, const auto&, const auto& read) {
                     all[slot.id().name] += must(read).data().view();
                     return save::SlotPlan();
                   }));
  return all;
}

std::ptrdiff_t count_of(const std::string& store, const std::string& bytes) {
  return std::ranges::count(contents_of(store), bytes,
                            [](const auto& slot) { return slot.second; });
}

}  // namespace

TEST_CASE("threads: a store migrates past its bad slots and restore undoes the run") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const Scratch scratch;
    const int count = store.backend == "local-file" || store.backend == "player-prefs" ? 40 : 1200;
    const auto tool = [&](const std::string& command) {
      return scratch.savetool(command + " '" + store.whole + "' --match 'p*'");
    };
    write_counting_project(scratch);
    fill_store(stores.scratch, store.whole, count);
    must(store("p1").put(saved(player(9)), {.overwrite = true}));
    must(store("p2").put(saved("{\"v\":"), {.overwrite = true}));
    must(store("p3").put(saved(player(2)), {.overwrite = true}));
    save::Bundle odd = replaced(player(1), "{", "{" + std::string(100'000, ' '));
    must(store("p4").put(odd, {.overwrite = true}));
    odd = player(1);
    odd.parts[save::Bundle::kRetired] = std::string("crate\n");
    must(store("p5").put(odd, {.overwrite = true}));
    const auto before = contents_of(store.whole);

    const Run run = tool("migrate --in-place --jobs 3");
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.out, "root  " + std::to_string(count - 3) + " at v1, 1 at v2, 1 at v9\n");
    CHECK_CONTAINS(run.out, "1  newer-than-owner at v9  in p1\n");
    CHECK_CONTAINS(run.out, std::to_string(count - 3) + " migrated, 1 up to date, 2 failed.\n");
    CHECK(std::ranges::count(run.out, '\n') < 320);
    CHECK(count_of(store.whole, player(2)) == count - 3);
    CHECK(must(store("p5").read()).companions().size() == 1);

    must(store("p6").replace(saved(player(2)), saved(player(2, 1))));
    const Run undone = tool("restore");
    CHECK(undone.exit == 1);
    CHECK(std::ranges::count(undone.err, '\n') == 1);
    CHECK_CONTAINS(undone.err, "saved again since the run");
    CHECK_CONTAINS(undone.out, std::to_string(count - 4) + " restored, 1 saved since.");
    CHECK_CONTAINS(tool("restore").out, ": 0 restored, 1 saved since.");
    auto after = contents_of(store.whole);
    CHECK(std::exchange(after["p6"], player(1)) == player(2, 1));
    CHECK((after == before));
  });
}

TEST_CASE("a copy into keys that its own source covers ends with one copy of each") {
  const Scratch scratch;
  const RedisServer server;
  fill_store(scratch, server.url(), 3000);
  CHECK(
      scratch
          .savetool("convert-backend " + server.url() + " '" + server.url() + "?prefix=save:old:'")
          .exit == 0);
  CHECK(server.cli("dbsize") == "6000");
}

TEST_CASE("restore never guesses between runs") {
  const Scratch scratch;
  fill_store(scratch, "sqlite:s.db", 4);
  write_counting_project(scratch);
  CHECK(scratch.savetool("migrate sqlite:s.db --in-place --run first").exit == 0);
  write_counting_project(scratch, 3);
  CHECK(scratch.savetool("migrate sqlite:s.db --in-place --match p1 --run second").exit == 0);
  CHECK_CONTAINS(scratch.savetool("restore sqlite:s.db").err, "first (3 slots), second (1 slot)");
  scratch.sql("s.db", "UPDATE saves SET data = data || ' ' WHERE slot = 'p1'");
  CHECK_CONTAINS(scratch.savetool("restore sqlite:s.db").err, "choose a run");
  scratch.sql("s.db", "UPDATE saves SET data = trim(data)");
  CHECK_CONTAINS(scratch.savetool("restore sqlite:s.db --run frist --shard 0/2").err,
                 "nothing of the run");
  CHECK(scratch.savetool("restore sqlite:s.db --run frist").exit == 2);
  CHECK(scratch.savetool("restore sqlite:s.db --run second").exit == 0);
  CHECK(count_of("sqlite:" + scratch.path("s.db"), player(2)) == 4);
}

TEST_CASE("a slot that is saved or deleted during a sweep is read again or passed over") {
  on_each_backend([](const TestStore& store, const Stores&) {
    for (const char* name : {"a", "b", "c"}) {
      must(store(name).put(saved("[1]")));
    }
    std::string told;
    bool meddled = false;
    must(save::sweep(must(save::Store::open(store.whole)), {},
                     [&](const save::Slot& slot, const auto&, const auto& read) {
                       if (!std::exchange(meddled, true)) {
                         must(store("a").put(saved("[2]"), {.overwrite = true}));
                         must(store("b").wipe(saved("[1]")));
                       }
                       return !read ? save::SlotPlan()
                                    : save::SlotPlan{'[' + std::string(read->data().view()) + ']',
                                                     [&](const auto& outcome) {
                                                       told += slot.id().name + ' ' +
                                                               error_of(outcome) + ';';
                                                     }};
                     }));
    CHECK(told == "a no error;c no error;");
    CHECK((contents_of(store.whole) ==
           std::map<std::string, std::string>{{"a", "[[2]]"}, {"c", "[[1]]"}}));
  });
}

TEST_CASE("pages miss no row whatever the slot column holds and a refused row fails no other") {
  const Scratch scratch;
  const MariaDbServer server;
  write_counting_project(scratch);
  const std::string numbers =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600) ";
  const std::string data = ", '" + player(1) + "' FROM n; ";
  std::string rows =
      "CREATE TABLE saves (slot COLLATE NOCASE, data CHECK (slot <> 'c7' OR data LIKE '%[]%')); "
      "CREATE INDEX i ON saves (slot); ";
  for (const char* name : {"i", "'a' || i", "'A' || i", "'c' || i", "CAST('b' || i AS BLOB)"}) {
    rows += numbers + "INSERT INTO saves SELECT " + name + data;
  }
  scratch.sql("s.db", rows + "INSERT INTO saves VALUES (NULL, '1'), ('gone', NULL)");
  server.sql(
      "CREATE TABLE saves (slot BIGINT PRIMARY KEY, data TEXT CHECK (slot <> 76561198012345007 OR "
      "data LIKE '%[]%')); "
      "INSERT INTO saves " +
      numbers + "SELECT 76561198012345000 + i" + data);
  for (const auto& [store, count] :
       std::map<std::string, int>{{"sqlite:" + scratch.path("s.db"), 3000}, {server.url(), 600}}) {
    const Run run = scratch.savetool("migrate --in-place " + store);
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.out, std::to_string(count - 1) + " migrated, 0 up to date, 1 failed.");
    CHECK(count_of(store, player(2)) == count - 1);
  }
}

TEST_CASE("a slot that its listed name cannot find is a failure and a UUID finds its row") {
  const Scratch scratch;
  const MariaDbServer server;
  write_counting_project(scratch);
  scratch.sql("s.db",
              "CREATE TABLE saves (slot PRIMARY KEY, data); INSERT INTO saves VALUES (1.5, '[]'), "
              "(2, '[]')");
  const Run run = scratch.savetool("validate sqlite:s.db");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.err, "slot=1.5: the store lists it, but");
  server.sql(
      "CREATE TABLE saves (slot UUID PRIMARY KEY, data BLOB); INSERT INTO saves SELECT UUID(), '" +
      player(1) + "' FROM seq_1_to_600");
  CHECK_CONTAINS(scratch.savetool("migrate --in-place " + server.url()).out, "600 migrated");
  CHECK(count_of(server.url(), player(2)) == 600);
}

TEST_CASE("shards part a store by a hash that never changes and fetch only their own slots") {
  std::string owners;
  for (const char* name : {"", "a", "abc"}) {
    for (std::size_t index = 0; index < 1000; ++index) {
      owners += save::Shard{index, 1000}.has(name) ? std::to_string(index) + ';' : "";
    }
  }
  CHECK(owners == std::to_string(0x2D06800538D394C2U % 1000) + ';' +
                      std::to_string(0xE6C632B61E964E1FU % 1000) + ';' +
                      std::to_string(0x78AF5F94892F3950U % 1000) + ';');
  const Scratch scratch;
  const MariaDbServer server;
  fill_store(scratch, server.url(), 800);
  server.sql("UPDATE saves SET data = CONCAT(data, REPEAT(' ', 5000))");
  const auto sent = [&] {
    return std::stol(server.sql("SHOW GLOBAL STATUS LIKE 'Bytes_sent'").substr(11));
  };
  const long before = sent();
  CHECK(scratch.savetool("validate --shard 0/4 " + server.url()).exit == 0);
  CHECK(sent() - before < 800 * 5000 / 3);
  CHECK(scratch
            .shell("for i in 0 1 2; do savetool inspect --json --shard $i/3 " + server.url() +
                   "; done | sort | cmp - <(savetool inspect --json " + server.url() + " | sort)")
            .exit == 0);
  CHECK(scratch.savetool("validate --match p1 --shard 5/1000000 " + server.url()).exit == 0);
  for (const char* wrong : {"validate --shard 4/4", "validate --shard 1", "validate --shard 0/2x",
                            "--shard 0/2 wipe --yes"}) {
    CHECK_CONTAINS(scratch.savetool(wrong + (' ' + server.url())).err, "--shard");
  }
}

TEST_CASE(
    "threads: four shards and a kill and a busy game migrate each slot once and lose no save") {
  const Scratch scratch;
  const MariaDbServer mariadb;
  const RedisCluster cluster;
  constexpr int kSlots = SANITIZED ? 2500 : 8000;
  write_counting_project(scratch);
  for (const std::string& store :
       {"sqlite:" + scratch.path("s.db"), mariadb.url(), cluster.nodes[0].url()}) {
    CAPTURE(store);
    fill_store(scratch, store, kSlots);
    std::map<std::string, int> saves;
    {
      const std::jthread game([&](const std::stop_token& stop) {
        const save::Store own = must(save::Store::open(store));
        for (int turn = 0; !stop.stop_requested(); ++turn) {
          const std::string name = 'p' + std::to_string(turn * 7 % kSlots + 1);
          const save::Slot slot = must(own.slot(name));
          const auto old = slot.read();
          const int version = old && old->data().view().starts_with(R"({"v":2)") ? 2 : 1;
          saves[name] += old && slot.replace(*old, player(version, saves[name] + 1)) ? 1 : 0;
          std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
      });
      // Shard 3 reports into a pipe that fills, and dies after its first commit.
      scratch.write("shard",
                    "savetool migrate '" + store +
                        "' --in-place --json --shard $1/4 >$2 &\n"
                        "[ $2 != 3.json ] || { exec <$2; read -r line; kill -KILL $!; }\nwait $!");
      const Run run = scratch.shell(
          "rm -f ?.json; mkfifo 3.json; HOME=$PWD parallel --will-cite -j4 sh shard {} {}.json ::: "
          "0 1 2 3");
      INFO(run.err);
      CHECK(run.exit == 1);
      CHECK(scratch.shell("sh shard 3 again").exit == 0);
    }
    const auto all = contents_of(store);
    CHECK(all.size() == kSlots);
    CHECK(std::ranges::any_of(saves, [](const auto& slot) { return slot.second > 0; }));
    CHECK(std::ranges::all_of(
        all, [&](const auto& slot) { return slot.second == player(2, saves[slot.first]); }));
    CHECK(scratch.shell("cat [012].json again | wc -l").out == std::to_string(kSlots) + '\n');
  }
}

TEST_CASE("Ctrl-C ends a run at a whole batch and a terminal shows how far it is") {
  const Scratch scratch;
  const std::string store = "sqlite:" + scratch.path("s.db");
  write_counting_project(scratch);
  fill_store(scratch, store, 3000);
  // The pipe fills during the first batch, and is not drained until the signal is sent.
  const Run run = scratch.shell(
      "mkfifo pipe; savetool migrate sqlite:s.db --in-place --json >pipe & "
      "{ read -r; kill -INT $!; tail -n 1; } <pipe; wait $!");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.out, R"("code":"interrupted")");
  CHECK_CONTAINS(run.err, "stopped after 500 slots");
  CHECK(count_of(store, player(2)) == 500);
  const Run rest = scratch.on_terminal("migrate sqlite:s.db --in-place", "");
  CHECK_CONTAINS(rest.out, "%  1000 slots  ");
  CHECK_CONTAINS(rest.out, " left");
  CHECK_CONTAINS(rest.out, "2500 migrated, 500 up to date, 0 failed.");
}

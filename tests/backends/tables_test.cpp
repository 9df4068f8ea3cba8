// A game's own SQL schema: foreign keys, triggers, views, column types and SQLite's WAL mode.

#include "support/host.hpp"
#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

// One database, as a location and as a function that runs SQL and gives one column of rows.
struct GameDatabase {
  Run savetool(const std::string& command, const std::string& options) const {
    return scratch.savetool(replaced(command, "%", "'" + url + '?' + options + "'"));
  }

  const Scratch& scratch;
  std::string url;
  std::function<std::string(const std::string&)> sql;
};

void on_both_databases(const std::function<void(const GameDatabase&)>& test) {
  const Scratch files;
  test({files, "sqlite:g.db", [&](const std::string& sql) {
          const std::string rows = files.sql("g.db", sql);
          return rows.substr(0, rows.size() - 1);
        }});
  const Scratch others;
  const MariaDbServer server;
  test({others, server.url(), [&](const std::string& sql) { return server.sql(sql); }});
}

constexpr const char* kCascadingTables =
    "CREATE TABLE saves (slot INT PRIMARY KEY, data TEXT NOT NULL);"
    "CREATE TABLE mail (id INT PRIMARY KEY, owner INT, FOREIGN KEY (owner) REFERENCES saves (slot) "
    "ON DELETE CASCADE);"
    "CREATE TABLE gifts (mail INT, FOREIGN KEY (mail) REFERENCES mail (id) ON DELETE CASCADE);"
    "INSERT INTO saves VALUES (1, '[1]'), (2, '[2]'); INSERT INTO mail VALUES (10, 1), (20, 2);"
    "INSERT INTO gifts VALUES (10), (20)";

// Starts a command that obeys file permissions, even if the tests run as root.
std::string without_privileges() {
  return run_bash("((EUID == 0))") == 0 ? "setpriv --bounding-set=-all --inh-caps=-all " : "";
}

}  // namespace

TEST_CASE("tables: wipe deletes the dependent rows that it lists, and no other command does") {
  on_both_databases([](const GameDatabase& db) {
    CAPTURE(db.url);
    db.sql(kCascadingTables);
    db.scratch.write("in/1.json", "[5]");
    db.scratch.write("in/2.json", "[6]");
    CHECK(db.savetool("convert-backend in % --overwrite", "table=saves").exit == 0);
    CHECK(db.savetool("set % /0 7 --in-place", "slot=1").exit == 0);
    CHECK(db.savetool("restore %", "slot=1").exit == 0);
    CHECK(db.savetool("convert-backend % out/ --move", "table=saves").exit == 1);
    CHECK(db.sql("SELECT count(*) FROM gifts") == "2");
    CHECK_CONTAINS(db.savetool("wipe % --yes", "slot=1").out,
                   "dependent rows in mail and theirs in gifts");
    CHECK(db.sql("SELECT id FROM mail") == "20");
    CHECK(db.sql("SELECT mail FROM gifts") == "20");

    db.sql(
        "CREATE TABLE bans (who INT, FOREIGN KEY (who) REFERENCES saves (slot)); INSERT INTO bans "
        "VALUES (2)");
    const Run banned = db.savetool("wipe % --yes", "slot=2");
    CHECK(banned.exit == 1);
    CHECK_CONTAINS(banned.err, "its row cannot be deleted");
    CHECK(db.sql("SELECT data FROM saves") == "[6]");
  });
}

TEST_CASE("tables: a cascade never takes other saves along, nor a trigger the rows of a move") {
  on_both_databases([](const GameDatabase& db) {
    CAPTURE(db.url);
    db.sql(
        "CREATE TABLE saves (slot INT PRIMARY KEY, data TEXT NOT NULL, host INT, FOREIGN KEY "
        "(host) "
        "REFERENCES saves (slot) ON DELETE CASCADE); INSERT INTO saves VALUES (1, '[1]', NULL), "
        "(2, '[2]', 1)");
    const Run run = db.savetool("wipe % --yes", "slot=1");
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.err, "would delete 1 other slot");
    CHECK(db.sql("SELECT count(*) FROM saves") == "2");
    CHECK(db.savetool("wipe % --yes", "slot=2").exit == 0);

    db.sql(
        "CREATE TABLE pets (owner INT); INSERT INTO pets VALUES (1); CREATE TRIGGER tidy AFTER "
        "DELETE ON saves FOR EACH ROW " +
        std::string(db.url.starts_with("sqlite") ? "BEGIN DELETE FROM pets; END"
                                                 : "DELETE FROM pets"));
    CHECK_CONTAINS(db.savetool("convert-backend % out/ --move", "slot=1").err, "the trigger tidy");
    CHECK(db.sql("SELECT count(*) FROM pets") == "1");
  });
}

TEST_CASE("tables: a move does not cascade into MySQL tables that the user cannot see") {
  const MariaDbServer server("", MariaDbServer::Accounts::Yes);
  server.sql(std::string(kCascadingTables) +
             "; INSERT INTO saves VALUES (3, '[3]'); CREATE USER narrow, wide; GRANT ALL ON saves "
             "TO narrow, wide; "
             "GRANT SELECT ON game.* TO wide");
  const Scratch scratch;
  const auto move = [&](const std::string& user, const std::string& slot) {
    return scratch.savetool("convert-backend --move " + server.url(user) + "?slot=" + slot +
                            " out/");
  };
  CHECK_CONTAINS(move("narrow", "1").err, "tables that this user cannot see");
  CHECK_CONTAINS(move("wide", "1").err, "dependent rows in mail");
  CHECK(move("wide", "3").exit == 0);
  CHECK(server.sql("SELECT count(*) FROM gifts") == "2");
}

TEST_CASE("tables: a move spares a dependent row that arrives after its last check") {
  const MariaDbServer server;
  server.sql(std::string(kCascadingTables) + "; INSERT INTO saves VALUES (3, '[3]')");
  // The game's new row stays invisible until the move waits for the lock on the save's row.
  const Run run = Scratch().shell("sql() { mariadb --no-defaults -N -S " + server.socket() +
                                  R"sh( -u root game "$@"; }
      await() { for _ in {1..1500}; do [[ $(sql -e "SELECT $1") == 1 ]] && break; sleep 0.02; done; }
      { echo "BEGIN; INSERT INTO mail VALUES (30, 3); DO GET_LOCK('inserted', 0);"
        await "count(*) FROM information_schema.processlist WHERE info LIKE '%FOR UPDATE'"
        echo 'COMMIT;'; } | sql &
      await "NOT IS_FREE_LOCK('inserted')"
      savetool convert-backend --move )sh" +
                                  server.url() + "?slot=3 out/");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err, "would lose dependent rows in mail");
  CHECK_CONTAINS(run.err, "was made first");
  CHECK(server.sql("SELECT data FROM saves JOIN mail ON owner = slot WHERE id = 30") == "[3]");
}

TEST_CASE("tables: through a view only the data is cleared, or else nothing is") {
  on_both_databases([](const GameDatabase& db) {
    CAPTURE(db.url);
    for (const std::string name : {"loose", "firm"}) {
      const std::string base = name + "_players";
      db.sql("CREATE TABLE " + base + " (id INT PRIMARY KEY, email TEXT, save TEXT" +
             (name == "firm" ? " NOT NULL" : "") + "); INSERT INTO " + base +
             " VALUES (1, 'a@x', '[1]'), (2, 'b@x', '[2]'); CREATE VIEW " + name +
             " AS SELECT id AS slot, save AS data FROM " + base);
      if (db.url.starts_with("sqlite")) {
        db.sql("CREATE TRIGGER u" + name + " INSTEAD OF UPDATE ON " + name + " BEGIN UPDATE " +
               base + " SET save = new.data WHERE id = old.slot; END; CREATE TRIGGER d" + name +
               " INSTEAD OF DELETE ON " + name + " BEGIN DELETE FROM " + base +
               " WHERE id = old.slot; END");
      }
      const int exit = name == "firm" ? 1 : 0;
      CHECK(db.savetool("set % /0 5 --in-place", "slot=1&table=" + name).exit == 0);
      const Run wiped = db.savetool("wipe % --yes", "slot=1&table=" + name);
      CHECK(wiped.exit == exit);
      if (name == "firm") {
        CHECK_CONTAINS(wiped.err, R"("firm" is a view whose column "data" cannot be NULL)");
        CHECK_CONTAINS(wiped.err, "name the table itself with table=");
      }
      CHECK(db.savetool("convert-backend % " + name + "/ --move", "slot=2&table=" + name).exit ==
            exit);
      CHECK(db.sql("SELECT count(email) FROM " + base) == "2");
      CHECK(db.sql("SELECT count(save) FROM " + base) == (name == "firm" ? "2" : "0"));
    }
    CHECK(db.scratch.read("loose/2.json") == "[2]");
  });
}

TEST_CASE("tables: a refused write through a view of a MyISAM table leaves the old save") {
  const MariaDbServer server;
  server.sql(
      "CREATE TABLE players (slot INT PRIMARY KEY, data CHAR(9)) ENGINE MyISAM; INSERT INTO "
      "players VALUES (1, '[1]');"
      "CREATE VIEW saves AS SELECT * FROM players");
  CHECK_CONTAINS(error_of(slot_at(server.url() + "?slot=1").replace(saved("[1]"), saved("[2] "))),
                 "would alter");
  CHECK(server.sql("SELECT data FROM players") == "[1]");
}

TEST_CASE("tables: the BLOB columns of a STRICT table take a text save and its name") {
  const Scratch scratch;
  scratch.sql("g.db",
              "CREATE TABLE saves (slot BLOB PRIMARY KEY, data BLOB) STRICT; INSERT INTO saves "
              "VALUES (x'61', NULL);"
              "CREATE TABLE texts (slot TEXT PRIMARY KEY, data TEXT) STRICT");
  for (const std::string name : {"a", "b", "c"}) {
    scratch.write("in/" + name + ".json", "[\"" + name + "\"]");
  }
  CHECK(scratch.savetool("convert-backend in/c.json sqlite:g.db").exit == 0);
  CHECK(scratch.savetool("convert-backend in sqlite:g.db").exit == 0);
  CHECK(scratch.savetool("diff in sqlite:g.db").exit == 0);
  CHECK(scratch.sql("g.db", "SELECT count(*) FROM saves WHERE typeof(data) = 'blob'") == "3\n");
  CHECK_CONTAINS(
      error_of(
          slot_at("sqlite:" + scratch.path("g.db") + "?table=texts&slot=a").put(saved("\xFF"))),
      "takes only text");
}

TEST_CASE("tables: a dry run refuses what a MySQL column would, and both name the cause") {
  struct Case {
    std::string type;
    std::string value;
    std::string cause;
  };
  const MariaDbServer server;
  const Scratch scratch;
  for (const auto& [type, value, cause] : std::vector<Case>{
           {"JSON", std::string(40, '[') + std::string(40, ']'), "has the type JSON"},
           {"VARCHAR(20) CHARSET utf8mb4", "1234567890123456789", "this varchar holds 20"},
           {"TINYBLOB", '"' + std::string(300, 'x') + '"', "this tinyblob holds 255"},
           {"TEXT CHARSET latin1", "\"😀\"", "cannot hold in latin1"},
           {"VARCHAR(20) CHARSET latin1", "\"éééééé\"", ""},
           {"JSON", "1.0", ""}}) {
    CAPTURE(type);
    server.sql("DROP TABLE IF EXISTS saves; CREATE TABLE saves (slot INT PRIMARY KEY, data " +
               type + R"(); INSERT INTO saves VALUES (1, '{"v":1,"a":0}'), (2, '{"v":1,"a":0}'))");
    scratch.write(
        "savetool.json",
        R"({"root":{"versionPath":"v","version":2,"steps":[{"from":1,"to":2,"ops":[{"op":"replace","path":"a","value":)" +
            value + "}]}]}}");
    for (const std::string& command :
         {"migrate " + server.url(), "set " + server.url() + "?slot=1 a '" + value + "'"}) {
      const Run dry = scratch.savetool(command + " --dry-run");
      const Run real = scratch.savetool(command + " --in-place");
      CHECK(dry.exit == (cause.empty() ? 0 : 1));
      CHECK(real.exit == dry.exit);
      CHECK(real.err == dry.err);
      CHECK_CONTAINS(real.err, cause);
    }
  }
}

TEST_CASE("tables: a guest reads a WAL database, and leaves nothing beside it") {
  const Scratch scratch;
  scratch.write("crash.py",
                "import os, sqlite3\n"
                "db = sqlite3.connect('d/g.db', isolation_level=None)\n"
                "db.execute(\"UPDATE saves SET data = '[2]'\")\n"
                "os._exit(0)\n");
  REQUIRE(scratch.shell("mkdir d").exit == 0);
  scratch.sql("d/g.db",
              "PRAGMA journal_mode = WAL; CREATE TABLE saves (slot, data); INSERT INTO saves "
              "VALUES ('a', '[1]')");
  const auto check_reads = [&](const std::string& value) {
    for (const char* lock : {"chmod a-w d/*", "chmod a-w d", "chmod a-w d d/*"}) {
      CAPTURE(lock);
      const auto before = scratch.files();
      const Run run = scratch.shell(
          lock + ("; " + without_privileges()) +
          "savetool get 'sqlite:d/g.db?slot=a' /0; chmod a-w d/g.db; " + without_privileges() +
          "savetool set 'sqlite:d/g.db?slot=a' /0 9 --in-place; chmod u+w d d/*");
      CHECK(run.out == value);
      CHECK_CONTAINS(run.err, "read-only for this user");
      CHECK(scratch.shell("ls d | wc -l").out == std::to_string(before.size() - 1) + '\n');
      CHECK((scratch.read("d/g.db") == before.at("d/g.db")));
    }
  };
  check_reads("1\n");
  REQUIRE(scratch.shell("python3 crash.py && test -s d/g.db-wal").exit == 0);
  check_reads("2\n");
  REQUIRE(scratch.shell("rm d/g.db-shm").exit == 0);
  check_reads("2\n");
}

TEST_CASE("tables: a guest sees what a game writes to a WAL database during a sweep") {
  const Scratch scratch;
  scratch.sql("g.db",
              "PRAGMA journal_mode = WAL; CREATE TABLE saves (slot INTEGER PRIMARY KEY, data); "
              "WITH RECURSIVE n(i) AS "
              "(SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000) INSERT INTO saves SELECT i, "
              "iif(i < 6000, '[1]', '[') FROM n");
  scratch.write("game.py",
                "import sqlite3\n"
                "db = sqlite3.connect('g.db', isolation_level=None)\n"
                "db.execute(\"UPDATE saves SET data = '[2]'\")\n"
                "db.close()\n");
  // The pipe fills long before the last slot, which is damaged until the game saves.
  const Run run =
      scratch.shell("mkfifo pipe; chmod a-w g.db; " + without_privileges() +
                    "savetool validate sqlite:g.db --json >pipe & "
                    "{ read -r; chmod u+w g.db; python3 game.py; wc -l; } <pipe; wait $!");
  CHECK(run.exit == 0);
  CHECK(run.out == "5999\n");
}

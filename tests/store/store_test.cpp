// What is peculiar to files, to SQLite and to locations.

#include <filesystem>

#include "support/saves.hpp"
#include "support/scratch.hpp"
#include "support/stores.hpp"

TEST_CASE("a file keeps its mode and a link stays a link") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  scratch.write("real/a.json", "[1]");
  fs::permissions(scratch.path("real/a.json"), fs::perms{0640});
  fs::create_symlink("real/a.json", scratch.path("link.json"));
  must(slot_at(scratch.path("link.json")).replace(saved("[1]"), saved("[2]")));
  CHECK(fs::is_symlink(scratch.path("link.json")));
  CHECK(scratch.read("real/a.json") == "[2]");
  for (const auto& [name, bytes] : scratch.files()) {
    CHECK(fs::status(scratch.path(name)).permissions() == fs::perms{0640});
  }
}

TEST_CASE("backups keep their documented place") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  must(slot_at(scratch.path("a.json")).replace(saved("[1]"), saved("")));
  // The name is the published XXH3-128 of no bytes.
  CHECK(scratch.read(".savetool/a.json~/99aa06d3014798d86001c324468d497f.old") == "[1]");
}

TEST_CASE("a table of the game is used as it is") {
  const Scratch scratch;
  scratch.sql("g.db", R"(CREATE TABLE "my ""saves" (player INTEGER PRIMARY KEY, json TEXT, rank);
                         INSERT INTO "my ""saves" VALUES (76561198012345677, '[1]', 'gold'))");
  const std::string store = "sqlite:" + scratch.path("g.db") +
                            "?table=my%20%22saves&slot-column=player&data-column=json&slot=";
  must(slot_at(store + "76561198012345677").replace(saved("[1]"), saved("[2]")));
  CHECK(scratch.sql("g.db", R"(SELECT *, typeof(json) FROM "my ""saves")") ==
        "76561198012345677|[2]|gold|text\n");
  CHECK_CONTAINS(error_of(slot_at(store + "007").put(saved("[3]"))), "would alter");
  CHECK(scratch.sql("g.db", R"(SELECT count(*) FROM "my ""saves")") == "1\n");
}

TEST_CASE("a table that confuses slots is refused") {
  const Scratch scratch;
  scratch.sql("g.db",
              "CREATE TABLE saves (slot TEXT COLLATE NOCASE, data);"
              "INSERT INTO saves VALUES ('a', '[1]'), ('two', '[1]'), ('two', '[2]')");
  const std::string store = "sqlite:" + scratch.path("g.db") + "?slot=";
  CHECK(bytes_of(slot_at(store + "A")).starts_with("not-found"));
  CHECK_CONTAINS(error_of(slot_at(store + "A").put(saved("[2]"))),
                 "cannot tell this slot from \"a\"");
  CHECK_CONTAINS(bytes_of(slot_at(store + "two")), "2 rows have this slot name");
  CHECK_CONTAINS(error_of(must(save::Store::open(store + "a&data-column=dat")).slot()),
                 "has no column \"dat\"; it has slot, data");
  CHECK_CONTAINS(bytes_of(slot_at(store + "a&table=save")), "no table \"save\"; it has saves");
}

TEST_CASE("a wrong location is an error and never a fall-back") {
  const auto error = [](const char* location) { return error_of(save::Store::open(location)); };
  CHECK_CONTAINS(error("sqlit:a.db"), "unknown backend \"sqlit\" (did you mean \"sqlite\"?)");
  CHECK_CONTAINS(error("sqlite:a.db?slto=x"), "unknown option \"slto\"");
  CHECK_CONTAINS(error("sqlite:a.db?slot="), "needs a value");
  CHECK_CONTAINS(error("sqlite:a.db?slot=a&slot=b"), "twice");
  CHECK_CONTAINS(error("sqlite:"), "a path must follow");
  CHECK_CONTAINS(error(""), "empty");
  CHECK_CONTAINS(error("@nowhere"), "no project file");
  CHECK_CONTAINS(error("oracle://me:hunter2@db/x"),
                 "oracle://me:***@db/x: a location must not hold");
  CHECK(error("autosave-09:41.json") == "no error");
}

TEST_CASE("a program can add a backend and an unavailable one gives its reason") {
  const Scratch scratch;
  scratch.write("cloud/a.json", "[1]");
  save::SaveBackendRegistry registry;
  const auto open = [&](const save::Location& location, const save::BackendOptions& options) {
    return registry.open({"file", scratch.path("cloud/" + location.target)}, options);
  };
  must(registry.add({"cloud", "cloud", {}, open}));
  must(registry.add({"tape", "tape", {}, open, [] { return "no drive"; }}));
  CHECK_CONTAINS(error_of(registry.add({"cloud", "other", {}, open})), "already");
  CHECK(bytes_of(must(must(save::Store::open("cloud:a.json", {}, {}, registry)).slot())) == "[1]");
  CHECK_CONTAINS(error_of(save::Store::open("tape:a", {}, {}, registry)), "unavailable: no drive");
}

TEST_CASE("a path with a zero byte is refused and not cut short there") {
  CHECK_CONTAINS(error_of(save::Store::open(std::string("a\x04\0b", 4))),
                 "cannot hold a zero byte");
}

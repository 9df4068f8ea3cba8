// One contract for every backend, and then what is peculiar to each.
#include <sys/stat.h>

#include <filesystem>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

save::Bundle bundle(const std::string& bytes) {
  return bytes;
}

save::Slot slot_at(const std::string& location) {
  return must(must(save::Store::open(location)).slot());
}

std::string bytes_of(const save::Slot& slot) {
  const auto read = slot.read();
  return read ? std::string(read->data().view()) : error_of(read);
}

// Runs `test` on each backend, with a function from a slot's name to the slot.
template <class Test>
void on_each_backend(Test test) {
  for (const std::string scheme : {"file", "sqlite"}) {
    CAPTURE(scheme);
    const Scratch scratch;
    test(
        [&](const std::string& name) {
          return slot_at(scheme + ':' + scratch.path("store") + "?slot=" + name);
        },
        scratch);
  }
}

}  // namespace

TEST_CASE("a backend gives back the bytes that it was given") {
  on_each_backend([](auto slot, const Scratch&) {
    const std::vector<std::pair<std::string, std::string>> saves{
        {"a", "\xEF\xBB\xBF{\"v\":NaN}\r\n"},
        {"A", std::string("\0\xFF", 2)},
        {"a%20", "007"},
        {"á", "[\"😀\\\\\"]"},
        {"'%3B%20DROP%20TABLE%20saves", "[]"}};
    for (const auto& [name, bytes] : saves) {
      CHECK(must(slot(name).put(bundle(bytes))) == save::WriteOutcome::Created);
    }
    for (const auto& [name, bytes] : saves) {
      CHECK(bytes_of(slot(name)) == bytes);
      CHECK(bytes_of(slot_at(slot(name).location())) == bytes);
    }
  });
}

TEST_CASE("reading creates nothing") {
  on_each_backend([](auto slot, const Scratch& scratch) {
    CHECK(bytes_of(slot("a")).starts_with("not-found"));
    CHECK_FALSE(scratch.exists("store"));
  });
}

TEST_CASE("other data is replaced only on request and can be restored") {
  on_each_backend([](auto slot, const Scratch&) {
    must(slot("a").put(bundle("[1]")));
    CHECK_CONTAINS(error_of(slot("a").restore()), "no backup");
    CHECK(must(slot("a").put(bundle("[1]"))) == save::WriteOutcome::Unchanged);
    CHECK_CONTAINS(error_of(slot("a").put(bundle("[2]"))), "refused");
    CHECK(bytes_of(slot("a")) == "[1]");
    must(slot("a").put(bundle("[2]"), {.overwrite = true}));
    must(slot("a").replace(bundle("[2]"), bundle("[3]")));
    must(slot("a").restore());
    CHECK(bytes_of(slot("a")) == "[2]");
    must(slot("a").restore());
    CHECK(bytes_of(slot("a")) == "[3]");
    CHECK(must(slot("a").belongings()).size() == 2);
  });
}

TEST_CASE("a slot that the game saved meanwhile is never overwritten") {
  on_each_backend([](auto slot, const Scratch&) {
    must(slot("a").put(bundle("[1]")));
    must(slot("a").replace(bundle("[1]"), bundle("[2]")));
    must(slot("a").put(bundle("[\"game\"]"), {.overwrite = true, .backup = save::Backup::Skip}));
    CHECK_CONTAINS(error_of(slot("a").replace(bundle("[2]"), bundle("[3]"))), "conflict");
    CHECK_CONTAINS(error_of(slot("a").wipe(bundle("[2]"))), "conflict");
    CHECK_CONTAINS(error_of(slot("a").restore()), "has changed since");
    CHECK(bytes_of(slot("a")) == "[\"game\"]");
  });
}

TEST_CASE("a wipe takes the backup along and leaves other slots") {
  on_each_backend([](auto slot, const Scratch&) {
    must(slot("a").put(bundle("[1]")));
    must(slot("b").put(bundle("[9]")));
    must(slot("a").replace(bundle("[1]"), bundle("[2]")));
    must(slot("a").wipe(bundle("[2]")));
    CHECK(bytes_of(slot("a")).starts_with("not-found"));
    CHECK(bytes_of(slot("b")) == "[9]");
    must(slot("a").put(bundle("[2]")));
    CHECK_CONTAINS(error_of(slot("a").restore()), "no backup");
  });
}

TEST_CASE("a move onto itself deletes nothing") {
  on_each_backend([](auto slot, const Scratch&) {
    must(slot("a").put(bundle("[1]")));
    CHECK_CONTAINS(error_of(save::finish_move(slot("a"), slot("a"), bundle("[1]"))), "not deleted");
    CHECK_CONTAINS(error_of(save::finish_move(slot("a"), slot("b"), bundle("[1]"))), "not deleted");
    CHECK(bytes_of(slot("a")) == "[1]");
  });
}

TEST_CASE("a file keeps its mode and a link stays a link") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  scratch.write("real/a.json", "[1]");
  ::chmod(scratch.path("real/a.json").c_str(), 0640);
  fs::create_symlink("real/a.json", scratch.path("link.json"));
  must(slot_at(scratch.path("link.json")).replace(bundle("[1]"), bundle("[2]")));
  CHECK(fs::is_symlink(scratch.path("link.json")));
  CHECK(scratch.read("real/a.json") == "[2]");
  for (const auto& [name, bytes] : scratch.files()) {
    CHECK(fs::status(scratch.path(name)).permissions() == fs::perms{0640});
  }
}

TEST_CASE("backups keep their documented place") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  must(slot_at(scratch.path("a.json")).replace(bundle("[1]"), bundle("")));
  // The name is the published XXH3-128 of no bytes.
  CHECK(scratch.read(".savetool/a.json~/99aa06d3014798d86001c324468d497f.old") == "[1]");
}

TEST_CASE("a table of the game is used as it is") {
  const Scratch scratch;
  scratch.sql("g.db", R"(CREATE TABLE "my ""saves" (player INTEGER PRIMARY KEY, json TEXT, rank);
                         INSERT INTO "my ""saves" VALUES (76561198012345677, '[1]', 'gold'))");
  const std::string store = "sqlite:" + scratch.path("g.db") +
                            "?table=my%20%22saves&slot-column=player&data-column=json&slot=";
  must(slot_at(store + "76561198012345677").replace(bundle("[1]"), bundle("[2]")));
  CHECK(scratch.sql("g.db", R"(SELECT *, typeof(json) FROM "my ""saves")") ==
        "76561198012345677|[2]|gold|text\n");
  CHECK_CONTAINS(error_of(slot_at(store + "007").put(bundle("[3]"))), "would alter");
  CHECK(scratch.sql("g.db", R"(SELECT count(*) FROM "my ""saves")") == "1\n");
}

TEST_CASE("a table that confuses slots is refused") {
  const Scratch scratch;
  scratch.sql("g.db",
              "CREATE TABLE saves (slot TEXT COLLATE NOCASE, data);"
              "INSERT INTO saves VALUES ('a', '[1]'), ('two', '[1]'), ('two', '[2]')");
  const std::string store = "sqlite:" + scratch.path("g.db") + "?slot=";
  CHECK(bytes_of(slot_at(store + "A")).starts_with("not-found"));
  CHECK_CONTAINS(error_of(slot_at(store + "A").put(bundle("[2]"))),
                 "cannot tell this slot from \"a\"");
  CHECK_CONTAINS(bytes_of(slot_at(store + "two")), "2 rows have this slot name");
  CHECK_CONTAINS(bytes_of(slot_at(store + "a&data-column=dat")), "no such column: dat");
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
  CHECK_CONTAINS(error("oracle://me:hunter2@db/x"), "oracle://me:***@db/x: unknown backend");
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
  must(registry.add({"tape", "tape", {}, open, "no drive"}));
  CHECK_CONTAINS(error_of(registry.add({"cloud", "other", {}, open})), "already");
  CHECK(bytes_of(must(must(save::Store::open("cloud:a.json", {}, {}, registry)).slot())) == "[1]");
  CHECK_CONTAINS(error_of(save::Store::open("tape:a", {}, {}, registry)), "unavailable: no drive");
}

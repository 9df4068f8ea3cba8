// What every backend must do, and every pair of them.
#include <algorithm>
#include <map>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

save::Bundle with_companions(const std::string& bytes) {
  save::Bundle bundle = bytes;
  bundle.parts[".bak"] = std::string("<old/>");
  bundle.parts[".retired"] = std::string("crate\n");
  bundle.parts["screenshot.png"] = std::string("\x89PNG\0\xFF", 6);
  return bundle;
}

std::string slot_names(const TestStore& store) {
  std::string names;
  for (const save::Slot& slot : must(must(save::Store::open(store.whole)).select()).slots) {
    names += slot.id().name + ';';
  }
  return names;
}

std::string convert(const std::string& from, const std::string& to) {
  return "convert-backend '" + from + "' '" + to + "'";
}

}  // namespace

TEST_CASE("a backend gives back the bytes that it was given") {
  on_each_backend([](const TestStore& store, const Stores&) {
    if (kUnderWine && store.backend == "local-file") {
      return;  // windows/files_test.cpp shows that these names are refused.
    }
    const std::map<std::string, std::string> saves{{"a", "\xEF\xBB\xBF{\"v\":NaN}\r\n"},
                                                   {"A", "[\"😀\\\\\"] "},
                                                   {"a%20", "007"},
                                                   {"á", ""},
                                                   {"{*}[?", "[1]"},
                                                   {"'`%3B%20DROP%20TABLE%20saves", "[]"}};
    for (const auto& [name, bytes] : saves) {
      CHECK(must(store(name).put(bytes)) == save::WriteOutcome::Created);
    }
    for (const auto& [name, bytes] : saves) {
      CHECK(bytes_of(store(name)) == bytes);
      CHECK(bytes_of(slot_at(store(name).location())) == bytes);
    }
    CHECK(slot_names(store) == "'`; DROP TABLE saves;A;a;a ;{*}[?;á;");
    const std::string binary("\0\xFF", 2);
    const auto written = store("binary").put(binary);
    CHECK((store.backend == "player-prefs" ? error_of(written).starts_with("refused")
                                           : bytes_of(store("binary")) == binary));
  });
}

TEST_CASE("reading creates nothing") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    CHECK(bytes_of(store("a")).starts_with("not-found"));
    CHECK(stores.scratch.shell("ls -A").out.empty());
    CHECK(stores.mariadb.sql("SHOW TABLES").empty());
    CHECK(stores.redis.cli("dbsize") == "0");
  });
}

TEST_CASE("other data is replaced only on request and can be restored") {
  on_each_backend([](const TestStore& store, const Stores&) {
    must(store("a").put(saved("[1]")));
    CHECK_CONTAINS(error_of(store("a").restore()), "no backup");
    CHECK(must(store("a").put(saved("[1]"))) == save::WriteOutcome::Unchanged);
    CHECK_CONTAINS(error_of(store("a").put(saved("[2]"))), "refused");
    CHECK(bytes_of(store("a")) == "[1]");
    must(store("a").put(saved("[2]"), {.overwrite = true}));
    must(store("a").replace(saved("[2]"), saved("[3]")));
    must(store("a").restore());
    CHECK(bytes_of(store("a")) == "[2]");
    must(store("a").restore());
    CHECK(bytes_of(store("a")) == "[3]");
    CHECK(must(store("a").belongings()).size() == 2);
    CHECK(slot_names(store) == "a;");
  });
}

TEST_CASE("companions change and come back with their slot") {
  on_each_backend([](const TestStore& store, const Stores&) {
    const save::Bundle whole = with_companions("<new/>");
    must(store("a").put(whole));
    CHECK(must(store("a").read()) == whole);
    must(store("a").put(saved("<new/>"), {.overwrite = true}));
    CHECK(must(store("a").read()) == saved("<new/>"));
    must(store("a").restore());
    CHECK(must(store("a").read()) == whole);
    CHECK(must(store("a").belongings()).size() == 5);
    const auto small =
        must(must(save::Store::open(store.location("a"), {}, {.max_size = 20})).slot());
    CHECK_CONTAINS(bytes_of(small), "limit");
  });
}

TEST_CASE("a slot that the game saved meanwhile is never overwritten") {
  on_each_backend([](const TestStore& store, const Stores&) {
    must(store("a").put(saved("[1]")));
    must(store("a").replace(saved("[1]"), saved("[2]")));
    must(store("a").put(saved("[\"game\"]"), {.overwrite = true, .backup = save::Backup::Skip}));
    CHECK_CONTAINS(error_of(store("a").replace(saved("[2]"), saved("[3]"))), "conflict");
    CHECK_CONTAINS(error_of(store("a").wipe(saved("[2]"))), "conflict");
    CHECK_CONTAINS(error_of(store("a").restore()), "has changed since");
    CHECK(bytes_of(store("a")) == "[\"game\"]");
  });
}

TEST_CASE("a wipe takes the backup and companions along and leaves other slots") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    must(store("a").put(saved("<secret/>")));
    must(store("b").put(saved("[9]")));
    must(store("a").replace(saved("<secret/>"), with_companions("<secret2/>")));
    must(store("a").wipe(with_companions("<secret2/>")));
    CHECK(bytes_of(store("a")).starts_with("not-found"));
    CHECK(bytes_of(store("b")) == "[9]");
    CHECK(stores.scratch.shell("find . -path '*.savetool*'").out.empty());
    CHECK(stores.redis.cli("keys 'savetool*'").empty());
    must(store("a").put(saved("[2]")));
    CHECK_CONTAINS(error_of(store("a").restore()), "no backup");
  });
}

TEST_CASE("a move onto itself deletes nothing") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    must(store("a").put(saved("[1]")));
    CHECK_CONTAINS(error_of(save::finish_move(store("a"), store("a"), saved("[1]"))),
                   "not deleted");
    CHECK_CONTAINS(error_of(save::finish_move(store("a"), store("b"), saved("[1]"))),
                   "not deleted");
    const bool local = store.whole.find("127.0.0.1") == std::string::npos;
    const std::string alias = local ? replaced(store.location("a"), "/work/", "/work/./")
                                    : replaced(store.location("a"), "127.0.0.1", "localhost");
    CHECK_CONTAINS(stores.scratch.savetool(convert(store.location("a"), alias) + " --move").err,
                   "the destination is the source");
    CHECK(bytes_of(store("a")) == "[1]");
  });
}

TEST_CASE("eight writers at once lose no update") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    must(store("shared").put(saved("{}")));
    // Each adds members of its own to one slot, and also makes new slots.
    const Run run = stores.scratch.shell(
        "echo '[0]' >new.json; for w in 1 2 3 4 5 6 7 8; do for i in 1 2 3 4 5; do "
        "savetool set '" +
        store.location("shared") +
        "' w$w$i 1 --in-place -q; echo w$w$i $?; "
        "savetool convert-backend new.json '" +
        store.location("") + "'n$w$i -q || echo failed; done & done; wait");
    const std::string result = bytes_of(store("shared"));
    std::size_t winners = 0;
    for (std::size_t at = 0; at < run.out.size(); at += 6) {
      const bool won = run.out.substr(at + 4, 2) == "0\n";
      REQUIRE((won || run.out.substr(at + 4, 2) == "2\n"));
      CHECK(won == (result.find(run.out.substr(at, 3)) != std::string::npos));
      winners += won ? 1 : 0;
    }
    CHECK(winners > 0);
    CHECK(std::ranges::count(run.err, '\n') == 40 - winners);
    CHECK(stores.scratch.shell("grep -v changed <<'END'\n" + run.err + "END").out == std::string());
    CHECK(std::ranges::count(slot_names(store), ';') == 41);
  });
}

TEST_CASE("all 25 pairs of backends carry the same bytes there and back") {
  const Stores stores;
  std::string large = "[NaN";
  while (large.size() < (SANITIZED ? 2'000'000 : 20'000'000)) {
    large += ",\"😀\\\\ " + std::to_string(large.size()) + '"';
  }
  std::map<std::string, save::Bundle> saves{
      {"a", saved("\xEF\xBB\xBF{\"id\":76561198012345677,\"hp\":NaN}\r\n")},
      {kUnderWine ? "B" : "A", with_companions("<s>😀\\</s>")},
      {"a%20", saved(R"({"at":"2024-03-09T23:10:00.5000000+05:45","path":"C:\\saves\\%41"})")},
      {"á", saved("[1.0, -0, 1E-05] ")},
      {"large", saved(large + ']')}};
  for (const TestStore& from : stores.named("from")) {
    for (const auto& [name, bundle] : saves) {
      must(from(name).put(bundle));
    }
    for (const TestStore& to : stores.named("to")) {
      INFO(from.backend, " to ", to.backend);
      for (const auto& [source, destination] : {std::pair(from, to), std::pair(to, from)}) {
        const Run run = stores.scratch.savetool(convert(source.whole, destination.whole) +
                                                " --move --match '*'");
        REQUIRE_MESSAGE(run.exit == 0, run.err);
        CHECK_CONTAINS(error_of(must(save::Store::open(source.whole)).select()), "holds no saves");
        for (const auto& [name, bundle] : saves) {
          CHECK((must(destination(name).read()) == bundle));
        }
      }
    }
    saves.erase("large");  // Each backend has now written and read it.
  }
}

TEST_CASE("all 25 pairs of backends carry a zip and a tree there and back") {
  const Stores stores;
  stores.scratch.write("game/Players/0/Wallet.json", "{\"gold\":1.0}\r\n");
  stores.scratch.write("game/á.png", std::string("\x89PNG\0\xFF", 6));
  REQUIRE(stores.scratch.shell("mkdir game/empty && zip -qr game.zip game").exit == 0);
  const auto run = [&](const std::string& arguments) {
    const Run done = stores.scratch.savetool(arguments);
    REQUIRE_MESSAGE(done.exit == 0, done.err);
  };
  const save::Bundle zip = saved(stores.scratch.read("game.zip"));
  const save::Bundle tree = must(slot_at("tree:" + stores.scratch.path("game")).read());
  for (const TestStore& from : stores.named("from")) {
    INFO("from ", from.backend);
    run(convert("game.zip", from.location("zip")));
    run(convert("tree:game", from.location("tree")));
    for (const TestStore& to : stores.named("to")) {
      INFO("to ", to.backend);
      for (const auto& [source, destination] : {std::pair(from, to), std::pair(to, from)}) {
        run(convert(source.whole, destination.whole) + " --move --match '*'");
        CHECK((must(destination("zip").read()) == zip));
        CHECK((must(destination("tree").read()) == tree));
      }
    }
    for (const std::string name : {"zip", "tree"}) {
      run(convert(from.location(name), "tree:back") + " --move");
      CHECK(stores.scratch.shell("diff -r game back && rm -r back").exit == 0);
    }
  }
}

TEST_CASE("a file name travels through every backend") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    stores.scratch.write("in/hero.sav", "[1]");
    CHECK(stores.scratch.savetool(convert("in", store.whole)).exit == 0);
    CHECK(stores.scratch.savetool(convert(store.whole, store.backend + "-out")).exit == 0);
    CHECK(stores.scratch.read(store.backend + "-out/hero.sav") == "[1]");
    if (store.backend != "local-file") {
      must(store("..%2Fescaped").put(saved("[2]")));
      CHECK(stores.scratch.savetool(convert(store.whole, store.backend + "-out")).exit == 1);
      CHECK_FALSE(stores.scratch.exists("escaped.json"));
    }
  });
}

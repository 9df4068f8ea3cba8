// One-off edits: their guards, and a whole store beside a game that keeps saving.
#include <atomic>
#include <thread>

#include "edits/players.hpp"
#include "support/stores.hpp"

namespace {

constexpr const char* kUnstick = R"([{"op": "replace", "path": "q[id=1].s", "value": "open"}])";

// The edited save, or the code and the message of the refusal.
std::string after_fix(const save::Result<save::Fix>& fix, const std::string& text,
                      const save::Project& rules = {}) {
  const auto report = fix ? fix->apply(document(text), rules) : fix.error();
  if (!report) {
    return error_of(report);
  }
  const save::Finding* error = save::first_error(report->findings);
  return error == nullptr ? text_of(*report->document) : error->code + ": " + error->message;
}

save::Result<save::Fix> lua_fix(const std::string& body, const save::FixOptions& options = {}) {
  return save::Fix::from_lua("function migrate(p) " + body + " end", "fix.lua", options);
}

}  // namespace

TEST_CASE("a fix changes only what it names and leaves the versions") {
  CHECK(after_fix(lua_fix("p.a = 2", {.section = "p"}),
                  zoa({{"p", 3, R"({"a": 1, "b": 1.50})"}, {"q", 1, "{}"}})) ==
        zoa({{"p", 3, R"({"a": 2, "b": 1.50})"}, {"q", 1, "{}"}}));
  const auto unstick = save::Fix::from_ops(kUnstick, "fix.json");
  CHECK(after_fix(unstick, R"({"q":[{"id":2}]})") == R"({"q":[{"id":2}]})");
  CHECK(after_fix(lua_fix("p.n = 6"), "<s><!--x--><n>5</n></s>") == "<s><!--x--><n>6</n></s>");
}

TEST_CASE("a wrong fix is refused with its place") {
  for (const auto& [ops, message] : std::map<std::string, std::string>{
           {"{}", "usage: fix.json: line 1, column 1: it must be a list of ops"},
           {"[", "usage: fix.json: "},
           {R"([{"op":"replac"}])", "did you mean \"replace\""},
           {R"([{"op":"replace","path":"gold","value":1}])", "step-failed: "},
           {R"([{"op":"remove","path":"q[id=1]","optional":false}])", "step-failed: "},
           {R"([{"op":"test","path":"q[id=1].s","value":1}])", "step-failed: "},
           {R"([{"op":"add","path":"q","value":1}])", "data-loss: "}}) {
    CHECK_CONTAINS(after_fix(save::Fix::from_ops(ops, "fix.json"), R"({"q":[{"id":2}]})"), message);
  }
  CHECK(after_fix(lua_fix("("), "{}").starts_with("usage: fix.lua:1:"));
  CHECK(after_fix(lua_fix("", {.drops = {"["}}), "{}").starts_with("usage"));
  CHECK(after_fix(lua_fix("", {.section = "x"}), "{}").starts_with("not-found"));
  CHECK(after_fix(lua_fix("p.a = nil"), R"({"a":5})") == "data-loss: the edit would lose a = 5");
  CHECK(after_fix(lua_fix("p.a = nil", {.drops = {"a"}}), R"({"a":5})") == "{}");
}

TEST_CASE("an edit is held to the schemas and the steps and the checks") {
  const Scratch scratch;
  scratch.write("c.lua", "function check(now) assert(now.gold >= 0, 'in debt') end");
  scratch.write("v2.json", R"({"properties": {"name": {"type": "string"}}})");
  scratch.write("savetool.json", R"({"packages": {"other": {"checks": ["c.lua"]}, "p": {
      "version": 2, "checks": ["c.lua"], "schemas": {"2": "v2.json"},
      "steps": [{"from": 1, "to": 2, "ops": [{"op": "rename", "path": "coins", "to": "gold"}]}]}}})");
  const save::Project rules = must(save::Project::load(scratch.path("savetool.json")));
  const auto after = [&](int version, const std::string& payload, const std::string& body) {
    return after_fix(lua_fix(body, {.section = "p", .drops = {"**"}}),
                     zoa({{"p", version, payload}, {"other", 1, R"({"gold":-1})"}}), rules);
  };
  CHECK(after(2, R"({"gold":-5})", "p.gold = 0").starts_with('{'));
  CHECK(after(2, R"({"gold":-5})", "p.gold = -4").starts_with("check-failed"));
  CHECK(after(2, R"({"gold":5})", "p.gold = -4").starts_with("check-failed"));
  CHECK(after(1, R"({"coins":-5})", "p.coins = 0").starts_with('{'));
  CHECK(after(1, R"({"coins":5})", "p.coins = -1").starts_with("check-failed"));
  CHECK_CONTAINS(after(1, R"({"coins":5})", "p.coins = nil"), "could not be loaded");
  CHECK(after(3, R"({"gold":5})", "p.gold = 6").starts_with('{'));
  CHECK(after(2, R"({"gold":5,"name":"a"})", "p.name = 1").starts_with("schema-violation"));
  CHECK(after(2, R"({"gold":5,"name":1})", "p.gold = 6").starts_with('{'));
}

TEST_CASE("edit previews and fixes a store and restore undoes that") {
  const Scratch scratch;
  write_players(scratch);
  scratch.write("fix.json", kUnstick);
  const std::string before = players_in(scratch);
  const std::string edit = "edit sqlite:s.db --ops fix.json ";
  const Run dry = scratch.savetool(edit + "--dry-run");
  CHECK_CONTAINS(dry.out, "slot=c");
  CHECK_CONTAINS(dry.out, R"("stuck" -> "open")");
  CHECK_CONTAINS(dry.out, "2 to edit, 1 unchanged, 0 failed.");
  CHECK(dry.out.find("slot=b") == std::string::npos);
  CHECK(scratch.savetool(edit + "-o sqlite:t.db").exit == 0);
  CHECK(players_in(scratch) == before);
  for (const char* shard : {"0/2", "1/2"}) {
    CHECK(scratch.savetool(edit + kStuck + "--in-place --shard " + shard).exit == 0);
  }
  CHECK(players_in(scratch) == replaced(replaced(before, "stuck", "open"), "stuck", "open"));
  CHECK(players_in(scratch) == players_in(scratch, "t.db"));
  CHECK(scratch.savetool("restore sqlite:s.db").exit == 0);
  CHECK(players_in(scratch) == before);
  for (const char* wrong : {"--in-place", "--ops fix.json --lua fix.json --in-place",
                            "--ops none --in-place", "--ops fix.json --resume -o t"}) {
    CHECK(scratch.savetool(std::string("edit sqlite:s.db ") + wrong).exit == 2);
  }
}

TEST_CASE("a resumed edit changes no slot twice") {
  const Scratch scratch;
  write_players(scratch);
  scratch.write("gift.lua", "function migrate(p) p.gold = p.gold + 100 end");
  const std::string edit = "edit sqlite:s.db --lua gift.lua --in-place ";
  CHECK(scratch.savetool(edit + "--match a").exit == 0);
  CHECK_CONTAINS(scratch.savetool(edit + "--resume").out,
                 "2 edited, 0 unchanged, 1 edited earlier");
  CHECK(scratch.savetool("get sqlite:s.db gold").out == "a\t109\nb\t108\nc\t107\n");

  const Run again = scratch.savetool(edit);
  CHECK(again.exit == 1);
  CHECK_CONTAINS(again.err, "has already changed it, so it was not changed again. Add --resume");
  CHECK(scratch.savetool("restore sqlite:s.db").exit == 0);
  CHECK(scratch.savetool("get sqlite:s.db gold").out == "a\t9\nb\t8\nc\t7\n");
  CHECK(scratch.savetool(edit).exit == 0);
  CHECK(scratch.savetool(edit + "--run second").exit == 0);
  CHECK(scratch.savetool("get sqlite:s.db gold").out == "a\t209\nb\t208\nc\t207\n");
}

TEST_CASE("edit names the drops that it needs and spares what may be settings") {
  const Scratch scratch;
  scratch.write("game/a.json", R"({"it's":5})");
  scratch.write("drop.lua", R"(function migrate(p) p["it's"] = nil end)");
  const Run refused = scratch.savetool("edit game/a.json --lua drop.lua --in-place");
  CHECK(refused.exit == 1);
  const std::size_t from = refused.err.find("--drops");
  const std::string edit =
      "edit --lua drop.lua " + refused.err.substr(from, refused.err.find(". Nothing") - from);
  CHECK_CONTAINS(scratch.savetool(edit + " game --in-place").err, "may be a settings file");
  CHECK_CONTAINS(scratch.savetool("set game x 1 --where true --in-place").err,
                 "may be a settings file");
  CHECK(scratch.savetool(edit + " game/a.json --where false -o -").out == R"({"it's":5})");
  CHECK(scratch.savetool(edit + " game --match '*' --in-place").exit == 0);
  CHECK(scratch.read("game/a.json") == "{}");
}

TEST_CASE("an edit tests its condition again on a slot that is saved meanwhile") {
  const Scratch scratch;
  write_players(scratch);
  // The write of a stands for a game that saves c after the edit has read it.
  scratch.sql("s.db",
              R"(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
      INSERT INTO saves SELECT 'b' || i, '{}' FROM n;
      INSERT INTO saves SELECT 'd', data FROM saves WHERE slot = 'c';
      CREATE TRIGGER game AFTER UPDATE ON saves WHEN new.slot = 'a' BEGIN
        UPDATE saves SET data = '{"q":[{"id":1,"s":"done"}]}' WHERE slot = 'c';
        UPDATE saves SET data = '{"gold":70,"q":[{"id":1,"s":"stuck"}]}' WHERE slot = 'd'; END)");
  scratch.write("fix.json", kUnstick);
  CHECK_CONTAINS(
      scratch.savetool(std::string("edit sqlite:s.db --ops fix.json --in-place") + kStuck).out,
      "2 edited, 0 unchanged, 0 failed. 602 not selected.");
  CHECK(
      scratch.sql("s.db", "SELECT data FROM saves WHERE slot > 'c' OR slot = 'c' ORDER BY slot") ==
      "{\"q\":[{\"id\":1,\"s\":\"done\"}]}\n{\"gold\":70,\"q\":[{\"id\":1,\"s\":\"open\"}]}\n");
}

TEST_CASE("an edit beside a game that keeps saving loses no save and can be undone") {
  constexpr int kSlots = 12;
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const auto name = [](int i) { return "p" + std::to_string(i); };
    for (int i = 0; i < kSlots; ++i) {
      must(store(name(i)).put(saved(R"({"saves":0,"s":"stuck"})")));
    }
    stores.scratch.write("fix.json", R"([{"op": "replace", "path": "s", "value": "open"}])");
    std::atomic<bool> is_done = false;
    int saves = 0;
    // The game plays in slot 0, and counts its saves in them.
    std::thread game([&, slot = store(name(0))] {
      while (!is_done) {
        const auto read = slot.read();
        const auto now = read ? slot.parse(*read) : read.error();
        const auto count = now ? now->get({"saves"}) : now.error();
        const auto next =
            count ? now->set({"saves"}, std::to_string(std::stoi(count->front().json) + 1))
                  : count.error();
        saves += next && slot.replace(*read, next->document.bundle()) ? 1 : 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
      }
    });
    const std::string whole = " '" + store.whole + "' --match '*' ";
    const Run edit = stores.scratch.savetool(
        "edit" + whole + R"(--ops fix.json --where 'save.s == "stuck"' --in-place)");
    is_done = true;
    game.join();
    CHECK_CONTAINS(edit.out, "12 edited, 0 unchanged, 0 failed.");
    CHECK(bytes_of(store(name(0))) == "{\"saves\":" + std::to_string(saves) + R"(,"s":"open"})");
    stores.scratch.savetool("restore" + whole);
    CHECK_CONTAINS(bytes_of(store(name(0))), "{\"saves\":" + std::to_string(saves) + ',');
    for (int i = 1; i < kSlots; ++i) {
      CHECK(bytes_of(store(name(i))) == R"({"saves":0,"s":"stuck"})");
    }
  });
}

TEST_CASE("an edit of a section that the save lacks writes no copy") {
  const Scratch scratch("zoa");
  scratch.write("fix.lua", "function migrate(p) end");
  for (const std::string command :
       {"edit after.json --lua fix.lua", "set after.json n 1 --where true"}) {
    const Run run = scratch.savetool(command + " --section nope -o out.json");
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, "no section nope");
    CHECK_FALSE(scratch.exists("out.json"));
  }
}

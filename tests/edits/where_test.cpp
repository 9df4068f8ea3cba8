// Conditions, and lists of slots.
#include <algorithm>

#include "edits/players.hpp"

namespace {

std::string answer_of(const std::string& lua, const std::string& text,
                      const std::optional<std::string>& section = {}) {
  const auto condition = save::Condition::parse(lua, section);
  const save::Result<bool> fits = condition ? condition->test(document(text)) : condition.error();
  return !fits ? error_of(fits) : *fits ? "yes" : "no";
}

}  // namespace

TEST_CASE("a condition reads a save by Lua and by paths") {
  const std::string text =
      R"({"id":18446744073709551615,"n":null,"q":[{"s":"a"},{"s":"a"}],"in":"{\"x\":2}"})";
  for (const char* lua :
       {"#save.q == 2 -- a comment", "get('q[1].s') == 'a'", "get('q[2].s') == nil",
        "get('in.x') == 2", "get('n') == json.null", "#all('q[s=a]') == 2", "#all('z[*]') == 0",
        "save.id == json.number('18446744073709551615')", "('x'):upper() == string.upper('x')"}) {
    CHECK_MESSAGE(answer_of(lua, text) == "yes", lua);
  }
  CHECK(answer_of("save.none", text) == "no");
  CHECK(answer_of("get('p.@k') == 'v' and save.n == 5", R"(<s><n>5</n><p k="v"/></s>)") == "yes");
  CHECK(answer_of("save.a == 1", zoa({{"p", 1, R"({"a":1})"}}), "p") == "yes");
}

TEST_CASE("a condition that cannot be answered is an error") {
  for (const auto& [lua, message] : std::map<std::string, std::string>{
           {"", "one Lua expression"},
           {"save.a = 1", "one Lua expression"},
           {"false, true", "one Lua expression"},
           {"gold == 5", "gold is not defined; write save.gold"},
           {"save.none > 1", "usage: save: condition:1: attempt to compare"},
           {"gold", "usage: save: condition:1: gold is not defined"},
           {"get('q[*]') == 1", "all(PATH) gives a list"},
           {"all('q[s=z]')", "write #all(PATH) > 0"},
           {"get('q[s=a]')", "several items"},
           {"get('q[')", R"(get("q["))"},
           {"get('cut.x')", "cannot be parsed as JSON"},
           {"os.exit()", "os is not defined"},
           {"pcall(table.move, {}, 1, 1 << 40, 2)", "limit: "}}) {
    CHECK_CONTAINS(answer_of(lua, R"({"q":[{"s":"a"},{"s":"a"}],"cut":"{\"x\":"})"), message);
  }
  CHECK(answer_of("false", zoa({{"p", 1, "{"}}), "p").starts_with("damaged"));
  CHECK(answer_of("false", zoa({{"p", 1, "{}"}, {"p", 1, "{}"}})).starts_with("damaged"));
  CHECK(answer_of("false", zoa({{"p", 1, "{}"}}), "q").starts_with("not-found"));
}

TEST_CASE("nothing passes from one save to the next through a condition") {
  const save::Condition condition = must(save::Condition::parse(R"((function()
    local clean = not rawget(_G, "seen") and not string.seen and not json.seen and not save.seen
        and math.floor(1.5) == 1 and ("x"):len() == 1 and not getmetatable("") and not getmetatable(_ENV)
    seen, _G.string.seen, json.seen, save.seen, math.floor, string.len = 1, 1, 1, 1, nil, nil
    pcall(table.move, {}, 1, 150000000, math.maxinteger) -- It is charged most of the instructions.
    return clean and #("x"):rep(100000) > 0
  end)())"));
  const save::Document saved = document("{}");
  for (int i = 0; i < 3; ++i) {
    CHECK(must(condition.test(saved)));
  }
}

TEST_CASE("find prints the slots that fit and never takes a failure for a miss") {
  const Scratch scratch;
  write_players(scratch);
  const Run found = scratch.savetool(std::string("find sqlite:s.db") + kStuck);
  CHECK(found.out + found.err == "a\nc\n");
  CHECK(found.exit == 0);
  CHECK(scratch.savetool("find sqlite:s.db --where 'save.gold == 8' --json").out ==
        R"({"reportVersion":1,"location":"sqlite:s.db?slot=b","slot":"b"})"
        "\n");
  CHECK(scratch.savetool("find sqlite:s.db --where false").exit == 1);
  for (const char* wrong : {"", "--where ''", "--where true --value 1", "--where true --section x",
                            "--where 'table.move({}, 1, 1 << 40, 2)'"}) {
    CHECK(scratch.savetool(std::string("find sqlite:s.db ") + wrong).exit == 2);
  }
  scratch.sql("s.db", R"(INSERT INTO saves VALUES ('d', '{"gold":'))");
  const Run partly = scratch.savetool("find sqlite:s.db --where 'save.q[1].id == 1'");
  CHECK(partly.exit == 2);
  CHECK(partly.out == "a\nc\n");
  CHECK_CONTAINS(partly.err, "slot=b: condition:1: attempt to index a nil value");
  CHECK_CONTAINS(partly.err, "slot=d: ");
  CHECK_CONTAINS(scratch.savetool(std::string("validate sqlite:s.db") + kStuck).out,
                 "2 of 3 saves are valid. 1 not selected.");
}

TEST_CASE("a slot without the section is passed over") {
  const Scratch scratch;
  scratch.write("saves/a.json", zoa({{"p", 1, "{}"}}));
  scratch.write("saves/b.json", zoa({{"q", 1, "{}"}}));
  const Run run = scratch.savetool("find saves --section p --where true");
  CHECK(run.exit == 0);
  CHECK(run.out == "a\n");
  CHECK_CONTAINS(run.err, "1 slot without that section");
  CHECK(scratch.savetool("find saves/*.json --section p --where true").out == "saves/a.json\n");
}

TEST_CASE("any name survives a list of slots") {
  const std::vector<std::string> names{"plain name", " a",   "b ",  "\"c",       "d\ne", "f\r",
                                       "\xFF\\xff",  "g\\h", "# i", "\x1B[2J\"", "é"};
  std::string list = "\xEF\xBB\xBF";
  for (const std::string& name : names) {
    const std::string line = save::slot_list_line(name);
    CHECK(save::printable(line) == line);
    list += line + "\r\n\n";
  }
  CHECK(must(save::parse_slot_list(list)) == names);
  CHECK(must(save::parse_slot_list(std::string("\xFF\xFEz\0\r\0\n\0", 8))) ==
        std::vector<std::string>{"z"});
  for (const char* wrong : {"a\n\"b", "a\n\"b\"c", "a\n\"\\q\"", "a\n\"\\u12\"", "a\n\"\\\""}) {
    CHECK_CONTAINS(error_of(save::parse_slot_list(wrong)), "line 2");
  }
}

TEST_CASE("a list selects its slots and reports those that are missing") {
  const Scratch scratch;
  write_players(scratch);
  scratch.sql("s.db", R"(UPDATE saves SET slot = '*' || char(10) WHERE slot = 'c';
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1100)
      INSERT INTO saves SELECT 'a' || i, '{}' FROM n)");
  CHECK_CONTAINS(scratch
                     .savetool(std::string("find sqlite:s.db") + kStuck +
                               "| savetool set sqlite:s.db gold 0 --slots - --in-place")
                     .out,
                 "2 written, 0 unchanged, 0 failed.");
  scratch.write("list", "b\r\nB\r\nb\r\n");
  const Run copied = scratch.savetool("convert-backend sqlite:s.db sqlite:t.db --slots list");
  CHECK(copied.exit == 2);
  CHECK_CONTAINS(copied.err, "it has no slot \"B\"");
  CHECK(scratch.sql("t.db", "SELECT slot FROM saves") == "b\n");
  CHECK_CONTAINS(scratch.savetool("set sqlite:s.db gold 1 --slots /dev/null --in-place").out,
                 "0 written");
  CHECK_CONTAINS(scratch.savetool("validate sqlite:s.db --slots none").err,
                 "none: cannot open: No such file");
  CHECK(scratch.savetool("validate sqlite:s.db --slots .").exit == 2);
  CHECK(scratch.savetool("--slots list wipe sqlite:s.db --yes").exit == 2);
}

TEST_CASE("a condition selects what is moved") {
  const Scratch scratch;
  write_players(scratch);
  CHECK_CONTAINS(
      scratch.savetool(std::string("convert-backend sqlite:s.db sqlite:t.db --move") + kStuck).out,
      "2 moved, 0 failed. 1 not selected.");
  CHECK(scratch.sql("s.db", "SELECT slot FROM saves") == "b\n");
}

TEST_CASE("set passes over slots that its path does not pick and warns of a new type") {
  const Scratch scratch;
  write_players(scratch);
  const std::string before = players_in(scratch);
  const std::string set = "set sqlite:s.db --in-place ";
  CHECK(scratch.savetool(set + "--match '*' 'z[*].s' 1").exit == 2);
  CHECK(scratch.savetool("set 'sqlite:s.db?slot=b' 'q[id=1].s' 1 --in-place").exit == 2);
  for (const char* path : {"'q[*].s'", "'q[id=1].s'"}) {
    const Run run = scratch.savetool(set + "--match '*' " + path + " 5");
    CHECK(run.exit == 0);
    CHECK_CONTAINS(run.out, "2 written, 1 unchanged, 0 failed.");
    CHECK(std::ranges::count(run.err, '\n') == 1);
    CHECK_CONTAINS(run.err, "changes the type of q[");
    CHECK(scratch.savetool("restore sqlite:s.db").exit == 0);
    CHECK(players_in(scratch) == before);
  }
  const Run run = scratch.savetool(set + "gold 0.5 --where 'save.gold < 9'");
  CHECK(run.err.empty());
  CHECK_CONTAINS(run.out, "2 written, 0 unchanged, 0 failed. 1 not selected.");
}

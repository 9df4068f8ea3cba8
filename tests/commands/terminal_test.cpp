// Text from a save stays text on a terminal, and lines up there.
#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("a save that is written to a terminal cannot control it, and a pipe gets its bytes") {
  const Scratch scratch;
  const std::string controls = std::string("\xC2\x9B") + "2J\xE2\x80" + '\xAE';
  scratch.write("a.json", zoa({{"p" + controls, 1, "{}"}}));
  scratch.write("b.json", "{}");
  for (const std::string command :
       {"init a.json -o -", "migrate a.json -o -", "set a.json n 1 -o -", "repair a.json -o -",
        "convert-backend a.json -", "diff b.json a.json --format patch"}) {
    INFO(command);
    const std::string shown = scratch.on_terminal(command, "").out;
    CHECK_CONTAINS(shown, "p\\u009b2J\\u202e");
    CHECK(shown.find("\xC2\x9B") == std::string::npos);
  }
  CHECK(scratch.savetool("convert-backend a.json -").out == scratch.read("a.json"));
  REQUIRE(scratch.savetool("init a.json").exit == 0);
  CHECK_CONTAINS(scratch.read("savetool.json"), "p\\u009b2J\\u202e");
  CHECK_CONTAINS(scratch.savetool("inspect a.json").out, "Restored");
}

TEST_CASE("columns line up after combining accents and wide symbols") {
  const Scratch scratch;
  scratch.write("a.json", "{\"e\u0301e\":1,\"\u26a1\":2,\"ab\":3}");
  CHECK_CONTAINS(scratch.savetool("inspect a.json").out,
                 "  e\u0301e  1 B  1\n  \u26a1  1 B  2\n  ab  1 B  3\n");
}

TEST_CASE("an emoji of several code points takes two columns") {
  const Scratch scratch;
  // A family, a flag, a thumb with a skin tone, and a heart with a variation selector.
  for (const std::string emoji : {"\U0001F468\u200D\U0001F469\u200D\U0001F467",
                                  "\U0001F1E9\U0001F1EA", "\U0001F44D\U0001F3FD", "\u2764\uFE0F"}) {
    scratch.write("a.json", "{\"" + emoji + R"(":1,"abcd":2})");
    CHECK_CONTAINS(scratch.savetool("inspect a.json").out,
                   "  " + emoji + "    1 B  1\n  abcd  1 B");
  }
}

TEST_CASE("text from a save cannot send a command to a CI runner") {
  const Scratch scratch;
  scratch.write("a.json", zoa({{"::error::x", 1, R"({"a":"##[group]y"})"}}));
  scratch.write("b.json", zoa({{"::error::x", 1, R"({"a":1})"}}));
  const std::string out = scratch.savetool("diff a.json b.json").out;
  CHECK_CONTAINS(out, "\\u003a:error::x v1\n");
  CHECK_CONTAINS(out, "##\\u005bgroup]y");
}

TEST_CASE("inspect lists the keys of a prefs file") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  REQUIRE(scratch.savetool("convert-backend a.json 'prefs:prefs?slot=hero'").exit == 0);
  CHECK_CONTAINS(scratch.savetool("inspect prefs").out, "\n  hero  ");
}

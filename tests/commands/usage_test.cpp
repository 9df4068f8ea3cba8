// The help, and what savetool says to someone who has mistyped a command or is lost.
#include <sstream>

#include "support/saves.hpp"
#include "support/scratch.hpp"

TEST_CASE("the help groups the commands by job, and each has its own help with examples") {
  const Scratch scratch;
  const Run all = scratch.savetool("help");
  CHECK(all.out == scratch.savetool("--help").out);
  CHECK_CONTAINS(all.out, "\nLook into saves:\n  inspect  ");
  CHECK_CONTAINS(all.out, "\nCopy or delete saves:\n  convert-backend  ");
  std::istringstream lines(all.out.substr(0, all.out.find("A SAVE is")));
  int commands = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  ")) {
      const std::string command = line.substr(2, line.find(' ', 2) - 2);
      const Run help = scratch.savetool("help " + command);
      CHECK(help.exit == 0);
      CHECK(help.out == scratch.savetool(command + " --help").out);
      CHECK_CONTAINS(help.out, "\nUsage: savetool " + command + ' ');
      CHECK_CONTAINS(help.out.substr(help.out.find("\nExamples:\n")), "savetool " + command);
      CHECK(scratch.savetool(command).exit == (command == "help" || command == "backends" ? 0 : 2));
      ++commands;
    }
  }
  CHECK(commands == 22);
  CHECK(scratch.savetool("--help diff").out == scratch.savetool("help diff").out);
  CHECK(scratch.savetool("").exit == 2);
}

TEST_CASE("a mistake in the command line is named, with what was probably meant") {
  const Scratch scratch;
  scratch.write("a.json", "{}");
  for (const auto& [line, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"dif a b", "unknown command dif. Did you mean diff?"},
           {"convert a b", "Did you mean convert-backend?"},
           {"compare a b", "Did you mean diff?"},
           {"help migarte", "Did you mean migrate?"},
           {"zzz", "unknown command zzz\nRun savetool help"},
           {"a.json", "The command comes first, as in savetool inspect a.json"},
           {"diff a b --fromat html", "unknown option --fromat. Did you mean --format?"},
           {"diff a b --fromat=html", "unknown option --fromat. Did you mean --format?"},
           {"diff a b --format htlm", "Did you mean html?"},
           {"diff a b --section", "--section needs a value"},
           {"diff a b -o c -o d", "--output can be given only once"},
           {"migrate a --dry", "Did you mean --dry-run?"},
           {"migrate a -dry-run", "Did you mean --dry-run?"},
           {"migrate a -o b --force", "Did you mean --overwrite?"},
           {"wipe a --force", "Did you mean --yes?"},
           {"migrate a b",
            "one argument too many: b. If that is the destination, put -o before it"},
           {"validate a --raw", "validate has no option --raw. It belongs to get"},
           {"--raw get a b", "--raw must come after the command"},
           {"get a", "PATH is missing\nUsage: savetool get SAVE PATH\n"}}) {
    INFO(line);
    const Run run = scratch.savetool(line);
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, message);
  }
}

TEST_CASE("arguments in the wrong order get the corrected command, and change nothing") {
  const Scratch scratch;
  scratch.write("a.json", R"({"gold":1})");
  scratch.write("b.json", R"({"gold":2})");
  for (const auto& [line, corrected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"get gold a.json --raw", "get a.json gold --raw"},
           {"log a.json b.json gold", "log gold a.json b.json"},
           {"set gold 5 a.json --dry-run", "set a.json gold 5 --dry-run"},
           {"retire x y a.json", "retire a.json x y"}}) {
    INFO(line);
    const Run run = scratch.savetool(line);
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, "so try: savetool " + corrected + '\n');
  }
  CHECK(scratch.read("a.json") == R"({"gold":1})");
  for (const std::string line : {"get missing.json gold", "get a.json silver", "get a.json b.json",
                                 "log gold a.json missing.json", "diff missing.json a.json"}) {
    INFO(line);
    CHECK(scratch.savetool(line).err.find("wrong order") == std::string::npos);
  }
}

TEST_CASE("an empty or misleading answer comes with its likely cause") {
  const Scratch scratch;
  scratch.write("auto/day3.json", R"({"player":{"gold":1}})");
  scratch.write("auto/day10.json", R"({"player":{"gold":2}})");
  scratch.write("auto/day3.rpgsave", "N4IgXg9g");
  const std::string diff = "diff auto/day3.json auto/day10.json --only ";
  CHECK_CONTAINS(scratch.savetool(diff + "gold").err, "--only gold matches nothing in either save");
  CHECK(scratch.savetool(diff + "player.gold").err.empty());
  CHECK_CONTAINS(scratch.savetool("log player auto/day10.json auto/day3.json").err,
                 "auto/day10.json was given before auto/day3.json");
  CHECK(scratch.savetool("log player auto/day3.json auto/day10.json").err.empty());
  const Run found = scratch.savetool("find auto --match '*' --where save.gold");
  CHECK_CONTAINS(found.err, "no save meets the condition");
  CHECK_CONTAINS(found.err, "day3.rpgsave: skipped");
  REQUIRE(scratch.savetool("set auto x 1 --match '*.json' --in-place --run gift").exit == 0);
  CHECK_CONTAINS(scratch.savetool("restore auto --run gfit").err,
                 "It has these runs: gift (2 slots)");
}

TEST_CASE("--key takes a member that ends in an index, but needs a member after a selector") {
  const Scratch scratch;
  scratch.write("a.json", R"({"t":[{"p":[1],"n":1},{"p":[2],"n":1}]})");
  scratch.write("b.json", R"({"t":[{"p":[1],"n":1},{"p":[2],"n":2}]})");
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json --key 't=p[0]'").out, "t matched by p[0]");
  CHECK_CONTAINS(scratch.savetool("diff a.json b.json --key 't[n=1]'").err,
                 "--key takes PATH=MEMBER");
}

TEST_CASE("inspect of an unknown save ends with the command to try next") {
  const Scratch scratch;
  scratch.write("plain.json", "{}");
  scratch.write("raw.sav", std::string("\x07\0\0\0\xFA\0\0\0", 8));
  scratch.write("packed.sav", "BZh91AY&SY");
  scratch.write("framed.sav", "\x01\x02\x03{\"gold\":1}");
  REQUIRE(scratch.savetool("convert-backend plain.json sqlite:game.db").exit == 0);
  CHECK(scratch.savetool("inspect plain.json")
            .err.ends_with("savetool inspect plain.json --depth 2\n"));
  CHECK(scratch.savetool("inspect plain.json --depth 2").err.empty());
  CHECK(scratch.savetool("inspect raw.sav").err.ends_with(" raw.sav\n"));
  CHECK(scratch.savetool("inspect packed.sav")
            .err.ends_with("  bzip2 -dc packed.sav | savetool inspect -\n"));
  CHECK_CONTAINS(scratch.savetool("inspect game.db").err, "To list the saves in it, run:");
  const std::string advice = scratch.savetool("inspect framed.sav").err;
  CHECK(advice.ends_with("  savetool inspect framed.sav --project header.json\n"));
  const std::size_t start = advice.find("{\"root\"");
  scratch.write("header.json", advice.substr(start, advice.rfind('}') + 1 - start));
  CHECK(scratch.savetool("get framed.sav gold --project header.json").out == "1\n");
}

// Arguments, streams, hints and other programs on Windows.
#include "support/steps.hpp"

namespace {

using namespace std::string_literals;

Run in_cmd(const Scratch& scratch, const std::string& line) {
  scratch.write("line.bat", '@' + line + "\r\n");
  return scratch.shell("WINEPATH='Z:" PROGRAM_FOLDER "' \"$WINE\" cmd /c line.bat");
}

}  // namespace

TEST_CASE("windows: standard streams carry every byte") {
  const Scratch scratch;
  scratch.write("in.bin", "a\nb\r\nc\x1A\xFF\0d"s);
  CHECK(
      scratch.shell("cat in.bin | savetool convert-backend - - --unchecked | cmp - in.bin").exit ==
      0);
  scratch.write("a.json", R"({"name":"Zoë-セーブ-😀"})");
  CHECK(scratch.savetool("get a.json /name").out == "\"Zoë-セーブ-😀\"\n");
}

TEST_CASE("windows: wildcards are expanded in files and nowhere else") {
  const Scratch scratch;
  for (const char* name : {"one/a.sav", "one/B.SAV", "one/c.saved", "one/.d.sav", "two/e.sav"}) {
    scratch.write(name, R"({"list":[1]})");
  }
  const std::string all =
      scratch.savetool(R"(validate '*\*.sav' --json | grep -o '[a-zA-Z]\.[sS][a-zA-Z]*')").out;
  CHECK(all == "B.SAV\na.sav\ne.sav\n");
  CHECK(scratch.savetool("get 't?o/*' 'list[0]'").out == "1\n");
  CHECK(scratch.savetool("diff 'one/*.sav' --ignore '*'").exit == 0);
  CHECK_CONTAINS(scratch.savetool("wipe 'one/*' --yes").err, "one/* matches 3 files");
  CHECK_CONTAINS(scratch.savetool("validate '*.zip'").err, "no file matches *.zip");
}

TEST_CASE("windows: a hint can be pasted into cmd whatever names the save has") {
  const Scratch scratch;
  scratch.write("a.json", R"({"a b":1,"c&echo x>made":2,"keep":3})");
  scratch.write("drop.lua", "function migrate(p) p['a b'] = nil p['c&echo x>made'] = nil end");
  const std::string edit = "savetool.exe edit a.json --lua drop.lua --in-place";
  const std::string error = in_cmd(scratch, edit).err;
  const std::size_t flags = error.find(" --drops");
  REQUIRE(flags != std::string::npos);
  CHECK(in_cmd(scratch, edit + error.substr(flags, error.find(". Nothing") - flags)).exit == 0);
  CHECK(scratch.read("a.json") == R"({"keep":3})");
  CHECK(!scratch.exists("made"));
  CHECK_CONTAINS(in_cmd(scratch, "savetool.exe wipe --help").out, R"("sqlite:saves.db?slot=auto")");
}

TEST_CASE("windows: an exec step gets its arguments whole and is ended at its deadline") {
  const Scratch scratch;
  scratch.write("a.json", zoa({{"p", 1, "{}"}}));
  const auto migrate = [&](const std::string& step) {
    scratch.write("savetool.json", one_step(step));
    return scratch.shell("WINEPATH='Z:" PROGRAM_FOLDER
                         "' savetool migrate a.json --allow-exec -o -");
  };
  CHECK(migrate(R"("exec":["savetool","set","-","n","\"é \\\\\\\" &\"","-o","-"])").out ==
        zoa({{"p", 2, R"({"n":"é \\\" &"})"}}));
  CHECK_CONTAINS(
      migrate(R"("exec":["cmd","/c","for /l %i in (0,1,2000000000) do @rem"],"timeout":1)").err,
      "past the step's timeout of 1 s");
  CHECK_CONTAINS(migrate(R"("exec":["savetool","nonsense"])").err, "exited with 2: error: unknown");
  CHECK_CONTAINS(migrate(R"("exec":["no-such-program"])").err, "no-such-program: cannot run");
}

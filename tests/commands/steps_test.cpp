// exec steps, dry runs and init, through the built program.
#include "support/steps.hpp"

namespace {

Run run_exec(const Scratch& scratch, const std::string& step,
             const std::string& flags = "--allow-exec") {
  scratch.write("game/savetool.json", one_step(step));
  scratch.write("a.json", zoa({{"p", 1, R"({"qty":18446744073709551615})"}}));
  return scratch.savetool("migrate a.json --in-place --project game/savetool.json " + flags);
}

}  // namespace

TEST_CASE("an exec step runs only when allowed and from the project's folder") {
  const Scratch scratch;
  scratch.write("game/up.sh",
                "touch ran; sed \"s/qty/$1$SAVETOOL_SECTION$SAVETOOL_FROM$SAVETOOL_TO/\"; echo\n");
  const std::string step = R"x("exec":["sh","up.sh","$(id) *"])x";
  const Run refused = run_exec(scratch, step, "");
  CHECK(refused.exit == 1);
  CHECK_CONTAINS(refused.err, "Add --allow-exec");
  CHECK(scratch.savetool("validate a.json --project game/savetool.json").exit == 1);
  CHECK_FALSE(scratch.exists("game/ran"));
  CHECK(scratch.savetool("validate a.json --project game/savetool.json --allow-exec").exit == 0);
  CHECK(run_exec(scratch, step).exit == 0);
  CHECK(scratch.read("a.json") == zoa({{"p", 2, R"({"$(id) *p12":18446744073709551615})"}}));
}

TEST_CASE("an exec step that goes wrong says how and writes nothing") {
  for (const auto& [step, message] : std::map<std::string, std::string>{
           {R"(["sh","-c","cat; echo broken >&2; exit 3"])", "sh exited with 3: broken"},
           {R"(["sh","-c","kill -9 $$"])", "ended by signal 9"},
           {R"(["no-such-migrator"])", "no-such-migrator: cannot run"},
           {R"(["true"])", "printed nothing"},
           {R"(["echo","Loading..."])", "is not a valid payload: line 1, column 1"},
           {R"(["echo","{}"])", "it would lose qty = 18446744073709551615"},
           {R"(["yes"])", "printed more than the limit"},
           {R"(["sleep","600"],"timeout":0.2)", "past the step's timeout of 0.2 s"}}) {
    const Scratch scratch;
    const Run run = run_exec(scratch, R"("exec":)" + step);
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.err, message);
    CHECK(scratch.files().size() == 2);
    CHECK_CONTAINS(scratch.read("a.json"), R"("schemaVersion":1)");
  }
}

TEST_CASE("an exec step streams a payload larger than a pipe and takes XML as it is") {
  const std::string large = "[\"" + std::string(3'000'000, 'x') + "\"]";
  CHECK(payload_after(large, project(one_step(R"("exec":["cat"])"))) == large);
  CHECK(save_after("\xEF\xBB\xBF<s v='1.0.4'><a>1</a></s>\r\n",
                   project(R"({"root":{"version":"1.1","versionPath":"@v","steps":[
            {"from":"1.0.4","to":"1.1","exec":["sed","s/a>/b>/g"]}]}})")) ==
        "\xEF\xBB\xBF<s v='1.1'><b>1</b></s>\r\n");
}

TEST_CASE("one failed section leaves the others unwritten and a spent step is not run again") {
  const Scratch scratch("wyrd");
  scratch.write("s.lua", "function migrate(p) print('once') while true do end end");
  scratch.write("p.json",
                R"({"packages":{"Game.Owes":{"layout":{"Amount":"i32"},"version":"0x00000001",
      "steps":[{"from":"0xA1B2C3D4","to":"0x00000001","lua":"s.lua","timeout":0.1}]}}})");
  const auto files = scratch.files();
  const Run run = scratch.savetool("migrate binary/before-save.bin --in-place --project p.json");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err, "printed: once");
  CHECK(run.err.find("printed: once") == run.err.rfind("printed: once"));
  CHECK_CONTAINS(run.out, "on an earlier section");
  CHECK(scratch.files() == files);
}

TEST_CASE("a dry run shows what each step changes") {
  const Scratch scratch("demo");
  const Run run = scratch.savetool("migrate v1/harbour.json --dry-run");
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.out, "demo.inventory v1 -> v2");
  CHECK_CONTAINS(run.out, "+ items[uid=a1].count   3  (renamed from qty)\n");
  CHECK_CONTAINS(run.out, "demo.inventory v2 -> v3");
  CHECK_CONTAINS(run.out, "~ items[uid=a1].rarity   0 -> \"common\"\n");
}

TEST_CASE("init finds owners and versions and keys and leaves the gaps to do") {
  const Scratch scratch;
  scratch.write("old.json", zoa({{"bag", 1, R"({"items":[{"id":1}]})"}}, 1));
  scratch.write(
      "new.json",
      zoa({{"bag", 3, R"({"items":[{"name":"x","uid":"a","n":1},{"name":"x","uid":"b","n":2}]})"},
           {"q\"", 1, "{}"}}));
  CHECK(scratch.savetool("init .").exit == 0);
  CHECK(scratch.read("savetool.json") == R"({
  "packages": {
    "bag": {
      "version": 3,
      "steps": [
        { "from": 1, "to": 2, "todo": true },
        { "from": 2, "to": 3, "todo": true }
      ],
      "keys": {
        "items": "uid"
      }
    },
    "q\"": {
      "version": 1
    }
  }
}
)");
  CHECK(scratch.savetool("validate new.json").exit == 0);
  CHECK_CONTAINS(scratch.savetool("validate old.json").out, "todo");
  CHECK(scratch.savetool("init new.json").exit == 1);
  CHECK(scratch.shell("echo { >savetool.json; savetool init new.json --overwrite").exit == 0);
}

TEST_CASE("init finds where a plain save keeps its version") {
  const Scratch scratch;
  scratch.write("a.json", R"({"unityVersion":"2022.3","meta":{"saveVersion":"1.9"},"rev":4})");
  scratch.write("b.json", R"({"unityVersion":"2022.3","meta":{"saveVersion":"1.10.2"},"rev":5})");
  const std::string guessed = scratch.savetool("init a.json b.json -o -").out;
  CHECK_CONTAINS(guessed, R"("versionPath": "meta.saveVersion")");
  CHECK_CONTAINS(guessed, R"({ "from": "1.9", "to": "1.10.2", "todo": true })");
  CHECK_CONTAINS(scratch.savetool("init . -o - --version-path rev").out, R"("version": 5)");
  CHECK(scratch.savetool("init . --version-path typo").exit == 2);
  CHECK_FALSE(scratch.exists("savetool.json"));
}

TEST_CASE("the project that init writes accepts the newest samples of each format") {
  const Scratch scratch("");
  for (const std::string sample : {"zoa/after.json", "cocoflow/v1-after", "bksavegame/before.xml",
                                   "xml/colony.xml", "prefs/prefs", "wyrd/json/after-save.json"}) {
    CAPTURE(sample);
    const std::string path = "'" SOURCE_DIR "/fixtures/" + sample + "'";
    CHECK(
        scratch.shell("savetool init --overwrite " + path + " && savetool validate " + path).exit ==
        0);
  }
}

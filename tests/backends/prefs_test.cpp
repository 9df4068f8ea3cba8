// PlayerPrefs of each platform, as a store of saves and as a save of their own.
#include <array>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

constexpr std::array kFlavours{"prefs",       "android.xml", "binary.plist", "xml.plist",
                               "regedit.reg", "8bit.reg",    "user.reg"};

std::string all_keys(const std::string& bytes) {
  return must(document(bytes).get({""})).at(0).json;
}

std::string value_after(const std::string& bytes, const std::string& path,
                        const std::string& json) {
  const auto edited = document(bytes).set({path}, json);
  return edited ? must(edited->document.get({path})).at(0).json : error_of(edited);
}

std::string reg(const std::string& lines) {
  return "Windows Registry Editor Version 5.00\r\n\r\n[HKEY_CURRENT_USER\\Software\\A\\B]\r\n" +
         lines;
}

}  // namespace

TEST_CASE("the same PlayerPrefs are the same on every platform") {
  for (const std::string name : kFlavours) {
    CAPTURE(name);
    const save::Document prefs = document(fixture("prefs/" + name));
    CHECK(prefs.format() == "prefs");
    CHECK(changes_in(must(save::diff(document(fixture("prefs/prefs")), prefs))).empty());
    for (const auto& [path, json] : std::vector<std::pair<std::string, std::string>>{
             {"lives", "-3"},
             {"speed", "5.0"},
             {"volume", "0.8"},
             {"note", "\"\""},
             {R"(["save.slot1"].id)", "76561198012345677"}}) {
      CHECK(must(prefs.get({path})).at(0).json == json);
    }
  }
}

TEST_CASE("set keeps the type of a pref and every other byte") {
  for (const std::string name : kFlavours) {
    CAPTURE(name);
    const std::string before = fixture("prefs/" + name);
    CHECK(value_after(before, "speed", "7") == "7.0");
    CHECK(value_after(before, "lives", "-2147483648") == "-2147483648");
    CHECK(value_after(before, "note", R"("<a&\"%41\r\n>")") == R"("<a&\"%41\r\n>")");
    CHECK(value_after(before, R"(["new & \"key\""])", "0.1") == "0.1");
    CHECK_CONTAINS(value_after(before, "lives", "1.5"), "\"lives\" is an int");
    CHECK_CONTAINS(value_after(before, "lives", "2147483648"), "32 bits");
    CHECK_CONTAINS(value_after(before, "name", "5"), "\"name\" is a string");
    CHECK_CONTAINS(value_after(before, "volume", "0.123456789"),
                   "nearest float of 32 bits is 0.12345679");
    CHECK_CONTAINS(value_after(before, "fresh", "true"), "an int, a float or a string");
    for (const auto& [path, old] :
         {std::pair("lives", "-3"), {"volume", "0.8"}, {R"(["save.slot1"].gold)", "5"}}) {
      const std::string back = after_set(after_set(before, {path}, "12345"), {path}, old);
      CHECK(back == before);
    }
  }
}

TEST_CASE("a slot comes and goes and leaves the prefs file as it was") {
  for (const std::string name : kFlavours) {
    CAPTURE(name);
    const Scratch scratch("prefs");
    const TestStore store{"", "prefs:" + scratch.path(name) + "?prefix=save."};
    const std::string text =
        "\xEF\xBB\xBF{\"a\":\"😀\\\\ <&> %41 +\",\"b\":NaN}\r\n" + std::string(300, ' ');
    for (const char* slot : {"a", "A", "a%20"}) {
      must(store(slot).put(text + slot));
    }
    CHECK(must(must(save::Store::open(store.whole)).select()).slots.size() == 4);
    for (const char* slot : {"a", "A", "a%20"}) {
      must(store(slot).wipe(text + slot));
    }
    const std::string before = fixture("prefs/" + name);
    CHECK(scratch.read(name) == before);
    CHECK_CONTAINS(scratch
                       .savetool("convert-backend 'prefs:prefs?slot=save.slot1' prefs:" + name +
                                 "?slot=lives --overwrite")
                       .err,
                   "is an int");
  }
}

TEST_CASE("a new prefs file has the flavour of its name or of the option") {
  const Scratch scratch;
  scratch.write("name.json", "\"Ann\"");
  const auto made = [&](const std::string& name, const std::string& options = "") {
    must(slot_at("prefs:" + scratch.path(name) + "?slot=name" + options).put(saved("Ann")));
    return scratch.read(name);
  };
  CHECK(made("prefs") ==
        "<unity_prefs version_major=\"1\" version_minor=\"1\">\n"
        "\t<pref name=\"name\" type=\"string\">QW5u</pref>\n</unity_prefs>");
  CHECK_CONTAINS(made("a.xml"), "value=\"1\" />\n    <string name=\"name\">Ann</string>\n</map>\n");
  CHECK_CONTAINS(made("a", "&flavour=plist-xml"),
                 "<dict>\n\t<key>name</key>\n\t<string>Ann</string>\n</dict>");
  CHECK(made("a.plist").starts_with("bplist00"));
  CHECK(scratch.shell("plistutil -i a.plist | cmp - a").exit == 0);
  const std::string expected = reg("\"name_h2087876002\"=hex:41,6e,6e,00\r\n\r\n");
  CHECK(made("b", "&flavour=reg-8bit&section=HKCU\\Software\\A\\B") == expected);
  made("a.reg", "&section=Software\\A\\B");
  CHECK(scratch.shell("iconv -f UTF-16 -t UTF-8 a.reg").out == expected);
  CHECK_CONTAINS(made("user.reg", "&section=Software\\A\\B"),
                 "#arch=win64\n\n[Software\\\\A\\\\B] ");
  CHECK_CONTAINS(scratch.savetool("convert-backend name.json prefs:new.reg").err, "section=");
  CHECK_CONTAINS(scratch.savetool("inspect 'prefs:a.xml?flavour=linux'").err,
                 "its flavour is android");
  CHECK_CONTAINS(scratch.savetool("convert-backend name.json prefs --overwrite").err,
                 "write into it as prefs:");
}

TEST_CASE("registry values are read as Unity writes them") {
  CHECK(all_keys(
            reg("\"volume_h1979345773\"=hex(4):00,00,00,a0,99,99,e9,3f\r\n"
                "\"name_h2087876002\"=\"A\\\\n\"\r\n\"a_h1\"=hex:41,00\r\n\"a_h177604\"=-\r\n")) ==
        R"({"volume":0.8,"name":"A\\n","a_h1":{"hex":"4100"},"a":null})");
  CHECK_CONTAINS(after_set(reg("\"volume_h1979345773\"=hex(b):00,00,00,00,00,00,00,00\r\n"),
                           {"volume"}, "0.8"),
                 "=hex(b):00,00,00,a0,99,99,e9,3f\r\n");
  // The UTF-8 of á, taken for Windows-1252, with the hash of signed and of unsigned bytes.
  for (const std::string name : {"\"Ã¡_h5859463\"", "\"Ã¡_h5857927\""}) {
    CHECK(after_set(reg(name + "=dword:00000001\r\n"), {"á"}, "2") ==
          reg(name + "=dword:00000002\r\n"));
  }
  CHECK_CONTAINS(after_set(reg(""), {"á"}, "2"), "known only for printable ASCII");
  for (const char* cut : {"\"a_h177604\"=hex:41,", "\"a_h177604\"=hex:41,\\\r\n",
                          "\"a_h177604\"=dword:00", "\"a_h1", "[HK"}) {
    CHECK_CONTAINS(error_of(save::Document::parse(reg(cut))), "cut short");
  }
  CHECK_CONTAINS(error_of(save::Document::parse(reg("\"a\"=hex:4x\r\n"))), "line 4, column 10");
}

TEST_CASE("a registry file of several games needs a section") {
  const Scratch scratch;
  scratch.write("two.reg", reg("\"a_h177604\"=\"[1]\"\r\n\r\n[HKEY_CURRENT_USER\\Software\\A\\C]"
                               "\r\n\"a_h177604\"=\"[2]\"\r\n"));
  const std::string slot = "prefs:" + scratch.path("two.reg") + "?slot=a";
  CHECK_CONTAINS(error_of(must(save::Store::open(slot)).slot()), "section=");
  CHECK(bytes_of(slot_at(slot + "&section=software\\a\\c")) == "[2]");
  CHECK_CONTAINS(bytes_of(slot_at(slot + "&section=Software\\A\\D")), "no section");
  CHECK(all_keys(scratch.read("two.reg")) ==
        R"({"Software\\A\\B":{"a":"[1]"},"Software\\A\\C":{"a":"[2]"}})");
  CHECK_CONTAINS(scratch.savetool("wipe . --all-local --yes").err, "PlayerPrefs of 2 games");
}

TEST_CASE("values that are not PlayerPrefs are shown and kept") {
  const std::string native = fixture("prefs/native-binary.plist");
  CHECK(all_keys(native) ==
        R"({"big":1099511627776,"exact":0.1234567890123,"frames":{"a":[1,true,{"data":"AP8="}]},)"
        R"("name":"Ann","seen":{"date":"2024-03-09T01:02:03Z"}})");
  CHECK(all_keys(fixture("prefs/native-xml.plist")) == all_keys(native));
  CHECK(all_keys(after_set(native, {"name"}, "\"Bo\"")) == replaced(all_keys(native), "Ann", "Bo"));
  CHECK_CONTAINS(after_set(native, {"frames.a[0]"}, "2"), "only single ints");
  CHECK(
      after_set("<map><long name=\"n\" value=\"9007199254740993\" /><string name=\"s\" /></map>",
                {"s"}, "\"a b\"") ==
      "<map><long name=\"n\" value=\"9007199254740993\" /><string name=\"s\">a%20b</string></map>");
  CHECK(after_set("<map />", {"n"}, "1") == "<map>\n    <int name=\"n\" value=\"1\" />\n</map>");
  CHECK(document("<map><tile/></map>").format() == "xml");
  CHECK(codes_of(document(replaced(fixture("prefs/prefs"), "QW5u", "QW5"))) ==
        "error unreadable-pref;");
  CHECK_CONTAINS(error_of(save::Document::parse(native.substr(0, 60))), "damaged or cut short");
}

TEST_CASE("a changed type is a change and the session counter is noise") {
  const std::string before = fixture("prefs/prefs");
  const std::string after =
      replaced(replaced(replaced(before, "type=\"float\">5", "type=\"int\">5"), "MTI=", "MTM="),
               "0.8", "0.800000012");
  CHECK(changes_in(must(save::diff(document(before), document(after)))) ==
        R"(~speed ~["unity.player_session_count"](timestamp))");
}

TEST_CASE("steps migrate a prefs file") {
  const save::Project rules = project(
      R"({"root": {"version": 1, "versionPath": "lives", "steps": [{"from": 0, "to": 1, "ops": [
      {"op": "rename", "path": "volume", "to": "master volume"}, {"op": "remove", "path": "note"},
      {"op": "default", "path": "fov", "value": 60.0}]}]}})");
  for (const std::string name : kFlavours) {
    const auto report =
        must(save::migrate(document(after_set(fixture("prefs/" + name), {"lives"}, "0")), rules));
    REQUIRE(report.document);
    CHECK(must(report.document->get({R"(["master volume"])"})).at(0).json == "0.8");
    CHECK(must(report.document->get({"fov"})).at(0).json == "60.0");
    CHECK_CONTAINS(error_of(report.document->get({"note"})), "not-found");
  }
}

TEST_CASE("keys are wiped by the store only with a prefix or a match") {
  const Scratch scratch("prefs");
  CHECK(scratch.savetool("wipe prefs:prefs --yes").exit == 2);
  CHECK(scratch.savetool("convert-backend prefs:prefs out --move").exit == 1);
  CHECK(scratch.read("prefs") == fixture("prefs/prefs"));
  CHECK(scratch.savetool("wipe prefs:prefs --match '*' --yes").out ==
        "Deleted prefs:prefs?slot=save.slot1\n");
  CHECK(scratch.savetool("wipe 'prefs:user.reg?prefix=save.' --yes").exit == 0);
  CHECK(scratch.savetool("diff prefs user.reg").exit == 0);
}

TEST_CASE("wipe --all-local takes the saves and their PlayerPrefs copies and nothing else") {
  const Scratch scratch;
  scratch.write("game/prefs", fixture("prefs/prefs"));
  scratch.write("game/Player.log", "[1] started");
  scratch.write("game/settings.json", "{}");
  scratch.write("wine/user.reg", fixture("prefs/user.reg"));
  const auto before = scratch.files();
  scratch.write("game/slot1.json", zoa({{"a", 1, "{}"}}));
  REQUIRE(scratch
              .shell("savetool set game/slot1.json n 1 --section a --in-place && "
                     "savetool convert-backend game/slot1.json 'prefs:game/prefs?prefix=zoa.' && "
                     "savetool convert-backend game/settings.json 'prefs:wine/user.reg?slot=my.1'")
              .exit == 0);
  const std::string wipe = "wipe game --all-local --prefs 'prefs:wine/user.reg?prefix=my.'";
  const auto full = scratch.files();
  const Run listed = scratch.savetool(wipe);
  CHECK(listed.exit == 1);
  CHECK(scratch.files() == full);
  CHECK_CONTAINS(listed.out, "  prefs:game/prefs?slot=zoa.slot1\n");
  CHECK_CONTAINS(listed.err, "game/settings.json: not deleted");
  CHECK_CONTAINS(listed.err, "prefs:game/prefs?slot=save.slot1: not deleted");
  const Run added = scratch.savetool(wipe + " --prefs 'prefs:game/prefs?prefix=save.'");
  CHECK_CONTAINS(added.out, "  prefs:game/prefs?slot=zoa.slot1\n");
  CHECK_CONTAINS(added.out, "  prefs:game/prefs?prefix=save.&slot=slot1\n");
  CHECK(scratch.savetool(wipe + " --yes").exit == 0);
  CHECK(scratch.files() == before);
  CHECK(scratch.savetool("wipe game/settings.json --all-local --yes").exit == 2);
  CHECK(scratch.savetool("wipe game --all-local --match '*' --yes").exit == 0);
  CHECK(scratch.savetool("get game/prefs lives").out == "-3\n");
}

TEST_CASE("moving a key away keeps a backup of the prefs file that never held it") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  const Run run = scratch.shell(
      "savetool convert-backend a.json 'prefs:mine?slot=mine' && cp mine before && "
      "savetool convert-backend a.json 'prefs:ticket?slot=theirs' && "
      "savetool convert-backend ticket mine --overwrite && "
      "savetool convert-backend 'prefs:mine?slot=theirs' out.json --move && "
      "cmp before .savetool/mine~/*.old");
  CHECK_MESSAGE(run.exit == 0, run.err);
}

TEST_CASE("many keys are copied and migrated and wiped together, and a bad one fails alone") {
  for (const std::string name : kFlavours) {
    CAPTURE(name);
    const Scratch scratch("prefs");
    for (int i = 0; i < 20; ++i) {
      scratch.write("in/s" + std::to_string(i) + ".json",
                    R"({"v":1,"n":)" + std::to_string(i) + '}');
    }
    scratch.write("in/s13.json", "{\"v\":1,\"n\":\"\xFF\"}");
    scratch.write("in/s7.json.retired", "gone\n");
    scratch.write("savetool.json", R"({"root":{"version":2,"versionPath":"v","steps":[
        {"from":1,"to":2,"ops":[{"op":"rename","path":"n","to":"m"}]}]}})");
    const std::string store = " 'prefs:" + name + "?prefix=many.' ";
    const Run copied = scratch.savetool("convert-backend in" + store);
    CHECK_CONTAINS(copied.out, "19 copied, 1 failed.");
    CHECK_CONTAINS(copied.err, "slot=s13: PlayerPrefs hold only UTF-8");
    CHECK_CONTAINS(scratch.savetool("migrate --in-place" + store).out, "19 migrated");
    CHECK(scratch.savetool("get " + name + R"( '["many.s19"].m')").out == "19\n");
    CHECK(scratch.savetool("restore" + store).exit == 0);
    CHECK(scratch.shell("savetool convert-backend" + store + "out/ && diff -r -x 's13*' in out")
              .exit == 0);
    CHECK(scratch.savetool("wipe --yes" + store).exit == 0);
    CHECK(scratch.read(name) == fixture("prefs/" + name));
    CHECK_FALSE(scratch.exists(".savetool"));
  }
}

TEST_CASE("a key that is saved after it was listed is not wiped, and the others are") {
  const Scratch scratch;
  const std::string whole = "prefs:" + scratch.path("prefs") + "?prefix=s.";
  const TestStore other{"", whole};
  for (const char* name : {"a", "b", "c"}) {
    must(other(name).put(saved("[1]")));
  }
  std::vector<std::pair<save::Slot, save::Bundle>> listed;
  for (const save::Slot& slot : must(must(save::Store::open(whole)).select()).slots) {
    listed.emplace_back(slot, must(slot.read()));
  }
  must(other("b").put(saved("[2]"), {.overwrite = true}));
  std::string outcomes;
  save::wipe_all(listed, [&](std::size_t index, const save::Result<void>& wiped) {
    outcomes += std::to_string(index) + error_of(wiped).substr(0, 8) + ';';
  });
  CHECK(outcomes == "0no error;1conflict;2no error;");
  CHECK(bytes_of(other("b")) == "[2]");
  CHECK(must(must(save::Store::open(whole)).select()).slots.size() == 1);
}

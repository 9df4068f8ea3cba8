// Faults that users of other save editors and diff tools have reported, each with its right result.
#include "support/steps.hpp"
#include "support/stores.hpp"

namespace {

std::string differences(const std::string& a, const std::string& b,
                        const save::DiffOptions& options = {}) {
  return changes_in(must(save::diff(document(a), document(b), {}, options)));
}

Run on_save(const std::string& text, const std::string& command) {
  const Scratch scratch;
  scratch.write("s", text);
  return scratch.savetool(command);
}

}  // namespace

TEST_CASE("fault 1: an edit does not round a 64-bit seed") {
  CHECK(after_set(R"({"seed":638712072400114269,"gold":5})", {"gold"}, "6") ==
        R"({"seed":638712072400114269,"gold":6})");
}

TEST_CASE("fault 2: bare Infinity stays bare and text stays text") {
  const std::string text = R"({"duration":Infinity,"note":"Infinity Blade","hp":1})";
  CHECK(after_set(text, {"hp"}, "2") == replaced(text, ":1}", ":2}"));
  CHECK_CONTAINS(on_save(text, "get s duration --json").out, R"("value":"Infinity")");
  CHECK(codes_of(document(text)) == "warning non-finite-number;");
}

TEST_CASE("fault 3: Godot's inf and nan are read and kept and pointed at") {
  const std::string text = R"({"best":inf,"avg":nan,"cap":1e99999})";
  CHECK(on_save(text, "get s '*'").out == "inf\nnan\n1e99999\n");
  const std::string said = on_save(text, "validate s").out;
  CHECK_CONTAINS(said, "best: inf is not a valid number");
  CHECK_CONTAINS(said, "avg: nan is not a valid number");
  CHECK(said.find("cap") == std::string::npos);
  CHECK(on_save(text, "diff s s").exit == 0);
}

TEST_CASE("fault 4: integers and floats keep their spelling") {
  CHECK(after_set(R"({"version":2,"speed":3.0,"hp":1})", {"hp"}, "2") ==
        R"({"version":2,"speed":3.0,"hp":2})");
  CHECK(differences(R"({"v":2})", R"({"v":2.0})") == "~v(spelling)");
}

TEST_CASE("fault 5: members keep their order and a late $type is a warning") {
  CHECK(after_set(R"({"$id":"1","$type":"Sword, Game","9":1,"2":0})", {"a"}, "1") ==
        R"({"$id":"1","$type":"Sword, Game","9":1,"2":0,"a":1})");
  CHECK(codes_of(document(R"({"dmg":4,"$type":"Sword, Game"})")) == "warning metadata-order;");
}

TEST_CASE("fault 6: a date passes through every backend in any time zone") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const std::string text = R"({"savedAt":"2024-03-09T23:10:00.5000000+05:45"})";
    stores.scratch.write("date.json", text);
    const std::string slot = "'" + store.location("date") + "'";
    CHECK(stores.scratch
              .shell("TZ=PST8 savetool convert-backend date.json -q " + slot +
                     " && TZ=JST-9 savetool convert-backend -q " + slot + " -")
              .out == text);
  });
}

TEST_CASE("fault 7: damage inside a string is named and hides nothing") {
  const std::string text = R"({"Data":{"World":"{\"y\":1.5z}","Bag":"{\"n\":2}","Line":"{hero}"}})";
  CHECK(codes_of(document(text)) == "error damaged-payload;");
  CHECK_CONTAINS(on_save(text, "validate s").out,
                 "Data.World: the JSON in this text cannot be read at its own offset 8");
  CHECK(after_set(text, {"Data.Bag.n"}, "3") == replaced(text, ":2", ":3"));
  CHECK(differences(text, replaced(text, ":2", ":3")) == "~Data.Bag.n");
}

TEST_CASE("fault 8: a file of zeros is called that and its backup survives") {
  const Scratch scratch;
  scratch.write("slot.json", std::string(4096, '\0'));
  scratch.write("slot.json.bak", R"({"hp":3})");
  const auto files = scratch.files();
  const Run run = scratch.savetool("repair slot.json --in-place --salvage");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err,
                 "every byte is zero, as after a power cut, so it holds nothing to recover. The "
                 ".bak beside it is intact");
  CHECK(scratch.files() == files);
}

TEST_CASE("fault 9: an older tail is removed and a second document is not") {
  CHECK_CONTAINS(on_save(R"({"map":"inn"}geon"})", "validate s").out,
                 "a complete document is followed by 6 stray bytes at offset 13");
  CHECK(on_save(R"({"map":"inn"}geon"})", "repair s -o -").out == R"({"map":"inn"})");
  CHECK(on_save("{\"a\":1}\n{\"a\":2}", "repair s -o -").out == "{\"a\":1}\n{\"a\":2}");
}

TEST_CASE("fault 10: a decimal comma is named and mended where it is certain") {
  CHECK_CONTAINS(
      on_save(R"({"x":1,5,"y":2})", "inspect s").err,
      "1 decimal comma, as a German or French locale writes them; repair makes 1.5 of 1,5");
  CHECK(on_save(R"({"x":1,5,"y":2})", "repair s -o -").out == R"({"x":1.5,"y":2})");
  CHECK(on_save(R"({"pos":[1,5,2,25]})", "repair s -o -").out == R"({"pos":[1,5,2,25]})");
}

TEST_CASE("fault 11: a BOM stays or stays away and a diff mentions it") {
  const std::string bom = "\xEF\xBB\xBF";
  CHECK(after_set(bom + R"({"hp":1})", {"hp"}, "2") == bom + R"({"hp":2})");
  CHECK(after_set(R"({"hp":1})", {"hp"}, "2") == R"({"hp":2})");
  const auto report = must(save::diff(document(bom + R"({"hp":1})"), document(R"({"hp":1})")));
  CHECK_FALSE(report.has_changes());
  CHECK(report.findings.at(0).code == "encodings-differ");
}

TEST_CASE("fault 12: the bytes count and not the XML declaration") {
  const std::string text = R"(<?xml version="1.0" encoding="utf-16"?><s><n>Zoë</n></s>)";
  CHECK(on_save(text, "get s n --raw").out == "Zoë\n");
  CHECK(codes_of(document(text)) == "warning wrong-encoding;");
  CHECK(after_set(text, {"n"}, R"("Søren")") == replaced(text, "Zoë", "Søren"));
}

TEST_CASE("fault 13: Unity's floats and strings in the registry keep their types") {
  const std::string text =
      "Windows Registry Editor Version 5.00\r\n\r\n[HKEY_CURRENT_USER\\Software\\A\\B]\r\n"
      "\"volume_h1979345773\"=hex(4):00,00,00,a0,99,99,e9,3f\r\n\"name_h2087876002\"=hex:41,6e,6e,"
      "00\r\n";
  CHECK(on_save(text, "get s '*' --raw").out == "0.8\nAnn\n");
  CHECK(after_set(after_set(text, {"volume"}, "0.5"), {"volume"}, "0.8") == text);
  CHECK(after_set(after_set(text, {"name"}, "\"Bo\""), {"name"}, "\"Ann\"") == text);
  CHECK_CONTAINS(after_set(fixture("prefs/prefs"), {"newName"}, "\"Ann\""), ">QW5u<");
}

TEST_CASE("fault 14: a TEXT column cuts no save and a save that one cut is recognised") {
  const MariaDbServer server("--sql-mode=''");
  server.sql(
      "CREATE TABLE saves (slot CHAR(4) PRIMARY KEY, data TEXT); INSERT INTO saves VALUES ('a', "
      "'[1]')");
  const std::string text = R"({"blob":")" + std::string(70'000, 'x') + "\"}";
  CHECK(on_save(text, "convert-backend s '" + server.url() + "?slot=a' --overwrite").exit == 1);
  CHECK(server.sql("SELECT data FROM saves") == "[1]");
  CHECK_CONTAINS(on_save(text.substr(0, 65'535), "validate s").out,
                 "probably by a MySQL TEXT column");
  CHECK(on_save(text.substr(0, 65'000), "validate s").out.find("MySQL") == std::string::npos);
}

TEST_CASE("fault 15: Easy Save's keys stay without quotes") {
  const std::string text =
      R"({"maps":{"__type":"D","value":{3:1,12:4}},"cash":{"__type":"System.Int32","value":5}})";
  CHECK(document(text).format() == "es3");
  CHECK(after_set(text, {"cash.value"}, "6") == replaced(text, ":5}", ":6}"));
}

TEST_CASE("fault 16: no tolerance hides one digit of an id") {
  CHECK(differences(R"({"id":9007199254740992})", R"({"id":9007199254740993})",
                    {.tolerances = {{"", 10}}}) == "~id");
}

TEST_CASE("fault 17: one insertion is one change and the patch gives the second list") {
  const std::string a = R"([{"id":"axe","n":1},{"id":"gem","n":2}])";
  const std::string b = R"([{"id":"map","n":1},{"id":"axe","n":1},{"id":"gem","n":3}])";
  CHECK(differences(a, b) == "+[id=map] ~[id=gem].n");
  CHECK(payload_after(a, project(one_step("\"ops\":" +
                                          must(save::json_patch(document(a), document(b)))))) == b);
}

TEST_CASE("fault 18: a widened float is noise and a near one is not") {
  CHECK(differences(R"({"p":6.9})", R"({"p":6.900000095367432})") == "~p(float)");
  CHECK(differences(R"({"p":6.9})", R"({"p":6.900000095367432})", {.ignore_noise = true}).empty());
  CHECK(differences(R"({"p":6.9})", R"({"p":6.900001})", {.ignore_noise = true}) == "~p");
}

TEST_CASE("fault 19: what a schema does not know is reported and kept") {
  const Scratch scratch;
  const std::string text = R"({"v":1,"ills":["Cold","Frostbite"],"pet":{"hp":2}})";
  scratch.write("s", text);
  scratch.write(
      "schema.json",
      R"({"additionalProperties":false,"properties":{"v":{},"ills":{"items":{"enum":["Cold"]}}}})");
  scratch.write(
      "savetool.json",
      R"({"root":{"version":2,"versionPath":"v","steps":[{"from":1,"to":2,"ops":[]}],"schemas":{"2":"schema.json"}}})");
  const Run run = scratch.savetool("migrate s -o -");
  CHECK(run.out == replaced(text, "1", "2"));
  CHECK_CONTAINS(run.err, "ills[1]: \"Frostbite\" is not one of");
  CHECK_CONTAINS(run.err, "pet: it is a member that the schema does not have");
}

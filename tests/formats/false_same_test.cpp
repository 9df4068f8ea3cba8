// Saves that a game would load differently, and that are easily taken for the same.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

save::SaveDiffReport report_between(const std::string& a, const std::string& b,
                                    const save::DiffOptions& options = {}) {
  return must(save::diff(document(a), document(b), {}, options));
}

// Noise is left out, so that only real changes remain.
std::string real_changes(const std::string& a, const std::string& b,
                         save::DiffOptions options = {}) {
  options.ignore_noise = true;
  return changes_in(report_between(a, b, options));
}

std::string changes_read_as(const char* format, const std::string& a, const std::string& b) {
  return changes_in(must(save::diff(must(save::Document::parse(a, {.format = format})),
                                    must(save::Document::parse(b, {.format = format})))));
}

std::string only_summary(const std::string& a, const std::string& b) {
  const save::SaveDiffReport report = report_between(a, b);
  REQUIRE(report.entries.at(0).changes.size() == 1);
  return report.entries[0].changes[0].summary;
}

}  // namespace

TEST_CASE("XML that only starts like a prefs file is read as XML") {
  struct Case {
    std::string text;
    std::string changes;
  };
  for (const Case& each : std::vector<Case>{
           {"<map>7,0,1</map>", "~#text"},
           {"<map><int name='hp' value='5' max='7'/></map>", "~int.@max"},
           {"<map><int name='hp' value='5'>7</int></map>", "~int.#text"},
           {"<map><long name='hp' value='5'><max>7</max></long></map>", "~long.max"},
           {"<map><string name='s' value='7'/></map>", "~string.@value"},
           {"<map><int name='hp' value='5'/><tile>7</tile></map>", "~tile"},
           {"<unity_prefs seed='7'/>", "~@seed"},
           {"<unity_prefs>7</unity_prefs>", "~#text"},
           {"<unity_prefs><pref name='a' type='int' max='7'>1</pref></unity_prefs>", "~pref.@max"},
           {"<plist><dict><key>a</key><string lang='7'/></dict></plist>", "~dict.string.@lang"},
           {"<plist><dict><key>a</key><array>7</array></dict></plist>", "~dict.array"}}) {
    CAPTURE(each.text);
    const std::string other = replaced(each.text, "7", "8");
    CHECK(document(each.text).format() == "xml");
    CHECK(real_changes(each.text, other) == each.changes);
    CHECK_FALSE(changes_read_as("prefs", each.text, other).empty());
  }
  CHECK(document("<plist><song>7</song></plist>").format() == "xml");
}

TEST_CASE("what a prefs file holds outside its keys and values is compared") {
  const std::string plist = fixture("prefs/xml.plist");
  CHECK(only_summary(plist, replaced(plist, "<dict>", "<dict>x")) ==
        R"(content outside the keys and values was "", and is "<dict >x")");
  const std::string prefs = fixture("prefs/prefs");
  CHECK(only_summary(prefs, replaced(prefs, "minor=\"1\"", "minor=\"0\"")) ==
        R"(the file's header was "version 1.1", and is "version 1.0")");
  const std::string wine = fixture("prefs/user.reg");
  CHECK(only_summary(wine, replaced(wine, "win10", "win11")) ==
        R"(registry keys differ outside the PlayerPrefs: software\wine)");
  CHECK_CONTAINS(only_summary(wine, replaced(wine, "Keep", "Tower")),
                 R"(software\lantern\keep, software\lantern\tower)");
  CHECK(only_summary(wine, replaced(wine, "lives_h173201472", "lives")) ==
        "the registry type, or the hash by which the game finds the value, differs for lives");
  CHECK_CONTAINS(only_summary(wine, replaced(wine, "=hex(4)", "=hex(b)")), "differs for speed");
  CHECK(real_changes(wine, replaced(wine, "Keep] 1700000000\n#time=1", "Keep] 1800000000\n#time=2"))
            .empty());
  CHECK(real_changes(wine, fixture("prefs/regedit.reg")).empty());
}

TEST_CASE("ids that could be data are compared") {
  CHECK(real_changes(R"({"$id":"76561198012345677"})", R"({"$id":"76561198012345678"})") == "~$id");
  CHECK(real_changes(R"({"$id":"1"})", R"({"$id":"0"})") == "~$id");
  const std::string pair = R"({"a":{"$id":"1"},"b":{"$id":"2"},"target":1})";
  CHECK(real_changes(pair, R"({"a":{"$id":"2"},"b":{"$id":"1"},"target":1})") == "~a.$id ~b.$id");
  CHECK(real_changes(pair, R"({"b":{"$id":"1"},"a":{"$id":"2"},"target":1})") == "~b.$id ~a.$id");
  CHECK(real_changes(R"({"$id":"48213","me":{"$ref":"48213"}})",
                     R"({"$id":"48214","me":{"$ref":"48214"}})") == "~$id ~me.$ref");
}

TEST_CASE("a serializer's own numbering is set aside and counted") {
  const std::string newtonsoft = R"({"$id":"1","l":[{"$id":"2","name":"axe"}]})";
  const auto inserted = report_between(
      newtonsoft, R"({"$id":"1","l":[{"$id":"2","name":"map"},{"$id":"3","name":"axe"}]})");
  CHECK(changes_in(inserted) == "+l[name=map]");
  CHECK(inserted.renumbered_count == 1);
  const auto odin = report_between(R"({"$id":0,"a":{"$id":1},"b":{"$id":2}})",
                                   R"({"$id":0,"b":{"$id":1},"a":{"$id":2}})");
  CHECK_FALSE(odin.has_changes());
  CHECK(odin.renumbered_count == 2);
  CHECK(report_between(newtonsoft, replaced(newtonsoft, "axe", "bow")).renumbered_count == 0);
}

TEST_CASE("a reference that moves ahead of its id is a change") {
  for (const auto& [horse, mount] : {std::pair(R"("horse":{"$id":"2"})", R"("mount":{"$ref":"2"})"),
                                     {R"("horse":{"$id":"pip"})", R"("mount":{"$ref":"pip"})"},
                                     {R"("horse":{"$id":0})", R"("mount":$iref:0)"}}) {
    const std::string after = std::string("{") + horse + ',' + mount + '}';
    const std::string before = std::string("{") + mount + ',' + horse + '}';
    CHECK(real_changes(after, before) == "~mount");
    CHECK(only_summary(after, before) == "is a reference that now comes before its $id");
    CHECK(only_summary(before, after) == "was a reference that came before its $id");
    CHECK(real_changes(before, before + ' ').empty());
  }
  CHECK(real_changes('[' + in_quotes(R"({"h":{"$id":"x"},"l":[[{"$ref":"x"}]]})") + ']',
                     '[' + in_quotes(R"({"l":[[{"$ref":"x"}]],"h":{"$id":"x"}})") + ']') ==
        "~[0].l[0][0]");
}

TEST_CASE("the order of XML elements is a change") {
  const std::string attack = "<s><queue><Attack/><Flee/></queue></s>";
  const std::string flee = "<s><queue><Flee/><Attack/></queue></s>";
  CHECK(real_changes(attack, flee) == "~queue");
  CHECK(only_summary(attack, flee) == "elements in another order: <Flee> is now before <Attack>");
  CHECK_CONTAINS(must(save::json_patch(document(attack), document(flee))),
                 R"("path":"/queue","value":{"Flee":"","Attack":""})");
  CHECK(real_changes("<s><a/><a/><b/></s>", "<s><b/><a/><a/></s>") == "~");
  CHECK(real_changes("<s><a/><c/></s>", "<s><a/><b/><c/></s>") == "+b");
  CHECK(real_changes("<s x='1' y='2'><a/></s>", "<s y='2' x='1'><a/></s>").empty());
}

TEST_CASE("a history shows the order of XML elements but not that of JSON members") {
  const auto changes_at = [](const char* path, const std::string& a, const std::string& b) {
    save::History history({path});
    must(history.add(document(a)));
    return must(history.add(document(b))).size();
  };
  CHECK(changes_at("q", "<s><q><a/><b/></q></s>", "<s><q><b/><a/></q></s>") == 1);
  CHECK(changes_at("q.o", R"(<s><q>{"o":{"a":1,"b":2}}</q></s>)",
                   R"(<s><q>{"o":{"b":2,"a":1}}</q></s>)") == 0);
}

TEST_CASE("the summary of two saves or two folders counts the ids that were set aside") {
  const Scratch scratch;
  scratch.write("a/s.json", R"({"$id":"1","x":{"$id":"2"},"y":{"$id":"3"}})");
  scratch.write("b/s.json", R"({"$id":"1","y":{"$id":"2"},"x":{"$id":"3"}})");
  for (const std::string sides : {"a/s.json b/s.json", "a b"}) {
    const Run run = scratch.savetool("diff " + sides);
    CHECK(run.exit == 0);
    CHECK_CONTAINS(run.out, "own numbering: 2 changed ids.");
    CHECK_CONTAINS(scratch.savetool("diff --json " + sides).out, R"("renumberedCount":2)");
  }
}

TEST_CASE("the order of XML elements can be left out") {
  const std::string attack = "<s><queue><Attack/><Flee/></queue></s>";
  const std::string flee = "<s><queue><Flee/><Attack/></queue></s>";
  CHECK(real_changes(attack, flee, {.unordered = {"queue.*"}}).empty());
  CHECK(report_between(attack, flee, {.unordered = {"**"}}).ignored_count == 1);
  CHECK(real_changes(attack, flee, {.unordered = {"queue"}}) == "~queue");
  CHECK(real_changes("<s><a/><b/><a/></s>", "<s><a/><a/><b/></s>", {.unordered = {"*"}}).empty());
}

TEST_CASE("only the objects of a bksavegame root may come in any order") {
  const auto in_root = [](const std::string& children) {
    return "<bksavegame>" + children + "</bksavegame>";
  };
  const std::string mixed = in_root("<A name='1'/><B name='1'/><A name='2'/>");
  const std::string grouped = in_root("<A name='1'/><A name='2'/><B name='1'/>");
  CHECK(real_changes(mixed, grouped).empty());
  CHECK(real_changes(in_root("<x/><A name='1'/><x/>"), in_root("<x/><x/><A name='1'/>")).empty());
  CHECK(real_changes("<r>" + mixed + "</r>", "<r>" + grouped + "</r>") == "-bksavegame.#order");
  CHECK(changes_read_as("xml", mixed, grouped) == "-#order");
  CHECK(real_changes(in_root("<x/><A name='1'/><y/>"), in_root("<y/><A name='1'/><x/>")) == "~");
  CHECK(real_changes(in_root("<A name='1'/><x/><A/>"), in_root("<A name='1'/><A/><x/>")) ==
        "-#order");
  CHECK(real_changes(in_root("<A name='1'/><A n='1'/><A n='2'/>"),
                     in_root("<A name='1'/><A n='2'/><A n='1'/>")) == "~A[2]");
  CHECK(real_changes(in_root("<A name='1'><x/><y/></A>"), in_root("<A name='1'><y/><x/></A>")) ==
        "~");
}

TEST_CASE("values that change places beside their keys are a real change") {
  const auto swapped = [](const std::string& text) {
    return real_changes(text,
                        replaced(replaced(replaced(text, "cap", "?"), "axe", "cap"), "?", "axe"));
  };
  const std::string values = R"([{"id":"cap"},{"id":"axe"}])";
  CHECK(swapped(R"({"keys":["head","hand"],"values":)" + values + '}') == "~values[0] ~values[1]");
  CHECK(swapped(R"([["head","hand"],)" + values + ']') == "~[1]");
  CHECK(swapped(R"({"k":{"$type":"L","$values":[1,2]},"v":{"$type":"L","$values":)" + values +
                "}}") == "~v.$values");
  CHECK(swapped("<s><k><n>1</n><n>2</n></k><v><i id='cap'/><i id='axe'/></v></s>") == "~v.i");
  CHECK(swapped(R"({"tags":[1,2,3],"items":)" + values + '}').empty());
  CHECK(swapped(R"([{"items":[{"id":"a"},{"id":"b"}]},{"items":)" + values + "}]").empty());
}

TEST_CASE("two spellings of a number are two texts in XML") {
  CHECK(real_changes("<s><version>1.1</version></s>", "<s><version>1.10</version></s>") ==
        "~version");
  CHECK(real_changes("<s code='1e3'/>", "<s code='1000'/>") == "~@code");
  CHECK(real_changes("<s x='6.9'/>", "<s x='6.900000095367432'/>").empty());
}

TEST_CASE("values that look alike in JSON, and that a game reads differently, are told apart") {
  CHECK(only_summary("<map><string name='url'>a%20b</string></map>",
                     "<map><string name='url'>a b</string></map>") ==
        "only one side is percent-encoded for url");
  const auto plist = [](const std::string& value) {
    return "<plist version='1.0'><dict><key>k</key>" + value + "</dict></plist>";
  };
  CHECK(only_summary(plist("<date>2026-01-01T00:00:00Z</date>"),
                     plist("<dict><key>date</key><string>2026-01-01T00:00:00Z</string></dict>")) ==
        "only one side has a dictionary in k");
  CHECK(real_changes("<s xml:space='preserve'><p><a>\n</a></p></s>",
                     "<s xml:space='preserve'><p><a/></p></s>") == "~p.a");
  CHECK(real_changes("<s xml:space='preserve'><p xml:space='default'><a>\n</a></p></s>",
                     "<s xml:space='preserve'><p xml:space='default'><a/></p></s>")
            .empty());
}

TEST_CASE("the code page that XML declares counts if the text depends on it") {
  const auto xml = [](const std::string& encoding, const std::string& name) {
    return "<?xml version='1.0' encoding='" + encoding + "'?><s><name>" + name + "</name></s>";
  };
  CHECK(only_summary(xml("windows-1251", "\xE0"), xml("windows-1252", "\xE0")) ==
        "the declared encoding was windows-1251, and is windows-1252");
  CHECK(real_changes(xml("windows-1251", "Ann"), xml("UTF-8", "Ann")).empty());
}

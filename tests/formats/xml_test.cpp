// XML saves: the view, edits in place, the diff, and bksavegame's own rules.
#include "support/steps.hpp"

namespace {

std::string colony() {
  return fixture("xml/colony.xml");
}

std::string got_xml(const std::string& text, const std::string& path) {
  std::string out;
  for (const save::FoundValue& value : must(document(text).get({path}))) {
    out += value.json + (value.raw == value.json ? "" : '=' + value.raw) + ';';
  }
  return out;
}

std::string xml_changes(const std::string& a, const std::string& b,
                        const save::DiffOptions& options = {}) {
  return changes_in(must(save::diff(document(a), document(b), {}, options)));
}

// The content of the root element after the ops, or why they failed.
std::string stepped_xml(const std::string& content, const std::string& ops) {
  const auto report = must(save::migrate(
      document("<s v='1'>" + content + "</s>"),
      project(R"({"root":{"version":2,"versionPath":"@v","steps":[{"from":1,"to":2,"ops":[)" + ops +
              "]}]}}")));
  return report.document
             ? replaced(replaced(text_of(*report.document), "<s v='2'>", ""), "</s>", "")
             : "failed: " + report.root->detail;
}

std::string bk(const std::string& objects) {
  return "<bksavegame version=\"1\">" + objects + "</bksavegame>";
}

std::string object_codes(const std::string& children, const std::string& name = "a") {
  return codes_of(
      document(bk("<SaveGameObject name='" + name + "'>" + children + "</SaveGameObject>")));
}

}  // namespace

TEST_CASE("paths reach elements and attributes and give their own spelling") {
  CHECK(document(colony()).format() == "xml");
  CHECK(got_xml(colony(), "player.money") == "500;");
  CHECK(got_xml(colony(), "player.motto") == "Salt &amp; pepper &#233;=Salt & pepper é;");
  CHECK(got_xml(colony(), "player.note") == "<![CDATA[a < b]]>=a < b;");
  CHECK(got_xml(colony(), "player.prefs.volume") == "0.50;");
  CHECK(got_xml(colony(), "things.li[2].@Class") == "Bed;");
  CHECK(got_xml(colony(), "things.li[id=d1]") ==
        R"(<li Class="Door"><id>d1</id><hp>1E+02</hp></li>;)");
  CHECK_CONTAINS(error_of(document(colony()).get({"things.li.hp"})), "is repeated");
}

TEST_CASE("one element or none is a list too") {
  for (const std::string path : {"l.i[0].n", "l.i[*].n", "l.i[n=1].n", "l.i.n", "/l/i/0/n"}) {
    CHECK(got_xml("<s><l><i><n>1</n></i></l></s>", path) == "1;");
  }
  CHECK(got_xml(colony(), "quests.li[*].id").empty());
  CHECK_CONTAINS(error_of(document(colony()).get({"things.il[*].id"})), "not-found");
}

TEST_CASE("set edits XML in place") {
  const auto check = [](const char* path, const char* json, const char* from, const char* to) {
    CHECK(after_set(colony(), {path}, json) == replaced(colony(), from, to));
  };
  check("player.@name", R"("<'\n")", R"(Zoë "Z")", "&lt;&apos;&#xA;");
  check("player.title", R"("Sir")", "<title />", "<title>Sir</title>");
  check("player.note", R"("x & y")", "a < b", "x & y");
  check("player.note", R"("]]>")", "<![CDATA[a < b]]>", "]]&gt;");
  check("player.prefs.muted", "true", "false", "true");
  check("player.pet.@age", "3", R"("true"/>)", R"("true" age="3"/>)");
  check("player.title.rank", "1", "<title />", "<title><rank>1</rank></title>");
  check("things.li[-]", R"({"@Class":"Lamp","id":"l1","lit":""})", "80.0</hp></li>",
        "80.0</hp></li>\r\n    <li Class=\"Lamp\"><id>l1</id><lit /></li>");
  CHECK(must(document(after_set(colony(), {"player.money"}, R"("\n")")).get({"player.money"}))
            .at(0)
            .raw == "\n");
}

TEST_CASE("what XML cannot hold is refused") {
  CHECK_CONTAINS(after_set(colony(), {"player.money"}, "null"), "not null");
  CHECK_CONTAINS(after_set(colony(), {"player.money"}, R"("\u0001")"), "U+0001");
  CHECK_CONTAINS(after_set(colony(), {"player.@id"}, "[1]"), "not a list");
  CHECK_CONTAINS(after_set(colony(), {R"(player["a><b"])"}, "1"), "cannot be a name");
}

TEST_CASE("ops edit XML in place") {
  CHECK(stepped_xml("<i><q>1</q ></i><!--c--><i><q/></i>",
                    R"({"op":"rename","path":"i[*].q","to":"n"})") ==
        "<i><n>1</n ></i><!--c--><i><n/></i>");
  CHECK(
      stepped_xml(
          "<i a='1'/><i/>",
          R"({"op":"rename","path":"i","to":"li"},{"op":"rename","path":"li[0].@a","to":"@b"})") ==
      "<li b='1'/><li/>");
  CHECK(stepped_xml("\n <a/>\n <b x='1' y='2'/>\n <a/>\n",
                    R"({"op":"remove","path":"a"},{"op":"remove","path":"b.@x"})") ==
        "\n <b y='2'/>\n");
  CHECK(stepped_xml("<a k='&#65;'><b/></a><c></c>", R"({"op":"move","from":"a","path":"c.d"})") ==
        "<c><d k='&#65;'><b/></d></c>");
  CHECK(stepped_xml("<a n='2.50'/>", R"({"op":"move","from":"a.@n","path":"a.n"})") ==
        "<a><n>2.50</n></a>");
  CHECK(
      stepped_xml(
          "<i>2</i>",
          R"({"op":"add","path":"i[0]","value":1},{"op":"map","path":"i[*]","values":{"2":"two"}})") ==
      "<i>1</i><i>two</i>");
  CHECK(
      stepped_xml(
          "<l/>",
          R"({"op":"rename","path":"l.i[*].q","to":"n"},{"op":"default","path":"z","value":0})") ==
      "<l/><z>0</z>");
  CHECK_CONTAINS(stepped_xml("<a/>", R"({"op":"rename","path":"a","to":"@a"})"),
                 "move changes the kind");
}

TEST_CASE("how XML is spelled is no difference") {
  CHECK(xml_changes(
            "<s a='1' b=\"&#233;\"><x/><y>&lt;</y><z>\n</z></s>",
            "<?xml version='1.0'?>\r\n<s b='é' a=\"1\">\r\n<!--c--><x></x><y><![CDATA[<]]></y> "
            "<z/></s>")
            .empty());
}

TEST_CASE("the XML diff misses nothing") {
  CHECK(xml_changes("<s><id>9007199254740992</id></s>", "<s><id>9007199254740993</id></s>") ==
        "~id");
  CHECK(xml_changes("<s><c>007</c></s>", "<s><c>7</c></s>") == "~c");
  CHECK(xml_changes("<s><t> </t></s>", "<s><t/></s>") == "~t");
  CHECK(xml_changes("<s/>", "<t/>") == "~");
  CHECK(xml_changes("<s><a/><b/><a/></s>", "<s><a/><a/><b/></s>") == "-#order");
  CHECK(xml_changes("<s>x<b/></s>", "<s><b/>x</s>") == "~#order");
  CHECK(xml_changes("<s><a x='1'/></s>", "<s><a><x>1</x></a></s>") == "-a.@x +a.x");
}

TEST_CASE("repeated elements are keyed or aligned whatever their number") {
  CHECK(xml_changes(colony(), replaced(colony(), "<hp>300", "<hp>250")) == "~things.li[id=w1].hp");
  CHECK(xml_changes("<s><l><i id='a'/></l></s>", "<s><l><i id='b'/><i id='a'/></l></s>") ==
        "+l.i[@id=b]");
  CHECK(xml_changes("<s><i>1</i><i>2</i></s>", "<s><i>2</i></s>") == "-i[0]");
  CHECK(xml_changes("<s><l/></s>", "<s><l><i>1</i></l></s>") == "+l.i");
  CHECK(xml_changes("<s><i k='a'/></s>", "<s><i k='b'/></s>", {.keys = {{"i", {"@k"}}}}) ==
        "-i[@k=a] +i[@k=b]");
  CHECK(xml_changes("<s><i t='1' n='1'/></s>", "<s><i t='2' n='2'/></s>",
                    {.ignore = {"i[*].@t"}}) == "~i.@n");
}

TEST_CASE("XML that is damaged or has a DTD is refused with its place") {
  const auto refusal = [](const std::string& text) {
    return error_of(save::Document::parse(text));
  };
  CHECK_CONTAINS(refusal("<!DOCTYPE s [<!ENTITY e SYSTEM 'secret.txt'>]><s>&e;</s>"), "has a DTD");
  CHECK_CONTAINS(refusal("<s>\n  a &e; b</s>"), "line 2, column 5: '&e;'");
  CHECK_CONTAINS(refusal("<s><a></b></s>"), "not well-formed");
  CHECK_CONTAINS(refusal("<s a='1' a='2'/>"), "appears twice");
  CHECK_CONTAINS(refusal("<s/><s/>"), "they start another document");
  CHECK_CONTAINS(refusal("<s/>tail"), "followed by 4 stray bytes");
  const std::string whole = colony();
  for (std::size_t size = 1; size < whole.size() - 2; ++size) {
    CAPTURE(size);
    CHECK(refusal(whole.substr(0, size)).starts_with("damaged: save: line "));
  }
  std::string deep;
  for (int i = 0; i < 1001; ++i) {
    deep = "<a>" + deep + "</a>";
  }
  CHECK(refusal(deep).starts_with("limit"));
}

TEST_CASE("bksavegame objects are keyed by element and name in any order") {
  const auto report = must(save::diff(document(fixture("bksavegame/before.xml")),
                                      document(fixture("bksavegame/after.xml"))));
  CHECK(changes_in(report) == "~state.@active ~state.@active");
  CHECK(report.entries_by_operation(save::SaveDiffOperation::Removed).at(0)->section ==
        "SaveGameObject/Salt & Pepper <café>");
  CHECK(report.entries_by_operation(save::SaveDiffOperation::Added).at(0)->section ==
        "SaveGameObject/Lantern");
  CHECK_FALSE(must(save::diff(document(bk("<A name='1'/><B name='1'/><A name='2'/>")),
                              document(bk("<A name='2'/><A name='1'/><B name='1'/>"))))
                  .has_changes());
  CHECK(xml_changes(bk("<A name='1'/><A name='2'/><x>1</x>"), bk("<x>2</x>")) == "~x");
  CHECK(after_set(bk("<B name='1'/> <A name='1' n='1' />"), {"@n", "A/1"}, "2") ==
        bk("<B name='1'/> <A name='1' n='2' />"));
}

TEST_CASE("validate reports each way that a bksavegame load fails") {
  CHECK(object_codes("<state active='TRUE' /><transform/>").empty());
  CHECK(codes_of(document(fixture("bksavegame/invented-children.xml"))).empty());
  CHECK(codes_of(document(fixture("bksavegame/interrupted.xml"))) == "error load-failure;");
  CHECK(object_codes("<transform/><state active='true' />") == "error load-failure;");
  CHECK(object_codes("<state active='true' /><colour/>") == "error load-failure;");
  CHECK(object_codes("<state active='1' />") == "error load-failure;");
  CHECK(object_codes("<state />") == "error load-failure;");
  CHECK(object_codes("<state active='true' />", "a &quot;b") == "error load-failure;");
  CHECK(object_codes("<state active='true'></state><transform/>") == "error dropped-data;");
  CHECK(codes_of(document(bk("<A name='1'/><A name='1'/>"))) == "error duplicate-section;");
  CHECK(xml_changes(bk("<SaveGameObject name='a'><state/><transform/></SaveGameObject>"),
                    bk("<SaveGameObject name='a'><transform/><state/></SaveGameObject>")) ==
        "+#order");
}

TEST_CASE("a wildcard never passes over an element because it repeats") {
  const std::string list = "<li><t><x>1</x></t></li><li><t><x>1</x></t><t><x>2</x></t></li>";
  CHECK_CONTAINS(stepped_xml(list, R"({"op":"rename","path":"li[*].t.x","to":"y"})"),
                 "li[1].t is repeated");
  CHECK_CONTAINS(stepped_xml(list, R"({"op":"default","path":"li[*].t.y","value":1})"),
                 "is repeated");
  CHECK(stepped_xml(list, R"({"op":"remove","path":"**.x"})") ==
        "<li><t></t></li><li><t></t><t></t></li>");
}

TEST_CASE("one op fits elements with and without attributes") {
  const std::string list = "<li>a</li><li x='1'>a</li>";
  for (const std::string path : {"li[*]", "li[*].#text"}) {
    CHECK(stepped_xml(list, R"({"op":"map","values":{"a":"z"},"path":")" + path + "\"}") ==
          "<li>z</li><li x='1'>z</li>");
    CHECK(stepped_xml(list, R"({"op":"replace","value":6,"path":")" + path + "\"}") ==
          "<li>6</li><li x='1'>6</li>");
  }
  CHECK(stepped_xml(list, R"({"op":"remove","path":"li[*].#text"})") == "<li></li><li x='1'></li>");
  CHECK(stepped_xml(list, R"({"op":"default","path":"li[*].@x","value":2})") ==
        "<li x=\"2\">a</li><li x='1'>a</li>");
  CHECK(stepped_xml("<g>5</g>", R"({"op":"test","path":"g","value":"5"})") == "<g>5</g>");
  CHECK(stepped_xml("<l/><l><i/></l>", R"({"op":"add","path":"l[*].i[-]","value":1})") ==
        "<l><i>1</i></l><l><i/><i>1</i></l>");
}

TEST_CASE("white space that is text is a difference and layout is not") {
  CHECK(xml_changes("<s><n a='1'> </n></s>", "<s><n a='1'/></s>") == "-n.#text");
  CHECK(xml_changes("<s xml:space='preserve'>\n</s>", "<s xml:space='preserve'>\n\n</s>") ==
        "~#text");
  CHECK_FALSE(xml_changes("<s><b/> <i/>x</s>", "<s><b/><i/>x</s>").empty());
  CHECK(xml_changes("<s><n><![CDATA[\n]]></n></s>", "<s><n/></s>") == "~n");
  CHECK(xml_changes("<s><l>\r </l></s>", "<s><l/></s>").empty());
}

TEST_CASE("nothing is written that the game would misread") {
  CHECK_CONTAINS(
      after_set("<?xml version='1.0' encoding='windows-1252'?><s><n/></s>", {"n"}, "\"é\""),
      "only ASCII");
  const std::string text = fixture("bksavegame/before.xml");
  CHECK_CONTAINS(after_set(text, {"state.@active", "SaveGameObject/Drawbridge"}, "1"),
                 "must be true or false");
  CHECK(codes_of(document(text), project(R"({"root":{"version":2,"steps":[{"from":1,"to":2,"ops":[
      {"op":"map","path":"SaveGameObject[*].state.@active","values":{"true":1}}]}]}})")) ==
        "error step-failed;");
  const std::string object = bk("<SaveGameObject name='a'><state/><transform/></SaveGameObject>");
  CHECK(xml_changes(object, replaced(object, "<state/>", "<state></state>")) == "+#order");
}

TEST_CASE(
    "an element that Lua moves keeps its own bytes, also beside an equal one or when edited") {
  const std::string a = "<a><!-- of A --><x>1</x></a>";
  const std::string xml =
      "<r v='1'>" + a + "<b><!-- of B --><x><![CDATA[1]]></x></b><w><k>0</k></w></r>";
  const std::string start = "<r v='2'>" + a + "<w><k>0</k><moved><!-- of B --><x><![CDATA[";
  CHECK(after_root_lua(xml, "@v", "p.w.moved = p.b; p.b = nil") ==
        start + "1]]></x></moved></w></r>");
  CHECK(after_root_lua(xml, "@v", "p.w.moved = p.b; p.b = nil; p.w.moved.x = 2") ==
        start + "2]]></x></moved></w></r>");
}

TEST_CASE("an element that Lua puts into a new table keeps its bytes") {
  const std::string inside = " k='1'>a<!-- note --><x>&#233;</x>b</";
  CHECK(after_root_lua("<r v='1'><a" + inside + "a></r>", "@v",
                       "p.c = {['@n'] = 1, inner = p.a}; p.a = nil") ==
        "<r v='2'><c n=\"1\"><inner" + inside + "inner></c></r>");
}

TEST_CASE("many names and names that alternate are grouped, and can be edited") {
  std::string many;
  for (int i = 0; i < 40; ++i) {
    many += "<n" + std::to_string(i) + "><x>" + std::to_string(i) + "</x></n" + std::to_string(i) +
            "> ";
  }
  const std::string xml = "<s>" + many + "<n39 k='z'/><n0/></s>";
  CHECK(got_xml(xml, "n39[*]") == "<n39><x>39</x></n39>;<n39 k='z'/>;");
  CHECK(got_xml(xml, "n0[0].x") + got_xml(xml, "n30.x") == "0;30;");
  CHECK(after_set(xml, {"new"}, "1") == replaced(xml, "<n0/>", "<n0/><new>1</new>"));
  CHECK(after_set("<s>a<b/>c</s>", {"#text[1]"}, "\"d\"") == "<s>a<b/>d</s>");
  CHECK_CONTAINS(after_set("<s>a<b/>c</s>", {"#text[1].@k"}, "1"), "only an element");
}

// The ops of a step, each on the exact text of a payload.
#include "support/saves.hpp"

namespace {

// The payload after the ops, or why they failed.
std::string stepped(const std::string& payload, const std::string& ops) {
  const auto steps = save::Project::parse(
      R"({"packages":{"p":{"version":2,"steps":[{"from":1,"to":2,"ops":[)" + ops + "]}]}}}");
  if (!steps) {
    return error_of(steps);
  }
  const auto report = must(save::migrate(document(zoa({{"p", 1, payload}})), *steps));
  if (!report.document) {
    return "failed: " + report.sections.at(0).detail;
  }
  return std::string(report.document->payload(report.document->sections()[0]).view());
}

}  // namespace

TEST_CASE("rename keeps the place and the digits of a member") {
  const std::string op = R"({"op":"rename","path":"items[*].qty","to":"count"})";
  CHECK(stepped(R"({"items":[{"qty":2.50, "id":18446744073709551615},{"id":1}]})", op) ==
        R"({"items":[{"count":2.50, "id":18446744073709551615},{"id":1}]})");
  CHECK_CONTAINS(stepped(R"({"items":[{"qty":1,"count":9}]})", op),
                 "would overwrite items[0].count = 9");
}

TEST_CASE("a value from the project file keeps its digits") {
  CHECK(stepped("{}", R"({"op":"add","path":"v","value":[ 18446744073709551616, 2.50, "a b" ]})") ==
        R"({"v":[18446744073709551616,2.50,"a b"]})");
}

TEST_CASE("add inserts before an item and replaces a member") {
  CHECK(stepped("[1, 3]", R"({"op":"add","path":"/1","value":2})") == "[1, 2, 3]");
  CHECK(stepped("[1]", R"({"op":"add","path":"/-","value":2})") == "[1,2]");
  CHECK(stepped(R"({"a":1,"b":1})", R"({"op":"add","path":"a","value":2})") == R"({"a":2,"b":1})");
}

TEST_CASE("default fills only what is missing") {
  CHECK(stepped(R"([{"n":null},{}])", R"({"op":"default","path":"[*].n","value":1.0})") ==
        R"([{"n":null},{"n":1.0}])");
}

TEST_CASE("remove takes one comma along") {
  const std::string object = R"({ "a":1, "b":2, "c":3 })";
  CHECK(stepped(object, R"({"op":"remove","path":"a"})") == R"({ "b":2, "c":3 })");
  CHECK(stepped(object, R"({"op":"remove","path":"b"})") == R"({ "a":1, "c":3 })");
  CHECK(stepped(object, R"({"op":"remove","path":"c"})") == R"({ "a":1, "b":2 })");
  CHECK(stepped(object, R"({"op":"remove","path":"*"})") == "{}");
  CHECK(stepped(R"({"t":{"t":1},"u":[{"t":2,"k":3}],"s":"{\"t\":4}"})",
                R"({"op":"remove","path":"**.t"})") == R"({"u":[{"k":3}],"s":"{}"})");
}

TEST_CASE("wrap makes a list and an empty one for an empty value") {
  CHECK(stepped(R"(["x","",null,0.0])", R"({"op":"wrap","path":"[*]","emptyIf":["",null]})") ==
        R"([["x"],[],[],[0.0]])");
}

TEST_CASE("map replaces the values it knows and keeps the rest") {
  CHECK(stepped(R"([0,"Cold","Frostbite"])",
                R"({"op":"map","path":"[*]","values":{"0":"none","Cold":1}})") ==
        R"(["none",1,"Frostbite"])");
}

TEST_CASE("move and copy stay within each item of a wildcard") {
  CHECK(stepped(R"([{"x":1.0,"p":{}},{"p":{}},{"x":2,"p":{}}])",
                R"({"op":"move","from":"[*].x","path":"[*].p.x"})") ==
        R"([{"p":{"x":1.0}},{"p":{}},{"p":{"x":2}}])");
  CHECK(stepped(R"({"o":7,"l":[{},{}]})", R"({"op":"copy","from":"o","path":"l[*].o"})") ==
        R"({"o":7,"l":[{"o":7},{"o":7}]})");
  CHECK(stepped("[1,2,3]", R"({"op":"move","from":"/0","path":"/2"})") == "[2,3,1]");
}

TEST_CASE("a move with nowhere to go fails even when optional") {
  CHECK_CONTAINS(
      stepped(R"([{"q":1,"p":[]},{"q":2}])", R"({"op":"move","from":"[*].q","path":"[*].p[0]"})"),
      "[1] has no member \"p\"");
  CHECK_CONTAINS(stepped(R"({"a":1})", R"({"op":"move","from":"a","path":"b[0]","optional":true})"),
                 "failed");
  CHECK_CONTAINS(stepped(R"({"a":1,"l":[]})", R"({"op":"move","from":"a","path":"l[*].a"})"),
                 "would be lost");
}

TEST_CASE("test compares exactly") {
  CHECK(stepped(R"({"b":1,"a":2.0})", R"({"op":"test","path":"","value":{"a":2,"b":1}})") ==
        R"({"b":1,"a":2.0})");
  CHECK_CONTAINS(
      stepped("[9007199254740993]", R"({"op":"test","path":"/0","value":9007199254740992})"),
      "the value is 9007199254740993, not 9007199254740992");
}

TEST_CASE("a typo never stamps a new version") {
  const std::string typo = R"({"op":"rename","path":"bags[*].items[*].qyt","to":"n"})";
  CHECK(stepped(R"({"bags":[{"items":[]},{"items":[{"qty":1}]}]})", typo) ==
        "failed: the step from version 1 to 2 failed: op 1 (rename bags[*].items[*].qyt): nothing "
        R"(at bags[*].items[*].qyt: bags[1].items[0] has no member "qyt" (did you mean "qty"?))");
  CHECK_CONTAINS(stepped("{}", typo), "failed");
  CHECK_CONTAINS(stepped("{}", R"({"op":"default","path":"a.b","value":1})"), "failed");
  CHECK(stepped(R"({"bags":[{"items":[]}]})", typo) == R"({"bags":[{"items":[]}]})");
  CHECK(stepped("{}", R"({"op":"remove","path":"a","optional":true})") == "{}");
  CHECK(stepped("{ }", "") == "{ }");
}

TEST_CASE("an op that no save could satisfy is an error in the project file") {
  for (const std::string op :
       {R"({"op":"remove","path":""})", R"({"op":"remove","path":"**"})",
        R"({"op":"rename","path":"a[0]","to":"b"})", R"({"op":"move","from":"/a","path":"/a/b"})",
        R"({"op":"copy","from":"a[*].x","path":"b[*].x"})",
        R"({"op":"default","path":"**.x","value":1})", R"({"op":"add","path":"a"})",
        R"({"op":"wrap","path":"a[","emptyIf":[]})"}) {
    CAPTURE(op);
    CHECK(stepped("{}", op).starts_with("project: savetool.json: line 1, column "));
  }
}

TEST_CASE("map and selectors find a number however it is spelled") {
  const std::string op = R"({"op":"map","path":"[*]","values":{"1":2,"2":"b","2.5":0,"07":9}})";
  CHECK(stepped(R"([1,1.0,1e0,2.0,2.50,7,"1.0"])", op) == R"([2,2.0,2.0,"b",0,7,"1.0"])");
  const std::string both = R"({"op":"map","path":"[*]","values":{"1":"a","1.0":"b"}})";
  CHECK(stepped("[1,1.0]", both) == R"(["a","b"])");
  CHECK_CONTAINS(stepped("[1.00]", both), R"(1.00 matches both "1" and "1.0")");
  CHECK(stepped(R"([{"k":1.0,"a":5}])",
                R"({"op":"rename","path":"[k=1].a","to":"b","optional":true})") ==
        R"([{"k":1.0,"b":5}])");
}

TEST_CASE("a list wildcard takes an object with integer names for a list with gaps") {
  const std::string op = R"({"op":"rename","path":"bag[*].qty","to":"count")";
  for (const std::string end : {"}", R"(,"optional":true})"}) {
    CHECK(stepped(R"({"bag":{"1":{"qty":3},"5":{"qty":8}}})", op + end) ==
          R"({"bag":{"1":{"count":3},"5":{"count":8}}})");
    CHECK(stepped(R"({"bag":{}})", op + end) == R"({"bag":{}})");
  }
}

TEST_CASE("an op never skips an object that holds what it is meant to change") {
  const std::string rename = R"({"op":"rename","path":"bag[*].qty","to":"n","optional":true})";
  const std::string by_name = R"({"bag":{"axe":{"qty":3}}})";
  const std::string refusal = "bag is an object, not a list";
  CHECK_CONTAINS(stepped(by_name, rename), refusal);
  CHECK_CONTAINS(stepped(R"({"bag":{"qty":3}})", rename), refusal);
  CHECK_CONTAINS(
      stepped(by_name, R"({"op":"default","path":"bag[*].w","value":0,"optional":true})"), refusal);
  CHECK_CONTAINS(
      stepped(by_name, R"({"op":"move","from":"bag[*].qty","path":"bag[*].n","optional":true})"),
      refusal);
  CHECK_CONTAINS(stepped(R"([{"bag":[{"qty":1}]},)" + by_name + "]",
                         R"({"op":"rename","path":"[*].bag[*].qty","to":"n"})"),
                 "[1]." + refusal);
  CHECK(stepped(R"({"bag":{"size":3}})", rename) == R"({"bag":{"size":3}})");
  CHECK(stepped(by_name, rename + R"(,{"op":"rename","path":"bag.axe.qty","to":"n"})") ==
        R"({"bag":{"axe":{"n":3}}})");
  CHECK(stepped(R"({"l":[{"x":1}],"o":{"7":{"x":2}}})", R"({"op":"remove","path":"*[*].x"})") ==
        R"({"l":[{}],"o":{"7":{"x":2}}})");
}

TEST_CASE("an op warns where it skips a value of another shape that may hold its work") {
  const auto warning = [](const std::string& payload, const std::string& ops) {
    const auto steps = must(save::Project::parse(
        R"({"packages":{"p":{"version":2,"steps":[{"from":1,"to":2,"ops":[)" + ops + "]}]}}}"));
    const auto report = must(save::migrate(document(zoa({{"p", 1, payload}})), steps));
    std::string all;
    for (const save::Finding& finding : report.findings) {
      all += finding.code + ": " + finding.message;
    }
    return all;
  };
  const auto rename = [](const std::string& path) {
    return R"({"op":"rename","to":"n","optional":true,"path":")" + path + "\"}";
  };
  CHECK_CONTAINS(
      warning(R"([{"l":[{"q":1}]},{"l":{"$type":"L","$values":[{"q":2}]}}])", rename("[*].l[*].q")),
      "old form: [1].l is an object, not a list");
  CHECK_CONTAINS(warning(R"({"l":{"1":{"id":"a","q":2}}})", rename("l[id=a].q")), "step-skipped");
  const std::string list = R"({"l":[{"q":2}]})";
  CHECK_CONTAINS(warning(list, rename("l.q")), "l is a list, not an object");
  const std::string cut = R"({"l":["{\"q\":1}","{\"q\":2"]})";
  CHECK_CONTAINS(warning(cut, rename("l[*].q")), "l[1] is text that cannot be parsed as JSON");
  CHECK_CONTAINS(warning(cut, R"({"op":"default","path":"l[*].w","value":0})"), "step-skipped");
  CHECK(warning(list, rename("l.q") + ',' + rename("l[*].q")).empty());
  CHECK(warning(list, rename("l.other")).empty());
  CHECK(warning(list, rename("**.q")).empty());
  CHECK(warning(R"({"l":[{"q":1},null,"",{"r":1}]})", rename("l[*].q")).empty());
}

TEST_CASE("the version is written last, also where the last op touches it") {
  const auto after = [](const std::string& text, const std::string& op) {
    return save_after(
        text,
        project(
            R"({"root":{"version":2,"versionPath":"h.v","steps":[{"from":1,"to":2,"drops":["h"],"ops":[)" +
            op + "]}]}}"));
  };
  const std::string text = R"({"h":{"v":1},"n":5})";
  CHECK(after(text, R"({"op":"rename","path":"n","to":"m"})") == R"({"h":{"v":2},"m":5})");
  CHECK(after(text, R"({"op":"rename","path":"h.v","to":"old"})") ==
        R"({"h":{"old":1,"v":2},"n":5})");
  CHECK(after(text, R"({"op":"replace","path":"h","value":{"v":9,"x":0}})") ==
        R"({"h":{"v":2,"x":0},"n":5})");
  CHECK(after(text, R"({"op":"add","path":"h.x","value":0})") == R"({"h":{"v":2,"x":0},"n":5})");
  CHECK(after(text, R"({"op":"replace","path":"h.v","value":"7"})") == R"({"h":{"v":"2"},"n":5})");
}

TEST_CASE("move and copy make the objects that their path goes through") {
  CHECK(stepped(R"({"hp":5})", R"({"op":"move","from":"hp","path":"a.vitals.hp"})") ==
        R"({"a":{"vitals":{"hp":5}}})");
  CHECK(stepped(R"({"hp":5})", R"({"op":"move","from":"hp","path":"hp.current"})") ==
        R"({"hp":{"current":5}})");
  CHECK(stepped(R"([{"x":1},{},{"x":2,"pos":{"y":3}}])",
                R"({"op":"copy","from":"[*].x","path":"[*].pos.x"})") ==
        R"([{"x":1,"pos":{"x":1}},{},{"x":2,"pos":{"y":3,"x":2}}])");
  CHECK_CONTAINS(stepped(R"({"hp":5,"a":7})", R"({"op":"move","from":"hp","path":"a.hp"})"),
                 "a is a number, not an object");
  CHECK_CONTAINS(stepped(R"({"hp":5})", R"({"op":"move","from":"/hp","path":"/a/hp"})"), "failed");
}

TEST_CASE("convert changes a type only where the value stays the same") {
  const auto convert = [](const std::string& values, const std::string& type) {
    return stepped(values, R"({"op":"convert","path":"[*]","to":")" + type + "\"}");
  };
  CHECK(convert(R"(["18446744073709551615",5.0,-1.2e3,true,null,7])", "integer") ==
        "[18446744073709551615,5,-1200,1,null,7]");
  CHECK(convert(R"([5,"2.50",1e3])", "float") == "[5.0,2.50,1e3]");
  CHECK(convert(R"([2.50,false,"a"])", "string") == R"(["2.50","false","a"])");
  CHECK(convert(R"([0,1.0,"true"])", "boolean") == "[false,true,true]");
  for (const auto& [value, type] : {std::pair{"5.5", "integer"},
                                    {R"("007")", "integer"},
                                    {R"("")", "integer"},
                                    {"9007199254740993", "float"},
                                    {"2", "boolean"},
                                    {"{}", "string"}}) {
    CHECK_CONTAINS(convert(std::string("[") + value + ']', type), "without changing it");
  }
  CHECK_CONTAINS(convert("[1]", "int"), R"(convert goes "to")");
}

TEST_CASE("a strict map and a remove of something empty refuse anything else") {
  const std::string map = R"({"op":"map","path":"[*]","values":{"0":"common"},"strict":true})";
  CHECK(stepped("[0]", map) == R"(["common"])");
  CHECK_CONTAINS(stepped("[0,2]", map), "it found 2, which is not among");
  const std::string remove = R"({"op":"remove","path":"a","ifEmpty":true})";
  CHECK(stepped(R"({"a":{},"b":1})", remove) == R"({"b":1})");
  CHECK_CONTAINS(stepped(R"({"a":{"mod":0}})", remove), R"(not empty, but holds {"mod":0})");
}

TEST_CASE("convert changes a stored type or says that the format keeps it") {
  const save::Project to_float = project(R"({"root":{"version":2,"versionPath":"v","steps":[
      {"from":1,"to":2,"ops":[{"op":"convert","path":"n","to":"float"}]}]}})");
  const auto read = [](const std::string& bytes, const char* format) {
    return must(save::Document::parse(bytes, {.format = format}));
  };
  const auto packed = must(save::migrate(read("\x82\xa1v\x01\xa1n\x02", "msgpack"), to_float));
  CHECK(text_of(packed.document.value()) ==
        std::string("\x82\xa1v\x02\xa1n\xcb\x40") + std::string(7, '\0'));
  const auto prefs = must(save::migrate(
      read(R"(<unity_prefs version_major="1" version_minor="1"><pref name="v" type="int">1</pref>)"
           R"(<pref name="n" type="int">2</pref></unity_prefs>)",
           "prefs"),
      to_float));
  CHECK(!prefs.document);
}

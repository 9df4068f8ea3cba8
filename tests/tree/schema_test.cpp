// JSON Schemas before and after each step.
#include "support/steps.hpp"

namespace {

save::Result<save::Project> with_schemas(
    const std::string& first, const std::string& second, const std::string& ops = "",
    const std::string& holder = R"({"packages":{"p":{BODY}}})") {
  const Scratch scratch;
  scratch.write("1.json", first);
  scratch.write("2.json", second);
  return save::Project::parse(
      replaced(holder, "BODY",
               R"("version":2,"steps":[{"from":1,"to":2,"ops":[)" + ops + R"(]}],"schemas":{)" +
                   (first.empty() ? "" : R"("1":"1.json",)") + R"("2":"2.json"})"),
      scratch.path("savetool.json"));
}

// "severity path;" for each violation.
std::string violations_of(const std::string& text, const save::Result<save::Project>& steps) {
  std::string all;
  for (const save::Finding& finding : must(save::validate(document(text), must(steps))).findings) {
    if (finding.code == "schema-violation" && !finding.saved_version) {
      all += std::string(to_string(finding.severity)) + ' ' + finding.path + ';';
    }
  }
  return all;
}

std::string held_to(const std::string& schema, const std::string& payload) {
  return violations_of(zoa({{"p", 2, payload}}), with_schemas("", schema));
}

std::string count_schema(const std::string& name) {
  return R"({"required":[")" + name + R"("],"additionalProperties":false,"properties":{")" + name +
         R"(":{"type":"integer","minimum":0}}})";
}

}  // namespace

TEST_CASE("a violation that a step adds fails it and one that the save came with is a warning") {
  const std::string rename = R"({"op":"rename","path":"qty","to":"count"})";
  const auto check = [](const std::string& payload, const std::string& ops) {
    return violations_of(zoa({{"p", 1, payload}}),
                         with_schemas(count_schema("qty"), count_schema("count"), ops));
  };
  CHECK(check(R"({"qty":1})", rename).empty());
  CHECK(check(R"({"qty":-1,"mod":5})", rename) == "warning qty;warning mod;");
  CHECK(check(R"({"qty":1})", "") == "error qty;error ;");
  CHECK(check(R"({"qty":1,"mod":5})", rename + R"(,{"op":"add","path":"typo","value":5})") ==
        "error typo;warning mod;");
  CHECK_CONTAINS(
      payload_after(R"({"qty":1})",
                    must(with_schemas("", count_schema("count"),
                                      rename + R"(,{"op":"replace","path":"count","value":"1"})"))),
      R"(does not match the schema of version 2: at count, "1" has the wrong type: it is text, but the schema wants "integer")");
}

TEST_CASE("values and members that a schema does not know are reported and kept") {
  const std::string text = R"({"v":1,"ills":["Cold","Frostbite"],"pet":{"hp":2}})";
  const std::string schema =
      R"({"additionalProperties":false,"properties":{"v":{},"ills":{"items":{"enum":["Cold"]}}}})";
  for (const std::string& first : {schema, std::string()}) {
    const auto steps = with_schemas(first, schema, "", R"({"root":{"versionPath":"v",BODY}})");
    CHECK(violations_of(text, steps) == "warning ills[1];warning pet;");
    CHECK(save_after(text, must(steps)) == replaced(text, "1", "2"));
  }
}

TEST_CASE("a violation that the save came with hides none that a step adds") {
  for (const std::string rule :
       {R"({"propertyNames":{"pattern":"^[a-z]+$"}})", R"({"propertyNames":false})",
        R"({"properties":{"BAD":false}})", R"({"patternProperties":{"^B":false}})",
        R"({"properties":{"BAD":{"$ref":"#/definitions/none"}}})"}) {
    INFO(rule);
    const std::string schema =
        R"({"definitions":{"none":false},"properties":{"a":{"type":"string"},"b":)" + rule + "}}";
    const auto steps = with_schemas(schema, schema, R"({"op":"add","path":"b.BAD","value":2})");
    CHECK(violations_of(zoa({{"p", 1, R"({"a":1,"b":{}})"}}), steps) == "error b.BAD;warning a;");
  }
  CHECK(held_to(R"({"propertyNames":{"maxLength":1}})", R"({"aa":1,"b":2,"cc":3})") ==
        "warning aa;warning cc;");
  CHECK(held_to(R"({"items":[{}],"additionalItems":false})", "[1,2,3]") ==
        "warning [1];warning [2];");
  CHECK(held_to(R"({"items":false})", "[1]") == "warning [0];");
  CHECK(held_to("false", "[1]") == "warning ;");
}

TEST_CASE("a schema sees ids exactly and takes what games write") {
  CHECK(held_to(R"({"uniqueItems":true,"items":{"type":"integer","minimum":0}})",
                "[18446744073709551615,18446744073709551614]")
            .empty());
  CHECK(held_to(R"({"items":{"const":9007199254740993}})", "[9007199254740993,9007199254740992]") ==
        "warning [1];");
  CHECK(held_to(R"({"items":{"type":"number"}})", "[NaN,1e999,null]") == "warning [2];");
  CHECK(held_to(R"({"properties":{"a":false}})", R"({"a":1})") == "warning a;");
  CHECK(held_to(R"({"type":"array","items":{"$ref":"#"}})", "[[[]],[[1]]]") ==
        "warning [1][0][0];");
}

TEST_CASE("long text does not overflow the stack whatever the pattern") {
  const std::string text(20'000, 'a');
  for (const std::string pattern :
       {"^(a|b)*$", "^(a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z|0|1|2|3|4|5|6|7|8|9)*$",
        "^((((((((((((a))))))))))))*$", "^((x?){40}a)*$"}) {
    INFO(pattern);
    CHECK(held_to(R"({"items":{"patternProperties":{")" + pattern +
                      R"(":{"type":"string"}},"additionalProperties":false}})",
                  "[{\"" + text + R"(":""},{"!":""}])")
              .starts_with("warning [1]"));
  }
  CHECK(held_to(R"({"items":{"pattern":"^(a|b)*$"}})", "[\"" + text + R"(","c"])") ==
        "warning [1];");
}

TEST_CASE("a pattern that would backtrack for hours is answered and a format is a remark") {
  CHECK(
      held_to(R"({"items":{"pattern":"^(\\w+\\s?)*$"}})",
              R"(["Ann Lee","The quick brown fox jumps over the lazy dog and runs far away!"])") ==
      "warning [1];");
  CHECK(held_to(R"({"items":{"pattern":"^(?!b)(.)\\1$"}})", R"(["aa","ab","bb"])") ==
        "warning [1];warning [2];");
  CHECK(held_to(R"({"items":{"pattern":"(?=.*[0-9])b+?"}})", R"(["abb1","abb"])") ==
        "warning [1];");
  CHECK(held_to(R"({"items":{"format":"date","maxLength":4}})", R"([null,{},"soon","later"])") ==
        "warning [3];");
  CHECK(held_to(R"({"properties":{"format":{"type":"null"}}})", R"({"format":1})") ==
        "warning format;");
}

TEST_CASE("schemas apply to XML and to the sections of a save with one version") {
  const auto steps = with_schemas(
      "", R"({"properties":{"li":{"type":"array","items":{"type":"string","maxLength":2}}}})", "",
      R"({"root":{"versionPath":"@v",BODY}})");
  CHECK(violations_of("<s v='2'><li>12</li></s>", steps).empty());
  CHECK(violations_of("<s v='2'><li>abc</li></s>", steps) == "warning li[0];");
  const auto owners =
      with_schemas("", R"({"required":["gone"]})", "", R"({"packages":{"T":{BODY}}})");
  CHECK(
      violations_of(
          R"({"schemaVersion":2,"contextSection":{"records":[{"stableEntityId":"a","contextType":"T"}]}})",
          owners) == "warning ;");
}

TEST_CASE("a schema that could not be checked as written is an error in the project") {
  const auto error = [](const std::string& schema) { return error_of(with_schemas("", schema)); };
  CHECK_CONTAINS(error(R"({"pattern":"\\p{Nonsense}"})"), "pattern cannot be read");
  CHECK_CONTAINS(error(R"x({"pattern":"a)(b"})x"), "pattern cannot be read");
  CHECK_CONTAINS(error(R"({"multipleOf":0})"), "a number above 0");
  CHECK_CONTAINS(error(R"({"maxItems":-1})"), "not negative");
  CHECK_CONTAINS(error(R"({"items":{"required":true}})"),
                 "line 1, column 11: this is not a valid JSON Schema");
  CHECK_CONTAINS(error(R"({"allOf":[{"$ref":"#"}]})"), "refers to itself without end");
  CHECK_CONTAINS(error(R"({"items":{"$ref":"other.json"}})"),
                 "2.json: line 1, column 11: a $ref must point into its own file");
  CHECK_CONTAINS(error(R"({"$ref":"#/definitions/gone"})"), "nothing at");
  CHECK_CONTAINS(error(R"({"items":{"prefixItems":[]}})"), "later than draft 7");
  CHECK_CONTAINS(error(R"({"pattern":"("})"), "pattern cannot be read");
  CHECK_CONTAINS(error(R"({"type":"text"})"), "not a valid JSON Schema (draft 7)");
  CHECK(error(R"({"properties":{"prefixItems":{},"pattern":{},"$ref":{}}})") == "no error");
}

TEST_CASE("each keyword of draft 7 accepts one value and refuses another") {
  struct Row {
    std::string keywords;
    std::string good;
    std::string bad;
  };
  const std::vector<Row> rows{
      {R"("type":["null","boolean"])", "false", "0"},
      {R"("type":"integer")", "-7", "1.0"},
      {R"("const":{"a":1,"b":[2]})", R"({"b":[2.0],"a":1})", R"({"a":1})"},
      {R"("minimum":9007199254740993)", "9007199254740993", "9007199254740992"},
      {R"("maximum":-9007199254740993)", "-9007199254740993", "-9007199254740992"},
      {R"("maximum":0.1)", "0.10000000000000001", "0.1000001"},
      {R"("exclusiveMinimum":0)", "1e-9", "-0"},
      {R"("exclusiveMaximum":1e19)", "9999999999999999999", "10000000000000000000"},
      {R"("multipleOf":0.01)", "19.99", "19.991"},
      {R"("multipleOf":2)", "18446744073709551614", "18446744073709551615"},
      {R"("multipleOf":2)", R"("3")", "2.5"},
      {R"("minLength":2)", R"("\u0000a")", R"("é")"},
      {R"("pattern":"^\\p{L}\\u0141.$")", R"("éŁ😀")", R"("1Łx")"},
      {R"("pattern":"^a.$")", R"("a\ud800")", R"("ab\n")"},
      {R"("pattern":"^[\\x80-\\xff]+$")", R"("Ł")", R"("L")"},
      {R"("minItems":1,"maxItems":1)", "[0]", "[0,1]"},
      {R"("uniqueItems":true)", R"([1,"1",[1,2],[2,1]])", R"([{"a":1,"b":2},{"b":2.0,"a":1}])"},
      {R"("contains":{"const":3})", "[1,3]", "[]"},
      {R"("items":[{"type":"string"}],"additionalItems":{"type":"null"})", R"(["",null])", "[1]"},
      {R"("minProperties":1,"maxProperties":1)", R"({"a":1})", "{}"},
      {R"("dependencies":{"a":["b"]})", R"({"b":1})", R"({"a":1})"},
      {R"("dependencies":{"a":{"maxProperties":1}})", R"({"b":1,"c":1})", R"({"a":1,"b":1})"},
      {R"("allOf":[{"minimum":1},{"maximum":2}])", "2", "3"},
      {R"("anyOf":[{"minimum":5},{"maximum":2}])", "7", "3"},
      {R"("oneOf":[{"minimum":1},{"minimum":2}])", "1", "2"},
      {R"("oneOf":[{"minimum":1},{"minimum":2}])", "1", "0"},
      {R"("not":{"type":"string"})", "1", R"("")"},
      {R"("if":{"minimum":5},"then":{"maximum":6},"else":{"const":0})", "0", "7"},
      {R"("if":{"minimum":5},"then":{"maximum":6},"else":{"const":0})", "6", "1"},
      {R"("$ref":"#/items/a%20b","a b":{"const":1},"type":"null")", "1", "null"}};
  for (const Row& row : rows) {
    CAPTURE(row.keywords);
    const std::string schema = R"({"items":{)" + row.keywords + "}}";
    CHECK(held_to(schema, '[' + row.good + ']').empty());
    CHECK(held_to(schema, '[' + row.bad + ']').starts_with("warning [0]"));
  }
}

TEST_CASE("a pattern that reaches the match limit is an error that names it and never a pass") {
  const std::string pattern = R"("^(a+)+\\1b$")";
  const std::string text = std::string(40, 'a') + "!b";
  for (const std::string& rule : {R"({"additionalProperties":{"pattern":)" + pattern + "}}",
                                  R"({"additionalProperties":{"not":{"pattern":)" + pattern + "}}}",
                                  R"({"patternProperties":{)" + pattern + ":true}}",
                                  R"({"propertyNames":{"pattern":)" + pattern + "}}"}) {
    CAPTURE(rule);
    CHECK_CONTAINS(
        payload_after("{\"" + text + "\":\"" + text + "\"}", must(with_schemas("", rule))),
        R"(the pattern ^(a+)+\1b$ gave no answer within the match limit)");
  }
}

TEST_CASE("a schema follows the deepest save and refuses to go deeper than its limit") {
  const std::string deep = std::string(990, '[') + std::string(990, ']');
  CHECK(held_to(R"({"anyOf":[{"type":"array","items":{"$ref":"#"}}]})", deep).empty());
  std::string wrapped = R"({"items":{"$ref":"#"}})";
  for (int i = 0; i < 6; ++i) {
    wrapped = R"({"allOf":[)" + wrapped + "]}";
  }
  CHECK_CONTAINS(payload_after(deep, must(with_schemas("", wrapped))),
                 "deeper than the limit of 5000");
}

TEST_CASE("keywords beside a $ref apply in the drafts after 7") {
  const auto under = [](const std::string& draft, const std::string& payload) {
    return held_to(R"({"$schema":"https://json-schema.org/)" + draft +
                       R"(/schema","$defs":{"A":{"type":"integer"}},)"
                       R"("items":{"$ref":"#/$defs/A","maximum":3}})",
                   payload);
  };
  CHECK(under("draft/2019-09", "[3,4,0.5]") == "warning [1];warning [2];");
  CHECK(under("draft/2020-12", "[3,4,0.5]") == "warning [1];warning [2];");
  CHECK(under("draft-07", "[3,4,0.5]") == "warning [2];");
}

TEST_CASE("a $ref may name an anchor") {
  for (const std::string anchor : {R"("$id":"#A")", R"("$anchor":"A")"}) {
    CHECK(held_to(R"({"items":{"$ref":"#A"},"$defs":{"x":{"type":"integer",)" + anchor + "}}}",
                  "[1,0.5]") == "warning [1];");
  }
  CHECK_CONTAINS(error_of(with_schemas("", R"({"$ref":"#A"})")),
                 "no $id or $anchor in this file defines #A");
}

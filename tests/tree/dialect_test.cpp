// JSON as games and people write it: read as data, and written back in its own dialect.
#include "support/steps.hpp"

namespace {

constexpr const char* kOdin =
    "{\n \"$id\": 0,\n \"$type\": \"0|Save, Game\",\n \"pos\": {\n  \"$type\": \"1|Vector3, "
    "Unity\",\n  1.5,\n  2,\n  3\n },\n"
    " \"deck\": {\"$id\": 1, \"$type\": 2, \"$rlength\": 1, \"$rcontent\": [$iref:0]},\n \"tex\": "
    "$strref:\"a, b\",\n \"hp\": 1\n}";

std::string value_at(const std::string& text, const std::string& path) {
  return must(document(text).get({path})).at(0).json;
}

}  // namespace

TEST_CASE("a set in each dialect changes that value alone") {
  for (const std::string& text :
       std::vector<std::string>{R"({"maps":{"__type":"D","value":{3:1,-12:4}},"hp": 1})",
                                R"({"best":inf,"low":-inf,"avg":nan,"hp": 1})", kOdin,
                                "// mine\r\n{ /* a, \"b */ name: 'it\\'s \"x\"', list: [1, 2,], // "
                                "c\r\n  \"hp\": 1,\r\n}",
                                "{'hp': 1/**/}"}) {
    CAPTURE(text);
    const std::size_t at = text.rfind(": 1") + 2;
    CHECK(after_set(text, {"hp"}, "25") == text.substr(0, at) + "25" + text.substr(at + 1));
    CHECK_CONTAINS(codes_of(document(text)), "warning not-strict-json;");
  }
}

TEST_CASE("a dialect is the same data as its strict JSON") {
  CHECK_FALSE(must(save::diff(document("{a:'it\\'s \"x\"',/* c */7:[inf,],}"),
                              document(R"({"a":"it's \"x\"","7":[Infinity]})")))
                  .has_changes());
  CHECK(value_at("{a:[inf, 'x']}", "a") == "[inf, 'x']");
  CHECK(value_at(kOdin, "pos.#1") == "2");
  CHECK(value_at(kOdin, "deck.$rcontent[0]") == "$iref:0");
  CHECK(
      changes_in(must(save::diff(document(kOdin), document(replaced(kOdin, "$iref:0", "$iref:1")))))
          .find("$rcontent[0]") != std::string::npos);
  CHECK_FALSE(
      must(save::diff(document(kOdin), document(replaced(replaced(kOdin, "$iref:0", "$iref:7"),
                                                         "\"$id\": 0", "\"$id\": 7"))))
          .has_changes());
}

TEST_CASE("what is new in a dialect is written as its neighbours are") {
  CHECK(after_set(R"({"d":{3:1},"s":{"4":1}})", {"d.7"}, "2") == R"({"d":{3:1,7:2},"s":{"4":1}})");
  CHECK(after_set(R"({"d":{3:1},"s":{"4":1}})", {"s.7"}, R"({"8":0})") ==
        R"({"d":{3:1},"s":{"4":1,"7":{8:0}}})");
  CHECK(after_set("[inf,0]", {"[1]"}, "[-Infinity,NaN]") == "[inf,[-inf,nan]]");
  CHECK(after_set("{a:'x'}", {"a"}, R"("it's")") == R"({a:'it\'s'})");
  CHECK(after_set(R"({a:'{"n":"x"}'})", {"a.n"}, R"("it's")") == R"({a:'{"n":\"it\'s\"}'})");
  CHECK(after_set("[1, // one\n]", {"[-]"}, "2") == "[1,2, // one\n]");
  CHECK(after_set(kOdin, {"pos.#0"}, "9") == replaced(kOdin, "1.5", "9"));
  CHECK(after_set(kOdin, {"pos.#3"}, "4") == replaced(kOdin, "3\n", "3,\n  4\n"));
  CHECK(after_set(kOdin, {"hp"}, R"("$iref:1")") ==
        replaced(kOdin, "\"hp\": 1", "\"hp\": $iref:1"));
}

TEST_CASE("one document a line is a list and stays lines") {
  const std::string lines = "{\"a\":1}\r\n{\"a\":2}\r\n";
  CHECK(value_at(lines, "[1].a") == "2");
  CHECK(after_set(lines, {"[0].a"}, "5") == "{\"a\":5}\r\n{\"a\":2}\r\n");
  CHECK(after_set(lines, {"[-]"}, "{\n\"a\": 3}") == lines + "{\"a\":3}\r\n");
  CHECK_CONTAINS(after_set(lines, {"[0]"}, "5"), "refused");
}

TEST_CASE("steps keep a dialect") {
  const std::string text = "{v:1, // c\n d:{3:'x'}, l:[1,'a',]}";
  CHECK(after_root_lua(text, "v", "p.e = p.d p.d = nil table.insert(p.l, 2.5)") ==
        "{v:2, // c\n \"e\":{3:'x'}, l:[1,'a',2.5,]}");
  CHECK(
      save_after(
          text,
          project(
              R"({"root":{"version":2,"versionPath":"v","steps":[{"from":1,"to":2,"ops":[{"op":"move","from":"d","path":"l[0]"}]}]}})")) ==
      "{v:2, // c\n l:[{3:'x'},1,'a',]}");
  const std::string edited =
      R"({"schemaVersion":2,"contextSection":{"records":[{stableEntityId:'a', /* mine */ "hp":1}]}})";
  CHECK(after_set(edited, {"hp", "context/a"}, "1.0") == replaced(edited, ":1}", ":1.0}"));
  CHECK(after_set("// mine\n" + zoa({{"p", 1, "[1]"}}), {"[0]", "p"}, "2") ==
        "// mine\n" + zoa({{"p", 1, "[2]"}}));
}

TEST_CASE("leniency never turns damage into data") {
  for (const std::string text :
       {R"({"x":1,5,"y":2})", R"({"$type":"V","x":1,5})", R"({"$type":1,5,"y":2})",
        R"({"$type":"D","$v":1,5})", "{1,2}", "[1,,2]", "[,]", "{a:b}", "{a b:1}", "[0x1F]", "['a]",
        "[1]/*", "{\n\"a\":1\n}\n{\"a\":2}", "{}{}", "[1]\n[2", "[infinite]"}) {
    CAPTURE(text);
    CHECK(error_of(save::Document::parse(text)).starts_with("damaged: save: line "));
  }
  CHECK_CONTAINS(error_of(save::Document::parse(std::string("{a:1,\n/* é */ b:oops}"))),
                 "line 2, column 11, in b: expected a value");
}

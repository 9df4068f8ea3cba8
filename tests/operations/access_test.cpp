// Paths, get and set.
#include "support/saves.hpp"

namespace {

std::string got(const std::string& text, const std::string& path) {
  const auto values = document(text).get({path});
  if (!values) {
    return error_of(values);
  }
  std::string out;
  for (const save::FoundValue& value : *values) {
    out += (out.empty() ? "" : " ") + value.path + '=' + value.json;
  }
  return out;
}

constexpr const char* kBag = R"({"items":[{"id":"a b","n":1},{"id":7,"n":2}],"odd.key":{"a/b":3}})";

}  // namespace

TEST_CASE("each form of path finds its value") {
  CHECK(got(kBag, "items[1].n") == "items[1].n=2");
  CHECK(got(kBag, "items[id=7].n") == "items[id=7].n=2");
  CHECK(got(kBag, "items[id=a b].n") == R"(items[id="a b"].n=1)");
  CHECK(got(kBag, "items[*].n") == "items[0].n=1 items[1].n=2");
  CHECK(got(kBag, "**.n") == "items[0].n=1 items[1].n=2");
  CHECK(got(kBag, "**.*.**.n") == "items[0].n=1 items[1].n=2");
  CHECK(got(kBag, R"(["odd.key"].*)") == R"(["odd.key"].a/b=3)");
  CHECK(got(kBag, "/odd.key/a~1b") == "/odd.key/a~1b=3");
  CHECK(got("[1]", "") == "=[1]");
  CHECK(got(R"({"s":"{\"t\":\"[5]\"}"})", "s.t[0]") == "s.t[0]=5");
}

TEST_CASE("a path that finds nothing says why") {
  CHECK(
      got(kBag, "itmes[0]") ==
      R"(not-found: save: nothing at itmes[0]: the top level has no member "itmes" (did you mean "items"?))");
  CHECK_CONTAINS(got(kBag, "items[2]"), "items has 2 items");
  CHECK_CONTAINS(got(kBag, "items[id=8]"), "has no item whose id is 8");
  CHECK_CONTAINS(got(kBag, "items[0].n.x"), "items[0].n is a number, not an object");
  CHECK_CONTAINS(got(kBag, "/items/01"), "not-found");
  CHECK_CONTAINS(got(R"({"s":"{\"y\":1z}"})", "s.y"), "cannot be parsed as JSON (line 1, column 7");
  CHECK(got(R"({"items":[]})", "items[*].n").empty());
}

TEST_CASE("a malformed path is a usage error") {
  for (const std::string path : {"a..b", "a.", ".a", "a[", "a[x]", "a[1]b", "[\"a]", "[\"\\q\"]",
                                 "[\"\\u12", "a[-1]", "[#0]", "/a~2", "a]"}) {
    CAPTURE(path);
    CHECK(got("{}", path).starts_with("usage: "));
  }
}

TEST_CASE("an ambiguous path is refused and can be made exact") {
  CHECK_CONTAINS(got(R"({"a":1,"a":2})", "a"), "ambiguous: save: the top level has 2 members");
  CHECK(got(R"({"a":1,"a":2})", "*") == "a[#0]=1 a[#1]=2");
  CHECK(after_set(R"({"a":1,"a":2})", {"a[#1]"}, "3") == R"({"a":1,"a":3})");
  CHECK_CONTAINS(after_set(R"([{"k":1},{"k":1}])", {"[k=1].k"}, "3"), "ambiguous");
}

TEST_CASE("set changes one value and no other byte") {
  CHECK(after_set(R"({"seed":638712072400114269,"gold":5})", {"gold"}, "6") ==
        R"({"seed":638712072400114269,"gold":6})");
  CHECK(after_set(R"({"duration":Infinity,"note":"Infinity Blade","hp":1})", {"hp"}, " 2\n") ==
        R"({"duration":Infinity,"note":"Infinity Blade","hp":2})");
}

TEST_CASE("set inside a string keeps the escapes of the string") {
  CHECK(after_set(R"({"s":"{\u0022\u00EB\/\":1,\n\"b\":2}"})", {"s.b"}, R"("x\"y")") ==
        R"({"s":"{\u0022\u00EB\/\":1,\n\"b\":\"x\\\"y\"}"})");
}

TEST_CASE("a new member or item goes last and is laid out like its neighbours") {
  CHECK(after_set(R"({"$id":"1","9":1,"2":0})", {"a"}, "1") == R"({"$id":"1","9":1,"2":0,"a":1})");
  CHECK(after_set("{\r\n\t\"a\" : 1\r\n}", {"b"}, "2") == "{\r\n\t\"a\" : 1,\r\n\t\"b\" : 2\r\n}");
  CHECK(after_set("[1, 2]", {"[-]"}, "3") == "[1, 2, 3]");
  CHECK(after_set("{}", {"a"}, "[]") == R"({"a":[]})");
  CHECK_CONTAINS(after_set("{}", {"a.b"}, "1"), "not-found");
  CHECK_CONTAINS(after_set("[]", {"[1]"}, "1"), "not-found");
}

TEST_CASE("set refuses what is not JSON or would break the save") {
  CHECK_CONTAINS(after_set("{}", {"a"}, "Ann"), "usage: the new value is not JSON");
  CHECK_CONTAINS(after_set("{}", {"a"}, R"(1,"b":2)"), "usage");
  const std::string text = zoa({{"a", 1, "{}"}, {"b", 1, "{}"}});
  CHECK_CONTAINS(after_set(text, {"version"}, "\"x\""), "refused");
  CHECK_CONTAINS(after_set(text, {"packageSections[1].packageId"}, "\"a\""), "two sections");
  CHECK_CONTAINS(after_set(text, {"x", "c"}, "1"), "no section c; it has a, b");
}

TEST_CASE("a lone XML element that holds a JSON object is a list of one") {
  const std::string saved = R"(<s><li>{"a":2}</li></s>)";
  for (const std::string path : {"li[*].a", "li[0].a", "li[a=2].a", "/li/0/a", "li.a"}) {
    CAPTURE(path);
    CHECK(must(document(saved).get({path})).at(0).raw == "2");
    CHECK(after_set(saved, {path}, "3") == replaced(saved, "2", "3"));
  }
  CHECK(after_set(saved, {"li[0]"}, "5") == "<s><li>5</li></s>");
  CHECK(must(document("<s><li>[4,5]</li></s>").get({"li[1]"})).at(0).raw == "5");
}

TEST_CASE("a copy of a section gives its payload and an unknown section gives none") {
  const save::Document saved = document(zoa({{"a", 1, "[1]"}, {"b", 1, "[22]"}}));
  save::Section copy = saved.sections()[1];
  CHECK(saved.payload(copy).view() == "[22]");
  CHECK(saved.payload_size(copy) == 4);
  copy.id = "c";
  CHECK(saved.payload(copy).empty());
  CHECK(saved.payload_size(copy) == 0);
}

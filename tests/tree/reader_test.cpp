// Reading: what is kept, what is refused, and what the refusal says.
#include "support/saves.hpp"

namespace {

std::string refusal(const std::string& text) {
  return error_of(save::Document::parse(text));
}

}  // namespace

TEST_CASE("every spelling that a save may hold is kept") {
  for (const std::string value : {"76561198012345677",
                                  "18446744073709551615",
                                  "-9223372036854775809",
                                  "1.0",
                                  "2.50",
                                  "-0",
                                  "-0.0",
                                  "1E-05",
                                  "3.5370112527743915e-7",
                                  "0.20000000298023225",
                                  "1e99999",
                                  "NaN",
                                  "Infinity",
                                  "-Infinity",
                                  R"("\u00C5\/\ud83d\ude00")",
                                  R"("\ud800")",
                                  "\"\xFF\xFE\"",
                                  R"("\u0000")",
                                  R"({"a":1,"a":2})",
                                  "[ ]",
                                  "{\r\n}"}) {
    CAPTURE(value);
    const save::Document saved = document("\xEF\xBB\xBF{\"v\" : " + value + " ,\"hp\":1}\r\n");
    CHECK(must(saved.get({"v"})).at(0).json == value);
    CHECK(text_of(must(saved.set({"hp"}, "2")).document) ==
          "\xEF\xBB\xBF{\"v\" : " + value + " ,\"hp\":2}\r\n");
  }
}

TEST_CASE("what is not JSON is refused") {
  for (const std::string text :
       {"[1.2.3]",    "[tru]", "[01]",      "[1.]",      "[.5]",        "[+1]",
        "[1e]",       "[-]",   "[-NaN]",    "[,1]",      "{\"a\" 1}",   "{\"a\":}",
        "[1 2]",      "[1}",   "{\"a\":1]", "[\"\\x\"]", "[\"\\u12\"]", "[\"\\u+123\"]",
        "[\"a\nb\"]", "[]]",   "{}{}",      "[nul]",     "[truex]"}) {
    CAPTURE(text);
    CHECK(refusal(text).starts_with("damaged: save: line "));
  }
}

TEST_CASE("a syntax error names its line and column and path") {
  CHECK(refusal("{\n  \"né\": [1, {\"x\": oops}]\n}") ==
        "damaged: save: line 2, column 19, in né[1].x: expected a value, found 'oops'");
}

TEST_CASE("a save cut at any byte is called cut short") {
  const std::string whole = zoa({{"a", 1, R"({"n":-1.5e+3,"t":true,"s":"\u00e9"})"}});
  for (std::size_t size = 1; size < whole.size(); ++size) {
    CHECK_CONTAINS(refusal(whole.substr(0, size)), "cut short");
  }
  const auto cut = save::Document::parse(whole.substr(0, whole.size() - 10));
  CHECK(cut.error().section == "a");
  CHECK(cut.error().position->offset == whole.size() - 10);
}

TEST_CASE("bytes of another kind are named") {
  CHECK_CONTAINS(refusal(""), "empty (0 bytes)");
  CHECK_CONTAINS(refusal("\xEF\xBB\xBF \n"), "empty");
  CHECK_CONTAINS(refusal(std::string(4096, '\0')), "every byte is zero");

  CHECK_CONTAINS(refusal(std::string("SQLite format 3\0", 16)), "sqlite:PATH?slot=NAME");
}

TEST_CASE("nesting is read to the limit and refused past it") {
  const auto nested = [](std::size_t depth, const char* leaf) {
    return std::string(depth, '[') + leaf + std::string(depth, ']');
  };
  CHECK(must(save::diff(document(nested(1000, "1")), document(nested(1000, "2")))).has_changes());
  CHECK(refusal(nested(1001, "")).starts_with("limit: "));
  CHECK_CONTAINS(refusal(std::string(100'000, '[')), "limit of 1000");
}

TEST_CASE("JSON inside strings is followed to the limit and refused past it") {
  const auto compare = [](int depth) {
    std::string a = "[1]";
    std::string b = "[2]";
    for (int i = 0; i < depth; ++i) {
      a = '[' + in_quotes(a) + ']';
      b = '[' + in_quotes(b) + ']';
    }
    return save::diff(document(a), document(b));
  };
  CHECK(must(compare(8)).entries.at(0).changes.at(0).old_value == "1");
  CHECK(error_of(compare(9)).starts_with("limit: "));
}

TEST_CASE("the format is told from the content") {
  CHECK(document(zoa({})).format() == "zoa");
  CHECK(document(R"({"version":1,"createdUtc":"","uiPanels":[]})").format() == "zoa");
  CHECK(document(R"({"version":1,"createdUtc":""})").format() == "json");
  CHECK(must(save::Document::parse(zoa({}), {.format = "json"})).format() == "json");
  CHECK_CONTAINS(error_of(save::Document::parse(zoa({}), {.format = "yaml"})), "unknown format");
}

TEST_CASE("a ZOA save of the wrong shape is not passed off as plain JSON") {
  CHECK_CONTAINS(refusal(R"({"packageSections":[]})"), "needs \"version\"");
  CHECK_CONTAINS(refusal(R"({"version":2.5,"packageSections":[]})"), "32-bit integer");
  CHECK_CONTAINS(refusal(R"({"version":2,"version":1,"packageSections":[]})"), "appears twice");
  CHECK_CONTAINS(
      document(
          R"({"version":2,"packageSections":[{"packageId":"a","schemaVersion":1,"payload":{}}]})")
          .findings()[0]
          .message,
      "column 78, in section a: \"payload\" must be text");
}

TEST_CASE("a broken payload is placed in the file and hides no other") {
  const std::string text = zoa({{"bad", 1, R"({"y":1.5z})"}, {"good", 1, R"({"n":2})"}});
  const auto broken = document(text).get({"y", "bad"});
  CHECK(broken.error().section == "bad");
  CHECK(broken.error().position->offset == text.find('z'));
  CHECK(must(document(text).get({"n", "good"})).at(0).json == "2");
}

TEST_CASE("a snapshot has the versions and knows an unknown package as -1") {
  const auto snapshot = save::SaveSnapshot::of(document(zoa({{"a", 0, "{}"}, {"b", 3, "[1]"}})));
  CHECK(snapshot.schema_versions.get_version("a").number() == 0);
  CHECK(snapshot.schema_versions.get_version("b").number() == 3);
  CHECK(snapshot.schema_versions.get_version("c").number() == -1);
  CHECK(snapshot.document.payload(snapshot.document.sections()[1]).view() == "[1]");
  CHECK(snapshot.id != save::SaveSnapshot::of(document(zoa({}))).id);
}

TEST_CASE("printable leaves nothing that a terminal acts on") {
  CHECK(save::printable("Zoë\x1B[2J\n\xC2\x9B\xFF") == R"(Zoë\u001b[2J\u000a\u009b\xff)");
  CHECK(save::valid_utf8("a\n\xC3") == "a\n\\xc3");
}

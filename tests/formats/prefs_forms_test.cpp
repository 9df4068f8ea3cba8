// Binary plists and Android's plain strings: values are read exactly and keep their form in an
// edit. Python's plistlib makes the plists, and reads ours.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

Run with_plistlib(const Scratch& scratch, const std::string& code) {
  scratch.write("script.py", "import plistlib, struct\nfrom datetime import datetime\n" + code);
  return scratch.shell("/usr/bin/python3 script.py");
}

std::string plist_from_python(const std::string& dictionary) {
  const Scratch scratch;
  REQUIRE(with_plistlib(scratch, "plistlib.dump(" + dictionary +
                                     ", open('p', 'wb'), fmt=plistlib.FMT_BINARY)")
              .exit == 0);
  return scratch.read("p");
}

std::string plist_in_python(const std::string& bytes) {
  const Scratch scratch;
  scratch.write("p", bytes);
  return with_plistlib(scratch, "print(ascii(plistlib.load(open('p', 'rb'))), end='')").out;
}

std::string pref_json(const std::string& bytes, const std::string& path) {
  return must(document(bytes).get({path})).at(0).json;
}

}  // namespace

TEST_CASE("a binary plist's dates and integers are read exactly") {
  const std::string plist = plist_from_python(
      "{'d': [datetime(1, 1, 1), datetime(1900, 2, 28, 1, 2, 3), datetime(2000, 12, 31, 23, 59, "
      "59, 250000),"
      " datetime(2100, 1, 1), datetime(9999, 12, 31)], 'n': [2**64 - 1, 2**63, -1, -2**63, 255, "
      "2**32 - 1]}");
  CHECK(pref_json(plist, "d") ==
        R"([{"date":"0001-01-01T00:00:00Z"},{"date":"1900-02-28T01:02:03Z"},)"
        R"({"date":"2000-12-31T23:59:59.250000Z"},{"date":"2100-01-01T00:00:00Z"},)"
        R"({"date":"9999-12-31T00:00:00Z"}])");
  CHECK(pref_json(plist, "n") ==
        "[18446744073709551615,9223372036854775808,-1,-9223372036854775808,255,4294967295]");
}

TEST_CASE("an edit of a binary plist keeps every other value") {
  const std::string plist = plist_from_python(
      "{'a': 7, 'b': 7, 'big': 2**64 - 1, 'k\\0ey': 'x\\0y', 'u': '\\xe9\\0\\U0001f600', 'when': "
      "datetime(4001, 1, 1)}");
  CHECK(pref_json(plist, R"(["k\u0000ey"])") == R"("x\u0000y")");
  const std::string before = plist_in_python(plist);
  CHECK(plist_in_python(after_set(plist, {"a"}, "-8")) == replaced(before, "'a': 7", "'a': -8"));
  CHECK(plist_in_python(after_set(plist, {"z"}, "0.5")) == replaced(before, "}", ", 'z': 0.5}"));
  const std::string text(70'000, 'x');
  CHECK(plist_in_python(after_set(plist, {"z"}, in_quotes(text + "é"))) ==
        replaced(before, "}", ", 'z': '" + text + "\\xe9'}"));
}

TEST_CASE("bytes of a binary plist that no value uses are compared and kept") {
  const std::string plist = fixture("prefs/native-binary.plist");
  const std::string padded = std::string(plist).insert(plist.size() - 32, "pad");
  CHECK(must(save::diff(document(plist), document(padded))).has_changes());
  CHECK(changes_in(must(save::diff(document(padded),
                                   document(after_set(padded, {"name"}, R"("Bo")"))))) == "~name");
}

TEST_CASE("a binary plist widens its references when it outgrows them") {
  const std::string plist = plist_from_python("{'k%03d' % i: i for i in range(127)}");
  const std::string grown = after_set(after_set(plist, {"y"}, "1000"), {"z"}, "1001");
  CHECK(plist_in_python(grown) == replaced(plist_in_python(plist), "}", ", 'y': 1000, 'z': 1001}"));
}

TEST_CASE("a binary plist that holds itself or expands without bound is refused") {
  CHECK_CONTAINS(
      error_of(save::Document::parse(plist_from_python("(lambda l: l.append(l) or {'l': l})([])"))),
      "holds itself");
  CHECK_CONTAINS(
      error_of(save::Document::parse(plist_from_python("{'l': [['x' * 5000] * 100] * 100}"))),
      "the limit of 100 times its size");
}

TEST_CASE("Android strings stay plain or percent-encoded as they were") {
  const std::string plain =
      R"(<map><string name="my save">{"a":"b &amp; c%41","n":1}</string><string name="s">Ann</string></map>)";
  CHECK(pref_json(plain, R"(["my save"].a)") == R"("b & c%41")");
  CHECK(after_set(plain, {R"(["my save"].n)"}, "2") == replaced(plain, ":1}", ":2}"));
  CHECK(after_set(plain, {"s"}, R"("Bo <3")") == replaced(plain, "Ann", "Bo &lt;3"));
  CHECK(after_set(plain, {R"(["a b"])"}, R"("c d")") ==
        replaced(plain, "</map>", R"(<string name="a b">c d</string></map>)"));
  const std::string mixed =
      R"(<map><string name="e">a%20b</string><string name="p">c d</string><string name="s">Ann</string></map>)";
  CHECK(after_set(mixed, {"e"}, R"("x y")") == replaced(mixed, "a%20b", "x%20y"));
  CHECK(after_set(mixed, {"p"}, R"("x y")") == replaced(mixed, "c d", "x y"));
  CHECK(after_set(mixed, {"s"}, R"("x y")") == replaced(mixed, "Ann", "x%20y"));
}

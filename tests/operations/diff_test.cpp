// What the diff reports, and what it must never hide.
#include "support/saves.hpp"

namespace {

using Operation = save::SaveDiffOperation;

save::SaveDiffReport compared(const std::string& a, const std::string& b,
                              const save::DiffOptions& options = {},
                              const save::Project& rules = {}) {
  return must(save::diff(document(a), document(b), rules, options));
}

std::string changes(const std::string& a, const std::string& b,
                    const save::DiffOptions& options = {}, const save::Project& rules = {}) {
  return changes_in(compared(a, b, options, rules));
}

std::string of_member(const std::string& name, const std::string& a, const std::string& b,
                      const save::DiffOptions& options = {}) {
  return changes("{\"" + name + "\":" + a + "}", "{\"" + name + "\":" + b + "}", options);
}

}  // namespace

TEST_CASE("layout and escapes and member order are no difference") {
  CHECK(changes(R"({"a":"é/","b":[NaN],"s":"{\"x\":1,\"y\":2}"})",
                "\xEF\xBB\xBF"
                R"({ "s":"{\"y\":2, \"x\":1}", "\u0062":[ NaN ], "a":"\u00e9\/" })")
            .empty());
  CHECK_FALSE(
      compared(zoa({{"a", 1, "{}"}, {"b", 1, "[1]"}}), zoa({{"b", 1, "[ 1 ]"}, {"a", 1, "{}"}}))
          .has_changes());
}

TEST_CASE("one digit of a large integer is a change whatever the tolerance") {
  CHECK(of_member("id", "9007199254740992", "9007199254740993", {.tolerances = {{"", 5}}}) ==
        "~id");
  CHECK(of_member("id", "9007199254740992.0", "9007199254740993.0", {.ignore_noise = true}) ==
        "~id");
  CHECK(of_member("id", "123456789012345678901234567890.0", "123456789012345678901234567891.0",
                  {.tolerances = {{"", 0.5}}}) == "~id");
  CHECK(of_member("v", "1", "\"1\"") == "~v");
  CHECK(of_member("v", "[]", "{}") == "~v");
  CHECK(of_member("v", R"("[1]")", "[1]") == "~v");
  CHECK(of_member("v", R"("\ud800")", R"("\ud801")") == "~v");
}

TEST_CASE("a tolerance includes its bound exactly") {
  CHECK(of_member("x", "0.1", "0.101", {.tolerances = {{"", 0.001}}}).empty());
  CHECK(of_member("x", "0.0005", "-5e-4", {.tolerances = {{"", 0.001}}}).empty());
  CHECK(of_member("x", "0.1", "0.10100000000000000001", {.tolerances = {{"", 0.001}}}) == "~x");
  CHECK(of_member("x", "1.0", "NaN", {.tolerances = {{"", 1e300}}}) == "~x");
  CHECK(of_member("x", "1e-999999", "1e999999", {.tolerances = {{"", 1}}}) == "~x");
}

TEST_CASE("noise is classed and still counts") {
  CHECK(of_member("p", "6.9", "6.900000095367432") == "~p(float)");
  CHECK(of_member("p", "6.9", "6.900001") == "~p");
  CHECK(of_member("gold", "123456789012.25", "123456791012.75") == "~gold");
  CHECK(of_member("p", "1e300", "1.5e300") == "~p");
  CHECK(of_member("v", "2", "2.0") == "~v(spelling)");
  CHECK(of_member("v", "1E+2", "100") == "~v(spelling)");
  CHECK(of_member("t", R"("2026-03-14T09:26:53Z")", R"("2026-03-14T09:41:07.1+02:00")") ==
        "~t(timestamp)");
  CHECK(of_member("t", R"("2026-03-14T09:26:53Z")", R"("2026-03-14T09:26:53Z!")") == "~t");
  CHECK(of_member("t", R"("0001-01-01T00:00:00")", R"("2026-03-14T09:26:53")") == "~t");
  CHECK(of_member("savedUnixMs", "1773480413589", "1773481267118") == "~savedUnixMs(timestamp)");
  CHECK(of_member("savedUnixMs", "0", "1773481267118") == "~savedUnixMs");
  CHECK(of_member("format", "1773480413589", "1773481267118") == "~format");
  CHECK(of_member("stopAt", "3", "4") == "~stopAt");
  CHECK(of_member("savedAt", "1773480413", "1773481267") == "~savedAt(timestamp)");
  CHECK(of_member("saved_at_ms", "1773480413589", "1773481267118") == "~saved_at_ms(timestamp)");
  CHECK(of_member("utc", "639090772130000000", "639090780670000000") == "~utc(timestamp)");
  CHECK(of_member("savedAt", "1773480413", "1773480413589") == "~savedAt");
  CHECK(of_member("aimedAt", "76561198012345677", "76561198099999999") == "~aimedAt");
  CHECK(of_member("aimedAt", "1175928847299117063", "1175928847299117064") == "~aimedAt");
  CHECK(of_member("lookAt", "1773480413", "1773481267") == "~lookAt");
  CHECK(of_member("firedAtEntity", "1773480413", "1773481267") == "~firedAtEntity");
  CHECK(compared("[2]", "[2.0]").has_changes());
  CHECK_FALSE(compared("[2]", "[2.0]", {.ignore_noise = true}).has_changes());
}

TEST_CASE("order counts between repeated names and for leading metadata") {
  CHECK(changes(R"({"a":1,"a":2})", R"({"a":2,"a":1})") == "~a[#0] ~a[#1]");
  CHECK(changes(R"({"a":1,"a":1})", R"({"a":1})") == "-a[#1]");
  CHECK(changes(R"({"$type":"S","d":4})", R"({"d":4,"$type":"S"})") == "~$type");
  CHECK(changes(R"({"$id":"1","$type":"S"})", R"({"$type":"S","$id":"1"})") == "~$id");
  CHECK(changes(R"({"$type":"S"})", R"({"$id":"1","$type":"S"})") == "+$id");
}

TEST_CASE("a key is inferred and reported as such") {
  const std::string a = R"([{"id":"axe","n":1},{"id":"gem","n":2}])";
  const std::string b = R"([{"id":"map","n":1},{"id":"axe","n":1},{"id":"gem","n":3}])";
  CHECK(changes(a, b) == "+[id=map] ~[id=gem].n");
  CHECK(compared(a, b).entries.at(0).matches.at(0).inferred);
  CHECK_FALSE(compared(a, b, {.keys = {{"", {"id"}}}}).entries.at(0).matches.at(0).inferred);
}

TEST_CASE("an id is preferred to any other member as the key") {
  CHECK(changes(R"([{"id":1,"slot":5},{"id":2,"slot":6}])",
                R"([{"id":1,"slot":5},{"id":3,"slot":6}])") == "~[1]");
  CHECK(changes(R"([{"n":1,"itemID":5},{"n":2,"itemID":6}])",
                R"([{"n":2,"itemID":5},{"n":1,"itemID":6}])") == "~[itemID=5].n ~[itemID=6].n");
  CHECK(changes(R"([{"hp":1}])", R"([{"hp":2}])") == "~[0].hp");
  CHECK(changes(R"([{"uid":1}])", R"([{"uid":2}])") == "-[uid=1] +[uid=2]");
}

TEST_CASE("a keyed list in another order is one noisy change") {
  CHECK(changes(R"({"l":[{"k":1},{"k":2},{"k":3}]})", R"({"l":[{"k":3},{"k":1},{"k":2}]})",
                {.keys = {{"l", {"k"}}}}) == "~l(reorder)");
  CHECK(changes(R"([{"sku":"a","n":1},{"sku":"b","n":1}])",
                R"([{"sku":"b","n":1},{"sku":"a","n":1}])") == "~(reorder)");
  CHECK(changes(R"([{"job":"cook"},{"job":"mine"}])", R"([{"job":"mine"},{"job":"cook"}])") == "~");
  CHECK(changes(R"([{"hp":10},{"hp":0}])", R"([{"hp":0},{"hp":10}])") == "~[1]");
  CHECK(changes(R"(["{\"id\":1,\"n\":0}","{\"id\":2,\"n\":0}"])",
                R"(["{\"id\":2,\"n\":5}","{\"id\":1,\"n\":0}"])") == "~(reorder) ~[id=2].n");
}

TEST_CASE("a declared key that is not unique hides nothing") {
  const std::string a = R"([{"k":1,"n":1},{"k":1,"n":2}])";
  CHECK(changes(a, R"([{"k":1,"n":2}])", {.keys = {{"", {"k"}}}}) == "-[0]");
  CHECK(compared(a, "[]", {.keys = {{"", {"k"}}}}).findings.at(0).code == "unusable-key");
}

TEST_CASE("without a key one insertion is one change") {
  CHECK(changes("[1,2,3,4]", "[1,9,2,3,4]") == "+[1]");
  CHECK(changes("[1,2,3,4]", "[2,3,4,5]") == "-[0] +[3]");
  CHECK(changes("[0,1,0,0,1,0]", "[0,0,0,0,1,1]") == "~[1] ~[5]");
  CHECK(changes(R"([{"x":1.5,"y":2.5}])", R"([{"x":8.5,"y":9.5},{"x":1.5,"y":3.5}])") ==
        "+[0] ~[1].y");
  CHECK(changes("[0,[1,2,3]]", "[[1,3]]") == "-[0] -[1][1]");
}

TEST_CASE("alignment holds with thousands of edits") {
  std::string a = "[-1";
  std::string b = "[-1";
  for (int i = 0; i < 30'000; ++i) {
    a += ',' + std::to_string(i);
    b += (i % 10 == 0 ? ",true," : ",") + std::to_string(i);
  }
  CHECK(compared(a + ']', b + ']').entries.at(0).changes.size() == 3000);
}

TEST_CASE("ignored paths are counted and their neighbours stay") {
  const std::string a = R"({"seen":1,"l":[{"id":"a","seen":1,"n":1},{"id":"b","n":1}]})";
  const std::string b = R"({"seen":2,"l":[{"id":"a","seen":2,"n":2},{"id":"b","n":2}]})";
  CHECK(changes(a, b, {.ignore = {"**.seen", "l[id=a]"}}) == "~l[id=b].n");
  CHECK(changes(a, b, {.ignore = {"l[*].n", "/l/0"}}) == "~seen");
  CHECK(compared(a, b, {.ignore = {"**"}}).ignored_count == 4);
}

TEST_CASE("the rules of a package apply to its payload alone") {
  const auto rules = project(R"({"packages":{"a":{"ignore":["n"],"tolerance":{"**.x":0.5}}}})");
  const std::string a = zoa({{"a", 1, R"({"n":1,"x":1.0})"}, {"b", 1, R"({"n":1})"}});
  const std::string b = zoa({{"a", 1, R"({"n":2,"x":1.5})"}, {"b", 1, R"({"n":2})"}});
  CHECK(changes(a, b, {}, rules) == "~n");
  CHECK(changes(a, b, {.project_filters = false}, rules) == "~n ~x ~n");
}

TEST_CASE("the report counts and filters sections") {
  const auto report = compared(zoa({{"gone", 1, "[1]"}, {"same", 1, "{}"}, {"edit", 1, "[1]"}}),
                               zoa({{"new", 1, "[2]"}, {"same", 1, "{}"}, {"edit", 1, "[2]"}}));
  CHECK(report.count(Operation::Added) == 1);
  CHECK(report.count(Operation::Removed) == 1);
  CHECK(report.count(Operation::Modified) == 1);
  CHECK(report.entries.at(0).operation == Operation::Unchanged);
  CHECK(report.entries_for_package("gone").at(0)->old_value->view() == "[1]");
  CHECK(report.entries_by_operation(Operation::Added).at(0)->path == "section:new");
}

TEST_CASE("a new version alone is a change also when only its section is compared") {
  const std::string a = zoa({{"p", 1, "{}"}});
  const std::string b = zoa({{"p", 2, "{}"}});
  CHECK(changes(a, b) == "~packageSections[packageId=p].schemaVersion");
  CHECK(compared(a, b, {.sections = {"p"}}).has_changes());
  CHECK_CONTAINS(error_of(save::diff(document(a), document(b), {}, {.sections = {"q*"}})),
                 "no section");
}

TEST_CASE("a payload that does not parse is compared as text") {
  const auto report = compared(zoa({{"p", 1, "{\"a\":1}"}}), zoa({{"p", 1, "{\"a\":1"}}));
  CHECK(report.count(Operation::Modified) == 1);
  CHECK(report.findings.at(0).code == "damaged-payload");
}

// Lua steps: what they keep, what they can reach, and how they are stopped.
#include <rapidcheck.h>

#include "support/random_json.hpp"
#include "support/steps.hpp"

TEST_CASE("a Lua rename leaves every digit and the order of the rest") {
  const std::string rest =
      R"("id":18446744073709551615, "price":2.50,"tags":[],"o":{ },"n":null,"e":1E-05,"z":-0,"t":"\u00e9")";
  CHECK(after_lua(R"({"old":1.0,)" + rest + "}",
                  "for _ in pairs(p) do end p.new = p.old p.old = nil") ==
        "{" + rest + R"(,"new":1.0})");
  CHECK(after_lua(R"({"old":1.0,)" + rest + "}", "json.rename(p, 'old', 'new')") ==
        R"({"new":1.0,)" + rest + "}");
}

TEST_CASE("a value that Lua moves keeps its spelling") {
  for (const std::string value :
       {"18446744073709551615", "-9223372036854775808", "2.50", "1E-05", "-0", "NaN", "-Infinity",
        "1e999", "0.1234567890123456789012", "[]", "{}", "null", "false", R"("\u00e9\/")",
        R"("\ud800")", R"({"b":1, "a":2,"b":3})"}) {
    CAPTURE(value);
    CHECK(after_lua(R"({"a":)" + value + "}", "p.b = p.a p.a = nil p.c = p.b p.b = nil") ==
          R"({"c":)" + value + "}");
    CHECK(after_lua(R"({"a":)" + value + "}", "return { w = { p.a } }") ==
          R"({"w":[)" + value + "]}");
  }
}

TEST_CASE("two spellings of one float each go where Lua puts them") {
  CHECK(after_lua(R"({"a":2.50,"b":2.5})", "p.a, p.b = p.b, p.a") == R"({"a":2.5,"b":2.50})");
  CHECK(after_lua(R"({"a":2.50,"b":2.5})", "return { x = p.a, y = p.b, z = p.a * 2 }") ==
        R"({"x":2.50,"y":2.5,"z":5.0})");
  const std::string close = R"({"a":0.10000000000000000001,"b":0.1})";
  CHECK(after_lua(close, "return { p.a, p.b }") == "[0.10000000000000000001,0.1]");
  CHECK_CONTAINS(after_lua(close, "return { p.a, p.b, p.a == 0.1 }"), "are the same number in Lua");
}

TEST_CASE("reading every value and writing it back in Lua changes no byte") {
  const std::string walk =
      "local function walk(t) for k, v in pairs(t) do if type(v) == 'table' then walk(v) end t[k] "
      "= v end end walk(p)";
  CHECK(rc::check([&] {
    const std::string text = R"({"v":1, "data": )" + random_json(Dialect::Strict).text + "}";
    const std::string after = after_root_lua(text, "v", walk);
    RC_ASSERT(text_of(must(document(after).set({"v"}, "1")).document) == text);
  }));
}

TEST_CASE("numbers and text from a save are Lua's own") {
  CHECK(
      after_lua(R"({"n":2.50,"i":9007199254740993,"s":"Ann"})",
                "assert(p.n == 2.5 and type(p) == 'table') p.n = math.floor(p.n * 2) p.i = p.i + 2 "
                "p.s = p.s:upper() p.f = 1 / 4 p.g = 6 / 2") ==
      R"({"n":5,"i":9007199254740995,"s":"ANN","f":0.25,"g":3.0})");
  CHECK_CONTAINS(after_lua("{}", "p.x = 0 / 0"), "step.lua:2: a calculation gave NaN");
  CHECK_CONTAINS(after_lua(R"({"s":"é"})", "p.s = p.s:sub(1, 1)"), "not UTF-8");
}

TEST_CASE("an integer past 64 bits compares and prints in Lua but is never rounded") {
  const std::string ids =
      R"({"a":18446744073709551615,"b":18446744073709551615,"c":18446744073709551614})";
  CHECK_CONTAINS(
      after_lua(
          ids,
          "assert(p.a == p.b and p.a ~= p.c and p.c < p.a and p.c > 1 and type(p.a) == 'number') "
          "assert(({ [p.a] = true })[p.b]) p.d = 'id' .. p.a p.e = json.number('1.10')"),
      R"("d":"id18446744073709551615","e":1.10})");
  CHECK_CONTAINS(after_lua(ids, "p.a = p.a + 1"), "more digits than Lua can calculate with");
}

TEST_CASE("Lua edits lists and lays new members out like their neighbours") {
  CHECK(after_lua("[ 3, 1.0, 2 ]", "table.insert(p, 1, 0) p[#p] = table.remove(p, 2)") ==
        "[ 0, 1.0, 2, 3 ]");
  CHECK(after_lua(R"([{"k":2,"n":"a"},{"k":1},{"k":2,"n":"b"}])",
                  "table.sort(p, function(a, b) return a.k < b.k end)") ==
        R"([{"k":1},{"k":2,"n":"a"},{"k":2,"n":"b"}])");
  CHECK(after_root_lua("{\r\n  \"v\" : 1\r\n}\r\n", "v",
                       "p.pos = { y = 2, x = 1 } p.o = json.object('y', 2, 'x', json.null)") ==
        "{\r\n  \"v\" : 2,\r\n  \"pos\" : {\"x\":1,\"y\":2},\r\n  \"o\" : "
        "{\"y\":2,\"x\":null}\r\n}\r\n");
  CHECK(after_lua("{}", "local t = {} p.t = t t[1] = 'late'") == R"({"t":["late"]})");
  CHECK(after_lua(R"({"s":"{\"a\": 1.50}"})",
                  "local s = json.decode(p.s) json.rename(s, 'a', 'b') p.s = json.encode(s)") ==
        R"({"s":"{\"b\": 1.50}"})");
}

TEST_CASE("what JSON cannot hold or Lua cannot tell is an error with its place") {
  CHECK_CONTAINS(after_lua("{}", "p.a = { b = {} }"),
                 "a.b is an empty table, which could be [] or {}");
  CHECK(after_lua(R"({"l":[null]})", "p.l = {} p.m = json.array() p.o = json.object()") ==
        R"({"l":[],"m":[],"o":{}})");
  CHECK_CONTAINS(after_lua("{}", "p.a = { 1, x = 2 }"), "neither all text nor 1, 2, 3");
  CHECK_CONTAINS(after_lua("[1,2]", "p[1] = nil"), "has nil as item 1");
  CHECK_CONTAINS(after_lua("{}", "p.me = p"), "holds itself");
  CHECK_CONTAINS(after_lua("{}", "\n\np.f = print"),
                 "step.lua:4: a save cannot hold a value of type function");
  CHECK_CONTAINS(after_lua("{}", "return true"), "must return the payload or nothing");
  CHECK_CONTAINS(after_lua("{}", "p.a.b = 1"),
                 "step.lua:2: attempt to index a nil value (field 'a')");
  CHECK_CONTAINS(after_lua("{}", "error({})"),
                 "step.lua:2: the script raised an error of type table");
  CHECK_CONTAINS(after_lua(R"({"a":1,"a":2})", "p.b = p.a"), "several members named \"a\"");
  CHECK_THROWS_WITH(after_lua("{}", "if"), doctest::Contains("step.lua:3: unexpected symbol"));
}

TEST_CASE("a Lua step reaches nothing outside itself") {
  CHECK(
      after_lua("{}", "p.all = '' for name in pairs(_G) do p.all = p.all .. name .. ' ' end") ==
      R"({"all":"_G _VERSION assert error getmetatable ipairs json math migrate next pairs pcall print rawequal )"
      R"(rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall "})");
  CHECK(after_lua("{}", "assert(not math.random and not string.dump and not getmetatable(p))") ==
        "{}");
  CHECK_CONTAINS(after_lua("{}", "setmetatable({}, { __gc = print })"), "cannot use __gc");
  CHECK_CONTAINS(after_lua("{}", "p.a = ('%p'):format(p)"), "differs between runs");
  CHECK(after_lua("{}",
                  "p.a = tostring({}) .. ('%s%%p'):format(print) .. select(2, xpcall(error, "
                  "string.upper, 'x'))") == R"({"a":"tablefunction%pX"})");
}

TEST_CASE("a Lua step gives the same bytes in twenty processes") {
  const Scratch scratch;
  scratch.write("savetool.json", one_step(R"("lua":"s.lua")"));
  scratch.write("a.json", zoa({{"p", 1, R"({"a":2.50})"}}));
  scratch.write("s.lua", R"(function migrate(p)
      json.rename(p, "a", "b")
      local set, list = {}, {}
      for i = 1, 300 do set["k" .. i] = i % 3 end
      for key, rank in pairs(set) do list[#list + 1] = { key, rank } end
      table.sort(list, function(x, y) return x[2] < y[2] end)
      p.set, p.list, p.first = set, list, next(set)
    end)");
  CHECK(scratch
            .shell("for i in {1..20}; do savetool migrate a.json -q -o - | cksum; done | uniq -c | "
                   "awk '{print $1, ($3 > 6000)}'")
            .out == "20 1\n");
}

TEST_CASE("a Lua step cannot outlast or swallow its limits") {
  for (const std::string endless :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "local x <close> = setmetatable({}, { __close = function() while true do end end }) while "
        "true do end",
        "pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b')",
        "for _ in ('a'):rep(40):gmatch(('a?'):rep(40) .. ('a'):rep(40) .. 'b') do end",
        "('a'):rep(40):gsub(('[^b]-'):rep(40) .. '%f[b]', '')",
        "(('x'):rep(99) .. ('a'):rep(40)):match('()(a+)' .. ('%a*'):rep(40) .. '%2b$', -40)",
        "(('('):rep(1 << 20)):find('%b()')",
        "('a'):rep(1 << 24):find(('a'):rep(1 << 23) .. 'b', 1, true)",
        "pcall(table.move, {}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
        "local a, b = ('a'):rep(1 << 22), ('a'):rep(1 << 22) while a == b do end"}) {
    CAPTURE(endless);
    CHECK_CONTAINS(after_lua("{}", endless, R"(,"timeout":0.2)"),
                   "step.lua:2: the script ran past its limit");
  }
  for (const std::string hog :
       {"local s = 'x' while true do s = s .. s end", "pcall(string.rep, 'x', 1 << 30)",
        "local s = ('x'):rep(1 << 20) for i = 1, 1e9 do p['k' .. i] = s end"}) {
    CAPTURE(hog);
    CHECK_CONTAINS(after_lua("{}", hog, R"(,"timeout":60)"),
                   "step.lua:2: the script needs more than its limit of 256 MiB");
  }
  CHECK_CONTAINS(after_lua("{}", "local function f() return 1 + f() end f()"),
                 "step.lua:2: stack overflow");
  CHECK(after_lua("{}", "p.a = (''):rep(1 << 60)") == R"({"a":""})");
}

TEST_CASE("a long pattern match that ends gives its result") {
  CHECK(after_lua(R"({"n":2.50})", "p.a = #(('ab '):rep(50000):gsub('(%w+)%s*', '%1'))") ==
        R"({"n":2.50,"a":100000})");
  // Each would be endless if its anchor, start, count, set or error were overlooked.
  const std::string slow = "local s, m = ('a'):rep(40), ('a*'):rep(40) .. 'b' ";
  for (const std::string quick :
       {"assert(not ('x' .. s):find('^' .. m))", "assert(not (s .. 'x'):match(m, -1))",
        "assert(('b' .. s):gsub(m, '', 1) == s)", "assert(not s:find(m, 1, true))",
        "assert(not s:find('[^%l][]a-c]' .. m))", "assert(not pcall(string.find, s, ')' .. m))",
        "assert(not pcall(string.find, s, m:sub(1, -2) .. '[b'))",
        "for _ in s:gmatch('^' .. m) do error() end"}) {
    CAPTURE(quick);
    CHECK(after_lua("{}", slow + quick + " p.a = 1") == R"({"a":1})");
  }
}

TEST_CASE("Lua edits XML and PlayerPrefs in place") {
  const std::string head = "<?xml version='1.0'?>\n<save v='1'>\n  <!-- c -->\n  ";
  const std::string done = replaced(head, "'1'>", "'2'>");
  CHECK(after_root_lua(
            head + "<gold>2.50</gold>\n  <pet  a='1' ><!-- k --><n/></pet>\n  <bag/>\n</save>",
            "@v",
            "p.coins = p.gold p.gold = nil p.bag = { pet = p.pet, ['@size'] = 2, li = { 1, 2 } } "
            "p.pet = nil") == done +
                                  "<coins>2.50</coins>\n  <bag size=\"2\"><li>1</li><li>2</li><pet "
                                  " a='1' ><!-- k --><n/></pet></bag>\n</save>");
  const std::string each = "for _, li in ipairs(json.items(p.li)) do li['@n'] = li['@n'] + 1 end";
  CHECK(after_root_lua(head + "<li n='1'/></save>", "@v", each) == done + "<li n='2'/></save>");
  CHECK(after_root_lua(head + "<li n='1'/><li n='2'/></save>", "@v", each) ==
        done + "<li n='2'/><li n='3'/></save>");
  CHECK(after_root_lua(head + "<li n='1'/><li  n='2'/></save>", "@v",
                       "p.li[1], p.li[2] = p.li[2], p.li[1]")
            .find("n='2'") < head.size() + 8);
  CHECK_CONTAINS(after_root_lua(head + "</save>", "@v", "p.a = json.null"), "XML can hold text");

  const std::string prefs =
      text_of(must(document(fixture("prefs/prefs")).set({"v"}, "1")).document);
  const auto after = document(after_root_lua(prefs, "v", "p.tries = p.lives + 1"));
  CHECK(changes_in(must(save::diff(document(prefs), after))) == "~v +tries");
}

TEST_CASE("Lua keeps the digits of a float in text and copes with what XML leaves open") {
  CHECK(after_lua(R"({"x":104.30000305175781,"b":1.10})",
                  "p.x = tostring(p.x) p.b = json.text(p.b) p.f = json.float32(25 / 7)") ==
        R"({"x":"104.30000305175781","b":"1.10","f":3.5714285})");
  CHECK_CONTAINS(
      after_root_lua("<s v='1'><li><hp>1</hp></li></s>", "@v", "for _ in ipairs(p.li) do end"),
      "ipairs got an object");
  const std::string append =
      "if p.pets == '' then p.pets = json.object() end local pets = json.items(p.pets.li) "
      "table.insert(pets, { name = 'Rex' }) p.pets.li = pets";
  for (const std::string pets : {"", "<li>a</li>", "<li>a</li><li>b</li>"}) {
    CHECK(after_root_lua("<s v='1'><pets>" + pets + "</pets></s>", "@v", append) ==
          "<s v='2'><pets>" + pets + "<li><name>Rex</name></li></pets></s>");
  }
}

TEST_CASE("Lua puts several values into an empty container of a dialect") {
  CHECK(after_root_lua("{\"v\":1, // c\n\"bag\":{},\"l\":[]}", "v",
                       "p.bag.a = 1 p.bag.b = 2 p.l[1] = 3 p.l[2] = 4 p.l[3] = 5") ==
        "{\"v\":2, // c\n\"bag\":{\"a\":1,\"b\":2},\"l\":[3,4,5]}");
}

TEST_CASE("an XML element that Lua moves keeps its own bytes and takes no other's") {
  const std::string a = "<a><!-- A --><x>1</x></a>";
  const std::string inside_b = "<!-- B --><x><![CDATA[1]]></x>";
  const std::string saved = "<r v='1'>" + a + "<b>" + inside_b + "</b><w><k>0</k></w></r>";
  CHECK(after_root_lua(saved, "@v", "p.w.to = p.b p.b = nil") ==
        "<r v='2'>" + a + "<w><k>0</k><to>" + inside_b + "</to></w></r>");
  CHECK(after_root_lua(saved, "@v", "p.c = p.b p.a, p.b = nil", R"(,"drops":["a"])") ==
        "<r v='2'><c>" + inside_b + "</c><w><k>0</k></w></r>");
  CHECK_CONTAINS(after_root_lua(saved, "@v", "p.w.to = { x = 1 }"), "<to><x>1</x></to>");
}

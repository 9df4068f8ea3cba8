// The loss guard, for ops and for steps that it can only watch from outside.
#include "support/steps.hpp"

namespace {

// "kept", or what would be lost.
std::string verdict(const std::string& outcome) {
  const std::size_t start = outcome.find("it would ");
  return !outcome.starts_with("data-loss")
             ? (outcome.starts_with("step-") ? outcome : "kept")
             : outcome.substr(start + 9, outcome.find("; if") - start - 9);
}

std::string by_lua(const std::string& payload, const std::string& body,
                   const std::string& drops = "") {
  return verdict(after_lua(payload, body, R"(,"drops":[)" + drops + "]"));
}

std::string by_ops(const std::string& payload, const std::string& ops,
                   const std::string& drops = "") {
  return verdict(payload_after(
      payload, project(one_step(R"("ops":[)" + ops + R"(],"drops":[)" + drops + "]"))));
}

// For a step in C++ that returns `result`, and so gives the guard no sources.
std::string by_code(const std::string& payload, const std::string& result) {
  const auto step = [=](std::string_view /*payload*/) -> save::Result<std::string> {
    return result;
  };
  return verdict(payload_after(payload, must(save::Project().with({"p", 1, 2, step}))));
}

constexpr const char* kTwoItems = R"({"items":[{"id":"keycard","n":1},{"id":"rifle","n":30}]})";
constexpr const char* kThreeItems =
    R"({"items":[{"id":"axe","n":1,"w":1},{"id":"gem","n":2,"w":7},{"id":"map","n":1,"w":0}]})";

}  // namespace

TEST_CASE("a value that disappears is a loss unless it is empty or declared") {
  CHECK(by_lua(R"({"a":0,"b":1})", "p.a = nil") == "lose a = 0");
  CHECK(by_lua(R"({"a":0,"b":1})", "p.a = nil", R"("a")") == "kept");
  CHECK(by_lua(R"({"a":"","b":[],"c":null,"d":{"e":{},"f":[]}})", "return json.object()") ==
        "kept");
  CHECK(by_lua(R"({"a":{"b":1,"c":[2]}})", "p.a = 0") == R"(lose a = {"b":1,"c":[2]})");
  CHECK(by_lua(R"({"a":{"b":1,"c":2}})", "p.b = p.a.b p.a = nil") == "lose a.c = 2");
  CHECK(by_lua(R"({"s":"{\"a\":1,\"b\":2}"})", R"(p.s = '{"a":1}')") == "lose s.b = 2");
  CHECK(by_lua(kThreeItems, "table.remove(p.items, 2)") ==
        R"(lose items[id=gem] = {"id":"gem","n":2,"w":7})");
}

TEST_CASE("the drops that a refusal offers allow it and nothing more") {
  const std::string strip = "for _, i in ipairs(p.items) do i.w = nil end";
  CHECK_CONTAINS(
      after_lua(kThreeItems, strip),
      R"(items[id=axe].w = 1, and 2 more; if that is intended, give the step "drops": ["items[*].w"])");
  CHECK(by_lua(kThreeItems, strip, R"("items[*].w")") == "kept");
  CHECK(by_lua(kThreeItems, strip, R"("**.w")") == "kept");
  CHECK(by_lua(kThreeItems, strip + " p.items[2].n = nil", R"("items[*].w")") ==
        "lose items[id=gem].n = 2");
}

TEST_CASE("an equal value that was already elsewhere excuses nothing") {
  CHECK(by_lua(R"({"gold":5,"level":5})", "p.gold = nil") == "lose gold = 5");
  CHECK(by_lua(R"({"qty":1,"weight":1})", "p.count = p.qty p.qty = nil p.weight = nil")
            .starts_with("lose"));
  CHECK(by_lua(R"({"l":["a","a"]})", "table.remove(p.l)").starts_with("lose l["));
}

TEST_CASE("a value that moves or merely changes is no loss") {
  CHECK(by_lua(R"({"x":1.50,"y":2})", "return { pos = { p.x, p.y } }") == "kept");
  CHECK(by_lua(R"({"id":7})", "p.key = tostring(p.id) p.id = nil") == "kept");
  CHECK(by_lua(R"({"hp":7,"v":[0,1,2]})",
               "p.hp = { now = p.hp * 2 } for i, n in ipairs(p.v) do p.v[i] = n * 2 end") ==
        "kept");
  CHECK(by_lua(R"({"a":1,"b":2})", "p.a, p.b = p.b, p.a") == "kept");
  CHECK(by_lua(kThreeItems,
               "for _, i in ipairs(p.items) do i.id = 'item.' .. i.id i.n = i.n + 1 end") ==
        "kept");
  CHECK(by_lua(kThreeItems, "table.sort(p.items, function(a, b) return a.w < b.w end)") == "kept");
  CHECK(by_lua(kThreeItems, "p.worn = table.remove(p.items, 1)") == "kept");
  CHECK(by_lua(
            kThreeItems,
            "local m = {} for _, i in ipairs(p.items) do m[i.id] = { i.n, i.w } end p.items = m") ==
        "kept");
}

TEST_CASE("an item that is swapped for another is lost though the list keeps its length") {
  CHECK(by_lua(kThreeItems,
               "table.remove(p.items, 1) table.insert(p.items, { id = 'new', n = 8, w = 9 })")
            .starts_with("lose items[id=axe]"));
  CHECK(by_lua(R"(["a","b","c"])", "table.remove(p, 1) table.insert(p, 'd')") ==
        R"(lose [0] = "a")");
}

TEST_CASE("a rename onto a member overwrites it") {
  const std::string both = R"({"a":1,"b":2})";
  CHECK(by_lua(both, "p.b = p.a p.a = nil") == "overwrite b = 2");
  CHECK(by_lua(both, "json.rename(p, 'a', 'b')").ends_with("= 2"));
  CHECK(by_lua(both, "p.b = p.a p.a = nil", R"("b")") == "kept");
  CHECK(by_lua(both, "p.c = p.b p.b = p.a p.a = nil") == "kept");
  for (const std::string op :
       {R"({"op":"rename","path":"a","to":"b"})", R"({"op":"move","from":"a","path":"b"})",
        R"({"op":"copy","from":"a","path":"b"})"}) {
    CAPTURE(op);
    CHECK(by_ops(both, op) == "overwrite b = 2");
    CHECK(by_ops(both, op, R"("b")") == "kept");
    CHECK(by_ops(R"({"a":1,"b":null})", op) == "kept");
    CHECK(by_ops(both, R"({"op":"copy","from":"b","path":"c"},)" + op) == "kept");
    CHECK(by_ops(R"({"a":1})", R"({"op":"default","path":"b","value":9},)" + op) == "kept");
    CHECK(by_ops(both, R"({"op":"default","path":"b","value":2},)" + op) == "overwrite b = 2");
  }
  CHECK(payload_after(both, project(one_step(
                                R"("ops":[{"op":"rename","path":"a","to":"b"}],"drops":["b"])"))) ==
        R"({"b":1})");
}

TEST_CASE("an op that replaces an object loses its members but one that removes it declares that") {
  const std::string pet = R"({"pet":{"hp":2,"name":"Rex"}})";
  CHECK(by_ops(pet, R"({"op":"add","path":"pet","value":{}})") ==
        R"(overwrite pet = {"hp":2,"name":"Rex"})");
  CHECK(by_ops(pet, R"({"op":"replace","path":"pet","value":{"hp":9}})") ==
        R"(lose pet.name = "Rex")");
  CHECK(by_ops(pet, R"({"op":"replace","path":"pet.hp","value":9})") == "kept");
  CHECK(by_ops(pet, R"({"op":"remove","path":"pet"})") == "kept");
  CHECK(by_ops(pet, R"({"op":"replace","path":"","value":{"new":true}})") == "kept");
  CHECK(
      by_ops(
          pet,
          R"({"op":"rename","path":"pet.hp","to":"life"},{"op":"map","path":"pet.life","values":{"2":"low"}})") ==
      "kept");
}

TEST_CASE("an id that went through a double is a loss") {
  CHECK(by_lua(R"({"id":9007199254740993})", "p.id = math.floor(p.id * 1.0)") ==
        "round id = 9007199254740993");
  CHECK(verdict(payload_after(
            R"({"id":18446744073709551615})",
            project(one_step(R"("exec":["echo","{\"id\":18446744073709552000}"])")))) ==
        "round id = 18446744073709551615");
}

TEST_CASE("the guard sees into XML and into the sections of a root") {
  CHECK(verdict(after_root_lua("<s v='1'><li>a</li><li>b</li></s>", "@v", "p.li = p.li[1]")) ==
        R"(lose li[1] = "b")");
  CHECK(verdict(after_root_lua("<s v='1'><li>a</li></s>", "@v", "p.li = { p.li, 'b' }")) == "kept");
  const Scratch scratch;
  scratch.write("s.lua", "function migrate(root) table.remove(root.packageSections) end");
  const auto steps = must(
      save::Project::parse(R"({"root":{"version":3,"steps":[{"from":2,"to":3,"lua":"s.lua"}]}})",
                           scratch.path("p.json")));
  CHECK(verdict(save_after(zoa({{"a", 1, "[1]"}, {"b", 1, "[2]"}}), steps))
            .starts_with("lose packageSections[packageId=b] ="));
}

TEST_CASE("an id that went through a double is a loss also as text") {
  CHECK(by_lua(R"({"id":76561198012345677})", "p.id = ('%.0f'):format(p.id)") ==
        "round id = 76561198012345677");
  CHECK(by_lua(R"({"id":"76561198012345677"})", "p.id = p.id + 0.0") ==
        R"(round id = "76561198012345677")");
  CHECK(after_lua(R"({"id":"18446744073709551557"})", "p.id = tonumber(tonumber(p.id))") ==
        R"({"id":18446744073709551557})");
  CHECK(by_lua(R"({"id":76561198000000001})", "p.id = { value = p.id / 1 }") ==
        "round id = 76561198000000001");
  CHECK(by_lua(R"({"id":76561198000000001})", "p.id = { p.id, p.id / 1 }") == "kept");
  CHECK(by_lua(R"({"n":NaN})", "p.n = json.null") == "round n = NaN");
}

TEST_CASE("a copy of one object in place of another loses that one") {
  CHECK(by_lua(kThreeItems, "for i = 1, #p.items - 1 do p.items[i + 1] = p.items[i] end")
            .starts_with("overwrite items[1]"));
  CHECK(by_lua(R"({"a":{"hp":5,"n":"Ann"},"b":{"hp":9,"n":"Bob"}})", "p.b = p.a") ==
        R"(overwrite b = {"hp":9,"n":"Bob"})");
  CHECK(by_lua(R"({"a":{"hp":5,"n":"Ann"},"b":{"hp":9,"n":"Bob"}})", "p.a, p.b = p.b, p.a") ==
        "kept");
  CHECK(by_lua(R"([{"door":"open"},{"door":"shut"}])", "p[1].door = 'shut'") == "kept");
  CHECK(by_lua(R"({"l":["axe","gem"]})", "p.l = { 'bread', 'water', 'map' }") ==
        R"(lose l[0] = "axe", and 1 more)");
}

TEST_CASE("drops allow no more than they must") {
  CHECK(by_lua(R"({"done":true,"opt":{"music":false}})", "p.done = nil p.opt.music = true",
               R"("opt.music")") == "lose done = true");
  CHECK(by_lua(kThreeItems, "table.remove(p.items)", R"("items[*]")") == "kept");
  CHECK(by_lua(kThreeItems, "p.items[2].n = nil", R"("items[*]")") == "lose items[id=gem].n = 2");
  CHECK(by_lua(kThreeItems, "p.items = { p.items[2] }", R"("items[n=1]")") == "kept");
  CHECK(by_lua(R"({"a":5,"a":6})", "return json.object()", R"("a")") == "kept");
  CHECK(after_root_lua(R"({"v":1,"x":1})", "v", "return { x = p.x }") == R"({"x":1,"v":2})");
  CHECK(verdict(after_root_lua("<s v='1'><m cur='g'>5</m></s>", "@v", "p.m = 6"))
            .starts_with("lose m"));
}

TEST_CASE("an item that a script replaces with a table of its own is lost") {
  const std::string keycard = R"(lose items[id=keycard] = {"id":"keycard","n":1})";
  CHECK(by_lua(kTwoItems, "table.remove(p.items) table.insert(p.items, { id = 'map', n = 5 })") ==
        R"(lose items[id=rifle] = {"id":"rifle","n":30})");
  CHECK(by_lua(kTwoItems, "p.items[1] = { id = 'map', n = 0 }") == keycard);
  CHECK(by_lua(kTwoItems, "p.items[1] = json.object('id', 'map', 'n', 0)") == keycard);
  CHECK(by_lua(kTwoItems, "p.items[1] = { id = 'map', n = 0 }", R"("items[*]")") == "kept");
  CHECK(by_lua(kTwoItems, "p.items[1] = { id = 'map', n = 1 }") ==
        R"(lose items[0].id = "keycard")");
  CHECK(by_lua(kTwoItems,
               "local it = table.remove(p.items) if it.id == 'rifle' and it.n == 30 then "
               "table.insert(p.items, { id = 'map', n = 30 }) end")
            .ends_with(R"(.id = "rifle")"));
  for (const std::string found_by_reading :
       {"for i, it in ipairs(p.items) do if it.id == 'keycard' and it.n < 2 then "
        "p.items[i] = { id = 'map', n = 0 } end end",
        "p.items = { { id = 'map', n = 0 }, p.items[2] }",
        "p = json.decode(json.encode(p)) p.items[1] = { id = 'map', n = 0 } return p"}) {
    CAPTURE(found_by_reading);
    CHECK(by_lua(kTwoItems, found_by_reading) == keycard);
  }
  CHECK(by_lua(R"([{"x":1,"y":2}])", "p[1] = { x = 8, y = 9 }") == R"(lose [0] = {"x":1,"y":2})");
  CHECK(by_lua(R"({"hand":{"id":"axe"}})", "p.hand = { id = 'map' }") ==
        R"(lose hand = {"id":"axe"})");
  CHECK(by_lua(R"(["a","b"])", "table.remove(p) table.insert(p, 'z')") == R"(lose [1] = "b")");
  CHECK(by_lua("[1,2]", "p[#p] = nil p[#p + 1] = 7") == "lose [1] = 2");
}

TEST_CASE("an item that a script rebuilds from its own fields is no loss") {
  for (const std::string table :
       {"{ id = it.id, n = it.n * 2 }", "{ id = it.id, n = 0 }", "{ key = it.id, count = it.n }",
        "{ id = 'item.' .. it.id, n = 0 }", "{ id = #it.id, n = it.n }",
        "{ id = #it.id, n = it.n + 1 }", "{ item = it, slot = i }"}) {
    CAPTURE(table);
    const std::string each = "for i, it in ipairs(p.items) do ";
    CHECK(by_lua(kTwoItems, each + "p.items[i] = " + table + " end") == "kept");
    CHECK(by_lua(kTwoItems, "local l = {} " + each + "l[i] = " + table + " end p.items = l") ==
          "kept");
  }
  CHECK(by_lua(kTwoItems,
               "local l = {} for _, it in ipairs(p.items) do if it.n > 1 then "
               "l[#l + 1] = { id = it.id, n = it.n * 2 } end end p.items = l",
               R"("items[*]")") == "kept");
  CHECK(by_lua(R"([{"x":1,"y":2},{}])", "p[1] = { x = p[1].x * 5, y = p[1].y * 5 }") == "kept");
  CHECK(by_lua(R"({"pos":{"x":1,"y":2}})", "p.pos = { x = 0, y = 0 }") == "kept");
  CHECK(by_lua(R"({"hand":"axe","all":{"axe":{"id":"axe"}}})", "p.hand = p.all[p.hand]") == "kept");
}

TEST_CASE("an object that a script moves is compared with what it was") {
  const std::string wear = "p.worn = table.remove(p.items, 1) ";
  CHECK(by_lua(kTwoItems, wear + "p.worn.n = 9") == "kept");
  CHECK(by_lua(kTwoItems, wear + "p.worn.n = nil") == "lose items[0].n = 1");
  CHECK(by_lua(R"({"a":{"x":1},"b":{"x":1}})", "p.b = p.a p.a = nil") ==
        R"(overwrite b = {"x":1})");
  CHECK(by_lua(R"({"gold":5})", "p.gold = nil p.level = 5") == "lose gold = 5");
}

TEST_CASE("a script that runs in a child process is guarded alike") {
  const std::string slow = "assert(('ab '):rep(50000):gsub('(%w+)%s*', '%1')) ";
  CHECK(by_lua(R"([{"x":1,"y":2}])", slow + "p[1] = { x = 8, y = 9 }") ==
        R"(lose [0] = {"x":1,"y":2})");
  CHECK(by_lua(kTwoItems, slow + "p.worn = table.remove(p.items) p.worn.n = 9") == "kept");
}

TEST_CASE("a sort is no loss") {
  const std::string c = R"({"k":"c","n":1,"on":true})";
  const std::string b = R"({"k":"b","n":2,"on":true},{"k":"b","n":1,"on":false})";
  const std::string list = '[' + c + ',' + b + ']';
  CHECK(after_lua(list, "table.sort(p, function(x, y) return x.k < y.k end)") ==
        '[' + b + ',' + c + ']');
  CHECK(by_code(list, '[' + b + ',' + c + ']') == "kept");
}

TEST_CASE("the names in a set of empty members are data") {
  const std::string saved = R"({"unlocked":{"jump":{},"dash":{}}})";
  const std::string why = " (the member's name is the data)";
  const std::string whole = R"(lose unlocked = {"jump":{},"dash":{}})" + why;
  CHECK(by_lua(saved, "p.unlocked = nil") == whole);
  CHECK(by_code(saved, "{}") == whole);
  CHECK(by_ops(saved, R"({"op":"replace","path":"unlocked","value":{"jump":{}}})") ==
        "lose unlocked.dash = {}" + why);
  CHECK(by_lua(saved, "p.unlocked.dash = nil p.unlocked.fly = json.object()") ==
        "lose unlocked.dash = {}" + why);
  CHECK(by_lua(saved, "p.unlocked = nil", R"("unlocked")") == "kept");
  for (const std::string sound :
       {"json.rename(p.unlocked, 'dash', 'sprint')", "p.moves = p.unlocked p.unlocked = nil",
        "local l = {} for name in pairs(p.unlocked) do l[#l + 1] = name end p.unlocked = l",
        "for name in pairs(p.unlocked) do p[name] = true end p.unlocked = nil"}) {
    CAPTURE(sound);
    CHECK(by_lua(saved, sound) == "kept");
  }
  CHECK(by_lua(R"({"who":{"name":""}})", "p.nick = p.who.name p.who = nil") == "kept");
  CHECK(by_lua(R"({"who":{"name":"Ann","title":""}})", "p.who.title = nil") == "kept");
  const std::string xml = "<s v='1'><unlocked><DoubleJump/><Dash/></unlocked></s>";
  CHECK(verdict(after_root_lua(xml, "@v", "p.unlocked = nil")).starts_with("lose unlocked ="));
  CHECK(verdict(after_root_lua(xml, "@v", "p.unlocked.Dash = nil")) ==
        R"(lose unlocked.Dash = "")" + why);
  CHECK(verdict(after_root_lua(xml, "@v", "p.unlocked = ''")).starts_with("lose unlocked.Dou"));
}

TEST_CASE("a step without sources loses an item whose id and values all change") {
  CHECK(by_code(kTwoItems, R"({"items":[{"id":"keycard","n":1},{"id":"map","n":5}]})") ==
        R"(lose items[id=rifle] = {"id":"rifle","n":30})");
  for (const std::string edited : {R"({"id":"keycard","n":1},{"id":"gun","n":30})",
                                   R"({"id":"keycard","n":1},{"id":"gun.rifle","n":5})",
                                   R"({"id":"k","n":2},{"id":"r","n":60})"}) {
    CAPTURE(edited);
    CHECK(by_code(kTwoItems, R"({"items":[)" + edited + "]}") == "kept");
  }
}

TEST_CASE("a record whose members are all empty is no set of names") {
  for (const std::string record : {R"({"ids":[],"counts":[]})", R"({"a":"","b":""})",
                                   R"({"a":null,"b":null})", R"({"extra":{}})"}) {
    CAPTURE(record);
    CHECK(by_lua(R"({"r":)" + record + "}", "p.r = nil") == "kept");
  }
  for (const std::string element : {"<m><Flags/></m>", "<m a='1'><Keys/><Flags/></m>"}) {
    CAPTURE(element);
    CHECK(verdict(after_root_lua("<s v='1'>" + element + "</s>", "@v", "p.m.Flags = nil")) ==
          "kept");
  }
}

TEST_CASE("text that is overwritten in a list that grows is lost") {
  const std::string list = R"(["axe","gem","orb"])";
  CHECK(by_lua(list, "for i = 1, #p do p[i + 1] = p[i] end p[1] = 'new'")
            .ends_with(R"([1] = "gem", and 1 more)"));
  CHECK(by_lua(list, "p[3] = 'x' p[4] = 'y'") == R"(overwrite [2] = "orb")");
  CHECK(by_lua(list, "for i = #p, 1, -1 do p[i + 1] = p[i] end p[1] = 'new'") == "kept");
  CHECK(by_lua(list, "p[3] = 'item.' .. p[3] p[4] = 'y'") == "kept");
}

TEST_CASE("a number that is shifted out of a list that grows is lost") {
  CHECK_CONTAINS(by_lua("[5,7,8]", "p[1] = p[2] table.insert(p, 3, 9)"), "[0] = 5");
  CHECK(by_lua("[5,7,8]", "p[1] = p[1] + 1 table.insert(p, 9)") == "kept");
}

TEST_CASE("a table that is filled again for each item loses all but the last") {
  const std::string list = R"([{"s":"a","n":1},{"s":"b","n":2}])";
  for (const std::string made : {"{}", "json.object()"}) {
    CHECK(
        by_lua(list,
               "local t, o = " + made +
                   ", {} for i, it in ipairs(p) do t.s = it.s t.n = it.n * 5 o[i] = t end return o")
            .ends_with(R"([0] = {"s":"a","n":1})"));
  }
  const std::string places = R"([{"at":{"x":1,"y":2}},{"at":{"x":3,"y":4}}])";
  const std::string each = "local t = { x = 0, y = 0 } for _, it in ipairs(p) do ";
  CHECK(by_lua(places, each + "t.x = it.at.x t.y = it.at.y it.at = t end") ==
        R"(overwrite [0].at = {"x":1,"y":2})");
  CHECK(by_lua(places, each + "it.at = t end") == "kept");
}

TEST_CASE("a table of constants replaces an item whatever the script read") {
  const std::string scan =
      "for _, v in ipairs(p.items) do if v.n > 0 and v.id == 'map' then return end end ";
  for (const std::string table : {"{ id = 'map', n = 1 }", "{ ['id'] = \"map\"; n = -1, }",
                                  "{ id = 'map', -- It's new.\n n = 1 }"}) {
    CAPTURE(table);
    for (const std::string saved : {kTwoItems, R"({"items":[{"id":"keycard","n":1}]})"}) {
      CHECK_CONTAINS(by_lua(saved, scan + "p.items[1] = " + table), "keycard");
    }
  }
  CHECK(by_lua(kTwoItems, scan + "p.items[1] = { id = 'card', n = p.items[1].n }") == "kept");
}

TEST_CASE("a script that rebuilds every item may give some another id") {
  CHECK(by_lua(kTwoItems,
               "local new = { rifle = 'gun' } for i, it in ipairs(p.items) do "
               "p.items[i] = { id = new[it.id] or it.id, n = it.n * 2 } end") == "kept");
}

TEST_CASE("a script that rebuilds every item may add or repeat one") {
  const std::string list = R"([{"s":"a","n":1},{"s":"b","n":2}])";
  const std::string rebuild =
      "local o = {} for i, it in ipairs(p) do o[i] = { s = it.s:upper(), n = it.n * 9 } end ";
  CHECK(by_lua(list, rebuild + "table.insert(o, 1, { s = 'new', n = 0 }) return o") == "kept");
  CHECK(by_lua(list, rebuild + "table.insert(o, 1, o[1]) return o") == "kept");
}

TEST_CASE("drops cover the items that a script leaves out while it rebuilds the others") {
  const auto filtered = [](const std::string& table, const std::string& drops) {
    return by_lua(R"([{"s":"a","n":1},{"s":"b","n":2},{"s":"c","n":3}])",
                  "local o = {} for _, it in ipairs(p) do if it.s ~= 'a' then o[#o + 1] = " +
                      table + " end end return o",
                  drops);
  };
  for (const std::string table :
       {"{ item = it.s, count = it.n }", "{ s = it.s:upper(), n = it.n * 100 }"}) {
    CAPTURE(table);
    CHECK(filtered(table, R"("[*]")") == "kept");
    CHECK(filtered(table, R"("[s=a]")") == "kept");
    CHECK(filtered(table, R"("[s=b]")") == R"(lose [0] = {"s":"a","n":1})");
  }
  CHECK(filtered("{ s = it.s .. it.s, n = it.n * 100 }", R"("[s=a]")") == "kept");
  CHECK(filtered("{ item = it.s }", R"("[*]")") == "lose [1].n = 2, and 1 more");
}

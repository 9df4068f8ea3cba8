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

constexpr const char* kThreeItems =
    R"({"items":[{"id":"axe","n":1,"w":1},{"id":"gem","n":2,"w":7},{"id":"map","n":1,"w":0}]})";

}  // namespace

TEST_CASE("a value that disappears is a loss unless it is empty or declared") {
  CHECK(by_lua(R"({"a":0,"b":1})", "p.a = nil") == "lose a = 0");
  CHECK(by_lua(R"({"a":0,"b":1})", "p.a = nil", R"("a")") == "kept");
  CHECK(by_lua(R"({"a":"","b":[],"c":null,"d":{"e":{}}})", "return json.object()") == "kept");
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
      R"(items[id=axe].w = 1, and 2 more; if that is meant, give the step "drops": ["items[*].w"])");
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

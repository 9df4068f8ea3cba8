// Lists in a diff: keys of several members, no order, items that move, and references.
#include <rapidcheck.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/random_json.hpp"
#include "support/saves.hpp"

namespace {

save::SaveDiffReport lists_diff(const std::string& a, const std::string& b,
                                const save::DiffOptions& options = {},
                                const std::string& rules = "{}") {
  return must(save::diff(document(a), document(b), project(rules), options));
}

std::string list_changes(const std::string& a, const std::string& b,
                         const save::DiffOptions& options = {}, const std::string& rules = "{}") {
  return changes_in(lists_diff(a, b, options, rules));
}

// Node i has the number i and points to the nodes that links[i] lists. All can be reached from 0.
struct Graph {
  static Graph random() {
    Graph graph;
    graph.links.resize(1 + pick_below(6));
    for (std::size_t node = 1; node < graph.links.size(); ++node) {
      graph.links[pick_below(node)].push_back(node);
    }
    for (std::size_t extra = pick_below(6); extra > 0; --extra) {
      auto& from = graph.links[pick_below(graph.links.size())];
      from.insert(from.begin() + static_cast<std::ptrdiff_t>(pick_below(from.size() + 1)),
                  pick_below(graph.links.size()));
    }
    return graph;
  }

  bool shares_a_node() const {
    std::size_t count = 0;
    for (const auto& from : links) {
      count += from.size();
    }
    return count >= links.size();
  }

  // With the ids, and for Unity the table, in a random order. Without a reference, `$id` must count
  // in the order of the text to be taken for a numbering.
  std::string written(bool unity) const {
    std::vector<std::size_t> ids(links.size());
    std::iota(ids.begin(), ids.end(), 0);
    for (std::size_t i = 1; i < ids.size(); ++i) {
      std::swap(ids[i], ids[pick_below(i + 1)]);
    }
    std::vector<bool> seen(links.size());
    std::size_t written_so_far = 0;
    nlohmann::ordered_json table = nlohmann::ordered_json::array();
    const std::function<nlohmann::ordered_json(std::size_t)> write =
        [&](std::size_t node) -> nlohmann::ordered_json {
      ids[node] = unity || shares_a_node() ? ids[node] : ++written_so_far;
      const std::string id = std::to_string(ids[node]);
      nlohmann::ordered_json use =
          unity ? nlohmann::ordered_json{{"rid", ids[node]}} : nlohmann::ordered_json{{"$ref", id}};
      if (seen[node]) {
        return use;
      }
      seen[node] = true;
      nlohmann::ordered_json object = unity ? use : nlohmann::ordered_json{{"$id", id}};
      object["n"] = static_cast<double>(node);
      object["to"] = nlohmann::ordered_json::array();
      for (const std::size_t next : links[node]) {
        auto child = write(next);
        object["to"].push_back(std::move(child));
      }
      if (unity) {
        table[ids[node]] = object;
      }
      return unity ? use : object;
    };
    const nlohmann::ordered_json top = write(0);
    return (unity ? nlohmann::ordered_json{{"top", top}, {"references", {{"RefIds", table}}}} : top)
        .dump();
  }

  std::vector<std::vector<std::size_t>> links;
};

}  // namespace

TEST_CASE("a key may have several members and its paths lead back to the item") {
  const std::string a =
      R"({"t":[{"z":"a,b","p":{"x":1},"v":1},{"z":"a,b","p":{"x":2},"v":2},{"z":"c","p":{"x":1},"v":2}]})";
  const std::string b = replaced(a, R"({"x":2},"v":2)", R"({"x":2},"v":9)");
  const std::string path = R"(t[z="a,b",p.x=2].v)";
  CHECK(list_changes(a, b, {.keys = {{"t", {"z", "p.x"}}}}) == '~' + path);
  CHECK(list_changes(a, b, {}, R"({"root":{"keys":{"t":["z","p.x"]}}})") == '~' + path);
  CHECK(must(document(b).get({path})).at(0).json == "9");
  CHECK(must(document(b).get({"t[p.x=1,z=a,b].v"})).at(0).json == "1");
  CHECK(list_changes(R"([{"a":"1","b":"23"}])", R"([{"a":"12","b":"3"}])",
                     {.keys = {{"", {"a", "b"}}}}) == "-[a=1,b=23] +[a=12,b=3]");
  CHECK(list_changes(R"([{"id":1,"l":[{"s":1.5,"n":1}]}])", R"([{"id":1,"l":[{"s":1.5,"n":2}]}])",
                     {.keys = {{"[*].l", {"s"}}}}) == "~[id=1].l[s=1.5].n");
}

TEST_CASE("an unordered list differs only by what it holds and how often") {
  const save::DiffOptions everywhere{.unordered = {"**"}};
  const auto shuffled = lists_diff(R"([1,[2,3],"a",1])", R"(["a",1,1,[3,2]])", everywhere);
  CHECK_FALSE(shuffled.has_changes());
  CHECK(shuffled.ignored_count == 2);
  CHECK(list_changes("[1,1,2]", "[2,1,2]", everywhere) == "-[1] +[2]");
  CHECK(list_changes(R"([{"a":1.5,"b":1.5},{"a":2.5,"b":2.5}])",
                     R"([{"a":2.5,"b":2.5},{"a":1.5,"b":9.5}])", everywhere) == "~[1].b");
  CHECK(list_changes(R"({"l":[[1,2],3]})", R"({"l":[3,[2,1]]})", {},
                     R"({"root":{"unordered":["l"]}})") == "~l[1][0] ~l[1][1]");
  CHECK(list_changes(R"([{"id":1},{"id":2}])", R"([{"id":2},{"id":1}])", everywhere).empty());
}

TEST_CASE("an item that moved and changed is one item") {
  const auto report = lists_diff(R"({"bag":[{"id":"key","n":1,"old":1}],"chest":[]})",
                                 R"({"bag":[],"chest":[{"id":"key","n":2}]})");
  CHECK(changes_in(report) == "~chest[id=key] -bag[id=key].old ~chest[id=key].n");
  CHECK(report.entries[0].changes.at(0).moved_from == "bag[id=key]");
  CHECK(list_changes(R"([{"x":1.5,"y":2.5},[7],[8],[9]])", R"([[7],[8],[9],{"x":1.5,"y":3.5}])") ==
        "~[3] ~[3].y");
  CHECK(list_changes(R"({"a":["q",1],"b":[]})", R"({"a":[],"b":["q",1]})") == "-a[1] ~b[0] +b[1]");
  CHECK(list_changes(R"({"pets":[{"id":3,"hp":1,"kind":"cat"}],"quests":[]})",
                     R"({"pets":[],"quests":[{"id":3,"step":4,"goal":"x"}]})") ==
        "-pets[id=3] +quests[id=3]");
  CHECK(list_changes(R"({"a":[{"id":1}],"b":[]})", R"({"a":[],"b":[{"id":1}]})",
                     {.ignore = {"b"}}) == "-a[id=1]");
  const auto across = lists_diff(zoa({{"bag", 1, R"([{"id":1}])"}, {"chest", 1, "[]"}}),
                                 zoa({{"bag", 1, "[]"}, {"chest", 1, R"([{"id":1}])"}}));
  CHECK(across.entries.at(1).changes.at(0).summary == "moved to chest [id=1]");
}

TEST_CASE("renumbered references are compared by what they point to") {
  const std::string a =
      R"({"$id":"1","l":[{"$id":"2","name":"axe"},{"$id":"3","name":"gem"}],"held":{"$ref":"3"}})";
  const std::string inserted =
      R"({"$id":"1","l":[{"$id":"2","name":"map"},{"$id":"3","name":"axe"},{"$id":"4","name":"gem"}],"held":{"$ref":"4"}})";
  CHECK(list_changes(a, inserted) == "+l[name=map]");
  const auto redirected = lists_diff(a, replaced(inserted, R"("$ref":"4")", R"("$ref":"3")"));
  CHECK(changes_in(redirected) == "+l[name=map] ~held");
  CHECK(redirected.entries[0].changes.at(1).new_label == "another object, now at l[1]");
  CHECK(list_changes(R"({"a":{"$id":"1","n":1},"b":{"$ref":"1"}})",
                     R"({"b":{"$id":"7","n":2},"a":{"$ref":"7"}})") == "~b.n");
  CHECK(list_changes(R"({"a":{"$id":"1","n":1},"b":{"$ref":"1"}})",
                     R"({"a":{"$id":"1","n":1},"b":{"$id":"2","n":1}})") == "~b");
  CHECK(list_changes(R"({"$id":"doc-a"})", R"({"$id":"doc-b"})") == "~$id");
  CHECK(list_changes(R"({"$id":"1","r":{"$ref":"9"}})", R"({"$id":"2","r":{"$ref":"9"}})") ==
        "~$id");
}

TEST_CASE("Unity's table of references is compared through its uses") {
  const auto unity = [](const std::string& uses, const std::string& table) {
    return R"({"uses":[)" + uses + R"(],"references":{"version":2,"RefIds":[)" + table + "]}}";
  };
  const std::string a =
      unity(R"({"rid":1000},{"rid":-2})",
            R"({"rid":-2,"type":{}},{"rid":1000,"type":{"class":"Axe"},"data":{"n":1}})");
  CHECK(list_changes(
            a, unity(R"({"rid":7},{"rid":-2})",
                     R"({"rid":7,"type":{"class":"Axe"},"data":{"n":2}},{"rid":-2,"type":{}})")) ==
        "~references.RefIds[0].data.n");
  CHECK(list_changes(a, replaced(a, R"({"rid":-2})", R"({"rid":1000})")).find("uses[") !=
        std::string::npos);
}

TEST_CASE("two numberings of a graph differ exactly when its links do") {
  CHECK(rc::check([] {
    const bool unity = pick_below(2) == 0;
    const Graph graph = Graph::random();
    RC_ASSERT(list_changes(graph.written(unity), graph.written(unity)).empty());
    const Graph other = Graph::random();
    RC_ASSERT(lists_diff(graph.written(unity), other.written(unity)).has_changes() ==
              (graph.links != other.links));
    Graph turned = graph;
    auto& from = turned.links[pick_below(turned.links.size())];
    std::ranges::reverse(from);
    RC_ASSERT(lists_diff(graph.written(unity), turned.written(unity)).has_changes() ==
              (graph.links != turned.links));
  }));
}

TEST_CASE("a graph is the same wherever its shared objects are written out") {
  CHECK(rc::check([] {
    // Nodes look alike, so that only their links tell them apart.
    const std::size_t size = 2 + pick_below(7);
    std::vector<std::array<std::vector<std::size_t>, 2>> links(size);
    for (auto& lists : links) {
      for (std::size_t count = 1 + pick_below(5); count > 0; --count) {
        lists.at(pick_below(2)).push_back(pick_below(size));
      }
    }
    const auto written = [&] {
      std::map<std::size_t, std::string> ids;
      const std::function<nlohmann::ordered_json(std::size_t)> write = [&](std::size_t node) {
        const auto [id, fresh] = ids.emplace(node, std::to_string(ids.size() + 1));
        nlohmann::ordered_json object{{fresh ? "$id" : "$ref", id->second}};
        const std::size_t first = pick_below(2);
        for (std::size_t turn = 0; fresh && turn < 2; ++turn) {
          nlohmann::ordered_json list = nlohmann::ordered_json::array();
          for (const std::size_t next : links[node].at(first ^ turn)) {
            list.push_back(write(next));
          }
          object["v"] = node % 2;
          object[first == turn ? "p" : "q"] = list;
        }
        return object;
      };
      return write(0).dump();
    };
    RC_ASSERT(list_changes(written(), written()).empty());
  }));
}

TEST_CASE("a patch keeps digits and replaces what a pointer cannot reach") {
  const auto patch = [](const std::string& a, const std::string& b) {
    return must(save::json_patch(document(a), document(b)));
  };
  CHECK(patch(R"({"a/~":9007199254740992,"v":2})", R"({"v":2.0,"a/~":9007199254740993})") ==
        "[\n"
        R"(  {"op":"replace","path":"/v","value":2.0},)"
        "\n"
        R"(  {"op":"replace","path":"/a~1~0","value":9007199254740993})"
        "\n]\n");
  CHECK(patch(R"({"a":"\u00e9"})", R"({ "a":"é" })") == "[]\n");
  CHECK_CONTAINS(patch(R"({"a":1,"a":2})", R"({"a":1,"a":3})"),
                 R"("path":"","value":{"a":1,"a":3})");
  CHECK_CONTAINS(patch(R"({"d":4})", R"({"$type":"S","d":4})"),
                 R"("path":"","value":{"$type":"S","d":4})");
  const std::string before = R"([{"id":"axe","n":1},{"id":"gem","n":2}])";
  const std::string after = R"([{"id":"map","n":1},{"id":"axe","n":1},{"id":"gem","n":3}])";
  CHECK(nlohmann::json::parse(before).patch(nlohmann::json::parse(patch(before, after))).dump() ==
        after);
}

TEST_CASE("a poorly inferred key hides nothing from a rule or from a history") {
  const std::string a = R"({"inv":[{"id":"sword","n":1},{"id":"potion","n":5}]})";
  CHECK(list_changes(a, replaced(a, "sword", "junk"), {.ignore = {"inv[id=junk]"}}) ==
        "-inv[id=sword]");
  save::History history({"inv[*].n"});
  must(history.add(document(a)));
  const auto points =
      must(history.add(document(R"({"inv":[{"id":"sword","n":5},{"id":"gem","n":1}]})")));
  CHECK(points.at(0).changes.at(0).path == "[id=sword].n");
}

TEST_CASE("two references that swap are named and their targets are not") {
  const std::string table =
      R"(,"references":{"RefIds":[{"rid":1,"data":{"n":"axe"}},{"rid":2,"data":{"n":"bow"}}]}})";
  CHECK(list_changes(R"({"main":{"rid":1},"off":{"rid":2})" + table,
                     R"({"main":{"rid":2},"off":{"rid":1})" + table) == "~main ~off");
}

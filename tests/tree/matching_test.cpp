// Which item a diff takes for which, what it calls them, and that no pairing hides a change.
#include <rapidcheck.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/random_json.hpp"
#include "support/saves.hpp"

namespace {

// Also checks that `get` takes each path, and finds there the value that the change shows.
save::SaveDiffReport matched(const std::string& a, const std::string& b,
                             const save::DiffOptions& options = {}) {
  const save::Document first = document(a);
  const save::Document second = document(b);
  save::SaveDiffReport report = must(save::diff(first, second, {}, options));
  for (const save::SaveDiffEntry& entry : report.entries) {
    for (const save::Change& change : entry.changes) {
      const bool removed = change.operation == save::SaveDiffOperation::Removed;
      const auto found = must((removed ? first : second).get({change.path, entry.section}));
      const auto& shown = removed ? change.old_value : change.new_value;
      if (found.size() != 1 || (shown && !a.starts_with('<') && found[0].json != *shown)) {
        throw std::runtime_error(change.path + " leads to another value");
      }
    }
  }
  return report;
}

// Each change as its sign and path, then its labels in brackets and its item's name in braces.
// A replacement has the sign "=".
std::string told(const save::SaveDiffReport& report) {
  std::string text;
  for (const save::SaveDiffEntry& entry : report.entries) {
    for (const save::Change& change : entry.changes) {
      const std::string labels = change.is_replacement ? change.old_label + '>' + change.new_label
                                                       : change.old_label + change.new_label;
      text += text.empty() ? "" : " ";
      text += change.is_replacement                                  ? '='
              : change.operation == save::SaveDiffOperation::Added   ? '+'
              : change.operation == save::SaveDiffOperation::Removed ? '-'
                                                                     : '~';
      text += change.path + (labels.empty() ? "" : '(' + labels + ')');
      text += change.item_name.empty() ? "" : '{' + change.item_name + '}';
      text += change.noise ? "?" : "";
    }
  }
  return text;
}

std::string told(const std::string& a, const std::string& b,
                 const save::DiffOptions& options = {}) {
  return told(matched(a, b, options));
}

std::string xml_entry(const std::string& key, int value) {
  return "<item><key><string>" + key + "</string></key><value><int>" + std::to_string(value) +
         "</int></value></item>";
}

std::string xml_save(const std::string& inside) {
  return R"(<S xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><l>)" + inside + "</l></S>";
}

std::vector<int> random_tiles(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> tiles(count);
  for (int& tile : tiles) {
    tile = static_cast<int>(random() % 4);
  }
  return tiles;
}

save::SaveDiffReport tile_diff(const std::vector<int>& a, const std::vector<int>& b) {
  return must(save::diff(document(nlohmann::json(a).dump()), document(nlohmann::json(b).dump())));
}

}  // namespace

TEST_CASE("a key goes wherever a path goes") {
  const std::string a = R"({"l":[{"base":"{\"id\":\"ann\"}","friend":true,"xp":1},
                                 {"base":"{\"id\":\"bob\"}","friend":false,"xp":2}]})";
  const std::string b = R"({"l":[{"base":"{\"id\":\"bob\"}","friend":false,"xp":3},
                                 {"base":"{\"id\":\"ann\"}","friend":true,"xp":4}]})";
  const std::string expected = "~l? ~l[base.id=bob].xp ~l[base.id=ann].xp";
  CHECK(told(a, b) == expected);
  CHECK(told(a, b, {.keys = {{"l", {"base.id"}}}}) == expected);
  CHECK(matched(a, b, {.keys = {{"l", {"base.id"}}}}).findings.empty());
  CHECK(told(a, b, {.ignore = {"l[base.id=bob]"}}) == "~l? ~l[base.id=ann].xp");
  CHECK(told(R"([{"who":{"id":1},"a":1,"b":1},{"who":{"id":2},"a":2,"b":2}])",
             R"([{"who":{"id":2},"a":2,"b":3},{"who":{"id":1},"a":1,"b":1}])") ==
        "~? ~[who.id=2].b");
  CHECK(told(R"([{"at":[1,2],"n":1}])", R"([{"at":[1,2],"n":2}])", {.keys = {{"", {"at[1]"}}}}) ==
        R"(~["at[1]"=2].n)");
  CHECK(told(xml_save(R"(<i><k a="1">x</k><n>1</n></i>)"),
             xml_save(R"(<i><k a="1">x</k><n>2</n></i>)"),
             {.keys = {{"l.i", {"k"}}}}) == "~l.i[k=x].n");
}

TEST_CASE("a few items that share an id do not cost the others theirs") {
  nlohmann::json a = nlohmann::json::array();
  for (const char* id : {"a", "b", "c", "d", "e", "f", "g", "cop", "cop"}) {
    a.push_back({{"id", id}, {"hp", 1}});
  }
  nlohmann::json b = a;
  std::swap(b[0], b[5]);
  b[0]["hp"] = 2;
  b[8]["hp"] = 3;
  CHECK(told(a.dump(), b.dump()) == "~? ~[id=f].hp ~[8].hp{cop}");
}

TEST_CASE("a count or version or coordinate is never the key") {
  for (const std::string name : {"ProductCount", "DataVersion", "tileX", "odd"}) {
    const auto boxes = [&](int first, int second) {
      return nlohmann::json{{{name, first}, {"p", 1.5}}, {{name, second}, {"p", 7.5}}}.dump();
    };
    CHECK(told(boxes(5, 9), boxes(4, 5)) == "~[0]." + name + " ~[1]." + name);
    CHECK(told(boxes(5, 9), boxes(9, 5)) == "~[0]." + name + " ~[1]." + name);
  }
  CHECK(told(R"([{"build":"1.2","n":1}])", R"([{"build":"1.2","n":2}])") == "~[0].n");
  CHECK(told(R"([{"ownerId":1,"x":1.5},{"ownerId":2,"x":2.5}])",
             R"([{"ownerId":2,"x":1.5},{"ownerId":3,"x":2.5}])") == "~[0].ownerId ~[1].ownerId");
}

TEST_CASE("an id that only numbers the items gives way to one that lasts") {
  CHECK(
      told(
          R"([{"ID":0,"SID":"city","t":5},{"ID":1,"SID":"core","t":7}])",
          R"([{"ID":0,"SID":"city","t":5},{"ID":1,"SID":"ridge","t":0},{"ID":2,"SID":"core","t":7}])") ==
      "+[SID=ridge](ridge) ~[SID=core].ID");
  CHECK(told(R"([{"ID":0,"SID":"city","t":5},{"ID":1,"SID":"core","t":7}])",
             R"([{"ID":1,"SID":"city","t":5},{"ID":2,"SID":"core","t":7}])") ==
        "~[SID=city].ID ~[SID=core].ID");
}

TEST_CASE("an ignored member neither pairs items nor tells them apart") {
  CHECK(told(R"({"l":[{"t":1,"v":0.5},{"t":2,"v":1.5}]})",
             R"({"l":[{"t":2,"v":0.5},{"t":3,"v":1.5}]})", {.ignore = {"l[*].t"}})
            .empty());
  CHECK(told(R"([{"id":"a","v":0.5},{"id":"b","v":1.5}])",
             R"([{"id":"b","v":0.5},{"id":"c","v":2.5}])", {.ignore = {"**.id"}}) == "~[1].v{c}");
  CHECK(told(R"([{"t":1,"v":0.5},{"t":2,"v":1.5},{"t":3,"v":2.5}])",
             R"([{"t":4,"v":1.5},{"t":5,"v":2.5},{"t":6,"v":3.5}])",
             {.ignore = {"**.t"}}) == "-[0] +[2]");
}

TEST_CASE("a dictionary of key and value items is matched by key") {
  CHECK(told(xml_save(xml_entry("Abigail", 10) + xml_entry("Lewis", 20) + xml_entry("Robin", 30)),
             xml_save(xml_entry("Abigail", 10) + xml_entry("Lewis", 25) + xml_entry("Sam", 0))) ==
        "-l.item[key.string=Robin](Robin) ~l.item[key.string=Lewis].value.int "
        "+l.item[key.string=Sam](Sam)");
  CHECK(told(xml_save(xml_entry("Robin", 1)), xml_save(xml_entry("Sam", 1))) ==
        "-l.item[key.string=Robin](Robin) +l.item[key.string=Sam](Sam)");
  CHECK(told(xml_save(xml_entry("Sam", 1)), xml_save(xml_entry("Sam", 2))) ==
        "~l.item.value.int{Sam}");
  CHECK(told(xml_save(xml_entry("Robin", 1) + xml_entry("Sam", 1)), xml_save("")) ==
        "-l.item[key.string=Robin](Robin) -l.item[key.string=Sam](Sam)");
  CHECK(told(R"([{"Key":"Lewis","Value":20},{"Key":"Robin","Value":30}])",
             R"([{"Key":"Lewis","Value":25},{"Key":"Sam","Value":30}])") ==
        "-[Key=Robin](Robin) ~[Key=Lewis].Value +[Key=Sam](Sam)");
  CHECK(told(R"([{"key":{"x":1,"y":2},"value":{"name":"Weeds","hp":1}},
                 {"key":{"x":1,"y":3},"value":{"name":"Twig","hp":1}},
                 {"key":{"x":2,"y":3},"value":{"name":"Oak","hp":1}}])",
             R"([{"key":{"x":1,"y":3},"value":{"name":"Stone","hp":5}},
                 {"key":{"x":2,"y":3},"value":{"name":"Oak","hp":2}}])") ==
        "-[key.x=1,key.y=2](Weeds) =[key.x=1,key.y=3].value(Twig>Stone) "
        "~[key.x=2,key.y=3].value.hp{Oak}");
}

TEST_CASE("a dictionary of two parallel lists is matched by key") {
  const std::string a = R"({"keys":["Abigail","Robin","Lewis"],"values":[10,30,20]})";
  const std::string b = R"({"keys":["Abigail","Lewis","Sam"],"values":[10,25,0]})";
  CHECK(told(a, b) == "-values[1](Robin) ~values[1]{Lewis} +values[2](Sam)");
  CHECK(told(a, b, {.ignore = {"values"}}) == "-keys[1](Robin) +keys[2](Sam)");
  CHECK(told(a, b, {.only = {"keys"}}) == "-keys[1](Robin) +keys[2](Sam)");
  CHECK(told(R"({"m_Keys":["a","b"],"m_Values":[1,2]})",
             R"({"m_Keys":["b","a"],"m_Values":[2,1]})") == "~m_Keys?");
  CHECK(told(R"({"keys":["a","b"],"values":[1,2]})", R"({"keys":["b","a"],"values":[1,2]})",
             {.ignore_noise = true}) == "~values[0]{b} ~values[1]{a}");
  CHECK(told(R"({"keys":["a","b"],"values":[1,2],"z":[3,4]})",
             R"({"keys":["b","a"],"values":[2,1],"z":[3,4]})") == "~keys");
  CHECK(told(R"({"TrashIDs":["can","bag"],"TrashQuantities":[2,1]})",
             R"({"TrashIDs":["bag"],"TrashQuantities":[5]})") ==
        "-TrashQuantities[0](can) ~TrashQuantities[0]{bag}");
  const std::string two = "<keys><li>a</li><li>b</li></keys><values><li>1</li><li>2</li></values>";
  CHECK(told(xml_save(two), xml_save("<keys><li>b</li></keys><values><li>3</li></values>")) ==
        "-l.values.li[0](a) ~l.values.li[0]{b}");
  CHECK(told(xml_save("<keys/><values/>"), xml_save(two)) ==
        "+l.values.li[0](a) +l.values.li[1](b)");
}

TEST_CASE("an item that was replaced or emptied is one change") {
  const std::string axe = R"(<Item xsi:type="Tool"><name>Axe</name></Item>)";
  const std::string fiber =
      R"(<Item xsi:type="Object"><name>Fiber</name><Stack>54</Stack><price>1</price></Item>)";
  const std::string nil = R"(<Item xsi:nil="true"/>)";
  const std::string stone = replaced(replaced(fiber, "Fiber", "Stone"), "54", "2");
  CHECK(told(xml_save(axe + fiber), xml_save(axe + nil)) == "=l.Item[1](Fiber>)");
  CHECK(told(xml_save(axe + nil), xml_save(axe + fiber)) == "=l.Item[1](>Fiber)");
  CHECK(told(xml_save(axe + fiber), xml_save(axe + stone)) == "=l.Item[1](Fiber>Stone)");
  CHECK(told(xml_save(fiber), xml_save(stone)) == "=l.Item(Fiber>Stone)");
  CHECK(told(xml_save(nil + fiber), xml_save(nil + replaced(fiber, "54", "9"))) ==
        "~l.Item[1].Stack{Fiber}");
  for (const std::string empty : {"null", "{}", R"({"id":"","n":0})"}) {
    CHECK(told(R"([{"id":"axe","n":1},{"id":"gem","n":2}])",
               R"([{"id":"axe","n":1},)" + empty + ']') == "=[1](gem>)");
    CHECK(told(R"({"held":{"id":"gem","n":2}})", R"({"held":)" + empty + '}') == "=held(gem>)");
  }
  CHECK(told(R"(["{\"ID\":\"gem\",\"n\":2}","{\"ID\":\"\",\"n\":0}","{\"ID\":\"\",\"n\":0}"])",
             R"(["{\"ID\":\"\",\"n\":0}","{\"ID\":\"\",\"n\":0}","{\"ID\":\"map\",\"n\":1}"])") ==
        "=[0](gem>) =[2](>map)");
  const save::Change change =
      matched(R"([{"id":4,"n":1}])", R"([{"id":5,"n":2}])").entries[0].changes.at(0);
  CHECK(change.old_value == R"({"id":4,"n":1})");
  CHECK(change.new_label == "id 5");
}

TEST_CASE("a thing that changed is not taken for another") {
  CHECK(told(R"([null,{"name":"Rex","hp":1,"age":2}])",
             R"([null,{"name":"Max","hp":1,"age":2}])") == "~[1].name{Max}");
  CHECK(told(R"([null,{"id":1,"name":"Rex","hp":1}])", R"([null,{"id":1,"name":"Max","hp":2}])") ==
        "~[1].name{Max} ~[1].hp{Max}");
  CHECK(told(R"({"player":{"id":1,"gold":1}})", R"({"player":{"id":2,"gold":2}})") ==
        "~player.id ~player.gold");
  CHECK(told(R"({"flags":{}})", R"({"flags":{"a":1,"b":1}})") == "+flags.a +flags.b");
  CHECK(told(R"([{"id":"a","n":1},{"id":"a","n":1},{"id":"b","n":1}])",
             R"([{"id":"a","n":1},{"id":"a","n":1},{"id":"c","n":1},{"id":"b","n":2}])") ==
        "+[2](c) ~[3].n{b}");
}

TEST_CASE("items are called by the best name that they have") {
  const auto name = [](const std::string& item) {
    return matched("[]", '[' + item + ']').entries.at(0).changes.at(0).new_label;
  };
  CHECK(name(R"({"id":"o771","displayName":"Fiber"})") == "Fiber");
  CHECK(name(R"({"GUID":"5403d0d1-dd35-45de-9a97-82f7ebdd9a56","TrashID":"can"})") == "can");
  CHECK(name(R"({"BaseData":"{\"ItemString\":\"{\\\"ID\\\":\\\"pot\\\"}\"}"})") == "pot");
  CHECK(name(R"({"n":3,"thing":{"name":"Coal"}})") == "Coal");
  CHECK(name(R"({"ownerName":"Ann","x":1})").empty());
}

TEST_CASE("alignment holds past a thousand edits among few kinds of item") {
  const std::vector<int> a = random_tiles(20'000, 1);
  std::vector<int> b = random_tiles(1100, 2);
  b.insert(b.end(), a.begin(), a.end());
  b[15'000] = 9;
  const save::SaveDiffReport grown = tile_diff(a, b);
  CHECK(grown.entries[0].changes.size() == 1101);
  CHECK(grown.entries[0].changes.at(1099).path == "[1099]");
  CHECK(tile_diff(b, a).entries[0].changes.size() == 1101);

  b = random_tiles(3000, 3);
  b.insert(b.end(), a.begin(), a.end() - 2500);
  CHECK(tile_diff(a, b).entries[0].changes.size() <= 5500);

  const save::SaveDiffReport unrelated = tile_diff(a, random_tiles(20'001, 4));
  CHECK(unrelated.findings.at(0).code == "unaligned-list");
}

TEST_CASE("a log follows every item that its selector fits") {
  save::History history({"Items[ID=gem].n"});
  const auto next = [&](const std::string& items) {
    return must(history.add(document(R"({"Items":[)" + items + "]}"))).at(0);
  };
  CHECK(next(R"({"ID":"gem","n":1})").value == "1");
  const save::HistoryPoint split = next(R"({"ID":"gem","n":1},{"ID":"gem","n":4})");
  CHECK(split.value == "[1,4]");
  CHECK(split.changes.at(0).new_value == "[1,4]");
  const save::HistoryPoint gone = next("");
  CHECK(gone.old_value == "[1,4]");
  CHECK_FALSE(gone.value);

  save::History tags({"[ID=gem].tags[*]"});
  must(tags.add(document(R"([{"ID":"gem","tags":[1]},{"ID":"gem","tags":[2]}])")));
  CHECK(must(tags.add(document(R"([{"ID":"gem","tags":[1]},{"ID":"gem","tags":[3]}])")))
            .at(0)
            .changes.at(0)
            .path == "[1][0]");
}

TEST_CASE("narrowing lists some changes and counts the rest") {
  const std::string a =
      R"({"gold":1,"bag":[{"id":"axe","n":1},null,{"id":"gem","n":1}],"m":{"x":1}})";
  const std::string b = R"({"gold":2,"bag":[{"id":"axe","n":2},null,null]})";
  const auto only = [&](const std::string& path) {
    const save::SaveDiffReport report = matched(a, b, {.only = {path}});
    CHECK(report.has_changes());
    return told(report) + " and " + std::to_string(report.outside_count);
  };
  CHECK(only("gold") == "~gold and 3");
  CHECK(only("bag[*].n") == "~bag[0].n{axe} =bag[2](gem>) and 2");
  CHECK(only("bag[id=gem]") == "=bag[2](gem>) and 3");
  CHECK(only("**.x") == "-m and 3");
  CHECK(only("m.y") == " and 4");
  CHECK(matched(a, b, {.ignore = {"gold"}, .only = {"m"}}).outside_count == 2);
  CHECK_FALSE(matched(a, a, {.only = {"gold"}}).has_changes());
  CHECK(told(R"({"a":[{"id":1}],"b":[]})", R"({"a":[],"b":[{"id":1}]})", {.only = {"a"}}) ==
        "~b[id=1]");

  const save::SaveDiffReport sections =
      matched(zoa({{"p", 1, R"({"n":1})"}, {"q", 1, R"({"gold":1})"}, {"r", 1, "{}"}}),
              zoa({{"p", 1, R"({"n":2})"}}), {.only = {"gold"}});
  CHECK(sections.outside_count == 2);
  CHECK(sections.entries_by_operation(save::SaveDiffOperation::Removed).at(0)->section == "q");
  CHECK(sections.count(save::SaveDiffOperation::Modified) == 0);
}

TEST_CASE("however items are paired a difference is reported and narrowing loses none") {
  CHECK(rc::check([] {
    using nlohmann::json;
    const std::size_t shape = pick_below(6);
    const auto item = [&]() -> json {
      std::string id = std::vector<std::string>{"", "a", "b", "c", "d"}[pick_below(5)];
      json plain{{"id", id}, {"n", pick_below(2)}};
      switch (pick_below(8) == 0 ? pick_below(7) : shape) {
        case 0: return plain;
        case 1: return plain.dump();
        case 2: return {{"base", plain.dump()}, {"slot", pick_below(4)}};
        case 3: return {{"key", {{"x", pick_below(4)}}}, {"value", plain}};
        case 4: return {{"name", id}, {"odd", pick_below(4)}};
        case 5: return id;
        default: return nullptr;
      }
    };
    const auto vary = [&](json save) {
      for (std::size_t edits = 1 + pick_below(3); edits > 0; --edits) {
        const std::size_t size = save["keys"].size();
        json& list = save[pick_below(2) == 0 ? "keys" : "values"];
        if (size == 0 || pick_below(3) == 0) {
          save["keys"].push_back(item());
          save["values"].push_back(item());
        } else if (pick_below(2) == 0) {
          list[pick_below(size)] = item();
        } else {
          std::swap(list[0], list[size - 1]);
        }
      }
      return save;
    };
    const json a = vary(vary({{"keys", json::array()}, {"values", json::array()}}));
    const json b = vary(a);
    const std::string name = pick_below(2) == 0 ? "values" : "other";
    const std::string first = replaced(a.dump(), "values", name);
    const std::string second = replaced(b.dump(), "values", name);
    const save::SaveDiffReport all = matched(first, second);
    RC_ASSERT(all.has_changes() == (a != b));
    const save::SaveDiffReport some = matched(first, second, {.only = {name + "[*].n"}});
    RC_ASSERT(some.outside_count + (some.entries.empty() ? 0 : some.entries[0].changes.size()) ==
              all.entries[0].changes.size());
  }));
}

// What stays true when a save is edited, so that its serializer loads it as it reads.
#include "support/steps.hpp"

TEST_CASE("strings may hold control characters and the escapes of C") {
  const std::string save = "{\"a\":\"x\x01\ty\",\"b\":\"\\x41\\v\\'\\0\",\"n\":-nan,\"gold\":5}";
  CHECK(after_set(save, {"gold"}, "1000") == replaced(save, ":5", ":1000"));
  CHECK(must(document(save).get({"b"})).at(0).raw == std::string("A\v'\0", 4));
  CHECK_CONTAINS(error_of(save::Document::parse(std::string("{\"x\":\u22121}"))), "minus sign");
  CHECK_CONTAINS(error_of(save::Document::parse(std::string("{name:Odo}"))), "libGDX");
  CHECK_CONTAINS(error_of(save::Document::parse(std::string("{\"w\":\"\x83\\\x81[\"}"))),
                 "Shift-JIS");
}

TEST_CASE("an edit that the game's serializer would misread is refused") {
  const std::string graph = R"({"a":{"$id":"4","n":1},"b":[{"$ref":"4"}]})";
  CHECK_CONTAINS(after_set(graph, {"b[0].n"}, "2"), "other members beside its $ref");
  CHECK_CONTAINS(after_set(graph, {"a"}, "null"), "the $id 4 has no such object before it");
  CHECK_CONTAINS(payload_after(graph, project(one_step(R"("ops":[{"op":"remove","path":"a"}])"))),
                 "section p: a reference");
  const std::string deck = R"({"$rlength":1,"$rcontent":[7],"m_Keys":["a"],"m_Values":[1]})";
  CHECK_CONTAINS(after_set(deck, {"$rlength"}, "2"), "$rlength is 2, but $rcontent has 1 item");
  const std::string odin = R"({"$type":"0|Bag","a":{"$type":"1|Axe"},"b":{"$type":1}})";
  CHECK_CONTAINS(after_set(odin, {"a"}, "null"), "the $type 1 is not named before it");
  CHECK_CONTAINS(after_set(R"({"l":[{"$ref":"8"}],"a":{"$id":"4"}})", {"l[0]"}, R"({"$ref":"9"})"),
                 "the $id 9");
  CHECK_CONTAINS(after_set(deck, {"m_Keys[-]"}, R"("b")"),
                 "m_Keys has 2 items, but m_Values has 1");
  CHECK_CONTAINS(after_set("{\"town\":\"K\xf6ping\",\"a\":1}", {"a"}, R"("Zoë")"),
                 "8-bit code page");
  CHECK_CONTAINS(after_set("{\"town\":\"K\xf6ping\",\"a\":1}", {"a"}, R"("Zo\u00eb")"),
                 R"("a":"Zo\u00eb")");
  CHECK_CONTAINS(after_set("<s><a/></s>", {"a.@xsi:type"}, R"("T")"), "prefix xsi is not declared");
}

TEST_CASE("an edit cannot repeat an id, strand an @r or break an Easy Save entry") {
  CHECK_CONTAINS(after_set(R"({"$id":"1","a":{"$id":"2"}})", {"b"}, R"({"$id":"2"})"),
                 "two objects have the $id 2");
  const std::string party = R"({"a":{"@c":2},"best":{"@r":2},"@c":1})";
  CHECK_CONTAINS(after_set(party, {"a"}, "null"), "the @c 2 has no such object");
  CHECK_CONTAINS(after_set(party, {"b"}, R"({"@c":2})"), "two objects have the @c 2");
  const std::string easy = R"({"gold":{"__type":"int","value":5}})";
  CHECK_CONTAINS(after_set(easy, {"gold.value"}, "5.5"), "cannot hold 5.5");
  CHECK_CONTAINS(after_set(easy, {"silver"}, "5"), "needs a __type and a value");
  CHECK(after_set(easy, {"gold.value"}, "6") == replaced(easy, "5", "6"));
}

TEST_CASE("a folder lists RPG Maker's saves, and redaction keeps their class names") {
  const Scratch scratch;
  scratch.write("savetool.json", "{}");
  scratch.write("s.json", R"({"hero":{"name":"Annika","@":"Game_Actor","@c":2},"@c":1})");
  CHECK_CONTAINS(scratch.savetool("redact s.json --private hero -o -").out,
                 R"("@":"Game_Actor","@c":2})");
  scratch.write("file1.rpgsave", "cut");
  CHECK_CONTAINS(scratch.savetool("validate .").out, "file1.rpgsave");
  CHECK_CONTAINS(scratch.savetool("replay .").err, "file1.rpgsave: skipped");
  scratch.savetool("wipe . --yes");
  CHECK(scratch.exists("file1.rpgsave"));
}

TEST_CASE("a fault that a save came with is a warning and blocks no other edit") {
  const std::string save = R"({"l":[{"keys":[1],"values":[]}],"r":{"$ref":"9"},"gold":5})";
  CHECK(codes_of(document(save)) == "warning length-mismatch;warning broken-reference;");
  CHECK(must(save::validate(document(save), {})).findings.at(0).path == "l[0]");
  CHECK(after_set(save, {"gold"}, "1000") == replaced(save, ":5", ":1000"));
}

TEST_CASE("a default or a wildcard leaves a nil element null") {
  const std::string farm =
      R"(<s xmlns:i="x"><v>1</v><hat i:nil="true"/><it><n>1</n></it><it a="b" i:nil="true"/></s>)";
  const std::string with_lost = replaced(farm, "<n>1</n>", "<n>1</n><lost>false</lost>");
  CHECK(after_set(farm, {"it[*].lost"}, "false") == with_lost);
  const Scratch scratch;
  scratch.write("s.xml", farm);
  scratch.write("savetool.json", R"({"root":{"version":2,"versionPath":"v","steps":[
      {"from":1,"to":2,"ops":[{"op":"default","path":"it[*].lost","value":false},
                              {"op":"default","path":"hat.lost","value":false}]}]}})");
  CHECK(scratch.savetool("migrate s.xml -o -").out == replaced(with_lost, "<v>1", "<v>2"));
}

TEST_CASE("a value ends an element's nil and a stale checksum is named") {
  const std::string farm = R"(<s xmlns:i="x"><pet i:nil="true" /></s>)";
  CHECK(after_set(farm, {"pet"}, "3") == R"(<s xmlns:i="x"><pet>3</pet></s>)");
  CHECK(after_set(farm, {"pet.age"}, "3") == R"(<s xmlns:i="x"><pet><age>3</age></pet></s>)");
  const Scratch scratch;
  scratch.write("s.json", R"({"gold":5,"checksum":"98e4428a"})");
  CHECK_CONTAINS(scratch.savetool("set s.json gold 6 -o -").err, "looks like a checksum");
  CHECK(scratch.savetool("set s.json checksum '\"00\"' -o -").err.find("warning") ==
        std::string::npos);
}

TEST_CASE("RPG Maker's counters are no difference but what a reference points to is") {
  const auto changes = [](const std::string& later) {
    return changes_in(must(
        save::diff(document(R"({"a":{"n":1,"@c":2},"b":{"n":2,"@c":3},"best":{"@r":3},"@c":1})"),
                   document(later))));
  };
  CHECK(changes(R"({"a":{"n":1,"@c":5},"b":{"n":2,"@c":6},"best":{"@r":6},"@c":1})").empty());
  CHECK_CONTAINS(changes(R"({"a":{"n":1,"@c":3},"b":{"n":2,"@c":2},"best":{"@r":3},"@c":1})"),
                 "best");
}

TEST_CASE("Odin's lengths follow their lists and its bare Guids stay bare") {
  const std::string deck = R"({"$rlength":1,"$rcontent":[{"$plength":2,"$pcontent":[1,2]}]})";
  CHECK(after_set(deck, {"$rcontent[0].$pcontent"}, "[]") ==
        replaced(deck, "2,\"$pcontent\":[1,2]", "0,\"$pcontent\":[]"));
  CHECK(after_set(deck, {"$rcontent[-]"}, "null") ==
        R"({"$rlength":2,"$rcontent":[{"$plength":2,"$pcontent":[1,2]},null]})");
  const std::string guid = "0f8fad5b-d9cb-469f-a165-70867728950e";
  const std::string other = replaced(guid, "0f8f", "1111");
  CHECK(after_set("{\"id\":" + guid + '}', {"id"}, '"' + other + '"') == "{\"id\":" + other + '}');
}

TEST_CASE("text in an Easy Save file gets the escapes that its reader knows") {
  const std::string save = R"({"s":{"__type":"string","value":"a \“b\”"}})";
  CHECK(must(document(save).get({"s.value"})).at(0).raw == "a “b”");
  CHECK(after_set(save, {"s.value"}, R"("\u00eb\ud83d\ude00 ”\u201c\u0022\u000a\\u")") ==
        R"({"s":{"__type":"string","value":"ë😀 \”\“\"\n\\u"}})");
  CHECK_CONTAINS(after_set(save, {"s.value"}, R"("\u0000")"), "no escape for");
  const std::string misread =
      R"({"s":{"__type":"string","value":"\u00eb”"},"n":{"__type":"int","value":1}})";
  CHECK(codes_of(document(misread)) == "warning misread-text;warning misread-text;");
  CHECK(after_set(misread, {"n.value"}, "2") == replaced(misread, ":1", ":2"));
}

TEST_CASE("a key in an Easy Save dictionary is written as its type needs") {
  const auto entry = [](const std::string& key_type, const std::string& value) {
    return R"({"__type":"System.Collections.Generic.Dictionary`2[[)" + key_type +
           R"(, mscorlib],[System.Int32, mscorlib]],mscorlib","value":)" + value + '}';
  };
  const auto file = [&](const std::string& key_type, const std::string& value) {
    return "{\"d\":" + entry(key_type, value) + '}';
  };
  const std::string numbers = file("System.Int32", "{}");
  CHECK(after_set(numbers, {R"(d.value["3"])"}, "1") == file("System.Int32", "{3:1}"));
  CHECK(after_set(numbers, {"d.value"}, R"({"3":1,"4":2})") == file("System.Int32", "{3:1,4:2}"));
  CHECK(after_set(file("System.String", "{}"), {R"(d.value["3"])"}, "1") ==
        file("System.String", R"({"3":1})"));
  CHECK_CONTAINS(after_set(numbers, {"e"}, entry("System.Int64", R"({"5":6})")), "{5:6}");
  CHECK_CONTAINS(after_set(file("System.Int32", "{3:1}"), {"d.value.axe"}, "1"), "is text");
  CHECK_CONTAINS(
      after_set(R"({"h":{"__type":"Hero","value":{"bag":{}}}})", {R"(h.value.bag["3"])"}, "1"),
      "does not show their type");
  const std::string tiles = file("UnityEngine.Vector2Int", "{{\n\"x\" : 1,\"y\" : 2}:3}");
  CHECK(after_set(tiles, {R"(d.value["{\"x\":1,\"y\":2}"])"}, "4") ==
        replaced(tiles, ":3}", ":4}"));
  CHECK_CONTAINS(after_set(tiles, {R"(d.value["{\"x\":0,\"y\":0}"])"}, "9"),
                 R"(,{"x":0,"y":0}:9})");
}

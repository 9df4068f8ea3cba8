// The wrappers around a text that have no magic number, and what stays true when a save is edited.
#include "support/steps.hpp"

namespace {

constexpr const char* kLzTool = "/usr/bin/python3 -IS '" SOURCE_DIR "/tests/support/lz_string.py' ";

// Long enough for a length of one byte to be no white space.
std::string purse(int gold) {
  return R"({"hero":"Ann of the Northern Isles","gold":)" + std::to_string(gold) + '}';
}

std::string with_gold_set(const std::string& save) {
  return after_set(save, {"gold"}, "1000");
}

}  // namespace

TEST_CASE("a length and a header line and a closing zero follow an edit") {
  using namespace std::string_literals;
  CHECK(with_gold_set('\x2d' + purse(5)) == '\x30' + purse(1000));
  CHECK(with_gold_set("\x2d\0\0\0"s + purse(5)) == "\x30\0\0\0"s + purse(1000));
  const std::string padding(82, ' ');
  CHECK(with_gold_set('\x7f' + purse(5) + padding) == "\x82\x01" + purse(1000) + padding);
  CHECK(with_gold_set("# version 12\r\n" + purse(5)) == "# version 12\r\n" + purse(1000));
  CHECK(with_gold_set("Søren\n" + purse(5)) == "Søren\n" + purse(1000));
  CHECK(with_gold_set(purse(5) + '\0') == purse(1000) + '\0');
  CHECK(must(save::diff(document("v1\n" + purse(5)), document("v2\n" + purse(5)))).has_changes());
}

TEST_CASE("framing that does not prove itself is not taken for any") {
  using namespace std::string_literals;
  for (const std::string& text :
       {'\x2e' + purse(5), purse(5) + "\0\0"s, "\"a\":1}\n" + purse(5), "v1\n{\"a\":"s}) {
    CHECK(!save::Document::parse(text));
  }
  CHECK(document("\n[1,2,3,45]").wrappers().empty());
  for (const std::string line : {"crc 9f3a11c0\n", "45\n"}) {
    CHECK_CONTAINS(with_gold_set(line + purse(5)), "may hold a checksum or a length");
  }
}

TEST_CASE("percent-encoding keeps the marks that its encoder leaves alone") {
  CHECK(after_set("%7B%22a%22%3A%22x!%22%7D", {"a"}, R"("é +!")") ==
        "%7B%22a%22%3A%22%C3%A9%20%2B!%22%7D");
  CHECK(after_set("%7B%22a%22:1%7D", {"a"}, "[1,2]") == "%7B%22a%22:%5B1,2%5D%7D");
  CHECK(!save::Document::parse(std::string("%7B%22a%22%3A%22x+y%22%7D")));
}

TEST_CASE("LZString agrees with a second implementation") {
  const Scratch scratch;
  std::string text = R"({"gold":5,"name":"Zoë 勇者 😀","log":"aaaaaaaaaaaaaaaa)";
  for (int i = 0; i < 400; ++i) {
    text += std::to_string(i * i % 97) + ' ';
  }
  scratch.write("plain", text + "\"}");
  const std::string packed = scratch.shell(kLzTool + std::string("pack < plain")).out;
  CHECK(must(document(packed).get({"name"})).at(0).raw == "Zoë 勇者 😀");
  scratch.write("edited", with_gold_set(packed));
  CHECK(scratch.shell(kLzTool + std::string("unpack < edited")).out ==
        replaced(text, "5", "1000") + "\"}");
  CHECK(after_set(scratch.read("edited"), {"gold"}, "5") == packed);
  CHECK_CONTAINS(error_of(save::Document::parse(packed.substr(0, 200))), "cut short");
  CHECK_CONTAINS(error_of(save::Document::parse(packed, {.max_size = 900})), "limit: ");
}

TEST_CASE("a wipe leaves the files that only a new wrapper makes readable") {
  const Scratch scratch;
  const std::string save = zoa({{"p", 1, "{}"}});
  scratch.write("game/slot.json", save);
  scratch.write("game/notes.txt", "Backup\n" + save);
  scratch.write("game/other.json", save + '\0');
  scratch.savetool("wipe game --yes");
  CHECK(!scratch.exists("game/slot.json"));
  CHECK(scratch.exists("game/notes.txt"));
  CHECK(scratch.exists("game/other.json"));
}

TEST_CASE("strings may hold control characters and the escapes of C") {
  const std::string save = "{\"a\":\"x\x01\ty\",\"b\":\"\\x41\\v\\'\\0\",\"n\":-nan,\"gold\":5}";
  CHECK(with_gold_set(save) == replaced(save, ":5", ":1000"));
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
  CHECK_CONTAINS(after_set(deck, {"$rcontent[-]"}, "8"),
                 "$rlength is 1, but $rcontent has 2 items");
  CHECK_CONTAINS(after_set(deck, {"m_Keys[-]"}, R"("b")"),
                 "m_Keys has 2 items, but m_Values has 1");
  CHECK_CONTAINS(after_set("{\"town\":\"K\xf6ping\",\"a\":1}", {"a"}, R"("Zoë")"),
                 "8-bit code page");
  CHECK_CONTAINS(after_set("{\"town\":\"K\xf6ping\",\"a\":1}", {"a"}, R"("Zo\u00eb")"),
                 R"("a":"Zo\u00eb")");
  CHECK_CONTAINS(after_set("<s><a/></s>", {"a.@xsi:type"}, R"("T")"), "prefix xsi is not declared");
}

TEST_CASE("a fault that a save came with is a warning and blocks no other edit") {
  const std::string save = R"({"l":[{"keys":[1],"values":[]}],"r":{"$ref":"9"},"gold":5})";
  CHECK(codes_of(document(save)) == "warning length-mismatch;warning broken-reference;");
  CHECK(must(save::validate(document(save), {})).findings.at(0).path == "l[0]");
  CHECK(with_gold_set(save) == replaced(save, ":5", ":1000"));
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

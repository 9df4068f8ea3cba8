// The wrappers around a text that have no magic number.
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

TEST_CASE("URL-safe base64 keeps its alphabet and its padding") {
  // These are {"a":"???"} and {"a":"????"}.
  CHECK(after_set("eyJhIjoiPz8_In0", {"a"}, R"("~~~~~")") == "eyJhIjoifn5-fn4ifQ");
  CHECK(after_set("eyJhIjoiPz8_In0=", {"a"}, R"("~~~~~")") == "eyJhIjoifn5-fn4ifQ==");
  CHECK_CONTAINS(after_set("eyJhIjoiPz8_PyJ9", {"a"}, R"("???")"), "whether its base64 is padded");
}

TEST_CASE("LZ4 is read as a frame or as a block after its size") {
  using namespace std::string_literals;
  CHECK(after_set("\7\0\0\0\x70{\"a\":1}"s, {"a"}, "22") == "\x08\0\0\0\x80{\"a\":22}"s);
  CHECK(!save::Document::parse("\x08\0\0\0\x70{\"a\":1}"s));
  const Scratch scratch;
  const std::string bomb = scratch.shell("head -c 9000000 /dev/zero | lz4").out;
  CHECK_CONTAINS(error_of(save::Document::parse(bomb, {.max_size = 100'000})), "limit: ");
}

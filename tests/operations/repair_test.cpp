// Damage: what it is called, what repair mends, and what a salvage keeps.
#include "support/saves.hpp"

namespace {

std::string repaired(const std::string& text, bool salvage = false) {
  const auto result = save::repair(text, {}, salvage);
  return result ? text_of(result->document) : error_of(result);
}

std::string diagnosis(const std::string& text) {
  return error_of(save::Document::parse(text));
}

}  // namespace

TEST_CASE("repair removes zeros and an older tail and nothing that may be data") {
  for (const std::string sound : {R"({"a":[1,{"b":2}]})", "<s><a>1</a></s>"}) {
    CHECK_CONTAINS(diagnosis(sound + std::string(9, '\0')),
                   "followed by 9 zero bytes at offset " + std::to_string(sound.size()));
    CHECK(repaired(sound + std::string(9, '\0')) == sound);
    CHECK(repaired(sound) == sound);
    for (std::size_t tail = 1; tail < 8; ++tail) {
      CHECK(repaired(sound + sound.substr(sound.size() - tail)) == sound);
    }
    CHECK_CONTAINS(repaired(sound + sound), "refused");
  }
  for (const std::string stray :
       {R"({"a":{"x":1}}},"gold":200})", R"({"a":1}],"b":2})", R"({"a":1}},"b":2}})",
        R"({"o":{"a":1}}},"b":2},"c":3})", R"({"l":[{"a":1}]}]},{"a":2}],"z":1})",
        "<a><b>1</b></a></a><c>2</c></a>"}) {
    CHECK_CONTAINS(repaired(stray), "this could also be a stray closing");
  }
  CHECK_CONTAINS(repaired(R"({"a":1},"b":2})"), "this could also be a stray closing bracket");
  CHECK_CONTAINS(repaired("{\"a\":1}\n{\"a\":2}\n{\"a\""), "refused");
  CHECK_CONTAINS(repaired("{\"a\":1} // note\n ,\"b\":2}"), "a stray closing bracket");
  CHECK_CONTAINS(repaired(R"({"a":1} /* next */ {"a":2})"), "another document");
  CHECK_CONTAINS(repaired("<s><a>1</a></s><b>2</b></s>"), "a stray closing tag");
  CHECK(repaired("<s><a>1</a></s>a></s>") == "<s><a>1</a></s>");
  CHECK_CONTAINS(repaired(R"({"a":1} checksum=77)"), "may be data");
}

TEST_CASE("repair mends decimal commas in members and in payloads and warns of lists") {
  CHECK(repaired(R"({"x":-1,5E-05,"t":"a:1,5}","y":2,25})") ==
        R"({"x":-1.5E-05,"t":"a:1,5}","y":2.25})");
  const std::string text = zoa({{"p", 1, R"({"x":1,5,"l":[1,5]})"}});
  CHECK_CONTAINS(error_of(document(text).get({"x", "p"})), "decimal comma");
  const save::Repair repair = must(save::repair(text));
  CHECK(text_of(repair.document) == zoa({{"p", 1, R"({"x":1.5,"l":[1,5]})"}}));
  CHECK(repair.doubts.size() == 1);
  CHECK_CONTAINS(repaired(zoa({{"p", 1, R"({"x":1z})"}}), true), "refused: save: section p");
}

TEST_CASE("a save cut at any byte salvages to its whole sections or not at all") {
  const std::vector<ZoaSection> sections{
      {"a", 1, "[10]"}, {"b", 22, R"({"s":"]}"})"}, {"c", 3, "{}"}};
  const std::string whole = zoa(sections);
  std::size_t most = 0;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    CAPTURE(size);
    CHECK(repaired(whole.substr(0, size)).starts_with("refused"));
    if (const auto rest =
            save::repair(whole.substr(0, size) + std::string(size % 3, '\0'), {}, true)) {
      most = rest->document.sections().size();
      CHECK(text_of(rest->document) ==
            (most == 0
                 ? R"({"version":2})"
                 : zoa({sections.begin(), sections.begin() + static_cast<std::ptrdiff_t>(most)})));
      CHECK_FALSE(rest->gone.empty());
    }
  }
  CHECK(most == 3);
}

TEST_CASE("a salvage keeps whole records and never part of a value") {
  CHECK(repaired(R"({"a":1,"gold":12)", true) == R"({"a":1})");
  CHECK(repaired(R"({"a":1,"pos":{"x":1,"y":)", true) == R"({"a":1})");
  CHECK(repaired(R"({"w":{"n":1,"l":[{"id":1},{"id":2,"in":[1,)", true) ==
        R"({"w":{"n":1,"l":[{"id":1}]}})");
  CHECK(repaired("{\"a\":1}\n{\"a\":2}\n{\"a\":3,", true) == "{\"a\":1}\n{\"a\":2}");
  CHECK(repaired("<s><v>1</v><l><li a='>'/><li>2</li><li><x>3</x>", true) ==
        "<s><v>1</v><l><li a='>'/><li>2</li></l></s>");
  CHECK(repaired("<s><v>1</v><p><hp>1</hp><n>An", true) == "<s><v>1</v></s>");
  CHECK_CONTAINS(repaired(R"({"a":)", true), "Nothing can be salvaged");

  const std::string world = fixture("wyrd/binary/before-save.bin");
  const std::string cut = world.substr(0, world.size() - 5);
  CHECK(repaired(cut).starts_with("refused"));
  CHECK(document(repaired(cut, true)).sections().size() == document(world).sections().size() - 1);
}

TEST_CASE("a section that is not sound hides no other and blocks a migration") {
  const std::string text = replaced(zoa({{"bad", 1, "{}"}, {"good", 1, "[1]"}}), R"("{}")", "7");
  CHECK(codes_of(document(text)) == "error damaged-section;");
  CHECK(changes_in(must(save::diff(
            document(text), document(replaced(replaced(text, "[1]", "[2]"), ":7", ":8"))))) ==
        "~packageSections[packageId=bad].payload ~[0]");
  CHECK_FALSE(must(save::migrate(document(text), {})).success());
}

TEST_CASE("odd characters are kept with a warning") {
  for (const auto& [text, code] : std::vector<std::pair<std::string, std::string>>{
           {"[\"Zo\xEB\",1]", "stray-bytes"},
           {R"(["\ud83d\ude00\ud83d",1])", "lone-surrogate"},
           {"<s><a>&#0;</a><b>1</b></s>", "forbidden-character"}}) {
    CHECK(codes_of(document(text)) == "warning " + code + ';');
    CHECK(after_set(text, {text[0] == '<' ? "b" : "[1]"}, "2") == replaced(text, "1", "2"));
  }
  CHECK(codes_of(document(R"(["\ud83d\ude00\\ud83d"])")).empty());
  CHECK(codes_of(document(R"({"a":1,"a":2})")) == "warning repeated-key;");
}

TEST_CASE("a format that is not read is named") {
  CHECK_CONTAINS(diagnosis("GVAS\2"), "Unreal");
  CHECK_CONTAINS(diagnosis("Rar!\x1A"), "RAR archive; unpack it");
  using namespace std::string_literals;
  for (const std::string& text : {"\xFF\xFE\0\0[\0\0\0]\0\0\0"s, "\0\0\xFE\xFF\0\0\0[\0\0\0]"s,
                                  "[\0\0\0]\0\0\0"s, "\0\0\0[\0\0\0]"s}) {
    CHECK_CONTAINS(diagnosis(text), "UTF-32");
  }
  CHECK_CONTAINS(diagnosis("[" + std::string(7, '\0')), "cut short");
  CHECK_CONTAINS(diagnosis("not-a_save"), "format is not recognised");
  CHECK_CONTAINS(diagnosis("eyJhIjoxfQ"), "lacks its = padding");
  CHECK_CONTAINS(diagnosis("eyJhIjoxf"), "stops within a group");
}

TEST_CASE("repair leaves what may be records or members or a thousand") {
  using namespace std::string_literals;
  for (const std::string& text :
       {"{\"a\":1}\n{\"a\":2}}\n{\"a\":3}\n"s, "{\"a\":1}\n\0\0\":2}\n{\"a\":4}\n"s,
        "{\"a\":1}\n\"a\":2}\n{\"a\":3}\n"s, "{\"a\":1}\0\0{\"b\":2}"s,
        "{\n\"p\":{\"hp\":1}}\n\"gold\":900\n}"s, R"({"gold":1,000,"a":2})"s}) {
    CAPTURE(text);
    CHECK(repaired(text).starts_with("refused"));
  }
  CHECK_CONTAINS(diagnosis(R"({"gold":12,500})"),
                 "12,500 may be a decimal comma or mark thousands");
  CHECK(repaired(R"({"a":1,000,"b":2,5})") == R"({"a":1.000,"b":2.5})");
  CHECK(repaired(R"({"gold":5},"name":"x"})", true) == R"({"gold":5})");
  CHECK(must(save::repair(R"({"$type":"P","hp":1,5,"pos":{"$type":"V",1,5,2}})"s)).doubts.size() ==
        1);
  CHECK_CONTAINS(diagnosis("{\"a\":1}\n{\"a\":2}\n{\"a\":"), "line 3");
}

// Each byte of a sample of each format is changed in turn. The result must be an error, a reported
// difference, or a kind of spelling that docs/diff.md lists.
//
// libsave has no say in what is spelling. Each sample marks the bytes where one kind may occur, as
// in «w », and a rule in this file or another program judges the change. A few values are tried for
// each byte; SAVE_EVERY_BYTE=1 tries all 255.
#include <cctype>
#include <cstdlib>
#include <set>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// By the letter that marks it, each kind's name in the manual.
const std::map<char, std::string>& spelling_names() {
  static const std::map<char, std::string> names{{'w', "White space"},
                                                 {'c', "Comments"},
                                                 {'l', "Comments"},
                                                 {'f', "Numbers in prefs"},
                                                 {'d', "XML declarations"},
                                                 {'e', "Escapes"},
                                                 {'t', "Dialects"},
                                                 {'i', "Renumbered ids"},
                                                 {'n', "Numbers in prefs"},
                                                 {'b', "Spare bits of base64"},
                                                 {'k', "Case in the registry"},
                                                 {'m', "Times of registry keys"},
                                                 {'p', "Packing"}};
  return names;
}

struct MarkedSave {
  std::string format;
  std::string bytes{};
  std::string marks{};    ///< For each byte, the letter of its kind of spelling, or a space.
  std::string unpack{};   ///< For a wrapper: the command that opens it.
  save::Bundle others{};  ///< For a log: the checkpoint that it goes with.
  std::string part = std::string(save::Bundle::kMain);
};

MarkedSave marked(const std::string& format, std::string_view text) {
  constexpr std::string_view kOpen = "«";
  constexpr std::string_view kClose = "»";
  MarkedSave sample{format};
  for (char mark = ' '; !text.empty();) {
    if (text.starts_with(kOpen)) {
      mark = text[kOpen.size()];
      text.remove_prefix(kOpen.size() + 1);
    } else if (text.starts_with(kClose)) {
      mark = ' ';
      text.remove_prefix(kClose.size());
    } else {
      sample.bytes += text[0];
      sample.marks += mark;
      text.remove_prefix(1);
    }
  }
  return sample;
}

MarkedSave unmarked(const std::string& format, const std::string& bytes) {
  return {format, bytes, std::string(bytes.size(), ' ')};
}

// For a sample in ASCII. The high byte of a character is spelling only in a comment.
MarkedSave in_utf16(const MarkedSave& narrow, bool big_endian = false) {
  MarkedSave wide = unmarked(narrow.format, big_endian ? "\xFE\xFF" : "\xFF\xFE");
  for (std::size_t i = 0; i < narrow.bytes.size(); ++i) {
    const char high = narrow.marks[i] == 'c' ? 'c' : ' ';
    wide.bytes +=
        big_endian ? std::string{'\0', narrow.bytes[i]} : std::string{narrow.bytes[i], '\0'};
    wide.marks +=
        big_endian ? std::string{high, narrow.marks[i]} : std::string{narrow.marks[i], high};
  }
  return wide;
}

MarkedSave packed_by(const std::string& pack, const std::string& unpack) {
  const Scratch scratch;
  scratch.write("s", R"({"hero":"Ann","gold":[50,50,50,50]})");
  const std::string bytes = scratch.shell(pack).out;
  return {"json", bytes, std::string(bytes.size(), unpack.empty() ? ' ' : 'p'), unpack};
}

std::string unpacked_by(const std::string& command, const std::string& bytes) {
  const Scratch scratch;
  scratch.write("s", bytes);
  const Run run = scratch.shell("set -o pipefail; " + command);
  return run.exit == 0 ? run.out : "";
}

// The number in the marked stretch around `at`, as the C library reads it.
std::optional<float> marked_number(const MarkedSave& sample, const std::string& bytes,
                                   std::size_t at) {
  const std::size_t begin = sample.marks.find_last_not_of('n', at) + 1;
  const std::string text = bytes.substr(begin, sample.marks.find_first_not_of('n', at) - begin);
  char* end = nullptr;
  const float number = std::strtof(text.c_str(), &end);
  const bool is_whole =
      text.find_first_not_of(" \t\r\n", static_cast<std::size_t>(end - text.c_str())) ==
      std::string::npos;
  return is_whole && end != text.c_str() ? std::optional(number) : std::nullopt;
}

bool is_spelling(const MarkedSave& sample, const std::string& changed, std::size_t at) {
  constexpr std::string_view kBase64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const int was = static_cast<unsigned char>(sample.bytes[at]);
  const int is = static_cast<unsigned char>(changed[at]);
  const bool is_blank = is == ' ' || is == '\t' || is == '\r' || is == '\n';
  switch (sample.marks[at]) {
    case 'c':
    case 'd': return true;
    case 'w':
    case 't': return is_blank;
    // At the end of a registry file's line, a semicolon starts a comment.
    case 'l': return is_blank || is == ';';
    // The lowest byte of a double lies beyond what a float holds.
    case 'f': return std::isxdigit(is) != 0;
    case 'e':
    case 'k': return std::tolower(was) == std::tolower(is);
    case 'i': return std::isdigit(is) != 0;
    case 'm': return std::isxdigit(is) != 0 || is_blank || is == ';';
    case 'n': return marked_number(sample, sample.bytes, at) == marked_number(sample, changed, at);
    // Before a single =, the low two bits of a digit are spare.
    case 'b': return kBase64.find(sample.bytes[at]) / 4 == kBase64.find(changed[at]) / 4;
    case 'p':
      return unpacked_by(sample.unpack, changed) == unpacked_by(sample.unpack, sample.bytes);
    default: return false;
  }
}

std::set<char> replacements_for(char byte, std::size_t at) {
  std::set<char> values{static_cast<char>(byte ^ 1), static_cast<char>(byte ^ 0x20),
                        static_cast<char>(byte ^ 0x80), byte == ' ' ? '\t' : ' ',
                        static_cast<char>(at * 37 + 11)};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test sets it
  for (int value = 0; value < 256 && std::getenv("SAVE_EVERY_BYTE") != nullptr; ++value) {
    values.insert(static_cast<char>(value));
  }
  values.erase(byte);
  return values;
}

void check_each_byte(const MarkedSave& sample) {
  const auto read = [&](const std::string& bytes) {
    save::Bundle bundle = sample.others;
    bundle.parts[sample.part] = bytes;
    return save::Document::parse(bundle, {.password = "example"});
  };
  CAPTURE(sample.bytes);
  const save::Document original = must(read(sample.bytes));
  CHECK(original.format() == sample.format);
  std::size_t differences = 0;
  std::string hidden;
  for (std::size_t at = 0; at < sample.bytes.size(); ++at) {
    std::string changed = sample.bytes;
    for (const char value : replacements_for(sample.bytes[at], at)) {
      changed[at] = value;
      const auto other = read(changed);
      const auto report = other ? save::diff(original, *other) : other.error();
      differences += report && report->has_changes() ? 1U : 0U;
      if (report && !report->has_changes() && !is_spelling(sample, changed, at)) {
        hidden += "offset " + std::to_string(at) + " as " +
                  std::to_string(static_cast<unsigned char>(value)) + "; ";
      }
    }
  }
  CHECK(hidden == "");  // NOLINT(readability-container-size-empty): a failure shows the places
  // Only a checksum turns every change into an error.
  CHECK((differences > 0 || !original.wrappers().empty()));
}

}  // namespace

TEST_CASE("changed byte: the manual lists each kind of spelling") {
  const std::string manual = slurp(SOURCE_DIR "/docs/diff.md");
  for (const auto& [mark, name] : spelling_names()) {
    CHECK_CONTAINS(manual, "\n| " + name + " | ");
  }
}

TEST_CASE("changed byte: JSON and its dialects") {
  for (
      const char* text :
      {"\xEF\xBB\xBF"
       R"({"a b":«w »[1,-0.50,1e3,true,null],"s":"x \u00«ee»9\n","in":"{\"n\":«w »7}","n":1,"n":2})"
       "«w\n»",
       R"({"v":[NaN,Infinity,-Infinity]})", R"({"v":[inf,-inf,nan]})", R"({"d":{3:1,-12:4}})",
       "{a:'x \"y\\'',«w »/*«c note »*/\"l\":[1«t,»]}//«c end»", "{\"a\":1}«w\n»[2]«w\n»",
       R"({"$id":"1","l":[{"$id":"2","n":5}]})",
       R"({"$id":"«i1»","a":{"$id":"2"},"b":{"$id":"«i3»"},"r":{"$ref":"2"}})",
       R"({"$id":0,"$type":"0|V","v":{"$type":1,2,3},"r":$iref:0,"e":$eref:4,"g":$guidref:ab})",
       R"({"u":{"rid":10},"references":{"version":2,"RefIds":[{"rid":10,"data":{"n":1}}]}})"}) {
    check_each_byte(marked("json", text));
  }
  check_each_byte(marked("es3", R"({"hp":{"__type":"int","value":5}})"));
}

TEST_CASE("changed byte: saves with sections") {
  check_each_byte(unmarked("zoa", zoa({{"a", 1, R"({"n":1})"}, {"b", 2, "[2]"}})));
  check_each_byte(marked(
      "cocoflow",
      R"({"schemaVersion":2,"contextSection":{"records":[{"stableEntityId":"e","contextType":"T",)"
      R"("stateGraphContextPayload":"UEdTQwEAAAABAAAAAAAAAAIAAAAAAAAAAAAAAAAA4D8AAAAAAAD0P6AAAABQRkNDAgAAAAIAAAAFAAAAAAAAAAYAAAAAAAAA)"
      R"(AQAAAP//////////AQAAAAAAAAAIAAAAAAAAAAkAAAAAAAAAAwAAAAAAAAACAAAAAAAAAAAAAAAAAAAACwAAAAAAAAAMAAAA)"
      R"(AAAAAAEAAAADAAAAAAAAAAcAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABjAAAAAAAAAAQAAAAUAAAA"}]},)"
      R"("containerSection":{"records":[{"containerId":"c","containerType":1}]}})"));
  check_each_byte(marked(
      "bksavegame",
      "<bksavegame«w »version=\"1\"><SaveGameObject«w »name=\"a«w »b\"><state«w »active=\"true\"/>"
      "<transform«w »x=\"1\"/></SaveGameObject><A«w »name=\"c\"/><x>1</x></bksavegame>"));
}

TEST_CASE("changed byte: XML") {
  check_each_byte(marked("xml",
                         "<?«dxml version=\"1.0\"»?>«w\n»<s«w »xmlns:i='u'«w »a=\"1«w »2\">«w\n "
                         "»<!--«c note »--><t>x &amp; &#x«ee»9;</t>"
                         "<li«w »i:nil='true'«w »/><li>1.10</li><c><![CDATA[a <b]]></c><m>x<b/> "
                         "</m><e> </e><j>{\"n\":1}</j></s«w »>«w\n»"));
}

TEST_CASE("changed byte: PlayerPrefs") {
  check_each_byte(
      marked("prefs",
             "<unity_prefs«w »version_major=\"1\"«w »version_minor=\"1\">«w\n\t»<pref«w "
             "»name=\"a\"«w »type=\"int\">«n-30»</pref>"
             "<pref«w »name=\"f\"«w »type=\"float\">«n0.50»</pref><pref«w »name=\"s\"«w "
             "»type=\"string\">MT«bI»=</pref>«w\n»</unity_prefs>"));
  check_each_byte(marked("prefs",
                         "<?«dxml version='1.0' »?>«w\n»<map>«w\n »<int name=\"a%20b\"«w "
                         "»value=\"«n10»\"«w »/><float«w »name=\"f\"«w »value=\"«n5.0»\"/>"
                         "<string«w »name=\"e\">%7«eB»%7«eD»</string><string«w »name=\"p\">x "
                         "y</string><long«w »name=\"l\"«w »value=\"7\"/>"
                         "<boolean«w »name=\"b\"«w »value=\"true\"/><set "
                         "name=\"t\"><string>u</string></set>«w\n»</map>"));
  check_each_byte(marked("prefs",
                         "<!DOCTYPE plist«d PUBLIC \"-//Apple//DTD\"»>«w\n»<plist«w "
                         "»version=\"1.0\">«w\n»<dict>«w\n\t»<key>i</key><integer>«n10»</integer>"
                         "<key>r</key><real>«n0.50»</real><key>s</key><string>x "
                         "y</string><key>l</key><array>«w\n»<true/><data>AP«b8»=</data>"
                         "<date>2024-03-09T01:02:03Z</date></array></dict>«w\n»</plist>"));
  check_each_byte(unmarked("prefs", fixture("prefs/native-binary.plist")));
  const MarkedSave regedit =
      marked("prefs",
             "Windows Registry Editor Version 5.00«l\r\n\r\n»"
             "[«kHKEY_CURRENT_USER\\A»]«l\r\n»"
             "\"lives_h173201472\"=dword:«efffffffd»«l\r\n»"
             "\"name_h2087876002\"=hex:41,\\\r\n«w  »«e6e,00»«l\r\n»"
             "\"volume_h1979345773\"=hex(4):«f00»«e,00,00,a0,99,99,e9,3f»«l\r\n»"
             ";«c note\r»«w\n»"
             "[«kHKEY_CURRENT_USER\\B»]«l\r\n»"
             "\"o\"=\"x\\\\y\"«l\r\n»");
  check_each_byte(regedit);
  check_each_byte(in_utf16(regedit));
  check_each_byte(marked("prefs",
                         "WINE REGISTRY Version 2«l\n»"
                         "«c;; note\n»«l\n»"
                         "#arch=win64«l\n\n»"
                         "[«kA\\\\B»]«m 17\n#»time=«m1da»«l\n»"
                         "\"lives_h173201472\"=dword:«efffffffd»«l\n\n»"
                         "[«kC»]«m 17\n»#class=\"z\"«l\n»"
                         "@=\"\\x«e5fae»\"«l\n»"
                         "\"t\"=str(2):\"u\"«l\n»"));
}

TEST_CASE("changed byte: a Wyrd.Ecs checkpoint and its log") {
  using namespace save::wyrd;
  const Record health{.entity = {1, 2}, .type = "Hp", .hash = 7, .payload = R"({"n":1})"};
  const std::string checkpoint =
      write_checkpoint({1,
                        {health,
                         {.kind = RecordKind::Relation,
                          .entity = {1, 2},
                          .target = {3, 4},
                          .type = "In",
                          .payload = "\1\2"},
                         {.kind = RecordKind::Tag, .entity = {3, 4}, .type = "Boss"}}});
  check_each_byte(unmarked("wyrd", checkpoint));
  Record hurt = health;
  hurt.payload = R"({"n":0})";
  MarkedSave log = unmarked("wyrd", write_segment(std::vector<Event>{
                                        {EventKind::ComponentChanged, 2, hurt},
                                        {EventKind::EntityDestroyed, 3, {.entity = {3, 4}}}}));
  log.others = save::Bundle(checkpoint);
  log.part = ".wal.2";
  check_each_byte(log);
}

TEST_CASE("changed byte: wrappers") {
  for (const bool big_endian : {false, true}) {
    check_each_byte(in_utf16(marked("json", R"({"a":«w »"x y","n":15})"), big_endian));
  }
  const auto python = [](const std::string& call) {
    return "/usr/bin/python3 -c 'import sys,zlib; sys.stdout.buffer.write(" + call +
           "(open(\"s\",\"rb\").read()))'";
  };
  check_each_byte(packed_by("gzip -n < s", "gzip -d < s"));
  check_each_byte(packed_by(python("zlib.compress"), python("zlib.decompress")));
  check_each_byte(
      packed_by("base64 -w 32 s", "tr -d ' \t\r' < s | base64 -d | sed -z 's/[ \t\r\\n]$//'"));
  check_each_byte(
      packed_by(R"(printf '\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f'; )"
                "openssl enc -aes-128-cbc -K 9ead060d1d9e40419633ee081f86fa45 -iv "
                "000102030405060708090a0b0c0d0e0f < s",
                ""));
}

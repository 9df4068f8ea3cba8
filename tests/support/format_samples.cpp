#include "support/format_samples.hpp"

#include <cctype>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "support/godot.hpp"
#include "support/nrbf_records.hpp"
#include "support/saves.hpp"
#include "support/unreal.hpp"

namespace {

using FormatSamples = std::vector<FormatSample>;

FormatSample with_marks_moved(FormatSample sample) {
  constexpr std::string_view kOpen = "«";
  constexpr std::string_view kClose = "»";
  const std::string source = std::exchange(sample.bytes, {});
  char mark = ' ';
  for (std::string_view text = source; !text.empty();) {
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

// For a sample in ASCII. The high byte of a character may change only in a comment. The mark h
// allows no change, but lets a cut take the byte.
FormatSample in_utf16(const FormatSample& source) {
  const FormatSample narrow = with_marks_moved(source);
  FormatSample wide = narrow;
  wide.bytes = "\xFF\xFE";
  wide.marks = "  ";
  wide.character_size *= 2;
  wide.overhead *= 2;
  for (std::size_t i = 0; i < narrow.bytes.size(); ++i) {
    wide.bytes += {narrow.bytes[i], '\0'};
    const char mark = narrow.marks[i];
    wide.marks += {mark, mark == ' ' || mark == 'c' ? mark : 'h'};
  }
  return wide;
}

FormatSample from_fixture(const std::string& format, const std::string& name,
                          std::size_t character_size = 1, std::size_t overhead = 0,
                          const std::string& respelled = "") {
  return {.format = format,
          .bytes = fixture(name),
          .character_size = character_size,
          .overhead = overhead,
          .respelled = respelled,
          .is_for_edits_only = true};
}

FormatSamples json_samples() {
  return {
      {"json", R"({"v":1,"n":1,"s":"ab","o":{"k":2},"l":[3,4,5]})", StepArea{"v"}},
      {"json", "{v:1,/*«c note »*/n:1,s:'ab',o:{k:2},«w\n»l:[3,4,5«t,»]}", StepArea{"v"}},
      {"json", R"({"v":1,"w":"{\"n\":1,\"s\":\"ab\",\"o\":{\"k\":2},\"l\":[3,4,5]}"})"},
      {"json",
       "\xEF\xBB\xBF"
       R"({"a b":«w »[1,-0.50,1e3,true,null],"s":"x \u00«ee»9\n","in":"{\"n\":«w »7}","n":1,"n":2})"
       "«w\n»"},
      {"json", R"({"v":[NaN,Infinity,-Infinity]})"},
      {"json", R"({"v":[inf,-inf,nan]})"},
      {"json", R"({"d":{3:1,-12:4}})"},
      {.format = "json",
       .bytes = "{a:'x \"y\\'',«w »/*«c note »*/\"l\":[1«t,»]}«w//»«c end»",
       .respelled = "a "},
      {.format = "json", .bytes = "{\"a\":1}«w\n»[2]«w\n»", .is_open_ended = true},
      {"json", R"({"$id":"1","l":[{"$id":"2","n":5}]})"},
      {"json", R"({"$id":"«i1»","a":{"$id":"2"},"b":{"$id":"«i3»"},"r":{"$ref":"2"}})"},
      {"json",
       R"({"$id":0,"$type":"0|V","v":{"$type":1,2,3},"r":$iref:0,"e":$eref:4,"g":$guidref:ab})"},
      {"json",
       R"({"u":{"rid":10},"references":{"version":2,"RefIds":[{"rid":10,"data":{"n":1}}]}})"},
      from_fixture("json", "rooms/studio.json"),
      {"es3",
       R"({"v":{"__type":"int","value":1},"w":{"__type":"W","value":{"n":1,"s":"ab","o":{"k":2},"l":[3,4,5]}}})",
       StepArea{"v.value", "w.value"}},
      from_fixture("es3", "es3/SaveFile.es3"),
      {"zoa", zoa({{"a", 1, StepArea().data}, {"b", 2, "[2]"}}), StepArea()},
      from_fixture("zoa", "zoa/after.json"),
      {.format = "cocoflow",
       .bytes =
           R"({"schemaVersion":2,"metadata":{"n":1,"s":"ab","o":{"k":2},"l":[3,4,5]},)"
           R"("contextSection":{"records":[{"stableEntityId":"e","contextType":"T",)"
           R"("stateGraphContextPayload":"UEdTQwEAAAABAAAAAAAAAAIAAAAAAAAAAAAAAAAA4D8AAAAAAAD0P6AAAABQRkNDAgAAAAIAAAAFAAAAAAAAAAYAAAAAAAAA)"
           R"(AQAAAP//////////AQAAAAAAAAAIAAAAAAAAAAkAAAAAAAAAAwAAAAAAAAACAAAAAAAAAAAAAAAAAAAACwAAAAAAAAAMAAAA)"
           R"(AAAAAAEAAAADAAAAAAAAAAcAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABjAAAAAAAAAAQAAAAUAAAA"}]},)"
           R"("containerSection":{"records":[{"containerId":"c","containerType":1}]}})",
       .steps = StepArea{"schemaVersion", "metadata"},
       .overhead = 12},
      from_fixture("cocoflow", "cocoflow/v1-after/savegame_slot_0.json", 1, 12),
      from_fixture("cocoflow", "cocoflow/v1-edge/savegame_slot_1.json"),
  };
}

FormatSamples xml_samples() {
  const std::string data = "<n>1</n><s>ab</s><o><k>2</k></o><l>3</l><l>4</l><l>5</l>";
  return {
      {"xml", "<r«w »v=\"1\">" + data + "</r>", StepArea{"@v"}},
      {.format = "xml",
       .bytes = "<?«dxml version=\"1.0\"»?>«w\n»<s«w »xmlns:i='u'«w »a=\"1«w »2\">«w\n "
                "»<!--«c note »--><t>x &amp; &#x«ee»9;</t>"
                "<li«w »i:nil='true'«w »/><li>1.10</li><c><![CDATA[a <b]]></c><m>x<b/> "
                "</m><e> </e><j>{\"n\":1}</j></s«w »>«w\n»",
       .respelled = "t m.b "},
      from_fixture("xml", "xml/colony.xml", 1, 0, "player.motto player.title quests "),
      {"bksavegame",
       "<bksavegame«w »version=\"1\"><SaveGameObject«w »name=\"a«w »b\"><state«w »active=\"true\"/>"
       "<transform«w »x=\"1\"/></SaveGameObject><A«w »name=\"c\"/><w>" +
           data + "</w></bksavegame>",
       StepArea{"@version", "w"}},
      from_fixture("bksavegame", "bksavegame/before-crlf.xml"),
      from_fixture("bksavegame", "bksavegame/interrupted.xml"),
      from_fixture("bksavegame", "bksavegame/invented-children.xml"),
  };
}

// A fixture with keys added for the steps.
FormatSample prefs_for_steps(const std::string& name, std::size_t character_size,
                             std::size_t overhead, const std::string& respelled = "") {
  FormatSample sample = from_fixture("prefs", "prefs/" + name, character_size, overhead, respelled);
  for (const auto& [key, json] : {std::pair("v", "1"), {"n", "1"}, {"s", "\"ab\""}}) {
    sample.bytes = after_set(sample.bytes, {key}, json);
  }
  sample.steps = {.version_path = "v", .data = R"({"n":1,"s":"ab"})", .can_nest = false};
  return sample;
}

FormatSamples prefs_samples() {
  const FormatSample regedit{
      .format = "prefs",
      .bytes =
          "Windows Registry Editor Version 5.00«l\r\n\r\n»"
          "[«kHKEY_CURRENT_USER\\A»]«l\r\n»"
          "\"lives_h173201472\"=dword:«efffffffd»«l\r\n»"
          "\"name_h2087876002\"=hex:41,\\\r\n«w  »«e6e,00»«l\r\n»"
          "\"volume_h1979345773\"=hex(4):«f00»«e,00,00,a0,99,99,e9,3f»«l\r\n»"
          ";«c note\r»«w\n»"
          "[«kHKEY_CURRENT_USER\\B»]«l\r\n»"
          "\"o\"=\"x\\\\y\"«l\r\n»",
      .character_size = 4,
      .overhead = 16,
      .respelled = "name ",
      .is_open_ended = true};
  return {
      {.format = "prefs",
       .bytes = "<unity_prefs«w »version_major=\"1\"«w »version_minor=\"1\">«w\n\t»<pref«w "
                "»name=\"a\"«w »type=\"int\">«n-30»</pref>"
                "<pref«w »name=\"f\"«w »type=\"float\">«n0.50»</pref><pref«w »name=\"s\"«w "
                "»type=\"string\">MT«bI»=</pref>«w\n»</unity_prefs>",
       .character_size = 2,
       .overhead = 3,
       .respelled = "f "},
      // It mixes plain and percent-encoded text, and a value such as 42 does not show its own form.
      {.format = "prefs",
       .bytes = "<?«dxml version='1.0' »?>«w\n»<map>«w\n »<int name=\"a%20b\"«w "
                "»value=\"«n10»\"«w »/><float«w »name=\"f\"«w »value=\"«n5.0»\"/>"
                "<string«w »name=\"e\">%7«eB»%7«eD»</string><string«w »name=\"p\">x "
                "y</string><long«w »name=\"l\"«w »value=\"7\"/>"
                "<boolean«w »name=\"b\"«w »value=\"true\"/><set "
                "name=\"t\"><string>u</string></set>«w\n»</map>",
       .is_for_bytes_only = true},
      {.format = "prefs",
       .bytes = "<!DOCTYPE plist«d PUBLIC \"-//Apple//DTD\"»>«w\n»<plist«w "
                "»version=\"1.0\">«w\n»<dict>«w\n\t»<key>i</key><integer>«n10»</integer>"
                "<key>r</key><real>«n0.50»</real><key>s</key><string>x "
                "y</string><key>l</key><array>«w\n»<true/><data>AP«b8»=</data>"
                "<date>2024-03-09T01:02:03Z</date></array></dict>«w\n»</plist>",
       .overhead = 16,
       .respelled = "r "},
      {.format = "prefs", .bytes = fixture("prefs/native-binary.plist"), .overhead = 24},
      regedit,
      in_utf16(regedit),
      {.format = "prefs",
       .bytes = "WINE REGISTRY Version 2«l\n»"
                "«c;; note\n»«l\n»"
                "#arch=win64«l\n\n»"
                "[«kA\\\\B»]«m 17\n#»time=«m1da»«l\n»"
                "\"lives_h173201472\"=dword:«efffffffd»«l\n\n»"
                "[«kC»]«m 17\n»#class=\"z\"«l\n»"
                "@=\"\\x«e5fae»\"«l\n»"
                "\"t\"=str(2):\"u\"«l\n»",
       .is_open_ended = true},
      // A longer value in JSON in base64 changes the rest of that key's base64.
      prefs_for_steps("prefs", 2, 100),
      prefs_for_steps("android.xml", 1, 0),
      prefs_for_steps("binary.plist", 2, 40),
      prefs_for_steps("xml.plist", 1, 16, "speed "),
      prefs_for_steps("regedit.reg", 8, 32),
      prefs_for_steps("user.reg", 4, 16),
  };
}

FormatSamples wyrd_samples() {
  using namespace save::wyrd;
  // A record has two lengths and a CRC.
  constexpr std::size_t kFrame = 6;
  const std::string data = StepArea().data;
  const Record health{.entity = {1, 2}, .type = "Hp", .hash = 1, .payload = data};
  const Record inside{.kind = RecordKind::Relation,
                      .entity = {1, 2},
                      .target = {3, 4},
                      .type = "In",
                      .payload = "\1\2"};
  const std::string checkpoint = write_checkpoint(
      {1, {health, inside, {.kind = RecordKind::Tag, .entity = {3, 4}, .type = "Boss"}}});
  Record hurt = health;
  hurt.payload = R"({"n":0})";
  const std::vector<Event> events{{EventKind::ComponentChanged, 2, hurt},
                                  {EventKind::EntityDestroyed, 3, {.entity = {3, 4}}}};
  return {
      {.format = "wyrd",
       .bytes = checkpoint,
       .steps = StepArea(),
       .overhead = kFrame,
       .is_open_ended = true},
      {.format = "wyrd",
       .bytes = write_segment(events),
       .overhead = kFrame,
       .is_open_ended = true,
       .others = save::Bundle(checkpoint),
       .part = ".wal.2"},
      from_fixture("wyrd", "wyrd/json/before-save.json", 1, kFrame),
      from_fixture("wyrd", "wyrd/binary/before-save.bin", 1, kFrame),
  };
}

FormatSamples msgpack_samples() {
  using namespace std::string_literals;
  // A longer text may need a longer header.
  return {
      {.format = "msgpack",
       .bytes =
           "\x85\xA1v\x01\xA1n\xD2\0\0\0\x01\xA1s\xA2xy\xA1o\x81\xA1k\x02\xA1l\x93\x03\x04\x05"s,
       .steps =
           StepArea{.version_path = "v", .data = R"({"n":1,"s":"xy","o":{"k":2},"l":[3,4,5]})"},
       .overhead = 2},
      {.format = "msgpack",
       .bytes = "m\x88\xA1g\xCA\x3F\xC0\0\0\xA1h\xCB\x3F\xF8\0\0\0\0\0\0\xA1i\xD1\xFF\x00"
                "\xA1j\xC4\x02xy\xA1t\xD6\xFF\x5A\x4A\xF6\xA5\xA1x\xD4\x07z\x05\x92\xC0\xC3"
                "\x92\x01\x02\xD9\x01w"s,
       .overhead = 8,
       .respelled = R"([1]["[1,2]"] )"},
  };
}

FormatSamples settings_samples() {
  const StepArea area{"p.v", "p"};
  return {{.format = "godot-text",
           .bytes = "[p]\n\nv=1\nn=1\ns=\"ab\"\no={\"k\":2}\nl=[3,4,5]«w\n»",
           .steps = area,
           .is_open_ended = true},
          {.format = "ini",
           .bytes = "[p]\nv=1\nn=1\ns=ab\no=(k=2)\nl=(3,4,5)«w\n»",
           .steps = area,
           .is_open_ended = true}};
}

FormatSamples nrbf_samples() {
  using namespace records;
  const std::string arguments = "`2[[System.String, mscorlib],[System.Object, mscorlib]]";
  const std::string pair = object(-7, "System.Collections.Generic.KeyValuePair" + arguments,
                                  {{"key", 0, string(8, "k")}, {"value", 0, "\x08\x08" + i32(2)}});
  const std::string dictionary = object(3, "System.Collections.Generic.Dictionary" + arguments,
                                        {{"Version", 8, i32(1)},
                                         {"Comparer", 0, object(5, "Comparer", {})},
                                         {"HashSize", 8, i32(3)},
                                         {"KeyValuePairs", 0, reference(6)}});
  // A new object needs a class that the save has. In the second sample, a reference or the header
  // names each id, so that none can change unnoticed.
  return {{.format = "nrbf",
           .bytes = stream(object(1, "Save",
                                  {{"v", 8, i32(1)},
                                   {"n", 8, i32(1)},
                                   {"s", 0, string(2, "ab")},
                                   {"o", 0, reference(3)},
                                   {"l", 0, reference(4)}}) +
                           dictionary + ints(4, {3, 4, 5}) + objects(6, 1) + pair),
           .steps = StepArea{.version_path = "v", .can_nest = false},
           .overhead = 1,
           .is_for_edits_only = true},
          {.format = "nrbf",
           .bytes = stream(object(1, "Save",
                                  {{"<b>k__BackingField", 1, byte(1)},
                                   {"f", 11, i32(0x3FC00000)},
                                   {"d", 5, text("1.5")},
                                   {"c", 3, "x"},
                                   {"e", 0, reference(2)},
                                   {"a", 0, reference(3)}}) +
                           object(2, "Rank", {{"value__", 8, i32(1)}}) + objects(3, 5) +
                           reference(4) + byte(13) + byte(2) + reference(5) + reference(6) +
                           string(4, "ab") + ints(5, {7}) + objects(6, 0)),
           .overhead = 4}};
}

// A zip of one stored file. Its times, attributes and flags are marked as comments are.
FormatSample archive_sample(const std::string& format, const std::string& comment) {
  const std::string name = "a.json";
  const std::string content = R"({"v":1,"n":1,"s":"ab","o":{"k":2},"l":[3,4,5]})";
  constexpr std::size_t kCrc = 0xB471ED89;
  // An edit changes two checksums, four sizes and the directory's offset.
  FormatSample sample{.format = format, .bytes = "", .steps = StepArea{"v"}, .overhead = 14};
  const auto text = [&](const std::string& bytes, char mark = ' ') {
    sample.bytes += bytes;
    sample.marks.append(bytes.size(), mark);
  };
  const auto number = [&](std::size_t value, std::size_t size, char mark = ' ') {
    for (; size > 0; --size, value >>= 8U) {
      text({static_cast<char>(value)}, mark);
    }
  };
  const auto shared_fields = [&] {
    number(20, 4, 'c');
    number(0, 2);
    number(0x210000, 4, 'c');
    number(kCrc, 4);
    number(content.size(), 4);
    number(content.size(), 4);
    number(name.size(), 4);
  };
  text("PK\3\4");
  shared_fields();
  text(name + content);
  const std::size_t directory = sample.bytes.size();
  text("PK\1\2");
  number(20, 2, 'c');
  shared_fields();
  number(0, 2);
  number(0, 8, 'c');
  number(0, 4);
  text(name);
  const std::size_t end = sample.bytes.size();
  text("PK\5\6");
  number(0, 4);
  number(1, 2, 'c');
  number(1, 2);
  number(end - directory, 4);
  number(directory, 4);
  number(comment.size(), 2);
  text(comment);
  return sample;
}

FormatSamples archive_samples() {
  return {archive_sample("zip", "a comment"), archive_sample("tree", "libsave tree")};
}

// The number in the marked stretch around `at`, as the C library reads it.
std::optional<float> marked_number(const FormatSample& sample, const std::string& bytes,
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

}  // namespace

save::Result<save::Document> FormatSample::read(const std::string& other_bytes) const {
  save::Bundle bundle = others;
  bundle.parts[part] = other_bytes;
  return save::Document::parse(bundle, {.password = "example"});
}

const std::vector<FormatSample>& format_samples() {
  static const FormatSamples all = [] {
    FormatSamples found;
    for (const FormatSamples& group :
         {json_samples(), xml_samples(), prefs_samples(), settings_samples(), wyrd_samples(),
          msgpack_samples(), nrbf_samples(), archive_samples(), unreal::samples(),
          godot::samples()}) {
      for (const FormatSample& sample : group) {
        const bool has_marks = sample.marks.empty() && !sample.is_for_edits_only;
        found.push_back(has_marks ? with_marks_moved(sample) : sample);
      }
    }
    return found;
  }();
  return all;
}

const std::vector<WrapperSample>& wrapper_samples() {
  const auto python = [](const std::string& call) {
    return "/usr/bin/python3 -ISc 'import binascii,sys,zlib; sys.stdout.buffer.write(" + call +
           "(sys.stdin.buffer.read()))'";
  };
  // The key is that of the password "example" with this IV.
  const std::string aes =
      "openssl enc -aes-128-cbc -K 9ead060d1d9e40419633ee081f86fa45 -iv "
      "000102030405060708090a0b0c0d0e0f";
  const std::string iv =
      R"(printf '\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f')";
  const std::string lz = "/usr/bin/python3 -IS '" SOURCE_DIR "/tests/support/lz_string.py' ";
  static const std::vector<WrapperSample> all{
      {"gzip", "gzip -n", "gzip -d"},
      {"zstd", "zstd", "zstd -d"},
      {"zstd", "zstd --no-check", "zstd -d"},
      {"LZ4", "lz4", "lz4 -d"},
      {"zlib", python("zlib.compress"), python("zlib.decompress")},
      unreal::palworld_sample(),
      unreal::chunks_sample(),
      godot::compression_sample(),
      godot::encryption_sample(),
      {"UTF-16LE", "iconv -f UTF-8 -t UTF-16LE", "iconv -t UTF-8 -f UTF-16LE", true},
      {"UTF-16BE", "iconv -f UTF-8 -t UTF-16BE", "iconv -t UTF-8 -f UTF-16BE", true},
      {"base64", "base64 -w 32",
       R"(tr -d ' \t\r\n' | )" + python("(lambda b: binascii.a2b_base64(b, strict_mode=True))")},
      {"deflate", python("(lambda b: zlib.compress(b, wbits=-15))"),
       python("(lambda b: zlib.decompress(b, -15))"), true},
      {"zlib as text", python("zlib.compress") + " | iconv -f LATIN1 -t UTF-8",
       "iconv -f UTF-8 -t LATIN1 | " + python("zlib.decompress")},
      {"length prefix", python("(lambda b: len(b).to_bytes(4, \"little\") + b)"), "tail -c +5",
       true},
      {"header line", "{ echo v1; cat; }", "tail -n +2", true},
      {"closing zero", R"({ cat; printf '\0'; })", "head -c -1", true},
      {"percent-encoding",
       python(R"((lambda b: __import__("urllib.parse").parse.quote(b, "").encode()))"),
       python("__import__(\"urllib.parse\").parse.unquote_to_bytes"), true},
      {"LZString", lz + "pack", lz + "unpack", true},
      {"AES", "{ " + iv + "; " + aes + "; }", "tail -c +17 | " + aes + " -d"},
  };
  return all;
}

std::vector<std::string> spelling_names() {
  return {"White space",             // w
          "Comments",                // c; l at the end of a registry file's line
          "Numbers in prefs",        // n; f for the lowest byte of a double
          "XML declarations",        // d
          "Escapes",                 // e
          "Dialects",                // t for a trailing comma
          "Renumbered ids",          // i
          "Spare bits of base64",    // b
          "Case in the registry",    // k
          "Times of registry keys",  // m
          "Packing"};                // The wrapper's own program judges it.
}

bool is_spelling(const FormatSample& sample, const std::string& changed, std::size_t at) {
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
    default: return false;
  }
}

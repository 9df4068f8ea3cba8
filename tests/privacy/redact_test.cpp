// What is taken for private, what replaces it, and that the copy still loads in every format.
#include <algorithm>
#include <regex>
#include <set>

#include "support/format_samples.hpp"
#include "support/saves.hpp"

namespace {

using namespace std::string_literals;

save::Result<save::RedactedSave> copy_of(const save::Document& original,
                                         const std::vector<std::string>& paths = {},
                                         const save::Project& rules = {}) {
  return must(save::Redactor::create(rules, {paths})).copy(original);
}

save::Document redacted(const std::string& text, const std::vector<std::string>& paths = {},
                        const save::Project& rules = {}) {
  return must(save::Document::parse(must(copy_of(document(text), paths, rules)).bundle));
}

std::string raw_at(const save::Document& saved, const std::string& path) {
  return must(saved.get({path})).at(0).raw;
}

bool has_form(const std::string& text, const char* pattern) {
  return std::regex_match(text, std::regex(pattern));
}

}  // namespace

TEST_CASE("private values are found by their form, and keep it") {
  struct Form {
    std::string before;
    std::string secret;
    std::string after;
    const char* pattern;
  };
  for (const Form& form : std::vector<Form>{
           {"Player_", "76561198012345678", ".json", R"(7656119\d{10})"},
           {"STEAM_0:1:", "26039975", "", R"([1-9]\d{7})"},
           {"Steam/userdata/", "52079950", "/remote", R"([1-9]\d{7})"},
           {"write to ", "jane.doe+x@example.org", ".",
            R"([a-z]{4}\.[a-z]{3}\+[a-z]@[a-z]{7}\.org)"},
           {"host ", "203.0.113.77", ":7777", R"([12]\d\d\.\d\.[12]\d\d\.\d\d)"},
           {"peer:", "2001:db8::8a2e:370:7334", " left", R"(\d{4}:[a-f]{2}\d::[\da-f:]{13})"},
           {R"(C:\Users\)", "Jane Doe", R"(\AppData)", "[A-Z][a-z]{3} [A-Z][a-z]{2}"},
           {"file:///home/", "jdoe", "/.config", "[a-z]{4}"},
           {"bug/Users/", "jdoe", "/AppData", "[a-z]{4}"},
           {"at /Users/", "jdoe", " now", "[a-z]{4}"}}) {
    CAPTURE(form.secret);
    const std::string text =
        raw_at(redacted("[" + in_quotes(form.before + form.secret + form.after) + "]"), "[0]");
    const std::string stand_in = text.substr(form.before.size(), form.secret.size());
    CHECK(text == form.before + stand_in + form.after);
    CHECK(stand_in != form.secret);
    CHECK_MESSAGE(has_form(stand_in, form.pattern), stand_in);
  }
}

TEST_CASE("what only looks private stays") {
  const std::string text =
      R"({"gameVersion":"1.4.2.7","$type":"A, B, Version=2.1.3.4","net":"127.0.0.1","x":0.76561198012345678,)"
      R"("icon":"axe@2x.png","scene":"res://home/kitchen/a.tscn","at":"12:30:45","f":"Abc::Def",)"
      R"("url":"https://example.org/users/list/","dir":"C:\\Users\\Public\\a","n":"1.2.3.4.5"})";
  CHECK(text_of(redacted(text)) == text);
}

TEST_CASE("one value has one stand-in wherever it occurs") {
  const save::Document copy =
      redacted(R"({"name":"Robin","id":76561198012345678,"by":{"Robin":1,"76561198012345678":2},)"
               R"("chat":"hi ROBIN, see RobinFarm and Robinson","in":"{\"who\":\"R\\u006fbin\"}",)"
               R"("full":"Robin Hood","b64":"Um9iaW4gd2FzIGhlcmU="} // Robin)",
               {"name", "full"});
  const std::string name = raw_at(copy, "name");
  std::string loud = name;
  std::ranges::transform(loud, loud.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  CHECK(has_form(name, "[A-Z][a-z]{4}"));
  CHECK(raw_at(copy, "by." + name) == "1");
  CHECK(raw_at(copy, "by[\"" + raw_at(copy, "id") + "\"]") == "2");
  CHECK(raw_at(copy, "chat") == "hi " + loud + ", see " + name + "Farm and Robinson");
  CHECK(raw_at(copy, "in.who") == name);
  CHECK(raw_at(copy, "full").starts_with(name + ' '));
  CHECK(!raw_at(copy, "b64").starts_with("Um9iaW4"));
  CHECK(raw_at(copy, "b64").ends_with("d2FzIGhlcmU="));
  CHECK(text_of(copy).ends_with("// " + name));
}

TEST_CASE("two values never share a stand-in, and two runs share none") {
  std::string list = "[0";
  for (int i = 1; i < 300; ++i) {
    list += ',' + std::to_string(i);
  }
  std::set<std::string> distinct;
  for (const save::FoundValue& value : must(redacted(list + ']', {"[*]"}).get({"[*]"}))) {
    distinct.insert(value.json);
  }
  CHECK(distinct.size() == 300);
  const std::string mail = R"(["somebody.else@example.org"])";
  CHECK(text_of(redacted(mail)) != text_of(redacted(mail)));
}

TEST_CASE("a small number is replaced only where a path names it") {
  const save::Document copy =
      redacted(R"({"age":34,"gold":34,"pin":481516,"again":481516,"born":"1990-04-12"})",
               {"age", "pin", "born"});
  CHECK(has_form(raw_at(copy, "age"), R"((?!34)[1-9]\d)"));
  CHECK(raw_at(copy, "gold") == "34");
  CHECK(raw_at(copy, "again") == raw_at(copy, "pin"));
  CHECK(raw_at(copy, "pin") != "481516");
  CHECK(has_form(raw_at(copy, "born"), R"(\d{4}-(0[1-9]|1[0-2])-[0-2]\d)"));
}

TEST_CASE("the project's private paths apply to a package and to the root") {
  const save::Project rules =
      project(R"({"packages":{"p":{"private":["name"]}},"root":{"private":["owner"]}})");
  const std::string text = replaced(zoa({{"p", 1, R"({"name":"Jane Doe"})"},
                                         {"q.76561198012345678", 1, R"({"name":"Smithy"})"},
                                         {"cut", 1, R"({"name":"Someone)"}}),
                                    "{", R"({"owner":"Margaret",)");
  const std::string copy = text_of(redacted(text, {}, rules));
  for (const char* secret : {"Jane", "Margaret", "76561198012345678", "Someone"}) {
    CHECK(copy.find(secret) == std::string::npos);
  }
  CHECK_CONTAINS(copy, "Smithy");
  CHECK(copy.size() == text.size());
}

TEST_CASE("XML's names, attributes, comments and mixed text are redacted") {
  const std::string text =
      "<s><!-- from jane@example.org --><name>Jane &amp; Co</name><p by='Jane &amp; Co'>"
      "a Jane &amp; Co<b/>c</p><u76561198012345678 "
      "n='1'><id>76561198012345678</id></u76561198012345678></s>";
  const save::Document copy = redacted(text, {"name"});
  CHECK(raw_at(copy, "p.@by") == raw_at(copy, "name"));
  for (const char* secret : {"Jane", "jane", "76561198012345678"}) {
    CHECK(text_of(copy).find(secret) == std::string::npos);
  }
  CHECK(text_of(copy).size() == text.size());
}

TEST_CASE("binary values keep their types and widths") {
  const std::string id = "\xCF\x01\x10\x00\x01\x03\x1A\xAD\x4E"s;
  const std::string bytes = "\x85\xA2id"s + id +
                            "\xA1n\xCC\xC8\xA1g\xCA\x42\x4D\xC2\x8F\xA2"
                            "by\x81" +
                            id + "\xA4Jane\xA3raw\xC4\x08\x4E\xAD\x1A\x03\x01\x00\x10\x01"s;
  const save::Document copy = redacted(bytes, {"n", "g", "by.*"});
  CHECK(text_of(copy).size() == bytes.size());
  CHECK(text_of(copy).find("\x03\x1A\xAD\x4E") == std::string::npos);
  CHECK(text_of(copy).find("\x4E\xAD\x1A\x03") == std::string::npos);
  CHECK(raw_at(copy, "by[\"" + raw_at(copy, "id") + "\"]") != "Jane");
  CHECK(std::stoi(raw_at(copy, "n")) >= 128);
  CHECK(raw_at(copy, "g") != "51.44");
}

TEST_CASE("every format gives a copy that loads and holds no private value, or says why not") {
  const std::string secret = "jane.doe@example.org";
  std::set<std::string> copied;
  for (const FormatSample& sample : format_samples()) {
    CAPTURE(sample.bytes.substr(0, 80));
    const save::Document plain = must(sample.read(sample.bytes));
    std::optional<save::Document> original;
    must(save::outline(plain, {}, [&](const save::OutlineNode& node) {
      if (!original && node.json.starts_with('"') && node.children == 0) {
        const auto edited = plain.set(
            {node.path, node.section == nullptr ? std::nullopt : std::optional(node.section->id)},
            in_quotes(secret));
        original = edited ? std::optional(edited->document) : std::nullopt;
      }
      return !original;
    }));
    const save::Result<save::RedactedSave> copy = copy_of(original.value_or(plain));
    if (!copy) {
      CHECK_CONTAINS(error_of(copy), sample.format == "prefs"
                                         ? "registry keys other than PlayerPrefs"
                                         : "which cannot be read and may be private");
      continue;
    }
    const save::Document loaded =
        must(save::Document::parse(copy->bundle, {.password = "example"}));
    CHECK(loaded.format() == sample.format);
    CHECK(loaded.wrappers() == plain.wrappers());
    CHECK(must(save::find_value(loaded, secret)).found.empty());
    CHECK(text_of(loaded).find("jane.doe") == std::string::npos);
    if (original) {
      CHECK(must(save::diff(*original, loaded)).has_changes());
      copied.insert(sample.format);
    }
  }
  for (const FormatSample& sample : format_samples()) {
    CHECK_MESSAGE(copied.contains(sample.format), sample.format);
  }
}

TEST_CASE("a redacted diff fails rather than give another answer") {
  const save::Document before = document(R"({"lat":51.501234})");
  const save::Document after = document(R"({"lat":51.501235})");
  save::Redactor redactor = must(save::Redactor::create({}, {{"lat"}}));
  CHECK(must(redactor.diff(before, after)).has_changes());
  CHECK_CONTAINS(error_of(redactor.diff(before, after, {.tolerances = {{"", 0.0000011}}})),
                 "are the same, but with stand-ins");
}

TEST_CASE("a Steam id after a numbered name and a dot is no fraction") {
  const std::string id = "76561199999999901";
  for (const std::string& text : {"slot1." + id, "autosave_3." + id, "3." + id + ".sav"}) {
    CHECK(raw_at(redacted(R"({"f":")" + text + R"("})"), "f").find(id) == std::string::npos);
  }
  CHECK(raw_at(redacted(R"({"f":0.)" + id + '}'), "f") == "0." + id);
}

TEST_CASE("a name outside ASCII is found in any capitals and keeps them") {
  for (const auto& [name, other] :
       {std::pair("Jürgen"s, "JÜRGEN"s), {"Владимир", "владимир"}, {"Nguyễn", "NGUYỄN"}}) {
    const save::Document copy =
        redacted(R"({"n":")" + name + R"(","c":")" + other + R"("})", {"n"});
    CHECK(raw_at(copy, "c").find(other) == std::string::npos);
    CHECK(raw_at(copy, "c").size() == raw_at(copy, "n").size());
    CHECK(raw_at(copy, "c") != raw_at(copy, "n"));
  }
}

TEST_CASE("below a private path only what a serializer needs stays") {
  const save::Document own = redacted(
      R"({"account":{"$id":"player-8341296015","$ref":"friend-7731940286","@":"@janedoe","@c":5123870649,"$rlength":4471093526}})",
      {"account"});
  for (const char* secret : {"8341296015", "7731940286", "janedoe", "5123870649", "4471093526"}) {
    CHECK_MESSAGE(own.bytes().view().find(secret) == std::string_view::npos, secret);
  }
  const std::string counted =
      R"({"$id":"1","account":{"$id":"2","$type":"Game.Account, Game","self":{"$ref":"2"},)"
      R"("list":{"$rlength":1,"$rcontent":[true]},"name":")";
  const save::Document kept = redacted(counted + R"(Jane Doe"}})", {"account"});
  CHECK(kept.bytes().view().starts_with(counted));
  CHECK(raw_at(kept, "account.name") != "Jane Doe");
}

// Long strings and large saves, which take the vector and threaded paths. Tests named "vectors:"
// also run with SAVETOOL_VECTORS=off.
#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// The inside of a JSON string, with runs of each kind that fall anywhere in a block.
std::string random_body(std::mt19937& random) {
  constexpr std::array kPieces{"a",   "n",   "u",       "é",   "\\\"",           "\\\\", "\\\\",
                               "\\n", "\\/", "\\u00e9", "\\t", "\\ud83d\\ude00", "\x7F", "\\\""};
  std::string body;
  const std::size_t kinds = 1 + random() % kPieces.size();
  for (std::size_t size = random() % 400; body.size() < size;) {
    const char* piece = kPieces.at(random() % kinds);
    for (std::size_t times = random() % 8 == 0 ? random() % 70 : 1; times > 0; --times) {
      body += piece;
    }
  }
  return body;
}

}  // namespace

TEST_CASE("vectors: a long string is read and unescaped and edited as nlohmann_json has it") {
  std::mt19937 random(9);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same texts each time
  for (int round = 0; round < 1500; ++round) {
    const std::string body = random_body(random);
    const std::string payload = R"({"s":")" + body + R"(","n":1})";
    CAPTURE(payload);
    REQUIRE(must(document(payload).get({"s"})).front().raw ==
            nlohmann::json::parse(payload)["s"].get<std::string>());
    const std::string wrapped = '[' + nlohmann::json(payload).dump() + ']';
    REQUIRE(after_set(wrapped, {"[0].n"}, "2") == wrapped.substr(0, wrapped.size() - 4) + "2}\"]");

    std::string mangled = "[\"" + body + "\",\"" + std::string(70, 'x') + "\"]";
    mangled.insert(2 + random() % (body.size() + 1), 1, "\"\\\x1F\n"[random() % 4]);
    CAPTURE(mangled);
    const auto read = save::Document::parse(mangled, {.format = "json"});
    REQUIRE((read && codes_of(*read).empty()) == nlohmann::json::accept(mangled));
  }
}

TEST_CASE("vectors: a stray byte and a lone surrogate are found wherever they lie") {
  for (std::size_t before = 0; before < 200; ++before) {
    for (const auto& [odd, code] :
         {std::pair("\xE9", "stray-bytes"), {"\\ud800", "lone-surrogate"}}) {
      const save::Document read =
          document("[\"" + std::string(before, 'u') + odd + std::string(99, 'u') + "\"]");
      REQUIRE(read.findings().size() == 1);
      REQUIRE(read.findings()[0].code == code);
      REQUIRE(read.findings()[0].position->offset == 2 + before);
    }
  }
}

TEST_CASE("threads: a large save gives the same results on any number of threads") {
  const Scratch scratch;
  std::vector<ZoaSection> sections;
  std::string packages;
  for (const char* id : {"a", "b", "c", "d", "e", "f"}) {
    sections.push_back(
        {id, 1, R"({"n":1,"bad":[NaN,NaN,NaN],"pad":")" + std::string(200'000, 'x') + "\"}"});
    packages +=
        (packages.empty() ? "" : ",") + in_quotes(id) +
        R"(:{"version":2,"steps":[{"from":1,"to":2,)" +
        (*id < 'd' ? R"("lua":"step.lua")" : R"("ops":[{"op":"replace","path":"n","value":2}])") +
        "}]}";
  }
  scratch.write("savetool.json", R"({"packages":{)" + packages + "}}");
  scratch.write("step.lua", "function migrate(p) p.n = p.n + 1 end");
  scratch.write("old.json", zoa(sections));
  for (ZoaSection& section : sections) {
    section = {section.id, 2, replaced(section.payload, "1", "2")};
  }
  const auto run_on = [&](const std::string& jobs) {
    const Run run = scratch.shell(
        "rm -f new.json; for c in 'migrate -o new.json' validate 'diff new.json'; do savetool $c "
        "old.json -j" +
        jobs + "; echo exit $?; done");
    CHECK((scratch.read("new.json") == zoa(sections)));
    return run.out + run.err;
  };
  const std::string alone = run_on("1");
  CHECK_CONTAINS(alone, "and 8 more [non-finite-number]\nexit 0");
  CHECK_CONTAINS(alone, "12 changes");
  CHECK(run_on("4") == alone);
}

TEST_CASE("vectors: a long list of integers is counted and checked as nlohmann_json has it") {
  std::mt19937 random(4);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same lists each time
  constexpr std::array kNumbers{"0", "7", "10", "-1", "-0", "305", " 4", "1.5"};
  constexpr std::string_view kTypos = "0,- 1.]x";
  for (int round = 0; round < 1500; ++round) {
    const std::size_t kinds = 1 + random() % kNumbers.size();
    std::string text = "[0";
    for (int i = 0; i < 700; ++i) {
      text += ',' + std::string(kNumbers.at(random() % kinds));
    }
    text.insert(text.size() - random() % 300, 1, kTypos[random() % kTypos.size()]);
    text = R"({"l":)" + text + R"(],"after":1})";
    CAPTURE(text);
    const auto read = save::Document::parse(text, {.format = "json"});
    const bool is_strict = read && codes_of(*read).empty();
    REQUIRE(is_strict == nlohmann::json::accept(text));
    if (is_strict) {
      REQUIRE(must(read->get({"l[*]"})).size() == nlohmann::json::parse(text)["l"].size());
    }
  }
}

TEST_CASE("vectors: a special character is found wherever it is inside a long text of any syntax") {
  for (std::size_t before = 0; before < 200; ++before) {
    const auto around = [&](const std::string& middle) {
      return std::string(before, 'u') + middle + std::string(150, 'u');
    };
    const auto text_in = [](const std::string& text, const char* path) {
      return must(document(text).get({path})).front().raw;
    };
    for (const auto& [spelled, meant] :
         {std::pair("&amp;", "&"), {"\\", "\\"}, {"\"", "\""}, {"é", "é"}, {"<!-- -->", ""}}) {
      REQUIRE(text_in("<a><b>" + around(spelled) + "</b></a>", "b") == around(meant));
    }
    REQUIRE(text_in("<a b='" + around("\"") + "' c='" + around("") + "'/>", "@b") == around("\""));
    REQUIRE(text_in("{'b':'" + around("\\'\"") + "',}", "b") == around("'\""));
    REQUIRE(text_in("[s]\n\nb=\"" + around("\\\"") + "\"\nc=Vector2(1, 2)\n", "s.b") ==
            around("\""));
  }
}

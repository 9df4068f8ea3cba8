// The cause that is named for damage, and what repair may take for the tail of an older save.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

std::string cause_of(const std::string& bytes) {
  return error_of(save::Document::parse(bytes));
}

}  // namespace

TEST_CASE("repair deletes no second document, whatever separates the two") {
  for (const auto& [first, second] : std::vector<std::pair<std::string, std::string>>{
           {R"({"profile":"Mira"})", R"({"gold":740,"bag":["ro\"pe}","lamp\\"]})"},
           {"{\n \"a\": 1\n}", R"({"b":{"c":1}}old"})"},
           {"[1]", "[2,[3]]"},
           {"<s><a>1</a></s>", "<s><a>2</a></s>"},
           {"<s><a>1</a></s>", "<other/>"}}) {
    for (const std::string separator : {"|", ",", ";\n", "\n---\n", "#SPLIT#", "\x1e", ":12:"}) {
      INFO(first, separator, second);
      CHECK_CONTAINS(error_of(save::repair(first + separator + second)), "refused");
    }
  }
  const save::Repair salvaged = must(save::repair(std::string(R"({"a":1}|{"b":2})"), {}, true));
  CHECK_CONTAINS(salvaged.gone.at(0), R"(|{"b":2})");
}

TEST_CASE("repair deletes no second document after a compressed one") {
  const Scratch scratch;
  for (const std::string second : {"echo '{\"b\":2}'",
                                   "python3 -c 'import sys, zlib; "
                                   "sys.stdout.buffer.write(zlib.compress(b\"[1,2,3]\"))'"}) {
    REQUIRE(scratch.shell("{ echo [1] | gzip; printf '|'; " + second + "; } >two").exit == 0);
    CHECK_CONTAINS(error_of(save::repair(scratch.read("two"))), "may be another document");
  }
}

TEST_CASE("repair removes each end of an older save that closes more than it opens") {
  const std::string older = R"({"bag":[{"id":"a\"{x","n":[1,2]},{"id":"]\\"}],"t":"{}"})";
  std::size_t removed = 0;
  for (std::size_t at = 1; at < older.size(); ++at) {
    const auto repair = save::repair(R"({"a":1})" + older.substr(at));
    removed += repair ? 1U : 0U;
    CHECK((!repair || text_of(repair->document) == R"({"a":1})"));
  }
  CHECK(removed > older.size() * 3 / 4);
}

TEST_CASE("a save's own words do not change the advice") {
  CHECK(remedies_of(save::Document::parse(std::string(R"({"cut short": [1 2]})"))).empty());
  for (const std::string cut : {R"({"a":[1)", "{a:1, // note\n b:[1 ", "<s><a>1</a>"}) {
    CHECK(remedies_of(save::Document::parse(cut)) == std::vector{save::Remedy::Salvage});
  }
  const Scratch scratch;
  scratch.write("password.json", "[1]");
  scratch.write("passw0rd.json", "[1]");
  CHECK(scratch.savetool("convert-backend password.json out --as nonsense").err ==
        scratch.savetool("convert-backend passw0rd.json out --as nonsense").err);
}

TEST_CASE("a merge conflict is named, with its line") {
  const std::string conflict = "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> other\n";
  CHECK_CONTAINS(cause_of(conflict), "line 1, column 1: it has an unresolved merge conflict");
  for (const std::string& text : {"{\"gold\":\n" + conflict + '}', "<s>\r\n" + conflict + "</s>"}) {
    CHECK_CONTAINS(cause_of(text), "line 2, column 1: it has an unresolved merge conflict");
    CHECK_CONTAINS(error_of(save::repair(text)), "refused");
  }
}

TEST_CASE("validate warns of XML that a strict reader refuses") {
  for (const auto& [xml, cause] : std::map<std::string, std::string>{
           {"<s><!-- a -- b --></s>", "column 11: -- inside a comment"},
           {"<s><!-- a ---></s>", "-- inside a comment"},
           {"<s>a ]]> b</s>", "column 6: ]]> in text"},
           {"\n<?xml version=\"1.0\"?><s/>", "line 2, column 1: an XML declaration that is not at"},
           {"<s>\x01</s>", "a control character"},
           {"<s><a xsi:nil='true'/></s>", "no xmlns declares, in xsi:nil"},
           {"<s><a xmlns:p='u'/><p:b/></s>", "no xmlns declares, in p:b"}}) {
    const save::SaveCompatibilityReport report = must(save::validate(document(xml), {}));
    REQUIRE(codes_of(document(xml)) == "warning not-strict-xml;");
    CHECK_CONTAINS(report.findings.at(0).message, cause);
  }
  CHECK(codes_of(document("\xEF\xBB\xBF<?xml version=\"1.0\"?><?xml-stylesheet a?><p:s xmlns:p='u' "
                          "xml:space='a]]>=b'><!-- - --><![CDATA[--]]><a p:x = \"'\"/>]]</p:s>"))
            .empty());
}

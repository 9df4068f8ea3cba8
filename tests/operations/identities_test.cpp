// The identity rules, across sections and formats.
#include "support/saves.hpp"

namespace {

constexpr const char* kRules = R"({"packages":{
    "bag":{"identities":["items[*].id"],"references":["hotbar[*]"]},
    "world":{"identities":["crates[*].id"]}}})";

std::string findings(const std::string& bag, const std::string& world,
                     const std::string& retired = "") {
  save::Bundle bundle(zoa({{"bag", 1, bag}, {"world", 1, world}}));
  if (!retired.empty()) {
    bundle.parts[save::Bundle::kRetired] = retired;
  }
  std::string out;
  for (const save::Finding& found :
       must(save::validate(must(save::Document::parse(bundle)), project(kRules))).findings) {
    out += found.severity == save::Severity::Info
               ? ""
               : found.code + ' ' + found.section + ' ' + found.path + ';';
  }
  return out;
}

}  // namespace

TEST_CASE("ids are one namespace across sections") {
  CHECK(
      findings(R"({"items":[{"id":"a"}],"hotbar":["a","c",null,""]})", R"({"crates":[{"id":"c"}]})")
          .empty());
  CHECK(findings(R"({"items":[{"id":"a"}],"hotbar":[]})", R"({"crates":[{"id":"a"}]})") ==
        "PK-REF-003 world crates[0].id;");
  CHECK(findings(R"({"items":[{"id":9007199254740992}],"hotbar":[9007199254740993]})",
                 R"({"crates":[]})") == "PK-REF-001 bag hotbar[0];");
}

TEST_CASE("a retired id must be gone and a damaged list is believed line by line") {
  CHECK(findings(R"({"items":[],"hotbar":[]})", R"({"crates":[{"id":"c"},{"id":"d"}]})",
                 "x\n\xFF\x01\nd") == "damaged-retired-list  ;PK-INSTANCE-001 world crates[1].id;");
}

TEST_CASE("a rule that finds nothing is a warning and damage makes no false reference") {
  CHECK(findings(R"({"items":[],"hotbar":[]})", R"({"crate":[]})") ==
        "unused-rule world crates[*].id;");
  CHECK(findings(R"({"items":[],"hotbar":["c"]})", R"({"crates":[{"id":"c")") ==
        "damaged-payload world ;");
}

TEST_CASE("identity rules hold for XML and are read at the current version") {
  const auto rules = project(
      R"({"root":{"version":2,"versionPath":"@v","identities":["li[*].@id"],"references":["target"],
      "steps":[{"from":1,"to":2,"ops":[{"op":"rename","path":"aim","to":"target"}]}]}})");
  CHECK(codes_of(document("<s v='2'><li id='a'/><target>a</target></s>"), rules).empty());
  CHECK(codes_of(document("<s v='1'><li id='a'/><li id='a'/><aim>b</aim></s>"), rules) ==
        "info needs-migration;error PK-REF-003;error PK-REF-001;");
}

TEST_CASE("no id is passed over for its shape") {
  const auto rules = project(R"({"root":{"identities":["li[*].id"],"references":["to"]}})");
  CHECK(
      codes_of(document("<s><li><id>a</id></li><li><id k='1'>a</id></li><to>a</to><to>x</to></s>"),
               rules) == "error PK-REF-003;error PK-REF-001;");
  CHECK(codes_of(document(R"({"li":[{"id":"a"},{"id":{}}],"to":"a"})"), rules) ==
        "error unusable-rule;");
  CHECK(codes_of(document("<bksavegame><Door name='a'/></bksavegame>"),
                 project(R"({"packages":{"Dor":{"identities":["@name"]}}})")) ==
        "warning unused-rule;");
}

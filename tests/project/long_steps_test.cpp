// Steps of many ops, and ladders of many steps.
#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "save/reports.hpp"
#include "support/saves.hpp"

namespace {

std::string random_member_op(std::mt19937& random, std::span<const char* const> parents) {
  const auto name = [&] { return std::string(1, "abcdefxyz"[random() % 9]); };
  const std::string path = parents[random() % parents.size()] + name();
  const std::array<std::string, 9> ops{R"("rename","to":")" + name() + "2\"",
                                       R"("rename","to":")" + name() + "3\"",
                                       R"("rename","to":")" + name() + '"',
                                       R"("remove","optional":true)",
                                       R"("replace","value":1)",
                                       R"("default","value":{"k":7})",
                                       R"("add","value":8)",
                                       R"("wrap")",
                                       R"("rename","to":"q","optional":true)"};
  return R"({"op":)" + ops.at(random() % ops.size()) + R"(,"path":")" + path + "\"}";
}

// The result, the findings and the idle ops. A test between the ops makes each run alone.
std::string outcome_of_ops(const std::string& text, const std::vector<std::string>& ops,
                           bool apart) {
  const std::string version = text[0] == '<' ? "@v" : "v";
  std::string list;
  for (const std::string& op : ops) {
    list += (list.empty() ? "" : ",") + op +
            (apart ? R"(,{"op":"test","path":")" + version + R"(","value":1})" : "");
  }
  const save::MigrationReport report = must(save::migrate(
      document(text), project(R"({"root":{"version":2,"versionPath":")" + version +
                              R"(","steps":[{"from":1,"to":2,"ops":[)" + list + "]}]}}")));
  std::string outcome = report.document ? text_of(*report.document) : "refused";
  for (const save::Finding& finding : report.findings) {
    outcome += ' ' + finding.code + ' ' + finding.path;
  }
  for (const std::size_t op : report.results.at(0).steps.at(0).idle_ops) {
    outcome += " idle " + std::to_string(apart ? op / 2 : op);
  }
  return outcome;
}

}  // namespace

TEST_CASE("ops that share a pass give what they give one by one") {
  constexpr std::array kJsonParents{"",   "l[*].", "l[*].", "l[*].", "l[0].",     "l[a=1].",
                                    "e.", "m.*.",  "s.",    "n[*].", "l[*].f[*]."};
  constexpr std::array kXmlParents{"", "l[*].", "l[*].", "l[0].", "e."};
  const std::string json =
      R"({"v":1,"a":0,"b":[], "l":[{"a":1, "b":2,"c":{"k":1},"d":4,"f":[{"x":1,"y":2}]},)"
      "\n"
      R"({ "b":1,"a":3,"d":"x","e":null },7,{}],"e":{"a":1,"b":1,"c":2,"c":3},"n":[],)"
      R"("m":{"p":{"a":1,"b":2},"q":{"a":3,"x":4}},"s":"{\"a\":1,\"b\":2,\"c\":3}"})";
  const std::string xml =
      "<s v='1'><a>0</a><b/>\n<l><a>1</a><b>2</b><c k='1'/><d>4</d><d>5</d></l>\n"
      "<l><b>1</b><a>3</a><e/></l><e><a>1</a><x>1</x><b>2</b></e></s>";
  std::mt19937 random(5);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same ops each time
  int migrated = 0;
  for (int round = 0; round < 6000; ++round) {
    const bool is_xml = round % 3 == 0;
    std::span<const char* const> parents = kJsonParents;
    parents = is_xml ? kXmlParents : parents;
    parents = round % 2 == 0 ? parents.subspan(random() % parents.size(), 1) : parents;
    std::vector<std::string> ops(2 + random() % 3);
    std::ranges::generate(ops, [&] { return random_member_op(random, parents); });
    if (is_xml) {  // The last op writes the version too, and so a wrap would not count as idle.
      ops.emplace_back(R"({"op":"test","path":"@v","value":1})");
    }
    CAPTURE(nlohmann::json(ops).dump());
    const std::string outcome = outcome_of_ops(is_xml ? xml : json, ops, false);
    REQUIRE(outcome == outcome_of_ops(is_xml ? xml : json, ops, true));
    migrated += outcome.starts_with("refused") ? 0 : 1;
  }
  CHECK(migrated > 600);
}

TEST_CASE("a report has the same texts when a long ladder keeps them packed") {
  std::string steps;
  for (int from = 1; from <= 30; ++from) {
    steps += R"({"from":)" + std::to_string(from) + R"(,"to":)" + std::to_string(from + 1) +
             R"(,"ops":[{"op":"add","path":"l[-]","value":"é\n"}]},)";
  }
  const save::Document saved =
      document(R"({"v":1,"l":[],"pad":")" + std::string(300'000, 'x') + "\"}");
  for (const std::string last : {"[]", R"([{"op":"remove","path":"missing"}])"}) {
    const save::Project ladder = project(R"({"root":{"version":32,"versionPath":"v","steps":[)" +
                                         steps + R"({"from":31,"to":32,"ops":)" + last + "}]}}");
    const auto run = [&](save::StepTexts texts) {
      save::MigrationReport report = must(save::migrate(saved, ladder, {.step_texts = texts}));
      for (save::MigrationReplayStep& step : report.results.at(0).steps) {
        step.duration_ms = 0;
      }
      return report;
    };
    const save::MigrationReport packed = run(save::StepTexts::Packed);
    CHECK(packed.results[0].steps.at(25).input_payload.empty());
    CHECK(packed.results[0].steps.at(25).packed_output.size() < 1000);
    std::string streamed;
    save::JsonReports().migrate("a", packed, {}, nullptr, [&](std::string_view piece) {
      CHECK(piece.size() < 2 * saved.bytes().size());
      streamed += piece;
    });
    CHECK((streamed == save::JsonReports().migrate("a", run(save::StepTexts::Whole), {}, nullptr)));
    CHECK(nlohmann::json::parse(streamed)["results"][0]["steps"][30]["inputPayload"]
              .get<std::string>()
              .starts_with(R"({"v":31,"l":["é\n",)"));
    CHECK(run(save::StepTexts::None).document.has_value() == (last == "[]"));
  }
}

#include "support/steps.hpp"

namespace {

std::string refusal_in(const save::MigrationReport& report) {
  const save::Finding* error = save::first_error(report.findings);
  return error->code + ": " + error->message;
}

save::Project with_script(const std::string& text, const std::string& body) {
  const Scratch scratch;
  scratch.write("step.lua", "function migrate(p)\n" + body + "\nend\n");
  return must(save::Project::parse(text, scratch.path("savetool.json")));
}

}  // namespace

std::string one_step(const std::string& members) {
  return R"({"packages":{"p":{"version":2,"steps":[{"from":1,"to":2,)" + members + "}]}}}";
}

std::string payload_after(const std::string& payload, const save::Project& steps) {
  const auto report =
      must(save::migrate(document(zoa({{"p", 1, payload}})), steps, {.allow_exec = true}));
  return report.document
             ? std::string(report.document->payload(report.document->sections()[0]).view())
             : refusal_in(report);
}

std::string save_after(const std::string& text, const save::Project& steps) {
  const auto report = must(save::migrate(document(text), steps, {.allow_exec = true}));
  return report.document ? text_of(*report.document) : refusal_in(report);
}

std::string after_lua(const std::string& payload, const std::string& body,
                      const std::string& members) {
  return payload_after(payload, with_script(one_step(R"("lua":"step.lua")" + members), body));
}

std::string after_root_lua(const std::string& text, const std::string& version_path,
                           const std::string& body, const std::string& members) {
  return save_after(
      text, with_script(R"({"root":{"version":2,"versionPath":")" + version_path +
                            R"(","steps":[{"from":1,"to":2,"lua":"step.lua")" + members + "}]}}",
                        body));
}

#include "render/annotations.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "save/text.hpp"

namespace savetool {
namespace {

std::string github_escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    out += special.find(c) == std::string_view::npos ? std::string(1, c)
                                                     : fmt::format("%{:02X}", static_cast<int>(c));
  }
  return out;
}

}  // namespace

std::string github_annotations(std::span<const Annotation> annotations) {
  std::string lines;
  for (const Annotation& each : annotations) {
    const std::string text = each.details.empty()
                                 ? save::printable(each.message)
                                 : each.details.substr(0, each.details.find_last_not_of('\n') + 1);
    lines += fmt::format(
        "::{} file={},line={},title=savetool replay::{}\n", each.is_error ? "error" : "warning",
        github_escaped(save::printable(each.file), "%:,"), each.line, github_escaped(text, "%\n"));
  }
  return lines;
}

std::string gitlab_annotations(std::span<const Annotation> annotations) {
  nlohmann::ordered_json report = nlohmann::ordered_json::array();
  for (const Annotation& each : annotations) {
    // GitLab compares two branches by their fingerprints, and shows equal ones only once.
    const std::size_t fingerprint = std::hash<std::string>()(each.file + '\n' + each.message);
    report.push_back(
        {{"description", save::printable(each.message)},
         {"check_name", "savetool replay"},
         {"fingerprint", fmt::format("{:016x}", fingerprint)},
         {"severity", each.is_error ? "major" : "minor"},
         {"location", {{"path", save::valid_utf8(each.file)}, {"lines", {{"begin", each.line}}}}}});
  }
  return report.dump(2) + '\n';
}

}  // namespace savetool

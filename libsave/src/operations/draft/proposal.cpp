#include "operations/draft/proposal.hpp"

#include "project/project_text.hpp"

namespace save {

std::string path_json(PathView path) {
  return quote_visibly(format_path(path));
}

// An op on a section has no path, and names the section in its arguments.
DraftedOp ProposedOp::drafted() const {
  const bool has_path = !name.ends_with("Section");
  const std::string source = from.empty() ? "" : format_path(from) + " to ";
  return {R"({ "op": ")" + name + '"' + (from.empty() ? "" : ", \"from\": " + path_json(from)) +
              (has_path ? ", \"path\": " + path_json(path) : "") + arguments +
              (is_optional ? R"(, "optional": true })" : " }"),
          name + (has_path ? ' ' + source + describe(path) : "") + summary, evidence, is_candidate};
}

}  // namespace save

#include "operations/diff/storage.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/table.hpp"
#include "operations/migrate/same_versions.hpp"

namespace save {
namespace {

bool is_dialect(const Model& model) {
  return model.root->tree().rules->is_json && !model.root->nonstandard_syntax().empty();
}

}  // namespace

std::vector<Finding> storage_findings(const Model& a, const Model& b, const ProjectData& project) {
  std::vector<Finding> findings;
  if (a.format != b.format && !(a.sections_are_files && b.sections_are_files)) {
    findings.push_back({"formats-differ",
                        Severity::Warning,
                        {},
                        {},
                        fmt::format("{} is in the format {}, but {} is in the format {}", a.name(),
                                    a.format, b.name(), b.format)});
  }
  if (const std::string versions = differing_versions(a, b, project); !versions.empty()) {
    findings.push_back({"versions-differ",
                        Severity::Info,
                        {},
                        {},
                        "the versions differ (" + versions +
                            "), so some changes may come from the new format and not from play"});
  }
  if (a.wrappers != b.wrappers) {
    const auto stored_as = [](const Model& model) {
      return model.wrappers.empty() ? "plain" : listed(model.wrappers);
    };
    findings.push_back({"encodings-differ",
                        Severity::Info,
                        {},
                        {},
                        fmt::format("{} is stored as {}, and {} as {}", a.name(), stored_as(a),
                                    b.name(), stored_as(b))});
  }
  if (const bool dialect_a = is_dialect(a); dialect_a != is_dialect(b)) {
    findings.push_back(
        {"encodings-differ",
         Severity::Info,
         {},
         {},
         fmt::format(
             "only {} is in a dialect of JSON, and is compared as the JSON that it stands for",
             dialect_a ? a.name() : b.name())});
  }
  const bool bom_a = a.bytes.view().starts_with(kBom);
  if (bom_a != b.bytes.view().starts_with(kBom)) {
    findings.push_back(
        {"encodings-differ",
         Severity::Info,
         {},
         {},
         fmt::format("only {} starts with a byte order mark", bom_a ? a.name() : b.name())});
  }
  return findings;
}

std::vector<std::string> differences_outside_trees(const Model& a, const Model& b) {
  std::vector<std::string> sentences = b.differences_outside_paths(a);
  const Syntax* syntax = find_format(b.format)->syntax;
  if (syntax == find_format(a.format)->syntax && syntax->compare_headers != nullptr) {
    if (const auto sentence = syntax->compare_headers(a.bytes.view(), b.bytes.view())) {
      sentences.push_back(*sentence);
    }
  }
  if (a.sections_are_files && !b.sections_are_files) {
    sentences.push_back(a.name() + " is a save with several files, and " + b.name() +
                        " is one file");
  }
  if (a.wrapper_data != b.wrapper_data) {
    sentences.emplace_back("the game's own data in the wrappers differs");
  }
  return sentences;
}

}  // namespace save

#include "operations/migrate/schema_checks.hpp"

#include <algorithm>

namespace save {
namespace {

Result<void> add_section_violations(const Model& model, const ProjectData& project,
                                    const Version& version, std::optional<Violations>& all) {
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const Package* package = project.package_of(model.sections[i].owner);
    const Schema* schema = package == nullptr ? nullptr : package->ladder.schema_of(version);
    if (schema == nullptr) {
      continue;
    }
    SAVE_TRY(payload, model.payload(i));
    SAVE_TRY(found, schema->check(payload->root()));
    if (!all) {
      all.emplace();
    }
    for (Violation& violation : found) {
      violation.section = model.sections[i].id;
      all->push_back(std::move(violation));
    }
  }
  return {};
}

}  // namespace

SchemaCheck payload_check(const Ladder& ladder) {
  return [&](const ViewPtr& view, const Version& version) -> Result<std::optional<Violations>> {
    const Schema* schema = ladder.schema_of(version);
    if (schema == nullptr) {
      return std::optional<Violations>();
    }
    SAVE_TRY(found, schema->check(view->root()));
    return std::optional(std::move(found));
  };
}

SchemaCheck root_check(const Model& model, const Ladder& ladder, const ProjectData& project) {
  return [&](const ViewPtr& view, const Version& version) -> Result<std::optional<Violations>> {
    SAVE_TRY(all, payload_check(ladder)(view, version));
    if (model.version_on_root && std::ranges::any_of(project.packages, [&](const auto& entry) {
          return entry.second.ladder.schema_of(version) != nullptr;
        })) {
      SAVE_TRY(document, model.reread(view->stored()));
      SAVE_CHECK(add_section_violations(document.model(), project, version, all));
    }
    return std::move(all);
  };
}

}  // namespace save

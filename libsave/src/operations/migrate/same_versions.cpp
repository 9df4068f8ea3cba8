#include "operations/migrate/same_versions.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "operations/migrate/file_versions.hpp"
#include "project/steps/root_version.hpp"
#include "save/migrate.hpp"

namespace save {
namespace {

using VersionPairs = std::map<std::string, std::pair<Version, Version>>;

std::optional<Version> version_of_root(const Model& model, const ProjectData& project) {
  if (model.version || model.root_is_synthetic || !project.root.version_path) {
    return model.version;
  }
  const Result<Version> read = read_root_version(
      model.root, *project.root.version_path, project.root.unversioned, project.root.ladder.order);
  return read ? std::optional(*read) : std::nullopt;
}

struct RootVersions {
  VersionPairs differing{};
  // Set if only one of the two roots has a version, although the project says that both should.
  std::optional<Version> lone{};
  bool first_has_it = false;
};

RootVersions of_roots(const Model& a, const Model& b, const ProjectData& project) {
  if (a.format != b.format) {
    return {};
  }
  const std::optional<Version> first = version_of_root(a, project);
  const std::optional<Version> second = version_of_root(b, project);
  if (first == second) {
    return {};
  }
  if (first && second) {
    return {.differing = {{"root", {*first, *second}}}};
  }
  return project.root.version_path
             ? RootVersions{.lone = first ? first : second, .first_has_it = first.has_value()}
             : RootVersions{};
}

// Returns the differing versions by file. Equal files are not parsed. A file whose version cannot
// be read is skipped, and the diff reports it.
VersionPairs of_files(const Model& a, const Model& b, const ProjectData& project) {
  VersionPairs pairs;
  for (std::size_t i = 0; i < a.sections.size() && !project.packages.empty(); ++i) {
    const std::string& id = a.sections[i].id;
    const auto other = std::ranges::lower_bound(b.sections, id, {}, &Section::id);
    const auto j = static_cast<std::size_t>(other - b.sections.begin());
    if (other == b.sections.end() || other->id != id ||
        a.stored_payload(i) == b.stored_payload(j)) {
      continue;
    }
    const auto first = versioned_file(a, i, project);
    const auto second = first && *first ? versioned_file(b, j, project) : first;
    if (second && *second && (*first)->version != (*second)->version) {
      pairs.emplace(id, std::pair((*first)->version, (*second)->version));
    }
  }
  return pairs;
}

VersionPairs of_owners(const Model& a, const Model& b, const ProjectData& project) {
  if (a.sections_are_files && b.sections_are_files) {
    return of_files(a, b, project);
  }
  std::map<std::string_view, Version> in_first;
  for (const auto& [owner, version] : a.owner_versions()) {
    in_first.emplace(owner, version);
  }
  VersionPairs pairs;
  for (const auto& [owner, version] : b.owner_versions()) {
    if (const auto other = in_first.find(owner);
        other != in_first.end() && other->second != version) {
      pairs.emplace(owner, std::pair(other->second, version));
    }
  }
  return pairs;
}

// The version to bring both saves to. That is the later of the two, unless a step skips over it or
// they are hashes. Then it is the current version.
Result<Version> meeting_point(const std::string& owner, const Ladder& ladder, const Version& first,
                              const Version& second) {
  SAVE_TRY(a, ladder.place(first));
  SAVE_TRY(b, ladder.place(second));
  const Version& later = std::max(a, b);
  if (!ladder.version || (!later.is_hash() && later > ladder.newest.value_or(*ladder.version))) {
    return fail(ErrorCode::Refused,
                "{} is at versions {} and {}, and the project has no steps that reach {}", owner,
                a.text(), b.text(), later.text());
  }
  return !later.is_hash() && (ladder.route(std::min(a, b), later) ||
                              !ladder.route(std::min(a, b), *ladder.version))
             ? later
             : *ladder.version;
}

Result<void> migrate_and_note(Document& document, const Project& project,
                              const MigrateOptions& options, std::vector<std::string>& lines) {
  SAVE_TRY(report, migrate(document, project, options));
  if (!report.document) {
    const Finding& why = *first_error(report.findings);
    return within(
        fmt::format("{}: {}", document.name(), why.section.empty() ? "root" : why.section),
        {.code = ErrorCode::Refused, .message = why.message, .hints = why.hints});
  }
  for (const MigrationReplayResult& result : report.results) {
    const std::string line =
        fmt::format("{}: {} {} -> {}", document.name(), result.package_id.value_or("root"),
                    result.start_version.text(), result.end_version.text());
    if (std::ranges::count(lines, line) == 0) {
      lines.push_back(line);
    }
  }
  document = *report.document;
  return {};
}

}  // namespace

std::string differing_versions(const Model& a, const Model& b, const ProjectData& project) {
  std::vector<std::string> all;
  const RootVersions at_root = of_roots(a, b, project);
  if (at_root.lone) {
    all.push_back(fmt::format("root {} and none", at_root.lone->text()));
  }
  for (const VersionPairs& pairs : {at_root.differing, of_owners(a, b, project)}) {
    for (const auto& [owner, versions] : pairs) {
      all.push_back(
          fmt::format("{} {} and {}", owner, versions.first.text(), versions.second.text()));
    }
  }
  return listed(all, 5);
}

Result<SameVersions> to_same_versions(const Document& first, const Document& second,
                                      const Project& project, bool allow_exec) {
  SameVersions out{first, second, {}};
  SAVE_TRY(root, root_package(project.data(), first.model()));
  const RootVersions at_root = of_roots(first.model(), second.model(), project.data());
  if (at_root.lone) {
    // The migration refuses the save without a version, and says why that cannot be read.
    SAVE_CHECK(migrate_and_note(at_root.first_has_it ? out.second : out.first, project,
                                {.targets = {{"root", *at_root.lone}}, .only_targets = true},
                                out.climbed));
  }
  // The roots come first, since their steps may change what the sections are.
  for (const bool roots : {true, false}) {
    MigrateOptions options{
        .allow_exec = allow_exec, .only_targets = true, .step_texts = StepTexts::None};
    for (const auto& [owner, versions] :
         roots ? at_root.differing
               : of_owners(out.first.model(), out.second.model(), project.data())) {
      const Package* package = roots ? &root : project.data().package_of(owner);
      if (first.has_files()) {
        SAVE_TRY(keyed, project.data().ladder_of_file(owner));
        package = keyed->package;
      }
      if (package == nullptr && project.file().empty()) {
        return hinted(fail(ErrorCode::Refused,
                           "the versions of {} differ, and no savetool.json was found in this "
                           "folder or its parents",
                           owner),
                      Remedy::NameProject);
      }
      if (package == nullptr) {
        continue;  // A migration keeps it as it is, and the diff says that its versions differ.
      }
      SAVE_TRY(goal, meeting_point(owner, package->ladder, versions.first, versions.second));
      options.targets.emplace(owner, goal);
    }
    if (!options.targets.empty()) {
      SAVE_CHECK(migrate_and_note(out.first, project, options, out.climbed));
      SAVE_CHECK(migrate_and_note(out.second, project, options, out.climbed));
    }
  }
  return out;
}

}  // namespace save

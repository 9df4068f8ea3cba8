#include "save/migrate.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "formats/edit_faults.hpp"
#include "formats/model.hpp"
#include "operations/migrate/checks.hpp"
#include "operations/migrate/file_versions.hpp"
#include "operations/migrate/migrate_parsed.hpp"
#include "operations/migrate/schema_checks.hpp"
#include "project/project_data.hpp"
#include "project/steps/guard_findings.hpp"
#include "project/steps/root_version.hpp"
#include "project/steps/runner.hpp"

namespace save {
namespace {

using Status = PackageSectionRestoreStatus;

class Migration {
 public:
  Migration(Document document, const ProjectData& project, Package root,
            const MigrateOptions& options, std::span<const Parsed> parsed)
      : document_(std::move(document)),
        project_(project),
        root_(std::move(root)),
        options_(options),
        parsed_(parsed),
        runner_(options) {}

  Result<MigrationReport> run() {
    SAVE_CHECK(check_targets());
    add_findings(document_.findings());
    report_.sections.reserve(document_.model().sections.size());
    const Document saved = document_;
    SAVE_CHECK(migrate_root_ladder());
    const Document after_root = document_;
    if (!report_.root || !is_failure(report_.root->status)) {
      SAVE_CHECK(migrate_sections());
    }
    if (first_error(report_.findings) == nullptr && runs_checks()) {
      check_migration({saved.model(), after_root.model(), document_.model()}, project_, root_,
                      report_);
    }
    if (first_error(report_.findings) == nullptr) {
      report_.document = document_;
    }
    return std::move(report_);
  }

 private:
  const Ladder* ladder_of(const std::string& owner) const {
    const auto of_file =
        document_.has_files() ? project_.ladder_of_file(owner) : std::optional<KeyedPackage>();
    const Package* package = of_file && *of_file ? (*of_file)->package : project_.package_of(owner);
    return package == nullptr ? nullptr : &package->ladder;
  }

  Result<void> check_targets() const {
    for (const auto& [owner, target] : options_.targets) {
      const Ladder* ladder = owner == "root" ? &root_.ladder : ladder_of(owner);
      if (ladder == nullptr || !ladder->version) {
        return fail(ErrorCode::Usage, "cannot stop {} at {}: the project gives it no version{}",
                    owner, target.text(), suggestion(owner, project_.owners()));
      }
      const Result<Version> placed = ladder->place(target);
      if (!placed) {
        return fail(ErrorCode::Usage, "cannot stop {} there: {}", owner, placed.error().message);
      }
      if (*placed > ladder->newest.value_or(*ladder->version) && !ladder->version->is_hash()) {
        return fail(ErrorCode::Usage, "cannot take {} to {}: its current version is {}", owner,
                    target.text(), ladder->version->text());
      }
    }
    return {};
  }

  // Checks are written for the current versions.
  bool runs_checks() const {
    return options_.checks && !options_.only_targets &&
           std::ranges::all_of(options_.targets, [&](const auto& target) {
             const Ladder& ladder =
                 target.first == "root" ? root_.ladder : *ladder_of(target.first);
             return ladder.is_current(*ladder.place(target.second));
           });
  }

  Version goal_of(const std::string& owner, const Version& current) const {
    const auto target = options_.targets.find(owner);
    return target == options_.targets.end() ? current : target->second;
  }

  void add_findings(std::span<const Finding> findings) {
    report_.findings.insert(report_.findings.end(), findings.begin(), findings.end());
  }

  void record(const LadderResult& migrated) {
    if (migrated.replay) {
      report_.results.push_back(*migrated.replay);
    }
    add_findings(migrated.findings);
  }

  void fail_root(std::string code, const std::string& message,
                 const std::vector<Hint>& hints = {}) {
    report_.root = report_.root.value_or(PackageSectionRestoreResult{});
    report_.root->status = Status::FailedMigration;
    report_.root->detail = message;
    report_.root->hints = hints;
    report_.findings.push_back(
        {.code = std::move(code), .severity = Severity::Error, .message = message, .hints = hints});
  }

  // Makes `bytes` the current document. Steps can write anything, so the result must first parse as
  // a valid save of the same format.
  void adopt(Bytes bytes, const ViewPtr& parsed = nullptr) {
    const Result<Document> next = document_.model().reread(std::move(bytes), parsed);
    const std::string failure = "the steps leave a save that cannot be loaded: ";
    if (!next) {
      fail_root("step-failed", failure + next.error().message, next.error().hints);
    } else if (const auto fault = next->model().new_fault(document_.model())) {
      fail_root("step-failed", failure + *fault);
    } else {
      add_stale_checksum(*next, report_.findings);
      document_ = *next;
      parsed_ = {};
    }
  }

  // A root with a version of its own and no ladder can still have schemas.
  Result<void> check_root_alone(const SchemaCheck& check) {
    if (document_.version()) {
      SAVE_TRY(violations, check(document_.model().root, *document_.version()));
      add_findings(schema_findings(violations.value_or(Violations()), Severity::Warning));
    }
    return {};
  }

  bool is_left_alone(const std::string& owner) const {
    return options_.only_targets && !options_.targets.contains(owner);
  }

  Result<void> migrate_root_ladder() {
    if (is_left_alone("root")) {
      return {};
    }
    const SchemaCheck check = root_check(document_.model(), root_.ladder, project_);
    if (!root_.version_path || !root_.ladder.version) {
      return check_root_alone(check);
    }
    const ViewPtr root = document_.model().root;
    const Path& path = *root_.version_path;
    const Result<Version> saved =
        document_.version() ? *document_.version()
                            : read_root_version(root, path, root_.unversioned, root_.ladder.order);
    if (!saved) {
      fail_root("no-version",
                saved.error().message +
                    (saved.error().code == ErrorCode::NotFound
                         ? ". If early saves had no version, set \"unversioned\" under \"root\" in "
                           "the project file to the version that they count as"
                         : ""));
      return {};
    }
    const DiffRules rules = root_rules(project_, document_.model());
    const LadderInput input{document_.model(),
                            nullptr,
                            *saved,
                            goal_of("root", *root_.ladder.version),
                            rules,
                            [&] { return Result<ViewPtr>(root); },
                            check,
                            path};
    SAVE_TRY(migrated, runner_.run(root_.ladder, input));
    record(migrated);
    report_.root = migrated.outcome;
    if (migrated.result) {
      adopt(migrated.result->stored(), migrated.result);
    }
    return {};
  }

  // A target may name the file, or the key of its ladder. The steps see that key as the owner.
  Result<LadderResult> migrate_file(const Model& model, std::size_t index) {
    const std::string& id = model.sections[index].id;
    SAVE_TRY(keyed, project_.ladder_of_file(id));
    if (keyed && is_left_alone(id) && is_left_alone(*keyed->key)) {
      return LadderResult{{id, Status::Restored}};
    }
    const Result<std::optional<VersionedFile>> read = versioned_file(model, index, project_);
    if (!read) {
      return unreadable_version(model, index, read.error());
    }
    if (!*read) {
      return LadderResult{
          {id, Status::PreservedNoOwner, "it has no migration steps; kept as it is"}};
    }
    const Package& package = *keyed->package;
    const Section section{id, *keyed->key, (*read)->version};
    const DiffRules rules = file_rules(project_, id, (*read)->file.model());
    const Result<LadderResult> migrated =
        runner_.run(package.ladder, {model, &section, (*read)->version,
                                     goal_of(id, goal_of(section.owner, *package.ladder.version)),
                                     rules, [&] { return Result((*read)->file.model().root); },
                                     payload_check(package.ladder), *package.version_path});
    return migrated ? migrated : model.locate(index, migrated.error());
  }

  static Result<LadderResult> unreadable_version(const Model& model, std::size_t index,
                                                 const Error& why) {
    if (why.code == ErrorCode::Limit || why.code == ErrorCode::Project) {
      return model.locate(index, why);
    }
    const std::string& id = model.sections[index].id;
    const bool is_read = why.code != ErrorCode::Damaged && why.code != ErrorCode::Unavailable;
    return LadderResult{
        .outcome = {.section = id,
                    .status = is_read ? Status::FailedMigration : Status::FailedRestore,
                    .detail = why.message},
        .findings = {to_finding(std::string(is_read ? "no-version" : kDamagedPayload),
                                Severity::Error, id, why)}};
  }

  Result<LadderResult> migrate_one_section(const Model& model, std::size_t index) {
    if (model.sections_are_files) {
      return migrate_file(model, index);
    }
    const Section& section = model.sections[index];
    if (repeated_.contains(section.id)) {
      return LadderResult{
          {section.id, Status::FailedRestore, "another section has the same id", section.version}};
    }
    if (model.version_on_root || is_left_alone(section.owner)) {
      return LadderResult{{section.id, Status::Restored}};
    }
    const Ladder* ladder = ladder_of(section.owner);
    // The game migrates a record only where both it and its type have a hash.
    if (model.sections_are_records && ladder != nullptr && (!ladder->version || !section.version)) {
      return LadderResult{{section.id, Status::Restored, {}, section.version}};
    }
    if (ladder == nullptr || !ladder->version || !section.version) {
      return LadderResult{{section.id, Status::PreservedNoOwner,
                           project_.file.empty() ? "there is no project file; kept as it is"
                           : ladder == nullptr
                               ? "not in the project file; kept as it is"
                               : "the project file gives it no version; kept as it is",
                           section.version}};
    }

    const Version goal = goal_of(section.owner, *ladder->version);
    if (!parsed_.empty() && parsed_[index] == Parsed::Yes && *section.version == goal &&
        ladder->schema_of(goal) == nullptr) {
      return LadderResult{{section.id, Status::Restored, {}, section.version, goal}};
    }
    Result<LadderResult> migrated =
        runner_.run(*ladder, {model, &section, *section.version, goal,
                              project_.package_of(section.owner)->rules,
                              [&] { return model.payload(index); }, payload_check(*ladder)});
    return migrated ? std::move(migrated) : model.locate(index, migrated.error());
  }

  Result<void> migrate_sections() {
    const Model& model = document_.model();
    for (const Finding& finding : model.findings) {
      if (finding.code == kDuplicateSection) {
        repeated_.insert(finding.section);
      }
    }
    std::vector<SectionChange> changes;
    // Threads are not worth their cost for a world's many small records, and an exec step's program
    // must not run twice at once.
    const bool spread = options_.jobs > 1 && !model.sections_are_records && !options_.allow_exec &&
                        model.bytes.size() >= kWorthThreads;
    std::vector<Result<LadderResult>> results(spread ? model.sections.size() : 0, LadderResult{});
    in_parallel(results.size(), options_.jobs,
                [&](std::size_t i) { results[i] = migrate_one_section(model, i); });
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      SAVE_TRY(migrated, spread ? std::move(results[i]) : migrate_one_section(model, i));
      record(migrated);
      report_.sections.push_back(std::move(migrated.outcome));
      if (migrated.result) {
        changes.push_back(model.change_to(i, migrated.result, migrated.replay->end_version));
      }
    }
    if (!changes.empty() && first_error(report_.findings) == nullptr) {
      Result<Bytes> bytes = model.rewrite(changes);
      if (bytes) {
        adopt(std::move(*bytes));
      } else {
        fail_section(bytes.error());
      }
    }
    return {};
  }

  // The steps ran, but the format cannot store what they made.
  void fail_section(const Error& error) {
    report_.findings.push_back(to_finding("step-failed", Severity::Error, error.section, error));
    for (PackageSectionRestoreResult& result : report_.sections) {
      if (result.section == error.section) {
        result.status = Status::FailedMigration;
        result.detail = error.message;
        result.hints = error.hints;
      }
    }
  }

  Document document_;
  const ProjectData& project_;
  Package root_;
  const MigrateOptions& options_;
  std::span<const Parsed> parsed_;
  Runner runner_;
  std::set<std::string> repeated_;
  MigrationReport report_;
};

}  // namespace

std::string_view to_string(Status status) {
  switch (status) {
    case Status::Restored: return "Restored";
    case Status::RestoredAfterMigration: return "RestoredAfterMigration";
    case Status::PreservedNoOwner: return "PreservedNoOwner";
    case Status::FailedMigration: return "FailedMigration";
    case Status::FailedNewerThanOwner: return "FailedNewerThanOwner";
    case Status::FailedRestore: return "FailedRestore";
  }
  return {};
}

bool is_failure(Status status) {
  return status >= Status::FailedMigration;
}

Result<MigrationReport> migrate(const Document& document, const Project& project,
                                const MigrateOptions& options) {
  return migrate_parsed(document, project, options, {});
}

Result<MigrationReport> migrate_parsed(const Document& document, const Project& project,
                                       const MigrateOptions& options,
                                       std::span<const Parsed> payloads) {
  SAVE_TRY(root, root_package(project.data(), document.model()));
  return Migration(document, project.data(), std::move(root), options, payloads).run();
}

}  // namespace save

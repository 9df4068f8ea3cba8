#include "runtime/owner_session.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "formats/model.hpp"
#include "project/project_data.hpp"
#include "runtime/order.hpp"
#include "save/scene.hpp"

namespace save {
namespace {

using Status = PackageSectionRestoreStatus;

std::string joined_errors(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Error) {
      text += fmt::format("{}{}: {}", text.empty() ? "" : "\n",
                          finding.section.empty() ? "root" : finding.section, finding.message);
    }
  }
  return text;
}

}  // namespace

std::string RestoreReport::failures() const {
  return joined_errors(findings);
}

std::string CaptureReport::failures() const {
  return joined_errors(findings);
}

OwnerSession::OwnerSession(Project project, bool is_for_xml, std::function<void()> wait_for_save)
    : project_(std::move(project)),
      is_for_xml_(is_for_xml),
      wait_for_save_(std::move(wait_for_save)),
      listening_(owners_.subscribe([this](auto event, const std::string& id) {
        if (event == SaveOwnershipRegistry::Event::Unregistered) {
          if (in_play_.erase(id) > 0 && !handed_over_.contains(id)) {
            lost_[{id, ""}] = {kLeftUncaptured, Severity::Error, id, {}, kLeftUncapturedMessage};
          }
          waiting_.erase(id);
          emptied_.erase(id);
          handed_over_.erase(id);
          return;
        }
        wait_for_save_();
        if (begun_ || pending_section(id) != nullptr) {
          waiting_.insert(id);
        }
        // The owner's parent may register next, so keep waiting for missing parents.
        deliver(false);
      })) {}

Result<void> OwnerSession::check_idle() const {
  return busy_ ? fail(ErrorCode::Usage,
                      "an owner cannot load, save or capture while it is being called")
               : Result<void>();
}

void OwnerSession::apply(const Document& root, MigrationReport prepared) {
  loaded_ = root;
  RestoreReport report{{}, std::move(prepared.results), std::move(prepared.findings)};
  for (const Section& section : prepared.document->sections()) {
    report.sections.push_back({section.id, Status::PreservedNoOwner,
                               "no owner is registered; kept as it is", section.version});
  }
  begin(std::move(prepared.document), std::move(report));
}

void OwnerSession::restart() {
  loaded_.reset();
  begin(std::nullopt, {});
}

void OwnerSession::begin(std::optional<Document> root, RestoreReport report) {
  root_ = std::move(root);
  report_ = std::move(report);
  const std::vector<std::string> ids = owners_.packages();
  waiting_ = {ids.begin(), ids.end()};
  for (std::set<std::string>* each :
       {&offered_, &withheld_, &emptied_, &orphans_, &in_play_, &handed_over_}) {
    each->clear();
  }
  failed_.clear();
  originals_.clear();
  lost_.clear();
  unusable_ = root_ ? unusable_sections(*root_) : std::set<std::string>();
  begun_ = true;
  cleared_ = false;
  deliver(true);
}

const Section* OwnerSession::pending_section(const std::string& id) const {
  const std::span<const Section> all =
      root_ && !withheld_.contains(id) ? root_->sections() : std::span<const Section>();
  const auto found = std::ranges::find(all, id, &Section::id);
  return found == all.end() ? nullptr : &*found;
}

void OwnerSession::clear_pending() {
  cleared_ = true;
  for (const Section& section : root_ ? root_->sections() : std::span<const Section>()) {
    if (!offered_.contains(section.id)) {
      withheld_.insert(section.id);
    }
  }
}

std::vector<std::string> OwnerSession::in_order(const std::vector<std::string>& ids) const {
  std::vector<Dependant> all;
  for (const std::string& id : ids) {
    const PackageOwner& owner = *owners_.find(id);
    all.push_back({id, owner.parent(), owner.priority()});
  }
  return restore_order(all);
}

bool OwnerSession::lacks_parent(const PackageOwner& owner) const {
  const std::string parent = owner.parent();
  return owners_.find(parent) == nullptr && pending_section(parent) != nullptr &&
         !offered_.contains(parent);
}

std::string OwnerSession::reason_to_wait(const PackageOwner& owner) const {
  if (waiting_.contains(owner.parent())) {
    return "it waits for its parent, " + owner.parent();
  }
  if (lacks_parent(owner)) {
    return fmt::format("it waits for its parent, {}, to register; deliver_pending() ends the wait",
                       owner.parent());
  }
  return owner.ready() ? "" : "its owner is not ready";
}

// Restoring one owner may register or unregister others, or make them ready. So this repeats until
// a round restores none.
void OwnerSession::deliver(bool orphans_too) {
  if (busy_) {
    return;
  }
  const Busy busy(busy_);
  purpose_ = Purpose::Handover;
  while (serve_ready() || serve_blocked(orphans_too)) {
  }
  if (orphans_too) {
    restore_waiting_objects();
  }
  // If there has been no load or new game yet, an owner joins the playthrough as soon as it is
  // ready.
  for (const std::string& id : begun_ ? std::vector<std::string>() : owners_.packages()) {
    if (!in_play_.contains(id) && !waiting_.contains(id) && owners_.find(id)->ready()) {
      in_play_.insert(id);
    }
  }
}

void OwnerSession::restore_waiting_objects() {
  if (auto* scene = dynamic_cast<Scene*>(owners_.find("libsave.scene"))) {
    std::ranges::move(scene->restore_waiting(), std::back_inserter(report_.findings));
  }
}

bool OwnerSession::serve_ready() {
  bool served = false;
  for (const std::string& id : in_order({waiting_.begin(), waiting_.end()})) {
    if (!waiting_.contains(id)) {
      continue;
    }
    const std::string reason = reason_to_wait(*owners_.find(id));
    if (reason.empty()) {
      serve(id);
      served = true;
    } else if (const Section* section = pending_section(id)) {
      record({id, Status::PreservedNoOwner, reason + "; kept as it is", section->version});
    }
  }
  return served;
}

// Handles one owner that is ready but waits for its parent. If the parent is not registered, it may
// have been removed from the game, and `orphans_too` ends the wait. Otherwise the owner is reset,
// so that it does not keep its old state while it waits.
bool OwnerSession::serve_blocked(bool orphans_too) {
  for (const std::string& id : in_order({waiting_.begin(), waiting_.end()})) {
    const PackageOwner& owner = *owners_.find(id);
    if (owner.ready() && orphans_too && lacks_parent(owner)) {
      const std::string message = fmt::format(
          "its parent, {}, has a section but no owner, so it did not wait for it", owner.parent());
      serve(id);
      orphans_.insert(id);
      report_.findings.push_back({"missing-parent", Severity::Warning, id, {}, message});
      return true;
    }
  }
  for (const std::string& id : in_order({waiting_.begin(), waiting_.end()})) {
    if (orphans_too && owners_.find(id)->ready() && emptied_.insert(id).second) {
      reset(id);
      collect(id, report_.findings);
      return true;
    }
  }
  return false;
}

void OwnerSession::serve(const std::string& id) {
  wait_for_save_();
  waiting_.erase(id);
  failed_.erase(id);
  in_play_.insert(id);
  if (!offered_.insert(id).second) {
    std::erase_if(report_.findings, [&](const Finding& old) { return old.section == id; });
    std::erase_if(report_.results, [&](const auto& old) { return old.section == id; });
  }
  // An owner that failed without this parent gets another try.
  std::erase_if(orphans_, [&](const std::string& child) {
    const PackageOwner* orphan = owners_.find(child);
    const bool is_child = orphan != nullptr && orphan->parent() == id;
    if (is_child && failed_.contains(child)) {
      waiting_.insert(child);
    }
    return is_child;
  });
  std::optional<PackageSectionRestoreResult> result;
  if (unusable_.contains(id)) {
    result = {id, Status::FailedRestore, "its record in the save is damaged or repeated"};
    report_.findings.push_back({"restore-failed", Severity::Error, id, {}, result->detail});
  } else if (const Section* section = pending_section(id)) {
    result = restore(*owners_.find(id), *section);
  } else if (loaded_ && !withheld_.contains(id)) {
    report_.findings.push_back(
        {"no-entry", Severity::Info, id, {}, "the save has no section for it, so it was reset"});
  }
  if (result) {
    record(*result);
  }
  if (result && is_failure(result->status)) {
    failed_.emplace(id, fmt::format("its section failed to restore ({})", result->detail));
  }
  if (!result || is_failure(result->status)) {
    reset(id);
  }
  collect(id, report_.findings);
}

void OwnerSession::reset(const std::string& id) {
  PackageOwner* owner = owners_.find(id);  // A restore that failed may have ended its registration.
  if (owner == nullptr) {
    return;
  }
  if (const Result<void> done = guarded([&] { return owner->reset(); }); !done) {
    report_.findings.push_back(to_finding("reset-failed", Severity::Error, id, done.error()));
    // The owner may still hold the state of another playthrough.
    failed_.emplace(id, fmt::format("it failed to reset ({})", done.error().message));
  }
}

PackageSectionRestoreResult OwnerSession::restore(PackageOwner& owner, const Section& section) {
  MigratedSection migrated =
      migrate_section(*root_, section, project_, version_of(owner, project_), report_);
  PackageSectionRestoreResult& outcome = migrated.outcome;
  if (is_failure(outcome.status)) {
    return outcome;
  }
  if (const auto taken = guarded([&] { return owner.restore(migrated.payload.view()); }); !taken) {
    report_.findings.push_back(
        to_finding("restore-failed", Severity::Error, section.id, taken.error()));
    outcome.status = Status::FailedRestore;
    outcome.detail = taken.error().message;
  } else if (migrated.original) {
    originals_.insert_or_assign(section.id, std::move(*migrated.original));
  }
  return outcome;
}

void OwnerSession::record(PackageSectionRestoreResult result) {
  auto& all = report_.sections;
  const auto old = std::ranges::find(all, result.section, &PackageSectionRestoreResult::section);
  (old == all.end() ? all.emplace_back() : *old) = std::move(result);
}

// The owner is looked up again, since it may have ended its own registration.
void OwnerSession::collect(const std::string& id, std::vector<Finding>& findings) const {
  if (PackageOwner* owner = owners_.find(id)) {
    for (Finding& finding : owner->take_findings()) {
      finding.section = id;
      findings.push_back(std::move(finding));
    }
  }
}

Result<void> OwnerSession::discard(const std::string& id) {
  if ((!root_ || !root_->model().find_section(id)) && !unusable_.contains(id) &&
      failed_.erase(id) > 0) {
    return {};
  }
  if (!root_) {
    return fail(ErrorCode::NotFound, "no save is loaded, so there is no section {}", id);
  }
  SAVE_TRY(root, without_section(*root_, id));
  root_ = root;
  failed_.erase(id);
  unusable_.erase(id);
  return {};
}

Result<void> OwnerSession::add_step(CodeStep step) {
  const std::string id = step.package_id;
  SAVE_TRY(project, project_.with(std::move(step)));
  project_ = project;
  const auto last = std::ranges::find(report_.sections, id, &PackageSectionRestoreResult::section);
  if (last != report_.sections.end() && last->status == Status::FailedMigration &&
      failed_.contains(id) && owners_.find(id) != nullptr) {
    waiting_.insert(id);
    deliver(false);
  }
  return {};
}

Result<SaveCompatibilityReport> OwnerSession::validate(const Document& root) const {
  ProjectData data = project_.data();
  for (const std::string& id :
       root.model().version_on_root ? std::vector<std::string>() : owners_.packages()) {
    const Package* known = project_.data().package_of(id);
    Package& package = data.packages[id] = known == nullptr ? Package() : *known;
    package.ladder.version = version_of(*owners_.find(id), project_);
    package.ladder.newest.reset();
  }
  return save::validate(root, Project(std::move(data)));
}

}  // namespace save

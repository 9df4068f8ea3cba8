#include "runtime/playthrough.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/guarded.hpp"
#include "migrate/runner.hpp"
#include "migrate/schema_checks.hpp"
#include "project/project_data.hpp"
#include "runtime/order.hpp"
#include "syntax/json_reader.hpp"

namespace save {
namespace {

using Status = PackageSectionRestoreStatus;

class Busy {
 public:
  explicit Busy(bool& flag) : flag_(flag) { flag_ = true; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { flag_ = false; }

 private:
  bool& flag_;
};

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

Playthrough::Playthrough(Project project, bool pretty)
    : project_(std::move(project)),
      pretty_(pretty),
      listening_(owners_.subscribe([this](auto event, const std::string& id) {
        if (event == SaveOwnershipRegistry::Event::Unregistered) {
          waiting_.erase(id);
          left_uncaptured_.insert(uncaptured_.extract(id));
        } else if (begun_ || pending_section(id) != nullptr) {
          waiting_.insert(id);
          deliver();
        } else {
          uncaptured_.insert(id);
        }
      })) {}

Result<void> Playthrough::check_idle() const {
  return busy_ ? fail(ErrorCode::Usage,
                      "an owner cannot load, save or capture while it is being called")
               : Result<void>();
}

Result<MigrationReport> Playthrough::prepare(const Document& root) const {
  if (root.format() != "zoa") {
    return fail(ErrorCode::Refused, "{}: it is a {} save, and a save system reads only zoa",
                root.name(), root.format());
  }
  SAVE_TRY(goal, current_root_version(project_, root));
  SAVE_TRY(report, migrate(root, project_, {.targets = {{"root", goal}}, .only_targets = true}));
  if (!report.document) {
    return fail(ErrorCode::Refused, "{}: {}", root.name(), joined_errors(report.findings));
  }
  return std::move(report);
}

void Playthrough::apply(const Document& root, MigrationReport prepared) {
  loaded_ = root;
  RestoreReport report{{}, std::move(prepared.results), std::move(prepared.findings)};
  for (const Section& section : prepared.document->sections()) {
    report.sections.push_back({section.id, Status::PreservedNoOwner,
                               "no owner is registered; kept as it is", section.version});
  }
  begin(std::move(prepared.document), std::move(report));
}

void Playthrough::restart() {
  loaded_.reset();
  begin(std::nullopt, {});
}

void Playthrough::begin(std::optional<Document> root, RestoreReport report) {
  root_ = std::move(root);
  report_ = std::move(report);
  const std::vector<std::string> ids = owners_.packages();
  waiting_ = {ids.begin(), ids.end()};
  offered_.clear();
  failed_.clear();
  withheld_.clear();
  uncaptured_.clear();
  left_uncaptured_.clear();
  begun_ = true;
  cleared_ = false;
  deliver();
}

const Section* Playthrough::pending_section(const std::string& id) const {
  const std::span<const Section> all =
      root_ && !withheld_.contains(id) ? root_->sections() : std::span<const Section>();
  const auto found = std::ranges::find(all, id, &Section::id);
  return found == all.end() ? nullptr : &*found;
}

void Playthrough::clear_pending() {
  cleared_ = true;
  for (const Section& section : root_ ? root_->sections() : std::span<const Section>()) {
    if (!offered_.contains(section.id)) {
      withheld_.insert(section.id);
    }
  }
}

std::vector<std::string> Playthrough::in_order(const std::vector<std::string>& ids) const {
  std::vector<Dependant> all;
  for (const std::string& id : ids) {
    const PackageOwner& owner = *owners_.find(id);
    all.push_back({id, owner.parent(), owner.priority()});
  }
  return restore_order(all);
}

std::string Playthrough::reason_to_wait(const PackageOwner& owner) const {
  const std::string parent = owner.parent();
  if (waiting_.contains(parent) ||
      (pending_section(parent) != nullptr && !offered_.contains(parent))) {
    return "it waits for its parent, " + parent;
  }
  return owner.ready() ? "" : "its owner is not ready";
}

// Restoring one owner may register, end or ready others, so this goes on until a round serves none.
void Playthrough::deliver() {
  if (busy_) {
    return;
  }
  const Busy busy(busy_);
  for (bool served = true; served;) {
    served = false;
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
  }
}

void Playthrough::serve(const std::string& id) {
  PackageOwner& owner = *owners_.find(id);
  waiting_.erase(id);
  failed_.erase(id);
  uncaptured_.insert(id);
  if (!offered_.insert(id).second) {
    std::erase_if(report_.findings, [&](const Finding& old) { return old.section == id; });
    std::erase_if(report_.results, [&](const auto& old) { return old.section == id; });
  }
  if (const Section* section = pending_section(id)) {
    const PackageSectionRestoreResult result = restore(owner, *section);
    if (is_failure(result.status)) {
      failed_.emplace(id, fmt::format("its section failed to restore ({})", result.detail));
    }
    record(result);
  } else if (const Result<void> done = guarded([&] { return owner.reset(); }); !done) {
    report_.findings.push_back(to_finding("reset-failed", Severity::Error, id, done.error()));
    // What it holds may be another playthrough's.
    failed_.emplace(id, fmt::format("it failed to reset ({})", done.error().message));
  }
  collect(id, report_.findings);
}

PackageSectionRestoreResult Playthrough::restore(PackageOwner& owner, const Section& section) {
  const Model& model = root_->model();
  const auto index = static_cast<std::size_t>(&section - model.sections.data());
  const Package no_steps;
  const Package* known = project_.data().package_of(section.owner);
  const Package& package = known == nullptr ? no_steps : *known;
  const Version goal = owner.schema_version();
  const auto refused = [&](const Error& why) {
    report_.findings.push_back(to_finding("restore-failed", Severity::Error, section.id, why));
    return PackageSectionRestoreResult{section.id, Status::FailedRestore, why.message,
                                       section.version, goal};
  };

  const MigrateOptions options;
  const Result<Climb> climb = Runner(options).climb(
      package.ladder, {model, &section, *section.version, goal, package.rules,
                       [&] { return model.payload(index); }, payload_check(package.ladder)});
  if (!climb) {
    return refused(climb.error());
  }
  report_.findings.insert(report_.findings.end(), climb->findings.begin(), climb->findings.end());
  if (climb->replay) {
    report_.results.push_back(*climb->replay);
  }
  if (is_failure(climb->outcome.status)) {
    return climb->outcome;
  }
  const Bytes payload = climb->result ? climb->result->text() : model.payload_text(index);
  const Result<void> taken = guarded([&] { return owner.restore(payload.view()); });
  return taken ? climb->outcome : refused(taken.error());
}

void Playthrough::record(PackageSectionRestoreResult result) {
  auto& all = report_.sections;
  const auto old = std::ranges::find(all, result.section, &PackageSectionRestoreResult::section);
  (old == all.end() ? all.emplace_back() : *old) = std::move(result);
}

// The owner is looked up again, since it may have ended its own registration.
void Playthrough::collect(const std::string& id, std::vector<Finding>& findings) const {
  if (PackageOwner* owner = owners_.find(id)) {
    for (Finding& finding : owner->take_findings()) {
      finding.section = id;
      findings.push_back(std::move(finding));
    }
  }
}

Result<void> Playthrough::discard(const std::string& id) {
  if ((!root_ || !root_->model().find_section(id)) && failed_.erase(id) > 0) {
    return {};
  }
  if (!root_) {
    return fail(ErrorCode::NotFound, "no save is loaded, so there is no section {}", id);
  }
  SAVE_TRY(root, without_section(*root_, id));
  root_ = root;
  failed_.erase(id);
  return {};
}

Result<std::string> Playthrough::capture_one(const std::string& id, PackageOwner& owner) const {
  if (const auto failure = failed_.find(id); failure != failed_.end()) {
    return Error{ErrorCode::Refused, failure->second};
  }
  if (waiting_.contains(id)) {
    const std::string reason = reason_to_wait(owner);
    return fail(ErrorCode::Refused, "it is not restored yet ({})",
                reason.empty() ? "call deliver_pending()" : reason);
  }
  SAVE_TRY(payload, guarded([&] { return owner.capture(); }));
  const Result<Tree> parsed = read_json(Bytes(nullptr, payload));
  return parsed ? Result<std::string>(std::move(payload))
                : within("what it captured is not JSON", parsed.error());
}

Result<CaptureReport> Playthrough::capture() {
  SAVE_TRY(base, root_ ? *root_ : new_root(project_, pretty_));
  std::vector<CapturedSection> sections;
  std::vector<Finding> findings;
  {
    const Busy busy(busy_);
    for (const std::string& id : in_order(owners_.packages())) {
      PackageOwner* owner = owners_.find(id);
      if (owner == nullptr || !owner->ready()) {
        if (owner != nullptr && !waiting_.contains(id)) {
          findings.push_back({"not-ready",
                              offered_.contains(id) ? Severity::Error : Severity::Warning,
                              id,
                              {},
                              "not saved, as it is not ready; any earlier section is kept"});
        }
        continue;
      }
      const std::int32_t version = owner->schema_version();
      if (Result<std::string> payload = capture_one(id, *owner)) {
        sections.push_back({id, version, std::move(*payload)});
        offered_.insert(id);
        withheld_.erase(id);
        uncaptured_.erase(id);
      } else {
        findings.push_back(
            to_finding("capture-failed", Severity::Error, id,
                       within("not saved, and any earlier section is kept", payload.error())));
      }
      collect(id, findings);
    }
  }
  for (const std::string& id : std::exchange(left_uncaptured_, {})) {
    findings.push_back(
        {"left-uncaptured",
         Severity::Warning,
         id,
         {},
         "its registration ended with no capture, so what had changed is not saved"});
  }
  SAVE_TRY(root, with_sections(base, sections));
  root_ = root;
  return CaptureReport{root, std::move(findings)};
}

}  // namespace save

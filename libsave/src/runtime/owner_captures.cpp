// The half of OwnerSession that asks owners for their state.
#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "runtime/owner_session.hpp"
#include "save/fields.hpp"

namespace save {

Result<PackageOwner::Encoder> OwnerSession::values_of(const std::string& id,
                                                      PackageOwner& owner) const {
  if (const auto failure = failed_.find(id); failure != failed_.end()) {
    return Error{ErrorCode::Refused, failure->second};
  }
  if (waiting_.contains(id)) {
    const std::string reason = reason_to_wait(owner);
    return fail(ErrorCode::Refused, "it is not restored yet ({})",
                reason.empty() ? "call deliver_pending()" : reason);
  }
  if (auto* tabled = dynamic_cast<detail::TabledOwner*>(&owner)) {
    tabled->is_for_xml = is_for_xml_;
  }
  SAVE_TRY(encoder, guarded([&] { return owner.capture_values(); }));
  return encoder ? Result<PackageOwner::Encoder>(std::move(encoder))
                 : fail(ErrorCode::Usage, "capture_values() returned an empty function");
}

Capture::Part OwnerSession::gather_part(const std::string& id, PackageOwner& owner) {
  Capture::Part part{id};
  if (!owner.ready()) {
    if (!waiting_.contains(id)) {
      part.findings.push_back({"not-ready",
                               in_play_.contains(id) ? Severity::Error : Severity::Warning,
                               id,
                               {},
                               "not saved, as it is not ready; any earlier section is kept"});
    }
    return part;
  }
  if (!waiting_.contains(id)) {
    in_play_.insert(id);
  }
  part.version = version_of(owner, project_);
  if (Result<PackageOwner::Encoder> encoder = values_of(id, owner)) {
    part.encode = std::move(*encoder);
  } else {
    part.findings.push_back(capture_failure(id, encoder.error()));
  }
  if (const auto original = originals_.find(id); original != originals_.end()) {
    part.original = original->second;
  }
  collect(id, part.findings);
  std::erase_if(part.findings, [&](const Finding& finding) {
    if (finding.code == kLeftUncaptured) {
      lost_[{finding.section, finding.path}] = finding;
    }
    return finding.code == kLeftUncaptured;
  });
  // An error finding from the owner means that some of its state is missing from the capture.
  if (purpose_ == Purpose::Handover && first_error(part.findings) == nullptr) {
    handed_over_.insert(id);
  }
  return part;
}

Capture OwnerSession::gather(Purpose purpose, const std::function<SlotSummary()>& summarize) {
  const Busy busy(busy_);
  purpose_ = purpose;
  Capture capture;
  capture.base = root_;
  for (const std::string& id : in_order(owners_.packages())) {
    handed_over_.erase(id);
    if (PackageOwner* owner = owners_.find(id)) {
      capture.parts.push_back(gather_part(id, *owner));
    }
  }
  if (const Result<void> done =
          summarize ? guarded([&] { capture.summary = summarize(); }) : Result<void>();
      !done) {
    capture.warnings.push_back(to_finding("summary-failed", Severity::Warning, {}, done.error()));
  }
  for (auto& entry : std::exchange(lost_, {})) {
    capture.losses.push_back(std::move(entry.second));
  }
  has_captured_ = true;
  return capture;
}

void OwnerSession::accept(Capture capture, bool is_saved) {
  has_captured_ = false;
  for (const Finding& loss : is_saved ? std::vector<Finding>() : capture.losses) {
    lost_.emplace(std::pair(loss.section, loss.path), loss);
  }
  for (const Capture::Part& part : capture.parts) {
    if (capture.root && capture.encoded.contains(part.id)) {
      offered_.insert(part.id);
      withheld_.erase(part.id);
      originals_.erase(part.id);
    } else {
      handed_over_.erase(part.id);
    }
  }
  if (capture.root) {
    root_ = std::move(capture.root);
  }
}

}  // namespace save

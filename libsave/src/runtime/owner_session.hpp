// Holds the root that a game is playing from, and tracks which owners have been given their
// sections. It never touches storage.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/capture.hpp"
#include "runtime/roots/sections.hpp"
#include "save/save_system.hpp"

namespace save {

inline constexpr const char* kLeftUncaptured = "left-uncaptured";
inline constexpr const char* kLeftUncapturedMessage =
    "its registration ended with no capture_root() before it, so any change since the last save "
    "is lost";

/// Sets a flag for as long as it lives.
class Busy {
 public:
  explicit Busy(bool& flag) : flag_(flag) { flag_ = true; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { flag_ = false; }

 private:
  bool& flag_;
};

/// owner_session.cpp restores owners, and owner_captures.cpp captures them.
class OwnerSession {
 public:
  /// A game calls capture_root() (Handover) just before owners unregister, but may save at any
  /// time. So only a Handover shows that an owner which then unregisters has no unsaved state.
  enum class Purpose : bool { Save, Handover };

  /// `wait_for_save` must accept() any capture that is still being written. It is called before an
  /// owner gets its section.
  OwnerSession(Project project, bool is_for_xml, std::function<void()> wait_for_save);

  SaveOwnershipRegistry& owners() { return owners_; }
  const Project& project() const { return project_; }
  const std::optional<Document>& loaded() const { return loaded_; }
  RestoreReport& report() { return report_; }
  bool has_pending() const { return (root_ || has_captured_) && !cleared_; }
  /// Whether there has been a load or a new game.
  bool begun() const { return begun_; }
  bool is_saving() const { return busy_ && purpose_ == Purpose::Save; }
  /// Fails while an owner is being called. It must succeed before any other call, except deliver()
  /// and clear_pending().
  Result<void> check_idle() const;

  /// `prepared` is the result of migrate_root() for `root`.
  void apply(const Document& root, MigrationReport prepared);
  void restart();
  /// With `orphans_too`, owners stop waiting for a parent that is not registered.
  void deliver(bool orphans_too);
  void clear_pending();
  Result<void> discard(const std::string& id);
  Result<void> add_step(CodeStep step);
  Result<SaveCompatibilityReport> validate(const Document& root) const;

  /// Each capture that is gathered must be given to accept(), before the next is gathered.
  Capture gather(Purpose purpose, const std::function<SlotSummary()>& summarize = {});
  /// If `is_saved` is false, the next capture reports this one's losses again.
  void accept(Capture capture, bool is_saved);

 private:
  void begin(std::optional<Document> root, RestoreReport report);
  const Section* pending_section(const std::string& id) const;
  std::vector<std::string> in_order(const std::vector<std::string>& ids) const;
  std::string reason_to_wait(const PackageOwner& owner) const;
  bool lacks_parent(const PackageOwner& owner) const;
  bool serve_ready();
  bool serve_blocked(bool orphans_too);
  void serve(const std::string& id);
  void reset(const std::string& id);
  PackageSectionRestoreResult restore(PackageOwner& owner, const Section& section);
  void record(PackageSectionRestoreResult result);
  void collect(const std::string& id, std::vector<Finding>& findings) const;
  void restore_waiting_objects();
  Result<PackageOwner::Encoder> values_of(const std::string& id, PackageOwner& owner) const;
  Capture::Part gather_part(const std::string& id, PackageOwner& owner);

  Project project_;
  bool is_for_xml_;
  std::function<void()> wait_for_save_;
  SaveOwnershipRegistry owners_;
  Registration listening_;
  std::optional<Document> loaded_;
  // The root as last loaded or captured. Migrating a section does not change it.
  std::optional<Document> root_;
  RestoreReport report_;
  std::set<std::string> waiting_;  // Registered, and not yet restored or reset.
  std::set<std::string> offered_;  // Sections that an owner has seen or made.
  // Owners that must not replace their section, and why.
  std::map<std::string, std::string> failed_;
  std::set<std::string> withheld_;     // Sections that clear_pending() keeps from late owners.
  std::set<std::string> emptied_;      // Waiting owners that have been reset in the meantime.
  std::set<std::string> orphans_;      // Owners that were restored without their parent.
  std::set<std::string> unusable_;     // Sections that are damaged or repeated.
  std::set<std::string> in_play_;      // Owners that hold this playthrough's state.
  std::set<std::string> handed_over_;  // Those of them that may unregister without losing state.
  // Old sections to add when their owner is next captured.
  std::map<std::string, CapturedSection> originals_;
  std::map<std::pair<std::string, std::string>, Finding> lost_;  // By section and path.
  Purpose purpose_ = Purpose::Handover;
  bool begun_ = false;
  bool has_captured_ = false;  // Set until the capture is accepted.
  bool cleared_ = false;
  bool busy_ = false;
};

}  // namespace save

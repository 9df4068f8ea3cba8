// The root that a game is playing from, and which owner has had its section. No storage here.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/zoa_root.hpp"
#include "save/save_system.hpp"

namespace save {

class Playthrough {
 public:
  Playthrough(Project project, bool pretty);

  SaveOwnershipRegistry& owners() { return owners_; }
  const Project& project() const { return project_; }
  const std::optional<Document>& loaded() const { return loaded_; }
  const RestoreReport& report() const { return report_; }
  bool has_pending() const { return root_ && !cleared_; }
  /// Fails while an owner is being called. All but deliver() and clear_pending() need it to pass.
  Result<void> check_idle() const;

  /// Climbs the root's ladder, and changes nothing here.
  Result<MigrationReport> prepare(const Document& root) const;
  /// `prepared` is what prepare() made of `root`.
  void apply(const Document& root, MigrationReport prepared);
  void restart();
  void deliver();
  void clear_pending();
  Result<void> discard(const std::string& id);
  Result<CaptureReport> capture();

 private:
  void begin(std::optional<Document> root, RestoreReport report);
  const Section* pending_section(const std::string& id) const;
  std::vector<std::string> in_order(const std::vector<std::string>& ids) const;
  std::string reason_to_wait(const PackageOwner& owner) const;
  void serve(const std::string& id);
  PackageSectionRestoreResult restore(PackageOwner& owner, const Section& section);
  void record(PackageSectionRestoreResult result);
  void collect(const std::string& id, std::vector<Finding>& findings) const;
  Result<std::string> capture_one(const std::string& id, PackageOwner& owner) const;

  Project project_;
  bool pretty_;
  SaveOwnershipRegistry owners_;
  Registration listening_;
  std::optional<Document> loaded_;
  std::optional<Document> root_;  // As last loaded or captured. Sections climb only in memory.
  RestoreReport report_;
  std::set<std::string> waiting_;              // Registered, and not yet restored or reset.
  std::set<std::string> offered_;              // Sections that an owner has seen or made.
  std::map<std::string, std::string> failed_;  // Owners that must not replace theirs, and why.
  std::set<std::string> withheld_;    // Sections that clear_pending() keeps from late owners.
  std::set<std::string> uncaptured_;  // Owners that have not been captured since they were served.
  std::set<std::string> left_uncaptured_;  // Those of them that have gone.
  bool begun_ = false;
  bool cleared_ = false;
  bool busy_ = false;
};

}  // namespace save

// A playthrough's retired ids. A save writes all of them to its slot. Between saves, a slot's list
// gets only the changes that were made while that slot was active, because its save may be from a
// time when the other objects were alive.
#pragma once

#include <map>
#include <set>
#include <string>

#include "save/bundle.hpp"
#include "save/result.hpp"

namespace save {

class RetiredIds {
 public:
  bool contains(const std::string& id) const { return ids_.contains(id); }

  bool has_unwritten(const std::string& slot) const {
    return slots_.contains(slot) && !slots_.at(slot).unwritten.empty();
  }

  /// Starts from the list of a slot that is being loaded. Ids that could not be written to that
  /// slot stay retired.
  void load(const std::string& slot, const Bundle& bundle);
  /// Adds the ids that another program has added to the slot's list since we last saw it.
  void absorb(const std::string& slot, const Bundle& bundle);
  /// Fails, and changes nothing, for an id that a list cannot hold.
  Result<void> retire(const std::string& slot, const std::string& id);
  void unretire(const std::string& slot, const std::string& id);
  void forget();
  void rename(const std::string& from, const std::string& to);

  /// `bundle` with exactly this playthrough's ids on its list.
  Result<Bundle> with_all(Bundle bundle) const;
  /// `bundle` with the changes that are not yet written to this slot.
  Result<Bundle> with_changes(const std::string& slot, Bundle bundle) const;
  /// Call these before and after writing `bundle`. A write that fails may still have happened.
  void mark_seen(const std::string& slot, const Bundle& bundle);
  void mark_written(const std::string& slot, const Bundle& bundle);

 private:
  struct SlotList {
    std::set<std::string> seen;  // The ids that were on the list when we last read or wrote it.
    std::set<std::string> unwritten;  // The ids that have been retired or unretired since then.
  };

  std::set<std::string> ids_;
  std::map<std::string, SlotList> slots_;
};

}  // namespace save

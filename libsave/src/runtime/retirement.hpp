// A playthrough's retired ids. They follow it into whichever slot it is saved in.
#pragma once

#include <set>
#include <string>

#include "save/bundle.hpp"
#include "save/result.hpp"

namespace save {

class Retirement {
 public:
  bool contains(const std::string& id) const { return ids_.contains(id); }

  /// Starts from the list of a slot that is being loaded. Ids that could not be written to that
  /// slot stay retired.
  void load(const std::string& slot, const Bundle& bundle);
  /// Takes in the ids that someone else has put on the list of one of this playthrough's slots.
  void absorb(const Bundle& bundle);
  /// Fails, and changes nothing, for an id that a list cannot hold.
  Result<void> retire(const std::string& slot, const std::string& id);
  void unretire(const std::string& id);
  void forget();

  /// `bundle`, with its list made to agree.
  Result<Bundle> onto(Bundle bundle) const;
  void mark_written() { unwritten_.clear(); }

 private:
  std::set<std::string> ids_;
  std::set<std::string> lifted_;  // Unretired, though another slot may still list them.
  std::set<std::pair<std::string, std::string>> unwritten_;  // Slots and ids.
};

}  // namespace save

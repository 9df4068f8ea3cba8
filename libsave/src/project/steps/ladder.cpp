#include "project/steps/ladder.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace save {

const Rung* Ladder::rung_from(const Version& from) const {
  const auto found = std::ranges::find(rungs, from, &Rung::from);
  return found == rungs.end() ? nullptr : &*found;
}

Result<std::vector<const Rung*>> Ladder::route(const Version& from, const Version& goal) const {
  std::vector<const Rung*> taken;
  const bool ordered = !from.is_hash();
  for (Version at = from; ordered ? at < goal : at != goal; at = taken.back()->to) {
    const Rung* rung = rung_from(at);
    if (taken.size() > rungs.size()) {
      return fail(ErrorCode::Refused, "the steps from {} go round in a circle, and never reach {}",
                  from.text(), goal.text());
    }
    if (rung == nullptr) {
      Version resumes = goal;
      for (const Rung& later : rungs) {
        resumes = ordered && later.from > at ? std::min(resumes, later.from) : resumes;
      }
      return hinted(
          fail(ErrorCode::Refused, "no step from version {} to {} (it is at {}, and must reach {})",
               at.text(), resumes.text(), from.text(), goal.text()),
          Remedy::AddStep);
    }
    if (ordered && rung->to > goal) {
      return fail(ErrorCode::Refused, "no step from version {} to {}: the one from {} goes to {}",
                  at.text(), goal.text(), at.text(), rung->to.text());
    }
    taken.push_back(rung);
  }
  return taken;
}

}  // namespace save

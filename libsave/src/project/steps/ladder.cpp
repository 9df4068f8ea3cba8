#include "project/steps/ladder.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace save {

Result<Version> Ladder::place(const Version& any) const {
  Result<Version> placed = order.read(any.text());
  return placed ? std::move(placed)
                : fail(ErrorCode::Refused, "version {} {}", any.text(), placed.error().message);
}

bool Ladder::is_current(const Version& saved) const {
  return version && saved >= *version && saved <= newest.value_or(*version);
}

Version Ladder::format_of(const Version& saved) const {
  const Rung* rung = rung_from(saved);
  return is_current(saved) ? *version : rung != nullptr ? rung->from : saved;
}

const Schema* Ladder::schema_of(const Version& any) const {
  const Result<Version> placed = schemas.empty() ? Error() : place(any);
  if (!placed) {
    return nullptr;
  }
  auto found = schemas.find(*placed);
  if (found == schemas.end()) {
    found = std::ranges::find(schemas, format_of(*placed),
                              [&](const auto& each) { return format_of(each.first); });
  }
  return found == schemas.end() ? nullptr : &found->second;
}

const Rung* Ladder::rung_from(const Version& from) const {
  const auto found =
      std::ranges::find_if(rungs, [&](const Rung& rung) { return rung.starts_at(from); });
  return found == rungs.end() ? nullptr : &*found;
}

const Rung* Ladder::rung_overlapping(const Rung& rung) const {
  const auto found = std::ranges::find_if(rungs, [&](const Rung& other) {
    return other.starts_at(rung.from) || rung.starts_at(other.from);
  });
  return found == rungs.end() ? nullptr : &*found;
}

Result<void> Ladder::check_order(const Version& from, const Version& goal) const {
  if (from == goal || from == newest ||
      std::ranges::any_of(rungs, [&](const Rung& rung) { return rung.from == from; })) {
    return {};
  }
  std::vector<const Version*> bounds;
  if (newest) {
    bounds = {&*version, &*newest};
  }
  for (const Rung& rung : rungs) {
    if (rung.last) {
      bounds.insert(bounds.end(), {&rung.from, &*rung.last, &rung.to});
    }
  }
  const auto doubtful = std::ranges::find_if(bounds, [&](const Version* bound) {
    return order.is_in_doubt(from, *bound) || order.may_be_decimals(from, *bound);
  });
  if (doubtful == bounds.end() && !order.is_in_doubt(from, goal)) {
    return {};
  }
  return fail(ErrorCode::Refused,
              "games differ on whether version {} comes before {} or after it; say which in "
              "\"versionOrder\"",
              from.text(), (doubtful == bounds.end() ? goal : **doubtful).text());
}

Result<std::vector<const Rung*>> Ladder::route(const Version& from, const Version& goal) const {
  std::vector<const Rung*> taken;
  const bool ordered = !from.is_hash();
  const auto has_goal_format = [&](const Version& at) {
    return at == goal || (is_current(at) && is_current(goal));
  };
  for (Version at = from; !has_goal_format(at) && (!ordered || at < goal); at = taken.back()->to) {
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
    if (ordered && rung->to > goal && !has_goal_format(rung->to)) {
      return fail(ErrorCode::Refused, "no step from version {} to {}: the one from {} goes to {}",
                  at.text(), goal.text(), at.text(), rung->to.text());
    }
    taken.push_back(rung);
  }
  return taken;
}

}  // namespace save

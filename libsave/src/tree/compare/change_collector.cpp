#include "tree/compare/change_collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tree/edit/finder.hpp"

namespace save {

bool holds_path(NestedJson& nested, Value value, PathView path) {
  // If the search fails, assume that the path matches.
  const Result<Matches> matches = find_all(nested, value, path);
  return !matches || !matches->found.empty();
}

bool ChangeCollector::is_ignored(const DiffPosition& place) const {
  return std::ranges::any_of(rules_.ignore,
                             [&](const Path& path) { return place.is_within(path); });
}

bool ChangeCollector::is_wanted(const DiffPosition& place, Value a, Value b) {
  return rules_.only.empty() || std::ranges::any_of(rules_.only, [&](PathView path) {
           if (place.touches(path, true)) {
             return true;
           }
           // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the loop only lies inside a condition
           for (std::size_t size = 0; size < path.size() && (a || b); ++size) {
             // A `**` that leads here may continue inside the value.
             const bool goes_on = size > 0 && path[size - 1].type == PathSegment::Type::AnyDepth;
             const PathView rest = path.subspan(size - (goes_on ? 1 : 0));
             if (place.touches(path.first(size), false) &&
                 ((a && holds_path(nested_, a, rest)) || (b && holds_path(nested_, b, rest)))) {
               return true;
             }
           }
           return false;
         });
}

std::optional<std::size_t> ChangeCollector::add(const DiffPosition& place, Change&& change, Value a,
                                                Value b) {
  if ((ignore_noise_ && change.noise) || is_ignored(place)) {
    count_ignored();
    return std::nullopt;
  }
  change.path = place.path();
  change.pattern = place.general_path();
  change.item_name = names_.around(
      place.steps(), change.is_replacement || change.operation != SaveDiffOperation::Modified);
  out_.changes.push_back(std::move(change));
  entries_.push_back({position(), !is_wanted(place, a, b)});
  listed_end_ = entries_.back().is_outside ? listed_end_ : size();
  return size() - 1;
}

void ChangeCollector::note_key(const DiffPosition& place, const std::string& key, bool inferred) {
  if (std::string path = place.general_path(); noted_.emplace(path, key).second) {
    out_.matches.push_back({std::move(path), key, inferred});
  }
}

void ChangeCollector::warn(const DiffPosition& place, std::string code, std::string message) {
  if (warned_.emplace(code, place.general_path()).second) {
    out_.findings.push_back(
        {std::move(code), Severity::Warning, {}, place.path(), std::move(message)});
  }
}

void ChangeCollector::warn_of_key(const DiffPosition& place, const std::string& key,
                                  const Error& why) {
  warn(place, "unusable-key",
       fmt::format("{} cannot be the key here, because {}; the items were aligned in order", key,
                   why.message));
}

void ChangeCollector::warn_of_alignment(const DiffPosition& place) {
  if (!is_ignored(place)) {
    warn(place, "unaligned-list",
         "this list has too many edits to be aligned, so part of it was compared place by place; "
         "items that only shifted may show as changed");
  }
}

TreeDifference ChangeCollector::finish() {
  std::vector<std::size_t> listed;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!entries_[i].is_withdrawn && entries_[i].is_outside) {
      ++out_.outside;
    } else if (!entries_[i].is_withdrawn) {
      listed.push_back(i);
    }
  }
  const auto place_of = [&](std::size_t i) { return position_of(i); };
  if (listed.size() < size() || !std::ranges::is_sorted(listed, {}, place_of)) {
    std::ranges::stable_sort(listed, {}, place_of);
    std::vector<Change> all = std::exchange(out_.changes, {});
    out_.changes.reserve(listed.size());
    for (const std::size_t i : listed) {
      out_.changes.push_back(std::move(all[i]));
    }
  }
  return std::move(out_);
}

}  // namespace save

#include "tree/compare/change_collector.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace save {

std::optional<std::size_t> ChangeCollector::add(const DiffPosition& place, Change change) {
  const auto leads_to_only = [&] {
    for (std::size_t size = 1; size < rules_.only.size(); ++size) {
      if (change.operation != SaveDiffOperation::Modified &&
          place.is_at(PathView(rules_.only).first(size))) {
        return true;
      }
    }
    return false;
  };
  if ((ignore_noise_ && change.noise) || (!place.is_within(rules_.only) && !leads_to_only()) ||
      std::ranges::any_of(rules_.ignore, [&](const Path& path) { return place.is_within(path); })) {
    count_ignored();
    return std::nullopt;
  }
  change.path = place.path();
  change.pattern = place.general_path();
  changes_.emplace_back(position(), std::move(change));
  return size() - 1;
}

void ChangeCollector::note_key(const DiffPosition& place, const std::string& key, bool inferred) {
  if (std::string path = place.general_path(); noted_.emplace(path, key).second) {
    out_.matches.push_back({std::move(path), key, inferred});
  }
}

void ChangeCollector::warn_of_key(const DiffPosition& place, const std::string& key,
                                  const Error& why) {
  if (warned_.insert(place.general_path()).second) {
    out_.findings.push_back(
        {"unusable-key",
         Severity::Warning,
         {},
         place.path(),
         fmt::format("{} is no key here, since {}; the items were aligned in order", key,
                     why.message)});
  }
}

TreeDifference ChangeCollector::finish() {
  const auto position = [](const auto& entry) { return entry.first; };
  if (!std::ranges::is_sorted(changes_, {}, position)) {
    std::ranges::stable_sort(changes_, {}, position);
  }
  out_.changes.reserve(size());
  for (auto& entry : changes_) {
    if (entry.second) {
      out_.changes.push_back(std::move(*entry.second));
    }
  }
  return std::move(out_);
}

}  // namespace save

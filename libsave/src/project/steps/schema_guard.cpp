#include "project/steps/schema_guard.hpp"

#include <fmt/core.h>

#include <array>
#include <unordered_map>
#include <utility>

namespace save {
namespace {

// The rule without its limit or member's name, which a step may change.
std::string_view kind_of_rule(const Violation& violation) {
  return std::string_view(violation.rule).substr(0, violation.rule.find_first_of("\"-0123456789"));
}

// The keys by which a violation after a step is matched with one before it, strictest first:
// unchanged, moved, edited in place, and an object or list that was both moved and edited.
constexpr std::array<std::string (*)(const Violation&), 4> kResemblances{
    [](const Violation& v) {
      return fmt::format("{} {} {} {}", v.hash, v.section, v.path, v.rule);
    },
    [](const Violation& v) { return fmt::format("{} {}", v.hash, kind_of_rule(v)); },
    [](const Violation& v) { return fmt::format("{} {} {}", v.section, v.path, kind_of_rule(v)); },
    [](const Violation& v) { return v.value.empty() ? v.rule : ""; }};

// Takes from both lists the pairs that resemble each other, and returns those taken from `now`.
Violations take_pairs(Violations& before, Violations& now,
                      std::string (*key_of)(const Violation&)) {
  std::unordered_map<std::string, std::size_t> unmatched;
  std::unordered_map<std::string, std::size_t> matched;
  for (const Violation& violation : before) {
    ++unmatched[key_of(violation)];
  }
  Violations taken;
  std::erase_if(now, [&](const Violation& violation) {
    const std::string key = key_of(violation);
    if (key.empty() || unmatched[key] == 0) {
      return false;
    }
    --unmatched[key];
    ++matched[key];
    taken.push_back(violation);
    return true;
  });
  std::erase_if(before, [&](const Violation& violation) {
    std::size_t& left = matched[key_of(violation)];
    return std::exchange(left, left - (left > 0 ? 1 : 0)) > 0;
  });
  return taken;
}

}  // namespace

Result<void> SchemaGuard::start(const ViewPtr& view, const Version& version) {
  SAVE_TRY(found, check_(view, version));
  known_ = std::move(found);
  inherited_ = known_.value_or(Violations());
  return {};
}

Result<Violations> SchemaGuard::added(const ViewPtr& input, const ViewPtr& output,
                                      const Version& to) {
  SAVE_TRY(found, check_(output, to));
  Violations now = found.value_or(Violations());
  if (known_) {
    Violations before = *known_;
    for (const auto key_of : kResemblances) {
      take_pairs(before, now, key_of);
    }
  } else if (!now.empty()) {
    // If the earlier version has no schema, a violation is blamed on the save only if its value or
    // member was there before the step.
    SAVE_TRY(earlier, check_(input, to));
    Violations before = earlier.value_or(Violations());
    std::erase_if(before, [](const Violation& violation) { return !violation.is_unknown; });
    inherited_ = take_pairs(before, now, kResemblances.front());
  }
  if (found) {
    known_ = std::move(found);
  }
  return now;
}

}  // namespace save

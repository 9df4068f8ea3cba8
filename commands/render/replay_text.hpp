// A replay for people.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "render/console.hpp"
#include "save/replay.hpp"

namespace savetool {

/// `rerun` is the command that a failure offers.
void print_fixture(const Console& out, const save::FixtureReport& report, const std::string& rerun);
std::string unexercised_text(const save::Unexercised& unexercised);

/// The files that blessing wrote for a fixture, each with its changes.
void print_blessings(const Console& out, const save::FixtureReport& report);

std::string drift_text(const save::ShapeDrift& drift);
/// Each drift once, with the fixtures that have it.
void print_drifts(const Console& out, std::span<const save::ShapeDrift> drifts);
std::string unchecked_text(std::span<const save::ShapeDrift> classes);
void print_pinned(const Console& out, const std::vector<std::string>& files);
std::string unpinned_shapes_text(const std::vector<std::string>& files);

/// Lets one mistake that fails many fixtures be printed once.
class RepeatedFailures {
 public:
  /// False if an earlier fixture has failed in the same way.
  bool is_first(const save::FixtureReport& report);
  /// Names the fixtures that were not the first.
  void print_and_forget(const Console& out);

 private:
  std::map<std::string, std::vector<std::string>> files_;  // By the way in which they failed.
};

}  // namespace savetool

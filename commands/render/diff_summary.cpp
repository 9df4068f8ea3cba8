#include "render/diff_summary.hpp"

#include <map>

#include "render/console.hpp"
#include "render/diff_layout.hpp"

namespace savetool {
namespace {

struct Tally {
  explicit Tally(const save::SaveDiffReport& report) {
    for (const save::SaveDiffEntry& entry : report.entries) {
      add(entry);
    }
  }

  void add(const save::SaveDiffEntry& entry) {
    std::size_t real = is_one_sided(entry) ? 1 : 0;
    for (const save::Change& change : entry.changes) {
      ++(change.noise ? noise[*change.noise] : real);
    }
    changes += real;
    if (!entry.section) {
      root_changed = real > 0;
      return;
    }
    // A new version alone counts as a change of the root, unless the root was left out.
    const bool rehashed =
        !entry.entity.empty() && !is_one_sided(entry) && entry.old_version != entry.new_version;
    changes += rehashed || (real == 0 && really_differs(entry) && !root_changed) ? 1U : 0U;
    noun = entry.entity.empty() ? "section" : "record";
    ++(really_differs(entry) ? changed : entry.changes.empty() ? unchanged : noisy);
  }

  std::size_t changes = 0;
  std::size_t changed = 0;  // These three count sections.
  std::size_t noisy = 0;
  std::size_t unchanged = 0;
  bool root_changed = false;
  const char* noun = "section";
  std::map<save::Noise, std::size_t> noise;
};

std::string headline_of(const Tally& tally, std::size_t ignored) {
  std::string line = tally.changes > 0      ? plural(tally.changes, "change")
                     : !tally.noise.empty() ? "Only noise differs"
                     : ignored > 0          ? "No other changes"
                                            : "No changes";
  if (tally.changed > 0) {
    line +=
        " in " + plural(tally.changed, tally.noun) + (tally.root_changed ? " and the root" : "");
  } else if (tally.root_changed && tally.noisy + tally.unchanged > 0) {
    line += " in the root";
  }
  if (tally.noisy > 0) {
    line += "; " + plural(tally.noisy, tally.noun) + " with noise alone";
  }
  if (tally.unchanged > 0) {
    line += "; " + plural(tally.unchanged, tally.noun) + " unchanged";
  }
  return line + '.';
}

}  // namespace

std::string renumbered_sentence(std::size_t ids) {
  return ids == 0
             ? ""
             : " Set aside as the serializer's own numbering: " + plural(ids, "changed id") + '.';
}

DiffSummary::DiffSummary(const save::SaveDiffReport& report) {
  const Tally tally(report);
  has_real_changes = tally.changes > 0;
  headline =
      headline_of(tally, report.ignored_count) + renumbered_sentence(report.renumbered_count);
  if (report.ignored_count > 0) {
    ignored = plural(report.ignored_count, "difference") + " ignored, as asked.";
  }
  for (const auto& [kind, count] : tally.noise) {
    noise += (noise.empty() ? "Noise: " : ", ") + plural(count, to_string(kind));
  }
}

}  // namespace savetool

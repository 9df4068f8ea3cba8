#include "render/diff_summary.hpp"

#include <array>
#include <map>

#include "render/console.hpp"
#include "render/diff_layout.hpp"

namespace savetool {
namespace {

struct Tally {
  void add(const save::SaveDiffReport& report) {
    for (const save::SaveDiffEntry& entry : report.entries) {
      add(entry);
    }
    unchanged += report.unlisted_count;
    noun = report.unlisted_count > 0 ? "record" : noun;
    ignored += report.ignored_count;
    outside += report.outside_count;
    renumbered += report.renumbered_count;
    renames += Renames(report.entries).count();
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
  std::size_t ignored = 0;
  std::size_t outside = 0;
  std::size_t renumbered = 0;
  std::size_t renames = 0;
  bool root_changed = false;
  const char* noun = "section";
  std::map<save::Noise, std::size_t> noise;
};

std::string headline_of(const Tally& tally) {
  std::string line = tally.changes > 0      ? plural(tally.changes, "change")
                     : tally.outside > 0    ? "The saves differ, but not at those paths"
                     : !tally.noise.empty() ? "Only noise differs"
                     : tally.ignored > 0    ? "No other changes"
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
  if (tally.renames > 0 && 2 * tally.renames == tally.changes && tally.outside == 0) {
    line += ". The saves differ by " + plural(tally.renames, "rename");
  }
  return line + '.';
}

}  // namespace

std::string renumbered_sentence(std::size_t ids) {
  return ids == 0
             ? ""
             : " Ignored as the serializer's own numbering: " + plural(ids, "changed id") + '.';
}

DiffSummary::DiffSummary(const save::SaveDiffReport& report) {
  sum_up(std::array{&report});
}

DiffSummary::DiffSummary(std::span<const Comparison> comparisons) {
  std::vector<const save::SaveDiffReport*> reports;
  for (const Comparison& each : comparisons) {
    reports.push_back(&each.report);
  }
  sum_up(reports);
}

std::string DiffSummary::left_out() const {
  return noise.empty() ? ignored : ignored + (ignored.empty() ? "" : " ") + noise + '.';
}

std::string DiffSummary::paragraph() const {
  return left_out().empty() ? headline : headline + ' ' + left_out();
}

void DiffSummary::sum_up(std::span<const save::SaveDiffReport* const> reports) {
  Tally tally;
  for (const save::SaveDiffReport* report : reports) {
    tally.add(*report);
  }
  has_real_changes = tally.changes > 0;
  headline = headline_of(tally) + renumbered_sentence(tally.renumbered);
  if (tally.ignored > 0) {
    ignored = plural(tally.ignored, "difference") + " ignored, as asked.";
  }
  if (tally.outside > 0) {
    ignored += (ignored.empty() ? "" : " ") + plural(tally.outside, "difference") +
               " outside the paths of --only.";
    ignored += tally.changes > 0 ? "" : " To select a file or a section, use --section.";
  }
  for (const auto& [kind, count] : tally.noise) {
    noise += (noise.empty() ? "Noise: " : ", ") + plural(count, to_string(kind));
  }
}

}  // namespace savetool

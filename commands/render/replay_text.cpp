#include "render/replay_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "render/advice.hpp"
#include "render/diff_names.hpp"
#include "render/diff_text.hpp"
#include "render/status_text.hpp"
#include "save/text.hpp"

namespace savetool {
namespace {

void print_failure(const Console& out, const save::FixtureReport& report,
                   const std::string& rerun) {
  // The finding about a damaged fixture starts with the file's name already.
  const save::Finding* error = save::first_error(report.migration.findings);
  const bool is_named = error != nullptr &&
                        (error->code == "damaged" || error->code == "unknown-format") &&
                        report.failure == error->message;
  out.print({{"FAIL  ", Style::Bad},
             {(is_named ? "" : report.file + ": ") + with_advice(*report.failure, report.hints)}});
  if (report.difference) {
    out.print("Changes from the expected result to the actual result:", Style::Dim);
    print_changes(out, *report.difference, {.list_noise = true});
  } else {
    print_refusal_details(out, report.migration.findings);
  }
  out.print({{"To run it again: ", Style::Dim}, {rerun}});
  out.print("");
}

std::string first_few(std::span<const std::string> files) {
  constexpr std::size_t kMostNamed = 3;
  std::string text;
  for (const std::string& file : files.first(std::min(files.size(), kMostNamed))) {
    text += (text.empty() ? "" : ", ") + file;
  }
  return text +
         (files.size() > kMostNamed ? fmt::format(" and {} more", files.size() - kMostNamed) : "");
}

// What is wrong and where, apart from the fixture's own name and values.
std::string way_of_failing(const save::FixtureReport& report) {
  std::set<std::string> places;
  if (report.difference) {
    for (const save::SaveDiffEntry& entry : report.difference->entries) {
      for (const save::Change& change : entry.changes) {
        places.insert(entry.owner + ' ' + std::to_string(static_cast<int>(change.operation)) +
                      with_any_item(change.path));
      }
    }
  }
  for (const save::Finding& finding : report.migration.findings) {
    if (finding.severity == save::Severity::Error && !finding.path.empty() &&
        !report.expected_refusal) {
      places.insert(finding.section + ' ' + finding.code + with_any_item(finding.path));
    }
  }
  std::string way = places.empty() ? with_advice(*report.failure, report.hints) : "";
  for (const std::string& place : places) {
    way += place + '\n';
  }
  return way;
}

}  // namespace

void print_fixture(const Console& out, const save::FixtureReport& report,
                   const std::string& rerun) {
  if (report.failure) {
    print_failure(out, report, rerun);
    return;
  }
  const std::string migrations = migrations_text(report.migration);
  const std::string what = report.expected_refusal ? "refused with " + *report.expected_refusal
                           : migrations.empty()    ? "up to date"
                                                   : migrations;
  out.print({{"ok    ", Style::Good},
             {report.file},
             {"  " + what, Style::Dim},
             {report.pinned ? "" : "  (unpinned)", Style::Changed}});
  print_blessings(out, report);
}

void print_blessings(const Console& out, const save::FixtureReport& report) {
  for (const save::Blessing& blessing : report.blessed) {
    out.print({{blessing.created ? "Wrote " : "Rewrote ", Style::Changed},
               {blessing.file},
               {blessing.detail.empty() ? "" : ": " + blessing.detail, Style::Dim}});
    if (blessing.difference) {
      print_changes(out, *blessing.difference, {.list_noise = true});
    }
  }
}

std::string drift_text(const save::ShapeDrift& drift) {
  return (drift.owner == "root" ? "" : drift.owner + ": ") + drift.message;
}

void print_drifts(const Console& out, std::span<const save::ShapeDrift> drifts) {
  for (const save::ShapeDrift& drift : drifts) {
    out.print_wrapped({{"FAIL  ", Style::Bad}, {drift_text(drift)}}, 6);
    out.print(fmt::format("      In {}: {}", plural(drift.files.size(), "fixture"),
                          first_few(drift.files)));
  }
  if (!drifts.empty()) {
    out.print_wrapped({{"If the member is optional, add fixtures of that version with and without "
                        "it, delete the shape's file, and run --bless again. To stop comparing a "
                        "path, list it under \"waive\" in the project file.",
                        Style::Dim}},
                      0);
  }
}

std::string unchecked_text(std::span<const save::ShapeDrift> classes) {
  return fmt::format(
      "{}: {}{}. If the class is new, delete that shape's file and bless again; if it was renamed, "
      "it needs a step",
      classes[0].files[0], drift_text(classes[0]),
      classes.size() > 1 ? fmt::format(" (and {} more)", classes.size() - 1) : "");
}

void print_pinned(const Console& out, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    out.print({{"Wrote ", Style::Changed}, {file}});
  }
}

std::string unpinned_shapes_text(const std::vector<std::string>& files) {
  return fmt::format(
      "no shape is pinned in {}. It needs a fixture of that version, and a run with --shapes "
      "--bless",
      first_few(files));
}

bool RepeatedFailures::is_first(const save::FixtureReport& report) {
  std::vector<std::string>& files = files_[way_of_failing(report)];
  files.push_back(report.file);
  return files.size() == 1;
}

void RepeatedFailures::print_and_forget(const Console& out) {
  for (const auto& [way, files] : std::exchange(files_, {})) {
    if (files.size() > 1) {
      out.print(
          {{"FAIL  ", Style::Bad},
           {fmt::format("{} in the same way as {}: {}", plural(files.size() - 1, "more fixture"),
                        files.front(), first_few(std::span(files).subspan(1)))}});
    }
  }
}

std::string unexercised_text(const save::Unexercised& unexercised) {
  return fmt::format("no fixture exercises {}{}the step of {} from version {} to {}",
                     unexercised.op, unexercised.op.empty() ? "" : " in ",
                     unexercised.package_id.value_or("the root"), unexercised.from_version.text(),
                     unexercised.to_version.text());
}

}  // namespace savetool

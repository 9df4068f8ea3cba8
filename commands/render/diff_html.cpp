// One page: page/diff.html with the changes in it as data, which its script only ever shows as
// text.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "diff_page.hpp"
#include "render/comparison.hpp"
#include "render/diff_details.hpp"
#include "render/diff_summary.hpp"
#include "render/status_text.hpp"
#include "render/values.hpp"
#include "save/text.hpp"

namespace savetool {
namespace {

using Json = nlohmann::ordered_json;
using Operation = save::SaveDiffOperation;

Json shown(std::string_view text) {
  return save::printable(text);
}

// A long value is cut down to the text around `at`. Otherwise the page for a save with large blobs
// would be too large to attach to a bug report.
Json page_value(std::string_view json, std::size_t at, DiffStyle style) {
  constexpr std::size_t kLongest = 20'000;
  std::string line = value_text(json, Length::Full);
  if (!style.shows_all && line.size() > kLongest) {
    line = window_of(line, at - std::min(at, kLongest / 2), kLongest);
  }
  return shown(line);
}

// The page takes a change as [sign, path, old value, new value, remark, is noise, is tiny].
Json page_change(const save::Change& change, DiffStyle style) {
  const bool both = change.old_value && change.new_value;
  const auto at = both ? static_cast<std::size_t>(
                             std::ranges::mismatch(*change.old_value, *change.new_value).in1 -
                             change.old_value->begin())
                       : 0;
  std::string remark = change.noise            ? std::string(to_string(*change.noise))
                       : change.is_replacement ? replacement_text(change)
                       : !both                 ? row_of(change, {}).text
                       : !change.old_label.empty() || !change.new_label.empty()
                           ? change.old_label + " → " + change.new_label
                           : change.summary;
  if (change.summary.empty() && change.old_label.empty() && change.new_label.empty() &&
      !change.noise) {
    remark = change.item_name;
  }
  return Json::array({std::string(1, "+-~"[static_cast<int>(change.operation)]), change.path,
                      change.old_value ? page_value(*change.old_value, at, style) : Json(),
                      change.new_value ? page_value(*change.new_value, at, style) : Json(),
                      shown(remark), change.noise ? 1 : 0, is_tiny(change) ? 1 : 0});
}

Json page_group(const Comparison& each, const save::SaveDiffEntry& entry, DiffStyle style) {
  Json titles = each.slot.empty() ? Json::array() : Json::array({shown(each.slot)});
  if (!entry.entity.empty()) {
    titles.push_back(shown("entity " + entry.entity +
                           (entry.entity_label.empty() ? "" : " (" + entry.entity_label + ')')));
  }
  if (const std::string title = title_of(entry); titles.empty() || title != "root") {
    titles.push_back(shown(title.substr(entry.entity.empty() ? 0 : entry.entity.size() + 1)));
  }
  Json changes = Json::array();
  for (const save::Change& change : entry.changes) {
    changes.push_back(page_change(change, style));
  }
  if (entry.changes.empty()) {
    const auto whole = [&](const std::optional<save::Bytes>& payload) {
      return payload && is_one_sided(entry) ? std::optional(std::string(payload->view()))
                                            : std::nullopt;
    };
    changes.push_back(
        page_change({.operation = entry.operation,
                     .old_value = whole(entry.old_value),
                     .new_value = whole(entry.new_value),
                     .summary = is_one_sided(entry) ? entry.summary : "only its version changed"},
                    style));
  }
  return {{"titles", titles}, {"changes", std::move(changes)}};
}

// The page takes a table as [title, rows], and a row as [place, counts, text].
Json page_overview(const Comparisons& comparisons) {
  Json tables = Json::array();
  for (const OverviewTable& table :
       DiffDetails(comparisons.all, {.folds_tiny = true}, 0).overview) {
    Json rows = Json::array();
    for (const OverviewRow& row : table.rows) {
      rows.push_back(Json::array({shown(row.place), row.counts, shown(row.text)}));
    }
    tables.push_back(Json::array({table.title, std::move(rows)}));
  }
  return tables;
}

}  // namespace

std::string html_of(const Comparisons& comparisons, DiffStyle style) {
  Json page{{"before", shown(comparisons.before)},
            {"after", shown(comparisons.after)},
            {"headline", comparisons.headline},
            {"showNoise", style.list_noise}};
  Json notes = Json::array();
  Json groups = Json::array();
  for (const Comparison& each : comparisons.all) {
    if (each.slot.empty()) {
      page["headline"] = DiffSummary(each.report).paragraph();
    }
    if (!each.verdict().empty()) {
      const Operation operation = !each.before  ? Operation::Added
                                  : !each.after ? Operation::Removed
                                                : Operation::Modified;
      groups.push_back(
          {{"titles", Json::array({shown(each.slot)})},
           {"changes", Json::array({page_change({.operation = operation, .summary = each.verdict()},
                                                style)})}});
    }
    for (const save::Finding& finding : each.report.findings) {
      notes.push_back(shown((each.slot.empty() ? "" : each.slot + ": ") + finding_text(finding)));
    }
    for (const save::SaveDiffEntry& entry : each.report.entries) {
      if (entry.operation != Operation::Unchanged) {
        groups.push_back(page_group(each, entry, style));
      }
    }
  }
  page["overview"] = page_overview(comparisons);
  page["notes"] = std::move(notes);
  page["groups"] = std::move(groups);

  constexpr std::string_view kMark = "{\"data\":\"goes here\"}";
  std::string html(kDiffPage.substr(0, kDiffPage.find(kMark)));
  // Escaping each < keeps the data from closing its script element.
  for (const char c : page.dump(-1, ' ', true)) {
    if (c == '<') {
      html += "\\u003c";
    } else {
      html += c;
    }
  }
  return html.append(kDiffPage.substr(kDiffPage.find(kMark) + kMark.size()));
}

}  // namespace savetool

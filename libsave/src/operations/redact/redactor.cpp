// A diff is redacted by comparing redacted saves, so no field of a report can hold a private value,
// whole or cut short. The originals are compared too, to check that the stand-ins change nothing.
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "formats/model.hpp"
#include "operations/redact/saves.hpp"
#include "save/redact.hpp"

namespace save {
namespace {

using redaction::SaveRedaction;

// Returns each entry's operation and number of changes. It is sorted, because the order of entries
// depends on ids that redaction may change.
std::vector<std::pair<SaveDiffOperation, std::size_t>> tally_of(const SaveDiffReport& report) {
  std::vector<std::pair<SaveDiffOperation, std::size_t>> tally;
  tally.reserve(report.entries.size());
  for (const SaveDiffEntry& entry : report.entries) {
    tally.emplace_back(entry.operation, entry.changes.size());
  }
  std::ranges::sort(tally);
  return tally;
}

// Changes without a path and findings are free text, so redact that text.
void hide_in_sentences(SaveRedaction& saves, SaveDiffReport& report) {
  for (SaveDiffEntry& entry : report.entries) {
    for (Change& change : entry.changes) {
      if (change.path.empty()) {
        change.summary = saves.hide(change.summary);
      }
    }
  }
  for (Finding& finding : report.findings) {
    finding.message = finding.code == kDamagedPayload
                          ? "it cannot be read, so its text is not shown"
                          : saves.hide(finding.message);
  }
}

// A rule may name an item or a section by a private value.
DiffOptions with_stand_ins(SaveRedaction& saves, DiffOptions options) {
  const auto hide = [&](std::string& rule) { rule = saves.values.replace_uncounted(rule); };
  for (std::vector<std::string>* rules :
       {&options.sections, &options.ignore, &options.unordered, &options.only}) {
    std::ranges::for_each(*rules, hide);
  }
  std::ranges::for_each(options.keys, hide, &DiffOptions::Key::path);
  std::ranges::for_each(options.tolerances, hide, &DiffOptions::Tolerance::path);
  return options;
}

struct RedactedSide {
  Document document;
  redaction::Redacted redacted;
};

Error cannot_redact(const Document& document, const Error& error) {
  return within(document.name() + ": it cannot be redacted", error);
}

Result<RedactedSide> side_for_diff(SaveRedaction& saves, const Document& document) {
  const Model& model = document.model();
  Result<redaction::Redacted> redacted = saves.replace(document, SaveRedaction::Purpose::Diff);
  if (!redacted) {
    Error error = cannot_redact(document, redacted.error());
    error.code = error.code == ErrorCode::Refused ? ErrorCode::Unavailable : error.code;
    return error;
  }
  ReadOptions options = model.options;
  options.format = model.format;
  SAVE_TRY(next, redacted->stored == document.bytes()
                     ? document
                     : Document::parse(model.bundle_with(redacted->stored), options));
  return RedactedSide{next, std::move(*redacted)};
}

}  // namespace

std::string_view to_string(PrivateKind kind) {
  constexpr std::array<std::string_view, 5> kNames{"steam-id", "email", "ip-address", "user-folder",
                                                   "named"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Redactor::Redactor(std::shared_ptr<SaveRedaction> state) : state_(std::move(state)) {}

Result<Redactor> Redactor::create(const Project& project, const RedactOptions& options) {
  auto state = std::make_shared<SaveRedaction>();
  state->project = project;
  for (const std::string& text : options.paths) {
    SAVE_TRY(path, parse_path(text));
    state->given.push_back({text, path});
  }
  for (const std::string& text : options.texts) {
    if (redaction::is_too_short_to_search(text)) {
      return fail(
          ErrorCode::Usage,
          "a private text needs two characters, or five digits; name a shorter value by its path");
    }
    state->values.learn(text);
    state->values.add(PrivateKind::Named, text);
  }
  return Redactor(std::move(state));
}

Result<void> Redactor::learn(const Document& document) {
  learn(document.name());
  const Result<void> learned = state_->learn(document);
  return learned ? learned : cannot_redact(document, learned.error());
}

void Redactor::learn(std::string_view text) {
  state_->values.learn(text);
  state_->values.reserve(text);
}

Result<void> Redactor::check_paths() const {
  const auto missed = std::ranges::find(state_->given, false, &redaction::GivenPath::has_found);
  if (missed == state_->given.end()) {
    return {};
  }
  return fail(ErrorCode::NotFound,
              "the private path {} matches nothing in any save. A path starts at the top of the "
              "save, and **.NAME matches a name at any depth",
              missed->text);
}

Result<RedactedSave> Redactor::copy(const Document& document) {
  SAVE_CHECK(learn(document));
  state_->values.forget_uses();
  Result<redaction::Redacted> redacted = state_->replace(document, SaveRedaction::Purpose::Copy);
  if (!redacted) {
    return cannot_redact(document, redacted.error());
  }
  RedactedSave copy{
      redacted->stored, {}, std::move(redacted->unread), std::move(redacted->findings)};
  for (const auto& [part, bytes] : document.bundle().parts) {
    if (part == Bundle::kRetired) {
      copy.bundle.parts.emplace(part, text(bytes.view()));
    } else if (part != Bundle::kMain) {
      copy.left_out.push_back(part);
    }
  }
  const Model& model = document.model();
  const Result<Document> again = Document::parse(copy.bundle, {.format = model.options.format,
                                                               .project = model.options.project,
                                                               .max_size = model.options.max_size,
                                                               .password = model.options.password});
  if (!again || again->format() != document.format()) {
    return cannot_redact(
        document, fail(ErrorCode::Refused, "a private value is needed to recognise the format {}",
                       model.format));
  }
  copy.replaced = replaced();
  return copy;
}

Result<SaveDiffReport> Redactor::diff(const Document& before, const Document& after,
                                      const DiffOptions& options) {
  SAVE_CHECK(learn(before));
  SAVE_CHECK(learn(after));
  SAVE_TRY(first, side_for_diff(*state_, before));
  SAVE_TRY(second, side_for_diff(*state_, after));
  SAVE_TRY(report, save::diff(first.document, second.document, state_->project,
                              with_stand_ins(*state_, options)));
  SAVE_TRY(truth, save::diff(before, after, state_->project, options));
  // The redacted copy of an archive has no comment, so take the root's entry from the original
  // diff. That entry holds only sentences, which are redacted below.
  if (before.has_files() && after.has_files() && !truth.entries.empty() &&
      !truth.entries[0].section) {
    report.entries.at(0) = truth.entries[0];
  }
  if (report.has_changes() != truth.has_changes()) {
    return fail(ErrorCode::Ambiguous,
                "{} and {} {}, but with stand-ins the answer would be the opposite: a rule or a "
                "private path treats the two differently. Leave out the tolerance or noise rule "
                "for private numbers, and use [*] in private paths",
                before.name(), after.name(), truth.has_changes() ? "differ" : "are the same");
  }
  std::set<std::string> unread;
  for (const RedactedSide* side : {&first, &second}) {
    unread.insert(side->redacted.unread.begin(), side->redacted.unread.end());
  }
  for (SaveDiffEntry& entry : report.entries) {
    if (entry.section && unread.contains(*entry.section)) {
      entry.old_value.reset();
      entry.new_value.reset();
    }
  }
  hide_in_sentences(*state_, report);
  const std::vector<Finding>& doubts =
      (second.redacted.findings.empty() ? first : second).redacted.findings;
  report.findings.insert(report.findings.end(), doubts.begin(), doubts.end());
  if (tally_of(report) != tally_of(truth)) {
    report.findings.push_back({.code = "redacted-differently",
                               .severity = Severity::Warning,
                               .message =
                                   "the originals give another number of changes: a rule, or the "
                                   "matching of a list, depends on a private value"});
  }
  return std::move(report);
}

Result<std::string> Redactor::json_patch(const Document& before, const Document& after) {
  SAVE_CHECK(learn(before));
  SAVE_CHECK(learn(after));
  SAVE_TRY(first, side_for_diff(*state_, before));
  SAVE_TRY(second, side_for_diff(*state_, after));
  return save::json_patch(first.document, second.document);
}

std::string Redactor::text(std::string_view original) {
  return state_->hide(original);
}

std::vector<Replacement> Redactor::replaced() const {
  return state_->values.replaced();
}

}  // namespace save

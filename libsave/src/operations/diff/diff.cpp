// Compares two documents: pairs their sections, and hands roots and payloads to the tree diff.
#include "save/diff.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "formats/model.hpp"
#include "operations/diff/files.hpp"
#include "operations/diff/narrowing.hpp"
#include "operations/diff/options.hpp"
#include "operations/diff/section_moves.hpp"
#include "operations/diff/sections.hpp"
#include "operations/diff/storage.hpp"
#include "project/project_data.hpp"
#include "tree/compare/tree_diff.hpp"

namespace save {
namespace {

using Operation = SaveDiffOperation;

class DocumentDiff {
 public:
  DocumentDiff(const Model& a, const Model& b, const ProjectData& project,
               const DiffOptions& options, DiffRules given)
      : a_(a), b_(b), project_(project), options_(options), given_(std::move(given)) {}

  Result<SaveDiffReport> run() {
    SAVE_TRY(pairs, pair_sections(a_, b_,
                                  options_.entity_key.empty() ? project_.root.entity_key
                                                              : options_.entity_key,
                                  !options_.lists_unchanged_records && options_.sections.empty()));
    report_.unlisted_count = pairs.skipped;
    SAVE_CHECK(check_entity_key(pairs.component_types));
    pairs_ = std::move(pairs.by_id);
    entity_labels_ = std::move(pairs.entity_labels);
    report_.findings = std::move(pairs.findings);
    builtin_.keys = b_.builtin_rules().payload_keys;
    SAVE_CHECK(check_globs());
    std::ranges::move(storage_findings(a_, b_, project_), std::back_inserter(report_.findings));
    if (is_selected("root")) {
      SAVE_CHECK(compare_roots());
    }
    SAVE_CHECK(compare_all_sections());
    note_moves_between_sections(report_);
    return std::move(report_);
  }

 private:
  bool is_selected(std::string_view id) const {
    return options_.sections.empty() || matches_any_glob(options_.sections, id);
  }

  // The sections are divided into shares that can run in parallel. Each share fills its own report,
  // and the reports are joined in order.
  Result<void> compare_all_sections() {
    constexpr std::size_t kMostShares = 256;
    std::vector<const SectionPair*> chosen;
    for (const auto& [id, pair] : pairs_) {
      if (is_selected(id) || (pair.a && is_selected(a_.sections.copy_of(*pair.a).id))) {
        chosen.push_back(&pair);
      }
    }
    const std::size_t count = std::min(chosen.size(), kMostShares);
    std::vector<SaveDiffReport> shares(count);
    std::vector<Result<void>> outcomes(count);
    in_parallel(count, b_.bytes.size() < kWorthThreads ? 1 : options_.jobs, [&](std::size_t share) {
      for (std::size_t i = share * chosen.size() / count;
           outcomes[share] && i < (share + 1) * chosen.size() / count; ++i) {
        outcomes[share] = compare_sections(*chosen[i], shares[share]);
      }
    });
    report_.entries.reserve(report_.entries.size() + chosen.size());
    for (std::size_t share = 0; share < count; ++share) {
      SAVE_CHECK(outcomes[share]);
      SaveDiffReport part = std::move(shares[share]);
      std::ranges::move(part.entries, std::back_inserter(report_.entries));
      std::ranges::move(part.findings, std::back_inserter(report_.findings));
      report_.renumbered_count += part.renumbered_count;
      report_.ignored_count += part.ignored_count;
      report_.outside_count += part.outside_count;
    }
    return {};
  }

  Result<void> check_entity_key(const std::set<std::string>& types) const {
    if (options_.entity_key.empty() || types.contains(options_.entity_key)) {
      return {};
    }
    return fail(ErrorCode::NotFound, "no entity of either save has the component {}{}",
                options_.entity_key,
                suggestion(options_.entity_key, std::vector(types.begin(), types.end())));
  }

  // A mistyped glob would otherwise compare nothing, and call the saves the same.
  Result<void> check_globs() const {
    if (options_.sections.empty()) {
      return {};
    }
    std::vector<std::string> ids{"root"};
    for (const auto& [id, pair] : pairs_) {
      ids.push_back(id);
      if (pair.a && a_.sections[*pair.a].id != id) {
        ids.push_back(a_.sections[*pair.a].id);
      }
    }
    for (const std::string& glob : options_.sections) {
      if (std::ranges::none_of(ids, [&](const auto& id) { return matches_glob(glob, id); })) {
        return fail(ErrorCode::NotFound, "no section of either save matches {}{}; they have {}",
                    glob, suggestion(glob, ids), listed(ids));
      }
    }
    return {};
  }

  Result<void> fill(SaveDiffEntry& entry, const DiffSide& a, const DiffSide& b, DiffRules declared,
                    SaveDiffReport& report) const {
    if (!options_.project_filters) {
      declared = {declared.keys};
    }
    DiffRules rules = given_;
    rules.append(declared);
    Result<TreeDifference> found = diff_trees(a, b, rules, options_.ignore_noise);
    if (!found) {
      return within(fmt::format("{} and {}: {}", a_.name(), b_.name(), entry.path), found.error());
    }
    entry.changes = std::move(found->changes);
    entry.matches = std::move(found->matches);
    report.ignored_count += found->ignored;
    report.outside_count += found->outside;
    report.renumbered_count += found->renumbered;
    for (Finding& finding : found->findings) {
      finding.section = entry.section.value_or("");
      report.findings.push_back(std::move(finding));
    }
    return {};
  }

  // Sections are compared separately, so the root's diff hides them. If both saves have a section,
  // only its payload is hidden. Otherwise its whole record is.
  DiffSide root_side(const Model& model) const {
    DiffSide side{.root = model.root->root(), .is_excerpt = model.version_on_root};
    for (std::size_t i = 0; i < model.places.size(); ++i) {
      const SectionPair& pair = pairs_.at(model.sections[i].id);
      const SectionPlace& place = model.places[i];
      side.hidden.insert((pair.a && pair.b ? place.payload : place.record).id());
      side.unordered.insert(place.list.id());
    }
    // A list of XML elements is not stored apart from its items, so hide it if they are all hidden.
    for (const NodeId list :
         side.root.has_elements() ? side.unordered : std::unordered_set<NodeId>{}) {
      if (std::ranges::all_of(Value(&side.root.tree(), list).children(),
                              [&](Value item) { return side.hidden.contains(item.id()); })) {
        side.hidden.insert(list);
      }
    }
    // Where whole records are hidden, what remains of their list is ordinary data.
    if (!model.places.empty() && model.places[0].payload == model.places[0].record) {
      side.unordered.clear();
    }
    return side;
  }

  // A different top folder in a zip is not a change to the save. It gets a note, because it may
  // mean that the two saves are from different slots.
  void note_root_names(SaveDiffEntry& root) {
    if (a_.sections_are_files || b_.sections_are_files) {
      report_.findings.push_back(
          {.code = "top-folders-differ",
           .severity = Severity::Info,
           .message = fmt::format("the first save lies in {} and the second in {}; only what is "
                                  "inside them is compared",
                                  a_.root_name, b_.root_name)});
    } else {
      root.changes.insert(root.changes.begin(),
                          {.summary = fmt::format("the root element was <{}>, and is <{}>",
                                                  a_.root_name, b_.root_name)});
    }
  }

  Result<void> compare_roots() {
    SaveDiffEntry entry{.path = "root", .old_version = a_.version, .new_version = b_.version};
    SAVE_CHECK(fill(entry, root_side(a_), root_side(b_), root_rules(project_, b_), report_));
    if (a_.root_name != b_.root_name && !a_.root_name.empty() && !b_.root_name.empty()) {
      note_root_names(entry);
    }
    for (std::string& sentence : differences_outside_trees(a_, b_)) {
      entry.changes.push_back({.summary = std::move(sentence)});
    }
    if (a_.sections_are_records && b_.sections_are_records && !entry.changes.empty()) {
      // A world's root holds only the game's clock, which is reset on each load.
      entry.changes.front().noise = Noise::Timestamp;
      report_.ignored_count += options_.ignore_noise ? std::exchange(entry.changes, {}).size() : 0;
    }
    if (a_.sections_are_records && b_.sections_are_records && options_.ignore_noise) {
      report_.ignored_count += std::exchange(report_.outside_count, 0);
    }
    entry.operation = entry.changes.empty() ? Operation::Unchanged : Operation::Modified;
    if (options_.payloads) {
      entry.old_value = a_.root->text();
      entry.new_value = b_.root->text();
    }
    add_narrowed(report_, std::move(entry), report_.outside_count, given_.only);
    return {};
  }

  // If the payload does not parse, this adds a finding and returns null.
  static Result<ViewPtr> payload_of(const Model& model, std::size_t index, SaveDiffReport& report) {
    Result<ViewPtr> payload = model.payload(index);
    if (payload) {
      return payload;
    }
    if (payload.error().code == ErrorCode::Limit) {
      return model.locate(index, payload.error());
    }
    report.findings.push_back(to_finding(std::string(kDamagedPayload), Severity::Warning,
                                         model.sections[index].id,
                                         within(model.name(), payload.error())));
    return ViewPtr();
  }

  Result<void> compare_payloads(SaveDiffEntry& entry, std::size_t in_a, std::size_t in_b,
                                SaveDiffReport& report) const {
    if (a_.stored_payload(in_a) == b_.stored_payload(in_b)) {
      return {};
    }
    if (a_.sections_are_files && b_.sections_are_files) {
      return compare_files({a_, in_a}, {b_, in_b}, project_, entry, report.findings,
                           [&](Value first, Value second, DiffRules rules) {
                             return fill(entry, {first}, {second}, std::move(rules), report);
                           });
    }
    if (const std::string_view was = a_.kind_of(in_a), is = b_.kind_of(in_b);
        was != is && !was.empty() && !is.empty()) {
      entry.changes.push_back({.summary = fmt::format("was a {}, now a {}", was, is)});
      return {};
    }
    SAVE_TRY(first, payload_of(a_, in_a, report));
    SAVE_TRY(second, payload_of(b_, in_b, report));
    if (first && second) {
      const Package* package = project_.package_of(entry.owner);
      DiffRules rules = package == nullptr ? DiffRules{} : package->rules;
      rules.append(builtin_);
      return fill(
          entry,
          {.root = first->root(), .label = labeller(a_, in_a), .is_excerpt = a_.version_on_root},
          {.root = second->root(), .label = labeller(b_, in_b), .is_excerpt = b_.version_on_root},
          std::move(rules), report);
    }
    const Bytes text_a = a_.payload_text(in_a);
    const Bytes text_b = b_.payload_text(in_b);
    if (text_a != text_b) {
      entry.changes.push_back(
          {.old_value = std::string(text_a.view()), .new_value = std::string(text_b.view())});
    }
    return {};
  }

  static Labeller labeller(const Model& model, std::size_t section) {
    return [&model, section](std::string_view above, Value member) {
      return model.label(section, above, member);
    };
  }

  // Summarizes a section that was added or removed. A package's own payload gets no summary: it
  // may be large, and the report shows its first bytes instead.
  static std::string summary_of(const Model& model, std::size_t section) {
    if (!model.version_on_root && !model.sections_are_records) {
      return {};
    }
    const Result<ViewPtr> payload = model.payload(section);
    if (!payload) {
      return {};
    }
    // The members that make up the id come first, and would only repeat it.
    const Value top = (*payload)->root();
    const Value key = model.sections_are_records || top.empty() ||
                              !model.sections[section].id.ends_with((*top.begin()).text())
                          ? Value()
                          : *top.begin();
    return summarize(top, key, labeller(model, section));
  }

  Result<void> compare_sections(const SectionPair& pair, SaveDiffReport& report) const {
    const Section old = pair.a ? a_.sections.copy_of(*pair.a) : Section();
    const Section now = pair.b ? b_.sections.copy_of(*pair.b) : Section();
    const std::string& id = (pair.b ? now : old).id;
    if ((!pair.a && !section_holds_any(b_, pair.b.value(), given_.only)) ||
        (!pair.b && !section_holds_any(a_, pair.a.value(), given_.only))) {
      ++report.outside_count;
      return {};
    }
    SaveDiffEntry entry{.path = "section:" + id, .section = id, .entity = pair.entity};
    if (!pair.entity.empty()) {
      entry.entity_label = entity_labels_.at(pair.entity);
    }
    if (!pair.a || !pair.b) {
      entry.summary = pair.b ? summary_of(b_, *pair.b) : summary_of(a_, *pair.a);
    } else if (old.id != id) {
      entry.old_section = old.id;
    }
    if (pair.a) {
      entry.operation = Operation::Removed;
      entry.owner = old.owner;
      entry.old_version = old.version;
      if (!pair.b || options_.payloads) {
        entry.old_value = a_.payload_text(*pair.a);
      }
    }
    if (pair.b) {
      entry.operation = Operation::Added;
      entry.owner = now.owner;
      entry.new_version = now.version;
      if (!pair.a || options_.payloads) {
        entry.new_value = b_.payload_text(*pair.b);
      }
    }
    if (pair.b ? b_.sections_are_files : a_.sections_are_files) {
      describe_file(entry, pair.b ? FileOf{b_, *pair.b} : FileOf{a_, *pair.a});
    }
    if (pair.a && pair.b) {
      const std::size_t outside = report.outside_count;
      SAVE_CHECK(compare_payloads(entry, *pair.a, *pair.b, report));
      const bool same = entry.changes.empty() && entry.old_version == entry.new_version;
      entry.operation = same ? Operation::Unchanged : Operation::Modified;
      // A damaged payload may have held any path, so `only` must not filter out its entry.
      if (report.findings.empty() || report.findings.back().code != kDamagedPayload ||
          report.findings.back().section != id) {
        add_narrowed(report, std::move(entry), report.outside_count - outside, given_.only);
        return {};
      }
    }
    report.entries.push_back(std::move(entry));
    return {};
  }

  const Model& a_;
  const Model& b_;
  const ProjectData& project_;
  const DiffOptions& options_;
  DiffRules given_;
  DiffRules builtin_;
  std::map<std::string, SectionPair> pairs_;
  std::map<std::string, std::string> entity_labels_;
  SaveDiffReport report_;
};

}  // namespace

Result<SaveDiffReport> diff(const Document& before, const Document& after, const Project& project,
                            const DiffOptions& options) {
  SAVE_TRY(rules, rules_from(options));
  return DocumentDiff(before.model(), after.model(), project.data(), options, std::move(rules))
      .run();
}

}  // namespace save

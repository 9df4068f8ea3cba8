#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/utf16.hpp"
#include "operations/draft/propose_ops.hpp"
#include "operations/draft/section_moves.hpp"
#include "operations/draft/step_text.hpp"
#include "operations/draft/trial.hpp"
#include "operations/init/version_member.hpp"
#include "os/files.hpp"
#include "save/init.hpp"

namespace save {
namespace {

std::string slot_name_of(const Document& save) {
  return save.name().substr(save.name().find_last_of("/=") + 1);
}

class StepsDrafter {
 public:
  StepsDrafter(std::span<const Document> earlier, std::span<const Document> later,
               const Project& base)
      : base_(base), first_later_(earlier.size()), originals_(earlier.begin(), earlier.end()) {
    originals_.insert(originals_.end(), later.begin(), later.end());
  }

  Result<StepsDraft> run(const std::optional<std::string>& version_path) {
    SAVE_CHECK(check_one_kind(originals_));
    SAVE_TRY(path, given_version_path(originals_.front(), version_path));
    for (const Document& save : originals_) {
      saves_.push_back(after_finished_steps(save, base_));
      has_migrated_ = has_migrated_ || saves_.back().bytes().view() != save.bytes().view();
    }
    SAVE_TRY(owners, owners_in(saves_, first_later_, base_.data(), path, survey_));
    owners_ = std::move(owners);
    const bool has_new_version = std::ranges::any_of(
        owners_, [](const DraftOwner& owner) { return owner.versions().size() > 1; });
    for (DraftOwner& owner : owners_) {
      compare_versions(owner, !has_new_version && !has_migrated_);
    }
    find_section_moves();
    SAVE_TRY(base_text, read_base());
    SAVE_TRY(runnable, write(base_text, false));
    SAVE_TRY(project, Project::parse(runnable, base_.file().empty() ? "the draft" : base_.file()));
    const std::span<const Document> all(originals_);
    SAVE_TRY(trial,
             try_draft(all.first(first_later_), all.subspan(first_later_), project, adds_version_));
    for (const TrialFailure& failure : trial.failures) {
      add_failure(failure, trial.differences);
    }
    SAVE_TRY(text, write(base_text, true));
    out_.project.text = std::move(text);
    out_.differences = std::move(trial.differences);
    for (const Comparison& each : comparisons_) {
      collect(each);
    }
    return std::move(out_);
  }

 private:
  // The old and new shape of one owner. If `versions` is empty, no step is drafted from it, but it
  // may still reveal a move between sections.
  struct Comparison {
    DraftOwner* owner;
    const Shape* old_shape;
    const Shape* new_shape;
    std::optional<std::pair<Version, Version>> versions{};
    Proposal proposal{};
  };

  // Values are compared between saves of the same name, or between all if one side has only one.
  template <class Condition>
  const Shape* shape_of(const DraftOwner& owner, Condition condition) {
    const bool pairs_by_name = first_later_ > 1 && saves_.size() > first_later_ + 1;
    std::vector<SeenValue> roots;
    std::set<std::string> sections;
    for (const OwnedSample& sample : owner.samples) {
      sections.insert(sample.section);
      if (condition(sample)) {
        const std::string name = pairs_by_name ? slot_name_of(saves_[sample.save]) : "";
        const bool is_one_of_many = sample.section != owner.id.value_or("");
        roots.push_back({sample.view->root(), sample.save,
                         hash_bytes(name + (is_one_of_many ? '\n' + sample.section : ""))});
      }
    }
    return roots.empty() ? nullptr
                         : &shapes_.emplace_back(survey_.of(std::move(roots), sections.size() > 1));
  }

  Comparison& compare(DraftOwner& owner, const Shape* old_shape, const Shape* new_shape,
                      bool all_optional) {
    Comparison& comparison = comparisons_.emplace_back(Comparison{&owner, old_shape, new_shape});
    if (old_shape != nullptr && new_shape != nullptr) {
      EvidenceScale scale(*old_shape, *new_shape);
      // XML serializers omit null members, so any save may lack any element.
      const bool has_elements = owner.samples.front().view->root().has_elements();
      comparison.proposal =
          propose_ops(*old_shape, *new_shape, survey_, scale, all_optional || has_elements);
    }
    return comparison;
  }

  void compare_versions(DraftOwner& owner, bool may_raise) {
    const std::vector<Version> versions = owner.versions();
    for (std::size_t i = 1; i < versions.size(); ++i) {
      const Rung* known = owner.package.ladder.rung_from(versions[i - 1]);
      if (known != nullptr && !known->is_placeholder) {
        out_.project.notes.push_back(
            fmt::format("{} has a step from version {} already, which is left as it is",
                        owner.title(), versions[i - 1].text()));
        continue;
      }
      const auto at = [&](const Version& version) {
        return shape_of(owner, [&](const OwnedSample& each) { return each.version == version; });
      };
      compare(owner, at(versions[i - 1]), at(versions[i]), false).versions = {versions[i - 1],
                                                                              versions[i]};
    }
    if (versions.size() > 1) {
      return;
    }
    const bool adds_version = versions.empty() && owner.can_hold_version;
    Comparison& sides = compare(owner, shape_of(owner, std::not_fn(&OwnedSample::is_later)),
                                shape_of(owner, std::mem_fn(&OwnedSample::is_later)), adds_version);
    if (may_raise && (!sides.proposal.ops.empty() || !sides.proposal.todo.empty())) {
      adds_version ? start_versions(sides) : raise_version(sides, versions);
    }
  }

  void start_versions(Comparison& sides) {
    DraftOwner& owner = *sides.owner;
    if (!owner.package.version_path) {
      owner.package.version_path = new_version_path(owner.samples.front().view->root());
      owner.settings.emplace_back("versionPath", path_json(*owner.package.version_path));
    }
    owner.settings.emplace_back("unversioned", "1");
    sides.versions = {1, 2};
    adds_version_ = true;
    out_.project.hints.emplace(
        out_.project.notes.size(),
        Hint{Remedy::NameVersionPath, format_path(*owner.package.version_path)});
    out_.project.notes.push_back(fmt::format(
        "{} has no version, so the step adds {} = 2. Have the game write that too; until it does, "
        "the step runs on new saves as well",
        owner.title(), format_path(*owner.package.version_path)));
  }

  static void raise_version(Comparison& sides, const std::vector<Version>& versions) {
    const Ladder& ladder = sides.owner->package.ladder;
    const auto number = versions.empty() || versions[0].is_hash() || ladder.newest ||
                                (ladder.version && *ladder.version != versions[0])
                            ? std::nullopt
                            : versions[0].number();
    if (number && *number < INT64_MAX && ladder.place(*number + 1)) {
      sides.versions = {versions[0], *number + 1};
      sides.proposal.todo.insert(
          sides.proposal.todo.begin(),
          {{},
           fmt::format("Both releases write version {}, though the shape has changed. Have the "
                       "game write {}.",
                       *number, *number + 1)});
    }
  }

  void find_section_moves() {
    std::vector<PackageChange> changes;
    Proposal* root = nullptr;
    for (Comparison& each : comparisons_) {
      if (!each.owner->id) {
        root = each.versions ? &each.proposal : nullptr;
      } else if (!each.owner->samples.empty()) {
        changes.push_back({each.owner, &each.proposal,
                           each.old_shape == nullptr ? each.new_shape : nullptr,
                           each.new_shape == nullptr ? each.old_shape : nullptr});
      }
    }
    propose_section_moves(saves_.front().model(), changes, root);
  }

  Result<std::string> read_base() const {
    if (base_.file().empty()) {
      return std::string("{}\n");
    }
    SAVE_TRY(bytes, os::read_file(base_.file(), kDefaultMaxSize));
    if (!bytes) {
      return fail(ErrorCode::NotFound, "{}: no such project file", base_.file());
    }
    return as_utf8(bytes->view());
  }

  static DraftedStep step_of(const Comparison& comparison) {
    DraftedStep step{comparison.owner->id, comparison.versions->first, comparison.versions->second};
    for (const ProposedOp& op : comparison.proposal.ops) {
      step.ops.push_back(op.drafted());
    }
    for (const Question& question : comparison.proposal.todo) {
      step.todo.push_back(question.text);
    }
    return step;
  }

  Result<std::string> write(const std::string& base_text, bool with_todo) const {
    ProjectText text(base_text);
    std::map<const DraftOwner*, std::vector<DraftedStep>> steps;
    for (const Comparison& each : comparisons_) {
      if (each.versions) {
        steps[each.owner].push_back(step_of(each));
      }
    }
    for (const bool of_packages : {false, true}) {
      std::vector<const DraftOwner*> owners;
      ProjectText::Names keys;
      for (const DraftOwner& owner : owners_) {
        if (owner.id.has_value() == of_packages) {
          owners.push_back(&owner);
          keys.push_back(owner.id.value_or("root"));
        }
      }
      SAVE_CHECK(text.edit_each(of_packages ? ProjectText::Names{"packages"} : ProjectText::Names(),
                                keys, [&](std::size_t i, ProjectText& part) {
                                  return write_owner(part, *owners[i], steps[owners[i]], with_todo);
                                }));
    }
    return text.text();
  }

  // A step that fails on its own samples must not look finished.
  void add_failure(const TrialFailure& failure, std::vector<std::string>& differences) {
    const auto step =
        std::find_if(comparisons_.rbegin(), comparisons_.rend(), [&](const Comparison& each) {
          return each.versions && each.owner->id == failure.package_id &&
                 (failure.from ? each.versions->first == failure.from : failure.is_listed);
        });
    if (step == comparisons_.rend()) {
      if (!failure.is_listed) {
        differences.push_back(failure.message);
      }
    } else if (step->proposal.todo.empty()) {
      step->proposal.todo.push_back({{}, failure.message});
    }
  }

  void collect(const Comparison& comparison) {
    const Proposal& proposal = comparison.proposal;
    std::vector<std::string>& notes = out_.project.notes;
    if (comparison.versions) {
      out_.steps.push_back(step_of(comparison));
      for (const std::string& note : proposal.notes) {
        notes.push_back((comparison.owner->id ? *comparison.owner->id + ": " : "") + note);
      }
    }
    if (!comparison.versions || proposal.todo.empty()) {
      out_.differences.insert(out_.differences.end(), proposal.unmade_moves.begin(),
                              proposal.unmade_moves.end());
    }
    if (comparison.old_shape != nullptr && comparison.new_shape == nullptr) {
      notes.push_back(comparison.owner->title() + " is not in any newer save");
    }
  }

  const Project& base_;
  std::size_t first_later_;
  std::vector<Document> originals_;
  std::vector<Document> saves_;  // After the project's own steps.
  bool has_migrated_ = false;
  bool adds_version_ = false;
  Survey survey_{Survey::Purpose::Draft};
  std::vector<DraftOwner> owners_;
  std::deque<Shape> shapes_;
  std::deque<Comparison> comparisons_;
  StepsDraft out_;
};

}  // namespace

Result<StepsDraft> draft_steps(std::span<const Document> earlier, std::span<const Document> later,
                               const Project& base,
                               const std::optional<std::string>& version_path) {
  if (earlier.empty() || later.empty()) {
    return fail(ErrorCode::Usage, "a draft needs at least one save from each release");
  }
  return StepsDrafter(earlier, later, base).run(version_path);
}

}  // namespace save

#include "save/init.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/table.hpp"
#include "operations/init/file_groups.hpp"
#include "operations/init/list_keys.hpp"
#include "operations/init/version_member.hpp"
#include "project/project_data.hpp"
#include "project/project_text.hpp"
#include "project/steps/root_version.hpp"

namespace save {
namespace {

// The versions and list keys that the samples have for one owner, or for the root.
struct Observations {
  void add(const Version& version) {
    versions.insert(version);
    current = version.is_hash() ? version : *versions.rbegin();
  }

  std::vector<std::pair<Version, Version>> gaps() const {
    constexpr std::int64_t kLongestRun = 20;  // A larger gap means dates or build numbers.
    std::vector<std::pair<Version, Version>> all;
    for (auto at = versions.begin(); at != versions.end(); ++at) {
      if (*at == *current) {
        continue;
      }
      const Version& next = at->is_hash() || current->is_hash() ? *current : *std::next(at);
      const auto from = at->is_hash() ? std::nullopt : at->number();
      if (!from || !next.number() || *next.number() > *from + kLongestRun) {
        all.emplace_back(*at, next);
        continue;
      }
      for (std::int64_t number = *from; number < *next.number(); ++number) {
        all.emplace_back(number, number + 1);
      }
    }
    return all;
  }

  std::set<Version> versions;
  std::optional<Version> current;
  std::optional<Path> version_path;  // Set only for a group of files.
  ListKeys keys;
};

std::vector<std::string> members_of(const Observations& seen) {
  std::vector<std::string> members;
  if (seen.current) {
    members.push_back("\"version\": " + version_json(*seen.current));
  }
  if (seen.version_path) {
    members.push_back("\"versionPath\": " + quote_visibly(format_path(*seen.version_path)));
  }
  std::vector<std::string> steps;
  for (const auto& [from, to] : seen.gaps()) {
    steps.push_back(fmt::format(R"({{ "from": {}, "to": {}, "todo": true }})", version_json(from),
                                version_json(to)));
  }
  if (!steps.empty()) {
    members.push_back("\"steps\": " + json_block(steps, "[]"));
  }
  std::vector<std::string> keys;
  for (const auto& [path, member] : seen.keys.found()) {
    keys.push_back(quote_visibly(path) + ": " + quote_visibly(member));
  }
  if (!keys.empty()) {
    members.push_back("\"keys\": " + json_block(keys));
  }
  return members;
}

class Drafter {
 public:
  explicit Drafter(std::span<const Document> samples) : samples_(samples) {}

  Result<ProjectDraft> run(const std::optional<std::string>& version_path) {
    SAVE_CHECK(check_one_kind(samples_));
    SAVE_TRY(given, given_version_path(samples_.front(), version_path));
    if (samples_.front().has_files()) {
      SAVE_CHECK(observe_files(given));
      return write();
    }
    SAVE_CHECK(find_root_versions(given));
    for (const Document& sample : samples_) {
      for (const Section& section : sample.sections()) {
        Observations& seen = packages_[section.owner];
        if (section.version) {
          seen.add(*section.version);
        }
      }
    }
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      find_keys(samples_[i].model(), root_versions_[i] == newest_root_);
    }
    return write();
  }

 private:
  static bool is_plain(const Document& sample) {
    return !find_format(sample.format())->format->has_sections;
  }

  std::optional<Path> guess_root_version_path() {
    std::vector<ViewPtr> roots(samples_.size());
    std::ranges::transform(samples_, roots.begin(),
                           [](const Document& sample) { return sample.model().root; });
    if (std::optional<Path> path = guess_version_path(roots)) {
      hints_.emplace(notes_.size(), Hint{Remedy::NameVersionPath, format_path(*path)});
      notes_.push_back("the version seems to be at " + format_path(*path));
      return path;
    }
    hints_.emplace(notes_.size(), Hint{Remedy::NameVersionPath});
    notes_.emplace_back(
        "the samples share no member that looks like a version, so no migration steps were "
        "written");
    return std::nullopt;
  }

  Result<void> observe_files(const std::optional<Path>& given) {
    std::size_t ladders = 0;
    for (const auto& [key, files] : group_files(samples_)) {
      SAVE_TRY(roots, roots_of(files));
      if (roots.empty()) {
        continue;
      }
      Observations seen = observe_roots(roots, given ? given : guess_version_path(roots));
      ladders += seen.current ? 1U : 0U;
      if (seen.current || !seen.keys.found().empty()) {
        packages_.emplace(key, std::move(seen));
      }
    }
    if (given && ladders == 0) {
      return fail(ErrorCode::NotFound, "no file has a version at {} in every sample",
                  format_path(*given));
    }
    if (!given) {
      hints_.emplace(notes_.size(), Hint{Remedy::NameVersionPath});
      notes_.emplace_back(
          ladders == 0
              ? "no file has a member that looks like a version, so no migration steps were written"
              : "each file's version seems to be the member whose name looks like a version");
    }
    return {};
  }

  // Versions are recorded only if every root has one at `path`.
  static Observations observe_roots(const std::vector<ViewPtr>& roots,
                                    const std::optional<Path>& path) {
    Observations seen;
    std::vector<Version> versions;
    for (const ViewPtr& root : roots) {
      if (const Result<Version> version = path ? read_root_version(root, *path) : Error()) {
        versions.push_back(*version);
      }
    }
    seen.version_path = versions.size() == roots.size() ? path : std::nullopt;
    for (std::size_t i = 0; seen.version_path && i < roots.size(); ++i) {
      seen.add(versions[i]);
    }
    for (std::size_t i = 0; i < roots.size(); ++i) {
      if (!seen.version_path || versions[i] == seen.current) {
        seen.keys.observe(roots[i]->root());
      }
    }
    return seen;
  }

  Result<void> find_root_versions(const std::optional<Path>& given) {
    const Document& first = samples_.front();
    version_path_ = given || !is_plain(first) ? given : guess_root_version_path();
    for (const Document& sample : samples_) {
      std::optional<Version> version = sample.version();
      if (version_path_) {
        const Result<Version> read = read_root_version(sample.model().root, *version_path_);
        if (!read) {
          return within(sample.name(), read.error());
        }
        version = *read;
      }
      root_versions_.push_back(version);
    }
    newest_root_ = std::ranges::max(root_versions_);
    // The format's built-in step covers the versions up to its own, so those need no step.
    SAVE_TRY(builtin, root_package({}, first.model()));
    const std::optional<Version>& floor = builtin.ladder.version;
    for (const std::optional<Version>& version : root_versions_) {
      if (version && newest_root_ > floor) {
        root_.add(*std::max(version, floor));
      }
    }
    return {};
  }

  // Looks only at data of the current version, since a step may rename a key.
  void find_keys(const Model& model, bool root_is_current) {
    std::unordered_set<NodeId> sections;
    for (const SectionPlace& place : model.places) {
      sections.insert(place.list.is(Kind::Array) ? place.list.id() : place.record.id());
    }
    if (root_is_current) {
      root_.keys.observe(model.root->root(), sections);
    }
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      Observations& seen = packages_[model.sections[i].owner];
      if (model.version_on_root ? root_is_current : model.sections[i].version == seen.current) {
        if (const Result<ViewPtr> payload = model.payload(i)) {
          seen.keys.observe((*payload)->root());
        }
      }
    }
  }

  void note(const std::string& owner, const Observations& seen) {
    if (const std::size_t gaps = seen.gaps().size(); gaps > 0) {
      notes_.push_back(fmt::format(
          "{} is at version {}, with {} to write{}", owner, seen.current->text(),
          counted(gaps, "step"),
          seen.current->is_hash() ? " (hashes have no order, so it is the last sample's)" : ""));
    }
    for (const auto& [from, to] : seen.gaps()) {
      if (VersionOrder().is_in_doubt(from, to) || VersionOrder().may_be_decimals(from, to)) {
        notes_.push_back(
            fmt::format("{} is assumed to come before {}. If the game has them the other way "
                        "round, swap them and add \"versionOrder\"{}",
                        from.text(), to.text(),
                        VersionOrder().may_be_decimals(from, to) ? ": \"decimal\""
                                                                 : " with a list of the versions"));
      }
    }
  }

  ProjectDraft write() {
    std::vector<std::string> top;
    std::vector<std::string> root = members_of(root_);
    if (version_path_) {
      root.insert(root.begin() + 1,
                  "\"versionPath\": " + quote_visibly(format_path(*version_path_)));
    }
    if (!root.empty()) {
      top.push_back("\"root\": " + json_block(root));
    }
    note("the root", root_);
    std::vector<std::string> packages;
    for (const auto& [owner, seen] : packages_) {
      packages.push_back(quote_visibly(owner) + ": " + json_block(members_of(seen)));
      note(owner, seen);
    }
    if (!packages.empty()) {
      top.push_back("\"packages\": " + json_block(packages));
    }
    return {json_block(top) + '\n', std::move(notes_), std::move(hints_)};
  }

  std::span<const Document> samples_;
  std::optional<Path> version_path_;
  std::vector<std::optional<Version>> root_versions_;  // For each sample.
  std::optional<Version> newest_root_;
  Observations root_;
  std::map<std::string, Observations> packages_;
  std::vector<std::string> notes_;
  std::map<std::size_t, Hint> hints_;
};

}  // namespace

Result<ProjectDraft> draft_project(std::span<const Document> samples,
                                   const std::optional<std::string>& version_path) {
  if (samples.empty()) {
    return fail(ErrorCode::Usage, "a project file needs at least one sample save");
  }
  SAVE_TRY(draft, Drafter(samples).run(version_path));
  SAVE_CHECK(Project::parse(draft.text));
  return std::move(draft);
}

}  // namespace save

#include "store/replay/fixtures.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "backends/file/folder.hpp"
#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "os/files.hpp"
#include "project/project_data.hpp"
#include "save/replay.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

bool is_expectation(std::string_view name) {
  return name.ends_with(".refused") || name.ends_with(".trace.json") ||
         name.ends_with(".expected") || name.substr(0, name.rfind('.')).ends_with(".expected");
}

bool exists(const std::string& fixture) {
  return !os::file_identity(location_of_fixture(fixture).target).empty();
}

std::string tree_at(const std::string& folder) {
  return format_location({"tree", os::without_end_separators(folder)});
}

class FixtureSearch {
 public:
  explicit FixtureSearch(bool own_projects) : own_projects_(own_projects) {}

  // A file that the user named is a fixture whatever it holds. `project` is empty for the default.
  Result<void> add(const std::string& path, const std::string& project = {}) {
    const Location location = location_of_fixture(path);
    SAVE_TRY(type, os::file_type(location.target));
    if (type == os::FileType::Missing) {
      return fail(ErrorCode::NotFound, "{}: no such file or folder; fixtures are files",
                  redact(path));
    }
    if (location.scheme == "tree" || type == os::FileType::Directory) {
      constexpr std::string_view kEnding = ".expected";
      const std::string tree = tree_at(location.target);
      const bool is_named = location.scheme == "tree";
      if (tree.ends_with(kEnding) &&
          (is_named || exists(tree.substr(0, tree.size() - kEnding.size())))) {
        expectations_.insert(tree);
        return {};
      }
      if (is_named || has_own_expectation(tree)) {
        found_.emplace(tree, project);
        return {};
      }
      const std::string own = os::join(path, "savetool.json");
      return add_folder(path, own_projects_ && !os::file_identity(own).empty() ? own : project);
    }
    if (is_expectation(os::name_of(path))) {
      expectations_.insert(path);
    } else if (os::name_of(path) != "savetool.json" && !path.ends_with(".shape.json")) {
      found_.emplace(path, project);
    }
    return {};
  }

  Result<Fixtures> found(const Project& usual) {
    Fixtures fixtures;
    std::map<std::string, std::size_t> sets;  // By the identity of the project file.
    for (const auto& [fixture, own] : found_) {
      if (own.empty() && usual.file().empty()) {
        return hinted(fail(ErrorCode::Project,
                           "replay needs a project file for {}, and no savetool.json was found in "
                           "this folder or its parents",
                           fixture),
                      Remedy::NameProject);
      }
      const std::string identity = os::file_identity(own.empty() ? usual.file() : own);
      const auto [set, fresh] = sets.emplace(identity, fixtures.sets.size());
      if (fresh) {
        SAVE_TRY(project, identity == os::file_identity(usual.file()) ? usual : Project::load(own));
        fixtures.sets.push_back({project, {}});
      }
      add_to(fixtures.sets[set->second], fixture);
    }
    std::erase_if(fixtures.sets, [](const FixtureSet& set) { return set.files.empty(); });
    fixtures.orphans.assign(expectations_.begin(), expectations_.end());
    std::ranges::copy_if(skipped_, std::back_inserter(fixtures.skipped),
                         [&](const std::string& file) { return !found_.contains(file); });
    return fixtures;
  }

 private:
  void add_to(FixtureSet& set, const std::string& fixture) {
    const std::string identity = os::file_identity(fixture);
    if (std::ranges::any_of(
            set.project.data().named_files,
            [&](const std::string& file) { return os::file_identity(file) == identity; }) ||
        (!identity.empty() && os::file_identity(set.project.file()) == identity)) {
      return;
    }
    set.files.push_back(fixture);
    const Expectations beside(fixture);
    for (const std::string* path : {&beside.result, &beside.refusal, &beside.trace}) {
      expectations_.erase(*path);
    }
  }

  // A refusal or a trace is named without the fixture's ending, so it could be another file's.
  bool has_own_expectation(const std::string& fixture) {
    const Expectations beside(fixture);
    if (exists(beside.result) || (!exists(beside.refusal) && !exists(beside.trace))) {
      return exists(beside.result);
    }
    const std::string path = location_of_fixture(fixture).target;
    const auto [folder, is_new] = names_by_refusal_.try_emplace(os::parent_of(path));
    if (is_new) {
      const Result<std::vector<std::string>> names = os::list_directory(folder->first);
      if (!names) {
        names_by_refusal_.erase(folder);
        return false;
      }
      for (const std::string& name : *names) {
        folder->second.emplace(name.substr(0, name.rfind('.')) + ".refused", name);
      }
    }
    const auto [first, last] = folder->second.equal_range(os::name_of(beside.refusal));
    return std::all_of(first, last, [&](const auto& each) {
      return each.second == os::name_of(path) || is_expectation(each.second);
    });
  }

  bool is_pinned(const std::string& path) {
    if (exists(Expectations(path).result)) {
      return true;
    }
    const Result<std::string> head =
        has_own_expectation(path) ? os::read_head(path, kJudgedBytes) : std::string();
    return head && starts_like_archive(*head);
  }

  Result<void> add_folder(const std::string& path, const std::string& project) {
    if (!folders_.insert(os::file_identity(path)).second) {
      return {};  // A link has led to this folder a second time.
    }
    std::set<std::string> secondary;
    SAVE_TRY(listing, scan_folder(path, [&](std::string_view name, std::string_view head) {
               FileTraits traits = judge_file(name, head);
               if (traits.is_packed_copy) {
                 secondary.emplace(name);
               }
               traits.is_save =
                   traits.is_save && !std::exchange(traits.is_packed_copy, false) &&
                   !head.starts_with(R"({"reportVersion":)") &&
                   head.find(R"(<testsuites name="savetool")") == std::string_view::npos;
               return traits;
             }));
    for (const SlotId& slot : listing.slots) {
      const std::string file = os::join(path, slot.file_name);
      if (is_expectation(slot.file_name)) {
        expectations_.insert(file);
      } else {
        found_.emplace(file, project);
      }
    }
    for (const std::string& other : listing.skipped) {
      if (other.ends_with('/') || is_expectation(os::name_of(other)) || is_pinned(other)) {
        SAVE_CHECK(add(other, project));
      } else if (secondary.contains(os::name_of(other))) {
        skipped_.insert(other);
      }
    }
    return {};
  }

  bool own_projects_;
  std::map<std::string, std::string> found_;  // Each fixture, with its project file.
  std::set<std::string> expectations_;
  std::set<std::string> skipped_;
  std::set<std::string> folders_;
  // For each folder, this maps NAME.refused to the files that such a refusal could belong to.
  std::map<std::string, std::multimap<std::string, std::string>> names_by_refusal_;
};

}  // namespace

Location location_of_fixture(const std::string& fixture) {
  if (fixture.starts_with("tree:") && os::file_identity(fixture).empty()) {
    if (const Result<Location> tree = parse_location(fixture)) {
      return *tree;
    }
  }
  return {"file", fixture};
}

Expectations::Expectations(const std::string& fixture) {
  if (const Location tree = location_of_fixture(fixture); tree.scheme == "tree") {
    const std::string folder = location_of_fixture(tree_at(tree.target)).target;
    result = tree_at(folder + ".expected");
    refusal = folder + ".refused";
    trace = folder + ".trace.json";
    return;
  }
  const std::size_t dot = os::name_of(fixture).rfind('.');
  const std::string extension = dot == std::string::npos ? "" : os::name_of(fixture).substr(dot);
  const std::string stem = fixture.substr(0, fixture.size() - extension.size());
  result = stem + ".expected" + extension;
  refusal = stem + ".refused";
  trace = stem + ".trace.json";
}

Result<Fixtures> find_fixtures(const std::vector<std::string>& paths, const Project& project,
                               bool own_projects) {
  FixtureSearch search(own_projects);
  for (const std::string& path : paths) {
    SAVE_CHECK(search.add(path));
  }
  SAVE_TRY(fixtures, search.found(project));
  if (fixtures.sets.empty()) {
    return fail(ErrorCode::NotFound, "no fixtures in {}, so nothing was checked{}", listed(paths),
                fixtures.skipped.empty()
                    ? ""
                    : "; a file such as " + fixtures.skipped[0] +
                          " is a fixture only if it is named or has an expectation");
  }
  return std::move(fixtures);
}

}  // namespace save

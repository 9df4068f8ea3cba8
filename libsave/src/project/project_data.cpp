#include "project/project_data.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "project/steps/ops.hpp"
#include "save/project.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

Result<Package> builtin_package(const Model& model) {
  BuiltinRules builtin = model.builtin_rules();
  Package root{.ladder = {},
               .rules = {std::move(builtin.root_keys)},
               .version_path = std::move(builtin.version_path)};
  if (builtin.step) {
    std::vector<Op> ops;
    for (const BuiltinStep::Fill& fill : builtin.step->fills) {
      SAVE_TRY(value, read_json(Bytes(nullptr, fill.json)));
      const auto source = std::make_shared<const Tree>(std::move(value));
      ops.push_back({.type = fill.overwrites ? Op::Type::Add : Op::Type::Default,
                     .name = fill.overwrites ? "add" : "default",
                     .path = fill.path,
                     .argument = source->root(),
                     .source = source});
    }
    root.ladder.version = builtin.step->to;
    root.ladder.rungs.push_back(
        {builtin.step->from, builtin.step->to, make_ops_step(std::move(ops))});
  }
  return root;
}

// The comparison ignores case, because some formats do.
bool same_members(PathView a, PathView b) {
  const auto name = [](const PathSegment& segment) { return lowercase(segment.name); };
  return std::ranges::equal(a, b, {}, name, name);
}

// As in git, `**/` may also stand for no folder at all.
bool matches_file_glob(const std::string& glob, const std::string& path) {
  const std::size_t at = glob.find("**/");
  return matches_glob(glob, path) ||
         (at != std::string::npos &&
          matches_file_glob(glob.substr(0, at) + glob.substr(at + 3), path));
}

// An exact key outranks every glob. A glob's rank is its number of literal characters.
std::size_t specificity(const std::string& key, const std::string& path) {
  const auto is_literal = [](char c) { return c != '*' && c != '?'; };
  return key == path ? std::string::npos
                     : static_cast<std::size_t>(std::ranges::count_if(key, is_literal));
}

}  // namespace

const Layout* ProjectData::layout_of(std::string_view type,
                                     std::optional<std::uint32_t> hash) const {
  const Package* package = package_of(std::string(type));
  if (package == nullptr) {
    return nullptr;
  }
  auto found = package->layouts.find(hash);
  found = found == package->layouts.end() ? package->layouts.find(std::nullopt) : found;
  return found == package->layouts.end() ? nullptr : &found->second;
}

Project ProjectData::for_file(const std::string& path) const {
  ProjectData own;
  for (const KeyedPackage& keyed : packages_of(path)) {
    if (own.root.wrappers.empty()) {
      own.root.wrappers = keyed.package->wrappers;
    }
  }
  return Project(std::move(own));
}

std::vector<std::string> ProjectData::owners() const {
  return keys_of(packages);
}

const Package* ProjectData::package_of(const std::string& owner) const {
  auto found = packages.find(owner);
  if (found == packages.end() && owner.find(',') != std::string::npos) {
    found = packages.find(owner.substr(0, owner.find(',')));
  }
  if (found != packages.end()) {
    return &found->second;
  }
  const std::vector<KeyedPackage> all = packages_of(owner);
  return all.empty() ? nullptr : all.front().package;
}

std::vector<KeyedPackage> ProjectData::packages_of(const std::string& path) const {
  std::vector<KeyedPackage> all;
  for (const auto& [key, package] : packages) {
    if (matches_file_glob(key, path)) {
      all.push_back({&key, &package});
    }
  }
  std::ranges::stable_sort(all, std::greater<>(),
                           [&](const KeyedPackage& each) { return specificity(*each.key, path); });
  return all;
}

Result<std::optional<KeyedPackage>> ProjectData::ladder_of_file(const std::string& path) const {
  std::vector<KeyedPackage> all = packages_of(path);
  std::erase_if(all, [](const KeyedPackage& each) { return !each.package->ladder.version; });
  if (all.size() > 1 && specificity(*all[0].key, path) == specificity(*all[1].key, path)) {
    return fail(ErrorCode::Project,
                "{}: both \"{}\" and \"{}\" give {} a version, and neither is more specific", file,
                *all[0].key, *all[1].key, path);
  }
  return all.empty() ? std::nullopt : std::optional(all.front());
}

Result<Package> root_package(const ProjectData& project, const Model& model) {
  SAVE_TRY(root, builtin_package(model));
  const Package& declared = project.root;
  root.checks = declared.checks;
  if (model.root_is_synthetic) {
    return std::move(root);
  }
  if (!root.version_path) {
    root.version_path = declared.version_path;
  } else if (declared.version_path && !same_members(*declared.version_path, *root.version_path)) {
    root.checks.clear();
    return std::move(root);  // The project's root ladder is for saves of another shape.
  }
  root.unversioned = declared.unversioned;
  root.ladder.schemas = declared.ladder.schemas;
  root.ladder.order = declared.ladder.order;
  if (!declared.ladder.version) {
    return std::move(root);
  }
  if (!root.version_path) {
    return fail(ErrorCode::Project,
                "{}: \"root\" has a version, but {} is in the format {}, which needs "
                "\"versionPath\" to say where the save stores its version",
                project.file, model.name(), model.format);
  }
  root.ladder.version = declared.ladder.version;
  root.ladder.newest = declared.ladder.newest;
  for (const Rung& rung : declared.ladder.rungs) {
    if (root.ladder.rung_overlapping(rung) != nullptr) {
      return fail(ErrorCode::Project,
                  "{}: two steps of the root start from version {}: the project's, and the one "
                  "built in for {} saves. If the project's is for saves of another format, give "
                  "those a project file of their own",
                  project.file, rung.from.text(), model.format);
    }
    root.ladder.rungs.push_back(rung);
  }
  return std::move(root);
}

DiffRules root_rules(const ProjectData& project, const Model& model) {
  DiffRules rules{model.builtin_rules().root_keys};
  rules.append(project.root.rules);
  return rules;
}

DiffRules file_rules(const ProjectData& project, const std::string& path, const Model& file) {
  DiffRules rules{file.builtin_rules().root_keys};
  for (const KeyedPackage& keyed : project.packages_of(path)) {
    rules.append(keyed.package->rules);
  }
  return rules;
}

}  // namespace save

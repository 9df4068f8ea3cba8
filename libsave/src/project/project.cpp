#include "save/project.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "os/folders.hpp"
#include "project/config.hpp"
#include "project/lua/query.hpp"
#include "project/lua/script.hpp"
#include "project/project_data.hpp"
#include "project/read_layout.hpp"
#include "project/read_schema.hpp"
#include "project/read_steps.hpp"
#include "project/read_wrappers.hpp"
#include "project/steps/ops.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

Result<DiffRules> read_rules(const Config& config, Value package) {
  DiffRules rules;
  SAVE_TRY(keys, config.children(package, "keys", Kind::Object));
  for (const Value key : keys) {
    SAVE_TRY(path, config.name_as_path(key));
    rules.keys.push_back({path, {}});
    for (const Value each :
         key.is(Kind::Array) && !key.empty() ? key.children() : std::vector{key}) {
      SAVE_TRY(member, config.text(each));
      rules.keys.back().members.push_back(member);
    }
  }
  SAVE_TRY(unordered, config.paths(package, "unordered"));
  rules.unordered = unordered;
  SAVE_TRY(ignored, config.paths(package, "ignore"));
  rules.ignore = ignored;
  SAVE_TRY(tolerances, config.children(package, "tolerance", Kind::Object));
  for (const Value tolerance : tolerances) {
    SAVE_TRY(path, config.name_as_path(tolerance));
    const auto amount = Decimal::parse(tolerance.json());
    if (!amount || amount->negative) {
      return config.error(tolerance, "a tolerance must be a number that is not negative");
    }
    rules.tolerances.push_back({path, *amount});
  }
  return rules;
}

Result<Package> read_package(Config& config, Value object, bool is_root) {
  std::vector<std::string> known{"version",    "steps",      "keys",    "ignore",    "tolerance",
                                 "identities", "references", "schemas", "unordered", "private"};
  known.insert(known.end(), {"versionPath", "unversioned", "versionOrder", "waive",
                             is_root ? "entityKey" : "layouts"});
  if (!is_root) {
    known.emplace_back("layout");
  }
  known.insert(known.end(), {"checks", "wrappers"});
  SAVE_CHECK(config.expect_object(object, known));
  SAVE_TRY(ladder, read_ladder(config, object, is_root));
  SAVE_TRY(schemas, read_schemas(config, object, ladder.order));
  ladder.schemas = std::move(schemas);
  SAVE_TRY(rules, read_rules(config, object));
  SAVE_TRY(identities, config.paths(object, "identities"));
  SAVE_TRY(references, config.paths(object, "references"));
  SAVE_TRY(layouts, read_layouts(config, object));
  Package package{std::move(ladder), std::move(rules), identities, references, std::move(layouts)};
  SAVE_TRY(private_paths, config.paths(object, "private"));
  package.private_paths = private_paths;
  SAVE_TRY(checks, config.children(object, "checks", Kind::Array));
  for (const Value name : checks) {
    SAVE_TRY(file, config.named_file(name));
    SAVE_TRY(code, lua::compile(file.path, as_utf8(file.bytes.view())));
    package.checks.push_back(std::make_shared<const lua::Check>(file.path, std::move(code)));
  }
  if (const Value member = object.member("entityKey")) {
    SAVE_TRY(type, config.text(member));
    package.entity_key = type;
  }
  if (const Value member = object.member("versionPath")) {
    SAVE_TRY(path, config.path(member));
    if (std::ranges::any_of(path, std::mem_fn(&PathSegment::is_wildcard))) {
      return config.error(member, "\"versionPath\" must name one value, with no wildcard");
    }
    SAVE_CHECK(config.required(object, "version"));
    package.version_path = path;
  }
  if (const Value member = object.member("unversioned")) {
    SAVE_CHECK(config.required(object, "versionPath"));
    SAVE_TRY(version, config.version(member, package.ladder.order));
    package.unversioned = version;
  }
  SAVE_TRY(waived, config.paths(object, "waive"));
  package.waived = waived;
  SAVE_TRY(wrappers, read_wrappers(config, object));
  package.wrappers = wrappers;
  return package;
}

Result<ProjectData> read_project(Config& config) {
  const Value top = config.tree()->root();
  SAVE_CHECK(config.expect_object(top, {"root", "packages", "locations", "$schema"}));
  ProjectData data;
  if (const Value member = top.member("root")) {
    SAVE_TRY(root, read_package(config, member, true));
    data.root = std::move(root);
  }
  SAVE_TRY(packages, config.children(top, "packages", Kind::Object));
  for (const Value member : packages) {
    Result<Package> package = read_package(config, member, false);
    if (!package) {
      Error error = package.error();
      error.section = member.name();
      error.message += fmt::format(" [package {}]", error.section);
      return error;
    }
    data.packages.emplace(member.name(), std::move(*package));
  }
  SAVE_TRY(locations, config.children(top, "locations", Kind::Object));
  for (const Value member : locations) {
    SAVE_TRY(location, config.text(member));
    data.locations.emplace(member.name(), location);
  }
  data.warnings = config.warnings();
  data.named_files = config.named_files();
  return data;
}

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

// An exact key comes before every glob, and a glob counts its characters that are no wildcard.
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

Project::Project() : Project(ProjectData()) {}

Project::Project(ProjectData&& data)
    : data_(std::make_shared<const ProjectData>(std::move(data))) {}

const Declarations& Project::declarations() const {
  return *data_;
}

Result<Project> Project::parse(std::string_view text, const std::string& file) {
  return parse_project(text, file, nullptr);
}

Result<Project> parse_project(std::string_view text, const std::string& file,
                              const ProjectFiles* files) {
  SAVE_TRY(config, Config::parse(text, file));
  config.read_files_from(files);
  SAVE_TRY(data, read_project(config));
  data.file = file;
  return Project(std::move(data));
}

Result<Project> Project::load(const std::string& file) {
  SAVE_TRY(text, os::read_file(file, kDefaultMaxSize));
  if (!text) {
    return fail(ErrorCode::NotFound, "{}: no such project file", file);
  }
  return parse(text->view(), file);
}

Result<Project> Project::find(const std::string& directory) {
  SAVE_TRY(type, os::file_type(directory));
  if (type == os::FileType::Missing) {
    return fail(ErrorCode::Io, "{}: No such file or directory", directory);
  }
  SAVE_TRY(real, os::real_path(directory));
  // The search goes up by appending "..", so that messages show a path that the user recognises.
  for (std::string shown = directory;; shown = os::join(shown, ".."), real = os::parent_of(real)) {
    if (const std::string found = os::join(real, "savetool.json");
        !os::file_identity(found).empty() || os::is_link(found)) {
      // Windows does not follow a link before it goes up from it.
      const std::string file = os::join(shown, "savetool.json");
      return load(os::file_identity(file) != os::file_identity(found) ? found
                  : file.starts_with("./")                            ? file.substr(2)
                                                                      : file);
    }
    if (os::parent_of(real) == real) {
      return Project();
    }
  }
}

const std::string& Project::file() const {
  return data_->file;
}

std::span<const std::string> Project::warnings() const {
  return data_->warnings;
}

const std::optional<Version>& Project::root_version() const {
  return data_->root.ladder.version;
}

std::vector<std::string> Project::location_names() const {
  return keys_of(data_->locations);
}

SaveSchemaVersionMap Project::versions() const {
  SaveSchemaVersionMap map;
  for (const auto& [owner, package] : data_->packages) {
    if (package.ladder.version) {
      map.set_version(owner, *package.ladder.version);
    }
  }
  return map;
}

}  // namespace save

// Reads the top level of a project file, and each of its packages.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/utf16.hpp"
#include "project/config.hpp"
#include "project/lua/query.hpp"
#include "project/lua/script.hpp"
#include "project/project_data.hpp"
#include "project/read_layout.hpp"
#include "project/read_schema.hpp"
#include "project/read_steps.hpp"
#include "project/read_wrappers.hpp"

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

}  // namespace

Result<Project> parse_project(std::string_view text, const std::string& file,
                              const ProjectFiles* files) {
  SAVE_TRY(config, Config::parse(text, file));
  config.read_files_from(files);
  SAVE_TRY(data, read_project(config));
  data.file = file;
  return Project(std::move(data));
}

}  // namespace save

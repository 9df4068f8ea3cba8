// What a project file says, checked and with its paths parsed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/declarations.hpp"
#include "formats/model.hpp"
#include "formats/payload_layout.hpp"
#include "formats/wrappers/declared.hpp"
#include "project/steps/ladder.hpp"
#include "tree/compare/rules.hpp"
#include "tree/value/path.hpp"

namespace save {

namespace lua {
class Check;
}

struct Package {
  Ladder ladder;
  DiffRules rules;
  std::vector<Path> identities{};
  std::vector<Path> references{};
  /// The layouts by schema hash. The one with no hash is the default.
  std::map<std::optional<std::uint32_t>, Layout> layouts{};
  std::optional<Path> version_path{};    ///< For the root, or for files.
  std::optional<Version> unversioned{};  ///< The version of a save with nothing at the path.
  std::vector<Path> waived{};            ///< Where shapes are not compared.
  std::string entity_key{};              ///< Only for the root.
  std::vector<Path> private_paths{};
  std::vector<std::shared_ptr<const lua::Check>> checks{};
  std::vector<DeclaredWrapper> wrappers{};  ///< For the root, or for files.
};

struct KeyedPackage {
  const std::string* key;
  const Package* package;
};

struct ProjectData final : Declarations {
  const Layout* layout_of(std::string_view type, std::optional<std::uint32_t> hash) const override;
  std::span<const DeclaredWrapper> wrappers() const override { return root.wrappers; }
  Project for_file(const std::string& path) const override;

  std::vector<std::string> owners() const;
  /// Null if there is none. A .NET type is also found without the assembly after its comma. Failing
  /// that, it is the first of packages_of().
  const Package* package_of(const std::string& owner) const;
  /// Each package whose key is `path` or a glob that matches it, the most specific first.
  std::vector<KeyedPackage> packages_of(const std::string& path) const;
  /// The first of packages_of() that has a version. Fails if another is as specific.
  Result<std::optional<KeyedPackage>> ladder_of_file(const std::string& path) const;

  std::string file;
  Package root;
  std::map<std::string, Package> packages;
  std::map<std::string, std::string> locations;
  std::vector<std::string> warnings;
  std::vector<std::string> named_files;  ///< Its scripts and schemas.
};

/// The root's ladder and version path for this save: the format's own, with the project's added.
Result<Package> root_package(const ProjectData& project, const Model& model);
/// The rules for comparing this save's root: the format's own, with the project's added.
DiffRules root_rules(const ProjectData& project, const Model& model);
/// The same for a file of a save: the rules of its own format, and of each key that matches it.
DiffRules file_rules(const ProjectData& project, const std::string& path, const Model& file);

}  // namespace save

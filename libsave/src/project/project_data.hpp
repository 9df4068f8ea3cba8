// What a project file says, checked and with its paths parsed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/model.hpp"
#include "formats/payload_layout.hpp"
#include "project/steps/ladder.hpp"
#include "tree/compare/rules.hpp"
#include "tree/value/path.hpp"

namespace save {

struct Package {
  Ladder ladder;
  DiffRules rules;
  std::vector<Path> identities{};
  std::vector<Path> references{};
  /// The layouts by schema hash. The one with no hash is the default.
  std::map<std::optional<std::uint32_t>, Layout> layouts{};
  std::optional<Path> version_path{};    ///< Only the root has the next three members.
  std::optional<Version> unversioned{};  ///< The version of a save with nothing at the path.
  std::string entity_key{};
};

struct ProjectData {
  std::vector<std::string> owners() const;
  /// Null if there is none. A .NET type is also found without the assembly after its comma.
  const Package* package_of(const std::string& owner) const;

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

}  // namespace save

#include "operations/owned_values.hpp"

#include "operations/init/file_groups.hpp"
#include "project/steps/root_version.hpp"
#include "tree/edit/finder.hpp"

namespace save {
namespace {

OwnedValue owned_value(std::string owner, std::string target, ViewPtr view,
                       std::shared_ptr<const Ladder> ladder, const std::optional<Version>& saved) {
  OwnedValue value{std::move(owner), std::move(target), std::move(view), std::move(ladder)};
  if (const Result<Version> placed = saved ? value.ladder->place(*saved) : Error()) {
    value.format = value.ladder->format_of(*placed);
    value.current = value.ladder->version.value_or(*value.format);
  }
  return value;
}

std::optional<Version> version_in(Survey& survey, const ViewPtr& root, const Package& package) {
  if (!package.version_path) {
    return std::nullopt;
  }
  omit_version(survey, root, *package.version_path);
  const Result<Version> version =
      read_root_version(root, *package.version_path, package.unversioned, package.ladder.order);
  return version ? std::optional(*version) : std::nullopt;
}

std::shared_ptr<const Ladder> borrowed(const Ladder& ladder) {
  return {std::shared_ptr<const Ladder>(), &ladder};
}

Result<OwnedValue> owned_file(const std::string& id, const ViewPtr& view,
                              const ProjectData& project, Survey& survey) {
  SAVE_TRY(keyed, project.ladder_of_file(id));
  OwnedValue value =
      owned_value(with_stars_for_digits(id), id, view,
                  keyed ? borrowed(keyed->package->ladder) : std::make_shared<const Ladder>(),
                  keyed ? version_in(survey, view, *keyed->package) : std::nullopt);
  value.package_id = keyed ? *keyed->key : id;
  for (const KeyedPackage& each : project.packages_of(id)) {
    value.waived.insert(value.waived.end(), each.package->waived.begin(),
                        each.package->waived.end());
  }
  return value;
}

}  // namespace

Value omit_version(Survey& survey, const ViewPtr& root, PathView path) {
  const Result<Matches> matches = find(survey.nested(), {root->root()}, path);
  if (!matches || matches->found.size() != 1) {
    return {};
  }
  survey.omit(matches->found[0].value);
  return matches->found[0].value;
}

void omit_sections(Survey& survey, const Model& model) {
  for (const SectionPlace& place : model.places) {
    survey.omit(place.record);
    if (place.list.is_repetition()) {
      survey.omit(place.list);
    }
  }
}

Result<std::vector<OwnedValue>> owned_values(const Document& save, const Project& project,
                                             Survey& survey) {
  const Model& model = save.model();
  const ProjectData& data = project.data();
  SAVE_TRY(root, root_package(data, model));
  std::vector<OwnedValue> values;
  if (!model.root_is_synthetic) {
    const std::optional<Version> version = version_in(survey, model.root, root);
    values.push_back(owned_value("root", "root", model.root,
                                 std::make_shared<const Ladder>(root.ladder),
                                 model.version ? model.version : version));
    values.back().waived = data.root.waived;
    values.back().element = model.root_name;
    omit_sections(survey, model);
  }
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const Section& section = model.sections[i];
    const Package* package = data.package_of(section.owner);
    const Result<ViewPtr> view = model.payload(i);
    if (!view || (package == nullptr && !model.sections_are_files && !model.version_on_root)) {
      continue;
    }
    if (model.sections_are_files) {
      SAVE_TRY(file, owned_file(section.id, *view, data, survey));
      if (const auto parsed = (*view)->root().has_elements() ? model.file(i) : Error()) {
        file.element = parsed->model().root_name;
      }
      values.push_back(std::move(file));
      continue;
    }
    // A .NET type's assembly changes with the build.
    const std::string owner =
        section.owner.empty() ? "unnamed" : section.owner.substr(0, section.owner.find(','));
    values.push_back(
        model.version_on_root
            ? owned_value(owner, "root", *view, values[0].ladder, values[0].format)
            : owned_value(owner, section.owner, *view, borrowed(package->ladder), section.version));
    values.back().waived = package != nullptr ? package->waived : std::vector<Path>();
    values.back().package_id = model.version_on_root ? std::nullopt : std::optional(section.owner);
    values.back().is_one_of_many = section.id != section.owner;
  }
  return values;
}

}  // namespace save

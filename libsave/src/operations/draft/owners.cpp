#include "operations/draft/owners.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "operations/init/file_groups.hpp"
#include "operations/init/version_member.hpp"
#include "operations/owned_values.hpp"
#include "project/steps/root_version.hpp"
#include "save/migrate.hpp"

namespace save {
namespace {

// Reads the version of each sample of an owner that holds it at a path.
class VersionReader {
 public:
  VersionReader(DraftOwner& owner, std::span<const Document> saves, Survey& survey)
      : owner_(owner), saves_(saves), survey_(survey) {}

  Result<void> run(const std::optional<Path>& given) {
    Package& package = owner_.package;
    if (!package.version_path) {
      package.version_path = given ? given : guess();
      if (!package.version_path) {
        return {};
      }
      owner_.settings.emplace_back("versionPath",
                                   quote_visibly(format_path(*package.version_path)));
    }
    for (const OwnedSample& sample : owner_.samples) {
      const Value value = omit_version(survey_, sample.view, *package.version_path);
      texts_.push_back(value ? std::optional(value.text()) : std::nullopt);
    }
    if (std::ranges::none_of(texts_, [](const auto& text) { return text.has_value(); }) &&
        !package.unversioned) {
      return {};
    }
    SAVE_CHECK(choose_order());
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      SAVE_TRY(version, texts_[i] ? read(i) : assumed_version(owner_.samples[i]));
      owner_.samples[i].version = package.ladder.format_of(version);
    }
    return {};
  }

 private:
  std::optional<Path> guess() const {
    std::vector<ViewPtr> later;
    std::vector<ViewPtr> earlier;
    for (const OwnedSample& sample : owner_.samples) {
      (sample.is_later ? later : earlier).push_back(sample.view);
    }
    return later.empty() ? guess_version_path(earlier) : guess_version_path(later, earlier);
  }

  Result<Version> read(std::size_t index) const {
    Result<Version> version = owner_.package.ladder.order.read(*texts_[index]);
    return version ? std::move(version)
                   : fail(ErrorCode::Refused, "{}: its version \"{}\" {}",
                          saves_[owner_.samples[index].save].name(), *texts_[index],
                          version.error().message);
  }

  // Chooses a version for a sample that does not store one.
  Result<Version> assumed_version(const OwnedSample& sample) {
    Package& package = owner_.package;
    if (package.unversioned) {
      return *package.unversioned;
    }
    if (sample.is_later) {
      return fail(ErrorCode::NotFound, "{}: it has no version at {}, though other saves do",
                  saves_[sample.save].name(), format_path(*package.version_path));
    }
    std::optional<Version> lowest;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      if (const Result<Version> version = texts_[i] ? read(i) : Error()) {
        lowest = std::min(*version, lowest.value_or(*version));
      }
    }
    const std::optional<std::int64_t> number = lowest ? lowest->number() : std::nullopt;
    SAVE_TRY(version,
             package.ladder.place(number && *number > INT64_MIN && !is_listed_ ? *number - 1 : 0));
    package.unversioned = version;
    owner_.settings.emplace_back("unversioned", version_json(version));
    return version;
  }

  // Whether the later saves have the newest version under this order. Returns nullopt if the order
  // cannot read every version, or if the result is in doubt.
  std::optional<bool> goes_up(const VersionOrder& order) const {
    std::optional<Version> earlier;
    std::optional<Version> later;
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      if (!texts_[i]) {
        continue;
      }
      const Result<Version> version = order.read(*texts_[i]);
      if (!version) {
        return std::nullopt;
      }
      std::optional<Version>& newest = owner_.samples[i].is_later ? later : earlier;
      newest = std::max(*version, newest.value_or(*version));
    }
    if (earlier && later && *later < *earlier && order.is_in_doubt(*earlier, *later)) {
      return std::nullopt;
    }
    return !earlier || !later || *earlier <= *later;
  }

  // The user has said which saves are the later ones, so choose a version order that agrees with
  // that.
  Result<void> choose_order() {
    Ladder& ladder = owner_.package.ladder;
    const std::optional<bool> rises = goes_up(ladder.order);
    if (ladder.version || rises == true) {
      return {};
    }
    if (rises == false && goes_up(VersionOrder(VersionOrder::Kind::Decimal)) == true) {
      ladder.order = VersionOrder(VersionOrder::Kind::Decimal);
      owner_.settings.emplace_back("versionOrder", "\"decimal\"");
    } else if (!rises) {
      std::vector<std::string> names;
      for (const std::optional<std::string>& text : texts_) {
        if (std::ranges::count(names, text.value_or("0")) == 0) {
          names.push_back(text.value_or("0"));
        }
      }
      ladder.order = VersionOrder(names);
      is_listed_ = true;
      std::ranges::transform(names, names.begin(), quote_visibly);
      owner_.settings.emplace_back("versionOrder", json_block(names, "[]"));
    }
    return {};
  }

  DraftOwner& owner_;
  std::span<const Document> saves_;
  Survey& survey_;
  std::vector<std::optional<std::string>> texts_;  // For each sample.
  bool is_listed_ = false;
};

Result<std::vector<DraftOwner>> file_owners(std::span<const Document> saves,
                                            std::size_t first_later, const ProjectData& project) {
  std::map<std::string, DraftOwner> by_key;
  for (const auto& [group, files] : group_files(saves)) {
    for (const auto& [model, index] : files) {
      const std::string& id = model->sections[index].id;
      SAVE_TRY(keyed, project.ladder_of_file(id));
      SAVE_TRY(roots, roots_of({{model, index}}));
      if (roots.empty()) {
        continue;
      }
      const std::string& key = keyed ? *keyed->key : group;
      const auto save = static_cast<std::size_t>(
          std::ranges::find(saves, model, [](const Document& each) { return &each.model(); }) -
          saves.begin());
      by_key.try_emplace(key, DraftOwner{key, keyed ? *keyed->package : Package{}, {}, true})
          .first->second.samples.push_back({save, save >= first_later, roots[0], {}, id});
    }
  }
  std::vector<DraftOwner> owners;
  for (auto& [key, owner] : by_key) {
    std::ranges::stable_sort(owner.samples, {}, &OwnedSample::save);
    owners.push_back(std::move(owner));
  }
  return owners;
}

// If only the root has a version, its steps also change the sections, so the sections get no owners
// of their own.
Result<std::vector<DraftOwner>> section_owners(std::span<const Document> saves,
                                               std::size_t first_later, const ProjectData& project,
                                               Survey& survey) {
  const Model& first = saves.front().model();
  SAVE_TRY(package, root_package(project, first));
  std::vector<DraftOwner> owners{{std::nullopt, package, {}, !first.root_is_synthetic}};
  for (std::size_t save = 0; save < saves.size(); ++save) {
    const Model& model = saves[save].model();
    if (!model.root_is_synthetic) {
      owners[0].samples.push_back({save, save >= first_later, model.root});
    }
    if (model.version_on_root) {
      continue;
    }
    omit_sections(survey, model);
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      const Section& section = model.sections[i];
      const Result<ViewPtr> payload = model.payload(i);
      if (!payload && payload.error().code != ErrorCode::Unavailable) {
        return model.locate(i, payload.error());
      }
      auto owner = std::ranges::find(owners, std::optional(section.owner), &DraftOwner::id);
      if (owner == owners.end()) {
        const Package* known = project.package_of(section.owner);
        owner = owners.insert(owner, {section.owner, known != nullptr ? *known : Package{}});
      }
      if (payload && section.version) {
        SAVE_TRY(version, owner->package.ladder.place(*section.version));
        owner->samples.push_back({save, save >= first_later, *payload,
                                  owner->package.ladder.format_of(version), section.id});
      }
    }
  }
  return owners;
}

}  // namespace

std::vector<Version> DraftOwner::versions() const {
  std::vector<Version> all;
  for (const OwnedSample& sample : samples) {
    if (sample.version) {
      std::erase(all, *sample.version);
      all.push_back(*sample.version);
    }
  }
  if (!all.empty() && !all.front().is_hash()) {
    std::ranges::sort(all);
  }
  return all;
}

Result<std::vector<DraftOwner>> owners_in(std::span<const Document> saves, std::size_t first_later,
                                          const ProjectData& project,
                                          const std::optional<Path>& version_path, Survey& survey) {
  SAVE_TRY(owners, saves.front().has_files() ? file_owners(saves, first_later, project)
                                             : section_owners(saves, first_later, project, survey));
  for (DraftOwner& owner : owners) {
    if (owner.can_hold_version) {
      SAVE_CHECK(VersionReader(owner, saves, survey).run(version_path));
    }
    const std::vector<Version> versions = owner.versions();
    const auto has_newest = [&](const OwnedSample& sample) {
      return sample.is_later && sample.version == versions.back();
    };
    if (!versions.empty() && std::ranges::any_of(owner.samples, &OwnedSample::is_later) &&
        std::ranges::none_of(owner.samples, has_newest)) {
      return fail(ErrorCode::Usage,
                  "{} is at version {} in the older saves, which is above its version in the newer "
                  "ones; give the older saves first",
                  owner.title(), versions.back().text());
    }
  }
  return std::move(owners);
}

Document after_finished_steps(const Document& save, const Project& project) {
  Survey unused(Survey::Purpose::Draft);
  const Result<std::vector<OwnedValue>> values = owned_values(save, project, unused);
  MigrateOptions options{.only_targets = true};
  for (const OwnedValue& value : values ? *values : std::vector<OwnedValue>()) {
    std::optional<Version> reached = value.format;
    for (std::size_t i = 0; reached && i < value.ladder->rungs.size(); ++i) {
      const Rung* rung = value.ladder->rung_from(*reached);
      reached = rung == nullptr || rung->is_placeholder || value.ladder->is_current(*reached)
                    ? *reached
                    : rung->to;
    }
    if (reached != value.format) {
      options.targets.emplace(value.target, *reached);
    }
  }
  const Result<MigrationReport> report = migrate(save, project, options);
  return report && report->document ? *report->document : save;
}

}  // namespace save

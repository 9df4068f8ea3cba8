// Checks fixtures against the shapes that are pinned for their versions, and pins them.
#include <algorithm>
#include <map>

#include "backends/location.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "operations/owned_values.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "project/shape_schema.hpp"
#include "save/replay.hpp"
#include "save/store.hpp"
#include "tree/shape/departures.hpp"
#include "tree/shape/split_members.hpp"

namespace save {
namespace {

// A name from a save must not lead out of the folder, nor be one that some file system refuses.
std::string as_file_name(std::string_view text) {
  std::string name = percent_encoded(text, [](char c) {
    return !is_letter(c) && !is_digit(c) && std::string_view(".-_ *").find(c) == std::string::npos;
  });
  std::ranges::replace(name, '*', '#');
  if (!os::windows_name_problem(name).empty()) {
    return percent_encoded(text, [](char /*c*/) { return true; });
  }
  return name.starts_with('.') ? "%2E" + name.substr(1) : name;
}

class ShapeRun {
 public:
  ShapeRun(std::span<const FixtureReport> fixtures, const Project& project, bool bless)
      : fixtures_(fixtures), project_(project), bless_(bless) {}

  Result<ShapeReport> run() {
    for (std::size_t i = 0; i < fixtures_.size(); ++i) {
      SAVE_CHECK(add_fixture(i));
    }
    for (auto& [key, group] : groups_) {
      SAVE_CHECK(check_group(key, group));
    }
    return std::move(report_);
  }

 private:
  struct Subject {
    std::size_t fixture;
    OwnedValue value;
  };
  struct Group {
    std::vector<Subject> saved;     // Fixtures of this version.
    std::vector<Subject> migrated;  // Older fixtures that were migrated to it.
  };
  using Key = std::pair<std::string, std::optional<Version>>;

  Result<void> add_fixture(std::size_t index) {
    const FixtureReport& fixture = fixtures_[index];
    if (!fixture.saved || !fixture.migration.document) {
      return {};
    }
    SAVE_TRY(saved, owned_values(*fixture.saved, project_, survey_));
    for (const OwnedValue& value : saved) {
      groups_[{value.owner, value.format}].saved.push_back({index, value});
    }
    if (fixture.migration.results.empty()) {
      return {};
    }
    // A step of the root may change any section, and even a section that keeps its version.
    const bool has_root_step = !fixture.migration.results.front().package_id;
    SAVE_TRY(migrated, owned_values(*fixture.migration.document, project_, survey_));
    for (const OwnedValue& value : migrated) {
      const auto is_same = [&](const OwnedValue& other) {
        return other.owner == value.owner && other.format == value.format;
      };
      Group& group = groups_[{value.owner, value.format}];
      if (std::ranges::none_of(saved, is_same)) {
        group.migrated.push_back({index, value});
      } else if (has_root_step) {
        std::erase_if(group.saved, [&](const Subject& each) { return each.fixture == index; });
        (value.view->stored() == std::ranges::find_if(saved, is_same)->view->stored()
             ? group.saved
             : group.migrated)
            .push_back({index, value});
      }
    }
    return {};
  }

  std::string file_of(const Key& key) const {
    std::string file = os::join(os::join(os::parent_of(project_.file()), "shapes"),
                                key.second ? as_file_name(key.second->text()) : "unversioned");
    for (std::string_view rest = key.first; !rest.empty();) {
      file = os::join(file, as_file_name(take_until(rest, '/')));
    }
    return file + ".shape.json";
  }

  void add_drift(const Key& key, const std::string& cause, PathView path,
                 const std::string& message, std::size_t fixture, bool is_fault = true) {
    std::vector<ShapeDrift>& drifts = is_fault ? report_.drifts : report_.unchecked;
    const auto [known, fresh] =
        drifts_.try_emplace({key, cause + format_path(path)}, drifts.size());
    if (fresh) {
      drifts.push_back({key.first, format_path(path), message});
    }
    std::vector<std::string>& files = drifts[known->second].files;
    if (files.empty() || files.back() != fixtures_[fixture].file) {
      files.push_back(fixtures_[fixture].file);
    }
  }

  void check_subjects(const Key& key, const Shape& shape, const std::vector<Subject>& subjects,
                      const std::string& standard, const std::string& advice) {
    for (const Subject& subject : subjects) {
      const OwnedValue& value = subject.value;
      if (!shape.element.empty() && value.element != shape.element) {
        add_drift(key, advice + value.element, {},
                  fmt::format("the root element is <{}>, but in {} it is <{}>. {}", value.element,
                              standard, shape.element, advice),
                  subject.fixture);
      }
      for (const Departure& departure : departures_from(shape, value.view->root(), survey_,
                                                        value.waived, value.is_one_of_many)) {
        if (departure.kind == Departure::Kind::NewClass) {
          add_drift(key, departure.variant, {}, describe(departure, standard), subject.fixture,
                    false);
        } else {
          add_drift(key, advice + std::to_string(static_cast<int>(departure.kind)), departure.path,
                    describe(departure, standard) + ". " + advice, subject.fixture);
        }
      }
    }
  }

  // Fixtures from before and after a rename would merge into a shape with two optional members.
  bool check_agreement(const Key& key, const Shape& shape, const Group& group) {
    const std::vector<SplitMember> splits = split_members(shape, group.saved.front().value.waived);
    for (const SplitMember& split : splits) {
      for (const std::size_t sample : split.samples) {
        add_drift(key, "split", split.second,
                  fmt::format("some saves{} have {}, and others have {} instead; that looks like a "
                              "rename. Has the format changed without a new version?",
                              key.second ? " of version " + key.second->text() : "",
                              describe(split.first), describe(split.second)),
                  sample);
      }
    }
    return splits.empty();
  }

  Result<void> pin(const std::string& file, const Key& key, const Shape& shape) {
    SAVE_CHECK(os::make_directories(os::parent_of(file)));
    SAVE_TRY(store, Store::open(format_location({"file", file})));
    SAVE_TRY(slot, store.slot());
    const std::string title =
        key.second ? fmt::format("{} at version {}", key.first, key.second->text()) : key.first;
    SAVE_CHECK(slot.put(write_shape_schema(shape, title), {.backup = Backup::Skip}));
    report_.blessed.push_back(file);
    return {};
  }

  Result<void> check_group(const Key& key, const Group& group) {
    const std::vector<Subject>& any = group.saved.empty() ? group.migrated : group.saved;
    if (any.empty() || is_waived({}, any.front().value.waived)) {
      return {};
    }
    const std::string file = file_of(key);
    SAVE_TRY(text, os::read_file(file, kDefaultMaxSize));
    std::optional<Shape> shape;
    if (text) {
      SAVE_TRY(pinned, read_shape_schema(text->view(), file));
      shape = std::move(pinned);
      check_subjects(key, *shape, group.saved, "the shape that is pinned in " + file,
                     "Has the format changed without a new version?");
    } else if (!group.saved.empty()) {
      std::vector<SeenValue> roots;
      roots.reserve(group.saved.size());
      for (const Subject& subject : group.saved) {
        roots.push_back({subject.value.view->root(), subject.fixture});
      }
      shape = survey_.of(std::move(roots), group.saved.front().value.is_one_of_many);
      shape->element = group.saved.front().value.element;
      if (check_agreement(key, *shape, group)) {
        if (bless_) {
          SAVE_CHECK(pin(file, key, *shape));
        } else {
          report_.unpinned.push_back(file);
        }
      }
    } else {
      report_.unpinned.push_back(file);
    }
    if (shape) {
      check_subjects(
          key, *shape, group.migrated,
          key.second ? "the shape of version " + key.second->text() : "the current shape",
          "Is an op missing from a step?");
    }
    return {};
  }

  std::span<const FixtureReport> fixtures_;
  const Project& project_;
  bool bless_;
  Survey survey_{Survey::Purpose::Check};
  std::map<Key, Group> groups_;
  std::map<std::pair<Key, std::string>, std::size_t> drifts_;
  ShapeReport report_;
};

}  // namespace

Result<ShapeReport> check_shapes(std::span<const FixtureReport> fixtures, const Project& project,
                                 bool bless) {
  return ShapeRun(fixtures, project, bless).run();
}

}  // namespace save

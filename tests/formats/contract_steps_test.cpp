// The laws that ops and Lua steps keep on every format, with nlohmann_json as the plain model.
#include <nlohmann/json.hpp>
#include <random>
#include <utility>

#include "fuzz/laws.hpp"
#include "support/format_samples.hpp"
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using Plain = nlohmann::ordered_json;

// One value of the model, and how a path and a script name it.
struct ModelPlace {
  Plain* value;
  Plain* parent;
  std::string key;  // A member's name, or an item's index.
  std::string path;
  std::string lua;

  ModelPlace member(const std::string& name) const {
    return {nullptr, value, name, path.empty() ? name : path + '.' + name, lua + '.' + name};
  }
};

void add_places(const ModelPlace& place, std::vector<ModelPlace>& all) {
  all.push_back(place);
  if (!place.value->is_structured()) {
    return;
  }
  for (const auto& [key, child] : place.value->items()) {
    ModelPlace inner = place.member(key);
    inner.value = &child;
    if (place.value->is_array()) {
      inner.path = place.path + '[' + key + ']';
      inner.lua = place.lua + '[' + key + " + 1]";
    }
    add_places(inner, all);
  }
}

// The top of the area comes first.
std::vector<ModelPlace> places_in(Plain& model, const StepArea& area) {
  std::vector<ModelPlace> all;
  add_places({&model, nullptr, "", area.path, area.path.empty() ? "p" : "p." + area.path}, all);
  return all;
}

// The same changes in both languages.
struct TwinSteps {
  void add(Plain op, const std::string& statement) {
    ops.push_back(std::move(op));
    lua += statement + '\n';
  }
  void replace(const ModelPlace& place, const Plain& value) {
    add({{"op", "replace"}, {"path", place.path}, {"value", value}},
        place.lua + " = " + value.dump());
  }

  Plain ops = Plain::array();
  std::string lua{};
};

// XML cannot show an empty object or a list of one, so no change leaves either.
class RandomChanges {
 public:
  RandomChanges(const StepArea& area, unsigned seed)
      : model(Plain::parse(area.data)), area_(area), random_(seed) {
    while (steps.ops.size() < 1 + seed % 6) {
      const std::vector<ModelPlace> all = places_in(model, area_);
      const ModelPlace& place = all[below(all.size())];
      const ModelPlace& other = all[below(all.size())];
      if (below(2) == 0 || place.parent == nullptr) {
        put_into(place);
      } else if (place.parent->is_array()) {
        remove_item(place);
      } else {
        take_member(place, other);
      }
    }
  }

  Plain model;
  TwinSteps steps;

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string new_name() { return 'm' + std::to_string(steps.ops.size()); }
  Plain new_scalar(bool is_number) {
    return is_number ? Plain(below(100)) : Plain(std::string(1 + below(40), 'x'));
  }

  void put_into(const ModelPlace& place) {
    if (place.value->is_array()) {
      const Plain item = new_scalar(true);
      steps.add({{"op", "add"}, {"path", place.path + "[-]"}, {"value", item}},
                "table.insert(" + place.lua + ", " + item.dump() + ')');
      place.value->push_back(item);
    } else if (place.value->is_object()) {
      const ModelPlace to = place.member(new_name());
      const Plain scalar = new_scalar(below(2) == 0);
      const bool nests = area_.can_nest && below(3) == 0;
      const Plain value = nests ? Plain{{"i", scalar}, {"j", 0}} : scalar;
      steps.add({{"op", "add"}, {"path", to.path}, {"value", value}},
                to.lua + " = " + (nests ? "{i = " + scalar.dump() + ", j = 0}" : scalar.dump()));
      (*place.value)[to.key] = value;
    } else {
      *place.value = new_scalar(place.value->is_number());
      steps.replace(place, *place.value);
    }
  }

  void remove_item(const ModelPlace& place) {
    if (place.parent->size() > 2) {
      steps.add(
          {{"op", "remove"}, {"path", place.path}},
          "table.remove(" + place.lua.substr(0, place.lua.rfind('[')) + ", " + place.key + " + 1)");
      place.parent->erase(std::stoul(place.key));
    }
  }

  // Removes the member, or moves it into `other`, which may be its own parent.
  void take_member(const ModelPlace& place, const ModelPlace& other) {
    if (place.parent->size() < 2) {
      return;
    }
    if (!other.value->is_object() || other.lua.starts_with(place.lua)) {
      steps.add({{"op", "remove"}, {"path", place.path}}, place.lua + " = nil");
      place.parent->erase(place.key);
      return;
    }
    const ModelPlace to = other.member(new_name());
    steps.add(other.value == place.parent
                  ? Plain{{"op", "rename"}, {"path", place.path}, {"to", to.key}}
                  : Plain{{"op", "move"}, {"from", place.path}, {"path", to.path}},
              to.lua + " = " + place.lua + "; " + place.lua + " = nil");
    // Changing one container moves its children in memory, so the other is looked up again.
    const Plain value = *place.value;
    place.parent->erase(place.key);
    for (const ModelPlace& each : places_in(model, area_)) {
      if (each.path == other.path) {
        (*each.value)[to.key] = value;
        break;
      }
    }
  }

  const StepArea& area_;
  std::mt19937 random_;
};

class StepRunner {
 public:
  explicit StepRunner(const FormatSample& sample)
      : area_(*sample.steps), saved_(must(sample.read(sample.bytes))) {}

  save::Address address_of(const ModelPlace& place) const {
    return {place.path, area_.version_path.empty() || saved_.has_files()
                            ? std::optional(saved_.sections()[0].id)
                            : std::nullopt};
  }

  /// The save after the ops, and after the script.
  std::vector<save::Document> results_of(const TwinSteps& steps) const {
    scratch_.write("step.lua", "function migrate(p)\n" + steps.lua + "end\n");
    return {after({{"ops", steps.ops}}), after({{"lua", "step.lua"}})};
  }

 private:
  save::Document after(Plain step) const {
    const std::int64_t from =
        area_.version_path.empty()
            ? saved_.sections()[0].version->number().value()
            : std::stoi(must(saved_.get(address_of({.value = nullptr,
                                                    .parent = nullptr,
                                                    .key = "",
                                                    .path = area_.version_path,
                                                    .lua = ""})))
                            .at(0)
                            .raw);
    step.update({{"from", from}, {"to", from + 1}, {"drops", {"**"}}});
    Plain ladder{{"version", from + 1}, {"steps", Plain::array({step})}};
    Plain file;
    if (area_.version_path.empty()) {
      file["packages"][saved_.sections()[0].owner] = ladder;
    } else {
      ladder["versionPath"] = area_.version_path;
      (saved_.has_files() ? file["packages"]["*.json"] : file["root"]) = ladder;
    }
    const auto report = must(save::migrate(
        saved_, must(save::Project::parse(file.dump(), scratch_.path("savetool.json")))));
    if (!report.document) {
      throw std::runtime_error(save::first_error(report.findings)->message);
    }
    return document(text_of(*report.document));
  }

  const StepArea& area_;
  save::Document saved_;
  Scratch scratch_;
};

std::vector<ModelPlace> scalars_in(Plain& model, const StepArea& area) {
  std::vector<ModelPlace> all = places_in(model, area);
  std::erase_if(all, [](const ModelPlace& place) { return place.value->is_structured(); });
  return all;
}

}  // namespace

TEST_CASE("format contract: ops and Lua write the same bytes as set and can undo an edit") {
  for (const FormatSample& sample : format_samples()) {
    if (!sample.steps) {
      continue;
    }
    CAPTURE(sample.bytes);
    const StepRunner runner(sample);
    const save::Document stamped = runner.results_of({}).front();
    Plain model = Plain::parse(sample.steps->data);
    for (const ModelPlace& place : scalars_in(model, *sample.steps)) {
      CAPTURE(place.path);
      const Plain other = place.value->is_number() ? Plain(77) : Plain(std::string(40, 'x'));
      TwinSteps steps;
      steps.replace(place, other);
      for (const save::Document& result : runner.results_of(steps)) {
        CHECK(text_of(result) ==
              text_of(must(stamped.set(runner.address_of(place), other.dump())).document));
      }
      steps.replace(place, *place.value);
      for (const save::Document& result : runner.results_of(steps)) {
        CHECK(text_of(result) == text_of(stamped));
      }
    }
  }
}

TEST_CASE("format contract: random ops and Lua steps agree with a plain model") {
  constexpr unsigned kSeeds = 36;
  for (const FormatSample& sample : format_samples()) {
    if (!sample.steps) {
      continue;
    }
    CAPTURE(sample.bytes);
    const StepRunner runner(sample);
    Plain start = Plain::parse(sample.steps->data);
    const std::size_t others = laws::singles_of(runner.results_of({}).front()).size() -
                               scalars_in(start, *sample.steps).size();
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
      RandomChanges changes(*sample.steps, seed);
      CAPTURE(changes.steps.lua);
      const std::vector<ModelPlace> scalars = scalars_in(changes.model, *sample.steps);
      for (const save::Document& result : runner.results_of(changes.steps)) {
        CAPTURE(text_of(result));
        CHECK(result.format() == sample.format);
        CHECK(laws::singles_of(result).size() == others + scalars.size());
        for (const ModelPlace& place : scalars) {
          CHECK(must(result.get(runner.address_of(place))).at(0).raw ==
                (place.value->is_string() ? place.value->get<std::string>() : place.value->dump()));
        }
      }
    }
  }
}

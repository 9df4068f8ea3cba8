// Objects, instances and their ids.
#include <optional>

#include "runtime/game.hpp"

namespace {

struct Thing final : save::SceneObject {
  save::Placement placement() const override { return where; }
  void place(const save::Placement& placement) override {
    where = placement;
    on_place();
  }

  void reset() override {
    on_reset();
    lock = save::FactMap{};
  }

  bool ready_to_restore() const override { return is_live; }

  bool is_live = true;
  save::Placement where;
  std::optional<save::FactMap> lock = save::FactMap{};
  std::function<void()> on_place = [] {};
  std::function<void()> on_reset = [] {};
};

struct Level {
  explicit Level(const Scratch& scratch, bool has_barrels = true)
      : system(system_in(scratch)),
        scene(*system),
        registration(taken(system->owners().add(scene))) {
    const auto make = [this](const std::string& id) {
      auto made = std::make_unique<Thing>();
      made->on_place = [this, id] { placed += id + ';'; };
      ++built;
      return made;
    };
    must(scene.add_prefab("crate", make));
    if (has_barrels) {
      must(scene.add_prefab("barrel", make));
    }
    save::ContextAdapter adapter = save::adapter_for<Thing>(
        "lock", [](const Thing& source) { return *source.lock; },
        [](Thing& target, const save::FactMap& facts) -> save::Result<void> {
          if (facts.contains("jammed")) {
            throw std::runtime_error("jammed");
          }
          target.lock = facts;
          return {};
        });
    adapter.fits = [](const auto& object) {
      return dynamic_cast<const Thing&>(object).lock.has_value();
    };
    must(scene.add_adapter(adapter));
  }

  Thing& thing(const std::string& id) const { return dynamic_cast<Thing&>(*scene.find(id)); }
  std::string members(const std::string& set) const {
    std::string ids;
    for (const std::string& id : scene.instances(set)) {
      ids += id + ';';
    }
    return ids;
  }

  std::unique_ptr<save::SaveSystem> system;
  save::Scene scene;
  save::Registration registration;
  int built = 0;
  std::string placed;
};

}  // namespace

TEST_CASE("objects and instances share one namespace of ids") {
  const Scratch scratch;
  Level level(scratch);
  Thing door;
  auto registration = taken(level.scene.add("door", door));
  CHECK_CONTAINS(error_of(level.scene.add("door", door)), "PK-REF-003");
  CHECK_CONTAINS(error_of(level.scene.spawn("crates", "crate", "door")), "PK-REF-003");
  const std::string id = must(level.scene.spawn("crates", "crate"));
  CHECK((id.starts_with("RT_") && id.size() == 15));
  CHECK(id != must(level.scene.spawn("crates", "crate")));
  CHECK_CONTAINS(error_of(level.scene.add(id, door)), "PK-REF-003");
  CHECK_CONTAINS(error_of(level.scene.spawn("crates", "cart")), "no prefab \"cart\"");
  CHECK(save::new_stable_id().size() == 32);
  must(level.system->save());
  registration.end();
  CHECK_CONTAINS(error_of(level.scene.spawn("crates", "crate", "door")), "loaded or saved");
  CHECK_CONTAINS(error_of(level.scene.restore(R"({"objects":[{"id":"a"},{"id":"a"}]})")),
                 "PK-REF-003");
  CHECK(level.scene.instances("crates").size() == 2);
}

TEST_CASE("a load reuses and makes and removes instances until each set matches") {
  const Scratch scratch;
  Level level(scratch);
  const save::Placement on_z{{.position = {0.1F, -0.0F, 3e20F}}, "z"};
  must(level.scene.spawn("crates", "crate", "a", on_z));
  must(level.scene.spawn("crates", "crate", "z"));
  must(level.scene.spawn("kegs", "barrel", "k"));
  must(level.system->save());
  const auto disturb = [&] {
    level.thing("a").where = {};
    level.scene.remove("z");
    level.scene.remove("k");
    must(level.scene.spawn("kegs", "crate", "k"));
    must(level.scene.spawn("crates", "crate", "extra"));
    level.built = 0;
    level.placed.clear();
  };
  disturb();
  CHECK(must(level.system->load()).findings.empty());
  CHECK(level.placed == "k;z;a;");
  must(level.system->load());
  CHECK(level.built == 2);
  CHECK(level.members("crates") == "a;z;");
  CHECK(level.thing("a").where == on_z);
  disturb();
  CHECK(level.scene.load_instances("crates").empty());
  CHECK(level.placed + level.members("crates") + level.members("kegs") == "z;a;a;z;k;");

  must(level.system->load());
  level.scene.remove("a");
  must(level.system->save());
  Level older(scratch, false);
  CHECK(codes_in(must(older.system->load()).findings) == "unknown-prefab;");
  CHECK(older.members("crates") + older.members("kegs") == "z;");
  const std::string before = scratch.read(kSlotFile);
  must(older.system->save());
  CHECK(scratch.read(kSlotFile) == before);
  CHECK_CONTAINS(error_of(older.scene.spawn("kegs", "crate", "k")), "PK-REF-003");

  must(level.scene.spawn("crates", "crate", "b", on_z));
  level.scene.remove("z");
  must(level.scene.unload_instances("crates"));
  CHECK(level.members("crates").empty());
  CHECK(level.scene.load_instances("crates").empty());
  CHECK((level.members("crates") == "b;" && level.thing("b").where == on_z));
}

TEST_CASE("a missing object or part is reported and never brought back") {
  const Scratch scratch;
  const save::FactMap facts{
      {"open", true},    {"by", std::int64_t{9007199254740993}}, {"weight", 5.0},
      {"note", "\"é\n"}, {"at", save::Vector3{1, 2, 3}},         {"turn", save::Quaternion{}}};
  {
    Level level(scratch);
    std::vector<save::Registration> registrations;
    std::map<std::string, Thing> things;
    for (const char* id : {"door", "far", "gate", "safe"}) {
      things[id].lock = facts;
      things[id].where.parent = "yard";
      registrations.push_back(taken(level.scene.add(id, things[id])));
    }
    things["safe"].lock = {{"jammed", true}};
    must(level.system->save());
  }
  Level level(scratch);
  Thing door;
  Thing gate;
  Thing safe;
  gate.lock.reset();
  const auto first = taken(level.scene.add("door", door));
  const auto second = taken(level.scene.add("gate", gate));
  const auto third = taken(level.scene.add("safe", safe));
  const save::RestoreReport report = must(level.system->load());
  CHECK(codes_in(report.findings) == "PK-REF-001;missing-part;restore-failed;");
  CHECK(report.failures() == "libsave.scene: safe: its part lock: it threw: jammed");
  CHECK((door.lock == facts));
  CHECK((gate.where.parent == "yard" && !gate.lock && level.scene.find("far") == nullptr));
  CHECK_CONTAINS(must(level.system->save()).failures(),
                 "safe: its part lock stays as it was saved");
  const auto parts_of = [&](const std::string& id) {
    return scratch.savetool("get saves 'objects[id=" + id + "].parts' --section libsave.scene").out;
  };
  CHECK_CONTAINS(parts_of("gate"), "{}");
  CHECK_CONTAINS(parts_of("safe"), "jammed");

  Thing far;
  taken(level.scene.add("far", far)).end();
  CHECK((far.lock == facts));
  must(level.system->load());
  level.system->clear_pending();
  Thing afresh;
  taken(level.scene.add("far", afresh)).end();
  CHECK(afresh.lock->empty());
  CHECK_CONTAINS(codes_in(must(level.system->capture_root()).findings), "left-uncaptured");
  must(level.system->new_game());
  CHECK(door.lock->empty());
}

TEST_CASE("a retired id is refused by spawn and skipped by a load and left out of a save") {
  const Scratch scratch;
  Level level(scratch);
  must(level.scene.spawn("crates", "crate", "a"));
  must(level.scene.spawn("crates", "crate", "b"));
  must(level.system->save());
  must(level.system->retire("a"));

  Level later(scratch);
  CHECK(codes_in(must(later.system->load()).findings) == "PK-INSTANCE-001;");
  CHECK(later.members("crates") == "b;");
  CHECK_CONTAINS(error_of(later.scene.spawn("crates", "crate", "a")), "PK-INSTANCE-001");
  must(later.system->unretire("a"));
  CHECK(later.scene.load_instances("crates").empty());
  CHECK(later.members("crates") == "a;b;");
  must(later.system->retire("b"));
  CHECK(codes_in(must(later.system->save()).findings) == "PK-INSTANCE-001;");
  CHECK(payload_in(scratch, "libsave.scene").find("\"b\"") == std::string::npos);
}

TEST_CASE("an object that failed to reset carries nothing into another playthrough") {
  const Scratch scratch;
  Level level(scratch);
  Thing door;
  const auto registration = taken(level.scene.add("door", door));
  door.lock = save::FactMap{{"opened", true}};
  door.on_reset = [] { throw std::runtime_error("stuck"); };
  CHECK_CONTAINS(must(level.system->new_game()).failures(), "stuck");
  const save::CaptureReport report = must(level.system->capture_root());
  CHECK_CONTAINS(report.failures(), "failed to reset");
  CHECK(report.root.bytes().view().find("opened") == std::string_view::npos);
  door.on_reset = [] {};
  must(level.system->new_game());
  CHECK(must(level.system->capture_root()).failures().empty());
}

TEST_CASE("a record waits until its object is live, and so do those that hang on it") {
  const Scratch scratch;
  Level level(scratch);
  Thing boat;
  const auto registration = taken(level.scene.add("boat", boat));
  boat.lock = save::FactMap{{"moored", true}};
  must(level.scene.spawn("crates", "crate", "a", {.parent = "boat"}));
  must(level.system->save());
  const std::string saved = payload_in(scratch, "libsave.scene");
  boat.lock = save::FactMap{};
  boat.is_live = false;
  level.placed.clear();
  must(level.system->load());
  level.system->deliver_pending();
  CHECK((boat.lock->empty() && level.placed.empty()));
  CHECK(must(level.system->save()).failures().empty());
  CHECK(payload_in(scratch, "libsave.scene") == saved);
  boat.is_live = true;
  CHECK_CONTAINS(must(level.system->save()).failures(), "call deliver_pending()");
  level.system->deliver_pending();
  level.system->deliver_pending();
  CHECK((boat.lock->contains("moored") && level.placed == "a;"));
}

TEST_CASE("a save names the destroyed instances, and a load the objects with no record") {
  const Scratch scratch;
  Level level(scratch);
  must(level.scene.spawn("crates", "crate", "a"));
  must(level.system->save());
  level.scene.remove("a");
  CHECK(must(level.system->save()).findings.at(0).message ==
        "a: it was destroyed, so it was left out");
  CHECK(must(level.system->save()).findings.empty());
  Thing door;
  const auto registration = taken(level.scene.add("door", door));
  CHECK(codes_in(must(level.system->load()).findings) == "no-entry;");
}

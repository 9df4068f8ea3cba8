// A program written against the headers of release 0.1.0. It must keep compiling and passing as it
// is: add nothing from a later release, and change it only where 0.1.0 gave a wrong result.
// Structs are filled by position on purpose, so that a field out of its place is noticed.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <save/save.hpp>
#include <stdexcept>

namespace {

using save::Result;
using std::string;
using Strings = std::vector<string>;

template <class T>
T ok(Result<T>&& result) {
  if (!result) {
    throw std::runtime_error(save::printable(result.error().message));
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

template <class T>
string code_of(const Result<T>& result) {
  return result ? "none" : string(to_string(result.error().code));
}

save::Document load(const string& location, const save::ReadOptions& options = {}) {
  return ok(ok(ok(save::Store::open(location)).slot()).load(options));
}

string value_at(const save::Document& document, const save::Address& address) {
  return ok(document.get(address)).at(0).json;
}

// A backend with only the functions that 0.1.0 requires.
class OneSlot final : public save::SaveBackend {
 public:
  explicit OneSlot(std::optional<save::Bundle>& held) : held_(held) {}

  string describe(const save::SlotId& slot) const override { return "one:" + slot.name; }
  Result<save::Listing> list() override { return save::Listing{{{"only", ""}}, {}, "", 1}; }
  Result<std::optional<save::Bundle>> read(const save::SlotId& /*slot*/) override { return held_; }
  Result<void> write(const save::SlotId& /*slot*/, const save::Bundle& next,
                     const std::optional<save::Bundle>& previous,
                     save::Backup /*backup*/) override {
    if (previous != held_) {
      return save::Error{save::ErrorCode::Conflict, "changed", "", std::nullopt,
                         save::StorageState::Unchanged};
    }
    held_ = next;
    return {};
  }
  Result<void> remove(const save::SlotId& /*slot*/, const save::Bundle& /*current*/) override {
    held_.reset();
    return {};
  }

 private:
  std::optional<save::Bundle>& held_;
};

class Wallet final : public save::PackageOwner {
 public:
  string package_id() const override { return "game.purse"; }
  std::int32_t schema_version() const override { return 1; }
  Result<string> capture() override { return json; }
  Result<void> restore(std::string_view payload) override {
    json = payload;
    return {};
  }

  string json = "{}";
};

struct Gate final : save::SceneObject {
  void reset() override { facts.clear(); }
  save::FactMap facts;
};

struct Hp {
  string json;
};
struct Follows {};
struct Boss {};

}  // namespace

TEST_CASE("documents are read, edited, outlined and repaired") {
  const save::Document ann = load("originals/ann.json", {"ann", "zoa", {}, {}, 1 << 20, ""});
  CHECK(ann.format() == "zoa");
  CHECK(ann.version() == save::Version(2));
  CHECK(ann.payload(ann.sections()[2]).view() == R"({ "x" : 1E2 })");
  CHECK(save::SaveSnapshot::of(ann).schema_versions.get_version("mod") == 7);
  CHECK(ok(ann.get({"name", "hero"})).at(0).raw == "Søren");
  CHECK(code_of(ann.get({"nothing", std::nullopt})) == "not-found");
  const save::EditedDocument edited = ok(ann.set({"hp", "hero"}, "1.50"));
  CHECK(edited.assignments.at(0).old_value == "80.0");

  save::History history({"hp", "hero"});
  CHECK(ok(history.add(ann)).at(0).is_first);
  CHECK(ok(history.add(edited.document)).at(0).value == "1.50");

  Strings paths;
  const save::Document packed = load("folder/packed.sav");
  ok(save::outline(packed, {}, [&](const save::OutlineNode& node) {
    paths.push_back(node.path);
    return node.shape == save::OutlineNode::Shape::Object;
  }));
  CHECK(paths == Strings{"", "gold", "id"});
  CHECK(packed.wrappers() == Strings{"gzip"});
  CHECK(ok(save::repair(string(R"({"a":1,"b":[2)"), {}, true)).document.bytes().view() ==
        R"({"a":1})");
  CHECK(
      ok(save::Project::parse(ok(save::draft_project({&ann, 1})).text)).versions().contains("bag"));
}

TEST_CASE("saves are migrated, validated, compared and replayed") {
  const save::Project project = ok(save::Project::find("fixtures"));
  const save::Document old = load("originals/ann.json");
  const save::MigrationReport report = ok(save::migrate(old, project, {{}, false, true, false, 2}));
  REQUIRE(report.success());
  CHECK(report.document->bytes() == load("fixtures/v1/ann.expected.json").bytes());
  CHECK(to_string(report.sections.at(0).status) == "RestoredAfterMigration");
  CHECK(report.results.at(0).steps.size() == 2);
  const save::SaveCompatibilityReport later =
      ok(save::validate(load("originals/later.json"), project));
  CHECK(save::first_error(later.findings)->code == "newer-than-owner");

  const save::Document richer = ok(report.document->set({"gold", "bag"}, "7")).document;
  const save::SameVersions sides = ok(save::to_same_versions(old, richer, project, false));
  const save::SaveDiffReport difference = ok(
      save::diff(sides.first, sides.second, project,
                 {{"bag"}, {{"items", {"uid"}}}, {}, {}, {{"", 0.5}}, "", true, true, false, 1}));
  const save::Change& change = difference.entries_for_package("bag").at(0)->changes.at(0);
  CHECK(change.path + ' ' + *change.old_value + ' ' + *change.new_value == "gold 0 7");
  CHECK(difference.count(save::SaveDiffOperation::Modified) == 1);
  CHECK(ok(save::json_patch(sides.first, sides.second)).find("replace") != string::npos);

  save::Coverage coverage(project);
  const save::Fixtures fixtures = ok(save::find_fixtures({"fixtures"}, project, true));
  for (const string& file : fixtures.sets.at(0).files) {
    const save::FixtureReport replayed =
        ok(save::replay(file, project, {true, "", 1 << 20, false, false, ""}));
    CHECK(replayed.failure == std::nullopt);
    coverage.add(replayed.migration);
  }
  CHECK(coverage.unexercised().empty());
}

TEST_CASE("slots are written, swept, restored, moved and wiped") {
  std::optional<save::Bundle> held;
  save::SaveBackendRegistry registry;
  ok(registry.add({"one-slot", "one", {}, [&](const save::Location&, const save::BackendOptions&) {
                     return Result<std::unique_ptr<save::SaveBackend>>(
                         std::make_unique<OneSlot>(held));
                   }}));
  const save::Store table = ok(save::Store::open("sqlite:new.db", {}, {1 << 20, true}, registry));
  const save::Slot slot = ok(table.slot("only"));
  const save::Bundle first = ok(save::retire(string("[1]"), Strings{"crate"}));
  CHECK(ok(slot.put(first)) == save::WriteOutcome::Created);
  CHECK(code_of(slot.put(string("[2]"), {false, save::Backup::Keep})) == "refused");
  CHECK(!table.may_be_settings(first));

  int finished = 0;
  CHECK(ok(save::sweep(table, {{"o*"}, {0, 1}, 2, std::nullopt, false, "mine", {}, {}},
                       [&](const save::Slot&, const save::Slot&, const Result<save::Bundle>& read) {
                         return save::SlotPlan{
                             save::unretire(*read, Strings{"crate"}),
                             [&](const auto& outcome) { finished += outcome ? 1 : 0; }};
                       })));
  CHECK(finished == 1);
  CHECK(ok(slot.last_run(ok(slot.read())))->run == "mine");
  ok(slot.restore());
  CHECK(save::read_retired(ok(slot.read())).ids == Strings{"crate"});

  const save::Slot place =
      ok(ok(save::Store::open("one:x", {}, {}, registry)).place(ok(table.select()).slots)).at(0);
  ok(place.put(first));
  ok(save::finish_move(slot, place, first));
  CHECK(code_of(slot.read()) == "not-found");
  CHECK(ok(place.replace(first, string("[3]"))) == save::WriteOutcome::Replaced);
  ok(place.wipe(string("[3]")));
  CHECK(held == std::nullopt);
  CHECK(save::redact("redis://me:secret@host").find("secret") == string::npos);
}

TEST_CASE("a game loads the save that 0.1.0 wrote, and saves it again") {
  const auto saves = ok(save::SaveSystem::open({"local-file",
                                                {{"local-file", "runtime"}},
                                                false,
                                                "savegame_slot_1",
                                                3,
                                                true,
                                                true,
                                                true,
                                                ""}));
  Wallet wallet;
  Gate gate;
  save::PanelLayout layout;
  save::PlayerStateSnapshot player;
  save::PlayerStateOwner rig({[&] { return player; },
                              [&](const save::PlayerStateSnapshot& saved) {
                                player = saved;
                                return Result<void>();
                              }});
  save::Scene scene(*saves);
  ok(scene.add_prefab("crate",
                      [](const string&) { return std::make_unique<save::SceneObject>(); }));
  ok(scene.add_adapter(save::adapter_for<Gate>(
      "door", [](const Gate& it) { return it.facts; },
      [](Gate& it, const save::FactMap& facts) {
        it.facts = facts;
        return Result<void>();
      })));
  const auto bags =
      ok(save::ContainerStore::create({{{"arrow", {20}}},
                                       {{"hunt", {{"wolves", 3}}}},
                                       {},
                                       {{"quiver", {save::ContainerType::ItemStorage, 2}},
                                        {"book", {save::ContainerType::QuestBook}}},
                                       {{"quiver", "quiver"}, {"quests", "book"}}}));
  std::vector<save::Registration> registrations;
  for (save::PackageOwner* owner :
       std::vector<save::PackageOwner*>{&wallet, &layout, &rig, &scene, bags.get()}) {
    registrations.push_back(ok(saves->owners().add(*owner)));
  }
  registrations.push_back(ok(scene.add("cellar", gate)));

  REQUIRE(ok(saves->start()));
  CHECK(saves->last_load().failures().empty());
  CHECK(wallet.json == R"({"coins":50})");
  CHECK(layout.panels.at("map") == save::PanelPlacement{1, 2, 640, 480});
  CHECK(player.vitals.at("health") == save::Vital{80, 100});
  CHECK(player.sections.at(0) == save::PlayerSnapshotSection{"mod", 2, "raw"});
  CHECK(save::fact<std::int64_t>(gate.facts, "id") == 9007199254740993);
  CHECK(scene.instances("loot") == Strings{"crate-1"});
  CHECK(scene.find("crate-1")->placement() == save::Placement{{{1.5F, 0, -3.2F}}, "cellar"});
  CHECK(saves->is_retired("crate-7"));
  CHECK(bags->containers().at("quests").quests.at("hunt") ==
        save::QuestProgress{save::QuestStatus::Active, "wolves", 2});

  ok(bags->apply({save::command::RemoveItems{"quiver", "arrow", 5}}));
  CHECK(ok(saves->save(save::Replace::OwnSave)).failures().empty());
  ok(saves->new_game());
  CHECK(bags->count("quiver", "arrow") == 0);
  ok(saves->load());
  CHECK(bags->count("quiver", "arrow") == 20);
  ok(saves->stop());
}

TEST_CASE("a game loads the world that 0.1.0 wrote, and goes on logging") {
  namespace wyrd = save::wyrd;
  const wyrd::EntityId hero{1, 1};
  std::map<wyrd::EntityId, string> points;
  int others = 0;
  wyrd::CodecRegistry codecs;
  ok(codecs.add_component<Hp>(
      {"Hp", [](const Hp& it) { return it.json; },
       [](std::string_view json) { return Hp{string(json)}; }, 1},
      [&](wyrd::EntityId entity, Hp it) { points[entity] = std::move(it.json); }));
  ok(codecs.add_relation<Follows>({"Follows", [](const Follows&) { return string(); },
                                   [](std::string_view) { return Follows(); }, std::nullopt},
                                  [&](wyrd::EntityId, wyrd::EntityId, Follows) { ++others; }));
  ok(codecs.add_tag<Boss>("Boss", [&](wyrd::EntityId) { ++others; }));
  wyrd::WorldFile file("world/world.bin", codecs);
  CHECK(ok(file.load()).tick == 3);
  CHECK(points.at(hero) == R"({"Points":70})");
  CHECK(points.size() == 2);
  CHECK(others == 2);

  ok(file.start(file.changes().set(hero, Hp{points.at(hero)}),
                {std::chrono::seconds(1), std::chrono::hours(1)}, save::Replace::OwnSave));
  ok(file.commit(file.changes().set(hero, Hp{R"({"Points":5})"})));
  ok(file.stop());
  const save::Document world = load("world/world.bin");
  CHECK(value_at(world, {"Points", world.sections()[0].id}) == "5");
}

// It works in a copy of the folder that it is given.
int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  string folder = fs::temp_directory_path() / "savetool-client-XXXXXX";
  if (argc != 2 || ::mkdtemp(folder.data()) == nullptr) {
    return 2;
  }
  fs::copy(argv[1], folder, fs::copy_options::recursive);
  fs::current_path(folder);
  const int failed = doctest::Context().run();
  fs::current_path(fs::temp_directory_path());
  fs::remove_all(folder);
  return failed;
}

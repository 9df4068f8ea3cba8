// Holds the runtime to "The rule" of docs/reference/runtime.md. A game plays at random beside a
// model of what it should hold and what its slots should hold. Each change sets a number that was
// never used before, so state from another playthrough or another time cannot pass for the right
// one.
#include <array>
#include <map>
#include <random>
#include <set>

#include "runtime/prop.hpp"
#include "runtime/shelf.hpp"

namespace {

using Numbers = std::map<std::string, int>;
using Opener = std::function<std::unique_ptr<save::SaveSystem>()>;

// A playthrough as it was captured.
struct Snapshot {
  Numbers actors;
  Numbers crates;
  std::set<std::string> unloaded;
  bool cave_unloaded = false;
  std::set<std::string> retired;
};

// An owner or a scene object, with what the model knows of it.
struct Actor final : save::PackageOwner {
  Actor(std::string name, bool in_scene) : id(std::move(name)), is_object(in_scene) {}

  std::string package_id() const override { return id; }
  std::int32_t schema_version() const override { return 1; }
  save::Result<std::string> capture() override {
    static_cast<void>(prop.placement());
    return std::to_string(prop.get());
  }
  save::Result<void> restore(std::string_view payload) override {
    prop.place({});
    prop.set(std::stoi(std::string(payload)));
    return {};
  }
  save::Result<void> reset() override {
    prop.reset();
    return {};
  }
  bool ready() const override { return is_ready; }
  std::string parent() const override { return id == "child" ? "parent" : ""; }

  bool in_play() const { return registered && !waiting; }

  std::string id;
  bool is_object;
  Prop prop;
  bool is_ready = true;
  bool registered = false;
  bool waiting = false;
  bool failed = false;       // To restore.
  bool handed_over = false;  // By capture_root().
  int expected = 0;
  save::Registration registration;
};

struct Game : Stage {
  using Stage::Stage;

  void join(Actor& actor) {
    actor.registration =
        taken(actor.is_object ? scene.add(actor.id, actor.prop) : system->owners().add(actor));
  }

  void check_crates(const Snapshot& wanted) const {
    for (const std::string id : {"x", "y", "z"}) {
      INFO("crate ", id);
      const bool live = wanted.crates.contains(id) && !wanted.unloaded.contains(id);
      REQUIRE(system->is_retired(id) == wanted.retired.contains(id));
      REQUIRE((scene.find(id) == nullptr ? -2 : prop(id).get()) ==
              (live ? wanted.crates.at(id) : -2));
    }
  }

  std::array<Actor, 5> actors{
      {{"parent", false}, {"child", false}, {"purse", false}, {"door", true}, {"cart", true}}};
};

class Play {
 public:
  Play(unsigned seed, Opener open, bool* writes_fail)
      : random_(seed), open_(std::move(open)), writes_fail_(writes_fail), game_(open_()) {}

  // Returns how many saves reported no failure.
  int run(int steps) {
    new_game();
    for (int step = 0; step < steps; ++step) {
      INFO("step ", step);
      act();
      game_.system->deliver_pending();
      serve();
      game_.check_crates(now_);
      for (const Actor& actor : game_.actors) {
        INFO(actor.id);
        if (actor.registered && (actor.is_ready || !actor.waiting)) {
          REQUIRE((actor.failed ? actor.prop.hp : actor.prop.get()) == actor.expected);
          const int unsaved = actor.is_object ? actor.prop.unsaved : 0;
          REQUIRE((unsaved == 0 || unsaved > serial_before_));
        }
      }
    }
    return clean_saves_;
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }

  void act() {
    Actor& actor = game_.actors.at(random_() % game_.actors.size());
    const std::string crate(1, static_cast<char>('x' + random_() % 3));
    const std::string slot = "slot" + std::to_string(random_() % 3);
    switch (random_() % 16) {
      case 0:
      case 1:
      case 2: return actor.registered ? change(actor) : join(actor);
      case 3: return actor.registered ? leave(actor) : join(actor);
      case 4: return disturb(actor);
      case 5:
      case 6: return change_crate(crate);
      case 7: return retire(crate);
      case 8: return toggle_cave();
      case 9:
      case 10:
      case 11: return save();
      case 12: return select(slot);
      case 13:
      case 14: return load(slot);
      default: return one_in(2) ? new_game() : hand_over();
    }
  }

  void select(const std::string& slot) {
    must(game_.system->select_slot(slot));
    slot_ = slot;
  }

  void change(Actor& actor) {
    if (actor.in_play() && !actor.failed) {
      actor.prop.set(actor.expected = ++serial_);
    }
  }

  void disturb(Actor& actor) {
    actor.is_ready = actor.is_object || !one_in(3);
    actor.prop.place_throws = actor.id != "child" && one_in(3);
    actor.prop.capture_throws = one_in(4);
  }

  void join(Actor& actor) {
    game_.join(actor);
    actor.registered = actor.waiting = true;
  }

  void leave(Actor& actor) {
    // Whoever has called capture_root() must call it again after a change.
    if (one_in(2) || (actor.handed_over && actor.expected != now_.actors.at(actor.id))) {
      hand_over();
    }
    lost_ = lost_ || (actor.in_play() && !actor.handed_over);
    actor.registration.end();
    actor.registered = actor.handed_over = false;
  }

  void serve() {
    const Actor& parent = game_.actors[0];
    for (Actor& actor : game_.actors) {
      if (!actor.registered || !actor.waiting || !actor.is_ready) {
        continue;
      }
      actor.expected = 0;
      actor.failed = false;
      if (actor.id != "child" || !parent.registered || !parent.waiting) {
        const auto saved = now_.actors.find(actor.id);
        actor.waiting = actor.handed_over = false;
        actor.failed = saved != now_.actors.end() && actor.prop.place_throws;
        if (saved != now_.actors.end() && (!actor.failed || actor.is_object)) {
          actor.expected = saved->second;
        }
      }
    }
  }

  void change_crate(const std::string& id) {
    if (now_.retired.contains(id) || now_.unloaded.contains(id)) {
      REQUIRE_FALSE(game_.scene.spawn("cave", "crate", id));
      Prop usurper;
      REQUIRE((now_.retired.contains(id) || !game_.scene.add(id, usurper)));
      return;
    }
    if (!now_.crates.contains(id)) {
      must(game_.scene.spawn("cave", "crate", id));
    }
    game_.prop(id).set(now_.crates[id] = ++serial_);
  }

  void toggle_cave() {
    now_.unloaded.clear();
    if (now_.cave_unloaded) {
      REQUIRE(save::first_error(game_.scene.load_instances("cave")) == nullptr);
    } else {
      must(game_.scene.unload_instances("cave"));
      for (const auto& crate : now_.crates) {
        now_.unloaded.insert(crate.first);
      }
    }
    now_.cave_unloaded = !now_.cave_unloaded;
  }

  void retire(const std::string& id) {
    const bool written = static_cast<bool>(game_.system->retire(id));
    REQUIRE(written == (own_.contains(slot_) || !disk_.contains(slot_)));
    game_.scene.remove(id);
    for (Snapshot* each : {&now_, own_.contains(slot_) ? &disk_.at(slot_) : &now_}) {
      each->retired.insert(id);
      each->crates.erase(id);
      each->unloaded.erase(id);
    }
  }

  // Returns whether the capture should report no failure.
  bool expect_capture(bool hands_over) {
    bool whole = !lost_;
    for (Actor& actor : game_.actors) {
      if (!actor.registered || (actor.waiting && !actor.is_ready)) {
        continue;
      }
      const bool captured =
          actor.is_ready && !actor.waiting && !actor.failed && !actor.prop.capture_throws;
      if (captured) {
        now_.actors[actor.id] = actor.expected;
      }
      actor.handed_over = captured && hands_over;
      whole = whole && captured;
    }
    return whole;
  }

  void hand_over() {
    REQUIRE(must(game_.system->capture_root()).failures().empty() == expect_capture(true));
  }

  void save() {
    const bool agreed = one_in(2);
    const bool fails = writes_fail_ != nullptr && !disk_.contains(slot_) && one_in(3);
    if (fails) {
      *writes_fail_ = true;
    }
    if (agreed) {
      must(game_.system->select_slot(slot_));  // A failed load may have left another selected.
    }
    const auto report =
        game_.system->save(agreed ? save::Replace::AnySave : save::Replace::OwnSave);
    if (disk_.contains(slot_) && !own_.contains(slot_) && !agreed) {
      REQUIRE_FALSE(report);
      return;
    }
    const bool whole = expect_capture(false);
    if (fails) {
      *writes_fail_ = false;
      REQUIRE_FALSE(report);
      return;
    }
    INFO(must(report).failures());
    REQUIRE(must(report).failures().empty() == whole);
    clean_saves_ += whole ? 1 : 0;
    lost_ = false;
    disk_[slot_] = now_;
    own_.insert(slot_);
    check_disk();
  }

  // Another run of the game, in which nothing fails, finds all that was saved.
  void check_disk() const {
    Game other(open_());
    must(other.system->select_slot(slot_));
    REQUIRE(must(other.system->load()).failures().empty());
    Snapshot wanted = now_;
    wanted.unloaded.clear();
    other.check_crates(wanted);
    for (Actor& actor : other.actors) {
      INFO("on disk: ", actor.id);
      other.join(actor);
      REQUIRE(actor.prop.get() == wanted.actors[actor.id]);
    }
  }

  void begin(const Snapshot& snapshot) {
    now_ = snapshot;
    now_.unloaded.clear();
    now_.cave_unloaded = false;
    lost_ = false;
    for (Actor& actor : game_.actors) {
      actor.waiting = true;
      actor.handed_over = false;
    }
  }

  void load(const std::string& slot) {
    must(game_.system->select_slot(slot));
    REQUIRE(static_cast<bool>(game_.system->load()) == disk_.contains(slot));
    if (!disk_.contains(slot)) {
      return;
    }
    if (!own_.contains(slot)) {
      own_ = {slot};
      serial_before_ = serial_;
    }
    slot_ = slot;
    begin(disk_.at(slot));
  }

  void new_game() {
    must(game_.system->select_slot(slot_));
    must(game_.system->new_game());
    own_.clear();
    serial_before_ = serial_;
    begin({});
  }

  std::mt19937 random_;
  Opener open_;
  bool* writes_fail_;
  Game game_;
  std::string slot_ = "savegame_slot_0";
  std::set<std::string> own_;
  std::map<std::string, Snapshot> disk_;
  Snapshot now_;       // The actors as last captured, and the crates as they are.
  bool lost_ = false;  // An actor has left with state that no save has reported.
  int serial_ = 0;
  int serial_before_ = 0;  // The last number of the playthrough before.
  int clean_saves_ = 0;
};

}  // namespace

TEST_CASE("the rule holds over random play on a backend that sometimes fails") {
  int clean_saves = 0;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    INFO("seed ", seed);
    std::map<std::string, save::Bundle> slots;
    bool writes_fail = false;
    const Shelf::Hook hook = [&](const std::string& call) {
      if (writes_fail && call == "write") {
        throw std::runtime_error("the disk is full");
      }
    };
    clean_saves += Play(seed, [&] { return system_on(slots, hook); }, &writes_fail).run(150);
  }
  CHECK(clean_saves > 150);
}

TEST_CASE("the rule holds over random play in a folder") {
  const Scratch scratch;
  CHECK(Play(100, [&] { return system_in(scratch); }, nullptr).run(300) > 5);
}

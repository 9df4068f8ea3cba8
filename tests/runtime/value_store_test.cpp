// A game's own backend, made from three functions.
#include <map>

#include "runtime/game.hpp"

namespace {

struct Cloud {
  std::unique_ptr<save::SaveSystem> system() {
    const auto change = [this] {
      if (changes_left-- == 0) {
        changes_left = 0;
        throw std::runtime_error("offline");
      }
    };
    save::SaveBackendRegistry backends;
    must(backends.add(save::value_store_provider(
        "cloud", {.read =
                      [this](const std::string& key) {
                        return values.contains(key) ? std::optional(values.at(key)) : std::nullopt;
                      },
                  .write =
                      [=, this](const std::string& key, std::string_view value) {
                        change();
                        values[key] = value;
                        return save::Result<void>();
                      },
                  .remove =
                      [=, this](const std::string& key) {
                        change();
                        values.erase(key);
                        return save::Result<void>();
                      }})));
    return taken(save::SaveSystem::open({"cloud", {{"cloud", "cloud:ann/"}}}, {}, backends));
  }

  std::map<std::string, std::string> values;
  int changes_left = -1;
};

}  // namespace

TEST_CASE("three functions give a game saves and menus and retired lists and a backup") {
  Cloud cloud;
  const auto system = cloud.system();
  Keeps owner("a", "[1]");
  owner.join(*system);
  must(system->retire("early"));
  CHECK_FALSE(system->retired_list_is_stored());
  const save::Document root = must(system->save()).root;
  CHECK(system->retired_list_is_stored());
  CHECK(cloud.values.at("ann/savegame_slot_0") == text_of(root));
  owner.state = "[2]";
  must(system->save());
  must(system->restore_backup());
  must(system->new_game());
  must(system->load());
  CHECK((owner.state == "[1]" && system->is_retired("early")));
  CHECK(must(system->slots()).at(0).summary.display_name == "Slot 0");
  must(system->delete_save());
  CHECK(cloud.values.empty());
}

TEST_CASE("a value store that fails at any write holds the old save and list or the new") {
  bool is_saved = false;
  for (int allowed = 0; !is_saved; ++allowed) {
    CAPTURE(allowed);
    Cloud cloud;
    const auto system = cloud.system();
    Keeps owner("a", "[1]");
    owner.join(*system);
    must(system->retire("old"));
    must(system->save());
    must(system->new_game());
    owner.state = "[2]";
    CHECK_FALSE(system->retire("new"));
    cloud.changes_left = allowed;
    is_saved = static_cast<bool>(system->save(save::Replace::AnySave));
    CHECK((allowed > 0 || !is_saved));

    const auto later = cloud.system();
    Keeps again("a");
    again.join(*later);
    must(later->load());
    const bool is_new = again.state == "[2]";
    CHECK((is_new || (again.state == "[1]" && !is_saved)));
    CHECK((later->is_retired("new") == is_new && later->is_retired("old") != is_new));
  }
}

TEST_CASE("a rename that fails at any write leaves the game in a slot that has its save") {
  bool is_renamed = false;
  for (int allowed = 0; !is_renamed; ++allowed) {
    CAPTURE(allowed);
    Cloud cloud;
    const auto system = cloud.system();
    must(system->save());
    cloud.changes_left = allowed;
    is_renamed = static_cast<bool>(system->rename_slot(system->settings().slot, "x"));
    CHECK(error_of(system->load()) == "no error");
    CHECK((!is_renamed || system->settings().slot == "x"));
  }
}

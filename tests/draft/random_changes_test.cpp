// draft on random changes of format, judged on a save that it has not seen.
#include <array>
#include <functional>
#include <nlohmann/json.hpp>
#include <random>
#include <set>
#include <span>

#include "support/steps.hpp"

namespace {

using OrderedJson = nlohmann::ordered_json;

// A game with a random format, and a random set of changes to it.
class ChangingGame {
 public:
  explicit ChangingGame(unsigned seed) : random_(seed) {
    std::ranges::shuffle(names_, random_);
    format_ = record(0);
    OrderedJson now = format_;
    for (std::size_t count = 1 + below(4); count > 0; --count) {
      add_change(now);
    }
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  OrderedJson play() { return instance(format_); }

  // Changes about a fifth of the numbers, as a little more play does.
  void play_on(OrderedJson& value) {
    if (value.is_number() && below(5) == 0) {
      value = instance(value.is_number_float() ? "float" : "integer");
    } else if (value.is_structured()) {
      std::ranges::for_each(value, [&](OrderedJson& each) { play_on(each); });
    }
  }

  OrderedJson migrated(OrderedJson save) const {
    for (const auto& [path, change] : changes_) {
      apply_at(save, path, change);
    }
    return save;
  }

 private:
  using Change = std::function<void(OrderedJson&)>;
  using Names = std::vector<std::string>;

  std::string new_name() { return names_.at(used_++); }

  OrderedJson record(int depth) {
    constexpr std::array kTypes{"integer", "integer", "float", "text", "flag"};
    OrderedJson object;
    for (std::size_t count = depth == 0 ? 4 + below(3) : 2 + below(3); count > 0; --count) {
      object[new_name()] = kTypes.at(below(kTypes.size()));
    }
    if (depth == 0) {
      object[new_name()] = record(1);
      object[new_name()] = OrderedJson::array({record(1)});
    }
    return object;
  }

  OrderedJson instance(const OrderedJson& format) {
    OrderedJson value;
    if (format.is_object()) {
      for (const auto& [name, inner] : format.items()) {
        value[name] = instance(inner);
      }
    } else if (format.is_array()) {
      for (std::size_t count = 1 + below(4); count > 0; --count) {
        value.push_back(instance(format[0]));
      }
    } else if (format == "integer") {
      value = below(below(2) == 0 ? 20 : 5000);
    } else if (format == "float") {
      value = static_cast<double>(below(4000)) / 4 + 0.125;
    } else if (format == "flag") {
      value = below(2) == 0;
    } else {
      value = "text" + std::to_string(below(500));
    }
    return value;
  }

  static void apply_at(OrderedJson& value, std::span<const std::string> path,
                       const Change& change) {
    if (value.is_array()) {
      std::ranges::for_each(value, [&](OrderedJson& item) { apply_at(item, path, change); });
    } else if (path.empty()) {
      change(value);
    } else {
      apply_at(value.at(path.front()), path.subspan(1), change);
    }
  }

  static Change renaming(const std::string& from, const std::string& to) {
    return [=](OrderedJson& object) {
      OrderedJson next;
      for (const auto& [name, value] : object.items()) {
        next[name == from ? to : name] = value;
      }
      object = next;
    };
  }

  // One rename in four gives a name that has nothing to do with the old one.
  std::string renamed(const std::string& name) {
    const std::array like{"m_" + name, name + "Value", "current_" + name};
    const std::size_t style = below(like.size() + 1);
    return style < like.size() ? like.at(style) : new_name();
  }

  void add_change(OrderedJson& now) {
    Names path;
    for (const auto& [name, inner] : now.items()) {
      path =
          inner.is_structured() && below(3) == 0 && !touched_.contains(name) ? Names{name} : path;
    }
    const OrderedJson& holder = path.empty() ? now : now[path[0]];
    const OrderedJson& object = holder.is_array() ? holder[0] : holder;
    const auto member =
        std::next(object.begin(), static_cast<std::ptrdiff_t>(below(object.size())));
    const std::string& name = member.key();
    const std::string other = new_name();
    const std::size_t kind = touched_.insert(name).second ? below(4) : 3;
    touched_.insert(other);
    Change change = [other, value = instance(below(2) == 0 ? "integer" : "text")](
                        OrderedJson& each) { each[other] = value; };
    if (kind == 0) {
      change = renaming(name, *touched_.insert(renamed(name)).first);
    } else if (kind == 1 && holder.is_object() && !path.empty() && object.size() > 1) {
      change = [name, parent = path[0]](OrderedJson& top) {
        const OrderedJson value = top[parent][name];
        top[parent].erase(name);
        top[name] = value;
      };
      path.clear();
    } else if (kind == 1) {
      change = [=](OrderedJson& each) {
        const OrderedJson value = each[name];
        each.erase(name);
        each[other][name] = value;
      };
    } else if (kind == 2 && member->is_string()) {
      change = [=](OrderedJson& each) { each[name] = OrderedJson::array({each[name]}); };
    }
    apply_at(now, path, change);
    changes_.emplace_back(path, change);
  }

  std::mt19937 random_;
  Names names_{"gold",   "level",  "speed",  "armor",   "stamina", "biome",  "weather", "season",
               "hunger", "thirst", "karma",  "faction", "title",   "mount",  "luck",    "fame",
               "depth",  "wave",   "combo",  "streak",  "fuel",    "ammo",   "shield",  "energy",
               "morale", "debt",   "harbor", "crew",    "cargo",   "banner", "relic",   "portal"};
  std::size_t used_ = 0;
  OrderedJson format_;
  std::set<std::string> touched_;
  std::vector<std::pair<Names, Change>> changes_;
};

std::string with_version(OrderedJson save, int version) {
  save["version"] = version;
  return save.dump();
}

}  // namespace

// A third of the newer samples are from another playthrough, so that no value is evidence.
TEST_CASE("a draft for 200 random sets of changes is right or says todo") {
  int right = 0;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    ChangingGame game(seed);
    const OrderedJson earlier = game.play();
    OrderedJson later = seed % 3 == 0 ? game.play() : earlier;
    game.play_on(later);
    const std::vector olds{document(with_version(earlier, 1))};
    const std::vector news{document(with_version(game.migrated(later), 2))};
    const save::StepsDraft draft = must(save::draft_steps(olds, news));
    if (!draft.steps.at(0).todo.empty()) {
      continue;
    }
    INFO(text_of(olds[0]), "\n", text_of(news[0]), "\n", draft.project.text);
    const OrderedJson unseen = game.play();
    const std::string result = save_after(with_version(unseen, 1), project(draft.project.text));
    const bool is_right = nlohmann::json::parse(result) ==
                          nlohmann::json::parse(with_version(game.migrated(unseen), 2));
    CHECK(is_right);
    right += is_right ? 1 : 0;
  }
  MESSAGE(right, " of 200 drafts are right, and the others say todo");
  CHECK(right >= 180);
}

#include "formats/conventions/rpg_maker_ids.hpp"

#include <array>

#include "tree/compare/references.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

constexpr char kCounterScheme = 'c';

// The serializer gives the top object the number 1. Without that, `@c` may be the game's own data.
bool find_counters(const Tree& tree, References& found) {
  const Value first = tree.rules->is_json ? tree.root().member("@c") : Value();
  if (!first || first.json() != "1") {
    return true;
  }
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (const Value id = value.member("@c"); id && !found.add_id(value, id, kCounterScheme)) {
      return false;
    }
    if (const Value id = value.member("@r")) {
      if (value.size() > 1) {
        return false;
      }
      found.add_use(value, id.text(), kCounterScheme);
    }
  }
  return true;
}

constexpr std::array<std::string_view, 2> kCounterMembers{"@c", "@r"};

}  // namespace

constexpr Convention kRpgMakerIds{.serializer = "RPG Maker MV",
                                  .numbered_members = kCounterMembers,
                                  .find_references = find_counters};

}  // namespace save

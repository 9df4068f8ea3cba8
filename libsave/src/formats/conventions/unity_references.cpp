#include "formats/conventions/unity_references.hpp"

#include <array>

#include "tree/compare/references.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

constexpr char kRidScheme = 'r';

// Below zero, an id is a constant that means null or unknown.
bool is_constant_rid(Value id) {
  return id.json().starts_with('-');
}

bool find_rids(const Tree& tree, References& found) {
  const Value table = tree.root().member("references").member("RefIds");
  if (!table.is(Kind::Array) || !may_have_member(tree, "RefIds")) {
    return true;
  }
  found.set_table(table);
  for (const Value entry : table) {
    const Value id = entry.member("rid");
    if (!id || (!is_constant_rid(id) && !found.add_id(entry, id, kRidScheme))) {
      return false;
    }
  }
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (value != table && value.is_member() && value.name() == "RefIds") {
      return false;
    }
    const Value id = value.node().next == value.id() + 2 ? value.member("rid") : Value();
    if (id && !found.is_id(id) && !is_constant_rid(id)) {
      found.add_use(value, id.text(), kRidScheme);
    }
  }
  return true;
}

constexpr std::array<std::string_view, 1> kRid{"rid"};

}  // namespace

constexpr Convention kUnityReferences{
    .serializer = "Unity", .numbered_members = kRid, .find_references = find_rids};

}  // namespace save

#include "operations/draft/sibling_lists.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace save {
namespace {

// Whether `items` has the member `name`, and shares most of its members with `model`.
bool resembles(const Shape& items, const Shape& model, const std::string& name) {
  const auto shared =
      static_cast<std::size_t>(std::ranges::count_if(items.members, [&](const Shape::Member& each) {
        return model.member(each.name) != nullptr;
      }));
  return items.member(name) != nullptr && shared >= 3 && 3 * shared >= 2 * items.members.size();
}

Path in_items_of(Path list, const std::string& name) {
  return with_member(with_wildcard(std::move(list), PathSegment::Type::AnyItem), name);
}

void spread_rename(const MemberMatches& matches, const Path& path, const Field& list,
                   std::size_t index, std::vector<ProposedOp>& ops) {
  const ProposedOp rename = ops[index];
  const std::string& from = rename.path.back().name;
  const std::string& to = rename.new_name;
  const Shape& old_model = *matches.olds[*list.match].shape->items;
  const auto is_same_rename = [&](const Field& other) {
    return [&, wanted = in_items_of(joined(path, other.path), from)](const ProposedOp& op) {
      return op.path == wanted && op.new_name == to && !op.is_candidate;
    };
  };
  std::vector<const Field*> proved;
  std::vector<const Field*> alike;
  bool suits_all = true;
  for (const Field& other : matches.news) {
    if (other.parent != list.parent || !other.match || other.path.empty()) {
      continue;
    }
    const Shape* olds = matches.olds[*other.match].shape->items.get();
    const Shape* news = other.shape->items.get();
    if (std::ranges::any_of(ops, is_same_rename(other))) {
      proved.push_back(&other);
    } else if (olds != nullptr ? news == nullptr && resembles(*olds, old_model, from)
                               : news != nullptr && resembles(*news, *list.shape->items, to)) {
      alike.push_back(&other);
    } else if (olds != nullptr || news != nullptr) {
      suits_all = suits_all && (olds != nullptr ? olds : news)->member(from) == nullptr;
    }
  }
  if (alike.empty()) {
    return;
  }
  ProposedOp wider = rename;
  wider.is_optional = true;
  std::vector<std::string> names;
  for (const Field* other : alike) {
    names.push_back(other->path.back().name);
    wider.path = in_items_of(joined(path, other->path), from);
    wider.evidence = "its items are like those of " + list.path.back().name;
    if (!suits_all) {
      ops.push_back(wider);
    }
  }
  if (suits_all) {
    wider.path[wider.path.size() - 3] = {PathSegment::Type::AnyChild};
    wider.evidence = rename.evidence + " in " + list.path.back().name + "; the items of " +
                     listed(names) + " are alike, so it applies to every list here";
    ops[index] = wider;
    for (const Field* other : proved) {
      std::erase_if(ops, is_same_rename(*other));
    }
  }
}

}  // namespace

void spread_renames(const MemberMatches& matches, const Path& path, std::size_t first,
                    std::vector<ProposedOp>& ops) {
  for (std::size_t i = first; i < ops.size(); ++i) {
    if (ops[i].name != "rename" || ops[i].is_candidate || ops[i].path.size() < path.size() + 3) {
      continue;
    }
    const auto list = std::ranges::find_if(matches.news, [&](const Field& field) {
      return field.match && field.shape->items && matches.olds[*field.match].shape->items &&
             ops[i].path == in_items_of(joined(path, field.path), ops[i].path.back().name);
    });
    if (list != matches.news.end()) {
      spread_rename(matches, path, *list, i, ops);
    }
  }
}

}  // namespace save

#include "tree/compare/parallel_lists.hpp"

namespace save {

Value ParallelLists::list_in(Value value) {
  value = nested_.open_or_keep(value);
  while (value.is(Kind::Object)) {
    Value only;
    for (const Value member : value) {
      if (member.is_container() && std::exchange(only, member)) {
        return {};
      }
    }
    value = only;
  }
  return value.is(Kind::Array) ? value : Value();
}

bool ParallelLists::has_partner(Value root, std::span<const PathStep> steps) {
  const Value list = steps.empty() ? Value() : list_in(steps.back().value);
  for (; list && !steps.empty(); steps = steps.first(steps.size() - 1)) {
    const Value parent =
        nested_.open_or_keep(steps.size() == 1 ? root : steps[steps.size() - 2].value);
    const auto [lengths, fresh] = lengths_.try_emplace({&parent.tree(), parent.id()});
    if (fresh) {
      for (const Value child : parent) {
        // Objects in a list are records, such as chests, and their lists are unrelated to each
        // other.
        const bool is_record =
            parent.is(Kind::Array) && !nested_.open_or_keep(child).is(Kind::Array);
        if (const Value other = is_record ? Value() : list_in(child)) {
          ++lengths->second[other.size()];
        }
      }
    }
    const auto same = lengths->second.find(list.size());
    if (same == lengths->second.end() || same->second > 1 || lengths->second.size() > 1) {
      return same != lengths->second.end() && same->second > 1;
    }
  }
  return false;
}

}  // namespace save

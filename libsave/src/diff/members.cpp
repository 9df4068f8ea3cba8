#include "diff/members.hpp"

#include <algorithm>
#include <numeric>

namespace save {
namespace {

std::vector<std::size_t> order_by_name(std::span<const Value> members) {
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return members[i].name(); });
  return order;
}

bool is_metadata(Value member) {
  return member.name() == "$id" || member.name() == "$type";
}

std::size_t leading_metadata(std::span<const Value> members) {
  return static_cast<std::size_t>(std::ranges::find_if_not(members, is_metadata) - members.begin());
}

}  // namespace

Pairing pair_members(std::span<const Value> a, std::span<const Value> b) {
  Pairing pairing(b.size(), kUnpaired);
  if (std::ranges::equal(a, b, {}, &Value::name, &Value::name)) {
    std::iota(pairing.begin(), pairing.end(), 0);
    return pairing;
  }
  const std::vector<std::size_t> in_a = order_by_name(a);
  auto next = in_a.begin();
  for (const std::size_t j : order_by_name(b)) {
    while (next != in_a.end() && a[*next].name() < b[j].name()) {
      ++next;
    }
    if (next != in_a.end() && a[*next].name() == b[j].name()) {
      pairing[j] = *next++;
    }
  }
  return pairing;
}

std::vector<std::optional<std::size_t>> occurrences(std::span<const Value> members) {
  std::vector<std::optional<std::size_t>> numbers(members.size());
  const std::vector<std::size_t> order = order_by_name(members);
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (members[order[i]].name() == members[order[i - 1]].name()) {
      const std::size_t previous = numbers[order[i - 1]].value_or(0);
      numbers[order[i - 1]] = previous;
      numbers[order[i]] = previous + 1;
    }
  }
  return numbers;
}

std::vector<std::size_t> displaced_metadata(std::span<const Value> a, std::span<const Value> b,
                                            const Pairing& pairing) {
  const std::size_t leading_a = leading_metadata(a);
  const std::size_t leading_b = leading_metadata(b);
  std::vector<std::size_t> displaced;
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (pairing[j] == kUnpaired || !is_metadata(b[j])) {
      continue;
    }
    const bool overtaken = pairing[j] == 0 && j > 0 && pairing[0] != kUnpaired;
    if (overtaken || (pairing[j] < leading_a) != (j < leading_b)) {
      displaced.push_back(j);
    }
  }
  return displaced;
}

}  // namespace save

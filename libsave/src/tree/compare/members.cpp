#include "tree/compare/members.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include "base/hash.hpp"

namespace save {
namespace {

// Sorted by the hash of the name first, since comparing names in a large object misses the cache.
using Named = std::tuple<std::uint64_t, std::string_view, std::size_t>;

std::vector<Named> order_by_name(std::span<const Value> members) {
  std::vector<Named> order;
  order.reserve(members.size());
  for (const Value member : members) {
    order.emplace_back(hash_bytes(member.name()), member.name(), order.size());
  }
  std::ranges::sort(order);
  return order;
}

bool is_metadata(Value member) {
  return needs_first_place(member) != nullptr;
}

std::size_t leading_metadata(std::span<const Value> members) {
  return static_cast<std::size_t>(std::ranges::find_if_not(members, is_metadata) - members.begin());
}

}  // namespace

const Convention* needs_first_place(Value member) {
  for (const Convention* convention : member.tree().conventions) {
    if (std::ranges::count(convention->leading_members, member.name()) > 0) {
      return convention;
    }
  }
  return nullptr;
}

Pairing pair_members(std::span<const Value> a, std::span<const Value> b) {
  Pairing pairing(b.size(), kUnpaired);
  if (std::ranges::equal(a, b, {}, &Value::name, &Value::name)) {
    std::iota(pairing.begin(), pairing.end(), 0);
    return pairing;
  }
  const std::vector<Named> in_a = order_by_name(a);
  auto next = in_a.begin();
  for (const auto& [hash, name, j] : order_by_name(b)) {
    while (next != in_a.end() && *next < Named(hash, name, 0)) {
      ++next;
    }
    if (next != in_a.end() && std::get<1>(*next) == name) {
      pairing[j] = std::get<2>(*next++);
    }
  }
  return pairing;
}

std::vector<std::optional<std::size_t>> occurrences(std::span<const Value> members) {
  std::vector<std::optional<std::size_t>> numbers(members.size());
  const std::vector<Named> order = order_by_name(members);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const auto& [hash, name, index] = order[i - 1];
    if (std::get<0>(order[i]) == hash && std::get<1>(order[i]) == name) {
      const std::size_t previous = numbers[index].value_or(0);
      numbers[index] = previous;
      numbers[std::get<2>(order[i])] = previous + 1;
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

std::optional<std::pair<std::size_t, std::size_t>> swapped_elements(std::span<const Value> a,
                                                                    std::span<const Value> b,
                                                                    const Pairing& pairing) {
  // A member that describes the order is always last, and shows any change of it.
  const auto has_bare_order = [](std::span<const Value> members) {
    return !members.empty() && members.back().has_elements() &&
           members.back().role() != Role::Order;
  };
  if (!has_bare_order(a) || !has_bare_order(b)) {
    return std::nullopt;
  }
  std::optional<std::size_t> previous;
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (pairing[j] == kUnpaired || b[j].role() == Role::Attribute) {
      continue;
    }
    if (previous && pairing[j] < pairing[*previous]) {
      return std::pair(*previous, j);
    }
    previous = j;
  }
  return std::nullopt;
}

}  // namespace save

#include "tree/compare/members.hpp"

#include <algorithm>
#include <bitset>

#include "base/interner.hpp"

namespace save {
namespace {

// Up to this many names, comparing them directly is faster than hashing them.
constexpr std::size_t kFewMembers = 16;

using NameNumbers = Interner<std::string_view, TextHash>;

std::vector<std::size_t> number_names(std::span<const Value> members, NameNumbers& numbers) {
  std::vector<std::string_view> names(members.size());
  std::ranges::transform(members, names.begin(), &Value::name);
  return numbers.add_all(names);
}

// Names that differ in either of these bits are different.
std::uint64_t bit_of_end(std::string_view name) {
  return std::uint64_t{1}
         << (name.empty() ? 0 : (static_cast<unsigned char>(name.back()) + 11 * name.size()) % 64);
}

std::uint64_t bit_of_start(std::string_view name) {
  return std::uint64_t{1} << (name.empty() ? 0 : static_cast<unsigned char>(name.front()) / 2 % 64);
}

bool is_metadata(Value member) {
  return needs_first_place(member) != nullptr;
}

std::size_t leading_metadata(std::span<const Value> members) {
  return static_cast<std::size_t>(std::ranges::find_if_not(members, is_metadata) - members.begin());
}

}  // namespace

const Convention* needs_first_place(Value member) {
  const std::string_view name = member.name();
  for (const Convention* convention : member.tree().conventions) {
    if (std::ranges::count(convention->leading_members, name) > 0) {
      return convention;
    }
  }
  return nullptr;
}

[[gnu::flatten]] NameScreening screen_names(Value object) {
  std::uint64_t starts = 0;
  std::uint64_t ends = 0;
  std::size_t count = 0;
  for (const Value member : object) {
    const std::string_view name = member.name();
    if (++count > kFewMembers ||
        ((ends & bit_of_end(name)) != 0 && object.member(name) != member)) {
      return {};
    }
    starts |= bit_of_start(name);
    ends |= bit_of_end(name);
  }
  NameScreening found{.may_repeat = false, .may_need_first_place = false};
  for (const Convention* convention : object.tree().conventions) {
    for (const std::string_view name : convention->leading_members) {
      found.may_need_first_place = found.may_need_first_place || (starts & bit_of_start(name)) != 0;
    }
  }
  return found;
}

Pairing pair_members(std::span<const Value> a, std::span<const Value> b) {
  if (std::ranges::equal(a, b, {}, &Value::name, &Value::name)) {
    return pairing_by_index(b.size());
  }
  Pairing pairing(b.size(), kUnpaired);
  if (a.size() <= kFewMembers) {
    std::bitset<kFewMembers> taken;
    for (std::size_t j = 0; j < b.size(); ++j) {
      for (std::size_t i = 0; i < a.size() && pairing[j] == kUnpaired; ++i) {
        if (!taken[i] && a[i].name() == b[j].name()) {
          taken[i] = true;
          pairing[j] = i;
        }
      }
    }
    return pairing;
  }
  NameNumbers numbers(a.size() + b.size());
  // `first` gives the first member of each name that is still free, and `next` the one after each.
  std::vector<std::size_t> next = number_names(a, numbers);
  std::vector<std::size_t> first(a.size(), kUnpaired);
  for (std::size_t i = a.size(); i-- > 0;) {
    next[i] = std::exchange(first[next[i]], i);
  }
  const std::vector<std::size_t> wanted = number_names(b, numbers);
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (wanted[j] < first.size() && first[wanted[j]] != kUnpaired) {
      pairing[j] = std::exchange(first[wanted[j]], next[first[wanted[j]]]);
    }
  }
  return pairing;
}

std::vector<std::optional<std::size_t>> occurrences(std::span<const Value> members) {
  NameNumbers numbers(members.size());
  const std::vector<std::size_t> names = number_names(members, numbers);
  std::vector<std::optional<std::size_t>> found(members.size());
  std::vector<std::size_t> latest;  // By the number of the name.
  latest.reserve(members.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == latest.size()) {
      latest.push_back(i);
    } else {
      std::optional<std::size_t>& previous = found[std::exchange(latest[names[i]], i)];
      previous = previous.value_or(0);
      found[i] = *previous + 1;
    }
  }
  return found;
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

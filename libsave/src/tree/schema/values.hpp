// The questions that a schema's keywords ask about one value.
#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tree/value/tree.hpp"

namespace save::schema {

inline constexpr std::size_t kMostDivisorDigits = 18;

/// Whole numbers are compared exactly. Others are compared as doubles, since a game that writes 17
/// digits means 0.1 by 0.10000000000000001. NaN is unordered.
std::partial_ordering compare_numbers(std::string_view a, std::string_view b);

/// Exact. `divisor` is positive, with no more than kMostDivisorDigits significant digits.
bool is_multiple(std::string_view number, std::string_view divisor);

/// For each item that equals an earlier one: the index of the first such, and its own.
std::vector<std::pair<std::size_t, std::size_t>> find_repeats(std::span<const Value> items);

}  // namespace save::schema

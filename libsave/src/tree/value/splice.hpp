// The writer: it replaces spans of a text and copies all the rest.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace save {

struct Splice {
  std::size_t begin;
  std::size_t end;
  std::string text{};
};

struct BorrowedSplice {
  std::size_t begin;
  std::size_t end;
  std::string_view text;
};

/// Sorts by position and drops any splice that starts inside an earlier one.
void put_in_order(std::vector<Splice>& splices);

/// `splices` must be in order.
std::string apply_splices(std::string_view source, const std::vector<Splice>& splices);
std::string apply_splices(std::string_view source, const std::vector<BorrowedSplice>& splices);

}  // namespace save

// Gives each distinct value a number, counting from 0. The table is one flat array, because cache
// misses make a node-based table scale much worse than linearly.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash.hpp"

namespace save {

struct TextHash {
  std::size_t operator()(std::string_view text) const noexcept { return hash_bytes(text); }
};

template <class Item, class Hash>
class Interner {
 public:
  /// No more than `most` distinct values may be added.
  explicit Interner(std::size_t most) : cells_(std::bit_ceil(2 * most + 1)) {
    items_.reserve(most);
  }

  std::optional<std::size_t> find(const Item& item) const {
    const Cell& cell = cells_[cell_of(item, Hash()(item))];
    return cell.used ? std::optional<std::size_t>(cell.number) : std::nullopt;
  }

  std::size_t add(const Item& item) { return add(item, Hash()(item)); }

  /// Adds the items and returns the number of each. In a large table this is faster than add(),
  /// because it prefetches several cells at a time.
  std::vector<std::size_t> add_all(std::span<const Item> items) {
    constexpr std::size_t kAhead = 16;
    std::vector<std::size_t> numbers(items.size());  // Each holds the item's hash at first.
    for (std::size_t i = 0; i < items.size() + kAhead; ++i) {
      if (i < items.size()) {
        numbers[i] = Hash()(items[i]);
#ifdef __GNUC__
        __builtin_prefetch(&cells_[numbers[i] & (cells_.size() - 1)]);
#endif
      }
      if (i >= kAhead) {
        numbers[i - kAhead] = add(items[i - kAhead], numbers[i - kAhead]);
      }
    }
    return numbers;
  }

 private:
  struct Cell {
    std::uint32_t number = 0;
    std::uint16_t tag = 0;
    bool used = false;
  };

  static std::uint16_t tag_of(std::size_t hash) { return static_cast<std::uint16_t>(hash >> 48U); }

  std::size_t add(const Item& item, std::size_t hash) {
    Cell& cell = cells_[cell_of(item, hash)];
    if (!cell.used) {
      cell = {static_cast<std::uint32_t>(items_.size()), tag_of(hash), true};
      items_.push_back(item);
    }
    return cell.number;
  }

  std::size_t cell_of(const Item& item, std::size_t hash) const {
    for (std::size_t at = hash;; ++at) {
      const Cell& cell = cells_[at & (cells_.size() - 1)];
      if (!cell.used || (cell.tag == tag_of(hash) && items_[cell.number] == item)) {
        return at & (cells_.size() - 1);
      }
    }
  }

  std::vector<Cell> cells_;
  std::vector<Item> items_;
};

}  // namespace save

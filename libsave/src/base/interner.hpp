// Numbers the distinct values that it is given. It is one flat array, since the cache misses of a
// node-based table made ten times the items cost far more than ten times as much.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace save {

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

  std::size_t add(const Item& item) {
    const std::size_t hash = Hash()(item);
    Cell& cell = cells_[cell_of(item, hash)];
    if (!cell.used) {
      cell = {static_cast<std::uint32_t>(items_.size()), tag_of(hash), true};
      items_.push_back(item);
    }
    return cell.number;
  }

 private:
  struct Cell {
    std::uint32_t number = 0;
    std::uint16_t tag = 0;
    bool used = false;
  };

  static std::uint16_t tag_of(std::size_t hash) { return static_cast<std::uint16_t>(hash >> 48U); }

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

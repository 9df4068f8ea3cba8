// A cache of parsed tags. A large save repeats a few dozen tags with only their sizes changed, and
// comparing one with an earlier one is several times as fast as parsing it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/syntax/gvas/tags.hpp"

namespace save::gvas {

/// All that the reader needs to know about a property that is not a collection.
struct KnownTag {
  std::string_view name{};  ///< The name in the tree. It needs no escaping.
  std::span<const Layout> layouts{};
  bool truth = false;
};

/// The cache points into the save, and may evict a tag at any time.
class KnownTags {
 public:
  void remember(const Tag& tag, const KnownTag& known) {
    const std::string_view head(tag.name_bytes.data(),
                                tag.name_bytes.size() + tag.type_bytes.size());
    slots_[slot_of(head)] = {head, {head.data() + head.size() + 4, tag.value.data()}, known};
  }

  /// If `in` is at a known tag, skips the tag and its value, and sets `value`. Otherwise it returns
  /// null and leaves `in` unchanged. The result is valid until the next remember().
  const KnownTag* take(Cursor& in, std::string_view& value) const {
    const Slot& slot = slots_[slot_of(in.rest())];
    Cursor after = in;
    if (slot.head.empty() || after.take(slot.head.size()) != slot.head) {
      return nullptr;
    }
    const std::uint32_t size = after.u32();
    const bool is_same = after.take(slot.tail.size()) == slot.tail;
    value = after.take(size);
    if (!is_same || !after.ok()) {
      return nullptr;
    }
    in = after;
    return &slot.known;
  }

 private:
  struct Slot {
    std::string_view head{};  // Before the size.
    std::string_view tail{};  // Between the size and the value.
    KnownTag known{};
  };
  static constexpr unsigned kSlotBits = 9;

  // Hashes the length of the name and the 12 bytes after it. Every tag is at least that long.
  static std::size_t slot_of(std::string_view bytes) {
    constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
    Cursor in(bytes);
    const std::uint64_t first = in.u64();
    return (((first * kMixer) ^ in.u64()) * kMixer) >> (64 - kSlotBits);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << kSlotBits);
};

}  // namespace save::gvas

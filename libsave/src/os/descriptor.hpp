// An open file that closes itself.
#pragma once

#include <cstdint>
#include <utility>

namespace save::os {

class Descriptor {
 public:
  /// A file descriptor, or on Windows a handle.
  using Native = std::intptr_t;
  static constexpr Native kNone = -1;

  explicit Descriptor(Native native = kNone) : native_(native) {}
  Descriptor(Descriptor&& other) noexcept : native_(std::exchange(other.native_, kNone)) {}
  /// Closes the file that this one held.
  Descriptor& operator=(Descriptor&& other) noexcept {
    const Descriptor old(std::exchange(native_, std::exchange(other.native_, kNone)));
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return native_ != kNone; }
  Native get() const { return native_; }

 private:
  Native native_;
};

}  // namespace save::os

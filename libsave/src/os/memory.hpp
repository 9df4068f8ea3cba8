// Large buffers. For a save of many megabytes, taking its pages from the system one by one costs as
// much as parsing it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace save {

/// For a vector whose resize() must leave the new elements, and so their pages, untouched.
template <class T>
struct Uninitialized : std::allocator<T> {
  template <class... Args>
  void construct(T* at, Args&&... args) {
    if constexpr (sizeof...(Args) > 0) {
      std::construct_at(at, std::forward<Args>(args)...);
    }
  }
};

}  // namespace save

namespace save::os {

/// Asks for huge pages behind a buffer that is about to be filled. A small one is left alone.
void expect_to_fill(void* buffer, std::size_t size);

/// After work on a save of `size` bytes has freed many small blocks, hands their pages back to the
/// system, since large buffers cannot use them. For a small save it does nothing.
void return_free_memory(std::size_t size);

/// Unlike a vector, the buffer is not filled with zeros.
std::shared_ptr<char> new_buffer(std::size_t size);
/// Unlike a vector, it takes memory only for the pages that are written.
std::shared_ptr<std::uint64_t> new_zeros(std::size_t count);

/// Searches a large buffer. With SIMD this is many times faster than std::string_view::find.
bool has_text(std::string_view text, std::string_view wanted);

}  // namespace save::os

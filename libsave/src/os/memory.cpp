#include "os/memory.hpp"

#include <cstdlib>
#include <new>

#include "base/simd_scan.hpp"

namespace save::os {

std::shared_ptr<char> new_buffer(std::size_t size) {
  std::shared_ptr<char> buffer(static_cast<char*>(::operator new(size)),
                               [](char* bytes) { ::operator delete(bytes); });
  expect_to_fill(buffer.get(), size);
  return buffer;
}

std::shared_ptr<std::uint64_t> new_zeros(std::size_t count) {
  auto* zeros = static_cast<std::uint64_t*>(std::calloc(count, sizeof(std::uint64_t)));
  if (zeros == nullptr) {
    throw std::bad_alloc();
  }
  return {zeros, std::free};
}

bool has_text(std::string_view text, std::string_view wanted) {
  return text.find(wanted, run_without(text, wanted)) != std::string_view::npos;
}

}  // namespace save::os

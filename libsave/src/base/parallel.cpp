#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace save {

void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void()>& first) {
  static thread_local bool is_in_parallel = false;
  const std::size_t wanted = is_in_parallel ? 1 : std::min(jobs, count);
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr thrown;
  const auto take_part = [&](const std::function<void()>& before) {
    const bool was_in_parallel = std::exchange(is_in_parallel, is_in_parallel || wanted > 1);
    try {
      if (before) {
        before();
      }
      for (std::size_t i = next++; i < count; i = next++) {
        work(i);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      thrown = std::current_exception();
      next = count;
    }
    is_in_parallel = was_in_parallel;
  };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < wanted) {
        helpers.emplace_back(take_part, nullptr);
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
    }
    take_part(first);
  }
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

}  // namespace save

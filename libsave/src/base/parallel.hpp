// Spreading independent pieces of work over threads.
#pragma once

#include <cstddef>
#include <functional>

namespace save {

/// Below this many bytes, starting a thread costs more than it saves.
inline constexpr std::size_t kWorthThreads = std::size_t{1} << 20U;

/// Calls `work` with each number below `count`, on at most `jobs` threads, and returns when all is
/// done. The caller's thread is one of them, and runs `first` before it joins in. A call from work
/// that is already running in parallel starts no more threads. An exception is rethrown after all
/// threads have ended.
void in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void()>& first = {});

}  // namespace save

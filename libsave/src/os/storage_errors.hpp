// The errors that a write to any kind of storage can end in.
#pragma once

#include "save/result.hpp"

namespace save {

/// Another program changed the slot between our read and our write.
Error conflict();
/// The slot has changed since its backup was made.
Error stale_backup();
/// A write did not read back. `why` is the read's error, or null if the read gave other bytes.
Error not_read_back(const Error* why);
/// `result`, with this state in its error, if it has one.
Result<void> with_storage(const Result<void>& result, StorageState storage);

}  // namespace save

#include "runtime/slots/existing_save.hpp"

#include <utility>

#include "backends/location.hpp"
#include "os/files.hpp"

namespace save {

std::string anchored(const std::string& store, const SaveBackendRegistry& backends) {
  Result<Location> location = parse_location(store);
  if (!location || store.starts_with('@') || !is_relative(location->target) ||
      !backends.takes_path(location->scheme)) {
    return store;
  }
  location->target = os::absolute(location->target);
  return format_location(*location);
}

Result<std::optional<Bundle>> read_if_present(const Slot& slot) {
  Result<Bundle> bundle = slot.read();
  if (bundle) {
    return std::optional(std::move(*bundle));
  }
  return bundle.error().code == ErrorCode::NotFound
             ? Result<std::optional<Bundle>>(std::optional<Bundle>())
             : bundle.error();
}

Result<void> write_over(const Slot& slot, const std::optional<Bundle>& current, Bundle next,
                        Replace replace, bool is_own) {
  next.interrupted = false;
  // A log may have been damaged since the game wrote it, so a save with one is parsed again.
  const Result<WriteOutcome> written =
      current ? slot.replace(*current, next, is_own && !current->has_log())
              : slot.put(next, {.overwrite = replace == Replace::AnySave});
  if (written) {
    return {};
  }
  Error error = written.error();
  const bool can_overwrite = std::erase(error.hints, Hint{Remedy::Overwrite}) > 0;
  return can_overwrite ? with_way_to_replace(error) : error;
}

Error with_way_to_replace(Error error) {
  error.message += "; Replace::AnySave replaces it";
  return error;
}

}  // namespace save

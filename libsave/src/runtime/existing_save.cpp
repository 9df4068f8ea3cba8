#include "runtime/existing_save.hpp"

#include <utility>

namespace save {

Result<std::optional<Bundle>> occupant(const Slot& slot) {
  Result<Bundle> bundle = slot.read();
  if (bundle) {
    return std::optional(std::move(*bundle));
  }
  return bundle.error().code == ErrorCode::NotFound
             ? Result<std::optional<Bundle>>(std::optional<Bundle>())
             : bundle.error();
}

Result<void> supplant(const Slot& slot, const std::optional<Bundle>& current, Bundle next,
                      Replace replace) {
  next.interrupted = false;
  const Result<WriteOutcome> written =
      current ? slot.replace(*current, next)
              : slot.put(next, {.overwrite = replace == Replace::AnySave});
  if (written) {
    return {};
  }
  Error error = written.error();
  const std::size_t hint = error.message.rfind("; --overwrite");
  error.message = error.message.substr(0, hint);
  return hint == std::string::npos ? error : with_way_to_replace(error);
}

Error with_way_to_replace(Error error) {
  error.message += "; Replace::AnySave replaces it";
  return error;
}

}  // namespace save

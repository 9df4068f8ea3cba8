#include "store/run_mark.hpp"

#include "base/hash.hpp"
#include "base/strings.hpp"
#include "save/store.hpp"

namespace save {

std::string run_mark(const std::string& run, const Bundle& before, const Bundle& after) {
  return digest(before) + ' ' + digest(after) + ' ' + run;
}

Result<std::optional<RunRecord>> Slot::last_run(const Bundle& current) const {
  SAVE_TRY(mark, backend_->mark_of(id_));
  std::string_view rest = mark;
  const std::string_view before = take_until(rest, ' ');
  const std::string_view after = take_until(rest, ' ');
  const std::string now = digest(current);
  if (rest.empty() || now == before) {
    return std::optional<RunRecord>();
  }
  RunRecord record{std::string(rest)};
  const auto backup = now == after ? backend_->backup(id_, current) : backup_in_place_of(current);
  if (!backup && backup.error().code != ErrorCode::Refused) {
    return backup.error();
  }
  if (backup && *backup && digest(**backup) == before) {
    record.before = **backup;
  }
  return std::optional(std::move(record));
}

}  // namespace save

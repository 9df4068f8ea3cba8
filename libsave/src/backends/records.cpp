#include "backends/records.hpp"

#include <algorithm>
#include <utility>

#include "backends/location.hpp"
#include "backends/set_aside.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

constexpr std::string_view kMarkExtra = "run";
// A companion with this name means that the slot has no main part, and that its empty value is only
// a placeholder.
constexpr std::string_view kNoMain = "absent";

void add_under(Extras& extras, std::string_view prefix, const Bundle& bundle) {
  for (const auto& [part, bytes] : bundle.parts) {
    extras.emplace(std::string(prefix) + part, bytes);
  }
}

Bundle taken_from_under(const Extras& extras, std::string_view prefix) {
  Bundle bundle;
  for (const auto& [name, bytes] : extras) {
    bundle.parts.emplace(name.substr(prefix.size()), bytes);
  }
  return bundle;
}

RecordChange change_for(const SlotWrite& write) {
  const auto& [slot, next, previous, backup, mark, sound_backup] = write;
  RecordChange change{previous, next, next.data()};
  change.dropped.emplace_back(kCompanionPrefix);
  Bundle companions = next;
  if (companions.parts.erase(Bundle::kMain) == 0) {
    companions.parts.emplace(kNoMain, Bytes());
  }
  add_under(change.added, kCompanionPrefix, companions);
  if (sound_backup || (previous && backup == Backup::Keep)) {
    change.dropped.emplace_back(kBackupPrefix);
    add_under(change.added, std::string(kBackupPrefix) + digest(next),
              sound_backup ? *sound_backup : *previous);
  }
  for (const auto& [name, bytes] : set_aside_by(write)) {
    change.added.emplace(change.dropped.emplace_back(std::string(kSetAsidePrefix) + name), bytes);
  }
  // A new slot must not inherit the file name of an earlier slot of its name. The earlier slot's
  // backup is kept.
  if (!slot.file_name.empty() || !previous) {
    change.dropped.emplace_back(kFileNameExtra);
  }
  // A folder gives a slot this file name by default. Not storing it means that most stores need no
  // extras at all.
  if (!slot.file_name.empty() && slot.file_name != slot.name + ".json") {
    change.added.emplace(kFileNameExtra, slot.file_name);
  }
  if (!mark.empty() || !previous) {
    change.dropped.emplace_back(kMarkExtra);
  }
  if (!mark.empty()) {
    change.added.emplace(kMarkExtra, mark);
  }
  return change;
}

RecordChange deletion_of(const Bundle& current, bool is_move = false) {
  return {.before = current, .after = {}, .dropped = {""}, .is_move = is_move};
}

}  // namespace

Result<Listing> list_by_pages(SaveBackend& backend) {
  Listing whole;
  do {
    SAVE_TRY(page, backend.list_page(whole.next));
    std::ranges::move(page.slots, std::back_inserter(whole.slots));
    std::ranges::move(page.skipped, std::back_inserter(whole.skipped));
    whole.next = page.next;
  } while (!whole.next.empty());
  std::ranges::sort(whole.slots, {}, &SlotId::name);
  whole.slots.erase(std::ranges::unique(whole.slots, {}, &SlotId::name).begin(), whole.slots.end());
  return whole;
}

bool RecordChange::drops(std::string_view extra) const {
  return std::ranges::any_of(dropped,
                             [&](const std::string& prefix) { return extra.starts_with(prefix); });
}

Result<void> RestOfRow::check_movable() const {
  if (columns.empty() || can_stay) {
    return {};
  }
  return fail(
      ErrorCode::Refused,
      "deleting its row would lose {}, which a copy does not hold; copy it, and then use wipe",
      listed(columns));
}

Extras extras_under(const Extras& extras, std::string_view prefix) {
  Extras found = extras;
  std::erase_if(found, [&](const auto& extra) { return !extra.first.starts_with(prefix); });
  return found;
}

RecordBackend::RecordBackend(Location location, std::size_t max_size)
    : location_(std::move(location)), max_size_(max_size) {}

template <class T>
Result<T> RecordBackend::in_slot(const SlotId& slot, Result<T> result) const {
  return result ? std::move(result) : within(describe(slot), result.error());
}

Error RecordBackend::in_store(Error error) const {
  Location store = location_;
  store.options.erase("slot");
  return within(format_location(store), std::move(error));
}

std::optional<SlotId> RecordBackend::named_slot() const {
  const std::string name = option_of(location_, "slot");
  return name.empty() ? std::nullopt : std::optional(SlotId{name});
}

std::string RecordBackend::describe(const SlotId& slot) const {
  Location one = location_;
  one.options["slot"] = slot.name;
  return format_location(one);
}

std::optional<Bundle> RecordBackend::bundle_of(const Record& record) {
  if (!record.value) {
    return std::nullopt;
  }
  Bundle bundle = taken_from_under(record.companions, kCompanionPrefix);
  if (bundle.parts.erase(std::string(kNoMain)) == 0 || !record.value->empty()) {
    bundle.parts[Bundle::kMain] = *record.value;
  }
  return bundle;
}

Result<void> RecordBackend::expect(const Record& record, const RecordChange& change) {
  return bundle_of(record) == change.before ? Result<void>() : conflict();
}

Result<SlotId> RecordBackend::complete(const SlotId& slot) {
  SAVE_TRY(found, in_slot(slot, extras(slot.name, kFileNameExtra)));
  return SlotId{slot.name, found.empty() ? "" : std::string(found.begin()->second.view())};
}

Result<std::optional<Bundle>> RecordBackend::read(const SlotId& slot) {
  SAVE_TRY(record, in_slot(slot, fetch(slot.name)));
  std::optional<Bundle> bundle = bundle_of(record);
  if (bundle && bundle->size() > max_size_) {
    return within(describe(slot), too_large(max_size_));
  }
  return bundle;
}

Result<void> RecordBackend::write(const SlotId& slot, const Bundle& next,
                                  const std::optional<Bundle>& previous, Backup backup) {
  return write_many(std::vector<SlotWrite>{{slot, next, previous, backup}}).front();
}

std::vector<ReadAhead> RecordBackend::read_many(std::span<const SlotId> slots) {
  std::vector<ReadAhead> found(slots.size());
  std::vector<std::string> names(slots.size());
  std::ranges::transform(slots, names.begin(), &SlotId::name);
  const auto records = slots.size() < 2 ? std::vector<std::optional<Record>>() : fetch_many(names);
  for (std::size_t i = 0; i < records.size(); ++i) {
    std::optional<Bundle> bundle = records[i] ? bundle_of(*records[i]) : std::nullopt;
    if (records[i] && (!bundle || bundle->size() <= max_size_)) {
      found[i] = {true, std::move(bundle)};
    }
  }
  return found;
}

std::vector<Result<void>> RecordBackend::write_many(std::span<const SlotWrite> writes) {
  std::vector<SlotChange> changes;
  changes.reserve(writes.size());
  for (const SlotWrite& write : writes) {
    changes.push_back({write.slot.name, change_for(write)});
  }
  return commit_all(changes);
}

std::vector<Result<void>> RecordBackend::remove_many(std::span<const SlotRemoval> removals) {
  if (!traits().is_one_file) {
    return SaveBackend::remove_many(removals);
  }
  std::vector<SlotChange> changes;
  changes.reserve(removals.size());
  for (const auto& [slot, current] : removals) {
    changes.push_back({slot.name, deletion_of(current)});
  }
  return commit_all(changes);
}

std::vector<Result<void>> RecordBackend::commit_all(std::span<const SlotChange> changes) {
  std::vector<Committed> outcomes(changes.size());
  commit_many(changes, outcomes);
  std::vector<Result<void>> results;
  results.reserve(changes.size());
  Committed refusal;  // An error that the remaining slots would get too.
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Result<void> result = outcomes[i] ? *outcomes[i]
                                : refusal   ? *refusal
                                            : commit(changes[i].slot, changes[i].change);
    if (!result && result.error().store_wide && result.error().code == ErrorCode::Refused) {
      refusal = result;
    }
    results.push_back(in_slot({changes[i].slot}, result));
  }
  return results;
}

Result<std::string> RecordBackend::mark_of(const SlotId& slot) {
  SAVE_TRY(found, in_slot(slot, extras(slot.name, kMarkExtra)));
  return std::string(found.empty() ? "" : found.begin()->second.view());
}

Result<std::optional<Bundle>> RecordBackend::backup(const SlotId& slot, const Bundle& current) {
  SAVE_TRY(all, in_slot(slot, extras(slot.name, kBackupPrefix)));
  if (all.empty()) {
    return std::optional<Bundle>();
  }
  std::string prefix = std::string(kBackupPrefix) + digest(current);
  if (current.parts.empty()) {
    prefix = all.begin()->first.substr(0, prefix.size());
  }
  const Extras matching = extras_under(all, prefix);
  if (matching.empty()) {
    return within(describe(slot), stale_backup());
  }
  return std::optional(taken_from_under(matching, prefix));
}

Result<std::vector<std::string>> RecordBackend::belongings(const SlotId& slot) {
  SAVE_TRY(bundle, read(slot));
  if (!bundle) {
    return std::vector<std::string>{};
  }
  SAVE_TRY(rest, in_slot(slot, rest_of_row(slot.name)));
  std::vector<std::string> things{describe(slot)};
  if (!rest.columns.empty()) {
    things[0] += (rest.can_stay ? " (its row stays, with " : " (with its row's ") +
                 listed(rest.columns) + ')';
  }
  for (const std::string& companion : bundle->companions()) {
    things.push_back(describe(slot) + " (its " + companion + ')');
  }
  SAVE_TRY(backups, in_slot(slot, extras(slot.name, kBackupPrefix)));
  if (!backups.empty()) {
    things.push_back(describe(slot) + " (its backup)");
  }
  things.insert(things.end(), rest.files.begin(), rest.files.end());
  return things;
}

Result<void> RecordBackend::check_movable(const SlotId& slot) {
  SAVE_CHECK(in_slot(slot, check_writable()));
  SAVE_TRY(kept, in_slot(slot, extras(slot.name, kSetAsidePrefix)));
  SAVE_CHECK(check_none_set_aside(
      describe(slot), keys_of(taken_from_under(kept, kSetAsidePrefix).parts), "its parts"));
  SAVE_TRY(rest, in_slot(slot, rest_of_row(slot.name)));
  return in_slot(slot, rest.check_movable());
}

Result<void> RecordBackend::remove(const SlotId& slot, const Bundle& current) {
  return in_slot(slot, commit(slot.name, deletion_of(current)));
}

Result<void> RecordBackend::remove_moved(const SlotId& slot, const Bundle& current) {
  return in_slot(slot, commit(slot.name, deletion_of(current, true)));
}

}  // namespace save

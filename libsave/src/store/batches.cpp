#include "store/batches.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::size_t kBatchSlots = 500;
// Each file is synced separately, and Ctrl-C waits for the end of a batch, so these are small.
constexpr std::size_t kBatchFiles = 32;
constexpr std::size_t kBatchBytes = std::size_t{8} << 20U;
// A store that is one file is held in memory anyway, and each batch rewrites all of it.
constexpr std::size_t kOneFileFactor = 32;

}  // namespace

bool Shard::has(std::string_view slot_name) const {
  return count <= 1 || hash_bytes(slot_name) % count == index;
}

Batches::Batches(const Store& store, const SweepOptions& options)
    : store_(store), options_(options) {
  if (options.names) {
    for (const std::string& name : *options.names) {
      named_.emplace(name, false);
    }
  }
}

// Requested names are matched against the listing, and not looked up directly, since a database may
// treat two spellings as the same name.
bool Batches::is_named(const SlotId& id) {
  const auto mark = [&](const std::string& name) {
    const auto found = named_.find(name);
    return found != named_.end() && (found->second = true);
  };
  const bool by_file = store_.backend_->traits().is_folder && mark(id.file_name);
  return mark(id.name) || by_file;
}

void Batches::enqueue_missing() {
  for (const auto& [name, is_seen] : named_) {
    if (!is_seen && options_.shard.has(name) &&
        (options_.globs.empty() || matches_any_glob(options_.globs, name))) {
      const Slot slot = store_.slot_for({std::string(name)});
      listed_.push_back(
          {slot, slot, std::nullopt,
           fail(ErrorCode::NotFound, "{}: it has no slot \"{}\", which the list names",
                store_.name(), name),
           false});
    }
  }
}

// Paging is impossible in two cases. A destination folder needs all the names at once to avoid
// clashes, and a destination inside the source would be listed while it fills.
bool Batches::can_page() const {
  const std::optional<Store>& to = options_.destination;
  if (store_.names_one_slot() || store_.backend_->traits().is_folder) {
    return false;
  }
  if (!to || to->names_one_slot() || to->backend_->traits().is_folder) {
    return !to;
  }
  const std::vector<std::string> source = store_.backend_->identity({});
  const std::vector<std::string> target = to->backend_->identity({});
  return source.empty() || source.size() != target.size() ||
         !std::equal(source.begin(), source.end() - 1, target.begin()) ||
         !(source.back().starts_with(target.back()) || target.back().starts_with(source.back()));
}

Result<void> Batches::enqueue(Selection selection, const std::optional<std::string>& cursor) {
  found_any_ = found_any_ || !selection.slots.empty();
  if (options_.names) {
    std::erase_if(selection.slots, [&](const Slot& slot) { return !is_named(slot.id()); });
  } else if (options_.skipped) {
    std::ranges::for_each(selection.skipped, options_.skipped);
  }
  using Places = std::vector<Result<Slot>>;
  Result<Places> placed = Places();
  if (const std::optional<Store>& to = options_.destination) {
    store_.read_together(
        [&] { to->read_together([&] { placed = to->place_each(selection.slots); }); });
  } else {
    placed = Places(selection.slots.begin(), selection.slots.end());
  }
  SAVE_TRY(places, std::move(placed));
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const Slot& slot = selection.slots[i]; options_.shard.has(slot.id().name)) {
      listed_.push_back(places[i] ? SweptSlot{slot, std::move(*places[i]), cursor}
                                  : SweptSlot{slot, slot, cursor, places[i].error(), false});
    }
  }
  if (cursor_.empty()) {
    enqueue_missing();
  }
  return {};
}

Result<void> Batches::list_more() {
  const bool first = !std::exchange(started_, true);
  SAVE_TRY(page, !first || can_page() ? store_.backend_->list_page(cursor_) : Listing{});
  const std::string cursor = std::exchange(cursor_, page.next);
  paged_ = paged_ || !cursor_.empty();
  fraction_ = page.done;
  Selection selection{{}, options_.globs.empty() ? page.skipped : std::vector<std::string>()};
  for (SlotId& id : page.slots) {
    if (options_.globs.empty() || matches_any_glob(options_.globs, id.name)) {
      selection.slots.push_back(store_.slot_for(std::move(id)));
    }
  }
  // If paging is impossible or found nothing, select() lists the whole store. Its error explains an
  // empty result.
  if (cursor_.empty() && !found_any_ && selection.slots.empty()) {
    SAVE_TRY(whole, store_.select(options_.globs));
    return enqueue(std::move(whole), std::nullopt);
  }
  return enqueue(std::move(selection), cursor);
}

// A slot counts as deleted only if it is no longer listed, since a table may list a row that a
// lookup by name cannot find.
std::optional<Result<Bundle>> Batches::read(const SweptSlot& each) const {
  const Slot& slot = each.slot;
  SaveBackend& backend = *store_.backend_;
  auto found = backend.read(slot.id());
  if (found && !*found && !store_.names_one_slot() && !backend.traits().is_folder) {
    SAVE_TRY(again, each.cursor ? backend.list_page(*each.cursor) : backend.list());
    if (std::ranges::count(again.slots, slot.id().name, &SlotId::name) == 0) {
      return std::nullopt;
    }
    found = backend.read(slot.id());
    if (found && !*found) {
      return fail(ErrorCode::NotFound,
                  "{}: the store lists it, but cannot find it by its name; a slot's name must be "
                  "text or an integer",
                  slot.location());
    }
  }
  return found ? slot.as_save(std::move(*found)) : found.error();
}

Result<Batch> Batches::next() {
  const SaveBackend::Traits source = store_.backend_->traits();
  const SaveBackend::Traits target =
      options_.destination ? options_.destination->backend_->traits() : source;
  const bool is_large = target.is_one_file || (source.is_one_file && !target.is_folder);
  const std::size_t most = is_large           ? kOneFileFactor * kBatchSlots
                           : source.is_folder ? kBatchFiles
                                              : kBatchSlots;
  const std::size_t most_bytes = (is_large ? kOneFileFactor : 1) * kBatchBytes;
  Batch batch{.fraction =
                  paged_ ? fraction_
                         : static_cast<double>(taken_) / static_cast<double>(std::max<std::size_t>(
                                                             taken_ + listed_.size(), 1))};
  while (batch.slots.empty()) {
    const std::size_t wanted = next_batch_size_ == 0 ? most : std::min(next_batch_size_, most);
    while (listed_.size() < wanted && (!started_ || !cursor_.empty())) {
      SAVE_CHECK(list_more());
    }
    if (listed_.empty()) {
      break;
    }
    std::vector<SlotId> ids;
    for (std::size_t i = 0; i < std::min(wanted, listed_.size()); ++i) {
      ids.push_back(listed_[i].slot.id());
    }
    std::size_t bytes = 0;
    for (ReadAhead& ahead : store_.backend_->read_many(ids)) {
      SweptSlot each = std::move(listed_.front());
      listed_.pop_front();
      ++taken_;
      if (!each.has_place) {
        batch.slots.push_back(std::move(each));
      } else if (auto found =
                     ahead.bundle ? each.slot.as_save(std::move(ahead.bundle)) : read(each)) {
        bytes += *found ? (*found)->size() : 0;
        each.read = std::move(*found);
        batch.slots.push_back(std::move(each));
      }
      if (bytes >= most_bytes) {
        break;
      }
    }
    // Slots that were read ahead but did not fit are read again, so the next batch asks for only as
    // many as fit.
    next_batch_size_ = batch.slots.size() * most_bytes / std::max<std::size_t>(bytes, 1) + 1;
  }
  return batch;
}

}  // namespace save

// Chooses the destination slot for each slot that is copied into a store.
#include <algorithm>
#include <set>
#include <utility>

#include "backends/file/folder.hpp"
#include "base/error.hpp"
#include "save/store.hpp"

namespace save {
namespace {

// The name that the slot would have in a folder.
std::string name_of_its_file(const SlotId& id) {
  return id.file_name.empty() ? id.name : slot_of_file(id.file_name).name;
}

bool share_a_file_name(const std::vector<SlotId>& slots) {
  std::set<std::string> names;
  return !std::ranges::all_of(
      slots, [&](const SlotId& id) { return names.insert(name_of_its_file(id)).second; });
}

Result<void> check_places_distinct(const std::vector<Slot>& sources,
                                   const std::vector<Result<Slot>>& places) {
  std::set<std::vector<std::string>> read;
  std::set<std::vector<std::string>> containers;
  for (const Slot& source : sources) {
    std::vector<std::string> identity = source.identity();
    read.insert(identity);
    for (; !identity.empty(); identity.pop_back()) {
      containers.insert(identity);
    }
  }
  std::set<std::string> taken;
  for (const Result<Slot>& each : places) {
    if (!each) {
      continue;
    }
    const Slot& place = *each;
    std::vector<std::string> identity = place.identity();
    bool overlaps = containers.contains(identity);
    for (; !identity.empty(); identity.pop_back()) {
      overlaps = overlaps || read.contains(identity);
    }
    if (overlaps) {
      return hinted(fail(ErrorCode::Usage, "{}: the destination is the source", place.location()),
                    Remedy::WriteInPlace);
    }
    if (!taken.insert(place.location()).second) {
      return fail(ErrorCode::Ambiguous, "{}: two slots would both be written here",
                  place.location());
    }
  }
  return {};
}

}  // namespace

// If several slots came from files of one name, they cannot all get that name back, and are named
// after their slots. The whole source store is checked for such clashes, or a copy in several
// shards would put them all in one file.
Result<std::vector<SlotId>> Store::incoming_ids(const std::vector<Slot>& sources) const {
  std::vector<SlotId> ids;
  std::set<SaveBackend*> with_other_names;
  for (const Slot& source : sources) {
    ids.push_back(source.id());
    if (name_of_its_file(source.id()) != source.id().name) {
      with_other_names.insert(source.backend_.get());
    }
  }
  if (!backend_->traits().is_folder || names_one_slot()) {
    return ids;
  }
  bool shared = share_a_file_name(ids);
  for (auto store = with_other_names.begin(); !shared && store != with_other_names.end(); ++store) {
    SAVE_TRY(listing, (*store)->list());
    shared = share_a_file_name(listing.slots);
  }
  for (SlotId& id : ids) {
    if (shared && !id.file_name.empty()) {
      id.file_name.replace(0, name_of_its_file(id).size(), id.name);
    }
  }
  return ids;
}

Result<Slot> Store::place_one(const Slot& source, SlotId incoming) const {
  if (const std::optional<SlotId> named = backend_->named_slot()) {
    incoming.name = named->name;
  } else if (incoming.name.empty()) {
    return fail(ErrorCode::Usage, "{}: the save has no name of its own, so name its slot or file",
                name_);
  }
  SAVE_TRY(id, backend_->place(incoming));
  Slot place = slot_for(id);
  const std::vector<std::string> identity = source.identity();
  const std::string owner = without_suffix_part(id.file_name);
  if (identity.size() == 1 && owner != id.file_name &&
      identity == backend_->identity({id.name, owner})) {
    return fail(ErrorCode::Usage,
                "{}: that name is for a companion of the source itself; choose another",
                place.location());
  }
  place.copied_from_own_backup_ =
      identity.size() == 1 &&
      identity == backend_->identity({id.name, id.file_name + Bundle::kGameBackup});
  return place;
}

Result<std::vector<Result<Slot>>> Store::place_each(const std::vector<Slot>& sources) const {
  if (names_one_slot() && sources.size() > 1) {
    return fail(ErrorCode::Usage, "{}: this is one slot, but there are {} saves to write", name_,
                sources.size());
  }
  SAVE_TRY(ids, incoming_ids(sources));
  std::vector<Result<Slot>> places;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Result<Slot> place = place_one(sources[i], std::move(ids[i]));
    if (!place && place.error().code != ErrorCode::Refused) {
      return place.error();
    }
    places.push_back(place ? std::move(place) : within(sources[i].location(), place.error()));
  }
  SAVE_CHECK(check_places_distinct(sources, places));
  return places;
}

Result<std::vector<Slot>> Store::place(const std::vector<Slot>& sources) const {
  SAVE_TRY(each, place_each(sources));
  std::vector<Slot> places;
  for (Result<Slot>& place : each) {
    SAVE_CHECK(place);
    places.push_back(std::move(*place));
  }
  return places;
}

}  // namespace save

#include "runtime/slots/loading.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "formats/model.hpp"
#include "formats/wrappers/aes.hpp"
#include "runtime/roots/sections.hpp"
#include "runtime/slots/existing_save.hpp"
#include "runtime/slots/generations.hpp"
#include "save/retired.hpp"

namespace save {
namespace {

// Damage at the start of an encrypted save gives the same error as a wrong password.
bool needs_other_password(const Error& error) {
  return error.code == ErrorCode::Usage ||
         std::ranges::count(error.hints, Remedy::GivePassword, &Hint::remedy) > 0;
}

bool may_be_damage(const Error& error) {
  return error.code == ErrorCode::Damaged || error.code == ErrorCode::NotFound ||
         needs_other_password(error);
}

Result<void> check_sections_intact(const LoadedSave& loaded) {
  const Model& model = loaded.root.model();
  std::vector<Finding> faults = model.check();
  faults.insert(faults.begin(), model.findings.begin(), model.findings.end());
  if (const Finding* error = first_error(faults)) {
    return fail(ErrorCode::Damaged, "{}: {}", model.name(), error->message);
  }
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    if (const Result<ViewPtr> payload = model.payload(i); !payload) {
      return model.locate(i, {ErrorCode::Damaged, payload.error().message});
    }
  }
  return {};
}

class NewestSearch {
 public:
  explicit NewestSearch(const GameStore& store) : store_(store) {}

  // Returns whether the search is over.
  Result<bool> consider(const std::string& name, const OpenedSlot& place,
                        bool is_own_backup = false) {
    Result<LoadedSave> loaded = prepare_load(store_, name, place);
    const Result<void> intact = loaded ? check_sections_intact(*loaded) : loaded.error();
    const bool is_main = split_slot_name(name, store_.storage().settings).kind == Generation::Main;
    if (!intact &&
        (!may_be_damage(intact.error()) || (is_main && needs_other_password(intact.error())))) {
      return intact.error();
    }
    // A save with a damaged section is used only if no save is intact.
    if (intact || (loaded && !best_)) {
      best_.emplace(std::move(*loaded));
      best_->is_own_backup = is_own_backup;
      for (const Error& error : skipped_) {
        best_->prepared.findings.push_back(
            {.code = "fell-back",
             .severity = Severity::Warning,
             .message = fmt::format("{} was loaded instead of {}",
                                    best_->root.name() + (is_own_backup ? "'s backup" : ""),
                                    error.message)});
      }
    }
    if (!intact) {
      skipped_.push_back(intact.error());
    }
    return static_cast<bool>(intact);
  }

  Result<LoadedSave> result(const Slot& main) && {
    // Only an encrypted save that opens shows that the password is right.
    if (const auto locked = std::ranges::find_if(skipped_, needs_other_password);
        locked != skipped_.end() &&
        (!best_ || std::ranges::count(best_->root.wrappers(), kAes.id) == 0)) {
      return *locked;
    }
    if (best_) {
      return std::move(*best_);
    }
    if (skipped_.empty()) {
      return fail(ErrorCode::NotFound, "{}: there is no save, autosave or backup", main.location());
    }
    const auto damaged = std::ranges::find_if(
        skipped_, [](const Error& error) { return error.code != ErrorCode::NotFound; });
    return damaged == skipped_.end() ? skipped_.front() : *damaged;
  }

 private:
  const GameStore& store_;
  std::optional<LoadedSave> best_;
  std::vector<Error> skipped_;
};

}  // namespace

Result<LoadedSave> prepare_load(const GameStore& store, const std::string& name,
                                const OpenedSlot& place) {
  SAVE_TRY(root, store.parse(place));
  SAVE_TRY(prepared, migrate_root(root, store.storage().project, store.storage().format->id));
  std::ranges::move(read_retired(root.bundle()).findings, std::back_inserter(prepared.findings));
  return LoadedSave{name, {place.slot, root.bundle()}, root, std::move(prepared)};
}

Result<LoadedSave> find_newest_sound(const GameStore& store, const std::string& main) {
  SAVE_TRY(candidates, newest_first(store, main));
  SAVE_TRY(slot, store.slot(main));
  const bool has_backups = std::ranges::count(candidates, Generation::Backup, &Relative::kind) > 0;
  // Every slot has one backup of its own. It matters only where there are no numbered ones.
  const auto own_backup =
      has_backups ? std::optional<Bundle>() : SlotAccess::backend(slot).backup(slot.id(), {});
  std::optional<OpenedSlot> spare;
  std::uint64_t spare_serial = 0;
  if (own_backup && *own_backup) {
    spare = {slot, *own_backup};
    const Result<Document> root = store.parse(*spare);
    const SlotMetadata metadata =
        root ? metadata_of(*root, *store.storage().format) : SlotMetadata();
    spare_serial = metadata.serial;
    if (std::ranges::any_of(candidates, [&](const Relative& each) {
          return each.metadata && !may_share_playthrough(*each.metadata, metadata);
        })) {
      spare.reset();
    }
  }
  NewestSearch search(store);
  const auto try_spare = [&]() -> Result<bool> {
    return spare ? search.consider(main, *std::exchange(spare, std::nullopt), true) : false;
  };
  bool main_failed = false;
  for (const Relative& each : candidates) {
    // A slot that has only ever had autosaves is not missing.
    if (each.is_empty() && !has_backups && !spare) {
      continue;
    }
    SAVE_TRY(by_spare, main_failed && each.metadata && each.metadata->serial < spare_serial
                           ? try_spare()
                           : false);
    SAVE_TRY(place, store.read(each.name));
    SAVE_TRY(found, by_spare ? true : search.consider(each.name, place));
    if (found) {
      return std::move(search).result(slot);
    }
    main_failed = main_failed || each.kind == Generation::Main;
  }
  SAVE_CHECK(try_spare());
  return std::move(search).result(slot);
}

}  // namespace save

// Finds the saves that a game keeps on this machine, and separates them from its settings.
#include <algorithm>
#include <set>

#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/view.hpp"
#include "os/files.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

// A registry file may also hold the keys of other games, which must not be wiped.
Result<bool> holds_one_game(const std::string& path, const Bytes& bytes) {
  const Result<prefs::FilePtr> file = prefs::File::read(bytes);
  if (!file) {
    return within(path, file.error());
  }
  const auto games = std::ranges::count_if((*file)->sections, &prefs::Section::has_prefs);
  if (games > 1) {
    return hinted(
        fail(ErrorCode::Ambiguous, "{}: it holds the PlayerPrefs of {} games", path, games),
        Remedy::NamePrefs, path);
  }
  return games == 1;
}

}  // namespace

Result<LocalSaves> Store::local_saves(const std::vector<std::string>& globs,
                                      const std::vector<Store>& prefs) const {
  if (!backend_->traits().is_folder || names_one_slot()) {
    return hinted(fail(ErrorCode::Usage, "{}: it is not a folder", name_), Remedy::NameGameFolder);
  }
  LocalSaves found;
  std::set<std::vector<std::string>> seen;
  const auto add = [&](const Slot& slot, const Bundle& bundle, bool certain) {
    const SlotId& id = slot.id();
    if (const auto identity = slot.identity();
        identity.size() > 1 && !seen.insert(identity).second) {
      return;
    }
    if (globs.empty()) {
      (certain || is_surely_a_save(id.file_name, bundle, keys_) ? found.saves : found.doubtful)
          .push_back(slot);
    } else if (matches_any_glob(globs, id.name) || matches_any_glob(globs, id.file_name)) {
      found.saves.push_back(slot);
    }
  };
  std::vector<Store> stores = prefs;
  std::set<std::string> named_files;
  for (const Store& store : prefs) {
    const std::vector<std::string> identity = store.backend_->identity({});
    if (!store.backend_->describe({}).starts_with("prefs:") || store.names_one_slot()) {
      return hinted(
          fail(ErrorCode::Usage, "{}: it is not a whole store of PlayerPrefs", store.name_),
          Remedy::NamePrefs);
    }
    named_files.insert(identity.empty() ? "" : identity.front());
  }
  SAVE_TRY(files, backend_->list());
  for (const SlotId& id : files.slots) {
    const Slot slot(backend_, id);
    SAVE_TRY(bundle, slot.read());
    if (!prefs::flavour_of(bundle.data().view())) {
      add(slot, bundle, false);
      continue;
    }
    // A file with several games is not an error if `prefs` names it, since that location selects
    // one game.
    const Result<bool> has_keys = holds_one_game(slot.location(), bundle.data());
    if (!has_keys && !named_files.contains(os::file_identity(slot.location()))) {
      return has_keys.error();
    }
    if (has_keys && *has_keys) {
      SAVE_TRY(store, open(format_location({"prefs", slot.location()})));
      stores.push_back(store);
    }
  }
  for (const Store& store : stores) {
    SAVE_TRY(keys, store.backend_->list());
    for (const SlotId& id : keys.slots) {
      const Slot slot(store.backend_, id);
      SAVE_TRY(bundle, slot.read());
      add(slot, bundle, !store.backend_->traits().holds_settings);
    }
  }
  return found;
}

}  // namespace save

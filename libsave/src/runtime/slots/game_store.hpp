// A game's store as its save system sees it: saves in one format, among the game's other files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/roots/metadata.hpp"
#include "save/store.hpp"

namespace save {

/// All that is needed to open the store. A background save has a copy of its own.
struct Storage {
  SaveBackendSettings settings;
  std::string home;
  SaveBackendRegistry backends;
  const RootFormat* format;
  Project project;
};

/// A slot, and all that it holds.
struct OpenedSlot {
  /// The bytes that a load reads: the save, or its .bak if the save is missing. Null if neither.
  const Bytes* save() const;
  /// Whether the slot has never had a save, and so holds at most a retired list.
  Result<bool> is_unused() const;

  Slot slot;
  std::optional<Bundle> current;
};

/// It lasts for one call of the save system, and must not outlive `storage`.
class GameStore {
 public:
  static Result<GameStore> open(const Storage& storage);

  const Storage& storage() const { return *storage_; }
  bool is_folder() const { return store_.folder().has_value(); }
  /// In a folder, the slot is NAME.json or NAME.xml, or a save in the format with the same name and
  /// another extension. Any other file, such as NAME.meta, belongs to the game and is left alone.
  Result<Slot> slot(const std::string& name) const;
  Result<OpenedSlot> read(const std::string& name) const;
  Result<Document> parse(const OpenedSlot& place) const;
  /// It reads only the start of the save, if that has the metadata. An empty slot is NotFound, and
  /// a save in another format is Refused.
  Result<SlotMetadata> metadata(const std::string& name) const;
  /// Returns the highest number that follows `prefix` in a slot's name. It returns 0 if the store
  /// is not a folder, since a database may have too many slots to list at each save.
  int highest_number_after(const std::string& prefix) const;
  /// The rows of a load menu.
  Result<std::vector<SlotInfo>> describe_slots(
      const std::function<bool(const std::string&)>& is_wanted) const;

 private:
  GameStore(const Storage& storage, Store store) : storage_(&storage), store_(std::move(store)) {}

  ReadOptions read_options() const;
  bool may_be_save_file(const std::string& path) const;
  std::optional<SlotMetadata> metadata_in_start(const Slot& slot) const;
  Result<std::string> screenshot(const std::string& name) const;
  Result<std::vector<std::string>> names() const;

  const Storage* storage_;
  Store store_;
};

}  // namespace save

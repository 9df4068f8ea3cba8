// The extension point for storage. A backend moves bytes and knows nothing of what they mean.
// Programs use backends through save/store.hpp, which adds the checks that all of them share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/bundle.hpp"
#include "save/bytes.hpp"
#include "save/export.hpp"
#include "save/result.hpp"

namespace save {

/// `SCHEME:TARGET?NAME=VALUE&…`, percent-decoded.
struct Location {
  std::string scheme;
  std::string target;
  std::map<std::string, std::string> options{};
};

/// Names a slot within its store.
struct SlotId {
  std::string name;
  std::string file_name{};  ///< The file that the slot is or came from. May be empty.
};

/// What a store holds.
struct Listing {
  std::vector<SlotId> slots;           ///< In name order.
  std::vector<std::string> skipped{};  ///< What lies in the store and is not a slot.
  std::string next{};  ///< For a page: the next page's cursor, or empty after the last page.
  double done = 1;     ///< For a page: the estimated fraction of the store listed so far.
};

/// Whether a write keeps what it replaces.
enum class Backup : std::uint8_t { Keep, Skip };

/// What read_many() found for one slot. If `known` is false, the caller must call read().
struct ReadAhead {
  bool known = false;
  std::optional<Bundle> bundle{};
};

/// The arguments of one write().
struct SlotWrite {
  SlotId slot;
  Bundle next;
  std::optional<Bundle> previous;
  Backup backup = Backup::Keep;
  std::string mark{};  ///< If not empty, mark_of() returns it until a write sets another.
  /// If `previous` is damaged or missing, this is the slot's intact backup. It stays the backup,
  /// whatever `backup` says. A backend should also keep a copy of both until remove().
  std::optional<Bundle> sound_backup{};
};

/// The arguments of one remove().
struct SlotRemoval {
  SlotId slot;
  Bundle current;
};

/// One opened location, for one thread at a time. Only write() may create anything.
class SAVE_API SaveBackend {
 public:
  /// How a backend differs from a plain table of slots.
  struct Traits {
    bool stream = false;  ///< A pipe: read once or written once, and never read back.
    /// write() reads back by itself, while it still blocks other writers. Otherwise Slot reads
    /// back, and may then see a later write.
    bool reads_back = false;
    bool holds_settings = false;  ///< Some slots may be settings rather than saves.
    bool is_folder = false;       ///< Its slots are files, which users know by their file names.
    /// Each call reads or rewrites the whole store, so a batch should have as many slots as fit.
    bool is_one_file = false;
  };

  SaveBackend() = default;
  SaveBackend(const SaveBackend&) = delete;
  SaveBackend& operator=(const SaveBackend&) = delete;
  virtual ~SaveBackend() = default;

  /// The same on every call.
  virtual Traits traits() const { return {}; }
  /// The slot that the location names. None for a whole store.
  virtual std::optional<SlotId> named_slot() const { return std::nullopt; }
  /// A location that leads back to the slot, with no password in it.
  virtual std::string describe(const SlotId& slot) const = 0;
  /// Names the slot however it was reached, outermost container first. If one identity starts
  /// with another, writing to either changes the other. Empty where nothing is stored yet.
  virtual std::vector<std::string> identity(const SlotId& slot) { return {describe(slot)}; }

  /// Every slot, also where the location names one.
  virtual Result<Listing> list() = 0;
  /// Where a slot that arrives under this id belongs. Fails if the store cannot hold the name.
  virtual Result<SlotId> place(const SlotId& incoming) { return incoming; }
  /// Fills in what the store knows of the slot's file name.
  virtual Result<SlotId> complete(const SlotId& slot) { return slot; }
  /// None if no part of the slot, or the whole store, exists.
  virtual Result<std::optional<Bundle>> read(const SlotId& slot) = 0;

  /// Stores `next` whole or not at all, and only if the slot still holds `previous`; else fails
  /// with Conflict. With Backup::Keep, `previous` becomes the slot's one backup.
  virtual Result<void> write(const SlotId& slot, const Bundle& next,
                             const std::optional<Bundle>& previous, Backup backup) = 0;
  /// What the write of `current` replaced. None if there is no backup; Refused if there is one,
  /// but the slot has changed since. If `current` has no parts, the latest backup is wanted,
  /// whatever the slot holds now.
  virtual Result<std::optional<Bundle>> backup(const SlotId& /*slot*/, const Bundle& /*current*/) {
    return std::optional<Bundle>();
  }

  // The next four are optional. They make a sweep of a large store fast, and let it be undone.

  /// Lists a few hundred slots. The cursor of the first page is empty.
  virtual Result<Listing> list_page(const std::string& /*cursor*/) { return list(); }
  /// For each slot, what read() would give, if that is small and quick to get.
  virtual std::vector<ReadAhead> read_many(std::span<const SlotId> slots) {
    return std::vector<ReadAhead>(slots.size());
  }
  /// Does each write as write() would. One failure must not fail the others.
  virtual std::vector<Result<void>> write_many(std::span<const SlotWrite> writes);
  /// The last SlotWrite::mark that was written to the slot. Empty if there is none.
  virtual Result<std::string> mark_of(const SlotId& /*slot*/) { return std::string(); }

  /// Everything that remove() would delete, for people to read.
  virtual Result<std::vector<std::string>> belongings(const SlotId& slot) {
    return std::vector{describe(slot)};
  }
  /// Refused if remove() would delete data that a copy of the slot does not hold.
  virtual Result<void> check_movable(const SlotId& /*slot*/) { return {}; }
  /// Refused if it is unsafe to delete the slot with the identity `source` after copying it here,
  /// as when this store is a replica.
  virtual Result<void> check_move_from(const std::vector<std::string>& /*source*/) { return {}; }
  /// Refused if the slot cannot hold these bytes, as far as that is known without writing them.
  virtual Result<void> check_storable(const SlotId& /*slot*/, const Bundle& /*next*/) { return {}; }
  /// Deletes the slot's backups and then the slot, if it still holds `current`.
  virtual Result<void> remove(const SlotId& slot, const Bundle& current) = 0;
  /// remove() for a move, after check_movable(). A backend that can repeats that check while it
  /// blocks other writers.
  virtual Result<void> remove_moved(const SlotId& slot, const Bundle& current) {
    return remove(slot, current);
  }
  /// What read() would give after a write of `next`, for a backend that keeps a save's content and
  /// not its bytes. With `must_be_whole`, it is Refused if any of the content would not be kept.
  virtual Result<Bundle> stored_form(const Bundle& next, bool /*must_be_whole*/) { return next; }
  /// The first `size` bytes of the slot's main part, for a load menu. If it returns none, for
  /// whatever reason, the caller reads the whole slot.
  virtual std::optional<std::string> read_head(const SlotId& /*slot*/, std::size_t /*size*/) {
    return std::nullopt;
  }
  /// Runs `reads`, which changes nothing. Its calls may all be answered from one state of the
  /// store.
  virtual void read_together(const std::function<void()>& reads) { reads(); }
  /// Does each removal as remove() would. One failure must not fail the others.
  virtual std::vector<Result<void>> remove_many(std::span<const SlotRemoval> removals);
};

/// What a file's name and first bytes say about it. It lets a folder find slots and their
/// companions without knowing any format.
struct FileTraits {
  bool is_save = false;  ///< It is a save, whether intact or damaged.
  bool has_log = false;
  bool has_screenshot = false;
  bool read_from_backup = false;  ///< Its game reads the .bak where the file itself is missing.
  /// A packed save with a name that saves do not have, such as `slot1.gz`. It may be a copy of
  /// `slot1.json`, which then keeps the slot's name.
  bool is_packed_copy = false;
};

/// How much of a file's start a FileJudge needs.
inline constexpr std::size_t kJudgedBytes = 512;
/// Called with views that last only for the call.
using FileJudge = std::function<FileTraits(std::string_view file_name, std::string_view head)>;

/// What every backend is opened with.
struct BackendOptions {
  std::size_t max_size = kDefaultMaxSize;
  bool expect_store = false;  ///< A path that does not exist yet is meant as a folder.
  FileJudge judge = [](std::string_view, std::string_view) { return FileTraits{.is_save = true}; };
  /// Called with each warning about the store as a whole, on the thread that uses it. May be empty.
  std::function<void(const std::string&)> warn{};
};

/// Describes a backend and opens it. What its functions refer to must outlive it.
struct SaveBackendProvider {
  std::string id;                    ///< Such as "local-file".
  std::string scheme;                ///< Such as "file".
  std::vector<std::string> options;  ///< Those that a location may give. Any other is an error.
  /// Must not create or change anything in storage.
  std::function<Result<std::unique_ptr<SaveBackend>>(const Location&, const BackendOptions&)> open;
  /// Why the backend cannot run here, or nothing if it can. Calling it may load a library.
  std::function<std::string()> unavailable_reason = [] { return std::string(); };
  std::string example{};       ///< A location, for people.
  bool takes_path = false;     ///< A location's target is a local path, and not a server's address.
  std::string display_name{};  ///< For a settings screen. If it is empty, add() sets it to the id.
};

/// The backends that locations may name. It owns its providers, and a copy is independent.
class SAVE_API SaveBackendRegistry {
 public:
  /// Starts with the built-in providers.
  SaveBackendRegistry();

  /// Fails, and changes nothing, if the id or the scheme is taken.
  Result<void> add(SaveBackendProvider provider);
  /// Valid until the next add().
  std::span<const SaveBackendProvider> providers() const { return providers_; }
  /// Whether a provider has this scheme, and its targets are local paths.
  bool takes_path(std::string_view scheme) const;
  /// An unknown or unavailable backend is an error, never a fall-back to another.
  Result<std::unique_ptr<SaveBackend>> open(const Location& location,
                                            const BackendOptions& options) const;

 private:
  std::vector<SaveBackendProvider> providers_;
};

}  // namespace save

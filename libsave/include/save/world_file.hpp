// Keeps a world in Wyrd.Ecs's files: by whole checkpoints, or continuously, by a log.
//
// Each flush is a log segment of its own that appears whole or not at all, so after a crash the
// files hold the world as it was at the end of some tick, and never half of one.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "save/codecs.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"
#include "save/save_system.hpp"

namespace save::wyrd {

/// How often the two background threads work.
struct LogOptions {
  std::chrono::milliseconds flush_every = std::chrono::seconds(1);
  std::chrono::milliseconds merge_every = std::chrono::minutes(1);
};

/// What a load found.
struct LoadedWorld {
  std::int32_t tick = 0;
  std::size_t records = 0;        ///< How many were restored.
  std::vector<Finding> findings;  ///< Warnings, such as of a type that is not registered.
};

/// Call it from one thread. Its own threads see only encoded bytes, and never the game's world.
class SAVE_API WorldFile {
 public:
  /// `path` is the checkpoint's, and the log lies beside it. It may also be the location of a slot
  /// in one of `backends`, such as "sqlite:game.db?slot=world". Nothing is opened yet.
  WorldFile(const std::string& path, CodecRegistry codecs, SaveBackendRegistry backends = {});
  WorldFile(const WorldFile&) = delete;
  WorldFile& operator=(const WorldFile&) = delete;
  /// Calls stop(), and ignores any failure.
  ~WorldFile();

  /// An empty list of changes, which must not outlive this object.
  Changes changes() const;
  /// The tick of the last state that was loaded, saved or committed.
  std::int32_t tick() const;

  /// Reads the checkpoint and replays the log, migrates and decodes every record, and only then
  /// calls the codecs' `restore`, which should find the game's world empty. No file is NotFound.
  /// Records of unregistered types are kept for later saves. The files are never changed.
  Result<LoadedWorld> load();
  /// Forgets the loaded world, with the records that were kept from it. The files are not touched.
  Result<void> new_world();
  /// Replaces the checkpoint and the log with this whole world, all at once, and keeps a backup.
  /// With OwnSave, files that this object neither loaded nor wrote are Refused.
  Result<void> save(const Changes& world, Replace replace = Replace::OwnSave);

  /// save(), then starts the log. load() and save() fail until stop().
  Result<void> start(const Changes& world, const LogOptions& options = {},
                     Replace replace = Replace::OwnSave);
  /// Queues the next tick, unless nothing changed. It waits only if 64 MiB are queued already.
  /// Once a tick could not be encoded or written, or another program has replaced the checkpoint,
  /// this and flush() return that error, and the files stay at the last whole flush. To go on,
  /// stop() and start(), which needs AnySave to replace what another program wrote.
  Result<void> commit(const Changes& changes);
  /// Returns once every committed tick is on the disk.
  Result<void> flush();
  /// Flushes, merges the log into the checkpoint and ends the threads, even after a failure.
  Result<void> stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace save::wyrd

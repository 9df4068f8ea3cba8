// Each subsystem of a game owns one section of the save, and registers to capture and restore
// it. Owners, their registry and the SaveSystem that uses them stay on one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"

namespace save {

/// Keeps something registered for as long as it lives. It may outlive the registry. Ending it saves
/// nothing: call SaveSystem::capture_root() first, or the next save reports a failure.
class [[nodiscard]] Registration {
 public:
  Registration() = default;
  /// `undo` runs once, when the registration ends.
  explicit Registration(std::function<void()> undo) : undo_(std::move(undo)) {}
  Registration(Registration&& other) noexcept : undo_(std::exchange(other.undo_, nullptr)) {}
  Registration& operator=(Registration&& other) noexcept {
    if (this != &other) {
      end();
      undo_ = std::exchange(other.undo_, nullptr);
    }
    return *this;
  }
  ~Registration() { end(); }

  /// Unregisters now. Calling it again does nothing.
  void end() {
    if (const auto undo = std::exchange(undo_, nullptr)) {
      undo();
    }
  }

 private:
  std::function<void()> undo_;
};

template <>
inline constexpr bool kMustBeKept<Result<Registration>&&> = true;

/// Owns one section. An exception from capture(), restore() or reset() is caught and reported like
/// a returned Error. The other functions must not throw.
class SAVE_API PackageOwner {
 public:
  /// Turns gathered values into a payload. It is called once, perhaps on another thread, so it
  /// must own all that it reads.
  using Encoder = std::function<Result<std::string>()>;

  PackageOwner() = default;
  PackageOwner(const PackageOwner&) = delete;
  PackageOwner& operator=(const PackageOwner&) = delete;
  virtual ~PackageOwner() = default;

  /// The section's id, such as "com.game.crafting". It must not change while registered.
  virtual std::string package_id() const = 0;
  /// The version of what capture() writes and restore() reads. Older sections are migrated to it.
  virtual std::int32_t schema_version() const = 0;
  /// The state as JSON text. After a failure the save keeps the section that it had.
  virtual Result<std::string> capture() = 0;
  /// Replaces all of the state with a saved one. After a failure the owner is reset(), and the
  /// section stays in later saves as it was.
  virtual Result<void> restore(std::string_view payload) = 0;
  /// Returns to the state of a new game. Called in place of restore() if there is no section.
  virtual Result<void> reset() { return {}; }

  /// While false, the owner is neither restored nor captured. See SaveSystem::deliver_pending().
  virtual bool ready() const { return true; }
  /// Lower numbers are restored first, and equal ones in the order of their ids.
  virtual int priority() const { return 0; }
  /// The id of an owner that is restored before this one, whatever their priorities, if it is
  /// registered by the end of the load or of deliver_pending(). If it fails, this one is still
  /// restored. May be empty.
  virtual std::string parent() const { return {}; }
  /// Returns and clears what the owner has to report besides success or failure. It is asked after
  /// each capture and restore, and the findings go into that call's report.
  virtual std::vector<Finding> take_findings() { return {}; }
  /// What a SaveSystem calls to capture. By default it calls capture(). An owner with much state
  /// can copy its values here, and leave the text to the thread of a background save.
  virtual Result<Encoder> capture_values() {
    SAVE_TRY(payload, capture());
    return Encoder([text = std::move(payload)]() mutable { return std::move(text); });
  }
};

/// The owners by package id. It never owns them: each must outlive its Registration.
class SAVE_API SaveOwnershipRegistry {
 public:
  enum class Event : std::uint8_t { Registered, Unregistered };
  /// It may register and unregister, and must not throw.
  using Listener = std::function<void(Event, const std::string& package_id)>;

  SaveOwnershipRegistry();
  SaveOwnershipRegistry(const SaveOwnershipRegistry&) = delete;
  SaveOwnershipRegistry& operator=(const SaveOwnershipRegistry&) = delete;
  ~SaveOwnershipRegistry();

  /// After a load or a new game, the owner is restored or reset before this returns, so it must be
  /// fully constructed. Fails, and changes nothing, for an id that is empty, "root" or taken, and
  /// for an owner that would be its own ancestor.
  Result<Registration> add(PackageOwner& owner);
  /// Null if no owner has the id.
  PackageOwner* find(const std::string& package_id) const;
  /// The ids of all owners, sorted.
  std::vector<std::string> packages() const;
  /// Calls `listener` after each later change, until the result is destroyed.
  Registration subscribe(Listener listener);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace save

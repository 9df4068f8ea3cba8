// The one error style of libsave: a function that can fail returns Result<T>, and does not throw
// unless memory or threads run out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "save/export.hpp"

namespace save {

/// The kinds of failure. Later releases may add more.
enum class ErrorCode : std::uint8_t {
  Usage,        ///< A location, path, value or option that makes no sense.
  NotFound,     ///< No such file, table, slot, section or path.
  Unavailable,  ///< An unknown backend, or one that cannot run here.
  Io,           ///< The storage failed.
  Damaged,      ///< The bytes are not a save that can be read.
  Limit,        ///< The save is too large or too deep.
  Project,      ///< The project file is wrong.
  Ambiguous,    ///< A name or path matches more than one thing.
  Conflict,     ///< The slot changed between our read and our write.
  Refused,      ///< Continuing would lose or misread data.
  Interrupted,  ///< The user stopped it.
};

/// The stable spelling used in reports, such as "not-found".
SAVE_API std::string_view to_string(ErrorCode code);

/// What a failure left in storage.
enum class StorageState : std::uint8_t { Unchanged, Changed, Unknown };

/// A place in a text. `offset` counts bytes from 0; `line` and `column` count characters from 1,
/// and are 0 in binary data.
struct Position {
  std::size_t offset = 0;
  std::size_t line = 1;
  std::size_t column = 1;
};

/// What a caller can do about an error or a finding. Later releases may add more.
enum class Remedy : std::uint8_t {
  RaiseMaxSize,      ///< Raise `max_size`.
  GivePassword,      ///< Set ReadOptions::password.
  SetLoginVariable,  ///< Put the server's password in the environment variable `argument`.
  ReadAsFormat,      ///< Set ReadOptions::format to `argument`.
  ReadAsFile,        ///< Read the whole prefs file `argument` as a document.
  ReadEarlierTick,   ///< Set ReadOptions::tick to `argument`, the last tick that is complete.
  Salvage,           ///< Call repair() with `salvage`, to keep what is complete.
  SalvageFirst,      ///< Call repair() with `salvage`, to keep the first of two documents.
  RestoreBackup,     ///< Call Slot::restore(). `argument` is the backup's folder, if it has one.
  KeepBackup,        ///< Write with Backup::Keep, so that there is a backup the next time.
  Overwrite,         ///< Set PutOptions::overwrite.
  WriteInPlace,      ///< Replace the slot instead of copying to it.
  WriteElsewhere,    ///< Write to another slot instead of replacing this one.
  NameSection,       ///< Set Address::section, so that the path starts at a payload.
  NameRecord,        ///< Set Address::section to a record of the world.
  NameGameFolder,    ///< Call local_saves() on the folder that the game saves in.
  NamePrefs,         ///< Give local_saves() a prefs store: one game of the file `argument`, if set.
  NameProject,       ///< Give a project that was loaded from a file.
  NameEntityKey,     ///< Set DiffOptions::entity_key.
  NameVersionPath,   ///< Give draft_project() a `version_path`. `argument` is its guess, if any.
  AddStep,           ///< Add the missing step to the project.
  AllowExec,         ///< Set `allow_exec`.
  Bless,             ///< Set ReplayOptions::bless, which writes the file `argument`.
  AllowLoss,         ///< Add the paths in `argument`, one a line, to FixOptions::drops.
  DeclareWrappers,   ///< No reader knows the file. If it is a known format inside the game's own
                     ///< header or cipher, declare those in the project file. `argument` says what
                     ///< the file is, if that is known.
  DeclareHeader,     ///< Declare a header of `argument` bytes in the project's wrappers.
  NameNewRun,        ///< Skip the slots that this run has changed, or give the run another name.
};

/// Advice as data. A message is complete without its hints, and each program puts them into words
/// that suit its own options.
struct Hint {
  friend bool operator==(const Hint&, const Hint&) = default;

  Remedy remedy;
  std::string argument{};  ///< Empty unless the remedy describes it.
};

/// Why a call failed, and what it left in storage.
struct Error {
  ErrorCode code = ErrorCode::Usage;
  /// Names the place and the cause. It may quote a save: show it through printable().
  std::string message{};
  std::string section{};  ///< Empty where no section applies.
  std::optional<Position> position{};
  StorageState storage = StorageState::Unchanged;
  /// The cause affects the whole store, such as a lost connection, so other slots will fail too.
  bool store_wide = false;
  std::vector<Hint> hints{};
};

/// A value or an Error. Test it before use: the accessors of the other state throw.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

/// Success, or an Error.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_.has_value(); }
  const Error& error() const { return error_.value(); }

 private:
  std::optional<Error> error_;
};

/// True for a result whose destructor undoes the call, such as a Registration. SAVE_CHECK would
/// destroy it at once, and so does not compile with it.
template <class T>
inline constexpr bool kMustBeKept = false;

}  // namespace save

/// Returns the error of `expression`, if it has one, from the calling function.
#define SAVE_CHECK(expression) SAVE_CHECK_NUMBERED(expression, __COUNTER__)
// Each use has a variable of its own, so that one inside another's lambda shadows nothing.
#define SAVE_CHECK_NUMBERED(expression, number) SAVE_CHECK_AS(expression, number)
#define SAVE_CHECK_AS(expression, number)                                               \
  do {                                                                                  \
    if (auto&& save_checked_##number = (expression); !save_checked_##number) {          \
      static_assert(!::save::kMustBeKept<decltype(save_checked_##number)>,              \
                    "this would end the registration at once; keep it, with SAVE_TRY"); \
      return save_checked_##number.error();                                             \
    }                                                                                   \
  } while (false)

/// As SAVE_CHECK, and on success declares the variable `name` with the value.
#define SAVE_TRY(name, expression)   \
  auto name##_result = (expression); \
  if (!name##_result) {              \
    return name##_result.error();    \
  }                                  \
  auto& name = *name##_result  // NOLINT(bugprone-macro-parentheses): a declarator

// All that a slot holds: the save, and the companions that move and are wiped with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/export.hpp"

namespace save {

/// Copies share the bytes.
struct SAVE_API Bundle {
  /// The names of parts. For files, all but the screenshot are what follows the save's file name.
  static constexpr const char* kMain = "";
  static constexpr const char* kGameBackup = ".bak";
  static constexpr const char* kRetired = ".retired";
  static constexpr const char* kLog = ".wal.";              ///< Then the segment's start tick.
  static constexpr const char* kScreenshot = "screenshot";  ///< Then the image's extension.

  /// The start tick in the name of a log segment. None for any other part.
  static std::optional<std::int32_t> log_start(std::string_view part);

  Bundle() = default;
  /// A save with no companions.
  Bundle(Bytes main);
  Bundle(std::string main);

  /// Null if there is no such part.
  const Bytes* find(std::string_view part) const;
  /// The main part, or no bytes if the slot has only companions.
  Bytes data() const;
  /// Of all parts together.
  std::size_t size() const;
  /// Whether any part is a log segment.
  bool has_log() const;
  /// The names of all parts but the main one.
  std::vector<std::string> companions() const;

  friend bool operator==(const Bundle& a, const Bundle& b) { return a.parts == b.parts; }

  std::map<std::string, Bytes, std::less<>> parts;
  /// A write of several files was interrupted. `parts` is its intended result, and the next write
  /// to the slot finishes it.
  bool interrupted = false;
};

}  // namespace save

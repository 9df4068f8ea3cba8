// What differs between two saves, as data. Every difference in data is reported unless a rule asks
// to leave it out; white space, escapes, JSON member order and section order do not count as
// differences.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

/// What became of a section or a value.
enum class SaveDiffOperation : std::uint8_t { Added, Removed, Modified, Unchanged };

/// A real difference that is rarely of interest.
enum class Noise : std::uint8_t {
  Reorder,    ///< A keyed list in another order.
  Float,      ///< Two non-integers at most one float32 step apart.
  Timestamp,  ///< Two clock readings.
  Spelling,   ///< One number written in two ways.
};

/// The stable spellings used in reports.
SAVE_API std::string_view to_string(SaveDiffOperation operation);
SAVE_API std::string_view to_string(Noise noise);

/// One difference inside the root or a payload.
struct Change {
  SaveDiffOperation operation = SaveDiffOperation::Modified;
  std::string path{};  ///< Valid in the second save, or in the first for a removal.
  /// Exact text. Both are absent where only a place changed, as in a reorder.
  std::optional<std::string> old_value{};
  std::optional<std::string> new_value{};
  std::optional<Noise> noise{};
  /// For people: the gist of an added or removed object or list, or what moved. May be empty.
  std::string summary{};
  /// For people: what the values mean, such as the names of an enum, or what the game calls an
  /// object, item or dictionary entry that was added, removed or replaced. May be empty.
  std::string old_label{};
  std::string new_label{};
  /// `path` with a wildcard for each item. Changes that share it are alike.
  std::string pattern{};
  /// For a list's item that moved: its path in the first save. The changes inside it come next.
  std::optional<std::string> moved_from{};
  /// For people: what the game calls the nearest list item or dictionary entry around the change,
  /// as "Fiber" for `Item[2].Stack`. Empty if it has no name, or if the path shows it.
  std::string item_name{};
  /// A different item took an item's place, or its slot was emptied or filled. Both values are
  /// whole, and the labels are their names. The label of an empty slot is empty.
  bool is_replacement = false;
};

/// Says which member paired the items of a list in which something changed.
struct ListMatch {
  std::string path;
  std::string key;
  bool inferred = false;
};

/// The root or one section, and its changes.
struct SaveDiffEntry {
  SaveDiffOperation operation = SaveDiffOperation::Unchanged;
  std::string path{};                    ///< "root", or "section:" and the id.
  std::optional<std::string> section{};  ///< None for the root: all that is outside the payloads.
  std::string owner{};
  /// The section's id in the first save, where that differs because entity ids do.
  std::optional<std::string> old_section{};
  std::string entity{};  ///< For a Wyrd.Ecs record: its id, and for people its name.
  std::string entity_label{};
  std::string summary{};  ///< For people: the gist of an added or removed section.
  std::optional<Version> old_version{};
  std::optional<Version> new_version{};
  /// Set for an added or removed section, and for every entry with DiffOptions::payloads.
  std::optional<Bytes> old_value{};
  std::optional<Bytes> new_value{};
  std::vector<Change> changes{};
  std::vector<ListMatch> matches{};
};

/// The result of diff(). It owns its data, and may outlive both documents.
struct SAVE_API SaveDiffReport {
  std::vector<SaveDiffEntry> entries;  ///< The root, then the sections by id.
  std::vector<Finding> findings;
  std::size_t ignored_count = 0;  ///< Changes that a rule, a tolerance or ignore_noise left out.
  /// Objects whose `$id` or `rid` differs and was set aside as the serializer's own numbering.
  std::size_t renumbered_count = 0;
  /// Changes that are not listed because they lie outside DiffOptions::only.
  std::size_t outside_count = 0;
  /// Unchanged records that have no entry; see DiffOptions::lists_unchanged_records.
  std::size_t unlisted_count = 0;

  /// Noise counts as a change, unless it was left out. So do the changes in `outside_count`.
  bool has_changes() const;
  /// How many sections, not counting the root, have this operation.
  std::size_t count(SaveDiffOperation operation) const;
  /// The pointers are into `entries`.
  std::vector<const SaveDiffEntry*> entries_for_package(std::string_view owner) const;
  std::vector<const SaveDiffEntry*> entries_by_operation(SaveDiffOperation operation) const;
};

/// These rules apply to the root and to every payload, ahead of the project's.
struct DiffOptions {
  /// The members that tell the items of the list at `path` apart.
  struct Key {
    std::string path;
    std::vector<std::string> members;
  };
  /// How far two non-integers at `path` may differ.
  struct Tolerance {
    std::string path;  ///< Empty for everywhere.
    double amount;
  };

  std::vector<std::string> sections{};  ///< Globs of ids; "root" selects the root. Empty: all.
  std::vector<Key> keys{};
  std::vector<std::string> ignore{};
  std::vector<std::string> unordered{};  ///< Lists whose order means nothing.
  /// The first tolerance whose path matches applies. Two integers are always compared exactly.
  std::vector<Tolerance> tolerances{};
  /// The component by which entities are matched when two saves share no entity id.
  std::string entity_key{};
  bool ignore_noise = false;
  /// Whether the project's `ignore`, `tolerance` and `unordered` apply.
  bool project_filters = true;
  bool payloads = false;
  std::size_t jobs = 1;  ///< Threads for large saves' sections, counting the caller's.
  /// Paths as in `ignore`. If there are any, the report lists only the changes at or below them,
  /// and those to a whole value that contains one. It counts the others in `outside_count`.
  std::vector<std::string> only{};
  /// If false, the unchanged records of a world may be counted in `unlisted_count` and not listed,
  /// which is several times faster.
  bool lists_unchanged_records = true;
};

/// Compares in memory. Fails for a wrong rule, a save past a limit, or saves that cannot be paired.
SAVE_API Result<SaveDiffReport> diff(const Document& before, const Document& after,
                                     const Project& project = {}, const DiffOptions& options = {});

/// An RFC 6902 patch that turns the root of `before` into that of `after`, with their own digits.
/// It does not look into strings. Fails for a world, which is no single tree.
SAVE_API Result<std::string> json_patch(const Document& before, const Document& after);

}  // namespace save

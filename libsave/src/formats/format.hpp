// The structs that describe a syntax or a layout. Each instance is defined in its own folder and
// listed as a row of a table in table.cpp. The default of each member is the cautious choice.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/confidence.hpp"
#include "formats/model.hpp"
#include "save/backend.hpp"
#include "tree/json/json_reader.hpp"

namespace save {

struct Syntax;
using ModelPtr = std::unique_ptr<Model>;

/// A save that is being read, once its wrappers are off and its syntax is known.
struct SaveInput {
  /// The result of the syntax's parse(), which runs at most once.
  const Result<ViewPtr>& view() const;
  /// The root of view(), or no value if the bytes do not parse.
  Value root() const { return view() ? (*view())->root() : Value(); }

  const Syntax& syntax;
  const Bytes& bytes;
  const Bundle& bundle;
  const std::vector<std::string>& wrappers;
  const ReadOptions& options;
  mutable std::optional<Result<ViewPtr>> parsed{};
};

/// A kind of save, as `ReadOptions::format` names it.
struct Format {
  std::string_view id;
  /// File extensions, in lower case and with the dot. A file with one of them is listed as a save
  /// whatever it holds, so that a damaged one is reported.
  std::span<const std::string_view> endings{};
  /// Decides from a file's first bytes whether it is a save in this format, and which companions it
  /// has. `file_name` is in lower case.
  FileTraits (*traits)(std::string_view file_name, std::string_view head) = nullptr;
  /// If false, a file that only this format recognises counts as a fixture only if it has an
  /// expectation, and as a slot only if no other file has its slot name. Leave it false in a new
  /// format.
  bool is_primary = false;
  /// True if games never keep settings in this format, so that commands on a folder may delete or
  /// rewrite such a file.
  bool is_surely_a_save = false;
  bool has_sections = false;
  /// Builds the model. If it is null, the save has no sections and the whole view is the root.
  Result<ModelPtr> (*read)(const SaveInput& input) = nullptr;
};

/// What a repair has to report, as in `Repair`.
struct RepairNotes {
  std::vector<std::string> fixes{};
  std::vector<std::string> gone{};
  std::vector<std::string> doubts{};
};

/// An encoding of values, such as JSON or XML. Only `format`, `bid` and `parse` are required.
struct Syntax {
  Format format;  ///< The format of a save in this syntax that matches no layout.
  /// This is called for every file and for the content of every wrapper, so it must reject other
  /// formats quickly.
  Confidence (*bid)(std::string_view bytes);
  /// May be null if `format.read` does not use SaveInput::view().
  Result<ViewPtr> (*parse)(const Bytes& bytes, const SectionFinder& find_section) = nullptr;
  /// True if View::text() is in this syntax, and false if it is JSON.
  bool is_text = false;
  /// The save is a checkpoint and a log: it has ticks, and is read even with no main part.
  bool has_log = false;

  /// Replaces a reader's error with the likely cause. `stored_size` includes the wrappers.
  Error (*diagnose)(std::string_view bytes, std::size_t stored_size, Error error) = nullptr;
  /// Returns the repaired bytes, or nothing if it cannot repair them. It may drop data only if
  /// `salvage` is set.
  std::optional<Bytes> (*repair)(const Bytes& bytes, bool salvage, RepairNotes& notes) = nullptr;
  /// Warnings about the characters of a save that parses, for every command.
  std::vector<Finding> (*check_encoding)(std::string_view text,
                                         std::span<const std::string> wrappers) = nullptr;
  /// Warnings about what stricter readers refuse, for validate only.
  std::vector<Finding> (*check_strictly)(std::string_view text) = nullptr;
  /// Describes a difference that changes how two saves load, but that their trees do not show.
  std::optional<std::string> (*compare_headers)(std::string_view before,
                                                std::string_view after) = nullptr;
};

/// Describes where one save system keeps its sections and versions within a syntax.
struct SaveLayout {
  Format format;
  const Syntax* syntax;
  Confidence (*bid)(const SaveInput& input);
  /// Names the section in which the parser stopped, as a SectionFinder does.
  std::string (*section_around)(std::span<const Value> open) = nullptr;
};

}  // namespace save

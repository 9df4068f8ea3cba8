// Creates roots, and writes sections into a root without changing its other bytes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "save/save_system.hpp"
#include "tree/value/view.hpp"

namespace save {

struct CapturedSection {
  std::string id;
  std::int32_t version;
  std::string payload;
};

/// The error for each section that could not be written into a root, by id.
using RefusedSections = std::map<std::string, Error>;

/// A format in which a game can save.
struct RootFormat {
  std::string_view id;
  std::string_view ending;           ///< The extension of a new file.
  std::string_view metadata_member;  ///< Where the root keeps its SlotMetadata.
  /// The text of a root that has no sections yet, and that can take `sections`.
  std::string (*blank)(const Version& version, bool pretty,
                       std::span<const CapturedSection> sections);
  /// A section that is there already with this version and payload keeps its bytes and its time.
  Result<Document> (*with_sections)(const Document& root, std::span<const CapturedSection> sections,
                                    RefusedSections& refused);
  /// Whether the first bytes of a file that does not parse show that it was in this format.
  bool (*starts_like)(std::string_view head);
};

extern const RootFormat kZoaRoots;
extern const RootFormat kCocoflowRoots;
extern const RootFormat kBksavegameRoots;

/// Fails for a format that is none of those three.
Result<const RootFormat*> root_format(std::string_view id);
/// Refused for a root in another format.
Result<void> check_format(const Document& root, std::string_view format);

/// The version to which the project migrates roots of this format, if it sets one.
Result<std::optional<Version>> current_root_version(const Project& project, const Document& root);
Result<Document> new_root(const RootFormat& format, const Project& project, bool pretty,
                          std::span<const CapturedSection> sections);
/// Removes every record with this id, including damaged ones.
Result<Document> without_section(const Document& root, const std::string& id);
/// The ids whose record is damaged or repeated, so that no owner can be given it.
std::set<std::string> unusable_sections(const Document& root);
/// `wanted`, with a number after it if the root has a section of that id.
std::string unused_section_id(const Document& root, const std::string& wanted);

/// Returns the root without its wrappers, so that several edits need not each compress and encrypt
/// it.
Result<Document> unwrapped_root(const Document& root);
/// `plain` in the wrappers of `base`, with any that the settings ask for and `base` lacks.
Result<Document> wrapped_root(const Document& plain, const Document& base,
                              const SaveBackendSettings& settings);

// Helpers for the code that writes roots.

/// The time in .NET's round-trip format, with seven decimal places.
std::string utc_now();
/// Returns a line break and the indentation for `depth`, or "" if `pretty` is false.
std::string line_at(std::size_t depth, bool pretty);
bool is_pretty(const Document& root);
/// Returns an edit that replaces the member, or appends it if it is missing.
Edit assignment(Value object, const std::string& name, std::string json);
Result<Document> edited_root(const Document& root, std::span<const Edit> edits);

}  // namespace save

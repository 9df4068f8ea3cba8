// Replaces private values with stand-ins of the same type and form, in saves and in other text.
//
// One value gets one stand-in, and two values never share one. Stand-ins are drawn from the
// system's entropy and are not computed from the values, so they say nothing but their form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

namespace redaction {
class SaveRedaction;
}

/// Why a value is private. All but Named are recognised by their form.
enum class PrivateKind : std::uint8_t { SteamId, Email, IpAddress, UserFolder, Named };

/// The stable spelling used in reports, such as "steam-id".
SAVE_API std::string_view to_string(PrivateKind kind);

/// One private value that was replaced. Nothing here shows the original.
struct Replacement {
  PrivateKind kind = PrivateKind::Named;
  std::string stand_in{};
  std::size_t count = 0;
  /// The first value or name that held it. Both are empty if it was only in other text.
  std::string section{};
  std::string path{};
};

/// What is private, beside the project's `private` and what is recognised by its form.
struct RedactOptions {
  std::vector<std::string> paths{};  ///< They apply to the root and to every payload.
  std::vector<std::string> texts{};
};

/// What Redactor::copy() made. Nothing has been stored.
struct RedactedSave {
  Bundle bundle;
  std::vector<Replacement> replaced{};
  std::vector<std::string> left_out{};  ///< The files and companions that could not be read.
  std::vector<Finding> findings{};
};

/// One run of redaction. Let it learn every save first, since a value that is private in one must
/// be replaced in all. Copies share the run. It is for one thread, and its errors may quote the
/// originals.
class SAVE_API Redactor {
 public:
  /// Fails for a path that does not parse, or a text that is too short to look for.
  static Result<Redactor> create(const Project& project, const RedactOptions& options = {});

  /// Finds the private values of a save and of its name.
  Result<void> learn(const Document& document);
  /// Finds the private values in other text, such as a file name, that can be recognised by their
  /// form.
  void learn(std::string_view text);
  /// Fails if one of RedactOptions::paths has found nothing to replace, as a mistyped one would.
  Result<void> check_paths() const;

  /// Makes a copy of the save with its private values replaced, for sharing. It is refused if a
  /// private value cannot be replaced.
  Result<RedactedSave> copy(const Document& document);
  /// As save::diff(), with the project that create() was given. It fails rather than give another
  /// answer to has_changes() than the originals do.
  Result<SaveDiffReport> diff(const Document& before, const Document& after,
                              const DiffOptions& options = {});
  /// As save::json_patch(). It applies only to a copy() of `before` from the same run.
  Result<std::string> json_patch(const Document& before, const Document& after);
  /// A message, path or file name with its private values replaced.
  std::string text(std::string_view original);
  /// All that was replaced since the last copy() began, or else in the whole run.
  std::vector<Replacement> replaced() const;

 private:
  explicit Redactor(std::shared_ptr<redaction::SaveRedaction> state);

  std::shared_ptr<redaction::SaveRedaction> state_;
};

}  // namespace save

// Selects saves by their content, and makes a one-off change with no new version.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// A Lua expression about a save. Copies are cheap, and any number of threads may use one.
class SAVE_API Condition {
 public:
  /// In `lua`, `save` is the root, or the payload of `section`. Fails for a syntax error.
  static Result<Condition> parse(std::string_view lua, std::optional<std::string> section = {});

  /// Fails with NotFound if the save has no such section. Any other error means that the answer is
  /// not known: the save is damaged, or the expression raised an error or exceeded a limit.
  Result<bool> test(const Document& document) const;

 private:
  struct State;
  explicit Condition(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

/// Where a Fix applies, and what it may lose.
struct FixOptions {
  std::optional<std::string> section{};  ///< None for the root.
  std::vector<std::string> drops{};      ///< Paths, as in a step.
  bool allow_exec = false;  ///< For the steps that take an older save to the project's checks.
};

/// The result of Fix::apply(). It owns its data.
struct EditReport {
  /// The edited save, or the same save if the fix changes nothing. None if it was refused.
  std::optional<Document> document;
  SaveDiffReport changes;         ///< What the fix changed, even if it was then refused.
  std::vector<Finding> findings;  ///< Holds an error for each reason that there is no document.
};

/// A step that leaves the version as it is. Copies are cheap, and any number of threads may use
/// one.
class SAVE_API Fix {
 public:
  /// `text` is a JSON list of ops, and `file` names it in messages. An op whose path has a wildcard
  /// or a selector is optional unless it is a test or says otherwise.
  static Result<Fix> from_ops(std::string_view text, const std::string& file,
                              const FixOptions& options = {});
  /// `text` defines migrate(payload).
  static Result<Fix> from_lua(std::string_view text, const std::string& file,
                              const FixOptions& options = {});

  /// Edits in memory, under the loss guard and the project's schemas and checks. A refusal is
  /// returned in the report. An Error means that the edit could not be attempted, and is NotFound
  /// for a missing section.
  Result<EditReport> apply(const Document& document, const Project& project = {}) const;

  /// Warnings about the text. Valid while any copy lives.
  const std::vector<std::string>& warnings() const;

 private:
  struct State;
  explicit Fix(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// The part of `path` before its first wildcard or selector. None if it has neither, or is not a
/// valid path.
SAVE_API std::optional<std::string> fixed_part(std::string_view path);

}  // namespace save

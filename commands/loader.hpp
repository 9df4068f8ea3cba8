// Opens stores and reads saves with the user's project, password and options.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common_options.hpp"
#include "printer.hpp"
#include "save/tools.hpp"
#include "shell/quoting.hpp"

namespace savetool {

/// The error for a slot that a command on a whole store left alone. `outcome` says what happened.
inline save::Error may_be_settings(const save::Slot& slot, const std::string& outcome = "skipped") {
  const std::string& name = slot.id().name;
  const bool is_glob = name.find_first_of("*?") != std::string::npos;
  return {save::ErrorCode::Refused,
          slot.location() + ": " + outcome + ": this may be a settings file. Add " +
              shell_command({"--match", is_glob ? "GLOB" : name}) + " to select it"};
}

class Loader {
 public:
  /// Both arguments must outlive it.
  Loader(const CommonOptions& options, const Printer& printer);

  save::Result<void> load_project();
  save::Result<void> load_password();
  save::Result<void> load_slot_names();
  const std::optional<std::vector<std::string>>& slot_names() const { return slot_names_; }
  /// Whether the user has chosen slots by their names, with --match or --slots.
  bool names_slots() const { return !options_.match.empty() || options_.slots; }
  const std::string& password() const { return password_; }
  const save::Project& project() const { return project_; }
  bool has_project() const { return !project_.file().empty(); }
  std::size_t jobs() const { return jobs_; }

  save::ReadOptions read_options(const std::string& name) const {
    return {name, options_.format, options_.tick, project_, options_.max_size, password_};
  }
  save::ReadOptions read_options(const save::Slot& slot) const {
    return read_options(slot.location());
  }
  save::MigrateOptions step_options() const {
    return {.allow_exec = options_.allow_exec, .jobs = jobs_, .step_texts = save::StepTexts::None};
  }

  /// Appends the options that a suggested command needs in order to read the same saves.
  std::vector<std::string> with_read_options(std::vector<std::string> words) const;

  save::Result<save::Store> open(std::string_view location, bool expect_store = false) const;
  /// The same as open(), but a whole store is an error unless names_slots() holds.
  save::Result<save::Store> open_selected(std::string_view location) const;
  /// Opens a file, even if its path looks like another kind of location.
  save::Result<save::Slot> open_file(const std::string& path) const;
  /// Reads such a file and its companions.
  save::Result<save::Bundle> read_file(const std::string& path) const;
  /// Reads a file that is not a save, or for `-` the standard input.
  save::Result<std::string> read_text(const std::string& path) const;
  /// Parses a slot's save, and prints the warnings and notes among its findings.
  save::Result<save::Document> parse(const save::Slot& slot, const save::Bundle& bundle) const;
  /// The slots that --match selects. It prints a note for each file that it skips, and adds their
  /// number to `skipped_count`.
  save::Result<std::vector<save::Slot>> select(const save::Store& store,
                                               std::size_t* skipped_count = nullptr) const;
  /// Whether a slot must not be deleted or rewritten, because it may be settings.
  bool must_keep_as_settings(const save::Store& store, const save::Slot& slot,
                             const save::Bundle& bundle, std::string_view format = {}) const {
    return !names_slots() && store.may_be_settings(slot, bundle, format);
  }

 private:
  const CommonOptions& options_;
  const Printer& printer_;
  std::size_t jobs_;
  mutable bool has_read_input_ = false;
  std::string password_;
  std::optional<std::vector<std::string>> slot_names_;
  save::Project project_;
};

}  // namespace savetool

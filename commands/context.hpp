// What every command shares: the common options, the project, and where output and errors go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/console.hpp"
#include "save/save.hpp"

namespace savetool {

/// In rising order of trouble, so the worst of several is their maximum.
enum class Exit : std::uint8_t { Done = 0, No = 1, Trouble = 2 };

struct CommonOptions {
  std::optional<std::string> project;
  bool json = false;
  std::string format;
  std::optional<std::int32_t> tick;
  bool overwrite = false;
  bool allow_exec = false;
  std::optional<std::string> password_file;
  std::vector<std::string> match;
  std::size_t max_size = save::kDefaultMaxSize;
  std::optional<std::size_t> jobs;
  std::optional<save::Shard> shard;
  std::optional<std::string> run;
  bool quiet = false;
  std::string color = "auto";
};

inline constexpr std::string_view kMayBeSettings =
    "it may be settings and no save; --match selects it";

/// A command returns an Error for a failure that stops it, and reports any other itself.
using Outcome = save::Result<Exit>;

class Context {
 public:
  /// `verdict` is the field that this command's JSON report sets to false on a failure.
  Context(CommonOptions options, std::string verdict);

  save::Result<void> load_project();
  save::Result<void> load_password();
  const std::string& password() const { return password_; }
  const CommonOptions& options() const { return options_; }
  const save::Project& project() const { return project_; }
  bool has_project() const { return !project_.file().empty(); }

  /// Results for people. Silent under --json and --quiet.
  Console out() const;
  /// out(), but for a result that is bad news, which --quiet sends to standard error.
  Console out(bool bad) const { return bad && options_.quiet ? err() : out(); }
  /// Standard error, whatever the options.
  Console err() const;
  /// A result for scripts. `line` is only made if something will use it.
  void report(const std::function<std::string()>& line);
  void note(const std::string& message) const;
  void warn(const std::string& message) const;
  void note_skipped(const std::string& what) const;
  /// On a terminal, shows this line until anything else is printed.
  void show_progress(const std::string& line) const;
  /// Tells the user, and returns the exit code. An error that affects the whole store is held back
  /// and counted, until print_store_failure().
  Exit complain(const save::Error& error);
  bool has_store_failure() const { return store_failure_.has_value(); }
  /// Prints the error that was held back, if any, with the number of slots that met it.
  void print_store_failure(bool stopped_early = false);
  /// The error's JSON report alone.
  void report_failure(std::string_view location, const save::Error& error);
  /// complain(), and the error's JSON report.
  Exit fail(std::string_view location, const save::Error& error);

  /// The outcome's exit code, after fail() if it is an error.
  Exit settle(std::string_view location, const Outcome& outcome) {
    return outcome ? *outcome : fail(location, outcome.error());
  }

  /// From now on results go to standard error, because a save is going to standard output.
  void yield_stdout();
  void keep_reports() { keeping_ = true; }
  const std::vector<std::string>& kept_reports() const { return kept_; }
  /// The message of the last fail().
  const std::string& last_failure() const { return last_failure_; }

  save::Result<save::Store> open(std::string_view location, bool expect_store = false);
  /// For a command that must not change every slot of a store unless --match says so.
  save::Result<save::Store> open_selected(std::string_view location);
  save::ReadOptions read_options(const std::string& name) const {
    return {name, options_.format, options_.tick, project_, options_.max_size, password_};
  }
  save::ReadOptions read_options(const save::Slot& slot) const {
    return read_options(slot.location());
  }
  save::MigrateOptions step_options() const {
    return {.allow_exec = options_.allow_exec, .jobs = jobs()};
  }
  std::size_t jobs() const { return jobs_; }
  /// Passes on the warnings and notes among these, such as that a backup or a log was read.
  void announce(const std::string& location, std::span<const save::Finding> findings) const;
  /// These two announce the document's findings.
  save::Result<save::Document> parse(const save::Slot& slot, const save::Bundle& bundle) const;
  save::Result<save::Document> load(std::string_view location);
  /// The slots that --match selects. Says which files it passed over, and adds their number to
  /// `passed_over`.
  save::Result<std::vector<save::Slot>> select(const save::Store& store,
                                               std::size_t* passed_over = nullptr) const;
  /// Whether a slot must not be deleted or rewritten, because it may be settings.
  bool spares(const save::Store& store, const save::Slot& slot, const save::Bundle& bundle,
              std::string_view format = {}) const {
    return options_.match.empty() && store.may_be_settings(slot, bundle, format);
  }

  using Visitor = std::function<Outcome(const save::Slot&)>;
  /// One slot's failure is reported, and stops no other.
  Exit for_each(const std::vector<save::Slot>& slots, const Visitor& visit);

 private:
  void print_error(const save::Error& error, const std::string& ending = {}) const;
  bool has_colour(const std::ostream* stream) const;

  CommonOptions options_;
  std::string verdict_;
  std::string password_;
  save::Project project_;
  std::ostream* results_;
  std::size_t width_;
  std::size_t jobs_;
  mutable bool progress_shown_ = false;
  bool keeping_ = false;
  std::vector<std::string> kept_;
  std::string last_failure_;
  std::optional<save::Error> store_failure_;
  std::size_t store_failures_ = 0;
};

}  // namespace savetool

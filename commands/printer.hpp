// Decides which stream each kind of output goes to, given --json, --quiet and --color.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common_options.hpp"
#include "render/console.hpp"
#include "save/finding.hpp"
#include "save/redact.hpp"
#include "save/reports.hpp"

namespace savetool {

class Printer {
 public:
  /// `options` must outlive it.
  explicit Printer(const CommonOptions& options);

  /// For results that people read. It prints nothing under --json and --quiet.
  Console out() const;
  /// The same, except that --quiet sends a `bad` result to standard error.
  Console out(bool bad) const { return bad && options_.quiet ? err() : out(); }
  /// Standard error, whatever the options.
  Console err() const;
  /// Prints or keeps a JSON report. `line` is called only if the report is needed.
  void report(const std::function<std::string()>& line);
  /// The same for a report that `write` hands over in pieces.
  void stream_report(const std::function<void(const save::JsonReports::Sink&)>& write);
  bool wants_reports() const { return options_.json || keeping_; }

  void note(const std::string& message) const;
  void warn(const std::string& message) const;
  void note_skipped(const std::string& what) const;
  /// Prints the warnings and notes among the findings, such as that a backup or a log was read.
  void announce(const std::string& location, std::span<const save::Finding> findings) const;
  /// On a terminal, shows this line until anything else is printed.
  void show_progress(const std::string& line) const;

  /// Later notes, warnings and errors show stand-ins in place of private values.
  void redact_with(const save::Redactor& redactor) { redactor_ = redactor; }
  /// Null unless redact_with() was called.
  save::Redactor* redactor() const { return redactor_ ? &*redactor_ : nullptr; }
  /// The argument itself, unless there is a redactor.
  std::string hidden(std::string_view text) const;
  save::Error hidden(std::string_view location, save::Error error) const;

  /// Sends later results to standard error, because a save is going to standard output.
  void yield_stdout();
  /// Sends later results to `stream` as they would go to a pipe. --quiet silences only the
  /// standard streams.
  void redirect(std::ostream& stream);
  /// The stream for a result that is one document. It is null under --json and --quiet.
  std::ostream* document_stream() const;
  /// Keeps the later JSON reports, for a report file.
  void keep_reports() { keeping_ = true; }
  const std::vector<std::string>& kept_reports() const { return kept_; }

 private:
  bool has_colour(const std::ostream* stream) const;

  const CommonOptions& options_;
  std::ostream* results_;
  std::size_t width_;
  mutable bool progress_shown_ = false;
  mutable std::optional<save::Redactor> redactor_;
  bool keeping_ = false;
  std::vector<std::string> kept_;
};

}  // namespace savetool

#include "printer.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <utility>

#include "render/status_text.hpp"
#include "save/detail/files.hpp"
#include "save/store.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

std::size_t line_width() {
  constexpr std::size_t kNarrowest = 30;
  const std::string asked = save::os::environment("COLUMNS");
  std::size_t columns = output_columns();
  std::from_chars(asked.data(), asked.data() + asked.size(), columns);
  return columns == 0 ? 0 : std::max(columns, kNarrowest);
}

}  // namespace

Printer::Printer(const CommonOptions& options)
    : options_(options), results_(&std::cout), width_(line_width()) {}

bool Printer::has_colour(const std::ostream* stream) const {
  if (options_.color != "auto") {
    return options_.color == "always";
  }
  return (stream == &std::cout || stream == &std::cerr) &&
         save::os::environment("NO_COLOR").empty() && terminal_has_escapes() &&
         (stream == &std::cout
              ? output_is_terminal() || !save::os::environment("GIT_PAGER_IN_USE").empty()
              : errors_are_terminal());
}

void Printer::show_progress(const std::string& line) const {
  if (line.empty() ? progress_shown_
                   : !options_.quiet && errors_are_terminal() && terminal_has_escapes()) {
    std::cerr << '\r' + line + "\x1b[K";
    progress_shown_ = !line.empty();
  }
}

Console Printer::out() const {
  if (!options_.json) {
    show_progress("");
  }
  return {document_stream(), has_colour(results_), width_};
}

Console Printer::err() const {
  show_progress("");
  return {&std::cerr, has_colour(&std::cerr)};
}

void Printer::report(const std::function<std::string()>& line) {
  stream_report([&](const save::JsonReports::Sink& sink) { sink(line()); });
}

void Printer::stream_report(const std::function<void(const save::JsonReports::Sink&)>& write) {
  if (!wants_reports()) {
    return;
  }
  if (options_.json && progress_shown_ && (results_ != &std::cout || output_is_terminal())) {
    show_progress("");
  }
  std::string kept;
  write([&](std::string_view piece) {
    if (options_.json) {
      *results_ << piece;
    }
    if (keeping_) {
      kept += piece;
    }
  });
  if (options_.json) {
    *results_ << '\n';
  }
  if (keeping_) {
    kept_.push_back(std::move(kept));
  }
}

void Printer::note(const std::string& message) const {
  if (!options_.quiet) {
    err().print({{"note: ", Style::Dim}, {hidden(message)}});
  }
}

void Printer::warn(const std::string& message) const {
  err().print({{"warning: ", Style::Changed}, {hidden(message)}});
}

void Printer::note_skipped(const std::string& what) const {
  note(what +
       (what.ends_with('/') ? ": skipped: this command does not look in subfolders"
        : save::os::has_type(what, save::os::FileType::Regular)
            ? ": skipped: it does not look like a save, or another save has the same slot name"
            : ": skipped: it cannot hold a save"));
}

void Printer::announce(const std::string& location, std::span<const save::Finding> findings) const {
  for (const save::Finding& finding : findings) {
    const std::string text = (location.empty() ? "" : location + ": ") + finding_text(finding);
    if (finding.severity == save::Severity::Info) {
      note(text);
    } else if (finding.severity == save::Severity::Warning) {
      warn(text);
    }
  }
}

void Printer::redirect(std::ostream& stream) {
  results_ = &stream;
  width_ = 0;
}

std::ostream* Printer::document_stream() const {
  const bool is_standard = results_ == &std::cout || results_ == &std::cerr;
  return options_.json || (options_.quiet && is_standard) ? nullptr : results_;
}

std::string Printer::hidden(std::string_view text) const {
  return redactor_ ? redactor_->text(text) : std::string(text);
}

// What is private in a save that cannot be read is not known, and the reader's error may quote it.
save::Error Printer::hidden(std::string_view location, save::Error error) const {
  if (!redactor_) {
    return error;
  }
  if (error.code == save::ErrorCode::Damaged) {
    error.message =
        save::redact(location) + (location.empty() ? "" : ": ") +
        (error.position ? "offset " + std::to_string(error.position->offset) + ": " : "") +
        "it cannot be read. Run savetool validate on it to see why; that message may quote private "
        "text";
  }
  error.message = hidden(error.message);
  error.section = hidden(error.section);
  for (save::Hint& hint : error.hints) {
    hint.argument = hidden(hint.argument);
  }
  return error;
}

void Printer::yield_stdout() {
  results_ = &std::cerr;
}

}  // namespace savetool

#include "context.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <utility>

#include <charconv>
#include <fstream>
#include "render/advice.hpp"
#include "render/status_text.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return value == nullptr ? "" : value;
}

std::size_t line_width() {
  constexpr std::size_t kNarrowest = 30;
  const std::string_view asked = environment("COLUMNS");
  std::size_t columns = output_columns();
  std::from_chars(asked.data(), asked.data() + asked.size(), columns);
  return columns == 0 ? 0 : std::max(columns, kNarrowest);
}

}  // namespace

Context::Context(CommonOptions options, std::string verdict)
    : options_(std::move(options)),
      verdict_(std::move(verdict)),
      results_(&std::cout),
      width_(line_width()),
      // A game's own migrator may not bear being run twice at once.
      jobs_(options_.jobs.value_or(
          options_.allow_exec ? 1 : std::max(std::thread::hardware_concurrency(), 1U))) {}

save::Result<void> Context::load_project() {
  SAVE_TRY(found,
           options_.project ? save::Project::load(*options_.project) : save::Project::find("."));
  project_ = found;
  for (const std::string& warning : project_.warnings()) {
    warn(warning);
  }
  return {};
}

save::Result<void> Context::load_password() {
  password_ = environment("SAVETOOL_PASSWORD");
  if (!options_.password_file) {
    return {};
  }
  // The message leaves the name out, since it may be the password itself.
  if (std::ifstream file(*options_.password_file); !std::getline(file, password_)) {
    return save::Error{save::ErrorCode::NotFound,
                       "--password-file names no file with a line in it"};
  }
  password_.erase(0, password_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  password_.resize(password_.size() - (password_.ends_with('\r') ? 1 : 0));
  return {};
}

bool Context::has_colour(const std::ostream* stream) const {
  if (options_.color != "auto") {
    return options_.color == "always";
  }
  return environment("NO_COLOR").empty() && environment("TERM") != "dumb" &&
         (stream == &std::cout ? output_is_terminal() || !environment("GIT_PAGER_IN_USE").empty()
                               : errors_are_terminal());
}

void Context::show_progress(const std::string& line) const {
  if (line.empty() ? progress_shown_
                   : !options_.quiet && errors_are_terminal() && environment("TERM") != "dumb") {
    std::cerr << '\r' + line + "\x1b[K";
    progress_shown_ = !line.empty();
  }
}

Console Context::out() const {
  if (!options_.json) {
    show_progress("");
  }
  return {options_.json || options_.quiet ? nullptr : results_, has_colour(results_), width_};
}

Console Context::err() const {
  show_progress("");
  return {&std::cerr, has_colour(&std::cerr)};
}

void Context::report(const std::function<std::string()>& line) {
  if (!options_.json && !keeping_) {
    return;
  }
  std::string text = line();
  if (options_.json) {
    if (progress_shown_ && (results_ != &std::cout || output_is_terminal())) {
      show_progress("");
    }
    *results_ << text + '\n';
  }
  if (keeping_) {
    kept_.push_back(std::move(text));
  }
}

void Context::note(const std::string& message) const {
  if (!options_.quiet) {
    err().print({{"note: ", Style::Dim}, {message}});
  }
}

void Context::warn(const std::string& message) const {
  err().print({{"warning: ", Style::Changed}, {message}});
}

void Context::note_skipped(const std::string& what) const {
  note(what + (what.ends_with('/') ? ": passed over, as subfolders are not entered"
                                   : ": passed over, as it is not a save"));
}

void Context::print_error(const save::Error& error, const std::string& ending) const {
  const char* state = error.storage == save::StorageState::Changed   ? " (the change was made)"
                      : error.storage == save::StorageState::Unknown ? " (check what it holds now)"
                                                                     : "";
  err().print({{"error: ", Style::Bad}, {with_advice(error) + state + ending}});
}

Exit Context::complain(const save::Error& error) {
  if (!error.store_wide) {
    print_error(error);
  } else {
    if (store_failure_ && store_failure_->code != error.code) {
      print_store_failure();
    }
    // The error to show is one that says that a slot may have changed, if there is one.
    if (!store_failure_ || store_failure_->storage < error.storage) {
      store_failure_ = error;
    }
    ++store_failures_;
  }
  return error.code == save::ErrorCode::Refused ? Exit::No : Exit::Trouble;
}

void Context::print_store_failure(bool stopped_early) {
  if (const std::optional<save::Error> error = std::exchange(store_failure_, std::nullopt)) {
    const std::size_t count = std::exchange(store_failures_, 0);
    print_error(*error,
                (count > 1 ? ". " + plural(count, "slot") + " failed for this reason" : "") +
                    (stopped_early ? ". The remaining slots were not tried" : ""));
  }
}

void Context::report_failure(std::string_view location, const save::Error& error) {
  last_failure_ = with_advice(error);
  report([&] { return json_reports().error(save::redact(location), error, verdict_); });
}

Exit Context::fail(std::string_view location, const save::Error& error) {
  report_failure(location, error);
  return complain(error);
}

void Context::yield_stdout() {
  results_ = &std::cerr;
}

save::Result<save::Store> Context::open(std::string_view location, bool expect_store) {
  return save::Store::open(location, project_,
                           {options_.max_size, expect_store, password_,
                            [this](const std::string& message) { warn(message); }});
}

save::Result<save::Store> Context::open_selected(std::string_view location) {
  SAVE_TRY(store, open(location));
  if (!store.names_one_slot() && options_.match.empty()) {
    return save::Error{
        save::ErrorCode::Usage,
        store.name() + ": this is a whole store; name one slot, or select some with --match"};
  }
  return store;
}

save::Result<save::Document> Context::parse(const save::Slot& slot,
                                            const save::Bundle& bundle) const {
  SAVE_TRY(document, slot.parse(bundle, read_options(slot)));
  announce(slot.location(), document.findings());
  return document;
}

void Context::announce(const std::string& location, std::span<const save::Finding> findings) const {
  for (const save::Finding& finding : findings) {
    const std::string text = (location.empty() ? "" : location + ": ") + finding_text(finding);
    if (finding.severity == save::Severity::Info) {
      note(text);
    } else if (finding.severity == save::Severity::Warning) {
      warn(text);
    }
  }
}

save::Result<save::Document> Context::load(std::string_view location) {
  SAVE_TRY(store, open(location));
  SAVE_TRY(slot, store.slot());
  SAVE_TRY(bundle, slot.read());
  return parse(slot, bundle);
}

save::Result<std::vector<save::Slot>> Context::select(const save::Store& store,
                                                      std::size_t* passed_over) const {
  SAVE_TRY(selection, store.select(options_.match));
  for (const std::string& skipped : selection.skipped) {
    note_skipped(skipped);
  }
  if (passed_over != nullptr) {
    *passed_over += selection.skipped.size();
  }
  return std::move(selection.slots);
}

Exit Context::for_each(const std::vector<save::Slot>& slots, const Visitor& visit) {
  Exit worst = Exit::Done;
  for (const save::Slot& slot : slots) {
    worst = std::max(worst, settle(slot.location(), visit(slot)));
  }
  return worst;
}

}  // namespace savetool

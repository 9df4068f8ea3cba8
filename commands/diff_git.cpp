// diff --git, which git runs as an external diff.
#include <fmt/core.h>

#include <algorithm>

#include "diff.hpp"
#include "privacy.hpp"
#include "render/advice.hpp"

namespace savetool {
namespace {

// git gives /dev/null for the missing side of a new or deleted file.
save::Result<save::Document> load_git_side(const Loader& loader, const std::string& file,
                                           const std::string& name) {
  if (file == "/dev/null") {
    return save::Document::parse(std::string("{}"), {name});
  }
  SAVE_TRY(bundle, loader.read_file(file));
  return save::Document::parse(bundle, loader.read_options(name));
}

}  // namespace

Outcome diff_for_git(DiffJob& job) {
  Context& context = job.context;
  const std::vector<std::string>& given = job.options.saves;
  const bool named = given.size() != 2;
  if (given.size() != 1 && given.size() != 2 && given.size() != 7 && given.size() != 9) {
    return save::Error{
        save::ErrorCode::Usage,
        "--git takes two files, or the 7 or 9 arguments that git gives an external diff"};
  }
  const std::string before = named ? "a/" + given[0] : given[0];
  const std::string after = named ? "b/" + given[given.size() == 9 ? 7 : 0] : given[1];
  const auto print_heading = [&] {
    context.printer.out().print(
        context.printer.hidden(fmt::format("savetool diff {} {}", before, after)), Style::Bold);
  };
  if (given.size() == 1) {
    print_heading();
    context.printer.out().print("It has an unresolved merge conflict.");
    return Exit::Done;
  }
  const auto a = load_git_side(context.loader, given[named ? 1 : 0], before);
  const auto b = load_git_side(context.loader, given[named ? 4 : 1], after);
  if (job.options.redact) {
    learn_loaded(context, a, job.options.migrate);
    learn_loaded(context, b, job.options.migrate);
    // git starts one run for each file, and a path may be meant for another.
    if (const save::Result<void> found = context.printer.redactor()->check_paths(); !found) {
      context.printer.warn(after + ": " + found.error().message);
    }
  }
  print_heading();
  save::Result<Comparison> comparison = a && b ? job.comparer.compare(*a, *b) : (a ? b : a).error();
  if (!comparison) {
    const save::Error error = context.printer.hidden(a ? after : before, comparison.error());
    context.printer.out().print("It cannot be compared: " + with_advice(error), Style::Bad);
    context.printer.report(
        [&] { return json_reports().error(context.printer.hidden(after), error); });
    return Exit::Done;
  }
  if (std::ranges::count(given, "/dev/null") > 0) {
    comparison->report.findings.clear();
    context.printer.out().print(given[named ? 1 : 0] == "/dev/null" ? "It is new."
                                                                    : "It is deleted.");
  }
  job.printer.show(std::move(*comparison));
  job.printer.finish(before, after);
  return Exit::Done;
}

}  // namespace savetool

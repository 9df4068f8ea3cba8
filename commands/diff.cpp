#include "diff.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <utility>

#include "diff_bytes.hpp"
#include "diff_rules.hpp"
#include "privacy.hpp"
#include "report_file.hpp"
#include "save/detail/files.hpp"

namespace savetool {
namespace {

constexpr const char* kPathsStartAtTop =
    ". A path starts at the top of the save, and **.NAME matches a name at any depth";

// False only if the path is in neither the root nor any section. A world has too many to search.
bool may_have(const save::Document& document, const std::string& path) {
  const auto is_in = [&](const std::optional<std::string>& section) {
    const auto found = document.get({path, section});
    return found || found.error().code == save::ErrorCode::Ambiguous;
  };
  return document.world() || is_in(std::nullopt) ||
         std::ranges::any_of(document.sections(), is_in, &save::Section::id);
}

// If the first save fails to load, the second is loaded only if it is large or `needs_both` is set.
std::pair<save::Result<save::Document>, save::Result<save::Document>> load_sides(
    const Context& context, const save::Result<save::Slot>& earlier,
    const save::Result<save::Slot>& later, bool needs_both) {
  constexpr std::size_t kLarge = 1 << 20;
  const Loader& loader = context.loader;
  if (earlier && later && save::os::file_size(later->location()) >= kLarge) {
    return save::load_pair(*earlier, loader.read_options(*earlier), *later,
                           loader.read_options(*later), loader.jobs());
  }
  const auto load = [&](const save::Result<save::Slot>& slot) {
    return slot ? slot->load(loader.read_options(*slot)) : slot.error();
  };
  const save::Result<save::Document> first = load(earlier);
  return {first, first || needs_both ? load(later) : first};
}

// A plain folder that is compared with a zip or a tree is treated as a tree. A stream can be read
// only once, so it is not looked at.
save::Result<save::Store> as_store_beside(Context& context, const save::Store& store,
                                          const save::Store& other) {
  const save::Result<save::Slot> slot = other.slot();
  if (!store.folder() || !slot || slot->is_stream()) {
    return store;
  }
  SAVE_TRY(document, slot->load(context.loader.read_options(*slot)));
  std::string tree = "tree:";
  for (const std::string folder = *store.folder(); const char c : folder) {
    tree += c == '%' ? "%25" : c == '?' ? "%3F" : std::string(1, c);
  }
  return document.has_files() ? context.loader.open(tree) : store;
}

Outcome diff_locations(DiffJob& job, const std::string& before, const std::string& after) {
  Context& context = job.context;
  if (before == "-" && after == "-") {
    return save::Error{save::ErrorCode::Usage, "only one side can come from standard input"};
  }
  save::Result<save::Store> first = context.loader.open(before);
  save::Result<save::Store> second = context.loader.open(after);
  if (!first || !second) {
    return context.failures.fail(first ? after : before, (first ? second : first).error());
  }
  if (!first->names_one_slot() && !second->names_one_slot()) {
    return diff_stores(job, *first, *second);
  }
  const auto announce = [&](const save::Result<save::Document>& document) {
    if (document) {
      context.printer.announce(document->name(), document->findings());
    }
  };
  if (!first->names_one_slot() || !second->names_one_slot()) {
    const bool first_is_store = !first->names_one_slot();
    save::Store& store = first_is_store ? *first : *second;
    SAVE_TRY(beside, as_store_beside(context, store, first_is_store ? *second : *first));
    store = beside;
  }
  const save::Result<save::Slot> earlier = first->slot();
  const save::Result<save::Slot> later = earlier ? second->slot() : earlier;
  const auto [a, b] = load_sides(context, earlier, later, job.options.redact);
  if (job.options.redact) {
    learn_loaded(context, a, job.options.migrate);
    learn_loaded(context, b, job.options.migrate);
  }
  announce(a);
  announce(a ? b : a);
  if (!a || !b) {
    return context.failures.fail(a ? after : before, (a ? b : a).error());
  }
  if (job.options.redact) {
    SAVE_CHECK(context.printer.redactor()->check_paths());
  }
  SAVE_TRY(comparison, job.comparer.compare(*a, *b));
  for (const std::string& path : job.options.rules.only) {
    if (comparison.report.outside_count > 0 && !may_have(*a, path) && !may_have(*b, path)) {
      comparison.report.findings.push_back({.code = "unused-rule",
                                            .severity = save::Severity::Warning,
                                            .message = "--only " + context.printer.hidden(path) +
                                                       " matches nothing in either save" +
                                                       kPathsStartAtTop});
    }
  }
  // A stream has no companions, and a patch covers only the save itself.
  if (!earlier->is_stream() && !later->is_stream() && !job.options.output->needs_patch &&
      job.options.rules.sections.empty()) {
    add_companion_change(comparison.report, save::Bundle::kRetired, a->bundle(), b->bundle());
  }
  const Exit exit = comparison.differs() ? Exit::No : Exit::Done;
  job.printer.show(std::move(comparison));
  job.printer.finish(a->name(), b->name());
  return exit;
}

Outcome print_diff(Context& context, const DiffOptions& options) {
  SAVE_CHECK(options.redact ? start_redacting(context, options.privacy)
                            : context.loader.load_project());
  SAVE_TRY(rules, rules_of(options));
  if (context.options.json && options.output->document != nullptr) {
    return save::Error{
        save::ErrorCode::Usage,
        "--json and --format " + std::string(options.output->name) + " cannot be used together"};
  }
  DiffJob job{context, options, {context, options, std::move(rules)}, {context, options}};
  if (options.git) {
    return diff_for_git(job);
  }
  if (options.saves.size() != 2) {
    return save::Error{
        save::ErrorCode::Usage,
        "diff needs two saves or two stores, as in savetool diff before.json after.json"};
  }
  return diff_locations(job, options.saves[0], options.saves[1]);
}

}  // namespace

Outcome run_diff(Context& context, const DiffOptions& options) {
  if (!options.file || *options.file == "-") {
    return print_diff(context, options);
  }
  for (const std::string& side : options.saves) {
    if (const std::string file = save::os::file_identity(side);
        !file.empty() && file == save::os::file_identity(*options.file)) {
      return save::Error{save::ErrorCode::Usage, "-o names " + side + ", which is being compared"};
    }
  }
  SAVE_TRY(file, ReportFile::open(context, *options.file, ReportFile::Kind::Diff));
  std::ostringstream text;
  context.printer.redirect(text);
  Outcome outcome = print_diff(context, options);
  context.printer.redirect(std::cout);
  // After a failure, the file is written only if a single slot failed or the error is in a JSON
  // report.
  if (!text.view().empty()) {
    if (save::Result<void> written = file.write(std::move(text).str()); !written) {
      context.failures.fail(*options.file, written.error());
      return Exit::Trouble;
    }
    context.printer.note("wrote " + *options.file);
  }
  return outcome;
}

}  // namespace savetool

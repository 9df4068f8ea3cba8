#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <future>

#include "commands.hpp"
#include "diff_bytes.hpp"
#include "diff_rules.hpp"
#include "differ.hpp"
#include "render/advice.hpp"

namespace savetool {
namespace {

bool is_large_file(const std::string& location) {
  constexpr std::uintmax_t kWorthAThread = 1 << 20;
  std::error_code error;
  return std::filesystem::file_size(location, error) >= kWorthAThread && !error;
}

Outcome diff_locations(Differ& differ, const std::string& before, const std::string& after) {
  Context& context = differ.context();
  if (before == "-" && after == "-") {
    return save::Error{save::ErrorCode::Usage, "only one side can come from standard input"};
  }
  const save::Result<save::Store> first = context.open(before);
  const save::Result<save::Store> second = context.open(after);
  if (!first || !second) {
    return context.fail(first ? after : before, (first ? second : first).error());
  }
  if (!first->names_one_slot() && !second->names_one_slot()) {
    return diff_stores(differ, *first, *second);
  }
  const auto load = [&](const save::Result<save::Slot>& slot) {
    return slot ? slot->load(context.read_options(*slot)) : slot.error();
  };
  const auto announced = [&](save::Result<save::Document> document) {
    if (document) {
      context.announce(document->name(), document->findings());
    }
    return document;
  };
  const save::Result<save::Slot> earlier = first->slot();
  const save::Result<save::Slot> later = earlier ? second->slot() : earlier;
  auto loading = std::async(context.jobs() > 1 && is_large_file(after)
                                ? std::launch::async | std::launch::deferred
                                : std::launch::deferred,
                            [&] { return load(later); });
  const save::Result<save::Document> a = announced(load(earlier));
  const save::Result<save::Document> b = a ? announced(loading.get()) : a;
  if (!b) {
    return context.fail(a ? after : before, b.error());
  }
  SAVE_TRY(comparison, differ.compare(*a, *b));
  // A stream has no companions, and a patch is of the save alone.
  if (!earlier->is_stream() && !later->is_stream() && differ.options().format != "patch" &&
      differ.options().rules.sections.empty()) {
    add_companion_change(comparison.report, save::Bundle::kRetired, a->bundle(), b->bundle());
  }
  const Exit exit = comparison.differs() ? Exit::No : Exit::Done;
  differ.show(std::move(comparison));
  differ.finish(a->name(), b->name(), "");
  return exit;
}

// A path from git is a file, whatever it looks like.
save::Result<save::Document> load_for_git(Context& context, const std::string& file,
                                          const std::string& name) {
  if (file == "/dev/null") {
    return save::Document::parse(std::string("{}"), {name});
  }
  SAVE_TRY(store, context.open(file.starts_with('/') ? file : "./" + file));
  SAVE_TRY(slot, store.slot());
  SAVE_TRY(bundle, slot.read());
  return save::Document::parse(bundle, context.read_options(name));
}

// git takes any exit code but 0 for a crash, and stops at it.
Outcome diff_for_git(Differ& differ) {
  Context& context = differ.context();
  const std::vector<std::string>& given = differ.options().saves;
  const bool named = given.size() != 2;
  if (given.size() != 1 && given.size() != 2 && given.size() != 7 && given.size() != 9) {
    return save::Error{
        save::ErrorCode::Usage,
        "--git takes two files, or the 7 or 9 arguments that git gives an external diff"};
  }
  const std::string before = named ? "a/" + given[0] : given[0];
  const std::string after = named ? "b/" + given[given.size() == 9 ? 7 : 0] : given[1];
  context.out().print(fmt::format("savetool diff {} {}", before, after), Style::Bold);
  if (given.size() == 1) {
    context.out().print("It is not merged.");
    return Exit::Done;
  }
  const auto a = load_for_git(context, given[named ? 1 : 0], before);
  const auto b = a ? load_for_git(context, given[named ? 4 : 1], after) : a;
  save::Result<Comparison> comparison = b ? differ.compare(*a, *b) : b.error();
  if (!comparison) {
    context.out().print("It cannot be compared: " + with_advice(comparison.error()), Style::Bad);
    context.report([&] { return json_reports().error(after, comparison.error()); });
    return Exit::Done;
  }
  if (std::ranges::count(given, "/dev/null") > 0) {
    comparison->report.findings.clear();
    context.out().print(given[named ? 1 : 0] == "/dev/null" ? "It is new." : "It is deleted.");
  }
  differ.show(std::move(*comparison));
  differ.finish(before, after, "");
  return Exit::Done;
}

}  // namespace

Outcome run_diff(Context& context, const DiffOptions& options) {
  SAVE_TRY(rules, rules_of(options));
  if (context.options().json && options.format != "text" && options.format != "json") {
    return save::Error{save::ErrorCode::Usage,
                       "--json and --format " + options.format + " ask for two outputs"};
  }
  Differ differ(context, options, std::move(rules));
  if (options.git) {
    return diff_for_git(differ);
  }
  if (options.saves.size() != 2) {
    return save::Error{save::ErrorCode::Usage,
                       "diff takes two saves, or two stores; see savetool diff --help"};
  }
  return diff_locations(differ, options.saves[0], options.saves[1]);
}

}  // namespace savetool

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <iostream>
#include <map>

#include "commands.hpp"
#include "diff_rules.hpp"
#include "render/comparison.hpp"
#include "render/diff_text.hpp"
#include "render/json.hpp"

namespace savetool {
namespace {

class Differ {
 public:
  Differ(Context& context, const DiffOptions& options, save::DiffOptions rules)
      : context_(context),
        options_(options),
        rules_(std::move(rules)),
        style_{options.all, options.all} {
    rules_.jobs = context.jobs();
  }

  Outcome run(const std::string& before, const std::string& after) {
    if (before == "-" && after == "-") {
      return save::Error{save::ErrorCode::Usage, "only one side can come from standard input"};
    }
    const save::Result<save::Store> first = context_.open(before);
    const save::Result<save::Store> second = context_.open(after);
    if (!first || !second) {
      return context_.fail(first ? after : before, (first ? second : first).error());
    }
    if (!first->names_one_slot() && !second->names_one_slot()) {
      return run_stores(*first, *second, before, after);
    }
    auto later = std::async(context_.jobs() > 1 && is_large_file(after)
                                ? std::launch::async | std::launch::deferred
                                : std::launch::deferred,
                            [&] { return load_quietly(second->slot()); });
    const save::Result<save::Document> a = announced(load_quietly(first->slot()));
    const save::Result<save::Document> b = a ? announced(later.get()) : a;
    if (!b) {
      return context_.fail(a ? after : before, b.error());
    }
    SAVE_TRY(comparison, compare(*a, *b));
    const Exit exit = comparison.differs() ? Exit::No : Exit::Done;
    show(std::move(comparison));
    finish(a->name(), b->name(), "");
    return exit;
  }

  // git takes any exit code but 0 for a crash, and stops at it.
  Outcome run_for_git() {
    const std::vector<std::string>& given = options_.saves;
    const bool named = given.size() != 2;
    if (given.size() != 1 && given.size() != 2 && given.size() != 7 && given.size() != 9) {
      return save::Error{
          save::ErrorCode::Usage,
          "--git takes two files, or the 7 or 9 arguments that git gives an external diff"};
    }
    const std::string before = named ? "a/" + given[0] : given[0];
    const std::string after = named ? "b/" + given[given.size() == 9 ? 7 : 0] : given[1];
    context_.out().print(fmt::format("savetool diff {} {}", before, after), Style::Bold);
    if (given.size() == 1) {
      context_.out().print("It is not merged.");
      return Exit::Done;
    }
    const auto a = load_for_git(given[named ? 1 : 0], before);
    const auto b = a ? load_for_git(given[named ? 4 : 1], after) : a;
    save::Result<Comparison> comparison = b ? compare(*a, *b) : b.error();
    if (!comparison) {
      context_.out().print("It cannot be compared: " + comparison.error().message, Style::Bad);
      context_.report([&] { return error_json(after, comparison.error(), ""); });
      return Exit::Done;
    }
    if (std::ranges::count(given, "/dev/null") > 0) {
      comparison->report.findings.clear();
      context_.out().print(given[named ? 1 : 0] == "/dev/null" ? "It is new." : "It is deleted.");
    }
    show(std::move(*comparison));
    finish(before, after, "");
    return Exit::Done;
  }

 private:
  bool is_text() const { return options_.format == "text"; }

  static bool is_large_file(const std::string& location) {
    constexpr std::uintmax_t kWorthAThread = 1 << 20;
    std::error_code error;
    return std::filesystem::file_size(location, error) >= kWorthAThread && !error;
  }

  save::Result<save::Document> load_quietly(const save::Result<save::Slot>& slot) const {
    return slot ? slot->load(context_.read_options(*slot)) : slot.error();
  }

  save::Result<save::Document> announced(save::Result<save::Document> document) const {
    if (document) {
      context_.announce(document->name(), document->findings());
    }
    return document;
  }

  save::Result<save::Document> load(const save::Result<save::Slot>& slot) const {
    return announced(load_quietly(slot));
  }

  // A path from git is a file, whatever it looks like.
  save::Result<save::Document> load_for_git(const std::string& file, const std::string& name) {
    if (file == "/dev/null") {
      return save::Document::parse(std::string("{}"), {name});
    }
    SAVE_TRY(store, context_.open(file.starts_with('/') ? file : "./" + file));
    SAVE_TRY(slot, store.slot());
    SAVE_TRY(bundle, slot.read());
    save::ReadOptions options = context_.read_options(slot);
    options.name = name;
    return save::Document::parse(bundle, options);
  }

  save::Result<Comparison> compare(const save::Document& a, const save::Document& b) {
    const auto sides = options_.migrate ? save::to_same_versions(a, b, context_.project(),
                                                                 context_.options().allow_exec)
                                        : save::SameVersions{a, b, {}};
    if (!sides) {
      // Exit code 1 would say that the saves were compared, and differ.
      const bool refused = sides.error().code == save::ErrorCode::Refused;
      return save::Error{refused ? save::ErrorCode::Project : sides.error().code,
                         "--migrate: " + sides.error().message};
    }
    SAVE_TRY(report, save::diff(sides->first, sides->second, context_.project(), rules_));
    for (save::Finding& finding : report.findings) {
      finding.message += finding.code == "versions-differ" && !options_.migrate
                             ? "; --migrate brings the older up first"
                             : "";
    }
    for (const std::string& climb : sides->climbed) {
      report.findings.push_back({"migrated", save::Severity::Info, {}, {}, climb + ", in memory"});
    }
    if (options_.format == "patch") {
      SAVE_TRY(patch, save::json_patch(sides->first, sides->second));
      patch_ = std::move(patch);
    }
    return Comparison{{}, a.name(), b.name(), std::move(report)};
  }

  // Text and JSON go out at once, and a document when all is known.
  void show(Comparison comparison) {
    if (comparison.failure.empty()) {
      context_.report([&] { return diff_json(comparison); });
    }
    context_.announce(comparison.slot, comparison.report.findings);
    const bool in_store = !comparison.slot.empty();
    if ((in_store && !comparison.differs()) || context_.options().json ||
        context_.options().quiet) {
      return;
    }
    if (!is_text()) {
      kept_.push_back(std::move(comparison));
      return;
    }
    const Console out = context_.out();
    if (in_store) {
      const std::string verdict =
          comparison.failure.empty() ? comparison.verdict() : "cannot be compared";
      out.print({{"== " + comparison.slot, Style::Bold}, {verdict.empty() ? "" : ": " + verdict}});
    }
    if (comparison.verdict().empty()) {
      options_.stat ? print_stat(out, comparison.report)
                    : print_changes(out, comparison.report, style_);
      print_diff_summary(out, comparison.report, style_);
    }
    if (in_store) {
      out.print("");
    }
  }

  void finish(const std::string& before, const std::string& after,
              const std::string& headline) const {
    const Comparisons all{before, after, kept_, headline};
    if (is_text() && !headline.empty()) {
      context_.out().print(headline);
    } else if (!is_text() && !context_.options().json && !context_.options().quiet) {
      std::cout << (options_.format == "patch"  ? patch_
                    : options_.format == "html" ? html_of(all, style_)
                                                : markdown_of(all, style_));
    }
  }

  // A glob may fit nothing on one side, whose slots are then all missing.
  save::Result<std::vector<save::Slot>> slots_of(const save::Store& store,
                                                 const save::Store& other) {
    save::Result<std::vector<save::Slot>> slots = context_.select(store, &passed_over_);
    const bool only_unmatched = !slots && slots.error().code == save::ErrorCode::NotFound &&
                                store.select() && other.select(context_.options().match);
    return only_unmatched ? std::vector<save::Slot>() : std::move(slots);
  }

  Outcome run_stores(const save::Store& first, const save::Store& second, const std::string& before,
                     const std::string& after) {
    if (options_.format == "patch") {
      return save::Error{save::ErrorCode::Usage,
                         "a patch is for two saves, and not for two stores"};
    }
    std::map<std::string, std::pair<std::optional<save::Slot>, std::optional<save::Slot>>> pairs;
    SAVE_TRY(in_first, slots_of(first, second));
    SAVE_TRY(in_second, slots_of(second, first));
    for (const save::Slot& slot : in_first) {
      pairs[slot.id().name].first = slot;
    }
    for (const save::Slot& slot : in_second) {
      pairs[slot.id().name].second = slot;
    }
    Exit worst = Exit::Done;
    std::map<std::string, std::size_t> counts;
    for (const auto& [name, sides] : pairs) {
      Comparison comparison = compare_slots(sides.first, sides.second);
      comparison.slot = name;
      const bool failed = !comparison.failure.empty();
      worst = std::max(worst, failed                 ? Exit::Trouble
                              : comparison.differs() ? Exit::No
                                                     : Exit::Done);
      ++counts[failed                          ? "unreadable"
               : !comparison.verdict().empty() ? comparison.verdict()
               : comparison.differs()          ? "different"
                                               : "the same"];
      show(std::move(comparison));
    }
    std::string headline;
    for (const auto& [verdict, count] : counts) {
      headline += fmt::format("{}{} {}", headline.empty() ? "" : ", ", count, verdict);
    }
    if (passed_over_ > 0) {
      headline += fmt::format(". Subfolders and other files passed over: {}", passed_over_);
    }
    finish(save::redact(before), save::redact(after),
           plural(pairs.size(), "slot") + ": " + headline + '.');
    return worst;
  }

  Comparison compare_slots(const std::optional<save::Slot>& first,
                           const std::optional<save::Slot>& second) {
    Comparison sides{{},
                     first ? std::optional(first->location()) : std::nullopt,
                     second ? std::optional(second->location()) : std::nullopt};
    if (!first || !second) {
      return sides;
    }
    const save::Result<save::Document> a = load(*first);
    const save::Result<save::Document> b = a ? load(*second) : a;
    save::Result<Comparison> comparison = b ? compare(*a, *b) : b.error();
    if (comparison) {
      return std::move(*comparison);
    }
    context_.fail((a ? second : first)->location(), comparison.error());
    sides.failure = comparison.error().message;
    return sides;
  }

  Context& context_;
  const DiffOptions& options_;
  save::DiffOptions rules_;
  DiffStyle style_;
  std::vector<Comparison> kept_;
  std::string patch_;
  std::size_t passed_over_ = 0;
};

}  // namespace

Outcome run_diff(Context& context, const DiffOptions& options) {
  SAVE_TRY(rules, rules_of(options));
  if (context.options().json && options.format != "text" && options.format != "json") {
    return save::Error{save::ErrorCode::Usage,
                       "--json and --format " + options.format + " ask for two outputs"};
  }
  Differ differ(context, options, std::move(rules));
  if (options.git) {
    return differ.run_for_git();
  }
  if (options.saves.size() != 2) {
    return save::Error{save::ErrorCode::Usage,
                       "diff takes two saves, or two stores; see savetool diff --help"};
  }
  return differ.run(options.saves[0], options.saves[1]);
}

}  // namespace savetool

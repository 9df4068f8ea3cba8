// diff of two stores: slot by slot, and for two folders also every other file below them.
#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "diff.hpp"
#include "diff_bytes.hpp"
#include "privacy.hpp"
#include "render/advice.hpp"
#include "render/diff_summary.hpp"
#include "save/detail/files.hpp"

namespace savetool {
namespace {

using Slots = std::vector<save::Slot>;

class StoreDiffer {
 public:
  StoreDiffer(DiffJob& job, const save::Store& first, const save::Store& second)
      : job_(job), context_(job.context), first_(first), second_(second) {}

  Outcome run() {
    save::Redactor* redactor = context_.printer.redactor();
    if (redactor != nullptr) {
      learn_store(context_, first_, job_.options.migrate);
      learn_store(context_, second_, job_.options.migrate);
      SAVE_CHECK(redactor->check_paths());
    }
    std::set<std::string> files;
    SAVE_TRY(slots, first_.folder() && second_.folder() ? list_folders(files) : list_stores());
    std::map<std::string, std::pair<std::optional<save::Slot>, std::optional<save::Slot>>> pairs;
    for (const save::Slot& slot : slots.first) {
      pairs[slot.id().name].first = slot;
    }
    for (const save::Slot& slot : slots.second) {
      pairs[slot.id().name].second = slot;
    }
    const auto compare_all = [&] {
      for (const auto& [name, sides] : pairs) {
        count_and_show(name, compare_slots(sides.first, sides.second));
      }
    };
    first_.read_together([&] { second_.read_together(compare_all); });
    for (const std::string& path : files) {
      count_and_show(path, compare_files(path));
    }
    std::string ending = headline(pairs.size(), files.size());
    if (redactor != nullptr) {
      const std::string note = redaction_note(redactor->replaced());
      ending += " Redacted: " + note + '.';
      if (context_.options.json) {
        context_.printer.note(note);
      }
    }
    job_.printer.finish(first_.name(), second_.name(), ending);
    return worst_;
  }

 private:
  // A glob may match nothing in one store. Every slot that it matches in the other is then reported
  // as missing.
  save::Result<Slots> slots_of(const save::Store& store, const save::Store& other) {
    save::Result<Slots> slots = context_.loader.select(store, &skipped_);
    const bool only_unmatched = !slots && slots.error().code == save::ErrorCode::NotFound &&
                                store.select() && other.select(context_.options.match);
    return only_unmatched ? Slots() : std::move(slots);
  }

  save::Result<std::pair<Slots, Slots>> list_stores() {
    SAVE_TRY(in_first, slots_of(first_, second_));
    SAVE_TRY(in_second, slots_of(second_, first_));
    return std::pair(in_first, in_second);
  }

  // A folder may have no slots. If two files have one slot name, all files are paired by their
  // path.
  save::Result<std::pair<Slots, Slots>> list_folders(std::set<std::string>& files) {
    const std::vector<std::string>& globs = context_.options.match;
    const save::Result<save::Selection> a = first_.select(globs);
    const save::Result<save::Selection> b = second_.select(globs);
    const auto can_pair = [](const save::Result<save::Selection>& found) {
      return found || found.error().code == save::ErrorCode::NotFound;
    };
    std::pair<Slots, Slots> slots;
    if (can_pair(a) && can_pair(b)) {
      slots = {a ? a->slots : Slots(), b ? b->slots : Slots()};
    }
    SAVE_CHECK(add_other_files(slots, files));
    // A file whose content makes it a slot on only one side is compared as a plain file, and so are
    // its companions.
    const std::size_t slot_count = slots.first.size() + slots.second.size();
    for (Slots* side : {&slots.first, &slots.second}) {
      std::erase_if(*side,
                    [&](const save::Slot& slot) { return files.contains(slot.id().file_name); });
    }
    if (slots.first.size() + slots.second.size() < slot_count) {
      SAVE_CHECK(add_other_files(slots, files));
    }
    if (files.empty() && !a && !b) {
      return a.error();
    }
    return slots;
  }

  save::Result<void> add_other_files(const std::pair<Slots, Slots>& slots,
                                     std::set<std::string>& files) const {
    SAVE_TRY(in_first, first_.other_files(slots.first, context_.options.match));
    SAVE_TRY(in_second, second_.other_files(slots.second, context_.options.match));
    files.insert(in_first.begin(), in_first.end());
    files.insert(in_second.begin(), in_second.end());
    return {};
  }

  void count_and_show(const std::string& name, Comparison comparison) {
    comparison.slot = name;
    const bool failed = !comparison.failure.empty();
    worst_ = std::max(worst_, failed                 ? Exit::Trouble
                              : comparison.differs() ? Exit::No
                                                     : Exit::Done);
    ++counts_[failed                          ? "unreadable"
              : !comparison.verdict().empty() ? comparison.verdict()
              : comparison.differs()          ? "different"
                                              : "the same"];
    renumbered_ += comparison.report.renumbered_count;
    job_.printer.show(std::move(comparison));
  }

  std::string headline(std::size_t slots, std::size_t files) const {
    std::string text = files == 0   ? plural(slots, "slot")
                       : slots == 0 ? plural(files, "file")
                                    : plural(slots, "slot") + " and " + plural(files, "other file");
    const char* separator = ": ";
    for (const auto& [verdict, count] : counts_) {
      text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, verdict);
    }
    if (skipped_ > 0) {
      text += fmt::format(". Subfolders and other files skipped: {}", skipped_);
    }
    return text + '.' + renumbered_sentence(renumbered_);
  }

  std::string why(const std::string& location, const save::Error& error) const {
    return with_advice(context_.printer.hidden(location, error));
  }

  Comparison failed(Comparison sides, const std::string& location, const save::Error& error) {
    context_.failures.fail(location, error);
    sides.failure = why(location, error);
    return sides;
  }

  Comparison compare_slots(const std::optional<save::Slot>& first,
                           const std::optional<save::Slot>& second) {
    Comparison sides{{},
                     first ? std::optional(first->location()) : std::nullopt,
                     second ? std::optional(second->location()) : std::nullopt};
    if (!first || !second) {
      return sides;
    }
    const save::Result<save::Bundle> before = first->read();
    const save::Result<save::Bundle> after = before ? second->read() : before;
    if (!after) {
      return failed(sides, (before ? second : first)->location(), after.error());
    }
    const save::Result<save::Document> a = context_.loader.parse(*first, *before);
    const save::Result<save::Document> b = context_.loader.parse(*second, *after);
    // A wrong --as or --tick fails on both sides too, but says nothing about the saves.
    const bool is_misused = !a && a.error().code == save::ErrorCode::Usage &&
                            (context_.options.tick || !context_.options.format.empty());
    if (!a && !b && !is_misused) {
      if (before->data() != after->data()) {
        sides.report = report_on_bytes(byte_difference(before->data().view(), after->data().view()),
                                       why(first->location(), a.error()));
      } else {
        sides.report.findings = report_on_bytes("", why(first->location(), a.error())).findings;
      }
      add_companions(sides.report, *before, *after, false);
      add_renaming(sides.report, *first, *second);
      return sides;
    }
    save::Result<Comparison> comparison = !a   ? a.error()
                                          : !b ? b.error()
                                               : job_.comparer.compare(*a, *b);
    if (!comparison) {
      return failed(sides, (a ? second : first)->location(), comparison.error());
    }
    if (job_.options.rules.sections.empty()) {
      add_companions(comparison->report, *before, *after, a->world() && b->world());
      add_renaming(comparison->report, *first, *second);
    }
    return std::move(*comparison);
  }

  // A renamed file is a difference, since a game finds its save by the whole file name.
  void add_renaming(save::SaveDiffReport& report, const save::Slot& first,
                    const save::Slot& second) const {
    const std::string& was = first.id().file_name;
    const std::string& is = second.id().file_name;
    if (first_.folder() && second_.folder() && was != is) {
      if (report.entries.empty() || report.entries.front().section) {
        report.entries.insert(report.entries.begin(), {.path = "root"});
      }
      save::SaveDiffEntry& root = report.entries.front();
      root.operation = save::SaveDiffOperation::Modified;
      root.changes.push_back({.summary = "the file was " + was + ", and is " + is});
    }
  }

  // A world's log is applied when it is read, so its contents have already been compared.
  void add_companions(save::SaveDiffReport& report, const save::Bundle& before,
                      const save::Bundle& after, bool are_worlds) {
    std::set<std::string> parts;
    for (const save::Bundle* side : {&before, &after}) {
      const std::vector<std::string> names = side->companions();
      parts.insert(names.begin(), names.end());
    }
    for (const std::string& part : parts) {
      if (!(are_worlds && save::Bundle::log_start(part)) &&
          !(part == save::Bundle::kGameBackup &&
            are_same_save(before.find(part), after.find(part)))) {
        add_companion_change(report, part, before, after);
      }
    }
  }

  bool are_same_save(const save::Bytes* before, const save::Bytes* after) {
    if (before == nullptr || after == nullptr || *before == *after) {
      return false;
    }
    const auto a = save::Document::parse(*before, context_.loader.read_options(".bak"));
    const auto b = a ? save::Document::parse(*after, context_.loader.read_options(".bak")) : a;
    const save::Result<Comparison> comparison = b ? job_.comparer.compare(*a, *b) : b.error();
    return comparison && !comparison->differs();
  }

  static std::optional<std::string> path_in(const save::Store& store, const std::string& relative) {
    const std::string path = save::os::join(*store.folder(), relative);
    const save::Result<save::os::FileType> type = save::os::file_type(path);
    // The type is also unknown if one of the path's folders is really a file.
    const bool is_absent =
        type ? *type == save::os::FileType::Missing && !save::os::link_target(path)
             : !save::os::has_type(path.substr(0, path.find_last_of(save::os::separators())),
                                   save::os::FileType::Directory);
    return is_absent ? std::nullopt : std::optional(path);
  }

  // The companions are left out, because they are compared as files of their own.
  save::Result<save::Document> load_without_companions(const std::string& path) {
    if (!save::os::has_type(path, save::os::FileType::Regular)) {
      return save::Error{save::ErrorCode::Usage, path + ": it is not a file"};
    }
    SAVE_TRY(bundle, context_.loader.read_file(path));
    return save::Document::parse(bundle.data(), context_.loader.read_options(path));
  }

  Comparison compare_files(const std::string& relative) {
    Comparison sides{{}, path_in(first_, relative), path_in(second_, relative)};
    if (!sides.before || !sides.after) {
      return sides;
    }
    const save::Result<std::string> difference = file_difference(*sides.before, *sides.after);
    if (!difference || difference->empty()) {
      return difference ? sides : failed(sides, relative, difference.error());
    }
    const save::Result<save::Document> a = load_without_companions(*sides.before);
    const save::Result<save::Document> b = a ? load_without_companions(*sides.after) : a;
    save::Result<Comparison> comparison = b ? job_.comparer.compare(*a, *b) : b.error();
    if (comparison) {
      return std::move(*comparison);
    }
    // This is a save with none of the sections that --section asks for.
    if (b && !job_.options.rules.sections.empty() &&
        comparison.error().code == save::ErrorCode::NotFound) {
      return sides;
    }
    sides.report =
        report_on_bytes(*difference, why(a ? *sides.after : *sides.before, comparison.error()));
    return sides;
  }

  DiffJob& job_;
  Context& context_;
  const save::Store& first_;
  const save::Store& second_;
  std::map<std::string, std::size_t> counts_;
  std::size_t skipped_ = 0;
  std::size_t renumbered_ = 0;
  Exit worst_ = Exit::Done;
};

}  // namespace

Outcome diff_stores(DiffJob& job, const save::Store& first, const save::Store& second) {
  if (const DiffOutput& output = *job.options.output; !output.suits_stores) {
    return save::Error{
        save::ErrorCode::Usage,
        fmt::format("--format {} works only for two single saves, not for two stores",
                    output.name)};
  }
  return StoreDiffer(job, first, second).run();
}

}  // namespace savetool

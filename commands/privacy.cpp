#include "privacy.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "render/values.hpp"
#include "save/detail/files.hpp"

namespace savetool {

// The project's paths are for the current version, so an older save may hold the values elsewhere.
void learn_loaded(Context& context, const save::Result<save::Document>& document,
                  bool also_migrated) {
  save::Redactor& redactor = *context.printer.redactor();
  if (!document || !redactor.learn(*document) || !also_migrated) {
    return;
  }
  save::MigrateOptions options = context.loader.step_options();
  options.checks = false;
  const auto migrated = save::migrate(*document, context.loader.project(), options);
  if (migrated && migrated->document) {
    learn_loaded(context, *migrated->document, false);
  }
}

save::Result<void> start_redacting(Context& context, const save::RedactOptions& options) {
  SAVE_TRY(early, save::Redactor::create({}, options));
  context.printer.redact_with(early);
  SAVE_CHECK(context.loader.load_project());
  SAVE_TRY(redactor, save::Redactor::create(context.loader.project(), options));
  context.printer.redact_with(redactor);
  return {};
}

void learn_store(Context& context, const save::Store& store, bool also_migrated) {
  save::Redactor& redactor = *context.printer.redactor();
  redactor.learn(store.name());
  const save::Result<save::Selection> selection = store.select(context.options.match);
  const std::vector<save::Slot> slots = selection ? selection->slots : std::vector<save::Slot>();
  for (const save::Slot& slot : slots) {
    redactor.learn(slot.location());
    learn_loaded(context, slot.load(context.loader.read_options(slot)), also_migrated);
  }
  const auto others =
      store.folder() ? store.other_files(slots, context.options.match) : std::vector<std::string>();
  for (const std::string& relative : others ? *others : std::vector<std::string>()) {
    const std::string path = save::os::join(*store.folder(), relative);
    redactor.learn(path);
    if (save::os::has_type(path, save::os::FileType::Regular)) {
      const save::Result<save::Bundle> bundle = context.loader.read_file(path);
      learn_loaded(context,
                   bundle ? save::Document::parse(bundle->data(), context.loader.read_options(path))
                          : bundle.error(),
                   also_migrated);
    }
  }
}

void redact_comparison(const Printer& printer, Comparison& comparison) {
  if (printer.redactor() == nullptr) {
    return;
  }
  const auto hide = [&](std::string& text) { text = printer.hidden(text); };
  hide(comparison.slot);
  hide(comparison.failure);
  for (std::optional<std::string>* side : {&comparison.before, &comparison.after}) {
    if (*side) {
      hide(**side);
    }
  }
  for (save::SaveDiffEntry& entry : comparison.report.entries) {
    for (save::Change& change : entry.changes) {
      if (change.path.empty() || entry.path.starts_with("companion:")) {
        hide(change.path);
        hide(change.summary);
      }
    }
  }
  std::ranges::for_each(comparison.report.findings, hide, &save::Finding::message);
  if (comparison.slot.empty()) {
    comparison.report.findings.push_back(
        {.code = "redacted", .message = redaction_note(printer.redactor()->replaced())});
  }
}

std::string_view noun_of(save::PrivateKind kind) {
  constexpr std::array<std::string_view, 5> kNouns{"Steam id", "e-mail address", "IP address",
                                                   "user folder", "named value"};
  return kNouns.at(static_cast<std::size_t>(kind));
}

std::string redaction_note(const std::vector<save::Replacement>& replaced) {
  constexpr std::size_t kMostShown = 3;
  constexpr std::size_t kLongest = 40;
  std::map<save::PrivateKind, std::vector<std::string>> by_kind;
  for (const save::Replacement& each : replaced) {
    by_kind[each.kind].push_back(window_of(each.stand_in, 0, kLongest));
  }
  std::string note;
  for (const auto& [kind, stand_ins] : by_kind) {
    const std::string_view noun = noun_of(kind);
    note += (note.empty() ? "stand-ins replace " : ", ") + std::to_string(stand_ins.size()) + ' ' +
            std::string(noun);
    note += stand_ins.size() == 1 ? "" : noun.ends_with('s') ? "es" : "s";
    for (std::size_t i = 0; i < std::min(stand_ins.size(), kMostShown); ++i) {
      note += (i == 0 ? " (now " : ", ") + stand_ins[i];
    }
    note += stand_ins.size() > kMostShown ? ", …)" : ")";
  }
  return (note.empty() ? "nothing private was found" : note) + ". " + std::string(kCannotKnow);
}

}  // namespace savetool

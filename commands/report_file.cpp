#include "report_file.hpp"

#include "save/detail/files.hpp"

namespace savetool {

bool ReportFile::is_earlier_report(const save::Bytes& bytes) const {
  constexpr std::size_t kHead = 512;
  const std::string_view head = bytes.view().substr(0, kHead);
  if (kind_ == Kind::Json) {
    const auto document = save::Document::parse(bytes, {.format = "json"});
    return document && document->get({"reportVersion"});
  }
  return kind_ == Kind::Junit
             ? head.substr(0, kHead / 2).find("<testsuite") != std::string_view::npos
             : head.starts_with("{\"reportVersion\"") || head.starts_with("### `") ||
                   head.find("<title>savetool diff</title>") != std::string_view::npos;
}

// Returns what the slot holds now, if anything. For --report and --junit, --overwrite does not
// apply: it was given for the save, and this path may be the save.
save::Result<std::optional<save::Bundle>> ReportFile::read_replaceable() const {
  if (slot_.is_stream()) {
    return std::optional<save::Bundle>();
  }
  const save::Result<save::Bundle> old = slot_.read();
  if (!old) {
    if (old.error().code == save::ErrorCode::NotFound) {
      return std::optional<save::Bundle>();
    }
    return old.error();
  }
  if (replaces_any_ || old->data().empty() || is_earlier_report(old->data())) {
    return std::optional(*old);
  }
  const char* advice = kind_ == Kind::Json    ? "--report will not replace it; name another file"
                       : kind_ == Kind::Junit ? "--junit will not replace it; name another file"
                                              : "-o will replace it only with --overwrite";
  // From diff, the exit code of a refusal would mean that the saves differ.
  return save::Error{kind_ == Kind::Diff ? save::ErrorCode::Usage : save::ErrorCode::Refused,
                     slot_.location() +
                         ": it is not an earlier report of a kind that savetool recognises, so " +
                         advice};
}

save::Result<ReportFile> ReportFile::open(Context& context, const std::string& file, Kind kind) {
  SAVE_TRY(store, save::Store::open(file));
  SAVE_TRY(slot, store.slot());
  ReportFile report(slot, kind, kind == Kind::Diff && context.options.overwrite);
  SAVE_CHECK(report.read_replaceable());
  if (slot.location() == "-") {
    context.printer.yield_stdout();
  }
  return report;
}

save::Result<void> ReportFile::write(std::string text) const {
  SAVE_TRY(old, read_replaceable());
  // Files that only look like a save's companions, such as a report.json.bak, are left alone.
  save::Bundle next = old.value_or(save::Bundle());
  next.parts[save::Bundle::kMain] = std::move(text);
  const bool may_be_a_save = old && !old->data().empty() && !is_earlier_report(old->data());
  SAVE_CHECK(slot_.put(next, {.overwrite = old.has_value(),
                              .backup = may_be_a_save ? save::Backup::Keep : save::Backup::Skip}));
  return {};
}

save::Result<void> check_apart(const std::string& option, const std::optional<std::string>& file,
                               const std::optional<std::string>& report) {
  if (file && report &&
      save::os::normal_path(save::os::absolute(*file)) ==
          save::os::normal_path(save::os::absolute(*report))) {
    return save::Error{save::ErrorCode::Usage,
                       option + " and --report name the same file; give each its own"};
  }
  return {};
}

Outcome with_report_file(Context& context, const std::optional<std::string>& file,
                         const std::string& location, const std::function<Outcome()>& work,
                         const std::optional<save::CoverageGaps>& gaps) {
  const auto with_project = [&]() -> Outcome {
    SAVE_CHECK(context.loader.load_project());
    return work();
  };
  if (!file) {
    return with_project();
  }
  SAVE_TRY(report, ReportFile::open(context, *file, ReportFile::Kind::Json));
  context.printer.keep_reports();
  const Exit exit = context.failures.exit_code(location, with_project());
  SAVE_CHECK(report.write(save::JsonReports::join(
      exit == Exit::Done, context.printer.kept_reports(), gaps ? &*gaps : nullptr)));
  return exit;
}

}  // namespace savetool

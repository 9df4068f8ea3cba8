#include "report_file.hpp"

#include <filesystem>

namespace savetool {

// Returns what the slot holds now, if anything. --overwrite does not apply here: it was given for
// the save, and this path may be the save.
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
  const auto document = save::Document::parse(old->data(), {.format = "json"});
  constexpr std::size_t kHead = 256;
  const bool is_earlier =
      kind_ == Kind::Json
          ? document && document->get({"reportVersion"})
          : old->data().view().substr(0, kHead).find("<testsuite") != std::string_view::npos;
  if (old->data().empty() || is_earlier) {
    return std::optional(*old);
  }
  return save::Error{save::ErrorCode::Refused, slot_.location() +
                                                   ": it is not an earlier report, so " +
                                                   (kind_ == Kind::Json ? "--report" : "--junit") +
                                                   " will not replace it; name another file"};
}

save::Result<ReportFile> ReportFile::open(Context& context, const std::string& file, Kind kind) {
  SAVE_TRY(store, save::Store::open(file));
  SAVE_TRY(slot, store.slot());
  ReportFile report(slot, kind);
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
  SAVE_CHECK(slot_.put(next, {.overwrite = old.has_value(), .backup = save::Backup::Skip}));
  return {};
}

bool is_same_place(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  const auto absolute = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
  };
  return a && b && absolute(*a) == absolute(*b);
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

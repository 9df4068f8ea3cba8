#include "report_file.hpp"

#include "render/json.hpp"

namespace savetool {
namespace {

// --overwrite is no licence here: it was given for the save, and this path may be the save.
// Gives what the slot holds now, if anything.
save::Result<std::optional<save::Bundle>> read_replaceable(const save::Slot& slot) {
  if (slot.is_stream()) {
    return std::optional<save::Bundle>();
  }
  const save::Result<save::Bundle> old = slot.read();
  if (!old) {
    if (old.error().code == save::ErrorCode::NotFound) {
      return std::optional<save::Bundle>();
    }
    return old.error();
  }
  const auto document = save::Document::parse(old->data(), {.format = "json"});
  if (old->data().empty() || (document && document->get({"reportVersion"}))) {
    return std::optional(*old);
  }
  return save::Error{save::ErrorCode::Refused,
                     slot.location() +
                         ": it is not an earlier report, so --report will not "
                         "replace it; name another file"};
}

}  // namespace

Outcome with_report_file(Context& context, const std::optional<std::string>& file,
                         const std::string& location, const std::function<Outcome()>& work) {
  const auto with_project = [&]() -> Outcome {
    SAVE_CHECK(context.load_project());
    return work();
  };
  if (!file) {
    return with_project();
  }
  SAVE_TRY(store, save::Store::open(*file));
  SAVE_TRY(slot, store.slot());
  SAVE_CHECK(read_replaceable(slot));
  if (slot.location() == "-") {
    context.yield_stdout();
  }
  context.keep_reports();
  const Exit exit = context.settle(location, with_project());
  SAVE_TRY(old, read_replaceable(slot));
  // Files that only look like a save's companions, such as a report.json.bak, are left alone.
  save::Bundle next = old.value_or(save::Bundle());
  next.parts[save::Bundle::kMain] = report_document(exit == Exit::Done, context.kept_reports());
  SAVE_CHECK(slot.put(next, {.overwrite = old.has_value(), .backup = save::Backup::Skip}));
  return exit;
}

}  // namespace savetool

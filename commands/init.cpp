#include "commands.hpp"
#include "project_writing.hpp"
#include "render/advice.hpp"

namespace savetool {

Outcome run_init(Context& context, const InitOptions& options) {
  std::vector<save::Document> samples;
  for (const std::string& location : options.saves) {
    SAVE_TRY(more, read_samples(context, location));
    samples.insert(samples.end(), more.begin(), more.end());
  }
  SAVE_TRY(draft, save::draft_project(samples, options.version_path));
  const std::string file =
      options.output.value_or(context.options.project.value_or("savetool.json"));
  SAVE_TRY(written, write_project(context, file, draft, context.options.overwrite));
  context.printer.report([&] { return json_reports().init(draft, samples.size(), written); });
  context.printer.out().print(
      {{"Wrote ", Style::Good},
       {destination_text(written) + " from " + plural(samples.size(), "save") + '.'}});
  return Exit::Done;
}

}  // namespace savetool

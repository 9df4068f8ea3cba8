#include "commands.hpp"

namespace savetool {

Outcome run_backends(Context& context, const BackendsOptions& /*options*/) {
  const save::SaveBackendRegistry registry;
  std::vector<Line> rows;
  for (const save::SaveBackendProvider& provider : registry.providers()) {
    const std::string reason = provider.unavailable_reason();
    context.printer.report([&] { return save::JsonReports::backend(provider, reason); });
    rows.push_back(
        {{provider.id},
         reason.empty() ? Span{"available", Style::Good} : Span{"unavailable", Style::Bad},
         {reason.empty() ? provider.example : reason, Style::Dim}});
  }
  context.printer.out().print_table(std::move(rows));
  return Exit::Done;
}

}  // namespace savetool

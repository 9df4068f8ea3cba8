#include "diff_printer.hpp"

#include <iostream>
#include <utility>

#include "render/advice.hpp"

namespace savetool {

DiffPrinter::DiffPrinter(Context& context, const DiffOptions& options)
    : context_(context),
      output_(*options.output),
      style_{.list_noise = options.all, .shows_all = options.all, .only_counts = options.stat} {}

void DiffPrinter::show(Comparison comparison) {
  if (comparison.failure.empty()) {
    context_.printer.report([&] {
      return json_reports().diff(comparison.before, comparison.after, comparison.report,
                                 comparison.slot);
    });
  }
  context_.printer.announce(comparison.slot, comparison.report.findings);
  if (is_silent() || (!comparison.slot.empty() && !comparison.differs())) {
    return;
  }
  if (output_.print != nullptr) {
    output_.print(context_.printer.out(), comparison, style_);
  } else {
    kept_.push_back(std::move(comparison));
  }
}

void DiffPrinter::finish(const std::string& before, const std::string& after,
                         const std::string& headline) const {
  if (is_silent()) {
    return;
  }
  if (output_.document != nullptr) {
    std::cout << output_.document({before, after, kept_, headline}, style_);
  } else if (!headline.empty()) {
    context_.printer.out().print(headline);
  }
}

}  // namespace savetool

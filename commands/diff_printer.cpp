#include "diff_printer.hpp"

#include <ostream>
#include <utility>

#include "privacy.hpp"
#include "render/advice.hpp"

namespace savetool {

DiffPrinter::DiffPrinter(Context& context, const DiffOptions& options)
    : context_(context),
      output_(*options.output),
      style_{.list_noise = options.all,
             .shows_all = options.all,
             .only_counts = options.stat,
             .folds_tiny = true} {}

void DiffPrinter::show(Comparison comparison) {
  // An overview needs all the slots in memory, so past this many they are printed as they come.
  constexpr std::size_t kMostKept = 1000;
  redact_comparison(context_.printer, comparison);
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
  kept_.push_back(std::move(comparison));
  is_streaming_ = is_streaming_ || (output_.print != nullptr && kept_.size() > kMostKept);
  if (is_streaming_) {
    output_.print(context_.printer.out(), {{}, {}, kept_, {}}, style_);
    kept_.clear();
  }
}

void DiffPrinter::finish(const std::string& before, const std::string& after,
                         const std::string& headline) const {
  if (is_silent()) {
    return;
  }
  const Comparisons all{context_.printer.hidden(before), context_.printer.hidden(after), kept_,
                        headline};
  if (output_.document != nullptr) {
    *context_.printer.document_stream() << output_.document(all, style_);
  } else {
    output_.print(context_.printer.out(), all, style_);
  }
}

}  // namespace savetool

// Prints the comparisons of one diff in the output that the user chose.
#pragma once

#include <string>
#include <vector>

#include "commands.hpp"
#include "render/comparison.hpp"

namespace savetool {

class DiffPrinter {
 public:
  /// `context` must outlive it.
  DiffPrinter(Context& context, const DiffOptions& options);

  /// Prints the comparison's JSON report and warnings, and keeps the rest for finish().
  void show(Comparison comparison);
  /// `headline` sums up a diff of two stores, and is otherwise empty.
  void finish(const std::string& before, const std::string& after,
              const std::string& headline = {}) const;

 private:
  bool is_silent() const { return context_.printer.document_stream() == nullptr; }

  Context& context_;
  const DiffOutput& output_;
  DiffStyle style_;
  std::vector<Comparison> kept_;
  bool is_streaming_ = false;
};

}  // namespace savetool

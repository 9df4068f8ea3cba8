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

  /// Prints the comparison, or keeps it for finish() if the output is one document.
  void show(Comparison comparison);
  /// `headline` sums up a diff of two stores, and is otherwise empty.
  void finish(const std::string& before, const std::string& after,
              const std::string& headline = {}) const;

 private:
  bool is_silent() const { return context_.options.json || context_.options.quiet; }

  Context& context_;
  const DiffOutput& output_;
  DiffStyle style_;
  std::vector<Comparison> kept_;
};

}  // namespace savetool

// What the forms of diff share: comparing two documents under the user's rules, and printing that.
#pragma once

#include <string>
#include <vector>

#include "commands.hpp"
#include "render/comparison.hpp"

namespace savetool {

class Differ {
 public:
  Differ(Context& context, const DiffOptions& options, save::DiffOptions rules);

  Context& context() const { return context_; }
  const DiffOptions& options() const { return options_; }

  save::Result<Comparison> compare(const save::Document& a, const save::Document& b);
  /// Text and JSON are printed at once. Markdown and HTML wait for finish().
  void show(Comparison comparison);
  void finish(const std::string& before, const std::string& after,
              const std::string& headline) const;

 private:
  bool is_text() const { return options_.format == "text"; }

  Context& context_;
  const DiffOptions& options_;
  save::DiffOptions rules_;
  DiffStyle style_;
  std::vector<Comparison> kept_;
  std::string patch_;
};

/// Compares two folders or databases.
Outcome diff_stores(Differ& differ, const save::Store& first, const save::Store& second);

}  // namespace savetool

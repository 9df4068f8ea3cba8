// Compares two documents under the user's rules. It prints nothing.
#pragma once

#include "commands.hpp"
#include "render/comparison.hpp"

namespace savetool {

class Comparer {
 public:
  /// `context` and `options` must outlive it.
  Comparer(const Context& context, const DiffOptions& options, save::DiffOptions rules);

  save::Result<Comparison> compare(const save::Document& a, const save::Document& b) const;

 private:
  const Context& context_;
  const DiffOptions& options_;
  save::DiffOptions rules_;
};

}  // namespace savetool

// The outputs that diff --format chooses from. Help and completion list them from here.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "render/comparison.hpp"
#include "render/console.hpp"

namespace savetool {

/// An output has `print` or `document`, except for JSON, which is printed like any other report.
struct DiffOutput {
  std::string_view name;
  std::string_view extension{};  ///< With no --format, a file name for -o that ends so chooses it.
  /// Prints comparisons, and may be called again with more. Only such an output takes --stat.
  void (*print)(const Console&, const Comparisons&, DiffStyle) = nullptr;
  /// Makes one text of all the comparisons, at the end. Such an output excludes --json.
  std::string (*document)(const Comparisons&, DiffStyle) = nullptr;
  bool is_json = false;
  bool suits_stores = true;
  /// It needs Comparison::patch, which must give exactly the second save. So no rule may leave a
  /// difference out, and companions are not compared.
  bool needs_patch = false;
};

/// The first is the default.
std::span<const DiffOutput> diff_outputs();

}  // namespace savetool

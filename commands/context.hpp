// What every command is given: the common options, and the three objects that act on them.
#pragma once

#include <string>
#include <utility>

#include "common_options.hpp"
#include "failures.hpp"
#include "loader.hpp"
#include "printer.hpp"

namespace savetool {

struct Context {
  /// `verdict` is the field that this command's JSON report sets to false on a failure.
  Context(CommonOptions common, std::string verdict)
      : options(std::move(common)),
        printer(options),
        failures(printer, std::move(verdict)),
        loader(options, printer) {}
  // The members refer to each other.
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const CommonOptions options;
  Printer printer;
  Failures failures;
  Loader loader;
};

}  // namespace savetool

// Turns errors into messages, JSON reports and exit codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "printer.hpp"
#include "save/result.hpp"
#include "save/store.hpp"

namespace savetool {

/// The codes rise with the severity, so the worst of several is their maximum.
enum class Exit : std::uint8_t { Done = 0, No = 1, Trouble = 2 };

/// A command returns an Error for a failure that stops it, and reports any other itself.
using Outcome = save::Result<Exit>;

class Failures {
 public:
  /// `verdict` is the field that this command's JSON report sets to false on a failure.
  Failures(Printer& printer, std::string verdict)
      : printer_(printer), verdict_(std::move(verdict)) {}

  /// Prints the error, and returns its exit code. An error that affects the whole store is only
  /// counted, and print_store_failure() prints it once.
  Exit print(const save::Error& error);
  /// Writes the error's JSON report, and prints no message.
  void report(std::string_view location, const save::Error& error);
  /// Does both report() and print().
  Exit fail(std::string_view location, const save::Error& error);
  /// The outcome's exit code. If the outcome is an error, this calls fail().
  Exit exit_code(std::string_view location, const Outcome& outcome) {
    return outcome ? *outcome : fail(location, outcome.error());
  }
  /// Visits each slot, and returns the worst exit code. One slot's failure stops no other.
  Exit for_each(const std::vector<save::Slot>& slots,
                const std::function<Outcome(const save::Slot&)>& visit);

  bool has_store_failure() const { return store_failure_.has_value(); }
  /// Prints the error that print() counted, if any, with the number of slots that had it.
  void print_store_failure(bool stopped_early = false);
  /// The last error that was reported, with its advice in its message.
  const save::Error& last_error() const { return last_error_; }

 private:
  void print_error(const save::Error& error, const std::string& ending = {}) const;

  Printer& printer_;
  std::string verdict_;
  save::Error last_error_;
  std::optional<save::Error> store_failure_;
  std::size_t store_failures_ = 0;
};

}  // namespace savetool

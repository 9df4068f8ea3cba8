// Scripts that answer a question about a save: a project's checks, and conditions. What they do to
// the values that they are given is thrown away. Any number of threads may use one.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "project/lua/reading.hpp"
#include "save/result.hpp"

namespace save::lua {

class Sandbox;

/// A script that defines check(now, before).
class Check {
 public:
  /// `code` is from compile().
  Check(std::string file, std::string code) : file_(std::move(file)), code_(std::move(code)) {}

  /// Fails with the script's own message, or with a Limit error. Adds to `printed`.
  Result<void> run(const Subject& now, const Subject& before,
                   std::vector<std::string>& printed) const;

 private:
  std::string file_;
  std::string code_;
};

/// An expression in which `save` is the subject.
class Predicate {
 public:
  static Result<std::shared_ptr<const Predicate>> parse(std::string_view expression);
  /// `code` is from compile().
  explicit Predicate(std::string code) : code_(std::move(code)) {}

  Result<bool> test(const Subject& subject) const;

 private:
  std::shared_ptr<Sandbox> take_idle() const;

  std::string code_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<Sandbox>> idle_;
};

}  // namespace save::lua

// A folder of a test's own, and the real savetool running in it.
#pragma once

#include <map>
#include <string>

#include "support/host.hpp"

std::string slurp(const std::string& path);

struct Run {
  int exit;
  std::string out;
  std::string err;
};

class Scratch {
 public:
  /// Starts as a copy of this folder of fixtures/, or empty. A format's samples come without their
  /// traces.
  explicit Scratch(const std::string& fixtures = "");
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ + "/work/" + name; }
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;
  /// Every file below the folder, with its content.
  std::map<std::string, std::string> files() const;

  /// Runs a bash command line, in which `savetool` is the built program.
  Run shell(const std::string& command) const;
  Run savetool(const std::string& arguments) const { return shell("savetool " + arguments); }
  /// As savetool(), with a terminal on all three streams. `typed` is waiting on it.
  Run on_terminal(const std::string& arguments, const std::string& typed) const;
  /// Runs SQL on a database in the folder, and returns the rows as "a|b\n".
  std::string sql(const std::string& database, const std::string& statements) const;

 private:
  std::string folder_;
};

#include "support/scratch.hpp"

#include <sqlite3.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace fs = std::filesystem;

namespace {

fs::path utf8_path(const std::string& path) {
  return std::u8string(path.begin(), path.end());
}

std::string utf8_text(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace

std::string slurp(const std::string& path) {
  const std::ifstream in{utf8_path(path), std::ios::binary};
  if (!in) {
    throw std::runtime_error("cannot read " + path);
  }
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

Scratch::Scratch(const std::string& fixtures) : folder_(new_temporary_folder()) {
  fs::create_directory(path(""));
  if (!fixtures.empty() &&
      run_bash("cp -r '" SOURCE_DIR "/fixtures/" + fixtures + "/.' '" + path("") + "'") != 0) {
    throw std::runtime_error("cannot copy the fixtures");
  }
  for (const auto& file : files()) {
    if (fixtures != "demo" && fixtures != "rooms" && !fixtures.starts_with(".released") &&
        file.first.ends_with(".trace.json")) {
      fs::remove(path(file.first));
    }
  }
}

Scratch::~Scratch() {
  run_bash("rm -rf '" + folder_ + "' 2>/dev/null");
}

void Scratch::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(utf8_path(path(name)).parent_path());
  std::ofstream(utf8_path(path(name)), std::ios::binary) << bytes;
}

std::string Scratch::read(const std::string& name) const {
  return slurp(path(name));
}

bool Scratch::exists(const std::string& name) const {
  return fs::exists(fs::symlink_status(utf8_path(path(name))));
}

std::map<std::string, std::string> Scratch::files() const {
  // Wine may still be deleting the lock of a process that was killed.
  for (int waits = 0;
       kUnderWine && waits < 100 && run_bash("test -e '" + path(".savetool-lock.pending'")) == 0;
       ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::map<std::string, std::string> found;
  for (const auto& entry : fs::recursive_directory_iterator(path(""))) {
    if (entry.is_regular_file()) {
      found[utf8_text(entry.path().lexically_relative(path("")))] = slurp(utf8_text(entry.path()));
    }
  }
  return found;
}

Run Scratch::shell(const std::string& command) const {
  const std::string script = "cd '" + path("") +
                             "'; PATH='" PROGRAM_FOLDER
                             "':$PATH; unset NO_COLOR; export TERM=xterm; set -o pipefail; {\n" +
                             command + "\n} </dev/null >../out 2>../err";
  const int exit = run_bash(script);
  return {exit, slurp(folder_ + "/out"), slurp(folder_ + "/err")};
}

std::string Scratch::sql(const std::string& database, const std::string& statements) const {
  sqlite3* connection = nullptr;
  sqlite3_open(path(database).c_str(), &connection);
  std::string rows;
  const auto add_row = [](void* out, int count, char** values, char** /*names*/) {
    for (int i = 0; i < count; ++i) {
      *static_cast<std::string*>(out) +=
          std::string(values[i] == nullptr ? "NULL" : values[i]) + (i + 1 < count ? "|" : "\n");
    }
    return 0;
  };
  const bool ran =
      sqlite3_exec(connection, statements.c_str(), add_row, &rows, nullptr) == SQLITE_OK;
  const std::string message = sqlite3_errmsg(connection);
  sqlite3_close(connection);
  if (!ran) {
    throw std::runtime_error(message);
  }
  return rows;
}

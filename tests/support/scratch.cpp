#include "support/scratch.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace fs = std::filesystem;

std::string slurp(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) {
    throw std::runtime_error("cannot read " + path);
  }
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

Scratch::Scratch(const std::string& fixtures)
    : folder_(fs::temp_directory_path() / "savetool-test-XXXXXX") {
  if (::mkdtemp(folder_.data()) == nullptr) {
    throw std::runtime_error("cannot make a scratch folder");
  }
  fs::create_directory(path(""));
  if (!fixtures.empty()) {
    fs::copy(SOURCE_DIR "/fixtures/" + fixtures, path(""), fs::copy_options::recursive);
  }
  for (const auto& file : files()) {
    if (fixtures != "demo" && fixtures != "rooms" && !fixtures.starts_with(".released") &&
        file.first.ends_with(".trace.json")) {
      fs::remove(path(file.first));
    }
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Scratch::read(const std::string& name) const {
  return slurp(path(name));
}

bool Scratch::exists(const std::string& name) const {
  return fs::exists(fs::symlink_status(path(name)));
}

std::map<std::string, std::string> Scratch::files() const {
  std::map<std::string, std::string> found;
  for (const auto& entry : fs::recursive_directory_iterator(path(""))) {
    if (entry.is_regular_file()) {
      found[entry.path().lexically_relative(path(""))] = slurp(entry.path());
    }
  }
  return found;
}

Run Scratch::shell(const std::string& command) const {
  const std::string script = "cd '" + path("") + "'; PATH='" +
                             fs::path(SAVETOOL_PROGRAM).parent_path().string() +
                             "':$PATH; unset NO_COLOR; export TERM=xterm; set -o pipefail; {\n" +
                             command + "\n} </dev/null >../out 2>../err";
  const pid_t child = ::fork();
  if (child == 0) {
    ::execlp("bash", "bash", "-c", script.c_str(), nullptr);
    ::_exit(127);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, slurp(folder_ + "/out"),
          slurp(folder_ + "/err")};
}

Run Scratch::on_terminal(const std::string& arguments, const std::string& typed) const {
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  std::array<char, 4096> buffer{};
  if (terminal < 0 || ::grantpt(terminal) != 0 || ::unlockpt(terminal) != 0 ||
      ::ptsname_r(terminal, buffer.data(), buffer.size()) != 0) {
    throw std::runtime_error("cannot open a terminal");
  }
  const std::string device = buffer.data();
  const int far_end = ::open(device.c_str(), O_RDWR | O_NOCTTY);
  if (::write(terminal, typed.data(), typed.size()) < 0) {
    throw std::runtime_error("cannot type");
  }
  Run run = savetool(arguments + " <>" + device + " >&0 2>&0");
  ::close(far_end);
  for (ssize_t got = 0; (got = ::read(terminal, buffer.data(), buffer.size())) > 0;) {
    run.out.append(buffer.data(), static_cast<std::size_t>(got));
  }
  ::close(terminal);
  return run;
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

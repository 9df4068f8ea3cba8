#include "support/host.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/scratch.hpp"

std::string new_temporary_folder() {
  std::string folder = std::filesystem::temp_directory_path() / "savetool-test-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    throw std::runtime_error("cannot make a scratch folder");
  }
  return folder;
}

void set_default_variable(const char* name, const char* value) {
  ::setenv(name, value, 0);  // NOLINT(concurrency-mt-unsafe): there is one thread yet
}

int start_bash(const std::string& script) {
  const pid_t child = ::fork();
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::execlp("bash", "bash", "-c", script.c_str(), nullptr);
    ::_exit(127);
  }
  return child;
}

int run_bash(const std::string& script) {
  int status = 0;
  ::waitpid(start_bash(script), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool is_running(int process) {
  return ::waitpid(process, nullptr, WNOHANG) == 0;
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

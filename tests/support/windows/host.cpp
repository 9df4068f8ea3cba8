#include "support/host.hpp"

#include <windows.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <stdexcept>

#include "support/scratch.hpp"

// The working directory is on Wine's drive for /, so this path is the same on both sides.
std::string new_temporary_folder() {
  const std::string folder = "/tmp/savetool-test-" + std::to_string(std::random_device()());
  return std::filesystem::create_directory(folder) ? folder : new_temporary_folder();
}

void set_default_variable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) {
    _putenv_s(name, value);
  }
}

namespace {

int spawn_and_wait(const std::array<const char*, 5>& arguments) {
  using Spawn = LONG(WINAPI*)(const char* const*, int);
  const auto spawn = reinterpret_cast<Spawn>(reinterpret_cast<void*>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp")));
  if (spawn == nullptr) {
    throw std::runtime_error("these tests use bash and servers of Linux, so they need Wine");
  }
  const LONG code = spawn(arguments.data(), TRUE);
  return code == 255 ? -1 : code;
}

}  // namespace

int run_bash(const std::string& script) {
  return spawn_and_wait({"/bin/bash", "-c", script.c_str()});
}

int start_bash(const std::string& script) {
  const Scratch scratch;
  scratch.write("script", script);
  scratch.shell(R"sh(bash -c "$(cat script)" & id=$!; echo $id >id
    while kill -0 $id; do kill -0 $PPID || kill -KILL $id; sleep 1; done &)sh");
  return std::stoi(scratch.read("id"));
}

bool is_running(int process) {
  return run_bash("grep -qs '^State:.[^Z]' /proc/" + std::to_string(process) + "/status") == 0;
}

Run Scratch::on_terminal(const std::string& arguments, const std::string& typed) const {
  write("../typed", typed.empty() ? "" : typed.substr(0, typed.size() - 1) + '\r');  // Enter
  write("../command", "savetool " + arguments);
  return shell(
      "{ sleep 2; cat ../typed; } | script -qec 'stty cols 200 rows 50; bash ../command' "
      "/dev/null");
}

#include "os/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "os/process.hpp"
#include "os/system.hpp"

namespace save::os {
namespace {

class Pipe {
 public:
  static constexpr std::size_t kRead = 0;
  static constexpr std::size_t kWrite = 1;

  Pipe() : made_(::pipe2(ends_.data(), O_CLOEXEC) == 0) {}
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(kRead);
    close(kWrite);
  }

  explicit operator bool() const { return made_; }
  int operator[](std::size_t end) const { return ends_[end]; }
  void close(std::size_t end) {
    if (ends_[end] >= 0) {
      ::close(std::exchange(ends_[end], -1));
    }
  }
  /// The parent keeps one end, and makes it non-blocking.
  void keep(std::size_t end) {
    close(1 - end);
    ::fcntl(ends_[end], F_SETFL, O_NONBLOCK);
  }

 private:
  std::array<int, 2> ends_{-1, -1};
  bool made_;
};

// Feeds a child and collects its output until it exits. It waits for the exit rather than for the
// end of the output, since the child may leave a helper running that holds the pipes open.
class Supervisor {
 public:
  explicit operator bool() const { return in && out && err; }

  Result<ChildResult> watch(pid_t child, std::string_view input, ChildLimits limits) {
    const QuietPipes quiet;
    in.keep(Pipe::kWrite);
    out.keep(Pipe::kRead);
    err.keep(Pipe::kRead);
    const auto deadline = std::chrono::steady_clock::now() + limits.time;
    int status = 0;
    for (;;) {
      const pid_t ended = ::waitpid(child, &status, WNOHANG);
      if (ended < 0 && errno != EINTR) {
        return system_error("a child process", "wait for it");
      }
      exchange(input, limits.output, ended == child);
      const bool too_much = result_.output.size() > limits.output;
      if (too_much || (ended != child && std::chrono::steady_clock::now() > deadline)) {
        result_.end = too_much ? ChildResult::End::TooMuchOutput : ChildResult::End::TimedOut;
        if (ended != child) {
          ::kill(-child, SIGKILL);
          while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
          }
        }
        return std::move(result_);
      }
      if (ended == child) {
        result_.end = WIFEXITED(status) ? ChildResult::End::Exited : ChildResult::End::Signalled;
        result_.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
        return std::move(result_);
      }
    }
  }

  Pipe in;
  Pipe out;
  Pipe err;

 private:
  void exchange(std::string_view& input, std::size_t most, bool has_exited) {
    constexpr std::size_t kKeptErrors = 1024;
    constexpr std::size_t kErrorsAtOnce = 1U << 20U;
    std::array<pollfd, 3> ends{{{in[Pipe::kWrite], POLLOUT, 0},
                                {out[Pipe::kRead], POLLIN, 0},
                                {err[Pipe::kRead], POLLIN, 0}}};
    ::poll(ends.data(), ends.size(), has_exited ? 0 : out[Pipe::kRead] < 0 ? 1 : 20);
    if (ends[0].revents != 0) {
      const ssize_t written = ::write(in[Pipe::kWrite], input.data(), input.size());
      input.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
      if (input.empty() || (written < 0 && errno != EAGAIN && errno != EINTR)) {
        in.close(Pipe::kWrite);
      }
    }
    drain(out, result_.output, most);
    drain(err, result_.errors, kErrorsAtOnce);
    result_.errors.erase(0, result_.errors.size() - std::min(result_.errors.size(), kKeptErrors));
  }

  void drain(Pipe& pipe, std::string& text, std::size_t most) {
    while (pipe[Pipe::kRead] >= 0 && text.size() <= most) {
      const ssize_t got = ::read(pipe[Pipe::kRead], buffer_.data(), buffer_.size());
      if (got > 0) {
        text.append(buffer_.data(), static_cast<std::size_t>(got));
      } else if (got < 0 && errno == EAGAIN) {
        return;
      } else if (got == 0 || errno != EINTR) {
        pipe.close(Pipe::kRead);
      }
    }
  }

  std::string buffer_ = std::string(std::size_t{1} << 16U, '\0');
  ChildResult result_;
};

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const std::vector<std::string> added = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable(*entry);
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(added, [&](const auto& own) { return own.starts_with(name); })) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

// Starts the program in a process group of its own, with default signal handling.
int spawn(Program program, const Supervisor& pipes, pid_t& child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipes.in[Pipe::kRead], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipes.out[Pipe::kWrite], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipes.err[Pipe::kWrite], STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!program.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, program.directory.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  std::vector<std::string> variables = environment_with(program.variables);
  const int error = posix_spawnp(&child, program.arguments.front().c_str(), &actions, &attributes,
                                 c_strings(program.arguments).data(), c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Result<ChildResult> run_program(const Program& program, std::string_view input,
                                ChildLimits limits) {
  Supervisor supervisor;
  pid_t child = 0;
  if (const int error = supervisor ? spawn(program, supervisor, child) : errno; error != 0) {
    errno = error;
    return system_error(program.arguments.front(), "run");
  }
  return supervisor.watch(child, input, limits);
}

}  // namespace save::os

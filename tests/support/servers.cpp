#include "support/servers.hpp"

#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <stdexcept>
#include <thread>

namespace {

sockaddr_in loopback(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

}  // namespace

Listener::Listener() : fd(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (::bind(fd, general, size) != 0 || ::listen(fd, 16) != 0 ||
      ::getsockname(fd, general, &size) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  port = ntohs(address.sin_port);
}

Listener::~Listener() {
  ::close(fd);
}

int connect_to(int port) {
  const int fd = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address = loopback(port);
  if (::connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    ::close(fd);
    return -1;
  }
  return fd;
}

void TestServer::signal(int number) const {
  ::kill(process_, number);
}

void TestServer::stop() {
  if (process_ != 0) {
    signal(SIGKILL);
    ::waitpid(process_, nullptr, 0);
    process_ = 0;
  }
}

// Something else may take the port before the server does, so there are three tries.
void TestServer::start(const std::string& command, const std::function<bool()>& is_up) {
  for (int tries = 0; tries < 3; ++tries) {
    port_ = Listener().port;
    const std::string script = "cd '" + folder_.path("") +
                               "'; PATH=$PATH:/usr/sbin PORT=" + std::to_string(port_) +
                               "; exec >log 2>&1; " + command;
    process_ = ::fork();
    if (process_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      ::execlp("bash", "bash", "-c", script.c_str(), nullptr);
      ::_exit(127);
    }
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (process_ != 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (folder_.exists("socket") && is_up()) {
        return;
      }
      process_ = ::waitpid(process_, nullptr, WNOHANG) == 0 ? process_ : 0;
    }
    stop();
  }
  throw std::runtime_error("the server did not start; ./dev test installs it\n" +
                           folder_.read("log"));
}

std::string TestServer::output_of(const std::string& command) const {
  const Run run = folder_.shell(command);
  if (run.exit != 0) {
    throw std::runtime_error(command + ": " + run.out + run.err);
  }
  return run.out.substr(0, run.out.size() - (run.out.ends_with('\n') ? 1 : 0));
}

// Debian's redis-check-rdb is the server, which goes by the name that it is started under.
RedisServer::RedisServer(const std::string& options) {
  start(
      "exec -a redis-server \"$(command -v redis-server redis-check-rdb | head -n 1)\" "
      "--bind 127.0.0.1 --port $PORT --unixsocket socket --save '' " +
          options,
      [&] { return folder_.shell("redis-cli -s socket ping").exit == 0; });
}

std::string RedisServer::url(const std::string& user) const {
  return "redis://" + user + (user.empty() ? "" : "@") + "127.0.0.1:" + std::to_string(port()) +
         "/0";
}

std::string RedisServer::cli(const std::string& words) const {
  return output_of("redis-cli -e -s socket " + words);
}

RedisCluster::RedisCluster() {
  for (const char* range : {"0 5460", "5461 10922", "10923 16383"}) {
    const std::string bus_port = std::to_string(Listener().port);
    const RedisServer& node =
        nodes.emplace_back("--cluster-enabled yes --cluster-port " + bus_port);
    node.cli(std::string("cluster addslotsrange ") + range);
    nodes[0].cli("cluster meet 127.0.0.1 " + std::to_string(node.port()) + ' ' + bus_port);
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  for (const RedisServer& node : nodes) {
    while (node.cli("cluster info").find("state:ok") == std::string::npos) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error("the cluster did not form");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

// A server that starts clears its tmpdir of temporary tables. If those are another server's, that
// one crashes, so each has a tmpdir of its own.
MariaDbServer::MariaDbServer(const std::string& options, Accounts accounts) {
  output_of("mkdir tmp");
  const std::string common =
      " --no-defaults --user=\"$(id -un)\" --datadir=\"$PWD/data\" --innodb-log-file-size=48M "
      "--innodb-flush-log-at-trx-commit=0 --tmpdir=\"$PWD/tmp\" ";
  output_of(accounts == Accounts::Yes
                ? "mariadb-install-db" + common +
                      "--auth-root-authentication-method=normal --skip-test-db"
                : "mkdir data");
  start("exec mariadbd" + common +
            "--socket=\"$PWD/socket\" --bind-address=127.0.0.1 --port=$PORT --skip-name-resolve "
            "--max-allowed-packet=64M " +
            (accounts == Accounts::Yes ? "" : "--skip-grant-tables ") + options,
        [&] {
          return folder_.shell("mariadb --no-defaults -S socket -u root -e 'CREATE DATABASE game'")
                     .exit == 0;
        });
}

std::string MariaDbServer::url(const std::string& user) const {
  return "mysql://" + user + "@127.0.0.1:" + std::to_string(port()) + "/game";
}

std::string MariaDbServer::sql(const std::string& statements) const {
  folder_.write("statements", statements);
  return output_of(
      "mariadb --no-defaults -S socket -u root --default-character-set=utf8mb4 -BNr game "
      "<statements");
}

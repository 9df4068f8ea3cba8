#include "support/servers.hpp"

#include <chrono>
#include <stdexcept>
#include <thread>

#include "support/host.hpp"
#include "support/sockets.hpp"

void TestServer::signal(const std::string& name) const {
  run_bash("kill -" + name + ' ' + std::to_string(process_));
}

void TestServer::stop() {
  if (process_ != 0) {
    signal("KILL");
    while (is_running(process_)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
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
    process_ = start_bash(script);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (process_ != 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (is_up()) {
        return;
      }
      process_ = is_running(process_) ? process_ : 0;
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
          return folder_
                     .shell(
                         "mariadb --no-defaults --skip-ssl -S socket -u root -e 'CREATE DATABASE "
                         "game'")
                     .exit == 0;
        });
}

std::string MariaDbServer::url(const std::string& user) const {
  return "mysql://" + user + "@127.0.0.1:" + std::to_string(port()) + "/game";
}

std::string MariaDbServer::sql(const std::string& statements) const {
  folder_.write("statements", statements);
  return output_of(
      "mariadb --no-defaults --skip-ssl -S socket -u root --default-character-set=utf8mb4 -BNr "
      "game "
      "<statements");
}

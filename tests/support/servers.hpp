// Real servers of a test's own, on loopback. One that cannot start fails the test.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "support/scratch.hpp"

class TestServer {
 public:
  TestServer() = default;
  TestServer(const TestServer&) = delete;
  TestServer& operator=(const TestServer&) = delete;
  ~TestServer() { stop(); }

  int port() const { return port_; }
  std::string socket() const { return folder_.path("socket"); }
  /// `name` is such as STOP.
  void signal(const std::string& name) const;
  void stop();

 protected:
  /// Runs a bash command line in the server's folder, with $PORT set, until `is_up` holds.
  void start(const std::string& command, const std::function<bool()>& is_up);
  /// The output of a command that must succeed, without its last line end.
  std::string output_of(const std::string& command) const;

  Scratch folder_;

 private:
  int process_ = 0;
  int port_ = 0;
};

class RedisServer : public TestServer {
 public:
  /// `options` are further arguments of redis-server.
  explicit RedisServer(const std::string& options = "");

  std::string url(const std::string& user = "") const;
  /// Runs redis-cli with these shell words.
  std::string cli(const std::string& words) const;
};

/// Three primaries.
struct RedisCluster {
  RedisCluster();

  std::deque<RedisServer> nodes;
};

class MariaDbServer : public TestServer {
 public:
  enum class Accounts : bool { No, Yes };

  /// It has the database `game`. `options` are further arguments of mariadbd.
  explicit MariaDbServer(const std::string& options = "", Accounts accounts = Accounts::No);

  std::string url(const std::string& user = "root") const;
  /// Returns the rows, with tabs between their values.
  std::string sql(const std::string& statements) const;
};

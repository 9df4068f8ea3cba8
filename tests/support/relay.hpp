// A network that fails: it passes one connection on to a real server, up to a chosen point.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "support/servers.hpp"
#include "support/sockets.hpp"

class Relay {
 public:
  enum class Fault : std::uint8_t { Drop, Stall };
  enum class When : std::uint8_t { Before, After };

  /// The fault strikes when the client sends `marker`: before that reaches the server, or after the
  /// server has answered and before the answer comes back.
  Relay(int server_port, std::string marker, Fault fault, When when);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  int port() const { return listener_.port; }
  bool has_struck() const { return struck_; }

 private:
  void pass_on(Socket client, Socket server, const std::string& marker, When when);

  Listener listener_;
  std::atomic<bool> struck_ = false;
  std::atomic<bool> ending_ = false;
  std::thread thread_;
};

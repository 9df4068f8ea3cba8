#include "support/relay.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

Relay::Relay(int server_port, std::string marker, Fault fault, When when)
    : thread_([=, this, marker = std::move(marker)] {
        const int client = ::accept4(listener_.fd, nullptr, nullptr, SOCK_CLOEXEC);
        const int server = connect_to(server_port);
        if (client >= 0) {
          pass_on(client, server, marker, when);
        }
        if (fault == Fault::Stall) {
          ending_.wait(false);
        }
        ::close(client);
        ::close(server);
      }) {}

Relay::~Relay() {
  ending_ = true;
  ending_.notify_all();
  ::shutdown(listener_.fd, SHUT_RDWR);
  thread_.join();
}

void Relay::pass_on(int client, int server, const std::string& marker, When when) {
  std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  std::string buffer(65536, '\0');
  while (::poll(ends.data(), ends.size(), -1) > 0) {
    const bool asking = ends[0].revents != 0;
    const ssize_t got = ::read(asking ? client : server, buffer.data(), buffer.size());
    if (got <= 0) {
      return;
    }
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(got));
    struck_ = struck_ || (asking && bytes.find(marker) != std::string_view::npos);
    if (struck_ && (when == When::Before || !asking)) {
      return;
    }
    ::send(asking ? server : client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
}

#include "support/relay.hpp"

#include <array>
#include <utility>

Relay::Relay(int server_port, std::string marker, Fault fault, When when)
    : thread_([=, this, marker = std::move(marker)] {
        const Socket client = ::accept4(listener_.fd, nullptr, nullptr, SOCK_CLOEXEC);
        const Socket server = connect_to(server_port);
        if (client != kNoSocket) {
          pass_on(client, server, marker, when);
        }
        if (fault == Fault::Stall) {
          ending_.wait(false);
        }
        closesocket(client);
        closesocket(server);
      }) {}

Relay::~Relay() {
  ending_ = true;
  ending_.notify_all();
  closesocket(connect_to(port()));  // This ends the wait for a client that never came.
  thread_.join();
}

void Relay::pass_on(Socket client, Socket server, const std::string& marker, When when) {
  std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  constexpr int kPiece = 65536;
  std::string buffer(kPiece, '\0');
  while (::poll(ends.data(), ends.size(), -1) > 0) {
    const bool asking = ends[0].revents != 0;
    const auto got = ::recv(asking ? client : server, buffer.data(), SocketSize{kPiece}, 0);
    if (got <= 0) {
      return;
    }
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(got));
    struck_ = struck_ || (asking && bytes.find(marker) != std::string_view::npos);
    if (struck_ && (when == When::Before || !asking)) {
      return;
    }
    ::send(asking ? server : client, bytes.data(), static_cast<SocketSize>(got), MSG_NOSIGNAL);
  }
}

// The sockets of POSIX, on either platform.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>

using Socket = SOCKET;
using SocketSize = int;
inline constexpr int SOCK_CLOEXEC = 0;
inline constexpr int MSG_NOSIGNAL = 0;
inline const int kWinsockStarted = [] {
  WSADATA ignored;
  return WSAStartup(MAKEWORD(2, 2), &ignored);
}();

inline int poll(pollfd* ends, std::size_t count, int timeout) {
  return WSAPoll(ends, static_cast<ULONG>(count), timeout);
}
inline Socket accept4(Socket listener, sockaddr* address, int* size, int /*flags*/) {
  return accept(listener, address, size);
}
#else
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using Socket = int;
using SocketSize = size_t;

inline int closesocket(Socket socket) {
  return ::close(socket);
}
#endif

inline constexpr auto kNoSocket = static_cast<Socket>(-1);

/// A socket that listens on a free loopback port.
struct Listener {
  Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { closesocket(fd); }

  Socket fd;
  int port;
};

/// kNoSocket if nothing listens there.
Socket connect_to(int port);

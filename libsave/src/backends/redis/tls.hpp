// TLS on a connected socket, through OpenSSL. hiredis has none before 1.0, and after that only in
// a library that not every distribution ships.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "backends/server.hpp"

struct ssl_st;

namespace save::redis {

/// It does not own the socket, and waits as long as the socket's own timeouts allow. Callers hold
/// an os::QuietPipes.
class TlsStream {
 public:
  /// Makes the handshake, and checks the certificate if `server` asks for that.
  Result<void> open(int socket, const Server& server);
  bool is_open() const { return session_ != nullptr; }

  Result<void> write(std::string_view bytes);
  /// Reads at least one byte.
  Result<std::size_t> read(std::span<char> buffer);
  /// Whether the last failure was a timeout.
  bool timed_out() const { return timed_out_; }

 private:
  Error failure(int returned);

  std::shared_ptr<ssl_st> session_;
  bool timed_out_ = false;
};

}  // namespace save::redis

#include "backends/redis/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cerrno>

#include "base/error.hpp"
#include "os/library.hpp"
#include "os/process.hpp"

namespace save::redis {
namespace {

// The functions of libcrypto are found through libssl, which depends on it.
struct OpenSsl {
  os::Library library{SAVE_SSL_LIBRARY};
  SAVE_IMPORT(TLS_client_method);
  SAVE_IMPORT(SSL_CTX_new);
  SAVE_IMPORT(SSL_CTX_free);
  SAVE_IMPORT(SSL_CTX_set_verify);
  SAVE_IMPORT(SSL_CTX_set_default_verify_paths);
  SAVE_IMPORT(SSL_CTX_load_verify_file);
  SAVE_IMPORT(SSL_CTX_use_certificate_chain_file);
  SAVE_IMPORT(SSL_CTX_use_PrivateKey_file);
  SAVE_IMPORT(SSL_new);
  SAVE_IMPORT(SSL_free);
  SAVE_IMPORT(SSL_ctrl);
  SAVE_IMPORT(SSL_set_fd);
  SAVE_IMPORT(SSL_get0_param);
  SAVE_IMPORT(SSL_connect);
  SAVE_IMPORT(SSL_read_ex);
  SAVE_IMPORT(SSL_write_ex);
  SAVE_IMPORT(SSL_get_error);
  SAVE_IMPORT(SSL_get_verify_result);
  SAVE_IMPORT(X509_VERIFY_PARAM_set1_host);
  SAVE_IMPORT(X509_VERIFY_PARAM_set1_ip_asc);
  SAVE_IMPORT(X509_verify_cert_error_string);
  SAVE_IMPORT(ERR_clear_error);
  SAVE_IMPORT(ERR_get_error);
  SAVE_IMPORT(ERR_reason_error_string);
};

const OpenSsl& openssl() {
  static const OpenSsl loaded;
  return loaded;
}

Result<void> load_certificates(SSL_CTX* context, const Tls& tls) {
  const OpenSsl& ssl = openssl();
  if (tls.verified) {
    ssl.SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    if ((tls.ca.empty() ? ssl.SSL_CTX_set_default_verify_paths(context)
                        : ssl.SSL_CTX_load_verify_file(context, tls.ca.c_str())) != 1) {
      return fail(ErrorCode::Io, "no certificate can be read from {}",
                  tls.ca.empty() ? "the system's list of authorities" : tls.ca);
    }
  }
  // One file may hold both the certificate and the key.
  const std::string& certificate = tls.certificate.empty() ? tls.key : tls.certificate;
  const std::string& key = tls.key.empty() ? tls.certificate : tls.key;
  if (!key.empty() &&
      (ssl.SSL_CTX_use_certificate_chain_file(context, certificate.c_str()) != 1 ||
       ssl.SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) != 1)) {
    return fail(ErrorCode::Io, "{} and {} are not a certificate and its key in PEM form",
                certificate, key);
  }
  return {};
}

// Sets the address or name that the certificate must be for. A name is also sent to the server.
bool expect_host(SSL* session, std::string host) {
  const OpenSsl& ssl = openssl();
  X509_VERIFY_PARAM* checks = ssl.SSL_get0_param(session);
  return ssl.X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) == 1 ||
         (ssl.X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size()) == 1 &&
          ssl.SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
                       host.data()) == 1);
}

// A signal interrupts a wait on a socket that has a timeout, even with SA_RESTART.
template <class Call>
int uninterrupted(const Call& call) {
  for (;;) {
    openssl().ERR_clear_error();
    errno = 0;
    if (const int returned = call(); returned == 1 || errno != EINTR) {
      return returned;
    }
  }
}

}  // namespace

Result<void> TlsStream::open(int socket, const Server& server) {
  const OpenSsl& ssl = openssl();
  if (!ssl.library.error().empty()) {
    return fail(ErrorCode::Unavailable, "TLS needs OpenSSL 3, which is missing: {}",
                ssl.library.error());
  }
  const std::shared_ptr<SSL_CTX> context(ssl.SSL_CTX_new(ssl.TLS_client_method()),
                                         ssl.SSL_CTX_free);
  if (context) {
    SAVE_CHECK(load_certificates(context.get(), server.tls));
  }
  session_.reset(context ? ssl.SSL_new(context.get()) : nullptr, ssl.SSL_free);
  if (!session_ || ssl.SSL_set_fd(session_.get(), socket) != 1 ||
      ssl.SSL_ctrl(session_.get(), SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, nullptr) != 1 ||
      !expect_host(session_.get(), server.host.empty() ? "localhost" : server.host)) {
    return fail(ErrorCode::Io, "OpenSSL did not start");
  }
  const int returned = uninterrupted([&] { return ssl.SSL_connect(session_.get()); });
  if (returned == 1) {
    return {};
  }
  const long verdict = ssl.SSL_get_verify_result(session_.get());
  return server.tls.verified && verdict != X509_V_OK
             ? fail(ErrorCode::Io,
                    "its certificate is not accepted: {}. tls-ca= names the authority to trust",
                    ssl.X509_verify_cert_error_string(verdict))
             : failure(returned);
}

Result<void> TlsStream::write(std::string_view bytes) {
  std::size_t written = 0;
  const int returned = bytes.empty() ? 1 : uninterrupted([&] {
    return openssl().SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &written);
  });
  return returned == 1 ? Result<void>() : failure(returned);
}

Result<std::size_t> TlsStream::read(std::span<char> buffer) {
  std::size_t size = 0;
  const int returned = uninterrupted(
      [&] { return openssl().SSL_read_ex(session_.get(), buffer.data(), buffer.size(), &size); });
  return returned == 1 ? Result<std::size_t>(size) : failure(returned);
}

Error TlsStream::failure(int returned) {
  const bool socket_timed_out = os::socket_timed_out();
  const int kind = openssl().SSL_get_error(session_.get(), returned);
  timed_out_ = kind == SSL_ERROR_WANT_READ || kind == SSL_ERROR_WANT_WRITE ||
               (kind == SSL_ERROR_SYSCALL && socket_timed_out);
  const char* reason = openssl().ERR_reason_error_string(openssl().ERR_get_error());
  return {ErrorCode::Io, reason == nullptr ? "the server closed the connection" : reason};
}

}  // namespace save::redis

#include "backends/sql/mysql/certificates.hpp"

#include <ma_pvio.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <vector>

#include "base/error.hpp"
#include "os/files.hpp"
#include "os/library.hpp"

namespace save::mysql {
namespace {

// These functions are looked up through the connector, so that they come from the OpenSSL that made
// the connection.
struct ConnectorTls {
  os::Library library{SAVE_MYSQL_LIBRARY};
  SAVE_IMPORT(SSL_get0_peer_certificate);
  SAVE_IMPORT(X509_check_host);
  SAVE_IMPORT(X509_check_ip_asc);
};

// The first members of MARIADB_TLS. Its header, ma_tls.h, includes another that Connector/C 3.4
// does not install.
struct ConnectorSession {
  void* data;
  MARIADB_PVIO* pvio;
  SSL* ssl;
};

}  // namespace

Result<std::pair<mysql_option, std::string>> system_authorities() {
  for (const auto& [option, path] : std::vector<std::pair<mysql_option, std::string>>{
           {MYSQL_OPT_SSL_CA, os::environment("SSL_CERT_FILE")},
           {MYSQL_OPT_SSL_CAPATH, os::environment("SSL_CERT_DIR")},
           {MYSQL_OPT_SSL_CA, "/etc/ssl/certs/ca-certificates.crt"},
           {MYSQL_OPT_SSL_CA, "/etc/pki/tls/certs/ca-bundle.crt"},
           {MYSQL_OPT_SSL_CA, "/etc/ssl/ca-bundle.pem"},
           {MYSQL_OPT_SSL_CA, "/etc/ssl/cert.pem"},
           {MYSQL_OPT_SSL_CAPATH, "/etc/ssl/certs"}}) {
    // On Windows, any user may make a folder \etc.
    if (!(os::kIsWindows && path.starts_with("/etc/")) && !os::file_identity(path).empty()) {
      return std::pair(option, path);
    }
  }
  return fail(ErrorCode::Io, "this system has no list of TLS authorities; name one with tls-ca=");
}

bool is_for_another_host(const MYSQL& connection, const std::string& host) {
  static const ConnectorTls tls;
  if (!tls.library.error().empty()) {
    return false;
  }
  const auto* session = static_cast<const ConnectorSession*>(connection.net.pvio->ctls);
  X509* certificate = tls.SSL_get0_peer_certificate(session->ssl);
  return certificate == nullptr ||
         (tls.X509_check_host(certificate, host.data(), host.size(), 0, nullptr) != 1 &&
          tls.X509_check_ip_asc(certificate, host.c_str(), 0) != 1);
}

}  // namespace save::mysql

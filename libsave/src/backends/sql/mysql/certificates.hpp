// The checks of a server's certificate that Connector/C 3.4 leaves out for a server on loopback,
// which may well be one end of a tunnel.
#pragma once

#include <mysql.h>

#include <string>
#include <utility>

#include "save/result.hpp"

namespace save::mysql {

/// The option and path that name the system's authorities. The connector accepts an untrusted
/// certificate unless it is given the authorities by name.
Result<std::pair<mysql_option, std::string>> system_authorities();

/// Whether the certificate of a connected server is known not to be for `host`. A connector that
/// does not use OpenSSL is left to its own checks.
bool is_for_another_host(const MYSQL& connection, const std::string& host);

}  // namespace save::mysql

#include "backends/server.hpp"

#include "backends/location.hpp"
#include "backends/providers.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace save {
namespace {

struct ServerKind {
  std::string id;
  std::string example;
  std::uint16_t port;
  std::vector<std::string> password_variables;
  std::vector<std::string> options;
};

Result<std::chrono::seconds> read_seconds(const Location& location, const std::string& option,
                                          std::string_view fallback) {
  const auto seconds = parse_integer<std::uint16_t>(option_of(location, option, fallback));
  if (!seconds || *seconds == 0) {
    return fail(ErrorCode::Usage, "{} takes whole seconds, from 1 to 65535", option);
  }
  return std::chrono::seconds(*seconds);
}

// The errors repeat neither option's value, since it may be the password itself by mistake.
Result<std::string> read_password(const Location& location, const ServerKind& kind) {
  constexpr std::size_t kLargestFile = 65536;
  const std::string file = option_of(location, "password-file");
  const std::string variable = option_of(location, "password-env");
  if (!file.empty() && !variable.empty()) {
    return fail(ErrorCode::Usage, "give only one of password-file and password-env");
  }
  if (!file.empty()) {
    SAVE_TRY(bytes, os::read_file(file, kLargestFile));
    if (!bytes) {
      return fail(ErrorCode::NotFound, "the file given as password-file does not exist");
    }
    const std::string decoded = as_utf8(bytes->view());
    const std::string_view text = without_bom(decoded);
    return std::string(text.substr(0, text.find_first_of("\r\n")));
  }
  for (const std::string& name :
       variable.empty() ? kind.password_variables : std::vector{variable}) {
    if (std::string password = os::environment(name); !password.empty()) {
      return password;
    }
  }
  if (!variable.empty()) {
    return fail(ErrorCode::NotFound, "the variable given as password-env is not set");
  }
  return std::string();
}

Result<Tls> read_tls(const Location& location) {
  Tls tls{.ca = option_of(location, "tls-ca"),
          .certificate = option_of(location, "tls-cert"),
          .key = option_of(location, "tls-key")};
  const bool has_files = !tls.ca.empty() || !tls.certificate.empty() || !tls.key.empty();
  const bool by_scheme = location.scheme == "rediss";
  const std::string mode = option_of(location, "tls", has_files || by_scheme ? "verify" : "off");
  if (mode != "verify" && mode != "unverified" && mode != "off") {
    return fail(ErrorCode::Usage, "tls takes verify, unverified or off");
  }
  if (mode == "off" && by_scheme) {
    return fail(ErrorCode::Usage, "rediss:// asks for TLS, and tls=off contradicts it");
  }
  if ((mode == "off" && has_files) || (mode == "unverified" && !tls.ca.empty())) {
    return fail(ErrorCode::Usage, "tls={} would leave the tls- files unused", mode);
  }
  tls.required = mode != "off";
  tls.verified = mode == "verify";
  return tls;
}

// //[USER@][HOST][:PORT][/DATABASE]
Result<Server> read_server(const Location& location, const ServerKind& kind) {
  if (!location.target.starts_with("//")) {
    return fail(ErrorCode::Usage, "write it as {}", kind.example);
  }
  Server server;
  std::string_view rest = std::string_view(location.target).substr(2);
  std::string_view address = take_until(rest, '/');
  server.database = rest;
  if (const std::size_t at = address.rfind('@'); at != std::string_view::npos) {
    server.user = address.substr(0, at);
    address.remove_prefix(at + 1);
  }
  const std::size_t colon = address.find(':', address.starts_with('[') ? address.find(']') : 0);
  std::string_view host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  server.host = host;
  server.port = colon == std::string_view::npos
                    ? kind.port
                    : parse_integer<std::uint16_t>(address.substr(colon + 1)).value_or(0);
  server.socket = option_of(location, "socket");
  // An empty host or port usually comes from an unset shell variable, so it gets no default.
  if (server.port == 0 || (server.host.empty() && server.socket.empty())) {
    return fail(
        ErrorCode::Usage, "{}; write it as {}",
        server.port == 0 ? "the port must be a number from 1 to 65535" : "the host is missing",
        kind.example);
  }
  SAVE_TRY(connect_timeout, read_seconds(location, "connect-timeout", "5"));
  SAVE_TRY(timeout, read_seconds(location, "timeout", "30"));
  SAVE_TRY(password, read_password(location, kind));
  server.connect_timeout = connect_timeout;
  server.timeout = timeout;
  server.password = password;
  if (os::kIsWindows && !server.socket.empty()) {
    return fail(ErrorCode::Usage,
                "on Windows a server is reached by its host and port, and not by socket=");
  }
  SAVE_TRY(tls, read_tls(location));
  server.tls = tls;
  const std::string replica = option_of(location, "replica", "refuse");
  if (replica != "refuse" && replica != "write") {
    return fail(ErrorCode::Usage, "replica takes refuse or write");
  }
  server.writes_to_replica = replica == "write";
  return server;
}

// `open` and `unavailable_reason` are null in a build without the backend.
SaveBackendProvider server_provider(const ServerKind& kind, decltype(&mysql::open) open,
                                    decltype(&mysql::unavailable_reason) unavailable_reason) {
  SaveBackendProvider provider{
      .id = kind.id,
      .scheme = kind.id,
      .options = kind.options,
      .open = [=](const Location& location,
                  const BackendOptions& options) -> Result<std::unique_ptr<SaveBackend>> {
        SAVE_TRY(server, read_server(location, kind));
        return open(server, location, options);
      },
      .unavailable_reason =
          [=] { return open == nullptr ? "libsave was built without it" : unavailable_reason(); },
      .example = kind.example,
      .display_name = std::string_view(kind.id) == "mysql" ? "MySQL or MariaDB" : "Redis"};
  provider.options.insert(provider.options.end(),
                          {"socket", "password-env", "password-file", "connect-timeout", "timeout",
                           "tls", "tls-ca", "tls-cert", "tls-key", "replica"});
  return provider;
}

}  // namespace

std::string Server::address() const {
  return socket.empty() ? fmt::format("{}:{}", host, port) : socket;
}

Error store_wide(Error error) {
  error.store_wide = true;
  return error;
}

Error replica_refusal(const Server& server, bool is_move) {
  return store_wide(
      fail(ErrorCode::Refused, "the server at {} is a replica, {}", server.address(),
           is_move ? "so deleting the source could delete the copy too; move the save to a primary"
                   : "so nothing was changed; use its primary, or add replica=write if it is meant "
                     "to take writes of its own"));
}

Error no_answer(std::chrono::seconds limit, std::string_view option) {
  return fail(ErrorCode::Io, "the server did not answer within {} ({}= allows more)",
              counted(static_cast<std::size_t>(limit.count()), "second"), option);
}

Error lost_at_commit(Error error) {
  error.message += ", during the commit: the slot may or may not have changed";
  error.storage = StorageState::Unknown;
  return error;
}

SaveBackendProvider mysql_provider() {
  const ServerKind kind{"mysql",
                        "mysql://USER@HOST:PORT/DB?slot=NAME",
                        3306,
                        {kMysqlPasswordVariables.begin(), kMysqlPasswordVariables.end()},
                        {"slot", "table", "slot-column", "data-column"}};
#ifdef SAVE_WITH_MYSQL
  return server_provider(kind, mysql::open, mysql::unavailable_reason);
#else
  return server_provider(kind, nullptr, nullptr);
#endif
}

SaveBackendProvider redis_provider() {
  const ServerKind kind{"redis",
                        "redis://HOST:PORT/DB?slot=NAME",
                        6379,
                        {kRedisPasswordVariables.begin(), kRedisPasswordVariables.end()},
                        {"slot", "prefix"}};
#ifdef SAVE_WITH_REDIS
  return server_provider(kind, redis::open, redis::unavailable_reason);
#else
  return server_provider(kind, nullptr, nullptr);
#endif
}

}  // namespace save

#include "backends/sql/mysql/connection.hpp"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "backends/sql/mysql/certificates.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "os/library.hpp"
#include "os/process.hpp"

namespace save::mysql {
namespace {

struct Api {
  os::Library library{SAVE_MYSQL_LIBRARY};
  SAVE_IMPORT(mysql_init);
  SAVE_IMPORT(mysql_options);
  SAVE_IMPORT(mysql_real_connect);
  SAVE_IMPORT(mysql_get_ssl_cipher);
  SAVE_IMPORT(mysql_real_query);
  SAVE_IMPORT(mysql_errno);
  SAVE_IMPORT(mysql_sqlstate);
  SAVE_IMPORT(mysql_error);
  SAVE_IMPORT(mysql_close);
  SAVE_IMPORT(mysql_stmt_init);
  SAVE_IMPORT(mysql_stmt_prepare);
  SAVE_IMPORT(mysql_stmt_bind_param);
  SAVE_IMPORT(mysql_stmt_execute);
  SAVE_IMPORT(mysql_stmt_field_count);
  SAVE_IMPORT(mysql_stmt_bind_result);
  SAVE_IMPORT(mysql_stmt_fetch);
  SAVE_IMPORT(mysql_stmt_fetch_column);
  SAVE_IMPORT(mysql_stmt_errno);
  SAVE_IMPORT(mysql_stmt_sqlstate);
  SAVE_IMPORT(mysql_stmt_error);
  SAVE_IMPORT(mysql_stmt_close);
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

// On Windows the connector's lengths have 32 bits. Clamping is safe, since a server accepts at most
// 1 GiB.
unsigned long length_of(std::string_view bytes) {
  return static_cast<unsigned long>(
      std::min<std::size_t>(bytes.size(), std::numeric_limits<unsigned long>::max()));
}

MYSQL_BIND binding_of(sql::Parameter& parameter) {
  MYSQL_BIND binding{};
  if (auto* number = std::get_if<std::int64_t>(&parameter)) {
    binding.buffer_type = MYSQL_TYPE_LONGLONG;
    binding.buffer = number;
    return binding;
  }
  const auto* blob = std::get_if<sql::Blob>(&parameter);
  const std::string_view bytes =
      blob != nullptr ? blob->bytes : std::get<std::string_view>(parameter);
  binding.buffer_type =
      blob == nullptr && is_utf8(bytes) ? MYSQL_TYPE_STRING : MYSQL_TYPE_LONG_BLOB;
  binding.buffer =
      const_cast<char*>(bytes.empty() ? "" : bytes.data());  // The connector only reads it.
  binding.buffer_length = length_of(bytes);
  return binding;
}

const char* null_if_empty(const std::string& text) {
  return text.empty() ? nullptr : text.c_str();
}

}  // namespace

std::string unavailable_reason() {
  const std::string& error = api().library.error();
  return error.empty() ? "" : error + "; install libmariadb3";
}

// One prepared statement. Values are sent separately from the SQL, as raw bytes.
class Connection::Query {
 public:
  explicit Query(Connection& connection)
      : connection_(connection),
        statement_(api().mysql_stmt_init(connection.handle_.get()), api().mysql_stmt_close) {}

  Result<void> execute(const std::string& text, std::vector<MYSQL_BIND>& parameters) {
    if (!statement_) {
      return connection_.last_error();
    }
    const bool done =
        (std::exchange(prepared_, true) ||
         api().mysql_stmt_prepare(statement_.get(), text.data(), length_of(text)) == 0) &&
        (parameters.empty() ||
         api().mysql_stmt_bind_param(statement_.get(), parameters.data()) == 0) &&
        api().mysql_stmt_execute(statement_.get()) == 0;
    return done ? Result<void>() : error();
  }

  Result<void> read_rows(const sql::EachRow& each_row) {
    struct Cell {
      std::string bytes = std::string(64, '\0');
      unsigned long size = 0;
      my_bool is_null = 0;
    };
    std::vector<Cell> cells(api().mysql_stmt_field_count(statement_.get()));
    std::vector<MYSQL_BIND> bindings(cells.size());
    sql::Row row(cells.size());
    const auto bind = [&](std::size_t i) {
      bindings[i].buffer_type = MYSQL_TYPE_STRING;
      bindings[i].buffer = cells[i].bytes.data();
      bindings[i].buffer_length = length_of(cells[i].bytes);
      bindings[i].length = &cells[i].size;
      bindings[i].is_null = &cells[i].is_null;
    };
    for (std::size_t i = 0; i < cells.size(); ++i) {
      bind(i);
    }
    while (!cells.empty()) {
      connection_.asked_at_ = std::chrono::steady_clock::now();
      const int fetched = api().mysql_stmt_bind_result(statement_.get(), bindings.data()) == 0
                              ? api().mysql_stmt_fetch(statement_.get())
                              : 1;
      if (fetched != 0 && fetched != MYSQL_DATA_TRUNCATED) {
        return fetched == MYSQL_NO_DATA ? Result<void>() : error();
      }
      for (std::size_t i = 0; i < cells.size(); ++i) {
        Cell& cell = cells[i];
        if (cell.is_null == 0 && cell.size >= cell.bytes.size()) {
          cell.bytes.resize(cell.size + 1);
          bind(i);
          if (api().mysql_stmt_fetch_column(statement_.get(), &bindings[i],
                                            static_cast<unsigned>(i), 0) != 0) {
            return error();
          }
        }
        row[i] = cell.is_null != 0 ? std::nullopt
                                   : std::optional(std::string_view(cell.bytes.data(), cell.size));
      }
      each_row(row);
    }
    return {};
  }

 private:
  Error error() {
    return connection_.error_from(api().mysql_stmt_errno(statement_.get()),
                                  api().mysql_stmt_sqlstate(statement_.get()),
                                  api().mysql_stmt_error(statement_.get()));
  }

  Connection& connection_;
  std::unique_ptr<MYSQL_STMT, decltype(Api::mysql_stmt_close)> statement_;
  bool prepared_ = false;
};

void Connection::Closer::operator()(MYSQL* handle) const {
  const os::QuietPipes quiet;
  api().mysql_close(handle);
}

Connection::Connection(Server server) : server_(std::move(server)) {}

Connection::~Connection() {
  const os::QuietPipes quiet;
  prepared_.clear();
}

Result<void> Connection::connect() {
  if (!handle_ && !lost_) {
    if (const Result<void> opened = open(); !opened) {
      lost_ = store_wide(within("cannot connect", opened.error()));
    }
  }
  asked_at_ = std::chrono::steady_clock::now();
  return lost_ ? *lost_ : Result<void>();
}

Result<void> Connection::open() {
  const os::QuietPipes quiet;
  handle_.reset(api().mysql_init(nullptr));
  if (!handle_) {
    return fail(ErrorCode::Io, "libmariadb did not start");
  }
  const Tls& tls = server_.tls;
  const auto set = [&](mysql_option option, const auto& value) {
    api().mysql_options(handle_.get(), option, &value);
  };
  set(MYSQL_OPT_CONNECT_TIMEOUT, static_cast<unsigned>(server_.connect_timeout.count()));
  set(MYSQL_OPT_READ_TIMEOUT, static_cast<unsigned>(server_.timeout.count()));
  set(MYSQL_OPT_WRITE_TIMEOUT, static_cast<unsigned>(server_.timeout.count()));
  // Otherwise "localhost" means the default socket, whatever the port.
  set(MYSQL_OPT_PROTOCOL, server_.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET);
  set(MYSQL_OPT_LOCAL_INFILE, 0U);
  set(MYSQL_OPT_MAX_ALLOWED_PACKET, kDefaultMaxSize);
  set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(tls.required));
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(tls.verified));
  for (const auto& [option, path] :
       {std::pair(MYSQL_OPT_SSL_CA, &tls.ca), std::pair(MYSQL_OPT_SSL_CERT, &tls.certificate),
        std::pair(MYSQL_OPT_SSL_KEY, &tls.key)}) {
    if (!path->empty()) {
      set(option, *path->c_str());
    }
  }
  if (tls.verified && tls.ca.empty()) {
    SAVE_TRY(authorities, system_authorities());
    set(authorities.first, *authorities.second.c_str());
  }
  asked_at_ = std::chrono::steady_clock::now();
  if (api().mysql_real_connect(
          handle_.get(), server_.socket.empty() ? server_.host.c_str() : nullptr,
          null_if_empty(server_.user), server_.password.c_str(), server_.database.c_str(),
          server_.port, null_if_empty(server_.socket), 0) == nullptr) {
    return last_error();
  }
  // Without verification, libmariadb goes on in plain text if the server offers nothing else.
  if (tls.required && api().mysql_get_ssl_cipher(handle_.get()) == nullptr) {
    return fail(ErrorCode::Io, "the server does not offer TLS");
  }
  if (tls.verified && server_.socket.empty() && is_for_another_host(*handle_, server_.host)) {
    return fail(ErrorCode::Io, "the server's TLS certificate is not for {}", server_.host);
  }
  ready_ = true;
  return start_session();
}

// Outside strict mode, a column cuts a value that is too long and only warns.
Result<void> Connection::start_session() {
  SAVE_CHECK(command(fmt::format(
      "SET NAMES utf8mb4, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', autocommit = 1, "
      "sql_safe_updates = 0, sql_select_limit = 18446744073709551615, completion_type = 0, "
      "innodb_lock_wait_timeout = {0}, lock_wait_timeout = {0}",
      std::max<std::int64_t>(server_.timeout.count() - 1, 1))));
  SAVE_CHECK(command("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
  return identify_server();
}

// Containers can share a host name, a port, a data folder and, if they are clones, a server_uuid.
// So the id uses the end of a UUID(), which is a random number from the server's start and its
// network address. The query takes two UUIDs, and their ends are used only if they are equal, in
// case a server generates fully random ones.
Result<void> Connection::identify_server() {
  SAVE_CHECK(run(
      {"SELECT @@max_allowed_packet, VERSION() LIKE '%MariaDB%', CONCAT_WS(' ', "
       "@@hostname, @@port, @@datadir, @@server_id), SUBSTR(UUID(), 20), SUBSTR(UUID(), 20)"},
      [&](const sql::Row& row) {
        largest_packet_ = parse_integer<std::size_t>(row[0].value_or("")).value_or(0);
        is_mariadb_ = row[1] == "1";
        server_id_ =
            fmt::format("{} {}", row[2].value_or(""), row[3] == row[4] ? row[3].value_or("") : "");
      }));
  return {};
}

Result<void> Connection::check_packet(std::size_t bytes) const {
  constexpr std::size_t kRoomForHeaders = 128;
  if (largest_packet_ != 0 && bytes + kRoomForHeaders > largest_packet_) {
    return fail(ErrorCode::Refused,
                "it needs a packet of {} bytes, and the server's max_allowed_packet is {}, so "
                "nothing was written",
                bytes + kRoomForHeaders, largest_packet_);
  }
  return {};
}

Result<void> Connection::command(const std::string& sql) {
  SAVE_CHECK(connect());
  const os::QuietPipes quiet;
  return api().mysql_real_query(handle_.get(), sql.data(), length_of(sql)) == 0 ? Result<void>()
                                                                                : last_error();
}

Result<void> Connection::run(const sql::Statement& statement, const sql::EachRow& each_row) {
  SAVE_CHECK(connect());
  std::vector<sql::Parameter> values = statement.parameters;
  std::vector<MYSQL_BIND> parameters;
  std::size_t size = 0;
  for (sql::Parameter& value : values) {
    parameters.push_back(binding_of(value));
    size += parameters.back().buffer_length;
  }
  SAVE_CHECK(check_packet(size));  // Otherwise the server hangs up without a reason.
  const os::QuietPipes quiet;
  if (prepared_.size() >= sql::kMostPrepared) {
    prepared_.clear();
  }
  std::unique_ptr<Query>& query = prepared_[statement.sql];
  query = query ? std::move(query) : std::make_unique<Query>(*this);
  Result<void> done = query->execute(statement.sql, parameters);
  done = done ? query->read_rows(each_row) : done;
  if (!done) {
    prepared_.erase(statement.sql);
  }
  return done;
}

bool Connection::take_deadlock() {
  return std::exchange(deadlocked_, false);
}

Error Connection::last_error() {
  return error_from(api().mysql_errno(handle_.get()), api().mysql_sqlstate(handle_.get()),
                    api().mysql_error(handle_.get()));
}

Error Connection::error_from(unsigned number, std::string_view state, const char* message) {
  denied_ = number == ER_SPECIFIC_ACCESS_DENIED_ERROR || number == ER_TABLEACCESS_DENIED_ERROR ||
            number == ER_COLUMNACCESS_DENIED_ERROR;
  if ((number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || state.starts_with("08") ||
      number == ER_CONNECTION_KILLED) {
    const std::chrono::seconds limit = ready_ ? server_.timeout : server_.connect_timeout;
    lost_ = std::chrono::steady_clock::now() - asked_at_ >= limit
                ? no_answer(limit, ready_ ? "timeout" : "connect-timeout")
            : number == CR_CONNECTION_ERROR || number == CR_CONN_HOST_ERROR
                ? fail(ErrorCode::Io, "nothing accepts connections at {}", server_.address())
                : Error{ErrorCode::Io, message};
    lost_->store_wide = true;
    return *lost_;
  }
  deadlocked_ = number == ER_LOCK_DEADLOCK || number == ER_CHECKREAD;
  if (number == ER_ROW_IS_REFERENCED || number == ER_ROW_IS_REFERENCED_2) {
    return {ErrorCode::Refused, message};
  }
  // SQLSTATE class 22 is data that does not fit, and class 23 is a broken constraint.
  if (state.starts_with("22") || state.starts_with("23") || number == WARN_DATA_TRUNCATED ||
      number == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD || number == ER_NO_DEFAULT_FOR_FIELD) {
    return fail(ErrorCode::Refused, "the table cannot hold it, so nothing was written: {}",
                message);
  }
  if (number == ER_ACCESS_DENIED_ERROR && server_.password.empty()) {
    return hinted({ErrorCode::Io, message}, Remedy::SetLoginVariable, kMysqlPasswordVariables[0]);
  }
  return {number == ER_BAD_DB_ERROR ? ErrorCode::NotFound : ErrorCode::Io, message};
}

}  // namespace save::mysql

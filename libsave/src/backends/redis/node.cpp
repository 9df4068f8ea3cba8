#include "backends/redis/node.hpp"

#include <hiredis.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "os/library.hpp"
#include "os/process.hpp"

namespace save::redis {
namespace {

struct Api {
  // Load the version that the headers are from, since the structs differ between versions.
  os::Library library{SAVE_REDIS_LIBRARY};
  SAVE_IMPORT(redisConnectWithTimeout);
  SAVE_IMPORT(redisConnectUnixWithTimeout);
  SAVE_IMPORT(redisSetTimeout);
  SAVE_IMPORT(redisAppendFormattedCommand);
  SAVE_IMPORT(redisGetReply);
  SAVE_IMPORT(redisReaderFeed);
  SAVE_IMPORT(redisGetReplyFromReader);
  SAVE_IMPORT(freeReplyObject);
  SAVE_IMPORT(redisFree);
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

timeval timeval_of(std::chrono::seconds time) {
  return {static_cast<decltype(timeval::tv_sec)>(time.count()), 0};
}

Reply reply_from(const redisReply& raw, const std::shared_ptr<const void>& owner) {
  Reply reply{.is_error = raw.type == REDIS_REPLY_ERROR,
              .is_nil = raw.type == REDIS_REPLY_NIL,
              .text = {owner, {raw.str, raw.len}},
              .number = raw.integer};
  for (std::size_t i = 0; i < raw.elements; ++i) {
    reply.items.push_back(reply_from(*raw.element[i], owner));
  }
  return reply;
}

std::string_view hello_field(const Reply& hello, std::string_view name) {
  for (std::size_t i = 0; i + 1 < hello.items.size(); i += 2) {
    if (hello.items[i].text.view() == name) {
      return hello.items[i + 1].text.view();
    }
  }
  return {};
}

}  // namespace

std::string_view info_field(const Reply& info, std::string_view name) {
  const std::string_view text = info.text.view();
  const std::size_t line = text.find(fmt::format("\n{}:", name));
  const std::string_view rest =
      line == std::string_view::npos ? "" : text.substr(line + name.size() + 2);
  return rest.substr(0, rest.find('\r'));
}

std::string unavailable_reason() {
  const std::string& error = api().library.error();
  return error.empty() ? "" : error + "; install the package of hiredis that has it";
}

bool Reply::is_outage() const {
  constexpr std::string_view kAborted = "EXECABORT Transaction discarded because of: ";
  constexpr std::array<std::string_view, 4> kCodes{"LOADING ", "BUSY ", "CLUSTERDOWN ",
                                                   "MASTERDOWN "};
  const std::string_view cause = text.view().substr(failed(kAborted) ? kAborted.size() : 0);
  return is_error &&
         std::ranges::any_of(kCodes, [&](auto code) { return cause.starts_with(code); });
}

Error Reply::error() const {
  if (is_outage()) {
    return store_wide(fail(
        ErrorCode::Io, "the server was not ready in time (timeout= allows more): {}", text.view()));
  }
  if (failed("READONLY")) {
    return store_wide(
        fail(ErrorCode::Refused,
             "the server is a read-only replica, so nothing was changed; use its primary"));
  }
  if (failed("WRONGTYPE")) {
    return fail(ErrorCode::Refused,
                "its key holds a hash, a list or a set, and a save is a string");
  }
  return fail(ErrorCode::Io, "the server said: {}", text.view());
}

Node::Node(Server server) : server_(std::move(server)), context_(nullptr, api().redisFree) {}

Result<void> Node::connect() {
  if (!context_ && !lost_) {
    if (const Result<void> opened = open(); !opened) {
      lost_ = store_wide(within(
          "cannot connect to " + server_.address() + (server_.tls.required ? " with TLS" : ""),
          opened.error()));
    }
  }
  return lost_ ? *lost_ : Result<void>();
}

Result<void> Node::open() {
  const timeval limit = timeval_of(server_.connect_timeout);
  context_.reset(server_.socket.empty()
                     ? api().redisConnectWithTimeout(server_.host.c_str(), server_.port, limit)
                     : api().redisConnectUnixWithTimeout(server_.socket.c_str(), limit));
  if (!context_ || context_->err != 0) {
    return last_error();
  }
  SAVE_CHECK(wait_at_most(server_.connect_timeout));
  if (server_.tls.required) {
    const os::QuietPipes quiet;
    if (const Result<void> secured = tls_.open(static_cast<int>(context_->fd), server_); !secured) {
      return tls_error(secured.error());
    }
  }
  SAVE_CHECK(log_in());
  // HELLO is used because no ACL can forbid it, unlike INFO and CLUSTER.
  SAVE_TRY(hello, ask({"HELLO", "2"}));
  if (hello.failed("NOAUTH")) {
    return hinted(fail(ErrorCode::Io, "it needs a password"), Remedy::SetLoginVariable,
                  kRedisPasswordVariables[0]);
  }
  if (hello.failed()) {
    return hello.failed("ERR unknown") ? fail(ErrorCode::Io, "it is older than Redis 6")
                                       : hello.error();
  }
  in_cluster_ = hello_field(hello, "mode") == "cluster";
  if (server_.database != "0") {
    SAVE_CHECK(require({"SELECT", server_.database}));
  }
  ready_ = true;
  return wait_at_most(server_.timeout);
}

// If a user is named, a server that needs no password accepts any. The server's reply never goes
// into a message, since it may repeat the password.
Result<void> Node::log_in() {
  if (server_.password.empty() && server_.user.empty()) {
    return {};
  }
  const std::string user = server_.user.empty() ? "default" : server_.user;
  SAVE_TRY(answer, ask({"AUTH", user, server_.password}));
  if (!answer.failed()) {
    return {};
  }
  return answer.failed("WRONGPASS")
             ? fail(ErrorCode::Io, "the password of the user {} is wrong, or there is no such user",
                    user)
             : fail(ErrorCode::Io, "it refused the login");
}

Result<void> Node::wait_at_most(std::chrono::seconds limit) {
  return api().redisSetTimeout(context_.get(), timeval_of(limit)) == REDIS_OK ? Result<void>()
                                                                              : last_error();
}

Error Node::last_error() const {
  if (!context_) {
    return fail(ErrorCode::Io, "hiredis did not start");
  }
  constexpr int kTimedOut = 6;  // REDIS_ERR_TIMEOUT, which hiredis has had since 1.0.
  if (context_->err == kTimedOut || (context_->err == REDIS_ERR_IO && os::socket_timed_out())) {
    return timeout_error();
  }
  return fail(ErrorCode::Io, "{}{}", ready_ ? "the connection was lost: " : "",
              context_->err == REDIS_ERR_PROTOCOL ? "it does not seem to be a Redis server"
                                                  : static_cast<const char*>(context_->errstr));
}

Error Node::tls_error(const Error& error) const {
  return tls_.timed_out() ? timeout_error()
         : ready_         ? within("the connection was lost", error)
                          : error;
}

Error Node::timeout_error() const {
  return ready_ ? no_answer(server_.timeout, "timeout")
                : no_answer(server_.connect_timeout, "connect-timeout");
}

Result<bool> Node::is_replica() {
  SAVE_TRY(hello, require({"HELLO", "2"}));
  return !in_cluster_ && hello_field(hello, "role") != "master";
}

Result<Reply> Node::call(const Command& command) {
  send(command);
  const os::QuietPipes quiet;
  return receive();
}

void Node::send(const Command& command) {
  if (!connect()) {
    return;
  }
  // hiredis's own formatter takes a tenth of the time of a bulk copy, and TLS needs the text
  // anyway.
  std::string text = '*' + std::to_string(command.size()) + "\r\n";
  for (const std::string_view word : command) {
    text.append("$").append(std::to_string(word.size())).append("\r\n").append(word).append("\r\n");
  }
  if (tls_.is_open()) {
    unsent_ += text;
  } else if (api().redisAppendFormattedCommand(context_.get(), text.data(), text.size()) !=
             REDIS_OK) {
    lost_ = store_wide(last_error());
  }
}

Result<void*> Node::next_reply() {
  constexpr std::size_t kTlsRecord = 16'384;
  void* raw = nullptr;
  if (!tls_.is_open()) {
    const bool got = api().redisGetReply(context_.get(), &raw) == REDIS_OK && raw != nullptr;
    return got ? Result<void*>(raw) : last_error();
  }
  if (const Result<void> sent = tls_.write(std::exchange(unsent_, {})); !sent) {
    return tls_error(sent.error());
  }
  while (api().redisGetReplyFromReader(context_.get(), &raw) == REDIS_OK) {
    if (raw != nullptr) {
      return raw;
    }
    std::array<char, kTlsRecord> buffer{};
    const Result<std::size_t> size = tls_.read(buffer);
    if (!size) {
      return tls_error(size.error());
    }
    api().redisReaderFeed(context_->reader, buffer.data(), *size);
  }
  return last_error();
}

Result<Reply> Node::receive() {
  SAVE_CHECK(connect());
  const Result<void*> raw = next_reply();
  if (!raw) {
    lost_ = store_wide(raw.error());
    return *lost_;
  }
  return reply_from(*static_cast<const redisReply*>(*raw),
                    std::shared_ptr<void>(*raw, api().freeReplyObject));
}

bool Node::wait_for_outage(Deadline until) {
  constexpr std::chrono::seconds kSameOutage{1};
  const Deadline now = std::chrono::steady_clock::now();
  if (now > until || now < no_waiting_until_) {
    no_waiting_until_ = now + kSameOutage;
    return false;
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return true;
}

Result<Reply> Node::ask(const Command& command) {
  for (const Deadline until = deadline();;) {
    Result<Reply> reply = call(command);
    if (!reply || !reply->is_outage() || !wait_for_outage(until)) {
      return reply;
    }
  }
}

Result<Reply> Node::require(const Command& command) {
  SAVE_TRY(reply, ask(command));
  return reply.failed() ? Result<Reply>(reply.error()) : std::move(reply);
}

}  // namespace save::redis

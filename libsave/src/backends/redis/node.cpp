#include "backends/redis/node.hpp"

#include <hiredis.h>

#include <cerrno>
#include <utility>

#include "core/error.hpp"
#include "os/process.hpp"

#define SAVE_TEXT_OF(macro) SAVE_QUOTED(macro)
#define SAVE_QUOTED(text) #text

namespace save::redis {
namespace {

struct Api {
  // The version of the headers, since the structs differ from one to the next.
  os::Library library{"libhiredis.so." SAVE_TEXT_OF(HIREDIS_SONAME)};
  SAVE_IMPORT(redisConnectWithTimeout);
  SAVE_IMPORT(redisConnectUnixWithTimeout);
  SAVE_IMPORT(redisSetTimeout);
  SAVE_IMPORT(redisAppendCommandArgv);
  SAVE_IMPORT(redisGetReply);
  SAVE_IMPORT(freeReplyObject);
  SAVE_IMPORT(redisFree);
};

const Api& api() {
  static const Api loaded;
  return loaded;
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

}  // namespace

std::string unavailable_reason() {
  const std::string& error = api().library.error();
  return error.empty() ? "" : error + "; install libhiredis" SAVE_TEXT_OF(HIREDIS_SONAME);
}

Error Reply::error() const {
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
      lost_ = within("cannot connect to " + server_.address(), opened.error());
    }
  }
  return lost_ ? *lost_ : Result<void>();
}

Result<void> Node::open() {
  const timeval limit{server_.connect_timeout.count(), 0};
  context_.reset(server_.socket.empty()
                     ? api().redisConnectWithTimeout(server_.host.c_str(), server_.port, limit)
                     : api().redisConnectUnixWithTimeout(server_.socket.c_str(), limit));
  if (!context_ || context_->err != 0) {
    return last_error();
  }
  SAVE_CHECK(wait_at_most(server_.connect_timeout));
  SAVE_CHECK(log_in());
  // Unlike INFO and CLUSTER, no ACL can forbid it.
  SAVE_TRY(hello, call({"HELLO", "2"}));
  if (hello.failed("NOAUTH")) {
    return fail(ErrorCode::Io, "it needs a password; put that in SAVETOOL_REDIS_PASSWORD");
  }
  if (hello.failed()) {
    return hello.failed("ERR unknown") ? fail(ErrorCode::Io, "it is older than Redis 6")
                                       : hello.error();
  }
  for (std::size_t i = 0; i + 1 < hello.items.size(); i += 2) {
    in_cluster_ = in_cluster_ || (hello.items[i].text.view() == "mode" &&
                                  hello.items[i + 1].text.view() == "cluster");
  }
  if (server_.database != "0") {
    SAVE_CHECK(require({"SELECT", server_.database}));
  }
  ready_ = true;
  return wait_at_most(server_.timeout);
}

// With a user named, a server that needs no password takes any. An answer is never passed on, since
// some repeat the command.
Result<void> Node::log_in() {
  if (server_.password.empty() && server_.user.empty()) {
    return {};
  }
  const std::string user = server_.user.empty() ? "default" : server_.user;
  SAVE_TRY(answer, call({"AUTH", user, server_.password}));
  if (!answer.failed()) {
    return {};
  }
  return answer.failed("WRONGPASS")
             ? fail(ErrorCode::Io, "the password of the user {} is wrong, or there is no such user",
                    user)
             : fail(ErrorCode::Io, "it refused the login");
}

Result<void> Node::wait_at_most(std::chrono::seconds limit) {
  return api().redisSetTimeout(context_.get(), {limit.count(), 0}) == REDIS_OK ? Result<void>()
                                                                               : last_error();
}

Error Node::last_error() const {
  if (!context_) {
    return fail(ErrorCode::Io, "hiredis did not start");
  }
  if (context_->err == REDIS_ERR_IO && (errno == EAGAIN || errno == ETIMEDOUT)) {
    return ready_ ? no_answer(server_.timeout, "timeout")
                  : no_answer(server_.connect_timeout, "connect-timeout");
  }
  return fail(ErrorCode::Io, "{}{}", ready_ ? "the connection was lost: " : "",
              context_->err == REDIS_ERR_PROTOCOL ? "it does not answer as Redis does"
                                                  : static_cast<const char*>(context_->errstr));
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
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : command) {
    words.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  if (api().redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(),
                                   sizes.data()) != REDIS_OK) {
    lost_ = last_error();
  }
}

Result<Reply> Node::receive() {
  SAVE_CHECK(connect());
  void* raw = nullptr;
  if (api().redisGetReply(context_.get(), &raw) != REDIS_OK || raw == nullptr) {
    lost_ = last_error();
    return *lost_;
  }
  return reply_from(*static_cast<const redisReply*>(raw),
                    std::shared_ptr<void>(raw, api().freeReplyObject));
}

Result<Reply> Node::require(const Command& command) {
  SAVE_TRY(reply, call(command));
  return reply.failed() ? Result<Reply>(reply.error()) : std::move(reply);
}

}  // namespace save::redis

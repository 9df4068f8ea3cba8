#include "c_api/handles.hpp"

#include <memory>
#include <utility>

#include "base/error.hpp"
#include "save/reports.hpp"

namespace save::c_api {
namespace {

const char* lend(const std::string* text, std::size_t* size) {
  if (size != nullptr) {
    *size = text == nullptr ? 0 : text->size();
  }
  return text == nullptr ? nullptr : text->c_str();
}

const char* lend_part(const save_result* result, std::optional<std::string> Answer::* part,
                      std::size_t* size) {
  const std::optional<std::string>* text = result == nullptr ? nullptr : &(result->answer.*part);
  return lend(text != nullptr && text->has_value() ? &text->value() : nullptr, size);
}

}  // namespace

save_result* new_result(Result<Answer> made) {
  auto result = std::make_unique<save_result>();
  result->answer = made ? *std::move(made)
                        : Answer{made.error().code == ErrorCode::Refused ? 1 : 2,
                                 JsonReports().error({}, made.error())};
  return result.release();
}

Result<std::string_view> bytes_at(const void* data, std::size_t size, std::string_view what) {
  if (data == nullptr && size > 0) {
    return fail(ErrorCode::Usage, "{} is NULL", what);
  }
  return size == 0 ? std::string_view("") : std::string_view(static_cast<const char*>(data), size);
}

Result<std::string> text_at(const char* text, std::string_view what) {
  return text == nullptr ? fail(ErrorCode::Usage, "{} is NULL", what) : Result<std::string>(text);
}

const Project& project_of(const save_project* handle) {
  static const Project none;
  return handle == nullptr ? none : handle->project;
}

}  // namespace save::c_api

void save_free(void* handle) {
  delete static_cast<save::c_api::Handle*>(handle);
}

int32_t save_result_status(const save_result* result) {
  return result == nullptr ? 2 : result->answer.status;
}

const char* save_result_report(const save_result* result, size_t* size) {
  static constexpr std::string_view kNoMemory =
      R"({"reportVersion":1,"error":{"code":"limit","message":"out of memory"}})";
  if (result == nullptr && size != nullptr) {
    *size = kNoMemory.size();
  }
  return result == nullptr ? kNoMemory.begin() : save::c_api::lend(&result->answer.report, size);
}

const char* save_result_bytes(const save_result* result, size_t* size) {
  return save::c_api::lend_part(result, &save::c_api::Answer::bytes, size);
}

const char* save_result_trace(const save_result* result, size_t* size) {
  return save::c_api::lend_part(result, &save::c_api::Answer::trace, size);
}

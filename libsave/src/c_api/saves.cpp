// The C API's calls on saves.
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "c_api/handles.hpp"
#include "project/config.hpp"
#include "save/tools.hpp"

namespace save::c_api {
namespace {

// One call's project and options.
class Request {
 public:
  /// `known` lists the options that this call accepts in addition to those for reading a save.
  static Result<Request> of(const save_project* project, const char* options,
                            std::vector<std::string> known) {
    known.insert(known.end(), {"name", "format", "password", "maxSize"});
    Result<Config> config = Config::parse(options == nullptr ? "{}" : options, "options");
    SAVE_CHECK(
        as_usage(config ? config->expect_object(config->tree()->root(), known) : config.error()));
    return Request(project_of(project), *std::move(config));
  }

  const Project& project() const { return project_; }

  Result<std::optional<std::string>> text(std::string_view name) const {
    const Value value = top().member(name);
    SAVE_CHECK(value ? as_usage(config_.expect(value, Kind::String)) : Result<void>());
    return value ? std::optional(value.text()) : std::nullopt;
  }

  Result<std::vector<std::string>> texts(std::string_view name) const {
    SAVE_TRY(items, as_usage(config_.children(top(), name, Kind::Array)));
    std::vector<std::string> all;
    for (const Value item : items) {
      SAVE_TRY(each, as_usage(config_.text(item)));
      all.push_back(each);
    }
    return all;
  }

  Result<bool> flag(std::string_view name) const { return as_usage(config_.flag(top(), name)); }

  Result<Address> address(const char* path) const {
    SAVE_TRY(given, text_at(path, "path"));
    SAVE_TRY(section, text("section"));
    return Address{given, section};
  }

  Result<MigrateOptions> steps() const {
    MigrateOptions options;
    SAVE_TRY(targets, as_usage(config_.children(top(), "to", Kind::Object)));
    for (const Value target : targets) {
      options.targets.emplace(
          target.name(), Version::parse(target.text()).value_or(Version::named(target.text())));
    }
    SAVE_TRY(allow_exec, flag("allowExec"));
    options.allow_exec = allow_exec;
    return options;
  }

  /// `role` is "save", or for a diff "before" or "after".
  Result<Document> read(const void* data, std::size_t size,
                        const std::string& role = "save") const {
    SAVE_TRY(name, text("name"));
    SAVE_TRY(format, text("format"));
    SAVE_TRY(password, text("password"));
    const Value limit = top().member("maxSize");
    const auto max_size = limit ? parse_integer<std::size_t>(limit.json()) : kDefaultMaxSize;
    if (!max_size) {
      return fail(ErrorCode::Usage, "options: maxSize must be a number of bytes");
    }
    SAVE_TRY(bytes,
             size > *max_size ? within(role, too_large(*max_size)) : bytes_at(data, size, role));
    return Document::parse(std::string(bytes), {.name = !name            ? role
                                                        : role == "save" ? *name
                                                                         : *name + ", " + role,
                                                .format = format.value_or(""),
                                                .project = project_,
                                                .max_size = *max_size,
                                                .password = password.value_or("")});
  }

 private:
  Request(Project project, Config config)
      : project_(std::move(project)), config_(std::move(config)) {}

  Value top() const { return config_.tree()->root(); }

  template <class T>
  static Result<T> as_usage(Result<T> result) {
    return result ? std::move(result) : Error{ErrorCode::Usage, result.error().message};
  }

  Project project_;
  Config config_;
};

std::string bytes_of(const Document& document) {
  return std::string(document.bytes().view());
}

Result<Answer> migrate_bytes(const Request& request, const Document& document) {
  SAVE_TRY(options, request.steps());
  SAVE_TRY(report, migrate(document, request.project(), options));
  const Finding* fault = first_error(report.findings);
  const Error refusal{ErrorCode::Refused, fault == nullptr ? "" : fault->message,
                      fault == nullptr ? "" : fault->section};
  return Answer{report.document ? 0 : 1,
                JsonReports().migrate(document.name(), report, std::nullopt,
                                      report.document ? nullptr : &refusal),
                report.document ? std::optional(bytes_of(*report.document)) : std::nullopt,
                to_trace(report.results)};
}

Result<Answer> diff_bytes(const Request& request, const Document& before, const Document& after) {
  DiffOptions options;
  for (const auto& [name, list] : {std::pair{"sections", &options.sections},
                                   {"ignore", &options.ignore},
                                   {"only", &options.only},
                                   {"unordered", &options.unordered}}) {
    SAVE_TRY(given, request.texts(name));
    *list = std::move(given);
  }
  SAVE_TRY(ignore_noise, request.flag("ignoreNoise"));
  options.ignore_noise = ignore_noise;
  SAVE_TRY(report, diff(before, after, request.project(), options));
  return Answer{report.has_changes() ? 1 : 0,
                JsonReports().diff(before.name(), after.name(), report)};
}

Result<Answer> redact_bytes(const Request& request, const Document& document) {
  SAVE_TRY(paths, request.texts("private"));
  SAVE_TRY(texts, request.texts("privateText"));
  SAVE_TRY(redactor, Redactor::create(request.project(), {paths, texts}));
  const Result<void> learnt = redactor.learn(document);
  const Result<void> ready = learnt ? redactor.check_paths() : learnt;
  const Result<RedactedSave> copy = ready ? redactor.copy(document) : ready.error();
  if (!copy) {
    return Error{copy.error().code, redactor.text(copy.error().message)};
  }
  const std::string name = redactor.text(document.name());
  return Answer{0, JsonReports().redact(name, *copy, {name, WriteOutcome::Created}),
                std::string(copy->bundle.data().view())};
}

}  // namespace
}  // namespace save::c_api

using save::c_api::Answer;
using save::c_api::answer;
using save::c_api::Request;

save_result* save_migrate(const save_project* project, const void* save, size_t size,
                          const char* options) {
  return answer([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options, {"to", "allowExec"}));
    SAVE_TRY(document, request.read(save, size));
    return migrate_bytes(request, document);
  });
}

save_result* save_validate(const save_project* project, const void* save, size_t size,
                           const char* options) {
  return answer([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options, {"allowExec"}));
    SAVE_TRY(steps, request.steps());
    const save::Result<save::Document> document = request.read(save, size);
    if (!document && document.error().code == save::ErrorCode::Damaged) {
      return Answer{1, save::JsonReports().validate({}, report_of_damage(document.error()))};
    }
    SAVE_CHECK(document);
    SAVE_TRY(report, validate(*document, request.project(), steps));
    return Answer{report.valid() ? 0 : 1, save::JsonReports().validate(document->name(), report)};
  });
}

save_result* save_diff(const save_project* project, const void* before, size_t before_size,
                       const void* after, size_t after_size, const char* options) {
  return save::c_api::answer_on_large_stack([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options,
                                  {"sections", "ignore", "only", "unordered", "ignoreNoise"}));
    SAVE_TRY(first, request.read(before, before_size, "before"));
    SAVE_TRY(second, request.read(after, after_size, "after"));
    return diff_bytes(request, first, second);
  });
}

save_result* save_get(const save_project* project, const void* save, size_t size, const char* path,
                      const char* options) {
  return save::c_api::answer_on_large_stack([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options, {"section"}));
    SAVE_TRY(address, request.address(path));
    SAVE_TRY(document, request.read(save, size));
    SAVE_TRY(found, document.get(address));
    return Answer{0, save::JsonReports::get(document.name(), found)};
  });
}

save_result* save_set(const save_project* project, const void* save, size_t size, const char* path,
                      const char* json, const char* options) {
  return save::c_api::answer_on_large_stack([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options, {"section"}));
    SAVE_TRY(address, request.address(path));
    SAVE_TRY(value, save::c_api::text_at(json, "json"));
    SAVE_TRY(document, request.read(save, size));
    SAVE_TRY(edited, document.set(address, value));
    return Answer{0, save::JsonReports::set(document.name(), edited.assignments, std::nullopt),
                  save::c_api::bytes_of(edited.document)};
  });
}

save_result* save_redact(const save_project* project, const void* save, size_t size,
                         const char* options) {
  return save::c_api::answer_on_large_stack([&]() -> save::Result<Answer> {
    SAVE_TRY(request, Request::of(project, options, {"private", "privateText"}));
    SAVE_TRY(document, request.read(save, size));
    return redact_bytes(request, document);
  });
}

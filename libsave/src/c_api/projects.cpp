// The C API's functions that create projects.
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "c_api/handles.hpp"
#include "os/files.hpp"
#include "project/config.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): a name of the C API
struct save_output {
  std::string text;
  bool is_out_of_memory = false;
};

namespace save::c_api {
namespace {

// `make` returns a Result<Project>.
template <class Make>
save_result* hand_out(save_project** out, const Make& make) {
  if (out != nullptr) {
    *out = nullptr;
  }
  auto handle = std::unique_ptr<save_project>();
  save_result* result = answer([&]() -> Result<Answer> {
    SAVE_TRY(project, out == nullptr ? fail(ErrorCode::Usage, "project is NULL") : make());
    std::string warnings;
    for (const std::string& warning : project.warnings()) {
      warnings += (warnings.empty() ? "" : ",") + quote(warning);
    }
    handle = std::make_unique<save_project>();
    handle->project = project;
    return Answer{0, R"({"reportVersion":1,"warnings":[)" + warnings + "]}"};
  });
  if (out != nullptr && result != nullptr) {
    *out = handle.release();
  }
  return result;
}

Result<CodeStep> read_code_step(const char* json) {
  SAVE_TRY(text, text_at(json, "step_json"));
  SAVE_TRY(config, Config::parse(text, "step_json"));
  const Value top = config.tree()->root();
  SAVE_CHECK(config.expect_object(top, {"package", "from", "to", "drops"}));
  CodeStep step{"", 0, 0, nullptr};
  SAVE_TRY(package, config.required(top, "package"));
  SAVE_TRY(id, config.text(package));
  step.package_id = id;
  for (const auto& [name, version] : {std::pair{"from", &step.from}, {"to", &step.to}}) {
    SAVE_TRY(given, config.required(top, name));
    *version = Version::parse(given.text()).value_or(Version::named(given.text()));
  }
  SAVE_TRY(drops, config.children(top, "drops", Kind::Array));
  for (const Value drop : drops) {
    SAVE_TRY(path, config.text(drop));
    step.drops.push_back(path);
  }
  return step;
}

Result<std::string> call_step(save_step step, void* user, const std::string& payload) {
  save_output output;
  const int32_t status = step(user, payload.c_str(), payload.size(), &output);
  if (output.is_out_of_memory) {
    return fail(ErrorCode::Limit, "there is no memory for the step's answer");
  }
  if (status != 0) {
    return Error{ErrorCode::Refused,
                 output.text.empty() ? fmt::format("it returned {}", status) : output.text};
  }
  return std::move(output.text);
}

}  // namespace
}  // namespace save::c_api

save_result* save_project_load(const char* path, save_project** project) {
  return save::c_api::hand_out(project, [&]() -> save::Result<save::Project> {
    SAVE_TRY(file, save::c_api::text_at(path, "path"));
    return save::Project::load(file);
  });
}

save_result* save_project_parse(size_t count, const char* const* names, const void* const* contents,
                                const size_t* sizes, save_project** project) {
  return save::c_api::hand_out(project, [&]() -> save::Result<save::Project> {
    if (count == 0 || names == nullptr || contents == nullptr || sizes == nullptr) {
      return save::fail(save::ErrorCode::Usage, "there is no project file among the files");
    }
    save::ProjectFiles files;
    for (std::size_t i = 0; i < count; ++i) {
      SAVE_TRY(name, save::c_api::text_at(names[i], "a file's name"));
      SAVE_TRY(bytes, save::c_api::bytes_at(contents[i], sizes[i], name));
      if (!files.emplace(save::os::normal_path(name), std::string(bytes)).second) {
        return save::fail(save::ErrorCode::Usage, "two files have the name {}", name);
      }
    }
    return save::parse_project(files.at(save::os::normal_path(names[0])).view(), names[0], &files);
  });
}

void save_output_write(save_output* output, const void* bytes, size_t size) {
  if (output == nullptr || bytes == nullptr) {
    return;
  }
  try {
    output->text.append(static_cast<const char*>(bytes), size);
  } catch (...) {
    output->is_out_of_memory = true;
  }
}

save_result* save_project_with_step(const save_project* base, const char* step_json, save_step step,
                                    void* user, save_release release, save_project** project) {
  const auto release_user = [user, release](void* /*unused*/) {
    if (release != nullptr) {
      release(user);
    }
  };
  bool is_held = false;
  save_result* result = save::c_api::hand_out(project, [&]() -> save::Result<save::Project> {
    is_held = true;  // A shared_ptr calls its deleter even if its constructor throws.
    const std::shared_ptr<void> held(user, release_user);
    SAVE_TRY(code, step == nullptr ? save::fail(save::ErrorCode::Usage, "step is NULL")
                                   : save::c_api::read_code_step(step_json));
    code.migrate = [step, held](std::string_view payload) {
      return save::c_api::call_step(step, held.get(), std::string(payload));
    };
    return save::c_api::project_of(base).with(std::move(code));
  });
  if (!is_held) {
    release_user(nullptr);
  }
  return result;
}

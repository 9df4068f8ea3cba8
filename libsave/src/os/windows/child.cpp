#include "os/child.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <random>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/process.hpp"
#include "os/windows/calls.hpp"

namespace save::os {
namespace {

// A child's standard streams are files, which Windows deletes when the last handle closes. Unlike
// pipes, they need no thread each.
Result<Descriptor> stream_file() {
  std::random_device random;
  const std::string path =
      join(text_from([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); }),
           fmt::format("savetool-{:08x}{:08x}", random(), random()));
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const std::wstring name = native_path(path);
  Descriptor file =
      owning(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, CREATE_NEW,
                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  return file ? Result<Descriptor>(std::move(file)) : system_error(path, "write");
}

Result<std::string> last_bytes(const Descriptor& file, std::size_t most) {
  constexpr std::string_view kShown = "a program's output";
  const std::size_t size = regular_size(file.get()).value_or(0);
  std::string bytes(std::min(size, most), '\0');
  SAVE_CHECK(seek(file.get(), size - bytes.size(), kShown));
  SAVE_TRY(got, fill(file.get(), bytes, kShown));
  bytes.resize(got);
  return bytes;
}

// Windows would look in this process's folders first, where an untrusted bug report may have placed
// a program.
Result<std::string> find_program(const Program& program) {
  const std::string& name = program.arguments.front();
  const bool has_folder = name_of(name) != name;
  const std::string folders = has_folder ? program.directory : environment("PATH");
  std::string_view rest = folders;
  do {
    const std::string_view folder = has_folder ? std::exchange(rest, {}) : take_until(rest, ';');
    for (const char* ending : {".exe", ""}) {
      const std::string path = (is_rooted(name) ? name : join(folder, name)) + ending;
      if ((has_folder || !folder.empty()) && has_type(path, FileType::Regular)) {
        return normal_path(absolute(path));
      }
    }
  } while (!rest.empty());
  return fail(ErrorCode::NotFound, "{}: cannot run: No such file or directory", name);
}

std::string quoted_argument(const std::string& argument) {
  const bool is_plain = !argument.empty() && argument.find_first_of(" \t\n\"") == std::string::npos;
  return is_plain ? argument : windows_argument(argument);
}

std::wstring environment_with(const std::vector<std::string>& added) {
  std::map<std::string, std::string> variables;
  const auto set = [&](const std::string& variable) {
    variables[lowercase(variable.substr(0, variable.find('=', 1)))] = variable;
  };
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (const wchar_t* entry = own.get(); *entry != 0; entry += std::wcslen(entry) + 1) {
    set(narrow(entry));
  }
  std::ranges::for_each(added, set);
  std::wstring block;
  for (const auto& variable : variables) {
    block += wide(variable.second) + L'\0';
  }
  return block;
}

// Starts the program inside the job. It inherits the three streams and no other handle.
Result<Descriptor> spawn(const Program& program, std::array<HANDLE, 3> streams, HANDLE job) {
  SAVE_TRY(file, find_program(program));
  std::ranges::replace(file, '/', '\\');
  std::string line = '"' + file + '"';
  for (std::size_t i = 1; i < program.arguments.size(); ++i) {
    line += ' ' + quoted_argument(program.arguments[i]);
  }
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = streams[0];
  start.StartupInfo.hStdOutput = streams[1];
  start.StartupInfo.hStdError = streams[2];
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            streams.data(), sizeof streams, nullptr, nullptr);
  std::wstring command = wide(line);
  std::wstring variables = environment_with(program.variables);
  const std::wstring directory = wide(absolute(program.directory));
  PROCESS_INFORMATION child{};
  const Result<void> started =
      CreateProcessW(nullptr, command.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                         EXTENDED_STARTUPINFO_PRESENT,
                     variables.data(), directory.c_str(), &start.StartupInfo, &child) != 0
          ? Result<void>()
          : system_error(program.arguments.front(), "run");
  DeleteProcThreadAttributeList(start.lpAttributeList);
  SAVE_CHECK(started);
  const Descriptor thread = owning(child.hThread);
  AssignProcessToJobObject(job, child.hProcess);
  ResumeThread(child.hThread);
  return owning(child.hProcess);
}

}  // namespace

Result<ChildResult> run_program(const Program& program, std::string_view input,
                                ChildLimits limits) {
  constexpr std::size_t kKeptErrors = 1024;
  constexpr std::size_t kMostErrors = std::size_t{1} << 30U;
  SAVE_TRY(in, stream_file());
  SAVE_TRY(out, stream_file());
  SAVE_TRY(err, stream_file());
  SAVE_CHECK(write_all(in.get(), input, "a program's input"));
  SAVE_CHECK(seek(in.get(), 0, "a program's input"));
  const Descriptor job = owning(CreateJobObjectW(nullptr, nullptr));
  SAVE_TRY(child, spawn(program, {handle_of(in.get()), handle_of(out.get()), handle_of(err.get())},
                        handle_of(job.get())));
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  ChildResult::End end = ChildResult::End::Exited;
  for (bool has_exited = false; !has_exited;) {
    has_exited = WaitForSingleObject(handle_of(child.get()), 20) == WAIT_OBJECT_0;
    const bool too_much =
        regular_size(out.get()) > limits.output || regular_size(err.get()) > kMostErrors;
    if (too_much || (!has_exited && std::chrono::steady_clock::now() > deadline)) {
      end = too_much ? ChildResult::End::TooMuchOutput : ChildResult::End::TimedOut;
      TerminateJobObject(handle_of(job.get()), 1);
      TerminateProcess(handle_of(child.get()), 1);
      WaitForSingleObject(handle_of(child.get()), INFINITE);
      break;
    }
  }
  DWORD code = 0;
  GetExitCodeProcess(handle_of(child.get()), &code);
  SAVE_TRY(output, last_bytes(out, limits.output));
  SAVE_TRY(errors, last_bytes(err, kKeptErrors));
  return ChildResult{end, static_cast<int>(code), std::move(output), std::move(errors)};
}

}  // namespace save::os

#include "terminal.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <iostream>
#include <map>
#include <sstream>

// These need windows.h first.
#include <shellapi.h>
#include <tlhelp32.h>

#include "save/detail/files.hpp"

namespace savetool {
namespace {

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

// Shows UTF-8 on a console whatever its code page, and turns on escape sequences until the end.
class ConsoleStream final : public std::stringbuf {
 public:
  ConsoleStream(std::ostream& stream, DWORD number)
      : stream_(stream), console_(GetStdHandle(number)) {
    if (GetConsoleMode(console_, &mode_) != 0) {
      shows_escapes |= SetConsoleMode(console_, mode_ | ENABLE_PROCESSED_OUTPUT |
                                                    ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0;
      usual_ = stream.rdbuf(this);
      stream << std::unitbuf;
    }
  }
  ~ConsoleStream() override {
    if (usual_ != nullptr) {
      stream_.rdbuf(usual_);
      SetConsoleMode(console_, mode_);
    }
  }

  static inline bool shows_escapes = false;

 private:
  int sync() override {
    const std::wstring text = save::os::wide(view());
    str("");
    DWORD written = 0;
    return text.empty() || WriteConsoleW(console_, text.data(), static_cast<DWORD>(text.size()),
                                         &written, nullptr) != 0
               ? 0
               : -1;
  }

  std::ostream& stream_;
  HANDLE console_;
  DWORD mode_ = 0;
  std::streambuf* usual_ = nullptr;
};

std::wstring parent_program() {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  std::map<DWORD, PROCESSENTRY32W> processes;
  PROCESSENTRY32W process{};
  process.dwSize = sizeof process;
  for (BOOL found = Process32FirstW(snapshot, &process); found != 0;
       found = Process32NextW(snapshot, &process)) {
    processes[process.th32ProcessID] = process;
  }
  CloseHandle(snapshot);
  return CharLowerW(processes[processes[GetCurrentProcessId()].th32ParentProcessID].szExeFile);
}

BOOL WINAPI ask_to_stop(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !StopRequest::asked.exchange(true);
}

}  // namespace

std::vector<std::string> start_terminal(int /*count*/, char** /*arguments*/) {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  static ConsoleStream output(std::cout, STD_OUTPUT_HANDLE);
  static ConsoleStream errors(std::cerr, STD_ERROR_HANDLE);
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) {
    arguments.push_back(save::os::narrow(words[i]));
  }
  LocalFree(words);
  return arguments;
}

bool input_is_terminal() {
  return is_console(STD_INPUT_HANDLE);
}

bool output_is_terminal() {
  return is_console(STD_OUTPUT_HANDLE);
}

bool errors_are_terminal() {
  return is_console(STD_ERROR_HANDLE);
}

bool terminal_has_escapes() {
  return !ConsoleStream::shows_escapes && save::os::environment("TERM") != "dumb";
}

// An older console starts a new line as soon as the last column is filled, so that one stays free.
std::size_t output_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen) != 0
             ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left)
             : 0;
}

// Git Bash sets SHELL, as does a Linux shell that starts Wine. The shells of Windows do not.
Shell users_shell() {
  static const std::wstring parent = parent_program();
  return parent == L"powershell.exe" || parent == L"pwsh.exe"             ? Shell::PowerShell
         : parent == L"cmd.exe" || save::os::environment("SHELL").empty() ? Shell::Cmd
                                                                          : Shell::Posix;
}

StopRequest::StopRequest() {
  SetConsoleCtrlHandler(ask_to_stop, TRUE);
}

StopRequest::~StopRequest() {
  SetConsoleCtrlHandler(ask_to_stop, FALSE);
}

}  // namespace savetool

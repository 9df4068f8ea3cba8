// Parses the command line, runs the command, and turns what happened into an exit code.
#include "cli.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>

#include "command_line.hpp"
#include "shell/complete.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

save::Shard shard_in(const std::string& text) {
  save::Shard shard{0, 0};
  const char* end = text.data() + text.size();
  auto read = std::from_chars(text.data(), end, shard.index);
  if (read.ec == std::errc() && *read.ptr == '/') {
    read = std::from_chars(read.ptr + 1, end, shard.count);
  }
  if (read.ptr != end || shard.index >= shard.count) {
    throw CLI::ValidationError("--shard takes I/N, with I from 0 to N-1, as in 0/4; not " + text);
  }
  return shard;
}

}  // namespace

CommandLine::CommandLine(std::string first_argument) : only_(std::move(first_argument)) {
  app_.set_version_flag("--version", "savetool " + std::string(save::library_version()));
  app_.allow_windows_style_options(false);  // /items/0 is a path in a save.
  app_.require_subcommand(0, 1);
  app_.footer(std::string(kLocations) +
              "\n\nExit codes: 0 done, same or valid; 1 the answer is no; 2 it could not be done."
              "\nsavetool COMMAND --help shows a command's options and an example.");
  add_common(app_, Everything);
  add_commands(*this);
  if (commands_.empty()) {
    only_.clear();
    add_commands(*this);
  }
}

Exit CommandLine::run(const std::vector<std::string>& arguments) {
  try {
    app_.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help) {
    app_.exit(help);
    return Exit::Done;
  } catch (const CLI::ParseError& error) {
    common_.json = std::ranges::count(arguments, "--json") > 0;
    return usage_error(error.what());
  }
  if (!chosen_) {
    if (!common_.json) {
      std::cerr << app_.help() << '\n';
    }
    return usage_error("a command is needed");
  }
  // These flags are accepted before the command's name. A command that ignored them would
  // change more slots than the user asked for.
  if ((common_.shard && (takes_ & Shard) == 0) || (common_.run && (takes_ & RunName) == 0)) {
    return usage_error(common_.run ? "this command takes no --run"
                                   : "this command takes no --shard");
  }
  if (common_.slots && (takes_ & SlotList) == 0) {
    return usage_error("this command takes no --slots");
  }
  Context context(common_, verdict_);
  if (const save::Result<void> names = context.loader.load_slot_names(); !names) {
    return context.failures.fail(subject_, names.error());
  }
  if (const save::Result<void> password = context.loader.load_password(); !password) {
    return context.failures.fail(subject_, password.error());
  }
  // A command with --report loads the project itself, so that an error in it goes into the report.
  // So do those that redact, whose messages must hide private values. init, draft and completion
  // may need no project.
  const save::Result<void> project = reports_ || name_ == "diff" || name_ == "redact" ||
                                             name_ == "init" || name_ == "draft" ||
                                             name_ == "completion"
                                         ? save::Result<void>()
                                         : context.loader.load_project();
  const Exit exit =
      context.failures.exit_code(subject_, project ? chosen_(context) : project.error());
  context.failures.print_store_failure();
  return exit;
}

Exit CommandLine::usage_error(std::string message) {
  std::string command;
  const std::vector<std::string> extras = app_.remaining(true);
  if (!app_.get_subcommands().empty()) {
    command = app_.get_subcommands().front()->get_name() + ' ';
  }
  if (!extras.empty()) {
    const char* what = extras[0].starts_with('-') ? "unknown option "
                       : command.empty()          ? "unknown command "
                                                  : "one argument too many: ";
    // What is attached to an unknown option, as in -pSECRET, may be a password.
    const std::size_t shown = extras[0].starts_with("--")  ? extras[0].find('=')
                              : extras[0].starts_with('-') ? 2
                                                           : std::string::npos;
    message = what + save::redact(extras[0].substr(0, shown));
  }
  return Context(common_, "")
      .failures.fail("",
                     {save::ErrorCode::Usage, message + "; see savetool " + command + "--help"});
}

void CommandLine::add_common(CLI::App& app, unsigned takes) {
  const std::string group = kCommonGroup;
  app.add_option("--project", common_.project, "The project file (default: nearest savetool.json)")
      ->type_name("FILE")
      ->group(group);
  app.add_flag("--json", common_.json, "Print one JSON object for each save")->group(group);
  if ((takes & Format) != 0) {
    std::vector<std::string> ids;
    std::string help;
    for (const save::FormatInfo& format : save::formats()) {
      help += (ids.empty() ? "" : ", ") + std::string(format.id);
      ids.emplace_back(format.id);
    }
    choose(app.add_option("--as", common_.format, help + "; default: detect"), ids, false)
        ->type_name("FORMAT")
        ->group(group);
    app.add_option("--password-file", common_.password_file,
                   "For an encrypted save (default: $SAVETOOL_PASSWORD)")
        ->type_name("FILE")
        ->group(group);
  }
  if ((takes & Tick) != 0) {
    app.add_option("--tick", common_.tick, "For a save with a log, see its state at this tick")
        // CLI11 would read a tick that is padded with zeros as octal.
        ->transform([](const std::string& text) {
          return text.empty() ? "(empty)"
                              : text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
        })
        ->type_name("N")
        ->group(group);
  }
  if ((takes & Match) != 0) {
    repeatable(app, "--match", common_.match, "GLOB", "In a store, only the slots that fit")
        ->group(group);
  }
  if ((takes & SlotList) != 0) {
    app.add_option("--slots", common_.slots,
                   "Only the slots that this file lists, one a line; - is standard input")
        ->type_name("FILE")
        ->group(group);
  }
  if ((takes & Overwrite) != 0) {
    app.add_flag("--overwrite", common_.overwrite, "Replace other data at the destination")
        ->group(group);
  }
  if ((takes & AllowExec) != 0) {
    app.add_flag("--allow-exec", common_.allow_exec,
                 "Let the project's exec steps run their programs")
        ->group(group);
  }
  if ((takes & Jobs) != 0) {
    app.add_option("-j,--jobs", common_.jobs, "How many threads (default: one a core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N")
        ->group(group);
  }
  if ((takes & Shard) != 0) {
    app.add_option_function<std::string>(
           "--shard", [this](const std::string& text) { common_.shard = shard_in(text); },
           "Only part I of N of a store's slots; I is from 0")
        ->type_name("I/N")
        ->group(group);
  }
  if ((takes & RunName) != 0) {
    app.add_option("--run", common_.run, "The name by which restore undoes a run over a store")
        ->check([](const std::string& name) {
          const auto fits = [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
          };
          return !name.empty() && std::ranges::all_of(name, fits)
                     ? ""
                     : "a name is made of letters, digits, ., - and _";
        })
        ->type_name("NAME")
        ->group(group);
  }
  app.add_option("--max-size", common_.max_size, "The largest save to read (default: 1GiB)")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::size_t{1}, std::size_t{1} << 40U).description(""))
      ->type_name("SIZE")
      ->group(group);
  app.add_flag("-q,--quiet", common_.quiet, "Print only warnings and errors")->group(group);
  choose(app.add_option("--color", common_.color, "auto, always or never"),
         {"auto", "always", "never"})
      ->type_name("WHEN")
      ->group(group);
}

int run(int count, char** words) {
  const std::vector<std::string> arguments = start_terminal(count, words);
  Exit exit = Exit::Trouble;
  try {
    if (arguments.size() >= 3 && arguments[0] == "__complete") {
      std::cout << complete(arguments[1], arguments[2], arguments.size() > 3 ? arguments[3] : "");
      exit = Exit::Done;
    } else {
      exit = CommandLine(arguments.empty() ? "" : arguments[0]).run(arguments);
    }
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory\n";
  }
  if (!std::cout.flush()) {
    std::cerr << "error: cannot write to standard output\n";
    exit = Exit::Trouble;
  }
  return static_cast<int>(exit);
}

}  // namespace savetool

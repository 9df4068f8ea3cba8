// Parses the command line, runs the command, and turns what happened into an exit code.
#include "cli/command_line.hpp"

#include <algorithm>
#include <iostream>

#include "cli/help.hpp"
#include "cli/mistakes.hpp"

namespace savetool {
namespace {

// CLI11's own words for these mistakes are hard to understand.
std::string parse_error_text(const CLI::ParseError& error) {
  std::string text = error.what();
  const std::string option = text.substr(0, text.find_first_of(": "));
  if (error.get_name() == "RequiredError") {
    return option + " is missing";
  }
  if (error.get_name() == "ArgumentMismatch") {
    return text.ends_with(" missing")                    ? option + " needs a value"
           : text.find(": At Most") != std::string::npos ? option + " can be given only once"
                                                         : text;
  }
  return text;
}

}  // namespace

CommandLine::CommandLine(std::string first_argument) : only_(std::move(first_argument)) {
  app_.set_help_flag("-h,--help", "Show the help");
  app_.set_version_flag("--version", "savetool " + std::string(save::library_version()),
                        "Show the version of savetool");
  app_.allow_windows_style_options(false);  // /items/0 is a path in a save.
  app_.require_subcommand(0, 1);
  add_common(app_, Everything);
  add_commands();
  if (commands_.empty()) {
    only_.clear();
    add_commands();
  }
}

void CommandLine::add_commands() {
  add_reading_commands(*this);
  add_migration_commands(*this);
  add_editing_commands(*this);
  add_storage_commands(*this);
  add_help_commands(*this);
}

std::string CommandLine::typed_command() const {
  return app_.get_subcommands().empty() ? "" : app_.get_subcommands().front()->get_name();
}

Exit CommandLine::run(const std::vector<std::string>& arguments) {
  try {
    app_.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForVersion& version) {
    app_.exit(version);
    return Exit::Done;
  } catch (const CLI::ParseError& error) {
    // After `--help diff`, CLI11 reports the command's missing arguments instead.
    if (error.get_name() == "CallForHelp" || app_.get_help_ptr()->count() > 0) {
      print_help(std::cout, command_tree(), typed_command());
      return Exit::Done;
    }
    common_.json = std::ranges::count(arguments, "--json") > 0;
    const std::vector<std::string> unknown = app_.remaining(true);
    return usage_error(unknown.empty()
                           ? parse_error_text(error)
                           : unknown_word_text(command_tree(), typed_command(), unknown[0]));
  }
  if (!chosen_) {
    if (!common_.json) {
      print_help(std::cerr, command_tree(), "");
    }
    return usage_error("a command is needed");
  }
  return run_chosen(*chosen_, arguments);
}

Exit CommandLine::run_chosen(const Chosen& chosen, const std::vector<std::string>& arguments) {
  const Command& command = chosen.command;
  // These options are accepted before the command's name. A command that ignored them would change
  // more slots than the user asked for.
  const std::string ignored = common_.shard && (command.takes & Shard) == 0      ? "--shard"
                              : common_.run && (command.takes & RunName) == 0    ? "--run"
                              : common_.slots && (command.takes & SlotList) == 0 ? "--slots"
                                                                                 : "";
  if (!ignored.empty()) {
    return usage_error("this command takes no " + ignored);
  }
  Context context(common_, command.verdict);
  const auto work = [&]() -> Outcome {
    SAVE_CHECK(context.loader.load_slot_names());
    SAVE_CHECK(context.loader.load_password());
    if (command.loads_project_first) {
      SAVE_CHECK(context.loader.load_project());
    }
    return chosen.run(context);
  };
  const Exit exit = context.failures.exit_code(chosen.subject, work());
  context.failures.print_store_failure();
  if (exit == Exit::Trouble) {
    std::vector<GivenArgument> given;
    for (const CLI::Option* option : app_.get_subcommand(command.name)->get_options()) {
      if (option->get_positional()) {
        given.push_back(
            {option->get_name(true), option->get_expected_max() > 1, option->results()});
      }
    }
    if (const std::string advice = wrong_order_text(command.name, given, arguments);
        !advice.empty()) {
      context.printer.note(advice);
    }
  }
  return exit;
}

Exit CommandLine::usage_error(const std::string& message) {
  const std::string name = typed_command();
  Context context(common_, "");
  const Exit exit = context.failures.fail("", {save::ErrorCode::Usage, message});
  if (!common_.json) {
    print_usage(context.printer.err(), command_tree(), name);
  }
  return exit;
}

}  // namespace savetool

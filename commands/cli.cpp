// The CLI11 tree. CLI11 is slow to compile, so it appears in this file alone.
#include "cli.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <memory>

#include "commands.hpp"

namespace savetool {
namespace {

constexpr const char* kLocations =
    "A SAVE is a file, - for standard input, @NAME from the project file, or one of\n"
    "  prefs:PATH?slot=NAME     mysql://USER@HOST:PORT/DB?slot=NAME\n"
    "  sqlite:PATH?slot=NAME    redis://HOST:PORT/DB?slot=NAME\n"
    "A folder, or a location with no slot, is a store: the command runs on each save in it.";

// The common options that a command takes beyond those that all take.
enum Takes : std::uint8_t {
  Nothing = 0,
  Format = 1,
  Match = 2,
  Overwrite = 4,
  Tick = 8,
  Steps = 16,
  Everything = 31
};

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "savetool " + std::string(save::library_version()));
    app_.require_subcommand(0, 1);
    app_.footer(std::string(kLocations) +
                "\n\nExit codes: 0 done, same or valid; 1 the answer is no; 2 it could not be done."
                "\nsavetool COMMAND --help shows a command's options and an example.");
    add_common(app_, Everything);
    add_inspect();
    add_diff();
    add_validate();
    add_migrate();
    add_replay();
    add_init();
    add_convert_backend();
    add_wipe();
    add_get();
    add_set();
    add_compact();
    add_retire();
    add_restore();
    add_backends();
  }

  Exit run(const std::vector<std::string>& arguments) {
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
    Context context(common_, verdict_);
    // With a report file, a wrong project file belongs in the report. init is there to write one.
    const save::Result<void> project =
        reports_ || app_.got_subcommand("init") ? save::Result<void>() : context.load_project();
    return context.settle(subject_, project ? chosen_(context) : project.error());
  }

 private:
  Exit usage_error(std::string message) {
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
        .fail("", {save::ErrorCode::Usage, message + "; see savetool " + command + "--help"});
  }

  void add_common(CLI::App& app, unsigned takes) {
    const std::string group = "Common options";
    app.add_option("--project", common_.project,
                   "The project file (default: nearest savetool.json)")
        ->type_name("FILE")
        ->group(group);
    app.add_flag("--json", common_.json, "Print one JSON object for each save")->group(group);
    if ((takes & Format) != 0) {
      app.add_option("--as", common_.format,
                     "zoa, cocoflow, json, bksavegame, xml, prefs or wyrd; default: detect")
          ->type_name("FORMAT")
          ->group(group);
    }
    if ((takes & Tick) != 0) {
      app.add_option("--tick", common_.tick, "For a save with a log, see its state at this tick")
          // CLI11 would read a tick that is padded with zeros as octal.
          ->transform([](const std::string& text) {
            return text.empty()
                       ? "(empty)"
                       : text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
          })
          ->type_name("N")
          ->group(group);
    }
    if ((takes & Match) != 0) {
      repeatable(app, "--match", common_.match, "GLOB", "In a store, only the slots that fit")
          ->group(group);
    }
    if ((takes & Overwrite) != 0) {
      app.add_flag("--overwrite", common_.overwrite, "Replace other data at the destination")
          ->group(group);
    }
    if ((takes & Steps) != 0) {
      app.add_flag("--allow-exec", common_.allow_exec,
                   "Let the project's exec steps run their programs")
          ->group(group);
    }
    app.add_option("--max-size", common_.max_size, "The largest save to read (default: 1GiB)")
        ->transform(CLI::AsSizeValue(true).description(""))
        ->check(CLI::Range(std::size_t{1}, std::size_t{1} << 40U).description(""))
        ->type_name("SIZE")
        ->group(group);
    app.add_flag("-q,--quiet", common_.quiet, "Print only warnings and errors")->group(group);
    app.add_option("--color", common_.color, "auto, always or never")
        ->check(CLI::IsMember({"auto", "always", "never"}).description(""))
        ->type_name("WHEN")
        ->group(group);
  }

  // One value each time, taken whole: CLI11 would otherwise split a path like [0] as a list.
  static CLI::Option* repeatable(CLI::App& app, const std::string& name,
                                 std::vector<std::string>& values, const std::string& type,
                                 const std::string& help) {
    return app
        .add_option_function<std::vector<std::string>>(
            name,
            [&values](const std::vector<std::string>& given) {
              values.insert(values.end(), given.begin(), given.end());
            },
            help)
        ->allow_extra_args(false)
        ->type_name(type);
  }

  template <class Value>
  static void positional(CLI::App& app, const std::string& name, Value& value,
                         const std::string& help) {
    app.add_option(name, value, help)->required()->type_name("");
  }

  static void add_destination(CLI::App& app, Destination& destination) {
    app.add_option("-o,--output", destination.output, "Write the result here; - is standard output")
        ->type_name("DEST");
    app.add_flag("--in-place", destination.in_place, "Replace the save, and keep a backup");
    app.add_flag("--dry-run", destination.dry_run, "Write nothing");
    app.parse_complete_callback([&destination] {
      if ((destination.output ? 1 : 0) + (destination.in_place ? 1 : 0) +
              (destination.dry_run ? 1 : 0) !=
          1) {
        throw CLI::ValidationError("give one of -o DEST, --in-place and --dry-run");
      }
    });
  }

  struct Command {
    const char* name;
    const char* summary;
    const char* example;
    const char* verdict;  // The JSON field that is false after a failure.
    unsigned takes;
  };

  // `declare` adds the command's own options, and returns the one that errors are reported against.
  template <class Options, class Declare>
  void add(const Command& command, Outcome (*run_command)(Context&, const Options&),
           Declare declare) {
    auto options = std::make_shared<Options>();
    CLI::App& app = *app_.add_subcommand(command.name, command.summary);
    app.group("Commands");
    const std::string* subject = declare(app, *options);
    add_common(app, command.takes);
    app.footer("Example:\n" + std::string(command.example) + "\n\n" + kLocations);
    app.final_callback([this, command, run_command, options, subject] {
      verdict_ = command.verdict;
      reports_ = app_.get_subcommand(command.name)->get_option_no_throw("--report") != nullptr;
      subject_ = subject == nullptr ? "" : *subject;
      chosen_ = [=](Context& context) { return run_command(context, *options); };
    });
  }

  void add_inspect() {
    add({"inspect", "Show a save's format, versions and sections, and what a load would do",
         "  savetool inspect slot1.json\n  savetool inspect sqlite:saves.db", "",
         Format | Match | Tick | Steps},
        run_inspect, [](CLI::App& app, InspectOptions& options) {
          positional(app, "SAVE", options.saves, "Saves or stores");
          return nullptr;
        });
  }

  void add_diff() {
    add({"diff", "Show what differs between two saves; exit 1 if anything does",
         "  savetool diff before.json after.json\n"
         "  savetool diff before.json 'sqlite:saves.db?slot=auto' --key items=instanceId",
         "", Format | Tick},
        run_diff, [this](CLI::App& app, DiffOptions& options) {
          positional(app, "A", options.before, "The earlier save");
          positional(app, "B", options.after, "The later save");
          app.add_flag("--all", options.all, "List the noise too, and show whole values");
          app.add_flag("--ignore-noise", options.rules.ignore_noise,
                       "Leave out reorders, float steps, timestamps and spellings");
          repeatable(app, "--section", options.rules.sections, "GLOB",
                     "Only these sections; root is the rest");
          repeatable(app, "--ignore", options.rules.ignore, "PATH", "Leave out this path");
          repeatable(app, "--key", options.keys, "PATH=MEMBER", "Match a list's items by a member");
          app.add_option("--tolerance", options.rules.tolerance,
                         "Leave out non-integers that differ by at most this")
              ->type_name("X");
          app.add_option("--entity-key", options.rules.entity_key,
                         "Match the entities of two runs by this component")
              ->type_name("TYPE");
          app.add_flag("--payloads", options.rules.payloads,
                       "Put every payload in the JSON report");
          app.add_option_function<std::string>(
                 "--format",
                 [this](const std::string& format) { common_.json |= format == "json"; },
                 "text or json")
              ->check(CLI::IsMember({"text", "json"}).description(""))
              ->type_name("FORMAT");
          return &options.before;
        });
  }

  void add_validate() {
    add({"validate", "Check that this build can load a save; exit 1 if it cannot",
         "  savetool validate saves/", "valid", Format | Match | Tick | Steps},
        run_validate, [](CLI::App& app, ValidateOptions& options) {
          positional(app, "SAVE", options.saves, "Saves or stores");
          return nullptr;
        });
  }

  void add_migrate() {
    add({"migrate", "Bring a save up to the project's versions; exit 1 if that is refused",
         "  savetool migrate old.json -o new.json\n  savetool migrate sqlite:saves.db --in-place",
         "success", Everything},
        run_migrate, [](CLI::App& app, MigrateOptions& options) {
          positional(app, "SAVE", options.save, "A save or a store");
          add_destination(app, options.destination);
          repeatable(app, "--to", options.targets, "OWNER=VERSION",
                     "Stop this package, or root, at an earlier version");
          app.add_option("--report", options.report, "Write a JSON report of every step")
              ->type_name("FILE");
          return &options.save;
        });
  }

  void add_replay() {
    add({"replay", "Migrate fixtures in memory and check the results; exit 1 if one fails",
         "  savetool replay fixtures/ --bless\n  savetool replay fixtures/ --strict --junit "
         "replay.xml\n\n"
         "Beside NAME.json may lie NAME.expected.json, NAME.refused or NAME.trace.json.",
         "success", Format | Steps},
        run_replay, [](CLI::App& app, ReplayOptions& options) {
          positional(app, "PATH", options.paths, "Fixtures, or folders of them");
          app.add_option("--report", options.report, "Write a JSON report of every step")
              ->type_name("FILE");
          app.add_option("--junit", options.junit,
                         "Write a JUnit file, with a case for each fixture")
              ->type_name("FILE");
          app.add_flag("--bless", options.bless,
                       "Write the expectations that are missing or wrong");
          app.add_flag("--strict", options.strict,
                       "Also fail on unpinned fixtures, and on steps and ops that none exercises");
          return nullptr;
        });
  }

  void add_init() {
    add({"init", "Write a first project file from sample saves",
         "  savetool init saves/v1 saves/v3\n  savetool init old.json new.json --version-path "
         "meta.format -o -",
         "success", Format | Match | Overwrite},
        run_init, [](CLI::App& app, InitOptions& options) {
          positional(app, "SAVE", options.saves,
                     "Saves or stores, from as many releases as you have");
          app.add_option("-o,--output", options.output, "Write it here (default: savetool.json)")
              ->type_name("FILE");
          app.add_option("--version-path", options.version_path,
                         "Where a plain JSON or XML save has its version")
              ->type_name("PATH");
          return nullptr;
        });
  }

  void add_convert_backend() {
    add({"convert-backend", "Copy saves byte for byte to another place, and read them back",
         "  savetool convert-backend slot1.json 'sqlite:saves.db?slot=main'\n"
         "  savetool convert-backend sqlite:saves.db exported/",
         "success", Format | Match | Overwrite},
        run_convert_backend, [](CLI::App& app, ConvertOptions& options) {
          positional(app, "FROM", options.from, "A save or a store");
          positional(app, "TO", options.to, "A slot or a store");
          app.add_flag("--move", options.move, "Delete each source once its copy reads back");
          app.add_flag("--unchecked", options.unchecked, "Copy even what cannot be read as a save");
          return &options.from;
        });
  }

  void add_wipe() {
    add({"wipe", "Delete a save and its backups",
         "  savetool wipe 'sqlite:saves.db?slot=auto' --yes\n"
         "  savetool wipe ~/.config/unity3d/Company/Game --all-local\n\n"
         "Without --yes it asks on a terminal; elsewhere it lists, deletes nothing and exits 1.",
         "deleted", Match},
        run_wipe, [](CLI::App& app, WipeOptions& options) {
          positional(app, "SAVE", options.save, "A save or a store");
          app.add_flag("-y,--yes", options.yes, "Do not ask");
          CLI::Option* all_local =
              app.add_flag("--all-local", options.all_local,
                           "Every save in this folder, and those in its PlayerPrefs");
          repeatable(app, "--prefs", options.prefs, "LOCATION",
                     "PlayerPrefs that lie outside the folder")
              ->needs(all_local);
          return &options.save;
        });
  }

  static void add_address(CLI::App& app, save::Address& address) {
    positional(app, "PATH", address.path, "Such as items[id=axe].count, items[0] or /items/0");
    app.add_option("--section", address.section, "Start the path at this section's payload")
        ->type_name("ID");
  }

  void add_get() {
    add({"get", "Print a value exactly as the save spells it",
         "  savetool get slot1.json 'items[instanceId=91c4].count' --section com.game.inventory",
         "", Format | Match | Tick},
        run_get, [](CLI::App& app, GetOptions& options) {
          positional(app, "SAVE", options.save, "A save or a store");
          add_address(app, options.address);
          app.add_flag("--raw", options.raw, "Print text without its quotes and escapes");
          return &options.save;
        });
  }

  void add_set() {
    add({"set", "Change one value, and leave every other byte as it is",
         "  savetool set slot1.json gold 500 --in-place\n"
         "  savetool set slot1.json name '\"Ann\"' --section com.game.player -o edited.json",
         "success", Format | Match | Overwrite | Tick},
        run_set, [](CLI::App& app, SetOptions& options) {
          positional(app, "SAVE", options.save, "A save, or a store with --match");
          add_address(app, options.address);
          positional(app, "JSON", options.value, "The new value; text needs double quotes");
          add_destination(app, options.destination);
          return &options.save;
        });
  }

  void add_compact() {
    add({"compact", "Merge a Wyrd.Ecs log into its checkpoint, which the game's load never does",
         "  savetool compact save.bin --in-place\n  savetool compact save.bin --tick 300 -o "
         "earlier.bin",
         "success", Match | Overwrite | Tick},
        run_compact, [](CLI::App& app, CompactOptions& options) {
          positional(app, "SAVE", options.save, "A checkpoint, or a store");
          add_destination(app, options.destination);
          return &options.save;
        });
  }

  void add_retire() {
    add({"retire", "Put ids on a slot's list of objects that are gone for good",
         "  savetool retire slot1.json crate-7\n  savetool retire slot1.json crate-7 --undo",
         "success", Nothing},
        run_retire, [](CLI::App& app, RetireOptions& options) {
          positional(app, "SAVE", options.save, "One save");
          positional(app, "ID", options.ids, "The ids");
          app.add_flag("--undo", options.undo, "Take them off the list");
          return &options.save;
        });
  }

  void add_restore() {
    add({"restore", "Bring back what the last --in-place or --overwrite replaced",
         "  savetool restore slot1.json", "success", Nothing},
        run_restore, [](CLI::App& app, RestoreOptions& options) {
          positional(app, "SAVE", options.save, "One save");
          return &options.save;
        });
  }

  void add_backends() {
    add({"backends", "List the places that saves can be kept in, and whether each works here",
         "  savetool backends", "", Nothing},
        run_backends, [](CLI::App& /*app*/, BackendsOptions& /*options*/) { return nullptr; });
  }

  CLI::App app_{"Inspects, compares, migrates and moves game saves without changing a digit.",
                "savetool"};
  CommonOptions common_;
  std::function<Outcome(Context&)> chosen_;
  std::string verdict_;
  std::string subject_;
  bool reports_ = false;
};

}  // namespace

int run(const std::vector<std::string>& arguments) {
  // Past a file size limit, a write should fail and clean up rather than end the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  Exit exit = Exit::Trouble;
  try {
    exit = CommandLine().run(arguments);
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

// The help and options of the commands that copy and delete saves.
#include "cli/arguments.hpp"

namespace savetool {
namespace {

void add_convert_backend(CommandLine& line) {
  const CommandLine::Command command{
      .name = "convert-backend",
      .summary = "Copy saves between files, databases and PlayerPrefs",
      .usage = "FROM TO",
      .about =
          "Each save is copied byte for byte, with the files that belong to it, and is then read "
          "back and compared. Its format does not change.",
      .examples =
          "  savetool convert-backend slot1.json 'sqlite:saves.db?slot=main'\n"
          "  savetool convert-backend sqlite:saves.db exported/",
      .exit_1 = "the destination already holds different data, or cannot hold the save",
      .verdict = "success",
      .takes = Format | Overwrite | Writes};
  line.add(command, run_convert_backend, [](CLI::App& app, ConvertOptions& options) {
    location(app, "FROM", options.from, "A save or a store");
    positional(app, "TO", options.to, "Where the copies go; end a new folder with a slash");
    app.add_flag("--move", options.move, "Delete each source after its copy has been verified");
    app.add_flag("--unchecked", options.unchecked,
                 "Also copy saves that are damaged or in an unknown format");
    add_where(app, options.where);
    return &options.from;
  });
}

void add_wipe(CommandLine& line) {
  const CommandLine::Command command{
      .name = "wipe",
      .summary = "Delete saves and their backups permanently",
      .usage = "SAVE",
      .about =
          "On a terminal, it lists what it will delete and asks first. In a script, it deletes "
          "nothing without --yes. This cannot be undone. In a folder, a plain JSON or XML file may "
          "be settings, so it is deleted only if --match selects it.",
      .examples =
          "  savetool wipe 'sqlite:saves.db?slot=auto' --yes\n"
          "  savetool wipe ~/.config/unity3d/Company/Game --all-local",
      .exit_1 = "the deletion was not confirmed",
      .verdict = "deleted",
      .takes = Match};
  line.add(command, run_wipe, [](CLI::App& app, WipeOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    app.add_flag("-y,--yes", options.yes, "Delete without asking");
    CLI::Option* all_local =
        app.add_flag("--all-local", options.all_local,
                     "Delete every save in the game's folder and in its PlayerPrefs");
    repeatable(app, "--prefs", options.prefs, "LOCATION",
               "With --all-local, also delete the saves in this prefs: location")
        ->needs(all_local);
    return &options.save;
  });
}

void add_backends(CommandLine& line) {
  const CommandLine::Command command{
      .name = "backends",
      .summary = "List the kinds of storage, and whether each works here",
      .usage = "",
      .about =
          "MySQL and Redis need their client libraries. If one is missing, this says what to "
          "install.",
      .examples = "  savetool backends"};
  line.add(command, run_backends,
           [](CLI::App& /*app*/, BackendsOptions& /*options*/) { return nullptr; });
}

}  // namespace

void add_storage_commands(CommandLine& line) {
  line.start_group("Copy or delete saves");
  add_convert_backend(line);
  add_wipe(line);
  add_backends(line);
}

}  // namespace savetool

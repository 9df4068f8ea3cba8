// The help and options of the commands that write, run and test migrations.
#include "cli/arguments.hpp"

namespace savetool {
namespace {

void add_draft(CommandLine& line) {
  const CommandLine::Command command{
      .name = "draft",
      .summary = "Write a migration step by comparing old and new saves",
      .usage = "OLD NEW (-o FILE | --in-place)",
      .about =
          "The saves need not come from the same player. The step is written into a project file. "
          "Anything that the saves do not settle, such as a member that has vanished, becomes a "
          "todo, and the step fails until you have resolved it.",
      .examples =
          "  savetool draft saves/v1 saves/v2 -o savetool.json\n"
          "  savetool draft saves/v2 saves/v3 --in-place",
      .exit_1 = "the destination already holds different data",
      .verdict = "success",
      .takes = Format | Match | Overwrite,
      .loads_project_first = false};
  line.add(command, run_draft, [](CLI::App& app, DraftOptions& options) {
    location(app, "OLD", options.earlier, "A save or a store from the older release");
    location(app, "NEW", options.later, "A save or a store from the newer release");
    app.add_option("-o,--output", options.output, "Write a project file here; - is standard output")
        ->type_name("FILE");
    app.add_flag("--in-place", options.in_place, "Add the steps to the existing project file");
    app.add_option("--version-path", options.version_path,
                   "Say which member holds the version, or should hold it")
        ->type_name("PATH");
    app.parse_complete_callback([&options] {
      if (options.output.has_value() == options.in_place) {
        throw CLI::ValidationError("give one of -o FILE and --in-place");
      }
    });
    return nullptr;
  });
}

void add_init(CommandLine& line) {
  const CommandLine::Command command{
      .name = "init",
      .summary = "Write a project file whose steps you fill in yourself",
      .usage = "SAVE...",
      .about =
          "The project file, savetool.json, gets the versions and list keys that the saves have, "
          "and an empty step for each older version. To have the steps written for you, use draft "
          "instead.",
      .examples =
          "  savetool init saves/v1 saves/v3\n"
          "  savetool init old.json new.json --version-path meta.format -o -",
      .exit_1 = "the destination already holds different data",
      .verdict = "success",
      .takes = Format | Match | Overwrite,
      .loads_project_first = false};
  line.add(command, run_init, [](CLI::App& app, InitOptions& options) {
    locations(app, "SAVE", options.saves, "Saves or stores, from as many releases as you have");
    app.add_option("-o,--output", options.output,
                   "Write the project file here (default: savetool.json)")
        ->type_name("FILE");
    app.add_option("--version-path", options.version_path, "Say which member holds the version")
        ->type_name("PATH");
    return nullptr;
  });
}

void add_migrate(CommandLine& line) {
  const CommandLine::Command command{
      .name = "migrate",
      .summary = "Migrate saves to the current version",
      .usage = "SAVE (-o DEST | --in-place | --dry-run)",
      .about =
          "It runs the steps in the project file, savetool.json. If a step fails, or would lose "
          "data that you have not declared, that save is not written. After --in-place, savetool "
          "restore undoes the change.",
      .examples =
          "  savetool migrate old.json --dry-run\n"
          "  savetool migrate old.json -o new.json\n"
          "  savetool migrate sqlite:saves.db --in-place",
      .exit_1 =
          "a migration failed or was refused, or the destination already holds different data",
      .verdict = "success",
      .takes = Format | Overwrite | Tick | AllowExec | Writes,
      .loads_project_first = false};
  line.add(command, run_migrate, [](CLI::App& app, MigrateOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    add_destination(app, options.destination);
    repeatable(app, "--to", options.targets, "OWNER=VERSION",
               "Stop at an earlier version, as in root=2 or game.bag=3");
    app.add_option("--report", options.report, "Write a JSON report of every step")
        ->type_name("FILE");
    return &options.save;
  });
}

void add_validate(CommandLine& line) {
  const CommandLine::Command command{
      .name = "validate",
      .summary = "Check that the current build can load saves",
      .usage = "SAVE...",
      .about =
          "It looks for damage, runs the migration steps in memory, and applies the project's "
          "schemas and checks. Nothing is written.",
      .examples =
          "  savetool validate slot1.json\n"
          "  savetool validate sqlite:saves.db --quiet",
      .exit_1 = "a save is damaged, cannot be migrated or fails a check",
      .verdict = "valid",
      .takes = Format | Match | Tick | AllowExec | Jobs | Shard | SlotList};
  line.add(command, run_validate, [](CLI::App& app, ValidateOptions& options) {
    locations(app, "SAVE", options.saves, "One or more saves or stores");
    add_where(app, options.where);
    return nullptr;
  });
}

void add_replay(CommandLine& line) {
  const CommandLine::Command command{
      .name = "replay",
      .summary = "Test the migration steps on a set of saves, as in CI",
      .usage = "PATH...",
      .about =
          "Each save, called a fixture, is migrated in memory and compared with its expected "
          "result. Run it once with --bless to record those results beside the fixtures, as "
          "NAME.expected.json and NAME.trace.json, and commit them.",
      .examples =
          "  savetool replay saves --shapes --bless\n"
          "  savetool replay saves --shapes --strict --junit replay.xml\n"
          "  savetool replay saves --shapes --strict --annotations github",
      .exit_1 = "a fixture failed, or --strict found something that is not tested",
      .verdict = "success",
      .takes = Format | AllowExec | Jobs,
      .loads_project_first = false};
  line.add(command, run_replay, [&line](CLI::App& app, ReplayOptions& options) {
    locations(app, "PATH", options.paths, "Fixtures, or folders of them");
    app.add_option("--report", options.report, "Write a JSON report of every step")
        ->type_name("FILE");
    app.add_option("--junit", options.junit,
                   "Write a JUnit report with one test case for each fixture")
        ->type_name("FILE");
    line.choose(app.add_option("--annotations", options.annotations,
                               "Print the failures as annotations for github or gitlab"),
                {"github", "gitlab"})
        ->type_name("CI");
    app.add_flag("--bless", options.bless, "Record the current results as the expected ones");
    app.add_flag(
        "--shapes", options.shapes,
        "Also fail if the members or types of a save changed without a new version or step");
    app.add_flag("--strict", options.strict,
                 "Also fail on a fixture with no expected result, or a step that no fixture tests");
    return nullptr;
  });
}

}  // namespace

void add_migration_commands(CommandLine& line) {
  line.start_group("Bring old saves up to date");
  add_draft(line);
  add_init(line);
  add_migrate(line);
  add_validate(line);
  add_replay(line);
}

}  // namespace savetool

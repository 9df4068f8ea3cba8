// The help and options of the commands that change a save.
#include "cli/arguments.hpp"

namespace savetool {
namespace {

void add_set(CommandLine& line) {
  const CommandLine::Command command{
      .name = "set",
      .summary = "Change one value, and leave every other byte as it is",
      .usage = "SAVE PATH JSON (-o DEST | --in-place | --dry-run)",
      .about =
          "If the last member of the path does not exist, it is added. The value is JSON, so text "
          "needs double quotes inside the shell's own quotes.",
      .examples =
          "  savetool set slot1.json gold 500 --in-place\n"
          "  savetool set slot1.json player.name '\"Ann\"' -o edited.json",
      .exit_1 = "the change was refused, or the destination already holds different data",
      .verdict = "success",
      .takes = Format | Overwrite | Tick | Writes};
  line.add(command, run_set, [](CLI::App& app, SetOptions& options) {
    location(app, "SAVE", options.save, "A save, or a store with --match, --slots or --where");
    add_address(app, options.address);
    positional(app, "JSON", options.value, "The new value");
    add_where(app, options.where);
    add_destination(app, options.destination);
    return &options.save;
  });
}

void add_edit(CommandLine& line) {
  const CommandLine::Command command{
      .name = "edit",
      .summary = "Apply a one-off fix to many saves, with ops or Lua",
      .usage = "SAVE (--ops FILE | --lua FILE) (-o DEST | --in-place | --dry-run)",
      .about =
          "The fix is written like a migration step, but it does not change the version. A save is "
          "left unchanged if the fix would lose data or break one of the project's schemas or "
          "checks. After --in-place, savetool restore undoes the change.",
      .examples =
          "  savetool edit sqlite:saves.db --where 'save.gold < 0' --ops refund.json --dry-run\n"
          "  savetool edit slot1.json --lua unstick.lua --in-place",
      .exit_1 = "the fix failed, would lose data, or breaks a schema or a check",
      .verdict = "success",
      .takes = Format | Overwrite | Tick | AllowExec | Writes,
      .loads_project_first = false};
  line.add(command, run_edit, [](CLI::App& app, EditOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    app.add_option("--ops", options.ops, "Apply the JSON list of ops in this file")
        ->type_name("FILE");
    app.add_option("--lua", options.lua, "Run the function migrate(save) in this Lua script")
        ->type_name("FILE");
    app.add_option("--section", options.fix.section,
                   "Apply the fix and --where to this section, or this file of a zip")
        ->type_name("ID");
    add_where(app, options.where);
    repeatable(app, "--drops", options.fix.drops, "PATH",
               "Allow the fix to remove the data at this path");
    add_destination(app, options.destination);
    app.add_flag("--resume", options.resume,
                 "After an interruption, skip the slots that are already edited");
    app.add_option("--report", options.report, "Write a JSON report of every change")
        ->type_name("FILE");
    return &options.save;
  });
}

void add_repair(CommandLine& line) {
  const CommandLine::Command command{
      .name = "repair",
      .summary = "Repair a damaged save",
      .usage = "SAVE (-o DEST | --in-place | --dry-run)",
      .about =
          "It makes only repairs that lose nothing, such as removing zero bytes or the end of an "
          "older save from after the data. If the save is cut short, --salvage keeps the complete "
          "part and lists what is lost.",
      .examples =
          "  savetool repair slot1.json --in-place\n"
          "  savetool repair cut.json --salvage -o rest.json",
      .exit_1 =
          "the save cannot be repaired without losing data, or the destination already holds "
          "different data",
      .verdict = "success",
      .takes = Format | Overwrite | Writes};
  line.add(command, run_repair, [](CLI::App& app, RepairOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    add_destination(app, options.destination);
    app.add_flag("--salvage", options.salvage, "Keep what is intact, even if the rest is lost");
    return &options.save;
  });
}

void add_restore(CommandLine& line) {
  const CommandLine::Command command{
      .name = "restore",
      .summary = "Undo the last change that savetool made",
      .usage = "SAVE",
      .about =
          "It brings back the backup that --in-place, --overwrite or retire kept, even if the save "
          "is now damaged or missing. Given a store, it undoes one run, which is everything that "
          "one command changed. A slot that the game has saved since then is left alone.",
      .examples =
          "  savetool restore slot1.json\n"
          "  savetool restore sqlite:saves.db --run before-launch",
      .exit_1 = "a slot has been saved again since savetool changed it",
      .verdict = "success",
      .takes = Format | Match | Shard | RunName | SlotList};
  line.add(command, run_restore, [](CLI::App& app, RestoreOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    return &options.save;
  });
}

void add_compact(CommandLine& line) {
  const CommandLine::Command command{
      .name = "compact",
      .summary = "Merge a Wyrd.Ecs world's log into its checkpoint",
      .usage = "SAVE (-o DEST | --in-place | --dry-run)",
      .about =
          "A Wyrd.Ecs game loads only the checkpoint. After a crash, run compact to recover the "
          "changes in the log. Close the game first.",
      .examples =
          "  savetool compact save.bin --in-place\n"
          "  savetool compact save.bin --tick 300 -o earlier.bin",
      .exit_1 = "the destination already holds different data",
      .verdict = "success",
      .takes = Overwrite | Tick | Writes};
  line.add(command, run_compact, [](CLI::App& app, CompactOptions& options) {
    location(app, "SAVE", options.save, "A checkpoint, or a store");
    add_destination(app, options.destination);
    return &options.save;
  });
}

void add_retire(CommandLine& line) {
  const CommandLine::Command command{
      .name = "retire",
      .summary = "Mark objects in a save as permanently removed",
      .usage = "SAVE ID...",
      .about =
          "The ids go on a list that is kept beside the save. A game that uses libsave does not "
          "create those objects again, and validate reports a save that still has one.",
      .examples =
          "  savetool retire slot1.json crate-7\n"
          "  savetool retire slot1.json crate-7 --undo",
      .exit_1 = "the store cannot hold the list",
      .verdict = "success",
      .takes = Format | Writes};
  line.add(command, run_retire, [](CLI::App& app, RetireOptions& options) {
    location(app, "SAVE", options.save, "A save, or a store with --match");
    positional(app, "ID", options.ids, "The objects' ids");
    app.add_flag("--undo", options.undo, "Take the ids off the list");
    return &options.save;
  });
}

}  // namespace

void add_editing_commands(CommandLine& line) {
  line.start_group("Change or repair saves");
  add_set(line);
  add_edit(line);
  add_repair(line);
  add_restore(line);
  add_compact(line);
  add_retire(line);
}

}  // namespace savetool

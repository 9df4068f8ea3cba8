// Each command's name, help and options.
#include <algorithm>
#include <array>

#include "command_line.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

template <class Value>
CLI::Option* positional(CLI::App& app, const std::string& name, Value& value,
                        const std::string& help) {
  return app.add_option(name, value, help)->required()->type_name("");
}

std::vector<std::string> paths_for(const std::string& argument) {
  std::vector<std::string> paths = expand_wildcards(argument);
  if (paths.empty()) {
    throw CLI::ValidationError("no file fits " + argument);
  }
  return paths;
}

// These two are for arguments that may be files, and so may have wildcards.
void location(CLI::App& app, const std::string& name, std::string& value, const std::string& help) {
  positional(app, name, value, help)->transform([name](const std::string& given) {
    const std::vector<std::string> paths = paths_for(given);
    if (paths.size() > 1) {
      throw CLI::ValidationError(given + " fits " + plural(paths.size(), "file") +
                                 ", and one is needed; or name their folder, and use --match");
    }
    return paths[0];
  });
}

void locations(CLI::App& app, const std::string& name, std::vector<std::string>& values,
               const std::string& help) {
  const auto take = [&values](const std::vector<std::string>& given) {
    for (const std::string& argument : given) {
      std::ranges::copy(paths_for(argument), std::back_inserter(values));
    }
  };
  app.add_option_function<std::vector<std::string>>(name, take, help)->required()->type_name("");
}

void add_destination(CLI::App& app, Destination& destination) {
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

void add_address(CLI::App& app, save::Address& address) {
  positional(app, "PATH", address.path, "Such as items[id=axe].count, items[0] or /items/0");
  app.add_option("--section", address.section, "Start the path at this section's payload")
      ->type_name("ID");
}

CLI::Option* add_where(CLI::App& app, std::optional<std::string>& lua) {
  return app
      .add_option_function<std::string>(
          "--where", [&lua](const std::string& text) { lua = text; },
          "Only the saves for which this holds, such as: save.gold > 500")
      ->type_name("LUA");
}

void add_where(CLI::App& app, WhereOptions& where) {
  CLI::Option* lua = add_where(app, where.lua);
  app.add_option("--section", where.section, "In --where, save is this section's payload")
      ->needs(lua)
      ->type_name("ID");
}

std::array<CLI::Option*, 2> add_privacy(CLI::App& app, save::RedactOptions& privacy) {
  return {repeatable(app, "--private", privacy.paths, "PATH", "The values here are private too"),
          repeatable(app, "--private-text", privacy.texts, "TEXT", "This text is private too")};
}

void add_inspect(CommandLine& line) {
  line.add(
      {"inspect", "Show a save's format, versions and sections, and what a load would do",
       "  savetool inspect slot1.json --depth 2 --sizes\n  savetool inspect slot1.json --path "
       "'players[0].inventory'\n  savetool inspect sqlite:saves.db",
       "", Format | Match | Tick | AllowExec | Jobs | Shard, "A save has an error finding"},
      run_inspect, [](CLI::App& app, InspectOptions& options) {
        locations(app, "SAVE", options.saves, "Saves or stores");
        CLI::Option* flat =
            app.add_flag("--flat", options.flat, "Print only the values, one PATH = VALUE a line");
        app.add_option("--depth", options.depth, "Show the tree of values down to this level")
            ->check(CLI::Range(1, 10'000).description(""))
            ->excludes(flat)
            ->type_name("N");
        app.add_option("--path", options.path, "Show only the values here, and what is in them")
            ->type_name("PATH");
        app.add_option("--section", options.section, "Start at this section's payload")
            ->type_name("ID");
        app.add_flag("--sizes", options.sizes, "Show which paths take the bytes")->excludes(flat);
        app.add_flag("--all", options.all, "Do not cut long lists of these short");
        return nullptr;
      });
}

void add_diff_format(CommandLine& line, CLI::App& app, DiffOptions& options) {
  std::vector<std::string> names;
  std::string help;
  for (const DiffOutput& output : diff_outputs()) {
    help += names.empty() ? "" : &output == &diff_outputs().back() ? " or " : ", ";
    help += names.emplace_back(output.name);
  }
  // choose() has rejected any other name before this runs.
  const auto select = [&line, &options](const std::string& name) {
    options.output = &*std::ranges::find(diff_outputs(), name, &DiffOutput::name);
    line.common().json |= options.output->is_json;
  };
  const CLI::Option* format =
      line.choose(app.add_option_function<std::string>("--format", select, help), names)
          ->type_name("FORMAT");
  app.add_option("-o,--output", options.file,
                 "Write to this file; .html, .md or .json sets the format")
      ->type_name("FILE");
  app.parse_complete_callback([&line, &options, format, select] {
    for (const DiffOutput& output : diff_outputs()) {
      if (format->count() == 0 && !line.common().json && !options.stat && options.file &&
          !output.extension.empty() && options.file->ends_with(output.extension)) {
        select(std::string(output.name));
      }
    }
  });
}

void add_diff(CommandLine& line) {
  line.add(
      {"diff", "Show what differs between two saves or stores; exit 1 if anything does",
       "  savetool diff before.json after.json\n"
       "  savetool diff old-build.json 'sqlite:saves.db?slot=auto' --migrate -o bug.html",
       "", Format | Overwrite | Match | Tick | AllowExec | Jobs,
       "The saves differ, or --migrate was refused"},
      run_diff, [&line](CLI::App& app, DiffOptions& options) {
        locations(app, "SAVE", options.saves, "The earlier save or store, and the later one");
        app.add_flag("--all", options.all,
                     "List the noise too, show whole values, and fold nothing");
        app.add_flag("--stat", options.stat,
                     "Only count the changes in each section or top-level member");
        app.add_flag("--migrate", options.migrate, "First bring the older side up, in memory");
        app.add_flag("--ignore-noise", options.rules.ignore_noise,
                     "Leave out reorders, float steps, timestamps and spellings");
        repeatable(app, "--section", options.rules.sections, "GLOB",
                   "Only these sections; root is the rest");
        repeatable(app, "--only", options.rules.only, "PATH",
                   "List only this path; the exit code still covers all");
        repeatable(app, "--ignore", options.rules.ignore, "PATH", "Leave out this path");
        repeatable(app, "--key", options.keys, "PATH=MEMBER,...",
                   "Match a list's items by these members");
        repeatable(app, "--unordered", options.rules.unordered, "PATH",
                   "Leave out the order of this list");
        repeatable(app, "--tolerance", options.tolerances, "[PATH=]X",
                   "Leave out non-integers that differ by at most X");
        app.add_option("--entity-key", options.rules.entity_key,
                       "Match the entities of two runs by this component")
            ->type_name("TYPE");
        app.add_flag("--payloads", options.rules.payloads, "Put every payload in the JSON report");
        add_diff_format(line, app, options);
        CLI::Option* redact =
            app.add_flag("--redact", options.redact, "Show stand-ins in place of private values");
        for (CLI::Option* option : add_privacy(app, options.privacy)) {
          option->needs(redact);
        }
        app.add_flag("--git", options.git, "Take git's arguments for an external diff, and exit 0");
        return nullptr;
      });
}

void add_log(CommandLine& line) {
  line.add({"log", "Show each save, or tick of a log, at which one value changed",
            "  savetool log 'items[itemId=keycard]' autosaves/ --section com.game.inventory", "",
            Format | Match | Tick},
           run_log, [](CLI::App& app, LogOptions& options) {
             add_address(app, options.address);
             locations(app, "SAVE", options.saves, "Saves or stores, the earliest first");
             app.add_flag("--all", options.all, "Show whole values, and fold nothing");
             return nullptr;
           });
}

void add_find(CommandLine& line) {
  line.add(
      {"find", "Print the paths that hold a text, or the slots that fit a condition",
       "  savetool find slot1.json --value keycard\n  savetool find autosaves/ --value 'jane' -i\n"
       "  savetool find sqlite:saves.db --where 'get(\"quests[id=ferry].stage\") == 3'",
       "", Format | Match | Tick | Jobs | Shard | SlotList, "Nothing was found"},
      run_find, [](CLI::App& app, FindOptions& options) {
        locations(app, "SAVE", options.saves, "Saves or stores");
        app.add_option("--value", options.text, "The text, or the digits of a number")
            ->type_name("TEXT");
        add_where(app, options.where);
        app.add_option("--section", options.search.section, "Look only in this section's payload")
            ->type_name("ID");
        app.add_flag("-i,--ignore-case", options.search.ignore_case, "Take A to Z for a to z");
        return nullptr;
      });
}

void add_redact(CommandLine& line) {
  line.add({"redact", "Write a copy in which stand-ins replace private values",
            "  savetool redact slot1.json --private 'players[*].name' -o for-ticket.json\n\n"
            "Steam ids, e-mail and IP addresses and user folders are found by their form.",
            "success", Format | Match | Tick | Overwrite,
            "A private value cannot be replaced, or an overwrite was refused"},
           run_redact, [](CLI::App& app, RedactOptions& options) {
             location(app, "SAVE", options.save, "A save or a store");
             app.add_option("-o,--output", options.output,
                            "Write the copy here; - is standard output")
                 ->required()
                 ->type_name("DEST");
             add_privacy(app, options.privacy);
             app.add_flag("--all", options.all, "List every stand-in");
             return &options.save;
           });
}

void add_validate(CommandLine& line) {
  line.add({"validate", "Check that this build can load a save; exit 1 if it cannot",
            "  savetool validate saves/", "valid",
            Format | Match | Tick | AllowExec | Jobs | Shard | SlotList,
            "A save is damaged or fails a check, or this build cannot load it"},
           run_validate, [](CLI::App& app, ValidateOptions& options) {
             locations(app, "SAVE", options.saves, "Saves or stores");
             add_where(app, options.where);
             return nullptr;
           });
}

void add_migrate(CommandLine& line) {
  line.add(
      {"migrate", "Bring a save up to the project's versions; exit 1 if that is refused",
       "  savetool migrate old.json -o new.json\n  savetool migrate sqlite:saves.db --in-place",
       "success", Format | Overwrite | Tick | AllowExec | Writes,
       "A migration or an overwrite was refused, or a step failed"},
      run_migrate, [](CLI::App& app, MigrateOptions& options) {
        location(app, "SAVE", options.save, "A save or a store");
        add_destination(app, options.destination);
        repeatable(app, "--to", options.targets, "OWNER=VERSION",
                   "Stop this package, or root, at an earlier version");
        app.add_option("--report", options.report, "Write a JSON report of every step")
            ->type_name("FILE");
        return &options.save;
      });
}

void add_replay(CommandLine& line) {
  line.add(
      {"replay", "Migrate fixtures in memory and check the results; exit 1 if one fails",
       "  savetool replay fixtures/ --shapes --bless\n  savetool replay fixtures/ --shapes "
       "--strict --junit "
       "replay.xml\n\n"
       "Beside NAME.json may lie NAME.expected.json, NAME.refused or NAME.trace.json.",
       "success", Format | AllowExec | Jobs, "A fixture failed, or --strict found a gap"},
      run_replay, [](CLI::App& app, ReplayOptions& options) {
        locations(app, "PATH", options.paths, "Fixtures, or folders of them");
        app.add_option("--report", options.report, "Write a JSON report of every step")
            ->type_name("FILE");
        app.add_option("--junit", options.junit, "Write a JUnit file, with a case for each fixture")
            ->type_name("FILE");
        app.add_flag("--bless", options.bless, "Write the expectations that are missing or wrong");
        app.add_flag("--shapes", options.shapes,
                     "Also fail on members and types that depart from their version's shape");
        app.add_flag("--strict", options.strict,
                     "Also fail on unpinned fixtures, and on steps and ops that none exercises");
        return nullptr;
      });
}

void add_init(CommandLine& line) {
  line.add({"init", "Write a first project file from sample saves",
            "  savetool init saves/v1 saves/v3\n  savetool init old.json new.json --version-path "
            "meta.format -o -",
            "success", Format | Match | Overwrite, "The destination holds other data"},
           run_init, [](CLI::App& app, InitOptions& options) {
             locations(app, "SAVE", options.saves,
                       "Saves or stores, from as many releases as you have");
             app.add_option("-o,--output", options.output, "Write it here (default: savetool.json)")
                 ->type_name("FILE");
             app.add_option("--version-path", options.version_path,
                            "Where a plain JSON or XML save has its version")
                 ->type_name("PATH");
             return nullptr;
           });
}

void add_draft(CommandLine& line) {
  line.add(
      {"draft", "Write the steps that lead from one release's saves to the next's",
       "  savetool draft saves/v1 saves/v2 -o savetool.json\n"
       "  savetool draft old.json new.json --in-place\n\n"
       "What the saves leave open becomes a todo, and a step with one fails until it is settled.",
       "success", Format | Match | Overwrite, "The destination holds other data"},
      run_draft, [](CLI::App& app, DraftOptions& options) {
        location(app, "OLD", options.earlier, "A save or a store from the older release");
        location(app, "NEW", options.later, "The same from the newer release");
        app.add_option("-o,--output", options.output,
                       "Write a project file here; - is standard output")
            ->type_name("FILE");
        app.add_flag("--in-place", options.in_place,
                     "Add the steps to the project file, and keep its comments");
        app.add_option("--version-path", options.version_path,
                       "Where a plain save has its version, or is to get one")
            ->type_name("PATH");
        app.parse_complete_callback([&options] {
          if (options.output.has_value() == options.in_place) {
            throw CLI::ValidationError("give one of -o FILE and --in-place");
          }
        });
        return nullptr;
      });
}

void add_convert_backend(CommandLine& line) {
  line.add({"convert-backend", "Copy saves byte for byte to another place, and read them back",
            "  savetool convert-backend slot1.json 'sqlite:saves.db?slot=main'\n"
            "  savetool convert-backend sqlite:saves.db exported/",
            "success", Format | Overwrite | Writes,
            "The destination holds other data, or cannot hold the save"},
           run_convert_backend, [](CLI::App& app, ConvertOptions& options) {
             location(app, "FROM", options.from, "A save or a store");
             positional(app, "TO", options.to, "A slot or a store");
             app.add_flag("--move", options.move, "Delete each source once its copy reads back");
             app.add_flag("--unchecked", options.unchecked,
                          "Copy even what cannot be read as a save");
             add_where(app, options.where);
             return &options.from;
           });
}

void add_wipe(CommandLine& line) {
  line.add({"wipe", "Delete a save and its backups",
            "  savetool wipe 'sqlite:saves.db?slot=auto' --yes\n"
            "  savetool wipe ~/.config/unity3d/Company/Game --all-local\n\n"
            "Without --yes it asks on a terminal; elsewhere it lists, deletes nothing and exits 1.",
            "deleted", Match, "It was not confirmed, or what was named may be settings"},
           run_wipe, [](CLI::App& app, WipeOptions& options) {
             location(app, "SAVE", options.save, "A save or a store");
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

void add_get(CommandLine& line) {
  line.add({"get", "Print a value exactly as the save spells it",
            "  savetool get slot1.json 'items[instanceId=91c4].count' --section com.game.inventory",
            "", Format | Match | Tick},
           run_get, [](CLI::App& app, GetOptions& options) {
             location(app, "SAVE", options.save, "A save or a store");
             add_address(app, options.address);
             app.add_flag("--raw", options.raw, "Print text without its quotes and escapes");
             return &options.save;
           });
}

void add_set(CommandLine& line) {
  line.add({"set", "Change one value, and leave every other byte as it is",
            "  savetool set slot1.json gold 500 --in-place\n"
            "  savetool set slot1.json name '\"Ann\"' --section com.game.player -o edited.json",
            "success", Format | Overwrite | Tick | Writes, "The edit or an overwrite was refused"},
           run_set, [](CLI::App& app, SetOptions& options) {
             location(app, "SAVE", options.save,
                      "A save, or a store with --match, --slots or --where");
             add_address(app, options.address);
             positional(app, "JSON", options.value, "The new value; text needs double quotes");
             add_where(app, options.where);
             add_destination(app, options.destination);
             return &options.save;
           });
}

void add_edit(CommandLine& line) {
  line.add(
      {"edit", "Apply ops or a Lua script once, with no new version; exit 1 if that is refused",
       "  savetool edit sqlite:saves.db --where 'save.gold < 0' --ops refund.json --dry-run\n"
       "  savetool edit slot1.json --section com.game.quests --lua unstick.lua --in-place",
       "success", Format | Overwrite | Tick | AllowExec | Writes,
       "The edit failed, would lose data, or broke a schema or a check"},
      run_edit, [](CLI::App& app, EditOptions& options) {
        location(app, "SAVE", options.save, "A save or a store");
        app.add_option("--ops", options.ops, "A JSON list of ops, as in a step")->type_name("FILE");
        app.add_option("--lua", options.lua, "A script that defines migrate(payload), as in a step")
            ->type_name("FILE");
        app.add_option("--section", options.fix.section,
                       "Edit this section's payload, which --where then sees")
            ->type_name("ID");
        add_where(app, options.where);
        repeatable(app, "--drops", options.fix.drops, "PATH", "The edit may lose what is here");
        add_destination(app, options.destination);
        app.add_flag("--resume", options.resume, "Skip the slots that this run has edited already");
        app.add_option("--report", options.report, "Write a JSON report of every change")
            ->type_name("FILE");
        return &options.save;
      });
}

void add_compact(CommandLine& line) {
  line.add({"compact", "Merge a Wyrd.Ecs log into its checkpoint, which the game's load never does",
            "  savetool compact save.bin --in-place\n  savetool compact save.bin --tick 300 -o "
            "earlier.bin",
            "success", Overwrite | Tick | Writes, "An overwrite was refused"},
           run_compact, [](CLI::App& app, CompactOptions& options) {
             location(app, "SAVE", options.save, "A checkpoint, or a store");
             add_destination(app, options.destination);
             return &options.save;
           });
}

void add_repair(CommandLine& line) {
  line.add(
      {"repair", "Mend a damaged save without losing anything; exit 1 if that cannot be done",
       "  savetool repair slot1.json --in-place\n  savetool repair cut.json --salvage -o rest.json",
       "success", Format | Overwrite | Writes,
       "It cannot be mended without loss, or an overwrite was refused"},
      run_repair, [](CLI::App& app, RepairOptions& options) {
        location(app, "SAVE", options.save, "A save or a store");
        add_destination(app, options.destination);
        app.add_flag("--salvage", options.salvage,
                     "Keep the whole sections or records of a save that is cut short");
        return &options.save;
      });
}

void add_retire(CommandLine& line) {
  line.add({"retire", "Put ids on a slot's list of objects that are gone for good",
            "  savetool retire slot1.json crate-7\n  savetool retire slot1.json crate-7 --undo",
            "success", Format | Writes, "The store cannot hold the list"},
           run_retire, [](CLI::App& app, RetireOptions& options) {
             location(app, "SAVE", options.save, "A save, or a store with --match");
             positional(app, "ID", options.ids, "The ids");
             app.add_flag("--undo", options.undo, "Take them off the list");
             return &options.save;
           });
}

void add_restore(CommandLine& line) {
  line.add(
      {"restore", "Bring back what the last write replaced, also over a damaged or missing save",
       "  savetool restore slot1.json\n  savetool restore sqlite:saves.db --run before-launch",
       "success", Format | Match | Shard | RunName | SlotList,
       "A slot has changed since savetool wrote it"},
      run_restore, [](CLI::App& app, RestoreOptions& options) {
        location(app, "SAVE", options.save, "One save, or a store in which to undo a run");
        return &options.save;
      });
}

void add_backends(CommandLine& line) {
  line.add({"backends", "List the places that saves can be kept in, and whether each works here",
            "  savetool backends", "", Nothing},
           run_backends, [](CLI::App& /*app*/, BackendsOptions& /*options*/) { return nullptr; });
}

void add_completion(CommandLine& line) {
  line.add({"completion", "Print a script that completes commands, options, slots and sections",
            "  source <(savetool completion bash)\n  source <(savetool completion zsh)\n"
            "  savetool completion fish | source\n"
            "  savetool completion powershell | Out-String | Invoke-Expression",
            "", Nothing},
           run_completion, [&line](CLI::App& app, CompletionOptions& options) {
             line.choose(positional(app, "SHELL", options.shell, "bash, zsh, fish or powershell"),
                         {"bash", "zsh", "fish", "powershell"});
             return nullptr;
           });
}

}  // namespace

void add_commands(CommandLine& line) {
  add_inspect(line);
  add_diff(line);
  add_log(line);
  add_find(line);
  add_redact(line);
  add_validate(line);
  add_migrate(line);
  add_replay(line);
  add_init(line);
  add_draft(line);
  add_convert_backend(line);
  add_wipe(line);
  add_get(line);
  add_set(line);
  add_edit(line);
  add_compact(line);
  add_repair(line);
  add_retire(line);
  add_restore(line);
  add_backends(line);
  add_completion(line);
}

}  // namespace savetool

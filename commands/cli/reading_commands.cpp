// The help and options of the commands that read saves.
#include <algorithm>
#include <array>

#include "cli/arguments.hpp"

namespace savetool {
namespace {

std::array<CLI::Option*, 2> add_privacy(CLI::App& app, save::RedactOptions& privacy) {
  return {
      repeatable(app, "--private", privacy.paths, "PATH", "Also replace the values at this path"),
      repeatable(app, "--private-text", privacy.texts, "TEXT",
                 "Also replace this text wherever it appears")};
}

void add_diff_format(CommandLine& line, CLI::App& app, DiffOptions& options) {
  std::vector<std::string> names;
  std::string help = "Choose the output: ";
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
                 "Write to this file; the ending .html, .md or .json sets the format")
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

void add_inspect(CommandLine& line) {
  const CommandLine::Command command{
      .name = "inspect",
      .summary = "Show a save's format, version and contents",
      .usage = "SAVE...",
      .about =
          "Start here with any save. The format is detected from the content. With a project file, "
          "inspect also shows whether this build can load each section. Given a store, it prints "
          "one line for each slot.",
      .examples =
          "  savetool inspect slot1.json\n"
          "  savetool inspect slot1.json --path 'players[0].inventory'\n"
          "  savetool inspect slot1.json --depth 2 --sizes\n"
          "  savetool inspect sqlite:saves.db",
      .exit_1 = "a save can be read but has an error",
      .takes = Format | Match | Tick | AllowExec | Jobs | Shard};
  line.add(command, run_inspect, [](CLI::App& app, InspectOptions& options) {
    locations(app, "SAVE", options.saves, "One or more saves or stores");
    CLI::Option* flat =
        app.add_flag("--flat", options.flat, "Print every value as PATH = VALUE, one on each line");
    app.add_option("--depth", options.depth, "Show the values as a tree, N levels deep")
        ->check(CLI::Range(1, 10'000).description(""))
        ->excludes(flat)
        ->type_name("N");
    app.add_option("--path", options.path, "Show only the value at this path, and what it contains")
        ->type_name("PATH");
    app.add_option("--section", options.section, "Show only this section, or this file of a zip")
        ->type_name("ID");
    app.add_flag("--sizes", options.sizes, "Show which paths take the most space")->excludes(flat);
    app.add_flag("--all", options.all, "Do not shorten long listings");
    return nullptr;
  });
}

void add_diff(CommandLine& line) {
  const CommandLine::Command command{
      .name = "diff",
      .summary = "Show what differs between two saves or two stores",
      .usage = "BEFORE AFTER",
      .about =
          "The saves are compared value by value, so their layout, compression and storage do not "
          "matter. Items in lists are matched by their ids. Timestamps, reordered lists and float "
          "rounding are counted as noise and not listed. A line starts with + if a value was "
          "added, - if it was removed, and ~ if it changed.",
      .examples =
          "  savetool diff before.json after.json\n"
          "  savetool diff before.zip after.zip --redact -o bug.html\n"
          "  savetool diff old-build.json 'sqlite:saves.db?slot=auto' --migrate",
      .exit_1 = "the saves differ, even if only by noise",
      .takes = Format | Overwrite | Match | Tick | AllowExec | Jobs,
      .loads_project_first = false};
  line.add(command, run_diff, [&line](CLI::App& app, DiffOptions& options) {
    locations(app, "SAVE", options.saves, "BEFORE and AFTER: two saves or two stores");
    app.add_flag("--all", options.all, "List every change, including noise, and shorten nothing");
    app.add_flag("--stat", options.stat,
                 "Only count the changes in each section or top-level member");
    app.add_flag("--migrate", options.migrate, "Migrate the older save in memory before comparing");
    app.add_flag("--ignore-noise", options.rules.ignore_noise,
                 "Ignore noise, also for the exit code");
    repeatable(app, "--section", options.rules.sections, "GLOB",
               "Compare only these sections or files; root is everything outside them");
    repeatable(app, "--only", options.rules.only, "PATH",
               "List only the changes under this path; the others still set the exit code");
    repeatable(app, "--ignore", options.rules.ignore, "PATH",
               "Ignore this path and everything under it");
    repeatable(app, "--key", options.keys, "PATH=MEMBER,...",
               "Match the items of this list by these members, as in items=uid");
    repeatable(app, "--unordered", options.rules.unordered, "PATH",
               "Ignore the order of this list");
    repeatable(app, "--tolerance", options.tolerances, "[PATH=]X",
               "Ignore a change of at most X, unless both numbers are integers");
    app.add_option("--entity-key", options.rules.entity_key,
                   "Match the entities of two Wyrd.Ecs worlds by this component")
        ->type_name("TYPE");
    app.add_flag("--payloads", options.rules.payloads,
                 "Include the data of every section in the JSON report");
    add_diff_format(line, app, options);
    CLI::Option* redact =
        app.add_flag("--redact", options.redact,
                     "Replace private values, such as Steam ids, with random stand-ins");
    for (CLI::Option* option : add_privacy(app, options.privacy)) {
      option->needs(redact);
    }
    app.add_flag("--git", options.git, "Run as git's external diff program, and always exit 0");
    return nullptr;
  });
}

void add_get(CommandLine& line) {
  const CommandLine::Command command{
      .name = "get",
      .summary = "Print a value exactly as the save stores it",
      .usage = "SAVE PATH",
      .about =
          "A path with a wildcard prints one line for each match. Given a store, each line starts "
          "with the slot's name and a tab.",
      .examples =
          "  savetool get slot1.json player.gold\n"
          "  savetool get slot1.json 'items[*].id' --raw\n"
          "  savetool get slot1.zip gold --section Player.json",
      .takes = Format | Match | Tick};
  line.add(command, run_get, [](CLI::App& app, GetOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    add_address(app, options.address);
    app.add_flag("--raw", options.raw, "Print text without its quotes and escapes");
    return &options.save;
  });
}

void add_find(CommandLine& line) {
  const CommandLine::Command command{
      .name = "find",
      .summary = "Find a value in saves, or the saves that meet a condition",
      .usage = "SAVE... (--value TEXT | --where LUA)",
      .about =
          "With --value, it prints the path of each value or member name that contains the text. "
          "With --where, it prints the name of each slot for which the Lua condition is true.",
      .examples =
          "  savetool find slot1.json --value keycard\n"
          "  savetool find autosaves/ --value keycard -i\n"
          "  savetool find sqlite:saves.db --where 'get(\"quests[id=ferry].stage\") == 3'",
      .exit_1 = "nothing was found",
      .takes = Format | Match | Tick | Jobs | Shard | SlotList};
  line.add(command, run_find, [](CLI::App& app, FindOptions& options) {
    locations(app, "SAVE", options.saves, "One or more saves or stores");
    app.add_option("--value", options.text, "Look for this text, or these digits of a number")
        ->type_name("TEXT");
    add_where(app, options.where);
    app.add_option("--section", options.search.section,
                   "Look only in this section, or this file of a zip")
        ->type_name("ID");
    app.add_flag("-i,--ignore-case", options.search.ignore_case,
                 "Ignore the case of the letters A to Z");
    return nullptr;
  });
}

void add_log(CommandLine& line) {
  const CommandLine::Command command{
      .name = "log",
      .summary = "Show when one value changed in a series of saves",
      .usage = "PATH SAVE...",
      .about =
          "It prints each save in which the value changed, appeared or vanished. Saves are taken "
          "in the order given, and a store's slots in the order of their names. Unlike get, log "
          "takes the path first.",
      .examples =
          "  savetool log player.gold day1.json day2.json day3.json\n"
          "  savetool log 'items[id=keycard]' autosaves/",
      .takes = Format | Match | Tick};
  line.add(command, run_log, [](CLI::App& app, LogOptions& options) {
    add_address(app, options.address);
    locations(app, "SAVE", options.saves, "Saves or stores, with the earliest first");
    app.add_flag("--all", options.all, "List every change, and shorten nothing");
    return nullptr;
  });
}

void add_redact(CommandLine& line) {
  const CommandLine::Command command{
      .name = "redact",
      .summary = "Write a copy of a save without its private values",
      .usage = "SAVE -o DEST",
      .about =
          "Each private value is replaced by a random stand-in of the same form. Steam ids, e-mail "
          "addresses, IP addresses and user folders are detected. Names and chat are not, so give "
          "their paths with --private.",
      .examples = "  savetool redact slot1.json --private 'players[*].name' -o for-ticket.json",
      .exit_1 =
          "a private value cannot be replaced, or the destination already holds different data",
      .verdict = "success",
      .takes = Format | Match | Tick | Overwrite,
      .loads_project_first = false};
  line.add(command, run_redact, [](CLI::App& app, RedactOptions& options) {
    location(app, "SAVE", options.save, "A save or a store");
    app.add_option("-o,--output", options.output,
                   "Write the copy to this file or location; - is standard output")
        ->required()
        ->type_name("DEST");
    add_privacy(app, options.privacy);
    app.add_flag("--all", options.all, "List every stand-in, not only the first 30");
    return &options.save;
  });
}

}  // namespace

void add_reading_commands(CommandLine& line) {
  line.start_group("Look into saves");
  add_inspect(line);
  add_diff(line);
  add_get(line);
  add_find(line);
  add_log(line);
  add_redact(line);
}

}  // namespace savetool

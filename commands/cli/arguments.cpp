#include "cli/arguments.hpp"

#include <algorithm>

#include "terminal.hpp"

namespace savetool {
namespace {

std::vector<std::string> paths_for(const std::string& argument) {
  std::vector<std::string> paths = expand_wildcards(argument);
  if (paths.empty()) {
    throw CLI::ValidationError("no file matches " + argument);
  }
  return paths;
}

}  // namespace

void location(CLI::App& app, const std::string& name, std::string& value, const std::string& help) {
  positional(app, name, value, help)->transform([name](const std::string& given) {
    const std::vector<std::string> paths = paths_for(given);
    if (paths.size() > 1) {
      throw CLI::ValidationError(
          given + " matches " + plural(paths.size(), "file") +
          ", but this command takes one. Name their folder, and add --match");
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

CLI::Option* repeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                        const std::string& type, const std::string& help) {
  const auto take = [&values](const std::vector<std::string>& given) {
    values.insert(values.end(), given.begin(), given.end());
  };
  // With extra arguments allowed, CLI11 would split a path such as [0] as if it were a list.
  return app.add_option_function<std::vector<std::string>>(name, take, help + " (repeatable)")
      ->allow_extra_args(false)
      ->type_name(type);
}

void add_destination(CLI::App& app, Destination& destination) {
  app.add_option("-o,--output", destination.output,
                 "Write the result to this file or location; - is standard output")
      ->type_name("DEST");
  app.add_flag("--in-place", destination.in_place, "Replace the save, and keep a backup");
  app.add_flag("--dry-run", destination.dry_run, "Show what would change, and write nothing");
  app.parse_complete_callback([&destination] {
    if ((destination.output ? 1 : 0) + (destination.in_place ? 1 : 0) +
            (destination.dry_run ? 1 : 0) !=
        1) {
      throw CLI::ValidationError(
          "give one of -o DEST, --in-place and --dry-run to say where the result goes");
    }
  });
}

void add_address(CLI::App& app, save::Address& address) {
  positional(app, "PATH", address.path,
             "The value, such as player.gold, items[0] or items[id=axe].count");
  app.add_option("--section", address.section,
                 "Start the path in this section, or in this file of a zip")
      ->type_name("ID");
}

CLI::Option* add_where(CLI::App& app, std::optional<std::string>& lua) {
  return app
      .add_option_function<std::string>(
          "--where", [&lua](const std::string& text) { lua = text; },
          "Use only the saves for which this Lua condition is true, such as: save.gold > 500")
      ->type_name("LUA");
}

void add_where(CLI::App& app, WhereOptions& where) {
  CLI::Option* lua = add_where(app, where.lua);
  app.add_option("--section", where.section,
                 "Apply --where to this section instead of the whole save")
      ->needs(lua)
      ->type_name("ID");
}

}  // namespace savetool

// The kinds of argument and option that several commands declare.
#pragma once

#include "cli/command_line.hpp"

namespace savetool {

template <class Value>
CLI::Option* positional(CLI::App& app, const std::string& name, Value& value,
                        const std::string& help) {
  return app.add_option(name, value, help)->required()->type_name("");
}

/// These two are for arguments that may be files, and so may have wildcards.
void location(CLI::App& app, const std::string& name, std::string& value, const std::string& help);
void locations(CLI::App& app, const std::string& name, std::vector<std::string>& values,
               const std::string& help);

/// Adds an option that may be repeated, and takes one whole value each time.
CLI::Option* repeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                        const std::string& type, const std::string& help);

/// -o, --in-place and --dry-run, of which exactly one must be given.
void add_destination(CLI::App& app, Destination& destination);
/// PATH and --section.
void add_address(CLI::App& app, save::Address& address);
CLI::Option* add_where(CLI::App& app, std::optional<std::string>& lua);
/// --where, and the --section that it reads.
void add_where(CLI::App& app, WhereOptions& where);

}  // namespace savetool

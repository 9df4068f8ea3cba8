// The options that several commands share.
#include <algorithm>
#include <charconv>

#include "cli/arguments.hpp"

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
    throw CLI::ValidationError("--shard takes I/N, with I from 0 to N-1, as in 0/4, but got " +
                               text);
  }
  return shard;
}

}  // namespace

void CommandLine::add_common(CLI::App& app, unsigned takes) {
  const std::string group = kCommonGroup;
  app.add_option("--project", common_.project,
                 "Use this project file (default: the nearest savetool.json)")
      ->type_name("FILE")
      ->group(group);
  app.add_flag("--json", common_.json, "Print one line of JSON for each save, for scripts")
      ->group(group);
  if ((takes & Format) != 0) {
    std::vector<std::string> ids;
    std::string help;
    for (const save::FormatInfo& format : save::formats()) {
      help += (ids.empty() ? "" : ", ") + std::string(format.id);
      ids.emplace_back(format.id);
    }
    choose(app.add_option("--as", common_.format,
                          "Read saves in this format instead of detecting it: " + help),
           ids, false)
        ->type_name("FORMAT")
        ->group(group);
    app.add_option(
           "--password-file", common_.password_file,
           "Read the password of an encrypted save from this file (default: $SAVETOOL_PASSWORD)")
        ->type_name("FILE")
        ->group(group);
  }
  if ((takes & Tick) != 0) {
    app.add_option("--tick", common_.tick, "Read a Wyrd.Ecs save as it was at this tick")
        // CLI11 would read a tick that is padded with zeros as octal.
        ->transform([](const std::string& text) {
          return text.empty() ? "(empty)"
                              : text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
        })
        ->type_name("N")
        ->group(group);
  }
  if ((takes & Match) != 0) {
    repeatable(app, "--match", common_.match, "GLOB",
               "In a folder or database, use only the slots whose name matches")
        ->group(group);
  }
  if ((takes & SlotList) != 0) {
    app.add_option("--slots", common_.slots,
                   "Use only the slots that this file lists, one on each line; - is standard input")
        ->type_name("FILE")
        ->group(group);
  }
  if ((takes & Overwrite) != 0) {
    app.add_flag("--overwrite", common_.overwrite,
                 "Replace different data at the destination, and keep a backup of it")
        ->group(group);
  }
  if ((takes & AllowExec) != 0) {
    app.add_flag("--allow-exec", common_.allow_exec,
                 "Let the project's exec steps run their programs")
        ->group(group);
  }
  if ((takes & Jobs) != 0) {
    app.add_option("-j,--jobs", common_.jobs, "Use this many threads (default: one for each core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N")
        ->group(group);
  }
  if ((takes & Shard) != 0) {
    app.add_option_function<std::string>(
           "--shard", [this](const std::string& text) { common_.shard = shard_in(text); },
           "Divide a store into N parts and use only part I, counting from 0")
        ->type_name("I/N")
        ->group(group);
  }
  if ((takes & RunName) != 0) {
    app.add_option("--run", common_.run,
                   (takes & Jobs) != 0
                       ? "Name this change to a store, so that restore --run NAME can undo it"
                       : "Undo the run that has this name")
        ->check([](const std::string& name) {
          const auto is_allowed = [](unsigned char c) {
            return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
          };
          return !name.empty() && std::ranges::all_of(name, is_allowed)
                     ? ""
                     : "a name may contain only letters, digits, dots, hyphens and underscores";
        })
        ->type_name("NAME")
        ->group(group);
  }
  app.add_option("--max-size", common_.max_size,
                 "Refuse saves that are larger than this (default: 1GiB)")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::size_t{1}, std::size_t{1} << 40U).description(""))
      ->type_name("SIZE")
      ->group(group);
  app.add_flag("-q,--quiet", common_.quiet, "Print only warnings and errors")->group(group);
  choose(app.add_option("--color", common_.color, "Colour the output: auto, always or never"),
         {"auto", "always", "never"})
      ->type_name("WHEN")
      ->group(group);
}

}  // namespace savetool

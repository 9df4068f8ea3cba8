#include "render/next_command.hpp"

#include <algorithm>

#include "save/detail/files.hpp"
#include "shell/quoting.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

const save::Hint* hint_for(const save::Error& error, save::Remedy remedy) {
  const auto found = std::ranges::find(error.hints, remedy, &save::Hint::remedy);
  return found == error.hints.end() ? nullptr : &*found;
}

// `kind` is what the library says that the file is, and may be empty.
NextCommand next_for_file(const std::string& path, std::string_view kind) {
  const std::string file = shell_command({path});
  const auto is = [&](std::string_view name) { return kind.find(name) != std::string_view::npos; };
  if (is("SQLite")) {
    std::string encoded;
    for (const char c : path) {
      encoded += c == '%' ? "%25" : c == '?' ? "%3F" : std::string(1, c);
    }
    return {"To list the saves in it, run",
            shell_command({"savetool", "inspect", "sqlite:" + encoded})};
  }
  if (is("7z") || is("RAR")) {
    return {"To list the files in it, run", "7z l " + file};
  }
  const std::string filter = is("xz")       ? "xz -dc "
                             : is("bzip2")  ? "bzip2 -dc "
                             : is("UTF-32") ? "iconv -f UTF-32 -t UTF-8 "
                                            : "";
  if (!filter.empty()) {
    return {"To see the save inside it, run", filter + file + " | savetool inspect -"};
  }
  const Shell shell = users_shell();
  return {"To look at its first bytes, run", shell == Shell::Posix ? "od -A d -c -N 256 " + file
                                             : shell == Shell::Cmd
                                                 ? "certutil -dump " + file
                                                 : "Format-Hex -LiteralPath " + file};
}

}  // namespace

std::optional<NextCommand> next_after(const std::string& location, const save::Error& error) {
  const save::Hint* unknown = hint_for(error, save::Remedy::DeclareWrappers);
  if (unknown == nullptr || location == "-") {
    return std::nullopt;
  }
  const std::string given = as_argument(location);
  const std::string inspect = shell_command({"savetool", "inspect", given});
  if (const save::Hint* header = hint_for(error, save::Remedy::DeclareHeader)) {
    return NextCommand{R"(Save {"root": {"wrappers": [{"type": "header", "size": )" +
                           header->argument + "}]}} as header.json, and run",
                       inspect + " --project header.json"};
  }
  if (hint_for(error, save::Remedy::GivePassword) != nullptr) {
    return NextCommand{"If the game has a password, save it as password.txt, and run",
                       inspect + " --password-file password.txt"};
  }
  if (!save::os::has_type(given, save::os::FileType::Regular)) {
    return NextCommand{
        "To copy its bytes into a file, run",
        shell_command({"savetool", "convert-backend", given, "unknown.bin", "--unchecked"})};
  }
  if (error.message.starts_with(location + ": inside its gzip: ") &&
      users_shell() == Shell::Posix) {
    return NextCommand{"To look at its first unpacked bytes, run",
                       "gzip -dc < " + shell_command({given}) + " | od -A d -c -N 256"};
  }
  return next_for_file(given, unknown->argument);
}

}  // namespace savetool

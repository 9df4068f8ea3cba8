#include "render/advice.hpp"

#include <cctype>
#include <sstream>

#include "shell/quoting.hpp"

namespace savetool {
namespace {

std::string uppercase(std::string text) {
  for (char& c : text) {
    c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  }
  return text;
}

// The paths hold names from a save, so they are quoted for a shell.
std::string drops_flags(const std::string& paths) {
  std::string flags;
  std::istringstream lines(paths);
  for (std::string path; std::getline(lines, path);) {
    flags += " --drops " + quoted_word(path);
  }
  return flags;
}

// The compiler checks that every remedy has a row.
std::string advice_for(const save::Hint& hint) {
  using enum save::Remedy;
  const std::string& argument = hint.argument;
  switch (hint.remedy) {
    case RaiseMaxSize: return ". Add --max-size SIZE to raise the limit";
    case GivePassword:
      return "; put the game's password in SAVETOOL_PASSWORD, or give --password-file";
    case SetLoginVariable: return ". Put the password in " + argument;
    case ReadAsFormat:
      return ". It is valid " + uppercase(argument) + ", which --as " + argument + " reads";
    case ReadAsFile: return "; savetool get " + argument + " reads any key";
    case ReadEarlierTick:
      return ". compact --tick " + argument + " -o DEST writes the last intact state";
    case Salvage: return ". Run savetool repair --salvage to keep the intact part";
    case SalvageFirst: return ". Run savetool repair --salvage to keep only the first document";
    case RestoreBackup:
      return ". Run savetool restore to bring back its backup" +
             (argument.empty() ? "" : ", which is in " + argument);
    case KeepBackup: return "; only --in-place and --overwrite keep one";
    case Overwrite: return ". Add --overwrite to replace it";
    case WriteInPlace: return ". To change the source, use --in-place";
    case WriteElsewhere: return "; use -o";
    case NameSection: return ". To start at a section's payload, name the section with --section";
    case NameRecord: return "; name one with --section";
    case NameGameFolder: return "; --all-local takes the folder that the game saves in";
    case NamePrefs:
      return argument.empty()
                 ? "; --prefs takes a prefs: location with no slot"
                 : "; name one with --prefs " + quoted_word("prefs:" + argument + "?section=KEY");
    case NameProject: return "; name one with --project";
    case NameEntityKey: return ". Add --entity-key TYPE to match them by a component";
    case NameVersionPath:
      return argument.empty() ? ". Add --version-path PATH to say where the version is"
                              : ". Add --version-path PATH if it is elsewhere";
    case AddStep: return "; add one to the project file";
    case AllowExec: return ". Add --allow-exec to allow it";
    case Bless: return ". --bless writes " + argument;
    case AllowLoss: return "; if that is intended, add" + drops_flags(argument);
    case DeclareWrappers:
      return !argument.empty()
                 ? ""
                 : ". If the game puts its own header, checksum or cipher around a known format, "
                   "declare those as \"wrappers\" in savetool.json";
    case DeclareHeader:
      return R"(. To read it, declare that header under "wrappers" in a project file)";
    case NameNewRun:
      return ". Add --resume to skip such slots, or --run with a new name to change them again";
  }
  return {};
}

}  // namespace

std::string with_advice(std::string message, std::span<const save::Hint> hints) {
  for (const save::Hint& hint : hints) {
    message += advice_for(hint);
  }
  return message;
}

std::string with_advice(const save::Error& error) {
  return with_advice(error.message, error.hints);
}

save::Error followed_by(save::Error error, const std::string& ending) {
  error.message = with_advice(error) + ending;
  error.hints.clear();
  return error;
}

save::JsonReports json_reports() {
  return save::JsonReports(advice_for);
}

}  // namespace savetool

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
    case RaiseMaxSize: return "; --max-size raises it";
    case GivePassword:
      return "; put the game's password in SAVETOOL_PASSWORD, or give --password-file";
    case SetLoginVariable: return ". Put the password in " + argument;
    case ReadAsFormat:
      return ". It is sound " + uppercase(argument) + ", which --as " + argument + " reads";
    case ReadAsFile: return "; savetool get " + argument + " reads any key";
    case ReadEarlierTick:
      return ". compact --tick " + argument + " -o DEST writes the last state that is known whole";
    case Salvage: return ". repair --salvage keeps what is whole";
    case SalvageFirst: return ". repair --salvage keeps the first document";
    case RestoreBackup:
      return ". savetool restore brings back its backup" +
             (argument.empty() ? "" : ", which is in " + argument);
    case KeepBackup: return "; only --in-place and --overwrite keep one";
    case Overwrite: return "; --overwrite replaces it";
    case WriteInPlace: return ", which is only changed by --in-place";
    case WriteElsewhere: return "; use -o";
    case NameSection: return ". To start at a section's payload, name the section with --section";
    case NameRecord: return "; name one with --section";
    case NameGameFolder: return "; --all-local takes the folder that the game saves in";
    case NamePrefs:
      return argument.empty()
                 ? "; --prefs takes a prefs: location with no slot"
                 : "; name one with --prefs " + quoted_word("prefs:" + argument + "?section=KEY");
    case NameProject: return "; name one with --project";
    case NameEntityKey: return ". --entity-key names a component to match them by";
    case NameVersionPath:
      return argument.empty() ? "; --version-path names one" : "; --version-path names another";
    case AddStep: return "; add one to the project file";
    case AllowExec: return "; that needs --allow-exec";
    case Bless: return ". --bless writes " + argument;
    case AllowLoss: return "; if that is meant, add" + drops_flags(argument);
    case DeclareWrappers:
      return !argument.empty()
                 ? ""
                 : ". If the game puts its own header, checksum or cipher around a known format, "
                   "declare those as \"wrappers\" in savetool.json";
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

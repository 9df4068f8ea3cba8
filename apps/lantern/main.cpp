// Lantern: a small game about keeping a lighthouse, which shows libsave as a game's save system.
#include <charconv>
#include <iostream>
#include <string>
#include <vector>

#include "lantern.hpp"

namespace {

constexpr const char* kUsage =
    "usage: lantern play FOLDER [RELEASE]  play one night, as release 1, 2 or 3 (the default)\n"
    "       lantern play practice:NAME     the same, and forget it afterwards\n"
    "       lantern menu FOLDER            list the saves and autosaves\n"
    "       lantern trace SAVE             load a save, and print the trace of its steps\n"
    "       lantern sail FILE TICKS        move the boats, with continuous persistence\n"
    "       lantern look FILE              load the boats, and print their tick and checksum";

int number_in(const std::string& text) {
  int number = -1;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ptr == text.data() + text.size() ? number : -1;
}

save::Result<void> run(const std::vector<std::string>& words) {
  const std::string command = words.size() == 2 || words.size() == 3 ? words[0] : "";
  const int number = words.size() == 3 ? number_in(words[2]) : 3;
  if (command == "play" && number >= 1 && number <= 3) {
    return lantern::play(words[1], number);
  }
  if ((command == "trace" || command == "menu") && words.size() == 2) {
    return command == "trace" ? lantern::trace(words[1]) : lantern::menu(words[1]);
  }
  if (command == "sail" && words.size() == 3 && number >= 0) {
    return lantern::sail(words[1], number);
  }
  if (command == "look" && words.size() == 2) {
    return lantern::look(words[1]);
  }
  return save::Error{};
}

}  // namespace

int main(int argc, char** argv) {
  const save::Result<void> done = run({argv + 1, argv + argc});
  if (done) {
    return 0;
  }
  const std::string& why = done.error().message;
  std::cerr << (why.empty() ? kUsage : "lantern: " + save::printable(why)) << '\n';
  return why.empty() ? 2 : 1;
}

// Checks the vector scans against plain loops. It needs only base/simd_scan.cpp, so that it can be
// built for arm64 and run under qemu, where the rest of the tests cannot.
#include <array>
#include <iostream>
#include <random>
#include <regex>
#include <string>

#include "base/simd_scan.hpp"

namespace {

// A scan may stop short of the plain loop, by less than two blocks, but may never pass it.
bool is_near(std::size_t scanned, std::size_t exact) {
  return scanned <= exact && exact - scanned < 128;
}

// Unescapes as far as a string run may go. Returns how many bytes that is.
std::size_t unescape_plainly(std::string_view text, std::string& out) {
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '"' && static_cast<unsigned char>(text[at]) >= ' '; ++at) {
    if (text[at] != '\\') {
      out += text[at];
    } else if (at + 1 < text.size() && text.substr(at + 1, 1).find_first_of("\"\\n") == 0) {
      out += text[++at] == 'n' ? '\n' : text[at];
    } else {
      break;
    }
  }
  return at;
}

bool strings_agree(std::string_view text) {
  std::string whole;
  std::string part;
  std::string out(text.size(), '\0');
  const save::StringRun run = save::unescape_run(text, out.data());
  const save::StringRun counted = save::string_run(text);
  return is_near(run.size, unescape_plainly(text, whole)) &&
         unescape_plainly(text.substr(0, run.size), part) == run.size &&
         out.substr(0, run.text_size) == part && counted.size == run.size &&
         counted.text_size == run.text_size;
}

bool texts_agree(std::string_view text) {
  std::size_t ascii = 0;
  while (ascii < text.size() && static_cast<unsigned char>(text[ascii]) < 0x80) {
    ++ascii;
  }
  const std::string_view head = text.substr(0, ascii);
  return is_near(save::run_without(text, "a1,"), std::min(text.size(), text.find("a1,"))) &&
         is_near(save::plain_run(text), std::min(ascii, head.find("\\u"))) &&
         is_near(save::text_run(text, "\"u"), std::min(ascii, head.find_first_of("\"u\n\x1F")));
}

bool integers_agree(const std::string& text) {
  static const std::regex kInteger(" ?-?(0|[1-9][0-9]*),");
  const save::IntegerRun run = save::integer_run(text);
  std::size_t at = 0;
  bool stops_between = run.size == 0 && run.count == 0;
  std::smatch found;
  for (std::size_t count = 1;
       std::regex_search(text.begin() + static_cast<std::ptrdiff_t>(at), text.end(), found,
                         kInteger, std::regex_constants::match_continuous);
       ++count) {
    at += static_cast<std::size_t>(found.length());
    stops_between = stops_between || (run.size == at && run.count == count);
  }
  return stops_between && is_near(run.size, at);
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): an exception fails the check too
  constexpr std::array kPieces{"1,", "0,",   "-20,", " 305,", "\\\"", "\\\\", "\\n",
                               "a",  "\x7F", "é",    "0",     ",",    "-",    " ",
                               "u",  "\\",   "\"",   "\n",    "\x1F"};
  constexpr int kRounds = 20'000;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same texts each time
  for (int round = 0; round < kRounds; ++round) {
    std::string text;
    const std::size_t usual = 1 + random() % 10;
    for (const std::size_t size = random() % 600; text.size() < size;) {
      text += kPieces.at(random() % (random() % 60 == 0 ? kPieces.size() : usual));
    }
    if (!strings_agree(text) || !texts_agree(text) || !integers_agree(text)) {
      std::cerr << "a vector scan and its plain loop disagree on: " << text << '\n';
      return 1;
    }
  }
  std::cout << "The vector scans agree with plain loops on " << kRounds << " texts.\n";
}

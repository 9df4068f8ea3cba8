// libFuzzer targets, one for each parser of ours. Whatever a parser accepts must come back the
// same.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "backends/location.hpp"
#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/escape.hpp"
#include "formats/wrappers/envelope.hpp"
#include "laws.hpp"
#include "save/save.hpp"
#include "tree/value/path.hpp"

namespace {

using namespace save;

constexpr std::size_t kLargest = std::size_t{1} << 20U;

void require(bool holds, const char* law) {
  if (!holds) {
    std::cerr << "broken: " << law << '\n';
    std::abort();
  }
}

ReadOptions as(const char* format) {
  return {.format = format, .max_size = kLargest, .password = "example"};
}

// Reads every path, and edits one single value that the input's size picks.
void exercise(const Document& document, const std::string& input) {
  [[maybe_unused]] const auto judged = validate(document, {});
  if (const std::vector<laws::Single> singles = laws::singles_of(document); !singles.empty()) {
    const std::string broken =
        laws::broken_by_editing(document, singles[input.size() % singles.size()]).value_or("");
    require(broken.empty(), broken.c_str());
  }
}

void any_save(const std::string& input, const char* format) {
  if (const auto document = Document::parse(input, as(format))) {
    exercise(*document, input);
  } else if (const auto repaired = repair(input, as(format), true)) {
    require(static_cast<bool>(Document::parse(repaired->document.bytes(), as(format))),
            "a repaired save reads");
  }
}

void wrappers(const std::string& input) {
  const auto envelope = Envelope::open(input, as(""));
  if (!envelope || envelope->layers.empty()) {
    return;
  }
  const std::string text =
      "{\"text\":\"Zo\xC3\xAB\",\"size\":" + std::to_string(input.size()) + '}';
  const Result<Bytes> wrapped = envelope->wrap(text);
  if (!wrapped) {
    require(wrapped.error().code == ErrorCode::Refused, "a wrapper writes, or refuses to");
    return;
  }
  const auto again = Envelope::open(*wrapped, as(""));
  require(again && again->content.view() == text && again->names() == envelope->names(),
          "a text comes back out of its wrappers");
}

void paths(const std::string& input) {
  if (const auto path = parse_path(input); path && printable(input) == input) {
    const auto again = parse_path(format_path(*path));
    require(again && *again == *path, "a printed path reads as the same path");
  }
}

void locations(const std::string& input) {
  [[maybe_unused]] const std::string masked = redact(input);
  if (const auto location = parse_location(input)) {
    const auto again = parse_location(format_location(*location));
    require(again && again->scheme == location->scheme && again->target == location->target &&
                again->options == location->options,
            "a printed location reads as the same location");
  }
}

// Mutations rarely survive a checksum, so the input is also tried as the body of a valid frame.
std::string framed(std::string header, std::string_view body) {
  std::uint32_t crc = ~0U;
  for (const char byte : body) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    }
  }
  append_number(header, body.size(), 4);
  header += body;
  append_number(header, ~crc, 4);
  return header;
}

void checkpoints(const std::string& input) {
  for (const std::string& bytes : {input, framed(wyrd::write_checkpoint({}), input)}) {
    if (const auto read = wyrd::read_checkpoint(bytes)) {
      const std::string written = wyrd::write_checkpoint(*read);
      const auto again = wyrd::read_checkpoint(written);
      require(again && again->records == read->records, "a checkpoint is written as it was read");
    }
    any_save(bytes, "wyrd");
  }
}

void segments(const std::string& input) {
  for (const std::string& bytes : {input, framed(wyrd::write_segment({}), input)}) {
    if (const auto read = wyrd::read_segment(bytes)) {
      const std::string written = wyrd::write_segment(read->events);
      const auto again = wyrd::read_segment(written);
      require(again && again->events.size() == read->events.size() &&
                  wyrd::write_segment(again->events) == written,
              "a segment is written as it was read");
    }
    Bundle slot(wyrd::write_checkpoint({}));
    slot.parts[".wal.2"] = bytes;
    if (const auto merged = wyrd::compact(slot)) {
      require(static_cast<bool>(wyrd::read_checkpoint(merged->bundle.data().view())),
              "a merged log is a checkpoint");
    }
  }
}

void state_graphs(const std::string& input) {
  const std::string text = "{\"frame\":" + quote(to_base64(input)) + '}';
  const Document document = *Document::parse(text);
  const auto tick = document.get({"frame.tick"});
  const auto edited = tick ? document.set({"frame.tick"}, "42") : tick.error();
  if (edited) {
    const auto back = edited->document.set({"frame.tick"}, tick->at(0).json);
    require(back && back->document.bytes().view() == text,
            "an edit that is undone leaves the frame as it was");
  }
}

using Target = void (*)(const std::string&);

constexpr std::array<std::pair<std::string_view, Target>, 14> kTargets{
    {{"json", [](const std::string& input) { any_save(input, ""); }},
     {"xml", [](const std::string& input) { any_save(input, "xml"); }},
     {"registry", [](const std::string& input) { any_save(input, "prefs"); }},
     {"nrbf", [](const std::string& input) { any_save(input, "nrbf"); }},
     {"gvas", [](const std::string& input) { any_save(input, "gvas"); }},
     {"godot", [](const std::string& input) { any_save(input, "godot"); }},
     {"ini", [](const std::string& input) { any_save(input, "ini"); }},
     {"godot-text", [](const std::string& input) { any_save(input, "godot-text"); }},
     {"wrappers", wrappers},
     {"paths", paths},
     {"locations", locations},
     {"checkpoint", checkpoints},
     {"wal", segments},
     {"stategraph", state_graphs}}};

Target chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::string_view program = (*arguments)[0];
  const auto* target = std::ranges::find_if(
      kTargets, [&](const auto& each) { return program.ends_with(each.first); });
  require(target != kTargets.end(), "the program's name ends in that of a target");
  chosen = target->second;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen(std::string(bytes, bytes + size));
  return 0;
}

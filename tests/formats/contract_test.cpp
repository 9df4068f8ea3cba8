// The laws that every format and every wrapper keeps, on the samples of support/format_samples.cpp.
// contract_steps_test.cpp has the laws of migration steps.
//
// libsave has no say in what is spelling: the marks of a sample, or another program, judge a change
// that it does not report. A few values are tried for each byte; SAVE_EVERY_BYTE=1 tries all 255.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "fuzz/laws.hpp"
#include "support/format_samples.hpp"
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// Doctest shows the text of a failed comparison, so the laws collect what breaks them in a string.
const std::string& nothing_broken() {
  static const std::string nothing;
  return nothing;
}

std::set<char> replacements_for(char byte, std::size_t at) {
  std::set<char> values{static_cast<char>(byte ^ 1), static_cast<char>(byte ^ 0x20),
                        static_cast<char>(byte ^ 0x80), byte == ' ' ? '\t' : ' ',
                        static_cast<char>(at * 37 + 11)};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test sets it
  for (int value = 0; value < 256 && std::getenv("SAVE_EVERY_BYTE") != nullptr; ++value) {
    values.insert(static_cast<char>(value));
  }
  values.erase(byte);
  return values;
}

enum class Noticed : std::uint8_t { AsError, AsDifference, No };

Noticed noticed(const FormatSample& sample, const save::Document& original,
                const std::string& bytes) {
  const auto other = sample.read(bytes);
  const auto report = other ? save::diff(original, *other) : other.error();
  return !report ? Noticed::AsError : report->has_changes() ? Noticed::AsDifference : Noticed::No;
}

// Lists the changes of one byte that go unnoticed, other than those that `is_allowed` excuses.
std::string hidden_changes(const FormatSample& sample,
                           const std::function<bool(const std::string&, std::size_t)>& is_allowed) {
  const save::Document original = must(sample.read(sample.bytes));
  std::string hidden;
  for (std::size_t at = 0; at < sample.bytes.size(); ++at) {
    std::string changed = sample.bytes;
    for (const char value : replacements_for(sample.bytes[at], at)) {
      changed[at] = value;
      if (noticed(sample, original, changed) == Noticed::No && !is_allowed(changed, at)) {
        hidden += "offset " + std::to_string(at) + " as " +
                  std::to_string(static_cast<unsigned char>(value)) + "; ";
      }
    }
  }
  return hidden;
}

// Lists the sizes to which the sample can be cut with no error, though it loses more than spelling.
std::string hidden_cuts(const FormatSample& sample) {
  const save::Document original = must(sample.read(sample.bytes));
  std::string hidden;
  for (std::size_t size = 0; size < sample.marks.rfind(' ') + 1; ++size) {
    const Noticed how = noticed(sample, original, sample.bytes.substr(0, size));
    if (how == Noticed::No || (how == Noticed::AsDifference && !sample.is_open_ended)) {
      hidden += std::to_string(size) + ' ';
    }
  }
  return hidden;
}

// How many bytes must be replaced, added or removed to turn one into the other.
std::size_t bytes_changed(std::string_view a, std::string_view b) {
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) {
    a.remove_prefix(1);
  }
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) {
    a.remove_suffix(1);
  }
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char byte : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t best =
          std::min({row[j] + 1, row[j + 1] + 1, diagonal + (byte == b[j] ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

struct SmallEdit {
  std::string json;
  std::size_t characters;  // How many it changes or adds.
};

// Edits that keep the value's type. The longer text makes a short length prefix grow.
std::vector<SmallEdit> small_edits(const std::string& json) {
  if (json == "true" || json == "false") {
    return {{json == "true" ? "false" : "true", 5}};
  }
  if (json.ends_with('"')) {
    const std::string open = json.substr(0, json.size() - 1);
    return {{open + "aa\"", 2}, {open + std::string(40, 'a') + '"', 40}};
  }
  if (json.back() >= '0' && json.back() <= '9') {
    return {{json.substr(0, json.size() - 1) + (json.back() == '2' ? '1' : '2'), 1}};
  }
  return {};
}

struct EditFindings {
  std::size_t edits = 0;
  std::string too_wide{};
  std::string respelled{};
};

void edit_and_undo(const FormatSample& sample, const save::Document& saved,
                   const laws::Single& single, EditFindings& found) {
  const save::Address& address = single.address;
  bool is_respelled = false;
  for (const SmallEdit& edit : small_edits(single.json)) {
    const auto edited = saved.set(address, edit.json);
    if (!edited || laws::names_itself(address, edited->document)) {
      continue;
    }
    ++found.edits;
    const save::Document& after = edited->document;
    const save::Document undone = must(after.set(address, single.json)).document;
    CHECK_FALSE(must(save::diff(saved, undone)).has_changes());
    is_respelled = is_respelled || undone.bytes() != saved.bytes();
    // An empty XML element gains an end tag.
    const std::size_t end_tag = single.json == R"("")" ? address.path.size() + 3 : 0;
    const std::size_t changed = bytes_changed(undone.bytes().view(), after.bytes().view());
    if (changed > edit.characters * sample.character_size + sample.overhead + end_tag) {
      found.too_wide += address.path + " changes " + std::to_string(changed) + "; ";
    }
  }
  found.respelled += is_respelled ? address.path + ' ' : "";
}

Run filtered(const std::string& command, const std::string& bytes) {
  const Scratch scratch;
  scratch.write("in", bytes);
  return scratch.shell("set -o pipefail; cat in | " + command);
}

FormatSample wrapped_json(const WrapperSample& wrapper) {
  const std::string bytes = filtered(wrapper.pack, R"({"hero":"Ann","gold":[50,50,50,50]})").out;
  FormatSample sample{.format = "json", .bytes = bytes, .marks = std::string(bytes.size(), ' ')};
  if (bytes.ends_with("=\n") || wrapper.name == "closing zero") {
    sample.marks.back() = 'w';
  }
  return sample;
}

}  // namespace

TEST_CASE("format contract: every format and every wrapper has a sample") {
  for (const save::FormatInfo& format : save::formats()) {
    CAPTURE(format.id);
    CHECK(std::ranges::any_of(format_samples(), [&](const FormatSample& sample) {
      return sample.format == format.id && !sample.is_for_edits_only;
    }));
    CHECK(std::ranges::any_of(format_samples(), [&](const FormatSample& sample) {
      return sample.format == format.id && sample.steps;
    }));
  }
  constexpr std::array<std::string_view, 9> kDeclaredOnly{
      "URL-safe base64", "header", "tail", "length", "CRC-32", "MD5", "SHA-1", "SHA-256", "XOR"};
  for (const std::string_view name : save::wrapper_names()) {
    CAPTURE(name);
    // Those that do not always show themselves are tested with the project that declares them.
    CHECK((std::ranges::count(wrapper_samples(), name, &WrapperSample::name) > 0 ||
           std::ranges::count(kDeclaredOnly, name) > 0));
  }
}

TEST_CASE("format contract: the manual lists each format and each kind of spelling") {
  for (const save::FormatInfo& format : save::formats()) {
    CHECK_CONTAINS(slurp(SOURCE_DIR "/docs/reference/formats.md"),
                   '`' + std::string(format.id) + '`');
  }
  for (const std::string& name : spelling_names()) {
    CHECK_CONTAINS(slurp(SOURCE_DIR "/docs/reference/diff.md"), "\n| " + name + " | ");
  }
}

TEST_CASE("format contract: each sample is detected and is the same when its format is named") {
  for (const FormatSample& sample : format_samples()) {
    CAPTURE(sample.bytes);
    const save::Document saved = must(sample.read(sample.bytes));
    CHECK(saved.format() == sample.format);
    const auto named = must(save::Document::parse(saved.bundle(), {.format = sample.format}));
    CHECK_FALSE(must(save::diff(saved, named)).has_changes());
    CHECK(save::validate(saved, {}));
  }
}

TEST_CASE("format contract: a changed byte is an error or a difference or spelling") {
  for (const FormatSample& sample : format_samples()) {
    CAPTURE(sample.bytes);
    if (!sample.is_for_edits_only) {
      CHECK(hidden_changes(sample, std::bind_front(is_spelling, sample)) == nothing_broken());
    }
  }
}

TEST_CASE("format contract: every cut is noticed") {
  for (const FormatSample& sample : format_samples()) {
    CAPTURE(sample.bytes);
    if (!sample.is_for_edits_only) {
      CHECK(hidden_cuts(sample) == nothing_broken());
    }
  }
}

TEST_CASE("format contract: an edit changes only its own span and its undo restores the bytes") {
  for (const FormatSample& sample : format_samples()) {
    if (sample.is_for_bytes_only) {
      continue;
    }
    CAPTURE(sample.bytes);
    const save::Document saved = must(sample.read(sample.bytes));
    EditFindings found;
    for (const laws::Single& single : laws::singles_of(saved)) {
      CAPTURE(single.address.path);
      CHECK(laws::broken_by_editing(saved, single).value_or("") == nothing_broken());
      if (const auto same = saved.set(single.address, single.json)) {
        CHECK(same->document.bytes() == saved.bytes());
      }
      edit_and_undo(sample, saved, single, found);
    }
    CHECK((found.edits > 0 || !(sample.steps || sample.is_for_edits_only)));
    CHECK(found.too_wide == nothing_broken());
    CHECK(found.respelled == sample.respelled);
  }
}

TEST_CASE("format contract: a changed byte of a wrapper is an error or a difference or packing") {
  for (const WrapperSample& wrapper : wrapper_samples()) {
    CAPTURE(wrapper.name);
    const FormatSample sample = wrapped_json(wrapper);
    const std::string content = filtered(wrapper.unpack, sample.bytes).out;
    CHECK(hidden_changes(sample, [&](const std::string& changed, std::size_t /*at*/) {
            const Run run = filtered(wrapper.unpack, changed);
            // A change to the padding of base64 may add white space after the JSON.
            return run.exit == 0 &&
                   run.out.substr(0, run.out.find_last_not_of(" \t\r\n") + 1) == content;
          }) == nothing_broken());
    CHECK(hidden_cuts(sample) == nothing_broken());
  }
}

TEST_CASE("format contract: each format is read and edited inside each wrapper") {
  for (const save::FormatInfo& format : save::formats()) {
    const FormatSample& sample = *std::ranges::find_if(
        format_samples(),
        [&](const FormatSample& each) { return each.format == format.id && each.steps; });
    const save::Document plain = must(sample.read(sample.bytes));
    const save::Address at{sample.steps->path.empty() ? "n" : sample.steps->path + ".n",
                           sample.steps->version_path.empty() || plain.has_files()
                               ? std::optional(plain.sections()[0].id)
                               : std::nullopt};
    for (const WrapperSample& wrapper : wrapper_samples()) {
      CAPTURE(format.id);
      CAPTURE(wrapper.name);
      // A prefs file is known by its first bytes, so no wrapper is asked about its end.
      if ((wrapper.takes_only_text && sample.bytes.find_first_of("{<") != 0) ||
          (format.id == "prefs" && wrapper.name == "closing zero")) {
        continue;
      }
      const auto read = sample.read(filtered(wrapper.pack, sample.bytes).out);
      if (plain.world()) {
        CHECK_CONTAINS(error_of(read), "unpack it first");
        continue;
      }
      const save::Document wrapped = must(read);
      CHECK(wrapped.format() == format.id);
      CHECK(wrapped.wrappers() == std::vector{wrapper.name});
      CHECK(must(wrapped.set(at, "1")).document.bytes() == wrapped.bytes());
      const save::Document edited = must(wrapped.set(at, "7")).document;
      CHECK(filtered(wrapper.unpack, text_of(edited)).out ==
            text_of(must(plain.set(at, "7")).document));
      // Another compressor may pack in another way, so only our own bytes must come back.
      const save::Document undone = must(edited.set(at, "1")).document;
      CHECK(must(undone.set(at, "7")).document.bytes() == edited.bytes());
    }
  }
}

// The samples on which the contract for formats runs. A new format or wrapper adds one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "save/save.hpp"

/// Where a sample has data for migration steps to work on.
struct StepArea {
  /// The root's version, for a step of the root. Empty: the step is for the first section.
  /// In a save of many files, it is the version in the first file.
  std::string version_path{};
  std::string path{};  ///< Of the object that holds the data. Empty for the top level.
  /// What that object holds, among any other members.
  std::string data = R"({"n":1,"s":"ab","o":{"k":2},"l":[3,4,5]})";
  bool can_nest = true;  ///< If not, it takes no objects or lists.
};

struct FormatSample {
  save::Result<save::Document> read(const std::string& other_bytes) const;

  std::string format;
  /// The save. A stretch where a kind of spelling may occur is marked, as in «w ».
  /// format_samples.cpp lists the letters.
  std::string bytes;
  std::optional<StepArea> steps{};
  /// The most bytes that one more character in a value adds to the save.
  std::size_t character_size = 1;
  /// The most bytes that an edit may also change, in lengths, checksums and a value's encoding.
  std::size_t overhead = 0;
  /// The paths of values that an undone edit writes in another spelling, with a space after each.
  std::string respelled{};
  /// The format has no mark at its end, so a cut between two records is a shorter, valid save.
  bool is_open_ended = false;
  /// Its spelling is not marked, so its bytes are not changed or cut one by one.
  bool is_for_edits_only = false;
  /// An edit cannot be undone in it, so only its bytes are changed and cut.
  bool is_for_bytes_only = false;
  save::Bundle others{};  ///< For a log: the checkpoint that it goes with.
  std::string part = save::Bundle::kMain;
  std::string marks{};  ///< For each byte, the letter of its kind of spelling, or a space.
};

/// Shell commands that filter standard input with another program than ours.
struct WrapperSample {
  std::string name;
  std::string pack;
  std::string unpack;
  bool takes_only_text = false;
};

/// The marks are already moved from `bytes` to `marks`.
const std::vector<FormatSample>& format_samples();
const std::vector<WrapperSample>& wrapper_samples();

/// The names that docs/reference/diff.md gives to the kinds of spelling.
std::vector<std::string> spelling_names();
/// Whether the marks allow `changed` to differ from the sample in the byte at `at`.
bool is_spelling(const FormatSample& sample, const std::string& changed, std::size_t at);

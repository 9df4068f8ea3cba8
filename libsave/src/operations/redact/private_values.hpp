// The private values of one run with their stand-ins, and the search for them in text.
//
// Values are kept in lower case, and a stand-in copies the capitals of the text that it replaces,
// so two spellings of a name stay distinct. A stand-in is chosen when it is first used. By then,
// everything that it must not collide with has been learned.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "operations/redact/spellings.hpp"
#include "operations/redact/stand_ins.hpp"
#include "os/memory.hpp"
#include "save/redact.hpp"

namespace save::redaction {

/// A small number or a single character does not identify anyone, so it is replaced only where a
/// private path names it.
bool is_too_short_to_search(std::string_view value);

class PrivateValues {
 public:
  struct Entry {
    Replacement use;
    std::string spelled;  ///< As it was first found.
    std::string_view value{};
    std::string stand_in{};
    std::set<std::string, std::less<>> capitals{};  ///< How a very short value was written.
  };
  /// One spelling of a value. Without `spell`, it is the value itself.
  struct Needle {
    Entry* entry;
    Spelling spell = nullptr;
  };
  struct Hit {
    std::size_t begin;
    std::size_t size;
    const Needle* needle;
  };

  void add(PrivateKind kind, std::string_view value);
  /// Adds the private values that can be recognised in `text` by their form. `name` is the name of
  /// the member that holds the text.
  void learn(std::string_view text, std::string_view name = {});
  /// Ensures that no stand-in equals this text or one of its words.
  void reserve(std::string_view text);

  /// Returns the matches in order. Two may overlap, but none lies inside another.
  std::vector<Hit> hits(std::string_view text) const;
  /// `text` with these of its hits replaced. It has the same size.
  std::string replace(std::string_view text, const std::vector<Hit>& hits, bool counts = true);
  std::string replace(std::string_view text) { return replace(text, hits(text)); }
  /// Replaces without counting the uses, for text that only describes a place, such as a path.
  std::string replace_uncounted(std::string_view text) { return replace(text, hits(text), false); }
  /// For a value that a path names, however short it is.
  std::string replace_whole(std::string_view value);
  /// Replaces a number only if all of it is private, or if it contains a Steam id.
  std::string replace_number(std::string_view number);

  /// Records `place` for each value that was replaced since the last call and has no place yet.
  void note_place(const std::function<Address()>& place);
  std::vector<Replacement> replaced() const;
  void forget_uses();
  /// Whether some form had more values than stand-ins, so that two values share one.
  bool has_run_out() const { return has_run_out_; }

 private:
  static constexpr std::size_t kReservedBits = std::size_t{1} << 24U;

  void add_needle(std::string_view text, Needle needle);
  const Needle* longest_at(std::string_view text, std::string_view folded, std::size_t at,
                           std::size_t& size) const;
  bool is_reserved(std::string_view text) const;
  const std::string& stand_in(Entry& entry);
  void count(Entry& entry, std::string_view shown);

  std::unordered_map<std::string, Entry> entries_;
  std::map<std::string, Needle, std::less<>> needles_;
  std::bitset<65'536> starts_;  // The first two bytes of each needle.
  // A bit set of the hashes of reserved words. A collision only causes another stand-in to be
  // drawn.
  std::shared_ptr<std::uint64_t> reserved_ = os::new_zeros(kReservedBits / 64);
  std::unordered_set<std::string> issued_;
  std::set<std::string, std::less<>> versions_;  // Version numbers that look like IP addresses.
  std::vector<Entry*> used_;
  std::vector<Entry*> unplaced_;
  StandIns stand_ins_;
  bool has_run_out_ = false;
};

}  // namespace save::redaction

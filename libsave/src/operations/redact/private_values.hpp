// The private values of one run with their stand-ins, and the search for them in text.
//
// Values are kept in lower case, and a stand-in takes the capitals of the text that it replaces. So
// two spellings of a name stay two. A stand-in is drawn at its first use, by when all is learned
// that it must not collide with.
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

/// A small number or a single character is no evidence of anyone, and is replaced only where a path
/// names it.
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
  /// Adds the values that `text` shows by their form. `name` is that of the member that holds it.
  void learn(std::string_view text, std::string_view name = {});
  /// Keeps stand-ins from being this text, or a word of it.
  void reserve(std::string_view text);

  /// In order. Two may overlap, but none lies within another.
  std::vector<Hit> hits(std::string_view text) const;
  /// `text` with these of its hits replaced. It has the same size.
  std::string replace(std::string_view text, const std::vector<Hit>& hits, bool counts = true);
  std::string replace(std::string_view text) { return replace(text, hits(text)); }
  /// For text that only describes a place.
  std::string replace_uncounted(std::string_view text) { return replace(text, hits(text), false); }
  /// For a value that a path names, however short it is.
  std::string replace_whole(std::string_view value);
  /// A number is not searched within, since its digits are no text.
  std::string replace_number(std::string_view number);

  /// Gives a place to the values that have been replaced since the last call, if they have none.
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
  // A bit for each hash of a reserved word. A clash only makes a stand-in be drawn again.
  std::shared_ptr<std::uint64_t> reserved_ = os::new_zeros(kReservedBits / 64);
  std::unordered_set<std::string> issued_;
  std::set<std::string, std::less<>> versions_;  // They look like IP addresses.
  std::vector<Entry*> used_;
  std::vector<Entry*> unplaced_;
  StandIns stand_ins_;
  bool has_run_out_ = false;
};

}  // namespace save::redaction

// A serializer that has no dictionaries writes one as a list of key and value items, or as a list
// of keys beside a list of values. This recognizes both by the names of their members.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tree/compare/fingerprint.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// The key member of an object that has only a key and a value, or nothing. A null value may have
/// been left out, if `needs_value` is false.
Value entry_key(Value item, bool needs_value = true);

/// The single values in such a key, as the names that a selector has for them: `key.Vector2.X`.
/// Empty if there are too many for a path.
std::vector<std::string> entry_key_members(Value key);

/// One list of a dictionary on one side.
struct Column {
  Value member{};
  /// The member itself, or the list that it wraps, as in `<keys><li/><li/></keys>`. Nothing for an
  /// element that wraps no items.
  Value list{};
  std::vector<Value> items{};
};

struct ParallelDictionary {
  struct Both {
    Column a;
    Column b;
  };

  Both keys;
  std::vector<Both> values{};
  Pairing pairing{};
  /// Another list beside these has their length, so that their order may be data.
  bool has_stranger = false;
};

/// The dictionaries among the members of two objects that `pairing` pairs. Each has unique keys,
/// and lists of one length on each side.
std::vector<ParallelDictionary> parallel_dictionaries(std::span<const Value> a,
                                                      std::span<const Value> b,
                                                      const Pairing& pairing,
                                                      Fingerprints& fingerprints);

}  // namespace save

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

/// Returns the key member of an object that has only a key and a value, or nothing. If
/// `needs_value` is false, the value may be absent, since a serializer may omit a null.
Value entry_key(Value item, bool needs_value = true);

/// The selector names of the scalars in such a key, such as `key.Vector2.X`. Empty if there are too
/// many for a path.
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
  /// Another list in the same object has the same length, so the order of the items may be
  /// meaningful.
  bool has_unrelated_list = false;
};

/// The dictionaries among the members of two objects that `pairing` pairs. Each has unique keys,
/// and lists of one length on each side.
std::vector<ParallelDictionary> parallel_dictionaries(std::span<const Value> a,
                                                      std::span<const Value> b,
                                                      const Pairing& pairing,
                                                      Fingerprints& fingerprints);

}  // namespace save

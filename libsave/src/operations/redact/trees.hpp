// Learns and replaces the private values of one root or payload, also inside its strings.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "operations/redact/private_values.hpp"
#include "tree/compare/references.hpp"
#include "tree/edit/editor.hpp"

namespace save::redaction {

/// What a redaction could not do well, for its findings.
struct Doubts {
  std::vector<Address> renamed{};  ///< Members that may be the game's own, and not the player's.
  std::vector<Address> binary{};   ///< Values that were searched only as bytes.
};

/// Adds the private values that bytes of unknown structure show by their form.
void learn_bytes(PrivateValues& values, std::string_view bytes);
/// The hits in such bytes. Unless they are text, the shortest values are left out, as chance would
/// spell them.
std::vector<PrivateValues::Hit> hits_in_bytes(const PrivateValues& values, std::string_view bytes);

class TreeRedaction {
 public:
  /// `section` is the payload's id. `values` must outlive this.
  TreeRedaction(PrivateValues& values, const ViewPtr& view, std::optional<std::string> section)
      : values_(values), editor_(view), section_(std::move(section)) {}

  /// Makes all at and below `path` private. Returns whether it names anything.
  Result<bool> mark(Value start, PathView path);
  /// Whether `value` is a string that should hold a document, but does not parse.
  bool is_unreadable(Value value);

  Result<void> learn();
  /// The view with its private values replaced, or null if it has none.
  Result<ViewPtr> replace(Doubts& doubts);

 private:
  template <class Visit>
  Result<void> walk(Value value, bool is_named, const Visit& visit);
  bool is_serializers_own(Value value);
  Value parent();
  Address place();
  std::string_view nearest_name() const;
  void replace_name(Value member, Doubts& doubts);
  Result<std::string> replace_text(const std::string& text, Doubts& doubts);

  PrivateValues& values_;
  Editor editor_;
  std::optional<std::string> section_;
  std::set<std::pair<const Tree*, NodeId>> named_;
  std::map<const Tree*, std::optional<References>> references_;
  std::vector<std::pair<Value, std::size_t>> steps_;  // Down to the value in hand, with indexes.
};

}  // namespace save::redaction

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

/// The places where redaction may be incomplete or may break the save. They become warnings.
struct Doubts {
  std::vector<Address> renamed{};  ///< Renamed members that the game may rely on.
  std::vector<Address> binary{};   ///< Values that were searched only as bytes.
};

/// Adds the private values that bytes of unknown structure show by their form.
void learn_bytes(PrivateValues& values, std::string_view bytes);
/// Finds private values in such bytes. In binary data, very short matches are ignored because they
/// occur by chance.
std::vector<PrivateValues::Hit> hits_in_bytes(const PrivateValues& values, std::string_view bytes);

class TreeRedaction {
 public:
  /// `section` is the payload's id. `values` must outlive this.
  TreeRedaction(PrivateValues& values, const ViewPtr& view, std::optional<std::string> section)
      : values_(values), editor_(view), section_(std::move(section)) {}

  /// Marks everything at and below `path` as private. Returns whether the path matched anything.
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
  // The values from the root down to the current one, each with its index.
  std::vector<std::pair<Value, std::size_t>> steps_;
};

}  // namespace save::redaction

// Walks a root or a payload, and names each value by the path that a diff would give it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "project/project_data.hpp"
#include "save/outline.hpp"
#include "tree/compare/fingerprint.hpp"
#include "tree/compare/position.hpp"
#include "tree/json/nested_json.hpp"

namespace save {

/// The rules that name the items of a section's payload, or else of the root.
DiffRules outline_rules(const ProjectData& project, const Model& model,
                        std::optional<std::size_t> section);

class Outliner {
 public:
  /// Returns whether to go into the value.
  using Visitor = std::function<bool(const OutlineNode&, Value)>;

  /// `view` must outlive it.
  Outliner(const View& view, DiffRules rules, Visitor visit)
      : view_(view), rules_(std::move(rules)), visit_(std::move(visit)) {}

  /// The values given to start_at() must have been reached through this.
  NestedJson& nested() { return nested_; }
  /// Visits only these values, each at depth 0, and what the visitor enters from them.
  void start_at(const std::vector<Value>& values);
  /// The nodes in `payloads` are not visited. The path of each is stored in the map instead.
  Result<void> run(OutlineNode top, std::unordered_map<NodeId, std::string>* payloads = nullptr);

 private:
  using Nodes = std::map<const Tree*, std::set<NodeId>>;

  Result<void> walk(Value value, std::size_t index, std::optional<std::size_t> depth);
  bool leads_to_start(Value value) const;
  bool visit(Value value, Value inside, std::size_t index, std::size_t depth);
  std::vector<std::string> key_of(Value list);
  std::size_t stored_size(Value value) const;

  const View& view_;
  DiffRules rules_;
  Visitor visit_;
  std::unordered_map<NodeId, std::string>* payloads_ = nullptr;
  std::optional<Nodes> starts_;
  Nodes on_the_way_;  // The start values, and the JSON strings that contain them.
  NestedJson nested_;
  Fingerprints fingerprints_{nested_, {.follows_references = true}};
  DiffPosition place_;
  OutlineNode node_;
};

}  // namespace save

// Ids that a serializer assigns again in each save, and the references to them. The conventions of
// a tree say which values those are.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "tree/compare/position.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// A quick test before a search for a serializer's own member. It may give false positives.
bool may_have_member(const Tree& tree, std::string_view name);

/// The ids and references of one tree.
class References {
 public:
  /// None unless the tree has such ids, they are unique, every reference resolves, and the ids look
  /// like a serializer's counter. Otherwise they may be the game's own data, and are compared as
  /// such.
  static std::optional<References> of(const Tree& tree);

  /// These four are for a convention's find_references. Ids of different schemes never clash.
  /// add_id() is false if the id is not a number, or if it or its object has been added before.
  bool add_id(Value object, Value id, char scheme);
  void add_use(Value reference, const std::string& id, char scheme);
  void set_table(Value table) { table_ = table; }
  void mark_doubtful() { is_doubtful_ = true; }

  /// The members that hold ids, and so cannot be the key of a list.
  std::vector<std::string_view> numbered_members() const;
  /// The ids could also be data, unless the other save shows that they are not.
  bool is_doubtful() const { return is_doubtful_; }
  bool covers(Value value) const { return &value.tree() == tree_; }
  /// What an object that is only a reference points to. Nothing for any other value.
  Value target(Value value) const;
  bool has_id(Value object) const { return objects_.contains(object.id()); }
  /// Whether some reference points to it.
  bool is_shared(Value object) const { return shared_.contains(object.id()); }
  std::vector<Value> objects() const;
  bool is_id(Value member) const { return ids_.contains(member.id()); }
  /// The list in which the serializer keeps the objects, or nothing.
  Value table() const { return table_; }
  /// From the top of the tree.
  std::vector<PathStep> steps_to(Value value) const;

 private:
  void find_parents();

  const Tree* tree_ = nullptr;
  Value table_;
  bool is_doubtful_ = false;
  std::unordered_map<std::string, NodeId> by_id_;
  std::vector<std::pair<NodeId, std::string>> uses_;  // Until they are resolved.
  std::unordered_set<NodeId> ids_;
  std::unordered_set<NodeId> objects_;
  std::unordered_set<NodeId> shared_;
  std::unordered_map<NodeId, NodeId> targets_;
  // For each node, its parent and its index in that parent.
  std::vector<std::pair<NodeId, std::uint32_t>> parents_;
};

/// The references that come before the id that they name, whatever the ids look like. A serializer
/// that reads forward once cannot resolve them.
class ForwardReferences {
 public:
  void add_those_of(const Tree& tree);
  bool empty() const { return found_.empty(); }
  bool contains(Value value) const { return found_.contains({&value.tree(), value.id()}); }
  /// Whether `value` is one or has one inside it.
  bool any_within(Value value) const;

 private:
  std::set<std::pair<const Tree*, NodeId>> found_;
};

}  // namespace save

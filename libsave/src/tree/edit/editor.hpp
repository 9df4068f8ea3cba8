// Collects edits to one view, also inside its strings that hold JSON, and makes them all at once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tree/edit/finder.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/path.hpp"
#include "tree/value/view.hpp"

namespace save {

/// A place that can take a value, whether or not it has one.
struct Target {
  Value parent;    ///< Nothing for the top level.
  Value existing;  ///< Nothing for a new member, or for the end of a list.
  bool in_list = false;
  std::string name{};  ///< Empty in a list.
  Path path{};         ///< Only kept on request.
};

class Editor {
 public:
  explicit Editor(ViewPtr view) : view_(std::move(view)) {}

  NestedJson& nested() { return nested_; }
  Match top() const { return {view_->root()}; }
  Result<Matches> find(const Match& start, PathView path, KeepPaths keep = KeepPaths::No);
  /// What all searches so far have skipped.
  const std::vector<SkippedValue>& skipped() const { return skipped_; }
  /// As find(), but a miss is a NotFound error.
  Result<std::vector<Match>> require(const Match& start, PathView path,
                                     KeepPaths keep = KeepPaths::No);
  /// As require(), but the last segment may name a new member or the end of a list.
  Result<std::vector<Target>> targets(const Match& start, PathView path,
                                      KeepPaths keep = KeepPaths::No);

  /// Makes room for up to this many more edits of the top tree.
  void expect(std::size_t edits);
  void add(Edit edit);
  void remove(const Match& match);
  /// Replaces the target's value, or gives it one.
  void assign(const Target& target, std::string json, std::string_view stored = {});
  bool has_edits() const { return edit_count_ > 0; }
  std::size_t edit_count() const { return edit_count_; }
  /// Whether the edits so far keep a value of the top tree as it is, and where it is.
  bool leaves_alone(Value value) const;

  /// The edited view's stored bytes. The edits are used up.
  Result<Bytes> splice();
  /// splice(), read again. The same view if there are no edits.
  Result<ViewPtr> finish();

 private:
  Result<std::vector<Target>> element_list_ends(const Match& start, PathView list, KeepPaths keep);

  ViewPtr view_;
  NestedJson nested_;
  std::vector<SkippedValue> skipped_;
  std::map<const Tree*, std::vector<Edit>> edits_;
  std::size_t edit_count_ = 0;
};

}  // namespace save

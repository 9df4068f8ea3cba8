#include "project/steps/shared_pass.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/strings.hpp"

namespace save {
namespace {

PathView parent_path(const Op& op) {
  return PathView(op.path).first(op.path.size() - 1);
}

bool creates_member(const Op& op) {
  return op.type == Op::Type::Add || op.type == Op::Type::Default;
}

// The names of the members that the op changes, removes or creates.
std::vector<std::string> names_written(const Op& op) {
  std::vector<std::string> names{op.path.back().name};
  if (op.type == Op::Type::Rename) {
    names.push_back(op.argument.text());
  }
  return names;
}

// The names of the members that lead to the op's objects, or select them.
std::vector<std::string> names_read(const Op& op) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view name) {
    names.emplace_back(name);
    while (!name.empty()) {
      const std::string_view part = take_until(name, '.');
      names.emplace_back(part.substr(0, part.find('[')));
    }
  };
  for (const PathSegment& segment : parent_path(op)) {
    add(segment.name);
    for (const auto& condition : segment.also) {
      add(condition.first);
    }
  }
  return names;
}

// A name that is a number or "-" may stand for a place in a list.
bool can_share(const Op& op) {
  constexpr std::array kTypes{Op::Type::Rename, Op::Type::Remove, Op::Type::Replace, Op::Type::Map,
                              Op::Type::Wrap,   Op::Type::Add,    Op::Type::Default};
  return std::ranges::count(kTypes, op.type) > 0 && !op.path.empty() &&
         op.path.back().names_member() && !op.path.back().number &&
         !has_segment(op.path, PathSegment::Type::AnyDepth) &&
         std::ranges::none_of(names_written(op), [](const std::string& name) {
           return name.empty() || is_digit(name.front()) || name.front() == '-';
         });
}

// The ops that work on the members of the objects at one path.
class SiblingOps {
 public:
  explicit SiblingOps(std::span<const Op> all) : all_(all) {}

  void add(std::size_t op) {
    ops_.push_back(op);
    for (const std::string& name : names_written(all_[op])) {
      names_.emplace(*texts_.insert(name).first, Use{op, name != all_[op].path.back().name});
    }
  }

  bool visit_all(Editor& editor, std::set<std::pair<const Tree*, NodeId>>* seen,
                 const MemberVisitor& visit) {
    const Op& first = all_[ops_.front()];
    const Result<Matches> parents = editor.find(editor.top(), parent_path(first));
    if (!parents || !editor.skipped().empty()) {
      return false;
    }
    // Reserve only if there is one path. Reserving for each path in turn would copy the earlier
    // edits every time.
    if (seen == nullptr) {
      editor.expect(
          std::min(parents->found.size() * ops_.size(), editor.top().value.tree().nodes.size()));
    }
    for (const Match& parent : parents->found) {
      const Result<Value> object = open_for(editor.nested(), parent.value, first.path.back());
      if (!object || has_other_shape(*object, first.path.back()) || !is_plain(*object) ||
          (seen != nullptr && !seen->emplace(&object->tree(), object->id()).second) ||
          !visit_object(*object, visit)) {
        return false;
      }
    }
    return parents->only_empty_lists || std::ranges::all_of(ops_, [&](std::size_t op) {
             return all_[op].optional ||
                    (creates_member(all_[op]) ? objects_ > 0 : use_of(op).last_object != 0);
           });
  }

 private:
  struct Use {
    std::size_t op;
    bool is_new_name;
    std::size_t last_object = 0;  // The number of the last object that had this name, from 1.
  };

  const Use& use_of(std::size_t op) const { return names_.at(all_[op].path.back().name); }

  // Other syntaxes may lay several new values out differently from one at a time.
  bool is_plain(Value object) const {
    return &object.rules() == &kJsonRules || std::ranges::all_of(ops_, [&](std::size_t op) {
      return all_[op].type == Op::Type::Rename &&
             object.role_of(all_[op].path.back().name) < Role::Text &&
             object.role_of(all_[op].path.back().name) == object.role_of(all_[op].argument.text());
    });
  }

  bool visit_object(Value object, const MemberVisitor& visit) {
    if (!object.is(Kind::Object)) {
      return true;
    }
    ++objects_;
    for (const Value member : object) {
      const auto found = names_.find(member.name());
      if (found == names_.end()) {
        continue;
      }
      Use& use = found->second;
      const Op& op = all_[use.op];
      if (use.is_new_name || std::exchange(use.last_object, objects_) == objects_ ||
          op.type == Op::Type::Add ||
          (op.type != Op::Type::Default && !visit(use.op, object, member))) {
        return false;
      }
    }
    return std::ranges::all_of(ops_, [&](std::size_t op) {
      return !creates_member(all_[op]) || use_of(op).last_object == objects_ ||
             visit(op, object, {});
    });
  }

  std::span<const Op> all_;
  std::vector<std::size_t> ops_;
  std::set<std::string> texts_;
  std::unordered_map<std::string_view, Use> names_;
  std::size_t objects_ = 0;
};

}  // namespace

std::size_t count_independent(std::span<const Op> ops) {
  std::set<std::string> read;
  std::set<std::string> written;
  std::set<std::pair<std::string, std::string>> places;  // A parent's path, and a name in it.
  bool has_several_parents = false;
  bool needs_one_parent = false;
  bool removes = false;
  bool creates = false;
  std::size_t count = 0;
  for (; count < ops.size() && can_share(ops[count]); ++count) {
    const Op& op = ops[count];
    has_several_parents =
        has_several_parents || !std::ranges::equal(parent_path(op), parent_path(ops[0]));
    // `*` enters members of any name, and a new member changes what `[*]` makes of an object.
    needs_one_parent =
        needs_one_parent || creates_member(op) || has_segment(op.path, PathSegment::Type::AnyChild);
    removes = removes || op.type == Op::Type::Remove;
    creates = creates || creates_member(op);
    bool is_independent = !(has_several_parents && needs_one_parent) && !(removes && creates);
    for (const std::string& name : names_read(op)) {
      is_independent = is_independent && !written.contains(name);
      read.insert(name);
    }
    for (const std::string& name : names_written(op)) {
      is_independent = is_independent && !read.contains(name) &&
                       places.emplace(format_path(parent_path(op)), name).second;
      written.insert(name);
    }
    if (!is_independent) {
      break;
    }
  }
  return std::max<std::size_t>(count, 1);
}

bool visit_work(Editor& editor, std::span<const Op> ops, const MemberVisitor& visit) {
  std::map<std::string, SiblingOps> by_parent;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    by_parent.try_emplace(format_path(parent_path(ops[i])), ops).first->second.add(i);
  }
  // Two paths may lead to one object, as items[0] and items[*] do.
  std::set<std::pair<const Tree*, NodeId>> seen;
  return std::ranges::all_of(by_parent, [&](auto& each) {
    return each.second.visit_all(editor, by_parent.size() > 1 ? &seen : nullptr, visit);
  });
}

}  // namespace save

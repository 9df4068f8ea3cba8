#include "project/steps/provenance.hpp"

#include <algorithm>
#include <utility>

#include "tree/value/walk.hpp"

namespace save {

Provenance::Provenance(const Tree& input, const Tree& result, ScriptTrace trace,
                       ConstantFields constants)
    : input_(&input),
      result_(&result),
      trace_(std::move(trace)),
      constants_(std::move(constants)),
      uses_(input.nodes.size()) {
  input.read_all();  // The trace names nodes by their ids.
  for (const NodeId source : trace_.sources) {
    if (source < uses_.size() && uses_[source] < 2) {
      ++uses_[source];
    }
  }
}

Value Provenance::source_of(Value after) const {
  return &after.tree() == result_ && trace_.sources[after.id()] < uses_.size()
             ? Value(input_, trace_.sources[after.id()])
             : Value();
}

bool Provenance::is_moved(Value after) const {
  const Value source = source_of(after);
  return source && uses_[source.id()] == 1;
}

bool Provenance::is_constant(Value after) const {
  return after.is(Kind::Object) && std::ranges::all_of(after.children(), [&](Value member) {
           return member.is_container()
                      ? !source_of(member) && (member.is(Kind::Array) || is_constant(member))
                      : constants_.contains({std::string(member.name()), member.text()});
         });
}

Path Provenance::path_to(Value before) const {
  if (links_.empty()) {
    links_.resize(input_->nodes.size());
    for (const Value parent : Subtree(input_->root())) {
      NodeId index = 0;
      for (const Value child : parent) {
        links_[child.id()] = {parent.id(), index++};
      }
    }
  }
  Path path;
  for (NodeId id = before.id(); id != 0; id = links_[id].parent) {
    const Value value(input_, id);
    path.push_back(value.is_member() ? PathSegment::member(value.name())
                                     : PathSegment::item(links_[id].index));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace save

#include "project/steps/skipped_values.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace save {
namespace {

const Path& searched_path(const Op& op) {
  return op.type == Op::Type::Move || op.type == Op::Type::Copy ? op.from : op.path;
}

// Whether `other` treats as an object what `op` treats as a list at `segment`, or the reverse. A
// step may have one op for each of the two shapes.
bool handles_other_shape(const Op& other, const Op& op, const PathSegment& segment) {
  const auto [ours, theirs] = std::ranges::mismatch(searched_path(op), searched_path(other));
  return ours != searched_path(op).end() && theirs != searched_path(other).end() &&
         *ours == segment &&
         (theirs->type == PathSegment::Type::AnyChild ||
          theirs->names_member() != ours->names_member());
}

// Whether the op would have found work in a skipped object, taken as a list of its members or as a
// single item.
Result<bool> holds_work(NestedJson& nested, const SkippedValue& skipped, const Op& op) {
  Path path{{PathSegment::Type::AnyChild}};
  path.insert(path.end(), skipped.rest.begin(), skipped.rest.end());
  SAVE_TRY(as_list, find_all(nested, skipped.match.value, path));
  SAVE_TRY(as_item, find_all(nested, skipped.match.value, skipped.rest));
  // These ops search for the parent of what they create.
  const bool needs_parent = op.type == Op::Type::Add || op.type == Op::Type::Default;
  return (!skipped.rest.empty() && !as_item.found.empty()) ||
         std::ranges::any_of(as_list.found, [&](const Match& match) {
           return !needs_parent || match.value.is_container();
         });
}

// Whether what the op searches for may lie at any depth in a skipped value.
Result<bool> may_hold_work(NestedJson& nested, const SkippedValue& skipped, const Op& op) {
  const Value value = skipped.match.value;
  const PathSegment& last = skipped.rest.empty() ? skipped.segment : skipped.rest.back();
  // The only object that is skipped in a search for a member is a reference.
  if (!value.is_container() || (value.is(Kind::Object) && skipped.segment.names_member())) {
    return true;
  }
  if (!last.names_member() || op.type == Op::Type::Add || op.type == Op::Type::Default) {
    return std::ranges::any_of(value.children(), &Value::is_container);
  }
  SAVE_TRY(matches, find_all(nested, value, Path{{PathSegment::Type::AnyDepth}, last}));
  return !matches.found.empty();
}

}  // namespace

Result<std::string> check_skipped(Editor& editor, const Op& op, std::span<const Op> step) {
  std::string warning;
  for (const SkippedValue& skipped : editor.skipped()) {
    const Value value = skipped.match.value;
    if (value.is_container() && std::ranges::any_of(step, [&](const Op& other) {
          return handles_other_shape(other, op, skipped.segment);
        })) {
      continue;
    }
    SAVE_TRY(unmigrated,
             skipped.segment.type == PathSegment::Type::AnyItem && value.is(Kind::Object)
                 ? holds_work(editor.nested(), skipped, op)
                 : Result<bool>(false));
    if (unmigrated) {
      return fail(ErrorCode::Refused,
                  "{} is an object, not a list, so [*] would skip what it holds; write .* for "
                  "the members of either, or add an op for this shape",
                  describe(skipped.match.path));
    }
    SAVE_TRY(doubtful,
             warning.empty() ? may_hold_work(editor.nested(), skipped, op) : Result<bool>(false));
    if (doubtful) {
      warning = describe(skipped.match.path) + ' ' + explain_miss(value, skipped.segment);
    }
  }
  return warning;
}

}  // namespace save

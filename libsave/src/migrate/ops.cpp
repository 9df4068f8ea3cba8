#include "migrate/ops.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/error.hpp"
#include "core/utf8.hpp"
#include "edit/editor.hpp"

namespace save {
namespace {

using Type = Op::Type;

// RFC 6902's add: it replaces a member, but goes in before a list's item.
// Returns how many places took the value.
Result<std::size_t> add_at(Editor& editor, const Match& start, PathView path,
                           const std::string& json, const std::string& stored = {}) {
  SAVE_TRY(targets, editor.targets(start, path));
  for (const Target& target : targets) {
    if (target.in_list) {
      editor.add({Edit::Type::Insert, target.existing, target.parent, json, {}, {}, stored});
    } else {
      editor.assign(target, json, stored);
    }
  }
  return targets.size();
}

Result<void> add_defaults(Editor& editor, const Op& op) {
  SAVE_TRY(targets, editor.targets(editor.top(), op.path));
  for (const Target& target : targets) {
    if (!target.existing) {
      editor.assign(target, compact(op.argument));
    }
  }
  return {};
}

Result<void> rename(Editor& editor, const Match& match, const std::string& to) {
  if (!match.parent.is(Kind::Object)) {
    return fail(ErrorCode::Refused, "only a member of an object has a name");
  }
  if (const Value taken = match.parent.member(to); taken && taken != match.value) {
    return fail(ErrorCode::Refused,
                "a member \"{}\" is already there, and its value {} would be lost", to,
                shortened(compact(taken), 60));
  }
  editor.add({Edit::Type::Rename, match.value, {}, {}, to});
  return {};
}

void wrap(Editor& editor, Value value, Value empty_if) {
  const bool empty = empty_if && std::ranges::any_of(empty_if.children(), [&](Value candidate) {
                       return equivalent(candidate, value);
                     });
  editor.add(empty ? Edit{Edit::Type::Replace, value, {}, "[]"} : Edit{Edit::Type::Wrap, value});
}

// A value that the table does not name stays, so that one from a later game is not lost.
Result<void> map_value(Editor& editor, Value value, Value table) {
  if (value.is_container()) {
    return fail(ErrorCode::Refused, "it found {}, and only single values can be mapped",
                describe(value.kind()));
  }
  if (const Value mapped = table.member(value.text())) {
    editor.add({Edit::Type::Replace, value, {}, compact(mapped)});
  }
  return {};
}

Result<void> edit_match(Editor& editor, const Op& op, const Match& match) {
  switch (op.type) {
    case Type::Remove: editor.remove(match); break;
    case Type::Replace:
      editor.add({Edit::Type::Replace, match.value, {}, compact(op.argument)});
      break;
    case Type::Rename: return rename(editor, match, op.argument.text());
    case Type::Wrap: wrap(editor, match.value, op.argument); break;
    case Type::Map: return map_value(editor, match.value.own_text(), op.argument);
    default:
      if (!equivalent(match.value, op.argument)) {
        return fail(ErrorCode::Refused, "the value is {}, not {}",
                    shortened(compact(match.value), 60), shortened(compact(op.argument), 60));
      }
  }
  return {};
}

// Takes the values out in one pass and puts them in in another, since RFC 6902 reads `path` in
// the document that the removal has left.
Result<PartPtr> move_or_copy(const Op& op, const PartPtr& input) {
  Editor source(input);
  if (const auto any = source.require(source.top(), op.from); !any) {
    return op.optional && any.error().code == ErrorCode::NotFound ? Result<PartPtr>(input)
                                                                  : any.error();
  }
  if (op.type == Type::Move && op.from == op.path) {
    return input;
  }
  const PathView scope = shared_scope(op.from);
  SAVE_TRY(scopes, source.find(source.top(), scope));
  std::vector<Value> values;
  for (const Match& each : scopes.found) {
    SAVE_TRY(matches, source.find(each, PathView(op.from).subspan(scope.size())));
    values.push_back(matches.found.empty() ? Value() : matches.found[0].value);
    if (values.back() && op.type == Type::Move) {
      source.remove(matches.found[0]);
    }
  }
  SAVE_TRY(rest, source.finish());
  Editor destination(rest);
  SAVE_TRY(places, destination.find(destination.top(), scope, KeepPaths::Yes));
  if (places.found.size() != values.size()) {
    return fail(ErrorCode::Refused, "taking the values out changes what {} matches",
                format_path(scope));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i]) {
      SAVE_TRY(added, add_at(destination, places.found[i], PathView(op.path).subspan(scope.size()),
                             std::string(values[i].json()),
                             std::string(input->stored_form(values[i]).value_or(""))));
      if (added == 0 && op.type == Type::Move) {
        return fail(ErrorCode::Refused, "the path meets only empty lists, so {} would be lost",
                    shortened(compact(values[i]), 60));
      }
    }
  }
  return destination.finish();
}

Result<void> collect_edits(Editor& editor, const Op& op) {
  if (op.type == Type::Add) {
    SAVE_CHECK(add_at(editor, editor.top(), op.path, compact(op.argument)));
    return {};
  }
  if (op.type == Type::Default) {
    return add_defaults(editor, op);
  }
  SAVE_TRY(matches, editor.require(editor.top(), op.path));
  for (const Match& match : matches) {
    SAVE_CHECK(edit_match(editor, op, match));
  }
  return {};
}

Result<PartPtr> apply_op(const Op& op, const PartPtr& input) {
  if (op.type == Type::Move || op.type == Type::Copy) {
    return move_or_copy(op, input);
  }
  Editor editor(input);
  const Result<void> collected = collect_edits(editor, op);
  if (!collected && !(op.optional && collected.error().code == ErrorCode::NotFound)) {
    return collected.error();
  }
  return editor.finish();
}

class OpsStep final : public Step {
 public:
  OpsStep(std::vector<Op> ops, std::shared_ptr<const Tree> source)
      : ops_(std::move(ops)), source_(std::move(source)) {}

  Result<PartPtr> apply(PartPtr input) const override {
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      const Op& op = ops_[i];
      Result<PartPtr> output = apply_op(op, input);
      if (!output) {
        return within(fmt::format("op {} ({} {})", i + 1, op.name, describe(op.path)),
                      output.error());
      }
      input = std::move(*output);
    }
    return input;
  }

 private:
  std::vector<Op> ops_;
  std::shared_ptr<const Tree> source_;
};

class TodoStep final : public Step {
 public:
  Result<PartPtr> apply(PartPtr /*input*/) const override {
    return fail(ErrorCode::Refused, "it is marked \"todo\" in the project file");
  }
};

}  // namespace

PathView shared_scope(const Path& from) {
  const auto last = std::find_if(from.rbegin(), from.rend(), std::mem_fn(&Segment::is_wildcard));
  return {from.begin(), last.base()};
}

std::shared_ptr<const Step> make_ops_step(std::vector<Op> ops, std::shared_ptr<const Tree> source) {
  return std::make_shared<OpsStep>(std::move(ops), std::move(source));
}

std::shared_ptr<const Step> make_todo_step() {
  return std::make_shared<TodoStep>();
}

}  // namespace save

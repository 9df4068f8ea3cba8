#include "project/steps/ops.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "project/steps/section_ops.hpp"
#include "project/steps/shared_pass.hpp"
#include "project/steps/skipped_values.hpp"
#include "project/steps/value_ops.hpp"
#include "tree/edit/editor.hpp"
#include "tree/edit/nil.hpp"

namespace save {
namespace {

using OpType = Op::Type;

// Whether replacing `old` with `next` changes only one scalar. In an element with attributes, a
// scalar replaces only the text.
bool only_changes_text(Value old, Value next) {
  if (old.has_elements() && next.is(Kind::Array)) {
    return false;
  }
  if (old.is_element() && !next.is_container() && !may_hold_json(old.own_text())) {
    return std::ranges::all_of(old.children(), [](Value member) {
      return member.role() == Role::Attribute || member.role() == Role::Text;
    });
  }
  return !old.is_container() && !may_hold_json(old);
}

bool holds_nothing(Value value) {
  return value.is(Kind::Null) || value.is_empty_text() ||
         ((value.is(Kind::Array) || value.takes_members()) && value.empty());
}

// One pass of a step's ops over one view. An op knows what it overwrites, so no comparison is
// needed to find the losses, and a value may be renamed and changed in one step.
class OpRun {
 public:
  OpRun(const std::vector<Op>& ops, const StepCall& call, KeepPaths keep)
      : ops_(ops), call_(call), keep_(keep) {}

  Result<ViewPtr> apply_all(ViewPtr view) {
    for (std::size_t next = 0; next < ops_.size();) {
      const std::size_t end =
          next + (keep_ == KeepPaths::No ? count_independent(std::span(ops_).subspan(next)) : 1);
      if (const ViewPtr output = end - next > 1 ? apply_together(next, end, view) : nullptr) {
        view = output;
        next = end;
      }
      for (; next < end; ++next) {
        SAVE_TRY(output, apply_alone(next, view));
        view = output;
      }
    }
    return view;
  }

  static std::string name_of(const Op& op, std::size_t index) {
    return fmt::format("op {} ({} {})", index + 1, op.name,
                       op.is_on_section() ? op.section : describe(op.path));
  }

  std::vector<Loss> losses;
  std::vector<std::size_t> idle;
  std::vector<std::string> skips;
  bool stamped = false;

 private:
  // One op's edits of one tree.
  struct Pass {
    Pass(const ViewPtr& view, const Rung& rung)
        : editor(view), drops(rung.drops, editor.nested(), view->root()) {}

    Editor editor;
    Drops drops;
  };

  Result<ViewPtr> apply_alone(std::size_t index, const ViewPtr& view) {
    const Op& op = ops_[index];
    found_ = false;
    skip_.clear();
    may_stamp_ = index + 1 == ops_.size() && !op.is_on_section() && keep_ == KeepPaths::No;
    Result<ViewPtr> output = op.is_on_section() ? apply_on_section(op, view) : apply(op, view);
    if (!output) {
      return within(name_of(op, index), output.error());
    }
    if (op.type == OpType::Test ? !found_ : (*output)->stored() == view->stored()) {
      idle.push_back(index);
    }
    if (!skip_.empty()) {
      skips.push_back(
          fmt::format("{} may have left data in the old form: {}", name_of(op, index), skip_));
    }
    return output;
  }

  // Null if the ops from `first` up to `end` must run one by one after all.
  ViewPtr apply_together(std::size_t first, std::size_t end, const ViewPtr& view) {
    const std::span<const Op> ops = std::span(ops_).subspan(first, end - first);
    const std::size_t earlier_losses = losses.size();
    Pass pass(view, call_.rung);
    std::vector<bool> has_work(ops.size());
    const bool is_plain = visit_work(pass.editor, ops, [&](std::size_t i, Value object, Value at) {
      const std::size_t edits = pass.editor.edit_count();
      if (!at) {
        pass.editor.assign({object, {}, false, ops[i].path.back().name}, compact(ops[i].argument));
      } else if (ops[i].type == OpType::Rename) {
        pass.editor.add({Edit::Type::Rename, at, {}, {}, ops[i].argument.text()});
      } else if (!edit_match(pass, ops[i], {at, object})) {
        return false;
      }
      has_work[i] = has_work[i] || pass.editor.edit_count() > edits;
      return losses.size() == earlier_losses;
    });
    losses.resize(earlier_losses);
    may_stamp_ = end == ops_.size();
    const Result<ViewPtr> output = is_plain ? finish(pass.editor) : ViewPtr();
    if (!output || !*output) {
      return nullptr;
    }
    for (std::size_t i = 0; i < ops.size(); ++i) {
      if (!has_work[i]) {
        idle.push_back(first + i);
      }
    }
    return *output;
  }

  Result<ViewPtr> apply_on_section(const Op& op, ViewPtr view) {
    SAVE_TRY(document, call_.model.reread(view->stored()));
    SAVE_TRY(ops, expand_section_op(op, document.model()));
    for (const Op& each : ops) {
      SAVE_TRY(output, apply(each, view));
      view = output;
    }
    return view;
  }

  Result<ViewPtr> apply(const Op& op, const ViewPtr& input) {
    if (op.type == OpType::Move || op.type == OpType::Copy) {
      return move_or_copy(op, input);
    }
    Pass pass(input, call_.rung);
    const Result<void> collected = collect_edits(pass, op);
    SAVE_CHECK(note_skipped(pass.editor, op));
    if (!collected && !(op.optional && collected.error().code == ErrorCode::NotFound)) {
      return collected.error();
    }
    const bool converts = op.type == OpType::Convert && pass.editor.has_edits();
    SAVE_TRY(output, finish(pass.editor));
    SAVE_CHECK(converts ? check_converted(op, output) : Result<void>());
    return std::move(output);
  }

  // A syntax may store the new value in the old one's type.
  Result<void> check_converted(const Op& op, const ViewPtr& output) {
    Pass again(output, call_.rung);
    if (output->root().rules().has_integer_type && collect_edits(again, op) &&
        again.editor.has_edits()) {
      return fail(ErrorCode::Refused,
                  "this format keeps the type of a value; remove it and add it again");
    }
    return {};
  }

  // The last op writes the new version too, which saves a copy and a parse of the whole save.
  Result<ViewPtr> finish(Editor& editor) {
    stamped = may_stamp_ && call_.stamp_early && editor.has_edits() && losses.empty() &&
              call_.stamp_early(editor);
    return editor.finish();
  }

  Result<void> note_skipped(Editor& editor, const Op& op) {
    SAVE_TRY(warning, check_skipped(editor, op, ops_));
    skip_ = skip_.empty() ? warning : skip_;
    return {};
  }

  // Overwriting a value is not a loss if the step itself put it there or has copied it elsewhere.
  void mark_spare(const Path& path, Value value) {
    if (keep_ == KeepPaths::Yes) {
      spare_.emplace(format_path(path), compact(value));
    }
  }

  // Records the losses from overwriting `old`. `next` is set only for a literal value in the op,
  // because only such a value can be an edit of the old one.
  Result<void> note_overwrite(Pass& pass, const Path& path, Value old, Value next) {
    // RFC 6902 has no way to remove the top level, so replacing it is how that is declared.
    if (!old || (next && (old == pass.editor.top().value || only_changes_text(old, next))) ||
        (!spare_.empty() && spare_.contains({format_path(path), compact(old)}))) {
      return {};
    }
    SAVE_TRY(found, find_losses(old, next, pass.drops, path));
    losses.insert(losses.end(), found.begin(), found.end());
    return {};
  }

  // Adds as RFC 6902 does: it replaces an existing member, but inserts before an existing list
  // item. Returns the number of places that received the value.
  Result<std::size_t> add_at(Pass& pass, const Op& op, const Match& start, PathView path,
                             Value value, std::string_view stored = {}) {
    const bool own = op.type == OpType::Add;
    const std::string json = own ? compact(value) : value.copy_json();
    SAVE_TRY(targets, pass.editor.targets(start, path, keep_));
    for (const Target& target : targets) {
      if (target.in_list) {
        pass.editor.add({Edit::Type::Insert, target.existing, target.parent, json, {}, {}, stored});
        continue;
      }
      if (target.existing && (op.type == OpType::Move || !equivalent(target.existing, value))) {
        // An add does not expect an object or list to be there, so it never means to edit one.
        const bool edits = own && (target.existing == pass.editor.top().value ||
                                   only_changes_text(target.existing, value));
        SAVE_CHECK(note_overwrite(pass, target.path, target.existing, edits ? value : Value()));
      }
      pass.editor.assign(target, json, stored);
      if (op.type != OpType::Move) {
        mark_spare(target.path, value);
      }
    }
    return targets.size();
  }

  Result<void> add_defaults(Editor& editor, const Op& op) {
    SAVE_TRY(targets, editor.targets(editor.top(), op.path, keep_));
    for (const Target& target : targets) {
      if (!target.existing && !is_nil_element(target.parent)) {
        editor.assign(target, compact(op.argument));
        mark_spare(target.path, op.argument);
      }
    }
    return {};
  }

  Result<void> rename(Pass& pass, const Match& match, const std::string& to) {
    if (!match.parent.is(Kind::Object)) {
      return fail(ErrorCode::Refused, "only a member of an object has a name");
    }
    for (const Value taken : match.parent) {
      if (taken != match.value && taken.name() == to) {
        Path path(match.path.begin(), match.path.end() - (match.path.empty() ? 0 : 1));
        path.push_back(PathSegment::member(to));
        SAVE_CHECK(note_overwrite(pass, path, taken, {}));
        pass.editor.remove({taken, match.parent});
      }
    }
    if (match.value.name() != to) {
      pass.editor.add({Edit::Type::Rename, match.value, {}, {}, to});
    }
    return {};
  }

  Result<void> edit_match(Pass& pass, const Op& op, const Match& match) {
    switch (op.type) {
      case OpType::Remove:
        if (op.is_checked && !holds_nothing(pass.editor.nested().open_or_keep(match.value))) {
          return fail(ErrorCode::Refused, "it is not empty, but holds {}",
                      shortened(compact(match.value), 60));
        }
        pass.editor.remove(match);
        break;
      case OpType::Replace:
        pass.editor.add({Edit::Type::Replace, match.value, {}, compact(op.argument)});
        return note_overwrite(pass, match.path, match.value, op.argument);
      case OpType::Rename: return rename(pass, match, op.argument.text());
      case OpType::Wrap:
      case OpType::Map:
      case OpType::Convert: return apply_value_op(pass.editor, op, match.value);
      default:
        if (!equivalent(match.value, op.argument)) {
          return fail(ErrorCode::Refused, "the value is {}, not {}",
                      shortened(compact(match.value), 60), shortened(compact(op.argument), 60));
        }
    }
    return {};
  }

  Result<void> collect_edits(Pass& pass, const Op& op) {
    if (op.type == OpType::Add) {
      SAVE_CHECK(add_at(pass, op, pass.editor.top(), op.path, op.argument));
      return {};
    }
    if (op.type == OpType::Default) {
      return add_defaults(pass.editor, op);
    }
    SAVE_TRY(matches, pass.editor.require(pass.editor.top(), op.path, keep_));
    found_ = !matches.empty();
    pass.editor.expect(matches.size());
    for (const Match& match : matches) {
      SAVE_CHECK(edit_match(pass, op, match));
    }
    return {};
  }

  // Creates the missing parent objects of `path` in each scope that has a value to move. It creates
  // none for a JSON Pointer, because RFC 6902 makes a missing parent an error.
  static Result<ViewPtr> with_parents(ViewPtr view, PathView path, PathView scope,
                                      const std::vector<Value>& values) {
    const auto is_member = [](const PathSegment& segment) {
      return segment.type == PathSegment::Type::Member;
    };
    for (std::size_t size = scope.size() + 1; size < path.size(); ++size) {
      if (!std::ranges::all_of(path.subspan(size - 1), is_member)) {
        continue;
      }
      Editor editor(view);
      SAVE_TRY(places, editor.find(editor.top(), scope));
      for (std::size_t i = 0; i < values.size() && places.found.size() == values.size(); ++i) {
        const auto targets =
            editor.targets(places.found[i], path.first(size).subspan(scope.size()));
        for (const Target& target : targets&& values[i] ? *targets : std::vector<Target>()) {
          if (!target.existing) {
            editor.assign(target, "{}");
          }
        }
      }
      SAVE_TRY(next, editor.finish());
      view = next;
    }
    return view;
  }

  // Removes the values in one pass and inserts them in a second, because RFC 6902 resolves `path`
  // after the removal.
  Result<ViewPtr> move_or_copy(const Op& op, const ViewPtr& input) {
    Editor source(input);
    const auto any = source.require(source.top(), op.from);
    SAVE_CHECK(note_skipped(source, op));
    if (!any) {
      return op.optional && any.error().code == ErrorCode::NotFound ? Result<ViewPtr>(input)
                                                                    : any.error();
    }
    if (op.type == OpType::Move && op.from == op.path) {
      return input;
    }
    const PathView scope = shared_scope(op.from);
    SAVE_TRY(scopes, source.find(source.top(), scope, keep_));
    std::vector<Value> values;
    for (const Match& each : scopes.found) {
      SAVE_TRY(matches, source.find(each, PathView(op.from).subspan(scope.size()), keep_));
      values.push_back(matches.found.empty() ? Value() : matches.found[0].value);
      if (values.back() && op.type == OpType::Move) {
        source.remove(matches.found[0]);
      } else if (values.back()) {
        mark_spare(matches.found[0].path, values.back());
      }
    }
    SAVE_TRY(rest, source.finish());
    SAVE_TRY(ready, with_parents(rest, op.path, scope, values));
    Pass pass(ready, call_.rung);
    SAVE_TRY(places, pass.editor.find(pass.editor.top(), scope, KeepPaths::Yes));
    if (places.found.size() != values.size()) {
      return fail(ErrorCode::Refused, "removing the source values changes what {} matches",
                  format_path(scope));
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i]) {
        SAVE_TRY(added, add_at(pass, op, places.found[i], PathView(op.path).subspan(scope.size()),
                               values[i], input->stored_form(values[i]).value_or("")));
        if (added == 0 && op.type == OpType::Move) {
          return fail(ErrorCode::Refused, "the path matches only empty lists, so {} would be lost",
                      shortened(compact(values[i]), 60));
        }
      }
    }
    return pass.editor.finish();
  }

  const std::vector<Op>& ops_;
  const StepCall& call_;
  KeepPaths keep_;
  bool found_ = false;
  bool may_stamp_ = false;
  std::string skip_;
  std::set<std::pair<std::string, std::string>> spare_;  // Paths and values.
};

class OpsStep final : public Step {
 public:
  explicit OpsStep(std::vector<Op> ops) : ops_(std::move(ops)) {}

  // Keeping paths is slow, and they matter only once something seems lost.
  Result<ViewPtr> apply(const ViewPtr& input, StepCall& call) const override {
    OpRun quick(ops_, call, KeepPaths::No);
    Result<ViewPtr> output = quick.apply_all(input);
    call.idle_ops = quick.idle;
    call.skips = quick.skips;
    call.is_stamped = quick.stamped;
    if (output && !quick.losses.empty()) {
      OpRun thorough(ops_, call, KeepPaths::Yes);
      SAVE_CHECK(thorough.apply_all(input));
      call.losses = std::move(thorough.losses);
    }
    return output;
  }

  bool knows_its_losses() const override { return true; }

  std::vector<std::string> op_names() const override {
    std::vector<std::string> names;
    names.reserve(ops_.size());
    for (const Op& op : ops_) {
      names.push_back(OpRun::name_of(op, names.size()));
    }
    return names;
  }

 private:
  std::vector<Op> ops_;
};

}  // namespace

PathView shared_scope(const Path& from) {
  const auto last =
      std::find_if(from.rbegin(), from.rend(), std::mem_fn(&PathSegment::is_wildcard));
  return {from.begin(), last.base()};
}

std::shared_ptr<const Step> make_ops_step(std::vector<Op> ops) {
  return std::make_shared<OpsStep>(std::move(ops));
}

}  // namespace save

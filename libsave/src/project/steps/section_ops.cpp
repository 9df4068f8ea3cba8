#include "project/steps/section_ops.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/edit/editor.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

Path with_segment(Path path, PathSegment last) {
  path.push_back(std::move(last));
  return path;
}

class SectionOp {
 public:
  SectionOp(const Op& op, const Model& model) : op_(op), model_(model) {}

  Result<std::vector<Op>> expand() {
    if (op_.type == Op::Type::AddSection) {
      if (!op_.optional || !has(op_.section)) {
        SAVE_CHECK(add(op_.section));
      }
      return std::move(ops_);
    }
    if (op_.optional && !has(op_.section)) {
      return std::move(ops_);
    }
    SAVE_TRY(index, model_.section_index(op_.section));
    SAVE_TRY(form, model_.form_of(op_.section));
    const SectionPlace& place = model_.places[index];
    const std::vector<Value> siblings =
        place.list.is(Kind::Array) ? place.list.children() : std::vector{place.record};
    const Path record =
        with_segment(form.list, PathSegment::item(static_cast<std::size_t>(
                                    std::ranges::find(siblings, place.record) - siblings.begin())));
    if (op_.type == Op::Type::DropSection) {
      SAVE_CHECK(push(Op::Type::Remove, record));
    } else if (op_.type == Op::Type::RenameSection) {
      SAVE_CHECK(rename(form, record, place.record));
    } else {
      SAVE_CHECK(split(index, payload_path(form, record)));
    }
    return std::move(ops_);
  }

 private:
  bool has(const std::string& id) const {
    return std::ranges::count(model_.sections, id, &Section::id) > 0;
  }

  Result<SectionForm> form_of_new(const std::string& id) const {
    return has(id) ? fail(ErrorCode::Refused, "there is a section {} already", id)
                   : model_.form_of(id);
  }

  static Path payload_path(const SectionForm& form, const Path& record) {
    return form.payload_member.empty()
               ? record
               : with_segment(record, PathSegment::member(form.payload_member));
  }

  Result<void> push(Op::Type type, Path path, std::string json = "null") {
    SAVE_TRY(tree, read_json(std::move(json)));
    auto source = std::make_shared<const Tree>(std::move(tree));
    ops_.push_back({.type = type,
                    .name = op_.name,
                    .path = std::move(path),
                    .argument = source->root(),
                    .source = source});
    return {};
  }

  Result<std::string> new_record(const SectionForm& form) const {
    if (form.version_member.empty() == op_.version.has_value()) {
      return fail(ErrorCode::Refused, "in the format {}, a section {}", model_.format,
                  op_.version ? "has no version of its own" : "needs a \"version\"");
    }
    std::string members;
    for (const auto& [name, text] : form.id_members) {
      members += ',' + quote(name) + ':' + quote(text);
    }
    if (op_.version) {
      members += ',' + quote(form.version_member) + ':' + op_.version->text();
    }
    const std::string payload = op_.argument ? compact(op_.argument) : "{}";
    if (!form.payload_member.empty()) {
      members += ',' + quote(form.payload_member) + ':' + quote(payload);
    } else if (payload != "{}") {
      members += ',' + payload.substr(1, payload.size() - 2);
    }
    return '{' + members.substr(1) + '}';
  }

  // Returns the path of the new payload.
  Result<Path> add(const std::string& id) {
    SAVE_TRY(form, form_of_new(id));
    SAVE_TRY(record, new_record(form));
    Editor editor(model_.root);
    SAVE_TRY(lists, editor.find(editor.top(), form.list));
    if (lists.found.empty() && !model_.root->root().has_elements()) {
      SAVE_CHECK(push(Op::Type::Add, form.list, "[]"));
    }
    SAVE_CHECK(push(Op::Type::Add, with_segment(form.list, {PathSegment::Type::End}), record));
    const std::size_t count = lists.found.empty() ? 0 : lists.found[0].value.items().size();
    return payload_path(form, with_segment(form.list, PathSegment::item(count)));
  }

  Result<void> rename(const SectionForm& old, const Path& path, Value record) {
    SAVE_TRY(form, form_of_new(op_.to));
    if (form.list != old.list) {
      return fail(ErrorCode::Refused, "{} is another kind of section", op_.to);
    }
    for (const auto& [name, text] : form.id_members) {
      for (const Value member : record) {
        if (lowercase(member.name()) == lowercase(name)) {
          SAVE_CHECK(push(Op::Type::Replace, with_segment(path, PathSegment::member(member.name())),
                          quote(text)));
        }
      }
    }
    return {};
  }

  Result<void> split(std::size_t index, const Path& from) {
    SAVE_TRY(payload, model_.payload(index));
    SAVE_TRY(to, add(op_.to));
    Editor editor(payload);
    for (const Path& pattern : op_.paths) {
      auto matches = editor.require(editor.top(), pattern, KeepPaths::Yes);
      if (!matches && !(op_.optional && matches.error().code == ErrorCode::NotFound)) {
        return matches.error();
      }
      for (const Match& match : matches ? *matches : std::vector<Match>{}) {
        if (!match.parent.is(Kind::Object)) {
          return fail(
              ErrorCode::Refused,
              "{} is not a member of an object, so it would have no name in the new section",
              describe(match.path));
        }
        SAVE_CHECK(push(Op::Type::Move, with_segment(to, PathSegment::member(match.value.name()))));
        ops_.back().from = joined(from, match.path);
      }
    }
    return {};
  }

  const Op& op_;
  const Model& model_;
  std::vector<Op> ops_;
};

}  // namespace

Result<std::vector<Op>> expand_section_op(const Op& op, const Model& model) {
  return SectionOp(op, model).expand();
}

}  // namespace save

#include "project/steps/root_version.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/utf8.hpp"
#include "tree/edit/editor.hpp"

namespace save {
namespace {

// Returns the JSON for a version, written in the same style as `old`, which may be empty.
std::string spelled_like(Value old, const Version& version) {
  const std::string& text = version.text();
  const auto dots = std::ranges::count(text, '.');
  if (old.is(Kind::String) || dots > 1 ||
      text.find_first_not_of("0123456789.", text.starts_with('-') ? 1 : 0) != std::string::npos) {
    return quote(text);
  }
  return dots == 0 && old && old.json().find('.') != std::string_view::npos ? text + ".0" : text;
}

}  // namespace

Result<Version> read_root_version(const ViewPtr& root, PathView path,
                                  const std::optional<Version>& unversioned,
                                  const VersionOrder& order) {
  Editor editor(root);
  const auto matches = editor.require(editor.top(), path);
  if (!matches) {
    if (unversioned && matches.error().code == ErrorCode::NotFound) {
      return *unversioned;
    }
    return within("the save's version", matches.error());
  }
  // The path has no wildcard, so there is exactly one match.
  const Value value = matches->front().value;
  Result<Version> version = order.read(value.text());
  return version ? std::move(version)
                 : fail(ErrorCode::Refused, "the save's version at {} is {}, which {}",
                        format_path(path), shortened(compact(value), 40), version.error().message);
}

std::string version_json(const Version& version) {
  return version.number() && !version.is_hash() ? version.text() : quote(version.text());
}

Result<ViewPtr> stamp_root_version(const ViewPtr& root, PathView path, const Version& version) {
  Editor editor(root);
  // The member may not exist yet, because some saves store no version.
  SAVE_TRY(targets, editor.targets(editor.top(), path));
  editor.assign(targets.front(), spelled_like(targets.front().existing, version));
  return editor.finish();
}

bool stamp_beside_edits(Editor& editor, PathView path, const Version& version) {
  Value old = editor.top().value;
  for (const PathSegment& segment : path) {
    const Result<Value> member =
        old.is(Kind::Object) && segment.names_member() && !segment.index() && !segment.number
            ? find_child(editor.nested(), old, segment)
            : Value();
    old = member ? *member : Value();
  }
  if (!old || old.is_container() || may_hold_json(old) || !editor.leaves_alone(old)) {
    return false;
  }
  editor.add({Edit::Type::Replace, old, {}, spelled_like(old, version)});
  return true;
}

}  // namespace save

#include "project/steps/root_version.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/utf8.hpp"
#include "tree/edit/editor.hpp"

namespace save {

Result<Version> read_root_version(const ViewPtr& root, PathView path,
                                  const std::optional<Version>& unversioned) {
  Editor editor(root);
  const auto matches = editor.require(editor.top(), path);
  if (!matches) {
    if (unversioned && matches.error().code == ErrorCode::NotFound) {
      return *unversioned;
    }
    return within("the save's version", matches.error());
  }
  const Value value =
      matches->front().value;  // The path has no wildcard, so it finds one or fails.
  if (const auto version = Version::parse(value.text())) {
    return *version;
  }
  return fail(ErrorCode::Refused, "the save's version at {} is {}, which is not like 3 or 2.0.4",
              format_path(path), shortened(compact(value), 40));
}

std::string version_json(const Version& version) {
  return version.number() && !version.is_hash() ? version.text() : quote(version.text());
}

Result<ViewPtr> stamp_root_version(const ViewPtr& root, PathView path, const Version& version) {
  Editor editor(root);
  // The member is new where a format takes a missing version for the current one.
  SAVE_TRY(targets, editor.targets(editor.top(), path));
  const Value value = targets.front().existing;
  std::string json = version.text();
  const auto dots = std::ranges::count(json, '.');
  if (value.is(Kind::String) || dots > 1 || version.is_hash()) {
    json = quote(json);
  } else if (dots == 0 && value && value.json().find('.') != std::string_view::npos) {
    json += ".0";
  }
  editor.assign(targets.front(), json);
  return editor.finish();
}

}  // namespace save

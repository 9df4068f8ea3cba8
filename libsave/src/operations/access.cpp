// Document::get and Document::set.
#include "operations/access.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "save/edit.hpp"
#include "tree/edit/editor.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

Error locate(const Model& model, const Scope& scope, Error error) {
  if (error.code == ErrorCode::NotFound && !scope.section && !model.sections.empty()) {
    error.hints.push_back({Remedy::NameSection});
  }
  return model.locate(scope.section, std::move(error));
}

Result<std::string> checked_json(std::string_view json) {
  const Result<Tree> tree = read_json(std::string(json));
  if (!tree) {
    return fail(
        ErrorCode::Usage,
        "the new value is not JSON ({}). Text needs double quotes, as in \"Ann\", and a shell "
        "removes those unless they are quoted or escaped",
        tree.error().message);
  }
  return std::string(tree->root().json());
}

Result<Document> with_edits(const Model& model, const Scope& scope, Editor& editor) {
  SAVE_CHECK(check_editable(model, scope));
  if (!scope.section) {
    SAVE_TRY(bytes, editor.splice());
    return model.reread(std::move(bytes));
  }
  SAVE_TRY(payload, editor.finish());
  return with_view(model, scope, payload);
}

// A format with typed values may store the value differently from how it was given, such as 5 for
// 5.0.
void note_stored_values(const Document& edited, const Address& address,
                        std::vector<Assignment>& assignments) {
  const Result<std::vector<FoundValue>> stored = edited.get(address);
  for (std::size_t i = 0; stored && stored->size() == assignments.size() && i < assignments.size();
       ++i) {
    assignments[i].new_value = (*stored)[i].json;
  }
}

}  // namespace

Result<Scope> resolve(const Model& model, const Address& address) {
  SAVE_TRY(path, parse_path(address.path));
  if (!address.section || (*address.section == "root" && !model.find_section("root"))) {
    return Scope{{}, model.root, std::move(path)};
  }
  SAVE_TRY(index, model.find_section(*address.section));
  const Result<ViewPtr> payload = model.payload(index);
  if (!payload) {
    return model.locate(index, payload.error());
  }
  return Scope{index, *payload, std::move(path)};
}

Result<void> check_editable(const Model& model, const Scope& scope) {
  if (!scope.section && model.sections_are_files) {
    return hinted(fail(ErrorCode::Refused, "only its files can be changed"), Remedy::NameSection);
  }
  if (!scope.section && model.root_is_synthetic) {
    return hinted(fail(ErrorCode::Refused, "only its records can be changed"), Remedy::NameRecord);
  }
  return {};
}

Result<Document> with_view(const Model& model, const Scope& scope, const ViewPtr& edited) {
  if (!scope.section) {
    return model.reread(edited->stored(), edited);
  }
  const SectionChange change = model.change_to(*scope.section, edited);
  SAVE_TRY(bytes, model.rewrite({&change, 1}));
  return model.reread(std::move(bytes));
}

std::optional<std::string> fixed_part(std::string_view path) {
  const Result<Path> parsed = parse_path(path);
  const std::size_t size = parsed ? fixed_size(*parsed) : 0;
  return parsed && size < parsed->size() ? std::optional(format_path(PathView(*parsed).first(size)))
                                         : std::nullopt;
}

std::size_t fixed_size(PathView path) {
  const auto picks = [](const PathSegment& segment) {
    return segment.is_wildcard() || segment.type == PathSegment::Type::Selector;
  };
  return static_cast<std::size_t>(std::ranges::find_if(path, picks) - path.begin());
}

Result<std::vector<FoundValue>> Document::get(const Address& address) const {
  SAVE_TRY(scope, resolve(*model_, address));
  Editor editor(scope.view);
  const auto matches = editor.require(editor.top(), scope.path, KeepPaths::Yes);
  if (!matches) {
    return locate(*model_, scope, matches.error());
  }
  std::vector<FoundValue> values;
  for (const Match& match : *matches) {
    const std::string spelled = scope.view->spelled(match.value);
    values.push_back({format_path(match.path), spelled,
                      match.value.is_container() ? spelled : match.value.text()});
  }
  return values;
}

Result<EditedDocument> Document::set(const Address& address, std::string_view json) const {
  SAVE_TRY(value, checked_json(json));
  SAVE_TRY(scope, resolve(*model_, address));
  Editor editor(scope.view);
  const auto targets = editor.targets(editor.top(), scope.path, KeepPaths::Yes);
  if (!targets) {
    return locate(*model_, scope, targets.error());
  }
  std::vector<Assignment> assignments;
  for (const Target& target : *targets) {
    editor.assign(target, value);
    assignments.push_back({format_path(target.path), {}, value});
    if (target.existing) {
      assignments.back().old_value = target.existing.copy_json();
    }
  }
  if (!editor.has_edits()) {
    return EditedDocument{*this, std::move(assignments)};
  }
  const Result<Document> edited = with_edits(*model_, scope, editor);
  if (!edited) {
    Error error =
        fail(ErrorCode::Refused, "{}: the edit was refused: {}", name(), edited.error().message);
    error.hints = edited.error().hints;
    return error;
  }
  if (const auto fault = edited->model().new_fault(*model_)) {
    return fail(ErrorCode::Refused, "{}: the edit would break the save: {}", name(), *fault);
  }
  if (!scope.view->tree().rules->type_names.empty()) {
    note_stored_values(*edited, address, assignments);
  }
  return EditedDocument{*edited, std::move(assignments)};
}

}  // namespace save

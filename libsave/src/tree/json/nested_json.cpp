#include "tree/json/nested_json.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/json/json_view.hpp"

namespace save {
namespace {

bool starts_container(std::string_view text) {
  text = trimmed(without_bom(text));
  return text.starts_with('{') || text.starts_with('[');
}

// The convention that reads the document in a string, or null.
const Convention* reader_of(Value host) {
  for (const Convention* convention : host.tree().conventions) {
    if (convention->read_document != nullptr &&
        host.body().starts_with(convention->document_start)) {
      return convention;
    }
  }
  return nullptr;
}

}  // namespace

bool may_hold_json(Value value) {
  if (!value.is(Kind::String) || value.body().empty()) {
    return false;
  }
  // Most text starts with a small letter or a digit, which no document does.
  if (const char first = value.body()[0]; (first >= 'a' && first <= 'z') || is_digit(first)) {
    return false;
  }
  const std::string_view body = trimmed(without_bom(value.body()));
  return starts_container(body) || reader_of(value) != nullptr ||
         (body.starts_with('\\') && starts_container(value.text()));
}

Result<ViewPtr> read_nested(Value host) {
  const Convention* convention = reader_of(host);
  return convention != nullptr ? convention->read_document(host) : read_quoted_json(host);
}

Result<void> check_nesting(Value host, const View& inside) {
  if (host.tree().string_depth >= kMaxStringNesting) {
    return fail(ErrorCode::Limit, "JSON inside strings goes deeper than the limit of {} levels",
                kMaxStringNesting);
  }
  if (inside.tree().total_nesting > kMaxTotalNesting) {
    return fail(
        ErrorCode::Limit,
        "the save and the JSON inside its strings together nest deeper than the limit of {} levels",
        kMaxTotalNesting);
  }
  return {};
}

Result<Value> NestedJson::open(Value value) {
  if (!may_hold_json(value)) {
    return value;
  }
  const std::pair key(&value.tree(), value.id());
  if (const auto found = known_.find(key); found != known_.end()) {
    return found->second;
  }
  const Result<ViewPtr> view = read_nested(value);
  if (view) {
    SAVE_CHECK(check_nesting(value, **view));
    opened_.push_back({value, *view});
  }
  return known_[key] = view ? (*view)->root() : value;
}

}  // namespace save

#include "tree/json/nested_json.hpp"

#include <algorithm>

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

[[gnu::noinline]] bool starts_document(Value text) {
  const std::string_view body = trimmed(without_bom(text.body()));
  return starts_container(body) || reader_of(text) != nullptr ||
         (body.starts_with('\\') && starts_container(text.text()));
}

}  // namespace

bool may_hold_json(Value value) {
  const std::string_view body = value.is(Kind::String) ? value.body() : std::string_view();
  // Most text starts with a small letter or a digit, which no document does.
  return !body.empty() && (body[0] < 'a' || body[0] > 'z') && !is_digit(body[0]) &&
         starts_document(value);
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

const std::vector<Value>* NestedJson::members_by_name(Value object) {
  constexpr std::size_t kFewSearches = 16;
  auto& [searches, members] = searched_[{&object.tree(), object.id()}];
  if (++searches == kFewSearches) {
    members = object.children();
    std::ranges::stable_sort(members, {}, &Value::name);
  }
  return searches < kFewSearches ? nullptr : &members;
}

}  // namespace save

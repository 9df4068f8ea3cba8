#include "formats/syntax/settings/outline.hpp"

#include <utility>

#include "base/error.hpp"

namespace save::settings {

void OutlineBuilder::name(std::string_view text, std::uint8_t type, const Place& at) {
  tree_.name(text, {type, at.entry, at.name_end});
  places_.push_back(at);
  is_named_ = true;
}

Place& OutlineBuilder::add(std::size_t begin) {
  if (!std::exchange(is_named_, false)) {
    places_.push_back({.entry = begin});
  }
  places_.back().begin = begin;
  return places_.back();
}

void OutlineBuilder::scalar(std::string_view json, std::uint8_t type, std::size_t begin,
                            std::size_t end) {
  tree_.scalar(json, {type, begin, end});
  add(begin).end = end;
}

void OutlineBuilder::open(Kind kind, Form form, std::size_t begin, std::size_t inner,
                          std::string_view label) {
  tree_.open(kind, {0, begin, begin});
  Place& place = add(begin);
  place.form = form;
  place.inner = inner;
  place.label = label;
  open_.push_back(places_.size() - 1);
}

void OutlineBuilder::close(std::size_t end) {
  tree_.close(end);
  places_[open_.back()].end = end;
  open_.pop_back();
}

Result<Outline> OutlineBuilder::finish() {
  SAVE_TRY(tree, tree_.finish());
  return Outline{std::move(tree), std::move(places_)};
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const std::size_t end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

Error too_deep(std::string_view text, std::size_t at) {
  return damage_at(text, at, fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
                   ErrorCode::Limit);
}

}  // namespace save::settings

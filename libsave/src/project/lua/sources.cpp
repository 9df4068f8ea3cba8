#include "project/lua/sources.hpp"

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "tree/value/walk.hpp"

namespace save::lua {

ValueSources::ValueSources(const Tree& input, const Provenance& provenance)
    : provenance_(provenance) {
  if (input.rules->type_names.empty()) {
    return;
  }
  for (const Value value : Subtree(input.root())) {
    if ((value.is(Kind::Number) || value.is(Kind::String)) && provenance.was_read(value)) {
      Read& read = read_.try_emplace(value.json(), Read{value}).first->second;
      read.other = read.first.node().type == value.node().type ? read.other : value;
    }
  }
}

Value ValueSources::find(Value result) {
  const Value traced = provenance_.source_of(result);
  if (result.is_container() || read_.empty()) {
    return traced.is_container() ? traced : Value();
  }
  const auto read = read_.find(result.json());
  if (traced || read == read_.end()) {
    return traced;
  }
  const bool can_take_any_integer_type = read->second.first.rules().integer_types_mix &&
                                         result.is(Kind::Number) && is_integer_text(result.json());
  if (read->second.other && !can_take_any_integer_type) {
    unclear_ = read->second;
  }
  return read->second.other ? Value() : read->second.first;
}

Result<void> ValueSources::check() const {
  if (!unclear_.first) {
    return {};
  }
  const auto described = [&](Value value) {
    return fmt::format("{} ({})", describe(provenance_.path_to(value)),
                       value.rules().type_names[value.node().type]);
  };
  return fail(ErrorCode::Refused,
              "{} and {} are the same value in Lua, so their stored types could be mixed up; move "
              "them with an op",
              described(unclear_.first), described(unclear_.other));
}

}  // namespace save::lua

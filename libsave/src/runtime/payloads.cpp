#include "save/detail/payloads.hpp"

#include <bit>
#include <cmath>
#include <set>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/path.hpp"

namespace save::detail {
namespace {

template <class Float, class Bits>
Result<void> read_float(const PayloadValue& value, Float& out) {
  const auto bits = float_bits(value.digits(), sizeof out);
  out = std::bit_cast<Float>(static_cast<Bits>(bits.value_or(0)));
  return bits ? Result<void>() : value.is_not("a number in its range");
}

// XML has no types, so any scalar in XML is accepted for any `kind`.
std::string text_of_kind(Value value, Kind kind) {
  const Value single = value.has_elements() && value.size() == 1 ? value.own_text() : value;
  return single.is(kind) || (single && single.has_elements() && !single.is_container())
             ? single.text()
             : "";
}

}  // namespace

void PayloadWriter::write(float value) {
  text += std::isnan(value) ? "NaN" : float_json(std::bit_cast<std::uint32_t>(value), sizeof value);
}

void PayloadWriter::write(double value) {
  text += std::isnan(value) ? "NaN" : float_json(std::bit_cast<std::uint64_t>(value), sizeof value);
}

void PayloadWriter::write(const std::string& value) {
  text += quote(value);
}

void PayloadWriter::write(const Fact& value) {
  std::visit([&](const auto& held) { write_value(*this, held); }, value);
}

void PayloadWriter::member(std::string_view name) {
  item();
  text.append(1, '"').append(escape(name)).append("\":");
  last_member_ = name;
}

void PayloadWriter::key(std::string_view name) {
  member(name);
  if (is_for_xml_ && name.starts_with('#')) {
    refuse("in XML, a key cannot start with #");
  }
}

void PayloadWriter::refuse(std::string_view problem) {
  if (failure_.empty()) {
    failure_ = last_member_.empty()
                   ? std::string(problem)
                   : fmt::format("at or after the member {}: {}", quote(last_member_), problem);
  }
}

void PayloadWriter::note_unnamed(const std::string& number) {
  refuse("the table of an enum has no name for " + number);
}

void PayloadWriter::require_last() {
  if (is_for_xml_ && (text.ends_with("[]") || text.ends_with("null"))) {
    refuse("XML cannot hold an empty list or optional inside a map or an optional");
  }
}

Result<std::string> PayloadWriter::finish() && {
  return failure_.empty() ? Result<std::string>(std::move(text))
                          : Error{ErrorCode::Refused, failure_};
}

Result<void> PayloadValue::parse(std::string_view payload, const Visitor& visit) {
  const Bytes text(nullptr, payload);
  SAVE_TRY(tree, trimmed(without_bom(payload)).starts_with('<') ? read_xml_tree(text, nullptr)
                                                                : read_json(text));
  return visit({&tree, 0, nullptr, 0});
}

Result<void> PayloadValue::read(bool& out) const {
  const std::string word = lowercase(text_of_kind({tree_, node_}, Kind::Bool));
  out = word == "true";
  return out || word == "false" ? Result<void>() : is_not("true or false");
}

Result<void> PayloadValue::read(float& out) const {
  return read_float<float, std::uint32_t>(*this, out);
}

Result<void> PayloadValue::read(double& out) const {
  return read_float<double, std::uint64_t>(*this, out);
}

Result<void> PayloadValue::read(std::string& out) const {
  const Value value(tree_, node_);
  out = text();
  return !out.empty() || value.is(Kind::String) || (is_xml() && value.empty()) ? Result<void>()
                                                                               : is_not("text");
}

Result<void> PayloadValue::read(Fact& out) const {
  const Value value(tree_, node_);
  switch (value.kind()) {
    case Kind::Bool: return read(out.emplace<bool>());
    case Kind::String: return read(out.emplace<std::string>());
    case Kind::Number:
      return digits().find_first_not_of("-0123456789") == std::string_view::npos
                 ? read_value(*this, out.emplace<std::int64_t>())
                 : read(out.emplace<double>());
    case Kind::Object:
      return value.member("w") ? read_value(*this, out.emplace<Quaternion>())
                               : read_value(*this, out.emplace<Vector3>());
    default: return is_not("a boolean, number, text, vector or quaternion");
  }
}

Result<void> PayloadValue::for_each_item(const Visitor& visit) const {
  const Value value(tree_, node_);
  if (!value.is_list()) {
    return is_not("a list");
  }
  std::size_t index = 0;
  for (const Value item : value.items()) {
    SAVE_CHECK(visit({tree_, item.id(), this, index++}));
  }
  return {};
}

Result<void> PayloadValue::for_each_member(const Visitor& visit) const {
  const Value value(tree_, node_);
  if (!value.takes_members()) {
    return is_not("an object");
  }
  std::set<std::string_view> names;
  for (const Value member : value) {
    const PayloadValue child(tree_, member.id(), this, kMember);
    if (!names.insert(member.name()).second) {
      return fail(ErrorCode::Refused, "{} appears twice", child.path());
    }
    if (member.role() != Role::Order) {
      SAVE_CHECK(visit(child));
    }
  }
  return {};
}

bool PayloadValue::is_null() const {
  return Value(tree_, node_).is(Kind::Null);
}

bool PayloadValue::is_xml() const {
  return tree_->root().has_elements();
}

std::string_view PayloadValue::name() const {
  return Value(tree_, node_).name();
}

std::string PayloadValue::json() const {
  return Value(tree_, node_).copy_json();
}

std::string PayloadValue::text() const {
  return text_of_kind({tree_, node_}, Kind::String);
}

std::string PayloadValue::digits() const {
  return text_of_kind({tree_, node_}, Kind::Number);
}

std::string PayloadValue::path() const {
  if (parent_ == nullptr) {
    return {};
  }
  const std::string above = parent_->path();
  if (index_ != kMember) {
    return fmt::format("{}[{}]", above, index_);
  }
  const std::string step = describe(Path{PathSegment::member(name())});
  return above.empty() || step.starts_with('[') ? above + step : above + '.' + step;
}

Error PayloadValue::is_not(std::string_view wanted) const {
  return fail(ErrorCode::Refused, "{} must be {}, but is {}",
              parent_ == nullptr ? "the payload" : path(), wanted, shortened(json(), 40));
}

Error PayloadValue::has_problem(std::string_view problem) const {
  return fail(ErrorCode::Refused, "{}: {}", path(), problem);
}

}  // namespace save::detail

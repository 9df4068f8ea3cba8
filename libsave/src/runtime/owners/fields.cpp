#include "runtime/owners/fields.hpp"

#include <bit>
#include <cmath>

#include "base/binary.hpp"
#include "base/utf8.hpp"
#include "tree/value/path.hpp"

namespace save::fields {
namespace {

template <class Float, class Bits>
Result<void> read_float(Value value, const std::string& path, Float& out) {
  const auto bits = value.is(Kind::Number) ? float_bits(value.json(), sizeof out) : std::nullopt;
  out = std::bit_cast<Float>(static_cast<Bits>(bits.value_or(0)));
  return bits ? Result<void>() : wrong_value(value, path, "a number in its range");
}

template <class T>
Result<void> read_as(Value value, const std::string& path, Fact& out) {
  return read(value, path, out.emplace<T>());
}

}  // namespace

Error wrong_value(Value value, const std::string& path, std::string_view wanted) {
  return fail(ErrorCode::Refused, "{} must be {}, but is {}", path.empty() ? "the payload" : path,
              wanted, shortened(value.json(), 40));
}

Result<void> check_object(Value value, const std::string& path) {
  if (!value.is(Kind::Object)) {
    return wrong_value(value, path, "an object");
  }
  std::set<std::string_view> names;
  for (const Value member : value) {
    if (!names.insert(member.name()).second) {
      return fail(ErrorCode::Refused, "{} appears twice", below(path, member.name()));
    }
  }
  return {};
}

std::string below(const std::string& path, std::string_view name) {
  const std::string step = describe(Path{PathSegment::member(name)});
  return path.empty() || step.starts_with('[') ? path + step : path + '.' + step;
}

std::string write(bool value) {
  return value ? "true" : "false";
}

std::string write(float value) {
  return std::isnan(value) ? "NaN" : float_json(std::bit_cast<std::uint32_t>(value), sizeof value);
}

std::string write(double value) {
  return std::isnan(value) ? "NaN" : float_json(std::bit_cast<std::uint64_t>(value), sizeof value);
}

std::string write(const std::string& value) {
  return quote(value);
}

std::string write(const Fact& value) {
  return std::visit([](const auto& held) { return write(held); }, value);
}

Result<void> read(Value value, const std::string& path, bool& out) {
  out = value.json() == "true";
  return value.is(Kind::Bool) ? Result<void>() : wrong_value(value, path, "true or false");
}

Result<void> read(Value value, const std::string& path, float& out) {
  return read_float<float, std::uint32_t>(value, path, out);
}

Result<void> read(Value value, const std::string& path, double& out) {
  return read_float<double, std::uint64_t>(value, path, out);
}

Result<void> read(Value value, const std::string& path, std::string& out) {
  out = value.text();
  return value.is(Kind::String) ? Result<void>() : wrong_value(value, path, "text");
}

Result<void> read(Value value, const std::string& path, Fact& out) {
  switch (value.kind()) {
    case Kind::Bool: return read_as<bool>(value, path, out);
    case Kind::String: return read_as<std::string>(value, path, out);
    case Kind::Number:
      return value.json().find_first_not_of("-0123456789") == std::string_view::npos
                 ? read_as<std::int64_t>(value, path, out)
                 : read_as<double>(value, path, out);
    case Kind::Object:
      return value.member("w") ? read_as<Quaternion>(value, path, out)
                               : read_as<Vector3>(value, path, out);
    default: return wrong_value(value, path, "a boolean, number, text, vector or quaternion");
  }
}

}  // namespace save::fields

// Saves a struct from one list of its fields, which serves both writing and reading.
//
//   template <>
//   inline constexpr auto save::kFields<Hero> =
//       std::tuple{save::field("name", &Hero::name), save::field("gold", &Hero::gold)};
//
// docs/reference/structs.md lists the types that a field may have.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "save/detail/payloads.hpp"
#include "save/field_tables.hpp"
#include "save/owner.hpp"
#include "save/result.hpp"

namespace save {

/// The value as JSON. It fails only for a value of an enum that its table does not list.
template <class T>
Result<std::string> to_payload(const T& value) {
  return detail::payload_of(value, false);
}

/// Reads JSON, or an XML element. A member that the payload lacks keeps its default. An error names
/// the path of a value that is of another kind than its field, or out of its range.
template <class T>
Result<T> from_payload(std::string_view payload) {
  T value{};
  SAVE_CHECK(detail::PayloadValue::parse(
      payload, [&](const detail::PayloadValue& top) { return detail::read_value(top, value); }));
  return value;
}

/// An owner whose section is one struct.
template <class T>
class StructOwner : public detail::TabledOwner {
 public:
  explicit StructOwner(std::string package_id, std::int32_t schema_version = 1)
      : package_id_(std::move(package_id)), schema_version_(schema_version) {}

  std::string package_id() const final { return package_id_; }
  std::int32_t schema_version() const final { return schema_version_; }
  Result<std::string> capture() final { return to_payload(state); }
  Result<Encoder> capture_values() final {
    return Encoder([copy = state, xml = is_for_xml] { return detail::payload_of(copy, xml); });
  }
  Result<void> restore(std::string_view payload) override {
    SAVE_TRY(saved, from_payload<T>(payload));
    state = std::move(saved);
    return {};
  }
  Result<void> reset() override {
    state = T{};
    return {};
  }

  T state{};

 private:
  std::string package_id_;
  std::int32_t schema_version_;
};

}  // namespace save

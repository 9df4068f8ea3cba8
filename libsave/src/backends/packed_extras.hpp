// A record's extras as one value, for a store that cannot change them together with the record.
//
// After a header, each extra is a line "SIZE NAME" and its bytes. A line "if DIGEST" starts a
// second list, which applies if the record's value has that digest.
#pragma once

#include <optional>
#include <string>

#include "backends/records.hpp"

namespace save {

std::string pack_extras(const Extras& extras);
/// `next` applies once the record holds `value`, and `now` until then.
std::string pack_extras(const Extras& now, const std::optional<Bytes>& value, const Extras& next);
/// The extras that apply while the record holds `value`. None if `packed` is damaged.
std::optional<Extras> unpack_extras(const Bytes& packed, const std::optional<Bytes>& value);

}  // namespace save

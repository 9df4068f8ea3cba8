// Says what happened to a save that does not parse, where that is more than the reader can tell.
#pragma once

#include <cstddef>

#include "formats/wrappers/envelope.hpp"
#include "save/result.hpp"

namespace save {

/// `error` is the reader's, for the envelope's text.
Error diagnose(const Envelope& envelope, std::size_t stored_size, Error error);
/// For an envelope with a flaw.
Error diagnose_wrapper(const Envelope& envelope, std::size_t stored_size);

/// Adds the likely cause to the error for a JSON text, if that is decimal commas.
Error with_decimal_commas(std::string_view json, Error error);

}  // namespace save

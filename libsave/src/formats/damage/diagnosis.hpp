// Finds the likely cause when a save cannot be read, such as truncation or a merge conflict.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/damage/text_grammar.hpp"
#include "formats/wrappers/envelope.hpp"

namespace save {

/// Adds the likely cause to `error`, which the reader returned for the envelope's content.
Error diagnose(const Envelope& envelope, std::size_t stored_size, Error error);
/// Returns the error for an envelope that has a flaw in one of its wrappers.
Error diagnose_wrapper(const Envelope& envelope, std::size_t stored_size);

/// Serves as Syntax::diagnose.
Error diagnose_text(const TextGrammar& grammar, std::string_view text, std::size_t stored_size,
                    Error error);

}  // namespace save

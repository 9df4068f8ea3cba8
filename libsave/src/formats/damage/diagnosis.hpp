// Finds the likely cause when a save cannot be read, such as a cut or a merge conflict.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/damage/text_grammar.hpp"
#include "formats/wrappers/envelope.hpp"

namespace save {

/// `error` is the reader's, for the envelope's content.
Error diagnose(const Envelope& envelope, std::size_t stored_size, Error error);
/// For an envelope with a flaw.
Error diagnose_wrapper(const Envelope& envelope, std::size_t stored_size);

/// Serves as Syntax::diagnose.
Error diagnose_text(const TextGrammar& grammar, std::string_view text, std::size_t stored_size,
                    Error error);

}  // namespace save

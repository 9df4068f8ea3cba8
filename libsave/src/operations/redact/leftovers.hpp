// The private values that lie where no path leads: in comments, declarations and wrappers' headers.
#pragma once

#include <vector>

#include "operations/redact/private_values.hpp"
#include "save/document.hpp"

namespace save::redaction {

/// Learns from the save's own text and from its wrappers. Call it once the trees are learned.
void learn_leftovers(PrivateValues& values, const Document& document);

/// `document`, whose trees are redacted, with the rest of its text redacted too. It is refused if
/// some value can only be replaced by changing what the save says.
Result<Document> without_leftovers_in_text(PrivateValues& values, Document document,
                                           std::vector<Finding>& findings);
/// The same for its wrappers too, as stored bytes.
Result<Bytes> without_leftovers(PrivateValues& values, const Document& document,
                                std::vector<Finding>& findings);

}  // namespace save::redaction
